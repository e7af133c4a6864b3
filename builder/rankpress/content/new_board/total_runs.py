"""The rows of tables of totals, as one run for each model and task."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from shlex import quote
from statistics import fmean
from unicodedata import normalize

from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import Draft, listed, matching, path_parts, question
from rankpress.content.new_board.figures import is_empty, numbers
from rankpress.content.new_board.measures import column_of
from rankpress.content.new_board.total_columns import Totals
from rankpress.content.new_board.total_ranking import rank_alike
from rankpress.content.new_board.vocabulary import AVERAGES, is_fact, words
from rankpress.content.tables import Row
from rankpress.model.problems import ContentError, Problem, Source

_SUMMARIES = AVERAGES | {"all", "sum", "median", "grand", "score"}
_RELEASE = re.compile(r"20\d\d[-_.]?[01]\d(?:[-_.]?[0-3]\d)?")
_MOST_TASKS = 2000  # past this they are not compared in pairs


def all_runs(
    parts: Mapping[Totals, list[str]], key: str, groups: Mapping[str, str], draft: Draft
) -> list[Row]:
    """Where a model is in several tables that name no task, each of their paths does."""
    runs = [list(_runs(totals, columns, key, draft)) for totals, columns in parts.items()]
    files = Counter(model for own in runs for model in {row["model"] for row, _ in own})
    first: dict[tuple[str, str], Source] = {}
    spelled: dict[str, str] = {}  # MMLU and mmlu are one task
    has_several = max(files.values(), default=0) > 1
    for own, path in zip(runs, path_parts([totals.table for totals in parts]), strict=True):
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


def _runs(totals: Totals, columns: list[str], key: str, draft: Draft) -> Iterator[Row]:
    """`columns` are the one that ranks, or those of the tasks. `key` is the name of their figure."""
    choices, table, are_tasks = draft.choices, totals.table, len(columns) > 1
    copied = {each: table.column(each, each.removesuffix("_value")) for each in choices.measures}
    copied |= {ours: table.column(choices.columns.get(ours)) for ours in ("date", "repeat", "weight")}
    category = table.column(choices.columns.get("category", "category"))
    copied["category"] = category if totals.task not in (None, category) else None
    errors = {column: totals.error_of(column, not are_tasks) for column in columns}
    is_sized = not are_tasks or "n" in choices.columns or not set(columns).isdisjoint(totals.counts)
    short: list[Problem] = []
    rows = _counting(table.rows(short.append if are_tasks else None), totals, draft)
    draft.note("Columns read as tasks, whose mean ranks: {}.", columns if are_tasks else ())
    draft.report += [f"{at}: {what} Its last cells were read as empty: check it." for at, what, _ in short]
    if columns[0] in totals.counts:
        _settle_count(totals, columns[0], rows, draft)
    lacking = []
    repeats = defaultdict[str, dict[str, int]](dict)  # a seed is any name, and repeats count from 1
    for (row, source), model in zip(rows, _names_apart(totals, rows, draft), strict=True):
        filled = [column for column in columns if not is_empty(row.get(column, ""))]
        if filled and not model:
            raise ContentError(Problem(source.at(), "this row names no model.", f"Fill in {totals.model}."))
        if model.strip(":-") and not filled:
            lacking.append(f"{model} {totals.task_of(row)}".strip())
        if (repeat := copied["repeat"]) in row:
            seen = repeats[model]
            row[str(repeat)] = str(seen.setdefault(as_text(row[str(repeat)]), len(seen) + 1))
        for column in filled:
            task = "/".join(filter(None, (totals.task_of(row), column if are_tasks else "")))
            run, size = {"model": model, "test": task}, totals.size_of(row, column)
            run |= {"n": size} if size and (is_sized or not totals.size) else {}
            others = copied | {"standard_error": errors[column]}
            run |= {ours: row[name] for ours, name in others.items() if name in row and name != column}
            yield run | {key: totals.figure_in(row, column)}, source
    precision = [name for name in (totals.size if is_sized else None, *errors.values()) if name]
    read = {"", totals.model, totals.task, *columns, *copied.values(), *precision}
    unread = (name for name in table.columns if name not in read)
    draft.note("Left out the rows without a figure: {}.", lacking)
    draft.note("Columns read for the intervals: {}.", precision)
    draft.note("Columns not read: {}. To show one, add: --measure COLUMN", unread)


def _settle_count(totals: Totals, column: str, rows: Sequence[Row], draft: Draft) -> None:
    """5 of 5 is ahead of 7 of 10 only if the tests that a model did not try do not count."""
    by_model = defaultdict(list)
    for row, _ in rows:
        if len(pair := numbers([totals.figure_in(row, column), row.get(column, "")])) == 2:
            by_model[totals.model_of(row)].append(pair)
    means = ([fmean(each) for each in zip(*own, strict=True)] for own in by_model.values())
    if "n" not in draft.choices.columns and not rank_alike(means):
        readings = {
            f"To rank by the {'mean ' * bool(totals.task)}share": f'--column "n={totals.size}"',
            "To rank by the count": f'--column n=none --rank-by "{column}"',
        }
        what = f"{column} gives one ranking as a count, and another as a share of {totals.size}."
        raise question(totals.table.place, what, readings)
    draft.report.append(f"Read {column} as a share of {totals.size}. If not, add: --column n=none")


def _counting(rows: list[Row], totals: Totals, draft: Draft) -> list[Row]:
    """A row called Average is no model and no task, unless there is no other. Nor does a task count twice."""
    for name_of in (totals.model_of, totals.task_of):
        names = {name_of(row) for row, _ in rows}
        left = {name for name in names if words(name) and _SUMMARIES.issuperset(words(name))}
        if name_of == totals.task_of and totals.task:
            left |= names - _chosen_tasks(sorted(names - left), totals, draft.choices.tasks)
        if left and left != names:
            rows = [(row, source) for row, source in rows if name_of(row) not in left]
            draft.note("Left out the rows of: {}.", sorted(left))
    return rows


def _chosen_tasks(names: list[str], totals: Totals, patterns: Sequence[str]) -> set[str]:
    if patterns and not matching(names, patterns):
        raise totals.table.error("--tasks fits no task.", f"Use: {listed(names)}.")
    parts = {name: f"*{name}[-_:/ ]*" for name in names if len(name) > 2 and len(names) <= _MOST_TASKS}
    groups = [name for name in parts if len(matching((n for n in names if name in n), [parts[name]])) > 1]
    if groups and not patterns:
        readings = {
            "If so, and it stands for them": " ".join(f"--tasks {quote('!' + parts[it])}" for it in groups),
            "If so, and only they count": " ".join(f"--tasks {quote('!' + it)}" for it in groups),
            "If every row counts": "--tasks '*'",
        }
        what = f"{groups[0]} may sum up the tasks that are named after it."
        raise question(totals.table.place, what, readings)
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
        for name in sorted(table.columns, key=lambda name: len(set(table.texts(name))))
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
    draft.note(f"Several rows have one name, and are ranked apart by {name}: {{}}.", sorted(twice))
    return [
        f"{model} ({as_text(row.get(name, '-'))})" if model in twice else model
        for (model, _), (row, _) in zip(keys, rows, strict=True)
    ]
