"""The charts of a ranking. Each gives None where the build has nothing to draw."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from markupsafe import Markup

from rankpress.model.messages import clip
from rankpress.ranking.figures import Entry
from rankpress.site.context import BuildPage
from rankpress.site.widgets.charts import (
    Point,
    chart,
    colour,
    heat_map,
    label,
    named_axis,
    rows_axis,
    rows_height,
    series,
    titled_axis,
)


def scores_chart(page: BuildPage, entries: Sequence[Entry]) -> Markup | None:
    figure, scored = page.figure, [entry for entry in entries if entry.score is not None]
    if not scored:
        return None
    names, points = list(map(page.marked_name, scored)), []
    for row, entry in enumerate(scored):
        text = figure.amount(entry.score) + (
            f" ({figure.interval(entry.interval)})" if entry.interval else ""
        )
        ends = figure.plotted_ends(entry.interval)
        points.append(Point(figure.plotted(entry.score), row, ends=ends, hover=(names[row], text)))
    symbols = ["circle" if entry.rank else "circle-open" for entry in scored]
    trace = series("scatter", 0, points, True, color=colour("accent"), size=10, symbol=symbols, opacity=1)
    layout = {"xaxis": titled_axis(figure.label), "yaxis": rows_axis(names)}
    title = page.words.gettext("Scores with 95% intervals") if "error_x" in trace else figure.label
    return chart(page, title, [trace], layout, rows_height(len(names)))


def categories_chart(page: BuildPage, entries: Sequence[Entry]) -> Markup | None:
    categories, names = page.build.ranking.categories, list(map(page.marked_name, entries))
    if len(categories) < 2 or not entries:
        return None
    rows = {entry.model: row for row, entry in enumerate(entries)}
    figure = page.figure.over(e.score for own in categories.values() for e in own if e.model in rows)
    shown, points = cache(lambda score: (figure.plotted(score), figure.amount(score))), []
    for column, (category, own) in enumerate(categories.items()):
        for entry in own:
            if (row := rows.get(entry.model)) is not None:
                value, text = shown(entry.score)
                points.append(Point(column, row, value=value, hover=(names[row], category, text)))
    low, high = figure.meaning.shown_scale or figure.seen
    scale = {"zmin": low, "zmax": high, "reversescale": figure.meaning.better == "lower"}
    trace = heat_map(points, len(categories), len(names)) | scale
    layout = {"xaxis": named_axis(list(categories)), "yaxis": rows_axis(names)}
    title = page.words.gettext("Models by category")
    return chart(page, title, [trace], layout, rows_height(len(names)), figure.note)


def failures_chart(page: BuildPage, entries: Sequence[Entry]) -> Markup | None:
    if page.build.is_suite:
        return None
    words, profiles = page.words, [page.build.ranking.profiles[entry.model] for entry in entries]
    totals = sum((Counter(profile.statuses) for profile in profiles), Counter[str]())
    del totals["ok"]
    if not totals:
        return None
    names, traces = [page.name_of(entry.model) for entry in entries], []
    for number, (status, _) in enumerate(totals.most_common()):
        term, points = page.site.terms["status"].get(status, status), []
        for row, profile in enumerate(profiles):
            count = profile.statuses.get(status, 0)
            hover = names[row], f"{clip(term, 100)}: {words.number(count)}"
            points.append(Point(round(100 * count / (profile.runs or 1), 4), row, hover=hover))
        traces.append(
            series("bar", number, points, True, color=colour(number + 1), opacity=1) | {"name": label(term)}
        )
    layout = {
        "barmode": "stack",
        "showlegend": True,
        "legend": {"traceorder": "normal"},
        "xaxis": titled_axis(words.gettext("Percent of all runs, counted or not")),
        "yaxis": rows_axis(names),
    }
    return chart(page, words.gettext("Failures by status"), traces, layout, rows_height(len(names)) + 30)
