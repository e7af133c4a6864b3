"""Runs a note's query on the published rows of the builds that the note pins."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from rankpress.content.contained_process import ContainedProcess, ProcessEndedError
from rankpress.record.sql_views import VIEWS
from rankpress.site.context import BuildPage
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.inputs import Input
from rankpress.site.data.published_views import published_view
from rankpress.site.notes import sandbox
from rankpress.site.notes.scanning import CallError
from rankpress.site.notes.statements import read_statement

Cell = str | float | None

# CPU time, so that a busy machine fails no query. It grows with the data, so that a runaway stops early.
_SECONDS, _BYTES_A_SECOND = 3, 10_000_000
_FEWER = "Group the rows, or add a LIMIT."
_LESS_WORK = "Check that each join has a condition, and filter on build."
_LIMITS = {
    "time": ("{seconds} seconds", _LESS_WORK),
    "memory": (f"{sandbox.MOST_BYTES >> 31} GB of memory", _LESS_WORK),
    "rows": (f"{sandbox.MOST_ROWS:,} rows", _FEWER),
    "columns": (f"{sandbox.MOST_COLUMNS} columns", "Select fewer."),
    "text": (f"{sandbox.MOST_CHARS:,} characters in its result", "Cut long texts, as in: left(output, 200)"),
}


class Rows(NamedTuple):
    """A query's result."""

    names: Sequence[str]
    kinds: Sequence[str]  # number, date or text
    rows: Sequence[Sequence[Cell]]
    builds: Sequence[tuple[str, int]]  # those that it may rest on, by board and number, the likeliest first


def run_query(sql: str, pinned: Sequence[BuildPage]) -> Rows:
    """`pinned`: the note's build, then one of each other board. Only a new query is run."""
    pages = [page.at(build) for page in pinned for build in page.board.builds[: page.build.number]]
    inputs = [page.as_input for page in pages], [page.as_input for page in pinned]
    return pinned[0].board.data.cached(_run, sql, *inputs)


def _run(data: DataFolder, sql: str, seen: list[Input[BuildPage]], pins: list[Input[BuildPage]]) -> Rows:
    pages, pinned = [each.load() for each in seen], [each.load() for each in pins]
    readings, is_unordered = read_statement(sql, VIEWS)
    read = {(each.view, at) for each in readings for at, page in enumerate(pages) if each.covers(page.build)}
    if empty := {each.view for each in readings} - {view for view, _ in read}:
        known = " and ".join(f"{page.board.name} up to build {page.build.number}" for page in pinned)
        fix = f"This note sees {known}. Pin another board under also in the front matter."
        raise CallError(f"{min(empty)} has no rows of that board and build.", fix)
    with TemporaryDirectory(prefix="rankpress-") as folder:
        files: dict[str, list[str]] = {}
        for view, at in sorted(read):
            path = Path(folder, f"{view}-{at}.parquet")
            published_view(pages[at], view, pages[at] in pinned, path)
            files.setdefault(view, []).append(str(path))
        names, kinds, rows = _ask(sql, files, is_unordered)
    if twice := [name for name in names if names.count(name) > 1]:
        raise CallError(f"two columns are called {twice[0]}.", "Rename one with AS.")
    used = [pages[at].build for at in sorted({at for _, at in read})]
    used.sort(key=lambda build: (build.board != pinned[0].board.name, -build.number))
    # Those that all its filters let through come first: one side of a join may read all builds.
    used.sort(key=lambda build: not all(each.covers(build) for each in readings))
    return Rows(names, kinds, rows, [(build.board, build.number) for build in used])


@cache
def _sandbox() -> ContainedProcess:
    """It stays for later queries, since it takes longer to start than most of them take to run."""
    return ContainedProcess(sandbox.__file__)


def _ask(sql: str, files: Mapping[str, Sequence[str]], is_unordered: bool) -> Any:
    size = sum(Path(path).stat().st_size for paths in files.values() for path in paths)
    seconds = _SECONDS + size // _BYTES_A_SECOND
    try:
        outcome, found = _sandbox().ask((seconds, sql, files, is_unordered))
    except ProcessEndedError as error:
        outcome, found = "limit", "time" if error.code == sandbox.OUT_OF_TIME else "memory"
    if outcome == "rows":
        return found
    if outcome == "limit":
        _sandbox().stop()
        _sandbox.cache_clear()
        limit, fix = _LIMITS[found]
        raise CallError(f"this query is past the limit of {limit.format(seconds=seconds)}.", fix)
    said, line = found.partition("\n\nLINE ")[0], re.search(r"^LINE (\d+):", found, re.MULTILINE)
    fix = "To list the columns of a view, run: rankpress query 'describe results'"
    raise CallError(f"this query fails: {' '.join(said.split())[:400]}", fix, int(line[1]) if line else 0)
