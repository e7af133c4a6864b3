"""Dates and times, in the spellings that have one reading."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any

from rankpress.content.decoding.cells import FixableError

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_MONTH_NUMBERS = {
    **{name.lower()[:length]: number for number, name in enumerate(MONTHS, 1) for length in (3, 9)},
    "sept": 9,
}
_WEEKDAY = r"(?:\w+day,? |\w{3}, )?"
_TIME = r"(?:(?:T|,? )(?P<time>.+?)(?: ?(?:UTC|GMT))?)?"
_SPELLINGS = (
    r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    _WEEKDAY + r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?P<month>[A-Za-z]+)\.?,?[ -](?P<year>\d{4})",
    _WEEKDAY + r"(?P<month>[A-Za-z]+)\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
)
_EITHER_FIRST = re.compile(r"\s*(\d\d?)[/-](\d\d?)[/-](\d{4})(.*)")
_CLOCK = re.compile(r"(\d\d?)(:[\d:.]+) ?([AP]M)?(.*)", re.IGNORECASE)


def day_positions(cell: Any) -> set[int] | None:
    """For a date such as 14/03/2026: which of its first two numbers can be the day."""
    found = _EITHER_FIRST.fullmatch(str(cell)[:100])
    return {at for at in (1, 2) if int(found[3 - at]) <= len(MONTHS)} if found else None


def with_day_at(cell: Any, position: int) -> Any:
    found = _EITHER_FIRST.fullmatch(str(cell)[:100])
    return f"{found[3]}-{found[3 - position]}-{found[position]}{found[4]}" if found else cell


def _moment(text: str) -> str:
    """ISO 8601, in UTC if it names a zone."""
    if positions := day_positions(text):
        first, *other = sorted({_moment(with_day_at(text, position)) for position in positions})
        if other:
            raise FixableError(f"It may be {first[:10]} or {other[0][:10]}. Write the year first.")
        return first
    matches = (re.fullmatch(spelling + _TIME, text) for spelling in _SPELLINGS)
    if not (found := next(filter(None, matches), None)):
        raise ValueError
    month = _MONTH_NUMBERS.get(found["month"].lower()) or int(found["month"])
    day = date(int(found["year"]), month, int(found["day"])).isoformat()
    if not (time := found["time"]):
        return day
    if clock := _CLOCK.fullmatch(time):
        hour = int(clock[1]) % 12 + 12 * (clock[3].upper() == "PM") if clock[3] else int(clock[1])
        time = f"{hour:02}{clock[2]}{clock[4]}"
    moment = datetime.fromisoformat(f"{day}T{time}")
    if moment.tzinfo and 1 < moment.year < 9999:
        moment = moment.astimezone(UTC)
    return moment.replace(tzinfo=None).isoformat().removesuffix("T00:00:00")


@lru_cache(maxsize=1024, typed=True)
def read_past_moment(value: Any) -> str:
    """A run dated in the future would replace every real one. The clocks furthest east are 14 hours ahead."""
    moment = _moment(str(value).strip()[:100])
    if moment > (datetime.now(UTC) + timedelta(hours=14)).isoformat():
        raise FixableError("It is in the future. Write the date on which the run was made.")
    return moment
