"""Reading a judge's reply. Anything but one valid verdict from a normally finished reply is an error."""

import json
import math
import re
from datetime import UTC, datetime
from typing import Any, NamedTuple

from rankpress.model.judging import Request, Verdict
from rankpress.verdicts.errors import Why
from rankpress.verdicts.prompt import PREFERENCES

_THOUGHT = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


class Reply(NamedTuple):
    text: str = ""
    failure: str | None = None  # in our own words, since a server's can hold a key or a path
    input_tokens: int | None = None
    output_tokens: int | None = None
    batch: bool = False


def now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"


def read_reply(request: Request, judge: str, reply: Reply) -> Verdict:
    error = Verdict(
        request.key,
        request.test,
        judge,
        now(),
        "judge_error",
        fault="judge_error",
        raw=_storable(reply.text),
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
        batch=reply.batch,
        pair=request.pair,
    )
    if reply.failure:
        return error._replace(reason=reply.failure)
    # Ollama cuts a prompt to its context size without a word. No tokeniser makes fewer tokens than words.
    if 1000 <= (reply.input_tokens or 0) < len(request.user.split()):
        return error._replace(reason=Why.CUT)
    try:
        return graded(request, error, _fields(request, reply.text))
    except ValueError as fault:
        return error._replace(reason=str(fault))


def graded(request: Request, blank: Verdict, fields: dict[str, Any]) -> Verdict:
    """Fill a verdict in. Raises ValueError, with a reason, if the fields are no verdict."""
    label, score, reason = fields.get("label"), fields.get("score"), fields.get("reason")
    if not isinstance(reason, str):
        raise ValueError(Why.NO_REASON)
    verdict = blank._replace(reason=_storable(reason))
    if request.pair:
        if label not in PREFERENCES:
            raise ValueError(Why.NO_PREFERENCE)
        return verdict._replace(label=label, fault=None, raw="")
    limits = next((limits for grade, limits in request.scale.items() if grade == label), None)
    if limits is None:
        raise ValueError(Why.NO_LABEL)
    if not isinstance(score, float) or not math.isfinite(score):
        raise ValueError(Why.NO_SCORE)
    verdict = verdict._replace(
        label=str(label), score=score, found=_points(fields, "found"), missing=_points(fields, "missing")
    )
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
        raise ValueError(Why.NOT_JSON)
    if _letters(body) in _letters(request.user):
        raise ValueError(Why.ECHO)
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
        raise ValueError(Why.NO_LIST.format(name=name))
    return tuple(map(_storable, points))


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
