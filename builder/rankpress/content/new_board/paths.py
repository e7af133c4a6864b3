"""The step that takes the model, and a category, from the paths of files whose runs name no model."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import TIMESTAMP, Draft, Given, path_parts, question
from rankpress.content.new_board.sources import role_of
from rankpress.content.tables import full_suffix

_PLACES = {"model": r"[^/]+", "category": r"[^/]+", "repeat": r"\d+"}


def models_from_paths(draft: Draft) -> None:
    """Files of runs that name no model. Those of different models have the same tests."""
    roles = {table: role_of(table, draft) for table in draft.tables if not table.usual("model")}
    tables = [table for table, role in roles.items() if role == "runs" or not (role or table.folder)]
    if draft.choices.paths:
        places = [_matched(draft.choices.paths, table) for table in tables]
    elif len(tables) > 1:
        places = _inferred(tables)
    else:
        return
    models = sorted({own["model"] for own in places})
    is_simple = len(models) == len(places) and all(len(own) == 1 for own in places)
    runs = [
        (own["model"], own.get("repeat"), name)
        for table, own in zip(tables, places, strict=True)
        for name in set(table.texts(table.usual("test")))
    ]
    ids_recur = len(set(runs)) < len(runs)  # as where each category counts from 1
    for table, own in zip(tables, places, strict=True):
        table.name = "-".join(own.values()) + full_suffix(table.path)
        if is_simple:
            continue
        rows, test = table.rows(), table.usual("test")
        added = {ours: value for ours, value in own.items() if not table.column(ours)}
        for row, _ in rows:
            row.update(added)
            if ids_recur and test in row and "category" in own:
                row[test] = f"{own['category']}/{as_text(row[test])}"
        table.rewrite(rows)
    if not is_simple:
        draft.note("The paths name the models: {}.", models)


def _matched(pattern: str, table: Given) -> dict[str, str]:
    pieces = re.split(r"\{(model|category|repeat)\}", pattern)
    texts = (re.escape(text).replace(r"\*", "[^/]*") for text in pieces[::2])
    groups = [*(f"({_PLACES[name]})" for name in pieces[1::2]), r"\Z"]
    path = table.full_path.as_posix()
    found = re.search("/" + "".join(map("".join, zip(texts, groups, strict=True))), path)
    if not found or "model" not in pieces[1::2]:
        fix = "Give the end of the paths, as in: --paths '{model}/{category}/*'"
        raise table.error("--paths finds no {model} in this path.", fix)
    own = defaultdict(list)
    for name, text in zip(pieces[1::2], found.groups(), strict=True):
        own[name].append(text)
    return {name: "-".join(own[name]) for name in _PLACES if name in own}


def _inferred(tables: Sequence[Given]) -> list[dict[str, str]]:
    parts = path_parts(tables)
    varying = [at for at in range(len(parts[0])) if len({each[at] for each in parts}) > 1]
    groups = _sharing_tests(tables)
    telling = [
        at
        for at in varying
        if all(len({parts[i][at] for i in group} - {""}) == len(group) for group in groups)
    ]
    if len(groups) == 1 and telling:
        undated = [at for at in telling if not TIMESTAMP.search(parts[0][at])]
        return [{"model": each[(undated or telling)[-1]]} for each in parts]
    shared = [at for at in telling if len({each[at] for each in parts}) < len(parts)]
    fixed = [at for at in varying if all(len({parts[i][at] for i in group}) == 1 for group in groups)]
    if len(shared) == 1 and len(groups) < len(tables):
        places = {"model": shared[0]} | ({"category": fixed[-1]} if fixed else {})
        return [{name: each[at] for name, at in places.items()} for each in parts]
    what = "the files name no model, and their paths can be read in several ways."
    raise question(tables[0].place, what, _readings(tables[0], parts[0], varying))


def _readings(table: Given, parts: Sequence[str], varying: Sequence[int]) -> dict[str, str]:
    names = [table.full_path.parents[len(parts) - 1].name, *parts]
    places = [at + 1 for at in varying[-2:]]
    orders, suffix = permutations(("model", "category"), len(places)), full_suffix(table.path)
    layouts = [dict(zip(places, order, strict=True)) for order in orders]
    layouts = [each if "model" in each.values() else {0: "model"} | each for each in layouts]
    layouts += [dict.fromkeys(places, "model")] if len(places) > 1 else []
    readings = {}
    if len(places) == 1 and (joined := re.fullmatch(r"(.+)([_-])[^_-]+", parts[-1])):
        readings[f"If {joined[1]} is a model"] = f"--paths '{{model}}{joined[2]}{{category}}{suffix}'"
    for layout in layouts:
        pattern = [f"{{{layout[at]}}}" if at in layout else "*" for at in range(min(layout), len(names))]
        model = "-".join(names[at] for at in layout if layout[at] == "model")
        readings[f"If {model} is a model"] = f"--paths '{'/'.join(pattern)}{suffix}'"
    return readings


def _sharing_tests(tables: Sequence[Given]) -> list[list[int]]:
    """The positions of the tables, grouped so that no two groups have a test in common."""
    groups: list[tuple[set[str], list[int]]] = []
    by_prompt = all(table.usual("prompt") for table in tables)
    for at, table in enumerate(tables):
        tests = set(table.texts(table.usual("prompt" if by_prompt else "test")))
        joined = [group for group in groups if not (tests and group[0] and tests.isdisjoint(group[0]))]
        groups = [group for group in groups if group not in joined]
        positions = [at, *(other for _, own in joined for other in own)]
        groups.append((tests.union(*(own for own, _ in joined)), positions))
    return [positions for _, positions in groups]
