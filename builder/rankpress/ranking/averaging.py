"""From scores on tests to one score. Rankings and their attribution both average here."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rankpress.model.board import Test
from rankpress.ranking.statistics import Floats, Ints, Mask


def _numbered(keys: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def groups_of(tests: Iterable[Test]) -> Ints:
    """Tests with the same number are one observation."""
    return _numbered((test.group,) if test.group else test.id for test in tests)


def means_by(index: Ints, values: Floats, length: int) -> Floats:
    """The mean of the values at each index. NaN is no value, going in and coming out."""
    known = ~np.isnan(values)
    counts = np.bincount(index[known], minlength=length)
    sums = np.bincount(index[known], values[known], length)
    means: Floats = np.divide(sums, counts, out=np.full(length, np.nan), where=counts > 0)
    return means


def mean_of(values: Floats) -> float | None:
    return float(values.sum() / len(values)) if len(values) else None


def _sums_by(index: Ints, values: Floats) -> Floats:
    """Most boards have one stratum, and a plain sum is five times as fast."""
    return np.bincount(index, values).astype(float) if index.any() else values.sum(keepdims=True)


@dataclass(frozen=True)
class Weighting:
    """A mean by weight within each stratum, then the plain mean of the strata that have a score."""

    weights: Floats  # 0 for a test that does not count
    strata: Ints

    @classmethod
    def of(cls, tests: Sequence[Test | None], by_category: bool) -> "Weighting":
        """None holds the place of a test that does not count."""
        weights = np.array([test.weight if test else 0 for test in tests], dtype=float)
        if not by_category:
            return cls(weights, np.zeros(len(tests), dtype=np.intp))
        return cls(weights, _numbered(test.category[:1] if test else () for test in tests))

    def only(self, tests: Mask) -> "Weighting":
        return Weighting(self.weights * tests, self.strata)

    def at(self, positions: Ints) -> "Weighting":
        return Weighting(self.weights[positions], self.strata[positions])

    def parts(self, known: Mask) -> Iterator[tuple[Ints, Floats]]:
        """For each stratum that has a score: its tests, and their weights scaled to a mean of 1."""
        counted = known & (self.weights > 0)
        for stratum in np.unique(self.strata[counted]):
            tests = np.flatnonzero(counted & (self.strata == stratum))
            yield tests, self.weights[tests] / self.weights[tests].mean()

    def mean(self, scores: Floats) -> float | None:
        weights, strata = self.weights, self.strata
        if not (known := ~np.isnan(scores)).all():
            weights, strata, scores = weights[known], strata[known], scores[known]
        totals, sums = _sums_by(strata, weights), _sums_by(strata, weights * scores)
        return mean_of(sums[totals > 0] / totals[totals > 0])

    def shares(self, known: Mask) -> Floats:
        """How much of the mean each test makes up."""
        weights = self.weights * known
        totals = _sums_by(self.strata, weights)
        divisor = totals[self.strata] * np.count_nonzero(totals)
        shares: Floats = np.divide(weights, divisor, out=np.zeros(len(weights)), where=divisor > 0)
        return shares
