"""The step for tables of totals: a row for each model, or for each model and task, and no answers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import Draft, Given, listed, question
from rankpress.content.new_board.figures import (
    FIGURES,
    column_of,
    key_of,
    measure_of,
    numbers,
    plain_number,
    rank_by,
    stated_of,
    words,
)
from rankpress.content.new_board.questions import INPUT, PARTS
from rankpress.content.new_board.total_columns import (
    Totals,
    are_totals,
    figure_column,
    groups_in,
    in_one_unit,
    is_summary,
    names_apart,
    order_hint,
    pivoted,
    task_columns,
    totals_in,
)
from rankpress.content.run_fields import NOTHING
from rankpress.content.tables import Row
from rankpress.model.problems import ContentError, Problem, Source

_TEXTS = ("prompt", "expected", "output", "messages")
_GROUPED_COUNT = re.compile(r"(?<=\d)[,.](?=\d{3}\b)")
_ONLY_TASK = "overall"
_RANKING = "\0"  # the column of the figure that ranks, until that has its name


class _Part(NamedTuple):
    totals: Totals
    columns: list[str]  # those of the figure that ranks: one for each task, or a single one
    are_tasks: bool


def add_totals(draft: Draft) -> None:
    """Turns them into one table with a run for each model and task."""
    choices = draft.choices
    if not choices.reported and any(_has_texts(table, draft) for table in draft.tables):
        return
    groups = {task: name for table in draft.tables for task, name in groups_in(table).items()}
    found = [pivoted(totals) for table in draft.tables if (totals := totals_in(table, draft))]
    if not found and not choices.reported:
        return
    if not found:
        what = "no table here has a column of figures beside the models."
        raise ContentError(Problem(draft.tables[0].place, what, "Name theirs, as in: --column model=system"))
    reported = _are_reported(found, draft)
    if not reported and any(totals.task for totals in found):
        _name_single_scores([totals for totals in found if totals.task], draft)
        return
    parts = [_part(totals, draft, groups) for totals in found]
    rows = [row for part in parts for row in _runs(part, draft, groups, is_alone=len(parts) == 1)]
    _refuse_overlap(rows)
    _declare(parts, rows, draft)
    if any("category" in row for row, _ in rows):
        draft.settings.setdefault("average", "categories")
        draft.report.append("Each category has the same share of the mean. If not, add: --set average=tests")
    if reported:
        draft.settings["reported"] = True
        draft.report.append("Each figure is a total over many answers, which the board does not hold.")
    draft.settings.setdefault("rule", "none")
    used = {totals.table.path for totals in found}
    draft.report += [
        f"Left out {table.path}: it was not taken for figures or categories."
        for table in draft.tables
        if table.path not in used and not groups_in(table)
    ]
    draft.tables = [Given(found[0].table.path, "totals.csv", rows)]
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
    verdicts = [are_totals(totals, draft) for totals in found]
    if False in verdicts or None not in verdicts:
        return False not in verdicts
    readings = {
        "If each is a total over many answers": "--reported",
        "If each is one answer's": "--no-reported",
    }
    place = found[verdicts.index(None)].table.place
    raise question(place, "these scores could be totals, or those of single answers.", readings)


def _name_single_scores(found: Sequence[Totals], draft: Draft) -> None:
    """For the later steps, where the tests or their scores are under a name that says less."""
    first, choices = found[0], draft.choices
    columns = {} if draft.usual(first.table, "test") else {"test": str(first.task)}
    if not (choices.rank_by or draft.usual(first.table, "score")):
        columns["score"] = figure_column(first, draft)
    draft.choices = replace(choices, columns={**columns, **choices.columns})


def _part(totals: Totals, draft: Draft, groups: Mapping[str, str]) -> _Part:
    tasks = task_columns(totals, draft, groups)
    if draft.choices.tasks and not tasks:
        fix = f"Its columns of numbers are: {listed(totals.figures)}."
        raise ContentError(Problem(totals.table.place, "--tasks fits no column of this table.", fix))
    if tasks:
        draft.report.append(f"Columns read as tasks, whose mean ranks: {listed(tasks)}.")
    columns = tasks or [column_of([totals.table], figure_column(totals, draft), "--rank-by")]
    return _Part(totals, columns, bool(tasks))


def _runs(part: _Part, draft: Draft, groups: Mapping[str, str], is_alone: bool) -> Iterator[Row]:
    totals, choices, table = part.totals, draft.choices, part.totals.table
    named = {
        ours: table.column(choices.columns[ours])
        for ours in ("date", "repeat", "weight")
        if ours in choices.columns
    }
    measures = {key: table.column(key, key.removesuffix("_value")) for key in choices.measures}
    size = None if part.are_tasks and "n" not in choices.columns else totals.size(draft)
    category = table.column(choices.columns.get("category", "category"))
    named["category"] = category if totals.task not in (None, category) else None
    errors = {column: totals.error_of(column, draft, not part.are_tasks) for column in part.columns}
    short: list[Problem] = []
    rows = table.rows(short if part.are_tasks else None)  # a model that lacks a task gets no rank anyway
    draft.report += [f"Left out {each.place}: {each.what} Its tasks cannot be told." for each in short]
    rows = _without_summaries(rows, totals, draft)
    for (row, source), model in zip(rows, names_apart(totals, rows, draft), strict=True):
        cells = {column: plain_number(row.get(column, "")) for column in part.columns}
        filled = {column: value for column, value in cells.items() if value.lower() not in NOTHING}
        if filled and not model:
            raise ContentError(Problem(source.at(), "this row names no model.", f"Fill in {totals.model}."))
        if model and not (filled or totals.task):
            draft.report.append(f"Left out {source.at()}: {model} has no figure.")
        for column, value in filled.items():
            task = column if part.are_tasks else _ONLY_TASK if is_alone else totals.stem
            if totals.task:
                own = as_text(row.get(totals.task, ""))
                task = f"{own}/{column}" if part.are_tasks else own
            run = {"model": model, "test": task, _RANKING: value}
            for ours, theirs in (measures | {"n": size, "standard_error": errors[column]}).items():
                run |= {ours: plain_number(row[theirs])} if theirs in row and theirs != column else {}
            run |= {"n": _GROUPED_COUNT.sub("", run["n"])} if "n" in run else {}
            run |= {ours: row[theirs] for ours, theirs in named.items() if theirs in row}
            yield run | ({"category": groups[task]} if task in groups else {}), source
    if precision := list(dict.fromkeys(filter(None, (size, *errors.values())))):
        draft.report.append(f"Columns read for the intervals: {listed(precision)}.")
    read = {totals.model, totals.task, *part.columns, *named.values(), *measures.values(), *precision}
    if unread := [name for name in table.columns if name not in read and name]:
        draft.report.append(f"Columns not read: {listed(unread)}. To show one, add: --measure COLUMN")


def _without_summaries(rows: list[Row], totals: Totals, draft: Draft) -> list[Row]:
    """A row called Average is no model and no task, unless there is no other."""
    for column in (totals.model, totals.task):
        names = {as_text(row.get(column, "")) for row, _ in rows} if column is not None else set()
        if (summaries := set(filter(is_summary, names))) and summaries != names:
            rows = [
                (row, source) for row, source in rows if as_text(row.get(column or "", "")) not in summaries
            ]
            draft.report.append(f"Left out the rows that sum up others: {listed(sorted(summaries))}.")
    return rows


def _refuse_overlap(rows: Sequence[Row]) -> None:
    first: dict[tuple[str, str], Source] = {}
    for row, source in rows:
        other = first.setdefault((row["model"], row["test"]), source)
        if other.file != source.file and "date" not in row:
            what = f"{row['model']} already has a figure for {row['test']} at {other.at()}."
            fix = "Give one release at a time: the first, then build, then the next with --update."
            raise ContentError(Problem(source.at(), what, fix))


def _declare(parts: Sequence[_Part], rows: Sequence[Row], draft: Draft) -> None:
    """Names the figure that ranks, in the rows and in board.yml."""
    totals, place = parts[0].totals, parts[0].totals.table.place
    names = list(dict.fromkeys(column for part in parts for column in part.columns))
    shared = [word for word in names[0].replace("_", " ").split() if FIGURES.intersection(words(word))]
    shared = [word for word in shared if all(set(words(word)) <= set(words(name)) for name in names)]
    name = names[0] if len(names) == 1 else " ".join(shared)
    name = "Score" if key_of(name) in ("score", "value") else name
    key = key_of(name)
    by_model, by_task = defaultdict[str, list[Any]](list), defaultdict[str, list[Any]](list)
    for row, _ in rows:
        row[key] = row.pop(_RANKING)
        by_model[row["model"]].append(row[key])
        by_task[row["test"]].append(row[key])
    if not (draft.choices.scale or draft.choices.tasks or in_one_unit(map(numbers, by_task.values()))):
        what = (
            "the tasks seem to be in different units, such as 0 to 1 and 0 to 100, which have no common mean."
        )
        fix = (
            "Convert them, or make a board for each and join those in a suite. If not, add: --scale LOW HIGH"
        )
        raise ContentError(Problem(place, what, fix))
    measures = {
        each: measure_of(
            name if each == key else column_of([part.totals.table for part in parts], each, "--measure"),
            [row[each] for row, _ in rows if each in row],
            stated_of(draft, each, each == key),
        )
        for each in dict.fromkeys((key, *draft.choices.measures))
    }
    draft.settings["measures"] = measures
    draft.report += [
        f"Took -1 for not known in {each['title']}."
        for each in measures.values()
        if each.get("unknown") == -1
    ]
    means = [fmean(found) for found in map(numbers, by_model.values()) if found]
    hint = order_hint(totals, [name] if shared else names, means)
    if "scale" not in measures[key] and any("n" in row and "standard_error" not in row for row, _ in rows):
        draft.report.append("n gives intervals only to a share on a scale. If it is one, add: --scale 0 100")
    rank_by(draft, key, measures[key], hint, place)
