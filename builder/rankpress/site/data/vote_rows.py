"""Votes as published rows, which static/votes/rows.js reads. Who gave a vote is never among them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from pydantic_core import from_json

from rankpress.model.messages import Message
from rankpress.model.votes import Vote
from rankpress.record.votes import pack_rows
from rankpress.site.context import BuildPage
from rankpress.site.data.hashed_files import Chunk


def vote_chunks(page: BuildPage) -> list[Chunk]:
    """A pack is published once, so a build with a few more votes adds only those to the site."""
    build, data = page.build, page.board.data

    hiding = sorted({page.board.privacy.of(each).key for each in page.board.builds})

    def publish(name: str, votes: Iterable[tuple[Vote, int]]) -> list[Chunk]:
        return data.cached(["votes", name, hiding], lambda: data.put_sorted(_rows(page, votes), "votes"))

    if not build.manifest.votes:
        return publish(build.manifest.snapshot["preferences"], build.votes.items())
    return [chunk for pack in build.manifest.votes for chunk in publish(pack, pack_rows(build.store, pack))]


def _rows(page: BuildPage, votes: Iterable[tuple[Vote, int]]) -> Iterable[tuple[object, ...]]:
    """Each vote under both of its models: model, opponent, count, the model's share, test, and details."""
    # A pack may outlive a private test, so what any build hides stays hidden.
    views = [page.board.privacy.of(build) for build in page.board.builds]

    @cache
    def hidden(test: str, *models: str) -> str | None:
        return next(filter(None, (view.hidden(test, *models) for view in views)), None)

    def details(vote: Vote) -> tuple[str, ...]:
        reasons = [vote.reason, vote.reason_b]
        for order, error in enumerate(from_json(vote.errors) if vote.errors else ()):
            reasons[order] = page.words.worded(Message(*error)) if error else reasons[order]
        if any(reasons) and (why := hidden(*vote.pair)):
            reasons = [page.site.terms["hidden"][why], ""]
        return vote.date[:10], vote.judge, vote.remark, *(text and views[-1].text(text) for text in reasons)

    counts: dict[tuple[str, str], Counter[tuple[float | None, str, tuple[str, ...]]]] = defaultdict(Counter)
    for vote, count in votes:
        plain = not (vote.date or vote.reason or vote.judge)
        counts[vote[:2]][vote.preference, vote.test, () if plain else details(vote)] += count
    for model, other in sorted({*counts, *((b, a) for a, b in counts)}):
        for (share, test, more), count in counts.get((model, other), {}).items():
            yield model, other, count, None if share is None else round(1 - share, 12), test, *more
        for (share, test, more), count in counts.get((other, model), {}).items():
            # The judge's reasons follow the order of the models.
            yield (
                model,
                other,
                count,
                share,
                test,
                *((*more[:3], more[4], more[3]) if more and more[4] else more),
            )
