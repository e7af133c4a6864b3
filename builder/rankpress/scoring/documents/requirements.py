"""Required parts and the test's values: comparing them, and saying which were not met."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from rankpress.model.board import Test
from rankpress.model.messages import Message, because, clip
from rankpress.model.problems import closest
from rankpress.scoring.checks.base import RuleError

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,4})?")


class Miss(NamedTuple):
    name: str
    line: int | None = None
    actual: str | None = None  # None: it is not there at all
    expected: str = ""


def wanted(test: Test, name: str, option: str = "values") -> tuple[str, ...]:
    """The acceptable texts: one of the test's values or, by the name `expected`, its expected texts."""
    if name in test.values:
        return (test.values[name],)
    if name == "expected" and test.expected_all:
        fix = "Write the whole value under expected, or use the rule answer."
        raise RuleError("this check cannot score expected_all.", fix, option)
    if name == "expected" and test.expected:
        return test.expected
    if name == "expected":
        raise RuleError(
            f"the test {test.id} has nothing under expected.", "Add expected to the test.", option
        )
    near = closest(name, test.values)
    fix = f"Did you mean {near}?" if near else f"Add {name} under values in the test."
    raise RuleError(f"the test {test.id} has no value {name}.", fix, option)


def admit_values(test: Test, names: Iterable[str], option: str = "values") -> None:
    for name in names:
        wanted(test, name, option)


def same_text(actual: str, expected: str, ignore_case: bool) -> bool:
    return actual == expected or _normal(actual, ignore_case) == _normal(expected, ignore_case)


def _normal(text: str, ignore_case: bool) -> str:
    return unicodedata.normalize("NFC", " ".join((text.casefold() if ignore_case else text).split()))


def same_number(actual: float | Decimal, expected: str) -> bool:
    """`007` is a name and not a number, so 7 does not equal it."""
    return bool(_NUMBER.fullmatch(expected)) and Decimal(str(actual)) == Decimal(expected)


def shortfall(misses: Sequence[Miss], total: int) -> Message:
    """Describes the first unmet requirement, and names all of them."""
    first = misses[0]
    tally = {"name": first.name, "count": len(misses), "total": total}
    tally["all"] = ", ".join(miss.name for miss in misses)
    if first.line:
        tally["line"] = first.line
    if first.actual is None:
        if first.line:
            return because("values.missing_at_line", **tally)
        return because("values.missing", **tally)
    tally |= {"actual": clip(" ".join(first.actual.split()), 120), "expected": clip(first.expected, 120)}
    if first.line:
        return because(
            "values.wrong_at_line",
            **tally,
        )
    return because("values.wrong", **tally)
