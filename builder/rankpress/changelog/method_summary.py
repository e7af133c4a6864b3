"""What changed in a build's method, and what that did, in plain sentences."""

from collections.abc import Iterator

from rankpress.model.changes import Changes, DefinitionChange, Effect
from rankpress.model.messages import Message, say

MOST = 5  # names in one sentence, and sentences of one kind
_SWITCHES = {  # by setting and its new value
    ("reported", "True"): say("Runs are now taken as reported totals."),
    ("reported", "False"): say("Runs are now taken as single answers."),
    ("average", "categories"): say("Categories now count equally."),
    ("average", "tests"): say("Tests now count by their weight alone."),
    ("control", "length"): say("The figures are now controlled for length."),
    ("control", ""): say("The figures are no longer controlled for length."),
}


def method_changes(changes: Changes) -> Iterator[Message]:
    for part in (_tests, _definitions, _rest_of_method):
        yield from part(changes)


def counted(count: int, one: Message, several: Message) -> Iterator[Message]:
    if count:
        yield one if count == 1 else several._replace(args={**several.args, "count": str(count)})


def _tests(changes: Changes) -> Iterator[Message]:
    for tests, one, several in (
        (changes.tests_added, say("One test was added."), say("{count} tests were added.")),
        (changes.tests_removed, say("One test was removed."), say("{count} tests were removed.")),
        (
            changes.tests_replaced,
            say("One test was replaced by a new question."),
            say("{count} tests were replaced by new questions."),
        ),
        (
            changes.gained_quorum,
            say("One test has now been run by enough models."),
            say("{count} tests have now been run by enough models."),
        ),
        (
            changes.lost_quorum,
            say("One test is no longer run by enough models."),
            say("{count} tests are no longer run by enough models."),
        ),
        (
            changes.reweighted,
            say("One test has a new weight, category or group."),
            say("{count} tests have a new weight, category or group."),
        ),
        (changes.gained_rule, say("One test gained a rule."), say("{count} tests gained a rule.")),
        (changes.lost_rule, say("One test lost its rule."), say("{count} tests lost their rule.")),
    ):
        yield from counted(len(tests), one, several)
    if "rank_by" in changes.settings:
        old, new = changes.settings["rank_by"]
        yield say("Models are now ranked by {new} instead of {old}.", old=old, new=new)
    if "measure" in changes.settings:
        old, new = changes.settings["measure"]
        yield say("The measure that ranks went from ({old}) to ({new}).", old=old, new=new)
    for (name, value), sentence in _SWITCHES.items():
        if name in changes.settings and changes.settings[name][1] == value:
            yield sentence


def _definitions(changes: Changes) -> Iterator[Message]:
    ordered = sorted(changes.definitions, key=lambda change: -sum(map(abs, change.effect.points.values())))
    for change in ordered[:MOST]:
        yield from _definition(change)
        if change.shared and change.effect != Effect():
            yield say("Other changes to the same tests may have a part in that.")
    more = max(len(ordered) - MOST, 0)
    yield from counted(
        more, say("One more rule or rubric changed."), say("{count} more rules or rubrics changed.")
    )


def _definition(change: DefinitionChange) -> Iterator[Message]:
    effect, rule = change.effect, change.kind == "rule"
    versions = {"name": change.name, "old": change.old_version, "new": change.version}
    if change.old_name != change.name:
        names = {"new": change.name, "old": change.old_name}
        yield (
            say("Rule {new} took the place of rule {old}.", **names)
            if rule
            else say("Rubric {new} took the place of rubric {old}.", **names)
        )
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
        yield from effect_of(effect)


def effect_of(effect: Effect | None) -> Iterator[Message]:
    if effect is None or effect == Effect():
        yield say("That changed no score.")
        return
    if effect == Effect(points=effect.points):
        yield say("That changed the ranking's figures, but no answer's score.")
    yield from counted(
        effect.to_right,
        say("That turned one answer from wrong to right."),
        say("That turned {count} answers from wrong to right."),
    )
    yield from counted(
        effect.to_wrong,
        say("That turned one answer from right to wrong."),
        say("That turned {count} answers from right to wrong."),
    )
    yield from counted(
        effect.regraded,
        say("That changed one answer's score in part."),
        say("That changed the scores of {count} answers in part."),
    )
    yield from counted(
        effect.settled,
        say("One answer gained or lost its score by that."),
        say("{count} answers gained or lost their score by that."),
    )


def _rest_of_method(changes: Changes) -> Iterator[Message]:
    if "language" in changes.settings:
        old, new = changes.settings["language"]
        yield say("The board's language went from {old} to {new}.", old=old, new=new)
    if "classes" in changes.settings:
        if classes := changes.settings["classes"][1]:
            yield say("Replies are now read as one of these classes: {classes}.", classes=classes)
        else:
            yield say("Replies are no longer read as one of a set of classes.")
    if "min_coverage" in changes.settings:
        old, new = (f"{float(share) * 100:g}" for share in changes.settings["min_coverage"])
        yield say("The coverage needed for a rank went from {old}% to {new}%.", old=old, new=new)
    yield from counted(
        len(changes.references),
        say("The prompt or reference of one test changed."),
        say("The prompt or reference of {count} tests changed."),
    )
    if "reference" in changes.effects:
        if not changes.references:
            yield say("A field of a test that a Python rule reads changed.")
        yield from effect_of(changes.effects["reference"])
    yield from _judge(changes)
    yield from _engine(changes)
    if "mixed" in changes.effects:
        yield say("Part of the change has several causes that cannot be separated.")


def _engine(changes: Changes) -> Iterator[Message]:
    effect = changes.effects.get("engine")
    if changes.revision:
        yield say(
            "Scoring went from revision {old} to {new}.", old=changes.revision[0], new=changes.revision[1]
        )
    if effect is None:
        yield from effect_of(None) if changes.revision else ()
        return
    if changes.engine:
        versions = ", ".join(f"{name} {old} → {new}" for name, (old, new) in changes.engine.items())
        yield say("The scoring software changed: {versions}.", versions=versions)
    elif not (changes.revision or changes.reaveraged):
        yield say("The same rules gave other scores to the same answers.")
    if effect != Effect(points=effect.points):
        yield from effect_of(effect)
    if changes.reaveraged:
        yield say("The way of averaging the same results changed.")


def _judge(changes: Changes) -> Iterator[Message]:
    judge = changes.judge
    if "model" in judge and not judge["model"][0]:
        yield say("The board now has a judge, {model}.", model=judge["model"][1])
    elif "model" in judge:
        yield say("The judge is now {new} instead of {old}.", old=judge["model"][0], new=judge["model"][1])
    if "settings" in judge:
        yield say("The judge's settings changed.")
    if "prompt" in judge:
        yield say("The judge's prompt changed.")
    if "critical" in judge:
        yield from counted(
            int(judge["critical"][1]),
            say("One test became critical, or ceased to be."),
            say("{count} tests became critical, or ceased to be."),
        )
    if "bar" in judge:
        old, new = judge["bar"]
        yield say("The bar for the judge's check went from ({old}) to ({new}).", old=old, new=new)
    if changes.labels:
        yield say(
            "The reference labels changed: {count} before, {total} now.",
            count=changes.labels[0],
            total=changes.labels[1],
        )
    if "trust" in judge:
        yield {
            "checked": say("The judge passed its check."),
            "partly_trusted": say("The judge is not trusted on some rubrics, so their tests do not count."),
            "unchecked": say("The judge has not been checked against enough labels."),
            "untrusted": say("The judge is not trusted, so its tests do not count."),
        }[judge["trust"][1]]
    yield from counted(
        len(changes.lost_trust),
        say("One test that counted before drops out."),
        say("{count} tests that counted before drop out."),
    )
    yield from counted(
        len(changes.gained_trust),
        say("One test counts now that did not."),
        say("{count} tests count now that did not."),
    )
    if (effect := _beside_rubrics(changes)) != Effect():
        # The effect's "That" must not seem to mean the last of several changes, or an idle bar.
        if not (judge.keys() - {"bar"} or changes.labels or changes.lost_trust or changes.gained_trust):
            yield say("The judge gave new verdicts on the same answers.")
        elif len(judge) + bool(changes.labels) > 1:
            yield say("So the judging changed in several ways.")
        yield from effect_of(effect)


def _beside_rubrics(changes: Changes) -> Effect:
    """The answers that the judge moved, without those that a rubric's own sentence has counted."""
    whole = changes.effects.get("judge", Effect())
    rubrics = [change.effect for change in changes.definitions if change.kind == "rubric"]
    kinds = Effect.model_fields.keys() - {"points"}
    return Effect(
        **{kind: getattr(whole, kind) - sum(getattr(each, kind) for each in rubrics) for kind in kinds}
    )
