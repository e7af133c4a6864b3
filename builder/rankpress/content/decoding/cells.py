"""Names, numbers and lists, as they are written in a table's cells."""

import ast
import math
import re
import unicodedata
import warnings
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from rankpress.content.decoding.json_text import as_text
from rankpress.model.digests import digest

DERIVED = "p-"  # how an id that comes from a prompt begins
_GROUPED = re.compile(r"[1-9]\d{0,2}([ \u00a0\u202f'’.,])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2},\d{3}")
# A German spreadsheet saves its booleans in German, and pandas those of a column with gaps as floats.
_FLAGS = {"wahr": "true", "ja": "true", "1.0": "true", "falsch": "false", "nein": "false", "0.0": "false"}
_STRING = r"""'(?>(?:[^'\\\n]|\\.)*)'|"(?>(?:[^"\\\n]|\\.)*)\""""
_NUMBER = r"-?\d++(?:\.\d*+)?"
# pandas writes a Python list with commas, and a NumPy array without.
_LIST = re.compile(rf"\[\s*+(?>(?:(?:{_STRING}|{_NUMBER})\s*+,?\s*+)+)\]")
_ITEM = re.compile(f"({_STRING})|({_NUMBER})")


class FixableError(ValueError):
    """A value that is wrong in a known way. Its message says how to fix it."""


class OfScale(float):
    """A score such as 95% or pass, which is a share of whatever scale it is on."""

    def on(self, low: float, high: float) -> float:
        return float(self) if (low, high) == (0, 1) else round(low + self * (high - low), 12)


def name_text(text: str) -> str:
    """Without surrounding spaces and with composed accents, so that names which look equal are equal."""
    return unicodedata.normalize("NFC", text.strip())


def is_set(value: Any) -> bool:
    return keyword(as_text(value)) in ("true", "t", "yes", "y", "on", "x", "1", "1.0", "wahr", "ja")


def prompt_id(prompt: Any) -> str:
    """The id of a test that has none. It is the same in every file, whatever the order of the rows."""
    return DERIVED + digest(name_text(as_text(prompt)).split())[:12]


def keyword(text: str) -> str:
    return text.strip().lower()


def flag_text(text: str) -> str:
    return _FLAGS.get(keyword(text), keyword(text))


def tidy(row: dict[str, Any], spellings: Mapping[str, Callable[[str], str]]) -> dict[str, Any]:
    """A row with these columns in their usual spelling, if not blank. All other text stays as typed."""
    tidied = dict(row)
    for column in row.keys() & spellings.keys():
        if isinstance(value := row[column], list):
            tidied[column] = [spellings[column](item) if isinstance(item, str) else item for item in value]
        elif isinstance(value, str) and value.strip():
            tidied[column] = spellings[column](value)
        elif isinstance(value, str):
            del tidied[column]
    return tidied


def number_text(number: float) -> str:
    """A stored number as it was typed: 7 and not 7.0, 0.3 for a formula's 0.30000000000000004."""
    if not math.isfinite(number):
        return str(number)
    rounded = f"{number:.15g}"
    digits = rounded if len(rounded) < 13 and abs(number) < 1e15 else repr(number)
    return format(Decimal(digits).normalize(), "f")


def read_number(text: str) -> float:
    """With a decimal point or a decimal comma, and with thousands separators where they leave no doubt."""
    try:
        return float(text)
    except ValueError:
        text = text.strip()
    if _AMBIGUOUS.fullmatch(text):
        raise FixableError(
            f"It is ambiguous, since the comma may mark decimals or thousands: write {text.replace(',', '.')}"
            f" or {text.replace(',', '')}. A spreadsheet that is saved as xlsx leaves no such doubt."
        )
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    return float(text.replace(",", "."))


def items_of(cell: Any) -> list[Any]:
    """Of a list, of a list that was saved as text, or else the cell alone."""
    return cell if isinstance(cell, list) else (isinstance(cell, str) and listed_items(cell)) or [cell]


def listed_items(text: str) -> list[str] | None:
    """Of a list that was saved as one text, such as ['Paris', 'Paris, France']."""
    if not _LIST.fullmatch(text := text.strip()):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # about an unknown escape, which stays as it is
            return [ast.literal_eval(string) if string else number for string, number in _ITEM.findall(text)]
    except (SyntaxError, ValueError):
        return None
