"""Votes as published rows, which static/votes/rows.js reads. Who gave a vote is never among them."""

from collections import defaultdict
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
    """A model, its opponent, and their votes with the model as `model_a` and as `model_b`.

    Votes are a preference with its details, and how many there are on each test.
    """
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

    pairs: dict[tuple[str, str], dict[tuple[object, ...], dict[str, int]]] = defaultdict(dict)
    for vote, count in votes:
        kind = (vote.preference, *details(vote)) if vote.date or vote.reason or vote.judge else vote[2:3]
        tests = pairs[vote[:2]].setdefault(kind, {})
        tests[vote.test] = tests.get(vote.test, 0) + count
    for a, b in sorted({*pairs, *((b, a) for a, b in pairs)}):
        yield a, b, list(pairs.get((a, b), {}).items()), list(pairs.get((b, a), {}).items())
