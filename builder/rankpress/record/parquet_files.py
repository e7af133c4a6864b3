"""Tables in Parquet files, written and read by column name.

A column that holds only its default is left out of the file and of its hash, and a column that a file lacks
reads as its default. So a new optional column changes no old hash and needs no new format.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic_core import to_json

from rankpress.model.board import ALL_TESTS, TestRange
from rankpress.record.store import NOWHERE, PART_BYTES, Store

if TYPE_CHECKING:
    import duckdb

Values = Mapping[str, Sequence[Any]]  # by column

OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}

_COPY = (
    "COPY (SELECT {columns} FROM {rows}) TO $target (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 2)"
)
_FROM_TEXT = """(SELECT unnest(from_json($source, '[["VARCHAR"]]')) AS row)"""
_FROM_FILE = """
    read_json($source, format = 'array', records = false, columns = {{row: 'VARCHAR[]'}},
              maximum_object_size = {size})
"""
_FILE_BYTES = 200_000  # from here on, a file is the quicker way to hand rows over
_SELECT = """SELECT {columns} FROM (
    SELECT {empty} WHERE false UNION ALL BY NAME
    SELECT *, file_index::BIGINT AS place
    FROM read_parquet({files}, union_by_name = true, hive_partitioning = false, filename = 'file')
)"""


_READ = """
    SELECT COLUMNS('^({columns})$') FROM read_parquet($path, hive_partitioning = false) {where}
"""


class Column(NamedTuple):
    type: str  # DuckDB's
    default: str | int | None = None


@cache
def database() -> "duckdb.DuckDBPyConnection":
    """No threads of its own: so a file's bytes do not depend on the machine, and the process can fork."""
    import duckdb

    return duckdb.connect(
        config=OFFLINE | {"threads": 1, "async_threads": 0, "enable_external_file_cache": False}
    )


@cache
def for_scans() -> "duckdb.DuckDBPyConnection":
    """For queries without a filter or a join. On a small file, optimising takes longer than reading."""
    return database().cursor().execute("PRAGMA disable_optimizer")


def literally(path: Path) -> str:
    """DuckDB takes every path for a glob."""
    return "".join(f"[{char}]" if char in "*?[" else char for char in str(path))


@dataclass(frozen=True, eq=False)
class Table:
    columns: Mapping[str, Column]  # the first is always written

    def select(self, *names: str, files: str = "?") -> str:
        """A query of these columns, or of all. `files` is SQL for the list of paths, each made `literally`.

        The name `file` gives each row's path, and `place` its position in the list.
        """
        empty = ", ".join(f'NULL::{column.type} AS "{name}"' for name, column in self.columns.items())
        return _SELECT.format(
            columns=", ".join(map(self._read, names or self.columns)), empty=empty, files=files
        )

    def read(self, paths: Sequence[Path], *names: str, tests: TestRange = ALL_TESTS) -> list[Any]:
        """Rows of the named columns, in that order."""
        names = names or tuple(self.columns)
        parts = (self.read_values(path, *names, tests=tests) for path in paths)
        return [row for part in parts for row in zip(*map(part.__getitem__, names), strict=True)]

    def read_values(self, path: Path, *names: str, tests: TestRange = ALL_TESTS) -> Values:
        """The named columns of one file, or all."""
        names = names or tuple(self.columns)
        bounds = {} if tests == ALL_TESTS else tests._asdict()
        where = "WHERE test >= $start AND (test < $end OR $end IS NULL)" if bounds else ""
        query = _READ.format(columns="|".join([next(iter(self.columns)), *names]), where=where)
        rows = (database() if bounds else for_scans()).execute(query, {"path": literally(path), **bounds})
        found = {name: column.tolist() for name, column in rows.fetchnumpy().items()}
        count = len(next(iter(found.values())))
        return {n: found[n] if n in found else [self.columns[n].default] * count for n in names}

    def read_together(self, paths: Sequence[Path]) -> dict[Path, Values]:
        """In one query, since opening a small file costs more than its rows do. An empty file is left out."""
        rows = for_scans().execute(self.select("place", *self.columns), [list(map(literally, paths))])
        return {
            paths[place]: dict(zip(self.columns, list(zip(*own, strict=True))[1:], strict=True))
            for place, own in groupby(rows.fetchall(), itemgetter(0))
        }

    def write(self, path: Path, values: Values) -> None:
        self._write(path, *self._encoded(values))

    def put(self, store: Store, values: Values) -> str:
        """The name of the object."""
        return store.joined(self.put_parts(store, values))

    def put_parts(self, store: Store, values: Values) -> list[str]:
        return [self._put_part(store, part) for part in self._parts(values)]

    def digest(self, values: Values) -> str:
        """The name that `put` would give."""
        return self.put(NOWHERE, values)

    def _read(self, name: str) -> str:
        default = self.columns[name].default if name in self.columns else None
        return f'"{name}"' if default is None else f'coalesce("{name}", {default!r}) AS "{name}"'

    def _parts(self, values: Values) -> Iterator[Values]:
        count = len(next(iter(values.values())))
        texts = (column for name, column in values.items() if self.columns[name].type == "VARCHAR")
        # Three bytes a character is the worst that compression leaves of any script.
        size = 100 * count + 3 * sum(sum(map(len, filter(None, column))) for column in texts)
        if size <= PART_BYTES or count == 1:
            yield values
            return
        for half in (slice(count // 2), slice(count // 2, None)):
            yield from self._parts({name: column[half] for name, column in values.items()})

    def _encoded(self, values: Values) -> tuple[list[str], bytes]:
        key, *others = (name for name in self.columns if name in values)
        names = [key, *sorted(n for n in others if values[n].count(self.columns[n].default) < len(values[n]))]
        return names, to_json(list(zip(*(values[name] for name in names), strict=True)))

    def _put_part(self, store: Store, values: Values) -> str:
        names, rows = self._encoded(values)
        return store.put_part(to_json(names) + rows, ".parquet", lambda path: self._write(path, names, rows))

    def _write(self, path: Path, names: Sequence[str], rows: bytes) -> None:
        """DuckDB reads a JSON array of arrays far faster than it takes Python's values."""
        import duckdb

        file = path.with_name(f"{path.name}.json")
        select = ", ".join(f'row[{at}]::{self.columns[n].type} AS "{n}"' for at, n in enumerate(names, 1))
        try:
            if len(rows) < _FILE_BYTES:
                origin, source = _FROM_TEXT, rows.decode()
            else:
                file.write_bytes(rows)
                origin, source = _FROM_FILE.format(size=min(len(rows) + 1024, 400_000_000)), literally(file)
            for_scans().execute(
                _COPY.format(columns=select, rows=origin), {"source": source, "target": str(path)}
            )
        except duckdb.IOException as error:
            raise OSError(str(error)) from None
        except duckdb.OutOfMemoryException:
            raise MemoryError from None
        finally:
            file.unlink(missing_ok=True)
