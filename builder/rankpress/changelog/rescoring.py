"""The previous build's answers, scored by each of the methods that lie between it and the new build."""

from collections import ChainMap
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rankpress.changelog.method_diff import Method, takes_reference
from rankpress.model.board import Run, Test
from rankpress.model.changes import Cause
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.metrics.metric_types import Answers, Metric
from rankpress.ranking.metrics.over_repeats import mean_score
from rankpress.ranking.statistics import Floats, Ints, Mask
from rankpress.scoring.compiled import BrokenRuleError
from rankpress.scoring.scorer import Scorer
from rankpress.verdicts.prompt import rubrics_of


class Scores(NamedTuple):
    """One model under one method, with a value or a row for each test."""

    eligible: Mask  # the test has a rule, and its judge is trusted
    runs: Ints
    effective: Floats
    rows: Floats  # of the figure that ranks

    @classmethod
    def of(cls, answers: Answers, metric: Metric, eligible: Mask) -> "Scores":
        return cls(eligible, answers.per_test(), mean_score(answers), metric.measure(answers).rows)

    def at(self, positions: Ints) -> "Scores":
        return Scores._make(values[positions] for values in self)

    def put(self, positions: Ints, scores: "Scores") -> None:
        for own, values in zip(self, scores, strict=True):
            own[positions] = values


def eligible_in(snapshot: Snapshot, untrusted: Collection[str]) -> Mask:
    return np.array([snapshot.can_count(t) and t.id not in untrusted for t in snapshot.in_order], dtype=bool)


class Stage:
    """The method once `cause` and the causes before it are applied, for the tests that it touches."""

    def __init__(
        self, cause: Cause, tests: Collection[str], old: Method, new: Method, verdicts: Sequence[Any]
    ) -> None:
        """`verdicts` are the old build's and the new one's, each by its key."""
        # A board's first judge comes in with the rule that needs it.
        judging = new if cause == "judge" or not old.calibration.judges else old
        snapshot = old.snapshot
        if cause != "engine":
            snapshot = _between(cause, tests, old.snapshot, new.snapshot, judging.snapshot)
        untrusted = judging.calibration.untrusted_tests(snapshot)
        self._eligible = eligible_in(snapshot, untrusted)
        # A view, since the old verdicts are read model by model.
        known = ChainMap(*(verdicts[::-1] if judging is new else verdicts))
        self._scorer = Scorer(snapshot, known, untrusted)
        # This stage would judge them by a rubric that neither build uses.
        self._without_rubric = {
            test.id for test in snapshot.in_order if {*rubrics_of(snapshot, test)} - snapshot.rubrics.keys()
        }

    def score(self, runs: Sequence[Run], tests: Sequence[str], metric: Metric) -> tuple[Scores, Mask]:
        """The scores on `tests`, and which of them are unknown: a verdict is missing, or the rule crashes."""
        snapshot, wanted = self._scorer.snapshot, set(tests)
        unknown = wanted & self._without_rubric
        scored, results = [], []
        for run in runs:
            if run.test not in wanted or run.test in unknown:
                continue
            try:
                result = self._scorer.score(run)
            except BrokenRuleError:  # a rule need not cope with answers that are gone
                unknown.add(run.test)
                continue
            if result.outcome == "pending":
                unknown.add(run.test)
            scored.append(run)
            results.append(result)
        scores = Scores.of(Answers.of(snapshot, scored, results), metric, self._eligible)
        positions = np.array([snapshot.positions[test] for test in tests], dtype=np.intp)
        return scores.at(positions), np.array([test in unknown for test in tests], dtype=bool)


def _between(
    cause: Cause, tests: Collection[str], before: Snapshot, after: Snapshot, judging: Snapshot
) -> Snapshot:
    def version(old: Test, new: Test) -> Test:
        if cause == "judge":
            return new
        source = old if before.judged(old) and after.judged(new) else new
        for_judge = {name: getattr(source, name) for name in ("rubric", "critical", "category")}
        if cause != "reference" and takes_reference(after, new, old):
            return old._replace(**for_judge, rule=new.rule, left_out=new.left_out)
        return new._replace(**for_judge)

    earlier = before.rules if cause == "coverage" else {}
    return replace(
        after,
        settings=after.settings.model_copy(update={"judge": judging.settings.judge}),
        tests={name: version(before.tests[name], after.tests[name]) for name in tests},
        rules={name: earlier.get(name, rule) for name, rule in after.rules.items()},
        rubrics={**after.rubrics, **judging.rubrics},
        prompts={**after.prompts, **judging.prompts},
        labels=judging.labels,
    )
