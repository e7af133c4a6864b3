"""Which results of the previous build would come out the same, so that they need not be scored again."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version

from rankpress import __version__
from rankpress.model.board import Run, TestRange
from rankpress.model.judging import Verdict
from rankpress.model.results import Result
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.metrics import metric_libraries
from rankpress.record.build import Build
from rankpress.record.manifest import FORMAT, ModelFiles
from rankpress.record.packs import VERDICT_PACKS
from rankpress.record.result_codec import by_run, read_results
from rankpress.record.store import Store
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
    if (manifest.format, manifest.revision) != (FORMAT, REVISION) or any(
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


def recorded_results(
    store: Store,
    within: TestRange,
    files: ModelFiles,
    runs: Sequence[Run],
    tests: frozenset[str],
    verdicts: Mapping[str, Verdict],
) -> dict[tuple[str, object], Result]:
    """By test and `Run.answer`. `runs` are the recorded ones, and `verdicts` are today's."""
    then = by_run(VERDICT_PACKS.load(store, files.verdict_packs, within))
    revised = {each.key for own in then.values() for each in own if verdicts.get(each.key) != each}
    return {
        (run.test, run.answer): result
        for run, result in zip(runs, read_results(store.paths(files.results), then, within), strict=True)
        if run.test in tests and revised.isdisjoint(result.verdicts)
    }
