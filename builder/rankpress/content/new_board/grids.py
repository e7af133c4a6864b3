"""The step for tests that form a grid, such as lengths by depths: its axes become the board's facets."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from rankpress.content.decoding.cells import FixableError, name_text
from rankpress.content.new_board.draft import Draft, Given
from rankpress.content.new_board.vocabulary import USUAL_NAMES
from rankpress.content.run_fields import COLUMNS
from rankpress.content.tables.headers import folded
from rankpress.content.tests import facet_text
from rankpress.model.board import Test
from rankpress.model.problems import ContentError, Problem

_REPEATS = ("version", "run", "seed", "sample", "iteration")  # beside the usual names
_LEAST_CELLS = 4
_STEP = re.compile(r"-?\d[\d.]*([kKM%]?)")  # 2000, 8k or 50%
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, \u00a0\u202f']\d{3})+")


def add_facets(draft: Draft) -> None:
    """A table that names no test gets an id for each cell of its grid."""
    chosen = draft.settings.get("facets")
    facets: list[str] = [chosen] if isinstance(chosen, str) else list(chosen or ())
    # Where files name an axis differently, the one that says most decides.
    for table in sorted(draft.tables, key=lambda each: -len(each.columns)):
        if not (table.usual("score") or table.usual("output")):
            continue
        named = [column for facet in facets if (column := table.column(facet))]
        is_named = bool(chosen) and len(named) == len(facets)
        axes = named if is_named else _axes(table)
        if not axes or not _is_grid(table, axes):
            continue
        facets = facets or axes
        ours, theirs = [f for f in facets if not table.column(f)], [a for a in axes if a not in named]
        if named and len(ours) == len(theirs) == 1:  # another file's name for one of the axes
            draft.report.append(f"Read the column {theirs[0]} of {table.path.name} as {ours[0]}.")
        elif ours:
            continue
        _add_ids(draft, table, {f: table.column(f) or theirs[0] for f in facets})
    if facets and chosen is None:
        draft.settings["facets"] = facets
        draft.note("The tests form a grid, so these columns are published as facets: {}.", facets)


def _axes(table: Given) -> list[str]:
    """Two or more columns of numbers that recur, each of which tells more rows apart."""
    taken = {table.usual(ours) for ours in USUAL_NAMES} | {_repeat(table)}
    known = set(map(folded, (*COLUMNS, *Test._fields, *table.choices.columns.values())))
    axes: list[str] = []
    for column in table.columns:
        values = _cells(table, [column])
        if column in taken or folded(column) in known or not 1 < len({*values}) <= len(values) / 2:
            continue
        if _is_axis(table, column) and len({*_cells(table, [*axes, column])}) > len({*_cells(table, axes)}):
            axes.append(column)
    return axes if len(axes) > 1 and "facets" not in table.choices.settings else []


def _unit(text: str) -> str | None:
    return found[1].lower() if (found := _STEP.fullmatch(text)) else None


def _units(table: Given, column: str) -> Counter[str | None]:
    return Counter(_unit(text) for (text,) in _cells(table, [column]))


def _is_axis(table: Given, column: str) -> bool:
    return _units(table, column)[None] * 4 <= len(table.sample)


def _is_grid(table: Given, axes: Sequence[str]) -> bool:
    """Whether a cell is a test: it has one id or prompt, or else each model has one row for each repeat."""
    cells = len({*_cells(table, axes)})
    if test := table.usual("test"):
        return _LEAST_CELLS <= cells == len({*_cells(table, [test])}) == len({*_cells(table, [test, *axes])})
    if prompt := table.usual("prompt"):
        return _LEAST_CELLS <= cells == len({*_cells(table, [prompt, *axes])})
    model = [*filter(None, [table.usual("model")])]
    runs = _cells(table, [*model, *axes, *filter(None, [_repeat(table)])])
    return len({*runs}) > len(runs) / 2 and len(runs) >= _LEAST_CELLS * len({*_cells(table, model)})


def _repeat(table: Given) -> str | None:
    return table.usual("repeat") or table.column(*_REPEATS)


def _cells(table: Given, columns: Sequence[str]) -> list[tuple[str, ...]]:
    return [tuple(_text(row.get(column, "")) for column in columns) for row in table.sample]


def _text(cell: Any) -> str:
    text = name_text(str(cell))
    try:
        return facet_text(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text)
    except FixableError:  # reported when the tests are read
        return str(cell)


def _add_ids(draft: Draft, table: Given, columns: dict[str, str]) -> None:
    """`columns` has the table's name for each facet."""
    test, model = table.usual("test"), table.usual("model") or ""
    repeat = None if table.usual("repeat") else _repeat(table)
    if test and not repeat and all(facet == column for facet, column in columns.items()):
        return
    if repeat:
        draft.report.append(f"Read the column {repeat} of {table.path.name} as repeat.")
    rows, repeats = [], defaultdict[tuple[str, str], dict[str, int]](dict)
    units = {facet: _units(table, column) for facet, column in columns.items() if _is_axis(table, column)}
    for row, source in table.rows():
        values = {facet: _text(row.pop(column, "")) for facet, column in columns.items()}
        for facet, usual in units.items() if not test else ():  # it would be a test of its own
            if (unit := _unit(values[facet])) is None or usual[unit] == 1:
                what = f"{columns[facet]} is {values[facet]!r:.60}, unlike the other steps of this grid."
                raise ContentError(Problem(source.at(), what, "Write it as the other rows do."))
        name = ", ".join(f"{facet} {value}" for facet, value in values.items())
        if repeat:  # a seed is any number, and repeats count from 1
            seen = repeats[_text(row.get(model)), name]
            row["repeat"] = str(seen.setdefault(_text(row.pop(repeat, "")), len(seen) + 1))
        rows.append((row | values | ({} if test else {"test": name}), source))
    table.rewrite(rows)
