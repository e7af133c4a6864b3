"""Text from the owner's files: UTF-8 or UTF-16, gzipped or not, with one kind of line end."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from rankpress.model.problems import ContentError, Place, Problem

MAX_ROW = 64_000_000  # characters
MAX_DEPTH = 50
GITHUB_MAX_BYTES = 100 * 2**20  # of a file in a repository
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_SURROGATE = re.compile("[\ud800-\udfff]")


def refusal(path: Path | str, line: int, what: str, fix: str) -> ContentError:
    return ContentError(Problem(Place(str(path), line), what, fix))


def row_too_long(path: Path | str, line: int) -> ContentError:
    what = f"this row is past the limit of {MAX_ROW // 10**6} MB."
    return refusal(path, line, what, "Shorten it, or look for a missing quote or line break.")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """What can go wrong with any file, as a problem of that file."""
    try:
        yield
    except UnicodeDecodeError:
        fix = 'Save it as UTF-8. In Excel choose xlsx or "CSV UTF-8", not "CSV".'
        raise refusal(path, _undecodable_line(path), "this is not UTF-8 text.", fix) from None
    except (gzip.BadGzipFile, zlib.error, EOFError):
        fix = "Copy or compress it again."
        raise refusal(path, 0, "this gzip file is damaged or cut off.", fix) from None
    except MemoryError:
        raise refusal(path, 0, "there is not enough memory to read this.", "Split it up.") from None
    except OSError as error:
        what = f"this cannot be read: {error.strerror or error}."
        raise refusal(path, 0, what, "Check that it is a file, and that you may read it.") from None


def format_suffix(path: Path) -> str:
    """.jsonl for both runs.jsonl and runs.JSONL.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def refuse_lfs_pointer(path: Path) -> None:
    with reading(path), path.open("rb") as file:
        if file.read(len(_LFS_POINTER)) == _LFS_POINTER:
            fix = "Run: git lfs pull. In a workflow, give actions/checkout the option lfs: true."
            raise refusal(path, 0, "this is a Git LFS pointer, and not the file that it stands for.", fix)


def _open_text(path: Path, errors: str = "strict") -> IO[str]:
    """UTF-16 is known by its byte order mark, which PowerShell and Excel write."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rb") as start:
        is_utf16 = start.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    file: IO[str] = opener(path, "rt", encoding="utf-16" if is_utf16 else "utf-8-sig", errors=errors)
    return file


def _undecodable_line(path: Path) -> int:
    number = 1
    with suppress(UnicodeError, OSError, zlib.error, EOFError), _open_text(path, "surrogateescape") as file:
        while chunk := file.read(1 << 20):
            if found := _SURROGATE.search(chunk):
                return number + chunk.count("\n", 0, found.start())
            number += chunk.count("\n")
    return number


def read_whole(path: Path, limit: int, kind: str, fix: str) -> str:
    """The text of a file that cannot be streamed. The limit holds for a gzipped file's content too."""
    with reading(path), _open_text(path) as file:
        if path.stat().st_size <= limit and len(text := file.read(limit + 1)) <= limit:
            return text
    raise refusal(path, 0, f"this is past the limit of {limit // 10**6:,} MB for {kind}.", fix)


def read_text(path: Path) -> str:
    with reading(path), _open_text(path) as file:
        return file.read()


def read_lines(path: Path) -> Iterator[str]:
    """A line past MAX_ROW comes cut off one character after it, for the caller to refuse."""
    with reading(path), _open_text(path) as file:
        yield from iter(partial(file.readline, MAX_ROW + 1), "")


def well_formed(text: str) -> str:
    """JSON can spell half a character, as when a stream was cut inside an emoji. UTF-8 cannot hold one."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text
