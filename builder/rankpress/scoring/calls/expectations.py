"""The calls that a test expects, read from its reference. docs/checks.md shows the forms."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from rankpress.model.messages import clip
from rankpress.scoring.calls.literals import read_data
from rankpress.scoring.calls.syntaxes import Call, calls_in, calls_in_data, plain_name
from rankpress.scoring.checks.base import RuleError
from rankpress.scoring.limits import PastLimitError

_COUNTER = re.compile(r"[_ ]\d+\Z")


class OneOf(NamedTuple):
    options: tuple[Any, ...]


class Members(NamedTuple):
    """An object, such as a call's arguments. An optional member that has no value may be anything."""

    values: dict[str, Any]
    optional: frozenset[str] = frozenset()


class Expected(NamedTuple):
    name: str
    arguments: Members
    other_name: str = ""  # in BFCL's form, f_2 is either a function or the second call of f
    loose: bool = False  # in BFCL's form, strings are compared as BFCL compares them

    @property
    def names(self) -> set[str]:
        return {plain_name(name) for name in (self.name, self.other_name) if name}


@lru_cache(maxsize=1 << 14)
def expectations(references: tuple[str, ...]) -> list[list[Expected]]:
    """The acceptable lists of calls. Several objects are the calls of one list; several lists are choices."""
    if not references:
        raise RuleError(
            "the tool_calls check needs the expected calls.",
            'Add expected, such as {"name": "add", "arguments": {"n": 2}}, or the text "[]" for no call.',
        )
    try:
        each = [_calls_of(reference) for reference in references]
    except PastLimitError as error:
        raise RuleError(f"expected is too large. {error.reason.worded()}", "Shorten it.") from None
    if any(reference.lstrip().startswith("[") for reference in references):
        return each
    return [[call for calls in each for call in calls]]


def _calls_of(reference: str) -> list[Expected]:
    data = read_data(reference)
    if not isinstance(data, dict | list):
        found = [_literally(each.call) for each in calls_in(reference)] or [None]
    else:
        found = [call for item in (data if isinstance(data, list) else [data]) for call in _of_object(item)]
    if not all(found):
        raise RuleError(
            f"expected is “{clip(reference, 60)}”, which is not a tool call or a list of them.",
            'Write each call as {"name": "add", "arguments": {"n": 2}}.',
        )
    return [call for call in found if call]


def _of_object(item: Any) -> list[Expected | None]:
    if not isinstance(item, dict) or not item:
        return [None]
    if all(map(_lists_options, item.values())):
        numbered = len(item) > 1
        return [
            Expected(_COUNTER.sub("", name) if numbered else name, _with_options(arguments), name, loose=True)
            for name, arguments in item.items()
        ]
    optional = item.get("optional", [])
    names = frozenset(map(str, optional if isinstance(optional, list) else [optional]))
    call = {key: value for key, value in item.items() if key != "optional"}
    return [_literally(each, names) for each in calls_in_data(call, listed=True)] or [None]


def _literally(call: Call, optional: frozenset[str] = frozenset()) -> Expected | None:
    if call.arguments is None:
        return None
    return Expected(call.name, Members({key: _stated(v) for key, v in call.arguments.items()}, optional))


def _stated(value: Any) -> Any:
    match value:
        case {"one_of": list(options)} if len(value) == 1:
            return OneOf(tuple(map(_stated, options)))
        case dict():
            return Members({key: _stated(each) for key, each in value.items()})
        case list():
            return [_stated(each) for each in value]
    return value


def _lists_options(value: Any) -> bool:
    """The form of the Berkeley Function Calling Leaderboard: each member lists its possible values."""
    return isinstance(value, dict) and all(isinstance(options, list) for options in value.values())


def _with_options(members: dict[str, list[Any]]) -> Members:
    values = {key: OneOf(tuple(map(_option, options))) for key, options in members.items()}
    return Members(values, frozenset(key for key, options in members.items() if "" in options))


def _option(value: Any) -> Any:
    if _lists_options(value):
        return _with_options(value)
    return [_option(each) for each in value] if isinstance(value, list) else _stated(value)
