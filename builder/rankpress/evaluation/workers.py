"""Scoring the slices, in worker processes where that pays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import attrgetter, call
from typing import Any, NamedTuple

from rankpress.evaluation.slicing import Job, Parts, Recorder, model_files, within
from rankpress.model.board import Run, TestRange
from rankpress.model.judging import Verdict
from rankpress.model.problems import ContentError, Problem
from rankpress.model.results import Result
from rankpress.model.rules import Rule
from rankpress.model.snapshot import Carried, Snapshot
from rankpress.ranking.graders.calibration import Judged, judged
from rankpress.ranking.tally import Tally, joined, tally_of
from rankpress.record.format2 import SCORE_COLUMNS, ModelFiles
from rankpress.record.store import NOWHERE, Store
from rankpress.runtime.processes import can_fork, cores, in_processes
from rankpress.scoring.compiled import BrokenRuleError, checks_of
from rankpress.scoring.scorer import Scorer

_WORTH_A_FORK = 3.5  # seconds of work; each worker first warms up its own rules and tables
_BYTES_FOR_WORKERS = 1_400_000_000
_MOST_SHARED_TESTS = 100_000


@dataclass(frozen=True)
class _Scores:
    tally: Tally
    judged: list[Judged]
    verdicts: frozenset[str]  # the keys of those that its results rest on
    missing: frozenset[str]  # the keys of those that were looked for in vain
    pending: frozenset[str]  # of the missing ones, those that a score waits for
    rerun: frozenset[str]  # the tests whose runs differ from the previous build's, if only in their date
    changed: frozenset[str]  # of those, the tests whose answers differ
    score_rows: Sequence[tuple[Any, ...]]  # SCORE_COLUMNS of each result, where there is no store


@dataclass(frozen=True)
class Slice(_Scores):
    parts: Parts


@dataclass(frozen=True)
class Scored(_Scores):
    """One model."""

    files: ModelFiles


class Failed(NamedTuple):
    problems: Sequence[Problem] = ()
    crashes: Sequence[tuple[str, BrokenRuleError]] = ()  # for each broken rule, the first test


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

    def within(self, tests: TestRange) -> "Worker":
        """One that knows no other tests."""
        own = within(self.snapshot, tests)
        untrusted, unchanged = (names.intersection(own.tests) for names in (self.untrusted, self.unchanged))
        return Worker(replace(own, carried=Carried()), self.verdicts, untrusted, self.store, unchanged)

    def __call__(self, job: Job) -> Slice | Failed:
        try:
            runs = job.runs.load(job.tests)
        except ContentError as error:
            return Failed(error.problems)
        recorder = Recorder(self.store, job, runs, self.verdicts) if self.store else None
        known = recorder.recorded_results(self.unchanged) if recorder else {}
        score, tests, results = self.scorer.score, self.snapshot.tests, []
        crashes: dict[str | None, tuple[str, BrokenRuleError]] = {}
        for run in runs:
            try:
                if not crashes or tests[run.test].rule not in crashes:
                    results.append((known and known.get((run.test, run.answer))) or score(run))
            except BrokenRuleError as error:
                crashes[error.rule] = run.test, error
        if crashes:
            return Failed(crashes=list(crashes.values()))
        return self._summary(job, runs, results, recorder)

    def _summary(self, job: Job, runs: list[Run], results: list[Result], recorder: Recorder | None) -> Slice:
        snapshot = within(self.snapshot, job.tests)
        keys = frozenset(key for result in results for key in result.verdicts)
        asked = [(request.key, result.outcome) for result in results for request in result.requests]
        seen = (judged(snapshot, *each, self.verdicts) for each in zip(runs, results, strict=True))
        reruns = recorder.reruns(snapshot.tests) if recorder else {}
        return Slice(
            parts=recorder.parts(results) if recorder else Parts(),
            tally=tally_of(snapshot, job.model, runs, results),
            judged=list(filter(None, seen)) if keys else [],
            verdicts=keys,
            missing=frozenset(key for key, _ in asked) - keys,
            pending=frozenset(key for key, outcome in asked if outcome == "pending") - keys,
            rerun=frozenset(reruns),
            changed=frozenset(filter(reruns.get, reruns)),
            score_rows=() if recorder else list(map(attrgetter(*SCORE_COLUMNS), results)),
        )

    def whole(self, job: Job, slices: Sequence[Slice]) -> Scored:
        sets = "verdicts", "missing", "pending", "rerun", "changed"
        return Scored(
            files=model_files(job, [each.parts for each in slices], self.store or NOWHERE),
            tally=joined([each.tally for each in slices]),
            judged=[answer for each in slices for answer in each.judged],
            score_rows=[row for each in slices for row in each.score_rows],
            **{name: frozenset[str]().union(*map(attrgetter(name), slices)) for name in sets},
        )


def run_jobs(worker: Worker, jobs: Sequence[Job]) -> Iterator[Slice | Failed]:
    """In the order of the jobs."""
    # A fork copies every test that it looks at. So where they are many, a job brings its own.
    many = len(worker.snapshot.tests) > _MOST_SHARED_TESTS and all(job.slices > 1 for job in jobs)
    fork = not many and can_fork()
    processes = _affordable(jobs)
    if processes < 2 or _seconds(worker.snapshot, jobs) < (_WORTH_A_FORK if fork else 1.5 * _WORTH_A_FORK):
        return map(worker, jobs)
    if many:
        return in_processes(call, (partial(worker.within(job.tests), job) for job in jobs), processes, fork)
    return in_processes(worker, jobs, processes, fork)


def _affordable(jobs: Sequence[Job]) -> int:
    """Each process holds one slice's runs, several times over."""
    each = 120_000_000 + max(
        ((5 * job.runs.chars + 3000 * job.runs.count) // job.slices for job in jobs), default=0
    )
    return min(cores(), len(jobs), _BYTES_FOR_WORKERS // each)


def _seconds(snapshot: Snapshot, jobs: Sequence[Job]) -> float:
    """A rough guess, to weigh against the time that it takes to start the workers."""
    plain = sum((job.runs.count * 1e-5 + job.runs.chars * 1e-8) / job.slices for job in jobs)
    return plain * max(map(_cost, snapshot.rules.values()), default=1)


def _cost(rule: Rule) -> int:
    """As a multiple of comparing one extracted value."""
    if any(check.heavy for check in checks_of(rule)):
        return 40
    return 1 if rule.definition.extracts else 2
