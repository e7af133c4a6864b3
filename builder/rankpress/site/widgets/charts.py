"""Plotly figures as plain data. static/common/chart.js draws one when it comes into view."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Any

from markupsafe import Markup

from rankpress.model.messages import clip
from rankpress.site.context import BuildPage

_SERIES = 8
_LONGEST_TEXT = 120
_LONGEST_NAME = 32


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
