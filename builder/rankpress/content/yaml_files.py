"""YAML with every scalar as the text that was typed, and the line of every key."""

from pathlib import Path
from typing import Any

import yaml

from rankpress.model.problems import ContentError, KeyPath, Place, Problem, Source

MAX_BYTES = 50_000_000
MAX_DEPTH = 50
MAX_VALUES = 5_000_000  # aliases can multiply a small file
_NULLS = {"", "~", "null", "Null", "NULL"}
_VERBATIM = {"id", "test", "expected", "values"}  # here the word null is a value like any other


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ContentError(
            Problem(Place(str(path), line), "this is not UTF-8.", "Save it as UTF-8.")
        ) from None


def read_yaml(path: Path) -> tuple[Any, Source]:
    """A key without a value counts as not written."""
    file = str(path)
    if path.stat().st_size > MAX_BYTES:
        raise ContentError(Problem(Place(file), "this is past the limit of 50 MB for YAML.", "Use JSONL."))
    reader = _Reader(file, read_text(path))
    try:
        return reader.document(), Source(file, 1, reader.lines)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise ContentError(
            Problem(
                Place(file, mark.line + 1 if mark else 1),
                f"this is not valid YAML: {getattr(error, 'problem', None) or getattr(error, 'reason', '')}.",
                "Check the indentation, and put text with a colon, a brace or a backslash in single quotes.",
            )
        ) from None


class _Reader:
    """Reads events and not nodes, since libyaml's composer overflows the stack on deep input."""

    def __init__(self, file: str, text: str) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._file = file
        self._events = yaml.parse(text, Loader=yaml.CBaseLoader)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0

    def document(self) -> Any:
        documents = 0
        data = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self._events), ())
                if value is not None and (documents := documents + 1) > 1:
                    raise self._refusal(event, "a second document starts here.", "Give it its own file.")
                data = data if value is None else value
        return data

    def _value(self, event: Any, path: KeyPath) -> Any:
        before = self._values
        self._values += 1
        if len(path) > MAX_DEPTH:
            raise self._refusal(event, f"this is nested past the limit of {MAX_DEPTH} levels.", "Flatten it.")
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            verbatim = event.value and not _VERBATIM.isdisjoint(path[-2:])
            value = None if not event.style and event.value in _NULLS and not verbatim else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                self.lines[*path, len(value)] = item.start_mark.line + 1
                value.append(self._value(item, (*path, len(value))))
        else:
            value = self._mapping(path)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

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
            raise self._refusal(
                event, f"*{event.anchor} names no anchor.", "If it is text, put it in quotes."
            )
        value, size = self._anchors[event.anchor]
        self._values += size
        if self._values > MAX_VALUES:
            raise self._refusal(event, f"aliases expand past {MAX_VALUES:,} values.", "Use fewer aliases.")
        return value

    def _refusal(self, event: Any, what: str, mend: str) -> ContentError:
        return ContentError(Problem(Place(self._file, event.start_mark.line + 1), what, mend))
