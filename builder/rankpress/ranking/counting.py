"""Which tests count, and which of them look doubtful."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from rankpress.model.snapshot import Snapshot
from rankpress.ranking.figures import Covered, TestState
from rankpress.ranking.tally import Tally


def quorum_of(snapshot: Snapshot, tallies: Mapping[str, Tally]) -> list[bool]:
    """For each test: whether it counted before, or enough voters have run it now."""
    if snapshot.settings.count == "all":
        return [count > 0 for count in runs_by_test(snapshot, tallies.values())]
    voters = voters_of(snapshot, tallies)
    votes = runs_by_test(snapshot, map(tallies.__getitem__, voters))
    before = snapshot.carried.counted
    needed = (len(voters) + 1) // 2 if before is None else len(voters) // 2 + 1
    counted = set(before or ())
    return [
        test in counted or count >= max(needed, 1) for test, count in zip(snapshot.tests, votes, strict=True)
    ]


def runs_by_test(snapshot: Snapshot, tallies: Iterable[Tally]) -> list[int]:
    """How many of these models have run each test."""
    counts: list[int] = sum(
        (tally.runs > 0 for tally in tallies), np.zeros(len(snapshot.tests), int)
    ).tolist()
    return counts


def voters_of(snapshot: Snapshot, tallies: Mapping[str, Tally]) -> list[str]:
    return _voters(snapshot, {model: int((tally.runs > 0).sum()) for model, tally in tallies.items()})


def _voters(snapshot: Snapshot, tests_run: Mapping[str, int]) -> list[str]:
    """The models that are not retired and have run at least half as many tests as the fullest model."""
    fullest = max(tests_run.values(), default=0)
    full = [model for model, count in tests_run.items() if 2 * count >= fullest]
    active = {model: count for model, count in tests_run.items() if not snapshot.settings.info(model).retired}
    voters = [model for model in full if model in active]
    # If only retired models are full enough, the others are measured against each other.
    return voters or (_voters(snapshot, active) if active else full)


def states_of(snapshot: Snapshot, quorum: Sequence[bool], untrusted: Collection[str]) -> list[TestState]:
    states: list[TestState] = []
    for test, enough in zip(snapshot.in_order, quorum, strict=True):
        if not snapshot.can_count(test):
            states.append("no_rule")
        elif test.id in untrusted:
            states.append("untrusted")
        else:
            states.append("scored" if enough else "not_counted")
    return states


def coverage_of(
    snapshot: Snapshot, best_first: Sequence[Tally], states: Sequence[TestState], quorum: Sequence[bool]
) -> list[Covered]:
    shape = len(best_first), len(states)
    scores = np.array([tally.effective for tally in best_first]).reshape(shape)
    ran = np.array([tally.runs > 0 for tally in best_first], dtype=int).reshape(shape).sum(axis=0).tolist()
    scored, totals = (~np.isnan(scores)).sum(axis=0).tolist(), np.nansum(scores, axis=0).tolist()
    strong, weak = np.split(scores, [(len(scores) + 1) // 2])
    weak_only = ((strong == 0).sum(axis=0) >= 2) & ~(strong > 0).any(axis=0) & (weak == 1).any(axis=0)
    return [
        Covered(
            test=test,
            state=states[at],
            quorum=quorum[at],
            models=ran[at],
            mean=totals[at] / scored[at] if scored[at] else None,
            doubt="all_fail"
            if scored[at] >= 3 and not totals[at]
            else "weak_only"
            if weak_only[at]
            else None,
        )
        for at, test in enumerate(snapshot.tests)
    ]
