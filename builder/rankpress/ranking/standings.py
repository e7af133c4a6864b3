"""A board's ranking, and one for each of its categories, from its models' tallies."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any, get_args

import numpy as np

from rankpress.model.snapshot import Snapshot
from rankpress.ranking.columns import COLUMNS
from rankpress.ranking.comparisons import Standings, best_first
from rankpress.ranking.counting import coverage_of, quorum_of, states_of
from rankpress.ranking.evidence import gather
from rankpress.ranking.figures import Covered, Entry, Interval, Profile, Ranking, TestState
from rankpress.ranking.graders.rejections import strict_rules
from rankpress.ranking.graders.second_opinions import scale_of
from rankpress.ranking.metrics import named_metrics
from rankpress.ranking.metrics.metric_types import Measured
from rankpress.ranking.scorecard import Scorecard, Selection
from rankpress.ranking.tally import Tally
from rankpress.verdicts.prompt import judges_itself


def rank(
    snapshot: Snapshot, tallies: Mapping[str, Tally], untrusted: Collection[str]
) -> tuple[Ranking, list[Covered]]:
    settings = snapshot.settings
    quorum = quorum_of(snapshot, tallies)
    states = states_of(snapshot, quorum, untrusted)
    counted = [position for position, state in enumerate(states) if state == "scored"]
    by_category = defaultdict(list)
    for position in counted:
        for category in dict.fromkeys(snapshot.in_order[position].category):
            by_category[category].append(position)

    entries, standings = _table(Selection(snapshot, counted, settings.average == "categories"), tallies, ())
    categories, tied_in = {}, {}
    for category, positions in sorted(by_category.items()):
        categories[category], own = _table(Selection(snapshot, positions, False), tallies, standings.places)
        tied_in[category] = own.tied
    any_judged = any(rule.judged for rule in snapshot.rules.values())
    counts, scale = Counter(states), scale_of(tally.opinions for tally in tallies.values())
    ranking = Ranking(
        tests={state: counts[state] for state in get_args(TestState)},
        entries=entries,
        categories=categories,
        profiles={
            model: Profile(
                runs=int(tally.runs.sum()),
                outcomes=tally.outcomes,
                statuses=tally.statuses,
                self_judged=any_judged and judges_itself(settings, model),
                second_opinions=len(tally.opinions.runs),
                disagreements=int(tally.opinions.disagree(scale).sum()),
            )
            for model, tally in tallies.items()
        },
        pairs=standings.pairs,
        tied=standings.tied,
        tied_in=tied_in,
        rank_by=settings.rank_by,
        recorded_scale=_recorded_scale(snapshot),
        opinion_scale=scale,
        strict_rules=strict_rules({model: tally.rejections for model, tally in tallies.items()}),
    )
    return ranking, coverage_of(snapshot, [tallies[entry.model] for entry in entries], states, quorum)


def _recorded_scale(snapshot: Snapshot) -> Interval | None:
    """Shares are shown from 0 to 100 however they were recorded."""
    scales = {rule.scale if len(rule.definition.checks) == 1 else None for rule in snapshot.rules.values()}
    return scales.pop() if len(scales) == 1 and not scales & {(0, 1), (0, 100)} else None


def _table(
    tests: Selection, tallies: Mapping[str, Tally], ranked_on_board: Collection[str]
) -> tuple[tuple[Entry, ...], Standings]:
    cards = {model: Scorecard(tests, tally, model in ranked_on_board) for model, tally in tallies.items()}
    ranked = {model: card.measured for model, card in cards.items() if card.ranked}
    standings = Standings(gather(tests.ranks, tests.weighting, tests.groups, ranked), tests.ranks.figure)
    others = sorted(
        cards.keys() - ranked.keys(),
        key=lambda model: best_first(cards[model].score, model, tests.ranks.figure),
    )
    entries = []
    for model in (*standings.order, *others):
        card = cards[model]
        figures: dict[str, Any] = {column.key: column.compute(card) for column in COLUMNS if column.compute}
        if card.ranked:
            figures |= standings.places[model]._asdict()
        else:
            figures |= {"rank": None, "interval": _interval_alone(tests, card)}
        metrics = {name: card.metric(name) for name in named_metrics(tests.settings)}
        entries.append(Entry(model=model, bounds=card.bounds(), metrics=metrics, **figures))
    return tuple(entries), standings


def _interval_alone(tests: Selection, card: Scorecard) -> Interval | None:
    """That of an unranked model, on the tests that make up its score."""
    if card.score is None:
        return None
    own = np.flatnonzero(card.included)
    measured = {"": Measured(*(rows[own] for rows in card.measured))}
    evidence = gather(tests.ranks, tests.weighting.at(own), tests.groups[own], measured)
    return Standings(evidence, tests.ranks.figure).places[""].interval
