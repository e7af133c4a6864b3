"""Every verdict of a build with its rationale, and the unusable ones apart."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from rankpress.model.messages import say
from rankpress.record.build import Build
from rankpress.site.context import BuildPage, Section, Tab
from rankpress.site.data.hashed_files import Row
from rankpress.site.data.verdict_rows import Counts, Part, fresh_marks, model_verdicts
from rankpress.site.widgets.build_index import index_url, tests_in
from rankpress.site.widgets.long_table import Column, Source, first_page_rows, table
from rankpress.verdicts.prompt import builtin_version


def has_judge(build: Build) -> bool:
    return bool(build.calibration.judges or build.vote_report.judge)


def _write(page: BuildPage) -> None:
    page, build = page.below("judge/"), page.build
    judged = {e.model: each for e in build.ranking.entries if (each := model_verdicts(page, e.model))}
    usable = {model: each.usable for model, each in judged.items() if each.usable.first}
    faulty = {model: each.faulty for model, each in judged.items() if each.faulty.first}
    fresh = fresh_marks(page)
    page.write(
        "verdicts.html",
        page.words.gettext("Verdicts"),
        page.words.gettext("Every verdict of the judge with its reason, and those that could not be used."),
        usable=_counts(usable),
        faulty=_counts(faulty),
        fresh=sum(marks.count("1") for marks in fresh.values()),
        rationales=usable and _table(page, usable, fresh, list(judged), faults=False),
        faults=faulty and _table(page, faulty, fresh, list(judged), faults=True),
        builtin=builtin_version(build.snapshot),
        listed=has_judge(build),
    )


def _counts(parts: Mapping[str, Part]) -> Counts:
    return sum((part.counts for part in parts.values()), Counts())


def _table(
    page: BuildPage, parts: Mapping[str, Part], fresh: Mapping[str, str], models: Sequence[str], faults: bool
) -> Markup:
    """`models` are offered in the filter. static/judge/rationales.js gives the rows after the first page."""
    counts, waiting = _counts(parts), tests_in(page.build, "not_counted")
    columns = _columns(page, models, counts, faults, bool(waiting))
    keys = [column.key for column in columns]
    first = [
        _in_build(model, row, fresh[model][at], waiting)
        for model, part in parts.items()
        for at, row in part.first
    ]
    first.sort(key=lambda row: row["test"].encode("utf-16-be"))  # as a browser compares strings
    rows = [[row.get(key) for key in keys] for row in first[: first_page_rows(page)]]
    marks = page.data_url(page.board.data.put({"fresh": fresh, "waiting": sorted(waiting)}))
    args = {"index": index_url(page), "marks": marks, "faults": faults, "models": list(parts), "keys": keys}
    name, caption = ("faults", say("Anomalies and judge errors")) if faults else ("verdicts", say("Verdicts"))
    source = Source("judge/rationales", args, counts["rows", True])
    return table(page, name, page.words.worded(caption), columns, rows, source)


def _columns(
    page: BuildPage, models: Sequence[str], counts: Counts, faults: bool, waiting: bool
) -> list[Column]:
    """A column that would say little is hidden, and stays in the filters and the download."""
    _, terms = page.words.gettext, page.site.terms

    def present(field: str) -> list[str]:
        return sorted(str(value) for name, value in counts if name == field)

    def shown_if(condition: object, column: Column) -> Column:
        return column if condition else column._replace(kind="hidden")

    def mostly_filled(field: str) -> bool:
        return not faults and 2 * counts[field, True] > counts["rows", True]

    answer = page.build_url("answer/") + "?model={model}&test={test}&repeat={repeat}"
    statuses = present("status") + (["not_counted"] if waiting and not faults else [])
    labels = [label for label in terms["label"] if counts["label", label]]
    origins = {"fresh": _("fresh"), "cached": _("cached")}
    if counts["imported", True]:
        origins["imported"] = _("imported")
    differ = {"split": _("differ")} if counts["split", True] else {}
    return [
        Column("test", _("Test"), link=answer),
        Column("model", _("Model"), "text", {model: page.name_of(model) for model in models}, filter=models),
        shown_if(counts["repeat", True], Column("repeat", _("Repeat"), "number")),
        shown_if(faults, Column("fault", _("Fault"), "tag", terms["outcome"], filter=present("fault"))),
        shown_if(
            statuses != ["counted"],
            Column("status", _("Status"), "tag", terms["verdict"], filter=statuses if statuses[1:] else ()),
        ),
        shown_if(labels, Column("label", _("Label"), "tag", terms["label"], filter=labels)),
        shown_if(not faults, Column("score", _("Score"), "score")),
        shown_if(mostly_filled("turn"), Column("turn", _("No."))),
        Column("split", _("Verdicts"), "hidden", differ, filter=list(differ)),
        Column("reason", _("Reason"), "reason"),
        shown_if(mostly_filled("quote"), Column("quote", _("Quote"), "prose")),
        shown_if(mostly_filled("found"), Column("found", _("Found"), "prose")),
        shown_if(mostly_filled("missing"), Column("missing", _("Missing"), "prose")),
        shown_if(counts["raw", True], Column("raw", _("Raw reply"), "code")),
        Column("origin", _("Cache"), "hidden", origins, filter=list(origins)),
        shown_if(present("judge")[1:], Column("judge", _("Judge"))),
    ]


def _in_build(model: str, row: Row, mark: str, waiting: set[str]) -> Row:
    """With what differs between the builds that share the row."""
    status = "not_counted" if row["status"] == "counted" and row["test"] in waiting else row["status"]
    origin = ["fresh" if mark == "1" else "cached", *(["imported"] if "imported" in row else [])]
    return row | {"model": model, "status": status, "origin": origin}


SECTION = Section(tab=Tab("judge/", say("Judge"), has_judge), build=_write)
