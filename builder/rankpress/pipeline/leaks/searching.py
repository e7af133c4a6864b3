"""Searches the files of a site for many texts at once, in every encoding in which a text gets there.

All is compared as JSON without case, spacing and backslashes. Most of a site is JSON, and needs no parsing.
"""

import csv
import io
import json
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from deflate import DeflateError, gzip_decompress
from pydantic_core import to_json

from rankpress.record.parquet_files import database, literally

SEARCHED = ".html", ".xml", ".svg", ".json", ".jsonl", ".csv", ".txt", ".md", ".gz", ".parquet"
SHORTEST = 16  # bytes that a text must have left once it is folded

_LOWER = bytes(range(256)).lower()
_CLIPPED, _SHORTEST_CLIPPED = '…"'.encode(), 100
_CELLS = f"""
    SELECT list_filter(list(DISTINCT COLUMNS(*))::VARCHAR[], lambda text: length(text) >= {SHORTEST})
    FROM read_parquet($1, hive_partitioning = false)
"""
_INLINE = "em", "strong", "b", "i", "code", "mark", "ins", "del"
_SHOWN = (
    "//text()[not(parent::style or parent::script[not(contains(@type, 'json'))])]"
    " | //@*[contains(' title alt content value aria-label ', concat(' ', name(), ' '))"
    " or starts-with(name(), 'data-')]"
)


def _as_lines(values: Iterable[object]) -> bytes:
    return b"\n".join(map(to_json, values))


def folded(lines: bytes) -> bytes:
    """The same however often a text has been escaped."""
    if not lines.isascii():
        lines = lines.decode(errors="replace").casefold().encode()
    if b"\\" in lines:
        lines = lines.lower().replace(b"\\n", b"").replace(b"\\t", b"").replace(b"\\r", b"")
    return lines.translate(_LOWER, b" \\")


def folded_each(values: Iterable[object]) -> list[bytes]:
    """As `folded` gives them. A text comes without the quotes around it."""
    return [line[1:-1] for line in folded(_as_lines(values)).splitlines()]


def lines_of(path: Path) -> bytes:
    """A line of JSON for each row or each text of the file."""
    data = _unpacked(path)
    return data if path.name.endswith(".jsonl.gz") and data.startswith(b'{"') else _as_lines(texts_of(path))


def texts_of(path: Path) -> Iterator[str]:
    """All that a reader can get out of it. A file that is not what it says is taken as plain text."""
    data = _unpacked(path)
    text = data.decode(errors="replace")
    found: Any = text
    with suppress(ValueError, RecursionError, csv.Error, SyntaxError):
        if path.suffix == ".parquet":
            found = _cells(path)
        elif path.suffix in (".html", ".xml", ".svg"):
            found = _shown(text)
        elif path.suffix == ".csv":
            found = list(csv.reader(io.StringIO(text, newline="")))
        elif path.suffix == ".json":
            found = json.loads(text)
        elif ".jsonl" in path.suffixes:
            found = [json.loads(line) for line in data.splitlines()]
    return _inside(found, has_markup=path.suffix in (".json", ".xml"))


def _unpacked(path: Path) -> bytes:
    data = b"" if path.suffix == ".parquet" else path.read_bytes()
    with suppress(DeflateError, ValueError, zlib.error):
        return bytes(gzip_decompress(data)) if path.suffix == ".gz" else data
    return data


def _cells(path: Path) -> list[Any]:
    import duckdb

    with suppress(duckdb.Error):
        return database().execute(_CELLS, [literally(path)]).fetchall()
    return []


def _shown(markup: str) -> list[str]:
    from lxml import etree

    root = etree.fromstring(markup.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    if root is None:
        return []
    texts: Any = root.xpath(_SHOWN, smart_strings=False)
    etree.strip_tags(root, *_INLINE)
    joined = ("".join(each.itertext()) for each in root.iter("p", "li", "td", "pre") if not len(each))
    return list({*texts, *joined})


def _inside(value: object, has_markup: bool) -> Iterator[str]:
    """Feeds, the search index and the pages of old builds hold HTML, and any text may be JSON."""
    if isinstance(value, dict | list | tuple):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _inside(item, has_markup)
    elif isinstance(value, str) and len(value) >= SHORTEST:
        text, inner = value.encode(errors="replace").decode(), None
        if text.lstrip().startswith("<") and (has_markup or ' class="rp-' in text):
            yield from _inside(_shown(text), False)
            return
        if text[0] in "[{" and "\\" in text:
            with suppress(ValueError, RecursionError):
                inner = json.loads(text)
        yield text
        yield from _inside(list(inner.values()) if isinstance(inner, dict) else inner, False)


class Needles:
    """Folded texts. Wherever one stands, some of its first bytes lie at a multiple of the word size."""

    def __init__(self, needles: Iterable[bytes]) -> None:
        self._sorted = sorted(needles)
        self._prefix: list[int] = []  # for each: the place of the longest other one that it starts with
        for at, needle in enumerate(self._sorted):
            other = at - 1
            while other >= 0 and not needle.startswith(self._sorted[other]):
                other = self._prefix[other]
            self._prefix.append(other)
        long, short = [n for n in self._sorted if len(n) >= 40], [n for n in self._sorted if len(n) < 40]
        self._sieves = [_Sieve(*each) for each in ((long, 8, 4), (short, 4, 3)) if each[0]]

    def found_in(self, lines: bytes) -> Iterator[tuple[int, bytes]]:
        """Each with its position. `lines` are folded."""
        for start in {start for sieve in self._sieves for start in sieve.starts(lines)}:
            end = lines.find(b"\n", start)
            rest = lines[start:end] if end >= 0 else lines[start:]
            at = bisect_right(self._sorted, rest) - 1
            while at >= 0:
                if rest.startswith(self._sorted[at]):
                    yield start, self._sorted[at]
                at = self._prefix[at]

    def clipped_in(self, lines: bytes) -> Iterator[tuple[str, bytes, bytes]]:
        """Each text that ends in … and starts a needle, that start, and the needle. `lines`: unfolded."""
        for before in lines.split(_CLIPPED)[:-1]:
            start = before.rfind(b'"')
            while before.endswith(b"\\", 0, max(start, 0)):
                start = before.rfind(b'"', 0, start)
            if len(part := folded(before[start + 1 :])) >= _SHORTEST_CLIPPED:
                after = bisect_right(self._sorted, part)
                if after < len(self._sorted) and self._sorted[after].startswith(part):
                    with suppress(ValueError):
                        yield json.loads(before[start:] + _CLIPPED), part, self._sorted[after]

    def among(self, values: Iterable[object]) -> Iterator[tuple[int, bytes]]:
        """Each with the place of a value that holds it."""
        lines = folded(_as_lines(values))
        ends = list(accumulate(len(line) + 1 for line in lines.split(b"\n")))
        return ((bisect_right(ends, start), needle) for start, needle in self.found_in(lines))


class _Sieve:
    """Looks at one position in `size`, and so is several times as fast as an automaton."""

    def __init__(self, needles: list[bytes], size: int, words: int) -> None:
        self._size, self._words, width = size, words, size * (words + 1)
        heads = np.array(needles, dtype=f"S{width}").view(np.uint8).reshape(-1, width)
        windows = (np.ascontiguousarray(heads[:, shift : shift + size * words]) for shift in range(size))
        hashes = np.concatenate([self._hashes(window.tobytes())[::words] for window in windows])
        self._known, places = np.unique(hashes, return_inverse=True)
        self._shifts = np.zeros(len(self._known), np.uint8)  # a bit for each offset in a needle that has it
        np.bitwise_or.at(self._shifts, places, np.repeat(1 << np.arange(size, dtype=np.uint8), len(needles)))
        self._unused_bits = np.uint64(64 - min(len(self._known).bit_length() + 5, 26))
        self._filter = np.zeros(1 << 64 - int(self._unused_bits), bool)
        self._filter[self._known >> self._unused_bits] = True

    def starts(self, data: bytes) -> list[int]:
        """The positions at which a needle may start."""
        hashes = self._hashes(data)
        words = np.flatnonzero(self._filter[(hashes >> self._unused_bits).view(np.int64)])
        places = np.searchsorted(self._known, hashes[words]) % len(self._known)
        shifts = np.where(self._known[places] == hashes[words], self._shifts[places], 0)
        hits, shift = np.nonzero(np.unpackbits(shifts[:, None], axis=1, bitorder="little"))
        starts = words[hits] * self._size - shift
        return list(starts[starts >= 0].tolist())

    def _hashes(self, data: bytes) -> Any:
        words = np.frombuffer(data, f"<u{self._size}", len(data) // self._size)
        count = max(len(words) - self._words + 1, 0)
        hashes = np.zeros(count, np.uint64)
        for at in range(self._words):
            hashes += words[at : at + count]
            hashes *= np.uint64(0x9E3779B97F4A7C15)
        return hashes
