"""The ranking of a suite, or of a board overall and in each category. The latest is also their own page."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from rankpress.model.facets import in_order
from rankpress.model.messages import say
from rankpress.ranking.figures import Entry
from rankpress.record.build import Build
from rankpress.site.context import BuildPage, Section, Tab, slug
from rankpress.site.widgets.board_columns import pinned_page
from rankpress.site.widgets.frontier_charts import frontier_charts
from rankpress.site.widgets.lead_sentence import basis_sentence, lead_sentence
from rankpress.site.widgets.moves import method_changed
from rankpress.site.widgets.ranking_charts import categories_chart, failures_chart
from rankpress.site.widgets.ranking_table import entries_of, ranking_table, table_args

_MOST_COLUMNS = 16  # with more categories the table of them gives way to a chart
_NEARBY = 60  # in a category's own menu; every category on every such page would grow with the square


def _write_all(page: BuildPage) -> None:
    _write(page)
    for category in page.build.ranking.categories:
        _write(page.below(f"categories/{slug(category)}/"), category)


def _shared(page: BuildPage, category: str | None) -> dict[str, Any]:
    """What the ranking of a board and that of a suite both have."""
    entries = entries_of(page.build, category)
    return {
        "entries": entries,
        "lead": lead_sentence(page, entries),
        "basis": basis_sentence(page, entries),
        "table": ranking_table(page, category),
        "new_method": method_changed(page.build),
    }


def _write_suite(page: BuildPage) -> None:
    suite, words = page.suite, page.words
    args = table_args(page, suite.scores)
    if len(suite.pins) > 1:
        exact = [(model, [own.get(pin.board) for pin in suite.pins]) for model, own in suite.scores.items()]
        args["scores"] = page.data_url(page.board.data.put(exact))
    page.write(
        "suite.html",
        words.gettext("Ranking"),
        page.build.snapshot.settings.description or words.gettext("One ranking over several boards."),
        args=args,
        boards=[(pin, pinned_page(page, pin)) for pin in suite.pins],
        charts=frontier_charts(page, page.build.ranking.entries),
        **_shared(page, None),
    )


def _write(page: BuildPage, category: str | None = None) -> None:
    if page.build.is_suite:
        _write_suite(page)
        return
    ranking, words, entries = page.build.ranking, page.words, entries_of(page.build, category)
    snapshot, matrix = page.build.snapshot, {}
    if category is None and 1 < len(ranking.categories) <= _MOST_COLUMNS:
        matrix = {name: {e.model: e.score for e in each} for name, each in ranking.categories.items()}
    folder, menu = page.build_url("categories/"), list(ranking.categories)
    if category is not None:
        at = menu.index(category)
        menu = menu[max(at - _NEARBY, 0) : at + _NEARBY + 1]
    page.write(
        "ranking.html",
        words.gettext("Ranking in {category}", category=category) if category else words.gettext("Ranking"),
        page.build.snapshot.settings.description
        or (
            words.gettext("The models on {board}, by their reported totals.", board=page.board.title)
            if page.build.part("settings").reported
            else words.gettext(
                "The models on {board}, with 95% intervals and every answer.", board=page.board.title
            )
        ),
        category=category,
        categories={name: f"{folder}{slug(name)}/" for name in menu},
        args=table_args(page, page.build.manifest.models),
        matrix=matrix,
        figure=page.figure.over(score for scores in matrix.values() for score in scores.values()),
        uncounted=_uncounted(page.build) if matrix else [],
        uneven=bool(matrix)
        and any(len(test.category) != 1 for test in filter(snapshot.can_count, snapshot.in_order)),
        charts=_charts(page, entries, category),
        **_shared(page, category),
    )


def _charts(page: BuildPage, entries: Sequence[Entry], category: str | None) -> list[Markup]:
    """Only those that tell what no table on the page does."""
    charts: list[Markup | None] = [*frontier_charts(page, entries)]
    if category is None:
        if len(page.build.ranking.categories) > _MOST_COLUMNS:
            charts.append(categories_chart(page, entries))
        charts.append(failures_chart(page, entries))
    return list(filter(None, charts))


def _uncounted(build: Build) -> list[str]:
    """The categories in which no test counts."""
    named = {category for test in build.snapshot.in_order for category in test.category}
    return in_order(named - build.ranking.categories.keys())


SECTION = Section(tab=Tab("", say("Ranking")), build=_write_all, board=_write, for_suites=True)
