"""Metrics over the repeats of a test: their mean, passes (which need full marks), and their majority."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from math import comb, isnan, nan
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from rankpress.model.board import Run, Settings, Test
from rankpress.model.results import Result
from rankpress.model.rules import Extract, Rule
from rankpress.ranking.metrics.metric_types import UNDECIDED, Answers
from rankpress.ranking.statistics import TIE, Floats
from rankpress.scoring.checks import check_class
from rankpress.scoring.checks.base import Answer, Checker, Context, no_judge
from rankpress.scoring.cleaning import clean
from rankpress.scoring.compiled import checks_of
from rankpress.scoring.extraction import extractor

_READING_CHECKS = ("answer", "math", "number")  # these accept one value in many forms
_PLAIN = re.compile(r"-?[1-9][0-9]*|0|[A-Za-z]|")  # two of these are equal only if they are spelled alike
_ANSWER_CHARS = 80  # a longer text is a whole reply, and another that is worded differently may say the same


def mean_score(answers: Answers) -> Floats:
    return answers.means(answers.effective)


def any_passes(k: int, answers: Answers) -> Floats:
    """pass@k: the chance that at least one of k repeats passes (Chen et al. 2021, arXiv:2107.03374)."""
    return 1 - _all_drawn(k, answers, passing=False)


def all_pass(k: int, answers: Answers) -> Floats:
    """pass^k: the chance that all of k repeats pass (Yao et al. 2024, arXiv:2406.12045)."""
    return _all_drawn(k, answers, passing=True)


def _all_drawn(k: int, answers: Answers, passing: bool) -> Floats:
    """The chance that k scored repeats, drawn without replacement, all pass or all fail."""

    @cache
    def chance(some: int, total: int) -> float:
        return comb(some, k) / comb(total, k) if total >= k else nan

    scored = ~np.isnan(answers.effective)
    wanted = scored & ((answers.effective >= 1 - TIE) == passing)
    return np.array(list(map(chance, answers.per_test(wanted).tolist(), answers.per_test(scored).tolist())))


class _Vote(NamedTuple):
    score: float
    text: str = ""  # empty for the right answer, and for no answer
    unread: bool = False  # its answer is not known, so it may equal any other with its score


def winning_score(answers: Answers) -> Floats:
    """Tied answers share it equally. It is undecided where it hangs on answers that cannot be compared."""
    snapshot = answers.snapshot
    tests, settings = snapshot.in_order, snapshot.settings
    ballots = {name: _Ballot(rule, settings) for name, rule in snapshot.rules.items()}
    votes: dict[int, Counter[_Vote]] = defaultdict(Counter)
    scored = zip(answers.positions.tolist(), answers.effective.tolist(), strict=True)
    for (at, score), run, result in zip(scored, answers.runs(), answers.results(), strict=True):
        if not isnan(score) and tests[at].rule:
            votes[at][ballots[tests[at].rule or ""].vote(tests[at], run, result, score)] += 1
    winners = np.full(len(tests), nan)
    for at, own in votes.items():
        groups = _merged(own, partial(_same, ballots[tests[at].rule or ""].checker, tests[at]))
        winner = _winner(groups)
        winners[at] = winner if abs(winner - _winner(_with_unread_joined(groups))) < TIE else UNDECIDED
    return winners


class _Ballot:
    """Reads answers by the rule's own check for values, with its tolerance and locale, or by `answer`."""

    def __init__(self, rule: Rule, settings: Settings) -> None:
        checks = checks_of(rule, settings.classes)
        own = next((check for check in checks if check.type in _READING_CHECKS), None)
        self._extracts = bool(own or rule.definition.extracts) or any(c.type == "choice" for c in checks)
        self._marked = extractor([Extract(final=True)])
        check = own or check_class("answer")(type="answer").with_classes(settings.classes)
        context = Context(Path(), settings.language, (check,), no_judge)
        self.checker = check.prepare(context) if own or not self._extracts else None

    def vote(self, test: Test, run: Run, result: Result, score: float) -> _Vote:
        """The rule has found all right answers equal to the reference, so they are one answer."""
        right = score > 1 - TIE
        if result.status != "ok" or (right and test.expected):
            return _Vote(score)
        if result.extracted is not None or self._extracts:
            return _Vote(score, result.extracted or "")
        reply = clean(run.output)
        text = self._marked(reply, test.prompt).extracted
        if not text and test.expected and self.checker:
            with suppress(Exception):  # as in scoring, one answer must not stop a build
                text = self.checker(Answer(reply, reply, run, test.prompt), test).extracted
        text = text or reply
        if 0 < len(text) <= _ANSWER_CHARS and "\n" not in text:
            return _Vote(score, text)
        return _Vote(score) if right else _Vote(score, text or str(run.repeat), unread=True)


def _winner(groups: Counter[_Vote]) -> float:
    most = max(groups.values())
    return fmean(vote.score for vote, count in groups.items() if count == most)


def _with_unread_joined(groups: Counter[_Vote]) -> Counter[_Vote]:
    """The other extreme: the answers that could not be read all equal the commonest with their score."""
    joined: Counter[_Vote] = Counter()
    for vote, count in sorted(groups.items(), key=lambda item: (item[0].unread, -item[1])):
        alike = (each for each in joined if vote.unread and each.score == vote.score)
        joined[next(alike, vote)] += count
    return joined


def _merged(votes: Counter[_Vote], same: Callable[[str, str], bool]) -> Counter[_Vote]:
    """Each answer joins the first that it equals, shortest first, so the order of repeats decides nothing."""
    if len({vote.score for vote in votes}) == 1 or 2 * max(votes.values()) > votes.total():
        return votes  # no merging can change the winning score
    groups: Counter[_Vote] = Counter()
    for vote in sorted(votes, key=lambda vote: (len(vote.text), vote)):
        rivals = (
            group for group in groups if group.score == vote.score and not (group.unread or vote.unread)
        )
        groups[next((group for group in rivals if same(vote.text, group.text)), vote)] += votes[vote]
    return groups


def _same(checker: Checker | None, test: Test, one: str, other: str) -> bool:
    """`other` is the shorter, and so the better reference: "Lyon or Nice" would accept "Lyon"."""
    if _spelling(one) == _spelling(other):
        return True
    if not (checker and one and other) or (_PLAIN.fullmatch(one) and _PLAIN.fullmatch(other)):
        return False
    for answer, reference in ((one, other), (other, one)):
        with suppress(Exception):  # mostly a RuleError: the check cannot take this text as a reference
            wanted = test._replace(expected=(reference,))
            return checker(Answer(answer, answer), wanted).score == 1
    return False


def _spelling(answer: str) -> str:
    if answer.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.dumps(json.loads(answer), sort_keys=True)
    return "".join(answer.casefold().split()).strip("$*").rstrip(".")
