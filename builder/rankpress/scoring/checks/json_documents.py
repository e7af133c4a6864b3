"""The checks on JSON documents."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from rankpress.content.decoding.text_files import well_formed
from rankpress.model.board import Test
from rankpress.model.messages import Message, because
from rankpress.model.schema import Texts
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding, RuleError
from rankpress.scoring.documents.containment import contained
from rankpress.scoring.documents.document import Document, Reader, SchemaCheck, Validator
from rankpress.scoring.documents.includes import Files, address
from rankpress.scoring.documents.json_answers import JSON
from rankpress.scoring.documents.json_values import MISSING, as_text, depth_of, json_path, parse_json, spelled
from rankpress.scoring.documents.payload import MalformedError
from rankpress.scoring.documents.requirements import Miss, same_number, same_text, share_met, wanted
from rankpress.scoring.limits import PastLimitError

_BACKTRACKS = re.compile(r"\(\?<?[=!]|\\\\[1-9kbB]")  # all other patterns run in linear time
_BRANCHES = re.compile(r'"(?:anyOf|oneOf|allOf|if|not|unevaluated\w+|dependen\w+)"')
_LARGE = 100_000


def _reader(context: Context) -> Reader[Any]:
    return Reader(context, JSON, parse_json, because("json.none"), "json")


def json_selector(source: str, context: Context) -> Callable[[Answer], str | None]:
    path, read = json_path(source, "select"), _reader(context)

    def select(answer: Answer) -> str | None:
        document = read(answer)
        found = path.find(spelled(document.payload)) if isinstance(document, Document) else MISSING
        return None if found is MISSING or found is None else as_text(found).strip() or None

    return select


class JsonCheck(Validator):
    """Strict JSON, with the share of required paths and of the test's values that it has."""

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
        for name, source in self._paths(test).items():
            wanted(test, name)
            json_path(source, "values")

    def prepare(self, context: Context) -> Checker:
        required = [json_path(source, "required") for source in self.required]
        for source in self._paths(Test(id="none")).values():
            json_path(source, "values")
        passed = because("json.complete" if self.grades else "json.valid")
        if not self.grades:
            return _reader(context).checker(lambda document, _: document.found(1, passed))

        def assess(document: Document[Any], test: Test) -> Finding:
            paths = self._paths(test)
            if not (total := len(required) + len(paths)):
                self.admit(test, context.language)
            misses = [Miss(path.source) for path in required if path.find(document.value) is MISSING]
            for name, source in paths.items():
                if miss := self._compare(document, source, wanted(test, name)):
                    misses.append(miss)
            return share_met(document, misses, total, passed)

        return _reader(context).checker(assess)

    def _compare(self, document: Document[Any], source: str, acceptable: tuple[str, ...]) -> Miss | None:
        path = json_path(source, "values")
        if (value := path.find(document.value)) is MISSING:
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


def _draft_name(written: Any) -> str:
    """As the drafts are also known: draft-07, draft7, draft2020-12, 2020."""
    name = str(written).lower().removeprefix("draft").lstrip("-_ 0")
    return {"2019": "2019-09", "2020": "2020-12"}.get(name, name)


class JsonSchemaCheck(SchemaCheck):
    """Validity by a JSON Schema, whose references lead to the rule's own files only."""

    uses = ("jsonschema-rs",)

    draft: Annotated[Literal["4", "6", "7", "2019-09", "2020-12"], BeforeValidator(_draft_name)] | None = None
    """By default the one that $schema names, or else 2020-12."""
    formats: bool | None = None
    """Whether format is enforced. By default it is up to draft 7, and is not in later drafts."""

    def prepare(self, context: Context) -> Checker:
        names = (path for path in context.folder.rglob("*") if path.is_file())
        text = "".join(path.read_bytes().decode(errors="replace") for path in names)
        if _BACKTRACKS.search(text):
            return contained(self._compile, context)
        # Branches that refer back to themselves take time that is exponential in the answer's depth.
        recursive = bool(_BRANCHES.search(text) and re.search(r'"\$\w*[rR]ef"', text))

        def risky(answer: Answer) -> bool:
            if len(answer.text) > _LARGE:
                return True
            document = read(answer) if recursive else None
            return isinstance(document, Document) and depth_of(document.payload) > 6

        read = _reader(context)
        return contained(self._compile, context, risky)

    def _compile(self, context: Context) -> Checker:
        validator = self.load(Files(context.folder))
        valid = because("json_schema.valid")

        def assess(document: Document[Any], test: Test) -> Finding:
            try:
                if validator.is_valid(document.value):
                    return document.found(1, valid)
                return document.found(0, _first_fault(validator, document.value))
            except UnicodeError:
                return document.found(0, because("json_schema.surrogate"))

        return _reader(context).checker(assess)

    def load(self, files: Files) -> Any:
        import jsonschema_rs

        name = files.locate(self.file)
        schema = files.read_json(name)
        if not isinstance(schema, dict | bool):
            raise files.broken(name, "a JSON Schema", "it is neither an object nor true or false")
        own_id = schema.get("$id", schema.get("id")) if isinstance(schema, dict) else None
        home = own_id[: own_id.rfind("/") + 1] if isinstance(own_id, str) and "://" in own_id else None
        faults: list[RuleError] = []

        def retrieve(uri: str) -> Any:
            """What is beside the schema's $id is looked for beside its file."""
            try:
                return files.read_json(files.locate(uri.removeprefix(home or ""), name))
            except RuleError as error:
                faults.append(error)
                raise

        make: Any = jsonschema_rs.validator_for
        if self.draft:
            make = getattr(jsonschema_rs, f"Draft{self.draft.replace('-', '')}Validator")
        try:
            return make(schema, validate_formats=self.formats, retriever=retrieve, base_uri=address(name))
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            raise faults[0] if faults else files.broken(name, "a JSON Schema", _described(error)) from None


def _described(error: Any) -> str:
    steps = getattr(error, "instance_path", None)
    return f"{_path(steps)}: {error.message}" if steps else str(getattr(error, "message", error))


def _first_fault(validator: Any, value: Any) -> Message:
    import jsonschema_rs

    try:
        validator.validate(value)
    except jsonschema_rs.ValidationError as error:
        if isinstance(error.kind, jsonschema_rs.ValidationErrorKind.BacktrackLimitExceeded):
            reason = because("json_schema.pattern_limit", path=_path(error.instance_path))
            raise PastLimitError(reason) from None
        # The message starts with the whole value, however long, and ends with what is wrong.
        fault = error.message if len(error.message) < 280 else f"{error.message[:80]}…{error.message[-190:]}"
        return because("json_schema.invalid", path=_path(error.instance_path), fault=well_formed(fault))
    raise AssertionError("the validator contradicts itself")


def _path(steps: Iterable[str | int]) -> str:
    plain = (f".{s}" if isinstance(s, str) and s.isidentifier() else f"[{json.dumps(s)}]" for s in steps)
    return "$" + "".join(plain)
