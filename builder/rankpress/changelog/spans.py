"""Any two builds of a board: causes are the sums of the steps between them, and flips compare the ends."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from rankpress.changelog.attribution import model_changes
from rankpress.changelog.walk import flips_between
from rankpress.model.changes import CAUSES, Cause, Flip, ModelChange
from rankpress.record.build import Build


def steps_between(builds: Sequence[Build], a: Build, b: Build) -> Sequence[Build]:
    """The builds whose changes lead from the earlier of the two to the later."""
    return builds[min(a.number, b.number) : max(a.number, b.number)]


def compare(builds: Sequence[Build], a: Build, b: Build) -> tuple[ModelChange, ...]:
    sign = 1 if a.number <= b.number else -1
    causes: dict[str, dict[Cause, float]] = {entry.model: defaultdict(float) for entry in a.ranking.entries}
    for step in steps_between(builds, a, b):
        scored = {
            m.model: m.causes for m in step.changes.models if m.before is not None and m.after is not None
        }
        causes = {model: amounts for model, amounts in causes.items() if model in scored}
        for model, amounts in causes.items():
            for cause, amount in scored[model].items():
                amounts[cause] += sign * amount
    return model_changes(a.ranking, b.ranking, causes)


def tests_that_left(build: Build) -> list[tuple[str, Cause]]:
    """Those that lost their scores in the build. If one comes back with another score, no step has a flip."""
    changes = build.changes
    kinds: dict[Cause, Sequence[str]] = {
        "tests": changes.tests_removed,
        "coverage": changes.lost_rule,
        "judge": changes.lost_trust,
    }
    return [(test, cause) for cause, tests in kinds.items() for test in tests]


def flips(builds: Sequence[Build], a: Build, b: Build) -> list[Flip]:
    if b.number == a.number + 1:
        return b.flips()
    tests, positions = list(b.snapshot.tests), b.snapshot.positions
    why: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    left: dict[int, set[str]] = defaultdict(set)
    for step in steps_between(builds, a, b):
        for test, cause in tests_that_left(step):
            left[positions.get(test, -1)].add(cause)
        for flip in step.flips():
            why[flip.model][positions.get(flip.test, -1)].update(flip.causes.split(","))
    replaced = {test for step in steps_between(builds, a, b) for test in step.changes.tests_replaced}
    earlier = {test: at for test, at in a.snapshot.positions.items() if test not in replaced}
    from_a = np.array([earlier.get(test, -1) for test in tests], dtype=np.intp)
    found = []
    for model in sorted(a.manifest.models.keys() & b.manifest.models.keys()):
        before = np.append(a.scores(model)[0], np.nan)[from_a]
        own = why[model]
        ordered = {at: [cause for cause in CAUSES if cause in own[at] | left[at]] for at in {*own, *left}}
        found += flips_between(model, tests, before, b.scores(model)[0], ordered)
    # What is left changed while the model had no score on the test.
    return [flip if flip.causes else flip._replace(causes="mixed") for flip in found]
