"""Work that is kept between commands, under a hash of everything that it depends on.

An entry is used only by the same code on the same libraries, and only if its bytes are intact. So reuse
never changes a result, and deleting the folder is always safe.
"""

import os
import pickle
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from xxhash import xxh3_64_digest, xxh3_128_hexdigest

from rankpress.model.digests import digest, file_checksum

T = TypeVar("T")
_PACKAGE = Path(__file__).parent.parent
_SEAL_BYTES = 8
_SPARED = "spared"


@dataclass(frozen=True)
class Cache:
    """A key is any JSON data. It needs to name neither rankpress's code nor the libraries' versions."""

    folder: Path | None = None  # None: nothing is kept or found
    writable: bool = True
    must_keep: bool = False  # raise if an entry cannot be written

    @property
    def keeps(self) -> bool:
        return self.folder is not None and self.writable

    def part(self, name: str) -> "Cache":
        """For the entries of one board, which a command may skip as a whole."""
        return replace(self, folder=self.folder and self.folder / name)

    def spare(self) -> None:
        """Makes `prune` take all entries of this part as used."""
        if self.folder and self.writable:
            with suppress(OSError):
                (self.folder / _SPARED).touch()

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

    def put_file(self, checksum: str, path: Path) -> None:
        """`checksum` is the file's `file_checksum`."""
        if self.folder and self.writable:
            with suppress(OSError):
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder / checksum).unlink(missing_ok=True)
                _link(path, self.folder / checksum)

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
        if self.folder is None:
            return
        with suppress(OSError):
            if (self.folder / _SPARED).stat().st_mtime >= before:
                return
        with suppress(OSError), os.scandir(self.folder) as entries:
            for entry in list(entries):
                with suppress(OSError):
                    if entry.is_dir():
                        self.part(entry.name).prune(before)
                        Path(entry).rmdir()
                    elif entry.stat().st_mtime < before:
                        Path(entry).unlink()


def _link(source: Path, target: Path) -> None:
    """Where the file system has hard links, the cache's files take no room beside those of the site."""
    try:
        target.hardlink_to(source)
    except OSError:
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


class Stamps(dict[Path, str]):
    """For each folder, a hash of the names, sizes and times of its files. No edit can keep the change time.

    A folder is looked at once. Whoever writes to it takes its stamp out.
    """

    def __missing__(self, top: Path) -> str:
        found = [("", top.stat())] if top.is_file() else statuses(top)
        files = sorted((name, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for name, each in found)
        return self.setdefault(top, xxh3_128_hexdigest(repr(files).encode()))


def statuses(top: Path) -> Iterator[tuple[str, os.stat_result]]:
    """Each file in a folder, with its path."""
    folders = [str(top)]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                else:
                    yield entry.path, entry.stat(follow_symlinks=False)


def _files(top: str) -> list[str]:
    found = [top] if Path(top).is_file() else []
    with suppress(OSError), os.scandir(top) as entries:
        for entry in entries:
            if entry.is_file():
                found.append(entry.path)
            elif entry.name not in ("__pycache__", ".git"):
                found += _files(entry.path)
    return sorted(found)
