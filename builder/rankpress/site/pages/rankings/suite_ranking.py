"""A suite's ranking, with a column for each board. The latest is also the suite's own page."""

from rankpress.model.messages import say
from rankpress.site.context import BuildPage, Section, Tab
from rankpress.site.widgets.board_columns import pinned_page
from rankpress.site.widgets.frontier_charts import frontier_charts
from rankpress.site.widgets.lead_sentence import basis_sentence, lead_sentence
from rankpress.site.widgets.moves import method_changed
from rankpress.site.widgets.ranking_table import ranking_table, table_args


def _write(page: BuildPage) -> None:
    suite, entries, words = page.suite, page.build.ranking.entries, page.words
    exact = [(model, [own.get(pin.board) for pin in suite.pins]) for model, own in suite.scores.items()]
    args = table_args(page, suite.scores)
    if len(suite.pins) > 1:
        args["scores"] = page.data_url(page.board.data.put(exact))
    page.write(
        "suite.html",
        words.gettext("Ranking"),
        page.build.snapshot.settings.description or words.gettext("One ranking over several boards."),
        entries=entries,
        lead=lead_sentence(page, entries),
        basis=basis_sentence(page, entries),
        table=ranking_table(page),
        args=args,
        new_method=method_changed(page.build),
        boards=[(pin, pinned_page(page, pin)) for pin in suite.pins],
        charts=frontier_charts(page, entries),
    )


SECTION = Section(tab=Tab("", say("Ranking")), build=_write, board=_write, for_boards=False, for_suites=True)
