import pytest

from rankpress.model.problems import Source
from rankpress.model.rules import Definition
from rankpress.scoring.checks.base import Answer, Context, RuleError
from rankpress.scoring.checks.judged import selector
from rankpress.scoring.compiled import checks_of
from rankpress.scoring.rule_files import freeze_rule

BOOK = """<book id="" xmlns:d="urn:d">
<title>Größe  <i>und</i>
Form</title>
<d:year>2020</d:year>
<price>12.50</price>
</book>"""


def xsd(body):
    return f'<schema xmlns="http://www.w3.org/2001/XMLSchema">{body}</schema>'


def rng(body):
    return f'<grammar xmlns="http://relaxng.org/ns/structure/1.0">{body}</grammar>'


def frozen(folder, *checks):
    return freeze_rule("rule", Definition(checks=checks), Source("rule.yml"), folder)


@pytest.mark.parametrize(
    ("path", "holds"),
    [
        ("book/title", True),
        ("title", False),
        ("/book/@id", True),
        ("string(/book/@id)", False),
        ("count(//i) = 1 and not(book/isbn)", True),
        ("count(//isbn)", False),
        ("book/price * 2 div 5 = 5", True),
        ("//d:year[. > 2019][../title] | nothing", True),
        ("//d:year[matches(., '^\\d{4}$')]", True),
        ("every $p in book/price satisfies $p < 10", False),
        ("xs:integer(//title) > 1", False),
    ],
)
@pytest.mark.parametrize("version", [None, "3.1"])
def test_required(rule, path, holds, version):
    check = {"type": "xpath", "required": path, "namespaces": {"d": "urn:d"}, "version": version}
    assert rule(check)(BOOK).content == holds


@pytest.mark.parametrize(
    ("path", "value", "options", "score"),
    [
        ("//title", "Größe und Form", {}, 1),
        ("//title", "Gro\u0308ße und Form", {"version": "3.1"}, 1),
        ("//title", "grösse und form", {}, 0),
        ("//title", "grösse und form", {"ignore_case": True}, 1),
        ("//price", "12.5", {}, 0),
        ("number(//price)", "12.500", {}, 1),
        ("/book/*", "2020", {}, 0),
    ],
)
def test_values(rule, path, value, options, score):
    assert (
        rule({"type": "xpath", "values": {"v": path}, **options})(BOOK, values={"v": value}).content == score
    )


@pytest.mark.parametrize(
    ("check", "output", "reason"),
    [
        (
            {"type": "xml"},
            "So:\n```xml\n<a>\n<b>\n</a>\n```",
            "Line 5 is not well-formed XML: Opening and ending tag mismatch: b line 4 and a.",
        ),
        ({"type": "xml", "root": "a"}, "So:\n<b/>", "Line 2: the root is b, not a."),
        ({"type": "xml", "namespace": ""}, "<a xmlns='urn:x'/>", "must not be in the namespace urn:x"),
        (
            {"type": "xpath", "required": "/book/price/@currency"},
            BOOK,
            "Line 5: /book/price/@currency is missing",
        ),
        ({"type": "xpath", "values": {"expected": "//price"}}, BOOK, "Line 5: expected is “12.50”, not “9”"),
    ],
)
def test_reason_says_what_and_where(rule, check, output, reason):
    assert reason in rule(check)(output, expected="9").reason()


def test_broken_xml_ends_the_rule_unless_the_parser_has_a_weight(rule):
    pattern = {"type": "patterns", "all": "a"}
    shut = rule({"type": "xpath", "required": "/a"}, pattern)("<a>")
    assert (shut.content, [step.state for step in shut.steps]) == (0, ["failed", "not_reached"])
    assert rule({"type": "xml", "gate": False}, pattern)("<a>").content == 0.5


def test_entities_of_a_dtd_that_the_rule_lacks(rule):
    score = rule({"type": "xpath", "required": "/a[@b = '<' and . = '—&own;']"})
    assert score('<!DOCTYPE a SYSTEM "a.dtd"><a b="&LT;">&mdash;&own;</a>').content == 1
    assert "mdash" in score("<a>&mdash;</a>").reason()


SCHEMAS = {
    "xsd": {
        "s/a.xsd": xsd('<include schemaLocation="in%20c/b.xsd"/>'),
        "s/in c/b.xsd": xsd('<include schemaLocation="../../c.xsd"/>'),
        "c.xsd": xsd(
            '<element name="a"><complexType><sequence><element name="b"/></sequence></complexType></element>'
        ),
    },
    "relaxng": {
        "s/a.rng": rng('<include href="in/b.rng"/>'),
        "s/in/b.rng": rng('<start><externalRef href="../../c.rng"/></start>'),
        "c.rng": rng('<start><element name="a"><element name="b"><text/></element></element></start>'),
    },
    "dtd": {
        "s/a.dtd": '<!ENTITY % unused SYSTEM "no.ent"><!ENTITY % b SYSTEM "in/b.ent">%b;',
        "s/in/b.ent": '<!ELEMENT a (b)><!ENTITY % c PUBLIC "-//C" "../../c.ent">%c;',
        "c.ent": '<!ELEMENT b (#PCDATA)><!ENTITY own "mine">',
    },
}


@pytest.mark.parametrize(("kind", "options"), [*((kind, {}) for kind in SCHEMAS), ("xsd", {"version": 1.1})])
def test_schema_and_all_that_it_includes(rule, tmp_path, kind, options):
    check = {"type": kind, "schema": next(iter(SCHEMAS[kind])), **options}
    score = rule(check, files={**SCHEMAS[kind], "other.txt": ""})
    assert set(frozen(tmp_path / "rules", check).files) == set(SCHEMAS[kind])
    for name in SCHEMAS[kind]:
        (tmp_path / "rules" / name).unlink()
    assert score("<a><b/></a>").content == 1
    wrong = score("So:\n<a><c/></a>")
    assert (wrong.content, wrong.reason()[:7]) == (0, "Line 2 ")


def test_the_rules_dtd_decides(rule):
    checks = {"type": "xpath", "required": "/a[b = 'mine']"}, {"type": "dtd", "schema": "s/a.dtd"}
    score = rule(*checks, files=SCHEMAS["dtd"])
    assert score('<!DOCTYPE a SYSTEM "other.dtd"><a><b>&own;</b></a>').content == 1
    assert score('<!DOCTYPE a SYSTEM "other.dtd"><a><b>&mdash;</b></a>').content == 0
    assert score("<!DOCTYPE a [<!ELEMENT a ANY><!ELEMENT c EMPTY>]><a><b>mine</b><c/></a>").content == 0


@pytest.mark.parametrize(
    ("path", "output", "value", "score"),
    [
        ("number(/a)", "<a>1.14</a>", "1.14", 1),
        ("number(/a)", "<a>1.1400001</a>", "1.14", 0),
        ("number(/a)", "<a>many</a>", "1.14", 0),
        ("sum(//b)", "<a><b>0.1</b><b>0.2</b></a>", "0.3", 1),
        ("lower-case(/a)", "<a>On <i>CO<sub>2</sub> use</i> in<!-- c --> owls</a>", "on co2 use in owls", 1),
    ],
)
def test_a_computed_value_is_what_the_answer_says(rule, path, output, value, score):
    assert rule({"type": "xpath", "values": {"v": path}})(output, values={"v": value}).content == score


def test_one_expression_in_3_1_leaves_the_others_in_1_0(rule):
    score = rule({"type": "xpath", "required": ["contains(//b, 'x')", "matches(/a/@n, '1')"]})
    assert score("<a n='1'><b>x</b><b>y</b></a>").content == 1


def test_xsd_1_1_is_recognised(rule):
    kind = '<complexType><attribute name="n" type="int"/><assert test="@n gt 1"/></complexType>'
    body = f'<element name="a">{kind}</element>'
    score = rule({"type": "xsd", "schema": "a.xsd"}, files={"a.xsd": xsd(body)})
    assert score('<a n="2"/>').content == 1
    assert "@n gt 1" in score('<a n="1"/>').reason()


@pytest.mark.parametrize(
    ("kind", "text", "told"),
    [
        ("xsd", "<schema", "not well-formed"),
        ("xsd", xsd('<element name="a" type="nope"/>'), "s:1"),
        ("xsd", xsd('<element name="a" type="nope"/><override/>'), "XSD 1.1"),
        ("xsd", xsd('<import namespace="n" schemaLocation="https://example.invalid/x.xsd"/>'), "Put a copy"),
        ("xsd", xsd('<include schemaLocation="../x.xsd"/>'), "outside the rules folder"),
        ("xsd", xsd('<include schemaLocation="gone.xsd"/>'), "gone.xsd does not exist"),
        ("relaxng", rng("<start><nope/></start>"), "RELAX NG"),
        ("relaxng", rng('<include xml:base="/elsewhere/" href="x.rng"/>'), "xml:base"),
        ("dtd", '<!ENTITY % x SYSTEM "gone.ent">%x;<!ELEMENT a EMPTY>', "gone.ent does not exist"),
        ("dtd", '<!ENTITY % x SYSTEM "gone.ent">%x;<!ELEMENT b (a)>', "gone.ent does not exist"),
        ("dtd", "<!ELEMENT a (", "not a DTD"),
        ("dtd", '<!ENTITY % x SYSTEM "../../x.ent">%x;', "outside the rules folder"),
        ("dtd", '<!ENTITY % x SYSTEM "https://example.invalid/x.ent">%x;', "Put a copy"),
    ],
)
def test_broken_schema(fault, kind, text, told):
    assert told in fault({"type": kind, "schema": "s"}, files={"s": text})


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"required": "//a["}, "is broken"),
        ({"required": "//b[nope()]"}, "is broken"),
        ({"required": "//b[x:c]"}, "Add x under namespaces"),
        ({"required": "//b[matches(., 'x')]", "version": "1.0"}, "not XPath 1.0"),
        ({"required": "doc(/a/@href)"}, "calls doc()"),
        ({"values": {"title": "//title"}}, "has no value title"),
        ({}, "has no XPath"),
    ],
)
def test_broken_xpath(fault, options, told):
    assert told in fault({"type": "xpath", **options})


XPATH = {"type": "xpath", "required": "/*", "namespaces": {"d": "urn:d"}}


@pytest.mark.parametrize(
    ("check", "source", "output", "part"),
    [
        (XPATH, "//d:year", BOOK, "2020"),
        (XPATH, "/a", "So: <a><p>One <i>b</i>.</p><p>Two.</p></a>", "One b.\nTwo."),
        (XPATH, "string-join(//p, '+')", "<a><p>1</p><p>2</p></a>", "1+2"),
        (XPATH, "//p", "<a><p> </p></a>", None),
        (XPATH, "//p", "<a><p>1</p>", None),
        ({"type": "json"}, "a[*].b", '{"a": [{"b": 1.10}, {"b": "x"}]}', '[1.10, "x"]'),
        ({"type": "json"}, "a", '{"a": null}', None),
    ],
)
def test_selector(tmp_path, check, source, output, part):
    context = Context(tmp_path, "en", checks_of(frozen(tmp_path, check)), None)
    assert selector(source, context)(Answer(output, output)) == part


@pytest.mark.parametrize("check", [XPATH, {"type": "json"}, {"type": "rdf"}])
def test_broken_selector(tmp_path, check):
    with pytest.raises(RuleError) as caught:
        selector("a[", Context(tmp_path, "en", checks_of(frozen(tmp_path, check)), None))
    assert caught.value.option == "select"
