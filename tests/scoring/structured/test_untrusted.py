"""Answers that name files and URLs, or that would keep a validator busy for hours."""

import json
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec

import pytest

from rankpress.scoring.limits import MAX_DEPTH, MAX_DOCUMENT_CHARS

XS = 'xmlns="http://www.w3.org/2001/XMLSchema"'
RNG = (
    'xmlns="http://relaxng.org/ns/structure/1.0" datatypeLibrary="http://www.w3.org/2001/XMLSchema-datatypes"'
)
EX = "@prefix : <http://example.org/> .\n"


def schematron(test, binding="xslt"):
    return f"""<schema xmlns="http://purl.oclc.org/dsdl/schematron" queryBinding="{binding}">
    <ns prefix="re" uri="http://exslt.org/regular-expressions"/><pattern><rule context="/">
    <assert test="{test}"><value-of select="."/></assert></rule></pattern></schema>"""


def xsd_pattern(pattern):
    restriction = f'<restriction base="string"><pattern value="{pattern}"/></restriction>'
    return f'<schema {XS}><element name="a"><simpleType>{restriction}</simpleType></element></schema>'


def skip_without_extra(check, schema):
    needed = "saxonche" if "xslt2" in schema else "pyshacl" if check["type"] == "shacl" else "lxml"
    if not find_spec(needed):
        pytest.skip(f"{needed} is not installed")


@pytest.fixture(scope="module")
def server():
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}", requests
        listening.shutdown()


LURES = [
    '<!DOCTYPE a [<!ENTITY e SYSTEM "{at}/text">]><a>&e;</a>',
    '<!DOCTYPE a SYSTEM "x" [<!ENTITY e SYSTEM "{at}/text">]><a>&e;</a>',
    '<!DOCTYPE a [<!ENTITY % p SYSTEM "{at}/entities">%p;]><a>&e;</a>',
    '<!DOCTYPE a SYSTEM "{at}/entities"><a>&e;</a>',
    '<!DOCTYPE a SYSTEM "{at}/entities"><a/>',
    '<a><include xmlns="http://www.w3.org/2001/XInclude" parse="text" href="{at}/text"/></a>',
    '<a xmlns:i="http://www.w3.org/2001/XMLSchema-instance" i:noNamespaceSchemaLocation="{at}/text"/>',
    '<a xmlns="n" xmlns:i="http://www.w3.org/2001/XMLSchema-instance" i:schemaLocation="n {at}/text"/>',
    '<?xml-stylesheet href="{at}/text"?><?xml-model href="{at}/text"?><a/>',
    '{{"@context": "{at}/context", "e": 1}}',
    '{{"@context": {{"@version": 1.1, "@import": "{at}/context"}}, "e": 1}}',
    '{{"\\u0040context": "{at}/context", "e": 1}}',
    '{{"$schema": "{at}/context", "$ref": "{at}/context"}}',
    "<urn:a> <http://www.w3.org/2002/07/owl#imports> <{at}/text> .",
    "{at}/document",
]


@pytest.mark.parametrize(
    ("check", "schema"),
    [
        ({"type": "xpath", "values": {"expected": "string(/)"}}, ""),
        ({"type": "xpath", "values": {"expected": "string(/)"}, "version": "3.1"}, ""),
        ({"type": "dtd"}, "<!ELEMENT a (#PCDATA)>"),
        ({"type": "xsd"}, xsd_pattern("CANARY")),
        ({"type": "xsd", "version": "1.1"}, xsd_pattern("CANARY")),
        ({"type": "relaxng"}, f'<element {RNG} name="a"><value>CANARY</value></element>'),
        ({"type": "schematron"}, schematron("false()")),
        ({"type": "schematron"}, schematron("false()", "xslt2")),
        ({"type": "json_schema"}, "false"),
        ({"type": "rdf", "format": "rdf/xml"}, ""),
        ({"type": "rdf", "format": "json-ld"}, ""),
        (
            {"type": "shacl"},
            "[] <http://www.w3.org/ns/shacl#targetNode> 1 ; <http://www.w3.org/ns/shacl#in> () .",
        ),
    ],
)
def test_nothing_that_an_answer_names_is_read(rule, tmp_path, server, check, schema):
    skip_without_extra(check, schema)
    (tmp_path / "text").write_text("CANARY")
    (tmp_path / "entities").write_text('<!ENTITY e "CANARY">')
    (tmp_path / "document").write_text("<a>CANARY</a>")
    (tmp_path / "context").write_text('{"@context": {"e": "urn:CANARY"}}')
    checks = [check | {"schema": "s"} if schema else check]
    if check["type"] == "dtd":
        checks.append({"type": "xpath", "values": {"expected": "string(/)"}})
    score = rule(*checks, files={"s": schema})
    url, requests = server
    for at in (url, tmp_path.as_uri(), str(tmp_path)):
        for lure in LURES:
            result = score(lure.format(at=at), expected="CANARY")
            assert result.content == 0, lure
            assert "“CANARY”, not" not in result.reason()
            assert not result.reason().endswith("CANARY")
    assert requests == []


@pytest.mark.parametrize(
    "call", ["unparsed-text(/a)", "environment-variable(/a)", "doc#1(/a)", "fn:doc (/a)"]
)
def test_no_expression_reads_what_an_answer_chooses(fault, call):
    assert "calls" in fault({"type": "xpath", "required": call})
    assert "calls" in fault({"type": "schematron", "schema": "s"}, files={"s": schematron(call, "xslt2")})


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
LAUGHS = f'<!DOCTYPE a [<!ENTITY e0 "lol">{LAUGHS}]><a>&e9;</a>'


@pytest.mark.parametrize(
    ("check", "output", "reason"),
    [
        ({"type": "xml"}, LAUGHS, "entities expand"),
        ({"type": "rdf", "format": "rdf/xml"}, LAUGHS, "entities expand"),
        ({"type": "xml"}, "<a>" * (MAX_DEPTH + 1) + "</a>" * (MAX_DEPTH + 1), "nested deeper"),
        ({"type": "xml"}, "<a>" * 100_000, "nested deeper"),
        ({"type": "xml"}, f"<a>{'x' * MAX_DOCUMENT_CHARS}</a>", "longer than"),
        ({"type": "json"}, "[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1), "nested deeper"),
        ({"type": "json"}, "So: " + '{"a":' * 100_000, "nested deeper"),
        ({"type": "json"}, "1" * 5000, "number"),
        ({"type": "json"}, "1e999", "number"),
        ({"type": "rdf"}, EX + ":a :b " + "1," * 100_000 + "1 .", "triples"),
    ],
    ids=range(10),
)
def test_limits(rule, check, output, reason):
    result = rule(check)(output)
    assert result.content == 0
    assert reason in result.reason()


def test_the_deepest_that_is_allowed(rule):
    assert rule({"type": "xml"})("<a>" * MAX_DEPTH + "</a>" * MAX_DEPTH).content == 1
    assert rule({"type": "json"})("[" * MAX_DEPTH + '"[[\\"["' + "]" * MAX_DEPTH).content == 1


def test_a_payload_is_placed_in_a_long_and_repetitive_answer(rule):
    """Searching for it from the end would take minutes."""
    payload = "<r>" + "<r/>" * 300_000
    output = f"Here:\n```xml\n{payload}\n```\n```text\nx{'<r/>' * 600_000}\n```"
    result = rule({"type": "xml"})(output)
    assert output[result.read_start : result.read_end] == payload
    assert result.reason().startswith("Line 3 is not well-formed")


def tangle(seed):
    dice = random.Random(seed)
    return EX + "".join(f"_:n{dice.randrange(40)} :p _:n{dice.randrange(40)} .\n" for _ in range(120))


RUN = "a" * 60 + "!"
BRANCH = {"items": {"$ref": "#"}, "type": "array"}


@pytest.mark.parametrize(
    ("check", "schema", "output"),
    [
        ({"type": "xsd"}, xsd_pattern("(a|aa)+b"), f"<a>{RUN}</a>"),
        ({"type": "xsd", "version": "1.1"}, xsd_pattern("(a+)+b"), f"<a>{RUN}</a>"),
        ({"type": "xpath", "required": "matches(/a, '^(a+)+$')"}, "", f"<a>{RUN}</a>"),
        ({"type": "xpath", "required": "//b[count(//b[count(//b) = 0]) = 1]"}, "", f"<a>{'<b/>' * 3000}</a>"),
        ({"type": "schematron"}, schematron("re:test(/a, '^(a+)+$')"), f"<a>{RUN}</a>"),
        ({"type": "json_schema"}, json.dumps({"pattern": "^(a|aa)+(?=b)\\1"}), f'"{RUN}"'),
        (
            {"type": "json_schema"},
            json.dumps({"oneOf": [BRANCH, BRANCH | {"minItems": 1}]}),
            "[" * 99 + "1" + "]" * 99,
        ),
        (
            {
                "type": "rdf",
                "ask": "ASK { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l FILTER(?c + ?f + ?i + ?l < 0) }",
            },
            "",
            EX + f":a :b {', '.join(map(str, range(300)))} .",
        ),
        ({"type": "rdf", "triples": "expected"}, "", tangle(1)),
        ({"type": "rdf"}, "", f"@prefix : <urn:{'x' * 1_000_000}> . :a :b {'1,' * 90_000}1 ."),
    ],
    ids=range(10),
)
@pytest.mark.usefixtures("short_limit")
def test_runaway_work_is_stopped(rule, check, schema, output):
    result = rule(check | {"schema": "s"} if schema else check, files={"s": schema})(
        output, expected=tangle(2)
    )
    assert result.content == 0
    assert "limit" in result.reason()


@pytest.mark.usefixtures("short_limit")
def test_many_values_that_each_stay_under_the_limit_of_steps(rule):
    files = {
        "s": f"""<schema {XS} xmlns:m="urn:m"><import namespace="urn:m" schemaLocation="m"/><element name="r">
        <complexType><sequence><element ref="m:a" maxOccurs="unbounded"/></sequence></complexType>
        </element></schema>""",
        "m": xsd_pattern("(a|aa)+b").replace("<schema", '<schema targetNamespace="urn:m"'),
    }
    values = f"<a xmlns='urn:m'>{'a' * 27}</a>" * 1000
    assert "CPU seconds" in rule({"type": "xsd", "schema": "s"}, files=files)(f"<r>{values}</r>").reason()


@pytest.mark.usefixtures("short_limit")
def test_the_next_answer_is_scored_as_ever(rule):
    score = rule({"type": "xpath", "required": "matches(/a, '^(a+)+$')"})
    assert [score(f"<a>{text}</a>").content for text in ("aa", RUN, "aaa")] == [1, 0, 1]
