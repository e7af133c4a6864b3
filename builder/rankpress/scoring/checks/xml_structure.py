"""The checks on what an XML document holds: its root, and what XPaths find in it."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from rankpress.model.board import Test
from rankpress.model.messages import because
from rankpress.model.schema import Texts
from rankpress.scoring.checks.base import Answer, Check, Checker, Context, Finding, Stage
from rankpress.scoring.documents.containment import contained
from rankpress.scoring.documents.document import Document, Validator
from rankpress.scoring.documents.requirements import Miss, same_number, same_text, share_met, wanted
from rankpress.scoring.documents.xml_parsing import XmlDocument, xml_reader
from rankpress.scoring.documents.xpath_engines import (
    Version,
    XPath,
    line_of,
    readable,
    risk_of,
    text_of,
    version_of,
)

_Name = Annotated[str, StringConstraints(min_length=1)]


class XmlCheck(Validator):
    """Well-formed XML, with the right root element in the right namespace."""

    uses = ("lxml",)

    root: _Name | None = None
    """The name of the root element. Its prefix does not matter."""
    namespace: str | None = None
    """The namespace of the root element; "" for none. By default any will do."""

    def prepare(self, context: Context) -> Checker:
        root, expected = self.root and self.root.rpartition(":")[2], self.namespace
        passed = because("xml.right_root" if root or expected is not None else "xml.well_formed")

        def assess(document: XmlDocument, test: Test) -> Finding:
            actual, _, name = str(document.value.tag).removeprefix("{").rpartition("}")
            is_named_right = not root or name == root
            if is_named_right and expected in (None, actual):
                return document.found(1, passed)
            line = document.line(document.value.sourceline)
            if not is_named_right:
                reason = because("xml.wrong_root", line=line, name=name, root=root)
            elif not actual:
                reason = because("xml.missing_namespace", line=line, expected=expected)
            elif not expected:
                reason = because("xml.unwanted_namespace", line=line, actual=actual)
            else:
                reason = because("xml.wrong_namespace", line=line, actual=actual, expected=expected)
            return document.found(0, reason)

        return xml_reader(context).checker(assess)


class XPathCheck(Check):
    """The share of required structures that an XML answer has, and of the test's values that it repeats."""

    stage = Stage.STRUCTURE

    required: Texts = ()
    """XPath expressions that must find something, or be true."""
    values: dict[str, str] = Field(default_factory=dict)
    """The name of a value of the test (or expected), then the XPath whose first result must equal it."""
    namespaces: dict[_Name, _Name] = Field(default_factory=dict)
    """Prefix, then namespace. They hold for all the XPaths of the rule."""
    version: Annotated[Version, BeforeValidator(str)] | None = None
    """By default 1.0, which is much faster, and 3.1 for each expression that needs it."""
    ignore_case: bool = False

    @model_validator(mode="after")
    def _has_paths(self) -> Self:
        if not (self.required or self.values):
            raise ValueError("the check has no XPath.\nList some under required or values.")
        return self

    @property
    def _sources(self) -> list[str]:
        return [*self.required, *self.values.values()]

    def libraries(self) -> tuple[str, ...]:
        return ("lxml",) if version_of(self._sources, self.version) == "1.0" else ("lxml", "elementpath")

    def admit(self, test: Test, language: str) -> None:
        for name in self.values:
            wanted(test, name)

    def prepare(self, context: Context) -> Checker:
        return contained(self._compile, context, risk_of(self._sources, self.version))

    def _compile(self, context: Context) -> Checker:
        namespaces = _namespaces_of(context) | self.namespaces
        required = [XPath(source, namespaces, self.version, "required") for source in self.required]
        values = {name: XPath(path, namespaces, self.version, "values") for name, path in self.values.items()}
        total = len(required) + len(values)
        passed = because("xpath.right") if values else because("structures.complete")

        def assess(document: XmlDocument, test: Test) -> Finding:
            root = document.value
            misses = [
                Miss(path.source, document.line(path.nearest_line(root)))
                for path in required
                if not path.holds(root)
            ]
            for name, path in values.items():
                acceptable, items = wanted(test, name), path.items(root)
                if not items:
                    misses.append(Miss(name, document.line(path.nearest_line(root))))
                elif not any(self._same(items[0], expected) for expected in acceptable):
                    line = line_of(items[0])
                    misses.append(Miss(name, line and document.line(line), text_of(items[0]), acceptable[0]))
            return share_met(document, misses, total, passed)

        return xml_reader(context).checker(assess)

    def _same(self, item: Any, expected: str) -> bool:
        if type(item) in (int, float, Decimal):
            return same_number(item, expected) or same_number(Decimal(text_of(item)), expected)
        return same_text(text_of(item), expected, self.ignore_case)


def _namespaces_of(context: Context) -> dict[str, str]:
    declared = (check.namespaces for check in context.checks if isinstance(check, XPathCheck))
    return {prefix: uri for namespaces in declared for prefix, uri in namespaces.items()}


def xml_selector(source: str, context: Context) -> Callable[[Answer], str | None]:
    return contained(partial(_selector, source), context, risk_of([source], None))


def _selector(source: str, context: Context) -> Callable[[Answer], str | None]:
    path, read = XPath(source, _namespaces_of(context), None, "select"), xml_reader(context)

    def select(answer: Answer) -> str | None:
        document = read(answer)
        items = path.items(document.value) if isinstance(document, Document) else []
        return "\n\n".join(filter(None, map(readable, items))) or None

    return select
