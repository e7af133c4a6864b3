"""One module for each kind of check. A module is imported only when a rule uses it."""

from importlib import import_module

from rankpress.scoring.checks.base import Check

KINDS = {
    "text": "text.TextCheck",
    "number": "number.NumberCheck",
    "choice": "choice.ChoiceCheck",
    "patterns": "patterns.PatternsCheck",
    "structures": "structures.StructuresCheck",
    "python": "python.PythonCheck",
    "xml": "xml.XmlCheck",
    "xpath": "xpath.XPathCheck",
    "xsd": "xsd.XsdCheck",
    "relaxng": "relaxng.RelaxNgCheck",
    "dtd": "dtd.DtdCheck",
    "schematron": "schematron.SchematronCheck",
    "json": "json.JsonCheck",
    "json_schema": "json_schema.JsonSchemaCheck",
    "rdf": "rdf.RdfCheck",
    "shacl": "shacl.ShaclCheck",
    "judge": "judge.JudgeCheck",
}


def check_class(kind: str) -> type[Check]:
    module, name = KINDS[kind].split(".")
    found: type[Check] = getattr(import_module(f"{__name__}.{module}"), name)
    return found
