"""The votes that count on a board, and the ranking that they give."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rankpress.model.snapshot import Snapshot
from rankpress.model.votes import RATING, Votes
from rankpress.ranking.comparisons import Standings
from rankpress.ranking.evidence import Evidence, estimated
from rankpress.ranking.figures import Covered, Entry, Profile, Ranking
from rankpress.ranking.metrics import metric
from rankpress.ranking.statistics import TIE
from rankpress.ranking.votes.fit import Estimates, VoteArrays, ratings, win_rates
from rankpress.verdicts.prompt import judges_itself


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
                usable[vote.model_b if vote.model_a == baseline else vote.model_a] += (
                    vote.preference is not None
                )
        return {model: count / len(tests) for model, count in usable.items()}

    @cached_property
    def uncovered(self) -> set[str]:
        needed = self.snapshot.settings.min_coverage - TIE
        return {model for model, share in self.coverage.items() if share < needed}

    @cached_property
    def counted(self) -> Votes:
        if not any(vote.judge for vote in self.votes):
            return self.votes
        return Counter(
            {
                vote: count
                for vote, count in self.votes.items()
                if vote.preference is not None
                and not (vote.judge and self.untrusted)
                and self.uncovered.isdisjoint(vote[:2])
            }
        )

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

    def evidence(self, found: Estimates) -> Evidence:
        """`found` is of the figure that ranks."""
        settings = self.snapshot.settings
        figure, counts = metric(settings.rank_by).figure, found.observations
        evidence = estimated(figure, found.models, found.values, found.covariance, counts)
        if settings.rank_by == RATING:
            return evidence
        # A share is compared as a corpus score is, which stays cautious where a few votes all agree.
        count = np.minimum.outer(counts, counts)
        squares = evidence.squares + evidence.net**2 / count
        is_exact = np.array([model == settings.baseline for model in found.models], dtype=bool)
        return replace(
            evidence,
            inverse_count=np.where(is_exact, 0, evidence.inverse_count),
            size=np.sqrt(squares * count),
            squares=squares,
            intervals="score",
        )

    def categories(self) -> dict[str, VoteArrays]:
        positions, tests = defaultdict(list), self.snapshot.tests
        for position, name in enumerate(self.arrays.tests):
            for category in tests[name].category if name in tests else ():
                positions[category].append(position)
        return {
            name: self.arrays.only(np.isin(self.arrays.test, at)) for name, at in sorted(positions.items())
        }


def with_votes(ranking: Ranking, poll: Poll) -> Ranking:
    """Puts the figures of the votes into a ranking that was made without them."""
    settings = poll.snapshot.settings
    if not (names := settings.vote_figures):
        return ranking
    found = {name: poll.estimates(name, poll.snapshot.carried.ratings) for name in names}
    entries, standings = _table(poll, poll.arrays, found, ranking.entries)
    categories, tied_in = dict(ranking.categories), dict(ranking.tied_in)
    voted = poll.categories()
    # A category's ratings keep the mean that its models have on the board.
    anchor = found[RATING].by_model if RATING in found else {}
    for category in sorted({*categories, *voted} if standings else categories):
        votes = voted.get(category) or poll.arrays.only(np.zeros(len(poll.arrays.a), dtype=bool))
        blank = [
            Entry(model=e.model, rank=None, score=None, effective=None, coverage=0, tests=0) for e in entries
        ]
        own = {name: poll.estimates(name, anchor, votes) for name in names}
        categories[category], ranks = _table(poll, votes, own, categories.get(category, tuple(blank)))
        if ranks:
            tied_in[category] = ranks.tied
    update: dict[str, Any] = {
        "entries": entries,
        "categories": dict(sorted(categories.items())),
        "tied_in": tied_in,
        "profiles": dict(_profiles(ranking, poll)),
        "votes": poll.counted.total(),
        "length_effect": found.get(settings.rank_by, found[names[0]]).length_effect,
    }
    if standings:
        update |= {"pairs": (), "tied": standings.tied}
    return ranking.model_copy(update=update)


def _profiles(ranking: Ranking, poll: Poll) -> Iterator[tuple[str, Profile]]:
    judged = {model for vote in poll.votes if vote.judge for model in vote[:2]}
    for model, profile in ranking.profiles.items():
        update: dict[str, Any] = {}
        if model in judged:
            update["self_judged"] = judges_itself(poll.snapshot.settings, model)
        if waiting := poll.waiting.get(model):
            update["outcomes"] = profile.outcomes | {"pending": profile.outcomes.get("pending", 0) + waiting}
        yield model, profile.model_copy(update=update)


def with_voted_tests(ranking: Ranking, coverage: list[Covered], poll: Poll) -> tuple[Ranking, list[Covered]]:
    """Where votes rank, a test that has some counts although it has no rule."""
    if not poll.snapshot.settings.ranks_by_votes:
        return ranking, coverage
    voted = set(poll.arrays.tests)
    rows = [
        row._replace(state="scored") if row.state == "no_rule" and row.test in voted else row
        for row in coverage
    ]
    counts = Counter(row.state for row in rows)
    return ranking.model_copy(update={"tests": {state: counts[state] for state in ranking.tests}}), rows


def _table(
    poll: Poll, votes: VoteArrays, found: Mapping[str, Estimates], entries: tuple[Entry, ...]
) -> tuple[tuple[Entry, ...], Standings | None]:
    """There are standings only if the votes rank."""
    rank_by = poll.snapshot.settings.rank_by
    values = {name: each.by_model for name, each in found.items()}
    ranks = found.get(rank_by)
    standings = Standings(poll.evidence(ranks), metric(rank_by).figure) if ranks else None
    if ranks and rank_by != RATING:
        votes = votes.against(poll.snapshot.settings.baseline or "")
    cast = dict(zip(votes.models, votes.by_model(votes.count, votes.count).tolist(), strict=True))
    tests = dict(zip(votes.models, votes.tests_by_model().tolist(), strict=True))
    table = []
    for entry in entries:
        model = entry.model
        update: dict[str, Any] = {
            "votes": int(cast.get(model, 0)),
            "metrics": entry.metrics | {name: own.get(model) for name, own in values.items()},
        }
        if ranks and standings:
            place = standings.places.get(model)
            reason = "coverage" if model in poll.uncovered else ranks.unplaced.get(model, "no_votes")
            update |= place._asdict() if place else dict.fromkeys(("rank", "rank_range", "interval"))
            update |= {
                "score": values[rank_by].get(model),
                "bounds": None,
                "coverage": poll.coverage.get(model, float(model in cast)),
                "tests": tests.get(model, 0),
                "unplaced": None if place else reason,
            }
        table.append(entry.model_copy(update=update))
    if standings:
        table.sort(key=lambda entry: (entry.rank is None, entry.rank, entry.model))
    return tuple(table), standings
