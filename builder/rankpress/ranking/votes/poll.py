"""The votes that count on a board, and the figures that they give."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rankpress.model.snapshot import Snapshot
from rankpress.model.votes import RATING, Vote, Votes
from rankpress.ranking.evidence import Evidence, Reading, estimated
from rankpress.ranking.metrics import metric
from rankpress.ranking.statistics import TIE
from rankpress.ranking.votes.fit import Estimates, VoteArrays, ratings, win_rates


@dataclass(frozen=True)
class Poll:
    snapshot: Snapshot
    votes: Votes  # all, counted or not
    untrusted: bool  # the judge's votes do not count
    waiting: Mapping[str, int] = field(default_factory=dict)  # in a draft, by model: pairs without verdicts

    @cached_property
    def coverage(self) -> dict[str, float]:
        """For the models that the judge compares with the baseline: the share of its tests with a vote."""
        baseline, tests, usable = self.snapshot.settings.baseline, set(), Counter[str]()
        for vote in self.votes if baseline and not self.untrusted else ():
            if vote.judge and baseline in vote[:2]:
                tests.add(vote.test)
                other = vote.model_b if vote.model_a == baseline else vote.model_a
                usable[other] += vote.preference is not None
        return {model: count / len(tests) for model, count in usable.items()}

    @cached_property
    def uncovered(self) -> set[str]:
        needed = self.snapshot.settings.min_coverage - TIE
        return {model for model, share in self.coverage.items() if share < needed}

    @cached_property
    def judged(self) -> set[str]:
        """The models on which the board's judge has voted."""
        return {model for vote in self.votes if vote.judge for model in vote[:2]}

    @cached_property
    def counted(self) -> Votes:
        if not self.judged:
            return self.votes
        return Counter({vote: count for vote, count in self.votes.items() if self._counts(vote)})

    def _counts(self, vote: Vote) -> bool:
        is_usable = vote.preference is not None and not (vote.judge and self.untrusted)
        return is_usable and self.uncovered.isdisjoint(vote[:2])

    @cached_property
    def arrays(self) -> VoteArrays:
        return VoteArrays.of(self.counted, self.snapshot.tests)

    def estimates(
        self, figure: str, anchor: Mapping[str, float], among: VoteArrays | None = None
    ) -> Estimates:
        settings, votes = self.snapshot.settings, among or self.arrays
        if figure == RATING:
            return ratings(votes, bool(settings.control), anchor)
        return win_rates(votes, bool(settings.control), settings.baseline or "")

    def evidence(self, figure: str, found: Estimates) -> Evidence:
        settings, counts = self.snapshot.settings, found.observations
        evidence = estimated(metric(figure).figure, found.models, found.values, found.covariance, counts)
        if figure == RATING:
            return evidence
        is_exact = np.array([model == settings.baseline for model in found.models], dtype=bool)
        return replace(evidence.as_shares(), inverse_count=np.where(is_exact, 0, evidence.inverse_count))

    @cached_property
    def ballot(self) -> "Ballot | None":
        """Of the whole board. None if no figure comes from votes."""
        snapshot = self.snapshot
        return Ballot(self, self.arrays, snapshot.carried.ratings) if snapshot.settings.vote_figures else None


@dataclass(frozen=True)
class Ballot:
    """What the counted votes say, on all tests or on some."""

    poll: Poll
    votes: VoteArrays
    anchor: Mapping[str, float]  # ratings whose mean is kept

    def on(self, tests: Iterable[str]) -> "Ballot":
        """Its ratings keep the mean that its models have here."""
        names = set(tests)
        wanted = np.array([*(name in names for name in self.votes.tests), False])
        anchor = self._estimates[RATING].by_model if RATING in self._estimates else {}
        return Ballot(self.poll, self.votes.only(wanted[self.votes.test]), anchor)

    @cached_property
    def readings(self) -> dict[str, Reading]:
        """By figure."""
        readings = {}
        for name, found in self._estimates.items():
            evidence = self.poll.evidence(name, found)
            readings[name] = Reading(found.by_model, evidence.intervals(metric(name).figure), evidence)
        return readings

    @property
    def length_effect(self) -> float | None:
        first, *_ = self._estimates.values()
        return self._estimates.get(self.poll.snapshot.settings.rank_by, first).length_effect

    def fields(self, model: str) -> dict[str, Any]:
        """Those of its Entry that the votes decide, beside the figures."""
        poll, rank_by = self.poll, self.poll.snapshot.settings.rank_by
        votes, tests = self._cast.get(model, (0, 0))
        if rank_by not in self._estimates:
            return {"votes": votes}
        found = self._estimates[rank_by]
        reason = "coverage" if model in poll.uncovered else found.unplaced.get(model, "no_votes")
        return {
            "votes": votes,
            "tests": tests,
            "coverage": poll.coverage.get(model, float(model in self._cast)),
            "unplaced": None if model in self.readings[rank_by].values else reason,
        }

    @cached_property
    def _estimates(self) -> dict[str, Estimates]:
        names = self.poll.snapshot.settings.vote_figures
        return {name: self.poll.estimates(name, self.anchor, self.votes) for name in names}

    @cached_property
    def _cast(self) -> dict[str, tuple[int, int]]:
        """For each model: its votes, and on how many tests they are."""
        settings, votes = self.poll.snapshot.settings, self.votes
        if settings.ranks_by_votes and settings.rank_by != RATING:
            votes = votes.against(settings.baseline or "")
        counts = votes.by_model(votes.count, votes.count).astype(int).tolist()
        return dict(zip(votes.models, zip(counts, votes.tests_by_model().tolist(), strict=True), strict=True))
