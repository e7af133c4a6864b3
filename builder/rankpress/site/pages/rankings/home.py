"""The home page: the owner's index.md, then the suites, the table of models by boards, or the one board."""

import re
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from rankpress.content.decoding.text_files import read_text
from rankpress.model.layout import CONTENT
from rankpress.site.context import BuildPage, MarkdownPage, Page, Section, Site
from rankpress.site.notes.writing import notes
from rankpress.site.theme.staging import HOME
from rankpress.site.widgets.board_columns import board_column
from rankpress.site.widgets.fact_columns import byline
from rankpress.site.widgets.lead_sentence import basis_sentence, lead_sentence
from rankpress.site.widgets.ranking_table import ranking_table, table_args

_MOST_ROWS = 10


def _markdown(site: Site) -> Iterator[MarkdownPage]:
    path = CONTENT / HOME
    text = read_text(path) if path.is_file() else f"# {site.embed(site.config.name)}\n"
    hide = f"---\nhide: [{', '.join(site.config.hidden)}]\n"
    if not (front := re.match(r"---[ \t]*\r?\n(.*?\n)(?:---|\.\.\.)", text, re.DOTALL)):
        text = f"{hide}---\n{text}"
    elif not re.search("^hide *:", front[1], re.MULTILINE):
        text = hide + text[front.start(1) :]
    if site.boards:
        text += f"\n\n{site.embed(_overview(Page(site, '')))}\n"
    yield MarkdownPage(HOME, text, site.words.gettext("Home"))


def _overview(home: Page) -> Markup:
    latest = [home.of(board, board.latest) for board in home.site.boards.values()]
    suites = [page for page in latest if page.board.is_suite]
    boards = [page for page in latest if not page.board.is_suite]
    if len(latest) == 1:
        note = next(iter(notes(home.site)), None)
        return latest[0].part("home.html", "one_board", brief=_brief(latest[0]), note=note)
    return home.part(
        "home.html",
        "many_boards",
        top=Markup().join(map(_brief, suites)) or _models_by_boards(home, boards),
        boards=[(page, lead_sentence(page, page.build.ranking.entries)) for page in boards],
    )


def _brief(page: BuildPage) -> Markup:
    entries = page.build.ranking.entries
    first = [entry.model for entry in entries[:_MOST_ROWS]]
    table = ranking_table(page, models=first, brief=True, boards=True)
    return page.part(
        "home.html",
        "brief",
        lead=lead_sentence(page, entries),
        basis=basis_sentence(page, entries),
        table=table,
    )


def _models_by_boards(home: Page, boards: Sequence[BuildPage]) -> Markup:
    """No average: weighing boards against each other is the owner's decision, made in a suite."""
    columns = [board_column(page) for page in boards]
    widest_first = sorted(columns, key=lambda column: -len(column.scores))
    names: dict[str, str] = {}
    for column in widest_first:
        for model, own_id in column.ids.items():
            names.setdefault(model, home.site.catalog.of(model).name or column.name_of(own_id))
    return home.part(
        "home.html",
        "models_by_boards",
        columns=columns,
        order=widest_first[0].title,
        models=[(model, name, byline(home.site, model)) for model, name in names.items()],
        args=table_args(boards[0], names),
    )


SECTION = Section(markdown=_markdown)
