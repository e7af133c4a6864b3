"""The result of a reference that is a worked solution, as GSM8K and MATH publish theirs."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rankpress.content.tests import Tests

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


def reduce_to_results(tests: Tests, checks: Mapping[str | None, Sequence[Mapping[str, Any]]]) -> None:
    """Only under rules that compare final answers. Other rules need the whole reference."""
    types = {rule: {str(check.get("type")) for check in of_rule} for rule, of_rule in checks.items()}
    rules = {rule for rule, used in types.items() if used & _READ_A_RESULT and not used & _READ_ALL}
    for test in tests.valid.values():
        if test.rule in rules and not test.expected_all:
            results = tuple(result_of(text, test.prompt) or text for text in test.expected)
            if results != test.expected:
                tests.set_expected(test.id, results)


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
