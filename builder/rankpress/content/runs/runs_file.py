"""One file of runs, validated and set aside in batches, so that a board's runs are never all in memory.

The batches are entries of the cache. A file whose bytes, columns and tests are unchanged is not read again.
"""

import json
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from rankpress.content.decoding.cells import DERIVED, is_set
from rankpress.content.decoding.text_files import refusal
from rankpress.content.pictures import Album, Pictures, split_pictures
from rankpress.content.run_fields import run_fields
from rankpress.content.runs.rows import file_rows, runs_shape
from rankpress.content.runs.scores import take_measured
from rankpress.content.tables import Table
from rankpress.model.board import ALL_TESTS, Run, Settings, TestRange
from rankpress.model.conversations import has_reply
from rankpress.model.digests import digest
from rankpress.model.problems import ContentError, Place, Problem, Source, closest
from rankpress.runtime.cache import Cache, tree_digest

_BUFFER_CHARS = 20_000_000
_WORTH_A_BATCH = 15_000  # characters
_ROW_CHARS = 300  # what a row takes in memory beside its texts
_TEST = Run._fields.index("test")
# No field of a run. It is read only so that an answer with such a mark is never published unnoticed.
_MARK, _MARK_NAMES = "marked_private", ("private", "is_private", "private_test", "confidential")
_SUGGESTIONS = 20  # each compares an id with that of every test

# A run's fields, its file, its line, and whether the row has an answer. Plain tuples pickle much faster.
StoredRow = tuple[tuple[Any, ...], str, int, bool]


@dataclass
class Share:
    """How much of a file is one model's."""

    count: int = 0
    chars: int = 0
    marked_private: dict[str, Place] = field(default_factory=dict)  # by test
    pictures: Pictures = field(default_factory=dict)
    batches: list[tuple[str, str]] = field(default_factory=list)  # the lowest and highest test of each
    few: list[StoredRow] = field(default_factory=list)  # rows that are not worth a batch


@dataclass(frozen=True)
class Reader:
    """What the reading of a file depends on. It goes to the workers, so it does not hold the tests."""

    settings: Settings
    cache: Cache
    scratch: Cache  # takes the batches where the cache cannot
    identity: str  # of the settings and the tests
    bounds: Sequence[str]  # tests that no batch reaches across, so that a range of tests needs few batches


@dataclass
class RunsFile:
    table: Table
    reader: Reader
    key: str = field(init=False)
    columns: set[str | None] = field(default_factory=set)  # those that were read; known after shares()

    def __post_init__(self) -> None:
        self.key = self._current_key()

    def _current_key(self) -> str:
        content = ""
        if self.reader.cache.folder:
            with suppress(OSError):  # reported when the file is read
                content = tree_digest([self.table.path])
        return digest([content, ascii((str(self.table.path), self.table.name)), self.reader.identity])

    def shares(self, tests: Collection[str], problems: list[Problem]) -> dict[str, Share]:
        """By model."""
        shares: dict[str, Share]
        if kept := self.reader.cache.get(["runs file", self.key]):
            shares, self.columns = kept
        else:
            known_problems = len(problems)
            store = self.reader.cache if self.reader.cache.keeps else self.reader.scratch
            shares = self._read(tests, problems, store)
            if len(problems) == known_problems:
                self.reader.cache.put(["runs file", self.key], (shares, self.columns))
        return shares

    def rows(self, model: str, share: Share, tests: TestRange) -> Iterator[StoredRow]:
        yield from (row for row in share.few if tests.holds(_test_of(row)))
        for number, (first, last) in enumerate(share.batches):
            if not (tests.holds(first) or first <= tests.start <= last):
                continue
            key = ["runs", self.key, model, number]
            batch = self.reader.scratch.get(key) or self.reader.cache.get(key)
            if batch is None:  # the cache was pruned or deleted
                self._read(None, [], self.reader.scratch)
                batch = self.reader.scratch.get(key)
            yield from batch if tests == ALL_TESTS else (row for row in batch if tests.holds(_test_of(row)))

    def _read(self, tests: Collection[str] | None, problems: list[Problem], store: Cache) -> dict[str, Share]:
        """Without `tests` for a file that has been checked before."""
        shares: dict[str, Share] = defaultdict(Share)
        buffers: dict[tuple[str, int], list[StoredRow]] = defaultdict(list)
        buffered = 0
        album = Album(None) if self.reader.settings.pictures else None

        def flush() -> None:
            for (model, _), batch in buffers.items():
                share, ids = shares[model], [fields[_TEST] for fields, _, _, _ in batch]
                share.count += len(batch)
                if share.chars + share.count * _ROW_CHARS < _WORTH_A_BATCH:
                    share.few += batch
                else:
                    store.put(["runs", self.key, model, len(share.batches)], batch)
                    share.batches.append((min(ids), max(ids)))
            buffers.clear()

        bounds, settings = self.reader.bounds, self.reader.settings
        shape = runs_shape(settings)
        shape = replace(shape, known=(*shape.known, _MARK), synonyms={**shape.synonyms, _MARK: _MARK_NAMES})
        shape = replace(shape, on_column=lambda _, ours: self.columns.add(ours))
        for row, source in file_rows(self.table, shape, problems):
            mark = row.pop(_MARK, None)
            try:
                measured = (settings.measures or settings.reported) and take_measured(row, settings, source)
                model, run = run_fields(row, source) if album is None else _with_pictures(row, source, album)
                run = run._replace(**measured) if measured else run
            except ContentError as error:
                problems.extend(error.problems)
                continue
            if tests is not None and run.test not in tests:
                problems.append(
                    _unknown_test(run.test, source, tests if len(problems) < _SUGGESTIONS else ())
                )
                continue
            size = len(run.output) + len(run.messages or "")
            shares[model].chars += size
            if album and run.images:
                shares[model].pictures = album.pictures  # those of the whole file
            if mark and is_set(mark):
                shares[model].marked_private.setdefault(run.test, source.at())
            line = source.at().line if source.lines else source.line
            answered = "output" in row or has_reply(run.messages)
            buffers[model, bisect(bounds, run.test)].append((tuple(run), source.file, line, answered))
            if (buffered := buffered + size + _ROW_CHARS) > _BUFFER_CHARS:
                flush()
                buffered = 0
        flush()
        if self._current_key() != self.key:
            raise refusal(
                self.table.path, 0, "this file changed while it was read.", "Run the command again."
            )
        return dict(shares)


def _with_pictures(row: dict[str, Any], source: Source, album: Album) -> tuple[str, Run]:
    messages, pictures = split_pictures(row.get("messages"))
    model, run = run_fields(row | {"messages": messages} if pictures else row, source)
    names = [album.name_of(each, source.at("messages")) for each in pictures]
    return model, run._replace(images=json.dumps(names) if names else None)


def _test_of(row: StoredRow) -> str:
    fields, _, _, _ = row
    test: str = fields[_TEST]
    return test


def _unknown_test(test: str, source: Source, tests: Collection[str]) -> Problem:
    if test.startswith(DERIVED):
        fix = "Add the column test, or name yours under columns.runs in board.yml. Else add the test."
        return Problem(source.at(), "this run names no test, and no test has its id from this prompt.", fix)
    near = closest(test[:500], tests, 0.8)
    fix = f"Did you mean {near}? If not, add the test." if near else "Add the test, or remove the run."
    return Problem(source.at("test"), f"there is no test {test:.500}.", fix)
