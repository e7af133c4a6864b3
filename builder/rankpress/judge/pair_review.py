"""People's votes on the pairs that the judge compares. They see neither the models nor the verdicts."""

from collections.abc import Iterator
from pathlib import Path

from rankpress.content.decoding.text_files import refusal
from rankpress.content.tables import Shape, read_file
from rankpress.content.votes import side_of
from rankpress.evaluation.evaluator import Inputs
from rankpress.evaluation.voting import answers_in, with_runs
from rankpress.judge.labelling import save_imported
from rankpress.judge.planning import meetings_of
from rankpress.judge.sampling import Drawn
from rankpress.model.digests import digest
from rankpress.model.layout import BOARDS
from rankpress.model.problems import Problem, collecting, stop_at
from rankpress.model.votes import Vote
from rankpress.ranking.votes.judged import baseline_pairs, compared_pairs

_WINNERS = {0: "model_a", 0.5: "tie", 1: "model_b"}


def _candidates(inputs: Inputs) -> Iterator[tuple[Vote, list[Drawn]]]:
    """Each in both orders. A pair that a gate decides, or whose answers are the same, tells nothing."""
    snapshot, models = inputs.snapshot, with_runs(inputs.runs)
    if not (judge := snapshot.settings.judge):
        fix = "Set baseline and judge. Votes from elsewhere go into the folder votes/."
        raise refusal(BOARDS / inputs.board / "board.yml", 0, "no judge compares pairs.", fix)
    compared = compared_pairs(snapshot, judge, inputs.verdicts.values(), models, answers_in(inputs.runs))
    pairs = sorted({*baseline_pairs(snapshot, models), *compared})
    for vote, texts, requests in meetings_of(inputs, judge, pairs):
        if requests:
            a, b = vote.model_a, vote.model_b
            yield vote, [_drawn(vote, a, b, texts), _drawn(vote, b, a, texts[::-1])]


def _drawn(vote: Vote, first: str, second: str, texts: tuple[str, str]) -> Drawn:
    """The id is that of the models too, and of the order in which their answers are shown."""
    fields = {"test": vote.test, "model_a": first, "model_b": second, "answers_hash": vote.answers_hash}
    return Drawn("id" + digest([first, second, vote.answers_hash])[:14], texts, fields)


def draw_pairs(inputs: Inputs, size: int, seed: int) -> list[Drawn]:
    """At random among the pairs without a vote, each with its sides in a random order."""
    voted = {vote.pair for vote in inputs.votes}
    open_pairs = [
        min(orders, key=lambda pair: digest([seed, "side", pair.id]))
        for vote, orders in _candidates(inputs)
        if vote.pair not in voted
    ]
    return sorted(open_pairs, key=lambda pair: digest([seed, "place", pair.id]))[:size]


def import_sheet(inputs: Inputs, path: Path, voter: str | None, voter_kind: str | None) -> str:
    """The voter is that of the rows which name none."""
    problems: list[Problem] = []
    shape = Shape(("pair_id", "winner", "reason", "by", "kind"), ("pair_id", "winner"), strict=False)
    rows = list(read_file(path, shape, problems))
    pairs = {pair.id: pair.fields for _, orders in _candidates(inputs) for pair in orders}
    given = {(vote.pair, vote.by): vote for vote in inputs.votes}
    new, filled = [], [(row, source) for row, source in rows if row.get("winner")]
    for row, source in filled:
        by, kind = str(row.get("by") or voter or "").strip(), str(row.get("kind") or voter_kind).strip()
        with collecting(problems):
            if (fields := pairs.get(str(row.get("pair_id")).strip())) is None:
                what = f"no two runs hold the pair {row.get('pair_id')} any more."
                raise refusal(*source.at(), what, "Remove the row.")
            if (share := side_of(str(row["winner"]))) is None:
                raise refusal(*source.at(), f"winner cannot be {row['winner']!r:.60}.", "Write a, b or tie.")
            if not by or kind not in ("person", "model"):
                fix = "Use --by NAME with --kind person or --kind model."
                raise refusal(*source.at(), "this does not say who gave the vote.", fix)
            vote = Vote(preference=share, **fields)
            if (known := given.setdefault((vote.pair, by), vote)) is vote:
                reason = {"reason": str(row["reason"])} if row.get("reason") else {}
                new.append(fields | {"winner": _WINNERS[share], "by": by, "by_kind": kind} | reason)
            elif known.share_of(vote.model_b) != share:
                what = f"{by} has already voted otherwise on this pair."
                raise refusal(*source.at(), what, "Change that vote under votes/.")
    stop_at(problems)
    counts = f"Votes: {len(new)} new, {len(filled) - len(new)} known, {len(rows) - len(filled)} left blank."
    return counts + save_imported(BOARDS / inputs.board / "votes", new)
