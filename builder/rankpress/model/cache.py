"""Work that is kept between commands, under a hash of everything that it depends on.

An entry is used only by the same code on the same libraries, and only if its bytes are intact. So reuse
never changes a result, and deleting the folder is always safe.
"""

import os
import pickle
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from xxhash import xxh3_64_digest

from rankpress.model.digests import digest, file_checksum

T = TypeVar("T")
_PACKAGE = Path(__file__).parent.parent
_SEAL_BYTES = 8


@dataclass(frozen=True)
class Cache:
    """A key is any JSON data. It needs to name neither rankpress's code nor the libraries' versions."""

    folder: Path | None = None  # None: nothing is kept or found
    writable: bool = True
    must_keep: bool = False  # raise if an entry cannot be written

    def once(self, key: Any, make: Callable[[], T]) -> T:
        """`make` must give something that pickles, and that is not None."""
        found: T | None = self.get(key)
        if found is None:
            self.put(key, found := make())
        return found

    def get(self, key: Any) -> Any:
        """None if there is no intact entry."""
        if self.folder is None:
            return None
        path = self.folder / _name(key)
        try:
            stored = memoryview(path.read_bytes())
            if self.writable:
                os.utime(path)  # for `prune`
        except OSError:
            return None
        seal, data = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
        return pickle.loads(data) if _seal(path.name, data) == seal else None

    def put(self, key: Any, value: Any) -> None:
        if self.folder is None or not self.writable:
            return
        path, data = self.folder / _name(key), pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        # An entry that a full disk or a second writer spoils has a wrong seal.
        with suppress(*() if self.must_keep else [OSError]):
            self.folder.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                file.writelines((_seal(path.name, data), data))

    def put_file(self, path: Path) -> str:
        """Gives the checksum by which `get_file` finds it."""
        checksum = file_checksum(path)
        if self.folder and self.writable:
            with suppress(OSError):
                _link(path, self.folder / checksum)
        return checksum

    def get_file(self, checksum: str, path: Path) -> bool:
        """Puts the file at `path`. False if there is no intact one."""
        if self.folder is None:
            return False
        with suppress(OSError):
            _link(self.folder / checksum, path)
            if self.writable:
                os.utime(self.folder / checksum)
            if file_checksum(path) == checksum:
                return True
        path.unlink(missing_ok=True)
        return False

    def prune(self, before: float) -> None:
        """Delete the entries that have not been used since that time."""
        for path in self.folder.glob("*") if self.folder else ():
            with suppress(OSError):
                if path.stat().st_mtime < before:
                    path.unlink()


def _link(source: Path, target: Path) -> None:
    """Where the file system has hard links, the cache's files take no room beside those of the site."""
    try:
        target.hardlink_to(source)
    except OSError:
        target.unlink(missing_ok=True)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def _name(key: Any) -> str:
    return digest([engine_digest(), key])[:40]


def _seal(name: str, data: bytes | memoryview) -> bytes:
    """Against accidents only."""
    return xxh3_64_digest(data, int(name[:16], 16))


@cache
def engine_digest() -> str:
    """Of rankpress's own files, and of the names and versions of Python and of every installed library."""
    libraries = sorted(path.name for folder in sys.path if folder for path in Path(folder).glob("*-info"))
    return digest([sys.version, libraries, tree_digest([_PACKAGE])])


def tree_digest(tops: Iterable[Path]) -> str:
    """Of the names and the bytes of these files, and of the files in these folders."""
    hashed = sha256()
    for top in tops:
        hashed.update(b"\1")
        for path in _files(str(top)):
            hashed.update(os.fsencode(path.removeprefix(str(top))) + b"\0" + file_checksum(path).encode())
    return hashed.hexdigest()


def _files(top: str) -> list[str]:
    found = [top]
    for folder, folders, names in os.walk(top, followlinks=True):
        folders[:] = (name for name in folders if name not in ("__pycache__", ".git"))
        found += (f"{folder}{os.sep}{name}" for name in names)
    return sorted(filter(os.path.isfile, found))
