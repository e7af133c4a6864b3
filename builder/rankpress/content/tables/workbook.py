"""The cells of an xlsx file.

They are read in a process of their own. calamine holds a sheet as a full rectangle of copied strings,
and aborts when memory runs out: a few kilobytes with one cell in the far corner are enough for that.
That process runs this file as a script, so it imports little.
"""

import re
import sys
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from rankpress.content.contained_process import serve

MAX_MEMORY = 1_500_000_000

# A formula that a script wrote has no result yet, and calamine would give an empty cell for it.
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"(?![^<>]*t="str")[^<>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def column_number(letters: bytes) -> int:
    """0 for A, and 26 for AA."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1])) - 1


def _sheets(path: str) -> Iterator[Any]:
    """The number of sheets; then for each its name, its rows with their numbers, and None.

    A cell without a usable value is a tuple that holds what is there instead.
    """
    from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

    formulas = _uncalculated(path)
    with open(path, "rb") as file:  # noqa: PTH123
        workbook = CalamineWorkbook.from_filelike(file)
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    names = [sheet.name for sheet in workbook.sheets_metadata if (sheet.typ, sheet.visible) == shown]
    yield len(names)
    for name in names:
        yield name
        sheet = workbook.get_sheet_by_name(name)
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
            for row in rows[top + 1 : bottom + 1]:  # a cell that spans rows holds for each of them
                row[left : left + 1] = rows[top][left : left + 1]
        for number, row in enumerate(rows, 1):
            cells = [(f"the error {cell.value}",) if type(cell) is CellError else cell for cell in row]
            for column in formulas.get(number, ()):
                cells += [""] * (column + 1 - len(cells))
                cells[column] = cells[column] if cells[column] != "" else ("a formula without a result",)
            if any(cell != "" for cell in cells):
                yield number, cells
        yield None


def _uncalculated(path: str) -> dict[int, list[int]]:
    columns: dict[int, list[int]] = {}
    with ZipFile(path) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                for letters, row in _UNCALCULATED.findall(archive.read(name)):
                    columns.setdefault(int(row), []).append(column_number(letters))
    return columns


if __name__ == "__main__":
    serve(_sheets(sys.argv[1]), MAX_MEMORY)
