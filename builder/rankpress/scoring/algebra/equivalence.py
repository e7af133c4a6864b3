"""Whether an answer says what the reference says. docs/maths.md has an example of each rule here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from rankpress.scoring.algebra.real_sets import as_interval, describes_range, same_real_set
from rankpress.scoring.algebra.scalars import Tolerance, constant_factor, decimal_of, same_value
from rankpress.scoring.algebra.trees import MIRRORED, Node, difference, number, quotient
from rankpress.scoring.algebra.unit_names import conversion

_ROUGHLY = Tolerance(relative=Fraction(1, 20))
_FUNCTION_NAME = re.compile(r"\w\((?P<variable>[a-z]+)\)")
_PI = Node("constant", label="pi")
_SEVERAL = ("list", "set")
_NOT_SCALAR = ("text", "relation", "brackets", "matrix", "list", "set", "reals", "set_operation")


@dataclass(frozen=True)
class Comparison:
    tolerance: Tolerance

    def same(self, answer: Node, reference: Node) -> bool:
        """Raises PastLimitError."""
        if answer == reference:
            return True
        answer, reference = _tidied(answer), _tidied(reference)
        kinds = {answer.kind, reference.kind}
        if (describes_range(answer) or describes_range(reference)) and same_real_set(answer, reference):
            return True
        if not kinds.isdisjoint(_SEVERAL):
            return self._same_items(answer, reference)
        if "relation" in kinds:
            return self._same_statement(answer, reference)
        if "unit" in kinds:
            return self._same_quantity(answer, reference)
        if not kinds.isdisjoint(("matrix", "brackets")):
            return self._same_array(answer, reference)
        if kinds == {"set_operation"} and answer.label == reference.label:
            pairing = self._in_order if answer.label == "setminus" else self._one_to_one
            return pairing(answer.parts, reference.parts)
        if kinds == {"ratio"}:
            return self._same_ratio(answer.parts, reference.parts)
        if kinds == {"text"}:  # "an even function" for "even"
            return answer.label.rpartition(" ")[0] == reference.label
        return kinds.isdisjoint(_NOT_SCALAR) and same_value(answer, reference, self.tolerance)

    def _in_order(self, answers: Sequence[Node], references: Sequence[Node]) -> bool:
        return len(answers) == len(references) and all(map(self.same, answers, references))

    def _one_to_one(self, answers: Sequence[Node], references: Sequence[Node]) -> bool:
        left = list(references)
        for answer in answers:
            if (partner := next((each for each in left if self.same(answer, each)), None)) is None:
                return False
            left.remove(partner)
        return not left

    def _same_items(self, answer: Node, reference: Node) -> bool:
        if _names_a_set(answer):
            return self.same(answer.parts[-1], reference)
        if _names_a_set(reference):
            return self.same(answer, reference.parts[-1])
        for listed, other in ((answer, reference), (reference, answer)):
            other = other.parts[-1] if other.is_equation else other
            if (listed.kind, listed.label, other.kind, other.label) == ("list", ",", "brackets", "()"):
                # x = 1, y = 2 is the point (1, 2), but x = 1, x = 2 is not.
                names = [item.parts[0] for item in listed.parts if item.kind == "relation"]
                if len(set(names)) == len(names) and all(item.kind != "brackets" for item in listed.parts):
                    items = _coordinates(listed.parts)
                    pair = (items, other.parts) if listed is answer else (other.parts, items)
                    return self._in_order(*pair)
        got, wanted = (node.parts if node.kind in _SEVERAL else (node,) for node in (answer, reference))
        if _names_differ(wanted) and not any(item.is_equation for item in got):  # a = 1, b = 2 is not "2, 1"
            return self._in_order(got, wanted)
        if reference.kind == "list" and len(set(wanted)) < len(wanted):  # a double root counts twice
            return self._one_to_one(got, wanted)
        return all(any(self.same(item, each) for each in wanted) for item in got) and all(
            any(self.same(item, each) for item in got) for each in wanted
        )

    def _same_statement(self, answer: Node, reference: Node) -> bool:
        if answer.kind == reference.kind:
            return self._same_relation(answer, reference)
        if answer.kind == "relation":
            gives_value = not answer.is_equation or _states_a_value(answer)
            return gives_value and any(self.same(value, reference) for value in _values_of(answer))
        gives_value = not reference.is_equation or _is_name(reference.parts[0])
        return gives_value and any(self.same(answer, value) for value in _values_of(reference))

    def _same_relation(self, answer: Node, reference: Node) -> bool:
        if answer.is_equation and reference.is_equation:
            answer = _in_variable_of(reference.parts[0], answer)
            name, wanted = answer.parts[0], reference.parts[0]
            values = [(got, each) for got in _values_of(answer) for each in _values_of(reference)]
            if (_same_name(name, wanted) or self.same(name, wanted)) and any(self.same(*v) for v in values):
                return True
            answer, reference = (
                Node("relation", (each.parts[0], each.parts[-1]), "=") for each in (answer, reference)
            )
        operators, sides = answer.label.split(), answer.parts
        turned = [MIRRORED.get(operator) for operator in reversed(operators)]
        wanted_operators = reference.label.split()
        if operators == wanted_operators and self._in_order(sides, reference.parts):
            return True
        if turned == wanted_operators and self._in_order(sides[::-1], reference.parts):
            return True
        if len(sides) != 2 or len(reference.parts) != 2 or not (answer.symbols and reference.symbols):
            return False
        factor = constant_factor(difference(*sides), difference(*reference.parts))
        return factor is not None and (operators if factor > 0 else turned) == wanted_operators

    def _same_quantity(self, answer: Node, reference: Node) -> bool:
        """A unit that only one side names is taken for granted."""
        got, wanted = answer.without_unit, reference.without_unit
        if answer.kind != reference.kind:
            if self.same(got, wanted):
                return True
            # 50% is also 0.5, and 90° is also π/2.
            unit = answer.label if answer.kind == "unit" else reference.label
            converts = unit == "%" or (unit == "°" and _PI in (*got.walk(), *wanted.walk()))
            return converts and same_value(answer, reference, self.tolerance)
        if {answer.label, reference.label} == {"°", "rad"}:
            return same_value(answer, reference, self.tolerance)
        factor = conversion(answer.label, reference.label)
        if factor is None or factor == 1:
            return factor == 1 and self.same(got, wanted)
        scale = quotient(number(factor.numerator), number(factor.denominator))
        return self.same(Node("product", (got, scale)), wanted)

    def _same_array(self, answer: Node, reference: Node) -> bool:
        if answer.kind == reference.kind:
            # Around two values the brackets tell an open interval from a closed one.
            alike = answer.label == reference.label or len(answer.parts) > 2
            return alike and self._in_order(answer.parts, reference.parts)
        got, wanted = _components(answer), _components(reference)
        return bool(got) and self._in_order(got, wanted)

    def _same_ratio(self, got: Sequence[Node], wanted: Sequence[Node]) -> bool:
        if _is_clock_time(got) and _is_clock_time(wanted):
            return self._in_order(got, wanted)
        shares = ([quotient(term, terms[0]) for term in terms[1:]] for terms in (got, wanted))
        return self._in_order(*shares)


def _is_membership(node: Node) -> bool:
    return node.kind == "relation" and node.label == "in"


def _names_a_set(node: Node) -> bool:
    return (node.is_equation or _is_membership(node)) and node.parts[-1].kind == "set"


def _is_name(node: Node) -> bool:
    """x, f(x), AB, (x, y) or dy/dx, as opposed to one side of an equation proper."""
    if node.kind in ("product", "brackets", "inverse"):
        return all(map(_is_name, node.parts))
    return node.kind in ("symbol", "text", "constant")


def _same_name(left: Node, right: Node) -> bool:
    """y, y(x) and f(x) all name the function that was asked for."""
    if left.kind == right.kind == "symbol":
        return left.label.lower() == right.label.lower() or ("(" in left.label) != ("(" in right.label)
    return "text" in (left.kind, right.kind)


def _in_variable_of(name: Node, definition: Node) -> Node:
    """f(n) = n + 1 as f(x) = x + 1, if the name is f(x)."""
    own, wanted = (_FUNCTION_NAME.fullmatch(each.label) for each in (definition.parts[0], name))
    if not own or not wanted or wanted["variable"] in definition.symbols:
        return definition

    def renamed(node: Node) -> Node:
        if node == Node("symbol", label=own["variable"]):
            return node._replace(label=wanted["variable"])
        return node._replace(parts=tuple(map(renamed, node.parts)))

    return definition._replace(parts=(name, *map(renamed, definition.parts[1:])))


def _coordinates(items: Sequence[Node]) -> Sequence[Node]:
    """y = 2, x = 1 in the order of their names."""
    if _names_differ(items) and all(item.parts[0].label in tuple("xyzabcd") for item in items):
        return sorted(items, key=lambda item: item.parts[0].label)
    return items


def _names_differ(items: Sequence[Node]) -> bool:
    return (
        all(item.is_equation for item in items) and len({item.parts[0] for item in items}) == len(items) > 1
    )


def _states_a_value(equation: Node) -> bool:
    """a + b = 7 gives the value 7, but 2x + 3 = 7 is an equation that is still to be solved."""
    left, right, *more = equation.parts
    if more or right.symbols or left.kind != "sum" or all(term.symbols for term in left.parts):
        return True
    return not left.symbols or (right != number(0) and all(not term.parts for term in left.parts))


def _values_of(relation: Node) -> list[Node]:
    """The last side, and the one before it if the last is that one rounded: π/4 ≈ 0.785."""
    *_, before, last = relation.parts
    if not relation.is_equation:
        interval = last if relation.label == "in" else as_interval(relation)
        return [interval] if interval else []
    exact, rounded = before.without_unit, last.without_unit
    approximate = relation.label.endswith("~") or decimal_of(rounded)
    if approximate and not exact.symbols and same_value(rounded, exact, _ROUGHLY):
        return [last, before]
    return [last]


def _is_clock_time(terms: Sequence[Node]) -> bool:
    return all(term.kind == "number" for term in terms) and len(terms[1].label) == 2


def _components(node: Node) -> Sequence[Node]:
    """Of a tuple, a row vector or a column vector."""
    if node.kind == "brackets":
        return node.parts if node.label in ("()", "[]") else ()
    if node.kind != "matrix" or (len(node.parts) > 1 and any(len(row.parts) > 1 for row in node.parts)):
        return ()
    return [cell for row in node.parts for cell in row.parts]


def _tidied(node: Node) -> Node:
    """Brings out what a node is as a whole: a multiple of a matrix is a matrix, and -30° has a unit."""
    if node.kind == "list":  # "k ∈ ℤ" only explains another item
        kept = [
            item for item in node.parts if not _is_membership(item) or item.parts[-1].label not in ("Z", "N")
        ]
        return kept[0] if len(kept) == 1 else node._replace(parts=tuple(kept) or node.parts)
    if node.kind not in ("negative", "product"):
        return node
    *factors, last = node.parts
    last = _tidied(last)
    if last.kind in ("matrix", "brackets"):
        scaled = (_tidied(node._replace(parts=(*factors, part))) for part in last.parts)
        return last._replace(parts=tuple(scaled))
    if last.kind == "inverse" and last.parts[0].kind == "unit":  # 270/7°
        below = last.parts[0]
        last = below._replace(parts=(last._replace(parts=below.parts),))
    if last.kind == "unit" and all(each.kind != "unit" for factor in factors for each in factor.walk()):
        return last._replace(parts=(node._replace(parts=(*factors, *last.parts)),))
    return node
