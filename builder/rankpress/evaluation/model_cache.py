"""Keeps each model's tally between builds, so that a model that has not changed is not even read."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic_core import to_json

from rankpress.evaluation.workers import Job, Scored, Worker
from rankpress.model.cache import Cache
from rankpress.model.digests import digest_bytes
from rankpress.record.format2 import put_tests, snapshot_documents
from rankpress.record.store import NOWHERE


class ModelCache:
    def __init__(self, cache: Cache, worker: Worker) -> None:
        self._cache, self._worker = cache, worker
        self._method = _method(worker) if cache.folder else ""

    def get(self, job: Job) -> Scored | None:
        """Only for a model that the previous build holds as it is, so that its objects are in the store."""
        if not (job.in_previous and job.runs.identity and (found := self._cache.get(self._key(job)))):
            return None
        scored: Scored = found["scored"]
        last, verdicts = job.earlier[-1], self._worker.verdicts
        same = (
            all(
                getattr(last, name) == getattr(scored.files, name) for name in ("runs", "results", "verdicts")
            )
            and verdicts.keys().isdisjoint(scored.missing)
            and found["verdicts"] == _digest_of(scored, verdicts)
        )
        files = last.model_copy(update={"superseded": scored.files.superseded})
        return replace(scored, files=files) if same else None

    def put(self, job: Job, scored: Scored) -> None:
        if self._cache.folder and job.runs.identity:
            settled = replace(scored, rerun=frozenset(), changed=frozenset())
            entry = {"scored": settled, "verdicts": _digest_of(scored, self._worker.verdicts)}
            self._cache.put(self._key(job), entry)

    def _key(self, job: Job) -> list[object]:
        info = self._worker.snapshot.settings.info(job.model).written()
        return ["scored", self._method, job.model, info, job.runs.identity]


def _method(worker: Worker) -> str:
    """All of the snapshot but the other models, and the tests that counted before."""
    documents = snapshot_documents(worker.snapshot, digest_bytes)
    documents["settings"].pop("models", None)
    del documents["carried"]
    return digest_bytes(to_json([documents, sorted(worker.untrusted), put_tests(NOWHERE, worker.snapshot)]))


def _digest_of(scored: Scored, verdicts: Mapping[str, object]) -> str:
    return digest_bytes(to_json([verdicts.get(key) for key in scored.verdicts]))
