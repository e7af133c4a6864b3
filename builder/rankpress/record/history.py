"""Opening a board's builds. Every byte is checked first, so nothing reads a damaged record."""

import gzip
import json
import os
import re
import zlib
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from rankpress.model.digests import file_digest
from rankpress.model.layout import BUILDS, SEAL
from rankpress.model.problems import ContentError, Place, Problem, collecting, stop_at, suggest
from rankpress.record.build import Build
from rankpress.record.format1 import Format1Build
from rankpress.record.format2 import FORMAT, MANIFEST, OBJECTS, Manifest, seal_of
from rankpress.record.store import Store

UNFINISHED = ".unfinished"  # a build on its way in; see transaction.py
ATTRIBUTES = BUILDS / ".gitattributes"
NO_CONVERSION = b"* -text\n"
_RESTORE = "A recorded build must never change. Restore it, for example with: git restore builds"


def recorded_boards(root: Path = Path()) -> list[str]:
    return sorted(path.name for path in (root / BUILDS).glob("[!.]*") if path.is_dir())


def open_history(board: str, root: Path = Path()) -> list[Build]:
    """Build 1 first. Empty for a board that has not been built."""
    folder, attributes = root / BUILDS / board, root / ATTRIBUTES
    numbers = [int(path.name) for path in folder.glob("*") if re.fullmatch(r"[1-9][0-9]{0,4}", path.name)]
    builds: list[Build] = []
    problems: list[Problem] = []
    shared: dict[Hashable, Any] = {}
    for number in sorted(numbers):
        if number > 1 and number - 1 not in numbers:
            problems.append(_damage(folder / str(number - 1), "this build is missing."))
        with collecting(problems):
            manifest = _manifest(folder / str(number))
            kind = Format1Build if manifest.format == 1 else Build
            builds.append(kind(board, folder / str(number), manifest, Store(folder / OBJECTS), shared))
    problems += _damaged_files(folder, builds)
    if not problems and not (folder / UNFINISHED).exists():
        problems += _strays(folder, builds)
    if builds and not (attributes.is_file() and attributes.read_bytes() == NO_CONVERSION):
        problems.append(
            _damage(attributes, "this file is missing or changed, so git may convert the record.")
        )
    stop_at(problems)
    return builds


def open_build(board: str, history: Sequence[Build], number: int | None, root: Path = Path()) -> Build:
    """None is the latest."""
    if not history:
        known = recorded_boards(root)
        fix = f"{suggest(board, known)} Or run: rankpress build" if known else "Run: rankpress build"
        raise ContentError(Problem(Place(str(BUILDS)), f"the board {board} has no build.", fix))
    if number is not None and not 1 <= number <= len(history):
        fix = f"Use a number from 1 to {len(history)}."
        raise ContentError(Problem(Place(str(BUILDS / board)), f"there is no build {number}.", fix))
    return history[(number or len(history)) - 1]


def unused_objects(folder: Path, builds: Sequence[Build]) -> list[Path]:
    used = {name for build in builds for name in build.manifest.files}
    names = os.listdir(folder / OBJECTS) if (folder / OBJECTS).is_dir() else ()  # noqa: PTH208 (many files)
    return [folder / OBJECTS / n for n in sorted(names) if n[0] != "." and f"{OBJECTS}/{n}" not in used]


def _strays(folder: Path, builds: Sequence[Build]) -> Iterator[Problem]:
    strays = unused_objects(folder, builds)
    if numbers := [number for path in strays if 0 < (number := _marked(path)) <= len(builds)]:
        yield _merged(folder / str(min(numbers)))
        return
    for path in strays:
        what = f"no build uses this, so build {len(builds) + 1} seems to have been deleted."
        fix = "Restore that build. If it was never published, delete this file as well."
        yield Problem(Place(str(path)), what, fix)


def _marked(path: Path) -> int:
    """The number of the build whose marker this object is, or 0."""
    with suppress(OSError, EOFError, zlib.error), gzip.open(path) as file:
        if found := re.match(rb'\{"build":(\d+),"input"', file.read(40)):
            return int(found[1])
    return 0


def _merged(folder: Path) -> Problem:
    what = f"two branches have each recorded a build {folder.name}, and builds cannot be merged."
    fix = (
        "Keep the published one: git restore --source=origin/main --staged --worktree builds\n"
        '  See "Two builds with one number" in docs/publishing.md.'
    )
    return Problem(Place(str(folder)), what, fix)


def _manifest(folder: Path) -> Manifest:
    for name in (MANIFEST, SEAL):
        if not (folder / name).is_file():
            raise ContentError(_damage(folder / name, "this file is missing."))
    data = (folder / MANIFEST).read_bytes()
    if b"\n<<<<<<< " in data:
        raise ContentError(_merged(folder))
    damage = _damage(folder / MANIFEST, f"this file or {SEAL} beside it has been changed.")
    try:
        written = json.loads(data)
        if written["format"] > FORMAT:
            what = (
                f"this build has format {written['format']}, and this rankpress reads up to format {FORMAT}."
            )
            raise ContentError(Problem(Place(str(folder / MANIFEST)), what, "Install a newer rankpress."))
        manifest = Manifest.model_validate(written)
    except (ValueError, KeyError, TypeError):
        raise ContentError(damage) from None
    if (folder / SEAL).read_bytes() != seal_of(data) or str(manifest.number) != folder.name:
        raise ContentError(damage)
    return manifest


def _damaged_files(folder: Path, builds: Sequence[Build]) -> Iterator[Problem]:
    @cache
    def actual(name: str) -> str | None:
        try:
            return file_digest(f"{folder}/{name}")
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
            return None

    for build in builds:
        before = f"{build.number - 1}/{MANIFEST}"
        if actual(before) not in (None, build.manifest.previous):
            yield _damage(folder / before, f"this is not the build that build {build.number} followed.")
        for name, recorded in build.manifest.files.items():
            if actual(name) != recorded:
                yield _damage(
                    folder / name, "this file has been changed." if actual(name) else "this file is missing."
                )
        for path in sorted(build.folder.glob("[!.]*")):
            if (
                path.name not in (MANIFEST, SEAL)
                and f"{build.number}/{path.name}" not in build.manifest.files
            ):
                yield Problem(
                    Place(str(path)), "this file is no part of the build.", "Move it out of builds/."
                )


def _damage(path: Path, what: str) -> Problem:
    return Problem(Place(str(path)), f"the record is damaged: {what}", _RESTORE)
