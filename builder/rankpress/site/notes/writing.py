"""Works a note out: runs its queries, numbers its figures, and puts the result of each call in its place."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import quote, urljoin

from markupsafe import Markup

from rankpress.model.problems import Place, Problem, stop_at, suggest
from rankpress.site.context import Site, slug
from rankpress.site.notes.calls import Block, Inline, evaluate
from rankpress.site.notes.front_matter import line_at
from rankpress.site.notes.note_files import HEADING, Note, read_notes
from rankpress.site.notes.scanning import (
    CALL,
    CallError,
    Part,
    Value,
    as_text,
    find_parts,
    parse_call,
    with_tags_as_text,
)

if TYPE_CHECKING:
    from rankpress.site.notes.query_blocks import Query

_TABLE_END = re.compile(r"(?:\|.*|</table>)[\s>]*\Z")


@dataclass
class _Exhibit:
    """A figure or a table that the author has named or given a caption, or any query."""

    anchor: str
    caption: str
    label: str = ""  # such as Figure 2, if it has a caption
    query: "Query | None" = None


def notes(site: Site) -> list[Note]:
    """Newest first, and worked out."""
    found, problems = site.once("notes", lambda: _worked_out(site))
    stop_at(problems)
    return found


def _worked_out(site: Site) -> tuple[list[Note], list[Problem]]:
    found, problems = read_notes(site)
    return [_Writer(note, problems).finished() for note in found], problems


class _Writer:
    def __init__(self, note: Note, problems: list[Problem]) -> None:
        self._note, self._problems, self._site = note, problems, note.page.site
        self._text = with_tags_as_text(note.body, self._site.config, in_note=True)
        self._pinned, self._used = {page.board.name: page for page in note.pinned}, {note.page.build}
        self._named: dict[str, _Exhibit] = {}
        self._counts = Counter[str]()

    def finished(self) -> Note:
        """In two passes, since a sentence may refer to a figure below it."""
        note, text = self._note, self._text
        parts, exhibits, done = find_parts(text, self._site.config), {}, 0
        for part in parts:
            with self._reporting(self._place(part)):
                exhibits[part] = self._declared(part)
        pieces: list[str] = []
        for part, exhibit in exhibits.items():
            with self._reporting(self._place(part)):
                pieces += text[done : part.start], self._replacement(part, exhibit)
            done = part.end
        markdown, said = "".join([*pieces, text[done:]]), {"title": note.title, "summary": note.summary}
        for key, written in said.items():
            with self._reporting(note.source.at(key)):
                said[key] = self._plain(written)
        title = said["title"] or _heading_text(markdown)
        used = sorted(self._used, key=lambda b: (b.board != note.page.board.name, b.board, -b.number))
        pages = list(map(note.page.at, used))
        return replace(note, title=title, summary=said["summary"], body=markdown, used=pages)

    def _place(self, part: Part) -> Place:
        return Place(self._note.file, line_at(self._text, part.start))

    @contextmanager
    def _reporting(self, place: Place) -> Iterator[None]:
        try:
            yield
        except CallError as error:
            self._problems.append(Problem(Place(place.file, place.line + error.below), error.what, error.fix))

    def _declared(self, part: Part) -> _Exhibit | None:
        if part.kind == "query":
            from rankpress.site.notes.query_blocks import Query, read_options

            options = read_options(part.options)
            exhibit = self._exhibit(options.get("name"), options.get("caption"), "chart" in options)
            if part.source is None:
                raise CallError("this query is not closed.", "End it with a line of three backticks.")
            exhibit.query = Query(part.source, options, self._note.pinned)
            self._used.update(page.build for page in exhibit.query.sources)
            return exhibit
        if part.kind != "call":
            return None
        name, arguments, named = parse_call(part.source)
        if name == "caption":
            if len(arguments) != 1 or named.keys() - {"name"}:
                raise CallError("the arguments of caption are wrong.", 'Write caption("Text.", name="x").')
            is_table = _TABLE_END.search(self._text, max(part.start - 2000, 0), part.start)
            return self._exhibit(named.get("name"), arguments[0], not is_table)
        if name != "value" and named.keys() & {"name", "caption"}:
            return self._exhibit(named.get("name"), named.get("caption"), name.endswith(("chart", "answer")))
        return None

    def _exhibit(self, name: Value | None, caption: Value | None, is_figure: bool) -> _Exhibit:
        if not (isinstance(name, str | None) and isinstance(caption, str | None)):
            raise CallError("a name or a caption must be a string.", "Put it in quotes.")
        self._counts["all"] += 1
        exhibit = _Exhibit(f"figure-{slug(name)}" if name else f"figure_{self._counts['all']}", caption or "")
        if caption:
            self._counts[kind := "figure" if is_figure else "table"] += 1
            _, number = self._site.words.gettext, self._counts[kind]
            exhibit.label = (
                _("Figure {number}", number=number) if is_figure else _("Table {number}", number=number)
            )
        if name and self._named.setdefault(name, exhibit) is not exhibit:
            raise CallError(f"the name {name} is taken by an earlier block.", "Give this one another.")
        return exhibit

    def _replacement(self, part: Part, exhibit: _Exhibit | None) -> str:
        if part.kind not in ("call", "query"):
            return self._text[part.start : part.end] if part.setting == "attribute" else self._formula(part)
        if part.setting == "attribute":
            raise CallError("a call cannot stand in an address or an attribute.", "Move it into the text.")
        if exhibit and (query := exhibit.query):
            stem = f"{self._note.page.path.split('/')[-2]}-{query.options.get('name', 'query')}"
            result: Block | Inline = Block(query.render(exhibit.label or stem, stem), query.sources)
            name = "query"
        else:
            name, result = self._called(part.source)
        if isinstance(result, Inline):
            if exhibit:
                raise CallError(f"{name} gives no block, so it takes no name or caption.", "Remove it.")
            return self._linked(result, part.setting == "link")
        indent = self._text[self._text.rfind("\n", 0, part.start) + 1 : part.start]
        if indent.strip(" \t>") or self._text[part.end :].partition("\n")[0].strip():
            raise CallError(
                f"{name} gives a block, which cannot stand within a line.", "Give it a line of its own."
            )
        caption = self._plain(exhibit.caption) if exhibit else ""
        html = self._note.page.render("note_figure.html", block=result, exhibit=exhibit, caption=caption)
        return f"\n{indent}{self._site.embed(html)}\n{indent}"

    def _formula(self, part: Part) -> str:
        """As entities, so that no extension reads it again. static/common/formulas.js draws it."""
        if part.kind == "dollar":
            return as_text("$")
        latex = self._plain(re.sub(r"\n[ \t>]*", " ", part.source or ""), in_formula=True)
        if part.kind == "display":  # a wide one scrolls
            return '<span class="arithmatex rp-display" tabindex="0">' + as_text(rf"\[{latex}\]") + "</span>"
        return '<span class="arithmatex">' + as_text(rf"\({latex}\)") + "</span>"

    def _linked(self, figure: Inline, is_in_link: bool) -> str:
        # As plain text and not as an embed, so that headings and the search have the figure too.
        shown = as_text(figure.text)
        # From the site's root, since the engines differ on where a relative link in HTML starts, and
        # Zensical would miss the anchors of figures, which are put in after it has run.
        address = urljoin(f"/{quote(self._note.page.path)}", figure.url)
        return shown if is_in_link else f'<a class="rp-figure" href="{escape(address)}">{shown}</a>'

    def _plain(self, text: str, in_formula: bool = False) -> str:
        """For a title, a summary or a caption: with each call's figure as plain text."""

        def figure(call: re.Match[str]) -> str:
            if in_formula and not re.match(r"\{\{ *\w+\(", call[0]):  # LaTeX has double braces too
                return call[0]
            name, found = self._called(call["call"])
            if isinstance(found, Block):
                raise CallError(f"{name} gives a block, which cannot stand here.", "Move it into the text.")
            return f"\\text{{{found.text}}}" if in_formula else found.text

        return " ".join(CALL.sub(figure, text).split()).replace("\\{{", "\\{{" if in_formula else "{{")

    def _called(self, source: str | None) -> tuple[str, Block | Inline]:
        """Its name and its result. The calls that are about the note itself are worked out here."""
        name, arguments, named = parse_call(source)
        match name, arguments:
            case "caption", _:
                return name, Block(Markup(), ())
            case "ref", [str(wanted)] if not named:
                if not (exhibit := self._find(wanted)).label:
                    raise CallError(f"{wanted} has no number.", "Give it a caption.")
                return name, Inline(exhibit.label, f"#{exhibit.anchor}")
            case "value", [str(wanted), str(column)]:
                if not ((exhibit := self._find(wanted)).query or self._problems):
                    raise CallError(f"{wanted} is no query.", "Name one.")
                # A query that failed has been reported, and the calls that need its rows add no problem.
                text, url = exhibit.query.value(column, named) if exhibit.query else ("", None)
                return name, Inline(text, url or f"#{exhibit.anchor}")
            case "ref" | "value", _:
                usage = 'Write ref("name"), or value("name", "column", model="a").'
                raise CallError(f"the arguments of {name} are wrong.", usage)
        own = {key: value for key, value in named.items() if key not in ("name", "caption")}
        result, page = evaluate(self._pinned, name, arguments, own)
        self._used |= {each.build for each in (self._pinned[page.board.name], page, result.since) if each}
        return name, result

    def _find(self, name: str) -> _Exhibit:
        if name not in self._named:
            raise CallError(f"no block of this note has the name {name}.", suggest(name, self._named))
        return self._named[name]


def _heading_text(markdown: str) -> str:
    from markdown import markdown as html_of

    heading = HEADING.match(markdown)
    return Markup(html_of(heading[0].strip(), extensions=["attr_list"])).striptags() if heading else ""
