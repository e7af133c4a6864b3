"""A rule as its owner writes it, and as a snapshot keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from rankpress.model.digests import digest, digest_bytes
from rankpress.model.judging import Grade
from rankpress.model.schema import Frozen, Share, Text, Texts

ONE_OFF = "test:"  # a rule written in a test is named by this and the test's id


class Extract(Frozen):
    pattern: str | None = None
    """A regular expression. The last match counts; its first group, if it has one."""
    json_field: Text | None = Field(default=None, alias="json")
    """A field of the JSON object in the answer."""
    xml: str | None = None
    """The name of the root element of the XML document in the answer."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if len(self.written()) != 1:
            raise ValueError("extract takes exactly one of pattern, json and xml.\nKeep one of them.")
        return self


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
    expected: Texts = ()
    values: dict[str, Text] = {}
    verdict: AssumedVerdict | None = None
    """What the judge is assumed to say: a label, or a label and a score."""
    score: Share
    note: Text = ""

    @model_validator(mode="after")
    def _one_output(self) -> Self:
        if (self.output is None) == (self.file is None):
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
    extract: Extract | None = None
    checks: Annotated[tuple[dict[str, Any], ...], Field(min_length=1)]
    examples: tuple[Example, ...] = ()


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

    @property
    def logic(self) -> dict[str, Any]:
        """The part of the definition that decides results."""
        return self.definition.model_dump(
            mode="json", exclude_defaults=True, include={"format", "extract", "checks"}
        )

    @cached_property
    def meaning(self) -> str:
        return digest([self.logic, {path: digest_bytes(data) for path, data in self.files.items()}])
