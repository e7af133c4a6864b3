"""From the evidence on some models to their ranks, intervals and rank ranges."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rankpress.model.measures import SCORE, Figure, Interval
from rankpress.ranking.evidence import Evidence
from rankpress.ranking.figures import Pair, Ties, is_kept, runs_of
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
        self._evidence, self._figure = evidence, figure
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
            p[higher, lower] = p[lower, higher] = self._evidence.p(self._rows[higher], self._rows[lower])
            others = ~np.eye(count, dtype=bool)
            p[others] = holm(p[others].reshape(count, -1)).ravel()
        return p

    @cached_property
    def places(self) -> dict[str, Place]:
        best = (1 + np.tril(self._apart).sum(axis=1)).tolist()
        worst = (len(self.order) - np.triu(self._apart).sum(axis=1)).tolist()
        intervals = self._evidence.intervals(self._figure)
        return {
            model: Place(int(self._ranks[row]), span if self._compared else None, intervals[model])
            for model, row, span in zip(self.order, self._rows, zip(best, worst, strict=True), strict=True)
        }

    def _value(self, row: int) -> float:
        return self._figure.from_merit(float(self._evidence.scores[row]))

    @cached_property
    def tied(self) -> Ties:
        """For `Ranking.tied`."""
        rows = np.triu(~self._apart, 1) if self._compared else ()
        return tuple(runs_of(np.flatnonzero(row).tolist()) for row in rows)

    @cached_property
    def pairs(self) -> tuple[Pair, ...]:
        """For `Ranking.pairs`, which counts wins and losses by test."""
        positions = range(len(self.order)) if self._compared and self._evidence.by_test else ()
        return tuple(pair for position in positions for pair in self._pairs_below(position))

    def _pairs_below(self, position: int) -> Iterator[Pair]:
        evidence, own = self._evidence, self._rows[position]
        below = [lower for lower in range(position + 1, len(self.order)) if is_kept(position, lower)]
        gaps = np.hstack([board[own] - board[self._rows[below]] for board in evidence.by_test])
        for lower, by_test in zip(below, gaps, strict=True):
            yield Pair(
                first=self.order[position],
                second=self.order[lower],
                tests=int((~np.isnan(by_test)).sum()),
                difference=round(self._value(own) - self._value(self._rows[lower]), 12),
                wins=int((by_test > self._tie).sum()),
                losses=int((by_test < -self._tie).sum()),
                # Six digits, since the last ones of a special function differ between processors.
                p=float(f"{self._p[position, lower]:.6g}"),
                separable=bool(self._apart[position, lower]),
            )
