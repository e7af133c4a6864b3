"""Which tests count, by which rule, and which of them deserve a second look."""

from collections import Counter

from rankpress.model.facets import in_order
from rankpress.model.messages import say
from rankpress.model.rules import ONE_OFF
from rankpress.site.context import BuildPage, Section, Tab
from rankpress.site.widgets.answers_table import basis_column, joined_table
from rankpress.site.widgets.long_table import Column


def _write(page: BuildPage) -> None:
    page, build = page.below("coverage/"), page.build
    _, terms, rules = page.words.gettext, page.site.terms, build.snapshot.rules
    doubts = Counter(each.doubt for each in build.coverage() if each.doubt)
    categories = in_order(category for test in build.snapshot.in_order for category in test.category)
    named = [name for name in rules if not name.startswith(ONE_OFF)]
    states = [state for state, count in build.ranking.tests.items() if count]
    rule_url = page.build_url("rules/") + "#rule-{_anchor}"
    columns = [
        Column("test", _("Test"), link=page.build_url("test/") + "?id={test}"),
        Column("state", _("State"), "tag", terms["state"], filter=states),
        Column("rule", _("Rule"), "text" if rules else "hidden", link=rule_url, filter=named),
        Column("version", _("Version"), "number" if rules else "hidden"),
        Column("_anchor", "", "hidden"),
        Column("category", _("Category"), "text" if categories else "hidden", filter=categories),
        Column("prompt", _("Prompt"), "prose"),
        Column("models", _("Models"), "number"),
        Column("mean", _("Mean score"), "score" if rules else "hidden"),
        Column("doubt", _("Warning"), "tag" if doubts else "hidden", terms["doubt"], filter=sorted(doubts)),
        basis_column(page),
    ]
    page.write(
        "coverage.html",
        _("Coverage"),
        _("Which tests count, and by which rule each is scored."),
        doubts=doubts,
        private=len(page.published.private),
        table=joined_table(page, "tests", _("Tests"), columns),
    )


SECTION = Section(
    tab=Tab("coverage/", say("Coverage"), lambda build: bool(build.part("tests")) or not build.votes),
    build=_write,
)
