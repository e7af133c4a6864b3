"""Whether two expressions have the same value: exactly if both are fractions, else to at least 35 digits.

Expressions with symbols are compared at fixed sample points. Unlike simplifying, that takes a number of
steps that is known beforehand, and it does not depend on finding the right identity.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rankpress.scoring.algebra.arithmetic import WHOLE_NUMBERS, Evaluation, Point, literal
from rankpress.scoring.algebra.trees import MAX_INEXACT_DIGITS, Node, UnreadableError, too_many_digits
from rankpress.scoring.limits import PastLimitError

ROUNDED_DIGITS = 6  # a decimal with this many significant digits may stand for a value that never ends
_DIGITS = 70
_USUAL_REACH = 10
_STEPWISE = ("abs", "floor", "ceiling", "min", "max")


class Tolerance(NamedTuple):
    absolute: Fraction = Fraction(0)
    relative: Fraction = Fraction(0)


class Amount(NamedTuple):
    real: Fraction
    imaginary: Fraction = Fraction(0)
    exact: bool = True
    reach: int = 0
    infinity: str = ""

    @property
    def is_real(self) -> bool:
        return abs(self.imaginary) * 10**35 <= abs(self.real) + 1


@lru_cache(maxsize=1 << 14)
def amount_of(node: Node, point: Point = Point(), digits: int = _DIGITS) -> Amount:  # noqa: B008
    evaluation = Evaluation(point, digits)
    value = evaluation.of(node)
    if isinstance(value, Fraction):
        return Amount(value, reach=evaluation.reach)
    from rankpress.scoring.algebra.floats import parts_of

    if parts := parts_of(value):
        return Amount(*parts, exact=False, reach=evaluation.reach)
    return Amount(Fraction(0), infinity=str(value))


def same_value(answer: Node, reference: Node, tolerance: Tolerance = Tolerance()) -> bool:  # noqa: B008
    """Raises PastLimitError."""
    nodes = [*answer.walk(), *reference.walk()]
    plain_log = any(node.label == "log" and len(node.parts) == 1 for node in nodes)
    bases = ("ln", "lg") if plain_log else ("ln",)
    if any(node.kind == "symbol" for node in nodes):
        return any(_same_function(answer, reference, nodes, base, tolerance) for base in bases)
    try:
        agrees = any(_agree(answer, reference, Point(log_base=base), tolerance) for base in bases)
        return agrees or _rounds(answer, reference) or _rounds(reference, answer)
    except UnreadableError:
        return False


def constant_factor(left: Node, right: Node) -> Fraction | None:
    """The number, not 0, that makes `right` into `left` at every point. Of a complex one, the real part."""
    factors = []
    for point in _points([*left.walk(), *right.walk()], "ln"):
        try:
            above, below = amount_of(left, point), amount_of(right, point)
        except UnreadableError:
            continue
        if above.is_real and below.is_real:
            if min(abs(above.real), abs(below.real)) * 10**50 < 1:
                continue
            factors.append(above.real / below.real)
    if len(factors) < 2 or any(abs(factor / factors[0] - 1) * 10**35 > 1 for factor in factors):
        return None
    return factors[0]


def _points(nodes: list[Node], log_base: str) -> Iterator[Point]:
    """More of them where a function jumps or bends, or where odd and even may differ."""
    uneven = any(node.label in _STEPWISE or node.label in WHOLE_NUMBERS for node in nodes)
    signed = any(node.label == "abs" for node in nodes)
    return (Point(index, signed, log_base) for index in range(18 if uneven else 6))


def _same_function(answer: Node, reference: Node, nodes: list[Node], base: str, tolerance: Tolerance) -> bool:
    """Equal wherever both are real, so that ln x² is 2 ln x. With i in them, equal everywhere."""
    complex_valued = any(node == Node("constant", label="i") for node in nodes)
    agreeing, too_large = 0, None
    for point in _points(nodes, base):
        try:
            if _agree(answer, reference, point, tolerance):
                agreeing += 1
            elif complex_valued or (amount_of(answer, point).is_real and amount_of(reference, point).is_real):
                return False
        except UnreadableError:
            continue
        except PastLimitError as error:
            too_large = error
    if too_large and agreeing < 2:
        raise too_large
    return agreeing >= 2


def _agree(answer: Node, reference: Node, point: Point, tolerance: Tolerance) -> bool:
    got, wanted = amount_of(answer, point), amount_of(reference, point)
    if got.infinity or wanted.infinity:
        return got.infinity == wanted.infinity
    allowed = max(tolerance.absolute, tolerance.relative * (abs(wanted.real) + abs(wanted.imaginary)))
    if got.exact and wanted.exact:
        return _distance(got, wanted) <= allowed
    reach = max(got.reach, wanted.reach, _USUAL_REACH)
    if _distance(got, wanted) > allowed + Fraction(10) ** (reach + 25 - _DIGITS):
        return False
    if reach == _USUAL_REACH:
        return True
    # Enough digits that the smallest term is not lost beside the largest: 2^200 + √2 is not 2^200.
    if reach > MAX_INEXACT_DIGITS:
        raise too_many_digits(MAX_INEXACT_DIGITS)
    got, wanted = (amount_of(node, point, 50 + 2 * reach) for node in (answer, reference))
    return _distance(got, wanted) <= allowed + Fraction(10) ** (-25 - reach)


def _distance(left: Amount, right: Amount) -> Fraction:
    return abs(left.real - right.real) + abs(left.imaginary - right.imaginary)


def decimal_of(node: Node) -> str | None:
    """The digits of a number that is written with a point, whatever its sign."""
    unsigned = node.parts[0] if node.kind == "negative" else node
    return unsigned.label if unsigned.kind == "number" and "." in unsigned.label else None


def _rounds(decimal: Node, other: Node) -> bool:
    digits = decimal_of(decimal)
    if not digits or "e" in digits or len(digits.replace(".", "").lstrip("0")) < ROUNDED_DIGITS:
        return False
    value, places = amount_of(other), len(digits.partition(".")[2])
    if places < 3 or decimal_of(other) or value.infinity or not value.is_real:
        return False
    never_ends = not value.exact or 10**100 % value.real.denominator != 0
    near = abs(amount_of(decimal).real - value.real) * 2 <= literal(f"1e-{places}")
    return never_ends and near
