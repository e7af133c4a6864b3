"""The last check: no long text of a private test or a withheld answer is anywhere in the finished site.

It is there for what the redaction has missed, so it works out the secrets anew and imports nothing of that.
In doubt it lets a text pass, since it must never stop an ordinary site: it asks less of a public text.
"""

import json
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rankpress.content.model_facts import read_catalog
from rankpress.content.pictures import SUFFIXES
from rankpress.content.withheld import read_withheld
from rankpress.model.board import REFERENCE_FIELDS, Test
from rankpress.model.digests import file_digest
from rankpress.model.layout import CONFIG, SITE
from rankpress.model.problems import Place, Problem, stop_at
from rankpress.record.build import Build
from rankpress.record.format2 import RUNS, by_name
from rankpress.scoring.cleaning import clean, may_have_markers

Boards = Mapping[str, Sequence[Build]]
TestName = tuple[str, str]  # board and id

_LONG, _MANY = 20, 3
_STOCK = 60  # a private answer up to this many bytes, with a number in it, may be given to another test too
_PIECE = 40  # of the text between two formulas
_FORMULA_MARK = re.compile(r"\$+|\\[\[\]()]")
_MOST_PROBLEMS = 10
_PACKAGE = Path(__file__).parent.parent.parent
_WORDING = "site/**/*.html", "site/**/*.p[oy]", "model/reasons.py", "changelog/*.py", "content/ready/*/*"
_FIX = (
    "If it stands in a page, note, id or name of yours, take it out there: those are published as they are.\n"
    "  If not, rankpress has missed it: please report that. The site was not changed."
)


class _Secret(NamedTuple):
    text: str
    # A part is the start of a text that was clipped, or what is left between its formulas.
    kind: Literal["prompt", "text", "answer", "withheld", "part", "picture"]
    test: TestName


def refuse_leaks(boards: Boards, folder: Path) -> None:
    """Raises if the site in `folder` holds a secret."""
    record = _Record(boards)
    if record.private or record.withheld:
        stop_at([*_leaks(record, folder), *_pictures(record, folder)][:_MOST_PROBLEMS])


def _leaks(record: "_Record", folder: Path) -> Iterator[Problem]:
    from rankpress.pipeline.leaks.searching import SEARCHED, Needles, folded, lines_of, texts_of

    secrets = _by_needle(record.secrets())
    needles, hits = Needles(secrets), dict[Path, set[bytes]]()
    for path in sorted(path for path in folder.rglob("*") if path.suffix in SEARCHED and path.is_file()):
        lines = lines_of(path)
        parts = _by_needle(
            _Secret(f"{text}…", "part", secrets[needle].test) for text, needle in needles.clipped_in(lines)
        )
        secrets |= parts
        if found := {needle for _, needle in needles.found_in(folded(lines))} | parts.keys():
            hits[path] = found
    suspects = {needle: secrets[needle] for found in hits.values() for needle in found}
    unexplained = _unexplained(suspects, record, folder) if suspects else set()
    told: set[TestName] = set()
    for path, found in hits.items():
        shown = b"\0".join(map(_plain, texts_of(path))).decode() if found & unexplained else ""
        for secret in sorted(suspects[needle] for needle in found & unexplained):
            if secret.test not in told and _stands_in(secret, shown):
                told.add(secret.test)
                yield _problem(secret, SITE / path.relative_to(folder))


def _pictures(record: "_Record", folder: Path) -> Iterator[Problem]:
    """The record names a picture by its hash."""
    shared = Counter(
        picture for picture, _ in {(p, name) for name, t in record.public_tests for p in t.images}
    )
    owners = {Path(p).stem: name for name, t in record.private_tests for p in t.images if shared[p] < _MANY}
    for path in sorted(folder.rglob("*")) if owners else ():
        if path.suffix in SUFFIXES.values() and (test := owners.get(file_digest(path)[:32])):
            yield _problem(_Secret("", "picture", test), SITE / path.relative_to(folder))


def _problem(secret: _Secret, path: Path) -> Problem:
    """It does not quote the text, since logs may be public."""
    what = {
        "prompt": "the prompt of the private test",
        "text": "a text of the private test",
        "answer": "an answer to the private test",
        "withheld": "a withheld answer to test",
        "picture": "a picture of the private test",
        "part": "a part of a secret text of test",
    }[secret.kind]
    board, test = secret.test
    return Problem(Place(path.as_posix()), f"this file would publish {what} {test} of board {board}.", _FIX)


def _by_needle(secrets: Iterable[_Secret]) -> dict[bytes, _Secret]:
    """A part counts only as a whole cell or paragraph, so its needle keeps the quotes around it."""
    from rankpress.pipeline.leaks.searching import SHORTEST, as_lines, folded

    listed = [secret for secret in secrets if len(secret.text) >= _LONG]
    lines = folded(as_lines(secret.text for secret in listed)).split(b"\n")
    needles = (
        line if secret.kind == "part" else line[1:-1] for line, secret in zip(lines, listed, strict=False)
    )
    return {needle: secret for needle, secret in zip(needles, listed, strict=True) if len(needle) >= SHORTEST}


def _unexplained(suspects: Mapping[bytes, _Secret], record: "_Record", folder: Path) -> set[bytes]:
    """Those that are neither shared by public tests, nor the site's own words, nor a published name."""
    from rankpress.pipeline.leaks.searching import Needles, as_lines, folded

    cores = {n: n[1:-1].removesuffix("…".encode()) if s.kind == "part" else n for n, s in suspects.items()}
    needles = Needles(set(cores.values()))

    def holders(groups: Iterable[Sequence[tuple[Any, object]]]) -> dict[bytes, set[Any]]:
        found = defaultdict(set)
        for group in groups:
            lines = folded(as_lines(texts for _, texts in group))
            ends = list(accumulate(len(line) + 1 for line in lines.split(b"\n")))
            for start, needle in needles.found_in(lines):
                found[needle].add(group[bisect_right(ends, start)][0])
        return found

    shared, asked = holders(record.public_texts()), defaultdict(set)
    for name, test in record.public_tests:
        for line in folded(as_lines([test.prompt, test.description, *_last(test.messages, "user")])).split(
            b"\n"
        ):
            asked[line[1:-1]].add(name)
    references = holders([[(name, test.expected) for name, test in record.public_tests]])

    def is_shared(needle: bytes, secret: _Secret) -> bool:
        count = len((asked if secret.kind == "prompt" else shared)[cores[needle]])
        stock = secret.kind == "answer" and len(needle) <= _STOCK and re.search("[0-9]", secret.text)
        enough = 1 if stock or secret.kind == "part" else _MANY
        return count >= enough or (secret.kind == "answer" and needle in references)

    if not (left := {needle for needle, secret in suspects.items() if not is_shared(needle, secret)}):
        return left
    files = [folder / "404.html", *(path for pattern in _WORDING for path in _PACKAGE.glob(pattern))]
    words = holders([[(path, path.read_text("utf-8", "replace")) for path in files if path.is_file()]])
    names = holders([[(None, each) for each in record.names()]])
    return {
        n for n in left if cores[n] not in words and (suspects[n].kind == "prompt" or cores[n] not in names)
    }


def _plain(text: str) -> bytes:
    return b" ".join(text.casefold().encode(errors="replace").split())


def _stands_in(secret: _Secret, shown: str) -> bool:
    """In a text, and not amid a word or a number: test 1 does not stand in test 12."""
    text, start = _plain(secret.text).decode(), -1
    if secret.kind == "part":
        return f"\0{text}\0" in f"\0{shown}\0"
    while (start := shown.find(text, start + 1)) >= 0:
        pairs = (shown[max(at - 1, 0) : at + 1] for at in (start, start + len(text)))
        if not any(len(pair) == 2 and pair.isalnum() and max(pair) < "\u0e00" for pair in pairs):
            return True
    return False


def _last(messages: str | None, role: str) -> list[str]:
    """The texts of the last turn in that role. An assistant's counts only if nobody asks on after it."""
    for message in reversed(json.loads(messages or "[]")):
        if message["role"] == role:
            calls = (call["function"]["arguments"] for call in message.get("tool_calls", ()))
            return [message["content"], message.get("reasoning_content", ""), *calls]
        if message["role"] == "user":
            break
    return []


def _asks(test: Test) -> tuple[str, bytes]:
    reference = " ".join((*test.expected, *test.values.values(), *test.must, *test.must_not))
    asked = (test.prompt or test.description or reference) + "".join(test.images)
    return test.id, _plain(asked).replace(b" ", b"")


def _own_texts(test: Test) -> list[str]:
    values = (getattr(test, name) for name in REFERENCE_FIELDS if name not in ("prompt", "messages"))
    lists = ([v] if isinstance(v, str) else v.values() if isinstance(v, dict) else v for v in values)
    return [*(text for texts in lists for text in texts), *_last(test.messages, "user")]


class _Record:
    """All builds of all boards."""

    def __init__(self, boards: Boards) -> None:
        self._builds = [build for builds in boards.values() for build in builds if not build.is_suite]
        self._parts = {(b.board, b.manifest.snapshot["tests"]): b.part("tests") for b in self._builds}
        self.withheld = {(b, e.model, e.test) for b, entries in read_withheld().items() for e, _ in entries}
        self.private: set[tuple[str, str, bytes]] = set()  # board, id and question; the latest word counts
        self._released: dict[TestName, list[Test]] = defaultdict(list)
        marked = {
            (board, t.id) for (board, _), part in self._parts.items() for t in part.values() if t.private
        }
        for build in self._builds if marked else ():
            for test in (test for test in build.part("tests").values() if (build.board, test.id) in marked):
                (self.private.add if test.private else self.private.discard)((build.board, *_asks(test)))
                if not test.private:
                    self._released[build.board, test.id].append(test)

    @cached_property
    def _private_ids(self) -> dict[tuple[str, str], set[str]]:
        """By board and the name of its tests."""
        return {
            key: {name for name, test in tests.items() if (key[0], *_asks(test)) in self.private}
            for key, tests in self._parts.items()
        }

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
        seen = set()
        for build in self._builds:
            private = self._private_ids[build.board, build.manifest.snapshot["tests"]]
            for model, files in build.manifest.models.items():
                wanted = (
                    not only_secret or private or any(e[:2] == (build.board, model) for e in self.withheld)
                )
                for path in build.store.paths(*files.packs):
                    if wanted and (build.board, model, path.name) not in seen:
                        yield build.board, model, private, RUNS.read([path], "test", "output", "messages")
                    seen.add((build.board, model, path.name))

    def secrets(self) -> Iterator[_Secret]:
        """Of two with the same text, the later one counts."""
        for board, model, private, rows in self._packs(only_secret=True):
            for test, output, messages in rows:
                if test in private or (board, model, test) in self.withheld:
                    kind: Any = "answer" if test in private else "withheld"
                    yield from (
                        _Secret(text.strip(), kind, (board, test)) for text in _said(output, messages)
                    )
        for name, test in self.private_tests:
            known = [text for each in self._released[name] for text in (each.prompt, *_own_texts(each))]
            public = _plain("\0".join(known)).replace(b" ", b"")
            pieces = _FORMULA_MARK.split(test.prompt)
            own = [(text, "text") for text in _own_texts(test)] + [(test.prompt, "prompt")]
            own += [(piece, "part") for piece in pieces if len(pieces) > 1 and len(piece) >= _PIECE]
            for text, kind in own:
                if not (public and _plain(text).replace(b" ", b"") in public):
                    yield _Secret(text.strip(), kind, name)

    def public_texts(self) -> Iterator[list[tuple[TestName, object]]]:
        yield [
            (name, [getattr(test, field) for field in REFERENCE_FIELDS]) for name, test in self.public_tests
        ]
        for board, model, private, rows in self._packs(only_secret=False):
            yield [
                ((board, test), _said(output, messages))
                for test, output, messages in rows
                if test not in private and (board, model, test) not in self.withheld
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
            yield (
                build.board,
                settings.written(),
                list(build.manifest.models),
                [e.by for e in build.part("labels")],
            )


def _said(output: str, messages: str | None) -> list[str]:
    said = [output, *_last(messages, "assistant")] if messages else [output]
    return said + [clean(text) for text in said[:2] if may_have_markers(text)]
