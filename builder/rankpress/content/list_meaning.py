"""Whether a reference such as ['Paris', 'Paris, France'] is several acceptable answers, or the one answer."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from rankpress.content.listed_references import listed_items
from rankpress.content.tests import Tests
from rankpress.model.board import Test
from rankpress.model.problems import Problem

# These compare an answer with one reference at a time, so they would take such a cell for one text.
_COMPARING = frozenset(("answer", "text", "number", "choice", "math", "overlap"))
_OTHER_LITERAL = re.compile(r"\[\s*[\[({].*|\[\]|\{\}|\{['\"\d].*:.*\}|\(['\"].*\)|b?'.*'", re.DOTALL)


def doubtful_lists(cells: Mapping[str, str], others: Collection[str]) -> dict[str, list[str]]:
    """The items of the cells that a file leaves in doubt. `others` are its references that are no lists."""
    if any(map(_OTHER_LITERAL.fullmatch, others)):  # a code benchmark
        return {}
    # Among other references, [1, 2] is an interval or a vector.
    kept = (test for test, cell in cells.items() if not others or "'" in cell or '"' in cell)
    return {test: listed_items(cells[test]) or [] for test in kept}


def settle_lists(
    tests: Tests,
    checks: Mapping[str | None, Sequence[Mapping[str, Any]]],
    recorded: Callable[[], Mapping[str, Test]],
    column: str,
) -> Iterator[Problem]:
    """Reads such cells as the latest build, which has the `recorded` tests, did. Else the owner must say."""
    comparing = {rule for rule in checks if any(str(each.get("type")) in _COMPARING for each in checks[rule])}
    by_file: dict[str, dict[str, str]] = defaultdict(dict)
    for test in tests.valid.values() if tests.listed else ():
        if test.rule in comparing and test.expected and test.id in tests.sources:
            by_file[tests.sources[test.id].file][test.id] = test.expected[0]
    for cells in by_file.values():
        lists = {name: cells.pop(name) for name in tests.listed.intersection(cells)}
        if not lists:
            continue
        before, doubtful = recorded(), doubtful_lists(lists, cells.values())
        was_split = {name: _was_split(before.get(name), lists[name]) for name in lists}
        usual = set(was_split.values()) - {None}
        undecided = []
        for name, is_split in was_split.items():
            if is_split is None and name in doubtful and len(usual) != 1:
                undecided.append(tests.sources[name].at("expected"))
            elif is_split or (is_split is None and usual == {True}):
                tests.set_expected(name, tuple(listed_items(lists[name]) or ()))
        if undecided:
            fix = (
                f"If any one item is right, set expected_list: {column} under columns.tests in board.yml.\n  "
                f"If every item is needed, in any order, set expected_all: {column} there.\n  "
                f"If the list itself is the answer, set expected_1: {column} there."
            )
            yield Problem(min(undecided), f"{column} is a list written as text, as pandas saves one.", fix)


def _was_split(old: Test | None, cell: str) -> bool | None:
    """None if the recorded test does not show how a list was read."""
    if old is None or old.expected_all or not old.expected:
        return None
    if len(old.expected) > 1 or list(old.expected) == listed_items(cell):
        return True
    return False if listed_items(old.expected[0]) else None
