"""Validity by the rule's DTD, whichever one the answer names."""

from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from rankpress.scoring.checks.base import Checker, Context
from rankpress.scoring.documents.document import contained
from rankpress.scoring.documents.options import SchemaCheck
from rankpress.scoring.documents.xml_parsing import is_large, libxml2_checker
from rankpress.scoring.documents.xml_schemas import compiled_by_libxml2, dtd_modules


class DtdCheck(SchemaCheck):
    def files(self, folder: Path) -> Iterable[str]:
        return dtd_modules(folder, self.file)

    def libraries(self) -> tuple[str, ...]:
        return ("lxml",)

    def prepare(self, context: Context) -> Checker:
        return contained(self._compile, context, is_large)

    def _compile(self, context: Context) -> Checker:
        return libxml2_checker(compiled_by_libxml2(etree.DTD, context.folder, self.file, "a DTD"), context)
