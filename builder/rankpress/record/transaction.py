"""Putting drafts on record, so that a kill or a full disk at any moment leaves no half of a build."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rankpress.model.layout import BUILDS, WORK
from rankpress.record.build import Build
from rankpress.record.format2 import OBJECTS
from rankpress.record.history import (
    ATTRIBUTES,
    NO_CONVERSION,
    UNFINISHED,
    open_history,
    recorded_boards,
    unused_objects,
)
from rankpress.runtime.progress import tracked

_SYNCS_AT_ONCE = 16


@contextmanager
def locked(name: str, waiting: Callable[[], None]) -> Iterator[Path]:
    """Hold a lock of the site, and give an empty folder on the site's own disk."""
    WORK.mkdir(exist_ok=True)
    (WORK / ".gitignore").write_text("*\n")
    lock = FileLock(WORK / f"{name}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        waiting()
        lock.acquire()
    scratch = (WORK / name).absolute()
    try:
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()


def discard_unfinished() -> None:
    """Take out what an interrupted build had put in. Only under the lock."""
    for board in recorded_boards():
        folder = BUILDS / board
        if (folder / UNFINISHED).exists():
            for path in unused_objects(folder, open_history(board)):
                path.unlink()
            shutil.rmtree(folder / UNFINISHED)
        for empty in (folder / OBJECTS, folder):
            with suppress(OSError):
                empty.rmdir()
    if BUILDS.exists() and not recorded_boards():
        ATTRIBUTES.unlink(missing_ok=True)
        with suppress(OSError):
            BUILDS.rmdir()


def record(drafts: Sequence[Build]) -> None:
    """Everything that needs room comes first. Then each build appears by one rename."""
    try:
        for draft in tracked(drafts, "Recording"):
            _move_in(draft)
    except BaseException:
        discard_unfinished()
        raise
    for draft in drafts:
        (BUILDS / draft.board / UNFINISHED).rename(BUILDS / draft.board / str(draft.number))


def _move_in(draft: Build) -> None:
    folder = BUILDS / draft.board
    # This folder comes first: it marks objects that no build uses as ours to take out again.
    (folder / UNFINISHED).mkdir(parents=True)
    (folder / OBJECTS).mkdir(exist_ok=True)
    if not (ATTRIBUTES.exists() and ATTRIBUTES.read_bytes() == NO_CONVERSION):
        ATTRIBUTES.write_bytes(NO_CONVERSION)
    staged = draft.store.staged.iterdir() if draft.store.staged else ()
    written = [
        shutil.move(path, f"{folder}/{name}")
        for path in staged
        if (name := f"{OBJECTS}/{path.name}") in draft.manifest.files
    ]
    written += [
        shutil.copyfile(path, folder / UNFINISHED / path.name) for path in sorted(draft.folder.iterdir())
    ]
    # Side by side, the disk commits many files at a time.
    with ThreadPoolExecutor(_SYNCS_AT_ONCE) as pool:
        list(pool.map(_sync, (written[at::_SYNCS_AT_ONCE] for at in range(_SYNCS_AT_ONCE))))


def _sync(paths: Sequence[Path | str]) -> None:
    for path in paths:
        with open(path, "rb+", buffering=0) as file:  # noqa: PTH123 (many files)
            os.fsync(file.fileno())
