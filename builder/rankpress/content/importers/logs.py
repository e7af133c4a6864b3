"""What importers share: their types, reading a log, and the texts that they make of it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from rankpress.content.decoding.json_files import JsonKind, json_values
from rankpress.model.digests import digest
from rankpress.model.problems import ContentError, Problem

MAX_LOG_BYTES = 1_000_000_000  # of a log that must be loaded whole
_DECODER = json.JSONDecoder()
_MAX_ERROR_CHARS = 300
_MAX_LABEL_CHARS = 80
_SPOKEN = ("text", "input_text", "output_text", "refusal")


class Answer(NamedTuple):
    """A run with its test, both under the column names of rankpress. None is an empty cell.

    The run's `error` is the log's own text or object.
    """

    task: str  # empty where the log knows none
    item: str  # the test's id within its task
    test: dict[str, Any]
    run: dict[str, Any]  # without `repeat`, the runs of a model on a test are numbered as they come
    question: Any = None  # what was asked and expected, whichever model was asked; None if unknown
    origin: str = ""  # the tool's own id for this answer
    line: int = 0
    # The tool's scores by name, its main one first. None: this is a tool that scores nothing.
    scores: Mapping[str, float | None] | None = None
    settings: Mapping[str, Any] | None = None  # those of the whole log that can change an answer
    rank_by: str = "effective"  # the figure that combines repeats as the tool does


class LeftOut(NamedTuple):
    what: str  # follows "Left out:", and is followed by how many
    many: int = 1


Log = Iterator[Answer | LeftOut | str]  # a text is a sentence for the report


class Importer(NamedTuple):
    title: str  # of one log, with its article
    hint: str  # which file that is
    suffixes: tuple[str, ...]
    read: Callable[[Path, Any], Log]
    # What `read` must know of the other files that are imported with this one.
    survey: Callable[[Sequence[Path]], Any] = frozenset
    tool: str = ""  # its name, if it scores answers
    has_settings: bool = False


class NotALogError(Exception):
    """A file of another kind: an error if it was named, and left out if it is only in the folder."""


def records(path: Path, decoder: json.JSONDecoder = _DECODER) -> Iterator[tuple[dict[str, Any], int]]:
    """The objects of a JSON or JSONL file, with their lines."""
    problems = []
    for position, found in enumerate(json_values(path, JsonKind(decoder, MAX_LOG_BYTES, MAX_LOG_BYTES))):
        if isinstance(found, Problem):
            problems.append(found)
            if len(problems) > 100:
                break
        elif not isinstance(found[0], dict):
            raise TypeError(f"line {found[1]} holds no object") if position else NotALogError
        else:
            yield found
    if problems:
        raise ContentError(*problems)


def first_record(path: Path, decoder: json.JSONDecoder = _DECODER) -> dict[str, Any]:
    return next(records(path, decoder), ({}, 0))[0]


def content_text(content: Any) -> str:
    """The text of a message, without its reasoning, images and tool calls."""
    if isinstance(content, list):
        return "".join(map(content_text, content))
    if isinstance(content, dict):
        kind = content.get("type", "text")
        return content_text(content.get("text") or content.get("refusal")) if kind in _SPOKEN else ""
    return "" if content is None else str(content)


def prompt_text(prompt: Any) -> str:
    """A lone user message as it is, and a conversation with each message's role."""
    if not isinstance(prompt, list):
        return content_text(prompt)
    messages = [(message.get("role"), content_text(message.get("content"))) for message in prompt]
    said = [(role, text) for role, text in messages if text]
    if len(said) == 1 and said[0][0] == "user":
        return said[0][1]
    return "\n\n".join(f"{role}: {text}" for role, text in said)


def prompt_messages(prompt: Any, system: Any = None) -> list[Any]:
    """The start of a conversation, from a request's text or messages."""
    asked = prompt if isinstance(prompt, list) else [{"role": "user", "content": prompt}] if prompt else []
    return [{"role": "system", "content": system}, *asked] if system else asked


def with_options(prompt: str, options: Iterable[tuple[str, str]]) -> str:
    return "\n\n".join(filter(None, [prompt, "\n".join(f"{letter}) {text}" for letter, text in options)]))


def error_text(error: Any) -> str:
    """The start of an error, without a traceback."""
    while isinstance(error, dict) and isinstance(error.get("error"), dict):
        error = error["error"]
    if isinstance(error, dict):
        parts = error.get("code") or error.get("type"), error.get("message")
        error = ": ".join(str(part) for part in parts if part)
    return str(error or "error")[:_MAX_ERROR_CHARS]


def moment(seconds: float | None) -> str | None:
    return datetime.fromtimestamp(int(seconds), UTC).isoformat() if seconds else None


def total(usage: dict[str, Any], *keys: str) -> int | None:
    counts = [usage[key] for key in keys if usage.get(key) is not None]
    return sum(counts) if counts else None


def labelled(model: str, settings: Mapping[str, Any]) -> str:
    label = ", ".join(f"{name}={value}" for name, value in sorted(settings.items()))
    if len(label) > _MAX_LABEL_CHARS:
        label = f"settings #{digest(label)[:6]}"
    return f"{model} ({label})" if label else model
