import json
import re
from functools import cache
from inspect import getsource

import jsonschema_rs
import pytest
import yaml

from rankpress.scoring.checks import KINDS, check_class
from rankpress.scoring.editor_schemas import schema_files
from tests.support import ROOT

PATTERNS = {"board": "board.yml", "rule": "rules/*.yml", "rubric": "rubrics/*.yml"}
PATTERNS |= {"suite": "suites/*.yml", "models": "models.yml"}
OWN = [
    (kind, path)
    for kind, pattern in PATTERNS.items()
    for folder in ("builder", "content", "docs", "examples")
    for path in sorted((ROOT / folder).rglob(pattern))
]


@cache
def schema(kind):
    return json.loads(schema_files()[f"{kind}.schema.json"])


def faults(kind, text):
    """As an editor sees the file: values have their YAML types, and keys are text."""
    data = json.loads(json.dumps(yaml.safe_load(text), default=str))
    return [error.message for error in jsonschema_rs.Draft7Validator(schema(kind)).iter_errors(data)]


def test_the_published_schemas_are_current(site):
    site.run("schemas")
    published = {f"schemas/{path.name}": path.read_bytes() for path in (ROOT / "schemas").iterdir()}
    assert site.files("schemas") == published, "run: make schemas"


@pytest.mark.parametrize(("kind", "path"), OWN, ids=[str(path.relative_to(ROOT)) for _, path in OWN])
def test_our_own_files_are_valid(kind, path):
    assert faults(kind, path.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize("kind", KINDS)
def test_each_check_offers_its_options_with_their_descriptions(kind):
    offered = schema("rule")["definitions"][f"check-{kind}"]["properties"]
    fields = check_class(kind).model_fields
    assert set(offered) == {field.alias or name for name, field in fields.items()}
    assert offered["settles"]["description"].startswith("A score of 1 ends the rule with 1.")
    described = {
        option["description"].splitlines()[0] for option in offered.values() if "description" in option
    }
    docstrings = re.findall(r'(?m)^    \w+: .*\n    """(.+?)(?:""")?$', getsource(check_class(kind)))
    assert described >= set(docstrings)


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("board", "{title: 2027, models: {4: {name: 4.1}}, judge: {model: 3, temperature: none}}"),
        ("rule", "{version: 2, changes: {2: 007}, checks: [{type: patterns, all: 42, none: [true, 1.5]}]}"),
        (
            "rule",
            "checks: [{type: xsd, schema: a.xsd, version: 1.1}, {type: json_schema, schema: a, draft: 7}]",
        ),
        ("rule", "checks: [{type: choice, options: {yes: [ja], no: }}]"),
        ("rule", "{checks: [{type: judge}], examples: [{output: 1, verdict: correct, score: 1}]}"),
        ("rubric", "{version: 2, changes: {2: Stricter.}, criteria: c, ranges: {partial: [0.1, 0.5]}}"),
    ],
)
def test_what_rankpress_reads_is_valid(kind, text):
    assert faults(kind, text) == []


@pytest.mark.parametrize(
    ("kind", "text", "named"),
    [
        ("board", "{title: t, min_coverge: 0.9}", "min_coverge"),
        ("board", "{title: t, models: {m: {retird: true}}}", "retird"),
        ("board", "{title: t, judge: {model: m, backend: opnai}}", "opnai"),
        ("board", "{language: de}", "title"),
        ("rule", "checks: [{type: numbr}]", "numbr"),
        ("rule", "checks: [{type: number, tolerence: 1}]", "tolerence"),
        ("rule", "checks: [{type: text, tolerance: 1}]", "tolerance"),
        ("rule", "checks: [{type: xsd}]", "schema"),
        ("rule", "{checks: [{type: text}], examples: [{output: a, score: 2}]}", "2"),
        ("rule", "{checks: [{type: text}], changes: {two: Stricter.}}", "two"),
        ("rubric", "critera: c", "critera"),
        ("rubric", "{criteria: c, ranges: {partial: [0.1, 5]}}", "5"),
    ],
)
def test_a_slip_gets_one_complaint(kind, text, named):
    [message] = faults(kind, text)
    assert named in message
