"""Finds a note's calls, queries, formulas and stray tags, and reads the calls' arguments. None is run."""

import ast
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from rankpress.site.theme.config import EXTENSIONS, Config

Value = str | int | float | list[str]
Setting = Literal["text", "link", "code", "attribute"]

_LONGEST = 20_000
_QUOTED = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
# A whole call, or else the start of one that never ends.
CALL = re.compile(
    rf"""(?<!\\)\{{\{{(?:(?P<call>(?:[^{{}}"'`\n]|\n(?![ \t]*\n)|{_QUOTED})*)\}}\}}|(?= *\w+\())"""
)
# A fenced block of the language query, or else its first line. It may stand in a list or a quote.
_QUERY = (
    r"(?m:^(?P<indent>[ \t>]*)(?P<fence>`{3,}|~{3,}) *query(?P<options>[ \t].*|)$"
    r"(?:\n(?P<sql>(?>(?:(?![ \t>]*(?P=fence)).*\n)*))[ \t>]*(?P=fence)[`~]*[ \t]*$)?)"
)
_TEX = r"(?:\\.|[^$\\`\n]|\n(?![ \t>]*\n)){1,2000}?"
_AMOUNT = r"\d[\d.,]*\s[^\W\d]{2,}\s"  # with a word after it, as in "$5 or about 6$"
# $x$ is as Pandoc has it, so that "$5 and $6" stays money. \[1\] is Markdown's escape of brackets.
_FORMULA = (
    rf"(?<!\\)(?:\$\$(?P<display>{_TEX})\$\$|(?m:(?<!\S)\\\[(?=\s)(?P<brackets>{_TEX})\\\]$)"
    rf"|\\\((?P<parentheses>{_TEX})\\\)|\$(?!\s|{_AMOUNT})(?P<inline>{_TEX})(?<=\S)\$(?=th\b|[^\w{{(]|\Z))"
)
PART = re.compile(rf"{_QUERY}|{CALL.pattern}|{_FORMULA}|(?P<dollar>\\?\$)")
_TOKEN = "rankpresscall{}x"
_TOKENS = re.compile(_TOKEN.format(r"(\d+)"))
# Where in the HTML a part stands. The last that fits counts.
_SETTINGS: dict[Setting, str] = {
    "text": "//text()",
    "link": "//a//text()",
    "attribute": "//@*",
    "code": "(//code | //pre | //script | //style)//text()",
}
# The extensions that decide whether indented or fenced text is code.
_LAYOUT = {"admonition", "attr_list", "def_list", "extra", "footnotes", "md_in_html"} | {
    f"pymdownx.{name}" for name in ("details", "extra", "superfences", "tabbed")
}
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


class CallError(Exception):
    """What is wrong with a call or a query, how to fix it, and how many lines below its start that is."""

    def __init__(self, what: str, fix: str, below: int = 0) -> None:
        super().__init__(what, fix, below)
        self.what, self.fix, self.below = what, fix, below


class Part(NamedTuple):
    """What a note has beside Markdown."""

    kind: Literal["call", "query", "formula", "display", "dollar"]
    start: int
    end: int
    source: str | None  # None: it has no end
    options: str = ""  # of a query
    setting: Setting = "text"


def find_parts(text: str, config: Config) -> list[Part]:
    parts = list(map(_part, PART.finditer(text)))
    settings = zip(parts, settings_of(text, [(part.start, part.end) for part in parts], config), strict=True)
    return [part._replace(setting=setting) for part, setting in settings if setting != "code"]


def _part(found: re.Match[str]) -> Part:
    if display := found["display"] or found["brackets"]:
        return Part("display", *found.span(), display)
    if inline := found["inline"] or found["parentheses"]:
        return Part("formula", *found.span(), inline)
    if found["dollar"]:
        return Part("dollar", *found.span(), "")
    if not found["fence"]:
        return Part("call", found.start(), found.end(), found["call"])
    sql = found["sql"] and re.sub(rf"(?m)^[ \t>]{{0,{len(found['indent'])}}}", "", found["sql"])
    return Part("query", found.start("fence"), found.end(), sql, found["options"])


def settings_of(text: str, spans: Sequence[tuple[int, int]], config: Config) -> list[Setting]:
    """What each part of the text stands in. Markdown itself tells, since its rules for code are many."""
    if not spans:
        return []
    from lxml import etree
    from markdown import markdown

    layout = sorted(_LAYOUT.intersection([*EXTENSIONS, *config.names_under("markdown_extensions")]))
    marked, done = [], 0
    for number, (start, end) in enumerate(spans):
        marked += [text[done:start], _TOKEN.format(number)]
        done = end
    html = markdown("".join(marked) + text[done:], extensions=["tables", "fenced_code", *layout])
    root = etree.HTML(f"<div>{html}".encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    found = {n: kind for kind, path in _SETTINGS.items() for n in _TOKENS.findall(str(root.xpath(path)))}
    return [found.get(str(number), "code") for number in range(len(spans))]


def parse_call(source: str | None) -> tuple[str, list[Value], dict[str, Value]]:
    """The name, the arguments in order, and those by name. Python's parser reads it as a tree only."""
    example = 'Write it like {{ score("model", category="math") }}, or put it in backticks if it is text.'
    if source is None:
        raise CallError("this call, or a quote in it, is not closed.", example)
    if len(source) > _LONGEST:
        raise CallError(f"this call is past the limit of {_LONGEST:,} characters.", "Shorten it.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise CallError("this is not a valid call.", example) from None
    match tree:
        case ast.Name(id=name):
            return name, [], {}
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=keywords):
            named = {each.arg or "**": _value(each.value) for each in keywords}
            if len(named) < len(keywords):
                raise CallError("this call sets an argument twice.", "Keep one of them.")
            return name, list(map(_value, arguments)), named
    raise CallError("this is not a valid call.", example)


def _value(node: ast.expr) -> Value:
    with suppress(ValueError, TypeError, RecursionError):
        value: Value = ast.literal_eval(node)
        if type(value) in (str, int, float):
            return value
        if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
            return list(value)
    raise CallError(
        "an argument of this call is not a string, a number or a list of strings.",
        'Put names in straight quotes, as in ranking(models=["a", "b"], top=3).',
    )


def as_text(text: str) -> str:
    """Markdown that shows exactly this text on one line, whatever extensions are on."""
    return re.sub(r"[^\w ,.]|_", lambda match: f"&#{ord(match[0])};", " ".join(text.split()))


def with_tags_as_text(text: str, config: Config, in_note: bool = False) -> str:
    """Lines keep their numbers. Code is left alone, since Markdown escapes it."""
    skipped = [_COMMENT, _AUTOLINK, *([PART.pattern] if in_note else [])]
    brackets = [found for found in re.finditer("|".join([*skipped, _BRACKET]), text) if found["bracket"]]
    settings = settings_of(text, [each.span() for each in brackets], config)
    starts = [at.start() for at, kind in zip(brackets, settings, strict=True) if kind in ("text", "link")]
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
