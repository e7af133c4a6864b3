"""What need not be done again: results from the record, and whole models from the cache."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib.metadata import version

from pydantic_core import to_json

from rankpress import __version__
from rankpress.evaluation.slicing import Job
from rankpress.evaluation.workers import Scored, Worker
from rankpress.model.digests import digest_bytes
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.metrics import metric_libraries
from rankpress.record.build import Build
from rankpress.record.format2 import put_tests, snapshot_documents
from rankpress.record.store import NOWHERE
from rankpress.runtime.cache import Cache
from rankpress.scoring.revision import REVISION
from rankpress.scoring.rule_files import libraries_of


def engine_versions(snapshot: Snapshot) -> dict[str, str]:
    """Of rankpress, and of each library that can move a score of this snapshot."""
    libraries = {name for rule in snapshot.rules.values() for name in libraries_of(rule)}
    libraries.update(metric_libraries(snapshot.settings))
    return {"rankpress": __version__} | {name: version(name) for name in sorted(libraries)}


def unchanged_tests(previous: Build, snapshot: Snapshot, untrusted: frozenset[str]) -> frozenset[str]:
    """The tests on which the same answer with the same verdicts gets the same result as before."""
    manifest, versions = previous.manifest, engine_versions(snapshot)
    if manifest.revision != REVISION or any(
        manifest.versions.get(name, installed) != installed for name, installed in versions.items()
    ):
        return frozenset()
    old = previous.snapshot
    if _reading(old) != _reading(snapshot):
        return frozenset()
    same_judge = _judging(old) == _judging(snapshot)
    rules = {
        name
        for name, rule in snapshot.rules.items()
        if name in old.rules and old.rules[name].meaning == rule.meaning and (same_judge or not rule.judged)
    }
    # An untrusted result does not show which verdicts it lacked.
    unsure = untrusted | previous.calibration.untrusted_tests(old)
    return frozenset(
        name
        for name, test in snapshot.tests.items()
        if (test.rule is None or test.rule in rules) and name not in unsure and old.tests.get(name) == test
    )


def _reading(snapshot: Snapshot) -> tuple[object, ...]:
    return snapshot.settings.language, snapshot.settings.classes, snapshot.is_measured


def _judging(snapshot: Snapshot) -> tuple[object, ...]:
    judge = snapshot.settings.judge
    return judge and judge.written(), snapshot.rubrics, snapshot.prompts, snapshot.labels


class ModelCache:
    """Keeps each model's tally between builds, so that a model that has not changed is not even read."""

    def __init__(self, cache: Cache, worker: Worker) -> None:
        self._cache, self._worker = cache, worker
        self._key = ["scored", _method(worker) if cache.folder else ""]
        self._known: dict[str, tuple[object, Scored]] = cache.get(self._key) or {}

    def get(self, job: Job) -> Scored | None:
        """Only for a model that the previous build holds as it is, so that its objects are in the store."""
        if not (job.in_previous and job.runs.identity and job.model in self._known):
            return None
        (inputs, scored), last = self._known[job.model], job.earlier[-1]
        same = (
            inputs == self._inputs(job, scored)
            and all(getattr(last, n) == getattr(scored.files, n) for n in ("runs", "results", "verdicts"))
            and self._worker.verdicts.keys().isdisjoint(scored.missing)
        )
        files = last.model_copy(update={"superseded": scored.files.superseded})
        return replace(scored, files=files, rerun=frozenset(), changed=frozenset()) if same else None

    def put(self, jobs: Iterable[Job], models: Mapping[str, Scored]) -> None:
        if self._cache.keeps:
            known = {job.model: (self._inputs(job, models[job.model]), models[job.model]) for job in jobs}
            self._cache.put(self._key, known)

    def _inputs(self, job: Job, scored: Scored) -> object:
        """Of one model, beside the method."""
        verdicts = to_json([self._worker.verdicts.get(key) for key in sorted(scored.verdicts)])
        return self._worker.snapshot.settings.info(job.model), job.runs.identity, digest_bytes(verdicts)


def _method(worker: Worker) -> str:
    """All of the snapshot but the other models, and the tests that counted before."""
    documents = snapshot_documents(worker.snapshot, digest_bytes)
    documents["settings"].pop("models", None)
    del documents["carried"]
    return digest_bytes(to_json([documents, sorted(worker.untrusted), put_tests(NOWHERE, worker.snapshot)]))
