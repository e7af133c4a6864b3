"""Whether a rule fits its answers: by the references that it rejects, the runs' own scores, and labels.

Its tests count all the same, since strictness may be meant.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rankpress.model.board import Run, Settings, Test
from rankpress.model.judging import Trust
from rankpress.model.measures import Interval
from rankpress.model.results import Result
from rankpress.model.rules import Definition, Rule
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.graders.agreement import judge_state
from rankpress.ranking.graders.calibration import Calibration, RuleReport
from rankpress.ranking.statistics import Floats, Ints, Mask
from rankpress.scoring.cleaning import clean
from rankpress.scoring.compiled import BrokenRuleError
from rankpress.scoring.scorer import Scorer

_SAMPLE = 120  # of one model's rejected answers are read again
_FEWEST = 5  # answers, below which nothing is "many"
_SHARE_OF_ALL = 0.1
_SHARE_OF_ONE_MODEL = 0.25  # a rule can fit all models but the one that answers in sentences
_ROUNDING = 0.00501  # tools often report two decimals

_DEFAULT = Rule("answer", Definition(checks=({"type": "answer"},)), {})


class Rejections(NamedTuple):
    """Under one rule, of one model or of all."""

    answers: int
    seen: int  # rejected although they hold the reference, in the sample
    estimated: int  # the same among all answers


class StrictRule(NamedTuple):
    rule: str
    answers: int
    rejected: int  # although they hold the reference; estimated from a sample where there are many
    model: str  # the one that loses the largest share of its answers


def rejections_of(
    snapshot: Snapshot, runs: Sequence[Run], results: Sequence[Result]
) -> dict[str, Rejections]:
    """By rule. An answer holds the reference if it has its text, and the `answer` check would accept it."""
    rules = {name for name, rule in snapshot.rules.items() if _may_be_too_strict(rule)}
    if not rules:
        return {}
    tests = snapshot.tests
    own = [
        at
        for at, result in enumerate(results)
        if result.content is not None and tests[result.test].rule in rules
    ]
    rejected = [at for at in own if results[at].content == 0]
    default = Scorer(replace(snapshot, rules=dict.fromkeys(snapshot.rules, _DEFAULT)))
    size = min(_SAMPLE, len(rejected))
    sample = (runs[rejected[step * len(rejected) // size]] for step in range(size))
    held = Counter(tests[run.test].rule for run in sample if _holds_reference(run, tests[run.test], default))
    answers = Counter(tests[runs[at].test].rule for at in own)
    return {
        rule: Rejections(count, held[rule], min(count, round(held[rule] * len(rejected) / (size or 1))))
        for rule, count in answers.items()
        if rule
    }


def strict_rules(by_model: Mapping[str, Mapping[str, Rejections]]) -> tuple[StrictRule, ...]:
    """Those that reject many answers which hold the reference."""
    found = []
    for rule in sorted({rule for each in by_model.values() for rule, counts in each.items() if counts.seen}):
        models = {model: each[rule] for model, each in sorted(by_model.items()) if rule in each}
        total = Rejections(*map(sum, zip(*models.values(), strict=True)))
        if _is_many([total], _SHARE_OF_ALL) or _is_many(models.values(), _SHARE_OF_ONE_MODEL):
            worst = max(models, key=lambda model: models[model].estimated / models[model].answers)
            found.append(StrictRule(rule, total.answers, _rounded(total), worst))
    return tuple(found)


def _rounded(counts: Rejections) -> int:
    """An estimate is good for two digits."""
    if counts.seen == counts.estimated:
        return counts.seen
    return min(counts.answers, round(counts.estimated, 2 - len(str(counts.estimated))))


def _is_many(counts: Iterable[Rejections], share: float) -> bool:
    return any(each.seen >= _FEWEST and each.estimated >= share * each.answers for each in counts)


def _may_be_too_strict(rule: Rule) -> bool:
    checks = [check["type"] for check in rule.definition.checks]
    return rule.basis == "rule" and (bool(rule.definition.extracts) or checks != ["answer"])


def _holds_reference(run: Run, test: Test, default: Scorer) -> bool:
    text = clean(run.output).casefold()
    if not any(expected.strip() and expected.strip().casefold() in text for expected in test.expected):
        return False
    try:
        return default.score(run).content == 1
    except BrokenRuleError:  # it is not known how the board's language writes numbers
        return False


class Opinions(NamedTuple):
    """Runs' own scores, under a rule that does not use them, beside those that the rule gives."""

    runs: Ints  # positions among the model's runs
    theirs: Floats
    ours: Floats
    judged: Mask

    def disagree(self, scale: Interval) -> Mask:
        """A judge's grade, or a score on an inferred scale, must be off by more than half of the scale."""
        low, high = scale
        tolerance = np.where(self.judged | (scale != (0, 1)), 0.5, _ROUNDING)
        return np.abs((self.theirs - low) / (high - low) - self.ours) > tolerance


def opinions_of(snapshot: Snapshot, runs: Sequence[Run], results: Sequence[Result]) -> Opinions:
    checks = {name: rule.definition.checks for name, rule in snapshot.rules.items()}
    unused = {name for name, own in checks.items() if all(check["type"] != "recorded" for check in own)}
    found = [
        at
        for at, run in enumerate(runs)
        if run.score is not None
        and results[at].effective is not None
        and snapshot.tests[run.test].rule in unused
    ]
    return Opinions(
        np.array(found, dtype=np.intp),
        np.array([runs[at].score for at in found], dtype=float),
        np.array([results[at].effective for at in found], dtype=float),
        np.array([snapshot.judged(snapshot.tests[runs[at].test]) for at in found], dtype=bool),
    )


def scale_of(opinions: Iterable[Opinions]) -> Interval:
    """0 to 1, widened to hold all of a board's second opinions."""
    scores = np.concatenate([[0.0, 1.0], *(each.theirs for each in opinions)])
    return float(scores.min()), float(scores.max())


def failed_rules(calibration: Calibration, settings: Settings) -> list[RuleReport]:
    """Those that fail against the labels, by the thresholds that a judge has to meet."""
    trust = settings.judge.trust if settings.judge else Trust()
    return [report for report in calibration.rules if judge_state(report.agreement, trust) == "failed"]
