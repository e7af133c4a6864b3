"""Hashes that name content, whatever file it came from."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from xxhash import xxh3_128

_WORTH_REMEMBERING = 20_000  # bytes


def canonical(data: Any) -> bytes:
    return json.dumps(data, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()


def digest_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest(data: Any) -> str:
    return digest_bytes(canonical(data))


def rounded(data: Any) -> Any:
    """For comparing figures. The last digits of a sum differ between processors."""
    if isinstance(data, dict):
        return {key: rounded(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return list(map(rounded, data))
    return round(data, 9) if isinstance(data, float) else data


_hashed: dict[tuple[object, ...], str] | None = None


@contextmanager
def hashing_files_once() -> Iterator[None]:
    """Within one command, a file that has been hashed and not touched since is not read again."""
    global _hashed
    _hashed = {}
    try:
        yield
    finally:
        _hashed = None


def file_digest(path: str | os.PathLike[str]) -> str:
    return _of_file(path, hashlib.sha256)


def file_checksum(path: str | os.PathLike[str]) -> str:
    """Tells that a file has changed, several times as fast. Unlike a digest it is never put on record."""
    return _of_file(path, xxh3_128)


def _of_file(path: str | os.PathLike[str], algorithm: Any) -> str:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - pathlib doubles the time for small files
        status = os.fstat(file.fileno())
        if status.st_size < _WORTH_REMEMBERING:
            return str(algorithm(file.readall()).hexdigest())
        known = {} if _hashed is None else _hashed
        key = algorithm, status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if key not in known:
            known[key] = hashlib.file_digest(file, algorithm).hexdigest()
        return known[key]
