"""What importers share: their types, reading a log, shuffled options, and names for a model's settings."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

from rankpress.content.decoding.json_files import JsonKind, json_values
from rankpress.model.digests import digest
from rankpress.model.problems import ContentError, Problem

MAX_LOG_BYTES = 1_000_000_000  # of a log that must be loaded whole
_DECODER = json.JSONDecoder()
_MAX_ERROR_CHARS = 300
_OPTION_START = re.compile(r"\n[A-Z]\) ")  # as with_options writes them
_LETTERS = r"\(?([A-Z](?:\s*,\s*[A-Z])*|[A-Z]+)\b"
_MARKED = re.compile(rf"(?i:answer)\s*:[\s*$]*{_LETTERS}")
_BARE = re.compile(rf"\s*{_LETTERS}[).\s]*")
_MAX_VALUE_CHARS = 24
_MAX_LABEL_CHARS = 80

_Settings = dict[str, str]


class Answer(NamedTuple):
    """A run with its test, both under the column names of rankpress. None is an empty cell."""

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


class Remark(NamedTuple):
    text: str  # a sentence for the report


Log = Iterator[Answer | LeftOut | Remark]


@dataclass(frozen=True)
class Importer:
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


_SPOKEN = ("text", "input_text", "output_text", "refusal")


def prompt_text(prompt: Any, system: Any = None) -> str:
    """A lone user message as it is, and a conversation with each message's role."""
    if not isinstance(prompt, list):
        prompt = [{"role": "user", "content": prompt}]
    messages = [("system", content_text(system))]
    messages += [(message.get("role"), content_text(message.get("content"))) for message in prompt]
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


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def error_text(error: Any) -> str:
    """The start of an error, without a traceback."""
    while isinstance(error, dict) and isinstance(error.get("error"), dict):
        error = error["error"]
    if isinstance(error, dict):
        error = ": ".join(
            str(part) for part in (error.get("code") or error.get("type"), error.get("message")) if part
        )
    return str(error or "error")[:_MAX_ERROR_CHARS]


def moment(seconds: float | None) -> str | None:
    return datetime.fromtimestamp(int(seconds), UTC).isoformat() if seconds else None


def total(usage: dict[str, Any], *keys: str) -> int | None:
    counts = [usage[key] for key in keys if usage.get(key) is not None]
    return sum(counts) if counts else None


def question_key(prompt: str, expected: Sequence[str]) -> int:
    """Equal for two tests that differ only in the order of their options."""
    stem, options = _split(prompt, expected)
    if not any(is_right for _, is_right, _ in options):
        return hash(repr((prompt, expected)))
    return hash(repr((stem, [(text, is_right) for text, is_right, _ in options])))


def letter_changes(log: tuple[str, Sequence[str]], board: tuple[str, Sequence[str]]) -> dict[str, str]:
    """From the log's letters to the board's. Each is a prompt with its expected answers."""
    if question_key(*log) != question_key(*board):
        return {}
    return {old: new for (*_, old), (*_, new) in zip(_split(*log)[1], _split(*board)[1], strict=True)}


def _split(prompt: str, expected: Sequence[str]) -> tuple[str, list[tuple[str, bool, str]]]:
    """The question, and for each option in a fixed order: its text, whether it is right, and its letter."""
    stem, *options = _OPTION_START.split(prompt)
    right = _letters([text for text in map(str, expected) if _BARE.fullmatch(text)])
    lettered = zip(options, ascii_uppercase, strict=False)
    return stem, sorted((text, letter in right, letter) for text, letter in lettered)


def relettered(output: str, changes: dict[str, str]) -> str:
    """The chosen options under the board's letters. The reply as it was stays in the run's messages."""
    if not output.strip() or all(old == new for old, new in changes.items()):
        return output
    bare = _BARE.fullmatch(output)
    chosen = _letters(_MARKED.findall(output)[-1:] or ([bare[1]] if bare else []))
    if not chosen or not chosen <= changes.keys():
        return "ANSWER: none"
    return f"ANSWER: {', '.join(sorted(changes[letter] for letter in chosen))}"


def _letters(texts: Sequence[str]) -> set[str]:
    return set(re.findall("[A-Z]", "".join(map(str, texts))))


class Variants:
    """One model under two settings is two rows. This names them, by the logs at hand and earlier imports."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str], list[_Settings]] = defaultdict(list)
        self._names: dict[str, str] = {}
        self.renamed: set[str] = set()  # the names that this import gave

    def see(self, answer: Answer) -> None:
        if answer.settings is not None:
            self._seen[answer.run["model"], answer.task].append(_short(answer.settings))

    def recall(self, note: str) -> None:
        """Takes what `note` wrote. The owner may have edited it."""
        with suppress(ValueError, LookupError, TypeError):
            data = json.loads(note)
            model, task, settings = data["model"], data["task"], dict(data["settings"])
            self._seen[model, task].append(settings)
            self._names[_key(model, task, settings)] = str(data["name"])

    def name(self, answer: Answer) -> str:
        """The model's name, with the settings in which it differs from its other runs of the task."""
        model: str = answer.run["model"] or ""
        if answer.settings is None or not model:
            return model
        own = _short(answer.settings)
        if (key := _key(model, answer.task, own)) not in self._names:
            others = self._seen[model, answer.task]
            differing = {
                name for other in others for name in {*own, *other} if own.get(name) != other.get(name)
            }
            self._names[key] = labelled(model, {name: own.get(name, "default") for name in differing})
            if differing:
                self.renamed.add(self._names[key])
        return self._names[key]

    def note(self, answer: Answer) -> str | None:
        """For the board to keep beside a run, so that a later import can compare its settings."""
        if answer.settings is None:
            return None
        described = {"model": answer.run["model"], "task": answer.task, "settings": _short(answer.settings)}
        return json.dumps(described | {"name": self.name(answer)}, ensure_ascii=False)


def labelled(model: str, settings: Mapping[str, Any]) -> str:
    label = ", ".join(f"{name}={value}" for name, value in sorted(settings.items()))
    if len(label) > _MAX_LABEL_CHARS:
        label = f"settings #{digest(label)[:6]}"
    return f"{model} ({label})" if label else model


def _short(settings: Mapping[str, Any]) -> _Settings:
    """A long value, such as a system prompt, is known by its hash."""
    texts = {name: as_text(value) for name, value in sorted(settings.items()) if value is not None}
    return {
        name: text if len(text) <= _MAX_VALUE_CHARS else f"#{digest(ascii(text))[:6]}"
        for name, text in texts.items()
    }


def _key(model: str, task: str, settings: _Settings) -> str:
    return repr((model, task, sorted(settings.items())))
