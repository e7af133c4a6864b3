"""Validity by the rule's DTD, whichever one the answer names."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lxml import etree

from rankpress.model.board import Test
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding
from rankpress.scoring.documents.document import Document, SchemaCheck, contained
from rankpress.scoring.xml.xml_parsing import is_large, libxml2_checker, xml_reader
from rankpress.scoring.xml.xml_schemas import compiled_by_libxml2, dtd_modules


class DtdCheck(SchemaCheck):
    def files(self, folder: Path) -> Iterable[str]:
        return dtd_modules(folder, self.file).files

    def libraries(self) -> tuple[str, ...]:
        return ("lxml",)

    def prepare(self, context: Context) -> Checker:
        return contained(self._compile, context, is_large)

    def _compile(self, context: Context) -> Checker:
        dtd = compiled_by_libxml2(etree.DTD, context.folder, self.file, "a DTD")
        validate = libxml2_checker(dtd, context)
        if not (absent := dtd_modules(context.folder, self.file).absent):
            return validate
        # Copies of large DTDs circulate without a module of rare elements. That is no fault until an
        # answer uses one of them. Any other module could have changed the verdict on every answer.
        if not (undeclared := _undeclared(dtd)):
            raise absent[0]
        read = xml_reader(context)

        def check(answer: Answer, test: Test) -> Finding:
            document = read(answer)
            if isinstance(document, Document) and next(document.value.iter(*undeclared), None) is not None:
                raise absent[0]
            return validate(answer, test)

        return check


def _undeclared(dtd: Any) -> set[str]:
    """The elements that content models name and nothing declares, as lxml looks for them."""
    models, named = [element.content for element in dtd.iterelements()], set()
    while models:
        if (model := models.pop()) is not None:
            named.add(model.name)
            models += (model.left, model.right)
    return {f"{{*}}{name}" for name in named - {None, *(element.name for element in dtd.iterelements())}}
