"""The formats of a workbook's cells, which calamine does not read: 0.25 may show as 25%, a date as 4-Mar."""

import re
from collections.abc import Collection, Iterator
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from math import isclose
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from rankpress.content.decoding.cells import number_text
from rankpress.content.decoding.dates import MONTHS
from rankpress.content.tables.workbook import column_number

# Not 14 and 22: how those dates look depends on the reader's system.
_BUILT_IN = {
    **{"2": "0.00", "4": "#,##0.00", "9": "0%", "10": "0.00%", "12": "# ?/?", "13": "# ??/??"},
    **{"15": "d-mmm-yy", "16": "d-mmm", "17": "mmm-yy"},
    **{"18": "h:mm AM/PM", "19": "h:mm:ss AM/PM", "20": "h:mm", "21": "h:mm:ss", "45": "mm:ss"},
}
# The format of positive numbers, such as 000, #,##0.00 or 0.0\ %. Colours and padding are taken out first.
_PLAIN = re.compile(r"[#,]*(?P<digits>0+)(?:\.(?P<decimals>0+))?(?P<percent>[\\ ]*%)?")
_FRACTION = re.compile(r"(?P<whole>#[\\ ]+)?\?+/(?P<below>\?{1,9})")
_STYLING = re.compile(r"\[[^\]]*\]|_.|;.*")
# Not ISO dates, which libraries write with a time that nobody meant.
_DATE = re.compile(r"(?!yyyy\\?-mm\\?-dd)(?=.*[ymdhs])[^0#?@]*", re.IGNORECASE)
_CELL_NAME = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_PART = re.compile(r'"[^"]*"|\\.|am/pm|y+|m+|d+|h+|s+|.', re.IGNORECASE)
_DAYS = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"


def shown_number(number: float, code: str) -> tuple[str, bool] | None:
    """The text of a cell without thousands separators, and whether that is all of its value."""
    if found := _FRACTION.fullmatch(code):
        fraction = Fraction(abs(number)).limit_denominator(10 ** len(found["below"]) - 1)
        whole, rest = divmod(fraction, 1)
        text = f"{whole} {rest}" if found["whole"] and whole and rest else str(fraction)
        return ("-" if number < 0 else "") + text, isclose(fraction, abs(number), rel_tol=1e-12)
    if not (found := _PLAIN.fullmatch(code)):
        return None
    value = Decimal(number_text(number)).scaleb(2 if found["percent"] else 0)
    decimals = len(found["decimals"] or "")
    width = len(found["digits"]) + (decimals + 1 if decimals else 0) + value.is_signed()
    text = f"{value:0{width}.{decimals}f}"
    return text + ("%" if found["percent"] else ""), Decimal(text) == value


def shown_date(value: date | time, code: str) -> str | None:
    """Names of months and days are English."""
    if not _DATE.fullmatch(code):
        return None
    if isinstance(value, time):
        value = datetime.combine(date(1899, 12, 31), value)
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    parts = _PART.findall(code)
    units = [at for at, part in enumerate(parts) if part[0].lower() in "ymdhs"]
    letters = ["", *(parts[at][0].lower() for at in units), ""]
    hour = (moment.hour % 12 or 12) if "am/pm" in code.lower() else moment.hour
    texts = [_literal(part, moment) for part in parts]
    for at, before, after in zip(units, letters, letters[2:], strict=False):
        texts[at] = _unit(parts[at].lower(), moment, hour, is_minute=before == "h" or after == "s")
    return "".join(texts)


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


def cell_formats(path: Path, sheet: str, columns: Collection[int]) -> dict[tuple[int, int], str]:
    """The codes by row and column, of the cells in these columns that show their value in another form."""
    formats = {}
    with ZipFile(path) as archive:
        styles = _styles(archive)
        for row in _elements(archive, _sheet_file(archive, sheet), "row") if styles else ():
            for cell in row:
                name = cell.get("s") in styles and _CELL_NAME.fullmatch(cell.get("r", ""))
                if name and (column := column_number(name[1].encode())) in columns:
                    formats[int(name[2]), column] = styles[cell.get("s")]
    return formats


def _styles(archive: ZipFile) -> dict[str, str]:
    own = _elements(archive, "xl/styles.xml", "numFmt")
    codes = _BUILT_IN | {each.get("numFmtId"): each.get("formatCode", "") for each in own}
    styles = {}
    for cell_styles in _elements(archive, "xl/styles.xml", "cellXfs"):
        for index, style in enumerate(cell_styles):
            code = _STYLING.sub("", codes.get(style.get("numFmtId"), "")[:255]).strip()
            if code.lstrip("#,") != "0" and any(form.fullmatch(code) for form in (_PLAIN, _FRACTION, _DATE)):
                styles[str(index)] = code
    return styles


def _sheet_file(archive: ZipFile, sheet: str) -> str:
    named = (each for each in _elements(archive, "xl/workbook.xml", "sheet") if each.get("name") == sheet)
    links = [value for element in named for key, value in element.items() if key.endswith("}id")]
    for relation in _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship"):
        if relation.get("Id") in links:
            return "xl/" + str(relation.get("Target")).removeprefix("/").removeprefix("xl/")
    return ""


def _elements(archive: ZipFile, name: str, tag: str) -> Iterator[Any]:
    from lxml import etree

    if name in archive.namelist():
        with archive.open(name) as file:
            events = etree.iterparse(file, tag=f"{{*}}{tag}", resolve_entities=False, huge_tree=True)
            for _, element in events:
                yield element
                element.clear()
