"""From a snapshot with its runs and verdicts to all of its figures. `build` and `verify` share this."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rankpress.evaluation.reuse import ModelCache, unchanged_tests
from rankpress.evaluation.slicing import Job, sliced, slices_for
from rankpress.evaluation.voting import Voting, voting_of
from rankpress.evaluation.workers import Scored, Slice, Worker, run_jobs
from rankpress.model.board import Run, RunSource
from rankpress.model.judging import Verdict
from rankpress.model.problems import ContentError, Problem, Source, stop_at
from rankpress.model.results import Result
from rankpress.model.snapshot import Snapshot
from rankpress.model.votes import Votes
from rankpress.ranking.evidence import Evidence
from rankpress.ranking.figures import Covered, Ranking
from rankpress.ranking.graders.calibration import Calibration, calibrate, with_runs
from rankpress.ranking.standings import rank
from rankpress.record.build import Build
from rankpress.record.format2 import ModelFiles
from rankpress.record.store import Store
from rankpress.runtime.cache import Cache
from rankpress.runtime.progress import tracked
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
    slices: Mapping[str, int] = field(default_factory=dict)  # by model, where a recorded build has chosen
    votes: Votes = field(default_factory=Votes)  # those of the files

    def fault(self, error: BrokenRuleError, on: str) -> Problem:
        place = self.rule_sources[error.rule].at(*error.path)
        return Problem(place, f"rule {error.rule} fails on {on}: {error.what}", error.fix)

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
    evidence: Evidence  # on the ranked models
    calibration: Calibration
    voting: Voting
    verdicts: list[Verdict]  # on labelled answers and on pairs
    available: Mapping[str, Verdict]  # all that the board has

    @property
    def files(self) -> dict[str, ModelFiles]:
        return {model: scored.files for model, scored in self.models.items()}


def evaluate(
    inputs: Inputs, history: Sequence[Build] = (), store: Store | None = None, cache: Cache = Cache()
) -> Evaluation:
    """`history` decides no figure: it tells what is stored already. Without a cache, nothing is reused."""
    snapshot, verdicts = inputs.snapshot, inputs.verdicts
    try:
        calibration, used = calibrate(snapshot, verdicts)
    except BrokenRuleError as error:
        raise ContentError(inputs.fault(error, "a labelled answer")) from None
    untrusted = calibration.untrusted_tests(snapshot)
    unchanged = unchanged_tests(history[-1], snapshot, untrusted) if history and cache.folder else frozenset()
    models = _score_models(inputs, history, Worker(snapshot, verdicts, untrusted, store, unchanged), cache)
    voting = voting_of(snapshot, inputs.votes, inputs.runs, verdicts)
    tallies = {model: scored.tally for model, scored in models.items()}
    ranking, coverage, evidence = rank(snapshot, tallies, untrusted, voting.poll)
    calibration = with_runs(calibration, [answer for scored in models.values() for answer in scored.judged])
    kept = [verdicts[key] for key in sorted(used | voting.verdicts.keys())]
    return Evaluation(snapshot, models, ranking, coverage, evidence, calibration, voting, kept, verdicts)


def _earlier(history: Sequence[Build], model: str) -> Iterator[ModelFiles]:
    """Only the last is compared with the model as it is now, so only that one is converted."""
    holding = [build for build in history if model in build.manifest.models]
    yield from (build.manifest.models[model] for build in holding[:-1])
    yield from (build.files(model) for build in holding[-1:])


def _score_models(
    inputs: Inputs, history: Sequence[Build], worker: Worker, cache: Cache
) -> dict[str, Scored]:
    snapshot, kept = inputs.snapshot, ModelCache(cache, worker)
    jobs = {
        model: Job(
            model,
            runs,
            earlier=tuple(_earlier(history, model)),
            in_previous=bool(history) and model in history[-1].manifest.models,
            slices=inputs.slices.get(model) or slices_for(runs, snapshot),
        )
        for model, runs in inputs.runs.items()
    }
    reusable = history and not history[-1].is_converted
    models = {model: scored for model, job in jobs.items() if reusable and (scored := kept.get(job))}
    work = [each for model, job in jobs.items() if model not in models for each in sliced(job, snapshot)]
    # The workers end, and free their memory, before the slices are joined.
    outcomes = list(tracked(run_jobs(worker, work), f"Scoring {inputs.board}", len(work)))
    slices: dict[str, list[Slice]] = defaultdict(list)
    problems, crashed = list[Problem](), dict[str, Problem]()
    for job, outcome in zip(work, outcomes, strict=True):
        if isinstance(outcome, Slice):
            slices[job.model].append(outcome)
            continue
        problems += outcome.problems
        for test, error in outcome.crashes:
            crashed.setdefault(error.rule, inputs.fault(error, f"the answer of {job.model} to test {test}"))
    stop_at([*problems, *crashed.values()])
    models |= {model: worker.whole(jobs[model], own) for model, own in slices.items()}
    if work:
        kept.put(jobs.values(), models)
    return {model: models[model] for model in jobs}
