"""Validity by an XML Schema: 1.0 by libxml2, and 1.1 by xmlschema."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from lxml import etree
from pydantic import BeforeValidator

from rankpress.model.board import Test
from rankpress.model.messages import because
from rankpress.scoring.checks.base import Checker, Context, Finding
from rankpress.scoring.documents.document import SchemaCheck, contained
from rankpress.scoring.xml.includes import Files
from rankpress.scoring.xml.xml_parsing import (
    XmlDocument,
    libxml2_checker,
    xml_reader,
)
from rankpress.scoring.xml.xml_schemas import compiled_by_libxml2, included_trees, invalid
from rankpress.scoring.xml.xpath_engines import mend_string_values
from rankpress.scoring.xml.xsd_patterns import XS, risky_answers

_INCLUDES = [XS + name for name in ("include", "import", "redefine", "override")]
_NEW_IN_1_1 = [
    XS + name
    for name in ("assert", "assertion", "alternative", "override", "openContent", "defaultOpenContent")
]
_MIN_VERSION = "{http://www.w3.org/2007/XMLSchema-versioning}minVersion"


class XsdCheck(SchemaCheck):
    version: Annotated[Literal["1.0", "1.1"], BeforeValidator(str)] | None = None
    """By default 1.0, which is much faster, unless the schema has elements of 1.1 or its vc:minVersion."""

    def files(self, folder: Path) -> Iterable[str]:
        files = Files(folder)
        included_trees(files, self.file, _INCLUDES, "schemaLocation")
        return files.used

    def libraries(self) -> tuple[str, ...]:
        return ("lxml",) if self.version == "1.0" else ("lxml", "xmlschema", "elementpath")

    def prepare(self, context: Context) -> Checker:
        trees = included_trees(Files(context.folder), self.file, _INCLUDES, "schemaLocation")
        if self.version == "1.1" or (self.version is None and any(map(_needs_1_1, trees))):
            return contained(self._by_xmlschema, context)
        return contained(self._by_libxml2, context, risky_answers(trees, context))

    def _by_libxml2(self, context: Context) -> Checker:
        validator = compiled_by_libxml2(
            lambda url: etree.XMLSchema(file=url), context.folder, self.file, "an XSD 1.0 schema"
        )
        return libxml2_checker(validator, context)

    def _by_xmlschema(self, context: Context) -> Checker:
        import xmlschema

        mend_string_values()
        try:
            schema = xmlschema.XMLSchema11(context.folder / self.file, allow="local", use_fallback=False)
        except xmlschema.XMLSchemaException as error:
            detail = getattr(error, "message", error)
            raise Files(context.folder).broken(self.file, "an XSD 1.1 schema", detail) from None
        valid = because("xml.valid")

        def assess(document: XmlDocument, test: Test) -> Finding:
            resource = xmlschema.XMLResource(document.value, allow="none")  # type: ignore[arg-type]
            faults = list(schema.iter_errors(resource))
            if not faults:
                return document.found(1, valid)
            first = faults[0]
            fault = f"{first.path}: {first.reason or first.message}"
            fault = re.sub(r" at 0x[0-9a-f]+>", ">", fault)  # an address in memory differs from run to run
            if test_of_assertion := getattr(first.validator, "path", None):
                fault += f": {test_of_assertion}"
            return document.found(0, invalid(document.line(first.sourceline), fault, len(faults)))

        return xml_reader(context).checker(assess)


def _needs_1_1(tree: etree._Element) -> bool:
    return tree.get(_MIN_VERSION) == "1.1" or next(tree.iter(*_NEW_IN_1_1), None) is not None
