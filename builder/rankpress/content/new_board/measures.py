"""A board's measures: what each is by its name and its cells, which one ranks, and which way."""

from collections.abc import Sequence
from typing import Any

from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import Draft, Given, question
from rankpress.content.new_board.figures import numbers
from rankpress.content.new_board.vocabulary import FIGURES, SHARES, direction, key_of, more_is_better, stems
from rankpress.content.tables.headers import folded
from rankpress.model.problems import ContentError, Place, Problem, suggest


def add_measures(draft: Draft) -> None:
    """Figures of single answers: those that the owner names, and a score of which more may not be better."""
    choices, tables, settings = draft.choices, draft.tables, draft.settings
    if not tables or settings.get("reported"):
        return
    keys = [key for key in choices.measures if key not in settings.get("measures", {})]
    ranking = choices.rank_by and key_of(choices.rank_by)
    score = next(filter(None, (table.usual("score") for table in tables)), None)
    is_doubtful = draft.has_nameless_scores and choices.rule != "recorded"
    is_doubtful &= any({*table.numbers(score)} - {0, 1} for table in tables)  # 1 and 0 are right and wrong
    if score and not ranking and "rank_by" not in settings:
        is_measure = choices.better or choices.unit or is_doubtful or direction(score) in ("lower", "either")
        ranking = key_of(score) if is_measure else None
    is_column = any(table.column(choices.rank_by or score) for table in tables)
    is_metric = ranking in ("bleu", "chrf") and draft.has("expected")
    for key in dict.fromkeys([*keys, *([ranking] if ranking and is_column and not is_metric else [])]):
        column = column_of(tables, key, "--measure" if key in keys else "--rank-by")
        cells = [cell for table in tables for cell in table.cells(column)]
        declare(draft, key, column, cells, ranks=key == ranking)
        choices.columns = {ours: theirs for ours, theirs in choices.columns.items() if key_of(theirs) != key}
        choices.columns |= {key: column} if folded(key) != folded(column) else {}
        if key == ranking:
            is_merit = not is_doubtful if column == score else more_is_better([column])
            rank_by(draft, key, direction(column) or ("higher" if is_merit else None), tables[0])


def declare(draft: Draft, key: str, name: str, cells: Sequence[Any], ranks: bool, unit: str = "") -> None:
    """`unit` is the one that was taken out of the cells. What the owner has said of the measure wins."""
    choices, values, said = draft.choices, numbers(cells), stems(name)
    options = {"unit": choices.unit, "scale": choices.scale and list(choices.scale)} if ranks else {}
    stated = {each: value for each, value in options.items() if value} | {**choices.measures.get(key, {})}
    stated |= choices.settings.get("measures", {}).get(key, {})
    title = " ".join(name.replace("_", " ").replace("(%)", "").split()) or name
    title = title.upper() if len(title) == 3 and title in FIGURES - {"acc", "elo", "top", "win"} else title
    measure: dict[str, Any] = {"title": title[:1].upper() + title[1:100]}
    if -1 in values and max(values) > 1 and all(value >= 0 or value == -1 for value in values):
        measure["unknown"] = -1
        values = [value for value in values if value != -1]
    has_signs = any(as_text(cell).rstrip().endswith("%") for cell in cells)
    is_percent = has_signs or "%" in name or bool(said & {"percent", "pct"})
    may_be_counts = all(map(float.is_integer, values)) and not said & {"accuracy", "acc", "rate"}
    is_share = is_percent or (bool(said & SHARES) and not may_be_counts) or set(values) <= {0, 1}
    if direction(name) == "lower":
        measure["better"] = "lower"
    if unit or is_percent or (said & {"wer", "cer"} and max(values, default=0) > 2):
        measure["unit"] = unit or "%"
    if is_share and values and min(values) >= 0 and max(values) <= 100 and not unit and "scale" not in stated:
        is_fraction = max(values) <= 1 and not is_percent
        measure |= {"scale": [0, 1]} if is_fraction else {"unit": "%", "scale": [0, 100]}
    draft.settings.setdefault("measures", {})[key] = measure | stated


def rank_by(draft: Draft, key: str, shown: str | None, table: Given) -> None:
    """`shown` is the direction that the files show."""
    choices, measures = draft.choices, draft.settings["measures"]
    stated = {**choices.measures.get(key, {}), **choices.settings.get("measures", {}).get(key, {})}
    better, title = choices.better or stated.get("better") or shown, measures[key]["title"]
    if better in (None, "either"):
        readings = {"If more is better": "--better higher", "If less is better": "--better lower"}
        raise question(table.place, f"the files do not show which way {title} ranks.", readings)
    draft.settings |= {"measures": {key: measures.pop(key) | {"better": better}} | measures, "rank_by": key}
    choices.rank_by = choices.scale = None
    other = "" if choices.better else f" If not, add: --better {'higher' if better == 'lower' else 'lower'}"
    draft.report.append(f"For {title}, {better} is better.{other}")


def column_of(tables: Sequence[Given], name: str, option: str) -> str:
    """As the first table that has it writes it."""
    for table in tables:
        if found := table.column(name, name.removesuffix("_value")):
            return found
    known = [column for table in tables for column in table.columns]
    raise ContentError(Problem(Place(option), f"no table has a column {name}.", suggest(name, known)))
