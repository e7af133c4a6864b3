"""Why a suite's build differs from the one before it: for each model, by board and by cause."""

from typing import NamedTuple

from rankpress.model.changes import ModelChange
from rankpress.model.measures import SCORE
from rankpress.model.messages import say
from rankpress.model.suites import Contribution, Pin, shares_of
from rankpress.site.context import BuildPage, Section, Tab
from rankpress.site.widgets.board_columns import pinned_page
from rankpress.site.widgets.citations import build_citation
from rankpress.site.widgets.moves import causes_chart

_MOST_PARTS = 8  # for one model; smaller ones are added up
_MOST_STEPS = 5  # of a board's builds between two builds of the suite


class _Part(NamedTuple):
    amount: float
    text: str
    url: str | None = None


class _BoardChange(NamedTuple):
    before: Pin | None
    after: Pin | None
    steps: list[BuildPage]  # the board's new builds


def _write(page: BuildPage) -> None:
    page, build, suite = page.below("changelog/"), page.build, page.suite
    sentences = page.sentences()
    before = {suite.renamed.get(pin.board, pin.board): pin for pin in suite.earlier}
    after = {pin.board: pin for pin in suite.pins}
    boards = {
        board: _board_change(page, before.get(board), after.get(board))
        for board in after | before
        if before.get(board) != after.get(board)
    }
    page.write(
        "suite_changelog.html",
        page.words.gettext("Changelog"),
        " ".join(sentences),
        sentences=sentences,
        earlier=page.of(page.board, page.board.builds[build.number - 2]) if build.number > 1 else None,
        moves=[(move, _parts(page, move, boards)) for move in build.changes.models if _moved(page, move)],
        boards=boards,
        shares={
            "before": dict(zip(before, shares_of(suite.earlier).values(), strict=True)),
            "after": suite.shares,
        },
        chart=causes_chart(page, page.board.builds[build.number - 2], build.changes.models),
        citation=build_citation(page),
    )


def _moved(page: BuildPage, move: ModelChange) -> bool:
    return move.model in page.suite.contributions or move.rank_before != move.rank_after


def _board_change(page: BuildPage, before: Pin | None, after: Pin | None) -> _BoardChange:
    steps = []
    if before and after and (pinned := pinned_page(page, after)):
        builds = pinned.board.builds[before.build : after.build]
        steps = [page.of(pinned.board, step) for step in builds[-_MOST_STEPS:]]
    return _BoardChange(before, after, steps)


def _parts(page: BuildPage, move: ModelChange, boards: dict[str, _BoardChange]) -> list[_Part]:
    contributions = page.suite.contributions.get(move.model, ())
    parts = [_part(page, each, boards.get(each.board or "")) for each in contributions[:_MOST_PARTS]]
    if rest := contributions[_MOST_PARTS:]:
        text = page.words.ngettext("from one smaller change", "from {count} smaller changes", len(rest))
        parts.append(_Part(sum(each.amount for each in rest), text))
    amounts = SCORE.rounded([part.amount for part in parts], (move.after or 0) - (move.before or 0))
    return [part._replace(amount=amount) for part, amount in zip(parts, amounts, strict=True)]


def _part(page: BuildPage, contribution: Contribution, change: _BoardChange | None) -> _Part:
    _ = page.words.gettext
    if contribution.board is None:
        return _Part(contribution.amount, _("from the suite's new boards or weights"), "#boards")
    board = next(pin.title for pin in page.suite.pins if pin.board == contribution.board)
    if contribution.rule:
        text = _(
            "from version {version} of the rule {rule} in {board}",
            version=contribution.version,
            rule=contribution.rule,
            board=board,
        )
    else:
        text = {
            "tests": _("from changed tests in {board}", board=board),
            "coverage": _("from tests that began or ceased to count in {board}", board=board),
            "rule": _("from changed rules in {board}", board=board),
            "reference": _("from corrected references in {board}", board=board),
            "judge": _("from the judge in {board}", board=board),
            "method": _("from another way of ranking in {board}", board=board),
            "votes": _("from new votes in {board}", board=board),
            "engine": _("from new scoring software in {board}", board=board),
            "mixed": _("from method and answers together in {board}", board=board),
            "answers": _("from new answers in {board}", board=board),
        }[contribution.cause]
    if change and len(change.steps) == 1:
        return _Part(contribution.amount, text, change.steps[0].build_url("changelog/"))
    return _Part(contribution.amount, text, "#boards" if change else None)


SECTION = Section(tab=Tab("changelog/", say("Changelog")), build=_write, for_boards=False, for_suites=True)
