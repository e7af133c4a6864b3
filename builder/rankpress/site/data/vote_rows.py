"""Votes as published rows, which static/votes/rows.js reads. Who gave a vote is never among them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from pydantic_core import from_json

from rankpress.model.messages import Message
from rankpress.model.votes import Vote
from rankpress.site.context import BuildPage
from rankpress.site.data import inputs
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.hashed_files import Chunk
from rankpress.site.data.inputs import Input


def vote_chunks(page: BuildPage) -> list[Chunk]:
    """A pack is published once, so a build with a few more votes adds only those to the site."""
    data = page.board.data
    # A pack may outlive a private test, so what an earlier build hides stays hidden.
    views = {view.key: inputs.hidden(view) for view in map(data.privacy.of, page.board.builds)}
    packs = (data.cached(_publish, pack, list(views.values())) for pack in inputs.votes(page.build))
    return [chunk for chunks in packs for chunk in chunks]


def _publish(
    data: DataFolder, votes: Input[Iterable[tuple[Vote, int]]], hiding: list[Input[Callable[..., Any]]]
) -> list[Chunk]:
    """A model, its opponent, and their votes with the model as `model_a` and as `model_b`.

    Votes are a preference with its details, and how many there are on each test.
    """
    views = [each.load() for each in hiding]

    @cache
    def hidden(test: str, *models: str) -> str | None:
        return next(filter(None, (view(test, *models) for view in views)), None)

    def details(vote: Vote) -> tuple[str, ...]:
        reasons = [vote.reason, vote.reason_b]
        for order, error in enumerate(from_json(vote.errors) if vote.errors else ()):
            reasons[order] = data.words.worded(Message(*error)) if error else reasons[order]
        if any(reasons) and (why := hidden(*vote.pair)):
            reasons = [data.explainer.terms["hidden"][why], ""]
        return (
            vote.date[:10],
            vote.judge,
            vote.remark,
            *(text and data.privacy.text(text) for text in reasons),
        )

    pairs: dict[tuple[str, str], dict[tuple[object, ...], dict[str, int]]] = defaultdict(dict)
    for vote, count in votes.load():
        kind = (vote.preference, *details(vote)) if vote.date or vote.reason or vote.judge else vote[2:3]
        tests = pairs[vote[:2]].setdefault(kind, {})
        tests[vote.test] = tests.get(vote.test, 0) + count
    rows = (
        (a, b, list(pairs.get((a, b), {}).items()), list(pairs.get((b, a), {}).items()))
        for a, b in sorted({*pairs, *((b, a) for a, b in pairs)})
    )
    return data.put_sorted(rows, "votes")
