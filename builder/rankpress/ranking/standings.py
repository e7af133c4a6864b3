"""A board's ranking, and one for each of its categories, from its models' tallies and its votes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple, get_args

from rankpress.model.snapshot import Snapshot
from rankpress.ranking.columns import COLUMNS
from rankpress.ranking.comparisons import Standings
from rankpress.ranking.counting import coverage_of, quorum_of, states_of
from rankpress.ranking.evidence import Reading, gather
from rankpress.ranking.figures import EFFECTIVE, Covered, Entry, Interval, Profile, Ranking, TestState
from rankpress.ranking.graders.rejections import strict_rules
from rankpress.ranking.graders.second_opinions import scale_of
from rankpress.ranking.metrics import metric, named_metrics
from rankpress.ranking.scorecard import Scorecard, Selection
from rankpress.ranking.tally import Tally
from rankpress.ranking.votes.poll import Ballot, Poll
from rankpress.verdicts.prompt import judges_itself


class _Table(NamedTuple):
    entries: tuple[Entry, ...]
    standings: Standings
    complete: set[str]  # the ranked models whose missing runs count as failed


def rank(
    snapshot: Snapshot, tallies: Mapping[str, Tally], untrusted: Collection[str], poll: Poll
) -> tuple[Ranking, list[Covered]]:
    settings, ballot = snapshot.settings, poll.ballot
    quorum = quorum_of(snapshot, tallies)
    states = states_of(snapshot, quorum, untrusted)
    counted = [position for position, state in enumerate(states) if state == "scored"]
    board = _table(Selection(snapshot, counted, settings.average == "categories"), tallies, ballot, ())

    voted = (
        sorted(snapshot.positions[test] for test in ballot.votes.tests if test in snapshot.tests)
        if ballot
        else []
    )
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
    return ranking, coverage_of(snapshot, [tallies[entry.model] for entry in board.entries], states, quorum)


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
        card, place = cards[model], standings.places.get(model)
        fields: dict[str, Any] = {column.key: column.compute(card) for column in COLUMNS if column.compute}
        fields |= place._asdict() if place else {"rank": None, "interval": ranks.intervals.get(model)}
        entry = Entry(
            model=model,
            score=ranks.values.get(model),
            effective=readings[EFFECTIVE].values[model],
            bounds=card.bounds(),
            metrics={name: readings[name].values.get(model) for name in named},
            intervals={name: own.get(model) for name, own in beside.items()},
            **fields | (ballot.fields(model) if ballot else {}),
        )
        entries.append(entry)
    return _Table(tuple(entries), standings, {model for model in standings.order if cards[model].covered})


def _reading(name: str, tests: Selection, cards: Mapping[str, Scorecard]) -> Reading:
    """The figure that ranks gets the intervals of its ranked models from their evidence."""
    settings, values = tests.settings, {model: card.metric(name) for model, card in cards.items()}
    kind, ranks = metric(name, settings), name == settings.rank_by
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
