"""JSON in an answer, strict for the checks and lenient for one field of a reply, and paths into it."""

import json
import re
from array import array
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, islice
from typing import Any, NoReturn

from rankpress.content.decoding.text_files import well_formed
from rankpress.model.messages import because
from rankpress.scoring.checks.base import Finding, RuleError
from rankpress.scoring.documents.payload import Span, Syntax, answering, refuse_oversize, too_deep
from rankpress.scoring.limits import MAX_DEPTH

MISSING: Any = object()

_STEP = re.compile(r"""\[(?:(-?\d{1,9})|(\*)|("(?:[^"\\]|\\["\\])*")|'([^']*)')\]|(?:^|\.)([^.\[\]]+)""")
_Step = str | int | None  # None: every item
_SCALAR = r"(?:-?\d[\d.eE+-]*+|true|false|null)\s*+"
# A bracket that opens data, valid or not, unlike the ones in "[0, 1)" or "{name}".
_OPENER = re.compile(
    r"""\{(?=[ \t\r]*+\n|\s*+(?:["'{}]|/[/*]|[\w$-]++\s*+:|\Z))|\A\{|\A\[(?=\s*+[\d-])"""
    rf"""|\[(?=\s*+(?>(?:{_SCALAR},\s*+)*)(?:["'{{\[\]]|/[/*]|(?:{_SCALAR})?(?:\]|\Z)))"""
)
_STRING = r'"(?>(?:[^"\\]++|\\.)*)"?'
_TOKEN = re.compile(rf"{_STRING}|([{{\[]++)|([}}\]])", re.DOTALL)
_GOES_ON = re.compile(r"""\s*+(?:[{}\]]|\[\s*+["{\[]|,\s*+["'{\[])""")
_NEW_OBJECT = re.compile(r'\{\s*+"[^"\n]{1,200}+"\s*+:')
_NOT_A_RESTART = re.compile(
    r"""(?: (?: "\s*+: | [\[}] | [}\]]\s*+, ) \s*+  # a value inside the unclosed one
          | , (?: [ ]*+ | \s*?\n[ \t]++ )
          | \b(?i: like | example | instance | such[ ]as | e\.g | beispiel )\b
            [^\n{}]{0,60}+ \s*+ (?:```\w*+\s*+)?
        )\Z""",
    re.VERBOSE,
)
_STRING_ENDS = re.compile(r'[\s`]*+"\s*+[,}\]]')
_MAX_RESTARTS = 5
_KEY_BEFORE = re.compile(r'(?<!\w )"[^"\n]*+"\s*+:\s*+\Z')
# A footnote, a box to tick or a line of YAML, unless it is set off as an answer.
_SLIGHT = re.compile(r"\[ ?\d{0,3}\]")
_SETS_OFF = re.compile(r"(?:^|\b(?:is|ist|[A-Z]\w*+:)|\w \w++:|[`*])[ \t]*+\Z", re.MULTILINE)
# JSON reads \frac as a form feed and "rac", which no model means.
_LATEX = re.compile(r"\f(?=rac[{\d])|\x08(?=oxed\{)|\t(?=ext\w{0,2}\{|imes\b|frac[{\d])")
_ESCAPE = re.compile(r"""(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\(')|\\""")
_MEMBER_ENDS = re.compile(r'\s*+(?:,\s*+"|,?\s*+\})')
_PYTHON_WORD = re.compile(r"(True|False|None)\s*+[,}]")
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


class _Spelled(str):
    """A number as it was written."""


class NotANumberError(ValueError):
    """NaN or Infinity, which Python reads and JSON does not have."""


def refuse_constant(name: str) -> NoReturn:
    raise NotANumberError(name)


_LENIENT = json.JSONDecoder(strict=False, parse_float=_Spelled, parse_int=_Spelled, parse_constant=_Spelled)
_SPELLING = json.JSONDecoder(parse_float=_Spelled, parse_int=_Spelled, parse_constant=refuse_constant)


def depth_of(text: str) -> int:
    """How deep the brackets outside strings nest, found before a recursive parser can overflow on them."""
    data = text.encode(errors="replace")
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = data.translate(_UP_OR_DOWN, _NOT_STRUCTURE).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])
    return max(accumulate(array("b", brackets)), default=0)


def _could_be_deep(text: str) -> bool:
    nests = text.lstrip().startswith(("{", "["))
    return nests and (len(text) > 10_000 or text.count("{") + text.count("[") > MAX_DEPTH)


def decode(text: str, decoder: json.JSONDecoder) -> Any:
    if len(text) > MAX_DEPTH and _could_be_deep(text) and depth_of(text) > MAX_DEPTH:
        raise too_deep()
    return decoder.decode(text)


def spelled(text: str) -> Any:
    """Strict JSON with each number as the text that spells it."""
    return decode(text, _SPELLING)


def as_text(value: Any) -> str:
    """A string as it is, and anything else as JSON with a space after each comma and colon."""
    return well_formed(str(value) if isinstance(value, str) else _written(value))


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join([f"{_written(key)}: {_written(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_written, value)) + "]"
    return str(value) if isinstance(value, _Spelled) else json.dumps(value, ensure_ascii=False)


def bracketed(text: str) -> Iterator[Span]:
    """The outermost objects and arrays, valid or not, but for an attempt that is abandoned for a new one."""
    position, restarts = 0, 0
    while opener := _OPENER.search(text, position):
        start = opener.start()
        if (end := _end_of(text, start)) is not None:
            yield Span(start, position := end)
            continue
        restarts += 1
        if restarts > _MAX_RESTARTS or (restart := _restart(text, start)) is None:
            yield Span(start, len(text), closed=False)
            return
        position = restart


def _end_of(text: str, start: int) -> int | None:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += len(token[1]) if token[1] else -1 if token[2] else 0
        if not depth:
            return token.end()
    return None


def _restart(text: str, abandoned: int) -> int | None:
    """Where a new object begins after one that never closes. Nested values and examples do not count."""
    candidates = (key.start() for key in _NEW_OBJECT.finditer(text, abandoned + 1))
    apart = (start for start in candidates if not _NOT_A_RESTART.search(text, max(0, start - 200), start))
    for start in islice(apart, _MAX_RESTARTS):
        end = _end_of(text, start)
        if end is None or _GOES_ON.match(text, end) or _STRING_ENDS.match(text, end):
            continue
        if text[start - 1] == "\n" or not text[end : end + 200].strip("` \r\n"):
            return start
    return None


def _wholes(text: str) -> Iterator[Span]:
    """A value that follows a key, or that more JSON follows, is a piece of something broken."""
    position = 0
    for span in bracketed(text):
        key = _KEY_BEFORE.search(text, max(position, span.start - 200), span.start)
        if key or _GOES_ON.match(text, span.end):
            yield Span(key.start() if key else span.start, len(text), closed=False)
            return
        position = span.end
        slight = _SLIGHT.fullmatch(text, span.start, span.end)
        if not slight or _SETS_OFF.search(text, max(0, span.start - 40), span.start):
            yield span


JSON = Syntax(re.compile(r".*json.*"), _OPENER, _wholes, lambda text: text[:1])


def extract_field(field: str, text: str) -> Finding:
    """The field of the last complete object that has it."""
    refuse_oversize(text)
    path = json_path(field, "json")
    try:
        found, bare, holder = path.find(spelled(text)), True, text
    except ValueError:
        parts = (text[span.start : span.end] for span in bracketed(text))
        readings = [(part, _read_leniently(path, part)) for part in parts]
        values = {part: value for part, value in readings if value is not MISSING}
        having = [part for part, _ in readings if part in values]
        chosen = answering(text, having, lambda part: _written(values[part]))
        holder = chosen[-1] if chosen else ""
        found, bare = values.get(holder, MISSING), False
    if found is MISSING:
        reason = because("extract.no_json_field", field=field)
        return Finding(0, reason, bare=False)
    meant = _LATEX.sub(lambda control: json.dumps(control[0])[1:-1], as_text(found))
    reason, span = because("extract.json_found", field=field), _value_span(field, meant, holder, text)
    return Finding(1, reason, meant, bare, json_number=isinstance(found, _Spelled), span=span)


def _value_span(field: str, value: str, holder: str, text: str) -> tuple[int, int]:
    """Where the value is written after its key. If it has none, as in a list, the whole object."""
    start = text.rfind(holder)
    members = list(_member(field).finditer(text, start, start + len(holder)))
    same = [member for member in members if member["value"] in (value, f'"{value}"')]
    if not (member := next(reversed(same or members), None)):
        return start, start + len(holder)
    first, last = member.span("value")
    if member["value"] in "[{":
        return first, _end_of(text, first) or last
    return (first + 1, last - 1) if member["value"].startswith('"') else (first, last)


@cache
def _member(field: str) -> re.Pattern[str]:
    key = re.escape(field.rpartition(".")[2])
    return re.compile(rf'"{key}"\s*+:\s*+(?P<value>{_STRING}|[\[{{]|[\w.+-]++)', re.DOTALL)


def _read_leniently(path: JsonPath, text: str) -> Any:
    if "\\" in text:  # a backslash that JSON does not know, as in \d or \(, is meant as it stands
        text = _ESCAPE.sub(lambda escape: escape[1] or escape[2] or "\\\\", text)
    try:
        return path.find(decode(text, _LENIENT))
    except ValueError:
        return _intact_member(path.source, text)


def _intact_member(field: str, text: str) -> Any:
    """The field of an object that is closed but has an error elsewhere, such as a quote in its reasoning."""
    depth, start = 0, None
    for token in re.finditer(rf'[{{}}]|"{re.escape(field)}"\s*+:\s*+', text):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            break
        if depth == 1 and token[0].startswith('"'):
            start = token.end()
    if depth or start is None or not text.startswith("{"):
        return MISSING
    if depth_of(text[start:]) > MAX_DEPTH:
        raise too_deep()
    if word := _PYTHON_WORD.match(text, start):
        return word[1]
    try:
        value, end = _LENIENT.raw_decode(text, start)
    except ValueError:
        return MISSING
    return value if _MEMBER_ENDS.match(text, end) else MISSING
