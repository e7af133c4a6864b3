"""Spreading the models over worker processes, where that pays."""

import gc
import multiprocessing
import os
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from rankpress.evaluation.workers import Failed, Job, Slice, Worker
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.model.rules import Rule
from rankpress.model.snapshot import Snapshot
from rankpress.record.parquet_files import database
from rankpress.scoring.compiled import checks_of

_WORTH_A_FORK = 2.0  # seconds of work; each worker first warms up its own rules and tables
_BYTES_FOR_WORKERS = 1_400_000_000
_MOST_SHARED_TESTS = 100_000
_worker: Worker


def run_jobs(worker: Worker, jobs: Sequence[Job]) -> Iterator[Slice | Failed]:
    """In the order of the jobs."""
    # A fork starts at once, but hangs where another thread was at work: such as that of `serve`.
    # It also copies every test that it looks at. So where they are many, a job brings its own.
    many = len(worker.snapshot.tests) > _MOST_SHARED_TESTS and all(job.slices > 1 for job in jobs)
    fork = not many and len(list(Path("/proc/self/task").glob("*"))) == 1
    processes = _affordable(jobs)
    if processes < 2 or _seconds(worker.snapshot, jobs) < (_WORTH_A_FORK if fork else 1.5 * _WORTH_A_FORK):
        yield from map(worker, jobs)
        return
    if fork and worker.store:
        database()  # loaded once, and not in every worker
    context = multiprocessing.get_context("fork" if fork else "spawn")
    shared, own = None if many else worker, (worker.within(job.tests) for job in jobs)
    with (
        tempfile.TemporaryDirectory(prefix="rankpress-") as folder,
        ProcessPoolExecutor(processes, context, _start, (shared, folder, gc.get_threshold())) as pool,
    ):
        try:
            yield from pool.map(Worker.__call__, own, jobs) if many else pool.map(_work, jobs)
        except BrokenProcessPool:
            fix = "See that there is enough memory, and that no Python rule ends its process."
            raise ContentError(Problem(Place("rankpress"), "a process died while it scored.", fix)) from None


def _affordable(jobs: Sequence[Job]) -> int:
    """Each process holds one slice's runs, several times over."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    each = 120_000_000 + max(
        ((5 * job.runs.chars + 3000 * job.runs.count) // job.slices for job in jobs), default=0
    )
    return min(cores, len(jobs), _BYTES_FOR_WORKERS // each)


def _seconds(snapshot: Snapshot, jobs: Sequence[Job]) -> float:
    """A rough guess, to weigh against the time that it takes to start the workers."""
    plain = sum((job.runs.count * 1e-5 + job.runs.chars * 1e-8) / job.slices for job in jobs)
    return plain * max(map(_cost, snapshot.rules.values()), default=1)


def _cost(rule: Rule) -> int:
    """As a multiple of comparing one extracted value."""
    if any(check.heavy for check in checks_of(rule)):
        return 40
    return 1 if rule.definition.extracts else 5


def _start(worker: Worker | None, folder: str, thresholds: tuple[int, int, int]) -> None:
    global _worker
    if worker:
        _worker = worker
    tempfile.tempdir = folder  # a forked process ends without tidying up
    gc.set_threshold(*thresholds)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    """Otherwise the workers of a killed build would wait for jobs for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(job: Job) -> Slice | Failed:
    return _worker(job)
