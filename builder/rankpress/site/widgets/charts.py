"""Plotly figures as plain data, from lists of points. static/common/chart.js draws them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

from markupsafe import Markup

from rankpress.model.messages import clip
from rankpress.site.context import BuildPage

_SERIES = 8
_LONGEST_TEXT = 120
_LONGEST_NAME = 32
KINDS = ("bar", "line", "scatter", "heatmap")
Place = str | float

# So that colour alone tells no two series apart. Their numbers differ from that of the colours.
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star")
_PATTERNS = ("", "/", ".", "x", "\\", "+", "-")
_MOST_TICKS = 20


def colour(name: int | str) -> str:
    """A series by number, or accent, muted, good, bad, warn, text, surface. It follows light and dark."""
    return f"var(--rp-series-{name % _SERIES})" if isinstance(name, int) else f"var(--rp-{name})"


@lru_cache(4096)  # a heat map has each name in many cells
def label(text: str) -> str:
    """Plotly reads tags and links in its labels, so all of users' text goes through here."""
    return escape(clip(" ".join(text.split()), _LONGEST_TEXT), quote=False).replace("%{", "%&#123;")


def short_labels(names: Sequence[str]) -> list[str]:
    """A long name loses its middle, since a family differs at the end. Names that look alike stay whole."""
    half = _LONGEST_NAME // 2
    cut = {name: f"{name[: half - 1]}…{name[-half:]}" for name in names if len(name) > _LONGEST_NAME}
    alike = Counter(cut.values())
    return [label(cut[name] if name in cut and alike[cut[name]] == 1 else name) for name in names]


def titled_axis(title: str) -> dict[str, Any]:
    return {"title": {"text": label(title)}}


def named_axis(names: Sequence[str]) -> dict[str, Any]:
    """For values at 0, 1, 2 ...: Plotly would merge equal names, and take some for numbers or dates."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": short_labels(names)}
    return ticks | {"showgrid": False, "zeroline": False}


def rows_axis(names: Sequence[str]) -> dict[str, Any]:
    """The same from top to bottom."""
    return named_axis(names) | {"range": [len(names) - 0.5, -0.5]}


def rows_height(count: int) -> int:
    return 110 + (28 if count <= 40 else 18) * count


def chart(
    page: BuildPage,
    title: str,
    traces: Sequence[Mapping[str, Any]],
    layout: Mapping[str, Any],
    height: int = 380,
    note: str = "",
) -> Markup:
    """`title` and `note` are plain text. Every chart needs a table nearby for those who cannot see it."""
    separators = page.words.decimal + page.words.group
    name = page.board.data.put({"data": traces, "layout": {"separators": separators, **layout}}, "charts")
    return page.render("chart.html", title=title, note=note, height=height, url=page.data_url(name))


class Point(NamedTuple):
    x: Any  # a `Place`. In a line, None leaves a gap
    y: Any
    series: str = ""
    value: float | None = None  # of a heat map's cell
    ends: tuple[float, float] | None = None  # of its error bar
    hover: Sequence[str] = ()  # lines of plain text
    url: str | None = None


class Axis(NamedTuple):
    title: str
    kind: str = "number"  # or log, date or text


def series(
    kind: str, number: int, points: Sequence[Point], is_lying: bool = False, **marker: object
) -> dict[str, Any]:
    """One trace. Its look follows from its `number`, except for what `marker` sets."""
    look: dict[str, object]
    if kind == "bar":
        # It is pale, so that error bars show on it.
        look = {"pattern": pattern(_PATTERNS[number % len(_PATTERNS)]), "opacity": 0.7}
    else:
        size, opacity = (6, 0.7) if len(points) > 40 else (8, 1)
        look = {"symbol": _SYMBOLS[number % len(_SYMBOLS)], "size": size, "opacity": opacity}
    marker = {"color": colour(number), **look, **marker}
    trace = {
        "type": "bar" if kind == "bar" else "scatter",
        "mode": "lines+markers" if kind == "line" else "markers",
        "orientation": "h" if is_lying else "v",
        "x": [point.x for point in points],
        "y": [point.y for point in points],
        "marker": marker,
        "hovertext": list(map(_hover, points)),
        "hoverinfo": "text",
        "customdata": [point.url for point in points],
    }
    if any(point.ends for point in points):
        spans = [(point.x if is_lying else point.y, point.ends) for point in points]
        trace["error_x" if is_lying else "error_y"] = {
            "array": [ends and ends[1] - value for value, ends in spans],
            "arrayminus": [ends and value - ends[0] for value, ends in spans],
            "color": colour("text") if kind == "bar" else marker["color"],
            "thickness": 1.5,
        }
    return trace


def pattern(shape: str) -> dict[str, Any]:
    return {"shape": shape, "fillmode": "overlay", "solidity": 0.15}


def heat_map(points: Iterable[Point], columns: int, rows: int, legend: str = "") -> dict[str, Any]:
    """The points stand at 0, 1, 2 and so on."""
    cells = {(point.x, point.y): point for point in points}
    grid = [[cells.get((x, y)) for x in range(columns)] for y in range(rows)]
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
    return "<br>".join(map(label, point.hover))


def over_builds(page: BuildPage, builds: range, changed: Iterable[int], y: str) -> dict[str, Any]:
    """The layout of a chart along these builds, with a dotted line before each one that has `changed`."""
    ticks = {"range": [builds[0] - 0.25, builds[-1] + 0.25], "dtick": len(builds) // 16 + 1}
    dotted = {"type": "line", "line": {"color": colour("warn"), "width": 1.5, "dash": "dot"}}
    return {
        "xaxis": titled_axis(page.words.gettext("Build")) | ticks | {"showgrid": False},
        "yaxis": titled_axis(y),
        "shapes": [
            dotted | {"x0": at - 0.5, "x1": at - 0.5, "yref": "paper", "y0": 0, "y1": 1} for at in changed
        ],
    }


def series_chart(
    page: BuildPage, kind: str, points: Sequence[Point], x: Axis, y: Axis, title: str = "", legend: str = ""
) -> Markup:
    """Texts keep the order of the points. `legend` names the series, or the colours of a heat map."""
    is_heat, is_lying = kind == "heatmap", y.kind == "text"
    xaxis, across = _scale(x, [p.x for p in points], is_heat or (kind == "bar" and not is_lying), False)
    yaxis, down = _scale(y, [p.y for p in points], is_heat, True)
    names = list(dict.fromkeys(point.series for point in points))
    points = [
        p._replace(x=across.get(p.x, p.x), y=down.get(p.y, p.y), hover=[clip(line, 60) for line in p.hover])
        for p in points
    ]
    if kind == "line":
        points.sort(key=lambda point: point.y if is_lying else point.x)
    if is_heat:
        traces = [heat_map(points, len(across), len(down), legend)]
    else:
        traces = [
            series(kind, at, [p for p in points if p.series == name], is_lying) | {"name": label(name)}
            for at, name in enumerate(names)
        ]
    layout = {
        "xaxis": xaxis,
        "yaxis": yaxis,
        "showlegend": names != [""],
        "scattermode": "group" if across or down else "overlay",
        "scattergap": 0.7 if kind == "scatter" else 1,
    }
    rows = len(down) * (max(len(names) // 2, 1) if is_lying else 1)
    height = min(rows_height(rows), 900 if is_lying else 480) if rows else 380
    return chart(page, title, traces, layout, height + 20 * (len(names) // 4 + (names != [""])))


def _scale(
    axis: Axis, values: Sequence[Place], is_grid: bool, is_upright: bool
) -> tuple[dict[str, Any], dict[Place, int]]:
    """Its layout, and the place of each value if they stand at 0, 1, 2 and so on, as texts always do."""
    if axis.kind != "text" and not is_grid:
        layout = titled_axis(axis.title) | {
            "type": axis.kind.replace("number", "linear"),
            "exponentformat": "none",
        }
        return layout | ({"dtick": "D2", "minorloglabels": "complete"} if axis.kind == "log" else {}), {}
    distinct = list(dict.fromkeys(values)) if axis.kind == "text" else sorted(set(values))
    names = [each if isinstance(each, str) else f"{each:.12g}" for each in distinct]
    layout = titled_axis(axis.title) | (rows_axis(names) if is_upright else named_axis(names))
    if axis.kind != "text":
        step = -(-len(names) // _MOST_TICKS)
        layout |= {key: layout[key][::step] for key in ("tickvals", "ticktext")}
    return layout, {value: at for at, value in enumerate(distinct)}
