"""Which verdicts a board lacks, and what they should cost."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from rankpress.evaluation.evaluator import Inputs
from rankpress.evaluation.voting import answers_in, with_runs
from rankpress.model.judging import Judge, JudgeSettings, Request
from rankpress.model.layout import BOARDS
from rankpress.model.problems import ContentError, Place, Problem, suggest
from rankpress.ranking.graders.calibration import labelled_results
from rankpress.ranking.votes.judged import Meeting, Pair, baseline_pairs, meetings
from rankpress.runtime.progress import tracked
from rankpress.scoring.compiled import BrokenRuleError
from rankpress.scoring.scorer import Scorer

_CHARS_PER_TOKEN = 3.5
_REPLY_TOKENS = 150
_THINKING_TOKENS = 1000


class Work(NamedTuple):
    judge: Judge
    requests: list[Request]

    def estimate(self, batch: bool) -> str:
        judge, count = self.judge, len(self.requests)
        read = round(sum(len(each.system) + len(each.user) for each in self.requests) / _CHARS_PER_TOKEN)
        written = count * min(judge.max_tokens, _REPLY_TOKENS + _THINKING_TOKENS * judge.thinking)
        cost = "Set price under judge to see the cost."
        if judge.price:
            cost = f"That should cost about {judge.price.of(read, written) / (2 if batch else 1):.2f}."
        calls = "1 call" if count == 1 else f"{count} calls"
        return f"{calls} to {judge.title}: about {read:,} tokens in and {written:,} out. {cost}"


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
        others = _on_runs(inputs, scorer, judge) if judge is settings else ()
        work.append(Work(judge, list((_lacking(inputs, requests) | _lacking(inputs, others)).values())))
    return work


def _on_runs(inputs: Inputs, scorer: Scorer, judge: Judge) -> Iterator[Request]:
    snapshot = inputs.snapshot
    for model, runs in tracked(inputs.runs.items(), "Looking up verdicts"):
        for run in runs.load():
            if snapshot.judged(snapshot.tests[run.test]):
                yield from inputs.score(scorer, model, run).requests
    for meeting in meetings_of(inputs, judge, baseline_pairs(snapshot, with_runs(inputs.runs))):
        yield from meeting.requests


def missing_on_pair(inputs: Inputs, judge: Judge, models: Sequence[str]) -> list[Work]:
    for model in models:
        if model not in (known := with_runs(inputs.runs)):
            place = Place(str(BOARDS / inputs.board / "runs"))
            raise ContentError(Problem(place, f"there is no model {model}.", suggest(model, known)))
    met = meetings_of(inputs, judge, [(min(models), max(models))])
    return [Work(judge, list(_lacking(inputs, (each for one in met for each in one.requests)).values()))]


def meetings_of(inputs: Inputs, judge: Judge, pairs: Iterable[Pair]) -> Iterator[Meeting]:
    scorer, answers_of = Scorer(inputs.snapshot, inputs.verdicts), answers_in(inputs.runs)
    for pair in pairs:
        try:
            yield from meetings(scorer, judge, pair, answers_of)
        except BrokenRuleError as error:
            raise ContentError(inputs.fault(error, f"an answer of {' or '.join(pair)}")) from None


def narrowed(work: Iterable[Work], left_out: Collection[str], limit: int | None = None) -> Iterator[Work]:
    """Without the requests that have these keys, and with at most `limit` for all judges together."""
    for judge, requests in work:
        yield Work(judge, taken := [each for each in requests if each.key not in left_out][:limit])
        limit = None if limit is None else limit - len(taken)


def _lacking(inputs: Inputs, requests: Iterable[Request]) -> dict[str, Request]:
    """By key, so that equal answers to a test cost one call.

    Those never tried come first. Requests that begin alike follow each other, for the server's prompt cache.
    """
    known = inputs.verdicts
    wanted = {each.key: each for each in requests if each.key not in known or known[each.key].fault}
    ordered = sorted(wanted.values(), key=lambda each: (each.key in known, each.system, each.user))
    return {each.key: each for each in ordered}
