"""How well one way of telling right from wrong agrees with another, and what that says about a judge."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from rankpress.model.judging import Trust
from rankpress.model.measures import Interval
from rankpress.model.schema import Frozen
from rankpress.ranking.statistics import wilson

JudgeState = Literal["checked", "unchecked", "failed"]


class Rate(Frozen):
    hits: int
    of: int
    share: float | None
    interval: Interval  # all of 0 to 1 where nothing was counted


class Agreement(Frozen):
    """The confusion matrix of a grader against a reference, and what follows from it."""

    both_right: int
    both_wrong: int
    false_accepts: int
    false_rejects: int
    agreed: Rate
    caught: Rate  # of the wrong answers
    passed: Rate  # of the right answers
    kappa: float | None
    kappa_interval: Interval | None


def rate(hits: int, of: int) -> Rate:
    if not of:
        return Rate(hits=0, of=0, share=None, interval=(0, 1))
    return Rate(hits=hits, of=of, share=hits / of, interval=wilson(hits / of, of))


def agreement(pairs: Iterable[tuple[bool, bool]]) -> Agreement:
    """Each pair is whether the reference calls an answer right, then whether the grader does."""
    cells = Counter(pairs)
    yes, no = cells[True, True], cells[False, False]
    accepted, rejected = cells[False, True], cells[True, False]  # wrongly
    total = cells.total()
    agreed = rate(yes + no, total)
    by_chance = (yes + rejected) * (yes + accepted) + (no + accepted) * (no + rejected)
    kappa = interval = None
    if by_chance < total**2:
        chance = by_chance / total**2
        kappa = (total * (yes + no) - by_chance) / (total**2 - by_chance)  # Cohen (1960)
        # Kappa at the ends of the agreement's interval: unlike the usual one, it has width at kappa 1.
        low, high = ((end - chance) / (1 - chance) for end in agreed.interval)
        interval = max(low, -1), high
    return Agreement(
        both_right=yes,
        both_wrong=no,
        false_accepts=accepted,
        false_rejects=rejected,
        agreed=agreed,
        caught=rate(no, no + accepted),
        passed=rate(yes, yes + rejected),
        kappa=kappa,
        kappa_interval=interval,
    )


def enough(found: Agreement, trust: Trust) -> bool:
    return found.agreed.of >= trust.labels and min(found.caught.of, found.passed.of) >= trust.each


def judge_state(found: Agreement, trust: Trust) -> JudgeState:
    if enough(found, trust):
        return "checked" if (found.kappa or 0) >= trust.kappa else "failed"
    # On equally many right and wrong answers kappa is caught + passed - 1. Plainly bad: even the most
    # favourable reading of the few labels stays under the bar.
    at_best = found.caught.interval[1] + found.passed.interval[1] - 1
    return "failed" if at_best < trust.kappa else "unchecked"


def is_trusted(state: JudgeState, after_failure: bool) -> bool:
    """Where a judge has failed, the next one is untrusted until it is checked."""
    return state == "checked" or (state == "unchecked" and not after_failure)


def rubric_states(
    by_rubric: Mapping[str, Sequence[tuple[bool, bool]]],
    trust: Trust,
    failed_on: Mapping[str, tuple[int, int]],
) -> dict[str, JudgeState]:
    """A rubric with enough labels has its own state.

    The others share the state of their labels together or, if those decide nothing, of all labels. One that
    has failed shares no pass while it has fewer labels than it failed on, so deleting labels never helps.
    """
    found = {name: agreement(pairs) for name, pairs in by_rubric.items()}
    own = {name: judge_state(each, trust) for name, each in found.items() if enough(each, trust)}
    shared = judge_state(agreement(p for name in found.keys() - own.keys() for p in by_rubric[name]), trust)
    if shared == "unchecked":
        shared = judge_state(agreement(pair for pairs in by_rubric.values() for pair in pairs), trust)
    for name, (right, wrong) in failed_on.items() if shared == "checked" else ():
        if name in found and (found[name].passed.of < right or found[name].caught.of < wrong):
            own.setdefault(name, "unchecked")
    return {name: own.get(name, shared) for name in by_rubric}
