"""Cuts a model's runs into slices, to bound memory and give every core work, and stores each slice."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from rankpress.model.board import ALL_TESTS, Run, TestRange
from rankpress.model.judging import Verdict
from rankpress.model.results import Result
from rankpress.model.snapshot import Snapshot
from rankpress.record.format2 import RESULTS, RUNS, SCORE_COLUMNS, ModelFiles, row_sum, sum_digest, values_of
from rankpress.record.packs import RUN_PACKS, VERDICT_PACKS, RunSource
from rankpress.record.result_codec import by_run, read_results, result_values, verdict_rows
from rankpress.record.store import NOWHERE, Store

_SLICE_RUNS, _SLICE_CHARS = 15_000, 10_000_000
_WORTH_SLICING = 4  # a model that needs no more slices than this stays whole
_Packed = tuple[str | None, tuple[str, ...]]  # the hash of some rows, and the packs that hold them


class Job(NamedTuple):
    model: str
    runs: RunSource
    earlier: tuple[ModelFiles, ...] = ()  # the model in all builds that hold it
    in_previous: bool = False  # whether the last of those is the build before this one
    slices: int = 1  # how many the model has
    tests: TestRange = ALL_TESTS


def slices_for(runs: RunSource, snapshot: Snapshot) -> int:
    """A power of two, so that it seldom changes while a model's runs grow."""
    count, needed = 1, max(runs.count / _SLICE_RUNS, runs.chars / _SLICE_CHARS)
    while needed > max(count, _WORTH_SLICING) and 2 * count <= len(snapshot.tests):
        count *= 2
    return count


def sliced(job: Job, snapshot: Snapshot) -> list[Job]:
    tests = snapshot.in_order
    starts = [tests[at * len(tests) // job.slices].id for at in range(1, job.slices)]
    return [job._replace(tests=TestRange(start or "", end)) for start, end in pairwise([None, *starts, None])]


def within(snapshot: Snapshot, tests: TestRange) -> Snapshot:
    if tests == ALL_TESTS:
        return snapshot
    place = partial(bisect_left, snapshot.in_order, key=attrgetter("id"))
    own = snapshot.in_order[place(tests.start) : None if tests.end is None else place(tests.end)]
    return replace(snapshot, tests={test.id: test for test in own})


@dataclass
class Parts:
    """What a slice adds to its model's objects."""

    count: int = 0
    chars: int = 0
    superseded: int = 0
    runs: Sequence[str] = ()  # written only for a model that has never been recorded
    difference: Sequence[str] = ()  # from its last recorded runs
    results: Sequence[str] = ()
    score_sum: int = 0  # the `row_sum` of the results' SCORE_COLUMNS
    verdict_sum: int = 0
    verdicts: Sequence[str] = ()  # never written
    new_verdicts: Sequence[str] = ()  # their difference from its last recorded ones
    same_results: bool = False  # all are those of the previous build, so there are no parts


class Recorder:
    """Stores one slice: its runs at once, and its results when they are known."""

    def __init__(self, store: Store, job: Job, runs: Sequence[Run], verdicts: Mapping[str, Verdict]) -> None:
        self._store, self._job, self._runs, self._verdicts = store, job, runs, verdicts
        values = values_of(Run, runs)
        chars = sum(map(len, values["output"])) + sum(map(len, filter(None, values["messages"])))
        names = RUNS.put_parts(NOWHERE if job.earlier else store, values)
        self.parts = Parts(len(runs), chars, job.runs.superseded, names)
        self._recorded: Sequence[Run] = ()  # the model's last recorded runs
        if job.earlier and job.slices == 1 and NOWHERE.joined(names) == job.earlier[-1].runs:
            self._recorded = runs
        elif job.earlier:
            self._recorded = RUN_PACKS.load(store, job.earlier[-1].packs, job.tests)
            self.parts.difference = RUN_PACKS.put_difference(store, self._recorded, runs)

    def recorded_results(self, tests: Collection[str]) -> dict[tuple[str, object], Result]:
        """The previous build's on these tests, by test and `Run.answer`, unless a verdict has changed."""
        if not (self._job.in_previous and tests):
            return {}
        files, within = self._job.earlier[-1], self._job.tests
        then = by_run(VERDICT_PACKS.load(self._store, files.verdict_packs, within))
        revised = {each.key for own in then.values() for each in own if self._verdicts.get(each.key) != each}
        results = read_results(self._store.paths(files.results), then, within)
        known: dict[tuple[str, object], Result] = {
            (run.test, run.answer): result
            for run, result in zip(self._recorded, results, strict=True)
            if run.test in tests and revised.isdisjoint(result.verdicts)
        }
        same_runs = self._recorded is self._runs and files.slices == 1
        self.parts.same_results = same_runs and 0 < len(known) == len(self._runs)
        return known

    def put_results(self, results: Sequence[Result]) -> None:
        store, job, parts = self._store, self._job, self.parts
        if parts.same_results:
            return
        values = result_values(results, self._verdicts)
        rows = verdict_rows(map(attrgetter("test", "repeat", "verdicts"), results), self._verdicts)
        old = VERDICT_PACKS.load(store, job.earlier[-1].verdict_packs, job.tests) if job.earlier else []
        parts.results = RESULTS.put_parts(store, values)
        parts.score_sum = row_sum(zip(*(values[column] for column in SCORE_COLUMNS), strict=True))
        parts.verdict_sum = row_sum(rows)
        parts.verdicts = VERDICT_PACKS.put(NOWHERE, rows) if rows else ()
        parts.new_verdicts = VERDICT_PACKS.put_difference(store, old, rows)

    def reruns(self, tests: Collection[str]) -> dict[str, bool]:
        """The tests whose runs differ from the previous build's, each with whether its answers do."""
        if not (self._job.in_previous and self.parts.difference):
            return {}
        before, after = _by_test(self._recorded), _by_test(self._runs)
        return {
            test: [run.answer for run in before[test]] != [run.answer for run in after[test]]
            for test in before.keys() | after.keys()
            if test in tests and before[test] != after[test]
        }


def _by_test(runs: Sequence[Run]) -> Mapping[str, list[Run]]:
    grouped = defaultdict(list)
    for run in runs:
        grouped[run.test].append(run)
    return grouped


def model_files(job: Job, slices: Sequence[Parts], store: Store) -> ModelFiles:
    def names(kind: str) -> list[str]:
        return [name for each in slices for name in getattr(each, kind)]

    if slices[0].same_results:
        return job.earlier[-1].model_copy(update={"superseded": slices[0].superseded})
    earlier_runs = [(files.runs, files.packs) for files in job.earlier]
    new_runs = names("difference" if job.earlier else "runs")
    runs, packs = _packed(store, earlier_runs, NOWHERE.joined(names("runs")), names("runs"), new_runs)
    earlier = [(files.verdicts, files.verdict_packs) for files in job.earlier]
    judged = sum_digest(each.verdict_sum for each in slices)
    verdicts, verdict_packs = _packed(store, earlier, judged, names("verdicts"), names("new_verdicts"))
    return ModelFiles(
        runs=runs or "",
        count=sum(each.count for each in slices),
        chars=sum(each.chars for each in slices),
        packs=packs,
        results=store.joined(names("results")),
        scores=sum_digest(each.score_sum for each in slices),
        verdicts=verdicts,
        verdict_packs=verdict_packs,
        slices=job.slices,
        superseded=sum(each.superseded for each in slices),
    )


def _packed(
    store: Store, earlier: Sequence[_Packed], name: str, parts: Sequence[str], difference: Sequence[str]
) -> _Packed:
    """`name` and `parts` are of all rows. `difference`, from the last packs, has been written."""
    if not parts:
        return None, ()
    if not difference:
        return earlier[-1]
    if known := next((packs for each, packs in reversed(earlier) if each == name and packs), None):
        return name, known
    kept = earlier[-1][1] if earlier and difference != parts else ()
    return name, (*kept, store.joined(difference))
