"""The charts of a ranking. Each gives None where the build has nothing to draw."""

from collections import Counter
from collections.abc import Sequence

from markupsafe import Markup

from rankpress.ranking.figures import Entry
from rankpress.site.context import BuildPage
from rankpress.site.widgets.charts import chart, colour, label, named_axis, rows_axis, rows_height

_PATTERNS = ("", "/", ".", "x", "\\", "+", "-", "|")  # so that colour alone tells no two bars apart


def scores_chart(page: BuildPage, entries: Sequence[Entry]) -> Markup | None:
    words, figure, factor = page.words, page.figure, page.build.figure.factor
    scored = [(e, e.score, e.interval or (e.score, e.score)) for e in entries if e.score is not None]
    if not scored:
        return None
    names = [page.marked_name(entry) for entry, _, _ in scored]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": [figure.plotted(score) for _, score, _ in scored],
        "y": list(range(len(scored))),
        "error_x": {
            "array": [round((high - score) * factor, 8) for _, score, (_, high) in scored],
            "arrayminus": [round((score - low) * factor, 8) for _, score, (low, _) in scored],
            "color": colour("accent"),
            "thickness": 1.5,
        },
        "marker": {
            "color": colour("accent"),
            "size": 10,
            "symbol": ["circle" if entry.rank else "circle-open" for entry, _, _ in scored],
        },
        "hovertext": [
            f"{label(name)}<br>{label(figure.amount(score))}"
            + (f" ({figure.interval(ends)})" if entry.interval else "")
            for name, (entry, score, ends) in zip(names, scored, strict=True)
        ],
        "hoverinfo": "text",
    }
    layout = {
        "xaxis": {"title": {"text": label(figure.label)}},
        "yaxis": rows_axis(names),
    }
    title = words.gettext("Scores with 95% intervals") if any(e.interval for e in entries) else figure.label
    return chart(page, title, [trace], layout, rows_height(len(names)))


def categories_chart(page: BuildPage, entries: Sequence[Entry]) -> Markup | None:
    categories, words = page.build.ranking.categories, page.words
    if len(categories) < 2 or not entries:
        return None
    scores = [{entry.model: entry.score for entry in each} for each in categories.values()]
    names = [page.marked_name(entry) for entry in entries]
    rows = [[of_category[entry.model] for of_category in scores] for entry in entries]
    figure = page.figure.over(score for row in rows for score in row)
    trace = {
        "type": "heatmap",
        "z": [list(map(figure.plotted, row)) for row in rows],
        **dict(zip(("zmin", "zmax"), figure.meaning.shown_scale or figure.seen, strict=True)),
        "colorscale": [[0, colour("heat-low")], [1, colour("heat-high")]],
        "reversescale": figure.meaning.better == "lower",
        "colorbar": {"thickness": 10, "outlinewidth": 0},
        "xgap": 2,
        "ygap": 2,
        "hovertext": [
            [
                f"{name}<br>{category}: {label(figure.amount(score))}"
                for category, score in zip(map(label, categories), row, strict=True)
            ]
            for name, row in zip(map(label, names), rows, strict=True)
        ],
        "hoverinfo": "text",
    }
    layout = {"xaxis": named_axis(list(categories)), "yaxis": rows_axis(names)}
    title = words.gettext("Models by category")
    return chart(page, title, [trace], layout, rows_height(len(names)), figure.note)


def failures_chart(page: BuildPage, entries: Sequence[Entry]) -> Markup | None:
    if page.build.is_suite:
        return None
    words, profiles = page.words, [page.build.ranking.profiles[entry.model] for entry in entries]
    totals = sum((Counter(profile.statuses) for profile in profiles), Counter[str]())
    del totals["ok"]
    if not totals:
        return None
    names = [page.name_of(entry.model) for entry in entries]
    traces = []
    for position, (status, _) in enumerate(totals.most_common()):
        term = label(page.site.terms["status"].get(status, status))
        counts = [profile.statuses.get(status, 0) for profile in profiles]
        pattern = {"shape": _PATTERNS[position % len(_PATTERNS)], "fillmode": "overlay"}
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "name": term,
                "x": [_points(count / (of.runs or 1)) for count, of in zip(counts, profiles, strict=True)],
                "y": list(range(len(names))),
                "marker": {"color": colour(position + 1), "pattern": pattern},
                "hovertext": [
                    f"{label(name)}<br>{term}: {words.number(n)}"
                    for name, n in zip(names, counts, strict=True)
                ],
                "hoverinfo": "text",
            }
        )
    layout = {
        "barmode": "stack",
        "showlegend": True,
        "legend": {"traceorder": "normal"},
        "xaxis": {"title": {"text": words.gettext("Percent of all runs, counted or not")}},
        "yaxis": rows_axis(names),
    }
    return chart(page, words.gettext("Failures by status"), traces, layout, rows_height(len(names)) + 30)


def _points(share: float) -> float:
    return round(share * 100, 4)
