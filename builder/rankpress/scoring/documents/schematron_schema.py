"""A Schematron schema with its includes and abstractions resolved (ISO/IEC 19757-3, its minimal syntax)."""

import re
from copy import deepcopy

from lxml import etree

from rankpress.scoring.documents.includes import Files
from rankpress.scoring.documents.xml_parsing import schema_tree
from rankpress.scoring.documents.xpath_engines import IMPURE, LITERAL, code_of

SCH = "{http://purl.oclc.org/dsdl/schematron}"
XSL = "{http://www.w3.org/1999/XSL/Transform}"
QUERIES = ("context", "test", "select", "path", "value", "match", "use")  # the attributes that hold XPath

_DOCUMENT = re.compile(
    rf"(?<![\w.$-])(?:fn:)?doc(?:ument)?\s*\(\s*({LITERAL.pattern})\s*\)|{LITERAL.pattern}"
)
_ORIGIN = "{urn:rankpress}file"


class Schema:
    def __init__(self, files: Files, schema: str) -> None:
        self.files = files
        self.name = files.locate(schema)
        self.documents: dict[str, str] = {}  # the file of each document() call, and the variable in its place
        self.root = self._load(self.name, ())
        if self.root.tag != SCH + "schema":
            raise self.broken("its root is not schema in the namespace of ISO Schematron")
        self.binding = self.root.get("queryBinding", "xslt").lower()
        for pattern in self.root.findall(SCH + "pattern[@is-a]"):
            self._instantiate(pattern)
        for pattern in self.root.findall(SCH + "pattern[@abstract='true']"):
            self.root.remove(pattern)
        for rule in self.root.findall(f"{SCH}pattern/{SCH}rule"):
            self._extend(rule, ())
        for element in self.root.iter(SCH + "*", XSL + "*"):
            self._bind_documents(element)

    def broken(self, detail: str) -> Exception:
        return self.files.broken(self.name, "a Schematron schema that can be run", detail)

    def _load(self, name: str, including: tuple[str, ...]) -> etree._Element:
        root = schema_tree(self.files, name)
        for element in root.iter(SCH + "*", XSL + "*"):
            element.set(_ORIGIN, name)
        for element in list(root.iter(SCH + "include", SCH + "extends", XSL + "include", XSL + "import")):
            if (href := element.get("href")) is None:
                continue
            file, _, fragment = href.partition("#")
            target = self.files.locate(file, name) if file else name
            if f"{target}#{fragment}" in including:
                raise self.broken(f"{target} includes itself")
            included = self._load(target, (*including, f"{target}#{fragment}")) if file else root
            if fragment:
                named = included.xpath("descendant-or-self::*[@id = $id or @xml:id = $id]", id=fragment)
                if not named:
                    raise self.broken(f"{target} has no element with the id {fragment}")
                included = deepcopy(named[0])
            whole = element.tag == SCH + "include" and included.tag != SCH + "schema"
            _replace(element, [included] if whole else list(included))
        return root

    def _instantiate(self, pattern: etree._Element) -> None:
        name = pattern.get("is-a")
        abstract = next((p for p in self.root.iter(SCH + "pattern") if p.get("id") == name), None)
        if abstract is None:
            raise self.broken(f"there is no abstract pattern {name}")
        values = {p.get("name", "").strip(): p.get("value", "") for p in pattern.findall(SCH + "param")}
        pattern.extend(deepcopy(child) for child in abstract if child.tag != SCH + "param")
        for element in pattern.iterdescendants(SCH + "*"):
            for attribute in set(QUERIES) & set(element.keys()):
                filled = re.sub(r"\$([\w.-]+)", lambda v: values.get(v[1], v[0]), element.get(attribute, ""))
                element.set(attribute, filled)

    def _extend(self, rule: etree._Element, extending: tuple[str, ...]) -> None:
        for extends in rule.findall(SCH + "extends"):
            name = extends.get("rule", "")
            found = rule.xpath(
                "(../* | ../../*[local-name() = 'rules']/*)[@abstract = 'true' and @id = $id]", id=name
            )
            if not found or name in extending:
                raise self.broken(f"its pattern has no abstract rule {name}, or that rule extends itself")
            self._extend(found[0], (*extending, name))
            _replace(extends, [deepcopy(child) for child in found[0]])

    def _bind_documents(self, element: etree._Element) -> None:
        """Only a file that the schema names literally can be frozen, and no answer can choose it."""
        origin = element.attrib.pop(_ORIGIN)

        def variable(call: re.Match[str]) -> str:
            if not call[1]:
                return call[0]
            name = self.files.locate(call[1][1:-1], origin) if call[1][1:-1] else origin
            schema_tree(self.files, name)
            return "$" + self.documents.setdefault(name, f"rankpress.document.{len(self.documents)}") + " "

        if element.tag == SCH + "pattern" and "documents" in element.attrib:
            raise self.broken("a pattern has documents, but an answer is one document and names no others")
        for attribute in QUERIES:
            if (query := element.get(attribute)) and element.tag != SCH + "param":
                element.set(attribute, query := _DOCUMENT.sub(variable, query))
                if impure := IMPURE.search(code_of(query)):
                    raise self.files.fault(
                        f"{origin} calls {impure[1]}() in line {element.sourceline}.",
                        "A schema sees only the answer and the files that it names literally, as in "
                        "document('codes.xml'). Change or remove the call.",
                    )


def _replace(element: etree._Element, others: list[etree._Element]) -> None:
    parent = element.getparent()
    if parent is not None:
        position = parent.index(element)
        parent[position : position + 1] = others
