"""The score of the answer that a test's repeats give most often."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import isnan, nan
from pathlib import Path
from statistics import fmean
from typing import NoReturn

import numpy as np

from rankpress.model.board import Test
from rankpress.model.rules import Rule
from rankpress.ranking.metrics.metric_types import Answers
from rankpress.ranking.statistics import TIE, Floats
from rankpress.scoring.checks.base import Answer, Checker, Context, RuleError
from rankpress.scoring.compiled import checks_of

_Vote = tuple[float, str]  # a score, and the answer if that is wrong
_READING_CHECKS = ("answer", "math", "number")  # these accept one value in many forms
_PLAIN = re.compile(r"-?[1-9][0-9]*|0|[A-Za-z]|")  # two of these are equal only if they are spelled alike


def winning_score(answers: Answers) -> Floats:
    """Tied answers share it equally.

    The rule has found all right answers equal to the reference, so they are one answer. Wrong ones are
    compared with each other. Those without an extracted text, failed runs included, are one answer too.
    """
    snapshot = answers.snapshot
    tests = snapshot.in_order
    votes: dict[int, Counter[_Vote]] = defaultdict(Counter)
    scored = zip(answers.positions.tolist(), answers.effective.tolist(), answers.results(), strict=True)
    for at, score, result in scored:
        if not isnan(score):
            # Without a reference, right answers differ as much as wrong ones, so only scores can vote.
            text = result.extracted if score < 1 - TIE and tests[at].expected else None
            votes[at][score, text or ""] += 1
    checkers = {name: _checker(rule, snapshot.settings.language) for name, rule in snapshot.rules.items()}
    winners = np.full(len(tests), nan)
    for at, own in votes.items():
        groups = _merged(own, partial(_same, checkers.get(tests[at].rule or ""), tests[at]))
        most = max(groups.values())
        winners[at] = fmean(score for (score, _), count in groups.items() if count == most)
    return winners


def _merged(votes: Counter[_Vote], same: Callable[[str, str], bool]) -> Counter[_Vote]:
    """Each answer joins the first that it equals, shortest first, so the order of repeats decides nothing."""
    if len({score for score, _ in votes}) == 1 or 2 * max(votes.values()) > votes.total():
        return votes  # no merging can change the winning score
    groups: Counter[_Vote] = Counter()
    for score, text in sorted(votes, key=lambda vote: (len(vote[1]), vote)):
        equal = (group for group in groups if group[0] == score and same(text, group[1]))
        groups[next(equal, (score, text))] += votes[score, text]
    return groups


def _same(checker: Checker | None, test: Test, one: str, other: str) -> bool:
    """`other` is the shorter, and so the better reference: "Lyon or Nice" would accept "Lyon"."""
    if _spelling(one) == _spelling(other):
        return True
    if not (checker and one and other) or (_PLAIN.fullmatch(one) and _PLAIN.fullmatch(other)):
        return False
    for answer, reference in ((one, other), (other, one)):
        with suppress(RuleError):  # the check cannot take this text as a reference
            wanted = test._replace(expected=(reference,))
            return checker(Answer(answer, answer), wanted).score == 1
    return False


def _spelling(answer: str) -> str:
    if answer.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.dumps(json.loads(answer), sort_keys=True)
    return "".join(answer.casefold().split()).strip("$*").rstrip(".")


def _checker(rule: Rule, language: str) -> Checker | None:
    """The rule's own check for values, with its tolerance and locale."""
    for check in checks_of(rule):
        if check.type in _READING_CHECKS:
            return check.prepare(Context(Path(), language, (check,), _no_judge))
    return None


def _no_judge(*_: object) -> NoReturn:
    raise NotImplementedError
