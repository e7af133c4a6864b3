"""People's votes on the pairs that the judge compares. They see neither the models nor the verdicts."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rankpress.content.tables import Shape, read_file
from rankpress.content.votes import side_of
from rankpress.evaluation.evaluator import Inputs
from rankpress.evaluation.voting import answers_in, with_runs
from rankpress.judge.labelling import save_rows
from rankpress.judge.planning import meetings_of
from rankpress.model.digests import digest
from rankpress.model.judging import Judge
from rankpress.model.layout import BOARDS
from rankpress.model.problems import ContentError, Place, Problem, stop_at
from rankpress.model.votes import Vote
from rankpress.ranking.votes.judged import baseline_pairs, compared_pairs

_WINNERS = {0: "model_a", 0.5: "tie", 1: "model_b"}


class DrawnPair(NamedTuple):
    id: str  # of the models too, and of the order in which their answers are shown
    vote: Vote  # without a preference
    texts: tuple[str, str]

    def row(self, share: float, by: str, kind: str, reason: str = "") -> dict[str, Any]:
        """For a file of votes."""
        vote = self.vote
        row = {"test": vote.test, "model_a": vote.model_a, "model_b": vote.model_b, "winner": _WINNERS[share]}
        row |= {"by": by, "by_kind": kind, "answers_hash": vote.answers_hash}
        return row | {"reason": reason} if reason else row


def _candidates(inputs: Inputs) -> Iterator[tuple[DrawnPair, DrawnPair]]:
    """In both orders. A pair that a gate decides, or whose answers are the same, tells nothing."""
    snapshot, models = inputs.snapshot, with_runs(inputs.runs)
    if not (judge := snapshot.settings.judge):
        fix = "Set baseline and judge. Votes from elsewhere go into the folder votes/."
        raise ContentError(
            Problem(Place(str(BOARDS / inputs.board / "board.yml")), "no judge compares pairs.", fix)
        )
    for vote, texts, requests in meetings_of(inputs, judge, _pairs(inputs, judge, models)):
        if requests:
            turned = vote._replace(model_a=vote.model_b, model_b=vote.model_a)
            yield _drawn(vote, texts), _drawn(turned, texts[::-1])


def _pairs(inputs: Inputs, judge: Judge, models: Sequence[str]) -> list[tuple[str, str]]:
    compared = compared_pairs(
        inputs.snapshot, judge, inputs.verdicts.values(), models, answers_in(inputs.runs)
    )
    return sorted({*baseline_pairs(inputs.snapshot, models), *compared})


def _drawn(vote: Vote, texts: tuple[str, str]) -> DrawnPair:
    return DrawnPair("id" + digest([*vote[:2], vote.answers_hash])[:14], vote, texts)


def draw_pairs(inputs: Inputs, size: int, seed: int) -> list[DrawnPair]:
    """At random among the pairs without a vote, each with its sides in a random order."""

    def lot(salt: str, pair: DrawnPair) -> str:
        return digest([seed, salt, pair.id])

    voted = {vote.pair for vote in inputs.votes}
    open_pairs = [
        min(orders, key=lambda pair: lot("side", pair))
        for orders in _candidates(inputs)
        if orders[0].vote.pair not in voted
    ]
    return sorted(open_pairs, key=lambda pair: lot("place", pair))[:size]


def import_sheet(inputs: Inputs, path: Path, about: Mapping[str, str | None]) -> str:
    """`about` has `by` and `kind` for the rows that lack them."""
    problems: list[Problem] = []
    shape = Shape(("pair_id", "winner", "reason", *about), ("pair_id", "winner"), strict=False)
    rows = list(read_file(path, shape, problems))
    pairs = {pair.id: pair for orders in _candidates(inputs) for pair in orders}
    given = {(vote.pair, vote.by): vote for vote in inputs.votes}
    new, filled = [], [(row, source) for row, source in rows if row.get("winner")]
    for row, source in filled:
        pair, share = pairs.get(str(row.get("pair_id")).strip()), side_of(str(row["winner"]))
        by, kind = (str(row.get(name) or about[name] or "").strip() for name in ("by", "kind"))
        if pair is None:
            fault = f"no two runs hold the pair {row.get('pair_id')} any more.", "Remove the row."
        elif share is None:
            fault = f"winner cannot be {row['winner']!r:.60}.", "Write a, b or tie."
        elif not by or kind not in ("person", "model"):
            fault = (
                "this does not say who gave the vote.",
                "Use --by NAME with --kind person or --kind model.",
            )
        elif (known := given.get((pair.vote.pair, by))) is None:
            given[pair.vote.pair, by] = pair.vote._replace(preference=share)
            new.append(pair.row(share, by, kind, str(row.get("reason", ""))))
            continue
        elif known.share_of(pair.vote.model_b) == share:
            continue
        else:
            fault = f"{by} has already voted otherwise on this pair.", "Change that vote under votes/."
        problems.append(Problem(source.at(), *fault))
    stop_at(problems)
    name = f"imported-{digest(new)[:8]}"
    saved = f" They are in {save_rows(BOARDS / inputs.board / 'votes', name, new)}." if new else ""
    return (
        f"Votes: {len(new)} new, {len(filled) - len(new)} known, {len(rows) - len(filled)} left blank.{saved}"
    )
