"""Validity by a JSON Schema, whose references lead to the rule's own files only."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from rankpress.content.decoding.text_files import well_formed
from rankpress.model.board import Test
from rankpress.model.messages import Message, because
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding, RuleError
from rankpress.scoring.documents.document import Document, SchemaCheck, contained
from rankpress.scoring.json.json_answers import depth_of
from rankpress.scoring.json.json_parsing import json_file, json_reader
from rankpress.scoring.limits import PastLimitError
from rankpress.scoring.xml.includes import Files, address

_BACKTRACKS = re.compile(r"\(\?<?[=!]|\\\\[1-9kbB]")  # all other patterns run in linear time
_BRANCHES = re.compile(r'"(?:anyOf|oneOf|allOf|if|not|unevaluated\w+|dependen\w+)"')
_LARGE = 100_000


def _draft_name(written: Any) -> str:
    """As the drafts are also known: draft-07, draft7, draft2020-12, 2020."""
    name = str(written).lower().removeprefix("draft").lstrip("-_ 0")
    return {"2019": "2019-09", "2020": "2020-12"}.get(name, name)


class JsonSchemaCheck(SchemaCheck):
    draft: Annotated[Literal["4", "6", "7", "2019-09", "2020-12"], BeforeValidator(_draft_name)] | None = None
    """By default the one that $schema names, or else 2020-12."""
    formats: bool | None = None
    """Whether format is enforced. By default it is up to draft 7, and is not in later drafts."""

    def files(self, folder: Path) -> Iterable[str]:
        files = Files(folder)
        self._validator(files)
        return files.used

    def libraries(self) -> tuple[str, ...]:
        return ("jsonschema-rs",)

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

        read = json_reader(context)
        return contained(self._compile, context, risky)

    def _compile(self, context: Context) -> Checker:
        validator = self._validator(Files(context.folder))
        valid = because("json_schema.valid")

        def assess(document: Document[Any], test: Test) -> Finding:
            try:
                if validator.is_valid(document.value):
                    return document.found(1, valid)
                return document.found(0, _first_fault(validator, document.value))
            except UnicodeError:
                return document.found(0, because("json_schema.surrogate"))

        return json_reader(context).checker(assess)

    def _validator(self, files: Files) -> Any:
        import jsonschema_rs

        name = files.locate(self.file)
        schema = json_file(files, name)
        if not isinstance(schema, dict | bool):
            raise files.broken(name, "a JSON Schema", "it is neither an object nor true or false")
        own_id = schema.get("$id", schema.get("id")) if isinstance(schema, dict) else None
        home = own_id[: own_id.rfind("/") + 1] if isinstance(own_id, str) and "://" in own_id else None
        faults: list[RuleError] = []

        def retrieve(uri: str) -> Any:
            """What is beside the schema's $id is looked for beside its file."""
            try:
                return json_file(files, files.locate(uri.removeprefix(home or ""), name))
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
