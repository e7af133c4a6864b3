"""The numbers that runs bring: recorded scores, measures, and the precision of reported totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf, isfinite
from typing import Any

from pydantic_core import to_json

from rankpress.content.decoding.cells import FixableError, OfScale, read_number
from rankpress.content.decoding.json_text import as_text
from rankpress.content.run_fields import COLUMNS, NOTHING, UNSCORED, UNSCORED_VALUE, read_count, read_score
from rankpress.content.tests import Tests
from rankpress.model.board import NUMERIC_FIELDS, Run, Settings
from rankpress.model.conversations import is_normal_end
from rankpress.model.measures import Measure
from rankpress.model.problems import ContentError, Problem, Source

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
_LARGEST = 1e15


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


def asked_columns(settings: Settings) -> tuple[str, ...]:
    precision = ("n", "standard_error") if settings.reported else ()
    return tuple(name for name in dict.fromkeys((*settings.measures, *precision)) if name not in COLUMNS)


def take_measured(row: dict[str, Any], settings: Settings, source: Source) -> dict[str, Any]:
    """Takes these columns out of the row, and gives them as fields of its Run."""
    values = {}
    for name in sorted({*settings.measures, *asked_columns(settings)}.intersection(row)):
        cell = row.pop(name)
        try:
            if (value := _value(name, cell, settings)) is not None:
                values[name] = value
        except (ValueError, TypeError) as error:
            fix = str(error) if isinstance(error, FixableError) else "Write a number, or leave it empty."
            raise ContentError(Problem(source.at(name), f"{name} cannot be {cell!r:.60}.", fix)) from None
    own = {name: values.pop(name) for name in NUMERIC_FIELDS if name in values}
    return own | {"measures": to_json(values).decode() if values else None}


def _value(name: str, cell: Any, settings: Settings) -> float | None:
    measure = settings.measures.get(name) or Measure()
    text = as_text(cell).strip().replace("−", "-")
    if text.lower() in NOTHING or text == UNSCORED:
        return None
    # A standard error is in the unit of the column that ranks, and a score's 5% is 0.05.
    like = settings.measures.get(settings.rank_by) if name == "standard_error" else measure
    value = read_number(text[:-1]) if text.endswith("%") and like and not like.is_share else read_score(text)
    if value is None or not isfinite(value):
        value = read_number(text)  # for its reason
    if isinstance(value, OfScale):
        value = value.on(*(measure.scale or (0, 1)))
    if not abs(value) < _LARGEST:
        raise ValueError
    if value in measure.unknown:
        return None
    if name in ("n", "input_tokens", "output_tokens"):
        value = read_count(cell)
    if (name == "n" and not value) or (name == "standard_error" and value < 0):
        raise FixableError("It must be more than 0. If it is not known, leave it empty.")
    if measure.scale and not measure.scale[0] <= value <= measure.scale[1]:
        raise FixableError(
            "It is outside the scale of {:g} to {:g}. Correct it, or the measure in board.yml. ".format(
                *measure.scale
            )
            + f'If it stands for "not known", give the measure unknown: {value:g}'
        )
    return value
