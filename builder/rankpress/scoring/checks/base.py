"""What every kind of check is given, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, NoReturn, Self

from pydantic import Field, model_validator

from rankpress.model.board import Run, Test
from rankpress.model.judging import Request
from rankpress.model.messages import Message
from rankpress.model.results import Match, Outcome, Quoted, Span
from rankpress.model.rules import Basis
from rankpress.model.schema import Frozen


class Stage(IntEnum):
    """Checks run stage by stage, and within a stage in the order in which they are written."""

    SYNTAX = 0
    SCHEMA = 1
    STRUCTURE = 2
    VALUE = 3
    CODE = 4
    JUDGE = 5


class Finding(NamedTuple):
    score: float
    reason: Message
    extracted: str | None = None  # what the check took for the answer
    bare: bool | None = None  # was the payload all there is? None where that has no meaning
    match: Match | None = None
    outcome: Outcome = "scored"  # another one if there is no score. The next two are the judge's alone
    requests: tuple[Request, ...] = ()
    verdicts: tuple[str, ...] = ()
    refused: bool = False  # the judge declined because of the answer
    final: bool = False  # nothing could be parsed: the check acts as a gate, whatever it is otherwise
    json_number: bool = False  # from an extract: see Answer
    span: Span | None = None  # where `extracted` was read, in the text that the check was given
    quoted: tuple[Quoted, ...] = ()  # where the judge's quotes stand


def last_span(part: str, text: str) -> Span | None:
    """For a part that was cut out of the text as it stands."""
    if len(part) * (len(text) - len(part)) < 10**8:
        start = text.rfind(part)
    else:  # on a repetitive text rfind takes that many steps, but find does not
        start = len(text) - len(part) - after if (after := text[::-1].find(part[::-1])) >= 0 else -1
    return (start, start + len(part)) if start >= 0 else None


@dataclass(slots=True)
class Answer:
    text: str  # cleaned, and narrowed by the rule's extract
    whole: str  # cleaned only
    run: Run = Run("")  # noqa: RUF009 (immutable); for its recorded score and its messages
    prompt: str = ""
    json_number: bool = False  # the text was a number in JSON, so its point is a decimal point
    parsed: dict[object, Any] = field(default_factory=dict)  # lets a rule's checks parse only once


Checker = Callable[[Answer, Test], Finding]
AskJudge = Callable[[Test, str | None, str, Run], Finding]  # test, rubric, the part to judge, the run


def no_judge(*_: object) -> NoReturn:
    raise AssertionError("a check that only reads has asked for the judge")


@dataclass(frozen=True)
class Context:
    folder: Path  # the frozen copy: it holds the rule's files and nothing else
    language: str
    checks: "tuple[Check, ...]"  # all of the rule's, for those that share a parser's settings
    ask_judge: AskJudge


class RuleError(Exception):
    """The rule's fault, not the answer's. `option` names the key of the check to point at."""

    def __init__(self, what: str, fix: str, option: str | None = None) -> None:
        super().__init__(what, fix, option)
        self.what, self.fix, self.option = what, fix, option


class Check(Frozen):
    """A check's options. A parser or schema overrides the default of `gate`."""

    stage: ClassVar[Stage]
    heavy: ClassVar[bool] = False  # slow enough for worker processes to pay on a small board
    reads_text_only: ClassVar[bool] = False  # and the test: not the whole answer, the run or a verdict
    basis: ClassVar[Basis] = "rule"
    uses: ClassVar[tuple[str, ...]] = ()  # the libraries that it needs whatever its options

    type: str
    gate: bool = False
    """If this check scores less than 1, the rule scores 0 and no later check runs."""
    weight: Annotated[float, Field(ge=1e-6, le=1e6)] = 1
    settles: bool = False
    """A score of 1 ends the rule with 1. With a lower score, the other checks decide."""

    @model_validator(mode="after")
    def _gate_or_weight(self) -> Self:
        if self.gate and self.weight != 1:
            raise ValueError("a gate has no weight.\nRemove weight, or set gate: false.")
        if self.settles and self.weight != 1:
            raise ValueError("a check that settles has no weight.\nRemove weight or settles.")
        return self

    def files(self, folder: Path) -> Iterable[str]:
        """Every file that the check needs, includes too, relative to the rules folder."""
        return ()

    def libraries(self) -> Iterable[str]:
        """The distributions whose versions a build records."""
        return self.uses

    def reads_language(self) -> bool:
        """Whether the board's language can change what this check finds."""
        return False

    def with_classes(self, classes: tuple[str, ...]) -> Self:
        """This check on a board that has `classes`."""
        return self

    def admit(self, test: Test, language: str) -> None:
        """Raise RuleError if the test lacks what this check compares with."""

    def status_of(self, run: Run, status: str) -> str:
        """The run's technical status, for a check that needs no text or expects another finish reason."""
        return status

    def prepare(self, context: Context) -> Checker:
        """Compile once for all answers. Raises RuleError."""
        raise NotImplementedError
