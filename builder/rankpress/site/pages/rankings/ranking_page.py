"""The ranking of a suite, or of a board overall and in each category. The latest is also their own page."""

from typing import Any

from markupsafe import Markup

from rankpress.model.facets import in_order
from rankpress.model.messages import say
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


def _write(page: BuildPage, category: str | None = None) -> None:
    build, _, entries = page.build, page.words.gettext, entries_of(page.build, category)
    if build.is_suite:
        template, values, about = "suite.html", _of_suite(page), _("One ranking over several boards.")
    else:
        template, values = "ranking.html", _of_board(page, category)
        about = _("The models on {board}, with 95% intervals and every answer.", board=page.board.title)
        if build.part("settings").reported:
            about = _("The models on {board}, by their reported totals.", board=page.board.title)
    # Only the charts that tell what no table on the page does.
    charts: list[Markup | None] = [*frontier_charts(page, entries)]
    if category is None:
        if len(build.ranking.categories) > _MOST_COLUMNS:
            charts.append(categories_chart(page, entries))
        charts.append(failures_chart(page, entries))
    page.write(
        template,
        _("Ranking in {category}", category=category) if category else _("Ranking"),
        build.part("settings").description or about,
        entries=entries,
        lead=lead_sentence(page, entries),
        basis=basis_sentence(page, entries),
        table=ranking_table(page, category),
        new_method=method_changed(build),
        charts=list(filter(None, charts)),
        **values,
    )


def _of_suite(page: BuildPage) -> dict[str, Any]:
    suite, args = page.suite, table_args(page, page.suite.scores)
    if len(suite.pins) > 1:
        exact = [(model, [own.get(pin.board) for pin in suite.pins]) for model, own in suite.scores.items()]
        args["scores"] = page.data_url(page.board.data.put(exact))
    return {"args": args, "boards": [(pin, pinned_page(page, pin)) for pin in suite.pins]}


def _of_board(page: BuildPage, category: str | None) -> dict[str, Any]:
    snapshot, categories = page.build.snapshot, page.build.ranking.categories
    folder, menu, matrix = page.build_url("categories/"), list(categories), {}
    if category is not None:
        at = menu.index(category)
        menu = menu[max(at - _NEARBY, 0) : at + _NEARBY + 1]
    elif 1 < len(categories) <= _MOST_COLUMNS:
        matrix = {name: {e.model: e.score for e in each} for name, each in categories.items()}
    tests = snapshot.in_order if matrix else ()
    return {
        "category": category,
        "categories": {name: f"{folder}{slug(name)}/" for name in menu},
        "args": table_args(page, page.build.manifest.models),
        "matrix": matrix,
        "figure": page.figure.over(score for scores in matrix.values() for score in scores.values()),
        "uncounted": in_order({name for test in tests for name in test.category} - categories.keys()),
        "uneven": any(len(test.category) != 1 for test in filter(snapshot.can_count, tests)),
    }


SECTION = Section(tab=Tab("", say("Ranking")), build=_write_all, board=_write, for_suites=True)
