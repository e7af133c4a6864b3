"""Well-formed XML, with the right root element in the right namespace."""

from typing import Annotated

from pydantic import StringConstraints

from rankpress.model.board import Test
from rankpress.model.messages import Message, say
from rankpress.scoring.checks.base import Checker, Context, Finding
from rankpress.scoring.documents.options import Validator
from rankpress.scoring.documents.xml_parsing import XmlDocument, xml_reader


class XmlCheck(Validator):
    root: Annotated[str, StringConstraints(min_length=1)] | None = None
    """The name of the root element. Its prefix does not matter."""
    namespace: str | None = None
    """The namespace of the root element; "" for none. By default any will do."""

    def libraries(self) -> tuple[str, ...]:
        return ("lxml",)

    def prepare(self, context: Context) -> Checker:
        root = self.root and self.root.rpartition(":")[2]
        if root or self.namespace is not None:
            passed = say("The XML is well-formed and has the right root element.")
        else:
            passed = say("The XML is well-formed.")

        def assess(document: XmlDocument, test: Test) -> Finding:
            namespace, _, name = str(document.value.tag).removeprefix("{").rpartition("}")
            if root and name != root:
                line = document.line(document.value.sourceline)
                reason = say("Line {line}: the root is {name}, not {root}.", line=line, name=name, root=root)
                return document.found(0, reason)
            if self.namespace is not None and namespace != self.namespace:
                line = document.line(document.value.sourceline)
                return document.found(0, _wrong_namespace(line, namespace, self.namespace))
            return document.found(1, passed)

        return xml_reader(context).checker(assess)


def _wrong_namespace(line: int, actual: str, expected: str) -> Message:
    if not actual:
        return say("Line {line}: the root lacks the namespace {expected}.", line=line, expected=expected)
    if not expected:
        return say("Line {line}: the root must not be in the namespace {actual}.", line=line, actual=actual)
    return say(
        "Line {line}: the root is in the namespace {actual}, not {expected}.",
        line=line,
        actual=actual,
        expected=expected,
    )
