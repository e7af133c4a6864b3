"""The process that runs notes' queries. It is handed files of published rows, and can open no other.

DuckDB's own limit of memory does not cover a single huge value, and it cannot interrupt every function.
"""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from math import inf, isfinite
from threading import Thread
from typing import Any

from rankpress.content.contained_process import requests, serve

MOST_BYTES = 2 << 30
MOST_ROWS = 10_000
MOST_COLUMNS = 50
MOST_CHARS = 5_000_000
OUT_OF_TIME = 75  # the exit code

# With one thread, sums are added and rows come in the same order on every machine.
_CONFIG: dict[str, Any] = {
    "threads": 1,
    "memory_limit": f"{MOST_BYTES // 2}B",
    "temp_directory": "",
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
_WHOLE = {
    f"{sign}{size}" for sign in ("", "u") for size in ("tinyint", "smallint", "integer", "bigint", "hugeint")
}
_deadline = [inf]


def _replies() -> Iterator[tuple[str, Any]]:
    """("rows", (names, kinds, rows)), ("error", DuckDB's message) or ("limit", which)."""
    import duckdb

    for seconds, *request in requests():
        _deadline[0] = time.process_time() + seconds
        try:
            with duckdb.connect(config=_CONFIG) as database:
                reply = _run(database, *request)
        except (duckdb.OutOfMemoryException, MemoryError):
            reply = "limit", "memory"
        except duckdb.Error as error:
            reply = "error", str(error)
        _deadline[0] = inf
        yield reply


def _run(database: Any, sql: str, files: Mapping[str, Sequence[str]], is_unordered: bool) -> tuple[str, Any]:
    for view, paths in files.items():
        database.read_parquet(list(paths), union_by_name=True, hive_partitioning=False).create_view(view)
    database.execute("SET allowed_paths = ?", [[path for paths in files.values() for path in paths]])
    database.execute(
        "SET TimeZone = 'UTC'; SET enable_external_access = false; SET lock_configuration = true"
    )
    database.execute(f"DESCRIBE {sql}").fetchall()  # unlike a relation, this names the line of an error
    relation = database.sql(sql)
    names, types = relation.columns, [each.id for each in relation.types]
    if len(names) > MOST_COLUMNS:
        return "limit", "columns"
    kinds, selected = zip(*(_column(f"#{at}", kind) for at, kind in enumerate(types, 1)), strict=True)
    relation = relation.order("ALL") if is_unordered else relation
    found = relation.project(", ".join(selected)).limit(MOST_ROWS + 1).fetchall()
    if len(found) > MOST_ROWS:
        return "limit", "rows"
    if sum(len(cell) for row in found for cell in row if isinstance(cell, str)) > MOST_CHARS:
        return "limit", "text"
    rows = [
        [None if isinstance(cell, float) and not isfinite(cell) else cell for cell in row] for row in found
    ]
    return "rows", (names, kinds, rows)


def _column(position: str, kind: str) -> tuple[str, str]:
    """What a column is to readers, and the SQL that makes numbers or texts of it."""
    if kind in _WHOLE:
        return "number", position
    if kind in ("float", "double", "decimal"):
        return "number", f"{position}::VARCHAR::DOUBLE"
    if kind == "list":
        return "text", f"array_to_string({position}::VARCHAR[], ', ')"
    return "date" if kind.startswith(("date", "timestamp")) else "text", f"{position}::VARCHAR"


def _watch() -> None:
    while time.process_time() < _deadline[0]:
        time.sleep(0.1)
    os._exit(OUT_OF_TIME)


if __name__ == "__main__":
    Thread(target=_watch, daemon=True).start()
    serve(_replies(), MOST_BYTES)
