"""Which verdicts a board lacks, and what they should cost."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rankpress.evaluation.evaluator import Inputs
from rankpress.evaluation.voting import answers_in, with_runs
from rankpress.model.board import Test
from rankpress.model.judging import Judge, JudgeSettings, Request, Shown
from rankpress.model.layout import BOARDS
from rankpress.model.problems import ContentError, Place, Problem, suggest
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.graders.calibration import labelled_results
from rankpress.ranking.votes.judged import Meeting, Pair, baseline_pairs, meetings
from rankpress.runtime.progress import tracked
from rankpress.scoring.compiled import BrokenRuleError
from rankpress.scoring.scorer import Scorer
from rankpress.verdicts.prompt import grading_request

_CHARS_PER_TOKEN = 3.5
_REPLY_TOKENS = 150
_THINKING_TOKENS = 1000


class Work(NamedTuple):
    judge: Judge
    requests: list[Request]


class Estimate(NamedTuple):
    input_tokens: int
    output_tokens: int
    cost: float | None


def missing_verdicts(inputs: Inputs, settings: JudgeSettings) -> list[Work]:
    """Labelled answers come first, so that a limit is spent on finding out whether the judge is any good."""
    snapshot = inputs.snapshot
    labels = [label for label in snapshot.labels if snapshot.judged(snapshot.tests[label.test])]
    work = []
    for judge in (settings, *settings.compare):
        scorer = Scorer(snapshot, inputs.verdicts, judge=judge)
        try:
            requests = [each for _, result in labelled_results(scorer, labels) for each in result.requests]
        except BrokenRuleError as error:
            raise ContentError(inputs.fault(error, "a labelled answer")) from None
        labelled = {request.key for request in requests}
        for model, runs in tracked(inputs.runs.items(), "Looking up verdicts") if judge is settings else ():
            judged = (run for run in runs.load() if snapshot.judged(snapshot.tests[run.test]))
            requests += _lacking(
                inputs, (each for run in judged for each in inputs.score(scorer, model, run).requests)
            )
        if judge is settings:
            requests += _on_pairs(inputs, judge, baseline_pairs(snapshot, with_runs(inputs.runs)))
        work.append(
            Work(judge, sorted(_lacking(inputs, requests), key=lambda each: each.key not in labelled))
        )
    return work


def missing_on_pair(inputs: Inputs, judge: Judge, models: Sequence[str]) -> list[Work]:
    for model in models:
        if model not in (known := with_runs(inputs.runs)):
            place = Place(str(BOARDS / inputs.board / "runs"))
            raise ContentError(Problem(place, f"there is no model {model}.", suggest(model, known)))
    return [Work(judge, _on_pairs(inputs, judge, [(min(models), max(models))]))]


def meetings_of(inputs: Inputs, judge: Judge, pairs: Iterable[Pair]) -> Iterator[Meeting]:
    scorer, answers_of = Scorer(inputs.snapshot, inputs.verdicts), answers_in(inputs.runs)
    for pair in pairs:
        try:
            yield from meetings(scorer, judge, pair, answers_of)
        except BrokenRuleError as error:
            raise ContentError(inputs.fault(error, f"an answer of {' or '.join(pair)}")) from None


def _on_pairs(inputs: Inputs, judge: Judge, pairs: Iterable[Pair]) -> list[Request]:
    return _lacking(
        inputs, (request for each in meetings_of(inputs, judge, pairs) for request in each.requests)
    )


def probe(snapshot: Snapshot, judge: Judge) -> Request:
    """A short request that no server has a reason to refuse. Its verdict is not kept."""
    test = Test(id="probe", prompt="What is 2 + 2?", expected=("4",))
    return grading_request(snapshot, judge, test, min(snapshot.rubrics), Shown("4"))


def limited(work: Iterable[Work], limit: int | None) -> Iterator[Work]:
    for judge, requests in work:
        yield Work(judge, taken := requests[:limit])
        limit = None if limit is None else limit - len(taken)


def estimate(work: Work, batch: bool) -> Estimate:
    judge, requests = work
    read = round(sum(len(request.system) + len(request.user) for request in requests) / _CHARS_PER_TOKEN)
    written = len(requests) * min(judge.max_tokens, _REPLY_TOKENS + _THINKING_TOKENS * judge.thinking)
    return Estimate(read, written, judge.price.of(read, written) / (1 + batch) if judge.price else None)


def _lacking(inputs: Inputs, requests: Iterable[Request]) -> list[Request]:
    """Each key once, so that equal answers to a test cost one call.

    Those never tried come first. Requests that begin alike follow each other, for the server's prompt cache.
    """
    known = inputs.verdicts
    wanted = {each.key: each for each in requests if each.key not in known or known[each.key].fault}
    return sorted(wanted.values(), key=lambda each: (each.key in known, each.system, each.user))
