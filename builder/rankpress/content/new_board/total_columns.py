"""What the columns of a table of totals are: its models, its tasks, its figures and their precision."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median
from typing import Any

from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import USUAL_NAMES, Draft, Given, question
from rankpress.content.new_board.figures import FIGURES, direction, key_of, numbers, stems, words
from rankpress.content.runs.rows import model_of_file
from rankpress.content.tables import Row
from rankpress.content.tables.headers import UNREAD
from rankpress.content.tables.records import KEY, VALUE

TASK_NAMES = ("benchmark", "dataset", "eval", "suite", "subset", "subject", "category", "language")
_EITHER_NAMES = ("task", "task_name", "test_name", "scenario")  # of tasks or of single tests
_MODEL_NAMES = ("name", "agent", "method", "llm", "submission", "modell")
_SIZES = (
    "n",
    "n_samples",
    "num_samples",
    "sample_size",
    "test_cases",
    "n_total",
    "n_questions",
    "num_questions",
)
_STANDARD_ERROR = re.compile(r"(?:^|_)(?:stderr|std_err|std_error|standard_error|se|sem)(?:_|$)")
_AVERAGES = {"avg", "average", "mean", "overall", "total", "global", "macro"}
# A column with one of these words tells of the model or the run, and is no task.
_FACTS = {
    *("rank", "position", "year", "date", "seed", "index", "id", "version", "shots", "votes", "unnamed", "n"),
    *("params", "parameters", "size", "context", "tokens", "length", "cost", "price", "latency", "speed"),
    *("throughput", "time", "seconds", "memory", "likes", "downloads", "ci", "std", "sd", "temperature"),
}
_MANY_TESTS = 100


@dataclass(frozen=True)
class Totals:
    """A table of numbers by model, with the columns that say what each row is about."""

    table: Given
    model: str | None  # None: the file is named after its model
    task: str | None  # None: its tasks, if it has any, are columns
    stem: str  # the file's name, or its folder's if other files have that name too

    @cached_property
    def values(self) -> dict[str, list[float]]:
        """Of the columns of numbers."""
        others = (name for name in self.table.columns if name not in (self.model, self.task, ""))
        return {name: found for name in others if (found := numbers(self.table.cells(name)))}

    @cached_property
    def errors(self) -> list[str]:
        return [name for name in self.table.columns if _STANDARD_ERROR.search(key_of(name))]

    @cached_property
    def figures(self) -> list[str]:
        """The columns that may rank."""
        size = self.table.column(*_SIZES)
        return [name for name in self.values if name != size and name not in self.errors]

    def model_of(self, row: Mapping[str, Any]) -> str:
        if self.model is None:
            return self.stem
        return as_text(row.get(self.model, "")).strip()

    def size(self, draft: Draft) -> str | None:
        named = draft.choices.columns.get("n")
        return self.table.column(*([named] if named else _SIZES))

    def error_of(self, figure: str, draft: Draft, is_only: bool) -> str | None:
        """Of several, it is the one that is named after the figure, or that comes right after it."""
        if named := draft.choices.columns.get("standard_error"):
            return self.table.column(named)
        after = dict(pairwise(self.table.columns)).get(figure)
        own = [name for name in self.errors if words(figure) == words(_STANDARD_ERROR.sub("_", key_of(name)))]
        plain = [name for name in self.errors if is_only and _STANDARD_ERROR.fullmatch(key_of(name))]
        return next(iter(own or [name for name in self.errors if name == after] or plain), None)


def totals_in(table: Given, draft: Draft) -> Totals | None:
    named = draft.choices.columns
    texts = [name for name in table.columns if table.cells(name) and not numbers(table.cells(name))]
    model, task = draft.usual(table, "model"), draft.usual(table, "test")
    if model == task and "model" in named:
        task = None
    if not (task or named.get("test") == UNREAD):
        task = table.column(*_EITHER_NAMES, *TASK_NAMES)
    if model is None and "model" not in named:
        model = table.column(*_MODEL_NAMES)
        is_alone = len([each for each in draft.tables if not groups_in(each)]) == 1
        if model is None and is_alone and task == KEY and not _are_ids(table.cells(KEY)):
            model, task = KEY, None
        elif model is None and task is None and texts:
            model = texts[0]
    if (
        model is not None
        and task
        and "test" not in named
        and len(table.sample) > 2
        and key_of(task) != "test_value"
    ):
        models, tasks = (set(map(as_text, table.cells(name))) for name in (model, task))
        if len(models) == len(table.sample) and len(tasks) > 1:  # a row's number, or a kind of model
            task = None
    is_shared = [each.name for each in draft.tables].count(table.name) > 1
    stem = table.path.absolute().parent.name if is_shared else model_of_file(Path(table.name))
    totals = Totals(table, model, task, stem)
    if (score := draft.usual(table, "score")) and score not in totals.values and not draft.choices.rank_by:
        return None  # no other column takes the place of scores that are missing
    return totals if totals.figures and (model is not None or task) else None


def groups_in(table: Given) -> dict[str, str]:
    """From each task to its category, if the table is a list of those."""
    if table.columns == [KEY, VALUE] and not numbers(table.cells(VALUE)):
        pairs = [(row[KEY], row.get(VALUE)) for row in table.sample]
        if all(isinstance(tasks, list) for _, tasks in pairs):
            return {as_text(task): category for category, tasks in pairs for task in tasks or ()}
        return {task: as_text(category) for task, category in pairs}
    task, category = table.column("test", KEY, *_EITHER_NAMES, *TASK_NAMES[:-2]), table.column("category")
    if task and category and not any(numbers(table.cells(name)) for name in table.columns):
        return {
            as_text(row[task]): as_text(row[category])
            for row in table.sample
            if {task, category} <= row.keys()
        }
    return {}


def _are_ids(names: Sequence[Any]) -> bool:
    """Such as q1, q2 and q3, as opposed to MMLU and MATH-500."""
    distinct = set(map(as_text, names))
    stems = {re.sub(r"\d+", "#", name) if len(name) > 2 else "#" for name in distinct}
    is_numbered = all("#" in stem for stem in stems) and len(stems) <= max(1, len(distinct) // 3)
    return is_numbered or len(distinct) > _MANY_TESTS


def are_totals(totals: Totals, draft: Draft) -> bool | None:
    """False if each number is the score of a single answer, and None if it could be either."""
    table = totals.table
    score = draft.usual(table, "score")
    columns = [score] if score in totals.values else [name for name in totals.figures if not _is_fact(name)]
    values = {value for name in columns for value in totals.values[str(name)]}
    if values and values <= {0, 1} and (totals.task or len(columns) > 2):
        return False
    are_marks = values <= {*range(11), 0.25, 0.5, 0.75}
    if not totals.task:
        return None if len(columns) > 2 and (are_marks or _are_ids(columns)) else True
    has_precision = bool(totals.errors or totals.size(draft))
    if totals.task == table.column(*TASK_NAMES):
        return True
    is_id = (
        totals.task == table.column("test", "task", *USUAL_NAMES["test"].split())
        or len(table.sample) > _MANY_TESTS
    )
    if (is_id and _are_ids(table.cells(totals.task))) or key_of(totals.task).endswith("_id"):
        return None if has_precision else False
    return True if has_precision else False if are_marks else None


def is_summary(name: str) -> bool:
    """Whether a row called this sums up the others."""
    return bool(words(name)) and set(words(name)) <= {*_AVERAGES, "all", "sum", "median", "grand", "score"}


def _is_fact(column: str) -> bool:
    return not words(column) or (set(words(column)[:1]) <= _FACTS or set(words(column)[-1:]) <= _FACTS)


def task_columns(totals: Totals, draft: Draft, groups: Mapping[str, str]) -> list[str]:
    """The columns whose mean ranks. None if a single column does, or if the table does not show it."""
    if patterns := draft.choices.tasks:
        return [name for name in totals.table.matching(patterns) if name in totals.figures]
    if totals.task or "score" in draft.choices.columns or draft.choices.rank_by:
        return []
    if grouped := [name for name in totals.figures if name in groups]:
        return grouped
    others = [name for name in totals.figures if key_of(name) not in draft.choices.measures]
    averages = [name for name in others if _AVERAGES & set(words(name)) or key_of(name) == "score"]
    tasks = [name for name in others if name not in averages and not _is_fact(name)]
    for average in averages:
        alike = [name for name in tasks if stems(name) & stems(average) - _AVERAGES]
        after = [name for name in others[others.index(average) + 1 :] if name not in averages]
        for each in (alike, tasks, *(after[:end] for end in range(len(after), 1, -1))):
            if _is_mean(totals, average, each):
                return each
    # Such as mmlu and gsm8k, or mmlu_acc and gsm8k_acc. But neither acc and f1, nor pass@1 and pass@10.
    kinds = {frozenset(stems(name) & FIGURES - {"score"}) for name in tasks}
    are_tasks = (
        len(kinds) == 1 and all(stems(name) - FIGURES for name in tasks) and len(tasks) > 1 and not averages
    )
    return tasks if are_tasks and in_one_unit(totals.values[name] for name in tasks) else []


def _is_mean(totals: Totals, average: str, tasks: Sequence[str]) -> bool:
    """In nearly all whole rows, and but for rounding."""
    rows = [numbers(row.get(name, "") for name in (average, *tasks)) for row in totals.table.sample]
    whole = [row for row in rows if len(row) > len(tasks) > 1]
    slack = 0.006 if max(totals.values[average]) <= 1 else 0.06
    return sum(abs(row[0] - fmean(row[1:])) <= slack for row in whole) >= 0.9 * len(whole) > 0


def in_one_unit(columns: Iterable[Sequence[float]]) -> bool:
    """Fractions, percentages and ratings have no common mean."""
    sizes = {(max(values) > 1) + (median(values) > 100) for values in columns if values}
    return len(sizes) < 2


def figure_column(totals: Totals, draft: Draft) -> str:
    choices, table = draft.choices, totals.table
    if named := choices.columns.get("score") or choices.rank_by:
        return table.column(named) or named
    others = [name for name in totals.figures if key_of(name) not in choices.measures] or totals.figures
    candidates = [name for name in others if not _is_fact(name)] or others
    if len(candidates) == 1:
        return candidates[0]
    if totals.task and (own := table.column("score", VALUE)):
        return own
    likely = sorted(candidates, key=lambda name: not stems(name) & (FIGURES | _AVERAGES))
    readings = {f"To rank by {name}": f'--rank-by "{name}"' for name in likely[:6]}
    if not totals.task:
        readings["To rank by the mean of several"] = "--tasks COLUMN for each, or a pattern: --tasks '* WER'"
    if totals.model is None:
        readings["If each is a model's"] = "--models '*'"
    raise question(table.place, f"{len(candidates)} columns have figures that could rank.", readings)


def pivoted(totals: Totals) -> Totals:
    """With a column for each metric, if a model's task has a row for each."""
    table = totals.table
    metric, value = table.column("metric", "metric_name", "measure"), table.column("score", VALUE, "result")
    if not (metric and value) or metric == totals.task:
        return totals
    rows: dict[tuple[str, str, int], Row] = {}
    seen: Counter[tuple[str, ...]] = Counter()
    for row, source in table.rows():
        about = totals.model_of(row), as_text(row.get(totals.task or "", ""))
        name = as_text(row.pop(metric, value))
        own = {name: row.pop(value, "")} | {f"{name} {e}": row.pop(e) for e in totals.errors if e in row}
        seen[*about, name] += 1
        rows.setdefault((*about, seen[*about, name]), (row, source))[0].update(own)
    has_several = len(rows) < seen.total() or len({key[-1] for key in seen}) == 1
    return replace(totals, table=table.with_rows(rows.values())) if has_several else totals


def order_hint(totals: Totals, names: Sequence[str], figures: Sequence[float]) -> str | None:
    """Which way a figure ranks, by what it and its file are called. Publishers put the best row first."""
    said = {direction(name) for name in names}
    metric = totals.table.column("metric", "metric_name", "measure")
    said |= {direction(as_text(cell)) for cell in totals.table.cells(metric or "\0")}
    if said - {None} and (None not in said or len(names) == 1):
        said.discard(None)
        return said.pop() if len(said) == 1 else "either"
    steps = [after >= before for before, after in pairwise(figures)]
    is_rising = len(steps) > 3 and sum(steps) >= 0.9 * len(steps) and not totals.task
    is_doubtful = "lower" in said and sum(direction(name) == "lower" for name in names) * 4 > len(names)
    return "either" if is_rising or is_doubtful or direction(totals.table.name) == "lower" else None


def names_apart(totals: Totals, rows: Sequence[Row], draft: Draft) -> Iterator[str]:
    """Each row's model. Two rows of one model and task get what sets them apart added to the name."""
    keys = [(totals.model_of(row), as_text(row.get(totals.task or "\0", ""))) for row, _ in rows]
    counts = Counter(keys)
    twice = {model for (model, _), count in counts.items() if count > 1 and model}
    if not twice or draft.choices.columns.keys() & {"date", "repeat"}:
        return (model for model, _ in keys)
    own = [(key, row) for key, (row, _) in zip(keys, rows, strict=True) if key[0] in twice]
    cells = {name: [as_text(row.get(name, "")) for _, row in own] for name in totals.table.columns}
    telling = [
        name
        for name in sorted(cells, key=lambda name: len(set(map(as_text, totals.table.cells(name)))))
        if (name not in totals.values or _is_fact(name))
        and len(set(zip((key for key, _ in own), cells[name], strict=True))) == len(own)
    ]
    place = next(source for key, (_, source) in zip(keys, rows, strict=True) if key[0] in twice).at()
    column = draft.choices.columns.get("variant")
    if not column and (not telling or (len(own) * 2 > len(rows) and len(twice) > 1)):
        name, date = next(iter(telling), "COLUMN"), totals.table.column("date")
        readings = {
            f"If {name} is a task": f'--column "test={name}"',
            "To take their mean": f'--column "repeat={name}"',
            "To rank each row by itself": f'--column "variant={name}"',
            **({"If the newest row counts": f'--column "date={date}"'} if date else {}),
        }
        raise question(place, f"{min(twice)} has several rows with figures.", readings)
    column = totals.table.column(column) or column if column else telling[0]
    draft.report.append(
        f"Several rows have one name, and are ranked apart by {column}: {', '.join(sorted(twice))}."
    )
    return (
        f"{model} ({as_text(row.get(column, '-'))})" if model in twice else model
        for (model, _), (row, _) in zip(keys, rows, strict=True)
    )
