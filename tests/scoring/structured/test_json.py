import json

import pytest

from rankpress.model.board import Test
from rankpress.scoring.checks.base import RuleError
from rankpress.scoring.checks.json_documents import JsonCheck

ORDER = """{"id": 417, "version": 1.10, "paid": true, "note": null, "a.b": "x",
"to": {"city": " Köln "}, "items": [{"n": 1, "sku": "a"}, {"n": 2}], "none": []}"""


@pytest.mark.parametrize(
    ("path", "there"),
    [
        ("note", True),
        ("$.to.city", True),
        ('["a.b"]', True),
        ("items[-1].n", True),
        ("items[*].n", True),
        ("items[*].sku", False),
        ("none[*]", False),
        ("items[2]", False),
        ("to.city.name", False),
        ("to[0]", False),
    ],
)
def test_required(rule, path, there):
    assert rule({"type": "json", "required": path})(ORDER).content == there


@pytest.mark.parametrize(
    ("path", "value", "options", "score"),
    [
        ("id", "417", {}, 1),
        ("id", "00417", {}, 0),
        ("version", "1.1", {}, 1),
        ("version", "1.1", {"strict": True}, 0),
        ("version", "1.10", {"strict": True}, 1),
        ("paid", "true", {}, 1),
        ("paid", "TRUE", {}, 1),
        ("paid", "1", {}, 0),
        ("to.city", "Köln", {}, 1),
        ("to.city", "Köln", {"strict": True}, 0),
        ("to.city", "köln", {"ignore_case": True}, 1),
        ("items[*].n", "[1,2]", {}, 1),
        ("items[*].n", "[true, 2]", {}, 0),
        ("items[0]", '{"sku": "a", "n": 1.0}', {}, 1),
        ("items", "a", {}, 0),
    ],
)
def test_values(rule, path, value, options, score):
    assert (
        rule({"type": "json", "values": {"v": path}, **options})(ORDER, values={"v": value}).content == score
    )


@pytest.mark.parametrize("values", ["all", ["id", "to.city"]])
def test_a_share_is_no_gate_unless_it_is_made_one(rule, values):
    wanted = {"id": "417", "to.city": "Bonn"}
    result = rule({"type": "json", "values": values})(ORDER, values=wanted)
    assert (result.content, result.match) == (0.5, "partial")
    assert result.reason().startswith("to.city is “Köln”, not “Bonn”.")
    assert rule({"type": "json", "values": values, "gate": True})(ORDER, values=wanted).content == 0


@pytest.mark.parametrize("values", ["all", ["titel"], {"expected": "a"}])
def test_a_test_without_the_value_is_not_admitted(values):
    with pytest.raises(RuleError, match="the test t has no"):
        JsonCheck(type="json", values=values).admit(Test(id="t"), "en")


def test_syntax_error_has_its_line(rule):
    assert (
        rule({"type": "json"})('So:\n```json\n{"a":\n}\n```').reason().startswith("Line 4 is not valid JSON")
    )


@pytest.mark.parametrize("own_id", [{}, {"$id": "https://example.invalid/schemas/a.json"}])
def test_references_to_files(rule, own_id):
    files = {
        "s/a.json": json.dumps({**own_id, "properties": {"n": {"$ref": "in/b.json#/$defs/list"}}}),
        "s/in/b.json": json.dumps({"$defs": {"list": {"items": {"$ref": "c.json"}}}}),
        "s/in/c.json": json.dumps({"type": "integer"}),
    }
    score = rule({"type": "json_schema", "schema": "s/a.json"}, files=files)
    assert score('{"n": [1]}').content == 1
    assert score('{"n": [1, "x"]}').reason() == '$.n[1] breaks the schema: "x" is not of type "integer".'


@pytest.mark.parametrize(
    ("options", "score"), [({}, 1), ({"formats": True}, 0), ({"draft": "draft-07"}, 0), ({"draft": 2020}, 1)]
)
def test_drafts_and_formats(rule, options, score):
    check = {"type": "json_schema", "schema": "s", **options}
    assert rule(check, files={"s": '{"format": "date"}'})('"soon"').content == score


def test_half_a_surrogate_pair(rule):
    score = rule({"type": "json_schema", "schema": "s"}, files={"s": '{"items": {"pattern": "a"}}'})
    assert score('["\\ud800"]').content == 0
    assert score('{"\\ud800": 1}').reason().encode()


@pytest.mark.parametrize(
    ("schema", "told"),
    [
        ("{", "not valid JSON"),
        ('"text"', "not a JSON Schema"),
        ('{"type": "integr"}', "$.type"),
        ('{"pattern": "("}', "not a JSON Schema"),
        ('{"$ref": "#/nope"}', "not a JSON Schema"),
        ('{"$ref": "gone.json"}', "gone.json does not exist"),
        ('{"$ref": "../up.json"}', "outside the rules folder"),
        ('{"$ref": "https://example.invalid/s.json"}', "Put a copy"),
    ],
)
def test_broken_schema(fault, schema, told):
    assert told in fault({"type": "json_schema", "schema": "s"}, files={"s": schema})


@pytest.mark.parametrize(
    ("options", "told"), [({"required": "a["}, "not a path"), ({"values": "title"}, "values is not valid")]
)
def test_broken_options(fault, options, told):
    assert told in fault({"type": "json", **options})
