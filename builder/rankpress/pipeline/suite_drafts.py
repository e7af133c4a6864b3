"""The next build of each suite, on the drafts of its boards."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rankpress import __version__
from rankpress.content.board_folder import board_names
from rankpress.content.model_facts import read_catalog
from rankpress.content.suite_files import read_suite, suite_names
from rankpress.model.board import ModelInfo, Settings
from rankpress.model.changes import Changes
from rankpress.model.facts import Catalog
from rankpress.model.layout import BUILDS
from rankpress.model.problems import ContentError, Place, Problem, Source, collecting
from rankpress.model.snapshot import Snapshot
from rankpress.model.suites import Suite, SuiteSettings
from rankpress.pipeline.draft import Draft
from rankpress.record.build import SUITE_PART, Build, suite_of
from rankpress.record.history import open_history
from rankpress.record.writing import Contents, draft_store, write_build
from rankpress.runtime.cache import Cache
from rankpress.suites.contributions import explain
from rankpress.suites.overall import pin_suite, rank_suite

Histories = Mapping[str, Sequence[Build]]


def draft_suites(
    drafts: Sequence[Draft], scratch: Path, cache: Cache, problems: list[Problem]
) -> list[Draft]:
    """One for each file in content/suites/, on the boards' `drafts`. `scratch` must outlive the result.

    A suite is checked but not drafted if one of its boards has no draft, because of problems of its own.
    """
    histories = {
        draft.board: draft.builds for draft in drafts if draft.builds and not draft.builds[-1].is_suite
    }
    catalog, found = Catalog(), []
    with collecting(problems):
        catalog = read_catalog()
    for position, name in enumerate(suite_names()):
        with collecting(problems):
            written = read_suite(name, {*board_names(), *histories})
            if written[0].boards.keys() <= histories.keys():
                found.append(_draft(name, written, histories, catalog, scratch / f"suite-{position}", cache))
    return found


def _draft(
    name: str,
    written: tuple[SuiteSettings, Source],
    histories: Histories,
    catalog: Catalog,
    scratch: Path,
    cache: Cache,
) -> Draft:
    settings, source = written
    history = open_history(name)
    if history and not history[-1].is_suite:
        what = f"{BUILDS / name} holds the builds of a board, which a suite cannot continue."
        raise ContentError(Problem(Place(source.file), what, "Rename this file."))
    boards = {board: histories[board][-1] for board in settings.boards}
    suite = pin_suite(settings, source, boards, catalog)
    notes = []
    if suite.scores and not any(map(suite.ranks, suite.scores)):
        fix = "Run the models on every board. If their ids differ between boards, give them aliases."
        notes.append(Problem(source.at("boards"), "no model is ranked on all of these boards.", fix))
    if history and _unchanged(history[-1], settings, suite):
        return Draft(name, history, None, 0, notes)
    ranking, changes = rank_suite(suite, boards, cache), Changes()
    if history:
        suite, changes = explain(history[-1], suite, ranking, histories)
    contents = Contents(
        snapshot=Snapshot(_frozen_settings(settings, suite, boards), tests={}, rules={}),
        ranking=ranking,
        versions={"rankpress": __version__},
        changes=changes,
        documents={SUITE_PART: suite},
    )
    build = write_build(name, history, contents, draft_store(name, scratch), scratch / "build")
    return Draft(name, history, build, 0, notes)


def _unchanged(build: Build, settings: SuiteSettings, suite: Suite) -> bool:
    old, frozen = suite_of(build), build.part("settings")
    same_words = (frozen.title, frozen.description) == (settings.title, settings.description)
    before, now = ([(pin.board, pin.weight, pin.digest) for pin in each.pins] for each in (old, suite))
    return same_words and before == now and old.aliases == suite.aliases


def _frozen_settings(settings: SuiteSettings, suite: Suite, boards: Mapping[str, Build]) -> Settings:
    """With the first name that a board gives to each model, for those without one in content/models.yml."""
    named = {}
    for model in suite.scores:
        infos = (
            build.part("settings").models.get(suite.id_on(board, model)) for board, build in boards.items()
        )
        if name := next((info.name for info in infos if info and info.name), ""):
            named[model] = ModelInfo(name=name)
    return Settings(title=settings.title, description=settings.description, models=named)
