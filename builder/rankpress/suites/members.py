"""Which models a suite has, and how each of its boards ranks them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from rankpress.model.digests import digest
from rankpress.model.facts import Catalog
from rankpress.model.problems import Problem, Source, stop_at
from rankpress.model.suites import Pin, Suite, SuiteSettings
from rankpress.record.build import Build, manifest_digest

_WORDS = {"title", "description", "models"}  # among a board's settings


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
