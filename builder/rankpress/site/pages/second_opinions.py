"""Where a rule and the score that a run came with disagree."""

from collections.abc import Iterator, Sequence

from rankpress.changelog.stored_scores import differing_runs
from rankpress.model.board import Run
from rankpress.model.messages import say
from rankpress.model.results import Result
from rankpress.model.snapshot import Snapshot
from rankpress.record.build import Build
from rankpress.site.context import BuildPage, Section, Tab
from rankpress.site.data import inputs
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.hashed_files import Chunk, Row
from rankpress.site.data.inputs import Input
from rankpress.site.widgets.long_table import Column, published_table


def _has_opinions(build: Build) -> bool:
    return any(profile.second_opinions for profile in build.ranking.profiles.values())


def _write(page: BuildPage) -> None:
    if not _has_opinions(page.build):
        return
    page, ranking, _ = page.below("second-opinion/"), page.build.ranking, page.words.gettext
    profiles = {e.model: own for e in ranking.entries if (own := ranking.profiles[e.model]).second_opinions}
    names = {model: page.name_of(model) for model, own in profiles.items() if own.disagreements}
    directions = {"higher": _("The rule gives more"), "lower": _("The rule gives less")}
    answer = page.build_url("answer/") + "?model={model}&test={test}&repeat={repeat}"
    repeats = any(page.board.data.has_repeats(page.build, model) for model in names)
    columns = [
        Column("test", _("Test"), link=answer),
        Column("model", _("Model"), labels=names, filter=list(names)),
        Column("repeat", _("Repeat"), "number" if repeats else "hidden"),
        Column("score", _("By the rule"), "score", link=answer),
        Column("recorded", _("The run's own score"), "score"),
        Column("direction", _("Direction"), "hidden", directions, filter=list(directions)),
        Column("expected", _("Expected"), "code"),
        Column("extracted", _("Extracted"), "code"),
        Column("reason", _("Reason"), "prose"),
    ]
    total = sum(own.disagreements for own in profiles.values())
    chunks = [chunk for model in names for chunk in _published(page, model)]
    caption = _("Answers on which they disagree")
    page.write(
        "second_opinions.html",
        _("Second opinion"),
        _("Where the rule and the score that a run came with disagree."),
        profiles=profiles,
        total=total,
        compared=sum(own.second_opinions for own in profiles.values()),
        table=total and published_table(page, "opinions", caption, columns, chunks, total),
    )


def _published(page: BuildPage, model: str) -> list[Chunk]:
    build, data = page.build, page.board.data
    stored = inputs.snapshot(build), inputs.runs(build, model), inputs.results(build, model)
    return data.cached(_publish, model, *stored, data.results(build, model), build.ranking.opinion_scale)


def _publish(
    data: DataFolder,
    model: str,
    snapshot: Input[Snapshot],
    runs: Input[Sequence[Run]],
    results: Input[list[Result]],
    chunks: list[Chunk],
    scale: tuple[float, float],
) -> list[Chunk]:
    (low, high), tests = scale, snapshot.load().tests
    found = differing_runs(snapshot.load(), runs.load(), results.load(), scale)
    differing = {(each.test, each.repeat): each.recorded for each in found}

    def rows() -> Iterator[Row]:
        for result in data.all_rows(chunks):
            if (recorded := differing.get((result["test"], result["repeat"]))) is not None:
                test = data.privacy.redact(tests[result["test"]])
                theirs = (recorded - low) / (high - low)
                yield {name: result.get(name) for name in ("test", "repeat", "score", "extracted")} | {
                    "reason": result["reason"].removesuffix(":"),  # a judge's own words would follow
                    "model": model,
                    "recorded": theirs,
                    "direction": "higher" if result["score"] > theirs else "lower",
                    "expected": " | ".join(test.expected),
                }

    return data.put_sorted(rows(), "tables", "test")


SECTION = Section(tab=Tab("second-opinion/", say("Second opinion"), _has_opinions), build=_write)
