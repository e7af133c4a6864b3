"""What a metric is: a row of numbers for each test, and a way from their sums to one figure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf, nan
from typing import NamedTuple

import numpy as np

from rankpress.model.board import Run
from rankpress.model.measures import EFFECTIVE, Figure
from rankpress.model.messages import Message
from rankpress.model.results import Result
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.averaging import Weighting, means_by
from rankpress.ranking.statistics import Floats, Ints, Mask

# Outcomes that a later verdict or recorded score may still change.
UNSETTLED = frozenset({"pending", "judge_error", "anomaly", "unscored"})
UNDECIDED = inf  # in a row: the metric does not apply to the answers on this test, so the model has no figure


class Answers(NamedTuple):
    """One model's runs, with one value for each in the arrays. Few metrics need the runs or results whole."""

    snapshot: Snapshot
    positions: Ints  # of the run's test in the snapshot
    effective: Floats
    unsettled: Mask
    runs: Callable[[], Sequence[Run]]
    results: Callable[[], Sequence[Result]]

    @classmethod
    def of(cls, snapshot: Snapshot, runs: Sequence[Run], results: Sequence[Result]) -> "Answers":
        return cls(
            snapshot,
            np.array([snapshot.positions[run.test] for run in runs], dtype=np.intp),
            np.array([result.effective for result in results], dtype=float),
            np.array([result.outcome in UNSETTLED for result in results], dtype=bool),
            lambda: runs,
            lambda: results,
        )

    def per_test(self, which: Mask | None = None) -> Ints:
        """For each test, how many of its runs there are among `which`."""
        index = self.positions if which is None else self.positions[which]
        return np.bincount(index, minlength=len(self.snapshot.tests))

    def means(self, values: Sequence[float | None] | Floats) -> Floats:
        """For each test, the mean over its repeats of a value for each run."""
        return means_by(self.positions, np.array(values, dtype=float), len(self.snapshot.tests))

    def precision(self, figure: Figure) -> Floats:
        """For `Measured`. Repeats of a total may rest on the same questions, so they add no precision."""
        snapshot = self.snapshot
        if not snapshot.settings.reported:
            return np.empty((len(snapshot.tests), 0))
        runs, spans = self.runs(), np.full(len(snapshot.tests), figure.span, dtype=float)
        if figure.name == EFFECTIVE:
            scales = ((rule and rule.scale) or (0, 1) for rule in map(snapshot.rule_of, snapshot.in_order))
            spans = np.array([high - low for low, high in scales], dtype=float)
        inverse_n = self.means([run.n and 1 / run.n for run in runs])
        # What stands in for a failed or missing run is no estimate.
        inverse_n[self.per_test(np.array([run.status == "ok" for run in runs], dtype=bool)) == 0] = 0
        return np.column_stack([inverse_n, self.means([run.standard_error for run in runs]) / spans])


class Measured(NamedTuple):
    """A row for each test: NaN where there is no score, and the worst score where there is no run."""

    rows: Floats
    low: Floats  # with every unsettled answer at 0
    high: Floats  # and at 1
    precision: Floats  # of a reported total: 1 / n, and the standard error as a merit. Else no columns.


@dataclass(frozen=True)
class Metric:
    """A figure that is worked out from a row of numbers for each test. By default, the first one's mean."""

    figure: Figure
    about: Message  # for the method page

    repeats = 1  # how many runs of a test it needs

    @property
    def needs_every_test(self) -> bool:
        return False

    def measure(self, answers: Answers) -> Measured:
        raise NotImplementedError

    def average(self, weighting: Weighting, rows: Floats) -> float | None:
        return weighting.mean(np.where(rows[:, 0] == UNDECIDED, nan, rows[:, 0]))

    def covers(self, rows: Floats, runs: Ints) -> Mask:
        """Too few repeats cost no coverage: they leave the model without the figure instead."""
        covered: Mask = (runs > 0) & (known(rows) | (runs < self.repeats))
        return covered

    def lacks(self, rows: Floats, runs: Ints, covered: bool) -> Mask:
        """The tests that leave a model without the figure. `covered`: it has the coverage for a rank."""
        lacking: Mask = (runs > 0) & (runs < self.repeats) | (rows[:, 0] == UNDECIDED)
        return lacking


@dataclass(frozen=True)
class Mean(Metric):
    """Gives each test a score from 0 to 1."""

    by_test: Callable[[Answers], Floats]
    repeats: int = 1

    def measure(self, answers: Answers) -> Measured:
        ran, not_run = answers.per_test() > 0, 0 if answers.snapshot.rules else nan

        def rows(effective: Floats) -> Floats:
            return np.where(ran, self.by_test(answers._replace(effective=effective)), not_run)[:, None]

        own = low = high = rows(answers.effective)
        if answers.unsettled.any():
            ends = {end: rows(np.where(answers.unsettled, end, answers.effective)) for end in (0, 1)}
            low, high = (np.where(each == UNDECIDED, end, each) for end, each in ends.items())
        return Measured(own, low, high, answers.precision(self.figure))


class Voted(Mean):
    """Its values come from the board's votes. The answers have their scores, but give it none."""

    def average(self, weighting: Weighting, rows: Floats) -> None:
        return None


@dataclass(frozen=True)
class MeasureMean(Metric):
    """A column of the runs. A row holds the value, and whether the model has a value or a failure there."""

    @property
    def needs_every_test(self) -> bool:
        return not self.figure.scale

    def measure(self, answers: Answers) -> Measured:
        figure, runs = self.figure, answers.runs()
        values = np.array(
            [run.value(figure.name) if run.status == "ok" else None for run in runs], dtype=float
        )
        present = ~np.isnan(values)
        if figure.scale:
            values[~present] = worst = figure.from_merit(0)
            present |= np.array([run.status != "ok" for run in runs], dtype=bool)
        means = np.nan_to_num(answers.means(values), nan=worst if figure.scale else nan)
        rows = np.column_stack([means, answers.per_test(present) > 0])
        return Measured(rows, rows, rows, answers.precision(figure))

    def covers(self, rows: Floats, runs: Ints) -> Mask:
        return rows[:, 1] > 0

    def lacks(self, rows: Floats, runs: Ints, covered: bool) -> Mask:
        return ~known(rows)


@dataclass(frozen=True)
class Corpus(Metric):
    """Adds up counts over all tests, and computes one score from the sums."""

    counts: Callable[[Answers], Floats]
    from_sums: Callable[[Floats], Floats]  # along the last axis
    # No text can stand in for a missing one: whichever is taken, a long wrong answer scores less.
    of_texts: bool = True
    efficiency: Callable[[Floats], Floats] | None = None  # from the sums: how much a test is worth, up to 1

    @property
    def needs_every_test(self) -> bool:
        return self.of_texts

    def measure(self, answers: Answers) -> Measured:
        rows = self.counts(answers)
        return Measured(rows, rows, rows, rows[:, :0])

    def average(self, weighting: Weighting, rows: Floats) -> float | None:
        scores = [self.from_sums(weights @ rows[tests]) for tests, weights in weighting.parts(known(rows))]
        return float(np.mean(scores)) if scores else None

    def lacks(self, rows: Floats, runs: Ints, covered: bool) -> Mask:
        lacking: Mask = (runs == 0) & known(rows) & (covered and self.of_texts)
        return lacking


def known(rows: Floats) -> Mask:
    return ~np.isnan(rows[:, 0])
