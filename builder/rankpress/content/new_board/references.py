"""What a new board's references mean: lists, and classes. The answers are a guide, once."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from rankpress.content.decoding.json_text import as_text
from rankpress.content.list_meaning import doubtful_lists
from rankpress.content.listed_references import listed_items
from rankpress.content.new_board.default_rule import Evidence, as_data
from rankpress.content.new_board.draft import question
from rankpress.content.new_board.figures import numbers
from rankpress.model.board import class_key
from rankpress.model.problems import Place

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

Row = dict[str, Any]


def spell_lists(
    tests: Sequence[Row], rule: str, evidence: Evidence, column: str | None, place: Place
) -> None:
    """So that `build` has nothing to ask. `column` is None if the owner has said what its lists mean."""
    if rule == "tool_calls":
        for test in tests:
            if test.get("expected") == []:
                test["expected"] = "[]"
    elif rule == "json":
        lists = [test for test in tests if isinstance(as_data(test.get("expected")), list)]
        outputs = (output for test in lists for output in evidence.outputs.get(test["id"], ()))
        are_arrays = any(map(_ENDS_ARRAY.search, outputs))
        for test in lists:
            test["expected"] = as_text(test["expected"]) if are_arrays else as_data(test["expected"]) or "[]"
    elif column:
        _settle(tests, evidence, column, place, may_ask=rule not in ("recorded", "none", "overlap"))


def _settle(tests: Sequence[Row], evidence: Evidence, column: str, place: Place, may_ask: bool) -> None:
    by_id = {test["id"]: test for test in tests if test.get("expected")}
    texts = {name: test["expected"] for name, test in by_id.items() if isinstance(test["expected"], str)}
    cells = {name: texts.pop(name) for name in list(texts) if listed_items(texts[name])}
    written = doubtful_lists(cells, texts.values())
    real = {name: test["expected"] for name, test in by_id.items() if isinstance(test["expected"], list)}
    for name, cell in cells.items():
        by_id[name]["expected"] = [cell]  # in a list, it is one text
    lists = {name: list(map(as_text, items)) for name, items in (written | real).items()}
    ends = {name: [output[-_END:] for output in evidence.outputs.get(name, ())] for name in lists}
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
        raise question(place, f"test {doubtful[0]} expects a list, which has several readings.", readings)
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


def classes_of(tests: Sequence[Row]) -> list[str]:
    """The references, if they are a few names that each recur. Letters of options and amounts are none."""
    references = [test["expected"] for test in tests if test.get("expected") and not test.get("rule")]
    if not all(isinstance(each, str | bool) for each in references) or any(
        "expected_all" in t for t in tests
    ):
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
