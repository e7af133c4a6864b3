"""Long tables. The first page is HTML; table.js pages, filters, sorts and downloads all of it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from rankpress.model.measures import EFFECTIVE
from rankpress.model.messages import clip
from rankpress.site.context import BuildPage
from rankpress.site.data.hashed_files import Chunk
from rankpress.site.i18n.figures import WordedFigure

PAGE_ROWS = 25
_MOST_CHARS = 400  # shown in a cell; search and download have all of it
_MOST_REASON_CHARS = 2_000

Row = Sequence[Any]
# prose and code wrap over a few lines. tag: a badge with a symbol, styled by `.rp-is-<value>`.
# score: a share as 0 to 100. points: a difference of scores. hidden: only for links, filters and downloads.
# reason: prose that is shown whole. heat: a score in a cell that is shaded by it.
Kind = Literal["text", "prose", "reason", "code", "tag", "number", "score", "heat", "points", "hidden"]


class Column(NamedTuple):
    """A cell is text, a number, None, or a list of texts."""

    key: str  # the heading in a download, which leaves out a key that starts with an underscore
    title: str
    kind: Kind = "text"
    labels: Mapping[str, str] | None = None  # from a value to what readers see
    link: str | None = None  # such as page.build_url("test/") + "?id={test}", filled from the row's cells
    filter: Sequence[str] = ()  # the values to offer in a drop-down
    figure: WordedFigure | None = None  # of a score; by default the effective score's


class Source(NamedTuple):
    """Rows that the browser works out: `rows(args)` of a script in static/ gives all of them."""

    module: str
    args: Mapping[str, Any]
    total: int


def first_page_rows(page: BuildPage) -> int:
    """How many rows a table has in the HTML. With none, the script draws the first page too."""
    return 0 if page.is_archived or page.site.is_large else PAGE_ROWS


def table(
    page: BuildPage,
    name: str,
    caption: str,
    columns: Sequence[Column],
    rows: Sequence[Row],
    source: Source | None = None,
    about: Mapping[str, str] | None = None,
) -> Markup:
    """`rows` are redacted already: all of them or, with a `source`, the `first_page_rows`.

    `about` adds to the columns that are the same in every row of a download.

    The table's state is kept in the URL as `<name>.q`, `<name>.sort`, `<name>.page` and `<name>.<key>`.
    """
    if page.build.ranking.recorded_scale:
        own = page.figure_of(EFFECTIVE)
        columns = [c._replace(figure=c.figure or own) if c.kind == "score" else c for c in columns]
    total = source.total if source else len(rows)
    # A page above the builds, such as Compare, tells its script's tables which builds they show.
    constants = page.caveats.columns() if page.path.startswith(page.folder) else {"board": page.board.name}
    spec: dict[str, Any] = {
        "name": name,
        "file": page.file_stem,
        "about": {**(about or {}), **constants},
        "columns": list(map(_for_scripts, columns)),
    }
    if source:
        spec["source"] = {"module": source.module, "args": source.args}
    else:
        spec["chunks"] = [page.data_url(chunk) for chunk in page.board.data.put_rows(rows)]
    keys = [column.key for column in columns]
    body = [_cells(page, columns, dict(zip(keys, row, strict=True))) for row in rows[: first_page_rows(page)]]
    return page.render(
        "table.html",
        spec=spec,
        caption=caption,
        columns=columns,
        body=body,
        total=total,
        shown=len(body),
    )


def _for_scripts(column: Column) -> dict[str, Any]:
    fields = column._asdict() | {"figure": column.figure and column.figure.for_scripts()}
    return {key: value for key, value in fields.items() if value}


def _cells(page: BuildPage, columns: Sequence[Column], row: Mapping[str, Any]) -> list[Row]:
    return [
        (
            column.kind,
            column.title,
            row[column.key],
            _shown(page, column, row[column.key]),
            _link(column, row),
        )
        for column in columns
        if column.kind != "hidden"
    ]


def _shown(page: BuildPage, column: Column, value: Any) -> str:
    if column.figure:
        return column.figure.value(value)
    if column.kind in ("number", "score", "points"):
        return str(getattr(page.words, column.kind)(value))
    if column.kind == "heat":
        return page.words.score(value, 0)
    values = value if isinstance(value, list | tuple) else [] if value is None else [value]
    most = _MOST_REASON_CHARS if column.kind == "reason" else _MOST_CHARS
    return clip(", ".join(str((column.labels or {}).get(each, each)) for each in values), most)


def _link(column: Column, row: Mapping[str, Any]) -> str | None:
    if column.link is None or row[column.key] is None:
        return None
    return re.sub(r"\{(\w+)\}", lambda match: quote(str(row[match[1]]), safe=""), column.link)


def published_table(
    page: BuildPage, name: str, caption: str, columns: Sequence[Column], chunks: Sequence[Chunk], total: int
) -> Markup:
    """Of rows that are in data files already."""
    keys, urls = [column.key for column in columns], [page.data_url(chunk.name) for chunk in chunks]
    rows = [list(map(row.get, keys)) for row in page.board.data.first_rows(chunks, first_page_rows(page))]
    source = Source("tables/joined", {"urls": urls, "keys": keys}, total)
    return table(page, name, caption, columns, rows, source)
