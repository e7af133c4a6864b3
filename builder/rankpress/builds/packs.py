"""A model's runs in the store. Each pack holds only what differs from the packs before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from rankpress.builds.store import RUNS, Store, read_table
from rankpress.model.board import Run

REMOVED = ""  # as a status: the run of this test and repeat in an earlier pack is gone


class RunSource(Protocol):
    """One model's runs, wherever they are. Small enough to hand to a worker."""

    @property
    def count(self) -> int: ...
    @property
    def chars(self) -> int: ...
    def load(self) -> list[Run]: ...


@dataclass(frozen=True)
class StoredRuns:
    store: Store
    packs: tuple[str, ...]
    count: int
    chars: int

    def load(self) -> list[Run]:
        """Sorted by test and repeat."""
        runs = {row[:2]: row for pack in self.packs for row in read_table(self.store.path(pack))}
        return [run for key in sorted(runs) if (run := Run._make(runs[key])).status != REMOVED]


def put_difference(store: Store, old: Sequence[Run], new: Sequence[Run]) -> str:
    before = {run[:2]: run for run in old}
    rows = [run for run in new if before.pop(run[:2], None) != run]
    rows += [Run(run.test, run.repeat, status=REMOVED) for run in before.values()]
    return store.put_table(RUNS, sorted(rows, key=lambda run: run[:2]))
