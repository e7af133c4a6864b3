"""A board's votes in the store. Each pack holds only how the counts differ from the packs before it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic_core import to_json

from rankpress.model.votes import Vote, Votes
from rankpress.record.parquet_files import Column, Table
from rankpress.record.store import Store

_TEXT = Column("VARCHAR", "")
VOTES = Table(
    dict.fromkeys(Vote._fields, _TEXT)
    | {"preference": Column("DOUBLE"), "length_a": Column("BIGINT"), "length_b": Column("BIGINT")}
    | {"by_kind": Column("VARCHAR", "person"), "count": Column("BIGINT", 1)}
)


def pack_rows(store: Store, pack: str) -> Iterator[tuple[Vote, int]]:
    """Sorted by the two models. A count under 0 takes votes away."""
    for values in map(VOTES.read_values, store.paths(pack)):
        votes = map(Vote._make, zip(*map(values.__getitem__, Vote._fields), strict=True))
        yield from zip(votes, values["count"], strict=True)


def load_votes(store: Store, packs: Sequence[str]) -> Votes:
    votes: Votes = Counter()
    for pack in packs:
        for vote, count in pack_rows(store, pack):
            if count := count + votes.pop(vote, 0):
                votes[vote] = count
    return votes


def put_votes(store: Store, votes: Votes, earlier: Votes, packs: Sequence[str]) -> tuple[str, ...]:
    """The packs that hold `votes`, where `packs` hold the `earlier` ones."""
    changes = [(vote, more) for vote, count in votes.items() if (more := count - earlier.get(vote, 0))]
    changes += [(vote, -count) for vote, count in earlier.items() if vote not in votes]
    if len(changes) > len(votes):
        changes, packs = list(votes.items()), ()
    if not changes:
        return tuple(packs)
    # As JSON, since None and a number cannot be compared.
    changes.sort(key=lambda change: to_json(change[0]))
    values = {name: [vote[at] for vote, _ in changes] for at, name in enumerate(Vote._fields)}
    return *packs, VOTES.put(store, values | {"count": [count for _, count in changes]})


def from_preferences(document: Iterable[dict[str, Any]]) -> Votes:
    """The judge's votes in builds before scoring revision 3, which kept them as a list for each pair."""
    votes: Votes = Counter()
    for pair in document:
        for duel in pair["duels"]:
            reason, reason_b = duel["reasons"] or ("", "")
            remarks = {
                "gate": duel.get("gated"),
                "error": duel["winner"] == "error",
                "flip": duel["order_flip"],
                "same": not duel["reasons"],
            }
            errors = [[e["id"], e["args"]] if isinstance(e, dict) else e for e in duel.get("errors", ())]
            remark: Any = next(filter(remarks.get, remarks), "")
            share = {"first": 0.0, "tie": 0.5, "second": 1.0}.get(duel["winner"])
            vote = Vote(
                pair["first"], pair["second"], share, duel["test"], judge=pair["judge"], remark=remark
            )
            texts = {
                "reason": reason,
                "reason_b": reason_b,
                "errors": to_json(errors).decode() if errors else "",
            }
            votes[vote._replace(**texts)] = 1
    return votes
