"""From a resolved Schematron schema to the stylesheet that lists its failures.

The skeleton that lxml bundles is not used: it knows no XSLT 2, and it passes over rules on comments, text
and processing instructions without a word, which would score invalid answers as valid.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy

from lxml import etree

from rankpress.model.problems import suggest
from rankpress.scoring.checks.base import RuleError
from rankpress.scoring.documents.includes import address
from rankpress.scoring.documents.schematron_schema import QUERIES, SCH, XSL, Schema
from rankpress.scoring.documents.xpath_engines import LITERAL, PREFIX, code_of

_XS = "http://www.w3.org/2001/XMLSchema"
_WARNINGS = ("warn", "warning", "info", "information", "informational", "caution", "hint")
_VARIABLE = re.compile(r"\$([\w.:-]*\w)")
_ANY_NODE = "/ | node() | @*"
_OTHER_NODES = re.compile(r"(?:text|node|comment|processing-instruction)\s*\(")


def stylesheet(schema: Schema, phase: str | None, warnings_fail: bool, version: str) -> bytes:
    """Its result is <failures> with a <failure> each, whose `at` counts the way down to the element."""
    # Schemas rely on xs and xsd, which the usual implementations declare.
    prefixes = {"xs": _XS, "xsd": _XS, "rankpress.set": "http://exslt.org/sets"}
    for element in schema.root.iter(XSL + "*"):
        prefixes |= {prefix: uri for prefix, uri in element.nsmap.items() if prefix}
    prefixes |= {ns.get("prefix", ""): ns.get("uri", "") for ns in schema.root.iter(SCH + "ns")}
    try:
        sheet = etree.Element(XSL + "stylesheet", version=version, nsmap={**prefixes, "xsl": XSL[1:-1]})
    except ValueError as error:
        raise schema.broken(str(error)) from None
    sheet.extend(deepcopy(e) for e in schema.root.findall(XSL + "*") if e.tag != XSL + "output")
    for name, variable in schema.documents.items():
        given = {"select": f"document('{address(name)}')"} if version == "1.0" else {}
        _add(sheet, "param", name=variable, **given)

    patterns, chosen = _active(schema, phase)
    _declare_globals(schema, sheet, patterns, chosen)
    main = _add(sheet, "template", match="/", priority="1000000")
    failures = etree.SubElement(main, "failures")
    for number, pattern in enumerate(patterns):
        rules = [rule for rule in pattern.findall(SCH + "rule") if rule.get("abstract") != "true"]
        contexts = [_needed(schema, rule, "context") for rule in rules]
        visit = _by_selecting if version == "1.0" and "$" in code_of(" ".join(contexts)) else _by_matching
        for rule, template in zip(rules, visit(sheet, failures, contexts, f"pattern{number}"), strict=True):
            _add_rule(schema, template, rule, warnings_fail)
    place = _add(_add(sheet, "template", name="rankpress.at"), "attribute", name="at")
    _add(
        _add(place, "for-each", select="ancestor-or-self::*"),
        "value-of",
        select="concat(count(preceding-sibling::*), ' ')",
    )
    if version == "1.0":
        _refuse_unknown_names(schema, sheet)
    return etree.tostring(sheet)


def _add(parent: etree._Element, tag: str, /, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, XSL + tag, attributes)


def _active(schema: Schema, name: str | None) -> tuple[list[etree._Element], etree._Element | None]:
    patterns = schema.root.findall(SCH + "pattern")
    if name in (None, "#DEFAULT"):
        name = schema.root.get("defaultPhase", "#ALL")
    if not patterns:
        raise schema.broken("it has no pattern")
    if name == "#ALL":
        return patterns, None
    phases = {phase.get("id", ""): phase for phase in schema.root.findall(SCH + "phase")}
    if name not in phases:
        raise RuleError(
            f"{schema.name} has no phase {name}.", suggest(name or "", ["#ALL", *phases]), "phase"
        )
    active = {each.get("pattern") for each in phases[name].findall(SCH + "active")}
    if not (patterns := [pattern for pattern in patterns if pattern.get("id") in active]):
        raise schema.broken(f"the phase {name} names none of its patterns")
    return patterns, phases[name]


def _lets(schema: Schema, scope: etree._Element) -> dict[str, etree._Element]:
    lets = scope.findall(SCH + "let")
    for name, times in Counter(let.get("name") for let in lets).items():
        if times > 1:
            raise schema.broken(f"the variable {name} is defined twice")
    return {let.get("name", ""): let for let in lets}


def _declare_globals(
    schema: Schema, sheet: etree._Element, patterns: list[etree._Element], phase: etree._Element | None
) -> None:
    """A pattern's variables are global too, but where two patterns use one name each sees its own."""
    outer = _lets(schema, schema.root) | ({} if phase is None else _lets(schema, phase))
    declared = dict(outer)
    for number, pattern in enumerate(patterns):
        for name, let in _lets(schema, pattern).items():
            if name in outer:
                raise schema.broken(f"the variable {name} is defined twice")
            if name in declared:
                _rename(pattern, name, f"{name}.{number}")
            declared[let.get("name", "")] = let
    for let in declared.values():
        _declare(sheet, let)


def _rename(pattern: etree._Element, old: str, new: str) -> None:
    for element in pattern.iterdescendants(SCH + "*"):
        if element.tag == SCH + "let" and element.get("name") == old:
            element.set("name", new)
        for attribute in set(QUERIES) & set(element.keys()):
            query = element.get(attribute, "")
            element.set(attribute, _VARIABLE.sub(lambda v: f"${new}" if v[1] == old else v[0], query))


def _declare(parent: etree._Element, let: etree._Element) -> None:
    variable = _add(parent, "variable", name=let.get("name", ""))
    if kind := let.get("as"):
        variable.set("as", kind)
    if (value := let.get("value")) is not None:
        variable.set("select", value)
    else:
        variable.text = let.text
        variable.extend(map(deepcopy, let))


def _by_matching(
    sheet: etree._Element, failures: etree._Element, contexts: list[str], mode: str
) -> Iterator[etree._Element]:
    """A template for each context. Of a pattern's rules, a node meets only the first that fits."""
    visited = ["/", "//*"]
    if any("@" in context or "attribute" in context for context in contexts):
        visited.append("//@*")
    if any(map(_OTHER_NODES.search, contexts)):
        visited.append("//node()[not(self::*)]")
    for nodes in visited:
        _add(failures, "apply-templates", select=nodes, mode=mode)
    _add(sheet, "template", match=_ANY_NODE, mode=mode, priority="-1")
    for position, context in enumerate(contexts):
        yield _add(sheet, "template", match=context, mode=mode, priority=str(len(contexts) - position))


def _by_selecting(
    sheet: etree._Element, failures: etree._Element, contexts: list[str], mode: str
) -> Iterator[etree._Element]:
    """The same, more slowly, for contexts with variables: XSLT 1 has none in its match patterns."""
    earlier = "/.."
    for position, context in enumerate(contexts):
        nodes = " | ".join(p if re.match(r"/|(?:id|key)\s*\(", p) else f"//{p}" for p in _branches(context))
        select = f"rankpress.set:difference({nodes}, {earlier})"
        _add(failures, "apply-templates", select=select, mode=f"{mode}.{position}")
        yield _add(sheet, "template", match=_ANY_NODE, mode=f"{mode}.{position}")
        earlier += f" | {nodes}"


def _branches(context: str) -> Iterator[str]:
    depth = start = 0
    for token in re.finditer(rf"{LITERAL.pattern}|[\[\]|]", context):
        depth += (token[0] == "[") - (token[0] == "]")
        if token[0] == "|" and not depth:
            yield context[start : token.start()].strip()
            start = token.end()
    yield context[start:].strip()


def _add_rule(schema: Schema, template: etree._Element, rule: etree._Element, warnings_fail: bool) -> None:
    _lets(schema, rule)
    for child in rule.iterchildren(SCH + "*", XSL + "variable"):
        role = child.get("severity") or child.get("role") or rule.get("role") or ""
        if child.tag == SCH + "let":
            _declare(template, child)
        elif child.tag == XSL + "variable":
            template.append(deepcopy(child))
        elif child.tag in (SCH + "assert", SCH + "report"):
            if warnings_fail or role.lower() not in _WARNINGS:
                _add_assertion(schema, template, child)
        elif child.tag not in (SCH + "p", SCH + "title"):
            raise schema.broken(f"{etree.QName(child).localname} in line {child.sourceline} is unknown")


def _needed(schema: Schema, element: etree._Element, attribute: str) -> str:
    if value := element.get(attribute):
        return value
    raise schema.broken(f"{etree.QName(element).localname} in line {element.sourceline} lacks {attribute}")


def _add_assertion(schema: Schema, template: etree._Element, assertion: etree._Element) -> None:
    test = _needed(schema, assertion, "test")
    fails = _add(template, "if", test=f"not(({test}))" if assertion.tag == SCH + "assert" else test)
    failure = etree.SubElement(fails, "failure")
    _add(failure, "call-template", name="rankpress.at")
    if len(assertion) or (assertion.text or "").strip():
        _add_message(failure, assertion)
    else:
        _add(failure, "text").text = test


def _add_message(failure: etree._Element, message: etree._Element) -> None:
    _add(failure, "text").text = message.text
    for part in message:
        if part.tag in (SCH + "value-of", XSL + "value-of"):
            _add(failure, "value-of", select=part.get("select", "."))
        elif part.tag == SCH + "name":
            path = part.get("path", ".")
            _add(failure, "value-of", select=path if "name(" in path else f"name({path})")
        elif isinstance(part.tag, str):
            _add_message(failure, part)
        _add(failure, "text").text = part.tail


def _refuse_unknown_names(schema: Schema, sheet: etree._Element) -> None:
    """libxslt would notice one only when an answer leads it there."""

    def names(elements: Iterable[etree._Element]) -> set[str | None]:
        return {element.get("name") for element in elements}

    everywhere = names(sheet.iterchildren(XSL + "variable", XSL + "param"))
    for part in sheet:
        known = everywhere | names(part.iter(XSL + "variable", XSL + "param"))
        queries = (element.get(attribute, "") for element in part.iter(XSL + "*") for attribute in QUERIES)
        code = " ".join(map(code_of, queries))
        for prefix in PREFIX.findall(code):
            if prefix != "xml" and prefix not in sheet.nsmap:
                raise schema.broken(f"no ns element declares the prefix {prefix}")
        for name in _VARIABLE.findall(code):
            if name not in known:
                raise schema.broken(f"the variable {name} is not defined")
