"""A folder of files that are named by their hash, so that builds share them and commands reuse them."""

import gzip
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from os.path import normpath
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from deflate import gzip_compress
from pydantic_core import from_json, to_json
from xxhash import xxh3_128_hexdigest, xxh32_intdigest

from rankpress.model.digests import digest_bytes
from rankpress.runtime.cache import Cache

T = TypeVar("T")
Row = dict[str, Any]

_LOOKUP_BYTES = 200_000  # of a chunk, before compression
_TABLE_ROWS = 5_000
_NAME_LENGTH = 20
_WORTH_A_LINK = 4096  # bytes


def filled(row: Row) -> Row:
    """Published rows leave their empty fields out."""
    return {name: value for name, value in row.items() if value}


class Chunk(NamedTuple):
    """Rows sorted by test. The repeats of one test may run on into the next chunk."""

    first: str
    last: str
    name: str


class _File(NamedTuple):
    kind: str
    size: int
    kept: bytes | str  # for the cache: the bytes of a small file, or else its checksum


@dataclass
class _Work:
    """A value, with the files that it names and the keys of the cached calls that went into it."""

    value: Any = None
    files: dict[str, _File] = field(default_factory=dict)
    calls: set[str] = field(default_factory=set)


class HashedFiles:
    def __init__(self, folder: Path, cache: Cache, language: str) -> None:
        self._folder, self._cache, self._key = folder, cache, ["site data", language]
        self._known: dict[Hashable, _Work] = {}
        self._files: dict[str, _File] = {}
        self._large: dict[str, str] = {}  # the checksums of those that the cache does not hold yet
        self._work = _Work()  # the value that is being made or, outside of any, the whole folder

    @property
    def sizes(self) -> dict[str, int]:
        """Bytes written, by kind."""
        sizes = Counter[str]()
        for file in self._files.values():
            sizes[file.kind] += file.size
        return sizes

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """For work that depends only on stored objects, which many builds share: put their names in `key`."""
        outer = self._work
        if key not in self._known:
            self._work = work = _Work()
            try:
                work.value = make()
            finally:
                self._work = outer
            self._known[key] = work
        work = self._known[key]
        outer.files |= work.files
        outer.calls |= work.calls
        made: T = work.value
        return made

    def _cached(self, key: str, make: Callable[[], T], large: bool) -> T:
        """As `once`, for later commands too. `key` names all that decides the bytes, but the language."""
        if not large:
            self._work.calls.add(key)
        if key in self._known:
            return self.once(key, make)
        stored = self._cache.get([*self._key, key]) if large else self._stored.get(key)
        if stored and all(self._restore(*each) for each in stored.files.items()):
            self._known[key] = stored
        made, work = self.once(key, make), self._known[key]
        for name in self._large.keys() & work.files.keys():
            self._cache.put_file(self._large.pop(name), self._path(name))
        if large and work is not stored:
            self._cache.put([*self._key, key], work)
        return made

    @cached_property
    def _stored(self) -> dict[str, _Work]:
        """One entry for all calls: a board has several for each model, and most are small."""
        return self._cache.get(self._key) or {}

    def save(self, complete: bool = True) -> None:
        """Keeps the calls for later commands. Unless the folder is `complete`, the earlier ones stay too."""
        if self._work.calls:
            keys = self._work.calls if complete else {*self._work.calls, *self._stored}
            calls = {key: work for key in keys if (work := self._known.get(key) or self._stored.get(key))}
            if calls.keys() != self._stored.keys():
                self._cache.put(self._key, calls)

    def put_file(self, data: bytes, suffix: str, kind: str) -> str:
        return self.put_named(digest_bytes(data)[:_NAME_LENGTH] + suffix, data, kind)

    def put_named(self, name: str, data: bytes, kind: str) -> str:
        """`name` is a path from this folder."""
        if name not in self._files:
            kept: bytes | str = data
            if len(data) >= _WORTH_A_LINK:
                kept = self._large[name] = xxh3_128_hexdigest(data)
            self._files[name] = _File(kind, self._path(name).write_bytes(data), kept)
        self._work.files[name] = self._files[name]
        return name

    def _restore(self, name: str, file: _File) -> bool:
        """False if the cache has lost it."""
        if isinstance(file.kept, bytes):
            self.put_named(name, file.kept, file.kind)
        elif name not in self._files and self._cache.get_file(file.kept, self._path(name)):
            self._files[name] = file
        return name in self._files

    def _path(self, name: str) -> Path:
        if not self._files:
            self._folder.mkdir(parents=True, exist_ok=True)
        if "/" not in name:
            return self._folder / name
        path = Path(normpath(self._folder / name))
        path.parent.mkdir(exist_ok=True)
        return path

    def put(self, document: Any, kind: str = "tables") -> str:
        """One JSON value, already redacted. Returns its file's name."""
        return self._put(to_json(document, inf_nan_mode="null") + b"\n", kind, 4)

    def put_rows(self, rows: Sequence[Sequence[Any]]) -> list[str]:
        return [self.put(rows[at : at + _TABLE_ROWS]) for at in range(0, len(rows), _TABLE_ROWS)]

    def put_sorted(self, rows: Iterable[Any], kind: str, key: str | int = 0) -> list[Chunk]:
        """Redacted rows that are sorted by `row[key]`, a test's id, for a look-up by test."""
        return self.put_lines(((row[key], to_json(row)) for row in rows), kind, _LOOKUP_BYTES)

    def all_rows(self, chunks: Iterable[Chunk]) -> Iterator[Row]:
        """As they were published, so that a table's first page is what its script would draw."""
        for chunk in chunks:
            with gzip.open(self._folder / chunk.name) as lines:
                yield from map(from_json, lines)

    def first_rows(self, chunks: Sequence[Chunk], count: int) -> list[Row]:
        return self.once(("first", *chunks, count), lambda: list(islice(self.all_rows(chunks), count)))

    def rows_on(self, chunks: Sequence[Chunk], tests: tuple[str, ...], key: str = "test") -> dict[str, Row]:
        """The row of each of a few tests."""
        wanted = [chunk for chunk in chunks if any(chunk.first <= test <= chunk.last for test in tests)]
        rows = ((row[key], row) for row in self.all_rows(wanted) if row[key] in tests)
        return self.once(("rows", *wanted, tests), lambda: dict(islice(rows, len(tests))))

    def put_lines(self, lines: Iterable[tuple[str, bytes]], kind: str, size: int) -> list[Chunk]:
        return [
            Chunk(first, last, self._put(b"\n".join([*batch, b""]), kind, 1))
            for first, last, batch in _batches(lines, size)
        ]

    def _put(self, data: bytes, kind: str, level: int) -> str:
        return self.put_file(bytes(gzip_compress(data, level)), ".jsonl.gz", kind)


def _batches(lines: Iterable[tuple[str, bytes]], size: int) -> Iterator[tuple[str, str, list[bytes]]]:
    """Each with its first and its last test, and of about `size` bytes.

    A test's id decides whether a batch ends there. So a new row does not move all later ends.
    """
    batch: list[bytes] = []
    first, test, filled, least = "", "", 0, size * 3 // 4
    for test, line in lines:
        if not batch:
            first, filled = test, 0
        batch.append(line)
        filled += len(line)
        if filled >= least and (
            filled >= 2 * least or xxh32_intdigest(test.encode()) % (size // 3) < len(line)
        ):
            yield first, test, batch
            batch = []
    if batch:
        yield first, test, batch
