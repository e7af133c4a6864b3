"""Writes a board's pages. What belongs to one build alone is kept in the cache, and framed anew each time.

The frame is all that a later build changes: the theme's shell, the switcher and the notice on old builds.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import yaml
from markupsafe import Markup, escape

from rankpress.model.digests import digest
from rankpress.record.build import Build, manifest_digest
from rankpress.runtime.cache import tree_digest
from rankpress.runtime.progress import tracked
from rankpress.site.context import Board, BuildPage, Page, Site
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.inputs import Input
from rankpress.site.notes.errata import read_errata
from rankpress.site.notes.writing import notes
from rankpress.site.theme.shell import Article, File
from rankpress.site.widgets.long_table import first_page_rows, is_archived

Outputs = list[File | Article]
Hook = Callable[[BuildPage], None]

_SWITCHER, _AGE = "<!--rp-builds-->", "<!--rp-age-->"  # in base.html
_START, _END = '<div id="rp-content">', "<!--rp-end-->"
_CHOICE = '<li><a href="{}" data-keep-query{}>{}</a></li>\n'
_PACKED_PAGES = 25
_NEARBY = 4  # builds on either side in the switcher; all of them on every page would grow with the square


class _Inputs(NamedTuple):
    """All that the pages of a build are made from. The whole value is their key in the cache."""

    site: str  # a hash of mkdocs.yml, the models' facts and the errata
    board: tuple[str, str]  # its name and its present title
    history: str  # the hash of the manifest, which covers every byte of this build and of those before it
    other_boards: list[tuple[str, str]]  # for a suite: the latest build of each
    hidden: str
    draft: bool
    archived: bool
    rows: int
    notes: list[tuple[object, ...]]  # those that are pinned to it


def write_board(site: Site, board: Board, wanted: Callable[[Build], bool]) -> None:
    outputs: dict[Build, Outputs] = {}
    for given in tracked(list(_keyed_pages(site, board)), f"Rendering {board.name}"):
        if wanted(build := given.load().build):
            outputs[build] = board.data.cached(_build_outputs, given)
    paths = {output.path for held in outputs.values() for output in held}
    labels = {
        build: _build_page(site, board, build).part("parts.html", "build_label") for build in board.builds
    }
    for build, held in outputs.items():
        _write(_build_page(site, board, build), held, labels, paths)
    root = Page(site, f"{board.name}/").of(board, board.latest)
    _write(root, _held(root, [each.board for each in site.sections_of(board)]), labels, ())


def folder_key(site: Site, board: Board) -> object:
    """All that decides the bytes in a board's folder, once the Markdown pages have put their data there."""
    shell, so_far = site.shells[board.name], tree_digest([site.target / board.name])
    return [[each.key for each in _keyed_pages(site, board)], shell.parts, so_far]


def _build_page(site: Site, board: Board, build: Build) -> BuildPage:
    return Page(site, f"{board.name}/{build.number}/").of(board, build)


def _keyed_pages(site: Site, board: Board) -> Iterator[Input[BuildPage]]:
    shared = site.once("inputs of pages", lambda: _site_inputs(site))
    shown = [(name, manifest_digest(each.latest)) for name, each in site.boards.items() if board.is_suite]
    for build in board.builds:
        page = _build_page(site, board, build)
        inputs = _Inputs(
            site=shared,
            board=(board.name, board.title),
            history=manifest_digest(build),
            other_boards=shown,
            hidden=page.published.key,
            draft=board.is_draft(build),
            archived=is_archived(page),
            rows=first_page_rows(page),
            notes=[(note.path, note.title, note.date) for note in notes(site) if note.page.build is build],
        )
        yield Input(inputs._asdict(), partial(_build_page, site, board, build))


def _site_inputs(site: Site) -> str:
    facts = [(model, known.model_dump_json()) for model, known in site.catalog.models.items()]
    return digest([yaml.dump(site.config.written), facts, site.models_folder, repr(read_errata(site)[0])])


def _build_outputs(data: DataFolder, given: Input[BuildPage]) -> Outputs:
    page = given.load()
    held = _held(page, [each.build for each in page.site.sections_of(page.board)])
    if not is_archived(page):
        return held
    # The pages of its models and categories are most of a build, and compress to a tenth.
    depth = page.path.count("/") + 1
    deep = [each for each in held if isinstance(each, Article) and each.path.count("/") > depth]
    packed: dict[str, Article] = {}
    for start in range(0, len(deep), _PACKED_PAGES):
        packed |= {article.path: article for article in _packed(page, deep[start : start + _PACKED_PAGES])}
    return [packed.get(each.path, each) for each in held]


def _packed(page: BuildPage, articles: Sequence[Article]) -> Iterator[Article]:
    """With their content in one compressed file, from which static/common/archived.js takes it."""
    contents = [str(article.body).partition(_START)[2].rpartition(_END)[0] for article in articles]
    name = page.board.data.put(contents, "archived pages")
    for at, (article, content) in enumerate(zip(articles, contents, strict=True)):
        pack = Page(page.site, article.path).of(page.board, page.build).data_url(name)
        loader = page.part("parts.html", "archived", pack=pack, at=at, title=article.title)
        yield article._replace(body=Markup(str(article.body).replace(content, loader, 1)))


def _held(page: BuildPage, hooks: Iterable[Hook | None]) -> Outputs:
    held: Outputs = []
    page.site.held = held
    for hook in filter(None, hooks):
        hook(page)
    page.site.held = None
    return held


def _write(page: BuildPage, held: Outputs, labels: Mapping[Build, Markup], paths: Collection[str]) -> None:
    """`paths` are those of all builds' pages: the switcher leads to the same page if the build has it."""
    site, board = page.site, page.board
    nearby, shell = _nearby(page), site.shells[board.name]
    # A draft does not make the last recorded build an old one.
    is_old = page.build.number < board.latest.number - board.draft
    for output in held:
        if isinstance(output, File):
            site.write(*output)
            continue
        here, below = Page(site, output.path), output.path.removeprefix(page.path)
        urls = {}
        for other in nearby:
            folder = f"{board.name}/{other.number}/"
            urls[other] = here.url(folder + below if folder + below in paths else folder)
        switcher = "".join(
            _CHOICE.format(escape(url), ' aria-current="true"' * (other is page.build), labels[other])
            for other, url in urls.items()
        )
        age = _age(here.at(page.build), urls[board.latest]) if is_old else ""
        body = Markup(
            str(output.body).replace(_SWITCHER, switcher, 1).replace(_AGE, age, 1).replace(_END, "")
        )
        here.publish(shell, output.title, output.description, body, output.listed)


def _age(page: BuildPage, latest_url: str) -> Markup:
    later = map(page.at, reversed(page.board.builds[page.build.number :]))
    newer = next((each for each in later if each.caveats.erratum != "withdrawn"), None)
    return page.site.macro("caveats.html", "age")(page.at(page.board.latest), latest_url, newer)


def _nearby(page: BuildPage) -> Sequence[Build]:
    """The latest build, and those around this one. Newest first."""
    builds, at, reach = page.board.builds, page.build.number - 1, 1 if is_archived(page) else _NEARBY
    return list(dict.fromkeys([builds[-1], *reversed(builds[max(at - reach, 0) : at + reach + 1])]))
