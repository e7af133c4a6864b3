"""Cuts a large model into ranges of tests, so that memory stays bounded and every core has work."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from rankpress.evaluation.workers import Job, Scored, Slice, Worker
from rankpress.model.board import TestRange
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.tally import joined
from rankpress.record.format2 import sum_digest
from rankpress.record.manifest import ModelFiles
from rankpress.record.packs import RunSource
from rankpress.record.store import NOWHERE, Store

_SLICE_RUNS, _SLICE_CHARS = 15_000, 10_000_000
_WORTH_SLICING = 4  # a model that needs no more slices than this stays whole
_Packed = tuple[str | None, tuple[str, ...]]  # the hash of some rows, and the packs that hold them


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


def whole(job: Job, slices: Sequence[Slice], worker: Worker) -> Scored:
    def union(sets: Iterable[frozenset[str]]) -> frozenset[str]:
        return frozenset().union(*sets)

    return Scored(
        files=_files(job, slices, worker.store or NOWHERE),
        tally=joined([each.tally for each in slices]),
        judged=[answer for each in slices for answer in each.judged],
        verdicts=tuple(sorted(union(each.verdicts for each in slices))),
        missing=union(each.missing for each in slices),
        pending=union(each.pending for each in slices),
        rerun=union(each.rerun for each in slices),
        changed=union(each.changed for each in slices),
        score_rows=[row for each in slices for row in each.score_rows],
    )


def _files(job: Job, slices: Sequence[Slice], store: Store) -> ModelFiles:
    def names(kind: str) -> list[str]:
        return [name for each in slices for name in getattr(each.parts, kind)]

    if slices[0].parts.same_results:
        return job.earlier[-1].model_copy(update={"superseded": slices[0].parts.superseded})
    earlier_runs = [(files.runs, files.packs) for files in job.earlier]
    new_runs = names("difference" if job.earlier else "runs")
    runs, packs = _packed(store, earlier_runs, NOWHERE.joined(names("runs")), names("runs"), new_runs)
    earlier = [(files.verdicts, files.verdict_packs) for files in job.earlier]
    judged = sum_digest(each.parts.verdict_sum for each in slices)
    verdicts, verdict_packs = _packed(store, earlier, judged, names("verdicts"), names("new_verdicts"))
    return ModelFiles(
        runs=runs or "",
        count=sum(each.parts.count for each in slices),
        chars=sum(each.parts.chars for each in slices),
        packs=packs,
        results=store.joined(names("results")),
        scores=sum_digest(each.parts.score_sum for each in slices),
        verdicts=verdicts,
        verdict_packs=verdict_packs,
        slices=job.slices,
        superseded=sum(each.parts.superseded for each in slices),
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
