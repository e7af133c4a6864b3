"""Intervals, inequalities and their unions as sets of real numbers, so that x > 2 is (2, ∞)."""

from functools import reduce
from typing import Any

from rankpress.scoring.algebra.scalars import amount_of
from rankpress.scoring.algebra.trees import MIRRORED, Node, UnreadableError

_INFINITY = Node("constant", label="oo")
_MAX_PIECES = 16  # SymPy is slow with more; those are compared piece by piece as they are written
_DECIMALS = 40  # the ends are rounded, so that equal ones are the same number to SymPy


def describes_range(node: Node) -> bool:
    """Whether it can only be a set of reals. (1, 2) could be a point."""
    if node.kind == "list":
        return any(map(describes_range, node.parts))
    if node.kind == "relation":
        return not node.is_equation or describes_range(node.parts[-1])
    if node.kind == "sum":  # ℝ - {1}
        return node.parts[0].kind == "reals"
    return node.kind in ("reals", "set_operation")


def same_real_set(answer: Node, reference: Node) -> bool:
    if max(_pieces(answer), _pieces(reference)) > _MAX_PIECES:
        return False
    ranges = (node for node in (answer, reference) if node.kind != "relation" or node.label != "=")
    if len({symbol for node in ranges for symbol in node.symbols}) > 1:
        return False
    try:
        return bool(_set_of(answer) == _set_of(reference))
    except UnreadableError:
        return False


def _pieces(node: Node) -> int:
    return sum(len(each.parts) for each in node.walk() if each.kind in ("list", "set", "set_operation"))


def as_interval(relation: Node) -> Node | None:
    """For a < x <= b, or for an inequality between a symbol and a bound that does not hold it."""
    operators, sides = relation.label.split(), list(relation.parts)
    if not set(operators) <= {"<", "<=", ">", ">="}:
        return None
    if all(operator[0] == ">" for operator in operators):
        operators, sides = [MIRRORED[operator] for operator in reversed(operators)], sides[::-1]
    if len(sides) == 2:
        left, right = sides
        if left.kind == "symbol" and (right.kind != "symbol" or left.label in "xy"):
            operators, sides = ["<", *operators], [Node("negative", (_INFINITY,)), *sides]
        else:
            operators, sides = [*operators, "<"], [*sides, _INFINITY]
    if len(sides) != 3 or any(operator[0] != "<" for operator in operators):
        return None
    low, middle, high = sides
    is_variable = middle.kind == "symbol" or middle.label == "e"  # an eccentricity
    if not is_variable or middle.label in low.symbols | high.symbols:
        return None
    from_low, to_high = operators
    return Node(
        "brackets", (low, high), ("[" if from_low == "<=" else "(") + ("]" if to_high == "<=" else ")")
    )


def _set_of(node: Node) -> Any:
    import sympy

    reals = sympy.Interval(-sympy.oo, sympy.oo)
    match node.kind, node.label, node.parts:
        case "reals", _, _:
            return reals
        case "brackets", label, (low, high) if _end(low) < _end(high):
            return sympy.Interval(_end(low), _end(high), label[0] != "[", label[1] != "]")
        case "set", _, items:
            return sympy.FiniteSet(*map(_end, items))
        case "set_operation", "setminus", (whole, *others):
            return reduce(sympy.Complement, map(_set_of, others), _set_of(whole))
        case "set_operation", label, parts:
            return reduce(sympy.Union if label == "cup" else sympy.Intersection, map(_set_of, parts))
        case "sum", _, (whole, taken) if whole.kind == "reals" and taken.kind == "negative":
            return reals - _set_of(taken.parts[0])
        case "relation", "in" | "=", (name, members) if name.kind in ("symbol", "text"):
            return _set_of(members)
        case "relation", "!=", (name, value) if name.kind == "symbol":
            return reals - sympy.FiniteSet(_end(value))
        case "relation", _, _ if interval := as_interval(node):
            return _set_of(interval)
        case "list", label, items:
            sets = [_set_of(item) for item in items]
            # "x > 0, x ≠ 1" are two conditions, but "x < 1, x > 3" can only be two cases.
            conditions = label != "or" and all(item.kind == "relation" for item in items)
            # Two at a time: given all at once, SymPy multiplies the unions out.
            common = reduce(sympy.Intersection, sets) if conditions else sympy.EmptySet
            return sympy.Union(*sets) if common is sympy.EmptySet else common
    return sympy.FiniteSet(_end(node))


def _end(node: Node) -> Any:
    import sympy

    amount = None if node.symbols else amount_of(node.without_unit)
    if amount is None or not amount.is_real:
        raise UnreadableError
    if amount.infinity:
        return -sympy.oo if amount.infinity.startswith("-") else sympy.oo
    rounded = round(amount.real, _DECIMALS)
    return sympy.Rational(rounded.numerator, rounded.denominator)
