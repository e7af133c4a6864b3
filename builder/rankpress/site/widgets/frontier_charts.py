"""Score against cost, size, release date or latency, each with its frontier."""

from collections.abc import Mapping, Sequence
from math import floor, log10
from typing import Any, NamedTuple

from markupsafe import Markup

from rankpress.model.facts import first_day
from rankpress.ranking.figures import Entry
from rankpress.site.context import BuildPage
from rankpress.site.widgets.charts import Point, chart, colour, series, short_labels, titled_axis
from rankpress.site.widgets.fact_columns import release_text, size_text

_FIELDS = ("cost", "parameters", "released", "latency_s")
_MOST_LABELS = 40  # with more models only the frontier is labelled
_UNIX_DAY = 719_163  # 1970-01-01 as an ordinal
_MS_A_DAY = 86_400_000


class Contender(NamedTuple):
    x: float
    score: float  # a merit: more is better
    name: str
    x_text: str


def frontier(points: Sequence[Contender], sign: int = -1) -> list[Contender]:
    """The points that no other beats without losing in the other respect. `sign`: 1 if more x is better."""
    front: list[Contender] = []
    for point in sorted(points, key=lambda point: (-sign * point.x, -point.score)):
        if not front or point.score > front[-1].score or point[:2] == front[-1][:2]:
            front.append(point)
    return front


def frontier_chart(page: BuildPage, entries: Sequence[Entry], field: str) -> Markup | None:
    """None unless ranked models differ in the field."""
    _, settings = page.words.gettext, page.build.part("settings")
    if field == settings.rank_by or (field in ("parameters", "released") and not page.site.catalog.models):
        return None
    ranked = [entry for entry in entries if entry.rank]
    points = [point for entry in ranked if (point := _point(page, entry, field))]
    if len({point.x for point in points}) < 2:
        return None
    title, axis, note = _captions(page, field)
    if len(points) < len(ranked):
        note += " " + _("Known for {count} of {total} ranked models.", count=len(points), total=len(ranked))
    if any(not entry.rank and entry.score is not None and _point(page, entry, field) for entry in entries):
        note += " " + _("Unranked models are left out.")
    # The owner says which way a measure is better. Of the usual fields, less is.
    front = frontier(points, -1 if field in _FIELDS else page.build.figure_of(field).sign)
    others = [point for point in points if point not in front]
    named = [point.name for point in (points if len(points) <= _MOST_LABELS else front)]
    labels = dict(zip(named, short_labels(named), strict=True))
    traces = [_trace(page, others, labels, on_front=False), _trace(page, front, labels, on_front=True)]
    layout = {
        "xaxis": titled_axis(axis) | {"zeroline": False} | _scale(page, field, points),
        "yaxis": titled_axis(page.figure.label) | {"zeroline": False},
        "margin": {"r": 16, "t": 20},
    }
    return chart(page, title, traces, layout, 380 if len(points) <= 12 else 480, note)


def _captions(page: BuildPage, field: str) -> tuple[str, str, str]:
    """The chart's title, that of its x axis, and the note below it."""
    _, figure, settings = page.words.gettext, page.figure.title, page.build.part("settings")
    plain = _("On the frontier, no other model is better in both.")
    if field in settings.measures:
        other = page.figure_of(field)
        return _("{figure} against {fact}", figure=figure, fact=other.title), other.label, plain
    if field == "cost":
        title = _("{figure} against cost", figure=figure)
        axis = _("Cost") if settings.reported else _("Mean cost of an answer")
        note = _("On the frontier, no cheaper model scores as high.")
    elif field == "parameters":
        title, axis = _("{figure} against size", figure=figure), _("Parameters")
        note = _("On the frontier, no smaller model scores as high.")
    elif field == "latency_s":
        title, axis = _("{figure} against latency", figure=figure), _("Median latency in seconds")
        note = _("On the frontier, no faster model scores as high.")
    else:
        title, axis = _("{figure} against release date", figure=figure), _("Released")
        note = _("On the frontier, no earlier model scores as high.")
        if (own := page.site.catalog.date_column) != field:
            title, axis = _("{figure} against {fact}", figure=figure, fact=own), own
    return title, axis, note if page.build.figure.better == "higher" else plain


def _point(page: BuildPage, entry: Entry, field: str) -> Contender | None:
    words, facts = page.words, page.site.catalog.of(entry.model)
    x: float
    if field == "released" and (day := str(facts.known().get(page.site.catalog.date_column, ""))):
        x, text = (first_day(day).toordinal() - _UNIX_DAY) * _MS_A_DAY, release_text(words, day)
    elif field == "parameters" and facts.parameters:
        x, text = facts.parameters, size_text(words, facts.parameters)
    elif field in entry.metrics:
        if (value := entry.metrics[field]) is None:
            return None
        x, text = value, page.figure_of(field).amount(value)
    elif (measured := getattr(entry, field, None)) is not None:
        x, text = measured, words.measure(measured)
    else:
        return None
    return Contender(x, page.build.figure.merit(entry.score or 0), page.name_of(entry.model), text)


def _scale(page: BuildPage, field: str, points: Sequence[Contender]) -> dict[str, Any]:
    least, most = min(point.x for point in points), max(point.x for point in points)
    if field == "released":
        # In digits, since Plotly knows the names of the months in English only.
        return {"type": "date", "tickformat": "%Y-%m" if most - least > 150 * _MS_A_DAY else "%Y-%m-%d"}
    if field == "parameters":
        steps = (1, 3) if most > 100 * least else (1, 2, 5) if most > 5 * least else range(1, 10)
        sizes = [step * 10**power for power in range(4, 16) for step in steps]
        return {"type": "log", "tickvals": sizes, "ticktext": [size_text(page.words, size) for size in sizes]}
    if 0 < 10 * least < most:
        ticks = [step * 10.0**power for power in range(-9, 9) for step in (1, 2, 5)]
        texts = [page.words.number(tick, max(-floor(log10(tick)), 0)) for tick in ticks]
        return {"type": "log", "tickvals": ticks, "ticktext": texts}
    return {}


def _trace(
    page: BuildPage, points: Sequence[Contender], labels: Mapping[str, str], on_front: bool
) -> dict[str, Any]:
    """chart.js moves each label from its point to a free place beside it."""
    figure, dots = page.figure, []
    for x, merit, name, x_text in points:
        value = figure.meaning.from_merit(merit)
        dots.append(Point(x, figure.plotted(value), hover=(name, f"{figure.amount(value)} · {x_text}")))
    shade, size, symbol = ("accent", 11, "diamond") if on_front else ("muted", 8, "circle")
    return series("scatter", 0, dots, color=colour(shade), size=size, symbol=symbol, opacity=1) | {
        "mode": "markers+lines+text" if on_front else "markers+text",
        "text": [labels.get(point.name, "") for point in points],
        "textposition": "middle center",
        "textfont": {"size": 11, "color": colour("text" if on_front else "muted")},
        "cliponaxis": False,
        "line": {"shape": "hv", "dash": "dot", "width": 1.5},
    }


def frontier_charts(page: BuildPage, entries: Sequence[Entry]) -> list[Markup]:
    """Also against the measures without a scale, which mostly are a cost or a speed."""
    measures = page.build.part("settings").measures
    fields = dict.fromkeys([*_FIELDS, *(name for name, each in measures.items() if not each.scale)])
    return [drawn for field in fields if (drawn := frontier_chart(page, entries, field))]
