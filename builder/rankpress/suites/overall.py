"""A suite's ranking: the weighted mean of its boards, with statistics from the tests behind them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import numpy as np

from rankpress.changelog.stored_scores import evidence_of
from rankpress.model.suites import Suite
from rankpress.ranking.comparisons import Place, Standings
from rankpress.ranking.evidence import Evidence, combined
from rankpress.ranking.figures import Entry, Profile, Ranking, TestState
from rankpress.record.build import Build
from rankpress.runtime.cache import Cache

# Of an Entry. Each is the weighted mean of the boards' figures, if every board has one.
_MEANS = (
    *("effective", "content", "coverage", "failure_rate", "format_rate"),
    *("judged_share", "recorded_share", "cost"),
)


def rank_suite(suite: Suite, boards: Mapping[str, Build], cache: Cache) -> Ranking:
    """`boards` holds the pinned builds."""
    complete = [model for model in suite.scores if suite.ranks(model)]
    standings = Standings(combined(_evidence(suite, boards, complete, cache), complete))
    others = sorted(suite.scores.keys() - set(complete), key=lambda model: (-len(suite.scores[model]), model))
    parts = {model: _board_entries(suite, boards, model) for model in suite.scores}
    entries = [
        *(_ranked(suite, model, parts[model], standings.places[model]) for model in standings.order),
        *(_unranked(suite, model, parts[model]) for model in others),
    ]
    return Ranking(
        tests={
            state: sum(boards[p.board].ranking.tests[state] for p in suite.pins)
            for state in get_args(TestState)
        },
        entries=tuple(entries),
        categories={},
        profiles={
            model: _profile([boards[board].ranking.profiles[entry.model] for board, entry in own.items()])
            for model, own in parts.items()
        },
        pairs=standings.pairs,
        tied=standings.tied,
    )


def _evidence(
    suite: Suite, boards: Mapping[str, Build], models: Sequence[str], cache: Cache
) -> Iterator[tuple[float, Evidence]]:
    """Of each board, with the models under their main ids."""
    for pin in suite.pins if models else ():
        evidence = cache.once(["evidence", pin.digest], partial(evidence_of, boards[pin.board]))
        main_ids = {suite.id_on(pin.board, model): model for model in models}
        named = [main_ids.get(model, model) for model in evidence.models]
        # The published scores decide the order. A build of an older revision may have averaged otherwise.
        ranking, figure = boards[pin.board].ranking, boards[pin.board].figure
        entries = (ranking.entries[ranking.positions[model]] for model in evidence.models)
        scores = np.array([figure.merit(entry.score or 0) for entry in entries])
        yield pin.weight, replace(evidence, models=named, scores=scores)


def _board_entries(suite: Suite, boards: Mapping[str, Build], model: str) -> dict[str, Entry]:
    rankings = {
        board: boards[board].ranking for board in (*suite.scores[model], *suite.unranked.get(model, ()))
    }
    return {
        board: each.entries[each.positions[suite.id_on(board, model)]] for board, each in rankings.items()
    }


def _ranked(suite: Suite, model: str, parts: Mapping[str, Entry], place: Place) -> Entry:
    shares = suite.shares

    def mean(values: Mapping[str, Any]) -> Any:
        return None if None in values.values() else sum(shares[board] * v for board, v in values.items())

    means = {name: mean({board: getattr(entry, name) for board, entry in parts.items()}) for name in _MEANS}
    bounds, scores = None, suite.scores[model]
    if any(entry.bounds for entry in parts.values()):
        ends = {board: entry.bounds or (scores[board],) * 2 for board, entry in parts.items()}
        bounds = tuple(mean({board: end[side] for board, end in ends.items()}) for side in (0, 1))
    return Entry(model=model, score=mean(scores), bounds=bounds, **place._asdict(), **means, **_counts(parts))


def _unranked(suite: Suite, model: str, parts: Mapping[str, Entry]) -> Entry:
    """No score: a mean of some of the boards could not be compared with the others."""
    shares = suite.shares
    coverage = sum(shares[board] * entry.coverage for board, entry in parts.items())
    return Entry(model=model, rank=None, score=None, effective=None, coverage=coverage, **_counts(parts))


def _counts(parts: Mapping[str, Entry]) -> dict[str, Any]:
    return {name: sum(getattr(entry, name) for entry in parts.values()) for name in ("tests", "missing")}


def _profile(profiles: Sequence[Profile]) -> Profile:
    outcomes, statuses = Counter[str](), Counter[str]()
    for profile in profiles:
        outcomes.update(profile.outcomes)
        statuses.update(profile.statuses)
    return Profile(
        runs=sum(profile.runs for profile in profiles),
        outcomes=dict(sorted(outcomes.items())),
        statuses=dict(sorted(statuses.items())),
        self_judged=any(profile.self_judged for profile in profiles),
    )
