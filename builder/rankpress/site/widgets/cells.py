"""The cells of a ranking's row, as filters for the templates.

A long history has them by the hundred thousand, and a macro takes ten times as long.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from markupsafe import Markup, escape

from rankpress.ranking.columns import Column
from rankpress.ranking.figures import Entry, Interval
from rankpress.site.i18n.figures import WordedFigure
from rankpress.site.i18n.wording import NONE, Wording

_REMEMBERED = 4096


def along(share: float) -> str:
    """A place or a length on a bar, in CSS."""
    return f"{share * 100:z.1f}%"


def sort_value(number: float | None) -> Markup:
    """The attribute by which static/ranking/ranking.js sorts."""
    return Markup(' data-value=""' if number is None else f' data-value="{number:z.9g}"')


def ranks(span: tuple[int, int] | None) -> str:
    """A rank range, as in 3–7."""
    return "" if not span else f"{span[0]}–{span[1]}" if span[1] > span[0] else str(span[0])


@lru_cache(_REMEMBERED)
def rank_cell(rank: int | None, span: tuple[int, int] | None, ranked: int) -> Markup:
    content = f"<b>{rank}</b>" if rank else NONE
    if rank and span:
        best, worst = span
        style = f"left:{along((best - 1) / ranked)};width:{along((worst - best + 1) / ranked)}"
        content = (
            f'<b>{rank}</b><span class="rp-range"><small>{ranks(span)}</small>'
            f'<span class="rp-track" aria-hidden="true"><i style="{style}"></i></span></span>'
        )
    return Markup(f'<td class="rp-rank"{sort_value(rank)}>{content}</td>')


def for_bars(figure: WordedFigure, entries: Iterable[Entry]) -> WordedFigure:
    return figure.over(value for entry in entries for value in (entry.score, *(entry.interval or ())))


def cell_filters(words: Wording) -> Mapping[str, Callable[..., object]]:
    formats: dict[str, Callable[[float | None], str]] = {
        "percent": words.percent,
        "measure": words.measure,
        "count": words.number,
    }

    @lru_cache(_REMEMBERED)
    def bar(figure: WordedFigure, score: float, interval: Interval | None, bounds: Interval | None) -> str:
        def stretch(tag: str, ends: Interval | None) -> str:
            if not ends:
                return ""
            low, high = map(figure.along, ends)
            return f'<{tag} style="left:{along(low)};width:{along(high - low)}"></{tag}>'

        title = ""
        if bounds:
            least, most = map(figure.value, bounds)
            said = words.gettext(
                "{low} to {high} if the unscored answers were all wrong, or all right", low=least, high=most
            )
            title = f' title="{escape(said)}"'
        return (
            f'<span class="rp-bar" aria-hidden="true"{title}>'
            f'<i style="width:{along(figure.along(score))}"></i>'
            f"{stretch('s', bounds)}{stretch('u', interval)}</span>"
        ) + (f"<small>{escape(figure.interval(interval))}</small>" if interval else "")

    def score_bar(entry: Entry, url: str, figure: WordedFigure) -> str:
        if entry.score is None:
            return NONE
        link = f'<a href="{escape(url)}"><b>{figure.value(entry.score)}</b></a>'
        return Markup(f"<div>{link}{bar(figure, entry.score, entry.interval, entry.bounds)}</div>")

    @lru_cache(_REMEMBERED)
    def figure_cell(
        kind: str | WordedFigure, number: float | None, ends: Interval | None, unchecked: bool
    ) -> str:
        text = formats[kind](number) if isinstance(kind, str) else kind.value(number)
        if ends and not isinstance(kind, str):
            text += f"<small>{escape(kind.interval(ends))}</small>"
        if unchecked and number:
            text += f'<small class="rp-caveat">{escape(words.gettext("unchecked"))}</small>'
        return f'<td class="rp-number"{sort_value(number)}>{text}</td>'

    def figure_cells(
        entry: Entry, columns: Sequence[tuple[Column, WordedFigure | None]], unchecked: bool
    ) -> Markup:
        cells = [
            figure_cell(
                figure or column.kind,
                column.of(entry),
                column.interval(entry),
                unchecked and column.key == "judged_share",
            )
            for column, figure in columns
        ]
        return Markup("".join(cells))

    @lru_cache(_REMEMBERED, typed=True)
    def model_cell(name: str, url: str, byline: str, self_judged: bool = False, retired: bool = False) -> str:
        """A long id breaks between its parts."""
        shown = escape(name).replace("_", Markup("_<wbr>")).replace("/", Markup("/<wbr>"))
        parts = [f'<a href="{escape(url)}">{shown}</a>']
        if self_judged:
            parts.append(
                f' <span class="rp-badge rp-is-warn">{escape(words.gettext("judges itself"))}</span>'
            )
        if retired:
            parts.append(f' <span class="rp-badge">{escape(words.gettext("retired"))}</span>')
        if byline:
            parts.append(f"<small>{escape(byline)}</small>")
        return Markup(f'<th scope="row" class="rp-model"><div>{"".join(parts)}</div></th>')

    filters = along, sort_value, ranks, rank_cell, model_cell, for_bars, score_bar, figure_cells
    return {each.__name__: each for each in filters}
