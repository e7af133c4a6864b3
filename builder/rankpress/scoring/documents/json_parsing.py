"""Parsing an answer as strict JSON (RFC 8259)."""

import json
import math
from functools import partial
from typing import Any

from rankpress.model.messages import Message, say
from rankpress.scoring.checks.base import Context
from rankpress.scoring.documents.document import MalformedError, Reader, parsing_is_a_gate
from rankpress.scoring.documents.includes import Files
from rankpress.scoring.documents.json import JSON, NotANumberError, decode, refuse_constant
from rankpress.scoring.limits import PastLimitError


def _finite(text: str) -> float:
    if math.isinf(number := float(text)):
        raise ValueError(text)
    return number


_STRICT = json.JSONDecoder(parse_float=_finite, parse_constant=refuse_constant)


def parse_json(text: str) -> Any:
    try:
        return decode(text, _STRICT)
    except json.JSONDecodeError as error:
        raise MalformedError(partial(_not_json, error.lineno, error.msg.removesuffix(" at"))) from None
    except NotANumberError as error:
        reason = say("{word} is not a JSON value.", word=error)
        raise MalformedError(lambda _: reason) from None
    except ValueError:
        raise PastLimitError(say("A number in the JSON is past the limit of what can be read.")) from None


def _not_json(line: int, fault: str, before: int) -> Message:
    return say("Line {line} is not valid JSON: {fault}.", line=line + before, fault=fault)


def json_reader(context: Context) -> Reader[Any]:
    final = parsing_is_a_gate(context)
    return Reader(("json", final), JSON, parse_json, say("The answer holds no JSON."), final)


def json_file(files: Files, name: str) -> Any:
    try:
        return json.loads(files.read(name), parse_constant=refuse_constant)
    except (ValueError, RecursionError) as error:
        raise files.broken(name, "valid JSON", error) from None
