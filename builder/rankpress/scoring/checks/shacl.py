"""Conformance of an RDF graph to SHACL shapes."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from rankpress.model.board import Test
from rankpress.model.messages import because
from rankpress.scoring.checks.base import Checker, Context, Finding, Stage
from rankpress.scoring.documents.containment import contained
from rankpress.scoring.documents.document import SchemaCheck, require_extra
from rankpress.scoring.documents.includes import Files, address
from rankpress.scoring.documents.payload import MalformedError
from rankpress.scoring.documents.rdf_parsing import Format, Graph, RdfDocument, RdfOptions, RdfParser
from rankpress.scoring.limits import MAX_DEPTH

_SH = "http://www.w3.org/ns/shacl#"
_IMPORTS = "http://www.w3.org/2002/07/owl#imports"
_FORMATS: dict[str, Format] = {".rdf": "rdf/xml", ".xml": "rdf/xml", ".jsonld": "json-ld", ".json": "json-ld"}


class ShaclCheck(SchemaCheck, RdfOptions):
    stage = Stage.SCHEMA
    heavy = True
    uses = ("pyoxigraph", "pyshacl", "rdflib")

    warnings: Literal["ignore", "fail"] = "ignore"
    """Whether a result with the severity sh:Warning or sh:Info fails the check."""

    def files(self, folder: Path) -> dict[str, bytes]:
        _shapes(files := Files(folder), self.file)
        return files.used | RdfOptions.files(self, folder)

    def prepare(self, context: Context) -> Checker:
        require_extra("pyshacl", "shacl", "the shacl check")
        return contained(self._compile, context)

    def _compile(self, context: Context) -> Checker:
        import rdflib
        from pyshacl import ShapesGraph, Validator
        from pyshacl.errors import ReportableRuntimeError
        from pyshacl.graph_abstraction import DataGraph
        from rdflib.plugins import sparql

        rdflib.NORMALIZE_LITERALS = False  # or an ill-formed literal would be fixed before it is checked
        sparql.SPARQL_LOAD_GRAPHS = False
        files = Files(context.folder)
        graph = _for_rdflib(_shapes(files, self.file), "shape")
        shapes = ShapesGraph(graph)

        def faults(data: Graph) -> list[tuple[str, str, str]]:
            answer = DataGraph.from_rdflib(_for_rdflib(data, "b"))
            validator = Validator(answer, shacl_graph=graph, options={"max_validation_depth": MAX_DEPTH})
            validator.shacl_graph = shapes  # gathered once, and not for each answer
            try:
                _, report, _ = validator.run()  # type: ignore[no-untyped-call]
            except ReportableRuntimeError as error:
                if "too deep" in error.message:
                    raise RecursionError from None
                if "to compare a BlankNode" in error.message:  # a violation by the standard
                    return [("[]", "", error.message)]
                raise files.broken(self.file, "a valid SHACL graph", error.message) from None
            if isinstance(report, Exception):
                raise files.broken(self.file, "a valid SHACL graph", report)
            return sorted(self._results(report))

        faults([])
        if not shapes.shapes:
            raise files.broken(self.file, "a SHACL graph", "it has no shapes")

        # Any graph about something else conforms. So unless another check says what must be there, the
        # shapes' targets do.
        needs_target = not any({"ask", "triples"} & check.written().keys() for check in context.checks)

        def has_target(data: Graph) -> bool:
            answer = DataGraph.from_rdflib(_for_rdflib(data, "b"))
            return any(shape.focus_nodes(answer) for shape in shapes.shapes)

        def assess(document: RdfDocument, test: Test) -> Finding:
            if not (found := faults(document.value)):
                if needs_target and not has_target(document.value):
                    return document.found(0, because("shacl.no_target"))
                return document.found(1, because("shacl.conforms"))
            node, path, fault = found[0]
            place = f"{node} {path}".strip()
            return document.found(0, because("shacl.violations", count=len(found), place=place, fault=fault))

        return self.reader(context).checker(assess)

    def _results(self, report: Any) -> Iterable[tuple[str, str, str]]:
        from rdflib import BNode, Namespace

        sh = Namespace(_SH)
        ignored = () if self.warnings == "fail" else (sh.Warning, sh.Info)
        for result in report.objects(None, sh.result):
            if report.value(result, sh.resultSeverity) not in ignored:
                node, path = report.value(result, sh.focusNode), report.value(result, sh.resultPath)
                kind = str(report.value(result, sh.sourceConstraintComponent)).removeprefix(_SH)
                yield (
                    "[]" if isinstance(node, BNode) else node.n3(),
                    "" if path is None or isinstance(path, BNode) else path.n3(),
                    " ".join(min(map(str, report.objects(result, sh.resultMessage)), default=kind).split()),
                )


def _shapes(files: Files, schema: str) -> list[Any]:
    """The shapes and what they import with owl:imports. Each file has blank nodes of its own."""
    from pyoxigraph import BlankNode, Quad

    names, quads = [files.locate(schema)], []
    for number, name in enumerate(names):
        parser = RdfParser(_FORMATS.get(PurePosixPath(name).suffix, "turtle"), address(name), {})
        try:
            graph = parser(files.read(name).decode("utf-8-sig", errors="surrogateescape"))
        except MalformedError as error:
            raise files.broken(name, "RDF", error.reason.worded()) from None
        for quad in graph:
            ends: Any = [
                BlankNode(f"f{number}x{end.value}") if isinstance(end, BlankNode) else end
                for end in (quad.subject, quad.object)
            ]
            quads.append(Quad(ends[0], quad.predicate, ends[1]))
            target = getattr(quad.object, "value", "")
            is_import = quad.predicate.value == _IMPORTS and target.rstrip("#") != _SH.rstrip("#")
            if is_import and (imported := files.locate(target, name)) not in names:
                names.append(imported)
    return quads


def _for_rdflib(quads: Graph, prefix: str) -> Any:
    """Blank nodes are numbered as they come, so that a reason is the same every time."""
    import pyoxigraph
    import rdflib

    blanks: dict[Any, Any] = {}

    def term(node: Any) -> Any:
        if isinstance(node, pyoxigraph.NamedNode):
            return rdflib.URIRef(node.value)
        if not isinstance(node, pyoxigraph.Literal):
            return blanks.setdefault(node, rdflib.BNode(f"{prefix}{len(blanks)}"))
        if node.language or node.datatype.value == str(rdflib.XSD.string):
            return rdflib.Literal(node.value, lang=node.language)
        return rdflib.Literal(node.value, datatype=node.datatype.value)

    graph = rdflib.Graph()
    for quad in quads:
        graph.add((term(quad.subject), term(quad.predicate), term(quad.object)))
    return graph
