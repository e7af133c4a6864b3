"""Files that are written once and named by the hash of their content, so that builds share them.

A large object is stored in parts, since git hosts refuse large files. It is then named by their list.
"""

import gzip
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from deflate import gzip_compress

from rankpress.model.problems import ContentError, Place, Problem

MAX_FILE_BYTES = 50_000_000
PART_BYTES = 45_000_000  # before compression
_PARTS = ".parts"


@dataclass(frozen=True)
class Store:
    recorded: Path  # builds/<board>/objects
    staged: Path | None = None  # where new objects wait

    def path(self, name: str) -> Path:
        if self.staged is None or os.path.exists(f"{self.recorded}/{name}"):  # noqa: PTH110 (many files)
            return self.recorded / name
        return self.staged / name

    def paths(self, *names: str) -> list[Path]:
        """The files that hold the content of these objects, in order."""
        return [self.path(part) for name in names for part in self.parts(name)]

    def parts(self, name: str) -> list[str]:
        return self.path(name).read_text(encoding="ascii").split() if name.endswith(_PARTS) else [name]

    def get(self, name: str) -> bytes:
        return b"".join(gzip.decompress(path.read_bytes()) for path in self.paths(name))

    def put(self, data: bytes, suffix: str = "") -> str:
        return self.put_pieces([data], suffix)

    def put_pieces(self, pieces: Iterable[bytes], suffix: str) -> str:
        """One object, whose content is the pieces one after the other."""
        parts = (data[at : at + PART_BYTES] for data in pieces for at in range(0, len(data) or 1, PART_BYTES))
        return self.joined([self._put_gzipped(part, suffix) for part in parts])

    def joined(self, parts: Sequence[str]) -> str:
        if len(parts) == 1:
            return parts[0]
        listing = "".join(f"{part}\n" for part in parts).encode()
        return self.put_part(name_of(listing, suffix=_PARTS), lambda: listing)

    def put_part(self, name: str, encode: Callable[[], bytes]) -> str:
        """`encode` gives the file's bytes, unless it is there already."""
        if not (path := self.path(name)).exists():
            if len(data := encode()) > MAX_FILE_BYTES:
                what = "one answer is larger than 50 MB even when compressed, so it cannot be recorded."
                raise ContentError(Problem(Place("rankpress"), what, "Shorten or remove that answer."))
            # Two workers may come with the same object.
            (partial := path.with_name(f"{name}.{os.getpid()}")).write_bytes(data)
            partial.replace(path)
        return name

    def _put_gzipped(self, data: bytes, suffix: str) -> str:
        return self.put_part(name_of(data, suffix=f"{suffix}.gz"), lambda: bytes(gzip_compress(data, 6)))


class _Nowhere(Store):
    def put_part(self, name: str, encode: Callable[[], bytes]) -> str:
        return name


NOWHERE = _Nowhere(Path())  # gives names, and writes nothing


def name_of(*content: bytes, suffix: str) -> str:
    """The content is these pieces, one after the other."""
    hashed = sha256()
    for piece in content:
        hashed.update(piece)
    return hashed.hexdigest()[:32] + suffix
