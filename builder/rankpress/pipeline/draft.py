"""A board's next build, complete but still in a temporary folder."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rankpress.changelog.attribution import attribute
from rankpress.content.suite_files import suite_names
from rankpress.evaluation.evaluator import Evaluation, evaluate
from rankpress.evaluation.freezing import freeze_board
from rankpress.evaluation.reuse import engine_versions
from rankpress.model.board import Settings
from rankpress.model.changes import Changes
from rankpress.model.digests import rounded
from rankpress.model.layout import BOARDS, BUILDS
from rankpress.model.problems import ContentError, Place, Problem, stop_at
from rankpress.model.votes import Vote, Votes
from rankpress.pipeline.advice import advice, disclosures
from rankpress.ranking import columns
from rankpress.ranking.figures import Ranking
from rankpress.ranking.standings import runs_by_test, voters_of
from rankpress.record.build import Build, manifest_digest
from rankpress.record.format2 import ModelFiles
from rankpress.record.writing import Contents, draft_store, write_build
from rankpress.runtime.cache import Cache, statuses, tree_digest
from rankpress.runtime.processes import side_by_side
from rankpress.runtime.progress import tracked
from rankpress.suites.overall import evidence_key

_INPUTS = "settings", "tests", "rules", "rubrics", "prompts", "labels"
_MANY_BOARDS = 4
_WORTH_FORKS, _SMALL_BOARD = 1_000_000, 20_000_000  # bytes of content


@dataclass(frozen=True)
class Draft:
    board: str
    history: list[Build]
    build: Build | None  # None: no input and no score differs from the latest build
    pending: int  # verdicts that are missing
    notes: list[Problem]
    news: Sequence[Problem] = ()  # notes that hold only until the build is recorded
    settings: Settings | None = None  # as in board.yml; None if the board has no content

    @property
    def builds(self) -> list[Build]:
        return [*self.history, self.build] if self.build else self.history


def draft_boards(
    histories: Mapping[str, list[Build]], scratch: Path, cache: Cache, problems: list[Problem]
) -> dict[str, Draft]:
    """Of the boards without problems. One is not even read if its latest build came from the same files."""

    def key(board: str, latest: Build, files: str) -> list[str]:
        return ["draft", board, manifest_digest(latest), files]

    def files_of(board: str) -> str:
        return tree_digest([BOARDS / board]) if cache.folder else ""

    def attempt(board: str) -> Draft | Sequence[Problem]:
        try:
            draft = _draft_board(board, histories[board], scratch / f"board-{board}", own[board])
        except ContentError as error:
            return error.problems
        if apart:  # reading a build again is quicker than sending all that has been read
            return replace(draft, history=[], build=draft.build and replace(draft.build, shared={}))
        return draft

    files = {board: files_of(board) for board in histories}
    own = {board: cache.part(f"scores-{board}") for board in histories}
    drafts = {}
    for board, history in histories.items():
        if history and (known := cache.get(key(board, history[-1], files[board]))):
            drafts[board] = replace(known, history=history)
            own[board].spare()
    changed = [board for board in histories if board not in drafts]
    apart = _many_small(changed)
    made = side_by_side(attempt, changed, apart)
    for board, draft in zip(changed, tracked(made, "Scoring boards", len(changed)), strict=True):
        if not isinstance(draft, Draft):
            problems += draft
            continue
        drafts[board] = draft = replace(draft, history=histories[board])
        if cache.folder and files[board] == files_of(board):  # unless somebody has edited a file meanwhile
            cache.put(
                key(board, draft.builds[-1], files[board]), replace(draft, history=[], build=None, news=())
            )
    return drafts


def _many_small(boards: Sequence[str]) -> bool:
    """A large board spreads its own models over the cores."""
    if len(boards) < _MANY_BOARDS:
        return False
    sizes = [sum(status.st_size for _, status in statuses(BOARDS / board)) for board in boards]
    return sum(sizes) > _WORTH_FORKS and max(sizes) < _SMALL_BOARD


def _draft_board(board: str, history: list[Build], scratch: Path, cache: Cache) -> Draft:
    """`scratch` is a folder of the draft's own, which must outlive it."""
    if history and history[-1].is_suite:
        what = f"{BUILDS / board} holds the builds of a suite, which a board cannot continue."
        raise ContentError(Problem(Place(str(BOARDS / board)), what, "Give the board another name."))
    store = draft_store(board, scratch)
    inputs = freeze_board(board, history, scratch, cache=cache)
    now = evaluate(inputs, history, store, cache)
    if now.ranking.tests["not_counted"]:
        stop_at(_uncounted(board, now))
    build = None
    if not (history and _unchanged(history[-1], now)):
        build = write_build(board, history, _contents(history, now), store, scratch / "build")
        build.poll = now.voting.poll  # its votes are arrays already
        if suite_names():
            cache.put(evidence_key(build), now.evidence)
    pending = len({key for scored in now.models.values() for key in scored.pending} | now.voting.pending)
    latest = build or history[-1]
    notes = [*inputs.notes, *_stale_notes(board, now), *advice(latest)]
    return Draft(
        board, history, build, pending, notes, [*disclosures(history, latest)], now.snapshot.settings
    )


def _uncounted(board: str, now: Evaluation) -> Iterator[Problem]:
    """To leave out the tests that few models have run favours a model that hands in only what it solved."""
    snapshot, place = now.snapshot, Place(str(BOARDS / board / "board.yml"))
    tallies = {model: scored.tally for model, scored in now.models.items()}
    ran = runs_by_test(snapshot, map(tallies.__getitem__, voters_of(snapshot, tallies)))
    left_out = sum(
        row.state == "not_counted" and count > 0 for row, count in zip(now.coverage, ran, strict=True)
    )
    if left_out and not (now.ranking.tests["scored"] or now.ranking.tests["untrusted"]):
        fix = (
            "Check that the runs name the right models, and that these use the same ids for the same tests. "
            "To count every test that has a run, set count: all."
        )
        yield Problem(
            place, f"nothing would be scored: most of the {len(tallies)} models lack each test.", fix
        )
    elif left_out and snapshot.carried.counted is None and "count" not in snapshot.settings.model_fields_set:
        what = f"tests that only a minority of the models have run: {left_out} of {len(ran)}."
        fix = (
            "To count them, so that a model without a run loses by it, set count: all.\n  "
            "To leave them out until most models have run them, set count: majority."
        )
        yield Problem(place, what, fix)


def _stale_notes(board: str, now: Evaluation) -> Iterator[Problem]:
    lacking: dict[str, list[str]] = {}
    for model, test in dict.fromkeys((run.model, run.test) for run in now.snapshot.carried.stale):
        if model in now.models and not now.models[model].tally.runs[now.snapshot.positions[test]]:
            lacking.setdefault(model, []).append(test)
    for model, tests in lacking.items():
        names = ", ".join(tests[:5]) + (f" and {len(tests) - 5} more" if len(tests) > 5 else "")
        what = (
            f"{model} has not answered the new prompt and reference of: {names}. Its older runs do not count."
        )
        fix = "Run these tests again. If a new answer is the same as the old one, give its run a date."
        yield Problem(Place(str(BOARDS / board / "runs")), what, fix)


def _unchanged(build: Build, now: Evaluation) -> bool:
    """Whether the build has the same inputs, scores and ranks. A new way of explaining them is no change."""

    def models(files: Mapping[str, ModelFiles]) -> dict[str, object]:
        return {model: (each.runs, each.verdicts, each.scores) for model, each in files.items()}

    def standings(ranking: Ranking) -> list[object]:
        # A new figure makes a new build, but not the mere step from an older format.
        figures = (lambda entry: {}) if build.is_converted else columns.row
        rows = ([e.model, e.rank, e.score, figures(e)] for e in ranking.entries)
        return [ranking.tests, rounded(list(rows))]

    return (
        standings(build.ranking) == standings(now.ranking)
        and all(_stored(build.part(part)) == _stored(getattr(now.snapshot, part)) for part in _INPUTS)
        and {*_from_files(build.votes)} == {*_from_files(now.voting.poll.votes)}
        and list(build.verdicts(None).values()) == now.verdicts
        and models({model: build.files(model) for model in build.manifest.models}) == models(now.files)
    )


def _from_files(votes: Votes) -> Iterator[tuple[Vote, int]]:
    """The judge's follow from its verdicts and the runs."""
    return ((vote, count) for vote, count in votes.items() if not vote.judge)


def _stored(part: object) -> object:
    """Settings hold more than a record keeps, such as the judge's address."""
    return part.written() if isinstance(part, Settings) else part


def _contents(history: Sequence[Build], now: Evaluation) -> Contents:
    versions = engine_versions(now.snapshot)
    changes, flips = attribute(history[-1], now, versions) if history else (Changes(), [])
    return Contents(
        snapshot=now.snapshot,
        ranking=now.ranking,
        versions=versions,
        changes=changes,
        flips=flips,
        coverage=now.coverage,
        models=now.files,
        calibration=now.calibration,
        votes=now.voting.poll.votes,
        documents={"vote_report": now.voting.report} if now.voting.poll.votes else {},
        verdicts=now.verdicts,
    )
