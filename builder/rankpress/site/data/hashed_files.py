"""A folder of files that are named by their hash, so that builds share them and commands reuse them."""

import gzip
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from os.path import normpath
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from deflate import gzip_compress
from pydantic_core import from_json, to_json
from xxhash import xxh32_intdigest

from rankpress.model.digests import digest_bytes
from rankpress.runtime.cache import Cache

T = TypeVar("T")
Row = dict[str, Any]

_LOOKUP_BYTES = 200_000  # of a chunk, before compression
_TABLE_ROWS = 5_000
_NAME_LENGTH = 20


class Chunk(NamedTuple):
    """Rows sorted by test. The repeats of one test may run on into the next chunk."""

    first: str
    last: str
    name: str


class HashedFiles:
    def __init__(self, folder: Path, cache: Cache, language: str) -> None:
        self._folder, self._cache, self._language = folder, cache, language
        self._known: dict[Hashable, tuple[Any, set[str]]] = {}  # a value, and the files that it names
        self._files: dict[str, tuple[str, int]] = {}  # by name: kind and bytes
        self._kept: dict[str, str] = {}  # the checksums of those that the cache holds too
        self._written: set[str] = set()  # the files of the value that is being made

    @property
    def sizes(self) -> dict[str, int]:
        """Bytes written, by kind."""
        sizes: dict[str, int] = {}
        for kind, size in self._files.values():
            sizes[kind] = sizes.get(kind, 0) + size
        return sizes

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """For work that depends only on stored objects, which many builds share: put their names in `key`."""
        outer = self._written
        if key not in self._known:
            self._written = set()
            try:
                self._known[key] = make(), self._written
            finally:
                self._written = outer
        made: T
        made, names = self._known[key]
        outer.update(names)
        return made

    def put_file(self, data: bytes, suffix: str, kind: str) -> str:
        return self.put_named(digest_bytes(data)[:_NAME_LENGTH] + suffix, data, kind)

    def put_named(self, name: str, data: bytes, kind: str) -> str:
        """`name` is a path from this folder."""
        if name not in self._files:
            path = self._path(name)
            if not self._files or "/" in name:
                self._folder.mkdir(parents=True, exist_ok=True)
                path.parent.mkdir(exist_ok=True)
            self._files[name] = kind, path.write_bytes(data)
        self._written.add(name)
        return name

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

    def _cached(self, key: str, make: Callable[[], T]) -> T:
        """`key` names all that decides the bytes, except for the language and the code."""
        whole = ["site data", self._language, key]

        def reuse() -> T:
            value: T
            if stored := self._cache.get(whole):
                value, files = stored
                if all(self._restore(*file) for file in files):
                    return value
            value = make()
            if self._cache.folder and self._cache.writable:
                for name in self._written - self._kept.keys():
                    self._kept[name] = self._cache.put_file(self._path(name))
                files = [(name, *self._files[name], self._kept[name]) for name in self._written]
                self._cache.put(whole, (value, files))
            return value

        return self.once(key, reuse)

    def _path(self, name: str) -> Path:
        return Path(normpath(self._folder / name)) if "/" in name else self._folder / name

    def _restore(self, name: str, kind: str, size: int, checksum: str) -> bool:
        """False if the cache has lost the file."""
        if name not in self._files:
            if not self._cache.get_file(checksum, self._path(name)):
                return False
            self._files[name], self._kept[name] = (kind, size), checksum
        elif name not in self._kept:
            self._kept[name] = self._cache.put_file(self._path(name))
        self._written.add(name)
        return True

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
