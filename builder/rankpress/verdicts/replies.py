"""Reading a judge's reply. Anything but one valid verdict from a normally finished reply is an error."""

import json
import math
import re
from datetime import UTC, datetime
from typing import Any, NamedTuple

from rankpress.model.judging import RIGHT, Request, Verdict, names_a_filter
from rankpress.model.messages import Message, because
from rankpress.verdicts.prompt import PREFERENCES
from rankpress.verdicts.quotes import locate

_THOUGHT = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_CUT_SHORT = re.compile(r"length|max_|limit|exceed|abort|cancel|error|time|pause|insufficient", re.IGNORECASE)
_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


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
    reason = storable(str(finish_reason))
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
        raw=storable(reply.text),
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
    verdict = blank._replace(reason=storable(reason))
    if request.pair:
        if label not in PREFERENCES:
            raise _UnusableError("verdict.no_preference")
        return verdict._replace(label=label, fault=None, raw="")
    limits = next((limits for grade, limits in request.scale.items() if grade == label), None)
    if limits is None:
        raise _UnusableError("verdict.no_label")
    if not isinstance(score, float) or not math.isfinite(score):
        raise _UnusableError("verdict.no_score")
    verdict = verdict._replace(
        label=str(label), score=score, found=_points(fields, "found"), missing=_points(fields, "missing")
    )
    if request.answer is not None and "quote" in fields:
        quote = storable(str(fields["quote"] or ""))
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
        fields = json.loads(body, parse_int=float, object_pairs_hook=_once_each)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or not fields:
        raise _UnusableError("verdict.not_json")
    if _letters(body) in _letters(request.user):
        raise _UnusableError("verdict.echo")
    return fields


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError
    return fields


def _letters(text: str) -> str:
    return re.sub(r"\\+[nrt]|\W", "", text)


def _points(fields: dict[str, Any], name: str) -> tuple[str, ...]:
    points = fields.get(name, [])
    if not isinstance(points, list) or not all(isinstance(point, str) for point in points):
        raise _UnusableError("verdict.no_list", name=name)
    return tuple(map(storable, points))


def storable(text: str) -> str:
    """Without lone surrogates, which JSON allows and UTF-8 does not."""
    return text.encode(errors="replace").decode()
