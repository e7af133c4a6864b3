"""Every kind of check. A module is imported only when a rule uses it."""

from importlib import import_module

from rankpress.scoring.checks.base import Check

KINDS = {
    "answer": "answer.AnswerCheck",
    "text": "text.TextCheck",
    "number": "number.NumberCheck",
    "math": "maths.MathCheck",
    "choice": "choice.ChoiceCheck",
    "overlap": "overlap.OverlapCheck",
    "tool_calls": "tool_calls.ToolCallsCheck",
    "patterns": "patterns.PatternsCheck",
    "structures": "patterns.StructuresCheck",
    "python": "python.PythonCheck",
    "xml": "xml_structure.XmlCheck",
    "xpath": "xml_structure.XPathCheck",
    "xsd": "xml_validity.XsdCheck",
    "relaxng": "xml_validity.RelaxNgCheck",
    "dtd": "xml_validity.DtdCheck",
    "schematron": "schematron.SchematronCheck",
    "json": "json_documents.JsonCheck",
    "json_schema": "json_documents.JsonSchemaCheck",
    "rdf": "rdf_graph.RdfCheck",
    "shacl": "shacl.ShaclCheck",
    "recorded": "recorded.RecordedCheck",
    "judge": "judged.JudgeCheck",
}


def check_class(kind: str) -> type[Check]:
    module, name = KINDS[kind].rsplit(".", 1)
    found: type[Check] = getattr(import_module(f"{__name__}.{module}"), name)
    return found
