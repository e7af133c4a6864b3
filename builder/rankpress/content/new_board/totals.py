"""The step for tables of totals: a row for each model, or for each model and task, and no answers."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from rankpress.content.new_board.draft import Draft, Given, question
from rankpress.content.new_board.figures import numbers, take_unit
from rankpress.content.new_board.measures import column_of, declare, rank_by
from rankpress.content.new_board.prompts import INPUT, PARTS
from rankpress.content.new_board.total_columns import Totals, are_totals, groups_in, plain_totals
from rankpress.content.new_board.total_ranking import (
    NAMELESS,
    figure_name,
    in_one_unit,
    ranking_columns,
    shown_direction,
)
from rankpress.content.new_board.total_runs import all_runs
from rankpress.content.new_board.vocabulary import METRIC_NAMES, key_of, more_is_better, words
from rankpress.content.tables import Row

_TEXTS = ("prompt", "expected", "output", "messages")
_SPELLINGS = {
    "percent": r".*%",
    "fraction": r"0[.,]\d*[1-9]\d*",
    "grouped": r"[1-9]\.\d{3}",
    "hundreds": r"\d{3}",
}
_TWO_UNITS = ({"percent", "fraction"}, {"grouped", "hundreds"})  # 85% beside 0.9, and 1.250 beside 980


def add_totals(draft: Draft) -> None:
    """Turns them into one table with a run for each model and task."""
    tables, choices = draft.tables, draft.choices
    if not tables or (not choices.reported and any(map(_has_texts, tables))):
        return
    found = {table: totals for table in tables if (totals := plain_totals(table, tables))}
    if not found:
        _explain_no_figures(draft)
        return
    reported = _are_reported(list(found.values())) if choices.reported is None else choices.reported
    if not reported and (by_test := {table: totals for table, totals in found.items() if totals.task}):
        _name_single_scores(by_test, draft)
        return
    groups = {task: name for table in tables for task, name in groups_in(table).items()}
    parts = {totals: ranking_columns(totals, groups) for totals in found.values()}
    rows = _measured_runs(parts, groups, draft)
    if any("category" in row for row, _ in rows):
        draft.settings.setdefault("average", "categories")
        draft.report.append("Each category has the same share of the mean. If not, add: --set average=tests")
    if reported:
        draft.settings["reported"] = True
        draft.report.append("Each figure is a total over many answers, which the board does not hold.")
    draft.settings.setdefault("rule", "none")
    unused = (table.path for table in tables if table not in found and not groups_in(table))
    draft.report += [f"Left out {path}: it was not taken for figures or categories." for path in unused]
    choices.columns, choices.rule = {}, None
    draft.tables = [Given(next(iter(found)).path, "totals.csv", rows, choices)]


def _has_texts(table: Given) -> bool:
    """Prompts, references or answers. In a table of models by tasks, Generation or Instruction is a task."""
    columns = [*(table.usual(ours) for ours in _TEXTS), table.column("answer", *PARTS[INPUT])]
    is_by_model = table.usual("model") and not table.usual("test")
    found = [table.numbers(column) for column in columns if column]
    return any(not (is_by_model and values) or all(map(float.is_integer, values)) for values in found)


def _explain_no_figures(draft: Draft) -> None:
    """For a table with a row for each model, whose cells only look like numbers."""
    for table in draft.tables:
        about = table.usual("model")
        for name in table.columns if about and not table.usual("test") else ():
            cells = [cell for cell in table.texts(name) if re.match(r"\W*\d", cell) and not numbers([cell])]
            if len(cells) * 2 > len(table.sample) and name != about and "date" not in words(name):
                what = f"{name} has cells such as {cells[0]!r:.60}, which cannot be read as numbers."
                raise table.error(what, "Leave one number in each cell, and give its unit with --unit.")
    if draft.choices.reported:
        what = "no table here has a column of figures beside the models."
        raise draft.tables[0].error(what, "Name theirs, as in: --column model=system")


def _are_reported(found: Sequence[Totals]) -> bool:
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
    columns = {} if first.table.usual("test") else {"test": str(first.task)}
    if not (column := choices.rank_by or first.table.usual("score")):
        column = ranking_columns(first, {})[0]
        draft.has_nameless_scores = key_of(column) in (*NAMELESS, "result")
        if draft.has_nameless_scores or more_is_better([column]):
            columns["score"] = column
        else:
            choices.rank_by = column
    for table, totals in found.items():
        if totals.table is not table or column in totals.counts or key_of(column) == "value":
            rows = [(row | {column: totals.figure_in(row, column)}, at) for row, at in totals.table.rows()]
            unit = take_unit(rows, column)
            choices.unit = choices.unit or unit
            table.rewrite(rows)
    choices.columns = columns | {ours: theirs for ours, theirs in choices.columns.items() if ours != "n"}


def _measured_runs(parts: Mapping[Totals, list[str]], groups: Mapping[str, str], draft: Draft) -> list[Row]:
    """Also declares their measures. `parts` has each table's column that ranks, or those of its tasks."""
    first, tables = next(iter(parts)), [totals.table for totals in parts]
    columns = list(dict.fromkeys(column for own in parts.values() for column in own))
    key = key_of(name := figure_name(first, columns))
    rows = all_runs(parts, key, groups, draft)
    take_unit(rows, "standard_error")
    for each in dict.fromkeys((key, *draft.choices.measures)):
        title, unit = name if each == key else column_of(tables, each, "--measure"), take_unit(rows, each)
        declare(draft, each, title, [row[each] for row, _ in rows if each in row], each == key, unit)
    if not draft.choices.scale and _are_mixed(rows, key):
        what = "the figures seem to be in different units, such as 0.85 and 85, or 1.250 and 980."
        fix = "Convert them, or join a board for each in a suite. If they are not, add: --scale LOW HIGH"
        raise first.table.error(what, fix)
    measures = draft.settings["measures"]
    unknown = (each["title"] for each in measures.values() if each.get("unknown") == -1)
    draft.note("Took -1 for not known in {}.", unknown)
    if "scale" not in measures[key] and any("n" in row and "standard_error" not in row for row, _ in rows):
        draft.report.append("n gives intervals only to a share on a scale. If it is one, add: --scale 0 100")
    metrics = sorted({text for table in tables for text in table.texts(table.column(*METRIC_NAMES))})
    tasks = sorted({row["test"] for row, _ in rows})
    means = list(map(fmean, _figures_by(lambda row, _: row["model"], rows, key)))
    named = [] if draft.has_nameless_scores else columns
    shown = draft.choices.better or shown_direction(first, named, metrics, tasks, means)
    rank_by(draft, key, shown, first.table)
    return rows


def _are_mixed(rows: Sequence[Row], key: str) -> bool:
    tops = list(map(max, _figures_by(lambda _, source: source.file, rows, key)))
    return (
        min(tops, default=2) <= 1 < 10 < max(tops)
        or {_spelling(row[key]) for row, _ in rows} in _TWO_UNITS
        or not in_one_unit(_figures_by(lambda row, _: row["test"], rows, key))
    )


def _figures_by(group_of: Callable[..., str], rows: Sequence[Row], key: str) -> list[list[float]]:
    cells = defaultdict(list)
    for row, source in rows:
        cells[group_of(row, source)].append(row[key])
    return list(filter(None, map(numbers, cells.values())))


def _spelling(cell: str) -> str:
    return next((name for name, form in _SPELLINGS.items() if re.fullmatch(form, cell)), "other")
