"""The value of an expression at a sample point: an exact fraction where possible, else SymPy's float."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple
from zlib import crc32

from rankpress.scoring.algebra.trees import (
    MAX_EXACT_DIGITS,
    OPERATORS,
    Node,
    UnreadableError,
    too_many_digits,
)

Value = Any  # a Fraction, or one of SymPy's numbers
WHOLE_NUMBERS = frozenset("nmkN")  # by convention, so that cos(nπ) is (-1)^n

_MAX_BITS = MAX_EXACT_DIGITS / math.log10(2)
_MAX_FACTORIAL = 6000  # its factorial has a little over MAX_EXACT_DIGITS digits
_TENTHS = (10, 30, 3, 80, 7, 300)  # sample points lie below these in turn, so that some fit any usual domain


class Point(NamedTuple):
    """Gives every symbol a value, which depends on nothing but its name and this."""

    serial: int = 0
    signed: bool = False  # whether other symbols than x and y may be negative
    log_base: str = "ln"  # what a plain log is taken for: ln or lg

    def value_of(self, symbol: str) -> Fraction:
        # A checksum is linear, so the values of two symbols would be related without the second round.
        chance = crc32(str(crc32(f"{symbol} {self.serial}".encode()) ** 2).encode())
        if symbol in WHOLE_NUMBERS:
            return Fraction(2 + chance % 29)
        size = Fraction(_TENTHS[self.serial % len(_TENTHS)] * (500 + chance % 509), 10090)
        flips = self.signed or symbol in ("x", "y")
        negative = flips and (self.serial in (2, 3, 11) or (self.serial > 5 and chance >> 16 & 1))
        return -size if negative else size


def _whole(value: Fraction, most: float = math.inf) -> int:
    if value.denominator != 1 or value < 0:
        raise UnreadableError
    if value > most:
        raise too_many_digits(MAX_EXACT_DIGITS)
    return int(value)


def _binomial(total: Fraction, chosen: Fraction) -> int:
    count, fewer = _whole(total), min(_whole(chosen), max(_whole(total) - _whole(chosen), 0))
    if fewer * count.bit_length() > 4 * _MAX_BITS:
        raise too_many_digits(MAX_EXACT_DIGITS)
    return math.comb(count, _whole(chosen))


_EXACT: dict[str, Callable[..., Fraction | int]] = {
    "abs": abs,
    "floor": math.floor,
    "ceiling": math.ceil,
    "min": min,
    "max": max,
    "gcd": lambda *values: math.gcd(*map(_whole, values)),
    "lcm": lambda *values: math.lcm(*map(_whole, values)),
    "factorial": lambda value: math.factorial(_whole(value, _MAX_FACTORIAL)),
    "factorial2": lambda value: math.prod(range(_whole(value, 2 * _MAX_FACTORIAL), 0, -2)),
    "binomial": _binomial,
}


class Evaluation:
    """Works from the leaves up, so that each step is on numbers whose size has been checked."""

    def __init__(self, point: Point, digits: int) -> None:
        self._point, self._digits = point, digits
        self.reach = 0  # the most digits before the point, or zeros after it, of any number so far

    def of(self, node: Node) -> Value:
        """Raises UnreadableError if there is no value, and PastLimitError."""
        values = [self.of(part) for part in node.parts]
        if node.kind in ("sum", "product"):
            return reduce(lambda total, value: self._step(node, [total, value]), values)
        return self._step(node, values)

    def _step(self, node: Node, values: list[Value]) -> Value:
        exact = None
        if all(isinstance(value, Fraction) for value in values):
            try:
                exact = self._exactly(node, values)
            except (ZeroDivisionError, TypeError):
                raise UnreadableError from None
        if exact is None:
            from rankpress.scoring.algebra import floats

            name = self._point.log_base if node.label == "log" and len(values) == 1 else node.label
            value = floats.step(node.kind, name, values, self._digits)
            self.reach = max(self.reach, floats.reach_of(value))
            return value
        above, below = exact.numerator.bit_length(), exact.denominator.bit_length()
        if max(above, below) > _MAX_BITS:
            raise too_many_digits(MAX_EXACT_DIGITS)
        self.reach = max(self.reach, math.ceil(abs(above - below) * math.log10(2)))
        return exact

    def _exactly(self, node: Node, values: list[Fraction]) -> Fraction | None:
        """None if the result need not be a fraction."""
        match node.kind, values:
            case "number", _:
                return literal(node.label)
            case "symbol", _:
                return self._point.value_of(node.label)
            case kind, _ if kind in OPERATORS and len(values) <= 2:
                return Fraction(OPERATORS[kind](*values))
            case "unit", [value] if node.label == "%":
                return value / 100
            case "power", [base, exponent] if exponent.denominator == 1:
                bits = max(abs(base.numerator), base.denominator).bit_length() - 1
                if bits * abs(exponent) > _MAX_BITS:
                    raise too_many_digits(MAX_EXACT_DIGITS)
                # The base is 0, 1 or -1 if it has no bits, and only the exponent's sign and parity matter.
                return base ** (int(exponent) if bits or abs(exponent) < 3 else _small(int(exponent)))
            case "call", _ if node.label in _EXACT:
                return Fraction(_EXACT[node.label](*values))
        return None


def _small(exponent: int) -> int:
    return (2 + exponent % 2) * (1 if exponent > 0 else -1)


def literal(digits: str) -> Fraction:
    exponent = digits.partition("e")[2]
    if len(exponent) > 6 or abs(int(exponent or 0)) > MAX_EXACT_DIGITS:
        raise too_many_digits(MAX_EXACT_DIGITS)
    return Fraction(Decimal(digits))
