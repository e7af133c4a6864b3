"""What a build stores about its own snapshot. Scores are fractions, and a measure is in its own unit."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, NamedTuple

from rankpress.model.measures import EFFECTIVE as EFFECTIVE
from rankpress.model.measures import Interval as Interval
from rankpress.model.schema import Frozen
from rankpress.model.votes import Unplaced
from rankpress.ranking.graders.rule_fit import StrictRule

NEIGHBOURS = 4  # a ranking keeps the details of pairs that are up to this many places apart

Ties = tuple[tuple[tuple[int, int], ...], ...]
TestState = Literal["scored", "no_rule", "not_counted", "untrusted"]


class Entry(Frozen):
    """One model on the counted tests of the board, or of one category."""

    model: str
    rank: int | None  # None: coverage is under min_coverage, or it lacks the figure that ranks
    score: float | None  # the figure that ranks; `interval`, rank range and bounds belong to it
    effective: float | None
    content: float | None = None
    coverage: float
    interval: Interval | None = None
    rank_range: tuple[int, int] | None = None
    tests: int  # on which it has an effective score
    bounds: Interval | None = None  # with its answers that lack a usable verdict at 0 and at 1, if any
    failure_rate: float | None = None
    format_rate: float | None = None
    judged_share: float = 0  # of the score's weight, on tests whose rule has a judge
    deterministic: float | None = None  # the effective score on the other tests
    judged: float | None = None  # and on those
    cost: float | None = None  # the mean of an answer
    latency_s: float | None = None  # the median
    metrics: dict[str, float | None] = {}  # those that the board names
    intervals: dict[str, Interval | None] = {}  # of the figures beside the one that ranks
    recorded_share: float = 0  # of the score's weight, on tests whose score was recorded elsewhere
    missing: int = 0  # counted tests that it has not run
    votes: int | None = None  # that count, on a board with a figure from votes
    unplaced: Unplaced | None = None  # why the votes give it no rank


class Profile(Frozen):
    """All runs of one model, counted or not."""

    runs: int
    outcomes: dict[str, int]
    statuses: dict[str, int]
    self_judged: bool
    second_opinions: int = 0  # runs with a score of their own, under a rule that does not use it
    disagreements: int = 0  # those of them on which the rule gives another score


class Pair(NamedTuple):
    """Two ranked models on the counted tests, by the figure that ranks. `first` is listed higher."""

    first: str
    second: str
    tests: int
    difference: float  # the first's value less the second's
    wins: int
    losses: int
    p: float  # corrected for the first model's comparisons; before revision 3, for all pairs
    separable: bool


class Ranking(Frozen):
    tests: dict[TestState, int]
    entries: tuple[Entry, ...]  # best first, then the unranked
    categories: dict[str, tuple[Entry, ...]]  # a test is in every category that it lists
    profiles: dict[str, Profile]
    pairs: tuple[Pair, ...]  # only neighbours, and the leader with every other model
    # For each ranked model, in order: the models below it that it is statistically tied with, as runs of
    # positions in `entries`, first and last included. All pairs in full would grow quadratically.
    tied: Ties = ()
    tied_in: dict[str, Ties] = {}  # the same for each of `categories`
    rank_by: str = EFFECTIVE
    recorded_scale: Interval | None = None  # if all scores were recorded on one: readers see them on it
    votes: int | None = None  # that count, if a figure comes from them
    length_effect: float | None = None  # under control: the longer answer's chance between equal models
    opinion_scale: Interval = (0, 1)  # the lowest and the highest score that a second opinion can have
    strict_rules: tuple[StrictRule, ...] = ()  # reject many answers that hold the reference

    @cached_property
    def positions(self) -> dict[str, int]:
        return {entry.model: position for position, entry in enumerate(self.entries)}

    def separable(self, a: str, b: str) -> bool | None:
        """Whether the higher of two models is significantly better. None if they were not compared."""
        higher, lower = sorted((self.positions[a], self.positions[b]))
        if lower >= len(self.tied):
            return None
        return higher != lower and not any(first <= lower <= last for first, last in self.tied[higher])

    def pair_counts(self) -> tuple[int, int]:
        """How many pairs of ranked models differ significantly, and how many pairs there are."""
        pairs = len(self.tied) * (len(self.tied) - 1) // 2
        return pairs - sum(last - first + 1 for runs in self.tied for first, last in runs), pairs


def is_kept(higher: int, lower: int) -> bool:
    """Whether a ranking keeps the details of the pair at these positions."""
    return higher == 0 or lower - higher <= NEIGHBOURS


def runs_of(positions: Iterable[int]) -> tuple[tuple[int, int], ...]:
    """Ascending numbers as runs: 2, 3, 4, 7 gives (2, 4), (7, 7)."""
    runs: list[tuple[int, int]] = []
    for position in positions:
        first = runs.pop()[0] if runs and runs[-1][1] == position - 1 else position
        runs.append((first, position))
    return tuple(runs)


class Covered(NamedTuple):
    """One test in the coverage table."""

    test: str
    state: TestState
    quorum: bool  # enough models have run it, now or in the builds before
    models: int  # how many have run it
    mean: float | None  # of their effective scores
    doubt: Literal["all_fail", "weak_only"] | None  # patterns that often mean a wrong reference
