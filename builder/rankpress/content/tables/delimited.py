"""CSV and TSV. The separator is the one that gives the header our columns. No cell is guessed at."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from rankpress.content.decoding.json_files import AS_TYPED
from rankpress.content.decoding.json_text import as_text
from rankpress.content.decoding.text_files import MAX_ROW, read_lines, row_too_long, well_formed
from rankpress.content.tables.grids import (
    TOP_ROWS,
    Candidate,
    Cells,
    best_header,
    grid_row,
    is_blank,
    open_grid,
)
from rankpress.content.tables.headers import Row, Shape
from rankpress.model.problems import Place, Problem, Source

_SEPARATORS = ",;\t|"
_TOP_CHARS = 100_000  # of each line that is looked at for the header
_QUOTED_JSON = re.compile(r'""".*(?:\\|"""[,;\t|].*""")')  # a text with an escape, or two texts
_ESCAPE = re.compile(r"""(?<!\\)\\(?:u[0-9a-fA-F]{4}|"(?!,"|$)|n(?![a-z]))""")  # not LaTeX's \neq
_CODE_STRING = re.compile(r"(?<![\w])'[^']{0,200}'(?!\w)")  # print('a\n') means its backslash
_QUOTING = 'Put a cell with a separator, a quote or a line break in "quotes", and double the quotes in it.'


def delimited_rows(path: Path, shape: Shape) -> Iterator[Row | Problem]:
    file = str(path)
    csv.field_size_limit(MAX_ROW + 1)
    lines = []
    for number, line in enumerate(islice(read_lines(path), TOP_ROWS), 1):
        if len(line) > MAX_ROW:
            raise row_too_long(file, number)
        lines.append(line[:_TOP_CHARS])
    tops = {separator: _top(lines, separator) for separator in _separators(lines)}
    headers = {separator: best for separator, top in tops.items() if (best := best_header(top, shape))}
    if not headers:
        return
    separator = max(headers, key=lambda each: headers[each][:4])  # not by the names
    best = headers[separator]
    header, problems = open_grid(file, best, tops[separator], shape)
    yield from problems
    if header.missing:
        return
    spaced = best.width > 1 and all(name.startswith(" ") for name in best.names[1:] if name)
    read_cells = _json_cells(path, best.line, separator)
    rows = _json_rows(path, best, read_cells) if read_cells else _rows(path, best.line, separator, spaced)
    first = next(rows)
    if isinstance(first, Problem):
        yield first
        return
    names = first[1]
    named = max(at for row in (names, best.names) for at, name in enumerate(row, 1) if name.strip())
    width = None
    for found in rows:
        if isinstance(found, Problem):
            yield found
            continue
        number, cells = found
        if not cells or (not cells[0].strip() and is_blank(cells)) or _repeats(cells, names):
            continue
        if width is None:  # some exports end every row but the header with a separator, or the reverse
            width = len(cells) if named <= len(cells) <= len(names) + 1 and is_blank(cells[named:]) else named
        # A row of another length most likely has its cells under the wrong names.
        if len(cells) != width or (width > named and not is_blank(cells[named:])):
            what = f"this row has {len(cells)} cells, but the header in line {best.line} has {named}."
            fix = _QUOTING if len(cells) > named else f"Give it a cell for each column. {_QUOTING}"
            problem = Problem(Place(file, number), what, fix)
            if not (shape.on_short and len(cells) < named):
                yield problem
                continue
            shape.on_short(problem)
            cells += [""] * (named - len(cells))
        yield grid_row(header, cells), Source(file, number)


def _json_cells(path: Path, header: int, separator: str) -> Callable[[str], list[str]] | None:
    r"""How to read a line of a file whose every cell is JSON, as Langfuse writes them: "Z\u00fcrich\n"."""

    def quoted(line: str) -> list[str]:
        """Each cell is quoted again, as CSV demands."""
        cells = next(csv.reader([line], delimiter=separator, strict=True))
        return [_cell_text(AS_TYPED.decode(cell)) if cell else "" for cell in cells]

    def bare(line: str) -> list[str]:
        return list(map(_cell_text, AS_TYPED.decode(f"[{line}]")))

    for read_cells, sign in ((quoted, _QUOTED_JSON), (bare, _ESCAPE)):
        with suppress(ValueError, csv.Error, RecursionError):
            lines = (line for line in islice(read_lines(path), header, None) if line.strip())
            if sum(bool(read_cells(line) and sign.search(_CODE_STRING.sub("", line))) for line in lines):
                return read_cells
    return None


def _cell_text(value: object) -> str:
    return "" if value is None else well_formed(as_text(value))


def _json_rows(
    path: Path, header: Candidate, read_cells: Callable[[str], list[str]]
) -> Iterator[Cells | Problem]:
    yield header.line, header.names
    lines = islice(enumerate(read_lines(path), 1), header.line, None)
    yield from ((number, read_cells(line)) for number, line in lines if line.strip())


def _repeats(cells: list[str], names: list[str]) -> bool:
    """The header comes again where files were joined end to end, with the next one's byte order mark."""
    return cells[-1] == names[-1] and [cells[0].removeprefix("\ufeff").strip('"'), *cells[1:]] == names


def _separators(lines: list[str]) -> str:
    """Excel reads a first line such as `sep=;`."""
    first = lines[0].rstrip("\n").strip('"') if lines else ""
    stated = len(first) == 5 and first.lower().startswith("sep=") and first[4] != '"'
    return first[4] if stated else _SEPARATORS


def _top(lines: list[str], separator: str) -> list[Cells]:
    reader = csv.reader(lines, delimiter=separator)
    top = []
    start = 1
    with suppress(csv.Error):
        for cells in reader:
            top.append((start, cells))
            start = reader.line_num + 1
    return top


def _rows(path: Path, first: int, separator: str, spaced: bool) -> Iterator[Cells | Problem]:
    """From line `first` on, each row with the line in which it starts."""
    start, size, width = first, 0, 0
    raw: list[str] = []  # the lines of the current row

    def lines() -> Iterator[str]:
        nonlocal size
        for line in islice(read_lines(path), first - 1, None):
            if (size := size + len(line)) > MAX_ROW:
                raise row_too_long(path, start)
            raw.append(line)
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=spaced, strict=True)
    while True:
        try:
            if (cells := next(reader, None)) is None:
                return
            width = width or len(cells)
            is_merged = len(raw) > 1 and separator == "\t" and _are_rows(raw, width)
            yield _merged_rows(Place(str(path), start), len(raw)) if is_merged else (start, cells)
        except csv.Error as error:
            if "end of data" in str(error):
                what = "a quote opens in this row and never closes."
            else:
                end = first + reader.line_num - 1
                what = f"a quoted cell in this row goes on after its closing quote, in line {end}."
            yield Problem(Place(str(path), start), what, _QUOTING)
        raw.clear()
        start, size = first + reader.line_num, 0


def _are_rows(lines: list[str], width: int) -> bool:
    """Whether the lines of one quoted cell would each be a whole row, if quotes were ordinary characters."""
    filled = [line for line in lines if line.strip()]
    are_whole = width > 1 and all(line.count("\t") == width - 1 for line in filled)
    return are_whole and any(line[0] != "\t" for line in filled[1:])


def _merged_rows(place: Place, count: int) -> Problem:
    what = f"a cell starts with a quote here, and a quote in line {place.line + count - 1} closes it."
    return Problem(place, f"{what} That makes one row of {count} lines that each look like a row.", _QUOTING)
