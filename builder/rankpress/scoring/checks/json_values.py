"""Strict JSON, with the share of required paths and of the test's values that it has."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, field_validator

from rankpress.model.board import Test
from rankpress.model.messages import because
from rankpress.model.schema import Texts
from rankpress.scoring.checks.base import Checker, Context, Finding, RuleError
from rankpress.scoring.documents.document import Document, MalformedError, Validator
from rankpress.scoring.documents.requirements import (
    Miss,
    admit_values,
    same_number,
    same_text,
    shortfall,
    wanted,
)
from rankpress.scoring.json.json_answers import MISSING, JsonPath, as_text, json_path, spelled
from rankpress.scoring.json.json_parsing import json_reader, parse_json


class JsonCheck(Validator):
    graded_by = ("required", "values")

    required: Texts = ()
    """Paths that must be there, such as author.name, items[0] or items[*].id."""
    values: dict[str, str] | Literal["all"] | list[str] = Field(default_factory=dict)
    """The name of a value of the test (or expected), then its path. A list, or all: names are the paths."""
    ignore_case: bool = False
    strict: bool = False
    """Compare values character by character, so that the number 1.1 is not 1.10."""

    @field_validator("values", mode="before")
    @classmethod
    def _one_form(cls, values: Any) -> Any:
        names = values.values() if isinstance(values, dict) else values if isinstance(values, list) else None
        if values != "all" and (names is None or not all(isinstance(name, str) for name in names)):
            raise ValueError("values is not valid.\nWrite lines of name: path, a list of names, or all.")
        return values

    def _paths(self, test: Test) -> Mapping[str, str]:
        if isinstance(self.values, dict):
            return self.values
        return {name: name for name in (test.values if self.values == "all" else self.values)}

    def admit(self, test: Test, language: str) -> None:
        if self.values == "all" and not test.values:
            raise RuleError(f"the test {test.id} has no values.", "Add values to the test.", "values")
        admit_values(test, self._paths(test))
        for source in self._paths(test).values():
            json_path(source, "values")

    def prepare(self, context: Context) -> Checker:
        required = [json_path(source, "required") for source in self.required]
        for source in self._paths(Test(id="none")).values():
            json_path(source, "values")
        passed = because("json.complete") if self.grades else because("json.valid")

        def assess(document: Document[Any], test: Test) -> Finding:
            if not self.grades:
                return document.found(1, passed)
            paths = self._paths(test)
            if not (total := len(required) + len(paths)):
                self.admit(test, context.language)
            misses = [Miss(path.source) for path in required if path.find(document.value) is MISSING]
            for name, source in paths.items():
                if miss := self._compare(document, json_path(source, "values"), wanted(test, name)):
                    misses.append(miss)
            return document.found(
                (total - len(misses)) / total, shortfall(misses, total) if misses else passed
            )

        return json_reader(context).checker(assess)

    def _compare(self, document: Document[Any], path: JsonPath, acceptable: tuple[str, ...]) -> Miss | None:
        value = path.find(document.value)
        if value is MISSING:
            return Miss(path.source)
        if not self.strict and any(self._equals_text(value, expected) for expected in acceptable):
            return None
        written = as_text(value if isinstance(value, str) else path.find(spelled(document.payload)))
        return None if written in acceptable else Miss(path.source, None, written, acceptable[0])

    def _equals_text(self, value: Any, expected: str) -> bool:
        if type(value) in (int, float):
            return same_number(value, expected)
        if not isinstance(value, dict | list):
            return same_text(as_text(value), expected, self.ignore_case or isinstance(value, bool))
        try:
            return self._equals(value, parse_json(expected))
        except MalformedError:
            return False

    def _equals(self, value: Any, expected: Any) -> bool:
        if isinstance(value, dict) and isinstance(expected, dict):
            return value.keys() == expected.keys() and all(self._equals(value[k], expected[k]) for k in value)
        if isinstance(value, list) and isinstance(expected, list):
            return len(value) == len(expected) and all(map(self._equals, value, expected))
        if isinstance(value, str) and isinstance(expected, str):
            return same_text(value, expected, self.ignore_case)
        return bool(value == expected) and isinstance(value, bool) == isinstance(expected, bool)
