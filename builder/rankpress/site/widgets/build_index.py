"""Tells the browser where a build's tests, results and answers are. static/common/build.js reads it."""

from collections.abc import Iterator, Sequence
from typing import Any

from rankpress.ranking.figures import EFFECTIVE, Covered, TestState
from rankpress.record.build import Build
from rankpress.site.context import BuildPage, slug
from rankpress.site.data import inputs
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.hashed_files import Chunk, Row
from rankpress.site.data.inputs import Input
from rankpress.site.data.verdict_rows import model_verdicts


def index_url(page: BuildPage) -> str:
    """For `openBuild` in static/common/build.js."""
    return page.data_url(page.board.data.once(("index", page.build.number), lambda: _publish(page)))


def tests_in(build: Build, state: TestState) -> set[str]:
    coverage = build.coverage() if build.ranking.tests[state] else ()
    return {each.test for each in coverage if each.state == state}


def coverage_chunks(page: BuildPage) -> list[Chunk]:
    """For each test: whether it counts, and what its scores rest on."""
    build, data = page.build, page.board.data

    def make() -> list[Chunk]:
        tests, rules = inputs.part(build, "tests"), inputs.part(build, "rules")
        return data.cached(_coverage, inputs.coverage(build), tests, rules, build.snapshot.is_measured)

    return data.once(("coverage", build.number), make)


def _coverage(
    data: DataFolder, coverage: Input[Sequence[Covered]], tests: Input[Any], rules: Input[Any], measured: bool
) -> list[Chunk]:
    bases = {
        name: {"rule": name, "version": rule.version, "_anchor": slug(name), "basis": rule.basis}
        for name, rule in rules.load().items()
    }

    def rows() -> Iterator[Row]:
        for test, covered in zip(tests.load().values(), coverage.load(), strict=True):
            row = {"test": test.id, "state": covered.state, "models": covered.models, "mean": covered.mean}
            if covered.doubt:
                row["doubt"] = covered.doubt
            if covered.state == "not_counted":
                row["_counted"] = covered.state
            yield row | bases.get(test.rule or "", {"basis": "recorded"} if measured else {})

    return data.put_sorted(rows(), "tables", "test")


def _publish(page: BuildPage) -> str:
    build, data = page.build, page.board.data
    models = [
        {
            "id": entry.model,
            "name": page.name_of(entry.model),
            "slug": slug(entry.model),
            **entry.model_dump(include={"rank", "score", "interval"}),
            "selfJudged": build.ranking.profiles[entry.model].self_judged,
            "results": data.results(build, entry.model),
            "packs": data.answers(build, entry.model),
            "verdicts": judged.chunks if (judged := model_verdicts(page, entry.model)) else [],
        }
        for entry in build.ranking.entries
    ]
    rules, settings = build.snapshot.rules.values(), build.part("settings")
    index = {
        "number": build.number,
        "models": models,
        "tests": data.tests(build),
        "details": data.details(build),
        "coverage": coverage_chunks(page),
        "sources": [[rule.name, page.board.privacy.prose(rule.source)] for rule in rules if rule.source],
        "outdated": [[test, list(models)] for test, models in build.changes.outdated.items()],
        "hasPlaces": build.manifest.revision > 2,
        "missingIsZero": build.manifest.revision > 1,
        "figures": {name: page.figure_of(name).for_scripts() for name in (EFFECTIVE, *settings.measures)},
        "measure": settings.rank_by if settings.rank_by in settings.measures else None,
        "uncheckedJudge": page.caveats.unchecked,
    }
    return data.put(index)
