"""Why a build differs from the one before it."""

from collections.abc import Iterator, Sequence
from typing import Any

from markupsafe import Markup

from rankpress.model.board import Test
from rankpress.model.changes import DefinitionChange
from rankpress.model.messages import say
from rankpress.record.build import Build
from rankpress.site.context import BuildPage, Section, Tab
from rankpress.site.widgets.citations import build_citation
from rankpress.site.widgets.definition_diffs import diffs, excerpts
from rankpress.site.widgets.flips_table import flips_table
from rankpress.site.widgets.long_table import Column, Row, table
from rankpress.site.widgets.moves import causes_chart, moves_table, ranks_are_open
from rankpress.site.widgets.ranking_table import ranking_table
from rankpress.verdicts.prompt import changed_settings

_CARDS = 40  # changed rules and rubrics on one page
_EXCERPT = 200


def _write(page: BuildPage) -> None:
    page, build, _ = page.below("changelog/"), page.build, page.words.gettext
    sentences = page.sentences()
    common: dict[str, Any] = {"sentences": sentences, "citation": build_citation(page)}
    if build.number == 1:
        ranking = ranking_table(page, brief=True)
        page.write("changelog_first.html", _("Changelog"), " ".join(sentences), ranking=ranking, **common)
        return
    earlier, changes = page.board.builds[build.number - 2], build.changes
    ordered = sorted(changes.definitions, key=lambda change: -sum(map(abs, change.effect.points.values())))
    batches = [ordered[at : at + _CARDS] for at in range(0, len(ordered), _CARDS)] or [[]]
    rows = list(_test_rows(page, earlier))
    page.write(
        "changelog.html",
        _("Changelog"),
        " ".join(sentences),
        earlier=page.at(earlier),
        changes=changes,
        judge_settings=_judge_settings(earlier, build),
        moves=moves_table(page, earlier, changes.models),
        chart=causes_chart(page, earlier, changes.models),
        cards=_cards(page, earlier, batches, 1),
        flips=flips_table(page),
        tests=rows and _tests_table(page, rows),
        **common,
    )
    for number in range(2, len(batches) + 1):
        further = page.below(f"rules-{number}/")
        further.write(
            "changelog_rules.html",
            _("Rules and rubrics, page {number}", number=number),
            " ".join(sentences),
            cards=_cards(further, earlier, batches, number),
        )


def _judge_settings(earlier: Build, build: Build) -> dict[str, tuple[Any, Any]]:
    old, new = (each.snapshot.settings.judge for each in (earlier, build))
    has_changed = earlier.calibration.judges and build.changes.judge
    return changed_settings(old, new) if old and new and has_changed else {}


def _cards(
    page: BuildPage, earlier: Build, batches: Sequence[Sequence[DefinitionChange]], number: int
) -> Markup:
    privacy = page.board.privacy
    cards = [
        (privacy.redact(change), *diffs(change, earlier.snapshot, page.build.snapshot, privacy))
        for change in batches[number - 1]
    ]
    before = page.at(earlier)
    pending = ranks_are_open(page.build)
    return page.render(
        "definitions.html", cards=cards, pending=pending, earlier=before, number=number, pages=len(batches)
    )


def _tests_table(page: BuildPage, rows: Sequence[Row]) -> Markup:
    _ = page.words.gettext
    kinds = {
        "added": _("Added"),
        "removed": _("Removed"),
        "replaced": _("Replaced by a new question"),
        "gained_quorum": _("Now run by enough models"),
        "lost_quorum": _("No longer run by enough models"),
        "gained_trust": _("Counts now: its judge is trusted"),
        "lost_trust": _("No longer counts: its judge is not trusted"),
        "gained_rule": _("Gained a rule"),
        "lost_rule": _("Lost its rule"),
        "weight": _("Weight"),
        "category": _("Category"),
        "group": _("Group"),
        "prompt": _("Prompt"),
        "messages": _("Messages"),
        "description": _("Description"),
        "expected": _("Expected"),
        "expected_all": _("Expected, all in any order"),
        "values": _("Values"),
        "hints": _("Hints"),
        "must": _("Must"),
        "must_not": _("Must not"),
    }
    found = {row[1] for row in rows}
    columns = [
        Column("test", _("Test"), link=page.board_url() + "{build}/test/?id={test}"),
        Column("change", _("Change"), labels=kinds, filter=[kind for kind in kinds if kind in found]),
        Column("before", _("Before"), "prose"),
        Column("after", _("After"), "prose"),
        Column("build", "", "hidden"),
    ]
    return table(page, "tests", _("Tests that changed"), columns, rows)


def _test_rows(page: BuildPage, earlier: Build) -> Iterator[Row]:
    build, changes, privacy = page.build, page.build.changes, page.board.privacy

    def row(test: str, kind: str, field: str | None) -> Row:
        ends = [each.snapshot.tests.get(test) for each in (earlier, build)]
        old, new = (_text(page, privacy.redact(end), field) if end and field else "" for end in ends)
        if old and new:
            return (test, kind, *excerpts(old, new, _EXCERPT), build.number)
        texts = (excerpts(text, "", _EXCERPT)[0] for text in (old, new))
        return (test, kind, *texts, (build if ends[1] else earlier).number)

    for test, fields in changes.references.items():
        # The prompt is the text of the messages, so one row says it.
        listed = [field for field in fields if field != "messages" or "prompt" not in fields]
        yield from (row(test, field, field) for field in listed)
    for test in changes.reweighted:
        old, new = earlier.snapshot.tests[test], build.snapshot.tests[test]
        for field in ("weight", "category", "group"):
            if getattr(old, field) != getattr(new, field):
                yield row(test, field, field)
    for tests, kind, shown in (
        (changes.lost_trust, "lost_trust", "rule"),
        (changes.gained_trust, "gained_trust", "rule"),
        (changes.gained_rule, "gained_rule", "rule"),
        (changes.lost_rule, "lost_rule", "rule"),
        (changes.gained_quorum, "gained_quorum", None),
        (changes.lost_quorum, "lost_quorum", None),
        (changes.tests_replaced, "replaced", "prompt"),
        (changes.tests_removed, "removed", "prompt"),
        (changes.tests_added, "added", "prompt"),
    ):
        yield from (row(test, kind, shown) for test in tests)


def _text(page: BuildPage, test: Test, field: str) -> str:
    match value := getattr(test, field):
        case _ if test.private and field not in ("weight", "category", "group", "rule"):
            return page.site.terms["hidden"]["private"]
        case dict():
            return " | ".join(f"{key}: {text}" for key, text in value.items())
        case tuple():
            return " | ".join(value)
        case float() | int():
            return f"{value:g}".replace(".", page.words.decimal)
    return value or ""


SECTION = Section(tab=Tab("changelog/", say("Changelog")), build=_write)
