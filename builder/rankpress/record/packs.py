"""A model's runs and verdicts in the store. Each pack holds only what differs from the packs before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Generic, Protocol, TypeVar

from rankpress.model.board import ALL_TESTS, Run, TestRange
from rankpress.record.format2 import RUNS, VERDICTS, read_rows, values_of
from rankpress.record.parquet_files import Table
from rankpress.record.result_codec import VerdictRow
from rankpress.record.store import Store

R = TypeVar("R", Run, VerdictRow)

_KEY = attrgetter("test", "repeat")


class RunSource(Protocol):
    """One model's runs, wherever they are. Small enough to hand to a worker."""

    @property
    def count(self) -> int: ...
    @property
    def chars(self) -> int: ...
    @property
    def identity(self) -> str:
        """The same only for the same runs, and known without reading them. Empty if there is none."""

    @property
    def superseded(self) -> int:
        """How many runs `load` has left out because newer ones replace them."""

    def load(self, tests: TestRange = ALL_TESTS) -> list[Run]: ...


@dataclass(frozen=True)
class StoredRuns:
    store: Store
    packs: tuple[str, ...]
    count: int
    chars: int
    identity = ""
    superseded = 0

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
