"""What becomes of a run."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, get_args

from rankpress.model.judging import Request
from rankpress.model.messages import Message

Outcome = Literal[
    "no_rule", "untrusted", "failed", "pending", "judge_error", "anomaly", "unscored", "scored", "measured"
]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)  # a run takes the first that fits
Match = Literal["exact", "contained", "partial"]
Span = tuple[int, int]  # from a character of a text up to, but without, another


class Step(NamedTuple):
    check: str  # a check's type, or status or extract
    state: Literal["passed", "partial", "failed", "open", "not_reached"]  # open: no usable verdict
    score: float | None
    gate: bool
    reason: Message | None


def reasons_of(steps: Sequence[Step], content: float | None) -> tuple[Message, ...]:
    """Why the score is not higher or, at full marks, what was found."""
    # A check that settles may follow one that failed.
    telling = [step.reason for step in steps if step.reason and (step.state == "passed") == (content == 1)]
    return tuple(telling if telling or content == 1 else [step.reason for step in steps if step.reason])


class Quoted(NamedTuple):
    """Where the judge's quote stands: in the recorded output, unless `turn` names one of the messages."""

    start: int
    end: int
    turn: int | None = None
    call: int | None = None  # in the arguments of this tool call of the turn


class Result(NamedTuple):
    test: str
    repeat: int
    status: str
    outcome: Outcome
    content: float | None = None
    effective: float | None = None
    followed_format: bool | None = None
    match: Match | None = None
    extracted: str | None = None  # clipped; the run holds the whole answer
    steps: tuple[Step, ...] = ()
    requests: tuple[Request, ...] = ()  # all that the judge was, or has to be, asked; not stored
    verdicts: tuple[str, ...] = ()  # the keys of the verdicts that were found
    quoted: str | None = None  # JSON: a list of the `Quoted` places of those verdicts' quotes
    read_start: int | None = None  # where `extracted` was read, in characters of the recorded output
    read_end: int | None = None

    def reasons(self) -> tuple[Message, ...]:
        return reasons_of(self.steps, self.content)

    def reason(self, translate: Callable[[str], str] = str) -> str:
        return " ".join(reason.worded(translate) for reason in self.reasons())
