"""What the columns of a table of totals are: its models, its tasks, its figures and their precision."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from operator import ne
from pathlib import Path
from typing import Any

from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import TIMESTAMP, Given
from rankpress.content.new_board.figures import count_in, decimal_mark, numbers, plain_number, without_doubt
from rankpress.content.new_board.vocabulary import (
    METRIC_NAMES,
    TASK_NAMES,
    USUAL_NAMES,
    direction,
    is_fact,
    key_of,
    name_measurements,
    name_models,
    stems,
    words,
)
from rankpress.content.runs.rows import model_of_file
from rankpress.content.tables import Row
from rankpress.content.tables.headers import UNREAD
from rankpress.content.tables.records import KEY, VALUE

_EITHER_NAMES = ("task", "tasks", "task_name", "test_name", "scenario")  # of tasks or of single tests
_MODEL_NAMES = ("name", "agent", "method", "llm", "submission", "modell")
_UNITS = "samples questions tests cases problems tasks items examples instances"
_SIZES = (
    *("n", "sample_size", "test_cases", "n_total", "num_total"),
    *(f"{start}_{unit}" for start in ("n", "num", "total") for unit in _UNITS.split()),
)
_WHOLES = ("total", "out_of", "attempted", "attempts", "count", *_UNITS.split())  # sizes only beside a count
_COUNTED = {"solved", "resolved", "pass", "passed", "correct", "right", "success", "successes", "wins"}
_STANDARD_ERROR = re.compile(r"(?:^|_)(?:stderr|std_err|std_error|standard_error|se|sem)(?:_|$)")
_MARKED_UP = re.compile(r"\[(.+?)\]\(\S+\)|<a\s[^>]*>(.+?)</a>.*|\*\*(.+)\*\*")
_MANY_TESTS = 100
FIRST = "first metric"  # a column that has it for each task, where the tasks have no metric in common


@dataclass(frozen=True, eq=False)
class Totals:
    """A table of numbers by model, with the columns that say what each row is about."""

    table: Given
    tables: Sequence[Given]  # all that were given
    model: str | None  # None: the file is named after its model
    task: str | None  # None: its tasks, if it has any, are columns

    @cached_property
    def values(self) -> dict[str, list[float]]:
        """Of the columns of numbers."""
        others = (name for name in self.table.columns if name not in (self.model, self.task, ""))
        return {name: found for name in others if (found := self.table.numbers(name))}

    @cached_property
    def errors(self) -> list[str]:
        return [name for name in self.table.columns if _STANDARD_ERROR.search(key_of(name))]

    @cached_property
    def size(self) -> str | None:
        """The column with the number of answers."""
        if named := self.table.choices.columns.get("n"):
            return self.table.column(named)
        return self.table.column(*_SIZES, *(_WHOLES if any(map(self._may_count, self.values)) else ()))

    @cached_property
    def counts(self) -> list[str]:
        """The columns that say how many of those answers were right."""
        rows = [row for row in self.table.sample if self.size in row]

        def fits(name: str) -> bool:
            return all(count_in(self._of_size(row, name)) for row in rows if numbers([row.get(name, "")]))

        return [name for name in self.values if rows and self._may_count(name) and fits(name)]

    def _of_size(self, row: Mapping[str, Any], column: str) -> str:
        return f"{plain_number(row[column])} of {self._size_in(row) or '?'}"

    def _size_in(self, row: Mapping[str, Any]) -> str:
        return re.sub(r"(?<=\d)[,.](?=\d{3}\b)", "", plain_number(row.get(self.size or "\0", "")))

    def _may_count(self, column: str) -> bool:
        said, values = stems(column), self.values[column]
        has_signs = "%" in f"{column}{self.table.cells(column)}"
        if has_signs or said & {"rate", "accuracy", "acc", "percent", "pct"}:
            return False
        return bool(said & _COUNTED) and max(values) > 1 and all(map(float.is_integer, values))

    @cached_property
    def figures(self) -> list[str]:
        """The columns that may rank."""
        return [name for name in self.values if name != self.size and name not in self.errors]

    def whole_rows(self, *columns: str) -> list[list[float]]:
        """The numbers of the rows that have one in each of these columns."""
        rows = (numbers(row.get(name, "") for name in columns) for row in self.table.sample)
        return [row for row in rows if len(row) == len(columns)]

    @cached_property
    def _stem(self) -> str:
        """The file's name, or its folder's if that tells the files apart better."""
        table, paths = self.table, [each.full_path for each in self.tables]
        is_shared = [path.name for path in paths].count(table.path.name) > 1
        is_dated = TIMESTAMP.search(table.name) and len({path.parent for path in paths}) == len(paths) > 1
        return table.full_path.parent.name if is_shared or is_dated else model_of_file(Path(table.name))

    def model_of(self, row: Mapping[str, Any]) -> str:
        name = self._stem if self.model is None else as_text(row.get(self.model, "")).strip()
        return found[found.lastindex or 0].strip() if (found := _MARKED_UP.fullmatch(name[:1000])) else name

    def task_of(self, row: Mapping[str, Any]) -> str:
        return as_text(row.get(self.task or "\0", "")).strip()

    def figure_in(self, row: Mapping[str, Any], column: str) -> Any:
        """A count comes with its whole, as in 45 of 50."""
        cell = row.get(column, "")
        return self._of_size(row, column) if column in self.counts and numbers([cell]) else cell

    def size_of(self, row: Mapping[str, Any], column: str) -> str:
        """The number of answers behind that figure."""
        return str(count[1]) if (count := count_in(row.get(column, ""))) else self._size_in(row)

    def error_of(self, figure: str, is_only: bool) -> str | None:
        """Of several, it is the one that is named after the figure, or that comes right after it."""
        if named := self.table.choices.columns.get("standard_error"):
            return self.table.column(named)
        before = {name: other for other, name in pairwise(self.table.columns)}
        for name in self.errors:
            if words(figure) == words(_STANDARD_ERROR.sub("_", key_of(name))):
                return name
        plain = (name for name in self.errors if is_only and _STANDARD_ERROR.fullmatch(key_of(name)))
        free = (name for name in plain if not (before.get(name) in self.figures and direction(before[name])))
        return next((name for name in self.errors if before.get(name) == figure), next(free, None))

    @cached_property
    def ranked(self) -> dict[str, str]:
        """The figures that the table's own ranks follow, each with the way that is better."""
        ranks, ways = self.table.column("rank", "position", "#"), {}
        for figure in self.figures if ranks and not self.task else ():
            rows = sorted(self.whole_rows(str(ranks), figure))
            steps = {after[1] > before[1] for before, after in pairwise(rows) if all(map(ne, before, after))}
            if len(steps) == 1 and figure != ranks:
                ways[figure] = "lower" if True in steps else "higher"
        return ways


def totals_in(table: Given, tables: Sequence[Given]) -> Totals | None:
    named = table.choices.columns
    model, task = table.usual("model"), table.usual("test")
    if model == task and "model" in named:
        task = None
    if not (task or named.get("test") == UNREAD):
        task = table.column(*_EITHER_NAMES, *TASK_NAMES)
        task = None if task == table.column("tasks") and table.numbers(task) else task  # how many there are
    if model is None and "model" not in named and not (model := table.column(*_MODEL_NAMES)):
        is_alone = len([each for each in tables if not groups_in(each)]) == 1
        if task is None or (is_alone and task == KEY and not _are_ids(table.cells(KEY))):
            model, task = _names_of_rows(table, [task] if task else table.columns)
    if model is not None and task and "test" not in named and key_of(task) != "test_value":
        models, tasks = (set(table.texts(name)) for name in (model, task))
        if len(models) == len(table.sample) > 2 and len(tasks) > 1:  # a row's number, or a kind of model
            task = None
    totals = Totals(table, tables, model, task)
    if (score := table.usual("score")) and score not in totals.values and not table.choices.rank_by:
        return None  # no other column takes the place of scores that cannot be read
    return totals if totals.figures and (model, task) != (None, None) else None


def _names_of_rows(table: Given, columns: Sequence[str]) -> tuple[str | None, str | None]:
    """The column of text that tells most rows apart: as that of the models, or else as that of the tasks."""
    named = (name for name in columns if table.cells(name) and "date" not in words(name))
    if not (texts := {name: list({*table.texts(name)}) for name in named if not table.numbers(name)}):
        return None, None
    column = max(texts, key=lambda name: min(len(texts[name]), len(table.sample) * 0.7))
    figures = [name for name in table.columns if table.numbers(name)]
    are_tasks = (name_measurements(texts[column]) and not name_measurements(figures)) or name_models(figures)
    is_transposed = column == table.column(*METRIC_NAMES) or (are_tasks and not name_models(texts[column]))
    return (None, column) if is_transposed else (column, None)


def groups_in(table: Given) -> dict[str, str]:
    """From each task to its category, if the table is a list of those."""
    if table.columns == [KEY, VALUE] and not table.numbers(VALUE):
        pairs = [(row[KEY], row.get(VALUE)) for row in table.sample]
        if all(isinstance(tasks, list) for _, tasks in pairs):
            return {as_text(task): category for category, tasks in pairs for task in tasks or ()}
        return {task: as_text(category) for task, category in pairs}
    task, category = table.column("test", KEY, *_EITHER_NAMES, *TASK_NAMES[:-2]), table.column("category")
    if not (task and category) or any(table.numbers(name) for name in table.columns):
        return {}
    return {as_text(row[task]): as_text(row[category]) for row in table.sample if {task, category} <= {*row}}


def _are_ids(names: Sequence[Any]) -> bool:
    """Such as q1, q2 and q3, as opposed to MMLU and MATH-500."""
    distinct = set(map(as_text, names))
    stems = {re.sub(r"\d+", "#", name) if len(name) > 2 else "#" for name in distinct}
    is_numbered = all("#" in stem for stem in stems) and len(stems) <= max(1, len(distinct) // 3)
    return is_numbered or len(distinct) > _MANY_TESTS


def are_totals(totals: Totals) -> bool | None:
    """False if each number is the score of a single answer, and None if it could be either."""
    table = totals.table
    score = table.usual("score")
    columns = [score] if score in totals.values else [name for name in totals.figures if not is_fact(name)]
    values = {value for name in columns for value in totals.values[str(name)]}
    if values and values <= {0, 1} and (totals.task or len(columns) > 2):
        return False
    are_marks = values <= {*range(11), 0.25, 0.5, 0.75}
    if not totals.task:
        return None if len(columns) > 2 and (are_marks or _are_ids(columns)) else True
    if totals.task == table.column(*TASK_NAMES):
        return True
    has_precision = bool(totals.errors or totals.size)
    is_id = totals.task == table.column("test", "task", *USUAL_NAMES["test"])
    is_id |= len(table.sample) > _MANY_TESTS
    if (is_id and _are_ids(table.cells(totals.task))) or key_of(totals.task).endswith("_id"):
        return None if has_precision else False
    return True if has_precision else False if are_marks else None


def plain_totals(table: Given, tables: Sequence[Given]) -> Totals | None:
    """With a column for each figure, and with numbers that leave no doubt."""
    totals = totals_in(_unnested(table), tables)
    return totals and _pivoted(_with_plain_numbers(totals))


def _with_plain_numbers(totals: Totals) -> Totals:
    table = totals.table
    if not (mark := decimal_mark([cell for name in totals.values for cell in table.cells(name)])):
        return totals
    rows = table.rows()
    for row, _ in rows:
        row |= {name: without_doubt(row[name], mark) for name in totals.values if name in row}
    return replace(totals, table=table.with_rows(rows))


def _pivoted(totals: Totals) -> Totals:
    """With a column for each metric, if a model's task has a row for each."""
    table = totals.table
    metric, value = table.column(*METRIC_NAMES), table.column("score", VALUE, "result")
    if not (metric and value) or metric == totals.task:
        return totals
    rows: dict[tuple[str, str, int], Row] = {}
    seen: Counter[tuple[str, ...]] = Counter()
    for row, source in table.rows():
        about, name = (totals.model_of(row), totals.task_of(row)), as_text(row.get(metric, value))
        cells = {"": row.pop(value, "")}
        cells |= {f" {each}": row.pop(each) for each in totals.errors if each in row}
        row |= {FIRST + end: cell for end, cell in cells.items()}
        seen[*about, name] += 1
        first, _ = rows.setdefault((*about, seen[*about, name]), (row, source))
        first |= {name + end: cell for end, cell in cells.items()}
    names = {name for *_, name in seen}
    if len(rows) == seen.total() and len(names) > 1:
        return totals
    if any(all(name in row for row, _ in rows.values()) for name in names):  # a metric in common
        rows = {key: ({k: row[k] for k in row if FIRST not in k}, at) for key, (row, at) in rows.items()}
    return replace(totals, table=table.with_rows(rows.values()))


def _unnested(table: Given) -> Given:
    """With a column for each number inside an object, or a row for each in a harness's `results`."""
    if table.usual("score") or not any(isinstance(c, dict) for row in table.sample for c in row.values()):
        return table
    rows = table.rows()
    if "results" in table.cells(KEY):  # an object that holds only objects is read as keyed by id
        rows = [({row.pop(KEY, ""): row for row, _ in rows}, rows[0][1])]
    flat = ((each, at) for row, at in rows for each in list(_results(row)) or [dict(_flat(row))])
    return table.with_rows(flat)


def _flat(cells: Mapping[str, Any], outer: str = "") -> Iterator[tuple[str, Any]]:
    for name, cell in cells.items():
        yield from _flat(cell, f"{outer}{name} ") if isinstance(cell, dict) else [(outer + name, cell)]


def _results(log: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """As lm-eval and lighteval write them. A group that has a figure stands for its tasks."""
    results, cells = log.get("results"), dict(_flat(log))
    if not (isinstance(results, dict) and all(isinstance(each, dict) for each in results.values())):
        return
    figures = {
        task: [name for name in own if numbers([own[name]]) and not ("stderr" in name or "sample" in name)]
        for task, own in results.items()
    }
    parts = {part for task in figures if figures[task] for part in cells.get(f"group_subtasks {task}", ())}
    names = ("model", "model_name", "config model_name", "config_general model_name")
    model = next(({"model": cells[name]} for name in names if cells.get(name)), {})
    for task in (task for task in figures if task not in parts):
        for name in figures[task]:
            error = results[task].get(re.sub(r"(?=,)|$", "_stderr", name, count=1), "")
            metric = name.removesuffix(",none")
            yield model | {"benchmark": task, "metric": metric, VALUE: results[task][name], "stderr": error}
