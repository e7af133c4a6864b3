"""The tool calls that the model makes are the expected ones: no fewer, no more, with the right arguments."""

import json
import re
from collections.abc import Sequence
from typing import Any, Literal

from rankpress.content.decoding.text_files import well_formed
from rankpress.model.board import Test
from rankpress.model.conversations import final_tool_calls
from rankpress.model.messages import Message, because, clip
from rankpress.scoring.calls.expectations import Expected, Members, OneOf, expectations
from rankpress.scoring.calls.literals import read_data
from rankpress.scoring.calls.syntaxes import Call, Untyped, call_of, calls_in, plain_name
from rankpress.scoring.checks.base import Answer, Check, Checker, Context, Finding, Stage

_SHOWN_CALLS = 20
_BFCL_AS_CODE = re.compile(r"(?<![a-z])java(?:script)?[_-]\d+\Z")  # the ids of its Java and JavaScript tests
# Spaces and punctuation, but neither a decimal point nor a number's sign.
_SLIGHT = re.compile(r"[ ,/_*^]|(?<!\d)\.|\.(?!\d)|(?<=[^\s,(\[])-|-(?!\d)")


class ToolCallsCheck(Check):
    stage = Stage.VALUE

    ordered: bool = False
    """The calls must come in the expected order."""
    strings: Literal["exact", "loose"] | None = None
    """loose ignores case, spaces and punctuation. Default: exact, but loose in BFCL's form."""
    values: Literal["typed", "code"] | None = None
    """code reads a string such as "5L" as the value that it spells. Default: typed, but code on java_N."""

    def admit(self, test: Test, language: str) -> None:
        expectations(test.expected)

    def prepare(self, context: Context) -> Checker:
        loose = None if self.strings is None else self.strings == "loose"

        def check(answer: Answer, test: Test) -> Finding:
            sent = [
                call_of(call["name"], call["arguments"]) for call in final_tool_calls(answer.run.messages)
            ]
            choices = expectations(test.expected)
            tools = {name for choice in choices for each in choice for name in each.names}
            found = [] if sent else calls_in(answer.text, tools)
            calls = sent or [each.call for each in found]
            shown = ", ".join(map(_written, calls[:_SHOWN_CALLS])) or None
            span = (min(each.start for each in found), max(each.end for each in found)) if found else None
            if self.values == "code" or (self.values is None and _BFCL_AS_CODE.search(test.id)):
                calls = list(map(_as_code, calls))
            faults = [_difference(calls, each, self.ordered, loose) for each in choices]
            if all(faults) and faults[0]:
                return Finding(0, faults[0], shown, span=span)
            reason = because("calls.right" if calls else "calls.right_none")
            return Finding(1, reason, shown, match="exact", span=span)

        return check


def _as_code(call: Call) -> Call:
    given = (call.arguments or {}).items()
    arguments = {name: Untyped(value) if isinstance(value, str) else value for name, value in given}
    return call._replace(arguments=call.arguments and arguments)


def _difference(
    calls: Sequence[Call], expected: Sequence[Expected], ordered: bool, loose: bool | None
) -> Message | None:
    """The first one. `loose` is None where the form of the reference decides how strings are compared."""
    if not calls and expected:
        return because("calls.none", expected=", ".join(each.name for each in expected))
    if broken := next((call for call in calls if call.arguments is None), None):
        name = broken.name
        return because("calls.bad_arguments", name=name) if name else because("calls.unreadable")
    if len(calls) != len(expected):
        return because("calls.count", found=len(calls), expected=len(expected))
    faults = [
        [_fault(call, each, each.loose if loose is None else loose) for each in expected] for call in calls
    ]
    partners = _partners([[at for at, fault in enumerate(row) if fault is None] for row in faults])
    if len(partners) == len(calls):
        in_order = all(faults[at][at] is None for at in range(len(calls)))
        return None if in_order or not ordered else because("calls.order")
    unmatched = next(at for at in range(len(calls)) if at not in partners.values())
    free = [at for at in range(len(expected)) if at not in partners]
    # Explain it by the expected call that it is most likely meant to be.
    meant = min(free, key=lambda at: (not _same_name(calls[unmatched], expected[at]), at != unmatched))
    return faults[unmatched][meant]


def _written(call: Call) -> str:
    arguments = (
        "…" if call.arguments is None else ", ".join(f"{k}={_shown(v)}" for k, v in call.arguments.items())
    )
    return well_formed(f"{call.name}({arguments})")


def _partners(fitting: list[list[int]]) -> dict[int, int]:
    """A call of its own for as many expected calls as possible. The first fit may not be the best."""
    partners: dict[int, int] = {}

    def place(call: int, tried: set[int]) -> bool:
        for wanted in sorted(fitting[call], key=partners.__contains__):
            if wanted not in tried:
                tried.add(wanted)
                if wanted not in partners or place(partners[wanted], tried):
                    partners[wanted] = call
                    return True
        return False

    for call in range(len(fitting)):
        place(call, set())
    return partners


def _same_name(call: Call, expected: Expected) -> bool:
    return plain_name(call.name) in expected.names


def _fault(call: Call, expected: Expected, loose: bool) -> Message | None:
    name, given, wanted = well_formed(call.name), call.arguments or {}, expected.arguments
    if not _same_name(call, expected):
        return because("calls.wrong_name", found=name, expected=expected.name)
    if (key := _differing(given, wanted, loose)) is None:
        return None
    if key not in given:
        return because("calls.missing_argument", name=name, argument=key)
    if key not in wanted.values:
        return because("calls.extra_argument", name=name, argument=well_formed(key))
    found, right = clip(_shown(given[key]), 120), clip(_shown(wanted.values[key]), 120)
    return because("calls.wrong_value", name=name, argument=key, found=found, expected=right)


def _differing(given: dict[str, Any], wanted: Members, loose: bool) -> str | None:
    for key in wanted.values:
        if key not in given and key not in wanted.optional:
            return key
    for key, value in given.items():
        # With a strict schema a model must give every argument, and says null for those that it leaves out.
        if key in wanted.optional and (value is None or key not in wanted.values):
            continue
        if key not in wanted.values or not _fits(value, wanted.values[key], loose):
            return key
    return None


def _fits(value: Any, wanted: Any, loose: bool) -> bool:
    if isinstance(wanted, OneOf):
        return any(_fits(value, option, loose) for option in wanted.options)
    if isinstance(wanted, str):
        if loose and isinstance(value, Untyped) and value[:1] + value[-1:] in ('""', "''"):
            return _fits(str(value), wanted, loose) or _fits(value[1:-1], wanted, loose)
        return isinstance(value, str) and (_loosely(value) == _loosely(wanted) if loose else value == wanted)
    if isinstance(value, Untyped):
        value = read_data(value)
    if isinstance(wanted, Members):
        return isinstance(value, dict) and _differing(value, wanted, loose) is None
    if isinstance(wanted, list):
        same_length = isinstance(value, list) and len(value) == len(wanted)
        return same_length and all(_fits(item, each, loose) for item, each in zip(value, wanted, strict=True))
    return bool(value == wanted) and isinstance(value, bool) == isinstance(wanted, bool)


def _loosely(text: str) -> str:
    return _SLIGHT.sub("", text).casefold().replace("'", '"')


def _shown(value: Any) -> str:
    if isinstance(value, OneOf):
        return " | ".join(map(_shown, [each for each in value.options if each != ""] or value.options))
    if isinstance(value, Members | dict):
        members = value if isinstance(value, dict) else value.values
        return "{" + ", ".join([f"{_shown(key)}: {_shown(each)}" for key, each in members.items()]) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_shown, value)) + "]"
    return well_formed(json.dumps(value, ensure_ascii=False))
