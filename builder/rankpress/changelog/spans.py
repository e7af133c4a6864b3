"""Any two builds of a board: causes are the sums of the steps between them, and flips compare the ends."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rankpress.changelog.attribution import model_changes
from rankpress.changelog.walk import flips_between
from rankpress.model.changes import CAUSES, Cause, Flip, ModelChange
from rankpress.model.measures import Figure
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


class Units(NamedTuple):
    """The figures of a comparison. No difference is shown between values of two different ones."""

    before: Figure
    after: Figure
    of_causes: Figure | None  # None if the steps do not all have the same

    @classmethod
    def between(cls, builds: Sequence[Build], a: Build, b: Build) -> "Units":
        """static/changes/between.js has the same."""
        later = max(a, b, key=lambda build: build.number).figure
        before, after = (later if each.figure.is_like(later) else each.figure for each in (a, b))
        alike = all(step.figure.is_like(later) for step in steps_between(builds, a, b))
        return cls(before, after, later if alike else None)

    def change(self, move: ModelChange) -> float | None:
        if move.before is None or move.after is None or self.before != self.after:
            return None
        return move.after - move.before

    def causes(self, move: ModelChange) -> dict[Cause, float]:
        """As they are shown: rounded so that they add up to the change."""
        if not self.of_causes:
            return {}
        if (change := self.change(move)) is None:  # these come before the figure changes, or span both
            hidden = "engine", "method", "mixed"
            return {cause: amount for cause, amount in move.causes.items() if cause not in hidden}
        return dict(zip(move.causes, self.of_causes.rounded([*move.causes.values()], change), strict=True))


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
