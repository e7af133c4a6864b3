"""The engine's input: the owner's Markdown, the files that it refers to, and a shell for each board."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path, PurePosixPath
from types import NoneType
from typing import Any, NamedTuple
from urllib.parse import unquote

import yaml

from rankpress.content.decoding.text_files import read_text
from rankpress.model.layout import BOARDS, CONFIG, CONTENT
from rankpress.model.problems import Place, Problem, collecting, stop_at
from rankpress.site.context import Board, MarkdownPage, Page, Site
from rankpress.site.theme.assets import assets_folder
from rankpress.site.theme.config import Config
from rankpress.site.theme.shell import shell_markdown

HOME = "index.md"
_NOT_PAGES = (BOARDS.name, "errata")
_SITE_SHELL = "search/shell"  # for pages that belong to no board; it is not published
_MOST_TABS = 8
FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_FRONT_KINDS: dict[str, tuple[type | tuple[type, ...], str]] = {
    "hide": ((list, str, NoneType), "[navigation, toc]"),
    "search": ((dict, NoneType), "{exclude: true}"),
    "template": (str, "main.html"),
}
_REFERENCE = re.compile(
    r"""(?:\]\(\s*|\]:[ \t]*|\burl\(\s*|\b(?:src|href|poster|data)=|@import\s+"""
    r"""|\b(?:from|import)\s+(?=["']))"""
    r"""(?:<([^>\n]+)>|"([^"\n]+)"|'([^'\n]+)'|([^\s)>]+))"""
)


class Staged(NamedTuple):
    """A project that the engine can build."""

    files: dict[str, bytes]  # by relative path
    pages: list[str]  # the addresses of the Markdown pages
    shells: dict[str, str]  # from a board's name, or "" for the site, to the folder of its shell


def url_of(markdown: str) -> str:
    """The path in the site of a Markdown file under content/."""
    path = PurePosixPath(markdown)
    folder = path.parent if path.stem in ("index", "README") else path.with_suffix("")
    return "" if folder.name == "" else f"{folder}/"


def owner_pages() -> dict[str, str]:
    """Their text, by their path under content/."""
    tops = [path for path in CONTENT.glob("[!.]*") if path.name not in _NOT_PAGES]
    found = sorted(path for top in tops for path in (top, *top.rglob("*.md")) if path.suffix == ".md")
    problems: list[Problem] = []
    pages = {}
    for path in filter(_publishable, found):
        with collecting(problems):
            pages[path.relative_to(CONTENT).as_posix()] = read_text(path)
    stop_at(problems)
    return pages


def stage(site: Site, generated: Sequence[MarkdownPage]) -> Staged:
    own = owner_pages()
    generated = [*generated, *_board_list(site)]
    pages = own | {page.path: page.text for page in generated}
    needed = _needed_files(site.config, pages)
    stop_at([*_collisions(site, [*own, *needed]), *_bad_front_matter(own)])
    shells = {name: name for name in site.boards} | {"": _SITE_SHELL}
    texts = pages | {f"{folder}/{HOME}": shell_markdown(site.config.hidden) for folder in shells.values()}
    files = {f"docs/{name}": text.encode() for name, text in texts.items()}
    files |= {f"docs/{name}": (CONTENT / name).read_bytes() for name in needed}
    settings = site.config.overrides(site.words, assets_folder(site.words), _nav(site, own, generated))
    files[str(CONFIG)] = yaml.safe_dump(settings, sort_keys=False).encode()
    return Staged(files, list(map(url_of, pages)), shells)


def _in_tabs(site: Site) -> list[Board]:
    """Suites first. Many boards would not fit, and the navigation is part of every page."""
    boards = sorted(site.boards.values(), key=lambda board: not board.is_suite)
    if len(boards) <= _MOST_TABS or BOARDS.name in map(str.casefold, site.boards):
        return boards
    return [board for board in boards if board.is_suite][:_MOST_TABS]


def _board_list(site: Site) -> Iterator[MarkdownPage]:
    if len(_in_tabs(site)) < len(site.boards):
        title = site.words.gettext("All boards")
        listed = site.embed(Page(site, f"{BOARDS.name}/").part("parts.html", "board_list"))
        front = f"---\nhide: [{', '.join(site.config.hidden)}]\n---\n"
        yield MarkdownPage(f"{BOARDS.name}/{HOME}", f"{front}# {title}\n\n{listed}\n", title)


def _bad_front_matter(pages: Mapping[str, str]) -> Iterator[Problem]:
    """The theme would fail on these with an error that names neither the key nor the line."""
    for name, text in pages.items():
        front = FRONT_MATTER.match(text)
        try:
            written = yaml.safe_load(front[1]) if front else None
        except (yaml.YAMLError, ValueError):
            continue  # the engine takes it for text
        for key, (kind, example) in _FRONT_KINDS.items():
            if isinstance(written, dict) and key in written and not isinstance(written[key], kind):
                line = text.count("\n", 0, text.find(f"\n{key}") + 1) + 1
                what = f"{key} cannot be {written[key]!r:.60}."
                yield Problem(Place(str(CONTENT / name), line), what, f"Write it like {key}: {example}")


def _publishable(path: Path) -> bool:
    """A link or `..` must not lead to a board's files, or out of content/."""
    root, real = CONTENT.resolve(), path.resolve()
    if not (real.is_file() and real.is_relative_to(root)):
        return False
    parts = real.relative_to(root).parts
    return parts[0].casefold() not in _NOT_PAGES and not any(part.startswith(".") for part in parts)


def _needed_files(config: Config, pages: Mapping[str, str]) -> list[str]:
    extras = [*(config.written.get("extra_css") or ()), *(config.written.get("extra_javascript") or ())]
    wanted = ["CNAME", "robots.txt", config.theme.get("logo"), config.theme.get("favicon")]
    wanted += [each.get("path") if isinstance(each, dict) else each for each in extras]
    for name, text in pages.items():
        # A link in Markdown starts at the file, and one in raw HTML at the page's address.
        wanted += references(text, posixpath.dirname(name), url_of(name))
    found = set()
    while wanted:
        name = posixpath.normpath(str(wanted.pop())).lstrip("/")
        if name in found or name.endswith(".md") or name.startswith("..") or not _publishable(CONTENT / name):
            continue
        found.add(name)
        if name.endswith((".css", ".js", ".mjs", ".html")):
            wanted += references(read_text(CONTENT / name), posixpath.dirname(name))
    return sorted(found)


def references(text: str, *folders: str) -> Iterator[str]:
    for groups in _REFERENCE.findall(text):
        target = unquote(re.split("[?#]", "".join(groups))[0])
        if ":" not in target and "\0" not in target and len(target.encode()) < 250:
            yield from (posixpath.join(folder, target) for folder in folders)


def _collisions(site: Site, files: Sequence[str]) -> Iterator[Problem]:
    """Letter case is ignored, as it is on the disks of macOS and Windows."""
    boards: dict[str, str] = {}
    for name in site.boards:
        if (other := boards.setdefault(name.casefold(), name)) != name:
            what = f"the names of the boards {other} and {name} differ only in letter case."
            fix = "Rename the board's folder, and its folder under builds/ if any."
            yield Problem(Place(str(BOARDS / name)), what, fix)
    for name in files:
        top = (url_of(name) if name.endswith(".md") else name).partition("/")[0]
        if board := boards.get(top.casefold()):
            what = f"this would be published under {top}/, which belongs to the board {board}."
            yield Problem(Place(str(CONTENT / name)), what, "Rename or move it.")


def _nav(site: Site, own: Mapping[str, str], generated: Sequence[MarkdownPage]) -> list[Any]:
    """The owner's nav, with the boards and sections that it does not name. The theme escapes no title."""
    titles = {f"{name}/{HOME}": escape(board.title) for name, board in site.boards.items()}
    titles |= {page.path: escape(page.nav) for page in generated if page.nav}
    named: set[str] = set()

    def titled(entry: Any, bare: bool = True) -> Any:
        if isinstance(entry, list):
            return list(map(titled, entry))
        if isinstance(entry, dict):
            return {title: titled(value, bare=False) for title, value in entry.items()}
        path = f"{board}/{HOME}" if (board := str(entry).strip("/")) in site.boards else str(entry)
        named.add(path)
        return {titles[path]: path} if bare and path in titles else path

    written = site.config.written.get("nav")
    nav = titled(written or [])
    wanted = [f"{board.name}/{HOME}" for board in _in_tabs(site)]
    wanted += [page.path for page in generated if page.nav]
    ours = [{titles[path]: path} for path in wanted if path not in named and path != HOME]
    home = [] if HOME in named else [{titles.get(HOME, ""): HOME}]
    free = [] if written else sorted(own.keys() - {page.path for page in generated})
    return [*home, *nav, *ours, *_tree(free)]


def _tree(paths: Sequence[str], depth: int = 0) -> list[Any]:
    """Files, then a section for each folder."""
    folders: dict[str, list[str]] = {}
    for path in paths:
        folders.setdefault("".join(path.split("/")[:-1][depth : depth + 1]), []).append(path)
    files = sorted(folders.pop("", []), key=lambda path: not path.endswith(HOME))
    sections = (
        {escape(name.replace("-", " ").capitalize()): _tree(each, depth + 1)}
        for name, each in folders.items()
    )
    return [*files, *sections]
