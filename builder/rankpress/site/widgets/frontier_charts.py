"""Score against cost, size, release date or latency, each with its frontier."""

from collections.abc import Mapping, Sequence
from math import floor, log10
from typing import Any, Literal, NamedTuple

from markupsafe import Markup

from rankpress.model.facts import first_day
from rankpress.ranking.figures import Entry
from rankpress.site.context import BuildPage
from rankpress.site.widgets.charts import Trace, chart, colour, label, short_labels
from rankpress.site.widgets.fact_columns import release_text, size_text

Field = Literal["cost", "parameters", "released", "latency_s"]

FIELDS: tuple[Field, ...] = ("cost", "parameters", "released", "latency_s")
_MOST_LABELS = 40  # with more models only the frontier is labelled
_UNIX_DAY = 719_163  # 1970-01-01 as an ordinal
_MS_A_DAY = 86_400_000


class Point(NamedTuple):
    x: float  # less is better
    score: float  # a merit: more is better
    name: str
    x_text: str


def frontier(points: Sequence[Point]) -> list[Point]:
    """The points that no other beats in one respect without losing in the other, from left to right."""
    front: list[Point] = []
    for point in sorted(points, key=lambda point: (point.x, -point.score)):
        if (
            not front
            or point.score > front[-1].score
            or (point.x, point.score) == (front[-1].x, front[-1].score)
        ):
            front.append(point)
    return front


def frontier_chart(page: BuildPage, entries: Sequence[Entry], field: Field) -> Markup | None:
    """None unless ranked models differ in the field."""
    _ = page.words.gettext
    figure, settings = page.figure, page.build.part("settings")
    if field == settings.rank_by or (field in ("parameters", "released") and not page.site.catalog.models):
        return None
    ranked = [entry for entry in entries if entry.rank]
    points = [point for entry in ranked if (point := _point(page, entry, field))]
    if len({point.x for point in points}) < 2:
        return None
    title, axis, note = {
        "cost": (
            _("{figure} against cost", figure=figure.title),
            _("Mean cost of an answer"),
            _("On the frontier, no cheaper model scores as high."),
        ),
        "parameters": (
            _("{figure} against size", figure=figure.title),
            _("Parameters"),
            _("On the frontier, no smaller model scores as high."),
        ),
        "released": (
            _("{figure} against release date", figure=figure.title),
            _("Released"),
            _("On the frontier, no earlier model scores as high."),
        ),
        "latency_s": (
            _("{figure} against latency", figure=figure.title),
            _("Median latency in seconds"),
            _("On the frontier, no faster model scores as high."),
        ),
    }[field]
    if field == "released" and (own := page.site.catalog.date_column) != field:
        title, axis = _("{figure} against {fact}", figure=figure.title, fact=own), label(own)
    if field in settings.measures:
        axis = label(page.figure_of(field).label)
    elif field == "cost" and settings.reported:
        axis = _("Cost")
    if figure.meaning.better == "lower":
        note = _("On the frontier, no model further left does as well.")
    if len(points) < len(ranked):
        note += " " + _("Known for {count} of {total} ranked models.", count=len(points), total=len(ranked))
    if any(not entry.rank and entry.score is not None and _point(page, entry, field) for entry in entries):
        note += " " + _("Unranked models are left out.")
    front = frontier(points)
    others = [point for point in points if point not in front]
    named = [point.name for point in (points if len(points) <= _MOST_LABELS else front)]
    labels = dict(zip(named, short_labels(named), strict=True))
    traces = [_trace(page, others, labels, on_front=False), _trace(page, front, labels, on_front=True)]
    layout = {
        "xaxis": {"title": {"text": axis}, "zeroline": False, **_scale(page, field, points)},
        "yaxis": {"title": {"text": label(figure.label)}, "zeroline": False},
        "margin": {"r": 16, "t": 20},
    }
    return chart(page, title, traces, layout, 380 if len(points) <= 12 else 480, note)


def _point(page: BuildPage, entry: Entry, field: Field) -> Point | None:
    words, facts = page.words, page.site.catalog.of(entry.model)
    x: float
    if field == "released" and (day := str(facts.known().get(page.site.catalog.date_column, ""))):
        x, text = (first_day(day).toordinal() - _UNIX_DAY) * _MS_A_DAY, release_text(words, day)
    elif field == "parameters" and facts.parameters:
        x, text = facts.parameters, size_text(words, facts.parameters)
    elif (measured := entry.metrics.get(field, getattr(entry, field, None))) is not None:
        x, text = measured, words.measure(measured)
    else:
        return None
    return Point(x, page.build.figure.merit(entry.score or 0), page.name_of(entry.model), text)


def _scale(page: BuildPage, field: Field, points: Sequence[Point]) -> dict[str, Any]:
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


def _trace(page: BuildPage, points: Sequence[Point], labels: Mapping[str, str], on_front: bool) -> Trace:
    """chart.js moves each label from its point to a free place beside it."""
    shade = colour("accent" if on_front else "muted")
    figure, values = page.figure, [page.build.figure.from_merit(point.score) for point in points]
    return {
        "type": "scatter",
        "mode": "markers+lines+text" if on_front else "markers+text",
        "x": [point.x for point in points],
        "y": list(map(figure.plotted, values)),
        "text": [labels.get(point.name, "") for point in points],
        "textposition": "middle center",
        "textfont": {"size": 11, "color": colour("text" if on_front else "muted")},
        "cliponaxis": False,
        "line": {"shape": "hv", "dash": "dot", "width": 1.5, "color": shade},
        "marker": {
            "size": 11 if on_front else 8,
            "symbol": "diamond" if on_front else "circle",
            "color": shade,
        },
        "hovertext": [
            f"{label(p.name)}<br>{label(figure.amount(value))} · {p.x_text}"
            for p, value in zip(points, values, strict=True)
        ],
        "hoverinfo": "text",
    }


def frontier_charts(page: BuildPage, entries: Sequence[Entry]) -> list[Markup]:
    return [drawn for field in FIELDS if (drawn := frontier_chart(page, entries, field))]
