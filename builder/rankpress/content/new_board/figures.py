"""Figures as publishers write them in a cell: **85.2** ± 1.3, 85.2 (1.3), 45/50, 120 ms, $0.50, 1,250."""

import re
from collections.abc import Iterable, Sequence
from math import isfinite
from typing import Any

from rankpress.content.decoding.json_text import as_text
from rankpress.content.run_fields import NOTHING, read_score
from rankpress.content.tables import Row
from rankpress.model.problems import ContentError, Problem

_DECORATED = re.compile(
    r"""[*\ ]* (?:(?P<sign>-?) (?P<currency>[$€£¥]) \ *)? (?P<number>.*?)
        (?:(?<=\d) \s? (?P<unit>
            [$€£¥×x] | USD | EUR | [mµμ]?s | sec | seconds | min | h | [KMGT]i?B | k?Wh? | J | dB | fps | pts
          | (?:t|tok|tokens|req|it)/s(?:ec)? | tokens
        ))?
        [*†‡\ ]* (?: (?:±|\+/-|\+[\d.]+\ ?/\ ?-).* | (?<=[\d%*\ ])[(\[].*[)\]] )?  # an interval""",
    re.VERBOSE | re.DOTALL,
)
_EMPHASIS = re.compile(r"</?(?:b|i|u|em|strong|ins)>|\\(?:text(?:bf|it)|underline)\{(.*)\}|\b_+|_+\b")
_RULE = re.compile(r":?--+:?")  # below a header in Markdown
_COUNT = re.compile(r"\s*(\d{1,9})(?:\.0)? ?(?:/| of | out of ) ?([1-9]\d{0,8})(?:\.0)?(?: \(.*\))?\s*")
_THOUSAND_OR_NOT = re.compile(r"(?<![\d.,])([1-9]\d{0,2})([.,])(\d{3})(?![\d.,])")
_DECIMAL_MARKS = {".": re.compile(r"^[^.]*\.\d+%?$|,\d{3},"), ",": re.compile(r"^[^,]*,\d+%?$|\.\d{3}\.")}


def count_in(cell: Any) -> tuple[int, int] | None:
    """For 45/50, or 45 of 50."""
    found = _COUNT.fullmatch(as_text(cell)[:100])
    return (int(found[1]), int(found[2])) if found and int(found[1]) <= int(found[2]) else None


def plain_number(cell: Any) -> str:
    return _number_and_unit(cell)[0]


def _number_and_unit(cell: Any) -> tuple[str, str]:
    if count := count_in(cell):
        return f"{100 * count[0] / count[1]:.12g}%", ""
    text = _EMPHASIS.sub(r"\1", as_text(cell)[:100]).strip().replace("−", "-")
    if _RULE.fullmatch(text) or not (found := _DECORATED.fullmatch(text)):
        return "", ""
    return (found["sign"] or "") + found["number"], found["currency"] or found["unit"] or ""


def is_empty(cell: Any) -> bool:
    return plain_number(cell).lower() in NOTHING


def numbers(cells: Iterable[Any]) -> list[float]:
    """Those of a column that holds numbers or grades, but for a few faulty cells. 85% is 85."""
    filled = [text for text in map(plain_number, cells) if text.lower() not in NOTHING]
    # Whether 1,250 is a thousand is asked where it is read.
    values = (read_score(_THOUSAND_OR_NOT.sub(r"\1.\3", text.removesuffix("%"))) for text in filled)
    found = [float(value) for value in values if value is not None and isfinite(value)]
    return found if 2 * len(found) > len(filled) else []


def take_unit(rows: Sequence[Row], column: str) -> str:
    """Leaves plain numbers in the column, and gives the unit that its cells had."""
    units: dict[str, str] = {}  # with the first cell that has each
    for row, source in (each for each in rows if column in each[0]):
        row[column], unit = _number_and_unit(cell := row[column])
        if unit:
            units.setdefault(unit, cell)
        if len(units) > 1:
            what = "{} has figures in two units: {} and {}.".format(column, *units.values())
            raise ContentError(Problem(source.at(), what, "Write all of them in one unit."))
    return next(iter(units), "")


def decimal_mark(cells: Sequence[Any]) -> str | None:
    """The one that a table's other numbers show, if it has any that need it: 1,250, or 1.250 beside 0,5."""
    texts = [plain_number(cell) for cell in cells]
    doubtful = {found[2] for text in texts if (found := _THOUSAND_OR_NOT.search(text))}
    clear = [text for text in texts if not _THOUSAND_OR_NOT.search(text)]
    marks = {mark for mark, form in _DECIMAL_MARKS.items() if any(map(form.search, clear))}
    marks |= {"." for cell in cells if as_text(cell).startswith("$")}
    return marks.pop() if doubtful and len(marks) == 1 and "," in doubtful | marks else None


def without_doubt(cell: Any, mark: str) -> str:
    """1,250 as 1.250 if the comma marks decimals, and else as 1250."""
    return _THOUSAND_OR_NOT.sub(lambda n: n[1] + ("." if n[2] == mark else "") + n[3], as_text(cell))
