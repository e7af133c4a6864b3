"""One step of arithmetic on numbers that are not fractions, by SymPy. Importing this takes half a second."""

import math
from fractions import Fraction
from typing import Any

import sympy

from rankpress.scoring.algebra.known_words import TRIGONOMETRIC
from rankpress.scoring.algebra.trees import (
    MAX_INEXACT_DIGITS,
    OPERATORS,
    Kind,
    UnreadableError,
    too_many_digits,
)

_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "i": sympy.I, "oo": sympy.oo}
_FUNCTIONS = {
    **{name: getattr(sympy, name) for each in TRIGONOMETRIC for name in (each, f"a{each}")},
    **{"exp": sympy.exp, "ln": sympy.log, "log": sympy.log, "lg": lambda value: sympy.log(value, 10)},
    **{"abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max},
}
_GROWING = ("exp", *TRIGONOMETRIC)
_MAX_LOGARITHM = MAX_INEXACT_DIGITS * math.log(10)


def step(kind: Kind, name: str, values: list[Any], digits: int) -> Any:
    if kind == "power":
        base, exponent = values
        result = _power(base, exponent, digits)
    else:
        result = _applied(kind, name, [as_float(value, digits) for value in values], digits)
    if isinstance(result, Fraction) or result.is_Float:
        return result
    result = result.evalf(digits)
    terms = (term.as_coeff_Mul()[1] for term in sympy.Add.make_args(result))
    if result is sympy.nan or not all(term in (1, sympy.I) or term.is_Number for term in terms):
        raise UnreadableError  # such as log 0 or sin ∞
    return result


def as_float(value: Any, digits: int) -> Any:
    if not isinstance(value, Fraction):
        return value
    converted = sympy.Rational(value.numerator, value.denominator).evalf(digits)
    reach_of(converted)
    return converted


def parts_of(value: Any) -> tuple[Fraction, Fraction] | None:
    """The real and the imaginary part. None for an infinity."""
    real, imaginary = (value, sympy.S.Zero) if value.is_Number else value.as_real_imag()
    if not (real.is_finite and imaginary.is_finite):
        return None
    real, imaginary = sympy.Rational(real), sympy.Rational(imaginary)
    return Fraction(real.p, real.q), Fraction(imaginary.p, imaginary.q)


def reach_of(value: Any) -> int:
    """The digits before the point, or the zeros after it, of the larger part."""
    floats = () if isinstance(value, Fraction) else (value,) if value.is_Float else value.atoms(sympy.Float)
    bits = [exponent + length for _sign, _mantissa, exponent, length in (each._mpf_ for each in floats)]
    digits = math.ceil(max(bits, default=0) * math.log10(2))
    # Rounding noise, as of sin π, is as small as the precision is high, and is no reason to refuse.
    if not -10 * MAX_INEXACT_DIGITS <= digits <= MAX_INEXACT_DIGITS:
        raise too_many_digits(MAX_INEXACT_DIGITS)
    return abs(digits)


def _applied(kind: Kind, name: str, values: list[Any], digits: int) -> Any:
    match kind, values:
        case "constant", _:
            return _CONSTANTS[name]
        case _ if kind in OPERATORS and len(values) <= 2:
            return OPERATORS[kind](*values)
        case "unit", [value] if name in ("°", "%", "rad"):
            return value * {"°": sympy.pi / 180, "%": sympy.Rational(1, 100), "rad": 1}[name]
        case "call", [value] if name in ("floor", "ceiling") and value.is_Float:
            # Without the rounding, √2·√2 could fall just short of 2.
            near = round(Fraction(*sympy.Rational(value).as_numer_denom()), digits // 2)
            return Fraction(math.floor(near) if name == "floor" else math.ceil(near))
        case "call", _ if name in _FUNCTIONS:
            if name in _GROWING and any(value.is_finite and abs(value) > 10**6 for value in values):
                raise too_many_digits(MAX_INEXACT_DIGITS)
            try:
                return _FUNCTIONS[name](*values)
            except (TypeError, ValueError, ZeroDivisionError):  # the wrong number or kind of arguments
                raise UnreadableError from None
    raise UnreadableError


def _power(base: Any, exponent: Any, digits: int) -> Any:
    base, power = as_float(base, digits), as_float(exponent, digits)
    if not (base.is_finite and power.is_finite):
        raise UnreadableError
    if base and abs(power) * (abs(sympy.log(abs(base).evalf(5))) + 1e-3) > 10 * _MAX_LOGARITHM:
        raise too_many_digits(MAX_INEXACT_DIGITS)
    odd_root = isinstance(exponent, Fraction) and exponent.denominator % 2
    if odd_root and base.is_Float and base < 0:  # the cube root of -8 is -2
        return (-1) ** (exponent.numerator % 2) * (-base) ** power
    return base**power
