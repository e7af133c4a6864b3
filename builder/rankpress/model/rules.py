"""A rule as its owner writes it, and as a snapshot keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, TypeAdapter, WrapValidator, model_validator

from rankpress.model.digests import digest, digest_bytes
from rankpress.model.judging import Grade
from rankpress.model.schema import Frozen, Share, Text, Texts

ONE_OFF = "test:"  # a rule written in a test is named by this and the test's id
Basis = Literal["rule", "judge", "recorded"]  # what a score rests on


class Extract(Frozen):
    pattern: str | None = None
    """A regular expression. The last match counts; its first group, if it has one."""
    json_field: Text | None = Field(default=None, alias="json")
    """A field of the JSON object in the answer."""
    xml: str | None = None
    """The name of the root element of the XML document in the answer."""
    final: bool = False
    """The marked final answer, as after "Answer:" or in a box. It is written as the word final alone."""

    @model_validator(mode="before")
    @classmethod
    def _word_alone(cls, data: Any) -> Any:
        if isinstance(data, str) and data != "final":
            raise ValueError(f"extract cannot be {data!r:.60}.\nWrite final, or a key: pattern, json or xml.")
        return {"final": True} if data == "final" else data

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if len(self.written()) != 1:
            raise ValueError(
                "extract takes exactly one of pattern, json, xml and final.\n"
                "Keep one of them, or write a list with one in each item."
            )
        return self


def _one_or_several(value: Any, _union: object) -> Any:
    """Validates one form only: errors of a union name both forms, and so lose the line."""
    if not isinstance(value, list | tuple):
        return None if value is None else Extract.model_validate(value)
    ways = TypeAdapter(tuple[Extract, ...]).validate_python(value)
    return ways if len(ways) > 1 else next(iter(ways), None)


def _truth_as_number(value: Any) -> Any:
    return {"true": 1, "false": 0}.get(str(value).lower(), value)


_Recorded = Annotated[float, BeforeValidator(_truth_as_number, json_schema_input_type=float | bool)]


class AssumedVerdict(Frozen):
    label: Grade
    score: Share | None = None

    @model_validator(mode="before")
    @classmethod
    def _label_alone(cls, data: Any) -> Any:
        return {"label": data} if isinstance(data, str) else data


class Example(Frozen):
    """An answer with the score that the rule must give it."""

    output: Text | None = None
    file: str | None = None
    """A file beside the rule that holds the output."""
    test: Text | None = None
    """A test of the board to take expected and values from."""
    prompt: Text = ""
    expected: Texts = ()
    expected_all: Texts = ()
    values: dict[str, Text] = {}
    verdict: AssumedVerdict | None = None
    """What the judge is assumed to say: a label, or a label and a score."""
    recorded: _Recorded | None = None
    """The score that the run came with, for the recorded check. Such an example needs no output."""
    score: Share
    note: Text = ""

    @model_validator(mode="after")
    def _one_output(self) -> Self:
        given = (self.output is not None) + (self.file is not None)
        if given > 1 or (not given and self.recorded is None):
            raise ValueError("an example needs either output or file.\nGive it exactly one of them.")
        return self


class Definition(Frozen):
    """A rule file. The options of each check are validated by that kind of check."""

    version: Annotated[int, Field(ge=1)] = 1
    description: Text = ""
    changes: dict[int, Text] = {}
    """For each version after the first, what changed."""
    format: Literal["bare", "free"] = "bare"
    """free: the prompt asks for no particular format, so followed_format is not reported."""
    extract: Annotated[Extract | tuple[Extract, ...] | None, WrapValidator(_one_or_several)] = None
    """The part of the answer that the checks see. Of a list, the first item that finds something counts."""
    checks: Annotated[tuple[dict[str, Any], ...], Field(min_length=1)]
    examples: tuple[Example, ...] = ()

    @property
    def extracts(self) -> tuple[Extract, ...]:
        """`extract` as a list, however it was written."""
        return (self.extract,) if isinstance(self.extract, Extract) else self.extract or ()


@dataclass(frozen=True)
class Rule:
    """A definition with its checks in normal form, its examples' outputs read, and every file it uses."""

    name: str
    definition: Definition
    files: Mapping[str, bytes]

    @property
    def version(self) -> int:
        return self.definition.version

    @cached_property
    def judged(self) -> bool:
        return any(check["type"] == "judge" for check in self.definition.checks)

    @cached_property
    def basis(self) -> Basis:
        if self.judged:
            return "judge"
        return "recorded" if any(check["type"] == "recorded" for check in self.definition.checks) else "rule"

    @property
    def source(self) -> str:
        """What computed a recorded score, if the rule says so."""
        recorded = (check for check in self.definition.checks if check["type"] == "recorded")
        return str(next(recorded, {}).get("source", ""))

    @cached_property
    def scale(self) -> tuple[float, float] | None:
        """That of a recorded score."""
        scales = (
            check.get("scale", (0, 1)) for check in self.definition.checks if check["type"] == "recorded"
        )
        return next(((low, high) for low, high in scales), None)

    @property
    def logic(self) -> dict[str, Any]:
        """The part of the definition that decides results."""
        return self.definition.model_dump(
            mode="json", exclude_defaults=True, include={"format", "extract", "checks"}
        )

    @cached_property
    def meaning(self) -> str:
        return digest([self.logic, {path: digest_bytes(data) for path, data in self.files.items()}])
