"""What rankpress tells the owner when something is wrong: where, what, and how to fix it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple

KeyPath = tuple[str | int, ...]


class Place(NamedTuple):
    file: str
    line: int = 0  # 0: the file as a whole

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Problem(NamedTuple):
    place: Place
    what: str
    fix: str

    def __str__(self) -> str:
        return f"{self.place}: {self.what}\n  {self.fix}"


class ContentError(Exception):
    """Problems in the content or the record. The command line prints them and exits with 1."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Source(NamedTuple):
    """Where a value was written: its first line and, if known, the lines of its parts."""

    file: str
    line: int = 1
    lines: Mapping[KeyPath, int] = {}
    prefix: KeyPath = ()

    def at(self, *path: str | int) -> Place:
        """The place of a part, or of the nearest thing around it that has a line."""
        full = self.prefix + path
        known = (self.lines.get(full[:length]) for length in range(len(full), 0, -1))
        return Place(self.file, next(filter(None, known), self.line))

    def inside(self, *path: str | int) -> "Source":
        return Source(self.file, self.line, self.lines, self.prefix + path)


@contextmanager
def collecting(problems: list[Problem]) -> Iterator[None]:
    """Note the block's problems and go on after it, so that the owner gets them all at once."""
    try:
        yield
    except ContentError as error:
        problems.extend(error.problems)


def stop_at(problems: Iterable[Problem]) -> None:
    if found := list(dict.fromkeys(problems)):
        raise ContentError(*found)


def closest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    by_folded = {name.casefold(): name for name in known}
    near = get_close_matches(word.casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[near[0]] if near else None


def suggest(word: str, known: Iterable[str]) -> str:
    """The fix for a name that does not exist."""
    names = sorted(known)
    if near := closest(word, names):
        return f"Did you mean {near}?"
    if not names:
        return "There is none yet."
    return f"Use one of: {', '.join(names[:30])}{', ...' * (len(names) > 30)}."
