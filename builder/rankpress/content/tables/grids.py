"""What CSV, TSV and xlsx share: a header somewhere near the top, and rows of text below it."""

from collections.abc import Iterable, Iterator, Sequence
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

Cells = tuple[int, list[str]]  # a row and its line


class Candidate(NamedTuple):
    """A row that may be the header. The greatest is the best."""

    complete: bool
    known: int
    earliness: int
    width: int
    names: list[str]

    @property
    def line(self) -> int:
        return -self.earliness


def best_header(top: Iterable[Cells], shape: Shape) -> Candidate | None:
    candidates = []
    for line, cells in top:
        if not is_blank(cells):
            found = {column.name for column in find_columns(cells[:MAX_COLUMNS], shape)}
            is_title = shape.as_written and is_blank(cells[1:])
            complete = not (is_title or shape.missing(found))
            candidates.append(Candidate(complete, len(found), -line, len(cells), cells))
    return max(candidates, default=None)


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
    for line, cells in top:
        filled = {position for position, cell in enumerate(cells) if cell.strip()}
        if line < best.line and len(filled) > 2 and filled.issuperset(needed or range(best.width)):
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
