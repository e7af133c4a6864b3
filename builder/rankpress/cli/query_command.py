"""`query`."""

import json
from typing import Annotated

import typer

from rankpress.cli.output import echo, table
from rankpress.model.problems import ContentError, Place, Problem

_NUMBERS = ("int", "double", "float", "decimal")


def query(
    sql: Annotated[str, typer.Argument(metavar="SQL", help="A query in DuckDB's SQL.", show_default=False)],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a JSON list with an object for each row.")
    ] = False,
) -> None:
    """Query the record: builds, rankings, tests, results, verdicts, labels, votes. Shows private tests."""
    import duckdb

    from rankpress.api.sites import Site

    try:
        if (relation := Site().sql(sql)) is None:  # a statement without rows, such as COPY
            return
        names, rows = _unique(relation.columns), relation.fetchall()
    except duckdb.Error as error:
        fix = "To list the columns of a view, run: rankpress query 'describe results'"
        raise ContentError(Problem(Place("query"), str(error), fix)) from None
    if as_json:
        lines = (json.dumps(dict(zip(names, map(_plain, row), strict=True))) for row in rows)
        print("[" + ",\n ".join(lines) + "]")
    else:
        numeric = [any(word in str(kind).lower() for word in _NUMBERS) for kind in relation.types]
        head = [f"{name}>" if right else f"{name} " for name, right in zip(names, numeric, strict=True)]
        echo(table(head, ([_shown(value) for value in row] for row in rows)))


def _unique(names: list[str]) -> list[str]:
    """A join can give two columns one name, and a JSON object would keep only the last."""
    return [
        f"{name}_{names[:at].count(name)}" if name in names[:at] else name for at, name in enumerate(names)
    ]


def _plain(value: object) -> object:
    from decimal import Decimal
    from math import isfinite

    match value:
        case dict():
            return {str(key): _plain(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(_plain, value))
        case float() | Decimal():
            return float(value) if isfinite(value) else None
        case str() | int() | None:
            return value
    return str(value)


def _shown(value: object) -> str:
    return (
        ""
        if value is None
        else f"{value:.6g}"
        if isinstance(value, float) and abs(value) < 1e5
        else str(value)
    )
