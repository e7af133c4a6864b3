"""The score that a run came with, computed elsewhere. It is taken as it is and cannot be scored again."""

from typing import Annotated

from pydantic import AfterValidator, Field

from rankpress.content.decoding.cells import OfScale
from rankpress.model.board import Run, Test
from rankpress.model.messages import because
from rankpress.model.schema import Text
from rankpress.scoring.checks.base import Answer, Check, Checker, Context, Finding, RuleError, Stage
from rankpress.scoring.cleaning import technical_status


def _rising(scale: tuple[float, ...]) -> tuple[float, ...]:
    if len(scale) != 2 or not 0 < scale[1] - scale[0] < float("inf"):
        raise ValueError("scale must be the lowest and the highest score.\nWrite it as in: scale: [1, 10]")
    return scale


class RecordedCheck(Check):
    stage = Stage.VALUE
    basis = "recorded"

    scale: Annotated[tuple[float, ...], AfterValidator(_rising)] = (0, 1)
    """The lowest and the highest possible score. They become 0 and 1."""
    source: Annotated[Text, Field(max_length=300)] = ""
    """What computed the scores, for readers: a test suite, an evaluation tool, a panel."""

    def status_of(self, run: Run, status: str) -> str:
        # Whatever computed the score has seen how the answer ended.
        if status == "empty_output" and run.score is None:
            # With no other sign of a failure, the run is one that the grader left unscored.
            return technical_status(run, "some text")
        unfinished = status == "empty_output" or status.startswith("done_reason_")
        return "ok" if unfinished and run.score is not None else status

    def prepare(self, context: Context) -> Checker:
        low, high = self.scale

        def check(answer: Answer, test: Test) -> Finding:
            score = answer.run.score
            if score is None:
                # The grader crashed, which is not the model's fault. Like a judge error, the run stays out.
                return Finding(0, because("recorded.unscored"), outcome="unscored")
            if isinstance(score, OfScale):
                score = score.on(low, high)
            if not low <= score <= high:
                raise RuleError(
                    f"the score {score:.10g} is outside the scale from {low:g} to {high:g}.",
                    "Correct the score, or state the scale in a rule: "
                    "checks: [{type: recorded, scale: [0, 100]}]",
                    "scale",
                )
            if self.source:
                reason = because("recorded.score_by", score=f"{score:.10g}", source=self.source)
            else:
                reason = because("recorded.score", score=f"{score:.10g}")
            return Finding((score - low) / (high - low), reason)

        return check
