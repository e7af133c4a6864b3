"""Working a suite's build out again from the builds that it is pinned to, for `verify`."""

from collections.abc import Callable, Iterator, Sequence

from rankpress.model.digests import rounded
from rankpress.model.layout import BUILDS
from rankpress.model.problems import ContentError, Place, Problem, stop_at
from rankpress.pipeline.outcomes import Verified
from rankpress.record.build import Build, pinned_build, suite_of
from rankpress.record.format2 import MANIFEST, by_name
from rankpress.runtime.cache import Cache
from rankpress.scoring.revision import REVISION
from rankpress.suites.contributions import explain
from rankpress.suites.overall import rank_suite, with_scores

Histories = Callable[[str], Sequence[Build]]  # from the name of a board or a suite to its builds


def verify_suite(build: Build, histories: Histories, hashes_only: bool) -> Verified:
    """Raises if a pinned build is lost, or if the same scoring revision gives other figures."""
    boards = _pinned_boards(build, histories)
    if hashes_only:
        return Verified(build.board, build.number, "intact.")
    if boards is None:
        text = "intact. One of its boards has since been taken down or started again."
        return Verified(build.board, build.number, text)
    found = list(_differences(build, boards, histories))
    if build.manifest.revision != REVISION:
        text = (
            f"intact. Since then scoring revision {build.manifest.revision} has become {REVISION}, "
            f"which would change {len(found):,} of its figures."
        )
        return Verified(build.board, build.number, text, len(found))
    if found:
        what = f"the hashes hold, but the builds of its boards give other figures: {'; '.join(found[:3])}."
        fix = "The record was rewritten with its hashes. Restore it, for example with: git restore builds"
        raise ContentError(Problem(Place(str(build.folder / MANIFEST)), what, fix))
    return Verified(build.board, build.number, "intact, same scores.")


def _pinned_boards(build: Build, histories: Histories) -> dict[str, Build] | None:
    """None if a board's builds are gone, and the suite has since gone on without them. Else a loss raises."""
    current = suite_of(histories(build.board)[-1]).pins
    lost = {pin.board for pin in current if not pinned_build(pin, histories(pin.board))}
    boards, problems = {}, []
    for pin in suite_of(build).pins:
        if pinned := pinned_build(pin, histories(pin.board)):
            boards[pin.board] = pinned
        elif pin.board in lost:
            what = f"the record is damaged: build {build.number} of {build.board} rests on this build."
            fix = "It is missing or has been replaced. Restore it, for example with: git restore builds"
            problems.append(Problem(Place(str(BUILDS / pin.board / str(pin.build))), what, fix))
    stop_at(problems)
    return boards if len(boards) == len(suite_of(build).pins) else None


def _differences(build: Build, boards: dict[str, Build], histories: Histories) -> Iterator[str]:
    stored = suite_of(build)
    suite = with_scores(stored.pins, stored.aliases, boards)
    ranking = rank_suite(suite, boards, Cache())
    recorded, again = (
        {entry.model: rounded(by_name(entry)) for entry in r.entries} for r in (build.ranking, ranking)
    )
    for model in recorded | again:
        if (recorded.get(model), stored.scores.get(model)) != (again.get(model), suite.scores.get(model)):
            yield f"{model} has other figures in the ranking"
    if ranking.tied != build.ranking.tied:
        yield "other models are statistically tied"
    if build.number > 1:
        before = histories(build.board)[build.number - 2]
        _, changes = explain(before, suite, ranking, {board: histories(board) for board in boards})
        causes = {change.model: rounded(change.causes) for change in changes.models}
        for change in build.changes.models:
            if rounded(change.causes) != causes.get(change.model):
                yield f"{change.model} has other causes in the changelog"
