"""Keeps a tag name in a note or an erratum as text, where Markdown would pass it on as HTML."""

import re

from rankpress.site.notes.scanning import PART, settings_of
from rankpress.site.theme.config import Config

# HTML that an author may mean as such. It counts only with its end tag, or with no content at all.
# <s> is not among it, since that starts the text of many models.
_ELEMENTS = {
    *("a", "abbr", "b", "cite", "code", "del", "em", "i", "ins", "kbd", "mark", "q", "small", "span"),
    *("strong", "sub", "sup", "u", "blockquote", "details", "summary", "div", "p", "pre", "figure"),
    *("figcaption", "h2", "h3", "h4", "h5", "h6", "dl", "dt", "dd", "ol", "ul", "li", "table", "caption"),
    *("thead", "tbody", "tfoot", "tr", "th", "td", "audio", "video", "picture", "iframe"),
}
_EMPTY = re.compile(r"<(?:br|hr|wbr)\s*/?>|<(?:img|source|track)\s[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<(?P<end>/?)(?P<name>\w+)(?:\s[^<>]*)?>")
_COMMENT = r"<!--(?s:.*?)-->"
_AUTOLINK = r"<(?:(?:https?|ftp)://[^<>]*|[^<>\s!]+@[^<>\s]+)>"
_BRACKET = r"(?P<bracket><)(?=[A-Za-z/!?])"


def with_tags_as_text(text: str, config: Config, in_note: bool = False) -> str:
    """Lines keep their numbers. Code is left alone, since Markdown escapes it."""
    skipped = [_COMMENT, _AUTOLINK, *([PART.pattern] if in_note else [])]
    brackets = [found for found in re.finditer("|".join([*skipped, _BRACKET]), text) if found["bracket"]]
    settings = settings_of(text, [each.span() for each in brackets], config)
    starts = [
        at.start() for at, setting in zip(brackets, settings, strict=True) if setting in ("text", "link")
    ]
    stray = sorted(set(starts) - _markup(text, starts))
    pieces = zip([0, *(at + 1 for at in stray)], [*stray, len(text)], strict=True)
    return "&lt;".join(text[start:end] for start, end in pieces)


def _markup(text: str, starts: list[int]) -> set[int]:
    """Those of these positions at which a whole element starts or ends."""
    whole: set[int] = set()
    unclosed: dict[str, list[int]] = {name: [] for name in _ELEMENTS}
    for at in starts:
        if _EMPTY.match(text, at):
            whole.add(at)
        elif (tag := _TAG.match(text, at)) and (name := tag["name"].lower()) in unclosed:
            if not tag["end"]:
                unclosed[name].append(at)
            elif unclosed[name]:
                whole |= {unclosed[name].pop(), at}
    return whole
