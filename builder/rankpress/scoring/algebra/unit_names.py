"""The unit or the words after a value."""

import re
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile

from rankpress.scoring.algebra.known_words import NOT_UNITS, SCALES, UNITS
from rankpress.scoring.algebra.lexer import END, Cursor
from rankpress.scoring.algebra.trees import Node, UnreadableError, number
from rankpress.scoring.final_answer.units import converted

_ENDS = ("", ",", "or", "and", "=", "~", ")", "]", "}", "\\}", "&", "¶")
_INSIDE = re.compile(r"[-*/^.]|\d{1,2}")
_MEASURE = re.compile(r"[°%]|[A-Za-z]{1,20}(?:\^-?\d)?(?:[ */][A-Za-z]{1,20}(?:\^-?\d)?){0,4}")
_WITHOUT_FACTOR = {"degC", "degF", "am", "pm"}
_FOR_PINT = {"°": "degree", "%": "percent"}
_MAX_TOKENS = 24
_POWERS = {"square": "^2", "sq": "^2", "cubic": "^3"}


def unit_ahead(cursor: Cursor) -> bool:
    """Words up to the end of the value, or letters that spell a unit and follow a number: 5 m/s, 3cm."""
    first = cursor.peek()
    if first.kind == "sign" and first.text in ("{", "(") and cursor.peek(1).kind == "word":
        first = cursor.peek(1)
    if first.kind not in ("word", "symbol") or not (length := _length(cursor)):
        return False
    if first.kind == "word" or (first.text in ("mu", "Omega") and cursor.peek(1).kind == "word"):
        return True
    before = cursor.tokens[cursor.position - 1 :: -1]
    value = takewhile(lambda token: token.text not in (",", "=", "~", "or", "and"), before)
    if before[0].kind != "number" or any(token.kind == "symbol" for token in value):
        return False
    names = re.findall(r"[A-Za-z ]+", _spelled(cursor, length))  # with spaces, 2 m g h is a product
    return all(name in UNITS for name in names) and (first.spaced or names[0] in ("cm", "km", "kg", "mph"))


def with_unit(value: Node, cursor: Cursor) -> Node:
    """Takes the unit that is ahead."""
    length = _length(cursor)
    names = _spelled(cursor, length).replace(" per ", "/").split()
    cursor.position += length
    while names and names[0].lower() in SCALES:
        value = Node("product", (value, number(SCALES[names.pop(0).lower()])))
    if not names:
        return value
    if names[0].lower() in NOT_UNITS or not {"not", "wrong", "incorrect"}.isdisjoint(names):
        raise UnreadableError
    if value.kind == "unit":  # 30° north
        return value
    if names[0] in _POWERS and len(names) > 1:
        names = [names[1] + _POWERS[names[0]]]
    unit = re.sub(r"[A-Za-z]+", lambda name: _usual(name[0]), " ".join(names))
    return Node("unit", (value,), unit.replace(" squared", "^2").replace(" cubed", "^3"))


def _usual(name: str) -> str:
    return "inch" if name == "in" else UNITS.get(name) or (len(name) > 1 and UNITS.get(name.lower())) or name


def _length(cursor: Cursor) -> int:
    """How many tokens there are up to the end of the value, if all of them can be part of a unit."""
    depth = 0
    for ahead in range(_MAX_TOKENS):
        token = cursor.peek(ahead)
        if token is END or (token.kind == "sign" and not depth and token.text in _ENDS):
            return ahead
        if token.text in ("{", "(", "}", ")"):
            depth += 1 if token.text in "{(" else -1
        elif token.kind == "number":
            if "^" not in (cursor.peek(ahead - back).text for back in (1, 2, 3) if back <= ahead):
                return 0
        elif token.kind not in ("word", "symbol") and not _INSIDE.fullmatch(token.text):
            return 0
    return 0


def _spelled(cursor: Cursor, length: int) -> str:
    text = ""
    for token in cursor.tokens[cursor.position : cursor.position + length]:
        apart = token.spaced and token.kind != "sign" and text[-1:].isalnum()
        text += " " * apart + token.text.strip("{}().")
    return text


@lru_cache(maxsize=1024)
def conversion(unit: str, wanted: str) -> Fraction | None:
    """What a value in `unit` is multiplied by. 1 for words that are no units, None for units that clash."""
    if unit == wanted:
        return Fraction(1)
    names = {unit, wanted}
    if names <= _WITHOUT_FACTOR or any(name.startswith("base ") for name in names):
        return None
    if names == {"cent", "dollar"}:
        return Fraction(1, 100) if unit == "cent" else Fraction(100)
    if not all(_MEASURE.fullmatch(name) for name in names):
        return Fraction(1)
    if names & _WITHOUT_FACTOR:
        return None if "K" in names else Fraction(1)
    factors = converted(1, _FOR_PINT.get(unit, unit), _FOR_PINT.get(wanted, wanted))
    return Fraction(factors[0]) if factors else None
