"""A column for each board in a table of models, for suites and for the home page."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from markupsafe import escape

from rankpress.model.measures import SCORE
from rankpress.model.suites import Pin
from rankpress.record.build import pinned_build
from rankpress.site.context import BuildPage, Page, slug
from rankpress.site.i18n.figures import WordedFigure
from rankpress.site.widgets.cells import sort_value


@dataclass(frozen=True)
class BoardColumn:
    name: str
    title: str
    detail: str
    page: BuildPage | None  # None for a board that has been taken off the site
    figure: WordedFigure
    scores: Mapping[str, float]  # merits, of the models that it ranks
    ids: Mapping[str, str]  # of all of its models, as its runs name them

    @cached_property
    def _best(self) -> float:
        return max(self.scores.values(), default=0)

    @cached_property
    def _models_url(self) -> str | None:
        return str(escape(self.page.build_url("models/"))) if self.page else None

    def name_of(self, own_id: str) -> str:
        return self.page.name_of(own_id) if self.page else own_id

    def cell(self, model: str) -> str:
        """As HTML, with few bytes and little work, since a page can have 12,000 of them."""
        if model not in self.ids:
            return '<td class="rp-z">–</td>'
        figure, order = self.figure, ""
        if (score := self.scores.get(model)) is None:
            text, shade = str(escape(figure.words.gettext("unranked"))), ""
        else:
            value = figure.meaning.from_merit(score)
            text = figure.value(value, 1 if figure.meaning.shown_scale == (0, 100) else 0)
            shade = f"{figure.shade(value)}{' rp-best' if score == self._best != 0 else ''}"
            order = sort_value(score) if figure.meaning.sign < 0 or figure.meaning.shown(value) < 0 else ""
        if self._models_url:
            text = f'<a href="{self._models_url}{slug(self.ids[model])}/">{text}</a>'
        return f'<td class="rp-z{shade}"{order}>{text}</td>'


def pinned_page(page: Page, pin: Pin) -> BuildPage | None:
    """The page's view of a pinned build. None if the site no longer has that build."""
    board = page.site.boards.get(pin.board)
    build = board and pinned_build(pin, board.builds)
    return page.of(board, build) if board and build else None


def board_column(page: BuildPage) -> BoardColumn:
    """Models go by their main id, unless two on the board share one."""
    entries, main_id = page.build.ranking.entries, page.site.catalog.main_id
    claims = Counter(main_id(entry.model) for entry in entries)
    by_id = {main_id(e.model) if claims[main_id(e.model)] == 1 else e.model: e for e in entries}
    scores = {
        model: page.build.figure.merit(entry.score or 0) for model, entry in by_id.items() if entry.rank
    }
    ids = {model: entry.model for model, entry in by_id.items()}
    figure = page.figure.over(entry.score for entry in entries if entry.rank)
    return BoardColumn(page.board.name, page.board.title, figure.note, page, figure, scores, ids)


def suite_columns(page: BuildPage) -> list[BoardColumn]:
    suite, columns = page.suite, []
    equal = len({pin.weight for pin in suite.pins}) == 1
    for pin in suite.pins:
        pinned, board = pinned_page(page, pin), pin.board
        scores = {model: own[board] for model, own in suite.scores.items() if board in own}
        unranked = [model for model, boards in suite.unranked.items() if board in boards]
        weight = page.words.gettext("weight {share}", share=page.words.percent(suite.shares[board], 0))
        figure = pinned.figure if pinned else page.site.worded(SCORE)
        detail = " · ".join(filter(None, (figure.note, "" if equal else weight)))
        ids = {model: suite.id_on(board, model) for model in (*scores, *unranked)}
        columns.append(BoardColumn(board, pin.title, detail, pinned, figure, scores, ids))
    return columns
