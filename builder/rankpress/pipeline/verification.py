"""`verify`: checks every byte of the record, then works each build out again.

A board's is scored from its own snapshot, and a suite's ranked from the builds that it is pinned to.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import attrgetter

from rankpress.evaluation.evaluator import Evaluation, Inputs, evaluate
from rankpress.evaluation.reuse import engine_versions
from rankpress.model.digests import rounded
from rankpress.model.layout import BUILDS
from rankpress.model.problems import ContentError, Place, Problem, Source, collecting, stop_at
from rankpress.pipeline.outcomes import Verified
from rankpress.ranking.figures import Entry, Ranking
from rankpress.record.build import Build, pinned_build, suite_of
from rankpress.record.format2 import MANIFEST, RESULTS, SCORE_COLUMNS, by_name
from rankpress.record.history import open_history, recorded_boards
from rankpress.runtime.cache import Cache
from rankpress.scoring.revision import REVISION
from rankpress.suites.contributions import explain
from rankpress.suites.overall import rank_suite, with_scores

_SHOWN = 3
_OTHER_FIGURES = "has other figures in the ranking"
_Histories = Callable[[str], Sequence[Build]]  # from the name of a board or a suite to its builds
_Finding = tuple[str, int]  # as in `Verified`


def verify_site(hashes_only: bool = False) -> Iterator[Verified]:
    """Gives each build that passes, and raises the problems of the others at the end."""
    problems: list[Problem] = []
    if not (boards := recorded_boards()):
        problems.append(Problem(Place(str(BUILDS)), "there is no build here.", "Run: rankpress build"))
    histories = cache(open_history)
    for board in boards:
        with collecting(problems):
            for build in histories(board):
                with collecting(problems):
                    yield Verified(board, build.number, *_finding(build, histories, hashes_only))
    stop_at(problems)


def _finding(build: Build, histories: _Histories, hashes_only: bool) -> _Finding:
    """The history has been opened, so the build's own hashes hold."""
    boards = _pinned_boards(build, histories) if build.is_suite else {}
    if hashes_only:
        return "intact.", 0
    if boards is None:
        return "intact. One of its boards has since been taken down or started again.", 0
    return _on_suite(build, boards, histories) if build.is_suite else _on_board(build)


def _on_board(build: Build) -> _Finding:
    engine = ", ".join(_engine_changes(build))
    try:
        now = score_again(build)
    except ContentError as error:
        if not engine:
            raise
        return f"intact. Since then {engine}, and now {error.problems[0].what}", 0
    results, figures = list(_other_results(build, now)), list(_other_figures(build, now))
    if (found := results + figures) and not engine:
        shown = "; ".join(found[:_SHOWN]) + (f"; and {len(found) - _SHOWN} more" if found[_SHOWN:] else "")
        what = f"the hashes hold, but the same engine gives other results: {shown}."
        fix = "Either a Python rule is not deterministic, or the record was rewritten with its hashes."
        raise ContentError(Problem(Place(str(build.folder / MANIFEST)), what, fix))
    text = "intact." if results else "intact, same scores."
    if engine:
        total = sum(files.count for files in build.manifest.models.values())
        text += f" Since then {engine}, which would change {len(results):,} of {total:,} results."
    if figures:
        text += f" Today {', '.join(figures[:_SHOWN])}."
    return text, len(results)


def _engine_changes(build: Build) -> Iterator[str]:
    """rankpress's own version is no excuse: a release that changes a score has a new revision."""
    if build.manifest.revision != REVISION:
        yield f"scoring revision {build.manifest.revision} has become {REVISION}"
    recorded = build.manifest.versions
    for name, version in engine_versions(build.snapshot).items():
        if name != "rankpress" and recorded.get(name, version) != version:
            yield f"{name} {recorded[name]} has become {version}"


def score_again(build: Build) -> Evaluation:
    """Without history, store or cache, so that no recorded result can stand in for a new one."""
    models = build.manifest.models
    verdicts = {key: verdict for model in (None, *models) for key, verdict in build.verdicts(model).items()}
    sources = dict.fromkeys(build.snapshot.rules, Source(str(build.folder / MANIFEST), 0))
    runs = {model: build.runs(model) for model in models}
    votes = Counter({vote: count for vote, count in build.votes.items() if not vote.judge})
    slices = {} if build.is_converted else {model: files.slices for model, files in models.items()}
    return evaluate(Inputs(build.board, build.snapshot, runs, verdicts, sources, slices=slices, votes=votes))


def _other_results(build: Build, now: Evaluation) -> Iterator[str]:
    for model, scored in now.models.items():
        recorded = RESULTS.read(build.store.paths(build.manifest.models[model].results), *SCORE_COLUMNS)
        if len(recorded) != len(scored.score_rows):
            yield f"{model} has {len(recorded)} results for {len(scored.score_rows)} runs"
        for old, new in zip(recorded, scored.score_rows, strict=False):
            if old != new:
                was, today = (dict(zip(SCORE_COLUMNS, row, strict=True)) for row in (old, new))
                yield (
                    f"{model} on test {was['test']} was {was['outcome']} {was['effective']} "
                    f"and is {today['outcome']} {today['effective']}"
                )


def _other_figures(build: Build, now: Evaluation) -> Iterator[str]:
    if build.manifest.revision != REVISION:
        # Intervals and the like are computed in other ways now, and would differ in every old build.
        yield from _other_entries(build.ranking, now.ranking, attrgetter("rank", "effective"))
        return
    old, new = rounded(by_name(build.ranking)), rounded(by_name(now.ranking))
    if entries := _other_entries(build.ranking, now.ranking):
        yield from entries
    elif any(new.get(key) != value for key, value in old.items()):
        yield "the categories, comparisons or counts of the ranking differ"
    if rounded(build.coverage()) != rounded(now.coverage):
        yield "the tests have other figures in the coverage table"
    same_report = rounded(by_name(build.vote_report)) == rounded(by_name(now.voting.report))
    if not same_report or build.votes != now.voting.poll.votes:
        yield "the judge's votes or their check differ"


def _other_entries(then: Ranking, now: Ranking, figures: Callable[[Entry], object] = by_name) -> list[str]:
    old, new = ({entry.model: rounded(figures(entry)) for entry in each.entries} for each in (then, now))
    return [f"{model} {_OTHER_FIGURES}" for model in old | new if old.get(model) != new.get(model)]


def _on_suite(build: Build, boards: dict[str, Build], histories: _Histories) -> _Finding:
    found = list(_other_suite_figures(build, boards, histories))
    if build.manifest.revision != REVISION:
        since = f"Since then scoring revision {build.manifest.revision} has become {REVISION}"
        return f"intact. {since}, which would change {len(found):,} of its figures.", len(found)
    if found:
        shown = "; ".join(found[:_SHOWN])
        what = f"the hashes hold, but the builds of its boards give other figures: {shown}."
        fix = "The record was rewritten with its hashes. Restore it, for example with: git restore builds"
        raise ContentError(Problem(Place(str(build.folder / MANIFEST)), what, fix))
    return "intact, same scores.", 0


def _pinned_boards(build: Build, histories: _Histories) -> dict[str, Build] | None:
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


def _other_suite_figures(build: Build, boards: dict[str, Build], histories: _Histories) -> Iterator[str]:
    stored = suite_of(build)
    suite = with_scores(stored.pins, stored.aliases, boards)
    ranking = rank_suite(suite, boards, Cache())
    entries = _other_entries(build.ranking, ranking)
    scores = (f"{m} {_OTHER_FIGURES}" for m, own in stored.scores.items() if suite.scores.get(m) != own)
    yield from dict.fromkeys([*entries, *scores])
    if ranking.tied != build.ranking.tied:
        yield "other models are statistically tied"
    if build.number > 1:
        before = histories(build.board)[build.number - 2]
        _, changes = explain(before, suite, ranking, {board: histories(board) for board in boards})
        causes = {change.model: rounded(change.causes) for change in changes.models}
        for change in build.changes.models:
            if rounded(change.causes) != causes.get(change.model):
                yield f"{change.model} has other causes in the changelog"
