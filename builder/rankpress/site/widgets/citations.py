"""How to cite a build or a note, as text and as BibTeX."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from rankpress.site.context import BuildPage, Page, Site, slug

_TEX = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_"}
    # BibTeX counts a brace even after a backslash, so a lone one would end the entry.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}"}
)


def publisher(site: Site) -> str:
    return str(site.config.written.get("site_author") or site.config.name)


def build_title(page: BuildPage) -> str:
    """With what a reader must know before relying on the build."""
    title = page.words.gettext(
        "{board}, build {number}", board=page.build.snapshot.settings.title, number=page.build.number
    )
    labels = ", ".join(map(page.words.worded, page.caveats.labels()))
    return f"{title} ({labels})" if labels else title


def build_citation(page: BuildPage) -> Markup:
    if page.board.is_draft(page.build):
        return Markup()
    heading = page.words.gettext("Cite this build")
    return citation(page, heading, page.folder, build_title(page), page.build.manifest.date)


def citation(
    page: Page, heading: str, path: str, title: str, date: str, authors: Sequence[str] = (), remark: str = ""
) -> Markup:
    """`path` is the cited page's own."""
    site, url = page.site, page.site.absolute(path)
    # Braces keep BibTeX from reading an organisation as a first and a last name.
    by = " and ".join(map(_tex, authors)) or f"{{{_tex(publisher(site))}}}"
    fields = {
        "author": by,
        "title": f"{{{_tex(title)}}}",
        "howpublished": _tex(site.config.name),
        "year": date[:4],
        "date": date[:10],
        "note": _tex(remark),
        "url": re.sub(r"[{}\\\s]", lambda match: f"%{ord(match[0]):02X}", url or ""),
    }
    key = "-".join(map(slug, path.strip("/").split("/")))
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    author = "; ".join(authors) or publisher(site)
    parts = (
        f"{author} ({page.words.date(date)})",
        title,
        remark,
        "" if author == site.config.name else site.config.name,
    )
    text = " ".join(part if part.endswith((".", "?", "!")) else f"{part}." for part in parts if part)
    return page.part(
        "downloads.html",
        "citation",
        heading=heading,
        text=f"{text} {url or ''}".strip(),
        bibtex=f"@misc{{{key},\n{lines}}}",
    )


def _tex(text: str) -> str:
    return " ".join(text.split()).translate(_TEX)
