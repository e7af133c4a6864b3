"""The step for tables of totals: a row for each model, or for each model and task, and no answers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from shlex import quote
from statistics import fmean
from unicodedata import normalize

from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import Draft, Given, listed, matching, path_parts, question
from rankpress.content.new_board.figures import (
    AVERAGES,
    FIGURES,
    column_of,
    direction,
    is_fact,
    key_of,
    measure_of,
    numbers,
    plain_number,
    rank_by,
    seems_higher,
    stated_of,
    words,
)
from rankpress.content.new_board.prompts import INPUT, PARTS
from rankpress.content.new_board.total_columns import (
    FIRST,
    METRIC_NAMES,
    Totals,
    are_totals,
    groups_in,
    in_one_unit,
    pivoted,
    rank_alike,
    ranking_columns,
    totals_in,
    unnested,
)
from rankpress.content.run_fields import NOTHING
from rankpress.content.tables import Row
from rankpress.model.problems import ContentError, Problem, Source

_TEXTS = ("prompt", "expected", "output", "messages")
_NAMELESS = ("score", "value", key_of(FIRST))
_SUMMARIES = AVERAGES | {"all", "sum", "median", "grand", "score"}
_RELEASE = re.compile(r"20\d\d[-_.]?[01]\d(?:[-_.]?[0-3]\d)?")
_MOST_TASKS = 2000  # past this they are not compared in pairs
_SPELLINGS = {
    "percent": r".*%",
    "fraction": r"0[.,]\d*[1-9]\d*",
    "grouped": r"[1-9]\.\d{3}",
    "hundreds": r"\d{3}",
}
_TWO_UNITS = ({"percent", "fraction"}, {"grouped", "hundreds"})  # 85% beside 0.9, and 1.250 beside 980
_RANKING = "\0"  # the column of the figure that ranks, until that has its name

_Parts = Sequence[tuple[Totals, list[str]]]  # each table, with the column that ranks or those of its tasks


def add_totals(draft: Draft) -> None:
    """Turns them into one table with a run for each model and task."""
    if not draft.choices.reported and any(_has_texts(table, draft) for table in draft.tables):
        return
    groups = {task: name for table in draft.tables for task, name in groups_in(table).items()}
    found = {t: pivoted(each) for t in draft.tables if (each := totals_in(unnested(t, draft), draft))}
    if not found and draft.choices.reported:
        what = "no table here has a column of figures beside the models."
        raise ContentError(Problem(draft.tables[0].place, what, "Name theirs, as in: --column model=system"))
    if not found:
        return
    reported = _are_reported(list(found.values()), draft)
    if not reported and any(totals.task for totals in found.values()):
        _name_single_scores({table: totals for table, totals in found.items() if totals.task}, draft)
        return
    parts = [(totals, ranking_columns(totals, groups)) for totals in found.values()]
    rows = _all_runs(parts, groups, draft)
    _declare(parts, rows, draft)
    if any("category" in row for row, _ in rows):
        draft.settings.setdefault("average", "categories")
        draft.report.append("Each category has the same share of the mean. If not, add: --set average=tests")
    if reported:
        draft.settings["reported"] = True
        draft.report.append("Each figure is a total over many answers, which the board does not hold.")
    draft.settings.setdefault("rule", "none")
    unused = (table.path for table in draft.tables if table not in found and not groups_in(table))
    draft.report += [f"Left out {path}: it was not taken for figures or categories." for path in unused]
    draft.tables = [Given(parts[0][0].table.path, "totals.csv", rows)]
    draft.choices = replace(draft.choices, columns={}, rule=None)


def _has_texts(table: Given, draft: Draft) -> bool:
    """Prompts, references or answers. In a table of models by tasks, Generation or Instruction is a task."""
    columns = [*(draft.usual(table, ours) for ours in _TEXTS), table.column("answer", *PARTS[INPUT])]
    is_by_model = draft.usual(table, "model") and not draft.usual(table, "test")
    found = [numbers(table.cells(column)) for column in columns if column]
    return any(not (is_by_model and values) or all(map(float.is_integer, values)) for values in found)


def _are_reported(found: Sequence[Totals], draft: Draft) -> bool:
    if draft.choices.reported is not None:
        return draft.choices.reported
    verdicts = list(map(are_totals, found))
    if False in verdicts or None not in verdicts:
        return False not in verdicts
    readings = {
        "If each is a total over many answers": "--reported",
        "If each is one answer's": "--no-reported",
    }
    place = found[verdicts.index(None)].table.place
    raise question(place, "these scores could be totals, or those of single answers.", readings)


def _name_single_scores(found: Mapping[Given, Totals], draft: Draft) -> None:
    """For the later steps, where the tests or their scores are under a name that says less."""
    first, choices = next(iter(found.values())), draft.choices
    columns = {} if draft.usual(first.table, "test") else {"test": str(first.task)}
    column = choices.rank_by or draft.usual(first.table, "score") or ranking_columns(first, {})[0]
    if not (choices.rank_by or draft.usual(first.table, "score")):
        is_score = seems_higher([column], first.values[column]) or key_of(column) in _NAMELESS
        columns |= {"score": column} if is_score else {}
        choices = replace(choices, rank_by=None if is_score else column)
    for table, totals in found.items():
        if totals.table is not table or column in totals.counts or key_of(column) == "value":
            rows = ((row | {column: totals.figure_in(row, column)[0]}, at) for row, at in totals.table.rows())
            draft.replace(table, table.with_rows(rows))
    draft.choices = replace(choices, columns=columns | {k: v for k, v in choices.columns.items() if k != "n"})


def _all_runs(parts: _Parts, groups: Mapping[str, str], draft: Draft) -> list[Row]:
    """Where a model is in several tables that name no task, each of their paths does."""
    runs = [list(_runs(totals, columns, draft)) for totals, columns in parts]
    files = Counter(model for own in runs for model in {row["model"] for row, _ in own})
    first: dict[tuple[str, str], Source] = {}
    spelled: dict[str, str] = {}  # MMLU and mmlu are one task
    has_several = max(files.values(), default=0) > 1
    for own, path in zip(runs, path_parts([totals.table for totals, _ in parts]), strict=True):
        for row, source in own:
            texts = (_RELEASE.sub("", each).replace(row["model"], "").strip("_- ") for each in path)
            task = row["test"] or (has_several and "/".join(filter(None, texts))) or "overall"
            row["test"] = spelled.setdefault(normalize("NFKC", task).casefold().rstrip("."), task)
            row |= {"category": groups[row["test"]]} if row["test"] in groups else {}
            other = first.setdefault((row["model"], row["test"]), source)
            if other.file != source.file and "date" not in row:
                what = f"{row['model']} already has a figure for {row['test']} at {other.at()}."
                fix = "Give one release at a time: the first, then build, then the next with --update."
                raise ContentError(Problem(source.at(), what, fix))
    draft.report = list(dict.fromkeys(draft.report))
    return [row for own in runs for row in own]


def _runs(totals: Totals, columns: list[str], draft: Draft) -> Iterator[Row]:
    choices, table, report = draft.choices, totals.table, draft.report
    are_tasks = len(columns) > 1
    named = {ours: table.column(choices.columns.get(ours)) for ours in ("date", "repeat", "weight")}
    category = table.column(choices.columns.get("category", "category"))
    named["category"] = category if totals.task not in (None, category) else None
    measures = {key: table.column(key, key.removesuffix("_value")) for key in choices.measures}
    errors = {column: totals.error_of(column, not are_tasks) for column in columns}
    is_sized = not are_tasks or "n" in choices.columns or not set(columns).isdisjoint(totals.counts)
    short: list[Problem] = []
    rows = _counting(table.rows(short.append if are_tasks else None), totals, draft)
    report += [f"Columns read as tasks, whose mean ranks: {listed(columns)}."] if are_tasks else []
    report += [f"{each.place}: {each.what} Its last cells were read as empty: check it." for each in short]
    if columns[0] in totals.counts:
        _settle_count(totals, columns[0], rows)
    lacking: dict[str, None] = {}
    repeats = defaultdict[str, dict[str, int]](dict)  # a seed is any name, and repeats count from 1
    for (row, source), model in zip(rows, _names_apart(totals, rows, draft), strict=True):
        cells = {column: totals.figure_in(row, column) for column in columns}
        filled = {column: cell for column, cell in cells.items() if cell[0].lower() not in NOTHING}
        if filled and not model:
            raise ContentError(Problem(source.at(), "this row names no model.", f"Fill in {totals.model}."))
        if model.strip(":-") and not filled:
            lacking[f"{model} {totals.task_of(row)}".strip()] = None
        if (repeat := named["repeat"]) in row:
            seen = repeats[model]
            row[str(repeat)] = str(seen.setdefault(as_text(row[str(repeat)]), len(seen) + 1))
        for column, (value, size) in filled.items():
            task = "/".join(filter(None, (totals.task_of(row), column if are_tasks else "")))
            run = {"model": model, "test": task, _RANKING: value}
            run |= {"n": size} if size and (is_sized or not totals.size) else {}
            for ours, theirs in (measures | {"standard_error": errors[column]}).items():
                run |= {ours: plain_number(row[theirs])} if theirs in row and theirs != column else {}
            yield run | {ours: row[theirs] for ours, theirs in named.items() if theirs in row}, source
    report += [f"Left out the rows without a figure: {listed(list(lacking))}."] if lacking else []
    if precision := list(dict.fromkeys(filter(None, (totals.size if is_sized else None, *errors.values())))):
        report.append(f"Columns read for the intervals: {listed(precision)}.")
    read = {totals.model, totals.task, *columns, *named.values(), *measures.values(), *precision}
    if unread := [name for name in table.columns if name not in read and name]:
        report.append(f"Columns not read: {listed(unread)}. To show one, add: --measure COLUMN")


def _settle_count(totals: Totals, column: str, rows: Sequence[Row]) -> None:
    """5 of 5 is ahead of 7 of 10 only if the tests that a model did not try do not count."""
    by_model = defaultdict(list)
    for row, _ in rows:
        if len(pair := numbers([totals.figure_in(row, column)[0], row.get(column, "")])) == 2:
            by_model[totals.model_of(row)].append(pair)
    means = ([fmean(each) for each in zip(*own, strict=True)] for own in by_model.values())
    if "n" not in totals.draft.choices.columns and not rank_alike(means):
        readings = {
            f"To rank by the {'mean ' * bool(totals.task)}share": f'--column "n={totals.size}"',
            "To rank by the count": f'--column n=none --rank-by "{column}"',
        }
        what = f"{column} gives one ranking as a count, and another as a share of {totals.size}."
        raise question(totals.table.place, what, readings)
    totals.draft.report.append(f"Read {column} as a share of {totals.size}. If not, add: --column n=none")


def _counting(rows: list[Row], totals: Totals, draft: Draft) -> list[Row]:
    """A row called Average is no model and no task, unless there is no other. Nor does a task count twice."""
    for name_of in (totals.model_of, totals.task_of):
        names = {name_of(row) for row, _ in rows}
        left = {name for name in names if words(name) and _SUMMARIES.issuperset(words(name))}
        if name_of == totals.task_of and totals.task:
            left |= names - _chosen_tasks(sorted(names - left), totals, draft.choices.tasks)
        if left and left != names:
            rows = [(row, source) for row, source in rows if name_of(row) not in left]
            draft.report.append(f"Left out the rows of: {listed(sorted(left))}.")
    return rows


def _chosen_tasks(names: list[str], totals: Totals, patterns: Sequence[str]) -> set[str]:
    if patterns and not matching(names, patterns):
        raise ContentError(Problem(totals.table.place, "--tasks fits no task.", f"Use: {listed(names)}."))
    parts = {name: f"*{name}[-_:/ ]*" for name in names if len(name) > 2 and len(names) <= _MOST_TASKS}
    groups = [name for name in parts if len(matching((n for n in names if name in n), [parts[name]])) > 1]
    if groups and not patterns:
        readings = {
            "If so, and it stands for them": " ".join(
                f"--tasks {quote('!' + parts[name])}" for name in groups
            ),
            "If so, and only they count": " ".join(f"--tasks {quote('!' + name)}" for name in groups),
            "If every row counts": "--tasks '*'",
        }
        raise question(
            totals.table.place, f"{groups[0]} may sum up the tasks that are named after it.", readings
        )
    return set(matching(names, patterns))


def _names_apart(totals: Totals, rows: Sequence[Row], draft: Draft) -> list[str]:
    """Each row's model. Two rows of one model and task get what sets them apart added to the name."""
    table, keys = totals.table, [(totals.model_of(row), totals.task_of(row)) for row, _ in rows]
    twice = {model for (model, _), count in Counter(keys).items() if count > 1 and model}
    if not twice or draft.choices.columns.keys() & {"date", "repeat"}:
        return [model for model, _ in keys]
    own = [(key, row, source) for key, (row, source) in zip(keys, rows, strict=True) if key[0] in twice]
    telling = [
        name
        for name in sorted(table.columns, key=lambda name: len(set(map(as_text, table.cells(name)))))
        if (name not in totals.values or is_fact(name))
        and len({(key, as_text(row.get(name, ""))) for key, row, _ in own}) == len(own)
    ]
    chosen, name = draft.choices.columns.get("variant"), next(iter(telling), "")
    place, what = own[0][2].at(), f"{min(twice)} has several rows with figures."
    if not (chosen or name):
        fix = 'Remove all but one, or name the column that tells them apart: --column "test=NAME"'
        raise ContentError(Problem(place, what, fix))
    if not chosen and len(own) * 2 > len(rows) and len(twice) > 1:
        readings = {
            f"If {name} is a task": f'--column "test={name}"',
            "To take their mean": f'--column "repeat={name}"',
            "To rank each row by itself": f'--column "variant={name}"',
        }
        if date := table.column("date"):
            readings["If the newest row counts"] = f'--column "date={date}"'
        raise question(place, what, readings)
    name = column_of([table], chosen, "--column") if chosen else name
    draft.report.append(
        f"Several rows have one name, and are ranked apart by {name}: {listed(sorted(twice))}."
    )
    return [
        f"{model} ({as_text(row.get(name, '-'))})" if model in twice else model
        for (model, _), (row, _) in zip(keys, rows, strict=True)
    ]


def _declare(parts: _Parts, rows: Sequence[Row], draft: Draft) -> None:
    """Names the figure that ranks, in the rows and in board.yml."""
    totals, choices = parts[0][0], draft.choices
    names = list(dict.fromkeys(column for _, columns in parts for column in columns))
    name = _figure_name(totals, names)
    key = key_of(name)
    for row, _ in rows:
        row[key] = row.pop(_RANKING)
    by_model = _figures_by([row["model"] for row, _ in rows], rows, key)
    by_task = _figures_by([row["test"] for row, _ in rows], rows, key)
    tops = [max(each) for each in _figures_by([at.file for _, at in rows], rows, key).values()]
    are_mixed = (
        min(tops, default=2) <= 1 < 10 < max(tops) or {_spelling(row[key]) for row, _ in rows} in _TWO_UNITS
    )
    if (are_mixed or not in_one_unit(by_task.values())) and not choices.scale:
        what = "the figures seem to be in different units, such as 0.85 and 85, or 1.250 and 980."
        fix = "Convert them, or join a board for each in a suite. If they are not, add: --scale LOW HIGH"
        raise ContentError(Problem(totals.table.place, what, fix))
    measures = draft.settings["measures"] = {
        each: measure_of(
            name if each == key else column_of([totals.table for totals, _ in parts], each, "--measure"),
            [row[each] for row, _ in rows if each in row],
            stated_of(draft, each, each == key),
        )
        for each in dict.fromkeys((key, *choices.measures))
    }
    unknown = (each["title"] for each in measures.values() if each.get("unknown") == -1)
    draft.report += [f"Took -1 for not known in {title}." for title in unknown]
    if "scale" not in measures[key] and any("n" in row and "standard_error" not in row for row, _ in rows):
        draft.report.append("n gives intervals only to a share on a scale. If it is one, add: --scale 0 100")
    labels = [name]
    if key in _NAMELESS:  # its metrics may say what it is, or else its tasks
        metrics = (t.table.cells(t.table.column(*METRIC_NAMES)) for t, _ in parts)
        labels = list(dict.fromkeys(as_text(cell) for cells in metrics for cell in cells)) or list(by_task)
    hint = choices.better or _better(totals, names, labels, list(by_model.values()))
    rank_by(draft, key, measures[key], hint, totals.table.place)


def _figures_by(names: Sequence[str], rows: Sequence[Row], key: str) -> dict[str, list[float]]:
    """`names` has each row's group."""
    cells = defaultdict(list)
    for name, (row, _) in zip(names, rows, strict=True):
        cells[name].append(row[key])
    return {name: found for name, own in cells.items() if (found := numbers(own))}


def _spelling(cell: str) -> str:
    return next((name for name, form in _SPELLINGS.items() if re.fullmatch(form, cell)), "other")


def _figure_name(totals: Totals, names: Sequence[str]) -> str:
    """That of the only column, or what all the tasks or their average are, such as WER."""
    averages = [[name] for name in totals.figures if AVERAGES & set(words(name)) and not is_fact(name)]
    for each in (names, *averages[:1]) if len(names) > 1 else ():
        shared = [word for word in each[0].replace("_", " ").split() if FIGURES.intersection(words(word))]
        if shared := [word for word in shared if all(set(words(word)) <= set(words(name)) for name in each)]:
            return "Score" if key_of(" ".join(shared)) in _NAMELESS else " ".join(shared)
    return "Score" if len(names) > 1 or key_of(names[0]) in _NAMELESS else names[0]


def _better(totals: Totals, columns: list[str], labels: list[str], by_model: list[list[float]]) -> str | None:
    """By the figure's names, else by the table's ranks. Publishers put the best row first."""
    said = {label: direction(label) for label in labels}
    ways = Counter(said.values())
    if ways["lower"] and ways["higher"]:
        lower, higher = (next(label for label in said if said[label] == way) for way in ("lower", "higher"))
        what = f"less is better in {lower} and more in {higher}, so they have no common mean."
        fix = "Make a board for each and join those in a suite. If all rank one way, say which with --better."
        raise ContentError(Problem(totals.table.place, what, fix))
    if len(ways) == 1 and (ways["lower"] or ways["higher"]):
        return said[labels[0]]
    if len(columns) == 1 and (by_ranks := totals.ranked(columns[0])):
        return by_ranks
    steps = [after - before for before, after in pairwise(map(fmean, by_model)) if not totals.task]
    rises, falls = (
        len(steps) > 3 and sum(s * sign >= 0 for s in steps) >= 0.9 * len(steps) for sign in (1, -1)
    )
    if rises or ways["lower"] or ways["either"] * 4 > len(labels) or direction(totals.table.name) == "lower":
        return None
    return "higher" if falls or seems_higher([*columns, *labels], list(chain(*by_model))) else None
