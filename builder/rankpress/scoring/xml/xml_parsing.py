"""Parsing an answer as XML without reading anything that it names."""

import re
from collections.abc import Callable
from functools import partial
from html.entities import html5

from lxml import etree

from rankpress.model.board import Test
from rankpress.model.messages import Message, because
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding
from rankpress.scoring.documents.document import (
    Document,
    MalformedError,
    Reader,
    SchemaCheck,
    parsing_is_a_gate,
)
from rankpress.scoring.documents.payload import too_deep
from rankpress.scoring.limits import MAX_DEPTH, PastLimitError
from rankpress.scoring.xml.includes import address
from rankpress.scoring.xml.xml_answers import XML
from rankpress.scoring.xml.xml_schemas import DtdResolver, dtd_modules, invalid

XmlDocument = Document[etree._Element]

_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z_][A-Za-z0-9_.-]{0,60});")
_LINE = re.compile(r"(?<= line )\d{1,9}\b")
_TOO_DEEP = etree.XPath(f"boolean({'/*' * (MAX_DEPTH + 1)})")


class XmlParser:
    """The answer is text already, so the encoding that it declares is ignored."""

    def __init__(self, dtd: Callable[[], dict[str, bytes]] | None = None) -> None:
        self._dtd = dtd
        self._modules: dict[str, bytes] | None = None
        self._plain = etree.XMLParser(encoding="utf-8", resolve_entities="internal", no_network=True)

    def __call__(self, text: str) -> etree._Element:
        data = text.encode(errors="surrogatepass")
        try:
            root = _parse(data, self._plain)
        except MalformedError:
            if not (text.startswith("<") and "<!DOCTYPE" in text):
                raise
            root = self._with_declarations(text, data)
        if (len(data) > 7 * MAX_DEPTH and _TOO_DEEP(root)) or ("<!ENTITY" in text and _TOO_DEEP(root)):
            raise too_deep()
        return root

    def _with_declarations(self, text: str, data: bytes) -> etree._Element:
        """The slow way, for a document that may rely on the entities or namespaces of its DTD."""
        if self._modules is None:
            self._modules = self._dtd() if self._dtd else {}
        if self._modules:
            instead = f'<!ENTITY % rule.dtd SYSTEM "{address(next(iter(self._modules)))}">%rule.dtd;'
        else:
            instead = "".join(map(_assumed_entity, dict.fromkeys(_ENTITY.findall(text)))) + " "
        resolver = DtdResolver(self._modules, instead)
        parser = etree.XMLParser(encoding="utf-8", load_dtd=True, resolve_entities=True, no_network=True)
        parser.resolvers.add(resolver)
        root = _parse(data, parser)
        if len(resolver.foreign) > bool(root.getroottree().docinfo.system_url):
            raise MalformedError(lambda _: because("xml.external_entity"))
        return root


def _assumed_entity(name: str) -> str:
    """XML lets a DTD that nobody has read declare any entity. HTML and JATS share the usual ones."""
    text = html5.get(f"{name};", f"&{name};")
    return f'<!ENTITY {name} "{"".join(f"&#38;#{ord(character)};" for character in text)}">'


def _parse(data: bytes, parser: etree.XMLParser) -> etree._Element:
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        root = None
    log = parser.error_log
    # lxml itself forgives an error that a warning follows.
    errors = list(log.filter_from_errors()) if log else []
    if root is not None and not errors:
        return root
    line, fault = (errors[0].line, errors[0].message.strip()) if errors else (1, "Document is empty")
    if fault.startswith("Excessive depth"):
        raise too_deep()
    if fault.startswith("Maximum entity"):
        raise PastLimitError(because("xml.entity_limit"))
    raise MalformedError(partial(_ill_formed, line, fault))


def _ill_formed(line: int, fault: str, before: int) -> Message:
    fault = _LINE.sub(lambda number: str(int(number[0]) + before), " ".join(fault.split()))
    return because("xml.malformed", line=line + before, fault=fault.rstrip("."))


def dtd_of(context: Context) -> str | None:
    return next((c.file for c in context.checks if isinstance(c, SchemaCheck) and c.type == "dtd"), None)


def xml_reader(context: Context) -> Reader[etree._Element]:
    dtd = dtd_of(context)
    parser = XmlParser((lambda: dtd_modules(context.folder, dtd).files) if dtd else None)
    final = parsing_is_a_gate(context)
    key = ("xml", str(context.folder), dtd, final)
    return Reader(key, XML, parser, because("xml.none"), final)


def is_large(answer: Answer, tags: int = 10_000) -> bool:
    """Large enough for work that grows with the square of the size to matter."""
    text = answer.text
    return (len(text) > 3 * tags and text.count("<") > tags) or len(text) > 100 * tags or "<!ENTITY" in text


def libxml2_checker(validator: etree._Validator, context: Context) -> Checker:
    valid = because("xml.valid")

    def assess(document: XmlDocument, test: Test) -> Finding:
        try:
            if validator.validate(document.value):
                return document.found(1, valid)
        except etree.LxmlError:  # libxml2 gave up, as on a pattern that takes ten million steps
            raise PastLimitError(because("limit.validator_steps")) from None
        faults = list(validator.error_log.filter_from_errors())
        first = next((fault for fault in faults if fault.line > 0), faults[0])
        return document.found(0, invalid(document.line(max(first.line, 1)), first.message, len(faults)))

    return xml_reader(context).checker(assess)
