"""The formats of a workbook's cells, which calamine does not read: 0.25 may show as 25%, a date as 4-Mar."""

import re
from collections.abc import Collection, Iterator
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from math import isclose
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from rankpress.content.decoding.cells import number_text
from rankpress.content.decoding.dates import MONTHS

_BUILT_IN = {"2": "0.00", "4": "#,##0.00", "9": "0%", "10": "0.00%", "12": "# ?/?", "13": "# ??/??"}
# The format of positive numbers, such as 000, #,##0.00 or 0.0\ %. Colours and padding are taken out first.
_PLAIN = re.compile(r"[#,]*(?P<digits>0+)(?:\.(?P<decimals>0+))?(?P<percent>[\\ ]*%)?")
_FRACTION = re.compile(r"(?P<whole>#[\\ ]+)?\?+/(?P<below>\?{1,9})")
_STYLING = re.compile(r"\[[^\]]*\]|_.|;.*")
_CELL_NAME = re.compile(r"([A-Z]{1,3})(\d{1,7})")
# Not 14 and 22: how those look depends on the reader's system.
_BUILT_IN_DATES = {
    **{"15": "d-mmm-yy", "16": "d-mmm", "17": "mmm-yy"},
    **{"18": "h:mm AM/PM", "19": "h:mm:ss AM/PM", "20": "h:mm", "21": "h:mm:ss", "45": "mm:ss"},
}
_PART = re.compile(r'"[^"]*"|\\.|am/pm|y+|m+|d+|h+|s+|.', re.IGNORECASE)
_DAYS = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"


class NumberFormat(NamedTuple):
    digits: int
    decimals: int
    percent: bool

    def shown(self, number: float) -> tuple[str, bool]:
        """The text of a cell without thousands separators, and whether that is all of its value."""
        value = Decimal(number_text(number)).scaleb(2 if self.percent else 0)
        width = self.digits + (self.decimals + 1 if self.decimals else 0) + value.is_signed()
        text = f"{value:0{width}.{self.decimals}f}"
        return text + ("%" if self.percent else ""), Decimal(text) == value


class FractionFormat(NamedTuple):
    digits: int  # of the denominator
    mixed: bool

    def shown(self, number: float) -> tuple[str, bool]:
        """As for NumberFormat."""
        fraction = Fraction(abs(number)).limit_denominator(10**self.digits - 1)
        whole, rest = divmod(fraction, 1)
        text = f"{whole} {rest}" if self.mixed and whole and rest else str(fraction)
        return ("-" if number < 0 else "") + text, isclose(fraction, abs(number), rel_tol=1e-12)


class DateFormat(NamedTuple):
    code: str

    def shown(self, value: date | time) -> str:
        """Names of months and days are English."""
        if isinstance(value, time):
            value = datetime.combine(date(1899, 12, 31), value)
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        parts = _PART.findall(self.code)
        units = [at for at, part in enumerate(parts) if part[0].lower() in "ymdhs"]
        letters = ["", *(parts[at][0].lower() for at in units), ""]
        hour = (moment.hour % 12 or 12) if "am/pm" in self.code.lower() else moment.hour
        texts = [_literal(part, moment) for part in parts]
        for at, before, after in zip(units, letters, letters[2:], strict=False):
            is_minute = before == "h" or after == "s"
            texts[at] = _unit(parts[at].lower(), moment, hour, is_minute)
        return "".join(texts)


CellFormat = NumberFormat | FractionFormat | DateFormat


def number_formats(path: Path, sheet: str, columns: Collection[int]) -> dict[tuple[int, int], CellFormat]:
    """By row and column, of the cells in these columns that show their value in another form."""
    with ZipFile(path) as archive:
        if not (styles := _styles(archive)):
            return {}
        formats = {}
        for row in _elements(archive, _sheet_file(archive, sheet), "row"):
            for cell in row:
                if (style := styles.get(cell.get("s"))) and (name := _CELL_NAME.fullmatch(cell.get("r", ""))):
                    column = sum((ord(letter) - 64) * 26**at for at, letter in enumerate(name[1][::-1])) - 1
                    if column in columns:
                        formats[int(name[2]), column] = style
        return formats


def _styles(archive: ZipFile) -> dict[str, CellFormat]:
    codes = (
        _BUILT_IN
        | _BUILT_IN_DATES
        | {
            each.get("numFmtId"): each.get("formatCode", "")
            for each in _elements(archive, "xl/styles.xml", "numFmt")
        }
    )
    styles = {}
    for cell_styles in _elements(archive, "xl/styles.xml", "cellXfs"):
        for index, style in enumerate(cell_styles):
            if found := _format(_STYLING.sub("", codes.get(style.get("numFmtId"), "")[:255]).strip()):
                styles[str(index)] = found
    return styles


def _format(code: str) -> CellFormat | None:
    if found := _PLAIN.fullmatch(code):
        plain = NumberFormat(len(found["digits"]), len(found["decimals"] or ""), bool(found["percent"]))
        return None if plain == (1, 0, False) else plain
    if found := _FRACTION.fullmatch(code):
        return FractionFormat(len(found["below"]), bool(found["whole"]))
    return _date_format(code)


def _sheet_file(archive: ZipFile, sheet: str) -> str:
    links = [
        value
        for element in _elements(archive, "xl/workbook.xml", "sheet")
        if element.get("name") == sheet
        for key, value in element.items()
        if key.endswith("}id")
    ]
    for relation in _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship"):
        if relation.get("Id") in links:
            return "xl/" + str(relation.get("Target")).removeprefix("/").removeprefix("xl/")
    return ""


def _elements(archive: ZipFile, name: str, tag: str) -> Iterator[Any]:
    from lxml import etree

    if name in archive.namelist():
        with archive.open(name) as file:
            for _, element in etree.iterparse(
                file, tag=f"{{*}}{tag}", resolve_entities=False, huge_tree=True
            ):
                yield element
                element.clear()


def _date_format(code: str) -> DateFormat | None:
    """None for any other format, and for ISO dates, which libraries write with a time that nobody meant."""
    is_date = re.search(r"[ymdhs]", code, re.IGNORECASE) and not re.search(r"[0#?@]", code)
    is_iso = code.replace("\\", "").lower().startswith("yyyy-mm-dd")
    return DateFormat(code) if is_date and not is_iso else None


def _literal(part: str, moment: datetime) -> str:
    if part.lower() == "am/pm":
        return "AM" if moment.hour < 12 else "PM"
    return part[1:-1] if part.startswith('"') else part[-1]


def _unit(part: str, moment: datetime, hour: int, is_minute: bool) -> str:
    letter, width = part[0], len(part)
    if letter == "y":
        return f"{moment.year:04}" if width > 2 else f"{moment.year % 100:02}"
    if letter in "md" and width > 2:
        name = MONTHS[moment.month - 1] if letter == "m" else _DAYS[moment.weekday()]
        return name[:3] if width == 3 else name
    month_or_minute = moment.minute if is_minute else moment.month
    number = {"m": month_or_minute, "d": moment.day, "h": hour, "s": moment.second}[letter]
    return f"{number:0{width}}"
