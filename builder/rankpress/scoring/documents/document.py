"""What the checks of structured answers share: their options, one parse, and where the work is done."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from typing import Annotated, Any, ClassVar, Generic, NoReturn, TypeVar

from pydantic import Field, model_validator

from rankpress.model.board import Test
from rankpress.model.messages import Message
from rankpress.model.results import Span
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
from rankpress.scoring.documents.containment import Contained
from rankpress.scoring.documents.payload import (
    Syntax,
    before_invented_task,
    find_payload,
    refuse_oversize,
    requested_fence_body,
)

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


class MalformedError(Exception):
    """`explain` words the fault, given the number of the answer's lines before the payload."""

    def __init__(self, explain: Callable[[int], Message]) -> None:
        self.explain = explain


@dataclass(slots=True)
class Document(Generic[T]):
    value: T
    payload: str
    bare: bool
    whole: str  # the answer
    span: Span | None = None  # of the payload in the text that the check was given, unless it is all of that

    def line(self, in_payload: int | None) -> int:
        """The line number in the whole answer, which is what a reader sees."""
        return _lines_before(self.payload, self.whole) + (in_payload or 1)

    def found(self, score: float, reason: Message) -> Finding:
        extracted = None if self.payload == self.whole else self.payload
        return Finding(
            score, reason, extracted, self.bare, "exact" if score == 1 else "partial", span=self.span
        )


def _lines_before(payload: str, whole: str) -> int:
    return whole.count("\n", 0, max(0, whole.rfind(payload)))


@dataclass(frozen=True)
class Reader(Generic[T]):
    """Finds and parses an answer's document, once for all checks whose `key` is the same."""

    key: object
    syntax: Syntax
    parse: Callable[[str], T]  # raises MalformedError
    absent: Message
    final: bool

    def __call__(self, answer: Answer) -> Document[T] | Finding:
        known: Document[T] | Finding | None = answer.parsed.get(self.key)
        if known is None:
            known = answer.parsed[self.key] = self._read(answer)
        return known

    def _read(self, answer: Answer) -> Document[T] | Finding:
        text, whole = answer.text, answer.whole
        refuse_oversize(text)
        try:
            return Document(self.parse(text), text, True, whole)
        except MalformedError as error:
            explain = error.explain
        payload = find_payload(before_invented_task(text, answer.prompt), self.syntax)
        if payload is None:
            return Finding(0, self.absent, bare=False, final=self.final)
        span = None if payload == text else last_span(payload, text)
        if payload != text:
            bare = payload == requested_fence_body(text, answer.prompt)
            try:
                return Document(self.parse(payload), payload, bare, whole, span)
            except MalformedError as error:
                explain = error.explain
        reason = explain(_lines_before(payload, whole))
        return Finding(0, reason, None if payload == text else payload, False, final=self.final, span=span)

    def checker(self, assess: Callable[[Document[T], Test], Finding]) -> Checker:
        def check(answer: Answer, test: Test) -> Finding:
            document = self(answer)
            return assess(document, test) if isinstance(document, Document) else document

        return check


def parsing_is_a_gate(context: Context) -> bool:
    """True unless the owner set gate: false on a parser or schema."""
    return not any(
        isinstance(check, Validator) and not (check.gate or check.grades) for check in context.checks
    )


Compiler = Callable[[Context], Callable[..., T]]


def contained(
    compile_: Compiler[T], context: Context, only_if: Callable[[Answer], bool] | None = None
) -> Callable[..., T]:
    """A function of an answer that runs under the limits of time and memory.

    `only_if` picks the answers that could run away. The rest are spared the trip to the other process,
    with the same result.
    """
    there = Contained(partial(_sharing_parses, compile_, replace(context, ask_judge=_no_judge)))
    if only_if is None:
        there.compile()
        return lambda answer, *more: there(answer.text, answer.whole, answer.prompt, *more)
    here = compile_(context)
    return lambda answer, *more: (
        there(answer.text, answer.whole, answer.prompt, *more) if only_if(answer) else here(answer, *more)
    )


_latest = Answer("", "")


def _sharing_parses(compile_: Compiler[T], context: Context) -> Callable[..., T]:
    run = compile_(context)

    def call(text: str, whole: str, prompt: str, *more: Any) -> T:
        global _latest
        if (_latest.text, _latest.whole, _latest.prompt) != (text, whole, prompt):
            _latest = Answer(text, whole, prompt=prompt)
        return run(_latest, *more)

    return call


def _no_judge(*_: object) -> NoReturn:
    raise AssertionError("a validator asked for the judge")


def require_extra(module: str, extra: str, purpose: str, option: str | None = None) -> None:
    if find_spec(module) is None:
        raise RuleError(
            f"{purpose} needs {module}, which is not installed.",
            f"Install rankpress with its extra [{extra}], or run: pip install {module}",
            option,
        )
