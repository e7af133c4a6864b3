"""content/errata/<board>/<n>.md: a notice on a published build, which may withdraw it."""

import re
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from rankpress.content.decoding.text_files import read_text, refusal
from rankpress.model.layout import CONTENT, ERRATA
from rankpress.model.problems import Place, Problem, collecting, suggest
from rankpress.site.caveats import ErratumFront
from rankpress.site.context import BuildPage, Page, Site
from rankpress.site.notes.front_matter import line_at, split_front_matter
from rankpress.site.notes.links import Link, addresses_in, relinked, site_path
from rankpress.site.notes.scanning import with_tags_as_text
from rankpress.site.theme.staging import owner_pages, url_of


class Erratum(NamedTuple):
    withdrawn: bool
    date: str | None
    title: str
    html: str
    links: list[Link]

    def shown_on(self, page: Page) -> Markup:
        """The notice is on pages of every depth, so its links are set for each."""
        return Markup(relinked(page, self.html, {link.written: link.path for link in self.links}))

    @property
    def text(self) -> str:
        return f"{self.title} {Markup(self.html).striptags()}".strip()


def erratum_of(page: BuildPage) -> Erratum | None:
    return read_errata(page.site)[0].get((page.board.name, page.build.number))


def erratum_links(site: Site) -> list[Link]:
    return [link for erratum in read_errata(site)[0].values() for link in erratum.links]


def read_errata(site: Site) -> tuple[dict[tuple[str, int], Erratum], list[Problem]]:
    """By board and build, and the problems of those that could not be read."""
    return site.once(ERRATA, lambda: _read_all(site))


def _read_all(site: Site) -> tuple[dict[tuple[str, int], Erratum], list[Problem]]:
    problems: list[Problem] = []
    found = {}
    for path in sorted(ERRATA.rglob("*")):
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(ERRATA).parts):
            with collecting(problems):
                if key := _build_of(site, path):
                    found[key] = _read(site, path)
    return found, problems


def _build_of(site: Site, path: Path) -> tuple[str, int] | None:
    if not (named := re.fullmatch(r"([^/]+)/([1-9][0-9]{0,8})\.md", path.relative_to(ERRATA).as_posix())):
        fix = f"Name it {ERRATA}/BOARD/NUMBER.md after the build that it is about, or move it away."
        raise refusal(path, 0, "this file's name does not say which build it is about.", fix)
    name, number = named[1], int(named[2])
    if name not in site.boards:
        if site.partial:
            return None
        fix = f"Rename its folder. {suggest(name, site.boards)}"
        raise refusal(path, 0, f"there is no board {name}.", fix)
    if number > (latest := site.boards[name].latest.number):
        fix = f"Name the file after a build from 1 to {latest}."
        raise refusal(path, 0, f"the board {name} has no build {number}.", fix)
    return name, number


def _read(site: Site, path: Path) -> Erratum:
    from markdown import markdown

    front, _, body = split_front_matter(ErratumFront, read_text(path), str(path))
    if not (body.strip() or front.withdrawn or front.title):
        fix = "Say what readers should know about this build, or delete the file."
        raise refusal(path, line_at(body, len(body)), "this erratum is empty.", fix)
    html = markdown(with_tags_as_text(body, site.config), extensions=["tables", "fenced_code"])
    # A heading of its own would break the outline of every page that shows the notice.
    html = re.sub(r"<h([1-6])>(.*?)</h\1>", r"<p><strong>\2</strong></p>", html)
    links = []
    for written in addresses_in(html):
        name = site_path(site, path.parent.relative_to(CONTENT).as_posix(), written)
        place = Place(str(path), line_at(body, body.find(written)))
        links.append(Link(place, written, url_of(name) if name in owner_pages() else name))
    return Erratum(front.withdrawn, front.date, front.title, html, links)
