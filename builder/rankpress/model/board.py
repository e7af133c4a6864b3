"""A board's settings, its tests and its runs."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import compress
from operator import ne
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, Field, StringConstraints
from pydantic_core import from_json

from rankpress.model.judging import JudgeSettings, Price
from rankpress.model.measures import Measure
from rankpress.model.schema import Frozen, Share, Text, Texts
from rankpress.model.votes import VOTE_FIGURES


class ModelInfo(Frozen):
    name: Text = ""
    """The name that readers see. Default: the id used in the runs."""
    base: Text = ""
    """The model underneath, if this is a system built on one."""
    family: Text = ""
    retired: bool = False
    """A retired model no longer has a say in which tests count."""
    price: Price | None = None
    """Gives a cost to runs that have token counts and no cost of their own."""


_no_info = cache(ModelInfo)


class Columns(Frozen):
    """For each kind of file: the name that rankpress uses, then the name of your column."""

    tests: dict[str, Text] = {}
    runs: dict[str, Text] = {}
    labels: dict[str, Text] = {}
    votes: dict[str, Text] = {}


def class_key(name: str) -> str:
    """Two names with the same key are the same class, such as Not_Hate and not hate."""
    return " ".join(re.sub(r"_|(?<=\w)-(?=\w)", " ", name).casefold().split())


def _distinct(classes: tuple[str, ...]) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for name in classes:
        if not (key := class_key(name)):
            raise ValueError("a class is empty.\nRemove it.")
        if key in names:
            raise ValueError(f"{names[key]} and {name} are the same class.\nKeep one of them.")
        names[key] = name
    if len(classes) == 1:
        raise ValueError("classes has only one class.\nList them all, as in: classes: [hate, not-hate]")
    return classes


Classes = Annotated[Texts, AfterValidator(_distinct)]


class Settings(Frozen):
    """board.yml. How the files are laid out is no part of a snapshot."""

    title: Annotated[Text, StringConstraints(min_length=1)]
    description: Text = ""
    language: Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}([-_][A-Za-z0-9]+)*$")] = "en"
    """The default locale of the number check, and the language of the judge's rationales."""
    rule: Text | None = None
    """The rule of tests that name none."""
    classes: Classes = ()
    """Every answer is one of these. The checks answer and choice read a reply as one class or none."""
    average: Literal["tests", "categories"] = "tests"
    count: Literal["all", "majority"] = "majority"
    """The tests that count: all that any model has run, or those that most models have run."""
    min_coverage: Share = 0.95
    """A model with a score on less than this share of the counted tests gets no rank."""
    metrics: Texts = ()
    """More figures for the ranking: pass@K, pass^K, majority, bleu, chrf, macro-f1."""
    measures: dict[Annotated[Text, StringConstraints(min_length=1, max_length=100)], Measure] = {}
    """Numeric columns of the runs, each a figure of the ranking in its own unit."""
    rank_by: Text = "effective"
    """The figure that ranks: effective, a metric or a measure."""
    reported: bool = False
    """Each run is a total over many answers, which the board does not hold."""
    facets: Texts = ()
    """Columns of the tests that are published, and by which scores can be split. They enter no score."""
    baseline: Text | None = None
    """The model that a win rate is against. A judge compares every other model with it."""
    control: Literal["length"] | None = None
    """Takes the effect of the answers' length out of a rating or a win rate."""
    pictures: bool = False
    """Publishes the tests' column images, and the pictures inside messages."""
    models: dict[str, ModelInfo] = {}
    judge: JudgeSettings | None = None
    columns: Columns = Field(default_factory=Columns, exclude=True)
    model_from_file: bool = Field(default=False, exclude=True)
    """Runs that name no model belong to the model that their file is named after."""
    public_history: bool = Field(default=False, exclude=True)
    """Accepts that private tests which have been removed can be read in a public repository's history."""

    @property
    def vote_figures(self) -> list[str]:
        """Those that come from votes. A measure may have the same name, and then comes first."""
        return [
            name
            for name in VOTE_FIGURES
            if name in (self.rank_by, *self.metrics) and name not in self.measures
        ]

    @property
    def ranks_by_votes(self) -> bool:
        return self.rank_by in self.vote_figures

    def info(self, model: str) -> ModelInfo:
        return self.models.get(model) or _no_info()

    def name_of(self, model: str) -> str:
        return self.info(model).name or model


class _NoValues(dict[str, str]):
    def __hash__(self) -> int:  # type: ignore[override]
        """Pydantic copies a default that has no hash."""
        return 0


# A board may have half a million tests, so they share the values that most of them have in common.
_NO_VALUES = _NoValues()
_SHARED = AfterValidator(lru_cache(1024)(lambda value: value))


def _by_name(values: dict[str, str]) -> dict[str, str]:
    """The order of a file's columns must decide nothing."""
    return dict(sorted(values.items()))


class Test(NamedTuple):
    """In a snapshot `rule` is settled: the name of one of its rules, or None."""

    id: Annotated[Text, StringConstraints(min_length=1, max_length=500)]
    prompt: Text = ""
    messages: str = ""  # if the prompt was given as messages: those as JSON. `prompt` is then their text
    description: Text = ""
    category: Annotated[Texts, _SHARED] = ()
    expected: Texts = ()  # any one of these. Beside `expected_all` it is one text: those items with commas
    expected_all: Texts = ()  # every one of these, in any order, and nothing else
    values: Annotated[dict[str, Text], AfterValidator(_by_name)] = _NO_VALUES
    rule: Annotated[Text | None, _SHARED] = None
    rubric: Annotated[Text | None, _SHARED] = None
    hints: Texts = ()
    must: Texts = ()
    must_not: Texts = ()
    weight: Annotated[float, Field(ge=1e-6, le=1e6, allow_inf_nan=False)] = 1
    group: Annotated[Text, _SHARED] = ""
    critical: bool = False
    private: bool = False
    facets: Annotated[dict[str, Text], AfterValidator(_by_name)] = _NO_VALUES  # those that it has a value for
    images: Texts = ()  # in a snapshot: for each, an object's name, an address, or nothing if it was not kept
    left_out: bool = False  # it says `rule: none` on a board that counts the others without a rule

    def written(self) -> dict[str, Any]:
        """Without defaults."""
        return dict(compress(zip(self._fields, self, strict=True), map(ne, self, _DEFAULTS)))


_DEFAULTS = Test("")


def is_address(picture: str) -> bool:
    return picture[:8].lower().startswith(("https://", "http://"))


# What a model was asked and what its answer is held against.
REFERENCE_FIELDS = (
    *("prompt", "messages", "description", "expected", "expected_all"),
    *("values", "hints", "must", "must_not"),
)


# The fields of a run that can be measures too.
NUMERIC_FIELDS = ("latency_s", "input_tokens", "output_tokens", "cost", "score", "n", "standard_error")


class Run(NamedTuple):
    """One answer of one model. The raw error text is never kept: `status` says what went wrong."""

    test: str
    repeat: int = 1
    output: str = ""
    status: str = "ok"  # as given, or as the error and return code imply; scoring looks at the rest
    done_reason: str | None = None
    date: str | None = None
    latency_s: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    score: float | None = None  # computed elsewhere, on the scale of its source
    messages: str | None = None  # a conversation as JSON, in OpenAI's chat form
    images: str | None = None  # JSON: as a test's, one for each [image] in `messages`
    measures: str | None = None  # as a JSON object, those of the board's measures that are no other field
    n: int | None = None  # of a reported total: how many answers it is a share of
    standard_error: float | None = None  # of a reported total, in the unit of the column that ranks

    def value(self, measure: str) -> float | None:
        value: float | None = (
            getattr(self, measure)
            if measure in NUMERIC_FIELDS
            else from_json(self.measures or "{}").get(measure)
        )
        return value

    @property
    def answer(self) -> tuple[object, ...]:
        """All that a result can depend on. Latency, cost and date are no part of it."""
        return self.repeat, self.output, self.status, self.done_reason, self.score, self.messages


class TestRange(NamedTuple):
    """The tests whose ids lie from `start` up to, but without, `end`."""

    start: str = ""
    end: str | None = None

    def holds(self, test: str) -> bool:
        return self.start <= test and (self.end is None or test < self.end)


ALL_TESTS = TestRange()


@dataclass(kw_only=True)
class RunSource(ABC):
    """One model's runs, wherever they are. Small enough to hand to a worker."""

    count: int = 0
    chars: int = 0
    identity: str = ""  # the same only for the same runs, and known without reading them; empty if unknown
    superseded: int = 0  # how many runs `load` has left out because newer ones replace them

    @abstractmethod
    def load(self, tests: TestRange = ALL_TESTS) -> list[Run]:
        """Sorted by test and repeat."""
