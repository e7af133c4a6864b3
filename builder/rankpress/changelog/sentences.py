"""The changelog's sentences on a number of things, and on a setting that has a new value."""

from collections.abc import Iterator, Mapping
from typing import Any

from rankpress.model.changes import OtherChange
from rankpress.model.messages import Message, say

_ = str  # marks a sentence for translation

# Most keys are fields of Changes, Effect or VoteChange.
_COUNTED = {
    "tests_added": _("{count} tests were added."),
    "tests_added.one": _("One test was added."),
    "tests_removed": _("{count} tests were removed."),
    "tests_removed.one": _("One test was removed."),
    "tests_replaced": _("{count} tests were replaced by new questions."),
    "tests_replaced.one": _("One test was replaced by a new question."),
    "gained_quorum": _("{count} tests have now been run by enough models."),
    "gained_quorum.one": _("One test has now been run by enough models."),
    "lost_quorum": _("{count} tests are no longer run by enough models."),
    "lost_quorum.one": _("One test is no longer run by enough models."),
    "reweighted": _("{count} tests have a new weight, category or group."),
    "reweighted.one": _("One test has a new weight, category or group."),
    "gained_rule": _("{count} tests gained a rule."),
    "gained_rule.one": _("One test gained a rule."),
    "lost_rule": _("{count} tests lost their rule."),
    "lost_rule.one": _("One test lost its rule."),
    "references": _("The prompt or reference of {count} tests changed."),
    "references.one": _("The prompt or reference of one test changed."),
    "critical": _("{count} tests became critical, or ceased to be."),
    "critical.one": _("One test became critical, or ceased to be."),
    "lost_trust": _("{count} tests that counted before drop out."),
    "lost_trust.one": _("One test that counted before drops out."),
    "gained_trust": _("{count} tests count now that did not."),
    "gained_trust.one": _("One test counts now that did not."),
    "superseded": _("{count} runs of {models} were replaced by newer ones."),
    "superseded.one": _("One run of {models} was replaced by a newer one."),
    "more_definitions": _("{count} more rules or rubrics changed."),
    "more_definitions.one": _("One more rule or rubric changed."),
    "more_ranks": _("{count} more ranks changed."),
    "more_ranks.one": _("One more rank changed."),
    "to_right": _("That turned {count} answers from wrong to right."),
    "to_right.one": _("That turned one answer from wrong to right."),
    "to_wrong": _("That turned {count} answers from right to wrong."),
    "to_wrong.one": _("That turned one answer from right to wrong."),
    "regraded": _("That changed the scores of {count} answers in part."),
    "regraded.one": _("That changed one answer's score in part."),
    "settled": _("{count} answers gained or lost their score by that."),
    "settled.one": _("One answer gained or lost its score by that."),
    "added": _("{count} votes were added."),
    "added.one": _("One vote was added."),
    "removed": _("{count} votes were removed."),
    "removed.one": _("One vote was removed."),
    "edited": _("The details of {count} votes changed."),
    "edited.one": _("The details of one vote changed."),
    "judged": _("The judge voted on {count} more pairs."),
    "judged.one": _("The judge voted on one more pair."),
    "unjudged": _("{count} votes of the judge were removed."),
    "unjudged.one": _("One vote of the judge was removed."),
    "rejudged": _("{count} votes of the judge have another outcome."),
    "rejudged.one": _("One vote of the judge has another outcome."),
}
# By the keys of Changes.settings and Changes.judge. With "=", the sentence is for that new value.
# The new value is also an argument under the setting's own name.
_SETTINGS = {
    "rank_by": _("Models are now ranked by {new} instead of {old}."),
    "measure": _("The measure that ranks went from ({old}) to ({new})."),
    "reported=True": _("Runs are now taken as reported totals."),
    "reported=False": _("Runs are now taken as single answers."),
    "average=categories": _("Categories now count equally."),
    "average=tests": _("Tests now count by their weight alone."),
    "control=length": _("The figures are now controlled for length."),
    "control=": _("The figures are no longer controlled for length."),
    "language": _("The board's language went from {old} to {new}."),
    "classes": _("Replies are now read as one of these classes: {classes}."),
    "classes=": _("Replies are no longer read as one of a set of classes."),
    "model": _("The judge is now {new} instead of {old}."),
    "settings": _("The judge's settings changed."),
    "prompt": _("The judge's prompt changed."),
    "bar": _("The bar for the judge's check went from ({old}) to ({new})."),
    "trust=checked": _("The judge passed its check."),
    "trust=partly_trusted": _("The judge is not trusted on some rubrics, so their tests do not count."),
    "trust=unchecked": _("The judge has not been checked against enough labels."),
    "trust=untrusted": _("The judge is not trusted, so its tests do not count."),
    "pairs=checked": _("The judge passed its check against other votes."),
    "pairs=unchecked": _("The judge has not been checked against enough votes."),
    "pairs=untrusted": _("The judge is not trusted, so its votes do not count."),
}
OTHER: dict[OtherChange, Message] = {
    "description": say("The description of the board or of a model changed."),
    "test_descriptions": say("The descriptions of tests changed."),
    "metrics": say("The board's metrics or measures changed."),
    "facets": say("The facets of the tests changed."),
    "pictures": say("The pictures of the tests changed."),
    "retired": say("A model was retired, or brought back."),
    "private": say("Tests became private, or public."),
    "rule_docs": say("The description or the examples of a rule or rubric changed."),
    "run_details": say("Dates, latencies, token counts, costs or measures of runs changed."),
    "other_judges": say("The list of judges for comparison changed."),
    "preferences": say("The judge's comparisons between two models changed."),
}


def counted(counts: Mapping[str, int], **args: object) -> Iterator[Message]:
    """A sentence for each count that is not 0."""
    for name, count in counts.items():
        if count:
            key = f"{name}.one" if count == 1 else name
            yield say(_COUNTED[key], count=count, **args)


def changed(settings: Mapping[Any, tuple[str, str]], *names: str) -> Iterator[Message]:
    """A sentence for each of `names` that has an old and a new value in `settings`."""
    for name in filter(settings.__contains__, names):
        old, new = settings[name]
        sentence = _SETTINGS.get(f"{name}={new}") or _SETTINGS[name]
        yield say(sentence, old=old, new=new, **{name: new})
