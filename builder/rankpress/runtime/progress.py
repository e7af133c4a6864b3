"""Shows on one line of a terminal how far a slow step has come. Only the command line switches it on."""

import os
import sys
from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

T = TypeVar("T")
_QUIET_SECONDS = 2.0
_EVERY_SECONDS = 0.2
_CLEAR = "\r\x1b[K"


@dataclass
class _Line:
    process: int = 0  # the one that may write: a forked worker must not
    due: float = 0
    shown: bool = False


_line = _Line()


def show_progress() -> None:
    """From two seconds on, if there is a terminal. It needs no thread, which would rule out forking."""
    _line.process = os.getpid() if sys.stderr.isatty() else 0
    _line.due = monotonic() + _QUIET_SECONDS


def tracked(items: Iterable[T], title: str, total: int | None = None) -> Iterable[T]:
    """The same items. `title` says what is counted, as in: Scoring models."""
    if _line.process != os.getpid():
        return items
    return _counted(items, title, len(items) if total is None and isinstance(items, Sized) else total)


def clear_progress() -> None:
    """Before anything else is printed."""
    if _line.shown:
        _line.shown = False
        print(_CLEAR, end="", file=sys.stderr, flush=True)


def _counted(items: Iterable[T], title: str, total: int | None) -> Iterator[T]:
    start = monotonic()

    def show(done: int) -> None:
        if (now := monotonic()) >= _line.due:
            _line.due, _line.shown = now + _EVERY_SECONDS, True
            count = f"{done:,}" if total is None else f"{done:,} of {total:,}"
            if total and done and (minutes := round((now - start) * (total - done) / done / 60)):
                count += f", about {minutes:,} min left"
            print(f"{_CLEAR}{title}: {count}", end="", file=sys.stderr, flush=True)

    show(0)
    for done, item in enumerate(items, 1):
        yield item
        show(done)
