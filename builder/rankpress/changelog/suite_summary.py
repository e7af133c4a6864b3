"""A suite's build in a few plain sentences."""

from collections.abc import Iterator, Sequence

from rankpress.model.messages import Message, say
from rankpress.model.suites import Pin
from rankpress.record.build import Build, suite_of

_MOST = 5  # boards that are named one by one


def suite_changes(build: Build) -> Iterator[Message]:
    """What changed in its boards and weights. summary.py adds what a board's build would say too."""
    suite = suite_of(build)
    old = {suite.renamed.get(pin.board, pin.board): pin for pin in suite.earlier}
    new = {pin.board: pin for pin in suite.pins}
    kept = [pin for pin in suite.pins if pin.board in old]
    renewed = [pin for pin in kept if pin.digest != old[pin.board].digest]
    if added := [pin for pin in suite.pins if pin.board not in old]:
        yield say("New in the suite: {boards}.", boards=_titles(added))
    if removed := [pin for board, pin in old.items() if board not in new]:
        yield say("No longer in the suite: {boards}.", boards=_titles(removed))
    for was, now in list(suite.renamed.items())[:_MOST]:
        yield say("The board {old} is now called {new}.", old=was, new=now)
    if reweighted := [pin for pin in kept if pin.weight != old[pin.board].weight]:
        yield say("The weight of {boards} changed.", boards=_titles(reweighted))
    if len(renewed) > _MOST:
        yield say("{count} boards have a new build.", count=len(renewed))
    else:
        yield from (say("{board} is now at build {number}.", board=p.title, number=p.build) for p in renewed)
    if suite.realiased:
        yield say("The aliases of {models} changed.", models=", ".join(suite.realiased[:_MOST]))
    if not (added or removed or reweighted or renewed or suite.realiased or suite.renamed):
        yield say("The suite's title, description or order of boards changed.")


def _titles(pins: Sequence[Pin]) -> str:
    more = f" (+{len(pins) - _MOST})" if len(pins) > _MOST else ""
    return ", ".join(pin.title for pin in pins[:_MOST]) + more
