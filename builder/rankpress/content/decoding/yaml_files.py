"""YAML with every scalar as the text that was typed, and the line of every key."""

import re
from pathlib import Path
from typing import Any

import yaml

from rankpress.content.decoding.json_text import Unquoted
from rankpress.content.decoding.text_files import MAX_DEPTH, read_text, read_whole, refusal
from rankpress.model.problems import ContentError, KeyPath, Source

__all__ = ["parse_yaml", "read_text", "read_yaml"]

MAX_BYTES = 50_000_000
MAX_VALUES = 2_000_000  # aliases can multiply a small file
_CHARS_A_VALUE = 100  # long text counts as many values
_NULLS = {"", "~", "null", "Null", "NULL"}
_VERBATIM = {"id", "test", "expected", "expected_all", "values"}  # here null is a word like any other
_QUOTE_IT = "If it is text, put it in quotes."
_JSON_LITERAL = re.compile(r"true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")


def read_yaml(path: Path, *, mark_unquoted: bool = False) -> tuple[Any, Source]:
    """A key without a value counts as not written. `mark_unquoted` keeps 2 and "2" apart, for JSON."""
    text = read_whole(path, MAX_BYTES, "YAML", "Use JSONL.")
    return parse_yaml(text, str(path), mark_unquoted=mark_unquoted)


def parse_yaml(text: str, file: str, *, mark_unquoted: bool = False) -> tuple[Any, Source]:
    reader = _Reader(file, text, mark_unquoted)
    try:
        return reader.document(), Source(file, 1, reader.lines)
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        fix = 'Remove it, or write it as an escape in double quotes, such as "\\x1b".'
        raise refusal(file, line, "YAML allows no control character, as there is here.", fix) from None
    except yaml.MarkedYAMLError as error:
        raise _invalid(file, text, error) from None


def _invalid(file: str, text: str, error: yaml.MarkedYAMLError) -> ContentError:
    # A quote that never closes or a key without its colon is noticed later than where it is.
    late = error.context_mark and (error.context or "").startswith("while scanning")
    mark = error.context_mark if late and "plain" not in str(error.context) else error.problem_mark
    line = mark.line + 1 if mark else 1
    written = "".join(text.split("\n", line)[max(line - 2, 0) : line])
    fix = "Check the indentation, and put text with a colon, a brace or a backslash in single quotes."
    if "\u00a0" in written or "\t" in written:
        fix = "Use plain spaces around keys, not tabs or no-break spaces. " + fix
    return refusal(file, line, f"this is not valid YAML: {error.problem}.", fix)


class _Reader:
    """Reads events and not nodes, since libyaml's composer overflows the stack on deep input."""

    def __init__(self, file: str, text: str, mark_unquoted: bool) -> None:
        self._mark_unquoted = mark_unquoted
        self.lines: dict[KeyPath, int] = {}
        self._file = file
        self._events = yaml.parse(text, Loader=yaml.CBaseLoader)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0

    def document(self) -> Any:
        data = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self._events), ())
                if value is not None and data is not None:
                    raise self._refusal(event, "a second document starts here.", "Give it its own file.")
                data = data if value is None else value
        return data

    def _value(self, event: Any, path: KeyPath) -> Any:
        before = self._values
        self._values += 1
        if self._values > MAX_VALUES:
            what = f"this is past the limit of {MAX_VALUES:,} values for YAML."
            raise self._refusal(event, what, "Use JSONL.")
        if len(path) > MAX_DEPTH:
            raise self._refusal(event, f"this is nested past the limit of {MAX_DEPTH} levels.", "Flatten it.")
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if event.tag and event.tag.startswith("!"):  # `expected: !important` would lose its text
            raise self._refusal(event, f"{event.tag} is a YAML tag.", _QUOTE_IT)
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self._values += len(event.value) // _CHARS_A_VALUE
            value = event.value if event.style else self._plain_scalar(event.value, path)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                self.lines[*path, len(value)] = item.start_mark.line + 1  # type: ignore[union-attr]
                value.append(self._value(item, (*path, len(value))))
        else:
            value = self._mapping(path)
        if event.anchor and value is None:  # and so would `expected: &nbsp`
            raise self._refusal(event, f"&{event.anchor} is an empty anchor.", _QUOTE_IT)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _plain_scalar(self, text: str, path: KeyPath) -> str | None:
        verbatim = not _VERBATIM.isdisjoint(path[-2:]) or (self._mark_unquoted and "expected" in path)
        if text in _NULLS and not (text and verbatim):
            return None
        return Unquoted(text) if self._mark_unquoted and _JSON_LITERAL.fullmatch(text) else text

    def _mapping(self, path: KeyPath) -> dict[str, Any]:
        own: dict[str, Any] = {}
        while not isinstance(key := next(self._events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                raise self._refusal(key, "this key is not plain text.", "Put text with braces in quotes.")
            if key.value in own:
                first = self.lines[*path, key.value]
                raise self._refusal(key, f"{key.value} is already set in line {first}.", "Keep one of them.")
            self.lines[*path, key.value] = key.start_mark.line + 1  # type: ignore[union-attr]
            own[key.value] = self._value(next(self._events), (*path, key.value))
        merged = own.pop("<<", [])
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, dict):
                raise self._refusal(key, "<< merges only keys and values.", "Give it the alias of a mapping.")
            own = other | own
        return {name: value for name, value in own.items() if value is not None}

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise self._refusal(event, f"*{event.anchor} names no anchor.", _QUOTE_IT)
        value, size = self._anchors[event.anchor]
        self._values += size
        if self._values > MAX_VALUES:
            raise self._refusal(event, f"aliases expand past {MAX_VALUES:,} values.", "Use fewer aliases.")
        return value

    def _refusal(self, event: Any, what: str, fix: str) -> ContentError:
        return refusal(self._file, event.start_mark.line + 1, what, fix)
