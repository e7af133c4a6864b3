"""One model on the counted tests of a board or a category, and what a missing run counts as."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rankpress.model.board import Settings
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.averaging import Weighting, groups_of, mean_of
from rankpress.ranking.evidence import gather
from rankpress.ranking.figures import EFFECTIVE, Interval
from rankpress.ranking.metrics import needed_coverage, ranking_metric
from rankpress.ranking.metrics.metric_types import Measured, MeasureMean, Metric, known
from rankpress.ranking.statistics import TIE, Floats, Ints, Mask
from rankpress.ranking.tally import Tally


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
        bases = {name: rule.basis for name, rule in snapshot.rules.items()}
        self.settings, self.ranks = snapshot.settings, ranking_metric(snapshot.settings)
        self.positions: Ints = np.array(positions, dtype=np.intp)
        self.weighting = Weighting.of(tests, by_category)
        self.groups = groups_of(tests)
        basis = np.array([bases.get(test.rule or "") for test in tests], dtype=object)
        self.judged, self.recorded = basis == "judge", basis == "recorded"
        self.has_rules = bool(basis.any())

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
        self.tally, self._tests = tally, tests
        self.runs = tally.runs[tests.positions]
        self.measured = tests.cut(tally.measured[tests.settings.rank_by])
        self._coverage = coverage(tests.ranks, tests.weighting, self.measured.rows, self.runs)
        self.covered = ranked_on_board or suffices(self._coverage, tests.settings)
        self.included: Mask = self.covered | (self.runs > 0)

    def value(self, kind: Metric) -> float | None:
        tests, rows = self._tests, self.tally.measured[kind.figure.name].rows
        if isinstance(kind, MeasureMean) and not kind.covers(rows, self.tally.runs).any():
            return None  # it was never measured, which is not the worst value
        return figure(kind, tests.weighting, rows[tests.positions], self.runs, self.covered)

    def fields(self) -> dict[str, Any]:
        """Those of its Entry that are no figure of the board."""
        tally, tests = self.tally, self._tests
        columns = tally.effective, tally.failed, tally.followed, tally.cost, tally.latency
        counted = (values[tests.positions] for values in columns)
        scored, failed, followed, cost, latency = (values[~np.isnan(values)] for values in counted)
        # On a board without rules, `tests` are those with the measure that ranks.
        count = len(scored) if tests.has_rules else tests.ranks.covers(self.measured.rows, self.runs).sum()
        return self._by_basis() | {
            "content": tests.weighting.mean(tally.content[tests.positions]),
            "coverage": self._coverage,
            "tests": int(count),
            "missing": int((self.runs == 0).sum()),
            "bounds": self._bounds(),
            "failure_rate": mean_of(failed),
            "format_rate": mean_of(followed),
            "cost": mean_of(cost),
            "latency_s": float(np.median(latency)) if len(latency) else None,
        }

    def _bounds(self) -> Interval | None:
        tests, ends = self._tests, (self.measured.low, self.measured.high)
        if np.array_equal(*ends, equal_nan=True):
            return None
        low, high = (figure(tests.ranks, tests.weighting, rows, self.runs, self.covered) for rows in ends)
        return None if low is None or high is None else (low, high)

    def _by_basis(self) -> dict[str, Any]:
        """What the effective score rests on, in parts that add up under any averaging."""
        tests = self._tests
        scores = self.tally.measured[EFFECTIVE].rows[tests.positions, 0]
        shares = tests.weighting.shares(self.included & ~np.isnan(scores))
        if not (total := shares.sum()):
            return {}
        judged, others = shares * tests.judged, shares * ~tests.judged
        return {
            "judged_share": float(shares[tests.judged].sum() / total),
            "recorded_share": float(shares[tests.recorded].sum() / total),
            "judged": float(np.nansum(scores * judged) / judged.sum()) if judged.any() else None,
            "deterministic": float(np.nansum(scores * others) / others.sum()) if others.any() else None,
        }
