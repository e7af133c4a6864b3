"""How often a model's rank range holds its true rank, and its interval its true value, in simulated boards.

    python benchmarks/rank_ranges.py [TRIALS]

Equal models have no single true rank. A range then counts only if it holds all of the places that they share.
"""

import sys
from collections.abc import Callable

import numpy as np

from rankpress.model.board import Settings
from rankpress.ranking.averaging import Weighting
from rankpress.ranking.evidence import gather
from rankpress.ranking.metrics import metric
from rankpress.ranking.metrics.metric_types import Measured
from rankpress.ranking.standings import Standings
from rankpress.ranking.statistics import Floats

Random = np.random.Generator
Board = tuple[Floats, Floats, int | None]  # true values; rows by model and test; the n of reported totals

SETTINGS = Settings.model_validate(
    {"title": "Simulation", "classes": ["a", "b", "c"], "measures": {"wer": {"better": "lower"}}}
)
PRIOR = np.array([0.55, 0.34, 0.11])


def right_or_wrong(random: Random, skill: Floats, tests: int) -> Board:
    chance = skill[:, None] + random.uniform(-0.2, 0.2, tests)
    return skill, (random.random(chance.shape) < chance).astype(float)[..., None], None


def graded(random: Random, skill: Floats, tests: int) -> Board:
    mean = skill[:, None] + random.uniform(-0.2, 0.2, tests)
    return skill, random.beta(4 * mean, 4 * (1 - mean))[..., None], None


def error_rates(random: Random, skill: Floats, tests: int) -> Board:
    noise = random.lognormal(-0.125, 0.5, tests) * random.lognormal(-0.125, 0.5, (len(skill), tests))
    return 20 * (1 - skill), (20 * (1 - skill)[:, None] * noise)[..., None], None


def totals(random: Random, skill: Floats, tests: int) -> Board:
    return skill, (random.binomial(tests, skill) / tests)[:, None, None], tests


def classes(random: Random, skill: Floats, tests: int) -> Board:
    """A model knows the class at the rate of its skill, and else guesses evenly."""
    right = random.choice(3, tests, p=PRIOR)
    knows = random.random((len(skill), tests)) < skill[:, None]
    read = np.eye(3)[np.where(knows, right, random.integers(0, 3, knows.shape))]
    guess = (1 - skill[:, None]) / 3
    true = (2 * PRIOR * (skill[:, None] + guess) / (PRIOR + PRIOR * skill[:, None] + guess)).mean(axis=1)
    references = np.broadcast_to(np.eye(3)[right], read.shape)
    return true, np.concatenate([read * references, references, read], axis=2), None


KINDS = {right_or_wrong: "effective", graded: "effective", error_rates: "wer", totals: "effective"}
KINDS[classes] = "macro-f1"
FIELDS = {
    "equal": np.full(20, 0.6),
    "close": np.linspace(0.5, 0.7, 20),
    "two groups": np.repeat([0.45, 0.7], 10),
}


def coverage(kind: Callable[[Random, Floats, int], Board], skill: Floats, tests: int, trials: int) -> Floats:
    """For each model: the share of the trials in which its range holds, and in which its interval does."""
    random, ranks, held = np.random.default_rng(0), metric(KINDS[kind], SETTINGS), np.zeros((len(skill), 2))
    for _ in range(trials):
        true, rows, n = kind(random, skill, tests)
        count = rows.shape[1]
        precision = np.array([[1 / n, np.nan]]) if n else np.empty((count, 0))
        measured = {str(at): Measured(own, own, own, precision) for at, own in enumerate(rows)}
        weighting = Weighting(np.ones(count), np.zeros(count, dtype=np.intp))
        places = Standings(gather(ranks, weighting, np.arange(count), measured), ranks.figure).places
        for at, own in enumerate(skill):
            _, span, ends = places[str(at)]
            held[at, 0] += bool(
                span and span[0] <= 1 + (skill > own).sum() and span[1] >= (skill >= own).sum()
            )
            held[at, 1] += bool(ends and ends[0] <= true[at] <= ends[1])
    return held / trials


if __name__ == "__main__":
    print(
        "| scores | tests | 20 models | ranges | worst model's range | intervals |\n|---|--:|---|--:|--:|--:|"
    )
    for kind in KINDS:
        for tests in (30, 200):
            for name, skill in FIELDS.items():
                ranges, intervals = coverage(kind, skill, tests, int([*sys.argv, "1000"][1])).T
                shares = " | ".join(
                    f"{share:.1%}" for share in (ranges.mean(), ranges.min(), intervals.mean())
                )
                print(f"| {kind.__name__} | {tests} | {name} | {shares} |", flush=True)
