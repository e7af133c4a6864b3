"""Votes: their own tab, one pair of answers with its votes, and their part of the other pages."""

from typing import Any

import numpy as np
from markupsafe import Markup

from rankpress.model.messages import say
from rankpress.model.votes import RATING
from rankpress.record.build import Build
from rankpress.site.context import BuildPage, Section, Tab
from rankpress.site.data.vote_rows import vote_chunks
from rankpress.site.widgets.answers_table import facet_columns
from rankpress.site.widgets.build_index import index_url
from rankpress.site.widgets.long_table import Column, Source, table

FEW_VOTES = 10  # a pair with fewer says little


def has_votes(build: Build) -> bool:
    return bool(build.votes)


def _args(page: BuildPage) -> dict[str, Any]:
    """For the scripts in static/votes/."""
    build, data = page.build, page.board.data

    def publish() -> str:
        ratings = {entry.model: entry.metrics.get(RATING) for entry in build.ranking.entries}
        document = {
            "chunks": vote_chunks(page),
            "pairs": _pairs(build),
            "ratings": list(ratings.values()),
            "few": FEW_VOTES,
            "untrusted": build.vote_report.untrusted,
        }
        return data.put(document, "votes")

    return {"index": index_url(page), "votes": page.data_url(data.once(("votes", build.number), publish))}


def _pairs(build: Build) -> list[list[float]]:
    """Two positions in the ranking, and the first one's counted wins, ties, losses and points."""
    votes, size = build.poll.arrays, len(build.ranking.entries)
    places = np.array([build.ranking.positions[model] for model in votes.models], dtype=np.intp)
    a, b = places[votes.a], places[votes.b]
    share = np.where(a < b, 1 - votes.share, votes.share)
    cells, pair = np.unique(np.minimum(a, b) * size + np.maximum(a, b), return_inverse=True)
    sums = (np.bincount(pair, votes.count * part) for part in (share > 0.5, share == 0.5, share < 0.5, share))
    rows: list[list[float]] = np.column_stack([*divmod(cells, size), *sums]).round(6).tolist()
    return rows


def _votes_table(page: BuildPage, args: dict[str, Any]) -> Markup:
    _, build = page.words.gettext, page.build
    outcomes = {"ahead": _("Won"), "tie": _("Tie"), "behind": _("Lost"), "judge_error": _("Judge error")}
    filled = page.site.once(("vote columns", build), lambda: _filled_columns(build))
    vote_url = page.build_url("vote/") + "?a={model}&b={opponent}&test={test}"
    columns = [
        Column("model", "", "hidden"),
        Column("opponent", "", "hidden"),
        Column("test", _("Test"), "text" if filled["test"] else "hidden", link=vote_url),
        Column("_opponent", _("Against"), link=page.build_url("versus/") + "?a={model}&b={opponent}"),
        Column("outcome", _("Result"), "tag", outcomes, link=vote_url, filter=list(outcomes)[:3]),
        Column("share", _("Share of the vote"), "score" if filled["share"] else "hidden"),
        Column("votes", _("Votes"), "number"),
        Column("category", _("Category"), "hidden", filter=list(build.ranking.categories)),
        Column("prompt", _("Prompt"), "prose" if build.snapshot.tests else "hidden"),
        Column("reason", _("Reason"), "prose" if filled["reason"] else "hidden"),
    ]
    facets = facet_columns(page)
    source = Source("votes/rows", args | {"facets": [column.key for column in facets]}, 1)
    return table(page, "votes", _("Votes"), [*columns, *facets], [], source)


def _filled_columns(build: Build) -> dict[str, bool]:
    return {
        "test": any(vote.test for vote in build.votes),
        "share": any(vote.preference not in (0, 0.5, 1, None) for vote in build.votes),
        "reason": any(vote.reason or vote.judge for vote in build.votes),
    }


def _write(page: BuildPage) -> None:
    if not has_votes(page.build) and page.build.ranking.votes is None:
        return
    _, own, vote = page.words.gettext, page.below("votes/"), page.below("vote/")
    about = _("Who beats whom, and how far the votes can be believed.")
    own.write("votes.html", _("Votes"), about, args=_args(own), few=FEW_VOTES)
    about = _("Two answers side by side, with the votes on them.")
    vote.write("view.html", _("Vote"), about, listed=False, module="votes/vote", args=_args(vote))


def model_votes(page: BuildPage, model: str) -> Markup:
    """For the model's page."""
    if not has_votes(page.build):
        return Markup()
    _, args = page.words.gettext, _args(page) | {"model": model}
    rated = RATING in page.build.ranking.entries[0].metrics
    columns = [
        Column("model", "", "hidden"),
        Column("opponent", "", "hidden"),
        Column("_opponent", _("Against"), link=page.build_url("versus/") + "?a={model}&b={opponent}"),
        Column("won", _("Won"), "number"),
        Column("tied", _("Tied"), "number"),
        Column("lost", _("Lost"), "number"),
        Column("share", _("Share of the votes"), "score"),
        Column("predicted", _("Predicted by the ratings"), "score" if rated else "hidden"),
    ]
    opponents = table(page, "opponents", _("Opponents"), columns, [], Source("votes/opponents", args, 1))
    return page.render("model_votes.html", votes=_votes_table(page, args), opponents=opponents)


def _versus(page: BuildPage) -> Markup:
    if not has_votes(page.build):
        return Markup()
    return page.render("pair_votes.html", args=_args(page), table=_votes_table(page, _args(page)))


def _ranking(page: BuildPage) -> Markup:
    is_shown = page.build.ranking.votes is not None and has_votes(page.build)
    return page.part("biases.html", "biases") if is_shown else Markup()


SECTION = Section(
    tab=Tab("votes/", say("Votes"), has_votes), build=_write, slots={"versus": _versus, "ranking": _ranking}
)
