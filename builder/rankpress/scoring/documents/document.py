"""What the checks of structured answers share: their options, and one parse."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from pydantic import Field, model_validator

from rankpress.model.board import Test
from rankpress.model.messages import Message
from rankpress.model.results import Match, Span
from rankpress.scoring.checks.base import (
    Answer,
    Check,
    Checker,
    Context,
    Finding,
    RuleError,
    Stage,
    last_span,
)
from rankpress.scoring.documents import payload
from rankpress.scoring.documents.includes import Files

T = TypeVar("T")


class Validator(Check):
    """A gate by default, unless it has an option that gives a share."""

    stage = Stage.SYNTAX
    graded_by: ClassVar[tuple[str, ...]] = ()

    gate: bool = True
    """A failed gate makes the rule score 0. Off by default where the check gives partial credit."""

    @model_validator(mode="before")
    @classmethod
    def _share_is_no_gate(cls, data: Any) -> Any:
        graded = isinstance(data, dict) and any(data.get(option) for option in cls.graded_by)
        return {"gate": False, **data} if graded else data

    @property
    def grades(self) -> bool:
        return any(getattr(self, option) for option in self.graded_by)

    def written(self) -> dict[str, Any]:
        return {**super().written(), "gate": self.gate} if self.grades else super().written()


class SchemaCheck(Validator):
    stage = Stage.SCHEMA

    file: Annotated[str, Field(alias="schema", min_length=1)]
    """The schema's file in the rules folder. What it includes is frozen with it."""

    def files(self, folder: Path) -> dict[str, bytes]:
        self.load(files := Files(folder))
        return files.used

    def load(self, files: Files) -> object:
        """Read the schema and all that it includes."""
        raise NotImplementedError


@dataclass(slots=True)
class Document(Generic[T]):
    value: T
    payload: str
    lines_before: int  # in the whole answer
    extracted: str | None  # the payload, unless that is the whole answer
    bare: bool
    span: Span | None  # of the payload in the text that the check was given, unless it is all of that

    def line(self, in_payload: int | None) -> int:
        """The line number in the whole answer, which is what a reader sees."""
        return self.lines_before + (in_payload or 1)

    def found(self, score: float, reason: Message) -> Finding:
        match: Match = "exact" if score == 1 else "partial"
        return Finding(score, reason, self.extracted, self.bare, match, span=self.span)


class Reader(Generic[T]):
    """Finds and parses an answer's document, once for all checks whose `settings` are the same.

    `parse` takes the payload and the number of the answer's lines before it, and raises MalformedError.
    """

    def __init__(
        self,
        context: Context,
        syntax: payload.Syntax,
        parse: Callable[[str, int], T],
        absent: Message,
        settings: object,
    ) -> None:
        self._syntax, self._parse, self._absent = syntax, parse, absent
        # Parsing is a gate, unless the owner set gate: false on a parser or schema.
        validators = (check for check in context.checks if isinstance(check, Validator))
        self._final = all(check.gate or check.grades for check in validators)
        self._key = settings, str(context.folder), self._final

    def __call__(self, answer: Answer) -> Document[T] | Finding:
        known: Document[T] | Finding | None = answer.parsed.get(self._key)
        if known is None:
            known = answer.parsed[self._key] = self._read(answer)
        return known

    def _read(self, answer: Answer) -> Document[T] | Finding:
        text = answer.text
        payload.refuse_oversize(text)
        as_a_whole = self._parsed(text, answer) if self._syntax.may_parse.match(text) else None
        if isinstance(as_a_whole, Document):
            return as_a_whole
        part = payload.find_payload(payload.before_invented_task(text, answer.prompt), self._syntax)
        if part is None:
            return Finding(0, self._absent, bare=False, final=self._final)
        if part == text:
            return as_a_whole or self._parsed(text, answer)
        return self._parsed(part, answer)

    def _parsed(self, part: str, answer: Answer) -> Document[T] | Finding:
        text, whole = answer.text, answer.whole
        span = None if part is text else last_span(part, text)
        in_whole = span if text is whole else last_span(part, whole)
        before = whole.count("\n", 0, in_whole[0]) if in_whole else 0
        try:
            value = self._parse(part, before)
        except payload.MalformedError as error:
            shown = None if part is text else part
            return Finding(0, error.reason, shown, False, final=self._final, span=span)
        bare = part is text or part == payload.requested_fence_body(text, answer.prompt)
        return Document(value, part, before, None if part == whole else part, bare, span)

    def checker(self, assess: Callable[[Document[T], Test], Finding]) -> Checker:
        def check(answer: Answer, test: Test) -> Finding:
            document = self(answer)
            return assess(document, test) if isinstance(document, Document) else document

        return check


def require_extra(module: str, extra: str, purpose: str, option: str | None = None) -> None:
    if find_spec(module) is None:
        raise RuleError(
            f"{purpose} needs {module}, which is not installed.",
            f"Install rankpress with its extra [{extra}], or run: pip install {module}",
            option,
        )
