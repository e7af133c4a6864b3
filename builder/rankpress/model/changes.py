"""What a build stores about its differences from the build before it."""

from typing import Literal, NamedTuple, get_args

from rankpress.model.schema import Frozen

Cause = Literal[
    "tests", "coverage", "rule", "reference", "judge", "method", "engine", "mixed", "answers", "votes"
]
CAUSES: tuple[Cause, ...] = get_args(Cause)
METHOD_CAUSES = CAUSES[: CAUSES.index("mixed")]
# Changes that are recorded although they move no score.
OtherChange = Literal[
    "description",
    "test_descriptions",
    "metrics",
    "facets",
    "pictures",
    "retired",
    "private",
    "rule_docs",
    "run_details",
    "preferences",
    "other_judges",
]
JudgeChange = Literal[
    "model", "settings", "prompt", "critical", "bar", "trust", "pairs"
]  # pairs: trust on them


class ModelChange(Frozen):
    model: str
    before: float | None
    after: float | None
    rank_before: int | None
    rank_after: int | None
    causes: dict[Cause, float]  # only those that moved it; they add up to after - before


class Effect(Frozen):
    """What one change did. An answer is a model's score on a test, its repeats averaged."""

    points: dict[str, float] = {}  # by model
    to_right: int = 0  # from 0 to 1
    to_wrong: int = 0
    regraded: int = 0  # by less than that: partial credit, or some of the repeats
    settled: int = 0  # it gained a score, or lost it


class DefinitionChange(Frozen):
    """Tests that were scored by one rule or rubric, and now are by another or by another version."""

    kind: Literal["rule", "rubric"]
    old_name: str
    old_version: int
    name: str
    version: int
    notes: dict[int, str]  # the author's, for the versions in between
    tests: int
    effect: Effect = Effect()
    shared: bool = False  # `effect` includes another change to its tests that cannot be scored separately


class AnswerChange(NamedTuple):
    """Numbers of tests, among those that both builds hold."""

    added: int
    replaced: int
    removed: int


class VoteChange(NamedTuple):
    """Numbers of votes in the files, and then of the judge's."""

    added: int
    removed: int
    edited: int  # in details only, such as the reason or the lengths
    judged: int  # on pairs that had none
    unjudged: int
    rejudged: int  # with another outcome


class Changes(Frozen):
    models: tuple[ModelChange, ...] = ()  # in the order of the ranking, then those that left
    effects: dict[Cause, Effect] = {}
    definitions: tuple[DefinitionChange, ...] = ()
    models_added: tuple[str, ...] = ()
    models_removed: tuple[str, ...] = ()
    answers: dict[str, AnswerChange] = {}
    superseded: dict[str, int] = {}  # by model: runs that newer ones have replaced since the previous build
    tests_added: tuple[str, ...] = ()
    tests_removed: tuple[str, ...] = ()
    tests_replaced: tuple[str, ...] = ()  # by another question under the same id
    gained_quorum: tuple[str, ...] = ()
    lost_quorum: tuple[str, ...] = ()
    reweighted: tuple[str, ...] = ()  # weight, category or group
    gained_rule: tuple[str, ...] = ()
    lost_rule: tuple[str, ...] = ()
    gained_trust: tuple[str, ...] = ()  # it counts, and its judge was untrusted before
    lost_trust: tuple[str, ...] = ()
    references: dict[str, tuple[str, ...]] = {}  # test to the fields that changed
    settings: dict[str, tuple[str, str]] = {}  # average, min_coverage, language, rank_by: old and new
    judge: dict[JudgeChange, tuple[str, str]] = {}
    engine: dict[str, tuple[str, str]] = {}
    revision: tuple[int, int] | None = None  # of the scoring, before and after, if it changed
    reaveraged: bool = False  # today's averaging gives another figure for the previous build's results
    other: tuple[OtherChange, ...] = ()
    labels: tuple[int, int] | None = None  # how many before and after, if any changed
    votes: VoteChange | None = None
    # Test, then model, then a hash of the prompt that it answered, which is not the test's present one.
    # Unlike everything else here, this carries over from build to build.
    outdated: dict[str, dict[str, str]] = {}


class Flip(NamedTuple):
    model: str
    test: str
    before: float
    after: float
    causes: str  # joined by commas
