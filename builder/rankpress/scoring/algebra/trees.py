"""A parsed formula, and the limits on its size."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from rankpress.model.messages import because
from rankpress.scoring.limits import PastLimitError

MAX_CHARS = 4000
MAX_TOKENS = 1000
MAX_NESTING = 30
MAX_EXACT_DIGITS = 20_000  # of a whole number, a numerator or a denominator
MAX_INEXACT_DIGITS = 1000  # before or after the point, of any other number

Kind = Literal[
    "number",  # the label is its digits
    "symbol",
    "constant",  # pi, e, i or oo
    "text",
    "sum",
    "product",
    "negative",
    "inverse",
    "power",
    "call",  # the label names the function
    "plus_minus",  # the label is the sign that comes first
    "unit",
    "ratio",
    "relation",  # the label has an operator for each gap, as in "< <="
    "brackets",  # a tuple or an interval; the label is its two brackets
    "matrix",  # its parts are rows, each of them brackets
    "list",  # the label is "or" or ","
    "set",
    "reals",
    "set_operation",  # the label is cup, cap or setminus
]
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
OPERATORS: dict[Kind, Callable[..., Any]] = {
    "sum": operator.add,
    "product": operator.mul,
    "negative": operator.neg,
    "inverse": lambda value: 1 / value,
    "ratio": operator.truediv,
}


class Node(NamedTuple):
    kind: Kind
    parts: "tuple[Node, ...]" = ()
    label: str = ""

    def walk(self) -> "Iterator[Node]":
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def symbols(self) -> set[str]:
        return {node.label for node in self.walk() if node.kind == "symbol"}

    @property
    def without_unit(self) -> "Node":
        return self.parts[0] if self.kind == "unit" else self

    @property
    def is_equation(self) -> bool:
        return self.kind == "relation" and set(self.label.split()) <= {"=", "~"}


class UnreadableError(Exception):
    """The text is not a formula, or the formula has no value."""


def too_many_digits(limit: int) -> PastLimitError:
    return PastLimitError(because("math.digit_limit", limit=limit))


def number(digits: object) -> Node:
    return Node("number", label=str(digits))


def quotient(above: Node, below: Node) -> Node:
    return Node("product", (above, Node("inverse", (below,))))


def difference(left: Node, right: Node) -> Node:
    return Node("sum", (left, Node("negative", (right,))))


def call(function: str, *arguments: Node) -> Node:
    return Node("call", arguments, function)
