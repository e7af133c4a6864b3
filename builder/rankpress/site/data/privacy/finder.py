"""Finds any of many texts inside another, whatever the case and the spacing."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import accumulate
from typing import NamedTuple

_LONG_CHARS, _LONG_BYTES = 20, 16  # a shorter text turns up by chance
_START_BYTES = 24  # an automaton over whole answers would take gigabytes, so it holds only their starts
_CLIPPED_BYTES = 60
_UNSPACED = "\u0e00"  # Thai, and most of the scripts after it, put no space between words


class Found(NamedTuple):
    start: int  # in characters
    end: int
    key: bytes


def key_of(text: str) -> bytes:
    """The same for texts that differ only in case and spacing."""
    return text.casefold().encode(errors="replace").translate(None, b" \t\r\n")


def is_long(text: str, key: bytes) -> bool:
    return len(key) >= _LONG_BYTES and len(text.strip()) >= _LONG_CHARS


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


class Finder:
    def __init__(self, keys: Iterable[bytes] = ()) -> None:
        self._keys = sorted(keys)
        self._shortest = min(map(len, self._keys), default=0)
        self._shorter: list[int] = []  # for each key, the place of the longest other one that it starts with
        for at, key in enumerate(self._keys):
            self._shorter.append(next(self._starts_of(key, at - 1), -1))
        if self._keys:
            from ahocorasick_rs import BytesAhoCorasick, Implementation

            starts = {key[:_START_BYTES] for key in self._keys}
            self._automaton = BytesAhoCorasick(starts, implementation=Implementation.ContiguousNFA)

    def find(self, text: str) -> list[Found]:
        """None that starts or ends inside a word or a number. A text that ends in … may end inside one."""
        if not self._keys or len(whole := key_of(text)) < self._shortest:
            return []
        found = []
        for start in {at for _, at, _ in self._automaton.find_matches_as_indexes(whole, overlapping=True)}:
            rest = whole[start:]
            after = bisect_right(self._keys, rest)
            for at in self._starts_of(rest, after - 1):
                found.append((start, start + len(self._keys[at]), self._keys[at]))
            if text.endswith("…") and len(clipped := rest[: -len("…".encode())]) >= _CLIPPED_BYTES:
                at = bisect_right(self._keys, clipped)
                found += [
                    (start, len(whole), key) for key in self._keys[at : at + 1] if key.startswith(clipped)
                ]
        return list(_placed(text, whole, found)) if found else []

    def keys_in(self, texts: Iterable[str]) -> Iterator[bytes]:
        """Where a text is JSON with escapes, also those in its strings."""
        for text in texts:
            yield from (found.key for found in self.find(text))
            if text.startswith(("[", "{")) and "\\" in text:
                with suppress(ValueError, RecursionError):
                    yield from self.keys_in(strings_in(json.loads(text)))

    def _starts_of(self, text: bytes, at: int) -> Iterator[int]:
        """The places of the keys that it starts with, longest first. `at`: the last key before it."""
        while at >= 0:
            if text.startswith(self._keys[at]):
                yield at
            at = self._shorter[at]


def _placed(text: str, whole: bytes, found: list[tuple[int, int, bytes]]) -> Iterator[Found]:
    ends: list[int] = []
    for first, last, key in sorted(found):
        if last - first == len(whole):
            yield Found(0, len(text), key)
            continue
        ends = ends or list(accumulate(map(_bytes_of, text)))
        start, end = bisect_right(ends, first), bisect_right(ends, last - 1) + 1
        if is_boundary(text, start) and is_boundary(text, end):
            yield Found(start, end, key)


def is_boundary(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return not (len(pair) == 2 and pair.isalnum() and max(pair) < _UNSPACED)


@cache
def _bytes_of(char: str) -> int:
    return len(key_of(char))
