"""What a recorded build says about each test, worked out from its stored results without scoring again."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from rankpress.model.board import Run
from rankpress.model.results import Result
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.evidence import Evidence, gather
from rankpress.ranking.graders.rule_fit import opinions_of
from rankpress.ranking.metrics.metric_types import UNSETTLED, Answers
from rankpress.ranking.scorecard import Selection
from rankpress.record.build import Build
from rankpress.record.format2 import RESULTS


class Disagreement(NamedTuple):
    """A run whose own `score` is not what its rule gives."""

    test: str
    repeat: int
    recorded: float  # on its source's scale
    effective: float


def answers_of(build: Build, model: str) -> Answers:
    positions = build.snapshot.positions
    rows = RESULTS.read(build.results_paths(model), "test", "effective", "outcome")
    return Answers(
        snapshot=build.snapshot,
        positions=np.array([positions[test] for test, _, _ in rows], dtype=np.intp),
        effective=np.array([effective for _, effective, _ in rows], dtype=float),
        unsettled=np.array([outcome in UNSETTLED for _, _, outcome in rows], dtype=bool),
        runs=cache(build.runs(model).load),
        results=cache(lambda: build.results(model)),
    )


def evidence_of(build: Build) -> Evidence:
    """On the build's ranked models, by the figure that ranks them."""
    settings = build.snapshot.settings
    if settings.ranks_by_votes and build.poll.ballot:
        return build.poll.ballot.readings[settings.rank_by].evidence
    counted = [position for position, row in enumerate(build.coverage()) if row.state == "scored"]
    tests = Selection(build.snapshot, counted, settings.average == "categories")
    measured = {
        entry.model: tests.cut(tests.ranks.measure(answers_of(build, entry.model)))
        for entry in build.ranking.entries
        if entry.rank
    }
    return gather(tests.ranks, tests.weighting, tests.groups, measured)


def tests_with_fewer_runs(build: Build, model: str, runs: int, at_least: int = 0) -> list[str]:
    """The counted tests that the model has run fewer than `runs` times, but `at_least` times."""
    counts = answers_of(build, model).per_test().tolist()
    rows = zip(build.coverage(), counts, strict=True)
    return [row.test for row, count in rows if row.state == "scored" and at_least <= count < runs]


def disagreements(build: Build, model: str) -> list[Disagreement]:
    """As many as the model's profile counts."""
    if not build.ranking.profiles[model].disagreements:
        return []
    runs, results = build.runs(model).load(), build.results(model)
    return differing_runs(build.snapshot, runs, results, build.ranking.opinion_scale)


def differing_runs(
    snapshot: Snapshot, runs: Sequence[Run], results: Sequence[Result], scale: tuple[float, float]
) -> list[Disagreement]:
    opinions = opinions_of(snapshot, runs, results)
    differ = opinions.disagree(scale)
    columns = (column[differ].tolist() for column in (opinions.runs, opinions.theirs, opinions.ours))
    return [
        Disagreement(runs[at].test, runs[at].repeat, theirs, ours)
        for at, theirs, ours in zip(*columns, strict=True)
    ]
