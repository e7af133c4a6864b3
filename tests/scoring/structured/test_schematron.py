import pytest

from rankpress.scoring.documents import document

SCH = 'xmlns="http://purl.oclc.org/dsdl/schematron" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"'
CHECK = {"type": "schematron", "schema": "s.sch"}


@pytest.fixture(params=["xslt", "xslt2"])
def schema(request):
    if request.param == "xslt2":
        pytest.importorskip("saxonche")
    return lambda body: f'<schema {SCH} queryBinding="{request.param}">{body}</schema>'


def pattern(context, assertion, attributes=""):
    return f'<pattern {attributes}><rule context="{context}">{assertion}</rule></pattern>'


def test_reason_has_the_line_and_the_message(rule, schema):
    body = pattern("b", '<assert test="@n">No n in <name/> <emph><value-of select="."/></emph>.</assert>')
    score = rule(CHECK, files={"s.sch": schema(body + pattern("@n", '<report test=". = 0"/>'))})
    assert score("<a><b n='1'/></a>").content == 1
    assert (
        score("So:\n<a><!-- -->\n<b n='1'/>\n<b>ä</b></a>").reason()
        == "Line 4 breaks the schema: No n in b ä."
    )
    assert score("<a>\n<b n='0'/>\n<b/></a>").reason() == "Line 2 has the first of 2 faults: . = 0"


def test_includes_and_documents(rule, schema):
    key = '<xsl:key name="k" match="b" use="."/>'
    test = "document('codes.xml')/codes/c = . and count(key('k', .)) = 1"
    files = {
        "s.sch": schema('<xsl:include href="in/keys.xsl"/><include href="in/p.sch#p"/>'),
        "in/keys.xsl": f'<xsl:stylesheet {SCH} version="1.0">{key}</xsl:stylesheet>',
        "in/p.sch": schema(pattern("b", '<extends href="r.sch"/>', 'id="p"')),
        "in/r.sch": f"""<rule {SCH}><assert test="{test}"/></rule>""",
        "in/codes.xml": "<codes><c>x</c></codes>",
    }
    score = rule(CHECK, files=files)
    outputs = ["<a><b>x</b></a>", "<a><b>y</b></a>", "<a><b>x</b><b>x</b></a>"]
    assert [score(output).content for output in outputs] == [1, 0, 0]


@pytest.mark.parametrize(
    ("options", "score"), [({"phase": "mild"}, 1), ({"phase": "mild", "warnings": "fail"}, 0), ({}, 0)]
)
def test_phases_and_warnings(rule, schema, options, score):
    body = '<phase id="mild"><active pattern="w"/></phase>'
    body += pattern("a", '<assert test="b" role="warning"/>', 'id="w"') + pattern("a", '<assert test="b"/>')
    assert rule(CHECK | options, files={"s.sch": schema(body)})("<a/>").content == score


def test_ids_are_those_of_the_rules_dtd(rule, schema):
    files = {
        "s.sch": schema(pattern("b", "<assert test=\"id('x')/self::b\"/>")),
        "a.dtd": "<!ELEMENT a (b)><!ELEMENT b EMPTY><!ATTLIST b key ID #IMPLIED>",
    }
    score = rule(CHECK, {"type": "dtd", "schema": "a.dtd"}, files=files)
    assert [score(f"<a><b key='{key}'/></a>").content for key in "xy"] == [1, 0]


def test_two_patterns_keep_their_own_variable(rule, schema):
    body = "".join(
        f'<pattern><let name="v" value="{n}"/><rule context="a"><assert test="$v = {n}"/></rule></pattern>'
        for n in (1, 2)
    )
    assert rule(CHECK, files={"s.sch": schema(body)})("<a/>").content == 1


@pytest.mark.parametrize(
    ("body", "told"),
    [
        (pattern("a", '<assert test="b["/>'), "not a Schematron schema"),
        (pattern("a", '<assert test="nope()"/>'), "not a Schematron schema"),
        (pattern("b", '<assert test="x:c"/>'), "not a Schematron schema"),
        (pattern("a", '<asert test="b"/>'), "asert in line 1 is unknown"),
        (pattern("a", '<assert test="document(@href)"/>'), "calls document()"),
        (pattern("a", "<assert test=\"document('https://example.invalid/c.xml')\"/>"), "Put a copy"),
        ('<include href="s.sch"/>', "includes itself"),
        ("", "no pattern"),
    ],
)
def test_broken_schema(fault, schema, body, told):
    assert told in fault(CHECK, files={"s.sch": schema(body)})


def test_a_value_that_a_typed_function_refuses_is_the_answers_fault(rule):
    pytest.importorskip("saxonche")
    body = pattern("a", '<assert test="xs:integer(.) gt 1"/>')
    score = rule(CHECK, files={"s.sch": f'<schema {SCH} queryBinding="xslt2">{body}</schema>'})
    assert [score(f"<a>{text}</a>").content for text in ("2", "two", "3")] == [1, 0, 1]


def test_missing_extras(fault, monkeypatch):
    monkeypatch.setattr(document, "find_spec", lambda name: None)
    assert "[saxon]" in fault(CHECK, files={"s.sch": f'<schema {SCH} queryBinding="xslt2"/>'})
    assert "[shacl]" in fault({"type": "shacl", "schema": "s.ttl"}, files={"s.ttl": ""})
