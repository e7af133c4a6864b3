"""Any two builds of a board, and each model's score over all of them.

Both exist once for a board, and the browser works out a comparison: a page for each pair would grow with
the square of the number of builds.
"""

from typing import Any

from markupsafe import Markup

from rankpress.changelog.spans import tests_that_left
from rankpress.ranking.columns import heading_of
from rankpress.site.context import BuildPage, Section
from rankpress.site.widgets.build_index import index_url
from rankpress.site.widgets.charts import chart, colour, label, short_labels
from rankpress.site.widgets.flips_table import flip_columns, published_flips
from rankpress.site.widgets.long_table import Source, table
from rankpress.site.widgets.moves import awaits_verdicts, causes_look, method_changed

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star")
_DASHES = ("solid", "dash", "dot")
_MOST_LINES = 12  # the others are drawn when a reader picks them in the legend


def _write(page: BuildPage) -> None:
    # Those of the latest build first, each under its newest name.
    names: dict[str, str] = {}
    for build in reversed(page.board.builds):
        for entry in build.ranking.entries:
            names.setdefault(entry.model, page.of(page.board, build).name_of(entry.model))
    _compare(page.below("compare/"), names)
    _history(page.below("history/"), names)


def _compare(page: BuildPage, names: dict[str, str]) -> None:
    _, builds = page.words.gettext, page.board.builds
    document = {
        "builds": [_step(page.of(page.board, build)) for build in builds],
        "look": causes_look(page),
    }
    causes = {cause for build in builds for cause in build.changes.effects}
    causes |= {cause for build in builds for _test, cause in tests_that_left(build)}
    # A suite has no answers of its own.
    columns = [] if page.board.is_suite else flip_columns(page, names, causes)
    args = {"history": page.data_url(page.board.data.put(document)), "keys": [each.key for each in columns]}
    source = Source("compare", args, 0)
    page.write(
        "compare.html",
        _("Compare two builds"),
        _("Why the scores of any two builds of {board} differ.", board=page.board.title),
        args=args,
        mixed="mixed" in causes,
        table=columns and table(page, "flips", _("Answers whose score changed"), columns, [], source),
    )


def _step(page: BuildPage) -> dict[str, Any]:
    """What between.js needs to know of the page's build, and of its changes."""
    build, ranking = page.build, page.build.ranking
    step = {
        "number": build.number,
        "models": [
            {
                "id": entry.model,
                "name": page.name_of(entry.model),
                "url": page.model_url(entry.model),
                "rank": entry.rank,
                "score": None if awaits_verdicts(build, entry.model) else entry.score,
                "pending": awaits_verdicts(build, entry.model),
            }
            for entry in ranking.entries
        ],
        "causes": [
            (move.model, move.causes)
            for move in build.changes.models
            if move.before is not None and move.after is not None
        ],
        "rankBy": page.words.worded(heading_of(ranking.rank_by)),
        **{key: page.caveats.columns()[key] for key in ("draft", "erratum", "warnings")},
        "sentences": page.sentences(),
        "method": method_changed(build),
    }
    if build.is_suite:
        return step
    return step | {
        "index": index_url(page),
        "flips": [page.data_url(chunk.name) for chunk in published_flips(page)[1]],
        "left": tests_that_left(build),
        "replaced": build.changes.tests_replaced,
        "counted": ranking.tests["scored"],
    }


def _history(page: BuildPage, names: dict[str, str]) -> None:
    _, builds = page.words.gettext, page.board.builds
    entries = [
        {entry.model: entry for entry in build.ranking.entries if not awaits_verdicts(build, entry.model)}
        for build in builds
    ]
    changed = [build.number for build in builds if method_changed(build)]
    scores = {
        model: [of_build[model].score if model in of_build else None for of_build in entries]
        for model in names
    }
    page.write(
        "history.html",
        _("Scores over all builds"),
        _("Each model's score in every build of {board}.", board=page.board.title),
        names=names,
        columns=[(page.of(page.board, build), entries[build.number - 1]) for build in reversed(builds)],
        changed=changed,
        chart=_history_chart(page, names, scores, changed) if names else None,
    )


def _history_chart(
    page: BuildPage, names: dict[str, str], scores: dict[str, list[float | None]], changed: list[int]
) -> Markup:
    words, count = page.words, len(page.board.builds)
    short = short_labels(list(names.values()))
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": short[place],
            "x0": 1,
            "y": [None if score is None else round(score * 100, 4) for score in scores[model]],
            "line": {"color": colour(place), "width": 1.8, "dash": _DASHES[place // 8 % len(_DASHES)]},
            "marker": {"color": colour(place), "size": 8, "symbol": _SYMBOLS[place % len(_SYMBOLS)]},
            "hovertext": [f"{label(name)}<br>{words.score(score)}" for score in scores[model]],
            "hoverinfo": "text",
            "visible": place < _MOST_LINES or "legendonly",
        }
        for place, (model, name) in enumerate(names.items())
    ]
    line = {"color": colour("warn"), "width": 1.5, "dash": "dot"}
    layout = {
        "showlegend": True,
        "xaxis": {
            "title": {"text": words.gettext("Build")},
            "range": [0.75, count + 0.25],
            "dtick": count // 16 + 1,
            "showgrid": False,
        },
        "yaxis": {"title": {"text": words.gettext("Score")}},
        "shapes": [
            {"type": "line", "x0": at - 0.5, "x1": at - 0.5, "yref": "paper", "y0": 0, "y1": 1, "line": line}
            for at in changed
        ],
    }
    note = words.gettext("A dotted vertical line marks a change of method.") if changed else ""
    return chart(page, words.gettext("Scores over all builds"), traces, layout, 460, note)


def _link(page: BuildPage) -> Markup:
    """On a model's page, whose folder has the name of its row in the history."""
    return page.render("history_link.html", anchor=page.path.split("/")[-2])


SECTION = Section(board=_write, slots={"model": _link}, for_suites=True)
