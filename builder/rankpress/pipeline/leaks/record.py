"""The secrets of a site, read from its record in the plainest way, and what is public beside them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rankpress.content.model_facts import read_catalog
from rankpress.content.withheld import read_withheld
from rankpress.model.board import REFERENCE_FIELDS, Test
from rankpress.model.layout import CONFIG
from rankpress.record.build import Build
from rankpress.record.format2 import RUNS, by_name
from rankpress.scoring.cleaning import clean, may_have_markers

Boards = Mapping[str, Sequence[Build]]
TestName = tuple[str, str]  # board and id

_COLUMNS = "test", "output", "messages"
_PIECE = 40  # of the text between two formulas
_FORMULA_MARK = re.compile(r"\$+|\\[\[\]()]")


class Secret(NamedTuple):
    text: str
    # A part is the start of a text that was clipped, or what is left between its formulas.
    kind: Literal["prompt", "text", "answer", "withheld", "part", "picture"]
    test: TestName


class Record:
    """All builds of all boards."""

    def __init__(self, boards: Boards) -> None:
        self._builds = [build for builds in boards.values() for build in builds]
        self._withheld = {board: entries for board, entries in read_withheld().items() if entries}
        # Newest first, since the latest word on an id and its question counts.
        self._parts = {(b.board, b.manifest.snapshot["tests"]): b.part("tests") for b in self._builds[::-1]}
        self.has_secrets = bool(self._withheld) or any(
            test.private for tests in self._parts.values() for test in tests.values()
        )
        self.public_tests: list[tuple[TestName, Test]] = []
        self.private_tests: list[tuple[TestName, Test]] = []
        self._private_ids: dict[tuple[str, str], set[str]] = defaultdict(set)  # by the same keys as the parts
        latest: dict[tuple[TestName, str], bool] = {}
        for (board, part), tests in self._parts.items() if self.has_secrets else ():
            for name, test in tests.items():
                if latest.setdefault(((board, name), _asks(test)), test.private):
                    self.private_tests.append(((board, name), test))
                    self._private_ids[board, part].add(name)
                else:
                    self.public_tests.append(((board, name), test))

    def _packs(self) -> Iterator[tuple[str, dict[str, Any], Path]]:
        """Each file of runs with its board, and by test the kind of its secret answers."""
        seen = set()
        for build in self._builds:
            board = build.board
            private = dict.fromkeys(self._private_ids[board, build.manifest.snapshot["tests"]], "answer")
            for model, files in build.manifest.models.items():
                withheld = {e.test: "withheld" for e, _ in self._withheld.get(board, ()) if e.model == model}
                for path in build.store.paths(*files.packs):
                    if (board, model, path.name) not in seen:
                        seen.add((board, model, path.name))
                        yield board, withheld | private, path

    def secrets(self) -> Iterator[Secret]:
        """Of two with the same text, the later one counts."""
        for board, kinds, path in self._packs():
            for test, output, messages in RUNS.read([path], *_COLUMNS) if kinds else ():
                for text in _said(output, messages) if test in kinds else ():
                    yield Secret(text.strip(), kinds[test], (board, test))
        same_id = defaultdict(list)  # a public wording may have the texts of a private one
        for name, test in self.public_tests:
            same_id[name].append(test)
        for name, test in self.private_tests:
            public = [_squeezed(text) for each in same_id[name] for text in (each.prompt, *_own_texts(each))]
            own = [Secret(text.strip(), "text", name) for text in _own_texts(test)]
            if len(pieces := _FORMULA_MARK.split(test.prompt)) > 1:
                own += [Secret(piece.strip(), "part", name) for piece in pieces if len(piece) >= _PIECE]
            for secret in (*own, Secret(test.prompt.strip(), "prompt", name)):
                if not any(_squeezed(secret.text) in text for text in public):
                    yield secret

    def questions(self) -> Iterator[tuple[TestName, list[str]]]:
        """What each test asks that did not say it was private."""
        for (board, _), tests in self._parts.items():
            for test in (test for test in tests.values() if not test.private):
                yield (board, test.id), [test.prompt, test.description, *_last(test.messages, "user")]

    def public_texts(self) -> Iterator[list[tuple[TestName, object]]]:
        yield [
            (name, [getattr(test, field) for field in REFERENCE_FIELDS]) for name, test in self.public_tests
        ]
        for board, kinds, path in self._packs():
            rows = RUNS.read([path], *_COLUMNS)
            yield [((board, test), _said(*said)) for test, *said in rows if test not in kinds]

    def names(self) -> Iterator[object]:
        """What the owner has named, and is published whatever is private."""
        yield [by_name(facts) for facts in read_catalog().models.values()], list(read_catalog().models)
        yield CONFIG.read_text("utf-8", "replace") if CONFIG.exists() else ""
        for tests in self._parts.values():
            for test in tests.values():
                yield {name: value for name, value in test.written().items() if name not in REFERENCE_FIELDS}
        for build in self._builds:
            settings = build.part("settings").model_copy(update={"description": ""})
            yield build.board, settings.written(), list(build.manifest.models)
            yield [label.by for label in build.part("labels")]


def _said(output: str, messages: str | None) -> list[str]:
    said = [output, *_last(messages, "assistant")] if messages else [output]
    return said + [clean(text) for text in said[:2] if may_have_markers(text)]


def _last(messages: str | None, role: str) -> list[str]:
    """The texts of the last turn in that role. An assistant's counts only if nobody asks on after it."""
    for message in reversed(json.loads(messages or "[]")):
        if message["role"] == role:
            calls = (call["function"]["arguments"] for call in message.get("tool_calls", ()))
            return [message["content"], message.get("reasoning_content", ""), *calls]
        if message["role"] == "user":
            break
    return []


def _asks(test: Test) -> str:
    reference = " ".join((*test.expected, *test.values.values(), *test.must, *test.must_not))
    return _squeezed((test.prompt or test.description or reference) + "".join(test.images))


def _own_texts(test: Test) -> list[str]:
    values = (getattr(test, name) for name in REFERENCE_FIELDS if name not in ("prompt", "messages"))
    lists = ([v] if isinstance(v, str) else v.values() if isinstance(v, dict) else v for v in values)
    return [*(text for texts in lists for text in texts), *_last(test.messages, "user")]


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())
