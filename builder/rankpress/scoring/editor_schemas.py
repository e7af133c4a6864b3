"""JSON Schemas for board, rule, rubric, suite and models files, generated from the models that validate them.

They describe YAML as an editor reads it: to an editor 007 is a number, while to rankpress it is text.
They keep to draft 7, which every YAML editor knows.
"""

import ast
import json
import re
from collections import Counter
from inspect import cleandoc, getdoc, getmodule, getsource
from itertools import pairwise
from typing import Any, cast

from pydantic import BaseModel, RootModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from rankpress.model.board import Settings
from rankpress.model.facts import ModelFacts
from rankpress.model.judging import Rubric
from rankpress.model.rules import Definition
from rankpress.model.suites import SuiteSettings
from rankpress.scoring.checks import KINDS, check_class

_SCALAR = ["string", "number", "boolean"]


class _ForEditors(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        written = super().model_schema(schema)
        for name, text in _field_docstrings(schema["cls"]).items():
            field = written["properties"].get(schema["cls"].model_fields[name].alias or name, {})
            field["description"] = text
        return written

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return {**super().str_schema(schema), "type": _SCALAR}

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        written = super().function_before_schema(schema)
        options = written.get("anyOf", [])
        if {"type": _SCALAR} in options:
            others = [each for each in options if each.get("type") not in _SCALAR]
            return self.get_union_of_schemas(others)
        return written

    def literal_schema(self, schema: core_schema.LiteralSchema) -> JsonSchemaValue:
        words = list(schema["expected"])
        return {"enum": words + [json.loads(word) for word in words if re.fullmatch(r"\d+(\.\d+)?", word)]}

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        written = super().dict_schema(schema)
        if schema.get("keys_schema", {}).get("type") == "int":
            written["propertyNames"] = {"pattern": "^[0-9]+$"}
        return written

    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        written = super().tuple_schema(schema)
        if "prefixItems" in written:
            written["items"] = written.pop("prefixItems")
        return written


def _field_docstrings(model: type[BaseModel]) -> dict[str, str]:
    """Pydantic can read them too, but would do so for every model whenever any command starts."""
    found = {}
    for kind in (kind for kind in reversed(model.__mro__) if kind.__module__.startswith("rankpress.")):
        body = cast(ast.ClassDef, ast.parse(getsource(kind)).body[0]).body
        for pair in pairwise(body):
            match pair:
                case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[name] = cleandoc(text)
    return {name: text for name, text in found.items() if name in model.model_fields}


def schema_files() -> dict[str, bytes]:
    schemas = {"board": _board(), "rule": _rule(), "rubric": _schema(Rubric)}
    schemas |= {"suite": _schema(SuiteSettings), "models": _schema(RootModel[dict[str, ModelFacts]])}
    files = {}
    for name, schema in schemas.items():
        schema.pop("description", None)  # a class's docstring is written for programmers
        head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": f"A rankpress {name} file"}
        text = json.dumps(head | schema | head, indent=1, ensure_ascii=False)
        files[f"{name}.schema.json"] = f"{text}\n".encode()
    return files


def _schema(model: type[BaseModel]) -> JsonSchemaValue:
    schema = model.model_json_schema(ref_template="#/definitions/{model}", schema_generator=_ForEditors)
    if "$defs" in schema:
        schema["definitions"] = schema.pop("$defs")
    return schema


def _board() -> JsonSchemaValue:
    schema = _schema(Settings)
    for judge in ("Judge", "JudgeSettings"):
        schema["definitions"][judge]["properties"]["temperature"]["anyOf"].append({"const": "none"})
    return schema


def _rule() -> JsonSchemaValue:
    schema = _schema(Definition)
    definitions = schema["definitions"]
    label_alone = definitions["AssumedVerdict"]["properties"]["label"]
    definitions["Example"]["properties"]["verdict"]["anyOf"].append(label_alone)
    definitions["Extract"] = {"anyOf": [{"const": "final"}, definitions["Extract"]]}
    modules = Counter(check_class(kind).__module__ for kind in KINDS)
    summaries = []
    for kind in KINDS:
        options = _schema(check := check_class(kind))
        definitions |= options.pop("definitions", {})
        options["properties"]["type"] = {"const": kind}
        definitions[f"check-{kind}"] = options
        # A check that has a module to itself is described by that, and any other by its class.
        text = getdoc(getmodule(check)) if modules[check.__module__] == 1 else options.pop("description")
        summaries.append((text or kind).partition("\n\n")[0])
    # With oneOf, an editor would answer one misspelt option with the complaints of every other type.
    schema["properties"]["checks"]["items"] = {
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"enum": list(KINDS), "enumDescriptions": summaries}},
        "allOf": [
            {
                "if": {"required": ["type"], "properties": {"type": {"const": kind}}},
                "then": {"$ref": f"#/definitions/check-{kind}"},
            }
            for kind in KINDS
        ],
    }
    return schema
