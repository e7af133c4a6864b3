"""The pages of the notes, the list of them, and what a build's ranking says of them."""

import re
from collections.abc import Iterator
from html import escape
from urllib.parse import urljoin

import yaml
from markupsafe import Markup

from rankpress.site.context import BuildPage, MarkdownPage, Page, Section, Site
from rankpress.site.notes.note_files import HEADING, INTRODUCTIONS, NOTES, Note
from rankpress.site.notes.scanning import as_text, settings_of
from rankpress.site.notes.writing import notes
from rankpress.site.theme.staging import owner_pages
from rankpress.site.widgets.citations import build_citation, build_title, citation, publisher
from rankpress.site.widgets.lead_sentence import unranked_sentence
from rankpress.site.widgets.moves import method_changed

_FOOTNOTE = re.compile(r"(?m)^\[\^[^\]]+\]:")
_PICTURE = re.compile(r"!\[[^\]]*\]\(([^\s)]+\.(?:png|jpe?g|gif|webp))[\s)]", re.IGNORECASE)


def _check(site: Site) -> None:
    notes(site)


def _markdown(site: Site) -> Iterator[MarkdownPage]:
    for note in notes(site):
        yield MarkdownPage(note.path, _note_text(note))
    own = owner_pages()
    path = next((path for path in INTRODUCTIONS if path in own), INTRODUCTIONS[0])
    if notes(site) or path in own:
        title = site.words.gettext("Notes")
        text = own.get(path) or f"{_front_matter(site, title)}# {title}\n"
        listed = Page(site, NOTES).render("notes.html", notes=notes(site))
        yield MarkdownPage(path, f"{text}\n\n{site.embed(listed)}\n", title)


def _note_text(note: Note) -> str:
    page, site, builds, text = note.page, note.page.site, note.page.board.builds, note.body
    written = HEADING.match(text)
    heading = written[0] if written else f"# {as_text(note.title)}"
    head = page.render(
        "note_head.html",
        note=note,
        ahead=unranked_sentence(page, page.build.ranking.entries),
        changed=[build for build in builds[page.build.number :] if method_changed(build)],
    )
    cited = Markup()
    if not page.board.is_draft(page.build):
        remark = page.words.gettext("Figures: {build}", build=build_title(page))
        cited = citation(
            page, page.words.gettext("Cite this note"), page.path, note.title, note.date, note.authors, remark
        )
    foot = page.render("note_foot.html", citation=cited)
    body = text[written.end() :] if written else text
    if "text" in settings_of(body, [each.span() for each in _FOOTNOTE.finditer(body)], site.config):
        body += "\n\n///Footnotes Go Here///"  # Markdown would put them below the citation
    front = _front_matter(site, note.title, note.summary)
    return f"{front}{heading}\n\n{site.embed(head)}\n\n{body}\n\n{site.embed(foot)}\n"


def _front_matter(site: Site, title: str, description: str = "") -> str:
    """The theme escapes neither title nor description."""
    texts = {"title": title, "description": description}
    meta = {key: escape(re.sub(r"\s+", " ", text)) for key, text in texts.items() if text}
    return f"---\n{yaml.safe_dump(meta | {'hide': site.config.hidden})}---\n"


def notes_on(page: BuildPage) -> list[tuple[str, str, str]]:
    """The path, the title and the date of each note that is pinned to the page's build."""

    def find() -> list[tuple[str, str, str]]:
        return [(n.page.path, n.title, n.date) for n in notes(page.site) if n.page.build is page.build]

    return page.site.once((NOTES, page.build), find)


def _about_build(page: BuildPage) -> Markup:
    return page.part("downloads.html", "build_notes", notes=notes_on(page)) + build_citation(page)


def _tags(page: Page) -> Markup:
    """A preview shows the note's first picture."""
    site = page.site
    note = site.once("notes by path", lambda: {each.page.path: each for each in notes(site)}).get(page.path)
    if note is None:
        return Markup()
    picture = _PICTURE.search(note.body)
    image = picture and site.config.url and urljoin(site.absolute(note.path) or "", picture[1])
    return page.render("note_tags.html", note=note, image=image, publisher=publisher(site))


SECTION = Section(
    check=_check, markdown=_markdown, head=_tags, slots={"ranking": _about_build}, for_suites=True
)
