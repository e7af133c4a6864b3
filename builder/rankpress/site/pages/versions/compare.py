"""The list of a board's builds, any two of them, and each model's score over all of them.

Each exists once for a board, and the browser works out a comparison: a page for each pair would grow with
the square of the number of builds.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from rankpress.changelog.spans import tests_that_left
from rankpress.ranking.figures import Entry
from rankpress.record.build import Build
from rankpress.site.context import BuildPage, Section
from rankpress.site.widgets.build_index import index_url
from rankpress.site.widgets.charts import Point, chart, over_builds, series, short_labels
from rankpress.site.widgets.flips_table import flip_columns, published_flips
from rankpress.site.widgets.long_table import Source, table
from rankpress.site.widgets.moves import awaits_verdicts, causes_look, method_changed

_DASHES = ("solid", "dash", "dot")
_MOST_LINES = 12  # the others are drawn when a reader picks them in the legend


def _write(page: BuildPage) -> None:
    # Those of the latest build first, each under its newest name.
    names: dict[str, str] = {}
    for build in reversed(page.board.builds):
        for entry in build.ranking.entries:
            names.setdefault(entry.model, page.at(build).name_of(entry.model))
    _compare(page.below("compare/"), names)
    _history(page.below("history/"), names)
    page.below("builds/").write(
        "builds.html",
        page.words.gettext("All builds"),
        page.words.gettext("Every build of {board}, and what changed in it.", board=page.board.title),
        summaries=[(build, page.at(build).sentences()) for build in reversed(page.board.builds)],
    )


def _compare(page: BuildPage, names: dict[str, str]) -> None:
    _, builds = page.words.gettext, page.board.builds
    document = {
        "builds": [_step(page.at(build)) for build in builds],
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
        "figure": page.figure.for_scripts(),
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
    # One figure's line never goes on as another's. Among like figures, the newest says how to show them.
    eras: list[list[Build]] = []
    for build in reversed(builds):
        if eras and eras[-1][0].figure.is_like(build.figure):
            eras[-1].append(build)
        else:
            eras.append([build])
    page.write(
        "history.html",
        _("Scores over all builds"),
        _("Each model's score in every build of {board}.", board=page.board.title),
        names=names,
        columns=[
            (page.at(build), entries[build.number - 1], page.at(era[0]).figure)
            for era in eras
            for build in era
        ],
        changed=changed,
        charts=[
            _history_chart(page.at(era[0]), names, entries[era[-1].number - 1 : era[0].number], changed)
            for era in eras
            if names
        ],
    )


def _history_chart(
    page: BuildPage, names: dict[str, str], entries: Sequence[Mapping[str, Entry]], changed: list[int]
) -> Markup:
    """`entries` are those of the builds that end with the page's."""
    words, figure, last = page.words, page.figure, page.build.number
    builds, traces = range(last - len(entries) + 1, last + 1), []
    changed = [number for number in changed if number in builds[1:]]
    for place, (model, short) in enumerate(zip(names, short_labels(list(names.values())), strict=True)):
        scores = (own[model].score if model in own else None for own in entries)
        points = [
            Point(number, figure.plotted(score), hover=(names[model], figure.amount(score)))
            for number, score in zip(builds, scores, strict=True)
        ]
        line = {"width": 1.8, "dash": _DASHES[place // 8 % len(_DASHES)]}
        visible = place < _MOST_LINES or "legendonly"
        traces.append(series("line", place, points) | {"name": short, "line": line, "visible": visible})
    layout = over_builds(page, builds, changed, figure.label) | {"showlegend": True}
    note = words.gettext("A dotted vertical line marks a change of method.") if changed else ""
    title = (
        words.gettext("Scores over all builds") if len(entries) == len(page.board.builds) else figure.label
    )
    return chart(page, title, traces, layout, 460, note)


def _link(page: BuildPage) -> Markup:
    """On a model's page, whose folder has the name of its row in the history."""
    return page.part("change_parts.html", "history_link", anchor=page.path.split("/")[-2])


SECTION = Section(board=_write, slots={"model": _link}, for_suites=True)
