"""From the evidence on some models to their ranks, intervals and rank ranges."""

from functools import cached_property, partial
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from rankpress.model.measures import SCORE, Figure, Interval
from rankpress.ranking.evidence import Evidence
from rankpress.ranking.figures import Pair, Ties, is_kept
from rankpress.ranking.statistics import ALPHA, TIE, Floats, holm


class Place(NamedTuple):
    rank: int
    rank_range: tuple[int, int] | None
    interval: Interval | None


class Standings:
    """Every model against every other. Positions are those in `order`.

    A model's rank range is corrected for its own comparisons, and so holds at 95% by itself: the marginal
    sets of Mogstad, Romano, Shaikh and Wilhelm (2024). Whether two models are tied is decided among the
    comparisons of the higher one. Where the uncertainty of any value is unknown, nothing is compared.
    """

    def __init__(self, evidence: Evidence, figure: Figure = SCORE) -> None:
        self.evidence, self._figure = evidence, figure
        self._tie = TIE * np.abs(evidence.scores).max(initial=1)
        self._ranks = 1 + (evidence.scores > evidence.scores[:, None] + self._tie).sum(axis=1)
        keys = list(zip(self._ranks.tolist(), evidence.models, strict=True))
        self._rows = np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.intp)
        self.order = [evidence.models[row] for row in self._rows]
        self._compared = not np.isnan(evidence.variance).any()
        self._p = self._corrected()
        self._apart = self._p < ALPHA

    def _corrected(self) -> Floats:
        """In each row, the p-values of one model against the others."""
        count = len(self.order)
        p = np.ones((count, count))
        if count > 1 and self._compared:
            higher, lower = np.triu_indices(count, 1)
            p[higher, lower] = p[lower, higher] = self.evidence.p(self._rows[higher], self._rows[lower])
            others = ~np.eye(count, dtype=bool)
            p[others] = holm(p[others].reshape(count, -1)).ravel()
        return p

    @cached_property
    def places(self) -> dict[str, Place]:
        best = (1 + np.tril(self._apart).sum(axis=1)).tolist()
        worst = (len(self.order) - np.triu(self._apart).sum(axis=1)).tolist()
        intervals = self.evidence.intervals(self._figure)
        return {
            model: Place(int(self._ranks[row]), span if self._compared else None, intervals[model])
            for model, row, span in zip(self.order, self._rows, zip(best, worst, strict=True), strict=True)
        }

    @cached_property
    def tied(self) -> Ties:
        """For `Ranking.tied`. In each row, a run of ties lies between two edges."""
        edges = np.diff(np.triu(~self._apart, 1), prepend=False, append=False)
        runs = (np.flatnonzero(row).reshape(-1, 2) - (0, 1) for row in edges if self._compared)
        return tuple(tuple(map(tuple, own.tolist())) for own in runs)

    @cached_property
    def pairs(self) -> tuple[Pair, ...]:
        """For `Ranking.pairs`, which counts wins and losses by test."""
        if not (self._compared and self.evidence.by_test):
            return ()
        by_test, pairs = np.hstack(self.evidence.by_test)[self._rows], []
        values = list(map(self._figure.from_merit, self.evidence.scores[self._rows].tolist()))
        for higher, model in enumerate(self.order):
            below = list(takewhile(partial(is_kept, higher), range(higher + 1, len(values))))
            gaps = by_test[higher] - by_test[below]
            counts = np.sum([~np.isnan(gaps), gaps > self._tie, gaps < -self._tie], axis=2).T.tolist()
            for lower, (tests, wins, losses) in zip(below, counts, strict=True):
                lead, p = round(values[higher] - values[lower], 12), float(self._p[higher, lower])
                kept_p = float(f"{p:.6g}")  # the last digits of a special function differ between processors
                pairs.append(Pair(model, self.order[lower], tests, lead, wins, losses, kept_p, p < ALPHA))
        return tuple(pairs)
