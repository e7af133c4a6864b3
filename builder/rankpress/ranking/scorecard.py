"""One model on the counted tests of a board or a category, and what a missing run counts as."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, get_args

import numpy as np

from rankpress.model.board import Settings
from rankpress.model.rules import Basis
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.averaging import Weighting, numbered
from rankpress.ranking.evidence import gather
from rankpress.ranking.figures import EFFECTIVE, Interval
from rankpress.ranking.metrics import metric, needed_coverage, ranking_metric
from rankpress.ranking.metrics.metric_types import Measured, Metric, known
from rankpress.ranking.statistics import TIE, Floats, Ints, Mask
from rankpress.ranking.tally import Tally

_BASES = get_args(Basis)


def coverage(kind: Metric, weighting: Weighting, rows: Floats, runs: Ints) -> float:
    return weighting.mean(kind.covers(rows, runs).astype(float)) or 0


def suffices(share: float, settings: Settings) -> bool:
    return share > 0 and share >= needed_coverage(settings) - TIE


def figure(kind: Metric, weighting: Weighting, rows: Floats, runs: Ints, covered: bool) -> float | None:
    """If the model has the coverage for a rank, a test that it has not run counts like a failed run."""
    if (kind.lacks(rows, runs, covered) & (weighting.weights > 0)).any():
        return None
    return kind.average(weighting if covered else weighting.only(runs > 0), rows)


class Selection:
    """The tests that one ranking is made from."""

    def __init__(self, snapshot: Snapshot, positions: Sequence[int], by_category: bool) -> None:
        tests = [snapshot.in_order[position] for position in positions]
        bases = {name: _BASES.index(rule.basis) for name, rule in snapshot.rules.items()}
        self.settings, self.ranks = snapshot.settings, ranking_metric(snapshot.settings)
        self.positions: Ints = np.array(positions, dtype=np.intp)
        self.weighting = Weighting.of(tests, by_category)
        self.groups = numbered((test.group,) if test.group else test.id for test in tests)
        self.basis = np.array([bases.get(test.rule or "", -1) for test in tests], dtype=np.int8)  # in _BASES

    def cut(self, measured: Measured) -> Measured:
        return Measured(*(rows[self.positions] for rows in measured))

    def intervals(
        self, kind: Metric, models: Mapping[str, tuple[Measured, Mask]]
    ) -> dict[str, Interval | None]:
        """Each model comes with its rows on these tests, and the tests that make up its figure."""
        alike: dict[bytes, dict[str, Measured]] = defaultdict(dict)
        for model, (measured, included) in models.items():
            own = included & known(measured.rows)
            alike[own.tobytes()][model] = Measured(*(rows[own] for rows in measured))
        found: dict[str, Interval | None] = {}
        for mask, each in alike.items():
            at = np.flatnonzero(np.frombuffer(mask, dtype=bool))
            evidence = gather(kind, self.weighting.at(at), self.groups[at], each, pairs=False)
            found |= evidence.intervals(kind.figure)
        return found


class Scorecard:
    """What the ranking's columns are computed from."""

    def __init__(self, tests: Selection, tally: Tally, ranked_on_board: bool = False) -> None:
        """A model that is ranked on the board is ranked in every category in which it has a score."""
        self.tally, self._tests, self._ranks = tally, tests, tests.ranks
        self.runs = tally.runs[tests.positions]
        self.measured = tests.cut(tally.measured[tests.settings.rank_by])
        self._coverage = coverage(self._ranks, tests.weighting, self.measured.rows, self.runs)
        self.covered = ranked_on_board or suffices(self._coverage, tests.settings)
        self.included: Mask = self.covered | (self.runs > 0)

    def metric(self, name: str) -> float | None:
        kind, rows = metric(name, self._tests.settings), self.tally.measured[name].rows
        if name in self._tests.settings.measures and not kind.covers(rows, self.tally.runs).any():
            return None  # it was never measured, which is not the worst value
        return self._figure(kind, rows[self._tests.positions])

    def fields(self) -> dict[str, Any]:
        """Those of its Entry that are no figure of the board."""
        tally, tests = self.tally, self._tests
        # On a board without rules, `tests` are those with the measure that ranks.
        scored = ~np.isnan(tally.effective[tests.positions])
        counted = scored if (tests.basis >= 0).any() else self._ranks.covers(self.measured.rows, self.runs)
        return {
            "content": tests.weighting.mean(tally.content[tests.positions]),
            "coverage": self._coverage,
            "tests": int(counted.sum()),
            "missing": int((self.runs == 0).sum()),
            "bounds": self._bounds(),
            "failure_rate": self._of_known(np.mean, tally.failed),
            "format_rate": self._of_known(np.mean, tally.followed),
            "cost": self._of_known(np.mean, tally.cost),
            "latency_s": self._of_known(np.median, tally.latency),
            "judged_share": self._share("judge"),
            "recorded_share": self._share("recorded"),
            "deterministic": self._part("rule", "recorded"),
            "judged": self._part("judge"),
        }

    def _bounds(self) -> Interval | None:
        if np.array_equal(self.measured.low, self.measured.high, equal_nan=True):
            return None
        low, high = (self._figure(self._ranks, rows) for rows in (self.measured.low, self.measured.high))
        return None if low is None or high is None else (low, high)

    def _of_known(self, average: Callable[[Floats], Any], values: Floats) -> float | None:
        own = values[self._tests.positions]
        own = own[~np.isnan(own)]
        return float(average(own)) if len(own) else None

    def _share(self, basis: str) -> float:
        """How much of the effective score's weight is on tests with this basis."""
        total = self._shares.sum()
        return float(self._shares[self._tests.basis == _BASES.index(basis)].sum() / total) if total else 0

    def _part(self, *bases: str) -> float | None:
        """The effective score on such tests, weighted so that the parts add up under any averaging."""
        shares = self._shares * np.array([basis in bases for basis in _BASES])[self._tests.basis]
        return float(np.nansum(self._effective * shares) / shares.sum()) if shares.any() else None

    @cached_property
    def _effective(self) -> Floats:
        return self.tally.measured[EFFECTIVE].rows[:, 0].take(self._tests.positions)

    @cached_property
    def _shares(self) -> Floats:
        return self._tests.weighting.shares(self.included & ~np.isnan(self._effective))

    def _figure(self, kind: Metric, rows: Floats) -> float | None:
        return figure(kind, self._tests.weighting, rows, self.runs, self.covered)
