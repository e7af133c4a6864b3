"""What is known about some models: a value and an interval for each, and a comparison of any two.

Every source of a ranking ends here: scores on tests, a bootstrap, reported totals, or a covariance matrix.
It is kept as sums, so that it can be added up over several boards.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Literal, NamedTuple, cast

import numpy as np

from rankpress.model.measures import SCORE, Figure, Interval
from rankpress.ranking.averaging import Weighting
from rankpress.ranking.metrics.metric_types import Corpus, Measured, Metric
from rankpress.ranking.statistics import (
    TIE,
    Floats,
    Ints,
    bootstrap_interval,
    interval,
    moments,
    paired_p,
    skewness,
    student_interval,
    student_p,
)

RESAMPLES = 1000
_SEED = 12345  # sacrebleu's
_CELLS = 4_000_000  # of the resamples that are held at once
_merits = cast(Callable[[Figure, Floats], Floats], Figure.merit)  # it works on arrays too


@dataclass(frozen=True)
class Evidence:
    """Arrays follow `models`. Values are merits (`Figure.merit`): more is better, on a scale from 0 to 1.

    d is the row's weighted lead over the column on one group of tests. It is taken at its worst: the row's
    unsettled answers are 0, and the column's are 1.
    """

    models: Sequence[str]
    scores: Floats
    variance: Floats  # of each score; NaN where it is unknown
    inverse_count: Floats  # 1 / the effective number of observations
    net: Floats  # sum(d)
    size: Floats  # sum(|d|); infinite where there are no such groups, and only the lead's variance is known
    squares: Floats  # sum(d²), or that variance
    by_test: Sequence[Floats] = ()  # for each board: every model's score on every test, or NaN
    method: Literal["score", "bootstrap", "student"] = "score"  # of the intervals
    skews: Sequence[float] = ()  # of scores without a scale

    def intervals(self, figure: Figure) -> dict[str, Interval | None]:
        """In the figure's own unit."""
        found: dict[str, Interval | None] = dict.fromkeys(self.models)
        for row, model in enumerate(self.models):
            if ends := self._interval(row):
                ends = (max(ends[0], 0.0), min(ends[1], 1.0)) if figure.scale else ends
                low, high = sorted(map(figure.from_merit, ends))
                found[model] = low, high
        return found

    def _interval(self, row: int) -> Interval | None:
        score, variance = float(self.scores[row]), float(self.variance[row])
        count = 1 / float(self.inverse_count[row]) if self.inverse_count[row] else inf
        if np.isnan(variance):
            return None
        if self.method == "student" or count == inf:
            return student_interval(score, variance, count, self.skews[row] if self.skews else 0)
        around = bootstrap_interval if self.method == "bootstrap" else interval
        return around(score, variance * count, count)

    def as_shares(self) -> "Evidence":
        """Compared as if every observation differed, which stays cautious where a few of them all agree."""
        inverse = np.maximum.outer(self.inverse_count, self.inverse_count)
        squares = self.squares + self.net**2 * inverse
        return replace(self, size=np.sqrt(squares / inverse), squares=squares, method="score")

    def p(self, higher: Ints, lower: Ints) -> Floats:
        """For these pairs of rows, before any correction."""
        net, size, squares = (sums[higher, lower] for sums in (self.net, self.size, self.squares))
        if np.isfinite(size).all():
            return paired_p(net, size, squares)
        # Satterthwaite's (1946) degrees of freedom, but no more than either has, since they may share tests.
        rows = np.stack([higher, lower])
        freedom = np.maximum(1 / np.maximum(self.inverse_count[rows], TIE) - 1, TIE)
        shares = (self.variance[rows] + TIE**2) / (self.variance[rows] + TIE**2).sum(axis=0)
        return student_p(
            net, squares, 1 + np.minimum(1 / (shares**2 / freedom).sum(axis=0), freedom.max(axis=0))
        )


class Reading(NamedTuple):
    """One figure on the tests of one ranking. That is all that ranks and pages know of it."""

    values: Mapping[str, float | None]  # by model
    intervals: Mapping[str, Interval | None]
    evidence: Evidence  # on the models that can be ranked by it


def estimated(
    figure: Figure, models: Sequence[str], values: Floats, covariance: Floats, counts: Floats
) -> Evidence:
    """From values in the figure's unit, each with its effective number of observations for Student's t."""
    scores, covariance = _merits(figure, values), covariance / figure.span**2
    variance, net = covariance.diagonal(), scores[:, None] - scores
    size, squares = np.full(net.shape, inf), np.maximum(variance[:, None] + variance - 2 * covariance, 0)
    return Evidence(models, scores, variance, 1 / counts, net, size, squares, method="student")


def gather(
    metric: Metric, weighting: Weighting, groups: Ints, measured: Mapping[str, Measured], pairs: bool = True
) -> Evidence:
    """Every model in `measured` must have a score, and every test must count. Intervals need no `pairs`."""
    if not measured:
        return combined([], [])
    figure, models = metric.figure, sorted(measured)  # so that their order decides no digit
    each = [measured[model] for model in models]
    scores = _merits(figure, np.array([metric.average(weighting, own.rows) for own in each], dtype=float))
    if isinstance(metric, Corpus):
        return _bootstrapped(metric, weighting, groups, models, scores, np.stack([own.rows for own in each]))
    by_test, low, high = (
        _merits(figure, np.stack([rows[:, 0] for rows in part]))
        for part in zip(*((own.rows, own.low, own.high) for own in each), strict=True)
    )
    shares = weighting.shares(np.ones(len(groups), dtype=bool))
    low, high = (np.array([np.bincount(groups, shares * own) for own in end], float) for end in (low, high))
    net = low.sum(axis=1)[:, None] - high.sum(axis=1)
    if each[0].precision.size:
        precision = np.stack([own.precision for own in each])
        return replace(_reported(figure, weighting, models, scores, by_test, precision), net=net)
    variance, count = np.array([moments(own, weighting.shares(~np.isnan(own)), groups) for own in by_test]).T
    size, squares = _distances(low, high) if pairs else np.zeros((2, *net.shape))
    found = Evidence(models, scores, variance / count, 1 / count, net, size, squares, [by_test])
    if figure.scale:
        return found
    skews = [skewness(own, shares, groups) for own in by_test]
    return replace(found, variance=variance / np.maximum(count - 1, TIE), method="student", skews=skews)


def _reported(
    figure: Figure,
    weighting: Weighting,
    models: Sequence[str],
    scores: Floats,
    totals: Floats,
    precision: Floats,
) -> Evidence:
    """The spread between totals is no noise, so only their own `n` and standard errors count, unpaired."""
    shares = np.stack([weighting.shares(~np.isnan(own)) for own in totals])
    inverse_n, errors = precision[..., 0], precision[..., 1]
    has_error = ~np.isnan(errors)
    binomial = totals * (1 - totals) * inverse_n if figure.scale else np.nan
    variance = np.where(shares > 0, shares**2 * np.where(has_error, errors**2, binomial), 0).sum(axis=1)
    inverse_count = np.nansum(shares**2 * np.where(has_error, 0, inverse_n), axis=1)
    inverse_count[has_error.any(axis=1)] = 0
    # Two shares are tested at the variance that they would have if they were equal, as in the chi-squared
    # test. Their own would be 0 for a model that has 5 of 5.
    own, inverse = scores[:, None], inverse_count[:, None]
    pooled = own + (scores - own) * inverse / np.maximum(inverse + inverse_count, TIE)
    spread = (own * (1 - own)).clip(0)
    factor = np.where(spread > TIE, variance[:, None] / np.maximum(spread, TIE), inverse)
    if_equal = np.where(inverse > 0, factor * pooled * (1 - pooled), variance[:, None])
    evidence = estimated(SCORE, models, scores, np.diag(variance), np.ones(len(models)))
    return replace(
        evidence, inverse_count=inverse_count, squares=if_equal + if_equal.T, by_test=[totals], method="score"
    )


def combined(parts: Iterable[tuple[float, Evidence]], models: Sequence[str]) -> Evidence:
    """The evidence on a weighted mean of several boards, each of which holds all of `models`."""
    total = 0.0
    scores, variance, inverse_count = np.zeros((3, len(models)))
    net, size, squares = np.zeros((3, len(models), len(models)))
    by_test: list[Floats] = []
    methods = set()
    for weight, part in parts:
        positions = {model: position for position, model in enumerate(part.models)}
        at = np.array([positions[model] for model in models], dtype=np.intp)
        cells = at[:, None] * len(positions) + at  # of the matrices, counted row by row
        total += weight
        scores += weight * part.scores[at]
        variance += weight**2 * part.variance[at]
        inverse_count += weight**2 * part.inverse_count[at]
        net += weight * part.net.take(cells)
        size += weight * part.size.take(cells)
        squares += weight**2 * part.squares.take(cells)
        by_test += [board[at] for board in part.by_test]
        methods.add(part.method if part.inverse_count[at].all() else "student")
    return Evidence(
        models=models,
        scores=scores / total,
        variance=variance / total**2,
        inverse_count=inverse_count / total**2,
        net=net / total,
        size=size / total,
        squares=squares / total**2,
        by_test=by_test,
        method="score" if "score" in methods and "student" not in methods else "bootstrap",
    )


def _distances(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """sum(|d|) and sum(d²) for every row of `low` against every row of `high`."""
    size, squares = np.zeros((2, len(low), len(low)))
    symmetric = np.array_equal(low, high)
    for at, own in enumerate(low):
        start = at if symmetric else 0
        gaps = high[start:] - own
        size[at, start:] = np.abs(gaps, out=gaps).sum(axis=1)
        squares[at, start:] = np.einsum("ij,ij->i", gaps, gaps)
    return (size + size.T, squares + squares.T) if symmetric else (size, squares)


def _bootstrapped(
    metric: Corpus, weighting: Weighting, groups: Ints, models: Sequence[str], scores: Floats, rows: Floats
) -> Evidence:
    """A corpus score is no mean, so its variance comes from a paired bootstrap (Koehn 2004).

    The resamples give standard errors and not p-values: among a hundred models, Holm's correction asks
    for smaller p-values than 1 / RESAMPLES.
    """
    everything = np.ones(len(groups), dtype=bool)
    random = np.random.RandomState(_SEED)  # unlike Generator's, its numbers never change with numpy
    strata = []
    for tests, weights in weighting.parts(everything):
        _, own_groups = np.unique(groups[tests], return_inverse=True)
        sums = np.zeros((own_groups.max() + 1, len(models), rows.shape[2]))
        np.add.at(sums, own_groups, rows[:, tests].swapaxes(0, 1) * weights[:, None, None])
        draws = _resamples(random, len(sums))
        strata.append(np.concatenate([metric.from_sums(np.tensordot(times, sums, 1)) for times in draws]))
    resampled = np.mean(strata, axis=0)
    resampled -= resampled.mean(axis=0)
    shares = weighting.shares(everything)
    _, count = moments(np.zeros(len(groups)), shares, groups)
    counts = np.full(len(models), count)
    found = estimated(SCORE, models, scores, resampled.T @ resampled / (RESAMPLES - 1), counts).as_shares()
    if metric.efficiency:  # resamples cannot vary what a rare class has not shown
        balanced = np.maximum(metric.efficiency(shares @ rows) / (shares @ shares), 1)
        variance = np.maximum(found.variance, scores * (1 - scores) / balanced)
        found = replace(found, variance=variance, inverse_count=1 / np.minimum(counts, balanced))
    return replace(found, by_test=[metric.from_sums(rows)], method="bootstrap")


def _resamples(random: np.random.RandomState, groups: int) -> Iterator[Floats]:
    """In batches: for each resample, how many times each group was drawn."""
    batch = max(_CELLS // groups, 1)
    for start in range(0, RESAMPLES, batch):
        drawn = random.randint(0, groups, (min(batch, RESAMPLES - start), groups), dtype=np.int32)
        yield np.array([np.bincount(row, minlength=groups) for row in drawn], dtype=float)
