"""Validity by a RELAX NG schema in its XML syntax."""

from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from rankpress.scoring.checks.base import Checker, Context
from rankpress.scoring.documents.document import SchemaCheck, contained
from rankpress.scoring.xml.includes import Files
from rankpress.scoring.xml.xml_parsing import libxml2_checker
from rankpress.scoring.xml.xml_schemas import compiled_by_libxml2, included_trees

_INCLUDES = [f"{{http://relaxng.org/ns/structure/1.0}}{name}" for name in ("include", "externalRef")]


class RelaxNgCheck(SchemaCheck):
    def files(self, folder: Path) -> Iterable[str]:
        files = Files(folder)
        if self.file.endswith(".rnc"):
            raise files.fault(f"{self.file} is in the compact syntax.", "Convert it to .rng, as trang does.")
        included_trees(files, self.file, _INCLUDES, "href")
        return files.used

    def libraries(self) -> tuple[str, ...]:
        return ("lxml",)

    def prepare(self, context: Context) -> Checker:
        # On an ambiguous schema libxml2 takes exponential time, even for a short answer.
        return contained(self._compile, context)

    def _compile(self, context: Context) -> Checker:
        validator = compiled_by_libxml2(
            lambda url: etree.RelaxNG(file=url), context.folder, self.file, "a RELAX NG schema"
        )
        return libxml2_checker(validator, context)
