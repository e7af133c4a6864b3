"""A suite's models and their ranking: the weighted mean of its boards, with statistics from their tests."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import numpy as np

from rankpress.changelog.stored_scores import evidence_of
from rankpress.model.digests import digest
from rankpress.model.facts import Catalog
from rankpress.model.problems import Problem, Source, stop_at
from rankpress.model.suites import Pin, Suite, SuiteSettings
from rankpress.ranking.comparisons import Place, Standings
from rankpress.ranking.evidence import Evidence, combined
from rankpress.ranking.figures import Entry, Profile, Ranking, TestState
from rankpress.record.build import Build, manifest_digest
from rankpress.runtime.cache import Cache

_WORDS = {"title", "description", "models"}  # among a board's settings
# Of an Entry. Each is the weighted mean of the boards' figures, if every board has one.
_MEANS = (
    *("effective", "content", "coverage", "failure_rate", "format_rate"),
    *("judged_share", "recorded_share", "cost"),
)


def pin_suite(
    settings: SuiteSettings, source: Source, boards: Mapping[str, Build], catalog: Catalog
) -> Suite:
    """The suite on these builds of its boards, as yet without its changes."""
    stop_at(problem for board in settings.boards for problem in _doubles(boards[board], catalog))
    stop_at(problem for board in settings.boards for problem in _without_scale(boards[board], source))
    pins = []
    aliases: dict[str, dict[str, str]] = defaultdict(dict)
    for board, weight in settings.boards.items():
        build = boards[board]
        pin = {
            "title": build.part("settings").title,
            "digest": manifest_digest(build),
            "method": _method(build),
        }
        pins.append(Pin(board=board, weight=weight, build=build.number, **pin))
        for model in sorted(build.manifest.models):
            if (main_id := catalog.main_id(model)) != model:
                aliases[main_id][board] = model
    return with_scores(tuple(pins), dict(aliases), boards)


def with_scores(
    pins: tuple[Pin, ...], aliases: dict[str, dict[str, str]], boards: Mapping[str, Build]
) -> Suite:
    """Needs no content, so that `verify` can do the same with what a build has stored."""
    main_ids = {(board, alias): model for model, own in aliases.items() for board, alias in own.items()}
    scores: dict[str, dict[str, float]] = {}
    unranked: dict[str, tuple[str, ...]] = {}
    for pin in pins:
        for entry in boards[pin.board].ranking.entries:
            model = main_ids.get((pin.board, entry.model), entry.model)
            own = scores.setdefault(model, {})
            if entry.rank and entry.score is not None:
                own[pin.board] = boards[pin.board].figure.merit(entry.score)
            else:
                unranked[model] = (*unranked.get(model, ()), pin.board)
    return Suite(pins=pins, scores=dict(sorted(scores.items())), unranked=unranked, aliases=aliases)


def _method(build: Build) -> str:
    manifest = build.manifest
    settings = build.part("settings").model_dump(mode="json", exclude_defaults=True, exclude=_WORDS)
    parts = [manifest.snapshot[part] for part in ("tests", "rules", "rubrics", "prompts", "labels")]
    return digest([manifest.revision, settings, parts])[:16]


def _without_scale(build: Build, source: Source) -> Iterator[Problem]:
    if not build.figure.scale:
        name = build.figure.name
        what = (
            f"the board {build.board} ranks by {name}, which has no scale to weigh it against other boards."
        )
        fix = "Take the board out of the suite."
        if name in build.part("settings").measures:
            fix = "Give that measure its lowest and highest value in board.yml, as in: scale: [0, 100]"
        yield Problem(source.at("boards"), what, fix)


def _doubles(build: Build, catalog: Catalog) -> Iterator[Problem]:
    first: dict[str, str] = {}
    for model in build.manifest.models:
        main_id = catalog.main_id(model)
        if (other := first.setdefault(main_id, model)) != model:
            what = f"{other} and {model} are both {main_id} on the board {build.board}, which is in a suite."
            fix = "A suite needs one score for each model on each board. Remove the alias."
            yield Problem(catalog.sources[main_id].at("aliases"), what, fix)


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
