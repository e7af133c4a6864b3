"""Parsing XML without reading anything that it names: answers, and the owner's schemas and DTDs."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from html.entities import html5
from typing import Any

from lxml import etree

from rankpress.model.messages import because
from rankpress.scoring.checks.base import Answer, Context, Finding
from rankpress.scoring.documents.document import Document, Reader, SchemaCheck
from rankpress.scoring.documents.includes import Files, address
from rankpress.scoring.documents.payload import MalformedError, too_deep
from rankpress.scoring.documents.xml_answers import XML
from rankpress.scoring.limits import MAX_DEPTH, PastLimitError

XmlDocument = Document[etree._Element]
VALID = because("xml.valid")

_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z_][A-Za-z0-9_.-]{0,60});")
_LINE = re.compile(r"(?<= line )\d{1,9}\b")
_NAMESPACE = re.compile(r"\{[a-z]+:[^{}\s]*\}")
_TOO_DEEP = etree.XPath(f"boolean({'/*' * (MAX_DEPTH + 1)})")


class XmlParser:
    """The answer is text already, so the encoding that it declares is ignored."""

    def __init__(self, dtd: Callable[[], Mapping[str, bytes]] = dict) -> None:
        """`dtd` gives the files of the rule's DTD, the main one first."""
        self._dtd = cache(dtd)
        self._plain = etree.XMLParser(encoding="utf-8", resolve_entities="internal", no_network=True)

    def __call__(self, text: str, lines_before: int = 0) -> etree._Element:
        data = text.encode(errors="surrogatepass")
        try:
            root = _parse(data, self._plain, lines_before)
        except MalformedError:
            if not (text.startswith("<") and "<!DOCTYPE" in text):
                raise
            root = self._with_declarations(text, data, lines_before)
        if (len(data) > 7 * MAX_DEPTH or "<!ENTITY" in text) and _TOO_DEEP(root):
            raise too_deep()
        return root

    def _with_declarations(self, text: str, data: bytes, lines_before: int) -> etree._Element:
        """The slow way, for a document that may rely on the entities or namespaces of its DTD."""
        if modules := self._dtd():
            instead = f'<!ENTITY % rule.dtd SYSTEM "{address(next(iter(modules)))}">%rule.dtd;'
        else:
            instead = "".join(map(_assumed_entity, dict.fromkeys(_ENTITY.findall(text)))) + " "
        parser = etree.XMLParser(encoding="utf-8", load_dtd=True, resolve_entities=True, no_network=True)
        parser.resolvers.add(resolver := DtdResolver(modules, instead))
        root = _parse(data, parser, lines_before)
        if len(resolver.foreign) > bool(root.getroottree().docinfo.system_url):
            raise MalformedError(because("xml.external_entity"))
        return root


def _assumed_entity(name: str) -> str:
    """XML lets a DTD that nobody has read declare any entity. HTML and JATS share the usual ones."""
    text = html5.get(f"{name};", f"&{name};")
    return f'<!ENTITY {name} "{"".join(f"&#38;#{ord(character)};" for character in text)}">'


def _parse(data: bytes, parser: etree.XMLParser, lines_before: int) -> etree._Element:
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
    fault = _LINE.sub(lambda number: str(int(number[0]) + lines_before), " ".join(fault.split()))
    raise MalformedError(because("xml.malformed", line=line + lines_before, fault=fault.rstrip(".")))


def xml_reader(context: Context) -> Reader[etree._Element]:
    dtd = next((c for c in context.checks if isinstance(c, SchemaCheck) and c.type == "dtd"), None)
    parser = XmlParser(partial(dtd.files, context.folder)) if dtd else XmlParser()
    return Reader(context, XML, parser, because("xml.none"), "xml")


def is_large(answer: Answer, tags: int = 10_000) -> bool:
    """Large enough for work that grows with the square of the size to matter."""
    text = answer.text
    return (len(text) > 3 * tags and text.count("<") > tags) or len(text) > 100 * tags or "<!ENTITY" in text


def invalid(document: XmlDocument, line: int | None, fault: str, count: int) -> Finding:
    """The first of `count` faults by a schema."""
    # Later names lose their namespace, or one list of expected elements would fill the reason.
    fault = " ".join(_NAMESPACE.sub(lambda name: name[0] if name.start() < 120 else "", fault).split())
    if count == 1:
        return document.found(0, because("xml.invalid", line=document.line(line), fault=fault))
    return document.found(
        0, because("xml.several_faults", line=document.line(line), count=count, fault=fault)
    )


def schema_tree(files: Files, name: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities="internal", no_network=True)
    try:
        return etree.fromstring(files.read(name), parser, base_url=address(name))
    except etree.XMLSyntaxError as error:
        raise files.broken(name, "well-formed XML", error.msg) from None


class DtdResolver(etree.Resolver):
    """Serves the rule's DTD, if it has one, for whatever is asked that is not one of the DTD's modules."""

    def __init__(self, modules: Mapping[str, bytes], instead: str) -> None:
        self._modules = {address(name): data for name, data in modules.items()}
        self._instead = instead
        self.foreign: list[str] = []

    def resolve(self, url: str | None, _public: str | None, context: Any) -> Any:
        if url in self._modules:
            return self.resolve_string(self._modules[url], context, base_url=url)
        self.foreign.append(url or "")
        return self.resolve_string(self._instead if len(self.foreign) == 1 else " ", context, base_url=None)
