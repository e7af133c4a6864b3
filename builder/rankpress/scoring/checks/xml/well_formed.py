"""Well-formed XML, with the right root element in the right namespace."""

from typing import Annotated

from pydantic import StringConstraints

from rankpress.model.board import Test
from rankpress.model.messages import Message, because
from rankpress.scoring.checks.base import Checker, Context, Finding
from rankpress.scoring.documents.document import Validator
from rankpress.scoring.xml.xml_parsing import XmlDocument, xml_reader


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
            passed = because("xml.right_root")
        else:
            passed = because("xml.well_formed")

        def assess(document: XmlDocument, test: Test) -> Finding:
            namespace, _, name = str(document.value.tag).removeprefix("{").rpartition("}")
            if root and name != root:
                line = document.line(document.value.sourceline)
                reason = because("xml.wrong_root", line=line, name=name, root=root)
                return document.found(0, reason)
            if self.namespace is not None and namespace != self.namespace:
                line = document.line(document.value.sourceline)
                return document.found(0, _wrong_namespace(line, namespace, self.namespace))
            return document.found(1, passed)

        return xml_reader(context).checker(assess)


def _wrong_namespace(line: int, actual: str, expected: str) -> Message:
    if not actual:
        return because("xml.missing_namespace", line=line, expected=expected)
    if not expected:
        return because("xml.unwanted_namespace", line=line, actual=actual)
    return because(
        "xml.wrong_namespace",
        line=line,
        actual=actual,
        expected=expected,
    )
