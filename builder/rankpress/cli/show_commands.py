"""`show`, `diff` and `query`: reading the record."""

import json
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from rankpress.cli.output import NOTE, echo, heading, number, table, tell
from rankpress.model.problems import ContentError, Place, Problem

if TYPE_CHECKING:
    from rankpress.api import sites
    from rankpress.site.caveats import Caveats

Board = Annotated[str, Argument(help="A board's folder name, or a suite's name.", show_default=False)]
AsJson = Annotated[bool, Option("--json", help="Print JSON, with scores as fractions from 0 to 1.")]
AsMarkdown = Annotated[bool, Option("--markdown", help="Print Markdown.")]
_NUMBERS = ("int", "double", "float", "decimal")


def show(
    board: Board,
    build: Annotated[int | None, Option(help="A build's number. Default: the latest.")] = None,
    as_json: AsJson = False,
    runs: Annotated[bool, Option("--runs", help="List every run instead of the ranking.")] = False,
) -> None:
    """Print a build's ranking, or every run with its result."""
    from rankpress.api.sites import Site
    from rankpress.cli.reports import boards_text, ranking_text

    chosen = Site().board(board).build(build)
    record = chosen.record
    _point_to_errata(chosen.caveats)
    if runs and record.is_suite:
        raise BadParameter(f"{board} is a suite and has no runs of its own. Name one of its boards.")
    if runs:
        _show_runs(chosen, as_json)
    elif as_json:
        print(json.dumps(chosen.as_json(), indent=2))
    else:
        echo(f"{record.snapshot.settings.title}, build {chosen.number} of {chosen.date[:10]}\n")
        echo(ranking_text(record, caveats=chosen.caveats))
        if record.is_suite:
            echo(f"\n{boards_text(record)}")


def _point_to_errata(*caveats: "Caveats") -> None:
    from rankpress.site.caveats import erratum_path

    for build, kind in dict.fromkeys(each for of in caveats for each in of.errata):
        what = "has been withdrawn" if kind == "withdrawn" else "has an erratum"
        tell(f"{NOTE}build {build.number} of {build.board} {what}. See {erratum_path(build)}.")


def _show_runs(build: "sites.Build", as_json: bool) -> None:
    if as_json:
        for result in build.results():
            print(json.dumps(result))
        return
    figures = list(map(build.record.figure_of, ("effective", *build.record.part("settings").measures)))
    head = "Model", "Test", "Repeat>", "Status", "Outcome", *(f"{heading(it)}>" for it in figures), "Reason"
    for model in build.record.manifest.models:
        rows = [
            (
                *(row[key] for key in ("model", "test", "repeat", "status", "outcome")),
                *map(number, figures, (row["effective"], *row.get("measures", {}).values())),
                row["reason"],
            )
            for row in build.results(model)
        ]
        echo(table(head, rows) + "\n")


def diff(
    board: Board,
    a: Annotated[int, Argument(help="The build to start from.", show_default=False)],
    b: Annotated[int, Argument(help="The build to compare it with.", show_default=False)],
    as_json: AsJson = False,
    markdown: AsMarkdown = False,
) -> None:
    """Explain why two builds differ: each model's change in points, by cause."""
    from rankpress.cli.reports import comparison_json, comparison_text, contributions_text
    from rankpress.record.history import open_build, open_history
    from rankpress.site.caveats import caveats_of

    if as_json and markdown:
        raise BadParameter("use either --json or --markdown.")
    builds = open_history(board)
    ends = open_build(board, builds, a), open_build(board, builds, b)
    _point_to_errata(*(caveats_of(end, open_history) for end in ends))
    if as_json:
        print(json.dumps(comparison_json(builds, *ends), indent=2))
    else:
        echo(comparison_text(builds, *ends, markdown))
        if builds[-1].is_suite and (by_board := contributions_text(builds, *ends, markdown)):
            echo(f"\n{by_board}")


def query(
    sql: Annotated[str, Argument(metavar="SQL", help="A query in DuckDB's SQL.", show_default=False)],
    as_json: Annotated[bool, Option("--json", help="Print a JSON list with an object for each row.")] = False,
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
    if isinstance(value, float) and abs(value) < 1e5:
        return f"{value:.6g}"
    return "" if value is None else str(value)
