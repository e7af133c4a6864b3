"""Required parts and the test's values: comparing them, and saying which were not met."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from rankpress.model.board import Test
from rankpress.model.messages import Message, because, clip
from rankpress.model.problems import closest
from rankpress.scoring.checks.base import Finding, RuleError
from rankpress.scoring.documents.document import Document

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
    if name != "expected":
        near = closest(name, test.values)
        fix = f"Did you mean {near}?" if near else f"Add {name} under values in the test."
        raise RuleError(f"the test {test.id} has no value {name}.", fix, option)
    if test.expected_all:
        fix = "Write the whole value under expected, or use the rule answer."
        raise RuleError("this check cannot score expected_all.", fix, option)
    if not test.expected:
        what = f"the test {test.id} has nothing under expected."
        raise RuleError(what, "Add expected to the test.", option)
    return test.expected


def same_text(actual: str, expected: str, ignore_case: bool) -> bool:
    return actual == expected or _normal(actual, ignore_case) == _normal(expected, ignore_case)


def _normal(text: str, ignore_case: bool) -> str:
    return unicodedata.normalize("NFC", " ".join((text.casefold() if ignore_case else text).split()))


def same_number(actual: float | Decimal, expected: str) -> bool:
    """`007` is a name and not a number, so 7 does not equal it."""
    return bool(_NUMBER.fullmatch(expected)) and Decimal(str(actual)) == Decimal(expected)


def share_met(document: Document[Any], misses: Sequence[Miss], total: int, passed: Message) -> Finding:
    """The reason describes the first unmet requirement, and names all of them."""
    if not misses:
        return document.found(1, passed)
    first = misses[0]
    tally = {"name": first.name, "count": len(misses), "total": total}
    tally["all"] = ", ".join(miss.name for miss in misses)
    if first.line:
        tally["line"] = first.line
    if first.actual is None:
        reason = "values.missing_at_line" if first.line else "values.missing"
    else:
        reason = "values.wrong_at_line" if first.line else "values.wrong"
        tally |= {"actual": clip(" ".join(first.actual.split()), 120), "expected": clip(first.expected, 120)}
    return document.found((total - len(misses)) / total, because(reason, **tally))
