"""All results of a build as one Parquet file, for download."""

from collections.abc import Mapping
from pathlib import Path

from pydantic_core import to_json

from rankpress.model.board import Run
from rankpress.model.results import Result
from rankpress.record.build import Build
from rankpress.record.format2 import RESULTS
from rankpress.record.parquet_files import database, literally
from rankpress.record.result_codec import steps_from, steps_json
from rankpress.site.data.privacy import PUBLIC_FIELDS, Privacy
from rankpress.site.data.result_rows import values_of

_PUBLIC = ", ".join(
    "coalesce(shown_status, status) AS status" if name == "status" else f'"{name}"'
    for name in RESULTS.columns
    if name in PUBLIC_FIELDS[Result]
)
_COPY = f"""
    COPY (
        SELECT model, {_PUBLIC},
               CASE WHEN hidden IS NULL THEN coalesce(shown_extracted, extracted) END AS extracted,
               CASE WHEN hidden IS NULL THEN coalesce(shown_steps, steps) END AS steps,
               hidden, basis, source {{constants}}
        FROM ({{rows}})
    ) TO $target (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, DICTIONARY_SIZE_LIMIT 1000)
"""
_STORED = f"""(
    SELECT *, $models[place + 1] AS model FROM ({RESULTS.select("place", *RESULTS.columns, files="$files")})
)"""
_PLAIN = f"""
    SELECT *, NULL::VARCHAR AS hidden, NULL AS shown_steps, NULL AS shown_extracted, NULL AS shown_status,
           $basis::VARCHAR AS basis, $source::VARCHAR AS source
    FROM {_STORED}
"""
_WITH_EXCEPTIONS = f"""
    SELECT *, coalesce(private, withheld) AS hidden,
           if(unusual IS NULL, $basis::VARCHAR, own_basis) AS basis,
           if(unusual IS NULL, $source::VARCHAR, own_source) AS source
    FROM {_STORED}
    LEFT JOIN {{tests}} USING (test)
    LEFT JOIN {{withheld}} USING (model, test)
    LEFT JOIN {{steps}} USING (steps)
    LEFT JOIN {{extracted}} USING (extracted)
    LEFT JOIN {{status}} USING (status)
    ORDER BY model, test, repeat
"""
_WITH_FIGURES = """
    FROM ({rows}) JOIN (SELECT unnest(from_json($figures, '[["VARCHAR"]]')) AS figures)
    ON (model, test, repeat) = (figures[1], figures[2], figures[3]::BIGINT)
    ORDER BY model, test, repeat
"""
_COLUMNS = {
    "tests": ("test", "unusual", "private", "own_basis", "own_source"),
    "withheld": ("model", "test", "withheld"),
    **{column: (column, f"shown_{column}") for column in ("steps", "extracted", "status")},
}


def results_parquet(
    build: Build, privacy: Privacy, constants: Mapping[str, str | None], spool: Path
) -> bytes:
    """The stored rows are in order. Only the exceptions are joined to them, and most builds have none."""
    import duckdb

    parts = [(model, path) for model in sorted(build.manifest.models) for path in build.results_paths(model)]
    files = [literally(path) for _, path in parts]
    published = privacy.of(build)
    private, rules = published.private, build.snapshot.rules
    bases = {name: (rule.basis, privacy.prose(rule.source) or None) for name, rule in rules.items()}
    usual = next(iter(bases.values()), (None, None))
    tables = {
        "tests": [
            (test.id, "yes", "private" if test.id in private else None, *basis)
            for test in build.snapshot.in_order
            if (basis := bases.get(test.rule or "", (None, None))) != usual or test.id in private
        ],
        "withheld": [
            (m, test, "withheld") for m in build.manifest.models for test in published.withheld_of(m)
        ],
        **_redactions(files, privacy),
    }
    values: dict[str, object] = {"models": [m for m, _ in parts], "basis": usual[0], "source": usual[1]}
    rows = _PLAIN
    if any(tables.values()):
        rows = _WITH_EXCEPTIONS.format_map({name: _table(name) for name in tables})
        values |= {name: to_json(table).decode() for name, table in tables.items()}
    added = "".join(f', $constant{at}::VARCHAR AS "{name}"' for at, name in enumerate(constants))
    settings = build.snapshot.settings
    if names := list(values_of(Run(""), settings)):
        runs = ((model, run) for model in build.manifest.models for run in build.runs(model).load())
        figures = [(model, run.test, run.repeat, *values_of(run, settings).values()) for model, run in runs]
        rows = _WITH_FIGURES.format(rows=rows)
        values["figures"] = to_json(figures).decode()
        quoted = (name.replace('"', '""') for name in names)
        added = "".join(f', figures[{at}]::DOUBLE AS "{name}"' for at, name in enumerate(quoted, 4)) + added
    query = _COPY.format(rows=rows, constants=added)
    texts = {f"constant{at}": text for at, text in enumerate(constants.values())}
    try:
        database().execute(query, {"files": files, "target": str(spool), **values, **texts})
    except duckdb.IOException as error:
        raise OSError(str(error)) from None
    data = spool.read_bytes()
    spool.unlink()
    return data


def _table(name: str) -> str:
    """SQL for the rows that are bound as JSON under this name."""
    columns = ", ".join(f'row[{at}] AS "{column}"' for at, column in enumerate(_COLUMNS[name], 1))
    return f"""(SELECT {columns} FROM (SELECT unnest(from_json(${name}, '[["VARCHAR"]]')) AS row))"""


def _redactions(files: list[str], privacy: Privacy) -> dict[str, list[tuple[str, str]]]:
    """By column: the stored texts that hold a secret, each with what is published of it."""

    def steps(stored: str) -> str:
        return (
            stored if (public := privacy.steps(whole := steps_from(stored))) == whole else steps_json(public)
        )

    found = {}
    for column, shown in (("steps", steps), ("extracted", privacy.text), ("status", privacy.status)):
        query = f"SELECT DISTINCT {column} FROM ({RESULTS.select()}) WHERE {column} IS NOT NULL"
        texts = database().execute(query, [files]).fetchall() if privacy else []
        found[column] = [(text, public) for (text,) in texts if (public := shown(text)) != text]
    return found
