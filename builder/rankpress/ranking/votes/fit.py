"""Ratings and win rates, with their covariance. docs/votes.md gives the method and its limits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import log
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from rankpress.model.board import Test
from rankpress.model.votes import Unplaced, Votes
from rankpress.ranking.averaging import groups_of
from rankpress.ranking.statistics import Floats, Ints, Mask

FIRST_MEAN = 1000
POINTS = 400 / log(10)  # of a rating, for one unit of the log odds
_RIDGE = 1e-3  # keeps the effect of length finite where the longer answer always wins
_MOST_STEPS = 200


@dataclass(frozen=True)
class VoteArrays:
    """One value for each different vote. `a` and `b` are positions in `models`."""

    models: Sequence[str]
    a: Ints
    b: Ints
    share: Floats  # that goes to b
    count: Floats  # of equal votes
    weight: Floats  # of its test
    longer: Floats  # b's lead in length from -1 to 1, in AlpacaEval's form; 0 if unknown
    test: Ints  # a position in `tests`, or -1
    group: Ints  # votes with one number are one observation; -1 is a vote on its own
    tests: Sequence[str]

    @classmethod
    def of(cls, votes: Votes, tests: Mapping[str, Test]) -> "VoteArrays":
        """Every vote must have a preference."""
        a, b, share, on, length_a, length_b = (list(map(itemgetter(at), votes)) for at in range(6))
        (models, sides), (names, test) = _by_name(a + b), _by_name(["", *on])
        names, test = names[1:], test[1:] - 1  # a vote without a test has -1
        known = [tests.get(name) or Test(name) for name in names]
        count, lead = np.array(list(votes.values()), dtype=float), np.zeros(len(a))
        if any(length_a) or any(length_b):
            lead = np.nan_to_num(np.array(length_b, dtype=float) - np.array(length_a, dtype=float))
        usual_lead = np.abs(lead) @ count / count[lead != 0].sum() if lead.any() else 1
        found = cls(
            models=models,
            a=sides[: len(a)],
            b=sides[len(a) :],
            share=np.array(share, dtype=float).round(10),  # a smaller one would make the fit singular
            count=count,
            weight=np.array([*(each.weight for each in known), 1.0])[test],
            longer=np.tanh(lead / usual_lead),
            test=test,
            group=np.append(groups_of(known), -1)[test],
            tests=names,
        )
        # In one order, so that the order of the files decides no digit of a sum.
        meeting = (test * len(models) + found.a) * len(models) + found.b
        return found.only(np.lexsort((found.count, found.longer, found.share, meeting)))

    def only(self, wanted: Mask | Ints) -> "VoteArrays":
        arrays: dict[str, Any] = {k: v[wanted] for k, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays)

    def among(self, members: Mask) -> "VoteArrays":
        """The votes between these models."""
        return self if members.all() else self.only(members[self.a] & members[self.b])

    def against(self, model: str) -> "VoteArrays":
        at = self.models.index(model) if model in self.models else -1
        return self.only((self.a == at) | (self.b == at))

    def tests_by_model(self) -> Ints:
        """On how many tests each model has a vote."""
        tested, size = self.test >= 0, len(self.models)
        cells = np.sort([self.test[tested] * size + side[tested] for side in (self.a, self.b)], axis=None)
        return np.bincount(cells[np.diff(cells, prepend=-1) > 0] % max(size, 1), minlength=size)

    def by_model(self, of_a: Floats, of_b: Floats) -> Floats:
        size = len(self.models)
        return (np.bincount(self.a, of_a, size) + np.bincount(self.b, of_b, size)).astype(float)

    def points(self) -> tuple[Floats, Floats]:
        """What each model has won, and what it has lost."""
        to_b, to_a = (self.count * self.weight * share for share in (self.share, 1 - self.share))
        return self.by_model(to_a, to_b), self.by_model(to_b, to_a)

    def observed(self) -> tuple[Ints, Floats]:
        """Each vote's observation, and for how many equal ones it stands."""
        alone = self.group < 0
        numbers = np.where(alone, self.group.max(initial=0) + np.cumsum(alone), self.group)
        return numbers, np.where(alone, self.count, 1)

    @cached_property
    def shares_of_observation(self) -> list[Floats]:
        """For each vote's two models: the share of all their votes that lies in the vote's observation."""
        observation, copies = self.observed()
        weight = self.count * self.weight
        sides = np.append(self.a, self.b)
        cell = np.unique(np.tile(observation, 2) * len(self.models) + sides, return_inverse=True)[1]
        within = np.bincount(cell, np.tile(weight / copies, 2))[cell]
        return np.split(within / self.by_model(weight, weight)[sides], 2)

    def observations(self) -> Floats:
        """Each model's effective number (Kish 1965), or 0."""
        weight = self.count * self.weight
        squares = self.by_model(*(weight * share for share in self.shares_of_observation))
        return np.divide(
            self.by_model(weight, weight), squares, out=np.zeros(len(squares)), where=squares > 0
        )


def _by_name(values: Sequence[str]) -> tuple[list[str], Ints]:
    """The different values in order, and the position of each value among them."""
    seen: dict[str, int] = defaultdict(lambda: len(seen))
    numbers, names = np.fromiter(map(seen.__getitem__, values), np.intp, len(values)), sorted(seen)
    return names, np.argsort([seen[name] for name in names])[numbers]


@dataclass(frozen=True)
class Estimates:
    """Arrays follow `models`, which are those that the votes can place."""

    models: Sequence[str]
    values: Floats
    covariance: Floats
    observations: Floats  # each model's effective number of independent ones
    unplaced: dict[str, Unplaced] = field(default_factory=dict)
    length_effect: float | None = None  # the longer answer's chance between equal models, at the usual lead

    @property
    def by_model(self) -> dict[str, float]:
        return dict(zip(self.models, self.values.tolist(), strict=True))


def ratings(votes: VoteArrays, control: bool, anchor: Mapping[str, float]) -> Estimates:
    """The models that are also in `anchor` keep the mean that they have there."""
    members = _largest_linked_group(votes)
    own, at = votes.among(members), np.flatnonzero(members)
    models, fit = [votes.models[each] for each in at.tolist()], _fit(own, at, control)
    values, observations = POINTS * fit.strengths, own.observations()[at]
    shifts = [anchor[model] - value for model, value in zip(models, values, strict=True) if model in anchor]
    covariance, kept = fit.covariance, np.array([model in anchor for model in models], dtype=bool)
    if 1 < kept.sum() < len(kept):
        # A rating is a lead over the mean that is kept, so a newcomer's uncertainty is its own.
        with_mean = covariance[:, kept].mean(axis=1)
        covariance = covariance - with_mean - with_mean[:, None] + with_mean[kept].mean()
    # A few prompts may agree by chance. This is the spread if one of them had gone three to one.
    np.fill_diagonal(covariance, np.maximum(covariance.diagonal(), observations**-2))
    won, lost = votes.points()
    reasons: dict[tuple[bool, bool], Unplaced] = {(True, False): "never_lost", (False, True): "never_won"}
    return Estimates(
        models=models,
        values=_rounded(values + (np.mean(shifts) if shifts else FIRST_MEAN), models, anchor),
        covariance=POINTS**2 * covariance,
        observations=observations,
        unplaced={
            votes.models[each]: reasons.get((won[each] > 0, lost[each] > 0), "not_linked")
            for each in np.flatnonzero(~members & (won + lost > 0)).tolist()
        },
        length_effect=fit.length_effect,
    )


def _rounded(values: Floats, models: Sequence[str], anchor: Mapping[str, float]) -> Floats:
    """The last digits differ between processors, and the anchor's own rounding must move no rating."""
    before = np.array([anchor.get(model, np.inf) for model in models])
    return np.where(np.abs(values - before) < 2e-6, before, np.round(values, 6))


def win_rates(votes: VoteArrays, control: bool, baseline: str) -> Estimates:
    """From the votes against the baseline, which has 0.5. Without control, this is the mean of the votes."""
    base = votes.models.index(baseline) if baseline in votes.models else -1
    own = votes.against(baseline)
    won, lost = own.points()
    placed, others = np.flatnonzero(won + lost > 0), np.arange(len(won)) != base
    values, covariance = np.where(others, won > 0, 0.5), np.zeros((len(won), len(won)))
    # A rate of 0 or 1 has no finite strength, and stays as it is.
    members, effect = (won > 0) & (lost > 0) | ~others, None
    if len(at := np.flatnonzero(members)) > 1:
        fit = _fit(own.among(members), at, control)
        lead = np.eye(len(at)) - (at == base)
        values[at] = rates = 1 / (1 + np.exp(-lead @ fit.strengths))
        slopes = lead * (rates * (1 - rates))[:, None]  # the delta method
        covariance[np.ix_(at, at)], effect = slopes @ fit.covariance @ slopes.T, fit.length_effect
    elsewhere = np.flatnonzero((sum(votes.points()) > 0) & (won + lost == 0))
    return Estimates(
        models=[votes.models[each] for each in placed.tolist()],
        values=values[placed].round(12),
        covariance=covariance[np.ix_(placed, placed)],
        observations=own.observations()[placed],
        unplaced={votes.models[each]: "not_linked" for each in elsewhere.tolist()},
        length_effect=effect,
    )


def _largest_linked_group(votes: VoteArrays) -> Mask:
    """Ratings are finite only where a chain of wins leads from every model to every other (Ford 1957)."""
    from scipy.sparse.csgraph import connected_components

    if not len(votes.a):
        return np.zeros(len(votes.models), dtype=bool)
    beats = np.zeros((len(votes.models),) * 2, dtype=bool)
    for own, other, gains in ((votes.a, votes.b, votes.share < 1), (votes.b, votes.a, votes.share > 0)):
        beats[own[gains], other[gains]] = True
    group = connected_components(beats, connection="strong")[1]
    size, cast = np.bincount(group), np.bincount(group, votes.by_model(votes.count, votes.count))
    largest = max(group.tolist(), key=lambda each: (size[each], cast[each]))
    members: Mask = (group == largest) & (size[largest] > 1)
    return members


class _Fit(NamedTuple):
    strengths: Floats  # log odds, with a mean of 0
    covariance: Floats
    length_effect: float | None


def _fit(votes: VoteArrays, members: Ints, control: bool) -> _Fit:
    """Bradley and Terry's (1952) model by Newton's method. Every vote must be between two of `members`."""
    from scipy.sparse import csr_array
    from scipy.special import expit, log_expit

    if not (size := len(members)):
        return _Fit(np.zeros(0), np.zeros((0, 0)), None)
    # The design has a row for each kind of vote: without control, for each two models that have met.
    kinds = np.arange(len(votes.a)) if control else votes.a * len(votes.models) + votes.b
    kind = np.unique(kinds, return_inverse=True)[1]
    example = np.empty(kind.max() + 1, dtype=np.intp)
    example[kind] = np.arange(len(kind))
    a, b = (np.searchsorted(members, side[example]) for side in (votes.a, votes.b))
    columns = np.column_stack(np.broadcast_arrays(a, b, size)).ravel()
    cells = np.column_stack(np.broadcast_arrays(-1, 1, control * votes.longer[example])).ravel()
    design: Any = csr_array((cells, columns, np.arange(0, len(cells) + 1, 3)))
    weight = votes.count * votes.weight / votes.weight.mean()
    played, won = np.bincount(kind, weight), np.bincount(kind, weight * votes.share)
    # The first block holds the mean strength at 0, which no vote decides.
    penalty = np.pad(np.full((size, size), 1 / size), (0, 1))
    penalty[size, size] = _RIDGE

    def loss(at: Floats) -> float:
        lead = design @ at
        return float(at @ penalty @ at / 2 - played @ log_expit(lead) + (played - won) @ lead)

    found = np.zeros(size + 1)
    for _ in range(_MOST_STEPS):
        chance = expit(lead := design @ found)
        information = (design.T @ (design * (played * chance * expit(-lead))[:, None])).toarray() + penalty
        step = np.linalg.solve(information, design.T @ (won - played * chance) - penalty @ found)
        while np.abs(step).max() > 0.1 and loss(found + step) > loss(found):
            step /= 2
        found += step
        if np.abs(step).max() < 1e-9:
            break

    # The sandwich estimator over observations (Liang and Zeger 1986). Where one observation holds much of a
    # model's votes the fit leans toward it, so its residuals are enlarged, as Bell and McCaffrey (2002) do.
    observation, copies = votes.observed()
    own_share = np.maximum(*votes.shares_of_observation)
    residuals = weight * (votes.share - chance[kind]) / np.sqrt(copies * np.maximum(1 - own_share, 0.01))
    scores = csr_array((residuals, (observation, kind))) @ design
    inverse = np.linalg.inv(information)
    covariance = (inverse @ (scores.T @ scores).toarray() @ inverse)[:size, :size]
    # With fewer digits, since the last ones differ between processors.
    return _Fit(
        found[:size],
        covariance.astype(np.float32).astype(float),
        round(float(expit(found[size] * np.tanh(1))), 9) if control else None,
    )
