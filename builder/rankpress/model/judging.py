"""The judge's settings, prompt, rubrics, requests, verdicts and reference labels."""

from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from rankpress.model.digests import digest
from rankpress.model.messages import Message
from rankpress.model.schema import Frozen, Share, Text

Grade = Literal["correct", "mostly_correct", "partial", "wrong", "not_answered"]
RIGHT: tuple[Grade, ...] = ("correct", "mostly_correct")
DEFAULT_RANGES: dict[Grade, tuple[float, float]] = {
    "correct": (0.9, 1),
    "mostly_correct": (0.6, 0.9),
    "partial": (0.2, 0.7),
    "wrong": (0, 0.2),
    "not_answered": (0, 0),
}
Positive = Annotated[int, Field(ge=1)]
NEWEST_PROMPT = 2
BUILT_IN = ":built-in"  # the built-in prompt's name among a snapshot's prompts


def usual_score(label: Grade, scale: dict[Grade, tuple[float, float]] = DEFAULT_RANGES) -> float:
    """For a verdict that has a label alone."""
    low, high = scale[label]
    return float({"correct": high, "wrong": low}.get(label, round((low + high) / 2, 6)))


class Price(Frozen):
    """Per million tokens, in the currency of the runs' cost."""

    input: Annotated[float, Field(ge=0)]
    output: Annotated[float, Field(ge=0)]

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1e6


def _address(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and url.isprintable()
            and " " not in url
        ):
            return url
    raise ValueError("base_url is not a valid URL.\nWrite it like this: http://127.0.0.1:8080/v1")


class Judge(Frozen):
    """One judge. A snapshot leaves out its address, key and concurrency."""

    backend: Literal["anthropic", "openai"] = "anthropic"
    model: Annotated[Text, StringConstraints(min_length=1)]
    name: Text = ""
    """Tells two judges with the same model apart."""
    base: Text = ""
    """The model underneath, if model is a server's alias for it."""
    prompt: str | None = None
    """A file in the board's folder that replaces the built-in instructions."""
    prompt_version: Positive = 1
    temperature: Annotated[float, Field(ge=0, le=2)] | None = 0
    """Sent to OpenAI-compatible servers only. Write none for a model that refuses it."""
    thinking: bool = False
    json_mode: bool = False
    """Ask for plain JSON, for servers that cannot enforce a schema."""
    max_tokens: Positive = 4096
    max_input_chars: Positive = Field(default=400_000, exclude=True)
    """A longer request is a judge error. Nothing is ever cut."""
    price: Price | None = None
    base_url: Annotated[str, AfterValidator(_address)] | None = Field(default=None, exclude=True)
    api_key_env: str | None = Field(default=None, exclude=True)
    """The environment variable that holds the key. A server under base_url gets no key without it."""
    concurrency: Annotated[int, Field(ge=1, le=256)] = Field(default=4, exclude=True)

    @model_validator(mode="before")
    @classmethod
    def _no_temperature(cls, data: Any) -> Any:
        refused = isinstance(data, dict) and data.get("temperature") == "none"
        return {**data, "temperature": None} if refused else data

    @property
    def title(self) -> str:
        return self.name or self.model


class Trust(Frozen):
    """What it takes for a judge to count as checked."""

    labels: Positive = 30
    each: Positive = 10
    """The fewest right answers, and the fewest wrong ones, among the labels."""
    kappa: Share = 0.6


class JudgeSettings(Judge):
    """The board's judge, and what is the same for every judge that is tried on the board."""

    rubrics: dict[str, Text] = {}
    """From a test's category to its rubric."""
    builtin_prompt: Annotated[int, Field(ge=1, le=NEWEST_PROMPT)] | None = Field(default=None, exclude=True)
    """The version of the built-in prompt and rubrics. Default: that of the stored verdicts, or the newest."""
    critical_repeats: Annotated[int, Field(ge=2, le=25)] = 3
    trust: Trust = Field(default_factory=Trust)
    compare: tuple[Judge, ...] = ()
    """Other judges to set beside this one on the labels. They never score."""


class Rubric(Frozen):
    version: Positive = 1
    description: Text = ""
    changes: dict[int, Text] = {}
    criteria: Text = ""
    """What counts as right."""
    categories: dict[str, Text] = {}
    """Further criteria for the tests of a category."""
    binary: bool = False
    """Plain right or wrong: the only labels are correct (1) and wrong (0)."""
    ranges: dict[Grade, tuple[Share, Share]] = {}
    """The lowest and the highest score of a label, where they differ from the defaults."""

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if not (self.criteria or self.categories):
            raise ValueError("the rubric has no criteria.\nSay under criteria what counts as right.")
        if self.binary and self.ranges:
            raise ValueError("a binary rubric scores 1 or 0.\nRemove ranges or binary.")
        if any(low > high for low, high in self.ranges.values()):
            raise ValueError("a range ends below its start.\nWrite the lowest score first.")
        return self

    @property
    def scale(self) -> dict[Grade, tuple[float, float]]:
        return {"correct": (1, 1), "wrong": (0, 0)} if self.binary else DEFAULT_RANGES | self.ranges

    @property
    def logic(self) -> dict[str, Any]:
        return self.model_dump(
            mode="json", exclude_defaults=True, exclude={"version", "description", "changes"}
        )

    @property
    def meaning(self) -> str:
        return digest(self.logic)


class Prompt(Frozen):
    """One version of the built-in prompt: every word that the judge gets beside the test and the answer."""

    version: Positive
    instructions: str  # an owner's own prompt replaces these
    grading: str  # how to reply; the labels follow it
    fields: tuple[str, ...]  # of that reply, in order
    labels: dict[Grade, str]
    comparing: str  # how to reply about two answers
    language: str
    headings: dict[str, str]  # in the order of the request; a part without a heading is not sent
    rubrics: dict[str, Rubric] = Field(default={}, exclude=True)  # where they differ from the newest

    @property
    def frozen(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


class Shown(NamedTuple):
    """What the judge gets of an answer."""

    text: str
    conversation: bool = False  # the text is then a JSON list of messages


class Request(NamedTuple):
    """One call to a judge, fully rendered."""

    key: str
    test: str
    system: str
    user: str
    scale: dict[Grade, tuple[float, float]]  # empty: which of two answers is better?
    pair: tuple[str, str] | None = None  # the two models, which the judge is never told
    prompt: int = 1  # the version of the built-in prompt
    fields: tuple[str, ...] = ()  # of the reply, in order
    answer: str | None = None  # what a quote must come from


class Verdict(NamedTuple):
    """One line of the judge's cache."""

    key: str
    test: str
    judge: str
    date: str
    label: str  # a Grade or judge_error; for a pair: first, second or tie
    score: float | None = None
    reason: str = ""
    found: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    fault: Literal["judge_error", "anomaly"] | None = None
    raw: str = ""  # the reply as it came, kept where there is a fault
    input_tokens: int | None = None
    output_tokens: int | None = None
    batch: bool = False
    imported: bool = False
    pair: tuple[str, str] | None = None
    error: Message | None = None  # why it is unusable, unless the label and the score disagree
    quote: str = ""  # the answer's words that decided it; in an anomaly, what the judge claimed them to be
    prompt: int = 1  # the version of the built-in prompt


class Ticket(Frozen):
    """A batch that was sent and has not been collected."""

    batch: str  # empty until the server has confirmed it
    judge: str
    requests: tuple[Request, ...]  # without their prompts


class Label(Frozen):
    """A person's or a model's decision on whether an answer to a test is right."""

    test: Text
    output: Text
    correct: bool
    by: Annotated[Text, StringConstraints(min_length=1)]
    kind: Literal["person", "model"]
    sample: Literal["random", "risk", "disagreement"] | None = None
    """How the answer was drawn for review."""
    seed: int | None = None
    planted: bool = False
    """A deliberately wrong answer, written to test the judge."""
    note: Text = ""
    messages: str | None = None
    """If the answer is a conversation: its messages as JSON."""
