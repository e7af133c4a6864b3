"""The owner's XPath expressions: 1.0 by libxml2, which is fast, and anything newer by elementpath."""

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cache, cached_property
from typing import Any, Literal

from lxml import etree

from rankpress.scoring.checks.base import RuleError
from rankpress.scoring.documents.containment import Risk
from rankpress.scoring.documents.xml_parsing import is_large

Version = Literal["1.0", "3.1"]

LITERAL = re.compile(r"\"[^\"]*\"|'[^']*'")
# These would let an answer choose what is read, or make a score depend on the machine or the day.
IMPURE = re.compile(
    r"(?<![\w.$-])(doc|document|doc-available|(?:uri-)?collection|unparsed-text(?:-lines|-available)?|json-doc"
    r"|(?:available-)?environment-variables?|transform|load-xquery-module|function-lookup"
    r"|current-(?:date|time|dateTime)|random-number-generator)\s*[(#]"
)
_FUNCTION = re.compile(r"(?<![\w.-])([^\W\d][\w.:-]*)\s*\(")
PREFIX = re.compile(r"(?<![\w.-])([^\W\d][\w.-]*):(?!:)")
_FUNCTION_OF_1_0 = re.compile(  # with the operators and node tests that a bracket can follow
    "and|boolean|ceiling|comment|concat|contains|count|div|false|floor|id|lang|last|local-name|mod|name"
    "|namespace-uri|node|normalize-space|not|number|or|position|processing-instruction|round|starts-with"
    "|string|string-length|substring|substring-after|substring-before|sum|text|translate|true"
)
_NESTED_SEARCH = re.compile(
    r"(?:following|preceding|ancestor)[\w-]*::|\[.*(?://|\.\.|descendant|[\s=(\[<>,]/)"
)
_PLAIN_PATH = re.compile(r"(?://?[@\w.:*-]+(?:\[[^\[\]/]*\])*)+")
_CODEPOINTS = "http://www.w3.org/2005/xpath-functions/collation/codepoint"


def code_of(expression: str) -> str:
    return LITERAL.sub("''", expression)


def _is_version_1(source: str) -> bool:
    """libxml2 notices an unknown function or variable only when an answer leads it there."""
    try:
        etree.XPath(source)
    except (etree.XPathSyntaxError, ValueError):
        return False
    code = code_of(source)
    called = (name.split("::")[-1] for name in _FUNCTION.findall(code))
    return "$" not in code and all(map(_FUNCTION_OF_1_0.fullmatch, called))


def version_of(sources: list[str], stated: Version | None) -> Version:
    return stated or ("1.0" if all(map(_is_version_1, sources)) else "3.1")


def risk_of(sources: list[str], stated: Version | None) -> Risk:
    if version_of(sources, stated) != "1.0":
        return None
    searches = max(
        (len(re.findall(r"//|::|\.\.", s)) for s in sources if _NESTED_SEARCH.search(s)), default=0
    )
    tags = int(10 ** (8 / max(2, searches + 1)))
    return lambda answer: is_large(answer, tags)


@cache
def mend_string_values() -> None:
    """elementpath puts an element's tail before its children's text, and drops the text after a comment."""
    from elementpath import xpath_nodes
    from elementpath.etree import etree_iter_strings

    def strings(element: Any, normalize: bool = False) -> Iterable[str]:
        return etree_iter_strings(element, True) if normalize else element.itertext()

    vars(xpath_nodes)["etree_iter_strings"] = strings


class XPath:
    """Evaluated on the document, so `rss/channel` and `/rss/channel` are the same."""

    def __init__(
        self, source: str, namespaces: Mapping[str, str], stated: Version | None, option: str
    ) -> None:
        self.source, self._namespaces, self._option = source, dict(namespaces), option
        self._version = version_of([source], stated)
        if impure := IMPURE.search(code_of(source)):
            raise self._fault(f"calls {impure[1]}()", "Remove the call: an XPath sees only the answer.")
        if re.search(r"(?<![\w.$@-])(?:id|idref|element-with-id)\s*\(", code_of(source)):
            raise self._fault("needs a DTD's attribute types", "Compare instead, as in //*[@id = 'x'].")
        self._evaluate = self._by_libxml2() if self._version == "1.0" else self._by_elementpath()

    def _fault(self, what: str, fix: str) -> RuleError:
        return RuleError(f"the XPath {self.source} {what}.", fix, self._option)

    def _by_libxml2(self) -> Callable[[etree._Element], Any]:
        if not _is_version_1(self.source):
            raise self._fault("is not XPath 1.0", 'Fix it, or set version: "3.1".')
        for prefix in PREFIX.findall(code_of(self.source)):
            if prefix != "xml" and prefix not in self._namespaces:
                raise self._fault(f"uses the unknown prefix {prefix}", f"Add {prefix} under namespaces.")
        compiled = etree.XPath(_from_document(self.source), namespaces=self._namespaces, regexp=False)

        def evaluate(root: etree._Element) -> Any:
            try:
                return compiled(root)
            except etree.XPathEvalError as error:
                raise self._fault(f"cannot be evaluated: {error}", "Fix it.") from None

        evaluate(etree.Element("_"))
        return evaluate

    def _by_elementpath(self) -> Callable[[etree._Element], Any]:
        from elementpath import ElementPathError, XPathContext
        from elementpath.xpath31 import XPath31Parser

        mend_string_values()
        parser = XPath31Parser(namespaces=self._namespaces, default_collation=_CODEPOINTS)
        try:
            token = parser.parse(self.source)
        except ElementPathError as error:
            fix = "Fix it, and list its prefixes under namespaces."
            raise self._fault(f"is broken: {error}", fix) from None

        def evaluate(root: etree._Element) -> Any:
            tree: Any = root.getroottree()
            try:
                return token.get_results(XPathContext(tree, self._namespaces, timezone="Z"))
            except (ElementPathError, ArithmeticError) as error:
                if "XPST" in str(getattr(error, "code", "")):
                    raise self._fault(f"is broken: {error}", "Fix it.") from None
                return []  # the answer's doing, as when a year is no number

        evaluate(etree.Element("_"))
        return evaluate

    def items(self, root: etree._Element) -> list[Any]:
        found = self._evaluate(root)
        return found if isinstance(found, list) else [found]

    def holds(self, root: etree._Element) -> bool:
        """XPath's own boolean(): a node is true even if it is empty."""
        items = self.items(root)
        if not items:
            return False
        first = items[0]
        if isinstance(first, int | float | Decimal):
            return first == first and bool(first)
        return first != "" or self._as_boolean.holds(root)

    @cached_property
    def _as_boolean(self) -> "XPath":
        """Both libraries return an empty attribute and an empty string alike."""
        return XPath(f"boolean({self.source})", self._namespaces, self._version, self._option)

    def nearest_line(self, root: etree._Element) -> int | None:
        """For a plain path that finds nothing, the line of the last element that it does find."""
        for outer in self._outer_paths:
            if found := outer.items(root):
                return line_of(found[0])
        return root.sourceline

    @cached_property
    def _outer_paths(self) -> "list[XPath]":
        if not (_PLAIN_PATH.fullmatch(self.source) and _is_version_1(self.source)):
            return []
        cuts = [slash.start() for slash in re.finditer(r"(?<=[^/])/", self.source)]
        outer = [self.source[:cut] for cut in reversed(cuts)]
        known = all(p in (*self._namespaces, "xml") for p in PREFIX.findall(code_of(self.source)))
        return [XPath(path, self._namespaces, "1.0", self._option) for path in outer if known]


_TOKEN = re.compile(
    r"""\s*("[^"]*"|'[^']*'|\d+\.?\d*|\.\d+|\.\.?|//?|::|[!<>]=|[^\W\d][\w.-]*(?::(?:\*|[^\W\d][\w.-]*))?|\S)"""
)
_NODE_TESTS = ("node", "text", "comment", "processing-instruction")


def _from_document(source: str) -> str:
    """lxml starts a relative path at the root element, and XPath at the document: make each absolute."""
    tokens = _TOKEN.findall(source)
    written, depth, state = [], 0, "start"  # of an operand; or "path" inside one; or "after" one
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        is_step = token in (".", "..", "@", "*") or token[0].isalpha() or token[0] == "_"
        is_call = following == "(" and token not in _NODE_TESTS
        if state == "start" and is_step and not is_call and not depth:
            written.append("/")
        written.append(token)
        depth += (token == "[") - (token == "]")
        if token in ("/", "//", "::", "@"):
            state = "path"
        elif token in (")", "]") or token[0] in "\"'" or (token[-1].isdigit() and not is_step):
            state = "after"
        else:
            state = "after" if is_step and state != "after" else "start"
    return " ".join(written)


def line_of(item: Any) -> int | None:
    if isinstance(item, str):
        item = item.getparent() if hasattr(item, "getparent") else None
    return getattr(item, "sourceline", None)


def text_of(item: Any) -> str:
    if isinstance(item, etree._Element):
        return "".join(item.itertext()) if len(item) else item.text or ""
    if isinstance(item, bool):
        return str(item).lower()
    if isinstance(item, float):  # a double holds 15 digits: libxml2 reads 1.14 as 1.1400000000000001
        return str(int(item)) if item.is_integer() else f"{item:.15g}"
    return text_of(item.getroot()) if isinstance(item, etree._ElementTree) else str(item)


def readable(item: Any) -> str:
    """An element's text. Its children get a line each, unless they stand in running text."""
    if isinstance(item, etree._Element) and len(item):
        between = (item.text, *(child.tail for child in item))
        if not any(text and text.strip() for text in between):
            return "\n".join(filter(None, map(readable, item.iterchildren(etree.Element))))
    return text_of(item).strip()
