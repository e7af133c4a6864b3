"""What references mean: a list written as text, and a worked solution as GSM8K and MATH publish theirs."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping

from rankpress.content.decoding.cells import listed_items
from rankpress.content.tests import Tests
from rankpress.model.board import Test
from rankpress.model.problems import Problem

CheckTypes = Mapping[str | None, set[str]]  # by rule

# These compare an answer with one reference at a time, so they would take such a cell for one text.
_COMPARING = frozenset(("answer", "text", "number", "choice", "math", "overlap"))
_OTHER_LITERAL = re.compile(r"\[\s*[\[({].*|\[\]|\{\}|\{['\"\d].*:.*\}|\(['\"].*\)|b?'.*'", re.DOTALL)
_READ_A_RESULT = frozenset(("answer", "number", "choice", "math"))
_READ_ALL = frozenset(("text", "overlap", "python"))
_END = 300  # characters at the end of a solution, in which it states its result

_HASHES = re.compile(r"(?:\A|\s)#### *(\S+)\s*\Z")
_BOX = re.compile(r"\\(?:boxed|fbox)(?: ?\{| ([^\s$]+))")
_BRACE = re.compile(r"\\.|[{}]")
_BETWEEN_BOXES = re.compile(r"[\s$,]*(?:(?:and|or)[\s$]*|\\text\{ ?(?:and|or) ?\}\s*)?")
# "So the answer is 4." or "Final answer: B"
_STATED = re.compile(
    r"\banswer(?: is\b:?|\**:)[\s*]*+(?!not\b)((?:(?!\. )[^\n]){1,60}?)[*.\s]*(?:I hope it is correct\.)?\Z",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:[,./]\d+)*(?!\w)")
_ASKS_FOR_NUMBER = re.compile(
    r"\bhow (?:many|much|long|far|old|fast)\b|\bwhat is \$?\d|\b(?:calculate|compute)\b", re.IGNORECASE
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!])\s+|\n")
_MIN_WORDS = 5  # of a solution that does not announce its result
_MAX_RESULT_WORDS = 6


def doubtful_lists(cells: Mapping[str, str], others: Collection[str]) -> dict[str, list[str]]:
    """The items of the cells that a file leaves in doubt. `others` are its references that are no lists."""
    if any(map(_OTHER_LITERAL.fullmatch, others)):  # a code benchmark
        return {}
    # Among other references, [1, 2] is an interval or a vector.
    kept = (test for test, cell in cells.items() if not others or "'" in cell or '"' in cell)
    return {test: listed_items(cells[test]) or [] for test in kept}


def settle_lists(
    tests: Tests, checks: CheckTypes, recorded: Callable[[], Mapping[str, Test]], column: str
) -> Iterator[Problem]:
    """Reads such cells as the latest build, which has the `recorded` tests, did. Else the owner must say."""
    by_file: dict[str, dict[str, str]] = defaultdict(dict)
    for test in tests.valid.values() if tests.listed else ():
        if _COMPARING & checks[test.rule] and test.expected and test.id in tests.sources:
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


def reduce_to_results(tests: Tests, checks: CheckTypes) -> None:
    for test in tests.valid.values():
        if (results := references_of(test, checks[test.rule])) != test.expected:
            tests.set_expected(test.id, results)


def references_of(test: Test, checks: Collection[str]) -> tuple[str, ...]:
    """For a rule with these types of checks. Only one that compares final answers drops the working."""
    if test.expected_all or _READ_A_RESULT.isdisjoint(checks) or not _READ_ALL.isdisjoint(checks):
        return test.expected
    return tuple(result_of(text, test.prompt) or text for text in test.expected)


def result_of(reference: str, prompt: str) -> str | None:
    """None if the reference is no worked solution."""
    if " " not in reference:
        return None
    if marked := marked_result(reference):
        return marked
    if reference.startswith(("{", "[", "(", "'", '"')) or reference in prompt:  # data, an option or a quote
        return None
    end = reference[-_END:].strip()
    if stated := _STATED.search(end):
        return stated[1] if len(stated[1].split()) <= _MAX_RESULT_WORDS else None
    if len(end.split()) >= _MIN_WORDS and end.endswith(".") and _ASKS_FOR_NUMBER.search(prompt):
        return _only_new_number(_SENTENCE_BREAK.split(end)[-1], prompt)
    return None


def marked_result(reference: str) -> str | None:
    r"""What follows GSM8K's ####, or what MATH's last \boxed{} holds."""
    if found := _HASHES.search(reference[-_END:]):
        return found[1]
    results: list[str] = []
    end = 0
    while box := _BOX.search(reference, end):
        if not _BETWEEN_BOXES.fullmatch(reference, end, box.start()):
            results.clear()  # boxes side by side are the parts of one result
        if box[1]:
            content, end = box[1].rstrip("."), box.end()
        elif closing := _closing_brace(reference, box.end()):
            content, end = reference[box.end() : closing], closing + 1
        else:
            return None
        results.append(content.strip())
    return ", ".join(results) or None


def _closing_brace(text: str, start: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return brace.start()
    return None


def _only_new_number(sentence: str, prompt: str) -> str | None:
    r"""The 18 of "She has 9 * 2 = 18 eggs." A formula, such as 2\sqrt{3}, is more than its number."""
    _, equals, conclusion = sentence.rpartition("=")
    numbers = set(_NUMBER.findall(conclusion))
    if not equals or len(numbers) > 1:
        numbers -= set(_NUMBER.findall(prompt))
    is_plain = not re.search(r"[\\^√π]|\d (?:hundred|thousand|[mb]illion)", conclusion)
    return numbers.pop() if len(numbers) == 1 and is_plain else None
