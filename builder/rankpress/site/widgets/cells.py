"""The cells of a ranking's row, as filters for the templates.

A long history has them by the hundred thousand, and a macro takes ten times as long.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from markupsafe import Markup, escape

from rankpress.ranking.columns import Column
from rankpress.ranking.figures import Entry, Interval
from rankpress.site.i18n.wording import NONE, Wording

_REMEMBERED = 4096


def along(share: float) -> str:
    """A place or a length on a bar, in CSS."""
    return f"{share * 100:z.1f}%"


def sort_value(number: float | None) -> Markup:
    """The attribute by which static/ranking/ranking.js sorts."""
    return Markup(' data-value=""' if number is None else f' data-value="{number:z.9g}"')


def rank_cell(entry: Entry, ranked: int) -> Markup:
    return _rank_cell(entry.rank, entry.rank_range, ranked)


@lru_cache(_REMEMBERED)
def _rank_cell(rank: int | None, span: tuple[int, int] | None, ranked: int) -> Markup:
    content = NONE
    if rank and span:
        best, worst = span
        style = f"left:{along((best - 1) / ranked)};width:{along((worst - best + 1) / ranked)}"
        content = (
            f'<b>{rank}</b><span class="rp-range"><small>{best}{f"–{worst}" if worst > best else ""}</small>'
            f'<span class="rp-track" aria-hidden="true"><i style="{style}"></i></span></span>'
        )
    return Markup(f'<td class="rp-rank"{sort_value(rank)}>{content}</td>')


def cell_filters(words: Wording) -> Mapping[str, Callable[..., str]]:
    formats: dict[str, Callable[[float | None], str]] = {
        "score": words.score,
        "percent": words.percent,
        "measure": words.measure,
        "count": words.number,
    }

    @lru_cache(_REMEMBERED)
    def bar(score: float, interval: Interval, bounds: Interval | None) -> str:
        (low, high), title, band = interval, "", ""
        if bounds:
            least, most = map(words.score, bounds)
            said = words.gettext("{low} to {high} with unscored answers at 0 or 1", low=least, high=most)
            title = f' title="{escape(said)}"'
            band = f'<s style="left:{along(bounds[0])};width:{along(bounds[1] - bounds[0])}"></s>'
        return (
            f'<span class="rp-bar" aria-hidden="true"{title}><i style="width:{along(score)}"></i>{band}'
            f'<u style="left:{along(low)};width:{along(high - low)}"></u>'
            f"</span><small>{words.interval(interval)}</small>"
        )

    def score_bar(entry: Entry, url: str) -> str:
        if entry.score is None or not entry.interval:
            return NONE
        link = f'<a href="{escape(url)}"><b>{words.score(entry.score)}</b></a>'
        return Markup(f"<div>{link}{bar(entry.score, entry.interval, entry.bounds)}</div>")

    @lru_cache(_REMEMBERED)
    def figure_cell(kind: str, number: float | None, unchecked: bool) -> str:
        caveat = ""
        if unchecked and number:
            caveat = f'<small class="rp-caveat">{escape(words.gettext("unchecked"))}</small>'
        return f'<td class="rp-number"{sort_value(number)}>{formats[kind](number)}{caveat}</td>'

    def figure_cells(entry: Entry, columns: Sequence[Column], unchecked: bool) -> Markup:
        cells = [figure_cell(c.kind, c.of(entry), unchecked and c.key == "judged_share") for c in columns]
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

    filters = along, sort_value, rank_cell, model_cell, score_bar, figure_cells
    return {each.__name__: each for each in filters}
