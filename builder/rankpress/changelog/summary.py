"""A build's changes in a few plain sentences. They name no test's content, so they may go anywhere."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from rankpress.changelog.sentences import OTHER, changed, counted
from rankpress.model.changes import Changes, DefinitionChange, Effect, ModelChange
from rankpress.model.messages import Message, say
from rankpress.model.suites import Pin
from rankpress.record.build import Build, suite_of

NameOf = Callable[[str], str]

_MOST = 5  # names in one sentence, and sentences of one kind
_MOST_RANKS = 3


def summary(build: Build, name_of: NameOf | None = None) -> list[Message]:
    """`name_of` gives a model's name for readers. By default that is the one in board.yml."""
    name_of = name_of or build.snapshot.settings.name_of
    if build.number == 1:
        return list(_first(build, name_of))
    changes, models = build.changes, _models(build.changes, name_of)
    causes = [*_suite(build), *models] if build.is_suite else [*models, *_board(build, name_of)]
    if not any(profile.outcomes.get("pending") for profile in build.ranking.profiles.values()):
        return [*causes, *_ranks(changes, name_of)]
    # Only in a draft. Its scores leave out the answers that still wait for a verdict.
    effects = [Effect(), *changes.effects.values(), *(change.effect for change in changes.definitions)]
    premature = [sentence for effect in effects for sentence in _effect(effect)]
    certain = [sentence for sentence in causes if sentence not in premature]
    return [*certain, say("Scores and ranks may still change, since verdicts are pending.")]


def _first(build: Build, name_of: NameOf) -> Iterator[Message]:
    ranking, count = build.ranking, len(build.ranking.entries)
    yield say("This is the first build.")
    if build.snapshot.settings.ranks_by_votes:
        yield say("Models: {count}. Votes that count: {votes}.", count=count, votes=ranking.votes)
    else:
        tests = {"scored": ranking.tests["scored"], "total": sum(ranking.tests.values())}
        yield say("Models: {count}. Tests scored: {scored} of {total}.", count=count, **tests)
    yield from _superseded({model: each.superseded for model, each in build.manifest.models.items()}, name_of)


def _board(build: Build, name_of: NameOf) -> Iterator[Message]:
    changes = build.changes
    if changes.answers or not build.snapshot.settings.ranks_by_votes:
        yield _answers(changes, name_of)
    yield from _votes(changes, name_of)
    yield from _superseded(changes.superseded, name_of)
    yield from _tests(changes, "tests_added", "tests_removed", "tests_replaced")
    yield from _tests(changes, "gained_quorum", "lost_quorum", "reweighted", "gained_rule", "lost_rule")
    yield from changed(changes.settings, "rank_by", "measure", "reported", "average", "control")
    yield from _definitions(changes)
    yield from changed(changes.settings, "language", "classes")
    if "min_coverage" in changes.settings:
        old, new = (f"{float(share) * 100:g}" for share in changes.settings["min_coverage"])
        yield say("The coverage needed for a rank went from {old}% to {new}%.", old=old, new=new)
    yield from _tests(changes, "references")
    if "reference" in changes.effects:
        if not changes.references:
            yield say("A field of a test that a Python rule reads changed.")
        yield from _effect(changes.effects["reference"])
    yield from _judge(changes)
    yield from _engine(changes)
    if "mixed" in changes.effects:
        yield say("Part of the change has several causes that cannot be separated.")
    yield from (OTHER[change] for change in changes.other)


def _tests(changes: Changes, *fields: str) -> Iterator[Message]:
    return counted({field: len(getattr(changes, field)) for field in fields})


def _superseded(counts: Mapping[str, int], name_of: NameOf) -> Iterator[Message]:
    models = _names(name_of, [model for model, count in counts.items() if count])
    return counted({"superseded": sum(counts.values())}, models=models)


def _names(name_of: NameOf, models: Sequence[str]) -> str:
    names = list(map(name_of, models))
    return ", ".join(names[:_MOST]) + (f" (+{len(names) - _MOST})" if len(names) > _MOST else "")


def _models(changes: Changes, name_of: NameOf) -> Iterator[Message]:
    if changes.models_added:
        yield say("New on the board: {models}.", models=_names(name_of, changes.models_added))
    if changes.models_removed:
        yield say("No longer on the board: {models}.", models=_names(name_of, changes.models_removed))


def _answers(changes: Changes, name_of: NameOf) -> Message:
    if changes.answers:
        added, replaced, removed = map(sum, zip(*changes.answers.values(), strict=True))
        return say(
            "Answers of {models} changed: {added} added, {replaced} replaced, {removed} removed.",
            models=_names(name_of, list(changes.answers)),
            added=added,
            replaced=replaced,
            removed=removed,
        )
    if changes.tests_replaced:
        return say("No answer to the other questions changed.")
    has_grown = changes.models_added or changes.tests_added
    return say("No earlier answer changed.") if has_grown else say("No answer changed.")


def _votes(changes: Changes, name_of: NameOf) -> Iterator[Message]:
    yield from counted(changes.votes._asdict() if changes.votes else {})
    if "baseline" in changes.settings:
        if baseline := changes.settings["baseline"][1]:
            yield say("The baseline is now {model}.", model=name_of(baseline))
        else:
            yield say("There is no baseline any more.")
    yield from changed(changes.judge, "pairs")


def _definitions(changes: Changes) -> Iterator[Message]:
    ordered = sorted(changes.definitions, key=lambda change: -sum(map(abs, change.effect.points.values())))
    for change in ordered[:_MOST]:
        yield from _definition(change)
        if change.shared and change.effect != Effect():
            yield say("Other changes to the same tests may have a part in that.")
    yield from counted({"more_definitions": len(ordered[_MOST:])})


def _definition(change: DefinitionChange) -> Iterator[Message]:
    effect, rule = change.effect, change.kind == "rule"
    versions = {"name": change.name, "old": change.old_version, "new": change.version}
    if change.old_name != change.name and rule:
        yield say("Rule {new} took the place of rule {old}.", new=change.name, old=change.old_name)
    elif change.old_name != change.name:
        yield say("Rubric {new} took the place of rubric {old}.", new=change.name, old=change.old_name)
    elif not rule:
        yield say("Rubric {name} went from version {old} to {new}.", **versions)
    elif effect.to_right > 1 and not (effect.to_wrong or effect.regraded or effect.settled):
        yield say(
            "Rule {name} went from version {old} to {new} and turned {count} answers from wrong to right.",
            count=effect.to_right,
            **versions,
        )
        return
    else:
        yield say("Rule {name} went from version {old} to {new}.", **versions)
    # Beside other changes to the same tests, no effect of its own is not the same as no effect.
    if not (change.shared and effect == Effect()):
        yield from _effect(effect)


def _effect(effect: Effect) -> Iterator[Message]:
    if any(_answers_moved(effect).values()):
        yield from counted(_answers_moved(effect))
    elif effect.points:
        yield say("That changed the ranking's figures, but no answer's score.")
    else:
        yield say("That changed no score.")


def _answers_moved(effect: Effect) -> dict[str, int]:
    return effect.model_dump(exclude={"points"})


def _judge(changes: Changes) -> Iterator[Message]:
    judge = changes.judge
    if "model" in judge and not judge["model"][0]:
        yield say("The board now has a judge, {model}.", model=judge["model"][1])
    else:
        yield from changed(judge, "model")
    yield from changed(judge, "settings", "prompt")
    if "critical" in judge:
        yield from counted({"critical": int(judge["critical"][1])})
    yield from changed(judge, "bar")
    if changes.labels:
        count, total = changes.labels
        yield say("The reference labels changed: {count} before, {total} now.", count=count, total=total)
    yield from changed(judge, "trust")
    yield from _tests(changes, "lost_trust", "gained_trust")
    # A rubric's own sentence has counted the answers that it moved.
    moved = Counter(_answers_moved(changes.effects.get("judge", Effect())))
    for change in changes.definitions:
        moved.subtract(_answers_moved(change.effect) if change.kind == "rubric" else {})
    if any(moved.values()):
        # The effect's "That" must not seem to mean the last of several changes, or an idle bar.
        if not (judge.keys() - {"bar"} or changes.labels or changes.lost_trust or changes.gained_trust):
            yield say("The judge gave new verdicts on the same answers.")
        elif len(judge) + bool(changes.labels) > 1:
            yield say("So the judging changed in several ways.")
        yield from counted(moved)


def _engine(changes: Changes) -> Iterator[Message]:
    effect = changes.effects.get("engine")
    if changes.revision:
        old, new = changes.revision
        yield say("Scoring went from revision {old} to {new}.", old=old, new=new)
    if effect is None:
        yield from _effect(Effect()) if changes.revision else ()
        return
    if changes.engine:
        versions = ", ".join(f"{name} {old} → {new}" for name, (old, new) in changes.engine.items())
        yield say("The scoring software changed: {versions}.", versions=versions)
    elif not (changes.revision or changes.reaveraged):
        yield say("The same rules gave other scores to the same answers.")
    yield from counted(_answers_moved(effect))
    if changes.reaveraged:
        yield say("The way of averaging the same results changed.")


def _ranks(changes: Changes, name_of: NameOf) -> Iterator[Message]:
    staying = [m for m in changes.models if m.model not in (*changes.models_added, *changes.models_removed)]
    moved = [change for change in staying if change.rank_before != change.rank_after]
    if not moved:
        yield say("No rank changed.")
    for change in sorted(moved, key=_news_value, reverse=True)[:_MOST_RANKS]:
        model, old, new = name_of(change.model), change.rank_before, change.rank_after
        if old is None:
            yield say("{model} is now ranked, at {new}.", model=model, new=new)
        elif new is None:
            yield say("{model} is no longer ranked.", model=model)
        elif new < old:
            yield say("{model} rose from rank {old} to {new}.", model=model, old=old, new=new)
        else:
            yield say("{model} fell from rank {old} to {new}.", model=model, old=old, new=new)
    yield from counted({"more_ranks": len(moved[_MOST_RANKS:])})


def _news_value(move: ModelChange) -> tuple[bool, int]:
    """Highest for whoever gained or lost first place, then for the longest move."""
    return 1 in (move.rank_before, move.rank_after), abs((move.rank_before or 0) - (move.rank_after or 0))


def _suite(build: Build) -> Iterator[Message]:
    """What changed in its boards and weights."""
    suite = suite_of(build)
    old = {suite.renamed.get(pin.board, pin.board): pin for pin in suite.earlier}
    new = {pin.board: pin for pin in suite.pins}
    kept = [pin for pin in suite.pins if pin.board in old]
    renewed = [pin for pin in kept if pin.digest != old[pin.board].digest]
    if added := [pin for pin in suite.pins if pin.board not in old]:
        yield say("New in the suite: {boards}.", boards=_titles(added))
    if removed := [pin for board, pin in old.items() if board not in new]:
        yield say("No longer in the suite: {boards}.", boards=_titles(removed))
    for was, now in list(suite.renamed.items())[:_MOST]:
        yield say("The board {old} is now called {new}.", old=was, new=now)
    if reweighted := [pin for pin in kept if pin.weight != old[pin.board].weight]:
        yield say("The weight of {boards} changed.", boards=_titles(reweighted))
    if len(renewed) > _MOST:
        yield say("{count} boards have a new build.", count=len(renewed))
    else:
        yield from (say("{board} is now at build {number}.", board=p.title, number=p.build) for p in renewed)
    if suite.realiased:
        yield say("The aliases of {models} changed.", models=", ".join(suite.realiased[:_MOST]))
    if not (added or removed or reweighted or renewed or suite.realiased or suite.renamed):
        yield say("The suite's title, description or order of boards changed.")


def _titles(pins: Sequence[Pin]) -> str:
    return _names(str, [pin.title for pin in pins])
