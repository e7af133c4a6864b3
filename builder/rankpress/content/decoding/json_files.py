"""The values of a JSON or JSON Lines file, each with its line."""

import json
import re
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from rankpress.content.decoding.json_text import Unquoted
from rankpress.content.decoding.text_files import (
    MAX_DEPTH,
    MAX_ROW,
    format_suffix,
    read_lines,
    read_whole,
    row_too_long,
)
from rankpress.model.problems import Place, Problem

Found = tuple[Any, int] | Problem  # a value and its line
LINES_SUFFIXES = (".jsonl", ".ndjson")

_SPACE = re.compile(r"[ \t\r\n]*")
_FAULTS = (ValueError, RecursionError)


class _RepeatedKeyError(ValueError):
    pass


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(data := dict(pairs)) < len(pairs):
        raise _RepeatedKeyError(next(key for key, _ in pairs if data.pop(key, data) is data))
    return data


# Numbers stay the text that was typed. NaN is how pandas writes an empty cell.
AS_TYPED = json.JSONDecoder(
    parse_float=Unquoted,
    parse_int=Unquoted,
    parse_constant=lambda word: None if word == "NaN" else word,
    object_pairs_hook=without_repeats,
)


@dataclass(frozen=True)
class JsonKind:
    decoder: json.JSONDecoder
    max_bytes: int  # of a file that must be loaded whole
    max_value: int  # characters of one value in such a file
    # Given a file's only object and its line: the key of the array to read in its place.
    wrapped: Callable[[Any, int], str | None] = lambda value, line: None
    # Given that object: if each of its members is a row, what makes the row from a key and its value.
    keyed: Callable[[Any], Callable[[str, Any], Any] | None] = lambda value: None


def json_values(path: Path, kind: JsonKind) -> Iterator[Found]:
    """An array gives its items. Either layout is read under either name, since tools mix them up."""
    lines = enumerate(read_lines(path), 1)
    filled = (each for each in lines if not each[1].isspace())
    head = [each for each in (next(filled, None), next(filled, None)) if each]
    starts = "".join(line.lstrip()[0] for _, line in head)
    if format_suffix(path) in LINES_SUFFIXES:
        by_line = not head or not (starts[0] == "[" or head[0][1].strip() == "{")
    else:
        by_line = not head or (starts == "{{" and head[0][1].endswith("\n"))
    if by_line:
        return _line_values(str(path), chain(head, lines), kind.decoder)
    text = read_whole(path, kind.max_bytes, "JSON", "Write it as JSONL, with one object a line.")
    return _Document(str(path), text, kind).values()


def _line_values(file: str, lines: Iterator[tuple[int, str]], decoder: json.JSONDecoder) -> Iterator[Found]:
    decode = decoder.raw_decode
    for number, line in lines:
        if len(line) > MAX_ROW:
            raise row_too_long(file, number)
        try:
            # Files that were joined end to end have a byte order mark in the middle.
            if line[0] != "{" and not (line := line.lstrip("\ufeff").strip()):
                continue
            value, end = decode(line)
            if line[end:].strip():
                raise json.JSONDecodeError("Extra data", line, end)
        except _FAULTS as error:
            yield _problem(Place(file, number), error, "Write one whole object on each line.")
        else:
            yield value, number


def _problem(place: Place, error: Exception, fix: str) -> Problem:
    if isinstance(error, RecursionError):
        return too_deep(place)
    if isinstance(error, _RepeatedKeyError):
        return Problem(place, f"the key {error.args[0]!r:.60} is set twice.", "Keep one of them.")
    if isinstance(error, json.JSONDecodeError):
        fault = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    else:
        fault = "a number is too long"
    return Problem(place, f"this is not valid JSON: {fault}.", f"{fix} JSON has no comments or last commas.")


def too_deep(place: Place) -> Problem:
    return Problem(place, f"this is nested past the limit of {MAX_DEPTH} levels.", "Flatten it.")


class _Document:
    """Steps through the outermost array by hand, because the decoder tells no positions."""

    def __init__(self, file: str, text: str, kind: JsonKind) -> None:
        self._file, self._text, self._kind = file, text, kind
        self._counted, self._line = 0, 1

    def values(self) -> Iterator[Found]:
        try:
            at = self._skip(0)
            while at < len(self._text):
                at = yield from (self._items(at) if self._text[at] == "[" else self._single(at))
        except _FAULTS as error:
            line = error.lineno if isinstance(error, json.JSONDecodeError) else self._line
            yield _problem(Place(self._file, line), error, "Check the quotes, commas and brackets.")

    def _single(self, at: int) -> Generator[Found, None, int]:
        line = self._line_at(at)
        value, end = self._decode(at)
        if (key := self._kind.wrapped(value, line)) is None:
            if row_of := self._kind.keyed(value):
                for _ in value:
                    line = self._line_at(start := self._skip(at + 1))
                    name, at = self._decode(start)
                    member, at = self._decode(self._skip(at + 1))
                    self._check_length(at - start)
                    yield row_of(name, member), line
                return end
            self._check_length(end - at)
            yield value, line
            return end
        del value
        name, at = self._decode(self._skip(at + 1))
        while name != key:
            _, at = self._decode(self._skip(at + 1))
            name, at = self._decode(self._skip(at + 1))
        yield from self._items(self._skip(at + 1))
        return end

    def _items(self, at: int) -> Generator[Found, None, int]:
        at = self._skip(at + 1)
        more = not self._text.startswith("]", at)
        while more:
            line = self._line_at(at)
            value, end = self._decode(at)
            self._check_length(end - at)
            yield value, line
            more = self._text.startswith(",", end)
            if not more and not self._text.startswith("]", end):
                raise json.JSONDecodeError("Expecting ',' or ']'", self._text, end)
            at = self._skip(end + 1) if more else end
        return self._skip(at + 1)

    def _decode(self, at: int) -> tuple[Any, int]:
        value, end = self._kind.decoder.raw_decode(self._text, at)
        return value, self._skip(end)

    def _check_length(self, length: int) -> None:
        if length > self._kind.max_value:
            raise row_too_long(self._file, self._line)

    def _skip(self, at: int) -> int:
        return _SPACE.match(self._text, at).end()  # type: ignore[union-attr]

    def _line_at(self, at: int) -> int:
        self._line += self._text.count("\n", self._counted, at)
        self._counted = at
        return self._line
