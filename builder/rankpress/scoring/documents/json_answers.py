"""Where JSON is in an answer, and one field of it, read leniently."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from rankpress.model.messages import because
from rankpress.scoring.checks.base import Finding, last_span
from rankpress.scoring.documents import json_values
from rankpress.scoring.documents.json_values import MISSING, JsonPath, Spelled, as_json, as_text
from rankpress.scoring.documents.payload import Span, Syntax, answering, refuse_oversize, too_deep
from rankpress.scoring.limits import MAX_DEPTH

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
_LENIENT = json.JSONDecoder(strict=False, parse_float=Spelled, parse_int=Spelled, parse_constant=Spelled)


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


JSON = Syntax(re.compile(r".*json.*"), _OPENER, _wholes, lambda text: text[:1], re.compile(r'[\s\d"{\[tfn-]'))


def extract_field(field: str, text: str) -> Finding:
    """The field of the last complete object that has it."""
    refuse_oversize(text)
    path = json_values.json_path(field, "json")
    try:
        found, bare, holder = path.find(json_values.spelled(text)), True, text
    except ValueError:
        parts = (text[span.start : span.end] for span in bracketed(text))
        readings = [(part, _read_leniently(path, part)) for part in parts]
        values = {part: value for part, value in readings if value is not MISSING}
        having = [part for part, _ in readings if part in values]
        chosen = answering(text, having, lambda part: as_json(values[part]))
        holder = chosen[-1] if chosen else ""
        found, bare = values.get(holder, MISSING), False
    if found is MISSING:
        return Finding(0, because("extract.no_json_field", field=field), bare=False)
    meant = _LATEX.sub(lambda control: json.dumps(control[0])[1:-1], as_text(found))
    reason, span = because("extract.json_found", field=field), _value_span(field, meant, holder, text)
    return Finding(1, reason, meant, bare, json_number=isinstance(found, Spelled), span=span)


def _value_span(field: str, value: str, holder: str, text: str) -> tuple[int, int]:
    """Where the value is written after its key. If it has none, as in a list, the whole object."""
    whole = last_span(holder, text) or (0, len(text))
    members = list(_member(field).finditer(text, *whole))
    same = [member for member in members if member["value"] in (value, f'"{value}"')]
    if not (member := next(reversed(same or members), None)):
        return whole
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
        return path.find(json_values.decode(text, _LENIENT))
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
    if json_values.depth_of(text[start:]) > MAX_DEPTH:
        raise too_deep()
    if word := _PYTHON_WORD.match(text, start):
        return word[1]
    try:
        value, end = _LENIENT.raw_decode(text, start)
    except ValueError:
        return MISSING
    return value if _MEMBER_ENDS.match(text, end) else MISSING
