"""Tables of totals in other layouts, given a column for each figure and numbers that leave no doubt."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import Given
from rankpress.content.new_board.figures import decimal_mark, numbers, without_doubt
from rankpress.content.new_board.total_columns import Totals, totals_in
from rankpress.content.new_board.vocabulary import METRIC_NAMES
from rankpress.content.tables import Row
from rankpress.content.tables.records import KEY, VALUE

FIRST = "first metric"  # a column that has it for each task, where the tasks have no metric in common


def plain_totals(table: Given, tables: Sequence[Given]) -> Totals | None:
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


def _unnested(table: Given) -> Given:
    """With a column for each number inside an object, or a row for each in a harness's `results`."""
    if table.usual("score") or not any(isinstance(c, dict) for row in table.sample for c in row.values()):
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
