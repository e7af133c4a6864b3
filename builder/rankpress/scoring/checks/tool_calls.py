"""The tool calls that the model makes are the expected ones: no fewer, no more, with the right arguments."""

import re
from typing import Literal

from rankpress.model.board import Test
from rankpress.model.conversations import final_tool_calls
from rankpress.model.messages import because
from rankpress.scoring.calls.expectations import expectations
from rankpress.scoring.calls.matching import difference, written
from rankpress.scoring.calls.syntaxes import Call, Untyped, call_of, calls_in
from rankpress.scoring.checks.base import Answer, Check, Checker, Context, Finding, Stage

_SHOWN_CALLS = 20
_BFCL_AS_CODE = re.compile(r"(?<![a-z])java(?:script)?[_-]\d+\Z")  # the ids of its Java and JavaScript tests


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
            shown = ", ".join(map(written, calls[:_SHOWN_CALLS])) or None
            span = (min(each.start for each in found), max(each.end for each in found)) if found else None
            if self.values == "code" or (self.values is None and _BFCL_AS_CODE.search(test.id)):
                calls = list(map(_as_code, calls))
            faults = [difference(calls, each, self.ordered, loose) for each in choices]
            if all(faults) and faults[0]:
                return Finding(0, faults[0], shown, span=span)
            reason = because("calls.right" if calls else "calls.right_none")
            return Finding(1, reason, shown, match="exact", span=span)

        return check


def _as_code(call: Call) -> Call:
    given = (call.arguments or {}).items()
    arguments = {name: Untyped(value) if isinstance(value, str) else value for name, value in given}
    return call._replace(arguments=call.arguments and arguments)
