"""What the columns of a table of totals are: its models, its tasks, its figures and their precision."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from operator import ne
from statistics import fmean, median
from typing import Any

from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import USUAL_NAMES, Draft, Given, matching, question
from rankpress.content.new_board.figures import (
    AVERAGES,
    FIGURES,
    column_of,
    count_in,
    direction,
    is_fact,
    key_of,
    name_measurements,
    name_models,
    numbers,
    plain_number,
    stems,
    words,
)
from rankpress.content.tables import Row
from rankpress.content.tables.headers import UNREAD
from rankpress.content.tables.records import KEY, VALUE

TASK_NAMES = ("benchmark", "dataset", "eval", "suite", "subset", "subject", "category", "language")
METRIC_NAMES = ("metric", "metric_name", "measure")
FIRST = "first metric"  # a column that has it for each task, where the tasks have no metric in common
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


@dataclass(frozen=True)
class Totals:
    """A table of numbers by model, with the columns that say what each row is about."""

    table: Given
    draft: Draft
    model: str | None  # None: the file is named after its model
    task: str | None  # None: its tasks, if it has any, are columns

    @cached_property
    def values(self) -> dict[str, list[float]]:
        """Of the columns of numbers."""
        others = (name for name in self.table.columns if name not in (self.model, self.task, ""))
        return {name: found for name in others if (found := numbers(self.table.cells(name)))}

    @cached_property
    def errors(self) -> list[str]:
        return [name for name in self.table.columns if _STANDARD_ERROR.search(key_of(name))]

    @cached_property
    def size(self) -> str | None:
        """The column with the number of answers."""
        if named := self.draft.choices.columns.get("n"):
            return self.table.column(named)
        return self.table.column(*_SIZES, *(_WHOLES if any(map(self._may_count, self.values)) else ()))

    @cached_property
    def counts(self) -> list[str]:
        """The columns that say how many of those answers were right."""
        rows = [(row, self._size_in(row)) for row in self.table.sample if self.size in row]
        return [
            name
            for name in filter(self._may_count, self.values)
            if rows
            and all(
                count_in(f"{plain_number(row[name])}/{n}") for row, n in rows if numbers([row.get(name, "")])
            )
        ]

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
        return self.draft.stem(self.table)

    def model_of(self, row: Mapping[str, Any]) -> str:
        name = self._stem if self.model is None else as_text(row.get(self.model, "")).strip()
        return found[found.lastindex or 0].strip() if (found := _MARKED_UP.fullmatch(name[:1000])) else name

    def task_of(self, row: Mapping[str, Any]) -> str:
        return as_text(row.get(self.task or "\0", "")).strip()

    def figure_in(self, row: Mapping[str, Any], column: str) -> tuple[str, str]:
        """The figure and its number of answers. A count gives its share."""
        cell, size = row.get(column, ""), self._size_in(row)
        if column in self.counts and numbers([cell]):
            cell = f"{plain_number(cell)} of {size or '?'}"
        return plain_number(cell), str(count[1]) if (count := count_in(cell)) else size

    def error_of(self, figure: str, is_only: bool) -> str | None:
        """Of several, it is the one that is named after the figure, or that comes right after it."""
        if named := self.draft.choices.columns.get("standard_error"):
            return self.table.column(named)
        after = dict(pairwise(self.table.columns)).get(figure)
        own = [name for name in self.errors if words(figure) == words(_STANDARD_ERROR.sub("_", key_of(name)))]
        taken = {
            name
            for before, name in pairwise(self.table.columns)
            if before in self.figures and direction(before)
        }
        plain = [
            name
            for name in self.errors
            if is_only and _STANDARD_ERROR.fullmatch(key_of(name)) and name not in taken
        ]
        return next(iter(own or [name for name in self.errors if name == after] or plain), None)

    def ranked(self, figure: str) -> str | None:
        """Which way is better, if the table's own ranks follow this figure."""
        rows = sorted(self.whole_rows(self.table.column("rank", "position", "#") or "\0", figure))
        steps = {after[1] > before[1] for before, after in pairwise(rows) if all(map(ne, before, after))}
        return None if len(steps) != 1 or self.task else "lower" if True in steps else "higher"


def totals_in(table: Given, draft: Draft) -> Totals | None:
    named = draft.choices.columns
    model, task = draft.usual(table, "model"), draft.usual(table, "test")
    if model == task and "model" in named:
        task = None
    if not (task or named.get("test") == UNREAD):
        task = table.column(*_EITHER_NAMES, *TASK_NAMES)
        task = None if task and numbers(table.cells(task)) and table.column("tasks") == task else task
    if model is None and "model" not in named and not (model := table.column(*_MODEL_NAMES)):
        is_alone = len([each for each in draft.tables if not groups_in(each)]) == 1
        if task is None or (is_alone and task == KEY and not _are_ids(table.cells(KEY))):
            model, task = _names_of_rows(table, [task] if task else table.columns)
    if model is not None and task and "test" not in named and key_of(task) != "test_value":
        models, tasks = (set(map(as_text, table.cells(name))) for name in (model, task))
        if len(models) == len(table.sample) > 2 and len(tasks) > 1:  # a row's number, or a kind of model
            task = None
    totals = Totals(table, draft, model, task)
    if (score := draft.usual(table, "score")) and score not in totals.values and not draft.choices.rank_by:
        return None  # no other column takes the place of scores that cannot be read
    return totals if totals.figures and (model, task) != (None, None) else None


def _names_of_rows(table: Given, columns: Sequence[str]) -> tuple[str | None, str | None]:
    """The column of text that tells most rows apart: as that of the models, or else as that of the tasks."""
    cells = {name: table.cells(name) for name in columns if "date" not in words(name)}
    texts = {name: list({*map(as_text, own)}) for name, own in cells.items() if own and not numbers(own)}
    if not texts:
        return None, None
    column = max(texts, key=lambda name: min(len(texts[name]), len(table.sample) * 0.7))
    figures = [name for name in table.columns if numbers(table.cells(name))]
    are_tasks = (name_measurements(texts[column]) and not name_measurements(figures)) or name_models(figures)
    is_transposed = column == table.column(*METRIC_NAMES) or (are_tasks and not name_models(texts[column]))
    return (None, column) if is_transposed else (column, None)


def groups_in(table: Given) -> dict[str, str]:
    """From each task to its category, if the table is a list of those."""
    if table.columns == [KEY, VALUE] and not numbers(table.cells(VALUE)):
        pairs = [(row[KEY], row.get(VALUE)) for row in table.sample]
        if all(isinstance(tasks, list) for _, tasks in pairs):
            return {as_text(task): category for category, tasks in pairs for task in tasks or ()}
        return {task: as_text(category) for task, category in pairs}
    task, category = table.column("test", KEY, *_EITHER_NAMES, *TASK_NAMES[:-2]), table.column("category")
    if not (task and category) or any(numbers(table.cells(name)) for name in table.columns):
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
    score = totals.draft.usual(table, "score")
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
    is_id = totals.task == table.column("test", "task", *USUAL_NAMES["test"].split())
    is_id |= len(table.sample) > _MANY_TESTS
    if (is_id and _are_ids(table.cells(totals.task))) or key_of(totals.task).endswith("_id"):
        return None if has_precision else False
    return True if has_precision else False if are_marks else None


def ranking_columns(totals: Totals, groups: Mapping[str, str]) -> list[str]:
    """The column that ranks, or the tasks whose mean does."""
    choices, table = totals.draft.choices, totals.table
    others = [name for name in totals.figures if key_of(name) not in choices.measures] or totals.figures
    figures = [name for name in others if not is_fact(name)] or list(filter(direction, others))
    if any(direction(name) == "higher" for name in figures if name not in totals.counts):
        figures = [name for name in figures if name not in totals.counts]  # the table has their share too
    tasks = [name for name in figures if not AVERAGES & set(words(name)) and key_of(name) != "score"]
    if choices.tasks and not totals.task:  # a pattern takes no average and no fact
        fitting = matching(totals.figures, choices.tasks)
        if found := [name for name in fitting if name in (*tasks, *choices.tasks)] or fitting:
            return found
    elif named := choices.columns.get("score") or choices.rank_by:
        return [column_of([table], named, "--rank-by")]
    elif totals.task and (own := table.column("score", VALUE)) and own in figures:
        return [own]
    else:
        grouped = [name for name in totals.figures if name in groups]
        found = [] if totals.task else grouped or _tasks_of_mean(totals, others, figures, tasks)
        ranked = list(filter(totals.ranked, figures))
        if found or len(ranked) == 1 or len(figures) == 1:
            return found or ranked or figures
    likely = sorted(
        figures or others, key=lambda name: (name != FIRST, not stems(name) & (FIGURES | AVERAGES))
    )
    readings = {f"To rank by {name}": f'--rank-by "{name}"' for name in likely[:6]}
    if len(tasks) > 1 and not totals.task:
        mean = {f"To rank by the mean of {len(tasks)} columns": "--tasks '*'"}
        readings = mean | readings if len(tasks) == len(figures) > 6 else readings | mean
        readings["For the mean of some"] = "--tasks COLUMN for each, or a pattern: --tasks '* WER'"
    if totals.model is None:
        readings["If each is a model's"] = "--models '*'"
    what = "--tasks fits no column." if choices.tasks else "the table does not show which figure ranks."
    raise question(table.place, what, readings)


def _tasks_of_mean(totals: Totals, others: list[str], figures: list[str], tasks: list[str]) -> list[str]:
    """Those whose mean is the table's own average. Without one, tasks that all give the same ranking."""
    averages = [name for name in figures if name not in tasks]
    for average in averages:
        alike = [name for name in tasks if stems(name) & stems(average) - AVERAGES]
        after = [name for name in others[others.index(average) + 1 :] if name not in averages]
        slack = 0.006 if max(totals.values[average]) <= 1 else 0.06  # for rounding
        for each in (alike, tasks, *(after[:end] for end in range(len(after), 1, -1))):
            rows = totals.whole_rows(average, *each) if len(each) > 1 else []
            if sum(abs(row[0] - fmean(row[1:])) <= slack for row in rows) >= 0.9 * len(rows) > 0:
                return each
    # Such as mmlu and gsm8k, or mmlu_acc and gsm8k_acc. But neither acc and f1, nor pass@1 and pass@10.
    kinds = {frozenset(stems(name) & FIGURES - {"score"}) for name in tasks}
    if averages or len(kinds) != 1 or not all(stems(name) - FIGURES for name in tasks):
        return []
    is_one = in_one_unit(totals.values[name] for name in tasks) and rank_alike(totals.whole_rows(*tasks))
    return tasks if is_one else []


def rank_alike(rows: Iterable[list[float]]) -> bool:
    """Whether no model is ahead of another in one column and behind it in the next."""
    return all(a <= b for pair in pairwise(sorted(rows)) for a, b in zip(*pair, strict=True))


def in_one_unit(columns: Iterable[Sequence[float]]) -> bool:
    """Fractions, percentages and ratings have no common mean."""
    return len({(max(values) > 1) + (median(values) > 100) for values in columns if values}) < 2


def pivoted(totals: Totals) -> Totals:
    """With a column for each metric, if a model's task has a row for each."""
    table = totals.table
    metric, value = table.column(*METRIC_NAMES), table.column("score", VALUE, "result")
    if not (metric and value) or metric == totals.task:
        return totals
    rows: dict[tuple[str, str, int], Row] = {}
    seen: Counter[tuple[str, ...]] = Counter()
    for row, source in table.rows():
        about, name = (totals.model_of(row), totals.task_of(row)), as_text(row.get(metric, value))
        cells = {"": row.pop(value, "")} | {
            f" {each}": row.pop(each) for each in totals.errors if each in row
        }
        row |= {FIRST + end: cell for end, cell in cells.items()}
        seen[*about, name] += 1
        first, _ = rows.setdefault((*about, seen[*about, name]), (row, source))
        first |= {name + end: cell for end, cell in cells.items()}
    names = {name for *_, name in seen}
    if len(rows) == seen.total() and len(names) > 1:
        return totals
    is_common = any(all(name in row for row, _ in rows.values()) for name in names)
    kept = (
        ({k: v for k, v in row.items() if not (is_common and FIRST in k)}, at) for row, at in rows.values()
    )
    return replace(totals, table=table.with_rows(kept))


def unnested(table: Given, draft: Draft) -> Given:
    """With a column for each number inside an object, or a row for each in a harness's `results`."""
    if draft.usual(table, "score") or not any(
        isinstance(c, dict) for row in table.sample for c in row.values()
    ):
        return table
    rows = table.rows()
    if "results" in table.cells(KEY):  # an object that holds only objects is read as keyed by id
        rows = [({row.pop(KEY, ""): row for row, _ in rows}, rows[0][1])]
    return table.with_rows(
        (each, at) for row, at in rows for each in list(_results(row)) or [dict(_flat(row))]
    )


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
