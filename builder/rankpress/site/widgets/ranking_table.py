"""The ranking of a board or a suite as a table, for its own page, the home page and notes."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from rankpress.ranking.columns import Column, shown
from rankpress.ranking.figures import Entry
from rankpress.ranking.metrics import needed_coverage
from rankpress.record.build import Build
from rankpress.site.context import BuildPage
from rankpress.site.widgets.board_columns import BoardColumn, suite_columns
from rankpress.site.widgets.fact_columns import byline, fact_columns
from rankpress.site.widgets.lead_sentence import unranked_sentence
from rankpress.site.widgets.moves import awaits_verdicts, method_changed, ranks_are_open

# What ?sort= calls these columns in links that readers have shared.
_SORT_KEYS = {
    "failure_rate": "failures",
    "format_rate": "format",
    "judged_share": "judged",
    "latency_s": "latency",
}


class _Row(NamedTuple):
    entry: Entry
    byline: str
    gap_below: bool
    retired: bool
    self_judged: bool
    new: bool
    change: float | None  # since the build before
    places: int  # gained


def entries_of(build: Build, category: str | None) -> Sequence[Entry]:
    return build.ranking.entries if category is None else build.ranking.categories.get(category, ())


def ranking_table(
    page: BuildPage,
    category: str | None = None,
    models: Collection[str] | None = None,
    brief: bool = False,
    boards: bool = False,
    figures: Sequence[Column] = (),
) -> Markup:
    """`models` picks rows, which keep the ranks that they have among all models.

    A brief table ends with the score and `figures`, or, with `boards`, with a suite's boards.
    """
    build, entries = page.build, entries_of(page.build, category)
    earlier = page.board.builds[build.number - 2] if build.number > 1 else None
    before = {entry.model: entry for entry in entries_of(earlier, category)} if earlier else {}
    is_like, are_open = earlier and earlier.figure.is_like(build.figure), ranks_are_open(build)
    gaps, settings = _gaps([entry for entry in entries if entry.rank]), build.part("settings")

    def row(entry: Entry) -> _Row:
        info, profile = settings.models.get(entry.model), build.ranking.profiles.get(entry.model)
        old = None if awaits_verdicts(build, entry.model) else before.get(entry.model)
        was = old.score if old and is_like else None
        return _Row(
            entry=entry,
            byline=byline(page.site, entry.model),
            gap_below=entry.model in gaps,
            retired=bool(info and info.retired),
            self_judged=bool(profile and profile.self_judged and entry.judged_share),
            new=entry.model not in before,
            change=None if was is None or entry.score is None else entry.score - was,
            places=old.rank - entry.rank if old and old.rank and entry.rank and not are_open else 0,
        )

    rows = [row(entry) for entry in entries if models is None or entry.model in models]
    board_columns: list[BoardColumn] = []
    if build.is_suite and (boards or not brief):
        board_columns = suite_columns(page)
    elif not brief:
        figures = shown("page", entries, build.ranking.rank_by, build.figure_of)
    return page.render(
        "ranking_table.html",
        rows=rows,
        # Where rows are left out, nothing else would show a model that outscores the leader.
        ahead=unranked_sentence(page, entries) if len(rows) < len(entries) and not boards else "",
        ranked=sum(bool(entry.rank) for entry in entries),
        entries=entries,
        figure=page.figure,
        figures=[
            (column, page.site.worded(column.figure) if column.kind == "score" else None)
            for column in figures
        ],
        needed_coverage=needed_coverage(settings),
        sort_keys=_SORT_KEYS,
        boards=board_columns,
        moved=bool(before) and not brief,
        new_method=method_changed(build),
        unchecked=page.caveats.unchecked,
        caption=page.words.gettext("Ranking of {board}", board=category or settings.title),
        evidence=page.evidence_query({"category": category} if category else {}),
    )


def table_args(page: BuildPage, models: Iterable[str]) -> dict[str, Any]:
    """For static/ranking/ranking.js, which searches, sorts and filters a table of these models."""
    ids = frozenset(models)

    def publish() -> str | None:
        columns = fact_columns(page.site, ids)
        return page.board.data.put(columns) if columns else None

    name = page.board.data.once(("fact columns", ids), publish)
    return {"facts": page.data_url(name)} if name else {}


def _gaps(ranked: Sequence[Entry]) -> set[str]:
    """The models after which the ranking splits: no rank range reaches across the line below them."""
    spans = [entry.rank_range or (1, len(ranked)) for entry in ranked]
    return {
        ranked[place - 1].model
        for place in range(1, len(ranked))
        if all(worst <= place for _, worst in reversed(spans[:place]))
        and all(best > place for best, _ in spans[place:])
    }
