"""The checks of XML by a grammar: a DTD, an XML Schema or RELAX NG."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from lxml import etree
from pydantic import BeforeValidator

from rankpress.model.board import Test
from rankpress.model.messages import because
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding, RuleError
from rankpress.scoring.documents.containment import Risk, contained
from rankpress.scoring.documents.document import Document, SchemaCheck
from rankpress.scoring.documents.includes import Files, address
from rankpress.scoring.documents.xml_parsing import (
    VALID,
    XmlDocument,
    invalid,
    is_large,
    schema_tree,
    xml_reader,
)
from rankpress.scoring.documents.xpath_engines import mend_string_values
from rankpress.scoring.limits import PastLimitError

_XS = "{http://www.w3.org/2001/XMLSchema}"
_RNG = "{http://relaxng.org/ns/structure/1.0}"
_NEW_IN_1_1 = ("assert", "assertion", "alternative", "override", "openContent", "defaultOpenContent")
_TYPE_KEYS = ("type", "base", "itemType", "memberTypes")
_MIN_VERSION = "{http://www.w3.org/2007/XMLSchema-versioning}minVersion"

_LIST_OF_WORDS = re.compile(r"\(((?: \w+\|)* \w+)\)[*+]")  # as in ( left| right)*, which has one reading
_REPEATED_GROUP = re.compile(r"\)(?:[*+]|\{\d*,|\{\d\d)")
_WIDE_REPEAT = re.compile(r"(?:(?<!\\)\.|\\[wWSDci]|\[[^\]]*[a-zA-Z^][^\]]*\])[*+]")
_MUCH_TO_MATCH = 250_000


class _ByLibxml2(SchemaCheck):
    uses = ("lxml",)
    kind: ClassVar[str]  # of the schema, for messages
    validator_class: ClassVar[Callable[..., etree._Validator]]

    def validator(self, folder: Path) -> Any:
        """`folder` is the frozen copy, in which every reference has been found to stay."""
        try:
            return self.validator_class(file=(folder / posixpath.normpath(self.file)).as_uri())
        except etree.LxmlError as error:
            first = next(iter(error.error_log.filter_from_errors()), None)
            detail = f"{first.filename}:{first.line}: {first.message}" if first and first.line else error
            raise Files(folder).broken(self.file, self.kind, detail) from None

    def _compile(self, context: Context) -> Checker:
        return xml_reader(context).checker(partial(_verdict, self.validator(context.folder)))

    def _included(self, files: Files, tags: Iterable[str], attribute: str) -> list[etree._Element]:
        """The schema and, transitively, what the `attribute` of these elements refers to."""
        names, trees = [files.locate(self.file)], []
        for name in names:
            trees.append(schema_tree(files, name))
            for element in trees[-1].iter(*tags):
                if reference := element.get(attribute, "").strip():
                    if element.xpath("ancestor-or-self::*/@xml:base"):  # libxml2 follows it only at times
                        raise files.fault(f"{name} uses xml:base.", "Write the whole relative path instead.")
                    if (included := files.locate(reference, name)) not in names:
                        names.append(included)
        return trees


def _verdict(validator: etree._Validator, document: XmlDocument, test: Test) -> Finding:
    try:
        if validator.validate(document.value):
            return document.found(1, VALID)
    except etree.LxmlError:  # libxml2 gave up, as on a pattern that takes ten million steps
        raise PastLimitError(because("limit.validator_steps")) from None
    faults = list(validator.error_log.filter_from_errors())
    first = next((fault for fault in faults if fault.line > 0), faults[0])
    return invalid(document, max(first.line, 1), first.message, len(faults))


class RelaxNgCheck(_ByLibxml2):
    """Validity by a RELAX NG schema in its XML syntax."""

    kind, validator_class = "a RELAX NG schema", etree.RelaxNG

    def load(self, files: Files) -> list[etree._Element]:
        if self.file.endswith(".rnc"):
            raise files.fault(f"{self.file} is in the compact syntax.", "Convert it to .rng, as trang does.")
        return self._included(files, [_RNG + "include", _RNG + "externalRef"], "href")

    def prepare(self, context: Context) -> Checker:
        # On an ambiguous schema libxml2 takes exponential time, even for a short answer.
        return contained(self._compile, context)


class DtdCheck(_ByLibxml2):
    """Validity by the rule's DTD, whichever one the answer names."""

    kind, validator_class = "a DTD", etree.DTD

    def load(self, files: Files) -> list[RuleError]:
        """Only a parser can tell which modules are in force. Gives an error for each that is absent."""
        files.read(name := files.locate(self.file))
        parser = etree.XMLParser(load_dtd=True, resolve_entities=False, no_network=True)
        parser.resolvers.add(finder := _ModuleFinder(files))
        try:
            etree.fromstring(f'<!DOCTYPE _ SYSTEM "{address(name)}"><_/>', parser)
        except etree.XMLSyntaxError as error:
            finder.faults += [*finder.absent, files.broken(name, "a DTD", f"{error.msg} of {error.filename}")]
        if finder.faults:
            raise finder.faults[0]
        return finder.absent

    def prepare(self, context: Context) -> Checker:
        return contained(self._compile, context, is_large)

    def _compile(self, context: Context) -> Checker:
        dtd, absent = self.validator(context.folder), self.load(Files(context.folder))
        # Copies of large DTDs circulate without a module of rare elements. That is no fault until an
        # answer uses one of them. Any other module could have changed the verdict on every answer.
        undeclared = _undeclared(dtd) if absent else set()
        if absent and not undeclared:
            raise absent[0]

        def assess(document: XmlDocument, test: Test) -> Finding:
            if absent and _has_element(document.value, undeclared):
                raise absent[0]
            return _verdict(dtd, document, test)

        return xml_reader(context).checker(assess)

    def id_declarations(self, folder: Path) -> str:
        """A DOCTYPE with no more of the DTD than id() and idref() need."""

        def name(declared: Any) -> str:
            return f"{declared.prefix}:{declared.name}" if declared.prefix else str(declared.name)

        lists = (
            f"<!ATTLIST {name(element)} {name(attribute)} {attribute.type.upper()} #IMPLIED>"
            for element in self.validator(folder).iterelements()
            for attribute in element.iterattributes()
            if attribute.type in ("id", "idref", "idrefs")
        )
        return f"<!DOCTYPE _ [{''.join(lists)}]>"


class _ModuleFinder(etree.Resolver):
    def __init__(self, files: Files) -> None:
        self._files = files
        self.faults: list[RuleError] = []
        self.absent: list[RuleError] = []

    def resolve(self, url: str | None, _public: str | None, context: Any) -> Any:
        name = None
        try:
            name = self._files.locate(url or "", "the DTD")
            return self.resolve_string(self._files.read(name), context, base_url=address(name))
        except RuleError as error:
            (self.absent if name else self.faults).append(error)
            return self.resolve_string(" ", context, base_url=None)


def _undeclared(dtd: Any) -> set[str]:
    """The elements that content models name and nothing declares, as lxml looks for them."""
    models, named = [element.content for element in dtd.iterelements()], set()
    while models:
        if (model := models.pop()) is not None:
            named.add(model.name)
            models += (model.left, model.right)
    return {f"{{*}}{name}" for name in named - {None, *(element.name for element in dtd.iterelements())}}


def _has_element(tree: etree._Element, tags: Iterable[str]) -> bool:
    return next(tree.iter(*tags), None) is not None


class XsdCheck(_ByLibxml2):
    """Validity by an XML Schema: 1.0 by libxml2, and 1.1 by xmlschema."""

    kind, validator_class = "an XSD 1.0 schema", etree.XMLSchema

    version: Annotated[Literal["1.0", "1.1"], BeforeValidator(str)] | None = None
    """By default 1.0, which is much faster, unless the schema has elements of 1.1 or its vc:minVersion."""

    def load(self, files: Files) -> list[etree._Element]:
        tags = [_XS + name for name in ("include", "import", "redefine", "override")]
        return self._included(files, tags, "schemaLocation")

    def libraries(self) -> tuple[str, ...]:
        return ("lxml",) if self.version == "1.0" else ("lxml", "xmlschema", "elementpath")

    def prepare(self, context: Context) -> Checker:
        trees = self.load(Files(context.folder))
        if self.version == "1.1" or (self.version is None and any(map(_needs_1_1, trees))):
            return contained(self._by_xmlschema, context)
        return contained(self._compile, context, _risk_of_patterns(trees, context))

    def _by_xmlschema(self, context: Context) -> Checker:
        import xmlschema

        mend_string_values()
        try:
            schema = xmlschema.XMLSchema11(context.folder / self.file, allow="local", use_fallback=False)
        except xmlschema.XMLSchemaException as error:
            detail = getattr(error, "message", error)
            raise Files(context.folder).broken(self.file, "an XSD 1.1 schema", detail) from None

        def assess(document: XmlDocument, test: Test) -> Finding:
            resource = xmlschema.XMLResource(document.value, allow="none")  # type: ignore[arg-type]
            faults = list(schema.iter_errors(resource))
            if not faults:
                return document.found(1, VALID)
            first = faults[0]
            fault = f"{first.path}: {first.reason or first.message}"
            fault = re.sub(r" at 0x[0-9a-f]+>", ">", fault)  # an address in memory differs from run to run
            if test_of_assertion := getattr(first.validator, "path", None):
                fault += f": {test_of_assertion}"
            return invalid(document, first.sourceline, fault, len(faults))

        return xml_reader(context).checker(assess)


def _needs_1_1(tree: etree._Element) -> bool:
    return tree.get(_MIN_VERSION) == "1.1" or _has_element(tree, [_XS + name for name in _NEW_IN_1_1])


def _risk_of_patterns(trees: list[etree._Element], context: Context) -> Risk:
    """Which answers can meet a pattern that takes exponential time.

    libxml2 limits the steps for one value, but an answer can have thousands of values. JATS has such
    patterns only in MathML, which most articles do without.
    """
    patterns = [(tree, each.get("value", "")) for tree in trees for each in tree.iter(_XS + "pattern")]
    if not patterns:
        return is_large
    risky = {tree.get("targetNamespace") for tree, pattern in patterns if _can_backtrack(pattern)}
    others = (tree for tree in trees if tree.get("targetNamespace") not in risky)
    if None in risky or any(not risky.isdisjoint(_borrowed_from(tree)) for tree in others):
        return None
    tags, read = [f"{{{namespace}}}*" for namespace in risky], xml_reader(context)

    def is_risky(answer: Answer) -> bool:
        if len(answer.text) > _MUCH_TO_MATCH or is_large(answer):
            return True
        if tags and "XMLSchema-instance" in answer.text and re.search(r"(?<!xlink):type\s*=", answer.text):
            return True  # xsi:type can give any element one of these types
        document = read(answer)
        return bool(tags) and isinstance(document, Document) and _has_element(document.value, tags)

    return is_risky


def _can_backtrack(pattern: str) -> bool:
    def unless_repeating(group: re.Match[str]) -> str:
        words = group[1].split("|")
        return "" if len(set(words)) == len(words) else group[0]

    pattern = _LIST_OF_WORDS.sub(unless_repeating, pattern)
    return bool(_REPEATED_GROUP.search(pattern)) or len(_WIDE_REPEAT.findall(pattern)) > 2


def _borrowed_from(tree: etree._Element) -> Iterator[str | None]:
    """The namespaces whose types and attributes this file gives to elements of its own."""
    for element in tree.iter(_XS + "*"):
        is_attribute = element.tag in (_XS + "attribute", _XS + "attributeGroup")
        for key in (*_TYPE_KEYS, "ref" if is_attribute else "substitutionGroup"):
            for name in element.get(key, "").split():
                yield element.nsmap.get(name.rpartition(":")[0] or None)
