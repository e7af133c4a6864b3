"""Redacts results in SQL, and writes them as one Parquet file: for download, and for the queries of notes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from rankpress.model.board import Run
from rankpress.model.results import Result
from rankpress.record.build import Build
from rankpress.record.format2 import RESULTS
from rankpress.record.parquet_files import database, literally
from rankpress.record.result_codec import steps_from, steps_json
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.privacy import PUBLIC_FIELDS, Privacy
from rankpress.site.data.result_rows import values_of

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

RESULTS_FILE = "results.parquet"  # in the folder of its build, so that its address lasts
_STORED = f"""(
    SELECT *, $models[place + 1] AS model FROM ({RESULTS.select("place", *RESULTS.columns, files="$files")})
)"""
_JOIN = """ LEFT JOIN (SELECT unnest(from_json({rows}, '[["VARCHAR"]]')) AS row) AS {name} ON {on}"""
_FAST = "COMPRESSION zstd, COMPRESSION_LEVEL 1, DICTIONARY_SIZE_LIMIT 1000"


class ResultsQuery:
    """Gives SQL for each column. Only the exceptions are joined to the results, and most builds have none."""

    def __init__(
        self, db: "DuckDBPyConnection", results: str, build: Build, privacy: Privacy, **values: object
    ) -> None:
        """`results` is SQL for the build's stored rows, and `values` are its parameters."""
        self._db, self._privacy, self._results, self._values = db, privacy, results, values
        self.has_joins, published = False, privacy.of(build)
        withheld = [(m, test, "withheld") for m in build.manifest.models for test in published.withheld_of(m)]
        why = self.lookup(["test"], [(test, "private") for test in published.private])
        why += self.lookup(["model", "test"], withheld)
        self.hidden = f"coalesce({', '.join(why)})"
        self._shown = f"{self._results} WHERE {self.hidden} IS NULL", dict(self._values)
        self.status = f"coalesce({self.lookup(['status'], privacy.statuses.items())[0]}, status)"

    def constant(self, text: str | None) -> str:
        self._values[name := f"value{len(self._values)}"] = text
        return f"${name}::VARCHAR"

    def lookup(self, keys: Sequence[str], rows: Collection[Sequence[object]], count: int = 1) -> list[str]:
        """Each row has the keys, and then `count` values. Those come as texts, or NULL where no row fits."""
        if not rows:
            return ["NULL::VARCHAR"] * count
        name, self.has_joins = f"lookup{len(self._values)}", True
        on = " AND ".join(f"{key}::VARCHAR = {name}.row[{at}]" for at, key in enumerate(keys, 1))
        self._results += _JOIN.format(rows=self.constant(to_json(list(rows)).decode()), name=name, on=on)
        return [f"{name}.row[{len(keys) + 1 + at}]" for at in range(count)]

    def of_shown(self, columns: str) -> list[Any]:
        """Their different values, among the answers that are not hidden."""
        rows, values = self._shown
        return self._db.execute(f"SELECT {columns} FROM {rows} GROUP BY ALL", values).fetchall()

    def redacted(self, column: str, redact: Callable[[str], str]) -> str:
        texts = self.of_shown(column) if self._privacy else []
        cut = [(text, shown) for (text,) in texts if text is not None and (shown := redact(text)) != text]
        return f"coalesce({self.lookup([column], cut)[0]}, {column})"

    def unless_hidden(self, value: str) -> str:
        return f"if({self.hidden} IS NULL, {value}, NULL)"

    def write(self, columns: Mapping[str, str], path: Path, is_ordered: bool = False) -> None:
        """`is_ordered`: the stored rows are, though a join would mix them."""
        names = (name.replace('"', '""') for name in columns)
        listed = ", ".join(
            f'{value} AS "{name}"' for value, name in zip(columns.values(), names, strict=True)
        )
        order = "" if is_ordered and not self.has_joins else "ORDER BY model, test, repeat"
        query = f"COPY (SELECT {listed} FROM {self._results} {order}) TO $target (FORMAT parquet, {_FAST})"
        self._db.execute(query, self._values | {"target": str(path)})


def publish_results(data: DataFolder, build: Build, constants: Mapping[str, str | None]) -> None:
    """Each constant adds a column of one text."""
    import duckdb

    privacy, spool = data.privacy, data.scratch / f"{build.board}.parquet"

    def steps(stored: str) -> str:
        public = privacy.steps(whole := steps_from(stored))
        return stored if public == whole else steps_json(public)

    parts = [(model, path) for model in sorted(build.manifest.models) for path in build.results_paths(model)]
    models, files = [model for model, _ in parts], [literally(path) for _, path in parts]
    query = ResultsQuery(database(), _STORED, build, privacy, models=models, files=files)
    columns = {
        "model": "model",
        **{name: f'"{name}"' for name in RESULTS.columns if name in PUBLIC_FIELDS[Result]},
        "status": query.status,
        "extracted": query.unless_hidden(query.redacted("extracted", privacy.text)),
        "steps": query.unless_hidden(query.redacted("steps", steps)),
        "hidden": query.hidden,
        **_bases(query, build, privacy),
        **_figures(query, build),
        **{name: query.constant(text) for name, text in constants.items()},
    }
    try:
        query.write(columns, spool, is_ordered=True)
    except duckdb.IOException as error:
        raise OSError(str(error)) from None
    data.put_named(f"../{build.number}/{RESULTS_FILE}", spool.read_bytes(), "downloads")
    spool.unlink()


def _bases(query: ResultsQuery, build: Build, privacy: Privacy) -> dict[str, str]:
    bases = {name: (rule.basis, privacy.prose(rule.source)) for name, rule in build.snapshot.rules.items()}
    usual = next(iter(bases.values()), ("", ""))
    tests = ((test.id, bases.get(test.rule or "", ("", ""))) for test in build.snapshot.in_order)
    own = query.lookup(["test"], [(test, *basis) for test, basis in tests if basis != usual], 2)
    return {
        name: f"nullif(coalesce({own[at]}, {query.constant(usual[at])}), '')"
        for at, name in enumerate(("basis", "source"))
    }


def _figures(query: ResultsQuery, build: Build) -> dict[str, str]:
    settings = build.snapshot.settings
    names = values_of(Run(""), settings)
    runs = ((model, run) for model in build.manifest.models if names for run in build.runs(model).load())
    rows = [(model, run.test, run.repeat, *values_of(run, settings).values()) for model, run in runs]
    values = query.lookup(["model", "test", "repeat"], rows, len(names))
    return {name: f"{value}::DOUBLE" for name, value in zip(names, values, strict=True)}
