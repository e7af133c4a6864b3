"""A date or a time as a workbook's cell shows it, such as 4-Mar or 9:30."""

import re
from datetime import date, datetime, time
from typing import NamedTuple

from rankpress.content.decoding.dates import MONTHS

# Not 14 and 22: how those look depends on the reader's system.
BUILT_IN_DATES = {
    **{"15": "d-mmm-yy", "16": "d-mmm", "17": "mmm-yy"},
    **{"18": "h:mm AM/PM", "19": "h:mm:ss AM/PM", "20": "h:mm", "21": "h:mm:ss", "45": "mm:ss"},
}
_PART = re.compile(r'"[^"]*"|\\.|am/pm|y+|m+|d+|h+|s+|.', re.IGNORECASE)
_DAYS = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"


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


def date_format(code: str) -> DateFormat | None:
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
