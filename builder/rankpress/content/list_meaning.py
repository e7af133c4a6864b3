"""Whether a reference such as ['Paris', 'Paris, France'] is several acceptable answers, or the one answer."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from rankpress.content.listed_references import listed_items
from rankpress.content.runs import Spool
from rankpress.content.tests import Tests
from rankpress.model.board import Test
from rankpress.model.problems import Problem, collecting

# These compare an answer with one reference at a time, so they would take such a cell for one text.
_COMPARING = frozenset(("answer", "text", "number", "choice", "math", "overlap"))
_OTHER_LITERAL = re.compile(r"\[\s*[\[({].*|\[\]|\{\}|\{['\"\d].*:.*\}|\(['\"].*\)|b?'.*'", re.DOTALL)
_WRITTEN_LIST = re.compile(r"""\[\s*(?:\\?['"]|-?[\d.]+\s*,|\])|\A\s*\[""")
_ASKS_FOR_LIST = re.compile(
    r"\b(?:assert|array|(?:a|the|json|python) list)\b|\A(?:list|sort)\b", re.IGNORECASE
)
_END = 500  # characters of an answer; reasoning before that may weigh any number of items


def settle_lists(
    tests: Tests, checks: Mapping[str | None, Sequence[Mapping[str, Any]]], runs: Iterable[Spool], column: str
) -> list[Problem]:
    """Splits the references that are several answers. Gives a problem for each file that may mean either."""
    comparing = {rule for rule in checks if any(str(each.get("type")) in _COMPARING for each in checks[rule])}
    by_file = defaultdict(list)
    for test in tests.valid.values() if tests.listed else ():
        if test.rule in comparing and test.expected and test.id in tests.sources:
            by_file[tests.sources[test.id].file].append(test)
    doubtful = [found for own in by_file.values() if (found := _doubtful(own, tests.listed))]
    votes = _votes({test: items for found in doubtful for test, items in found.items()}, runs)
    problems = []
    for found in doubtful:
        own = [vote for test in found for vote in votes[test]]
        as_lists = fmean(own) if own else 0
        asks_for_list = any(_ASKS_FOR_LIST.search(tests.valid[test].prompt) for test in found)
        if as_lists > 1 / 2 or (asks_for_list and not own):
            continue
        if as_lists > 1 / 4 or asks_for_list:
            problems.append(_ambiguous(tests, found, column))
            continue
        for name, items in found.items():
            tests.set_expected(name, tuple(items))
    return problems


def _doubtful(of_file: Sequence[Test], listed: Collection[str]) -> dict[str, list[str]]:
    """The items of the references whose meaning only the answers can show."""
    lists = {test.id: test.expected[0] for test in of_file if test.id in listed}
    others = [test.expected[0] for test in of_file if test.id not in listed]
    if any(map(_OTHER_LITERAL.fullmatch, others)):  # a code benchmark
        return {}
    # Among other references, [1, 2] is an interval or a vector.
    kept = (test for test, cell in lists.items() if not others or "'" in cell or '"' in cell)
    return {test: listed_items(lists[test]) or [] for test in kept}


def _votes(items: Mapping[str, Sequence[str]], runs: Iterable[Spool]) -> dict[str, list[bool]]:
    """For each answer that holds a list or one of its test's items: whether it is a list."""
    votes: dict[str, list[bool]] = {test: [] for test in items}
    for spool in runs if items else ():
        with collecting([]):  # its problems are reported when it is scored
            for run in spool.load():
                if run.test in items:
                    text = run.output[-_END:]
                    named = _named(text.casefold(), items[run.test])
                    if (is_list := named > 1 or bool(_WRITTEN_LIST.search(text))) or named:
                        votes[run.test].append(is_list)
    return votes


def _named(text: str, items: Iterable[str]) -> int:
    """How many items the text holds as whole words. "Paris, France" is one, and not also "Paris"."""
    count = 0
    for item in sorted(filter(None, map(str.casefold, items)), key=len, reverse=True):
        if item in text:
            text, found = re.subn(rf"(?<![a-z0-9]){re.escape(item)}(?![a-z0-9])", " ", text)
            count += bool(found)
    return count


def _ambiguous(tests: Tests, names: Iterable[str], column: str) -> Problem:
    what = f"{column} is a list written as text, as pandas saves one. It may be several answers, or one."
    fix = (
        f"If each item is an acceptable answer, set expected_list: {column} under columns.tests in "
        f"board.yml. If the whole list is the answer, set expected_1: {column} there."
    )
    return Problem(min(tests.sources[name].at("expected") for name in names), what, fix)
