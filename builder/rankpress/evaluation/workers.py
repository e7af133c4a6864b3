"""Scoring and storing one slice: a model's runs on a range of tests, which for most models is all of them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, NamedTuple

from rankpress.evaluation.reuse import recorded_results
from rankpress.model.board import ALL_TESTS, Run, TestRange
from rankpress.model.judging import Verdict
from rankpress.model.problems import ContentError, Problem
from rankpress.model.results import Result
from rankpress.model.snapshot import Carried, Snapshot
from rankpress.ranking.graders.calibration import Judged, judged
from rankpress.ranking.tally import Tally, tally_of
from rankpress.record.format2 import RESULTS, RUNS, SCORE_COLUMNS, row_sum, values_of
from rankpress.record.manifest import ModelFiles
from rankpress.record.packs import RUN_PACKS, VERDICT_PACKS, RunSource
from rankpress.record.result_codec import ResultEncoder, verdict_rows
from rankpress.record.store import NOWHERE, Store
from rankpress.scoring.compiled import BrokenRuleError
from rankpress.scoring.scorer import Scorer


class Job(NamedTuple):
    model: str
    runs: RunSource
    earlier: tuple[ModelFiles, ...] = ()  # the model in all builds that hold it
    in_previous: bool = False  # whether the last of those is the build before this one
    slices: int = 1  # how many the model has
    tests: TestRange = ALL_TESTS


class Crash(NamedTuple):
    model: str
    test: str
    error: BrokenRuleError


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Slice:
    parts: Parts
    tally: Tally
    judged: list[Judged]
    verdicts: frozenset[str]  # the keys of those that its results rest on
    missing: frozenset[str]  # the keys of those that were looked for in vain
    pending: frozenset[str]  # of the missing ones, those that a score waits for
    rerun: frozenset[str]  # the tests whose runs differ from the previous build's, if only in their date
    changed: frozenset[str]  # of those, the tests whose answers differ
    score_rows: Sequence[tuple[Any, ...]]  # SCORE_COLUMNS of each result, where there is no store


@dataclass(frozen=True)
class Scored:
    """One model. `Slice` explains the fields."""

    files: ModelFiles
    tally: Tally
    judged: list[Judged]
    verdicts: tuple[str, ...]
    missing: frozenset[str]
    pending: frozenset[str]
    rerun: frozenset[str]
    changed: frozenset[str]
    score_rows: Sequence[tuple[Any, ...]]


@dataclass(frozen=True)
class Failed:
    problems: Sequence[Problem] = ()
    crashes: Sequence[Crash] = ()


@dataclass
class Worker:
    snapshot: Snapshot
    verdicts: Mapping[str, Verdict]
    untrusted: frozenset[str]
    store: Store | None = None
    unchanged: frozenset[str] = frozenset()  # the tests whose results in the previous build still hold

    @cached_property
    def scorer(self) -> Scorer:
        """Made on first use, since compiled rules cannot be sent to another process."""
        return Scorer(self.snapshot, self.verdicts, self.untrusted)

    @cached_property
    def _encoder(self) -> ResultEncoder:
        return ResultEncoder(self.verdicts)

    def within(self, tests: TestRange) -> "Worker":
        """One that knows no other tests."""
        own = _within(self.snapshot, tests)
        untrusted, unchanged = (names.intersection(own.tests) for names in (self.untrusted, self.unchanged))
        return Worker(replace(own, carried=Carried()), self.verdicts, untrusted, self.store, unchanged)

    def __call__(self, job: Job) -> Slice | Failed:
        try:
            runs = job.runs.load(job.tests)
        except ContentError as error:
            return Failed(error.problems)
        parts, old = _store_runs(self.store, job, runs) if self.store else (Parts(), ())
        known = {}
        if self.store and job.in_previous and self.unchanged:
            known = recorded_results(
                self.store, job.tests, job.earlier[-1], old, self.unchanged, self.verdicts
            )
        results, crashes = self._score(job.model, runs, known)
        if crashes:
            return Failed(crashes=crashes)

        if known and old is runs and len(known) == len(results) and job.earlier[-1].slices == 1:
            parts = replace(parts, same_results=True)
        elif self.store:
            parts = self._with_results(self.store, parts, job, results)
        snapshot = _within(self.snapshot, job.tests)
        keys = frozenset(key for result in results for key in result.verdicts)
        asked = [result for result in results if result.requests]
        seen = (judged(snapshot, *each, self.verdicts) for each in zip(runs, results, strict=True))
        before, after = (
            _by_test(each if job.in_previous and parts.difference else ()) for each in (old, runs)
        )
        rerun = [
            test
            for test in before.keys() | after.keys()
            if test in snapshot.tests and before[test] != after[test]
        ]
        return Slice(
            parts=parts,
            tally=tally_of(snapshot, job.model, runs, results),
            judged=[each for each in seen if each] if keys else [],
            verdicts=keys,
            missing=_keys(asked) - keys,
            pending=_keys([result for result in asked if result.outcome == "pending"]) - keys,
            rerun=frozenset(rerun),
            changed=frozenset(test for test in rerun if _answers(before[test]) != _answers(after[test])),
            score_rows=() if self.store else list(map(attrgetter(*SCORE_COLUMNS), results)),
        )

    def _with_results(self, store: Store, parts: Parts, job: Job, results: Sequence[Result]) -> Parts:
        values = self._encoder.values(results)
        rows = verdict_rows(map(attrgetter("test", "repeat", "verdicts"), results), self.verdicts)
        old = VERDICT_PACKS.load(store, job.earlier[-1].verdict_packs, job.tests) if job.earlier else []
        return replace(
            parts,
            results=RESULTS.put_parts(store, values),
            score_sum=row_sum(zip(*(values[column] for column in SCORE_COLUMNS), strict=True)),
            verdict_sum=row_sum(rows),
            verdicts=VERDICT_PACKS.put(NOWHERE, rows) if rows else (),
            new_verdicts=VERDICT_PACKS.put_difference(store, old, rows),
        )

    def _score(
        self, model: str, runs: Sequence[Run], known: Mapping[tuple[str, object], Result]
    ) -> tuple[list[Result], list[Crash]]:
        score, tests = self.scorer.score, self.snapshot.tests
        results = []
        crashes: dict[str | None, Crash] = {}
        for run in runs:
            try:
                if not crashes or tests[run.test].rule not in crashes:
                    results.append((known and known.get((run.test, run.answer))) or score(run))
            except BrokenRuleError as error:
                crashes[error.rule] = Crash(model, run.test, error)
        return results, list(crashes.values())


def _within(snapshot: Snapshot, tests: TestRange) -> Snapshot:
    if tests == ALL_TESTS:
        return snapshot
    place = partial(bisect_left, snapshot.in_order, key=attrgetter("id"))
    own = snapshot.in_order[place(tests.start) : None if tests.end is None else place(tests.end)]
    return replace(snapshot, tests={test.id: test for test in own})


def _store_runs(store: Store, job: Job, runs: Sequence[Run]) -> tuple[Parts, Sequence[Run]]:
    """Also gives the model's last recorded runs."""
    values = values_of(Run, runs)
    chars = sum(map(len, values["output"])) + sum(map(len, filter(None, values["messages"])))
    names = RUNS.put_parts(NOWHERE if job.earlier else store, values)
    parts = Parts(len(runs), chars, job.runs.superseded, names)
    if not job.earlier:
        return parts, ()
    last = job.earlier[-1]
    if job.slices == 1 and NOWHERE.joined(names) == last.runs:
        return parts, runs
    old = RUN_PACKS.load(store, last.packs, job.tests)
    return replace(parts, difference=RUN_PACKS.put_difference(store, old, runs)), old


def _keys(results: Sequence[Result]) -> frozenset[str]:
    return frozenset(request.key for result in results for request in result.requests)


def _answers(runs: Sequence[Run]) -> list[object]:
    return [run.answer for run in runs]


def _by_test(runs: Sequence[Run]) -> Mapping[str, list[Run]]:
    grouped = defaultdict(list)
    for run in runs:
        grouped[run.test].append(run)
    return grouped
