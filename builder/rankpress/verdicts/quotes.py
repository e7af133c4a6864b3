"""Finding the judge's quote in the answer."""

import re

from rankpress.model.results import Span

_ELLIPSIS = re.compile(r"\[?(?:\.{3}|…)\]?")
_ESCAPE = re.compile(r"\\+[nrt]")  # the judge saw the answer as a JSON string
_WORD = re.compile(r"[^\W_]+")
# Scripts from here on (Thai, Chinese, Japanese and others) may put no space between words.
_UNSPACED = "\u0e00"
# Neither in a longer word nor in a longer number: 4 is not in 1492, 4.5 or 1,492.
_START = r"(?<![a-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0dff])(?<!\d[.,](?=\d))"
_END = r"(?![a-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0dff])(?!(?<=\d)[.,]\d)"
_GAP = r"(?:</?[a-z][^<>]*>|&#?\w+;|\\[nrt]|[\W_])*"  # tags, entities, escapes, spaces and punctuation
_EDGE_CHARS = 200


def locate(quote: str, answer: str) -> Span | None:
    """The last place where the answer has the quote as whole words.

    Case, spaces, punctuation and markup may differ. Of a quote with an ellipsis every part must be there,
    and the place is that of the longest.
    """
    if whole := _find(quote, answer):
        return whole
    parts = [part for part in _ELLIPSIS.split(_ESCAPE.sub(" ", quote)) if _WORD.search(part)]
    found = [span for part in parts if (span := _find(part, answer))]
    return max(found, key=lambda span: span[1] - span[0]) if found and len(found) == len(parts) else None


def locate_part(part: str, answer: str) -> Span | None:
    """Where a part that a path selected stands. It has lost its markup, and is found by its two ends."""
    if (start := answer.rfind(part)) >= 0 and len(part) > _EDGE_CHARS:
        return start, start + len(part)
    if len(part) <= _EDGE_CHARS:
        return _find(part, answer)
    tail = _find(part[-_EDGE_CHARS:].split(None, 1)[-1], answer)
    head = tail and _find(part[:_EDGE_CHARS].rsplit(None, 1)[0], answer[: tail[1]])
    return (head[0], tail[1]) if head and tail else None


def _find(quote: str, answer: str) -> Span | None:
    quote = quote.strip()
    if not (words := _WORD.findall(quote)):
        start = answer.rfind(quote) if quote else -1
        return (start, start + len(quote)) if start >= 0 else None
    before = _START if words[0][0] < _UNSPACED else ""
    after = _END if words[-1][-1] < _UNSPACED else ""
    # Most quotes are verbatim. Compiling a pattern for each would take longer than the rest of scoring.
    start = answer.rfind(quote)
    if start >= 0 and re.compile(before, re.IGNORECASE).match(answer, start):
        end = start + len(quote)
        if re.compile(after, re.IGNORECASE).match(answer, end):
            return start, end
    for pattern in (re.escape(quote), _GAP.join(map(re.escape, words))):
        if found := list(re.finditer(before + pattern + after, answer, re.IGNORECASE)):
            return found[-1].span()
    return None
