"""Which tests count, and the ranking on them and on each category: ranks, intervals and rank ranges."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import takewhile
from typing import NamedTuple, get_args

import numpy as np

from rankpress.model.measures import SCORE, Figure, Interval
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.evidence import Evidence, Reading, gather
from rankpress.ranking.figures import (
    EFFECTIVE,
    Covered,
    Entry,
    Pair,
    Profile,
    Ranking,
    TestState,
    Ties,
    is_kept,
)
from rankpress.ranking.graders.rule_fit import scale_of, strict_rules
from rankpress.ranking.metrics import metric, named_metrics
from rankpress.ranking.scorecard import Scorecard, Selection
from rankpress.ranking.statistics import ALPHA, TIE, Floats, holm
from rankpress.ranking.tally import Tally
from rankpress.ranking.votes.poll import Ballot, Poll
from rankpress.verdicts.prompt import judges_itself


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


class _Table(NamedTuple):
    entries: tuple[Entry, ...]
    standings: Standings
    complete: set[str]  # the ranked models whose missing runs count as failed


def rank(
    snapshot: Snapshot, tallies: Mapping[str, Tally], untrusted: Collection[str], poll: Poll
) -> tuple[Ranking, list[Covered], Evidence]:
    settings, ballot = snapshot.settings, poll.ballot
    quorum = quorum_of(snapshot, tallies)
    states = states_of(snapshot, quorum, untrusted)
    counted = [position for position, state in enumerate(states) if state == "scored"]
    board = _table(Selection(snapshot, counted, settings.average == "categories"), tallies, ballot, ())

    with_votes = set(ballot.votes.tests if ballot else ())
    voted = [position for position, test in enumerate(snapshot.tests) if test in with_votes]
    by_category, voted_in = _by_category(snapshot, counted), _by_category(snapshot, voted)
    categories = {
        name: _table(
            Selection(snapshot, by_category[name], False),
            tallies,
            ballot and ballot.on(snapshot.in_order[at].id for at in voted_in[name]),
            board.complete,
        )
        for name in sorted({*by_category, *voted_in} if settings.ranks_by_votes else by_category)
    }
    for position in voted if settings.ranks_by_votes else ():
        if states[position] == "no_rule":
            states[position] = "scored"
    counts, scale = Counter(states), scale_of(tally.opinions for tally in tallies.values())
    ranking = Ranking(
        tests={state: counts[state] for state in get_args(TestState)},
        entries=board.entries,
        categories={name: table.entries for name, table in categories.items()},
        profiles={model: _profile(model, tally, scale, poll) for model, tally in tallies.items()},
        pairs=board.standings.pairs,
        tied=board.standings.tied,
        tied_in={name: table.standings.tied for name, table in categories.items()},
        rank_by=settings.rank_by,
        recorded_scale=_recorded_scale(snapshot),
        votes=poll.counted.total() if ballot else None,
        length_effect=ballot.length_effect if ballot else None,
        opinion_scale=scale,
        strict_rules=strict_rules({model: tally.rejections for model, tally in tallies.items()}),
    )
    best_first = [tallies[entry.model] for entry in board.entries]
    return ranking, coverage_of(snapshot, best_first, states, quorum), board.standings.evidence


def _by_category(snapshot: Snapshot, positions: Iterable[int]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for position in positions:
        for category in dict.fromkeys(snapshot.in_order[position].category):
            found[category].append(position)
    return found


def _profile(model: str, tally: Tally, scale: Interval, poll: Poll) -> Profile:
    snapshot, waiting = poll.snapshot, poll.waiting.get(model, 0) if poll.ballot else 0
    judged = bool(snapshot.judged_tests) or (bool(poll.ballot) and model in poll.judged)
    return Profile(
        runs=int(tally.runs.sum()),
        outcomes=Counter(tally.outcomes) + Counter(pending=waiting),
        statuses=tally.statuses,
        self_judged=judged and judges_itself(snapshot.settings, model),
        second_opinions=len(tally.opinions.runs),
        disagreements=int(tally.opinions.disagree(scale).sum()),
    )


def _recorded_scale(snapshot: Snapshot) -> Interval | None:
    """Shares are shown from 0 to 100 however they were recorded."""
    scales = {rule.scale if len(rule.definition.checks) == 1 else None for rule in snapshot.rules.values()}
    return scales.pop() if len(scales) == 1 and not scales & {(0, 1), (0, 100)} else None


def _table(
    tests: Selection, tallies: Mapping[str, Tally], ballot: Ballot | None, complete: Collection[str]
) -> _Table:
    settings, figure, voted = tests.settings, tests.ranks.figure, ballot.readings if ballot else {}
    cards = {model: Scorecard(tests, tally, model in complete) for model, tally in tallies.items()}
    named = named_metrics(settings)
    readings = {name: voted.get(name) or _reading(name, tests, cards) for name in (EFFECTIVE, *named)}
    ranks = readings[settings.rank_by]
    standings = Standings(ranks.evidence, figure)
    beside = {name: own.intervals for name, own in readings.items() if own is not ranks and own.intervals}

    def best_first(model: str) -> tuple[bool, float, str]:
        value = ranks.values.get(model)
        return value is None, -round(figure.sign * (value or 0), 12), model

    entries = []
    for model in (*standings.order, *sorted(cards.keys() - standings.places.keys(), key=best_first)):
        fields, place = cards[model].fields(), standings.places.get(model)
        fields |= place._asdict() if place else {"rank": None, "interval": ranks.intervals.get(model)}
        entry = Entry(
            model=model,
            score=ranks.values.get(model),
            effective=readings[EFFECTIVE].values[model],
            metrics={name: readings[name].values.get(model) for name in named},
            intervals={name: own.get(model) for name, own in beside.items()},
            **fields | (ballot.fields(model) if ballot else {}),
        )
        entries.append(entry)
    return _Table(tuple(entries), standings, {model for model in standings.order if cards[model].covered})


def _reading(name: str, tests: Selection, cards: Mapping[str, Scorecard]) -> Reading:
    """The figure that ranks gets the intervals of its ranked models from their evidence."""
    settings, kind = tests.settings, metric(name, tests.settings)
    values, ranks = {model: card.value(kind) for model, card in cards.items()}, name == settings.rank_by
    # The n and the standard error of a reported total are those of the column that ranks.
    known = {
        m: card for m, card in cards.items() if values[m] is not None and (ranks or not settings.reported)
    }
    ranked = {model: card.measured for model, card in known.items() if ranks and card.covered}
    others = {
        m: (tests.cut(card.tally.measured[name]), card.included)
        for m, card in known.items()
        if m not in ranked
    }
    return Reading(values, tests.intervals(kind, others), gather(kind, tests.weighting, tests.groups, ranked))


def quorum_of(snapshot: Snapshot, tallies: Mapping[str, Tally]) -> list[bool]:
    """For each test: whether it counted before, or enough voters have run it now."""
    if snapshot.settings.count == "all":
        return [count > 0 for count in runs_by_test(snapshot, tallies.values())]
    voters = voters_of(snapshot, tallies)
    votes = runs_by_test(snapshot, map(tallies.__getitem__, voters))
    before = snapshot.carried.counted
    needed = (len(voters) + 1) // 2 if before is None else len(voters) // 2 + 1
    counted = set(before or ())
    return [
        test in counted or count >= max(needed, 1) for test, count in zip(snapshot.tests, votes, strict=True)
    ]


def runs_by_test(snapshot: Snapshot, tallies: Iterable[Tally]) -> list[int]:
    """How many of these models have run each test."""
    counts = sum((tally.runs > 0 for tally in tallies), np.zeros(len(snapshot.tests), int))
    return list(counts.tolist())


def voters_of(snapshot: Snapshot, tallies: Mapping[str, Tally]) -> list[str]:
    """The models that are not retired and have run at least half as many tests as the fullest model."""
    tests_run = {model: np.count_nonzero(tally.runs) for model, tally in tallies.items()}
    fullest = max(tests_run.values(), default=0)
    full = [model for model, count in tests_run.items() if 2 * count >= fullest]
    active = {model: tally for model, tally in tallies.items() if not snapshot.settings.info(model).retired}
    voters = [model for model in full if model in active]
    # If only retired models are full enough, the others are measured against each other.
    return voters or (voters_of(snapshot, active) if active else full)


def states_of(snapshot: Snapshot, quorum: Sequence[bool], untrusted: Collection[str]) -> list[TestState]:
    states: list[TestState] = []
    for test, enough in zip(snapshot.in_order, quorum, strict=True):
        if not snapshot.can_count(test):
            states.append("no_rule")
        elif test.id in untrusted:
            states.append("untrusted")
        else:
            states.append("scored" if enough else "not_counted")
    return states


def coverage_of(
    snapshot: Snapshot, best_first: Sequence[Tally], states: Sequence[TestState], quorum: Sequence[bool]
) -> list[Covered]:
    scores = np.array([tally.effective for tally in best_first]).reshape(len(best_first), len(states))
    scored, totals = (~np.isnan(scores)).sum(axis=0), np.nansum(scores, axis=0)
    strong, weak = np.split(scores, [(len(scores) + 1) // 2])
    weak_only = ((strong == 0).sum(axis=0) >= 2) & ~(strong > 0).any(axis=0) & (weak == 1).any(axis=0)
    doubts = np.full(len(states), None)
    doubts[weak_only], doubts[(scored >= 3) & (totals == 0)] = "weak_only", "all_fail"
    means = [total / n if n else None for total, n in zip(totals.tolist(), scored.tolist(), strict=True)]
    ran = runs_by_test(snapshot, best_first)
    return list(map(Covered, snapshot.tests, states, quorum, ran, means, doubts))
