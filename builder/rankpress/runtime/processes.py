"""Spreading work over processes."""

import gc
import multiprocessing
import os
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, TypeVar

from rankpress.model.problems import ContentError, Place, Problem

A = TypeVar("A")
B = TypeVar("B")
_MOST_FORKS = 6
_function: Callable[[Any], Any] | None = None  # set only in a worker


def cores() -> int:
    """A worker starts no workers of its own."""
    if _function:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def can_fork() -> bool:
    """A fork starts at once, but hangs where another thread was at work: such as that of `serve`."""
    return len(list(Path("/proc/self/task").glob("*"))) == 1


def in_processes(function: Callable[[A], B], items: Iterable[A], count: int, fork: bool) -> Iterator[B]:
    """As `map`. Each process gets `function` once: a fork without pickling."""
    context = multiprocessing.get_context("fork" if fork else "spawn")
    with (
        tempfile.TemporaryDirectory(prefix="rankpress-") as folder,
        ProcessPoolExecutor(count, context, _start, (function, folder, gc.get_threshold())) as pool,
    ):
        try:
            yield from pool.map(_call, items)
        except BrokenProcessPool:
            fix = "See that there is enough memory, and that no Python rule ends its process."
            raise ContentError(Problem(Place("rankpress"), "a process died while it worked.", fix)) from None


def side_by_side(function: Callable[[A], B], items: Sequence[A], worth_it: bool) -> Iterator[B]:
    """As `map`, in forks where possible. So all that `function` does must be in its result or on the disk."""
    if not (worth_it and cores() > 1 and can_fork()):
        return map(function, items)
    count = min(cores(), len(items), _MOST_FORKS)
    return in_processes(lambda at: function(items[at]), range(len(items)), count, fork=True)


def _call(item: Any) -> Any:
    return _function and _function(item)


def _start(function: Callable[[Any], Any], folder: str, thresholds: tuple[int, int, int]) -> None:
    global _function
    _function = function
    tempfile.tempdir = folder  # a forked process ends without tidying up
    gc.set_threshold(*thresholds)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    """Otherwise the workers of a killed build would wait for jobs for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
