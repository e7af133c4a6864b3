"""A suite's models and their ranking: the weighted mean of its boards, with statistics from their tests."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from operator import mul
from typing import Any, get_args

import numpy as np

from rankpress.changelog.stored_scores import evidence_of
from rankpress.model.digests import digest
from rankpress.model.facts import Catalog
from rankpress.model.problems import Problem, Source, stop_at
from rankpress.model.suites import Pin, Suite, SuiteSettings
from rankpress.ranking.evidence import Evidence, combined
from rankpress.ranking.figures import Entry, Profile, Ranking, TestState
from rankpress.ranking.standings import Place, Standings
from rankpress.ranking.tally import merged
from rankpress.record.build import Build, manifest_digest
from rankpress.runtime.cache import Cache

Aliases = dict[str, dict[str, str]]  # as `Suite.aliases`
Boards = Mapping[str, Build]  # the build of each that the suite rests on

_WORDS = {"title", "description", "models"}  # among a board's settings
# Of an Entry. Each is the weighted mean of the boards' figures, if every board has one.
_MEANS = (
    *("effective", "content", "coverage", "failure_rate", "format_rate"),
    *("judged_share", "recorded_share", "cost"),
)


def pin_suite(settings: SuiteSettings, source: Source, boards: Boards, catalog: Catalog) -> Suite:
    """The suite on these builds of its boards, as yet without its changes."""
    stop_at(problem for build in boards.values() for problem in _doubles(build, catalog))
    stop_at(problem for build in boards.values() for problem in _without_scale(build, source))
    pins = []
    aliases: Aliases = defaultdict(dict)
    for board, weight in settings.boards.items():
        build = boards[board]
        marks = {"title": build.part("settings").title, "digest": manifest_digest(build)}
        pins.append(Pin(board=board, weight=weight, build=build.number, method=_method(build), **marks))
        for model in sorted(build.manifest.models):
            if (main_id := catalog.main_id(model)) != model:
                aliases[main_id][board] = model
    return with_scores(tuple(pins), dict(aliases), boards)


def with_scores(pins: tuple[Pin, ...], aliases: Aliases, boards: Boards) -> Suite:
    """Needs no content, so that `verify` can do the same with what a build has stored."""
    scores, unranked = {}, {}
    for model, own in _entries(pins, aliases, boards).items():
        scores[model] = {b: boards[b].figure.merit(e.score or 0) for b, e in own.items() if e.rank}
        if others := tuple(board for board, entry in own.items() if not entry.rank):
            unranked[model] = others
    return Suite(pins=pins, scores=scores, unranked=unranked, aliases=aliases)


def _entries(pins: Sequence[Pin], aliases: Aliases, boards: Boards) -> dict[str, dict[str, Entry]]:
    """By the model's main id, then by board."""
    main_ids = {(board, alias): model for model, own in aliases.items() for board, alias in own.items()}
    found: dict[str, dict[str, Entry]] = defaultdict(dict)
    for pin in pins:
        for entry in boards[pin.board].ranking.entries:
            found[main_ids.get((pin.board, entry.model), entry.model)][pin.board] = entry
    return dict(sorted(found.items()))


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


def rank_suite(suite: Suite, boards: Boards, cache: Cache) -> Ranking:
    parts, shares = _entries(suite.pins, suite.aliases, boards), suite.shares
    complete = list(filter(suite.ranks, parts))
    evidence = ((pin.weight, _evidence(suite, boards[pin.board], cache)) for pin in suite.pins if complete)
    standings = Standings(combined(evidence, complete))
    others = sorted(parts.keys() - set(complete), key=lambda model: (-len(suite.scores[model]), model))
    entries = []
    for model in (*standings.order, *others):
        own, place = parts[model].values(), standings.places.get(model)
        counts = {name: sum(getattr(entry, name) for entry in own) for name in ("tests", "missing")}
        figures = _figures(parts[model], suite.scores[model], shares, place)
        entries.append(Entry(model=model, **counts, **figures))
    rankings = {board: build.ranking for board, build in boards.items()}
    return Ranking(
        tests={state: sum(each.tests[state] for each in rankings.values()) for state in get_args(TestState)},
        entries=tuple(entries),
        categories={},
        profiles={
            model: _profile([rankings[board].profiles[entry.model] for board, entry in own.items()])
            for model, own in parts.items()
        },
        pairs=standings.pairs,
        tied=standings.tied,
    )


def evidence_key(build: Build) -> list[str]:
    """A new build leaves its evidence in the cache, so that no suite has to read its results again."""
    return ["evidence", manifest_digest(build)]


def _evidence(suite: Suite, build: Build, cache: Cache) -> Evidence:
    """Of one board, with the models under their main ids."""
    board, kept = build.board, cache.part(f"scores-{build.board}")  # spared while the board is unchanged
    found = kept.once(evidence_key(build), lambda: evidence_of(build))
    main_ids = {own[board]: model for model, own in suite.aliases.items() if board in own}
    models = [main_ids.get(model, model) for model in found.models]
    # The published scores decide the order. A build of an older revision may have averaged otherwise.
    return replace(found, models=models, scores=np.array([suite.scores[model][board] for model in models]))


def _figures(
    parts: Mapping[str, Entry], scores: Mapping[str, float], shares: Mapping[str, float], place: Place | None
) -> dict[str, Any]:
    """Those of a model's Entry, from its entries and its scores on the boards."""
    weights = [shares[board] for board in parts]

    def mean(values: Sequence[Any]) -> Any:
        return None if None in values else sum(map(mul, weights, values))

    means = {name: mean([getattr(entry, name) for entry in parts.values()]) for name in _MEANS}
    if not place:  # a mean of some of the boards could not be compared with the others
        return {"rank": None, "score": None, "effective": None, "coverage": means["coverage"]}
    if any(entry.bounds for entry in parts.values()):
        ends = (entry.bounds or (scores[board],) * 2 for board, entry in parts.items())
        means["bounds"] = tuple(map(mean, zip(*ends, strict=True)))
    return {"score": mean([scores[board] for board in parts]), **place._asdict(), **means}


def _profile(profiles: Sequence[Profile]) -> Profile:
    return Profile(
        runs=sum(profile.runs for profile in profiles),
        outcomes=merged([profile.outcomes for profile in profiles]),
        statuses=merged([profile.statuses for profile in profiles]),
        self_judged=any(profile.self_judged for profile in profiles),
    )
