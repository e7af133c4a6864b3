"""Writes a board's pages. What belongs to one build alone is kept in the cache, and framed anew each time.

The frame is all that a later build changes: the theme's shell, the switcher and the notice on old builds.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import yaml
from markupsafe import Markup, escape

from rankpress.model.digests import digest
from rankpress.model.facts import Catalog
from rankpress.model.layout import ERRATA
from rankpress.record.build import Build
from rankpress.runtime.cache import tree_digest
from rankpress.runtime.progress import tracked
from rankpress.site.context import Board, BuildPage, Page, Site
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.inputs import Input, key_of
from rankpress.site.notes.errata import Erratum, read_errata
from rankpress.site.notes.note_files import NOTES
from rankpress.site.pages import sections
from rankpress.site.pages.note_pages import notes_on
from rankpress.site.theme.config import Config
from rankpress.site.theme.shell import Article, File

Outputs = list[File | Article]
Hook = Callable[[BuildPage], None]

_SWITCHER, _AGE = "<!--rp-builds-->", "<!--rp-age-->"  # in base.html
_START, _END = '<div id="rp-content">', "<!--rp-end-->"
_CHOICE = '<li><a href="{}" data-keep-query{}>{}</a></li>\n'
_PACKED_PAGES = 25
_NEARBY = 4  # builds on either side in the switcher; all of them on every page would grow with the square


class _Inputs(NamedTuple):
    """All that the pages of a build can see: they get a site that is made of this alone. It is their key."""

    config: Input[Config]
    catalog: Input[Catalog]
    models_folder: str
    is_large: bool
    board: Board  # up to this build
    pinned: list[Board]  # for a suite: its boards, each up to the build that it rests on
    errata: list[tuple[tuple[str, int], Erratum]]  # of all those builds
    notes: list[tuple[str, str, str]]

    def page(self) -> BuildPage:
        boards = {board.name: board for board in (self.board, *self.pinned)}
        site = Site(self.config.load(), boards, sections(), self.is_large)
        site.catalog, site.models_folder = self.catalog.load(), self.models_folder
        site.once(ERRATA, lambda: (dict(self.errata), []))
        site.once((NOTES, self.board.latest), lambda: self.notes)
        return _build_page(site, self.board, self.board.latest)


def write_board(site: Site, board: Board, wanted: Callable[[Build], bool]) -> None:
    outputs: dict[Build, Outputs] = {}
    for build in tracked(list(filter(wanted, board.builds)), f"Rendering {board.name}"):
        outputs[build] = board.data.cached(
            _build_outputs, _inputs(_build_page(site, board, build)), large=True
        )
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
    inputs = [_inputs(_build_page(site, board, build)) for build in board.builds]
    return [key_of(_build_outputs, inputs, board.privacy), shell.parts, so_far]


def _build_page(site: Site, board: Board, build: Build) -> BuildPage:
    return Page(site, f"{board.name}/{build.number}/").of(board, build)


def _inputs(page: BuildPage) -> _Inputs:
    site, board = page.site, page.board.up_to(page.build.number)
    last: dict[str, int] = {}
    for pin in (*page.suite.earlier, *page.suite.pins) if board.is_suite else ():
        last[pin.board] = max(pin.build, last.get(pin.board, 0))
    pinned = [site.boards[name].up_to(number) for name, number in last.items() if name in site.boards]
    last[board.name] = page.build.number
    errata = [(at, each) for at, each in read_errata(site)[0].items() if at[1] <= last.get(at[0], 0)]
    config, catalog = site.once("inputs of pages", lambda: _owners_inputs(site))
    return _Inputs(config, catalog, site.models_folder, site.is_large, board, pinned, errata, notes_on(page))


def _owners_inputs(site: Site) -> tuple[Input[Config], Input[Catalog]]:
    """Without the lines on which things were written."""
    config, catalog = Config(site.config.written), Catalog(site.catalog.models)
    facts = [(model, known.model_dump_json()) for model, known in catalog.models.items()]
    return Input(digest(yaml.dump(config.written)), lambda: config), Input(digest(facts), lambda: catalog)


def _build_outputs(data: DataFolder, given: _Inputs) -> Outputs:
    page = given.page()
    held = _held(page, [each.build for each in page.site.sections_of(page.board)])
    if not page.is_archived:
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
    builds, at, reach = page.board.builds, page.build.number - 1, 1 if page.is_archived else _NEARBY
    return list(dict.fromkeys([builds[-1], *reversed(builds[max(at - reach, 0) : at + reach + 1])]))
