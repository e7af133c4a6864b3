"""Cuts a model's runs into slices, to bound memory and give every core work, and stores each slice."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from rankpress.model.board import ALL_TESTS, Run, RunSource, TestRange
from rankpress.model.judging import Verdict
from rankpress.model.results import Result
from rankpress.model.snapshot import Snapshot
from rankpress.record.format2 import RESULTS, RUNS, ModelFiles, row_sum, score_sum, sum_digest, values_of
from rankpress.record.packs import RUN_PACKS, VERDICT_PACKS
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


class Rows(NamedTuple):
    """A slice's runs or verdicts, as the names of the parts that hold them."""

    whole: Sequence[str] = ()
    new: Sequence[str] = ()  # written: their difference from the last recorded ones, or else all


class Parts(NamedTuple):
    """What a slice adds to its model's objects."""

    size: int = 0  # the number of runs
    chars: int = 0
    superseded: int = 0
    runs: Rows = Rows()
    verdicts: Rows = Rows()
    results: Sequence[str] = ()
    score_sum: int = 0  # the `row_sum` of the results' SCORE_COLUMNS
    verdict_sum: int = 0
    same_results: bool = False  # all are those of the previous build, so none was stored


class Recorder:
    """Stores one slice: its runs at once, and its results when they are known."""

    def __init__(self, store: Store, job: Job, runs: Sequence[Run], verdicts: Mapping[str, Verdict]) -> None:
        self._store, self._job, self._runs, self._verdicts = store, job, runs, verdicts
        last = job.earlier[-1] if job.earlier else None
        values = values_of(Run, runs)
        self._chars = sum(map(len, values["output"])) + sum(map(len, filter(None, values["messages"])))
        names = RUNS.put_parts(NOWHERE if last else store, values)
        self._old_verdicts = VERDICT_PACKS.load(store, last.verdict_packs if last else (), job.tests)
        self._old_runs, self._same_results = runs, False
        if not last:
            self._stored_runs = Rows(names, names)
        elif job.slices == 1 and NOWHERE.joined(names) == last.runs:
            self._stored_runs = Rows(names)
        else:
            self._old_runs = RUN_PACKS.load(store, last.packs, job.tests)
            self._stored_runs = Rows(names, RUN_PACKS.put_difference(store, self._old_runs, runs))

    def recorded_results(self, tests: Collection[str]) -> dict[tuple[str, object], Result]:
        """The previous build's on these tests, by test and `Run.answer`, unless a verdict has changed."""
        if not (self._job.in_previous and tests):
            return {}
        files, then = self._job.earlier[-1], by_run(self._old_verdicts)
        revised = {each.key for own in then.values() for each in own if self._verdicts.get(each.key) != each}
        results = read_results(self._store.paths(files.results), then, self._job.tests)
        known: dict[tuple[str, object], Result] = {
            (run.test, run.answer): result
            for run, result in zip(self._old_runs, results, strict=True)
            if run.test in tests and revised.isdisjoint(result.verdicts)
        }
        same_runs = self._old_runs is self._runs and files.slices == 1
        self._same_results = same_runs and 0 < len(known) == len(self._runs)
        return known

    def parts(self, results: Sequence[Result]) -> Parts:
        """Stores the results."""
        parts = Parts(len(self._runs), self._chars, self._job.runs.superseded, self._stored_runs)
        if self._same_results:
            return parts._replace(same_results=True)
        values = result_values(results, self._verdicts)
        judged = [(each.test, each.repeat, each.verdicts) for each in results if each.verdicts]
        rows = verdict_rows(judged, self._verdicts)
        new = VERDICT_PACKS.put_difference(self._store, self._old_verdicts, rows)
        whole = new if rows else ()
        if rows and self._old_verdicts:
            whole = VERDICT_PACKS.put(NOWHERE, rows)
        return parts._replace(
            verdicts=Rows(whole, new),
            results=RESULTS.put_parts(self._store, values),
            score_sum=score_sum(values),
            verdict_sum=row_sum(rows),
        )

    def reruns(self, tests: Collection[str]) -> dict[str, bool]:
        """The tests whose runs differ from the previous build's, each with whether its answers do."""
        if not (self._job.in_previous and self._stored_runs.new):
            return {}
        before, after = _by_test(self._old_runs), _by_test(self._runs)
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
    superseded = sum(each.superseded for each in slices)
    if slices[0].same_results:
        return job.earlier[-1].model_copy(update={"superseded": superseded})
    runs, packs = _packed(
        store,
        NOWHERE.joined([part for each in slices for part in each.runs.whole]),
        [each.runs for each in slices],
        [(files.runs, files.packs) for files in job.earlier],
    )
    verdicts, verdict_packs = _packed(
        store,
        sum_digest(each.verdict_sum for each in slices),
        [each.verdicts for each in slices],
        [(files.verdicts, files.verdict_packs) for files in job.earlier],
    )
    return ModelFiles(
        runs=runs or "",
        count=sum(each.size for each in slices),
        chars=sum(each.chars for each in slices),
        packs=packs,
        results=store.joined([part for each in slices for part in each.results]),
        scores=sum_digest(each.score_sum for each in slices),
        verdicts=verdicts,
        verdict_packs=verdict_packs,
        slices=job.slices,
        superseded=superseded,
    )


def _packed(store: Store, name: str, slices: Sequence[Rows], earlier: Sequence[_Packed]) -> _Packed:
    """`name` is the hash of all rows."""
    whole, new = ([part for parts in kind for part in parts] for kind in zip(*slices, strict=True))
    if not whole:
        return None, ()
    if not new:
        return earlier[-1]
    if known := next((packs for each, packs in reversed(earlier) if each == name and packs), None):
        return name, known
    kept = earlier[-1][1] if earlier and new != whole else ()
    return name, (*kept, store.joined(new))
