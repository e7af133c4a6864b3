"""What a run must have: a score under a `recorded` rule, and an answer under any other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf, isfinite
from typing import Any

from rankpress.content.decoding.cells import OfScale
from rankpress.content.run_fields import UNSCORED_VALUE
from rankpress.content.tests import Tests
from rankpress.model.board import Run
from rankpress.model.conversations import is_normal_end

Scale = tuple[float, float]
Fault = tuple[str, str]  # what is wrong, and the fix

_NO_SCORE = (
    "this run has neither a score nor a failure, and its test is scored by recorded scores.",
    "Add score, or name your column for score under columns in board.yml. For a failed run, set status. "
    "If the grader failed, write unscored.",
)
_BAD_SCORE = "the score of this run cannot be read.", "Write a number such as 0.5, or true or false."
_NO_OUTPUT = (
    "this run has no output, and the rule of its test needs one.",
    "Add output or messages, or name your column for output under columns in board.yml. "
    "To rank by the scores in the file, set rule: recorded.",
)


@dataclass(frozen=True)
class ScoreNeeds:
    scales: Mapping[str, Scale] = field(default_factory=dict)  # of the tests that need a recorded score
    without_answer: frozenset[str] = frozenset()  # the tests whose rule reads no answer

    def checked(self, run: Run, answered: bool) -> tuple[Run, Fault | None]:
        """A score that cannot be read is dropped where no rule needs it: the column may mean anything."""
        is_unscored = run.score == UNSCORED_VALUE
        if unreadable := run.score is not None and not isfinite(run.score):
            run = run._replace(score=None)
        elif isinstance(run.score, OfScale):
            run = run._replace(score=run.score.on(*self.scales.get(run.test, (0, 1))))
        failed = run.status != "ok" or not is_normal_end(run.done_reason)
        if not (answered or failed or run.test in self.without_answer):
            return run, _NO_OUTPUT
        if run.test not in self.scales or is_unscored:
            return run, None
        if run.score is None:
            return run, None if failed else _BAD_SCORE if unreadable else _NO_SCORE
        low, high = self.scales[run.test]
        if low <= run.score <= high or run.status != "ok":
            return run, None
        what = f"the score {run.score:g} is outside the rule's scale of {low:g} to {high:g}."
        return run, (what, "Correct it, or give the recorded check another scale, as in: scale: [0, 100]")


def score_needs(tests: Tests, checks: Mapping[str | None, Sequence[Mapping[str, Any]]]) -> ScoreNeeds:
    recorded = {name: [each for each in checks[name] if each.get("type") == "recorded"] for name in checks}
    scales = {name: _scale(found[0]) for name, found in recorded.items() if found}
    no_answer = {name for name in checks if len(recorded[name]) == len(checks[name])}
    return ScoreNeeds(
        {test.id: scales[test.rule] for test in tests.valid.values() if test.rule in scales},
        frozenset(test.id for test in tests.valid.values() if test.rule in no_answer),
    )


def _scale(check: Mapping[str, Any]) -> Scale:
    try:
        low, high = sorted(map(float, check.get("scale", (0, 1))))
    except (TypeError, ValueError):
        return -inf, inf
    return low, high
