"""`build` and `check`: from the content of every board to the record and the site."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rankpress.changelog.summary import summary
from rankpress.content.board_folder import board_names, no_site
from rankpress.content.model_facts import look_alike_ids, read_catalog
from rankpress.content.suite_files import suite_names
from rankpress.content.withheld import keep_withheld, withheld_files
from rankpress.model.layout import BOARDS, BUILDS
from rankpress.model.problems import Place, Problem, collecting, stop_at
from rankpress.pipeline.draft import Draft, draft_boards
from rankpress.pipeline.leaks import refuse_leaks
from rankpress.pipeline.outcomes import BuildReport, Built
from rankpress.pipeline.suite_drafts import draft_suites
from rankpress.pipeline.up_to_date import site_cache
from rankpress.record.build import private_tests
from rankpress.record.git import lost_builds
from rankpress.record.history import open_history, recorded_boards
from rankpress.record.transaction import discard_unfinished, locked, record
from rankpress.runtime.cache import Cache, Stamps
from rankpress.site.render import Boards, check_site, render_site
from rankpress.site.site_folder import SiteFolder


def publish(
    cache: Cache,
    waiting: Callable[[], None],
    finished: Callable[[BuildReport, Stamps], None],
    reuse_numbers: bool,
) -> BuildReport:
    """Nothing under builds/ or site/ is touched until the whole site has been rendered beside them.

    `finished` is called under the lock, with what the same build would report if it ran again.
    """
    _all_boards()  # before the lock leaves its folder in a place that is no site
    existing = SiteFolder(cache)
    with locked("build", waiting) as scratch:
        discard_unfinished()
        # Only the rendering keeps nothing but what is published.
        drafts = draft_site(scratch / "drafts", Cache() if withheld_files() else cache)
        stop_at([*missing_verdicts(drafts), *(() if reuse_numbers else _lost_numbers(drafts))])
        (scratch / "render").mkdir()
        warnings = tuple(
            render_site(
                boards_of(drafts), scratch / "site", scratch / "render", cache=cache, existing=existing
            )
        )
        refuse_leaks(boards_of(drafts), scratch / "site")
        built = tuple(map(_built, drafts))
        record([draft.build for draft in drafts if draft.build])
        keep_withheld()
        existing.replace_by(scratch / "site", scratch / "old site")
        notes = (*(note for draft in drafts for note in draft.notes), *model_notes(drafts))
        again = tuple(Built(each.board, each.number, False) for each in built)
        finished(BuildReport(again, notes, warnings), existing.stamps)
        return BuildReport(built, (*notes, *(note for draft in drafts for note in draft.news)), warnings)


def draft_site(scratch: Path, cache: Cache = Cache()) -> list[Draft]:
    """A board whose content is gone keeps its builds, and its pages."""
    problems: list[Problem] = []
    edited, histories = board_names(), {}
    for name in _all_boards():
        with collecting(problems):
            if name in edited or name not in suite_names():
                histories[name] = open_history(name)
    found = draft_boards(
        {name: histories[name] for name in edited if name in histories}, scratch, cache, problems
    )
    for name in histories.keys() - edited:
        what = "this board has no content any more, but its builds stay on the site as they were."
        note = Problem(Place(str(BUILDS / name)), what, "To take it down, delete this folder too.")
        found[name] = Draft(name, histories[name], None, 0, [note])
    drafts = [found[name] for name in sorted(found)]
    drafts += draft_suites(drafts, scratch, cache, problems)
    if problems:
        with collecting(problems):
            check_site(boards_of(drafts), partial=True, cache=cache)
    stop_at(problems)
    return drafts


def boards_of(drafts: Sequence[Draft]) -> Boards:
    return {draft.board: draft.builds for draft in drafts if draft.builds}


def missing_verdicts(drafts: Sequence[Draft]) -> Iterator[Problem]:
    for draft in drafts:
        if draft.pending:
            what = f"answers are pending. Verdicts that are missing: {draft.pending}."
            yield Problem(Place(str(BOARDS / draft.board)), what, f"Run: rankpress judge {draft.board}")


def model_notes(drafts: Sequence[Draft]) -> list[Problem]:
    """Ids that look like one model, and facts that reach no model."""
    latest = (draft.builds[-1] for draft in drafts if draft.builds)
    return list(
        look_alike_ids(read_catalog(), {b.board: b.manifest.models for b in latest if not b.is_suite})
    )


def _lost_numbers(drafts: Sequence[Draft]) -> Iterator[Problem]:
    return lost_builds({draft.board: len(draft.history) for draft in drafts})


def _all_boards() -> list[str]:
    if not (names := sorted({*board_names(), *recorded_boards()})):
        raise no_site()
    return names


def _built(draft: Draft) -> Built:
    if draft.build is None:
        return Built(draft.board, len(draft.history), False)
    return Built(draft.board, draft.build.number, True, " ".join(s.worded() for s in summary(draft.build)))


def check_content(scratch: Path, public: bool = False) -> tuple[list[Draft], list[Problem]]:
    """All that `publish` does, short of recording and rendering. Gives drafts in `scratch`, and warnings.

    `public`: the repository is public.
    """
    cache = site_cache(writable=False)
    drafts = draft_site(scratch, cache)
    warnings = check_site(boards_of(drafts), cache=cache)
    stop_at([*_lost_numbers(drafts), *(_exposed(drafts) if public else ())])
    return drafts, warnings


def _exposed(drafts: Sequence[Draft]) -> Iterator[Problem]:
    for draft in drafts:
        private, folder = private_tests(draft.builds), BOARDS / draft.board
        if not private:
            continue
        if draft.settings is None:
            what = f"the repository is public, and these builds hold private tests: {len(private)}."
            fix = "Make the repository private, or delete this folder. Its history stays in git."
            yield Problem(Place(str(BUILDS / draft.board)), what, fix)
        elif present := private & draft.builds[-1].snapshot.tests.keys():
            what = f"the repository is public, and holds private tests: {len(present)}."
            fix = (
                "Make the repository private: anybody can read content/ and builds/, and their history. "
                "To take an answer off the site, list it in withheld.yml."
            )
            yield Problem(Place(str(folder)), what, fix)
        elif not draft.settings.public_history:
            what = f"the repository is public, and earlier builds hold private tests: {len(private)}."
            fix = (
                "Make the repository private. Or accept that anybody can read those tests in builds/ and in "
                "git, by adding public_history: true here. They stay off the site."
            )
            yield Problem(Place(str(folder / "board.yml")), what, fix)
