"""The theme's page around our content. MkDocs renders it once for a board, and every page fills it in."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup, escape

_HOLE = "rankpress-hole-{}-"
_HOLES = re.compile(_HOLE.format("(root|title|description|canonical|head|body)"))
_URL = re.compile(r'((?<![\w-])(?:href|src)="|"(?:base|search)": ?"|__md_scope=new URL\(")([^"#:/][^":]*)"')

_EMPTY_CONTENTS = re.compile(
    r'<div class="md-sidebar md-sidebar--secondary"[^>]*>(?:\s|</?nav[^>]*>|<div[^>]*>)*(?:</div>\s*){3}'
)


class File(NamedTuple):
    path: str  # from the site's root
    content: str


class Article(NamedTuple):
    """A page without the theme around it."""

    path: str  # with its final slash
    title: str
    description: str
    body: Markup
    listed: bool  # in the sitemap


def shell_markdown(hidden: Sequence[str]) -> str:
    title, description, body = map(_HOLE.format, ("title", "description", "body"))
    meta = (
        f"title: {title}\ndescription: {description}\nhide: [{', '.join(hidden)}]\nsearch: {{exclude: true}}"
    )
    return f"---\n{meta}\n---\n<h1>{body}</h1>\n"


@dataclass(frozen=True)
class Shell:
    parts: Sequence[str]  # text and the names of holes, by turns

    @classmethod
    def of(cls, html: str, folder: str) -> "Shell":
        """`html` is what MkDocs made of `shell_markdown` in this folder of the site."""

        def from_root(match: re.Match[str]) -> str:
            path = posixpath.normpath(f"{quote(folder)}/{match[2]}") + ("/" if match[2].endswith("/") else "")
            return f'{match[1]}{_HOLE.format("root")}{"" if path in (".", "./") else path}"'

        html = re.sub(r'\s*<link rel="(?:prev|next)"[^>]*>', "", _URL.sub(from_root, html))
        html = re.sub(r'(<link rel="canonical" href=")[^"]*', rf"\1{_HOLE.format('canonical')}", html)
        html = re.sub(rf"<h1[^>]*>({_HOLE.format('body')}).*?</h1>", r"\1", html)
        html = html.replace("</head>", _HOLE.format("head") + "</head>", 1)
        # The theme's templates leave a third of the page as indentation.
        return cls(_HOLES.split(_EMPTY_CONTENTS.sub("", re.sub(r"\n\s+", "\n", html))))

    def filled(self, **holes: str) -> str:
        """Plain text is escaped, Markup is not."""
        parts = list(self.parts)
        parts[1::2] = [escape(holes[name]) for name in parts[1::2]]
        return "".join(parts)
