"""The secrets of a site, read from its record in the plainest way, and what is public beside them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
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
        self._parts = {(b.board, b.manifest.snapshot["tests"]): b.part("tests") for b in self._builds}
        self._withheld = {(b, e.model, e.test) for b, entries in read_withheld().items() for e, _ in entries}

    def has_secrets(self) -> bool:
        return bool(self._withheld) or any(
            t.private for tests in self._parts.values() for t in tests.values()
        )

    @cached_property
    def _private_ids(self) -> dict[tuple[str, str], set[str]]:
        """By board and the name of its tests. The latest word on an id and its question counts."""
        asked = {key: [(key[0], *_asks(t)) for t in tests.values()] for key, tests in self._parts.items()}
        private: dict[tuple[str, str, str], bool] = {}
        for key in ((build.board, build.manifest.snapshot["tests"]) for build in self._builds):
            private.update(zip(asked[key], (test.private for test in self._parts[key].values()), strict=True))
        return {key: {each[1] for each in own if private[each]} for key, own in asked.items()}

    def _tests(self, private: bool) -> list[tuple[TestName, Test]]:
        return [
            ((key[0], name), test)
            for key, tests in self._parts.items()
            for name, test in tests.items()
            if (name in self._private_ids[key]) == private
        ]

    @cached_property
    def public_tests(self) -> list[tuple[TestName, Test]]:
        return self._tests(private=False)

    @cached_property
    def private_tests(self) -> list[tuple[TestName, Test]]:
        return self._tests(private=True)

    def _packs(self, only_secret: bool) -> Iterator[tuple[str, str, set[str], list[Any]]]:
        """Each with its board, its model and the tests that were private when it was recorded."""
        seen, withholding = set(), {entry[:2] for entry in self._withheld}
        for build in self._builds:
            private = self._private_ids[build.board, build.manifest.snapshot["tests"]]
            for model, files in build.manifest.models.items():
                has_secrets = private or (build.board, model) in withholding
                for path in build.store.paths(*files.packs):
                    if (has_secrets or not only_secret) and (build.board, model, path.name) not in seen:
                        yield build.board, model, private, RUNS.read([path], "test", "output", "messages")
                    seen.add((build.board, model, path.name))

    def secrets(self) -> Iterator[Secret]:
        """Of two with the same text, the later one counts."""
        for board, model, private, rows in self._packs(only_secret=True):
            for test, output, messages in rows:
                if test in private or (board, model, test) in self._withheld:
                    kind: Any = "answer" if test in private else "withheld"
                    yield from (Secret(text.strip(), kind, (board, test)) for text in _said(output, messages))
        same_id = defaultdict(list)  # a public wording may have the texts of a private one
        for name, test in self.public_tests:
            same_id[name].append(test)
        for name, test in self.private_tests:
            public = _squeezed(
                "\0".join(t for each in same_id[name] for t in (each.prompt, *_own_texts(each)))
            )
            pieces = _FORMULA_MARK.split(test.prompt)
            own = [(text, "text") for text in _own_texts(test)] + [(test.prompt, "prompt")]
            own += [(piece, "part") for piece in pieces if len(pieces) > 1 and len(piece) >= _PIECE]
            for text, kind in own:
                if not (public and _squeezed(text) in public):
                    yield Secret(text.strip(), kind, name)

    def questions(self) -> Iterator[tuple[TestName, str]]:
        """What each test asks that did not say it was private."""
        for (board, _), tests in self._parts.items():
            for test in (test for test in tests.values() if not test.private):
                texts = test.prompt, test.description, *_last(test.messages, "user")
                yield from (((board, test.id), text) for text in texts if text)

    def public_texts(self) -> Iterator[list[tuple[TestName, object]]]:
        yield [
            (name, [getattr(test, field) for field in REFERENCE_FIELDS]) for name, test in self.public_tests
        ]
        for board, model, private, rows in self._packs(only_secret=False):
            yield [
                ((board, test), _said(output, messages))
                for test, output, messages in rows
                if test not in private and (board, model, test) not in self._withheld
            ]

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


def _asks(test: Test) -> tuple[str, str]:
    reference = " ".join((*test.expected, *test.values.values(), *test.must, *test.must_not))
    asked = (test.prompt or test.description or reference) + "".join(test.images)
    return test.id, _squeezed(asked)


def _own_texts(test: Test) -> list[str]:
    values = (getattr(test, name) for name in REFERENCE_FIELDS if name not in ("prompt", "messages"))
    lists = ([v] if isinstance(v, str) else v.values() if isinstance(v, dict) else v for v in values)
    return [*(text for texts in lists for text in texts), *_last(test.messages, "user")]


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())
