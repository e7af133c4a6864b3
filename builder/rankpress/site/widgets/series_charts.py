"""Bars, lines, dots and heat maps from a list of points. A click on a point follows its link."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from rankpress.model.messages import clip
from rankpress.site.context import BuildPage
from rankpress.site.widgets.charts import chart, colour, label, named_axis, rows_axis, rows_height

KINDS = ("bar", "line", "scatter", "heatmap")
Place = str | float

# So that colour alone tells no two series apart. Their numbers differ from that of the colours.
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star")
_PATTERNS = ("", "/", ".", "x", "\\", "+", "-")
_MOST_TICKS = 20


class Point(NamedTuple):
    x: Place
    y: Place
    series: str = ""
    value: float | None = None  # of a heat map's cell
    ends: tuple[float, float] | None = None  # of its error bar
    hover: Sequence[str] = ()  # lines of plain text
    url: str | None = None


class Axis(NamedTuple):
    title: str
    kind: str = "number"  # or log, date or text


class _Scale:
    """Texts stand at 0, 1, 2 and so on, since Plotly would take some for numbers or dates."""

    def __init__(self, axis: Axis, values: Iterable[Place], is_grid: bool, is_upright: bool) -> None:
        distinct = list(dict.fromkeys(values))
        self.layout: dict[str, Any] = {"title": {"text": label(axis.title)}}
        self.places: dict[Place, int] = {}
        if axis.kind != "text" and not is_grid:
            self.layout |= {"type": axis.kind.replace("number", "linear"), "exponentformat": "none"}
            self.layout |= {"dtick": "D2", "minorloglabels": "complete"} if axis.kind == "log" else {}
            return
        distinct = distinct if axis.kind == "text" else sorted(distinct)
        self.places = {value: at for at, value in enumerate(distinct)}
        names = [each if isinstance(each, str) else f"{each:.12g}" for each in distinct]
        self.layout |= rows_axis(names) if is_upright else named_axis(names)
        if axis.kind != "text":
            step = -(-len(names) // _MOST_TICKS)
            self.layout |= {key: self.layout[key][::step] for key in ("tickvals", "ticktext")}

    def at(self, value: Place) -> Place:
        return self.places.get(value, value)


def series_chart(
    page: BuildPage, kind: str, points: Sequence[Point], x: Axis, y: Axis, title: str = "", legend: str = ""
) -> Markup:
    """Texts keep the order of the points. `legend` names the series, or the colours of a heat map."""
    is_heat, is_lying = kind == "heatmap", y.kind == "text"
    across = _Scale(x, (point.x for point in points), is_heat or (kind == "bar" and not is_lying), False)
    down = _Scale(y, (point.y for point in points), is_heat, True)
    layout: dict[str, Any] = {"xaxis": across.layout, "yaxis": down.layout}
    names = list(dict.fromkeys(point.series for point in points))
    if is_heat:
        traces = [_heat_map(points, across, down, legend)]
    else:
        traces = [
            _series(kind, at, [point for point in points if point.series == name], across, down, is_lying)
            for at, name in enumerate(names)
        ]
        layout |= {
            "showlegend": names != [""],
            "scattermode": "group" if across.places or down.places else "overlay",
        }
        layout["scattergap"] = 0.7 if kind == "scatter" else 1
    rows = len(down.places) * (max(len(names) // 2, 1) if is_lying else 1)
    height = min(rows_height(rows), 900 if is_lying else 480) if rows else 380
    return chart(page, title, traces, layout, height + 20 * (len(names) // 4 + (names != [""])))


def _series(
    kind: str, number: int, points: Sequence[Point], across: _Scale, down: _Scale, is_lying: bool
) -> dict[str, Any]:
    along = (lambda point: down.at(point.y)) if is_lying else (lambda point: across.at(point.x))
    points = sorted(points, key=along) if kind == "line" else points
    marker: dict[str, Any] = {"color": colour(number)}
    if kind == "bar":
        marker["opacity"] = 0.7  # so that error bars show on it
        marker["pattern"] = {
            "shape": _PATTERNS[number % len(_PATTERNS)],
            "fillmode": "overlay",
            "solidity": 0.15,
        }
    else:
        many = len(points) > 40
        marker |= {
            "symbol": _SYMBOLS[number % len(_SYMBOLS)],
            "size": 6 if many else 8,
            "opacity": 0.7 if many else 1,
        }
    trace = {
        "type": "bar" if kind == "bar" else "scatter",
        "mode": "lines+markers" if kind == "line" else "markers",
        "orientation": "h" if is_lying else "v",
        "name": label(points[0].series),
        "x": [across.at(point.x) for point in points],
        "y": [down.at(point.y) for point in points],
        "marker": marker,
        "hovertext": list(map(_hover, points)),
        "hoverinfo": "text",
        "customdata": [point.url for point in points],
    }
    if any(point.ends for point in points):
        spans = [(float(point.x if is_lying else point.y), point.ends) for point in points]
        trace["error_x" if is_lying else "error_y"] = {
            "array": [ends and ends[1] - value for value, ends in spans],
            "arrayminus": [ends and value - ends[0] for value, ends in spans],
            "color": colour("text" if kind == "bar" else number),
            "thickness": 1.2,
        }
    return trace


def _heat_map(points: Sequence[Point], across: _Scale, down: _Scale, legend: str) -> dict[str, Any]:
    cells = {(point.x, point.y): point for point in points}
    grid = [[cells.get((x, y)) for x in across.places] for y in down.places]
    return {
        "type": "heatmap",
        "z": [[point and point.value for point in row] for row in grid],
        "colorscale": [[0, colour("heat-low")], [1, colour("heat-high")]],
        "colorbar": {"thickness": 10, "outlinewidth": 0, "title": {"text": label(legend), "side": "right"}},
        "xgap": 1,
        "ygap": 1,
        "hovertext": [[point and _hover(point) for point in row] for row in grid],
        "hoverinfo": "text",
        "hoverongaps": False,
        "customdata": [[point and point.url for point in row] for row in grid],
    }


def _hover(point: Point) -> str:
    return "<br>".join(label(clip(line, 60)) for line in point.hover)
