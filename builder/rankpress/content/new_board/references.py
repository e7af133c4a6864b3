"""What a new board's references are: the rule that fits them, their lists and their classes."""

import re
from collections.abc import Callable, Iterable, Sequence
from string import digits
from typing import Any, NamedTuple

from rankpress.content.decoding.cells import listed_items
from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import question
from rankpress.content.new_board.figures import numbers
from rankpress.content.new_board.prompts import as_data
from rankpress.content.new_board.splitting import Gathered
from rankpress.content.references import doubtful_lists, result_of
from rankpress.model.board import class_key
from rankpress.model.problems import ContentError, Problem

_SENTENCE_ENDS = tuple(".?!…。？！।؟")
_SENTENCE_BYTES = 30
_SENTENCE_WORDS = 8  # where no mark ends it, as in a transcript
_WORD = re.compile(r"[^\W\d_]{2,}")
_CODE = re.compile(
    r"""\A\s*(?:SELECT|select(?=.*\ from\ ))\s | \A```\w
      | ^\s*(?:def\ \w+\(|class\ \w+[:(]|function\ \w+\(|\#include\ ?<|diff\ --git\ ) | ^\s+return\b""",
    re.VERBOSE | re.MULTILINE,
)
_WRITTEN_CALL = re.compile(r"\[?[\w.]{3,}\(\w+ ?=.*\)\]?", re.DOTALL)  # weather(city="Oslo")
_CLASS_NAME = re.compile(
    r"(?!.*\b(?:zero|one|two|three|four|five|six|seven|eight|nine)\b)\D{1,30}", re.IGNORECASE
)
_ENDS_ARRAY = re.compile(r"\}\s*\](?!\s*[,}])")
_WRITTEN_LIST = re.compile(r"""\[\s*(?:\\?['"]|-?[\d.]+\s*,|\])|\A\s*\[""")
_ASKS_FOR_SEVERAL = re.compile(
    r"""(?:\A|[.?:!]\s)(?:list|enumerate|sort)\b(?!\ of)
      | \b(?:list|name|find|give|select|choose|identify|extract|are)\ (?:all|every|both)\b
      | \b(?:assert|array|(?:a|json|python)\ list)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_END = 500  # characters of an answer; reasoning before that may weigh any number of items
_MAX_CLASSES, _MAX_CLASS_WORDS, _TESTS_A_CLASS = 20, 4, 3


class _Reference(NamedTuple):
    value: Any  # a text, or the object that it spells
    prompt: str
    outputs: Sequence[str]


def default_rule(gathered: Gathered) -> tuple[str, str]:
    """With its reason. Answers that can be scored here are, so that each score leads to its reason."""
    references = _references(gathered)
    are_objects = bool(references) and all(isinstance(each.value, dict) for each in references)

    def most(*kinds: Callable[[_Reference], bool]) -> bool:
        return sum(any(fits(each) for fits in kinds) for each in references) * 2 > len(references)

    if gathered.has_scores and not (references and gathered.outputs):
        return "recorded", "the files have scores, and no answers with references"
    if _are_calls(references):
        return "tool_calls", "the references are tool calls"
    if gathered.has_scores and (are_objects or most(_is_code, _is_prose)):
        return "recorded", "the files have scores, and the references are not short answers"
    if are_objects:
        return "json", "the references are JSON objects"
    if _are_class_numbers(references):
        if gathered.has_scores:
            return "recorded", "the files have scores, and the references are numbers of classes"
        what = "the references are numbers of classes or options, but the answers give names or letters."
        fix = "Write the names or letters in place of the numbers. If they are amounts, add --rule answer."
    elif most(_is_code):
        what = "the references are code, which a right answer need not repeat."
        fix = (
            "Run your tests and name the column of their results, as in: --column score=passed. "
            "Or add --rule judge, or --rule text if only the same code is right."
        )
    elif most(_answers_in_prose):
        what = "the references answer questions in whole sentences, and mark no final answer."
        fix = (
            'Give only the short answer, or end each reference with "The answer is ...". '
            "Or add --rule judge to compare the meaning, or --rule overlap to compare the wording."
        )
    elif most(_is_prose):
        return "overlap", "most references are whole sentences, such as translations"
    elif most(_is_solution):
        return "answer", "most references are worked solutions, of which the final answer counts"
    else:
        return "answer", "most references are short answers"
    raise ContentError(Problem(gathered.reference_place, what, fix))


def has_prose(gathered: Gathered) -> bool:
    references = _references(gathered)
    return sum(map(_is_prose, references)) * 2 > len(references)


def _references(gathered: Gathered) -> list[_Reference]:
    references = []
    for name, test in gathered.tests.items():
        if (written := test.get("expected") or test.get("expected_all")) and not test.get("rule"):
            prompt, outputs = as_text(test.get("prompt", "")), gathered.outputs.get(name, ())
            values = data if isinstance(data := as_data(written), list) else [data]
            references += [_Reference(as_data(value), prompt, outputs) for value in values]
    return references


def _is_solution(reference: _Reference) -> bool:
    return isinstance(reference.value, str) and bool(result_of(reference.value, reference.prompt))


def _is_code(reference: _Reference) -> bool:
    is_code = isinstance(reference.value, str) and _CODE.search(reference.value)
    return bool(is_code) and not _is_solution(reference)


def _is_prose(reference: _Reference) -> bool:
    """A sentence, such as a translation, which no answer repeats exactly."""
    text = reference.value
    if not isinstance(text, str) or len(text.encode()) < _SENTENCE_BYTES or _is_solution(reference):
        return False
    if text.rstrip("\"'”» \n").endswith(_SENTENCE_ENDS):
        return not re.search(rf"(?<!\w)\w[).:] ?{re.escape(text[:200])}", reference.prompt)  # an option
    words = _WORD.findall(text.casefold())
    is_from_prompt = set(words) <= set(_WORD.findall(reference.prompt.casefold()))  # as words to be sorted
    return len(words) >= _SENTENCE_WORDS and "\\" not in text and not is_from_prompt


def _answers_in_prose(reference: _Reference) -> bool:
    """The translation of a question is a question too."""
    is_asked = reference.prompt.rstrip().endswith(("?", "？", "؟"))
    return is_asked and _is_prose(reference) and reference.value.rstrip().endswith((".", "。"))


def _are_class_numbers(references: Sequence[_Reference]) -> bool:
    """As with the labels 0 and 1 beside the answers "negative" and "positive"."""
    values = {str(each.value) for each in references}
    if len(values) < 2 or not values <= set(digits):
        return False
    are_names = [
        bool(_CLASS_NAME.fullmatch(output.strip()))
        and not re.search(rf"\d[).:] ?{re.escape(output.strip())}", each.prompt)  # a numbered option
        for each in references
        for output in each.outputs
    ]
    return any(are_names) and sum(are_names) * 2 >= len(are_names)


def _are_calls(references: Sequence[_Reference]) -> bool:
    """{NAME: {PARAMETER: ...}} may be a call or any nested object, so there the answers decide."""
    unnamed = [each for each in references if not _names_its_function(each.value)]
    if not references or not all(_is_nested(each.value) for each in unnamed):
        return False
    if len(unnamed) < len(references) or any(map(_is_called, unnamed)):
        return True
    # The Berkeley Function Calling Leaderboard lists each argument's possible values.
    arguments = [value for each in unnamed for call in each.value.values() for value in call.values()]
    is_repeated = any(as_data(output) == each.value for each in unnamed for output in each.outputs)
    return all(isinstance(value, list) for value in arguments) and not is_repeated


def _names_its_function(value: Any) -> bool:
    match value:
        case str():
            return bool(_WRITTEN_CALL.fullmatch(value))
        case {"function": {"name": str()}}:
            return True
        case {"name": str()}:
            return not value.keys().isdisjoint(("arguments", "parameters", "args", "input"))
    return False


def _is_nested(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(each, dict) for each in value.values())


def _is_called(reference: _Reference) -> bool:
    """Whether an answer has one of the object's keys as the name of a function."""
    names = "|".join(map(re.escape, reference.value))
    call = re.compile(rf"""\b(?:{names})\(|\b(?:name|function)["']?[:=] ?["']?(?:{names})["'>]""")
    return bool(names) and any(map(call.search, reference.outputs))


def spell_lists(gathered: Gathered, rule: str, column: str | None) -> None:
    """So that `build` has nothing to ask. `column` is None if the owner has said what its lists mean."""
    tests = gathered.tests.values()
    if rule == "tool_calls":
        for test in tests:
            if test.get("expected") == []:
                test["expected"] = "[]"
    elif rule == "json":
        lists = [test for test in tests if isinstance(as_data(test.get("expected")), list)]
        outputs = (output for test in lists for output in gathered.outputs.get(test["id"], ()))
        are_arrays = any(map(_ENDS_ARRAY.search, outputs))
        for test in lists:
            test["expected"] = as_text(test["expected"]) if are_arrays else as_data(test["expected"]) or "[]"
    elif column:
        _settle(gathered, column, may_ask=rule not in ("recorded", "none", "overlap"))


def _settle(gathered: Gathered, column: str, may_ask: bool) -> None:
    by_id = {name: test for name, test in gathered.tests.items() if test.get("expected")}
    texts = {name: test["expected"] for name, test in by_id.items() if isinstance(test["expected"], str)}
    cells = {name: texts.pop(name) for name in list(texts) if listed_items(texts[name])}
    written = doubtful_lists(cells, texts.values())
    real = {name: test["expected"] for name, test in by_id.items() if isinstance(test["expected"], list)}
    for name, cell in cells.items():
        by_id[name]["expected"] = [cell]  # in a list, it is one text
    lists = {name: list(map(as_text, items)) for name, items in (written | real).items()}
    ends = {name: [output[-_END:] for output in gathered.outputs.get(name, ())] for name in lists}
    as_lists = [bool(_WRITTEN_LIST.search(end)) for name in written for end in ends[name]]
    if sum(as_lists) * 2 > len(as_lists):
        return
    several = {name: items for name, items in lists.items() if len(items) > 1}
    named = {name: [_named(end.casefold(), several[name]) for end in ends[name]] for name in several}
    counts = [count for each in named.values() for count in each if count]
    doubtful = [
        name
        for name in several
        if _ASKS_FOR_SEVERAL.search(as_text(by_id[name].get("prompt", ""))) and set(named[name]) != {1}
    ]
    amounts = [name for name, items in several.items() if len(set(numbers(items))) == len(items)]
    if len(amounts) * 2 > len(several) or sum(count > 1 for count in counts) * 4 > len(counts):
        doubtful = doubtful or amounts or [name for name in several if max(named[name], default=0) > 1]
    if doubtful and may_ask:
        readings = {
            "If any one item is right": f'--column "expected_list={column}"',
            "If every item is needed, in any order": f'--column "expected_all={column}"',
            "If the list itself is the answer": f'--column "expected_1={column}"',
        }
        what = f"test {doubtful[0]} expects a list, which has several readings."
        raise question(gathered.reference_place, what, readings)
    for name, items in written.items():
        by_id[name]["expected"] = items


def _named(text: str, items: Iterable[str]) -> int:
    """How many items the text holds as whole words. "Paris, France" is one, and not also "Paris"."""
    count = 0
    for item in sorted(filter(None, map(str.casefold, items)), key=len, reverse=True):
        if item in text:
            text, found = re.subn(rf"(?<![a-z0-9]){re.escape(item)}(?![a-z0-9])", " ", text)
            count += bool(found)
    return count


def classes_of(tests: Sequence[dict[str, Any]]) -> list[str]:
    """The references, if they are a few names that each recur. Letters of options and amounts are none."""
    references = [test["expected"] for test in tests if test.get("expected") and not test.get("rule")]
    has_lists = any("expected_all" in test for test in tests)
    if has_lists or not all(isinstance(each, str | bool) for each in references):
        return []
    names = {class_key(as_text(each)): as_text(each).strip() for each in reversed(references)}
    are_names = all(
        re.search(r"[^\W\d_]{2}|[^\x00-\u024f]", key)
        and not re.search(r"\d|\\", key)
        and len(key.split()) <= _MAX_CLASS_WORDS
        for key in names
    )
    is_closed = 1 < len(names) <= min(_MAX_CLASSES, len(references) // _TESTS_A_CLASS)
    return sorted(names.values()) if are_names and is_closed else []
