"""One page for each model across the site: its facts, its places, its history and its best categories."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from markupsafe import Markup

from rankpress.changelog.spans import Units
from rankpress.model.changes import ModelChange
from rankpress.model.measures import Figure
from rankpress.ranking.figures import Entry
from rankpress.record.build import Build
from rankpress.site.context import Board, BuildPage, Page, Section, Site
from rankpress.site.i18n.figures import WordedFigure
from rankpress.site.widgets.cells import for_bars
from rankpress.site.widgets.fact_columns import facts_of
from rankpress.site.widgets.moves import awaits_verdicts

_MOST_CATEGORIES = 5  # of the strongest, and of the weakest
_MOST_MOVES = 12


class _Listed(NamedTuple):
    """What all models' rows of one build have in common. Their pages all lie at the same depth."""

    page: BuildPage
    ranked: str
    bars: WordedFigure
    heading: Markup
    details: Markup
    labels: Markup
    models_url: str  # empty for a suite, which has no pages for models


class _Place(NamedTuple):
    """In the newest build of a board that has the model."""

    listed: _Listed
    entry: Entry
    scores: list[tuple[int, float]]  # by the number of the build, since the figure last changed


class _Category(NamedTuple):
    board: Board
    name: str
    entry: Entry
    median: float  # of the ranked models
    margin: float  # over the median, as a share of the scale or, without one, of the median. More is better
    merit: float


@dataclass
class _Overview:
    places: list[_Place] = field(default_factory=list)
    categories: list[_Category] = field(default_factory=list)
    moves: list[tuple[Board, Build, ModelChange]] = field(default_factory=list)


def _check(site: Site) -> None:
    """Reading the facts raises their problems."""
    site.catalog.main_id("")


def _write_all(site: Site) -> None:
    overviews: dict[str, _Overview] = defaultdict(_Overview)
    for board in sorted(site.boards.values(), key=lambda board: not board.is_suite):
        for place in _places(site, board):
            overviews[site.catalog.main_id(place.entry.model)].places.append(place)
        for category in _categories(board):
            overviews[site.catalog.main_id(category.entry.model)].categories.append(category)
        for build in board.builds[1:]:
            for change in (change for change in build.changes.models if change.causes):
                overviews[site.catalog.main_id(change.model)].moves.append((board, build, change))
    for model, overview in overviews.items():
        _write(Page(site, site.model_path(model)), model, overview)


def _listed(page: BuildPage) -> _Listed:
    entries = page.build.ranking.entries
    ranked = page.words.number(sum(bool(entry.rank) for entry in entries))
    macros = "build_heading", "build_details", "caveat_labels"
    heading, details, labels = (page.part("model_cells.html", name) for name in macros)
    models_url = "" if page.build.is_suite else page.build_url("models/")
    return _Listed(page, ranked, for_bars(page.figure, entries), heading, details, labels, models_url)


def _places(site: Site, board: Board) -> list[_Place]:
    newest: dict[str, _Place] = {}
    for build in board.builds:
        listed = _listed(Page(site, f"{site.models_folder}_/").of(board, build))
        for entry in build.ranking.entries:
            last = newest.get(entry.model)
            scores = last.scores if last and last.listed.page.build.figure.is_like(build.figure) else []
            if entry.score is not None and not awaits_verdicts(build, entry.model):
                scores.append((build.number, entry.score))
            newest[entry.model] = _Place(listed, entry, scores)
    return list(newest.values())


def _categories(board: Board) -> Iterator[_Category]:
    figure = board.latest.figure
    for name, entries in board.latest.ranking.categories.items():
        if ranked := [(entry, entry.score or 0) for entry in entries if entry.rank]:
            middle = median(score for _, score in ranked)
            span = figure.span if figure.scale else abs(middle) or 1
            for entry, score in ranked:
                merit = figure.merit(score) if figure.scale else 0.5
                yield _Category(board, name, entry, middle, figure.sign * (score - middle) / span, merit)


def _write(page: Page, model: str, overview: _Overview) -> None:
    site, first = page.site, overview.places[0]
    name = site.catalog.of(model).name or first.listed.page.name_of(first.entry.model)
    strong, weak = _strong_and_weak(overview.categories)
    by_date = sorted(overview.moves, key=lambda move: (move[1].manifest.date, move[1].number))
    body = page.render(
        "model_overview.html",
        name=name,
        ids=list(dict.fromkeys([model, *(place.entry.model for place in overview.places)])),
        facts=facts_of(site, model),
        places=overview.places,
        units=lambda board, build: Units.between(board.builds, board.builds[build.number - 2], build),
        trends=any(place.scores[1:] for place in overview.places),
        trend=_trend,
        strong=strong,
        weak=weak,
        moves=by_date[::-1][:_MOST_MOVES],
    )
    description = page.words.gettext("{model} on every board of this site.", model=name)
    page.publish(site.shells[""], name, description, body)


def _strong_and_weak(categories: Sequence[_Category]) -> tuple[list[_Category], list[_Category]]:
    """A score of 0 is no strength and a full score no weakness, whatever the other models have."""
    best_first = sorted(categories, key=lambda each: (-round(each.margin, 9), -each.merit))
    count = min(len(categories) // 2, _MOST_CATEGORIES)
    strong = [each for each in best_first[:count] if each.merit]
    return strong, [each for each in best_first[::-1][:count] if each.merit != 1]


def _trend(scores: Sequence[tuple[int, float]], figure: Figure) -> str:
    """A line in a box of 100 by 20. It spans a tenth of the scale or more, so noise looks small."""
    (first, _), (last, _) = scores[0], scores[-1]
    low, high = min(score for _, score in scores), max(score for _, score in scores)
    middle, span = (low + high) / 2, max(high - low, (figure.span if figure.scale else abs(high)) / 10) or 1
    return " ".join(
        f"{100 * (number - first) / (last - first):.1f},{10 - 20 * (score - middle) / span:.1f}"
        for number, score in scores
    )


SECTION = Section(check=_check, site=_write_all)
