"""Tables in Parquet files, written and read by column name.

A column that holds only its default is left out of the file and of its hash, and a column that a file lacks
reads as its default. So a new optional column changes no old hash and needs no new format.

Whole files go through Arrow, which takes a fifth of DuckDB's time for a small one. Queries are DuckDB's.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from arro3.core import Array, DataType, RecordBatch
from arro3.io import read_parquet, write_parquet
from pydantic_core import to_json

from rankpress.model.board import ALL_TESTS, TestRange
from rankpress.record.store import NOWHERE, PART_BYTES, Store, name_of

if TYPE_CHECKING:
    import duckdb

Values = Mapping[str, Sequence[Any]]  # by column

OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}

_SELECT = """SELECT {columns} FROM (
    SELECT {empty} WHERE false UNION ALL BY NAME
    SELECT *, file_index::BIGINT AS place
    FROM read_parquet({files}, union_by_name = true, hive_partitioning = false)
)"""

_RANGE = """
    SELECT COLUMNS('^({columns})$') FROM read_parquet($path, hive_partitioning = false)
    WHERE test >= $start AND (test < $end OR $end IS NULL)
"""
_WORTH_PACKING = 4096  # bytes. For less, setting zstd up for each column takes most of the time
_TYPES = {
    "VARCHAR": DataType.string(),
    "BIGINT": DataType.int64(),
    "DOUBLE": DataType.float64(),
    "BOOLEAN": DataType.bool(),
}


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


def literally(path: Path) -> str:
    """DuckDB takes every path for a glob."""
    return "".join(f"[{char}]" if char in "*?[" else char for char in str(path))


@dataclass(frozen=True, eq=False)
class Table:
    columns: Mapping[str, Column]  # the first is always written

    def select(self, *names: str, files: str = "?") -> str:
        """A query of these columns, or of all. `files` is SQL for the list of paths, each made `literally`.

        The name `place` gives the position of each row's file in that list.
        """
        empty = ", ".join(f'NULL::{column.type} AS "{name}"' for name, column in self.columns.items())
        return _SELECT.format(
            columns=", ".join(map(self._read, names or self.columns)), empty=empty, files=files
        )

    def read(self, paths: Sequence[Path], *names: str, tests: TestRange = ALL_TESTS) -> list[Any]:
        """Rows of the named columns, in that order."""
        names = names or tuple(self.columns)
        values = self.read_columns(paths, *names, tests=tests)
        return list(zip(*map(values.__getitem__, names), strict=True))

    def read_columns(
        self, paths: Sequence[Path], *names: str, tests: TestRange = ALL_TESTS
    ) -> dict[str, list[Any]]:
        columns: dict[str, list[Any]] = {name: [] for name in names or self.columns}
        for path in paths:
            for name, values in self.read_values(path, *names, tests=tests).items():
                columns[name] += values
        return columns

    def read_values(self, path: Path, *names: str, tests: TestRange = ALL_TESTS) -> Values:
        """The named columns of one file, or all."""
        names = names or tuple(self.columns)
        wanted = next(iter(self.columns)), *names
        found: dict[str, Any]
        if tests == ALL_TESTS:
            stored = read_parquet(path).read_all()
            found = {name: stored[name].to_pylist() for name in stored.column_names if name in wanted}
        else:
            query = _RANGE.format(columns="|".join(wanted))
            rows = database().execute(query, {"path": literally(path), **tests._asdict()})
            found = {name: column.tolist() for name, column in rows.fetchnumpy().items()}
        count = len(found[wanted[0]])
        return {n: found[n] if n in found else [self.columns[n].default] * count for n in names}

    def write(self, path: Path, values: Values) -> None:
        path.write_bytes(self._encoded(self._filled(values)))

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

    def _filled(self, values: Values) -> Values:
        """The columns that are stored, in their order."""
        key, *others = (name for name in self.columns if name in values)
        names = sorted(n for n in others if values[n].count(self.columns[n].default) < len(values[n]))
        return {name: values[name] for name in (key, *names)}

    def _put_part(self, store: Store, values: Values) -> str:
        """Named by its rows, since a file's bytes differ between versions of the writer."""
        filled = self._filled(values)
        name = name_of(to_json(list(filled)), to_json(zip(*filled.values(), strict=True)), suffix=".parquet")
        return store.put_part(name, lambda: self._encoded(filled))

    def _encoded(self, values: Values) -> bytes:
        columns: dict[str, Any] = {n: Array(each, _TYPES[self.columns[n].type]) for n, each in values.items()}
        rows = RecordBatch.from_pydict(columns)
        write_parquet(
            rows,
            file := BytesIO(),
            compression="zstd(2)" if rows.nbytes > _WORTH_PACKING else "uncompressed",
            dictionary_enabled=False,
            skip_arrow_metadata=True,
        )
        return file.getvalue()
