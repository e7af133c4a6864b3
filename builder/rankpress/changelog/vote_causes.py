"""Leads a board from its old ratings or win rates to its new ones, and fits again after each cause."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from rankpress.changelog.method_diff import Blame, asks_anew
from rankpress.changelog.walk import Trail
from rankpress.model.changes import Cause, Changes, VoteChange
from rankpress.model.votes import Vote, Votes, surplus
from rankpress.ranking.votes.poll import Poll

_ORDER: tuple[Cause, ...] = "method", "tests", "rule", "reference", "judge", "mixed", "answers"  # then votes


class _Difference(NamedTuple):
    """Between the files' votes of two builds."""

    removed: Votes
    added: Votes
    edited_from: Votes  # the same choice on the same pair, with other details such as the lengths
    edited_to: Votes


def _difference(old: Votes, new: Votes, changes: Changes) -> _Difference:
    gone, come = (
        Counter({vote: count for vote, count in surplus(*sides).items() if not vote.judge})
        for sides in ((old, new), (new, old))
    )
    # What both sides state tells two votes apart. Lengths do not where the answers have changed.
    marks = [
        name
        for name in ("by", "date", *(() if changes.answers else ("length_a", "length_b")))
        if all(any(getattr(vote, name) for vote in side) for side in (gone, come))
    ]

    def choice(vote: Vote) -> tuple[object, ...]:
        return vote.pair, round(vote.share_of(vote.pair[1]), 12), *(getattr(vote, name) for name in marks)

    halves = []
    for own, others in ((gone, come), (come, gone)):
        open_choices, matched = Counter[object](), Counter[Vote]()
        for vote, count in others.items():
            open_choices[choice(vote)] += count
        for vote in sorted(own, key=repr) if others else ():
            matched[vote] = min(own[vote], open_choices[choice(vote)])
            open_choices[choice(vote)] -= matched[vote]
        halves.append(+matched)
    return _Difference(gone - halves[0], come - halves[1], *halves)


def vote_change(old: Votes, new: Votes, changes: Changes) -> VoteChange | None:
    difference = _difference(old, new, changes)
    before, after = ({vote.pair: vote.preference for vote in votes if vote.judge} for votes in (old, new))
    change = VoteChange(
        added=difference.added.total(),
        removed=difference.removed.total(),
        edited=difference.edited_to.total(),
        judged=len(after.keys() - before.keys()),
        unjudged=len(before.keys() - after.keys()),
        rejudged=sum(after.get(pair, share) != share for pair, share in before.items()),
    )
    return change if any(change) else None


def follow_votes(old: Poll, new: Poll, changes: Changes, trails: Mapping[str, Trail]) -> None:
    """Takes the models through a fit for each cause. The answers have moved no figure of theirs."""
    figure = new.snapshot.settings.rank_by
    now = new.ballot.readings[figure].values if new.ballot else {}
    # Every fit keeps the mean of the same models, so the amounts of a rating add up to 0 for each cause.
    anchor = {model: rating for model, rating in new.snapshot.carried.ratings.items() if model in now}
    for trail in trails.values():
        trail.owed = Blame("method") if "rank_by" in changes.settings else None
    for cause, poll in _steps(old, new, changes):
        values = now if poll is new else poll.estimates(figure, anchor).by_model
        for model in trails.keys() & now.keys():
            trails[model].arrive(Blame(cause), values.get(model))


def _steps(old: Poll, new: Poll, changes: Changes) -> Iterator[tuple[Cause, Poll]]:
    """Each cause that has changed something, with the board as it is after it. The last is the new board."""
    swaps: dict[Cause, tuple[Votes, Votes]] = defaultdict(lambda: (Counter(), Counter()))
    before, after = ({vote.pair: vote for vote in poll.votes if vote.judge} for poll in (old, new))
    other_tests = {*changes.tests_added, *changes.tests_removed, *changes.tests_replaced}
    for pair in sorted(before.keys() | after.keys()):
        if (was := before.get(pair)) != (now := after.get(pair)):
            blamed = "tests" if pair[0] in other_tests else _blame(pair[0], was, now, changes)
            for side, vote in zip(swaps[blamed], (was, now), strict=True):
                side.update([vote] if vote else [])
    files = _difference(old.votes, new.votes, changes)
    # Lengths that arrive together with the control for them are a part of that change.
    gone, come = swaps[
        "method" if "control" in changes.settings else "answers" if changes.answers else "votes"
    ]
    gone.update(files.edited_from)
    come.update(files.edited_to)

    poll = old
    if changes.revision or changes.engine:
        yield "engine", poll
    for cause in _ORDER:
        step = poll
        if cause == "tests" and changes.reweighted:
            tests = {**old.snapshot.tests, **new.snapshot.tests}
            step = replace(step, snapshot=replace(step.snapshot, tests=tests))
        if cause == "method" and changes.settings:
            step = replace(step, snapshot=replace(step.snapshot, settings=new.snapshot.settings))
        if cause == "judge" and old.untrusted != new.untrusted:
            step = replace(step, untrusted=new.untrusted)
        if any(swaps[cause]):
            step = replace(step, votes=step.votes - swaps[cause][0] + swaps[cause][1])
        if step is not poll:
            yield cause, step
        poll = step
    if any(swaps["votes"]) or files.added or files.removed:
        yield "votes", new
    else:
        yield "tests" if changes.tests_added or changes.tests_removed else "engine", new


def _blame(test: str, was: Vote | None, now: Vote | None, changes: Changes) -> Cause:
    """Why the judge's vote on a pair has come, gone or changed."""
    if not (was and now):
        if "baseline" in changes.settings:
            return "method"
        return "judge" if asks_anew(changes) else "votes"
    if was.answers_hash != now.answers_hash or "failed" in (was.remark, now.remark):
        # Nobody has the new judge's verdict on the old answers.
        return "mixed" if asks_anew(changes) and was.remark != "failed" != now.remark else "answers"
    if "gate" in (was.remark, now.remark) and was.judge == now.judge:
        return "rule"
    return "reference" if test in changes.references and not changes.judge else "judge"
