"""Tables of a build's tests or of a model's answers. Their cells are picked from published rows by name."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from rankpress.changelog.stored_scores import tests_with_fewer_runs
from rankpress.model.facets import levels_of
from rankpress.site.context import BuildPage
from rankpress.site.data.result_rows import NONE_READ
from rankpress.site.data.verdict_rows import with_rationales
from rankpress.site.widgets.build_index import coverage_chunks, index_url
from rankpress.site.widgets.long_table import Column, Kind, Source, first_page_rows, table


def answers_table(page: BuildPage, model: str) -> Markup:
    build, _, terms = page.build, page.words.gettext, page.site.terms
    outcomes = [outcome for outcome in build.ranking.profiles[model].outcomes if outcome != "scored"]
    repeats = page.board.data.has_repeats(build, model)
    answer = page.build_url("answer/", model=model) + "&test={test}" + ("&repeat={repeat}" if repeats else "")
    settings, bases, tests = build.part("settings"), _bases(page), build.ranking.tests
    # Nothing is expected or extracted where every score was recorded elsewhere.
    read: Kind = "hidden" if bases in ([], ["recorded"]) else "code"
    results = ["right", "partial", "wrong"] if bases else []
    results = ["reported", *{"failed"}.intersection(outcomes)] if settings.reported else results + outcomes
    states = [state for state, count in tests.items() if count] if settings.classes else []
    columns = [
        Column("test", _("Test"), link=answer),
        Column("repeat", _("Repeat"), "number" if repeats else "hidden"),
        Column("result", _("Result"), "tag", terms["outcome"], answer, results),
        Column("score", _("Score"), "score" if bases else "hidden"),
        *_figure_columns(page),
        Column("_counted", _("Counted"), "tag" if tests["not_counted"] else "hidden", terms["state"]),
        Column("state", _("State"), "hidden", terms["state"], filter=states if states[1:] else ()),
        Column("category", _("Category"), "hidden", filter=list(build.ranking.categories)),
        *facet_columns(page),
        Column("prompt", _("Prompt"), "hidden" if settings.reported else "prose"),
        Column("expected", _("Expected"), read),
        Column("extracted", _("Extracted"), read),
        Column("reason", _("Reason"), "prose" if bases else "hidden"),
        basis_column(page),
    ]
    return joined_table(page, "answers", _("Answers"), columns, model)


def _figure_columns(page: BuildPage) -> Iterator[Column]:
    _, settings = page.words.gettext, page.build.part("settings")
    for name in sorted(settings.measures, key=lambda name: name != settings.rank_by):
        yield Column(f"measures.{name}", page.figure_of(name).label, "score", figure=page.figure_of(name))
    if settings.reported:
        is_known = any(entry.interval for entry in page.build.ranking.entries)
        yield Column("n", "n", "number" if is_known else "hidden")
        yield Column("standard_error", _("Standard error"), "text" if is_known else "hidden")
    if settings.classes:
        yield Column("right_class", _("Right class"), "hidden", filter=settings.classes)
        labels, read = {NONE_READ: _("no class")}, [*settings.classes, NONE_READ]
        yield Column("read_class", _("Class in the reply"), "hidden", labels, filter=read)


def missing_table(page: BuildPage, model: str) -> Markup:
    _ = page.words.gettext
    column = Column("test", _("Test"), link=page.build_url("test/") + "?id={test}")
    rows = [(test,) for test in tests_with_fewer_runs(page.build, model, 1)]
    return table(page, "missing", _("Counted tests not run"), [column], rows, about={"model": model})


def facet_columns(page: BuildPage) -> list[Column]:
    def make() -> list[Column]:
        facets = levels_of(page.published.test(test).facets for test in page.build.snapshot.tests)
        names = {facet: dict.fromkeys(level.name for level in own.values()) for facet, own in facets.items()}
        return [Column(f"facets.{facet}", facet, "hidden", filter=list(own)) for facet, own in names.items()]

    return page.site.once(("facet columns", page.build), make) if page.build.part("settings").facets else []


def basis_column(page: BuildPage) -> Column:
    """What each score rests on. Downloads always have it, and pages where it differs between tests."""
    bases, title = _bases(page), page.words.gettext("Scored by")
    if len(bases) > 1:
        return Column("basis", title, "text", page.site.terms["basis"], filter=bases)
    return Column("basis", title, "hidden")


def joined_table(
    page: BuildPage, name: str, caption: str, columns: Sequence[Column], model: str | None = None
) -> Markup:
    """A row for each result of the model or, without one, for each test. joined.js loads them all."""
    build, data, keys = page.build, page.board.data, [column.key for column in columns]
    chunks = coverage_chunks(page) if model is None else data.results(build, model)
    total = len(build.snapshot.tests) if model is None else build.ranking.profiles[model].runs
    rows = []
    if count := first_page_rows(page):
        first = data.first_rows(chunks, count)
        first = first if model is None else with_rationales(page, model, first)
        ids = tuple(dict.fromkeys(row["test"] for row in first))
        tests, states = data.rows_on(data.tests(build), ids, "id"), data.rows_on(coverage_chunks(page), ids)
        rows = [list(map((tests[row["test"]] | states[row["test"]] | row).get, keys)) for row in first]
    source = Source("tables/joined", {"index": index_url(page), "model": model, "keys": keys}, total)
    return table(page, name, caption, columns, rows, source, {} if model is None else {"model": model})


def _bases(page: BuildPage) -> list[str]:
    return sorted({rule.basis for rule in page.build.snapshot.rules.values()})
