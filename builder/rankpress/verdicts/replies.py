"""Reading a judge's reply. Anything but one valid verdict from a normally finished reply is an error."""

import json
import math
import re
from datetime import UTC, datetime
from typing import Any, NamedTuple

from rankpress.content.decoding.json_files import without_repeats
from rankpress.content.decoding.text_files import well_formed
from rankpress.model.judge_errors import names_a_filter
from rankpress.model.judging import RIGHT, Request, Verdict
from rankpress.model.messages import Message, because
from rankpress.model.results import Span
from rankpress.verdicts.prompt import PREFERENCES

_THOUGHT = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_CUT_SHORT = re.compile(r"length|max_|limit|exceed|abort|cancel|error|time|pause|insufficient", re.IGNORECASE)
_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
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


class Reply(NamedTuple):
    text: str = ""
    failure: Message | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    batch: bool = False


class _UnusableError(Exception):
    def __init__(self, reason: str, **args: object) -> None:
        super().__init__(reason)
        self.why = because(reason, **args)


def unfinished(finish_reason: object) -> Message | None:
    """Servers have many words for a normal end, or give none. A cut reply is no valid JSON in any case."""
    reason = well_formed(str(finish_reason))
    abnormal = _CUT_SHORT.search(reason) or names_a_filter(reason)
    return because("verdict.unfinished", reason=reason) if abnormal else None


def now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"


def blank_verdict(request: Request, judge: str) -> Verdict:
    """A judge error, until `graded` fills it in."""
    return Verdict(
        key=request.key,
        test=request.test,
        judge=judge,
        date=now(),
        label="judge_error",
        fault="judge_error",
        pair=request.pair,
        prompt=request.prompt,
    )


def read_reply(request: Request, judge: str, reply: Reply) -> Verdict:
    blank = blank_verdict(request, judge)._replace(
        raw=well_formed(reply.text),
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
        batch=reply.batch,
    )
    if reply.failure:
        return blank._replace(error=reply.failure)
    # No tokeniser makes fewer tokens than words.
    if 1000 <= (reply.input_tokens or 0) < len(request.user.split()):
        return blank._replace(error=because("verdict.request_cut"))
    try:
        return graded(request, blank, _fields(request, reply.text))
    except _UnusableError as fault:
        return blank._replace(error=fault.why)


def graded(request: Request, blank: Verdict, fields: dict[str, Any]) -> Verdict:
    label, score, reason = fields.get("label"), fields.get("score"), fields.get("reason")
    if not isinstance(reason, str):
        raise _UnusableError("verdict.no_reason")
    verdict = blank._replace(reason=well_formed(reason))
    if request.pair:
        if label not in PREFERENCES:
            raise _UnusableError("verdict.no_preference")
        return verdict._replace(label=label, fault=None, raw="")
    limits = next((limits for grade, limits in request.scale.items() if grade == label), None)
    if limits is None:
        raise _UnusableError("verdict.no_label")
    if not isinstance(score, float) or not math.isfinite(score):
        raise _UnusableError("verdict.no_score")
    seen, missing = _points(fields, "found"), _points(fields, "missing")
    verdict = verdict._replace(label=str(label), score=score, found=seen, missing=missing)
    if request.answer is not None and "quote" in fields:
        quote = well_formed(str(fields["quote"] or ""))
        found = locate(quote, request.answer)
        if label in RIGHT and not found:
            return verdict._replace(quote=quote, fault="anomaly", error=because("verdict.misquoted"))
        verdict = verdict._replace(quote=request.answer[slice(*found)] if found else "")
    usable = limits[0] <= score <= limits[1]
    return verdict._replace(fault=None, raw="") if usable else verdict._replace(fault="anomaly")


def _fields(request: Request, text: str) -> dict[str, Any]:
    """Nothing is looked for inside prose, where it could be a verdict that the answer planted."""
    body = _THOUGHT.sub("", text).strip()
    if fenced := _FENCE.fullmatch(body):
        body = fenced[1]
    try:
        fields = json.loads(body, parse_int=float, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or not fields:
        raise _UnusableError("verdict.not_json")
    if _letters(body) in _letters(request.user):
        raise _UnusableError("verdict.echo")
    return fields


def _letters(text: str) -> str:
    return re.sub(r"\\+[nrt]|\W", "", text)


def _points(fields: dict[str, Any], name: str) -> tuple[str, ...]:
    points = fields.get(name, [])
    if not isinstance(points, list) or not all(isinstance(point, str) for point in points):
        raise _UnusableError("verdict.no_list", name=name)
    return tuple(map(well_formed, points))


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
