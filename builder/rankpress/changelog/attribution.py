"""A new build's changes against the one before it: each model's move, split into its causes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from rankpress.changelog.method_diff import Blame, Differences, Method
from rankpress.changelog.vote_causes import follow_votes, vote_change
from rankpress.changelog.walk import Trail, Walk
from rankpress.evaluation.evaluator import Evaluation
from rankpress.model.changes import (
    CAUSES,
    AnswerChange,
    Cause,
    Changes,
    Effect,
    Flip,
    ModelChange,
    OtherChange,
)
from rankpress.model.digests import digest
from rankpress.ranking.figures import Ranking
from rankpress.ranking.statistics import TIE
from rankpress.record.build import Build
from rankpress.runtime.progress import tracked
from rankpress.scoring.revision import REVISION

K = TypeVar("K")


def attribute(previous: Build, now: Evaluation, versions: Mapping[str, str]) -> tuple[Changes, list[Flip]]:
    coverage, manifest = previous.coverage(), previous.manifest
    old_quorum, new_quorum = ({row.test for row in rows if row.quorum} for rows in (coverage, now.coverage))
    judges = previous.vote_report.judge, now.voting.report.judge
    old = Method(
        previous.snapshot, old_quorum, previous.calibration, manifest.versions, manifest.revision, judges[0]
    )
    new = Method(now.snapshot, new_quorum, now.calibration, versions, REVISION, judges[1])
    before = {entry.model: entry.score for entry in previous.ranking.entries}
    staying = sorted(now.models.keys() & before.keys())
    found = Differences(old, new, staying)
    walk = Walk(previous, old, new, found, now.available)
    followed = tracked(staying, "Finding the causes of changes")
    trails = {model: walk.model(model, before[model], now.models[model]) for model in followed}
    answers = {model: trail.answers for model, trail in trails.items() if trail.answers}
    changes = found.changes.model_copy(update={"answers": answers})
    if new.snapshot.settings.ranks_by_votes:
        follow_votes(previous.poll, now.voting.poll, changes, trails)

    effects = _effects(trails, lambda blame: blame.cause)
    causes = {
        model: {cause: effect.points.get(model, 0) for cause, effect in effects.items()} for model in staying
    }
    was = {row.test: row.state for row in coverage}
    turns = {row.test: (was.get(row.test), row.state) for row in now.coverage}
    update = {
        "models": model_changes(previous.ranking, now.ranking, causes),
        "effects": {cause: effects[cause] for cause in CAUSES if cause in effects},
        "definitions": tuple(found.definitions(_effects(trails, lambda blame: blame.definition))),
        "models_added": tuple(sorted(now.models.keys() - before.keys())),
        "models_removed": tuple(sorted(before.keys() - now.models.keys())),
        "superseded": _newly_superseded(previous, now),
        "reaveraged": any(trail.reaveraged for trail in trails.values()),
        "gained_trust": tuple(test for test, turn in turns.items() if turn == ("untrusted", "scored")),
        "lost_trust": tuple(test for test, turn in turns.items() if turn == ("scored", "untrusted")),
        "other": (*found.changes.other, *_other_changes(now, answers)),
        "votes": vote_change(previous.votes, now.voting.poll.votes, changes),
        "outdated": _outdated(previous, now, found.changes),
    }
    return changes.model_copy(update=update), [flip for trail in trails.values() for flip in trail.flips]


def model_changes(
    old: Ranking, new: Ranking, causes: Mapping[str, Mapping[Cause, float]]
) -> tuple[ModelChange, ...]:
    before, after = ({entry.model: entry for entry in ranking.entries} for ranking in (old, new))
    changes = []
    for model in after | before:
        a, b = before.get(model), after.get(model)
        # Only in a draft: a score that leaves out the answers awaiting a verdict shows no change yet.
        pending = model in new.profiles and new.profiles[model].outcomes.get("pending")
        was, now = a.score if a else None, b.score if b and not pending else None
        amounts = {} if was is None or now is None else causes.get(model, {})
        changes.append(
            ModelChange(
                model=model,
                before=was,
                after=now,
                rank_before=a.rank if a else None,
                rank_after=b.rank if b else None,
                causes={cause: amounts[cause] for cause in CAUSES if abs(amounts.get(cause, 0)) > TIE},
            )
        )
    return tuple(changes)


def _effects(trails: Mapping[str, Trail], key_of: Callable[[Blame], K]) -> dict[K, Effect]:
    """What the changes did to all models, added up by `key_of`."""
    points: dict[K, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    counts: dict[K, Counter[str]] = defaultdict(Counter)
    for model, trail in trails.items():
        for blame, amount in trail.amounts.items():
            points[key_of(blame)][model] += amount
        for blame, kinds in trail.counts.items():
            counts[key_of(blame)] += kinds
    return {
        key: Effect(
            points={m: amount for m, amount in points[key].items() if abs(amount) > TIE}, **counts[key]
        )
        for key in {*points, *counts}
    }


def _newly_superseded(previous: Build, now: Evaluation) -> dict[str, int]:
    before = {model: files.superseded for model, files in previous.manifest.models.items()}
    more = {model: files.superseded - before.get(model, 0) for model, files in now.files.items()}
    return {model: count for model, count in more.items() if count > 0}


def _other_changes(now: Evaluation, answers: Mapping[str, AnswerChange]) -> Iterator[OtherChange]:
    """A new value of the measure that ranks has been counted as a new answer."""
    replaced = now.snapshot.carried.replaced
    if any(
        len(scored.rerun.difference(replaced)) > sum(answers.get(model, ()))
        for model, scored in now.models.items()
        if scored.rerun.difference(scored.changed, replaced)
    ):
        yield "run_details"


def _outdated(previous: Build, now: Evaluation, changes: Changes) -> dict[str, dict[str, str]]:
    old, new = previous.snapshot, now.snapshot
    reworded = [
        test for test, fields in changes.references.items() if "prompt" in fields and old.tests[test].prompt
    ]
    outdated = {}
    for test in sorted(
        {*reworded, *previous.changes.outdated} & new.tests.keys() - {*changes.tests_replaced}
    ):
        was, present = (digest(snapshot.tests[test].prompt)[:8] for snapshot in (old, new))
        answered = {
            model: previous.changes.outdated.get(test, {}).get(model, was)
            for model, scored in now.models.items()
            if model in previous.manifest.models
            and scored.tally.runs[new.positions[test]]
            and test not in scored.rerun
        }
        if stale := {model: prompt for model, prompt in answered.items() if prompt != present}:
            outdated[test] = stale
    return outdated
