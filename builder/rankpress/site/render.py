"""Renders the whole site: Markdown through the engine, and every other page into the theme's shell."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from rankpress.content.withheld import missing_files
from rankpress.model.problems import Problem, collecting, stop_at
from rankpress.record.build import Build
from rankpress.runtime.cache import Cache
from rankpress.runtime.processes import side_by_side
from rankpress.runtime.progress import tracked
from rankpress.site.build_frames import folder_key, write_board
from rankpress.site.context import Board, Site
from rankpress.site.data.data_folder import DATA, DataFolder
from rankpress.site.data.privacy import Privacy, privacy_of
from rankpress.site.notes.errata import erratum_links
from rankpress.site.notes.links import Link, build_of, dead_links, page_links
from rankpress.site.pages import sections
from rankpress.site.site_folder import Folder, SiteFolder, pages_cache, size_warnings, written_folder
from rankpress.site.templating import in_language
from rankpress.site.theme import engine
from rankpress.site.theme.assets import write_assets
from rankpress.site.theme.config import Config, read_config
from rankpress.site.theme.engine import write_built
from rankpress.site.theme.staging import stage

Boards = Mapping[str, Sequence[Build]]  # boards and suites by name, build 1 first

_NO_CACHE = Cache()
_LARGE = 1000  # models in the latest builds of all boards together
_RECENT_BUILDS = 10  # are not archived, unless the site is large
_WORTH_FORKS = 250  # pages beside those of the largest board
_SMALL_BOARD = 200_000  # runs


def check_site(boards: Boards, partial: bool = False, cache: Cache = _NO_CACHE) -> list[Problem]:
    """Raise every problem that rendering would find in mkdocs.yml, pages, notes and errata. Returns warnings.

    `partial`: some boards are left out for their own problems, so naming one of those is no further fault.
    """
    with TemporaryDirectory(prefix="rankpress-") as folder:
        scratch = Path(folder)
        site, problems = _open_site(boards, scratch / "site", scratch, (), partial, cache)
        _check_theme(site, problems, scratch, cache)
        links = page_links(site)
        warnings = _first_warnings(site)
        if partial or not (links or erratum_links(site)):
            return warnings
        # Only the pages themselves can tell whether a link leads to one.
        linked = {build_of(site, link) for link in (*links, *erratum_links(site))}
        _write_markdown(site, scratch, cache)
        for board in site.boards.values():
            write_board(site, board, linked.__contains__)
        _write_site_pages(site)
        return [*warnings, *_link_warnings(site, links)]


def render_site(
    boards: Boards,
    target: Path,
    scratch: Path,
    drafts: Collection[str] = (),
    cache: Cache = _NO_CACHE,
    existing: SiteFolder | None = None,
) -> list[Problem]:
    """Write the site into the new folder `target`, and return warnings.

    `drafts` names the boards whose last build is an unrecorded preview. With `existing`, the folders of
    unchanged boards are left out, and its `replace_by` brings them in.
    """
    site, problems = _open_site(boards, target, scratch, drafts, False, cache)
    if problems:
        _check_theme(site, problems, scratch, cache)
    warnings = [*_first_warnings(site), *_write_markdown(site, scratch, cache)]
    write_assets(site.words, target)
    folders = _board_folders(site, existing)
    _write_site_pages(site)
    return [
        *warnings,
        *_link_warnings(site, page_links(site), existing.kept if existing else ()),
        *size_warnings(site, folders),
    ]


def _open_site(
    boards: Boards, target: Path, scratch: Path, drafts: Collection[str], partial: bool, cache: Cache
) -> tuple[Site, list[Problem]]:
    problems: list[Problem] = []
    config = Config({})
    with collecting(problems):
        config = read_config()
    privacies: dict[str, Privacy] = {}
    with collecting(problems):
        privacies = privacy_of(boards, partial)
    shown, (words, _, _) = {}, in_language(config.language)
    is_large = sum(len(builds[-1].manifest.models) for builds in boards.values()) > _LARGE
    for name, recorded in boards.items():
        privacy = privacies.get(name) or Privacy()
        data = DataFolder(target / name / DATA, scratch, privacy, words, pages_cache(cache, name))
        builds, recent = list(map(privacy.shown, recorded)), 1 if is_large else _RECENT_BUILDS
        title = builds[-1].part("settings").title
        shown[name] = Board(name, title, builds, name in drafts, len(builds) - recent, privacy, data)
    site = Site(config, shown, sections(), is_large, target, partial)
    for section in site.sections:
        with collecting(problems):
            if section.check:
                section.check(site)
    return site, problems


def _first_warnings(site: Site) -> list[Problem]:
    return [
        *site.config.warnings(),
        *missing_files(),
        *(note for board in site.boards.values() for note in board.privacy.notes),
    ]


def _check_theme(site: Site, problems: list[Problem], scratch: Path, cache: Cache) -> None:
    """Raise the problems found so far together with those of the owner's pages and settings."""
    with collecting(problems):
        engine.check_settings(site.config, stage(site, ()).files, scratch / "trial", cache)
    stop_at(problems)


def _write_markdown(site: Site, scratch: Path, cache: Cache) -> list[Problem]:
    generated = [page for section in site.sections if section.markdown for page in section.markdown(site)]
    staged = stage(site, generated)
    built = engine.build(site.config, staged.files, scratch / "stage", cache)
    write_built(site, staged, built.files)
    return built.warnings


def _board_folders(site: Site, existing: SiteFolder | None) -> dict[str, Folder]:
    def write(board: Board) -> Folder:
        site.sitemap = []
        if not board.is_suite:
            board.data.prepare(board.builds)
        write_board(site, board, lambda build: True)
        board.data.save()
        return written_folder(site, board, site.sitemap)

    # The last check for secrets reads the whole new site, so a site that has some keeps no folder.
    keys = {
        name: folder_key(site, board) for name, board in site.boards.items() if existing and not board.privacy
    }
    folders = {name: kept for name, key in keys.items() if existing and (kept := existing.keep(name, key))}
    for name in folders:
        site.boards[name].data.save(complete=False)  # what the Markdown pages have asked of it
    changed, listed = [board for name, board in site.boards.items() if name not in folders], site.sitemap
    written = side_by_side(write, changed, _many_small(changed))
    for board, folder in zip(changed, tracked(written, "Rendering boards", len(changed)), strict=True):
        folders[board.name] = folder
        if existing and board.name in keys:
            existing.written[board.name] = keys[board.name], folder
    site.sitemap = [*listed, *(path for folder in folders.values() for path in folder.sitemap)]
    return {name: folders[name] for name in site.boards}


def _many_small(boards: Sequence[Board]) -> bool:
    """Whether processes would pay, and have the memory. Each model has a page, or a row of a suite."""
    pages = sorted(len(board.latest.ranking.entries) for board in boards)
    runs = (sum(files.count for files in board.latest.manifest.models.values()) for board in boards)
    return sum(pages[:-1]) >= _WORTH_FORKS and max(runs) <= _SMALL_BOARD


def _write_site_pages(site: Site) -> None:
    for section in site.sections:
        if section.site:
            section.site(site)
    site.write("sitemap.xml", site.render("sitemap.xml"))


def _link_warnings(site: Site, links: Sequence[Link], kept: Collection[str] = ()) -> list[Problem]:
    """A dead link in an erratum is an error, since readers need it to find the corrected figures."""
    stop_at(dead_links(site, erratum_links(site), kept))
    return list(dead_links(site, links, kept))
