"""The part of a structured answer that a judge is shown."""

from collections.abc import Callable
from functools import partial

from rankpress.scoring.checks.base import Answer, Context, RuleError
from rankpress.scoring.documents.document import Document, contained
from rankpress.scoring.json.json_answers import MISSING, JsonPath, as_text, spelled
from rankpress.scoring.json.json_parsing import json_reader

Selector = Callable[[Answer], str | None]  # None: the part is not there, or is blank

_XML = {"xml", "xpath", "xsd", "relaxng", "dtd", "schematron"}
_JSON = {"json", "json_schema"}


def selector(source: str, context: Context) -> Selector:
    kinds = {check.type for check in context.checks}
    if kinds & _XML:
        from rankpress.scoring.xml.xpath_engines import could_run_away, version_of

        return contained(
            partial(_by_xpath, source), context, could_run_away([source], version_of([source], None))
        )
    if kinds & _JSON:
        return _by_json_path(source, context)
    raise RuleError(
        "select needs to know whether the answer is XML or JSON.",
        "Add a check of type xml or json to the rule, or remove select.",
        "select",
    )


def _by_xpath(source: str, context: Context) -> Selector:
    from rankpress.scoring.checks.xml.xpath import namespaces_of
    from rankpress.scoring.xml.xml_parsing import xml_reader
    from rankpress.scoring.xml.xpath_engines import XPath, readable, version_of

    path = XPath(source, namespaces_of(context), version_of([source], None), "select")
    read = xml_reader(context)

    def select(answer: Answer) -> str | None:
        document = read(answer)
        items = path.items(document.value) if isinstance(document, Document) else []
        return "\n\n".join(filter(None, map(readable, items))) or None

    return select


def _by_json_path(source: str, context: Context) -> Selector:
    path, read = JsonPath(source, "select"), json_reader(context)

    def select(answer: Answer) -> str | None:
        document = read(answer)
        found = path.find(spelled(document.payload)) if isinstance(document, Document) else MISSING
        return None if found is MISSING or found is None else as_text(found).strip() or None

    return select
