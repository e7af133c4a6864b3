"""Intervals and paired comparisons. docs/statistics.md gives the method and its limits."""

from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rankpress.model.measures import Interval

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

ALPHA = 0.05
TIE = 1e-12  # scores that differ by less are equal but for rounding
_MANY = 1e9  # observations, from which on Student's t is the normal distribution
_Z = NormalDist().inv_cdf(1 - ALPHA / 2)


def wilson(share: float, count: float) -> Interval:
    """Wilson (1927), for right-or-wrong scores."""
    centre = (share + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
    half = _Z * sqrt(max(share * (1 - share), 0) / count + (_Z / (2 * count)) ** 2) / (1 + _Z**2 / count)
    return (0.0 if share <= 0 else centre - half), (1.0 if share >= 1 else centre + half)


def interval(mean: float, variance: float, count: float) -> Interval:
    """A score interval for `count` scores from 0 to 1 that have this mean and variance.

    Wilson's interval tests each candidate mean at the variance that the scores would then have. Here that
    is the observed spread, plus as many unseen zeros (or ones) as it takes to reach the candidate. This
    comes to Wilson's interval on a shorter scale, and for right-or-wrong scores to Wilson's itself.
    """

    def lower_end(centre: float) -> float:
        if centre < TIE:
            return 0.0
        scale = min(centre + variance / centre, 1)
        return scale * wilson(centre / scale, count)[0]

    return lower_end(mean), 1 - lower_end(1 - mean)


def student_interval(value: float, variance: float, count: float, skew: float = 0) -> Interval | None:
    """Student's t around a value that has this variance and skewness, from `count` observations.

    A sample tends to miss a long tail, so the end on that side moves out by Johnson's (1978) correction.
    """
    from scipy.special import stdtrit

    if count <= 1.5:
        return None
    t, error = float(stdtrit(min(count, _MANY) - 1, 1 - ALPHA / 2)), sqrt(variance)
    tail = min(max(skew * (2 * t**2 + 1) / 6, -t), t)  # the expansion fails for a handful of values
    return value - (t - min(tail, 0)) * error, value + (t + max(tail, 0)) * error


def bootstrap_interval(score: float, variance: float, count: float) -> Interval:
    """Student's t around a score that is no plain mean. `variance` is `count` times that of the score.

    A few similar answers hardly vary, so it is at least the interval of equal scores.
    """
    low, high = interval(score, 0, count)
    wide = student_interval(score, variance / max(count - 1, TIE), count) or (0, 1)
    return max(min(low, wide[0]), 0), min(max(high, wide[1]), 1)


def moments(scores: Floats, shares: Floats, groups: Ints) -> tuple[float, float]:
    """The variance between groups of tests, and their effective number (Kish 1965). NaN has no share."""
    weights, sums = np.bincount(groups, shares), np.bincount(groups, np.where(shares > 0, shares * scores, 0))
    weights, sums = weights[weights > 0], sums[weights > 0]
    return float(weights @ (sums / weights - sums.sum()) ** 2), float(1 / (weights @ weights))


def skewness(scores: Floats, shares: Floats, groups: Ints) -> float:
    """That of the weighted mean, over groups of tests."""
    own = shares * np.nan_to_num(scores)
    gaps = np.bincount(groups, own - shares * own.sum())
    return float((gaps**3).sum() / size**1.5) if (size := gaps @ gaps) > TIE**2 else 0


def paired_p(net: Floats, size: Floats, squares: Floats) -> Floats:
    """Two-sided p-values from sum(d), sum(|d|) and sum(d²), where d is the difference on a group of tests.

    For right-or-wrong scores of equal weight this is the exact McNemar test. Otherwise it is the same
    binomial tail at the effective number of differing groups, which keeps the sign-flip statistic
    sum(d) / sqrt(sum(d²)). Where sum(d) is not positive, p is 1.
    """
    from scipy.special import betainc

    p = np.ones(len(net))
    ahead = net > TIE
    count = size[ahead] ** 2 / squares[ahead]
    wins = count * np.minimum(1, 0.5 + net[ahead] / (2 * size[ahead]))
    p[ahead] = np.minimum(1, 2 * betainc(wins, count - wins + 1, 0.5))
    return p


def student_p(lead: Floats, variance: Floats, count: Floats) -> Floats:
    """Two-sided p-values of leads that have this variance. Where the lead is not positive, p is 1."""
    from scipy.special import stdtr

    p = np.ones(len(lead))
    ahead = (lead > TIE) & (count > 1.5)
    t = lead[ahead] / np.sqrt(np.maximum(variance[ahead], TIE**2))
    p[ahead] = 2 * stdtr(np.minimum(count[ahead], _MANY) - 1, -t)
    return p


def holm(p: Floats) -> Floats:
    """Holm's (1979) correction of each row: the chance of any false difference in it stays under ALPHA."""
    order = np.argsort(p)
    raised = np.take_along_axis(p, order, -1) * np.arange(p.shape[-1], 0, -1)
    corrected = np.empty(p.shape)
    np.put_along_axis(corrected, order, np.minimum(1, np.maximum.accumulate(raised, -1)), -1)
    return corrected
