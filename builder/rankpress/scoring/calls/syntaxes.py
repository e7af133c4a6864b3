"""The tool calls in a reply, in the syntaxes that models and their servers write. Nothing is run."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any, NamedTuple

from rankpress.model.messages import because
from rankpress.scoring.calls.literals import NAME, STRING, Reader, read_data
from rankpress.scoring.documents.json_answers import bracketed
from rankpress.scoring.limits import MAX_CALL_CHARS, PastLimitError

_NAME_KEYS = ("name", "tool", "tool_name", "function", "function_name", "action", "recipient_name")
_ARGUMENT_KEYS = (
    "arguments",
    "parameters",
    "args",
    "kwargs",
    "input",
    "action_input",
    "tool_input",
    "params",
)
_WRAPPER_KEYS = (
    "tool_calls",
    "tool_uses",
    "function",
    "function_call",
    "functionCall",
    "toolUse",
    "tool_call",
)
_BEGUN_IN_JSON = re.compile(
    rf"""["'](?:{"|".join(_NAME_KEYS)})["']\s*:\s*["'](?P<name>{NAME})["']\s*,\s*["'](?:{"|".join(_ARGUMENT_KEYS)})"""
)

_NAME = r"[A-Za-z_][\w.-]{0,200}"
_NAME_BEFORE_JSON = re.compile(
    rf"""(?: <function=(?P<llama>{_NAME})>
        | to=(?P<harmony>functions\.{_NAME}?)(?:[ ]?json|[ <][^{{\n]{{0,80}})?
        | \[TOOL_CALLS\](?P<mistral>{_NAME})(?:\[CALL_ID\]\w+)?(?:\[ARGS\])?
        | <｜tool▁sep｜>(?P<deepseek>{_NAME})\s*```json
        | <｜tool▁call▁begin｜>(?P<deepseek_v3_1>{_NAME})<｜tool▁sep｜>
        | (?P<kimi>functions\.{_NAME}):\d+\s*<\|tool_call_argument_begin\|>
        | Action:[ ]*(?P<react>{_NAME})\s+Action[ ]Input:(?:\s*```(?:json)?)?
    )\s*\Z""",
    re.VERBOSE,
)
_XML_CALL = re.compile(
    rf"""<function=(?P<qwen>{_NAME})>(?=\s*</?(?:parameter|function))
        | <(?:\w+:)?invoke[ ]name="(?P<anthropic>{_NAME})">
        | <tool_call>(?P<glm>{_NAME})(?=\s*(?:<arg_key>|</tool_call>))""",
    re.VERBOSE,
)
_XML_ARGUMENT = re.compile(
    r'<parameter=([^<>]{1,200})>|<(?:\w+:)?parameter name="([^<>"]{1,200})"[^<>]{0,40}>'
    r"|<arg_key>([^<>]{1,200})</arg_key>\s*<arg_value>"
)
_XML_VALUE_END = re.compile(r"</(?:(?:\w+:)?parameter|arg_value)>")
_GEMMA_CALL = re.compile(rf"(?:>|^)[ \t]*+call:(?P<name>{NAME})(?=\{{)", re.MULTILINE)
_CALL_TAG = re.compile(
    r"""(?: <tool_call>(?:\s*<function=)? | <function= | \[TOOL_CALLS\] | <\|python_tag\|>
          | <\|tool_call> | <start_function_call>
    ) (?!\s*(?:\[\s*\]|</tool_call>))""",
    re.VERBOSE,
)
_TAG = r"</?(?:tool_calls?|TOOLCALL|function_calls?)>|<\|\w+\|>|```\w*+"
_MARKUP = re.compile(rf"{_TAG}|[\s`\[\],;]")
# A call in Python's syntax: at the start of a line or after a tag, or anywhere as the start of a list.
_CODE_START = re.compile(
    rf"""(?: (?P<apart>^|{_TAG}) [ \t`]{{0,200}}+ (?P<list>\[\s*+)? | (?<![\w\]])\[\s*+ )
    (?P<printed>print\((?={NAME}\())? (?={NAME}\()""",
    re.MULTILINE | re.VERBOSE,
)
_NEXT_CALL = re.compile(rf"\s*+[,;]\s*+(?={NAME}\()")
_CODE_END = re.compile(rf"\)?(?:,?\s*+\])?[ \t\r,;]*+(?:{_TAG}|`*+[ \t\r]*+$|\#)", re.MULTILINE)
_PARENTHESES = re.compile(rf"{STRING}|(?P<open>\()|(?P<close>\))", re.VERBOSE | re.DOTALL)
_HAS_NAMES = re.compile(rf"{NAME}\(\s*+\)|[(,]\s*+{NAME}\s*+=(?!=)")
_STATEMENT = re.compile(r"^(?:import |from \S+ import |def |[\w.]+ = )", re.MULTILINE)
_MAX_CODE_TRIES = 200


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any] | None  # None: they cannot be read


class Untyped(str):
    """A value in a syntax that writes strings and numbers alike."""


class Written(NamedTuple):
    """A call with its place in the text."""

    start: int
    end: int
    call: Call


def calls_in(text: str, tools: Collection[str] = ()) -> list[Written]:
    """Those of one syntax. `tools` are the plain names of tools that are known to exist."""
    if len(text) > MAX_CALL_CHARS:
        raise PastLimitError(because("limit.answer_length", limit=MAX_CALL_CHARS))
    syntaxes = [_xml_calls(text), _gemma_calls(text), _python_calls(text, tools), _json_calls(text)]
    found = sorted(
        ((each, rank) for rank, own in enumerate(syntaxes) for each in own), key=lambda e: e[0].start
    )
    # What stands inside a call is one of its arguments, whatever it looks like.
    outer: list[tuple[Written, int]] = []
    for each, rank in found:
        if not outer or each.start >= outer[-1][0].end or each[:2] == outer[-1][0][:2]:
            outer.append((each, rank))
    best = min(((each.call.arguments is None, rank) for each, rank in outer), default=(False, 0))[1]
    calls = [each for each, rank in outer if rank == best]
    # A call that was begun and cannot be read is still a call too many.
    gaps = _gaps(text, [each for each, _ in outer])
    tags = [tag for gap in gaps for tag in _CALL_TAG.finditer(text, *gap)]
    return calls + [Written(*tag.span(), Call("", None)) for tag in tags[len(calls) :][-1:]]


def _gaps(text: str, calls: list[Written]) -> Iterator[tuple[int, int]]:
    return zip([0, *(each.end for each in calls)], [*(each.start for each in calls), len(text)], strict=True)


def plain_name(name: str) -> str:
    """Most APIs allow no dot in a name, so harnesses send an underscore."""
    return name.removeprefix("functions.").removeprefix("default_api.").replace(".", "_")


def call_of(name: str, arguments: Any) -> Call:
    """`arguments` is an object, or its JSON text as OpenAI sends it."""
    if isinstance(arguments, str):
        arguments = read_data(arguments) if arguments.strip() else {}
    elif arguments is None:
        arguments = {}
    return Call(name, arguments if isinstance(arguments, dict) else None)


def calls_in_data(data: Any, listed: bool = False) -> Iterator[Call]:
    if isinstance(data, list):
        for item in data:
            yield from calls_in_data(item, listed=True)
    if not isinstance(data, dict):
        return
    name = next((data[key] for key in _NAME_KEYS if isinstance(data.get(key), str)), None)
    key = next((key for key in _ARGUMENT_KEYS if key in data), None)
    wrapper = next((key for key in _WRAPPER_KEYS if isinstance(data.get(key), dict | list)), None)
    if name is not None and (key or data.keys() <= {*_NAME_KEYS, "id", "type"}):
        yield call_of(name, data[key] if key else {})
    elif wrapper:
        yield from calls_in_data(data[wrapper], listed=True)
    elif len(data) == 1:  # {name: arguments}, as the Berkeley Function Calling Leaderboard records a call
        [(name, arguments)] = data.items()
        is_object_as_text = isinstance(arguments, str) and arguments.startswith("{")
        if is_object_as_text or (listed and isinstance(arguments, dict)):
            yield call_of(name, arguments)


def _json_calls(text: str) -> Iterator[Written]:
    for span in bracketed(text):
        data = read_data(text[span.start : span.end])
        if named := _NAME_BEFORE_JSON.search(text, max(0, span.start - 400), span.start):
            calls = [call_of(next(filter(None, named.groups())), data)]
        elif data is ... and (begun := _BEGUN_IN_JSON.search(text, span.start, span.end)):
            calls = [Call(begun["name"], None)]
        else:
            calls = list(calls_in_data(data))
        yield from (Written(span.start, span.end, call) for call in calls)


def _xml_calls(text: str) -> Iterator[Written]:
    openings = list(_XML_CALL.finditer(text))
    for position, opening in enumerate(openings, 1):
        body = text[opening.end() : openings[position].start() if position < len(openings) else None]
        *closed, rest = _XML_VALUE_END.split(body)
        found = [(argument, each) for each in closed if (argument := _XML_ARGUMENT.search(each))]
        arguments = {
            next(filter(None, a.groups())): Untyped(each[a.end() :].strip("\n")) for a, each in found
        }
        call = Call(next(filter(None, opening.groups())), None if _XML_ARGUMENT.search(rest) else arguments)
        yield Written(opening.start(), opening.end() + len(body) - len(rest), call)


def _gemma_calls(text: str) -> Iterator[Written]:
    for opening in islice(_GEMMA_CALL.finditer(text), _MAX_CODE_TRIES):
        reader = Reader(text, opening.end())
        try:
            arguments = reader.value()
        except ValueError:
            arguments = None
        yield Written(opening.start("name"), reader.position, Call(opening["name"], arguments))


def _python_calls(text: str, tools: Collection[str]) -> list[Written]:
    """[f(a=1), g(b=2)], or a call on lines of its own. A single call inside a sentence is only mentioned.

    Beside other text, cos(x) is a formula and plot(x=1) may be part of a program, unless the tool exists.
    """
    apart: list[Written] = []
    in_sentences: list[Written] = []
    position = 0
    for _ in range(_MAX_CODE_TRIES):
        if not (opening := _CODE_START.search(text, position)):
            break
        calls = [_python_call(text, opening.end())]
        while more := _NEXT_CALL.match(text, calls[-1].end):
            calls.append(_python_call(text, more.end()))
        position = calls[-1].end
        if opening["apart"] is not None and _CODE_END.match(text, position):
            apart += calls
        elif opening["apart"] is None or opening["list"]:
            in_sentences += calls
    found = [each for each in apart or in_sentences if each.call.name != "print"]
    rest = "\n".join(text[start:end] for start, end in _gaps(text, found))
    if not _MARKUP.sub("", rest):
        return found
    known = {each.start for each in found if plain_name(each.call.name) in tools}
    if _STATEMENT.search(rest) and not known:
        return []
    return [each for each in found if each.start in known or _HAS_NAMES.search(text, each.start, each.end)]


def _python_call(text: str, start: int) -> Written:
    reader = Reader(text, start)
    try:
        name, positional, named = reader.invocation()
    except ValueError:
        opening = text.index("(", start)
        return Written(start, _closing(text, opening), Call(text[start:opening], None))
    # Without the tool's signature, an argument that has no name cannot be told what it is for.
    arguments = {f"#{at}": value for at, value in enumerate(positional, 1)} | named
    return Written(start, reader.position, Call(name, arguments))


def _closing(text: str, opening: int) -> int:
    """Where the parenthesis closes, or the end of the text."""
    depth = 0
    for token in _PARENTHESES.finditer(text, opening):
        depth += bool(token["open"]) - bool(token["close"])
        if not depth:
            return token.end()
    return len(text)
