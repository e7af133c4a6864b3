"""Runs, verdicts and votes in the store. Each pack holds only what differs from the packs before it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from sys import intern
from typing import Any, Generic, TypeVar

from pydantic_core import to_json

from rankpress.model.board import ALL_TESTS, Run, RunSource, TestRange
from rankpress.model.votes import Vote, Votes, surplus
from rankpress.record.format2 import RUNS, VERDICTS, read_rows, rows_of, values_of
from rankpress.record.parquet_files import Column, Table
from rankpress.record.result_codec import VerdictRow
from rankpress.record.store import Store

R = TypeVar("R", Run, VerdictRow)

_KEY = attrgetter("test", "repeat")
_BATCH = 50_000
_NAMES = "model_a", "model_b", "test"  # recur, and so are held once
_TEXT = Column("VARCHAR", "")
VOTES = Table(
    dict.fromkeys(Vote._fields, _TEXT)
    | {"preference": Column("DOUBLE"), "length_a": Column("BIGINT"), "length_b": Column("BIGINT")}
    | {"by_kind": Column("VARCHAR", "person"), "count": Column("BIGINT", 1)}
)


@dataclass
class StoredRuns(RunSource):
    store: Store
    packs: tuple[str, ...]

    def load(self, tests: TestRange = ALL_TESTS) -> list[Run]:
        return RUN_PACKS.load(self.store, self.packs, tests)


@dataclass(frozen=True)
class Packs(Generic[R]):
    """A row replaces that of the same test and repeat in an earlier pack."""

    table: Table
    kind: type[R]
    gone: tuple[str, str]  # a row with this field and value removes it instead

    def load(self, store: Store, packs: Sequence[str], tests: TestRange = ALL_TESTS) -> list[R]:
        """Sorted by test and repeat."""
        rows = read_rows(self.table, self.kind, store.paths(*packs), tests)
        if len(packs) == 1:
            return rows
        newest, (field, value) = {_KEY(row): row for row in rows}, self.gone
        return [newest[key] for key in sorted(newest) if getattr(newest[key], field) != value]

    def put(self, store: Store, rows: Sequence[R]) -> list[str]:
        """The parts of the pack."""
        return self.table.put_parts(store, values_of(self.kind, rows))

    def put_difference(self, store: Store, old: Sequence[R], new: Sequence[R]) -> list[str]:
        """No parts if nothing differs."""
        before = {_KEY(row): row for row in old}
        rows = [row for row in new if before.pop(_KEY(row), None) != row]
        mark: dict[str, Any] = dict([self.gone])
        rows += [self.kind(*key, **mark) for key in before]
        return self.put(store, sorted(rows, key=_KEY)) if rows else []


RUN_PACKS = Packs(RUNS, Run, ("status", ""))
VERDICT_PACKS = Packs(VERDICTS, VerdictRow, ("verdicts", "[]"))


def pack_rows(store: Store, pack: str) -> Iterator[tuple[Vote, int]]:
    """Sorted by the two models. A count under 0 takes votes away."""
    for values in map(VOTES.read_values, store.paths(pack)):
        votes = rows_of(Vote, {**values, **{name: list(map(intern, values[name])) for name in _NAMES}})
        yield from zip(votes, values["count"], strict=True)


def load_votes(store: Store, packs: Sequence[str]) -> Votes:
    votes: Votes = Counter(dict(pack_rows(store, packs[0])) if packs else {})
    for pack in packs[1:]:
        for vote, count in pack_rows(store, pack):
            if count := count + votes.pop(vote, 0):
                votes[vote] = count
    return votes


def put_votes(store: Store, votes: Votes, earlier: Votes, packs: Sequence[str]) -> tuple[str, ...]:
    """The packs that hold `votes`, where `packs` hold the `earlier` ones."""
    changes: Mapping[Vote, int] = votes
    if earlier:
        changes = surplus(votes, earlier) | {vote: -count for vote, count in surplus(earlier, votes).items()}
    if len(changes) > len(votes):
        changes, packs = votes, ()
    rest = lru_cache(_BATCH)(lambda fields: repr([each for each in enumerate(fields) if each[1] != ""]))
    # As text, since None and a number cannot be compared.
    keys = [f"{v.model_a}\0{v.model_b}\0{v.test}\0{v.preference}{rest(v[4:])}" for v in changes]
    rows, counts, parts = list(changes), list(changes.values()), []
    order = sorted(range(len(rows)), key=keys.__getitem__)
    del keys
    for start in range(0, len(rows), _BATCH):
        batch = order[start : start + _BATCH]
        values = values_of(Vote, [rows[at] for at in batch])
        parts += VOTES.put_parts(store, {**values, "count": [counts[at] for at in batch]})
    return (*packs, store.joined(parts)) if parts else tuple(packs)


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
            written = to_json(errors).decode() if errors else ""
            votes[vote._replace(reason=reason, reason_b=reason_b, errors=written)] = 1
    return votes
