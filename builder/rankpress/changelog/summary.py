"""A build's changes in a few plain sentences. They name no test's content, so they may go anywhere."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from rankpress.changelog.method_summary import MOST, counted, effect_of, method_changes
from rankpress.model.changes import Changes, OtherChange
from rankpress.model.messages import Message, say
from rankpress.model.suites import Pin
from rankpress.record.build import Build, suite_of

NameOf = Callable[[str], str]

_OTHER: dict[OtherChange, Message] = {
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


def summary(build: Build, name_of: NameOf | None = None) -> list[Message]:
    """`name_of` gives a model's name for readers. By default that is the one in board.yml."""
    name_of = name_of or build.snapshot.settings.name_of
    if build.number == 1:
        ranking = build.ranking
        return [
            say("This is the first build."),
            say(
                "Models: {count}. Votes that count: {votes}.", count=len(ranking.entries), votes=ranking.votes
            )
            if build.snapshot.settings.ranks_by_votes
            else say(
                "Models: {count}. Tests scored: {scored} of {total}.",
                count=len(ranking.entries),
                scored=ranking.tests["scored"],
                total=sum(ranking.tests.values()),
            ),
            *_superseded(
                {model: files.superseded for model, files in build.manifest.models.items()}, name_of
            ),
        ]
    changes, by_votes = build.changes, build.snapshot.settings.ranks_by_votes
    parts: Iterable[Iterable[Message]] = (
        (_suite(build), _models(changes, name_of), _ranks(changes, name_of))
        if build.is_suite
        else (
            _models(changes, name_of),
            _answers(changes, name_of) if changes.answers or not by_votes else (),
            _votes(changes, name_of),
            _superseded(changes.superseded, name_of),
            method_changes(changes),
            (_OTHER[change] for change in changes.other),
            _ranks(changes, name_of),
        )
    )
    sentences = [sentence for part in parts for sentence in part]
    if not any(profile.outcomes.get("pending") for profile in build.ranking.profiles.values()):
        return sentences
    # Only in a draft. Its scores leave out the answers that still wait for a verdict.
    effects = [None, *changes.effects.values(), *(change.effect for change in changes.definitions)]
    premature = [*_ranks(changes, name_of), *(each for effect in effects for each in effect_of(effect))]
    return [
        *(sentence for sentence in sentences if sentence not in premature),
        say("Scores and ranks may still change, since verdicts are pending."),
    ]


def _superseded(counts: Mapping[str, int], name_of: NameOf) -> Iterator[Message]:
    models = _names(name_of, [model for model, count in counts.items() if count])
    return counted(
        sum(counts.values()),
        say("One run of {models} was replaced by a newer one.", models=models),
        say("{count} runs of {models} were replaced by newer ones.", models=models),
    )


def _names(name_of: NameOf, models: Sequence[str]) -> str:
    names = list(map(name_of, models))
    return ", ".join(names[:MOST]) + (f" (+{len(names) - MOST})" if len(names) > MOST else "")


def _models(changes: Changes, name_of: NameOf) -> Iterator[Message]:
    if changes.models_added:
        yield say("New on the board: {models}.", models=_names(name_of, changes.models_added))
    if changes.models_removed:
        yield say("No longer on the board: {models}.", models=_names(name_of, changes.models_removed))


def _answers(changes: Changes, name_of: NameOf) -> Iterator[Message]:
    if not changes.answers and changes.tests_replaced:
        yield say("No answer to the other questions changed.")
        return
    if not changes.answers:
        yield (
            say("No earlier answer changed.")
            if changes.models_added or changes.tests_added
            else say("No answer changed.")
        )
        return
    added, replaced, removed = map(sum, zip(*changes.answers.values(), strict=True))
    yield say(
        "Answers of {models} changed: {added} added, {replaced} replaced, {removed} removed.",
        models=_names(name_of, list(changes.answers)),
        added=added,
        replaced=replaced,
        removed=removed,
    )


def _votes(changes: Changes, name_of: NameOf) -> Iterator[Message]:
    sentences = (
        (say("One vote was added."), say("{count} votes were added.")),
        (say("One vote was removed."), say("{count} votes were removed.")),
        (say("The details of one vote changed."), say("The details of {count} votes changed.")),
        (say("The judge voted on one more pair."), say("The judge voted on {count} more pairs.")),
        (say("One vote of the judge was removed."), say("{count} votes of the judge were removed.")),
        (
            say("One vote of the judge has another outcome."),
            say("{count} votes of the judge have another outcome."),
        ),
    )
    for count, (one, several) in zip(changes.votes or (), sentences, strict=False):
        yield from counted(count, one, several)
    if "baseline" in changes.settings:
        baseline = changes.settings["baseline"][1]
        yield (
            say("The baseline is now {model}.", model=name_of(baseline))
            if baseline
            else say("There is no baseline any more.")
        )
    if "pairs" in changes.judge:
        yield {
            "checked": say("The judge passed its check against other votes."),
            "unchecked": say("The judge has not been checked against enough votes."),
            "untrusted": say("The judge is not trusted, so its votes do not count."),
        }[changes.judge["pairs"][1]]


def _ranks(changes: Changes, name_of: NameOf) -> Iterator[Message]:
    staying = [m for m in changes.models if m.model not in (*changes.models_added, *changes.models_removed)]
    moved = [change for change in staying if change.rank_before != change.rank_after]
    if not moved:
        yield say("No rank changed.")
    # Whoever gained or lost first place comes first, then the longest moves.
    moved.sort(
        key=lambda m: (
            1 not in (m.rank_before, m.rank_after),
            -abs((m.rank_before or 0) - (m.rank_after or 0)),
        )
    )
    for change in moved[:3]:
        model, old, new = _names(name_of, [change.model]), change.rank_before, change.rank_after
        if old is None:
            yield say("{model} is now ranked, at {new}.", model=model, new=new)
        elif new is None:
            yield say("{model} is no longer ranked.", model=model)
        elif new < old:
            yield say("{model} rose from rank {old} to {new}.", model=model, old=old, new=new)
        else:
            yield say("{model} fell from rank {old} to {new}.", model=model, old=old, new=new)
    yield from counted(
        max(len(moved) - 3, 0), say("One more rank changed."), say("{count} more ranks changed.")
    )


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
    for was, now in list(suite.renamed.items())[:MOST]:
        yield say("The board {old} is now called {new}.", old=was, new=now)
    if reweighted := [pin for pin in kept if pin.weight != old[pin.board].weight]:
        yield say("The weight of {boards} changed.", boards=_titles(reweighted))
    if len(renewed) > MOST:
        yield say("{count} boards have a new build.", count=len(renewed))
    else:
        yield from (say("{board} is now at build {number}.", board=p.title, number=p.build) for p in renewed)
    if suite.realiased:
        yield say("The aliases of {models} changed.", models=", ".join(suite.realiased[:MOST]))
    if not (added or removed or reweighted or renewed or suite.realiased or suite.renamed):
        yield say("The suite's title, description or order of boards changed.")


def _titles(pins: Sequence[Pin]) -> str:
    return _names(str, [pin.title for pin in pins])
