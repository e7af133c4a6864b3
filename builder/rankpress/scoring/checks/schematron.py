"""Validity by ISO Schematron: XSLT 1 and EXSLT on libxslt, and XSLT 2 or 3 on Saxon."""

import re
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any, Literal

from lxml import etree

from rankpress.model.board import Test
from rankpress.model.messages import because
from rankpress.scoring.checks.base import Checker, Context, Finding
from rankpress.scoring.checks.xml_validity import DtdCheck
from rankpress.scoring.documents.containment import contained
from rankpress.scoring.documents.document import SchemaCheck, require_extra
from rankpress.scoring.documents.includes import Files
from rankpress.scoring.documents.payload import MalformedError
from rankpress.scoring.documents.schematron_schema import Schema
from rankpress.scoring.documents.schematron_xslt import stylesheet
from rankpress.scoring.documents.xml_parsing import (
    VALID,
    DtdResolver,
    XmlDocument,
    invalid,
    schema_tree,
    xml_reader,
)

_VERSIONS = {
    **dict.fromkeys(("xslt", "xslt1", "exslt", "xpath"), "1.0"),
    **dict.fromkeys(("xslt2", "xpath2", "xslt3", "xpath3", "xpath31"), "3.0"),
}
_Transform = Callable[[etree._Element], etree._Element]


class SchematronCheck(SchemaCheck):
    heavy = True

    phase: str | None = None
    """The phase to run. By default the schema's defaultPhase, or else all patterns."""
    warnings: Literal["ignore", "fail"] = "ignore"
    """Whether an assertion with the role warning or info fails the check."""

    def load(self, files: Files) -> Schema:
        return Schema(files, self.file)

    def libraries(self) -> tuple[str, ...]:
        return ("lxml", "saxonche") if find_spec("saxonche") else ("lxml",)

    def prepare(self, context: Context) -> Checker:
        schema = Schema(Files(context.folder), self.file)
        if schema.binding not in _VERSIONS:
            raise schema.broken(f"its queryBinding is {schema.binding}, and not xslt, exslt, xslt2 or xslt3")
        if _VERSIONS[schema.binding] != "1.0":
            require_extra("saxonche", "saxon", f"the queryBinding {schema.binding} of {self.file}", "schema")
        return contained(self._compile, context)

    def _compile(self, context: Context) -> Checker:
        schema = Schema(Files(context.folder), self.file)
        version = _VERSIONS[schema.binding]
        sheet = stylesheet(schema, self.phase, self.warnings == "fail", version)
        dtd = next((check for check in context.checks if isinstance(check, DtdCheck)), None)
        doctype = (
            dtd.id_declarations(context.folder) if dtd and re.search(rb"\bid(?:ref)?\s*\(", sheet) else ""
        )
        transform = (_on_libxslt if version == "1.0" else _on_saxon)(sheet, schema, doctype)

        def assess(document: XmlDocument, test: Test) -> Finding:
            try:
                failures = transform(document.value)
            except MalformedError as error:
                return document.found(0, error.reason)
            if not len(failures):
                return document.found(1, VALID)
            first = min(failures, key=_way_down)
            element = document.value
            for position in _way_down(first)[1:]:
                element = list(element.iterchildren(etree.Element))[position]
            return invalid(document, element.sourceline, first.text or "", len(failures))

        return xml_reader(context).checker(assess)


def _way_down(failure: etree._Element) -> list[int]:
    return [int(position) for position in failure.get("at", "").split()]


def _written(root: etree._Element, doctype: str) -> str:
    """Never with the answer's own DOCTYPE, which another parser would follow."""
    nodes = [*reversed(list(root.itersiblings(preceding=True))), root, *root.itersiblings()]
    return doctype + "".join(etree.tostring(each, encoding="unicode") for each in nodes)


def _on_libxslt(sheet: bytes, schema: Schema, doctype: str) -> _Transform:
    parser = etree.XMLParser(resolve_entities="internal", no_network=True)
    parser.resolvers.add(DtdResolver(schema.files.used, "<none/>"))
    # libxslt counts the resolver's addresses as network. Nothing gets past the resolver.
    access = etree.XSLTAccessControl(read_file=False, write_file=False, create_dir=False, write_network=False)

    def fault(error: etree.XSLTError) -> Exception:
        messages = dict.fromkeys(entry.message for entry in error.error_log)
        return schema.broken(" ".join(messages) or str(error))

    try:
        compiled = etree.XSLT(etree.fromstring(sheet, parser), access_control=access)
    except etree.XSLTError as error:
        raise fault(error) from None

    def transform(root: etree._Element) -> etree._Element:
        if doctype:  # a repeated ID is for the dtd check to find, and is all that can be wrong here
            root = etree.fromstring(_written(root, doctype), etree.XMLParser(recover=True))
        try:
            return compiled(root.getroottree()).getroot()
        except etree.XSLTError as error:
            raise fault(error) from None

    return transform


@cache
def _saxon() -> Any:
    from saxonche import PySaxonProcessor  # type: ignore[import-not-found]

    processor = PySaxonProcessor(license=False)
    processor.set_configuration_property("http://saxon.sf.net/feature/allowedProtocols", "none")
    processor.set_configuration_property("http://saxon.sf.net/feature/allow-external-functions", "false")
    return processor


def _on_saxon(sheet: bytes, schema: Schema, doctype: str) -> _Transform:
    from saxonche import PySaxonApiError

    def node(root: etree._Element, doctype: str = "") -> Any:
        return _saxon().parse_xml(xml_text=_written(root, doctype), encoding="utf-8")

    try:
        compiled = _saxon().new_xslt30_processor().compile_stylesheet(stylesheet_text=sheet.decode())
    except PySaxonApiError as error:
        raise schema.broken(str(error)) from None
    for name, variable in schema.documents.items():
        compiled.set_parameter(variable, node(schema_tree(schema.files, name)))

    def transform(root: etree._Element) -> etree._Element:
        try:
            source = node(root, doctype)
            compiled.set_global_context_item(xdm_item=source)
            result = compiled.transform_to_value(xdm_node=source).head
        except PySaxonApiError as error:  # a value in the answer has the wrong type for a function
            raise MalformedError(because("xml.schema_failed", fault=" ".join(str(error).split()))) from None
        return etree.fromstring(str(result))

    return transform
