"""What need not be done again: results from the record, and whole models from the cache."""

from collections.abc import Mapping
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
from rankpress.scoring.libraries import libraries_of
from rankpress.scoring.revision import REVISION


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
    return digest_bytes(to_json([verdicts.get(key) for key in sorted(scored.verdicts)]))
