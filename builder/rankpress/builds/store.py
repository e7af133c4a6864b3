"""Files that are written once and named by the hash of their content, so that builds share them."""

import gzip
import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rankpress.model.digests import canonical, digest_bytes

if TYPE_CHECKING:
    import duckdb

Columns = Mapping[str, str]  # name to DuckDB type

RUNS: Columns = {
    "test": "VARCHAR",
    "repeat": "BIGINT",
    "output": "VARCHAR",
    "status": "VARCHAR",
    "done_reason": "VARCHAR",
    "date": "VARCHAR",
    "latency_s": "DOUBLE",
    "input_tokens": "BIGINT",
    "output_tokens": "BIGINT",
    "cost": "DOUBLE",
}
RESULTS: Columns = {
    "test": "VARCHAR",
    "repeat": "BIGINT",
    "status": "VARCHAR",
    "outcome": "VARCHAR",
    "content": "DOUBLE",
    "effective": "DOUBLE",
    "followed_format": "BOOLEAN",
    "match": "VARCHAR",
    "extracted": "VARCHAR",
    "steps": "VARCHAR",  # JSON: [[check, state, score, gate, [message id, arguments] or null], ...]
    "verdicts": "VARCHAR",  # JSON: [key, ...]
}
COVERAGE: Columns = {
    "test": "VARCHAR",
    "state": "VARCHAR",
    "quorum": "BOOLEAN",
    "models": "BIGINT",
    "mean": "DOUBLE",
    "doubt": "VARCHAR",
}
FLIPS: Columns = {
    "model": "VARCHAR",
    "test": "VARCHAR",
    "before": "DOUBLE",
    "after": "DOUBLE",
    "causes": "VARCHAR",
}

_COPY = """
    COPY (SELECT {columns} FROM read_json($source, format = 'array', records = false,
                                          columns = {{row: 'VARCHAR[]'}}, maximum_object_size = {size}))
    TO $target (FORMAT parquet, COMPRESSION zstd)
"""


@cache
def database() -> "duckdb.DuckDBPyConnection":
    """One thread, so that a file's bytes do not depend on the machine."""
    import duckdb

    return duckdb.connect(
        config={"threads": 1, "autoinstall_known_extensions": False, "autoload_known_extensions": False}
    )


def write_table(path: Path, columns: Columns, rows: bytes) -> None:
    """`rows` is a JSON array of arrays: DuckDB reads that far faster than it takes Python's values."""
    import duckdb

    source = path.with_name(f"{path.name}.json")
    source.write_bytes(rows)
    select = ", ".join(f'row[{at}]::{kind} AS "{name}"' for at, (name, kind) in enumerate(columns.items(), 1))
    try:
        query = _COPY.format(columns=select, size=min(len(rows) + 1024, 400_000_000))
        database().execute(query, {"source": literally(source), "target": str(path)})
    except duckdb.IOException as error:
        raise OSError(str(error)) from None
    except duckdb.OutOfMemoryException:
        raise MemoryError from None
    finally:
        source.unlink()


def read_table(path: Path, *columns: str) -> list[Any]:
    select = ", ".join(f'"{name}"' for name in columns) or "*"
    query = f"SELECT {select} FROM read_parquet(?, hive_partitioning = false)"
    return database().execute(query, [literally(path)]).fetchall()


def literally(path: Path) -> str:
    """DuckDB takes every path for a glob."""
    return "".join(f"[{char}]" if char in "*?[" else char for char in str(path))


@dataclass(frozen=True)
class Store:
    recorded: Path  # builds/<board>/objects
    staged: Path | None = None  # where a draft's new objects wait

    def path(self, name: str) -> Path:
        recorded = self.recorded / name
        return recorded if self.staged is None or recorded.exists() else self.staged / name

    def put_table(self, columns: Columns, rows: Sequence[Any] | bytes) -> str:
        data = rows if isinstance(rows, bytes) else canonical(rows)
        return self._put(data, ".parquet", lambda path: write_table(path, columns, data))

    def put_document(self, document: Any) -> str:
        data = canonical(document)
        return self._put(data, ".json.gz", lambda path: path.write_bytes(gzip.compress(data, 6, mtime=0)))

    def put_file(self, data: bytes) -> str:
        return self._put(data, ".gz", lambda path: path.write_bytes(gzip.compress(data, 6, mtime=0)))

    def document(self, name: str) -> Any:
        return json.loads(self.file(name))

    def file(self, name: str) -> bytes:
        return gzip.decompress(self.path(name).read_bytes())

    def _put(self, content: bytes, suffix: str, write: Callable[[Path], object]) -> str:
        name = digest_bytes(content)[:32] + suffix
        if not (path := self.path(name)).exists():
            # Two workers may come with the same object.
            write(partial := path.with_name(f"{name}.{os.getpid()}"))
            partial.replace(path)
        return name
