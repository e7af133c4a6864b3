"""From a snapshot with its runs and verdicts to all of its figures. `build` and `verify` share this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rankpress.builds.calibration import Calibration, calibrate, with_runs
from rankpress.builds.figures import Covered, Preference, Ranking
from rankpress.builds.packs import RunSource
from rankpress.builds.preferences import preference
from rankpress.builds.processes import run_jobs
from rankpress.builds.ranking import rank
from rankpress.builds.record import Build
from rankpress.builds.store import Store
from rankpress.builds.workers import Failed, Job, Scored, Worker
from rankpress.model.board import Run
from rankpress.model.judging import Verdict
from rankpress.model.problems import ContentError, Problem, Source, stop_at
from rankpress.model.results import Result
from rankpress.model.snapshot import Snapshot
from rankpress.scoring.compiled import BrokenRuleError
from rankpress.scoring.scorer import Scorer


@dataclass(frozen=True)
class Inputs:
    board: str
    snapshot: Snapshot
    runs: Mapping[str, RunSource]
    verdicts: Mapping[str, Verdict]
    rule_sources: Mapping[str, Source]
    notes: list[Problem] = field(default_factory=list)

    def fault(self, error: BrokenRuleError, on: str) -> Problem:
        place = self.rule_sources[error.rule].at(*error.path)
        return Problem(place, f"rule {error.rule} fails on {on}: {error.what}", error.mend)

    def score(self, scorer: Scorer, model: str, run: Run) -> Result:
        try:
            return scorer.score(run)
        except BrokenRuleError as error:
            raise ContentError(self.fault(error, f"the answer of {model} to test {run.test}")) from None


@dataclass(frozen=True)
class Evaluation:
    snapshot: Snapshot
    models: dict[str, Scored]
    ranking: Ranking
    coverage: list[Covered]
    calibration: Calibration
    preferences: list[Preference]
    verdicts: list[Verdict]  # on labelled answers and on pairs


def follows_failure(history: Sequence[Build]) -> bool:
    return bool(history) and not history[-1].calibration.trusted


def compared_pairs(verdicts: Mapping[str, Verdict], models: Mapping[str, RunSource]) -> list[tuple[str, str]]:
    pairs = {verdict.pair for verdict in verdicts.values() if verdict.pair}
    return sorted(pair for pair in pairs if all(model in models for model in pair))


def evaluate(inputs: Inputs, history: Sequence[Build], store: Store, after_failure: bool) -> Evaluation:
    """`history` decides no figure: it only tells which runs are stored already, and which to bridge."""
    snapshot, verdicts = inputs.snapshot, inputs.verdicts
    try:
        calibration, used = calibrate(snapshot, verdicts, after_failure)
    except BrokenRuleError as error:
        raise ContentError(inputs.fault(error, "a labelled answer")) from None
    models = _score_models(inputs, history, Worker(snapshot, verdicts, calibration.trusted, store))
    ranking, coverage = rank(
        snapshot, {model: each.tally for model, each in models.items()}, calibration.trusted
    )
    preferences = []
    if judge := snapshot.settings.judge:
        for pair in compared_pairs(verdicts, inputs.runs):
            found, keys = preference(
                snapshot, judge, pair, [inputs.runs[model].load() for model in pair], verdicts
            )
            if keys:
                preferences.append(found)
                used |= keys
    calibration = with_runs(calibration, [answer for scored in models.values() for answer in scored.judged])
    kept = [verdicts[key] for key in sorted(used)]
    return Evaluation(snapshot, models, ranking, coverage, calibration, preferences, kept)


def _score_models(inputs: Inputs, history: Sequence[Build], worker: Worker) -> dict[str, Scored]:
    jobs = [
        Job(
            model,
            runs,
            tuple(build.manifest.models[model] for build in history if model in build.manifest.models),
            bool(history) and model in history[-1].manifest.models,
        )
        for model, runs in inputs.runs.items()
    ]
    models, problems, crashed = {}, list[Problem](), dict[str, Problem]()
    for job, outcome in zip(jobs, run_jobs(worker, jobs), strict=True):
        if isinstance(outcome, Failed):
            problems += outcome.problems
            for model, test, error in outcome.crashes:
                crashed.setdefault(error.rule, inputs.fault(error, f"the answer of {model} to test {test}"))
        else:
            models[job.model] = outcome
    stop_at([*problems, *crashed.values()])
    return models
