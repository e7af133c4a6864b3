"""The notes in content/notes/, each with the build that its front matter names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rankpress.content.decoding.text_files import refusal
from rankpress.model.layout import CONTENT
from rankpress.model.problems import Place, Problem, Source, collecting, suggest
from rankpress.model.schema import Frozen, Text, Texts
from rankpress.site.context import BuildPage, Page, Site
from rankpress.site.notes.front_matter import Day, split_front_matter
from rankpress.site.theme.staging import owner_pages, url_of

NOTES = "notes/"
INTRODUCTIONS = f"{NOTES}index.md", f"{NOTES}README.md"  # MkDocs gives both the address of the list
HEADING = re.compile(r"\s*# +(\S.*)\n?")


class _Front(Frozen):
    board: Text
    build: int
    title: Text = ""
    date: Day | None = None
    authors: Texts = ()
    summary: Text = ""
    also: dict[str, int] = {}


@dataclass(frozen=True)
class Note:
    path: str  # under content/
    page: BuildPage  # at the note's own address
    title: str
    date: str
    authors: tuple[str, ...]
    summary: str
    body: str
    source: Source  # of the front matter
    pinned: Sequence[BuildPage]  # its own build, then those under `also`
    used: Sequence[BuildPage] = ()  # the builds that it takes figures from, once it is worked out

    @property
    def file(self) -> str:
        return str(CONTENT / self.path)


def read_notes(site: Site) -> tuple[list[Note], list[Problem]]:
    """Newest first, and the problems of those that could not be pinned."""
    problems: list[Problem] = []
    found: dict[str, Note] = {}
    for path, text in owner_pages().items():
        if path.startswith(NOTES) and path not in INTRODUCTIONS:
            with collecting(problems):
                note = _read(site, path, text)
                if note and (other := found.setdefault(note.page.path.casefold(), note)) is not note:
                    what = f"this note would have the same address as {other.file}."
                    raise refusal(note.file, 0, what, "Rename one of them.")
    order = sorted(found.values(), key=lambda note: (note.date, note.page.build.number, note.path))
    return order[::-1], problems


def _read(site: Site, path: str, text: str) -> Note | None:
    """None if one of its boards is left out for problems of its own."""
    front, source, body = split_front_matter(_Front, text, str(CONTENT / path))
    if site.partial and {front.board, *front.also} - site.boards.keys():
        return None
    if front.board in front.also:
        what = f"{front.board} is this note's own board."
        raise refusal(*source.at("also"), what, "Remove it: the calls take build= for earlier builds.")
    here = Page(site, url_of(path))
    page = _pinned(here, front.board, front.build, source.at("board"), source.at("build"))
    also = [
        _pinned(here, name, number, *[source.at("also", name)] * 2) for name, number in front.also.items()
    ]
    if not (front.title.strip() or HEADING.match(body)):
        raise refusal(*source.at("title"), "this note has no title.", "Add title to its front matter.")
    date = front.date or page.build.manifest.date[:10]
    return Note(path, page, front.title, date, front.authors, front.summary, body, source, [page, *also])


def _pinned(page: Page, name: str, number: int, name_at: Place, number_at: Place) -> BuildPage:
    if (board := page.site.boards.get(name)) is None:
        raise refusal(*name_at, f"there is no board {name}.", suggest(name, page.site.boards))
    if not 1 <= number <= (latest := board.latest.number):
        what = f"the board {name} has no build {number}, recorded or about to be."
        raise refusal(*number_at, what, f"Use a number from 1 to {latest}.")
    return page.of(board, board.builds[number - 1])
