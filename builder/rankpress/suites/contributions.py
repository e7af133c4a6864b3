"""Why a model's score in a suite moved: which board, and which cause there.

The suite's own boards and weights change first, on the boards' earlier scores. Then each board's causes
apply, times the board's new share. So the parts add up to the whole change.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product

from rankpress.changelog.attribution import model_changes
from rankpress.changelog.spans import steps_between
from rankpress.model.changes import METHOD_CAUSES, Cause, Changes, Effect, ModelChange
from rankpress.model.measures import SCORE
from rankpress.model.suites import Contribution, Pin, Suite
from rankpress.ranking.figures import Ranking
from rankpress.ranking.statistics import TIE
from rankpress.record.build import Build, pinned_build, suite_of

_MOST_RULES = 5  # that are named for one model and board; each test may have a rule of its own


def explain(
    before: Build, suite: Suite, ranking: Ranking, histories: Mapping[str, Sequence[Build]]
) -> tuple[Suite, Changes]:
    """Returns `suite` with its differences from the build `before`. `histories` has the boards' builds."""
    old = suite_of(before)
    earlier = _earlier_pins(old.pins, suite.pins, histories)
    spans = [_Span(earlier[p.board], p, histories[p.board]) for p in suite.pins if p.board in earlier]
    renamed = {pin.board: board for board, pin in earlier.items() if pin.board != board}
    contributions: dict[str, tuple[Contribution, ...]] = {}
    causes: dict[str, dict[Cause, float]] = defaultdict(lambda: defaultdict(float))
    effects: dict[Cause, dict[str, float]] = defaultdict(dict)
    for model in filter(old.ranks, filter(suite.ranks, suite.scores)):
        for each in _summed(_contributions(model, old, suite, spans)):
            contributions[model] = (*contributions.get(model, ()), each)
            causes[model][each.cause] += each.amount
            effects[each.cause][model] = causes[model][each.cause]
    if suite.shares != {renamed.get(board, board): share for board, share in old.shares.items()}:
        effects.setdefault("tests", {})  # the method has changed, even if no score has
    changes = Changes(
        models=model_changes(before.ranking, ranking, causes),
        effects={cause: Effect(points=points) for cause, points in effects.items()},
        models_added=tuple(model for model in suite.scores if model not in old.scores),
        models_removed=tuple(model for model in old.scores if model not in suite.scores),
    )
    aliased = (model for model in suite.scores if model in old.aliases or model in suite.aliases)
    realiased = tuple(model for model in aliased if _realiased(model, old, suite, spans))
    update = {"contributions": contributions, "earlier": old.pins, "realiased": realiased, "renamed": renamed}
    return suite.model_copy(update=update), changes


def _earlier_pins(
    old: Sequence[Pin], new: Sequence[Pin], histories: Mapping[str, Sequence[Build]]
) -> dict[str, Pin]:
    """By board. One with a new name is known by its builds, or else by its tests and rules, or its title."""
    found: dict[str, Pin] = {}
    signs: tuple[Callable[[Pin, Pin], object], ...] = (
        lambda was, now: was.board == now.board,
        lambda was, now: pinned_build(was, histories[now.board]),
        lambda was, now: was.method and was.method == now.method,
        lambda was, now: was.title == now.title,
    )
    for is_same, now, was in product(signs, new, old):
        if now.board not in found and was not in found.values() and is_same(was, now):
            found[now.board] = was
    return found


def contributions_between(builds: Sequence[Build], a: Build, b: Build) -> dict[str, list[Contribution]]:
    """For any two builds of a suite: the sums of the steps between them, for models ranked throughout."""
    sign = 1 if a.number <= b.number else -1
    steps = [suite_of(step).contributions for step in steps_between(builds, a, b)]
    suites = [suite_of(build) for build in builds[min(a.number, b.number) - 1 : max(a.number, b.number)]]
    throughout = (model for model in suite_of(b).scores if all(suite.ranks(model) for suite in suites))
    sums = {
        model: _summed((each for step in steps for each in step.get(model, ())), sign) for model in throughout
    }
    return {model: parts for model, parts in sums.items() if parts}


def rounded_amounts(parts: Sequence[Contribution]) -> list[float]:
    amounts = [part.amount for part in parts]
    return SCORE.rounded(amounts, sum(amounts))


def _summed(parts: Iterable[Contribution], factor: float = 1) -> list[Contribution]:
    """Those of the same board, cause and rule as one, times `factor`. The largest come first."""
    amounts: dict[Contribution, float] = defaultdict(float)
    for each in parts:
        amounts[each.model_copy(update={"amount": 0})] += factor * each.amount
    summed = (each.model_copy(update={"amount": sum_}) for each, sum_ in amounts.items() if abs(sum_) > TIE)
    return sorted(summed, key=lambda each: -round(abs(each.amount), 12))


class _Span:
    """What happened on one board between two builds of the suite."""

    def __init__(self, old: Pin, new: Pin, history: Sequence[Build]) -> None:
        self.old_name, self.board = old.board, new.board
        self.start = pinned_build(old, history)  # None if the board's history has been started anew
        self.steps = history[old.build : new.build] if self.start else []
        self._moves = [{move.model: move for move in step.changes.models} for step in self.steps]
        causes = {cause for step in self.steps for cause in step.changes.effects}
        self._same_method = causes.isdisjoint(METHOD_CAUSES) if self.start else old.method == new.method != ""
        scales = [(each.figure.sign, each.figure.scale) for each in history[old.build - 1 : new.build]]
        self._rescaled = bool(self.start) and ("method" in causes or len(set(scales)) > 1)

    def causes(self, own_id: str, change: float) -> list[Contribution]:
        """Unweighted. `own_id` is the model's earlier id on the board, and the amounts add up to `change`."""
        moves = [moves.get(own_id) for moves in self._moves]
        throughout = all(move and None not in (move.before, move.after) for move in moves)
        steps = zip(self.steps, filter(None, moves), strict=True) if throughout else ()
        parts = _summed(part for step, move in steps if step.figure.scale for part in self._parts(step, move))
        if sum(bool(part.rule) for part in parts) > _MOST_RULES:
            parts = [part.model_copy(update={"rule": "", "version": 0}) for part in parts]
        # What is left comes from another figure, or from other answers: an alias leads to another id now,
        # or the model was away.
        rest: Cause = "answers" if parts or self._same_method else "mixed"
        if self._rescaled and throughout:
            rest = "method"
        left = change - sum(part.amount for part in parts)
        return [*parts, Contribution(board=self.board, cause=rest, amount=left)]

    def _parts(self, step: Build, move: ModelChange) -> Iterator[Contribution]:
        """As merits. A change of the figure is left out: its two ends are on different scales."""
        factor = step.figure.sign / step.figure.span
        by_rule = [
            Contribution(board=self.board, cause="rule", amount=amount, rule=each.name, version=each.version)
            for each in step.changes.definitions
            if each.kind == "rule" and (amount := each.effect.points.get(move.model))
        ]
        for cause, amount in move.causes.items():
            if cause == "rule" and abs(sum(each.amount for each in by_rule) - amount) < TIE:
                yield from _summed(by_rule, factor)
            elif cause != "method":
                yield Contribution(board=self.board, cause=cause, amount=amount * factor)


def _contributions(model: str, old: Suite, new: Suite, spans: Sequence[_Span]) -> Iterator[Contribution]:
    before, after, shares = old.scores[model], new.scores[model], new.shares
    start = after | {span.board: before[span.old_name] for span in spans}
    reweighted = sum(share * start[board] for board, share in shares.items())
    earlier = sum(share * before[board] for board, share in old.shares.items())
    yield Contribution(board=None, cause="tests", amount=reweighted - earlier)
    for span in spans:
        if (change := after[span.board] - start[span.board]) or span.steps:
            yield from _summed(span.causes(old.id_on(span.old_name, model), change), shares[span.board])


def _realiased(model: str, old: Suite, new: Suite, spans: Sequence[_Span]) -> bool:
    """Whether other runs count as the model's. A newcomer that brings its alias along is no such case."""
    for span in spans:
        was, now = old.id_on(span.old_name, model), new.id_on(span.board, model)
        if was != now and span.start and not {was, now}.isdisjoint(span.start.manifest.models):
            return True
    return False
