"""Where XML is in an answer. Tags are only counted here; xml_parsing.py judges them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rankpress.model.messages import because
from rankpress.scoring.checks.base import Finding, last_span
from rankpress.scoring.documents.payload import Span, Syntax, find_payload, refuse_oversize

# What never ends runs to the end of the text, so that no character is read twice.
_MARKUP = re.compile(
    r"""<(?:
        !--.*?(?:-->|\Z) | !\[CDATA\[.*?(?:\]\]>|\Z) | \?[^\W\d].*?(?:\?>|\Z)
      | !(?i:DOCTYPE)[^\[<>]*+(?:\[.*?(?:\]\s*+>|\Z)|>)?
      | (?P<end>/)?(?P<name>[^\W\d][\w.:-]*+)(?=[\s<>]|/>|\Z)(?>(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*)>?
    )""",
    re.DOTALL | re.VERBOSE,
)
_BEFORE_MENTION = re.compile(r"(?:[`\"'(*“]|[\w,] )\Z")
_AFTER_MENTION = re.compile(r"[`\"'*”]|[.,;:)]|\s++[^<\s]|\s*+\Z")
_BULLET = re.compile(r"^[ \t]*+[-*] \Z", re.MULTILINE)
_IN_A_WORD = re.compile(r"(?<=[\w/])<")
_LABELS = re.compile(r".*xml|svg|rss|atom|jats|xslt?|xsd")
_EMPHASIS = {"b", "i", "em", "strong", "code"}
_MORE_MARKUP = re.compile(r"\s*+<(?![a-z]++://)")


def root_name(text: str) -> str:
    """The name of the first tag, without its prefix."""
    return next((tag["name"] for tag in _MARKUP.finditer(text) if tag["name"]), "").rpartition(":")[2]


def _spans(text: str) -> Iterator[Span]:
    tags = list(_MARKUP.finditer(text))
    partners = _partners(tags)
    spans: list[Span] = []
    index, joined = 0, False
    while index < len(tags):
        tag, last = tags[index], partners.get(index)
        index = (index if last is None else last) + 1
        if not joined and (last is None or not tag["name"]) and _is_mention(text, tag):
            continue
        if not joined and last is not None and _is_emphasis(text, tag, tags[last]):
            continue
        start = spans.pop().start if joined else tag.start()
        if last is None and not tag["end"]:
            spans.append(Span(start, len(text), closed=False))
            break
        if last is None and spans:  # an end tag of something that held all the earlier ones
            start = spans[0].start
            spans.clear()
        end = tags[index - 1].end()
        more = _MORE_MARKUP.match(text, end)
        following = tags[index].start() if index < len(tags) else len(text)
        if more and more.end() <= following:  # markup that is no tag, as when it is cut off
            end = following
        spans.append(Span(start, end))
        joined = bool(more) or tag[0].startswith(("<?xml ", "<!DOCTYPE"))
    return iter(spans)


def _partners(tags: list[re.Match[str]]) -> dict[int, int]:
    """For each piece of markup that is complete, the index of its last tag."""
    partners = {}
    waiting: dict[str, list[int]] = defaultdict(list)
    for index, tag in enumerate(tags):
        end, name = tag.groups()
        if not name or (not end and tag[0].endswith("/>")):
            partners[index] = index
        elif not end:
            waiting[name].append(index)
        elif waiting[name]:
            partners[waiting[name].pop()] = index
    return partners


def _is_mention(text: str, tag: re.Match[str]) -> bool:
    """A lone tag in a sentence ("the <title> element"), in a list, or in a word ("x<y", "List<T>")."""
    start, end = tag.span()
    if tag["name"] and not tag["end"]:
        if _BULLET.search(text, max(0, start - 20), start) and text.startswith(("\n", "\r", " "), end):
            return True
        if _IN_A_WORD.match(text, start) and not (tag[0].endswith(">") and _MORE_MARKUP.match(text, end)):
            return True
    return bool(_BEFORE_MENTION.search(text, max(0, start - 2), start) and _AFTER_MENTION.match(text, end))


def _is_emphasis(text: str, opening: re.Match[str], closing: re.Match[str]) -> bool:
    """As in "I <b>cannot</b> do that"."""
    before = _BEFORE_MENTION.search(text, max(0, opening.start() - 2), opening.start())
    return opening["name"] in _EMPHASIS and bool(before and _AFTER_MENTION.match(text, closing.end()))


XML = Syntax(_LABELS, re.compile("<"), _spans, root_name, re.compile(r"[\s\ufeff<]"))


def extract_root(root: str, text: str) -> Finding:
    """The document with this root, well-formed or not: that is for a check to say."""
    refuse_oversize(text)
    local = root.rpartition(":")[2]
    found = find_payload(text, XML, lambda candidate: root_name(candidate) == local)
    found = found or find_payload(text, XML, lambda candidate: bool(_cut_out(local, candidate)))
    if found is None:
        return Finding(0, because("extract.no_xml_root", root=root), bare=False)
    payload = _cut_out(local, found) or found
    reason = because("extract.xml_found", root=root)
    return Finding(1, reason, payload, payload == text, span=last_span(payload, text))


def _cut_out(root: str, markup: str) -> str | None:
    """Without the elements around or beside it, such as <answer> or <plan>, if all are closed."""
    tags = [tag for tag in _MARKUP.finditer(markup) if tag["name"]]
    own = [tag for tag in tags if tag["name"].rpartition(":")[2] == root]
    partners = _partners(tags)
    if not own or len({*partners, *partners.values()}) < len(tags):
        return None
    return markup[0 if own[0] is tags[0] else own[0].start() : None if own[-1] is tags[-1] else own[-1].end()]
