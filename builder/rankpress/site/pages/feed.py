"""feed.xml: the notes and the builds as an Atom feed, newest first."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from markupsafe import Markup

from rankpress.site.context import Board, BuildPage, Page, Section, Site
from rankpress.site.notes.errata import erratum_of
from rankpress.site.notes.writing import notes
from rankpress.site.widgets.citations import build_title, publisher

FEED = "feed.xml"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # not even escaped


class _Entry(NamedTuple):
    id: str
    updated: str
    published: str
    path: str
    title: str
    summary: str
    authors: Sequence[str] = ()


def _write(site: Site) -> None:
    entries = sorted(_entries(site), key=lambda entry: entry.updated)[::-1]
    oldest = min(site.boards.values(), key=lambda board: board.builds[0].manifest.date, default=None)
    feed = site.render(
        "feed.xml",
        entries=entries,
        updated=entries[0].updated if entries else "1970-01-01T00:00:00Z",
        author=publisher(site),
        own_id=_id(oldest, FEED),
        address=lambda path: site.absolute(path) or quote(path) or "./",
    )
    site.write(FEED, _NOT_XML.sub("\ufffd", feed))


def _entries(site: Site) -> Iterator[_Entry]:
    for board in site.boards.values():
        for build in board.builds:
            if not board.is_draft(build):
                page, time = Page(site, "").of(board, build), _time(build.manifest.date)
                sentences, path = " ".join(page.sentences()), f"{page.folder}changelog/"
                entry = _Entry(_id(board, path), time, time, path, build_title(page), sentences)
                yield _with_errata(entry, [page])
    for note in reversed(notes(site)):
        page, time = note.page, _time(note.date)
        if not page.board.is_draft(page.build):
            title = note.title
            if page.caveats.erratum == "withdrawn":
                title = site.words.gettext("{title} (its build has been withdrawn)", title=title)
            about = note.summary or build_title(page)
            entry = _Entry(_id(page.board, page.path), time, time, page.path, title, about, note.authors)
            yield _with_errata(entry, note.used)


def _with_errata(entry: _Entry, builds: Sequence[BuildPage]) -> _Entry:
    """Feed readers show an entry again only if `updated` is later, so even an undated erratum moves it."""
    flagged = {build: page for page in builds for build, _ in page.caveats.errata}
    for build, page in flagged.items():
        if erratum := erratum_of(of := page.at(build)):
            _, number = page.words.gettext, of.build.number
            if erratum.withdrawn:
                notice, seconds = _("Build {number} has been withdrawn.", number=number), 2
            else:
                notice, seconds = _("Erratum on build {number}.", number=number), 1
            if of.board is not page.board:
                notice = f"{of.board.title}: {notice}"
            updated = max(entry.updated, _time(erratum.date or entry.updated))
            later = datetime.fromisoformat(updated) + timedelta(seconds=seconds)
            said = " ".join(filter(None, (notice, erratum.text, "–", entry.summary)))
            entry = entry._replace(updated=_time(later.isoformat()), summary=said)
    return entry


def _id(board: Board | None, path: str) -> str:
    """Rests on the board's first build and not on the site's address, so that a site can move."""
    first = board and board.builds[0].manifest
    return uuid5(NAMESPACE_URL, f"{first.date} {first.input} {path}" if first else path).urn


def _time(iso: str) -> str:
    """Builds are dated in UTC."""
    return f"{iso[:10]}T{iso[11:19] or '00:00:00'}Z"


def _head(page: Page) -> Markup:
    url = page.url(FEED)
    return page.site.once(("feed link", url), lambda: page.part("parts.html", "feed_link", url=url))


SECTION = Section(site=_write, head=_head)
