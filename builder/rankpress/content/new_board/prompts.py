"""Prompts and references from the columns in which data sets keep their parts, such as input and choices."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from string import ascii_uppercase
from typing import Any

from rankpress.content.chats import read_chat
from rankpress.content.importers.logs import with_options
from rankpress.model.problems import ContentError, Place, Problem

INPUT, OPTIONS = "part: input", "part: options"
_LETTERED = {f"part: option {letter}": letter for letter in "abcdefghij"}
_NUMBERED = {f"part: option {number}": number for number in range(10)}
# For each part, the names of its column.
PARTS = {
    INPUT: ("input", "inputs", "input_text", "sentence"),
    OPTIONS: ("choices", "options", "answer_choices", "endings"),
    **{
        part: (letter, f"option_{letter}", f"choice_{letter}", f"answer_{letter}", f"op{letter}")
        for part, letter in _LETTERED.items()
    },
    **{part: (f"option{n}", f"choice{n}", f"ending{n}") for part, n in _NUMBERED.items()},
}
_POSITION = re.compile(r"\d\d?")

Row = dict[str, Any]


def as_data(reference: Any) -> Any:
    """A table's cell holds an object or a list as JSON text."""
    if isinstance(reference, str) and reference.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(reference)
    return reference


def complete_tests(
    tests: Mapping[str, Row], parts: Mapping[str, Row], outputs: Mapping[str, Sequence[str]], place: Place
) -> set[str]:
    """Moves the parts into the tests, and gives the names of those that it used. All three are by test."""
    used = set()
    options: dict[str, list[str]] = {}
    for name, test in tests.items():
        own = parts.get(name, {})
        if _add_input(test, own.get(INPUT)):
            used.add(INPUT)
        if isinstance(test.get("prompt", ""), str) and (found := _options(own)):
            options[name] = found
    named = sum(_names_option(tests[name].get("expected"), texts) for name, texts in options.items())
    if named * 2 > len(options) and not _answered_by_number(options, outputs):
        for name in options:
            _letter_for_label(tests[name], parts[name].get(OPTIONS))
        first = _first_position({name: tests[name].get("expected") for name in options}, options, place)
        for name, texts in options.items():
            _add_options(tests[name], texts, first)
            used |= parts[name].keys() - {INPUT}
    for name, test in tests.items():
        aliases = _aliases(test.get("expected"))
        if aliases and not any("{" in output for output in outputs.get(name, ())):
            test["expected"] = aliases
    return used


def _add_input(test: Row, written: Any) -> bool:
    prompt = test.get("prompt", "")
    if not prompt and isinstance(chat := as_data(written), list) and read_chat(chat):
        test["prompt"] = chat
        return True
    if isinstance(written, str) and isinstance(prompt, str) and written.strip():
        if written not in prompt:
            test["prompt"] = written if prompt in written else f"{prompt}\n\n{written}"
        return True
    return False


def _options(parts: Row) -> list[str]:
    """From a list, ARC's {"text": [...], "label": [...]}, {"A": ..., "B": ...}, or a column for each."""
    written = as_data(parts.get(OPTIONS))
    if isinstance(written, dict):
        is_lettered = "".join(written).upper() == ascii_uppercase[: len(written)]
        written = list(written.values()) if is_lettered else written.get("text")
    if written is None:
        written = [parts.get(part) for part in list(_LETTERED)[: len(parts.keys() & _LETTERED.keys())]]
        written = written or [parts[part] for part in _NUMBERED if part in parts]
    if not isinstance(written, list) or not 1 < len(written) <= len(ascii_uppercase):
        return []
    if not all(isinstance(text, str) for text in written):
        return []
    labelled = [
        re.match(rf"\(?{letter}[).:] ?(.+)", text, re.DOTALL)
        for letter, text in zip(ascii_uppercase, written, strict=False)
    ]
    return [found[1] for found in labelled if found] if all(labelled) else list(map(str, written))


def _names_option(reference: Any, texts: list[str]) -> bool:
    """Columns a and b may also be the terms of a sum. A test without a reference says nothing against it."""
    text = str(reference or "A").strip("(). ")
    is_position = bool(_POSITION.fullmatch(text)) and int(text) <= len(texts)
    return is_position or reference in texts or bool(re.match(r"[A-Za-z](?!\w)|\[", text))


def _letter_for_label(test: Row, written: Any) -> None:
    """ARC labels the options of some tests 1 to 4."""
    match as_data(written):
        case {"label": list(labels)} if test.get("expected") in labels[: len(ascii_uppercase)]:
            test["expected"] = ascii_uppercase[labels.index(test["expected"])]


def _answered_by_number(options: Mapping[str, list[str]], outputs: Mapping[str, Sequence[str]]) -> bool:
    """Whether the models name an option by its position. Letters in the prompt would then mislead."""
    votes = 0
    for name, texts in options.items():
        letter = re.compile(rf"\b[A-{ascii_uppercase[len(texts) - 1]}]\b")
        for output in outputs.get(name, ()):
            if letter.search(output) or any(text.casefold() in output.casefold() for text in texts):
                votes -= 1
            elif re.search(r"\b\d\b", output):
                votes += 1
    return votes > 0


def _first_position(
    references: Mapping[str, Any], options: Mapping[str, list[str]], place: Place
) -> int | None:
    """0 or 1 if the references are positions among the options, and count from there."""
    numbers = {name: int(text) for name, text in references.items() if _POSITION.fullmatch(str(text))}
    if all(references[name] in options[name] for name in numbers):
        return None
    if any(number > len(options[name]) for name, number in numbers.items()):
        return None
    has_zero = 0 in numbers.values()
    if has_zero != any(number == len(options[name]) for name, number in numbers.items()):
        return 0 if has_zero else 1
    name, number = next(iter(numbers.items()))
    doubt = "the tests do not show whether the first option is 0 or 1"
    what = f"test {name} expects option {number}, and {doubt}."
    raise ContentError(Problem(place, what, "Write the right option's letter or text in its place."))


def _add_options(test: Row, texts: list[str], first: int | None) -> None:
    prompt = test.get("prompt", "")
    is_listed = all(re.search(rf"(?<!\w)\w[).:] ?{re.escape(text)}", prompt) for text in texts)
    if not is_listed:
        test["prompt"] = with_options(prompt, zip(ascii_uppercase, texts, strict=False))
    if first is not None and _POSITION.fullmatch(str(test.get("expected"))):
        position = int(test["expected"]) - first
        test["expected"] = texts[position] if is_listed else ascii_uppercase[position]


def _aliases(reference: Any) -> list[str]:
    """The acceptable answers in SQuAD's and TriviaQA's objects."""
    match as_data(reference):
        case {"text": list(texts), "answer_start": _}:
            pass
        case {"value": str(value), "aliases": list(others)}:
            texts = [value, *others]
        case [{"text": _, "answer_start": _}, *_] as spans:
            texts = [span.get("text") for span in spans if isinstance(span, dict)]
        case _:
            texts = []
    return list(dict.fromkeys(str(text) for text in texts if text))
