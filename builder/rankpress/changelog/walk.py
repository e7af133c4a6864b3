"""Leads a model from its old scores to its new ones, one cause after the other, and averages after each."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from math import isclose, isnan

import numpy as np

from rankpress.changelog.method_diff import STAGES, Blame, Differences, Method
from rankpress.changelog.rescoring import Scores, Stage, eligible_in
from rankpress.changelog.stored_scores import answers_of
from rankpress.evaluation.workers import Scored
from rankpress.model.board import NUMERIC_FIELDS, Run, Settings
from rankpress.model.changes import AnswerChange, Cause, Flip
from rankpress.model.judging import Verdict
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.averaging import Weighting
from rankpress.ranking.metrics import MACRO_F1, ranking_metric
from rankpress.ranking.scorecard import coverage, figure, suffices
from rankpress.ranking.statistics import TIE, Floats, Ints, Mask
from rankpress.record.build import Build

_NOISE = TIE / 100
_OF_FIGURE = "rank_by", "measures", "classes"


class Average:
    """How one build gets a model's figure from its scores."""

    def __init__(self, method: Method, ranked_as: Settings | None = None) -> None:
        """`ranked_as`: the settings of another build, whose figure it takes."""
        settings, tests = method.snapshot.settings, method.snapshot.in_order
        if ranked_as:
            settings = settings.model_copy(update={name: getattr(ranked_as, name) for name in _OF_FIGURE})
        self.metric, self._settings = ranking_metric(settings), settings
        self.eligible = eligible_in(method.snapshot, method.untrusted)
        counted = [test if test.id in method.quorum else None for test in tests]
        self._weighting = Weighting.of(counted, settings.average == "categories")

    def of(self, scores: Scores) -> float | None:
        weighting = self._weighting.only(scores.eligible)
        covered = suffices(coverage(self.metric, weighting, scores.rows, scores.runs), self._settings)
        return figure(self.metric, weighting, scores.rows, scores.runs, covered)


@dataclass
class Trail:
    """One model on its way. Arrays follow the new build's tests."""

    average: Average
    scores: Scores
    level: float | None  # its figure so far
    owed: Blame | None = None  # while it has no figure: what its next one will be put down to
    amounts: dict[Blame, float] = field(default_factory=lambda: defaultdict(float))
    counts: dict[Blame, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    why: dict[int, list[Cause]] = field(default_factory=lambda: defaultdict(list))
    reaveraged: bool = False
    answers: AnswerChange | None = None
    flips: list[Flip] = field(default_factory=list)

    def arrive(self, blame: Blame, level: float | None) -> None:
        """Where a model has no figure between two causes, they cannot be told apart."""
        if level is not None and self.level is not None and not _same(level, self.level):
            self.amounts[self.owed or blame] += level - self.level
            self.level = level
        self.owed = (self.owed or Blame("mixed")) if level is None else None

    def move(self, blame: Blame, positions: Ints, target: Scores) -> None:
        """For this reason, the tests at `positions` take the scores that they have in `target`."""
        old, new = self.scores.at(positions), target.at(positions)
        regraded = _differ(old.effective, new.effective)
        other = (
            (old.eligible != new.eligible) | (old.runs != new.runs) | _differ(old.rows, new.rows).any(axis=1)
        )
        if not (regraded | other).any():
            return
        for at in np.flatnonzero(regraded).tolist():
            if blame.cause not in (causes := self.why[int(positions[at])]):
                causes.append(blame.cause)
            self.counts[blame][_kind(float(old.effective[at]), float(new.effective[at]))] += 1
        self.scores.put(positions, new)
        self.arrive(blame, self.average.of(self.scores))


def _same(a: float, b: float) -> bool:
    return isclose(a, b, rel_tol=_NOISE, abs_tol=_NOISE)


def _differ(a: Floats, b: Floats) -> Mask:
    differ: Mask = ~np.isclose(a, b, rtol=0, atol=_NOISE, equal_nan=True)
    return differ


def _kind(before: float, after: float) -> str:
    """A field of Effect."""
    if isnan(before + after):
        return "settled"
    return {(0.0, 1.0): "to_right", (1.0, 0.0): "to_wrong"}.get((before, after), "regraded")


def _inputs(snapshot: Snapshot) -> tuple[object, ...]:
    """All that the metrics read beside runs and results."""
    return snapshot.tests, snapshot.rules, _figure(snapshot.settings), snapshot.settings.language


def _figure(settings: Settings) -> tuple[object, ...]:
    """All that decides how the figure that ranks is worked out from the same answers."""
    if measure := settings.measures.get(settings.rank_by):
        return settings.rank_by, measure.better, measure.scale, measure.unit
    return settings.rank_by, settings.classes if settings.rank_by == MACRO_F1 else ()


class Walk:
    """What all models share on the way from one build to the next."""

    def __init__(
        self, previous: Build, old: Method, new: Method, found: Differences, verdicts: Mapping[str, Verdict]
    ) -> None:
        self._previous, self._new, self._found = previous, new, found
        self._old_average, self._average = Average(old), Average(new)
        settings = new.snapshot.settings
        same_figure = _figure(old.snapshot.settings) == _figure(settings)
        self._refigured = None if same_figure else Average(old, settings)
        self._tests = list(new.snapshot.tests)
        before, replaced = old.snapshot.positions, set(new.snapshot.carried.replaced)
        self._from_old = np.array(
            [-1 if t in replaced else before.get(t, -1) for t in self._tests], dtype=np.intp
        )
        self._entering = self._mask({*new.quorum} - {*old.quorum})
        self._same_method = _inputs(old.snapshot) == _inputs(new.snapshot)
        self._old_verdicts: dict[str, Verdict] = {}
        both = self._old_verdicts, verdicts
        self._stage = cache(lambda cause: Stage(cause, found.blame[cause].keys(), old, new, both))
        self._groups = {cause: self._grouped(found.blame[cause]) for cause in STAGES}
        self._touched = {cause: self._mask(found.blame[cause]) for cause in STAGES}
        self._judged_alike = self._mask(found.judged_alike)

    def model(self, model: str, recorded: float | None, scored: Scored) -> Trail:
        tally, files = scored.tally, self._previous.files(model)
        rows = tally.measured[self._new.snapshot.settings.rank_by].rows
        now = Scores(self._average.eligible, tally.runs, tally.effective, rows)
        same = self._same_method and (files.runs, files.results) == (scored.files.runs, scored.files.results)
        old_level, old = self._recorded(model, now if same else None)
        changed = self._mask(scored.changed) & (self._from_old >= 0)
        refigured = self._complete(old, now, changed)

        # New questions bring their scores along, and so do tests that the model ran only as they came in.
        kept = np.flatnonzero(self._from_old >= 0)
        kept = kept[~self._entering[kept] | (old.runs[self._from_old[kept]] > 0)]
        trail = Trail(self._average, now.at(np.arange(len(self._tests))), recorded)
        trail.scores.put(kept, old.at(self._from_old[kept]))
        before = trail.scores.effective.copy()
        trail.arrive(Blame("engine"), old_level)
        trail.reaveraged = bool(trail.amounts)
        if self._refigured:
            trail.owed = Blame(refigured)
            trail.arrive(trail.owed, self._refigured.of(old) if refigured == "method" else None)
        trail.arrive(Blame("tests"), self._average.of(trail.scores))

        rejudged = files.verdicts != scored.files.verdicts or self._found.changes.labels is not None
        unknown = self._apply_method(trail, model, now, kept, changed, rejudged)
        trail.move(Blame("mixed"), np.flatnonzero(unknown), now)
        trail.move(Blame("answers"), kept, now)
        trail.flips = flips_between(model, self._tests, before, now.effective, trail.why)
        if changed.any():
            ran, runs = old.runs[self._from_old[changed]] > 0, now.runs[changed] > 0
            trail.answers = AnswerChange(
                added=int((~ran).sum()), replaced=int((ran & runs).sum()), removed=int((~runs).sum())
            )
        return trail

    def _recorded(self, model: str, same: Scores | None) -> tuple[float | None, Scores]:
        """The model's old figure by today's averaging, and its old scores by the figure that ranks now."""
        if same:
            old = same._replace(eligible=self._old_average.eligible)
            return self._old_average.of(old), old
        answers = answers_of(self._previous, model)
        old = Scores.of(answers, self._old_average.metric, self._old_average.eligible)
        level = self._old_average.of(old)
        if self._refigured:
            old = Scores.of(answers, self._average.metric, old.eligible)
        return level, old

    def _complete(self, old: Scores, now: Scores, changed: Mask) -> Cause:
        """Adds the measure that ranks, which is no part of an answer. Gives the cause of a new figure."""
        before, settings = self._previous.snapshot.settings, self._new.snapshot.settings
        if not (measure := settings.measures.get(name := settings.rank_by)):
            return "method"
        both = np.flatnonzero(self._from_old >= 0)
        is_stored, earlier = name in (*before.measures, *NUMERIC_FIELDS), before.measures.get(name, measure)
        if is_stored:
            changed[both] |= _differ(old.rows[self._from_old[both]], now.rows[both]).any(axis=1)
        if is_stored and (earlier.unit, earlier.is_share) == (measure.unit, measure.is_share):
            return "method"
        # The old build lacks it in this unit, so only what is unchanged has a value.
        old.rows[self._from_old[both]] = now.rows[both]
        return "mixed" if changed.any() or len(both) < len(old.runs) else "method"

    def _apply_method(
        self, trail: Trail, model: str, now: Scores, kept: Ints, changed: Mask, rejudged: bool
    ) -> Mask:
        """Takes the old answers through the stages. Returns the tests whose scores are then unknown."""
        unknown, own = np.zeros((2, len(self._tests)), dtype=bool)
        own[kept] = True
        touched = {cause: tests & own for cause, tests in self._touched.items()}
        if not rejudged:
            touched["judge"] &= ~self._judged_alike

        @cache
        def old_runs() -> Sequence[Run]:
            self._old_verdicts.update(self._previous.verdicts(model))
            return self._previous.runs(model).load()

        for place, cause in enumerate(STAGES):
            # Where nothing else follows, the new build has done this stage's scoring already.
            followed = np.any([changed, *(touched[later] for later in STAGES[place + 1 :])], axis=0)
            if cause == "engine" and not (self._found.changes.engine or self._found.changes.revision):
                touched[cause] &= ~followed
            target, missing = now, np.zeros(len(self._tests), dtype=bool)
            if len(again := np.flatnonzero(touched[cause] & followed)):
                names = [self._tests[at] for at in again]
                scores, missing[again] = self._stage(cause).score(old_runs(), names, self._average.metric)
                target = now.at(np.arange(len(self._tests)))
                target.put(again, scores)
            known = touched[cause] & ~missing
            for blame, positions in self._groups[cause]:
                trail.move(blame, positions[(known & ~unknown)[positions]], target)
            trail.move(Blame("mixed"), np.flatnonzero(known & unknown), target)
            if cause != "engine":  # what today's engine cannot score keeps its recorded score
                unknown = (unknown & ~known) | missing
        return unknown

    def _mask(self, tests: Collection[str]) -> Mask:
        mask, positions = np.zeros(len(self._tests), dtype=bool), self._new.snapshot.positions
        mask[[positions[test] for test in tests if test in positions]] = True
        return mask

    def _grouped(self, blames: Mapping[str, Blame]) -> list[tuple[Blame, Ints]]:
        groups = defaultdict(list)
        for test, blame in blames.items():
            groups[blame].append(self._new.snapshot.positions[test])
        return [(blame, np.array(groups[blame], dtype=np.intp)) for blame in sorted(groups)]


def flips_between(
    model: str, tests: Sequence[str], before: Floats, after: Floats, why: Mapping[int, Sequence[str]]
) -> list[Flip]:
    return [
        Flip(model, tests[at], float(before[at]), float(after[at]), ",".join(why.get(at, ())))
        for at in np.flatnonzero(np.abs(after - before) > TIE).tolist()
    ]
