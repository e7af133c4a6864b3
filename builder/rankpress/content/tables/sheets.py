"""xlsx: every visible sheet that has our columns."""

import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import chain, islice
from pathlib import Path
from typing import Any

from rankpress.content.contained_process import ContainedProcess, ProcessEndedError
from rankpress.content.decoding.cells import number_text
from rankpress.content.decoding.text_files import MAX_ROW, refusal, row_too_long
from rankpress.content.tables.cell_formats import cell_formats, shown_date, shown_number
from rankpress.content.tables.grids import TOP_ROWS, best_header, grid_row, is_blank, open_grid
from rankpress.content.tables.headers import Column, Header, Row, Shape, folded
from rankpress.model.problems import Place, Problem, Source

MAX_UNPACKED = 256_000_000
_CELL_LIMIT = 32_767  # Excel cuts a longer text to this many UTF-16 units, and so do openpyxl and XlsxWriter
_AS_SHOWN = ("expected", "expected_all", "values", "output")  # the columns that are compared as text
_Formats = dict[tuple[int, int], str]
_Rows = Iterator[tuple[int, list[Any]]]
_SAVE_AGAIN = "Save it again as xlsx, without a password, or as CSV."


def sheet_rows(path: Path, shape: Shape) -> Iterator[Row | Problem]:
    _check_archive(path)
    items = _workbook(path)
    count = next(items)
    any_table = False
    passed_over: list[Problem] = []
    for name in items:
        file = str(path) if count == 1 else f"{path} [{name}]"
        rows = iter(items.__next__, None)
        head = list(islice(rows, TOP_ROWS))
        top = [(line, [_text(cell) for cell in cells]) for line, cells in head]
        if best := best_header(top, shape):
            header, problems = open_grid(file, best, top, shape)
            # A sheet of notes has none of our columns, or one by chance. With more it is a faulty table.
            if best.complete or best.known > 1:
                any_table = True
                yield from problems
            else:
                passed_over += problems
            if best.complete:
                below = (row for row in chain(head, rows) if row[0] > best.line)
                reference = _reference(header, shape)
                formats = _formats(path, name, header, reference)
                yield from _table(file, header, best.names, below, formats, reference)
        for _ in rows:
            pass
    if not any_table:
        yield from passed_over


def _reference(header: Header, shape: Shape) -> Column | None:
    """In a sheet that is read as written."""
    columns = {folded(column.name): column for column in header.columns}
    return next((columns[key] for key in map(folded, shape.references) if key in columns), None)


def _table(
    file: str, header: Header, names: list[str], rows: _Rows, formats: _Formats, reference: Column | None
) -> Iterator[Row | Problem]:
    expected = reference.name if reference else "expected"
    for line, cells in rows:
        cells += [""] * (len(names) - len(cells))
        texts = list(map(_text, cells))
        if sum(map(len, texts)) > MAX_ROW:
            raise row_too_long(file, line)
        dates = []  # a reference that is a date is right both as it is shown and in ISO form
        # Beside a reference that is text, such as a citation, numbers may be figures and not answers.
        are_figures = reference and isinstance(cells[reference.position], str)
        for position, column, _ in header.columns:
            code = None if are_figures and column not in _AS_SHOWN else formats.get((line, position))
            cell, what = cells[position], None
            if isinstance(cell, tuple):
                what = f"holds {cell[0]}"
                fix = "Enter the value as text, after an apostrophe, or let a spreadsheet calculate it."
            elif isinstance(cell, str) and column != "error" and _was_cut(cell):
                what = f"was cut off at {_CELL_LIMIT:,} characters, the most that xlsx holds"
                fix = "Export the original data as JSONL or CSV."
            elif code and isinstance(cell, date | time) and (shown := shown_date(cell, code)):
                dates += [texts[position]] if column == expected else []
                texts[position] = shown
            elif code and type(cell) in (int, float) and (number := shown_number(float(cell), code)):
                shown, is_exact = number
                if is_exact:
                    texts[position] = shown
                elif column in (expected, "expected_all", "values"):
                    what = f"shows {shown} but holds {texts[position]}"
                    fix = "Enter the one that you mean as text, after an apostrophe, or show all its digits."
            if what:
                yield Problem(Place(file, line), f"{names[position]} {what}.", fix)
        if not is_blank(texts) and texts != names:
            row = grid_row(header, texts)
            if dates:
                written = held if isinstance(held := row[expected], list) else [held]
                row[expected] = list(dict.fromkeys((*written, *dates)))
            yield row, Source(file, line)


def _was_cut(text: str) -> bool:
    return len(text) > _CELL_LIMIT // 2 and _CELL_LIMIT in (len(text), len(text.encode("utf-16-le")) // 2)


def _formats(path: Path, sheet: str, header: Header, reference: Column | None) -> _Formats:
    """Beside a `reference`, any column but that of the date may hold a model's answers."""
    compared = {at for at, name, _ in header.columns if name in _AS_SHOWN}
    compared |= {at for at, name, _ in header.columns if reference and folded(name) != "date"}
    try:
        return cell_formats(path, sheet, compared)
    except (SyntaxError, zipfile.BadZipFile, zlib.error):  # lxml's errors are SyntaxErrors
        raise refusal(path, 0, "this workbook is damaged.", _SAVE_AGAIN) from None


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n")
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int | float):
        return number_text(cell)
    if isinstance(cell, datetime):
        return cell.isoformat().removesuffix("T00:00:00")
    if isinstance(cell, time):
        return cell.isoformat("auto" if cell.second or cell.microsecond else "minutes")
    if isinstance(cell, date | timedelta):
        return str(cell)
    return ""


def _check_archive(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise refusal(path, 0, "this is not an xlsx workbook.", _SAVE_AGAIN) from None
    if unpacked > MAX_UNPACKED:
        what = f"this unpacks past the limit of {MAX_UNPACKED // 10**6} MB for xlsx."
        raise refusal(path, 0, what, "Save it as CSV, or split it up.")


def _workbook(path: Path) -> Iterator[Any]:
    process = ContainedProcess(str(Path(__file__).with_name("workbook.py")), str(path))
    try:
        yield from process.replies()
    except ProcessEndedError:
        what = "this workbook is damaged, or a sheet spans more cells than fit the limit of 1.5 GB."
        raise refusal(path, 0, what, f"Delete stray cells far from the table. {_SAVE_AGAIN}") from None
    finally:
        process.stop()
