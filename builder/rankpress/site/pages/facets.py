"""The score along each facet and over each pair of them, below a ranking and on a model's page."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from markupsafe import Markup

from rankpress.changelog.stored_scores import answers_of
from rankpress.model.facets import MOST_LEVELS, Level, levels_of
from rankpress.model.measures import Interval
from rankpress.ranking.figures import Entry
from rankpress.ranking.metrics import ranking_metric
from rankpress.ranking.scorecard import Selection, figure
from rankpress.record.build import Build
from rankpress.site.context import BuildPage, Section, slug
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.widgets.charts import Axis, Point, series_chart

_CHARTED = 8  # models, as many as there are colours
_WITH_BARS = 3  # with more models the error bars would hide the lines
_OPEN_MAPS = 3  # below the ranking; those of the other models are folded
_MAP_CELLS = 4_000  # in all maps of two facets; the models beyond have theirs on their own pages
_PAIRED = 3  # facets


class _Cell(NamedTuple):
    score: float
    tests: int
    interval: Interval | None


class _Split(NamedTuple):
    """By one facet or two. A model has no cell where it has no run."""

    facets: tuple[str, ...]
    levels: list[list[Level]]  # of each facet, in order
    cells: dict[str, dict[tuple[str, ...], _Cell]]  # by model, and by the names of the levels
    left_out: int  # counted tests that are in no cell


_Place = tuple[_Split, tuple[str, ...], Selection]  # of a cell, with its tests


def _split_scores(data: DataFolder, build: Build) -> list[_Split]:
    snapshot = build.snapshot
    tests = snapshot.in_order  # facets are public on private tests too
    counted = [position for position, row in enumerate(build.coverage()) if row.state == "scored"]
    levels, splits, places = levels_of(test.facets for test in tests), [], []
    facets = [facet for facet in dict.fromkeys(snapshot.settings.facets) if facet in levels]
    for names in (*combinations(facets, 1), *combinations(facets[:_PAIRED], 2)):
        positions: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for position in counted:
            own = [levels[name].get(tests[position].facets.get(name, "")) for name in names]
            if all(own):
                positions[tuple(level.name for level in own if level)].append(position)
        axes = [list(dict.fromkeys(levels[name].values())) for name in names]
        splits.append(
            _Split(names, axes, defaultdict(dict), len(counted) - sum(map(len, positions.values())))
        )
        places += [(splits[-1], key, Selection(snapshot, each, False)) for key, each in positions.items()]
    (_fill_from_votes if snapshot.settings.ranks_by_votes else _fill_from_answers)(build, places)
    return splits


def _fill_from_answers(build: Build, places: Sequence[_Place]) -> None:
    """As in a category: a ranked model's missing runs count as failed."""
    kind = ranking_metric(build.snapshot.settings)
    for place, entry in enumerate(build.ranking.entries):
        answers, is_ranked = answers_of(build, entry.model), entry.rank is not None
        measured, all_runs = kind.measure(answers), answers.per_test()
        for split, key, tests in places:
            own, runs = tests.cut(measured), all_runs[tests.positions]
            if runs.any() and (score := figure(kind, tests.weighting, own.rows, runs, is_ranked)) is not None:
                included, is_charted = is_ranked | (runs > 0), place < _CHARTED and len(key) == 1
                interval = tests.intervals(kind, {"": (own, included)})[""] if is_charted else None
                split.cells[entry.model][key] = _Cell(score, int(included.sum()), interval)


def _fill_from_votes(build: Build, places: Sequence[_Place]) -> None:
    """As in a category: the votes on each cell's tests are fitted alone."""
    snapshot, whole = build.snapshot, build.poll.ballot
    assert whole  # votes rank the board
    for split, key, tests in places:
        ballot = whole.on(snapshot.in_order[at].id for at in tests.positions)
        values, intervals, _ = ballot.readings[snapshot.settings.rank_by]
        for model, value in values.items():
            split.cells[model][key] = _Cell(value or 0, ballot.fields(model)["tests"], intervals[model])


def _url(page: BuildPage, model: str, facets: Sequence[str], names: Iterable[str]) -> str:
    """Of what the model's figure in one cell rests on."""
    filters = {f"facets.{facet}": name for facet, name in zip(facets, names, strict=True)}
    return page.model_url(model) + page.evidence_query(filters)


def _chart(page: BuildPage, split: _Split, entries: Sequence[Entry]) -> Markup | None:
    """A line needs an order, so only numbers get one. The table has the rest."""
    [facet], [levels], worded = split.facets, split.levels, page.figure
    shown, points = worded.meaning.shown, []
    for entry in entries[:_CHARTED]:
        for level in levels:
            if level.number is not None and (cell := split.cells[entry.model].get((level.name,))):
                name, ends = page.marked_name(entry), cell.interval
                score = worded.value(cell.score) + (f" ({worded.interval(ends)})" if ends else "")
                bar = worded.plotted_ends(ends) if len(entries) <= _WITH_BARS else None
                hover = name, f"{facet}: {level.name}", score
                url = _url(page, entry.model, [facet], [level.name])
                points.append(Point(level.number, shown(cell.score), name, None, bar, hover, url))
    if len(numbers := sorted({point.x for point in points})) < 2:
        return None
    # Lengths such as 1k, 2k, 4k ... 128k would crowd at the left.
    doubles = numbers[0] > 0 and numbers[len(numbers) // 2] < numbers[-1] / 6
    _ = page.words.gettext
    title = _("With 95% intervals") if any(point.ends for point in points) else ""
    if len(entries) > _CHARTED:
        title = _("The first {count} models", count=_CHARTED)
    along = Axis(facet, "log" if doubles else "number")
    return series_chart(page, "line", points, along, Axis(worded.label), title)


class _Shown(NamedTuple):
    text: str
    shade: int
    tests: int
    url: str


class _Grid(NamedTuple):
    columns: list[str]
    rows: list[tuple[str, list[_Shown | None]]]


def _grid(page: BuildPage, split: _Split, rows: Sequence[tuple[str, str, tuple[str, ...]]]) -> _Grid:
    """Each row is its heading, its model, and its level of the second facet. Empty lines are left out."""
    cells, worded, names = split.cells, page.figure, [level.name for level in split.levels[0]]
    fewer = 2 if len(names) > 12 and worded.meaning.shown_scale == (0, 100) else 1
    shaded = page.board.data.once(
        ("facet shades", page.build, split.facets),
        lambda: worded.over(cell.score for own in cells.values() for cell in own.values()),
    )
    columns = [name for name in names if any((name, *rest) in cells[model] for _, model, rest in rows)]

    def shown(model: str, key: tuple[str, ...]) -> _Shown | None:
        if (cell := cells[model].get(key)) is None:
            return None
        url = _url(page, model, split.facets, key)
        return _Shown(worded.value(cell.score, fewer), shaded.shade(cell.score), cell.tests, url)

    lines = [(heading, [shown(model, (name, *rest)) for name in columns]) for heading, model, rest in rows]
    return _Grid(columns, [line for line in lines if any(line[1])])


def _section(page: BuildPage, is_ranking: bool) -> Markup:
    if not page.build.part("settings").facets:
        return Markup()
    folder, parts = page.path.rstrip("/").rpartition("/")[2], []
    entries = [entry for entry in page.build.ranking.entries if is_ranking or slug(entry.model) == folder]
    for split in page.board.data.cached(_split_scores, page.build):
        if len(split.facets) == 1:
            rows = [(page.marked_name(entry), entry.model, ()) for entry in entries]
            grids, elsewhere = {"": _grid(page, split, rows)}, []
        else:
            columns, lines = split.levels
            models = [entry.model for entry in entries if split.cells[entry.model]]
            count = max(_MAP_CELLS // (len(columns) * len(lines)), _OPEN_MAPS)
            grids = {
                model: _grid(page, split, [(line.name, model, (line.name,)) for line in lines])
                for model in models[:count]
            }
            elsewhere = models[count:]
        if grids := {model: grid for model, grid in grids.items() if grid.rows}:
            chart = _chart(page, split, entries) if is_ranking and "" in grids else None
            parts.append((split, chart, grids, elsewhere))
    return page.render("facets.html", parts=parts, figure=page.figure, open_maps=_OPEN_MAPS, most=MOST_LEVELS)


SECTION = Section(
    slots={"ranking": partial(_section, is_ranking=True), "model": partial(_section, is_ranking=False)}
)
