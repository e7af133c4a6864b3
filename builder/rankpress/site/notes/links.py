"""Links that the owner has written to pages of the site, and whether they lead anywhere."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from html import escape, unescape
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from rankpress.model.layout import CONTENT, SITE
from rankpress.model.problems import Place, Problem, closest
from rankpress.record.build import Build
from rankpress.site.context import Page, Site
from rankpress.site.notes.front_matter import line_at
from rankpress.site.notes.scanning import CALL
from rankpress.site.theme.staging import FRONT_MATTER, owner_pages, references, url_of

_ADDRESS = re.compile(r'(<(?:a|img)\b[^<>]*? (?:href|src)=")([^"]*)')  # in HTML
_ELSEWHERE = re.compile(r"[a-zA-Z][\w+.-]*:|//|[#?]|$")  # another host, or this very page
_FILE = re.compile(r"\.[a-zA-Z][a-zA-Z0-9]{1,7}$")
_VIEWS = ("test", "answer", "versus")  # pages that show what their query names
_KINDS = {"id": "test", "test": "test", "model": "model", "a": "model", "b": "model"}
_FIX = "Link to a Markdown page by its path, to a build as /BOARD/NUMBER/, or give a full URL."


class Link(NamedTuple):
    place: Place
    written: str
    path: str  # from the site's root; it starts with .. if it leaves the site


def addresses_in(html: str) -> list[str]:
    """Those that stay on this host."""
    addresses = dict.fromkeys(unescape(address) for _, address in _ADDRESS.findall(html))
    return [address for address in addresses if not _ELSEWHERE.match(address)]


def site_path(site: Site, folder: str, address: str) -> str:
    """Where an address leads from a folder of the site. A leading slash means the site's root."""
    path = unquote(address.removesuffix(_after_path(address)))
    if path.startswith("/"):
        sub_path = "/" if path.split("/")[1] in site.boards else unquote(urlsplit(site.config.url).path)
        folder, path = "", path.removeprefix(sub_path).lstrip("/")
    name = posixpath.normpath(posixpath.join(folder, path))
    if name == ".":
        return ""
    return name if _FILE.search(path) else f"{name}/"


def _after_path(address: str) -> str:
    """The query and the fragment."""
    return re.sub("^[^?#]*", "", address)


def relinked(page: Page, html: str, paths: Mapping[str, str]) -> str:
    """`paths`: for an address, where it is to lead from the site's root."""

    def relative(match: re.Match[str]) -> str:
        if (address := unescape(match[2])) not in paths:
            return match[0]
        return match[1] + escape(page.url(paths[address]) + _after_path(address))

    return _ADDRESS.sub(relative, html) if paths else html


def with_relative_links(page: Page, html: str) -> str:
    """The owner links to a board's pages as /board/3/, which must work under any sub-path."""
    rooted = (address for address in addresses_in(html) if address.startswith("/"))
    return relinked(page, html, {address: site_path(page.site, "", address) for address in rooted})


def page_links(site: Site) -> list[Link]:
    """Those in pages and notes, but for links to files under content/, which the engine sets and checks."""
    links = []
    for name, text in owner_pages().items():
        folder, front = posixpath.dirname(name), FRONT_MATTER.match(text)
        body = CALL.sub("", text[front.end() :] if front else text)
        if all(_is_source(folder, path) for path in references(body, "")):
            continue
        from markdown import markdown

        start = folder if site.config.engine == "zensical" else url_of(name)  # of a relative link
        for address in addresses_in(markdown(body, extensions=["extra"])):
            if not _is_source(folder, unquote(address.removesuffix(_after_path(address)))):
                place = Place(str(CONTENT / name), line_at(text, text.find(address)))
                links.append(Link(place, address, site_path(site, start, address)))
    return links


def _is_source(folder: str, path: str) -> bool:
    name = posixpath.normpath(posixpath.join(folder, path))
    if name.startswith("/"):
        return False
    return not path or name.endswith(".md") or (not name.startswith("..") and (CONTENT / name).is_file())


def build_of(site: Site, link: Link) -> Build | None:
    name, number, *_ = *link.path.split("/"), ""
    builds = site.boards[name].builds if name in site.boards else ()
    return next((build for build in builds if str(build.number) == number), None)


def dead_links(site: Site, links: Iterable[Link], kept: Collection[str] = ()) -> Iterator[Problem]:
    """The pages that they lead to must have been written, unless their board is `kept` from site/."""
    for link in links:
        file = (SITE if link.path.partition("/")[0] in kept else site.target) / link.path
        if problem := plainly_dead(site, link):
            yield problem
        elif not (os.path.isfile(file) or os.path.isfile(file / "index.html")):  # noqa: PTH113 (never raises)
            near = closest(file.name, (path.name for path in file.parent.glob("*") if path != file))
            yield _dead(link, "nowhere", f"Did you mean {near}?" if near else _FIX)
        elif (build := build_of(site, link)) and file.name in _VIEWS:
            known = {"test": build.part("tests"), "model": build.ranking.positions}
            for key, value in parse_qsl(urlsplit(link.written).query):
                if (kind := _KINDS.get(key)) and value not in known[kind]:
                    where = f"nowhere: build {build.number} has no {kind} {value}"
                    yield _dead(link, where, "Copy the address from the page that you mean.")


def plainly_dead(site: Site, link: Link) -> Problem | None:
    """What can be told before any page is written."""
    top, below, *_ = *link.path.split("/"), ""
    if top == "..":
        return _dead(link, "out of the site", _FIX)
    if top in site.boards and below.isdecimal() and not build_of(site, link):
        return _dead(link, "nowhere", f"Use a build from 1 to {site.boards[top].latest.number}.")
    return None


def _dead(link: Link, where: str, fix: str) -> Problem:
    return Problem(link.place, f"the link to {link.written} leads {where}.", fix)
