"""The previous build's answers, scored by each of the methods that lie between it and the new build."""

from collections import ChainMap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rankpress.changelog.method_diff import Method, takes_reference
from rankpress.model.board import Run, Test
from rankpress.model.changes import Cause
from rankpress.model.judging import Verdict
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


@dataclass
class Stage:
    """The method once `cause` and the causes before it are applied, for the tests that it touches."""

    cause: Cause
    tests: Collection[str]
    old: Method
    new: Method
    old_verdicts: Mapping[str, Verdict]
    new_verdicts: Mapping[str, Verdict]

    def score(self, runs: Sequence[Run], tests: Sequence[str], metric: Metric) -> tuple[Scores, Mask]:
        """The scores on `tests`, and which of them are unknown: a verdict is missing, or the rule crashes."""
        snapshot, wanted = self._snapshot, set(tests)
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

    @cached_property
    def _judging(self) -> Method:
        """Whose judge it is. A board's first judge comes in with the rule that needs it."""
        return self.new if self.cause == "judge" or not self.old.calibration.judges else self.old

    @cached_property
    def _snapshot(self) -> Snapshot:
        before, after, judging = self.old.snapshot, self.new.snapshot, self._judging.snapshot
        if self.cause == "engine":
            return before
        earlier = before.rules if self.cause == "coverage" else {}
        return replace(
            after,
            settings=after.settings.model_copy(update={"judge": judging.settings.judge}),
            tests={name: self._test(before.tests[name], after.tests[name]) for name in self.tests},
            rules={name: earlier.get(name, rule) for name, rule in after.rules.items()},
            rubrics={**after.rubrics, **judging.rubrics},
            prompts={**after.prompts, **judging.prompts},
            labels=judging.labels,
        )

    def _test(self, old: Test, new: Test) -> Test:
        if self.cause == "judge":
            return new
        judged_throughout = self.old.snapshot.judged(old) and self.new.snapshot.judged(new)
        judging = {
            name: getattr(old if judged_throughout else new, name)
            for name in ("rubric", "critical", "category")
        }
        if self.cause != "reference" and takes_reference(self.new.snapshot, new, old):
            return old._replace(**judging, rule=new.rule, left_out=new.left_out)
        return new._replace(**judging)

    @cached_property
    def _untrusted(self) -> frozenset[str]:
        return self._judging.calibration.untrusted_tests(self._snapshot)

    @cached_property
    def _eligible(self) -> Mask:
        return eligible_in(self._snapshot, self._untrusted)

    @cached_property
    def _without_rubric(self) -> set[str]:
        """The tests that this stage would judge by a rubric that neither build uses."""
        snapshot = self._snapshot
        return {t.id for t in snapshot.in_order if not snapshot.rubrics.keys() >= {*rubrics_of(snapshot, t)}}

    @cached_property
    def _scorer(self) -> Scorer:
        sources: list[Any] = [self.old_verdicts, self.new_verdicts]
        if self._judging is self.new:
            sources.reverse()
        return Scorer(self._snapshot, ChainMap(*sources), self._untrusted)
