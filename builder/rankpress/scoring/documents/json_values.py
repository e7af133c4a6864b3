"""Parsing JSON under the limit of depth, paths into it, and its values as text."""

import json
import math
import re
from array import array
from functools import lru_cache
from itertools import accumulate
from typing import Any, NoReturn

from rankpress.content.decoding.text_files import well_formed
from rankpress.model.messages import because
from rankpress.scoring.checks.base import RuleError
from rankpress.scoring.documents.payload import MalformedError, too_deep
from rankpress.scoring.limits import MAX_DEPTH, PastLimitError

MISSING: Any = object()

_STEP = re.compile(r"""\[(?:(-?\d{1,9})|(\*)|("(?:[^"\\]|\\["\\])*")|'([^']*)')\]|(?:^|\.)([^.\[\]]+)""")
_Step = str | int | None  # None: every item
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'{}[]"'))
_UP_OR_DOWN = bytes.maketrans(b"{[}]", b"\x01\x01\xff\xff")


class JsonPath:
    def __init__(self, source: str, option: str) -> None:
        self.source = source
        self._steps: list[_Step] = []
        position = 1 if source == "$" or source.startswith(("$.", "$[")) else 0
        while position < len(source) or not source:
            step = _STEP.match(source, position)
            if not step:
                raise RuleError(
                    f"“{source}” is not a path into JSON.",
                    'Write it like author.name, items[0].id, items[*].id or ["a.b"].',
                    option,
                )
            index, every, quoted, plain, key = step.groups()
            if index or every:
                self._steps.append(int(index) if index else None)
            else:
                self._steps.append(json.loads(quoted, strict=False) if quoted else key or plain)
            position = step.end()

    def find(self, value: Any) -> Any:
        """The value, or MISSING. A key that is spelled like the whole path comes first."""
        if type(value) is dict and self._steps and self.source in value:
            return value[self.source]
        return _follow(value, self._steps)


json_path = lru_cache(maxsize=4096)(JsonPath)


def _follow(value: Any, steps: list[_Step]) -> Any:
    for position, step in enumerate(steps):
        if type(value) is dict and isinstance(step, str):
            value = value.get(step, MISSING)
        elif type(value) is not list or isinstance(step, str):
            return MISSING
        elif step is None:
            found = [_follow(item, steps[position + 1 :]) for item in value]
            return found if found and not any(item is MISSING for item in found) else MISSING
        else:
            value = value[step] if -len(value) <= step < len(value) else MISSING
    return value


class Spelled(str):
    """A number as it was written."""


def _refuse_constant(name: str) -> NoReturn:
    """NaN or Infinity, which Python reads and JSON does not have."""
    raise MalformedError(because("json.not_a_value", word=name))


def _finite(text: str) -> float:
    if math.isinf(number := float(text)):
        raise ValueError(text)
    return number


_STRICT = json.JSONDecoder(parse_float=_finite, parse_constant=_refuse_constant)
_SPELLING = json.JSONDecoder(parse_float=Spelled, parse_int=Spelled, parse_constant=_refuse_constant)


def depth_of(text: str) -> int:
    """How deep the brackets outside strings nest, found before a recursive parser can overflow on them."""
    data = text.encode(errors="replace")
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = data.translate(_UP_OR_DOWN, _NOT_STRUCTURE).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])
    return max(accumulate(array("b", brackets)), default=0)


def decode(text: str, decoder: json.JSONDecoder) -> Any:
    nests = len(text) > MAX_DEPTH and text.lstrip().startswith(("{", "["))
    could_be_deep = nests and (len(text) > 10_000 or text.count("{") + text.count("[") > MAX_DEPTH)
    if could_be_deep and depth_of(text) > MAX_DEPTH:
        raise too_deep()
    return decoder.decode(text)


def parse_json(text: str, lines_before: int = 0) -> Any:
    """Strictly by RFC 8259."""
    try:
        return decode(text, _STRICT)
    except json.JSONDecodeError as error:
        reason = because(
            "json.invalid", line=lines_before + error.lineno, fault=error.msg.removesuffix(" at")
        )
        raise MalformedError(reason) from None
    except MalformedError:
        raise
    except ValueError:
        raise PastLimitError(because("json.number_limit")) from None


def spelled(text: str) -> Any:
    """Strict JSON with each number as the text that spells it."""
    return decode(text, _SPELLING)


def as_text(value: Any) -> str:
    """A string as it is, and anything else as JSON with a space after each comma and colon."""
    return well_formed(str(value) if isinstance(value, str) else as_json(value))


def as_json(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join([f"{as_json(key)}: {as_json(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_json, value)) + "]"
    return str(value) if isinstance(value, Spelled) else json.dumps(value, ensure_ascii=False)
