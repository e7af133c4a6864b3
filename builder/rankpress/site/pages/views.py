"""The pages that the browser fills in: a test, an answer, and two models head to head.

A page for each test would be 150,000 files after thirty builds of 5,000 tests.
"""

from rankpress.ranking.figures import Ranking
from rankpress.site.context import BuildPage, Section
from rankpress.site.widgets.build_index import index_url
from rankpress.site.widgets.long_table import Column, Source, table


def _write(page: BuildPage) -> None:
    _ = page.words.gettext
    for name, title, description in (
        ("test", _("Test"), _("A test with every model's answer, and the reason for each score.")),
        ("answer", _("Answer"), _("One answer, with each check and its reason.")),
    ):
        own, module = page.below(f"{name}/"), f"answers/{name}"
        own.write(
            "view.html", title, description, listed=False, module=module, args={"index": index_url(own)}
        )
    _versus(page.below("versus/"))


def _versus(page: BuildPage) -> None:
    _, ranking = page.words.gettext, page.build.ranking
    categories, answer = list(ranking.categories), page.build_url("answer/")
    sides = {"first": _("First model"), "second": _("Second model")}
    figure = page.figure if ranking.rank_by in page.build.part("settings").measures else None
    columns = [
        Column("test", _("Test"), link=page.build_url("test/") + "?id={test}&model={a}&model={b}"),
        Column("a", "", "hidden"),
        Column("first", sides["first"], "score", link=answer + "?model={a}&test={test}", figure=figure),
        Column("b", "", "hidden"),
        Column("second", sides["second"], "score", link=answer + "?model={b}&test={test}", figure=figure),
        Column("better", _("Better"), "hidden", sides, filter=list(sides)),
        Column("category", _("Category"), "text" if categories else "hidden"),
        Column("prompt", _("Prompt"), "prose"),
    ]
    standings = {
        "pairs": [{"first": pair.first, "second": pair.second, "p": pair.p} for pair in ranking.pairs],
        "tied": ranking.tied,
        "byVotes": page.build.part("settings").ranks_by_votes,
        "categories": [(name, _category(ranking, name)) for name in ranking.categories],
        "figure": page.figure.for_scripts(),
    }
    args = {
        "index": index_url(page),
        "standings": page.data_url(page.board.data.put(standings)),
        "keys": [column.key for column in columns],
    }
    page.write(
        "versus.html",
        _("Head to head"),
        _("Two models on the same tests: whether the gap is real, and where they differ."),
        args=args,
        table=table(page, "tests", _("Tests on which they differ"), columns, [], Source("versus", args, 0)),
    )


def _category(ranking: Ranking, name: str) -> dict[str, object]:
    """Builds of format 1 hold no ties within a category."""
    entries = [
        {"id": entry.model, **entry.model_dump(include={"rank", "score", "interval"})}
        for entry in ranking.categories[name]
    ]
    return {"entries": entries, "tied": ranking.tied_in.get(name)}


SECTION = Section(build=_write)
