"""What the next build takes over from a board's history: privacy, what counts, and which runs are stale."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from rankpress.model.board import ALL_TESTS, Run, RunSource, Test, TestRange
from rankpress.model.digests import digest
from rankpress.model.snapshot import Carried, Snapshot, StaleRun
from rankpress.model.votes import RATING
from rankpress.record.build import Build, private_tests


def with_history(snapshot: Snapshot, history: Sequence[Build], released: Collection[str]) -> Snapshot:
    """`released` are the tests that say `private: false`."""
    if not history:
        return snapshot
    previous, tests = history[-1], snapshot.tests
    previous.share_tests(snapshot)
    # Only `private: false` publishes a private test. A missing column or an empty cell does not.
    unreleased = private_tests(history).difference(released)
    if hidden := {name for name in unreleased if name in tests and not tests[name].private}:
        tests = {
            name: test._replace(private=True) if name in hidden else test for name, test in tests.items()
        }
        snapshot = replace(snapshot, tests=tests)
    before: Mapping[str, Test] = previous.part("tests")
    replaced = tuple(name for name, test in tests.items() if name in before and _is_new(before[name], test))
    counted = (row.test for row in previous.coverage() if row.quorum and row.state != "no_rule")
    judge = previous.vote_report.judge
    carried = Carried(
        counted=tuple(name for name in counted if name in tests),
        replaced=replaced,
        ratings=_ratings(previous),
        failed_on_pairs=not judge.trusted if judge else previous.part("carried").failed_on_pairs,
        distrusted=previous.calibration.untrusted_rubrics if previous.calibration.trusted else ("*",),
        failed_on=previous.calibration.failures(previous.part("carried").failed_on),
        stale=tuple(sorted({*_still_stale(previous, tests), *_newly_stale(previous, replaced)})),
    )
    return snapshot.carrying(carried)


def _ratings(build: Build) -> dict[str, float]:
    entries = build.ranking.entries if RATING in build.part("settings").vote_figures else ()
    return {entry.model: rating for entry in entries if (rating := entry.metrics[RATING]) is not None}


def _is_new(old: Test, new: Test) -> bool:
    """Whether both the prompt and the reference changed. Filling in an empty one is no change."""
    return old != new and all(any(part(old)) and part(old) != part(new) for part in (_prompt, _reference))


def _prompt(test: Test) -> list[str]:
    return test.prompt.split()


def _reference(test: Test) -> list[list[str]]:
    lists = (
        test.expected,
        [f"{name}={value}" for name, value in test.values.items()],
        test.must,
        test.must_not,
    )
    return [sorted(" ".join(text.split()) for text in texts) for texts in (*lists, test.hints)]


def _question(test: Test) -> str:
    return digest([_prompt(test), _reference(test)])[:12]


def _answer(run: Run) -> str:
    measures = [run.measures] if run.measures else []
    return digest([run.output.split(), run.status, run.score, run.messages, *measures])[:12]


def _still_stale(previous: Build, tests: Mapping[str, Test]) -> Iterator[StaleRun]:
    """A run counts again once its own question is back."""
    for run in previous.part("carried").stale:
        if run.test in tests and run.question != _question(tests[run.test]):
            yield run


def _newly_stale(previous: Build, replaced: Sequence[str]) -> Iterator[StaleRun]:
    questions = {name: _question(previous.snapshot.tests[name]) for name in replaced}
    for model in previous.manifest.models if replaced else ():
        for run in previous.runs(model).load():
            if run.test in questions:
                yield StaleRun(model, run.test, questions[run.test], _answer(run), run.date or "")


class _CurrentRuns(RunSource):
    """A model's runs without those that answered a question which has since been replaced."""

    def __init__(self, source: RunSource, stale: Mapping[str, Sequence[StaleRun]]) -> None:
        """`stale` is by test."""
        identity = source.identity and digest([source.identity, stale])
        super().__init__(count=source.count, chars=source.chars, identity=identity)
        self.source, self.stale = source, stale

    def load(self, tests: TestRange = ALL_TESTS) -> list[Run]:
        runs = self.source.load(tests)
        self.superseded = self.source.superseded
        return [run for run in runs if not (run.test in self.stale and self._is_stale(run))]

    def _is_stale(self, run: Run) -> bool:
        """A run is new if its answer differs from the recorded ones, or if it has a later date."""
        date, answer = run.date or "", _answer(run)
        return any(
            (answer == old.answer and date <= old.date) or (date and date[:10] < old.date[:10])
            for old in self.stale[run.test]
        )


def current_runs(runs: Mapping[str, RunSource], carried: Carried) -> dict[str, RunSource]:
    stale: dict[str, dict[str, list[StaleRun]]] = {}
    for run in carried.stale:
        stale.setdefault(run.model, {}).setdefault(run.test, []).append(run)
    return {
        model: _CurrentRuns(each, stale[model]) if model in stale else each for model, each in runs.items()
    }
