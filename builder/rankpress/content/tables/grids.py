"""What CSV, TSV and xlsx share: a header somewhere near the top, and rows of text below it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rankpress.content.tables.headers import (
    ANSWER,
    Header,
    Shape,
    find_columns,
    gather_parts,
    missing_columns,
    read_header,
)
from rankpress.model.problems import Place, Problem

TOP_ROWS = 50  # the header is among these
MAX_COLUMNS = 16_384  # as in Excel
_FIGURE = re.compile(r"\W*\d(?!\d*[- ]?shot)")
_NO_LABEL = re.compile(r"[\s:–—-]*|(?i:n/?a|nan|none|null)")

Cells = tuple[int, list[str]]  # a row and its line


class Candidate(NamedTuple):
    """A row that may be the header. The greatest is the best."""

    complete: bool
    known: int
    earliness: int
    width: int
    names: list[str]
    upper: int = 0  # in a header of several rows, the line of the first. `line` is that of the last

    @property
    def line(self) -> int:
        return -self.earliness


def best_header(top: Sequence[Cells], shape: Shape) -> Candidate | None:
    candidates = []
    for line, cells in top:
        if not is_blank(cells):
            found = {column.name for column in find_columns(cells[:MAX_COLUMNS], shape)}
            is_title = shape.as_written and is_blank(cells[1:])
            complete = not (is_title or shape.missing(found))
            candidates.append(Candidate(complete, len(found), -line, len(cells), cells))
    best = max(candidates, default=None)
    return _with_more_rows(best, top) if best and shape.as_written else best


def _with_more_rows(best: Candidate, top: Sequence[Cells]) -> Candidate:
    """Publishers put MMLU above acc and stderr, or a row of units below the names. These make one name."""
    above = [(line, cells) for line, cells in top if line < best.line and not is_blank(cells[1:])]
    below = [row for row in top if row[0] > best.line and not all(map(_NO_LABEL.fullmatch, row[1]))]
    figures = {at for _, cells in below[1:4] for at, cell in enumerate(cells) if at and _FIGURE.match(cell)}
    names = [name.strip() for at, name in enumerate(best.names) if at in figures]
    upper = best.line
    for line, cells in below[:2]:
        if not _continues(best.names, cells, figures):
            break
        best = best._replace(earliness=-line, names=_joined(best.names, cells, figures), upper=upper)
    if above and not best.upper and all(names) and len({*names}) < len(names):
        return best._replace(names=_joined(above[-1][1], best.names, figures), upper=above[-1][0])
    return best


def _continues(header: list[str], row: list[str], figures: set[int]) -> bool:
    """Two of three signs show that a row belongs to the header. A row of data may have any one."""
    pairs = [(upper.strip(), lower.strip()) for upper, lower in zip_longest(header, row, fillvalue="")]
    over = [pair for at, pair in enumerate(pairs) if at in figures]
    labels = [lower for _, lower in over if not _NO_LABEL.fullmatch(lower)]
    has_words = not any(map(_FIGURE.match, labels))
    has_no_name = all(lower in ("", upper) for at, (upper, lower) in enumerate(pairs) if at not in figures)
    has_gaps = len({upper for upper, _ in over} - {""}) < len(over)
    return bool(labels) and has_words + has_no_name + has_gaps >= 2


def _joined(upper: list[str], lower: list[str], figures: set[int]) -> list[str]:
    """A name in the upper row also stands above the figures to its right, up to the next name."""
    names, group = [], ""
    for at, pair in enumerate(zip_longest(upper, lower, fillvalue="")):
        own, label = map(str.strip, pair)
        group = (own or group) if at in figures else ""
        names.append(f"{group} {label}" if label and group not in ("", label) else label or own)
    return names


def open_grid(file: str, best: Candidate, top: Iterable[Cells], shape: Shape) -> tuple[Header, list[Problem]]:
    """No row can be read if the header has `missing` columns."""
    header = read_header(best.names[:MAX_COLUMNS], shape)
    place = Place(file, best.line)
    if header.missing:
        return header, [*header.problems(place), missing_columns(place, header.missing, best.names, shape)]
    return header, [*_data_above(file, best, header, top, shape), *header.problems(place)]


def _data_above(
    file: str, best: Candidate, header: Header, top: Iterable[Cells], shape: Shape
) -> Iterator[Problem]:
    """Titles and export details are passed over. Rows that a sort has moved above the header are not."""
    needed = [column.position for column in header.columns if column.name in shape.required]
    for line, cells in (row for row in top if row[0] < (best.upper or best.line)):
        if shape.on_title:
            shape.on_title(" ".join(cells))
        filled = {position for position, cell in enumerate(cells) if cell.strip()}
        if len(filled) > 2 and filled.issuperset(needed or range(best.width)):
            what = f"this looks like data, but the header is below it, in line {best.line}."
            yield Problem(Place(file, line), what, "Move the header to the top, or remove this row.")


def is_blank(cells: Sequence[str]) -> bool:
    return not any(map(str.strip, cells))


def grid_row(header: Header, cells: Sequence[str]) -> dict[str, object]:
    row: dict[str, object] = {
        name: cell
        for position, name in header.whole
        if ((cell := cells[position]) and not cell.isspace()) or name == ANSWER
    }
    if header.parts:
        gather_parts(row, ((part, cell) for part in header.parts if (cell := cells[part.position]).strip()))
    return row
