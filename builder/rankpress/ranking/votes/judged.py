"""The judge's votes. It is asked about two answers in both orders, and a contradiction is a tie."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from typing import NamedTuple

from pydantic_core import to_json

from rankpress.model.board import Run
from rankpress.model.digests import digest
from rankpress.model.judging import Judge, Request, Shown, Verdict
from rankpress.model.snapshot import Snapshot
from rankpress.model.votes import Remark, Vote, Votes
from rankpress.scoring.cleaning import technical_status
from rankpress.scoring.scorer import Scorer
from rankpress.scoring.verdict_lookup import shown
from rankpress.verdicts.prompt import pair_request

Pair = tuple[str, str]

_SECOND_SHARE = {"first": 0.0, "tie": 0.5, "second": 1.0}
_TRIED_FIRST = 10  # tests, when looking for a renamed model


class Answer(NamedTuple):
    run: Run
    shown: Shown
    failed: bool


AnswersOf = Callable[[str], Mapping[str, Answer]]  # a model's, by test


def first_answers(runs: Sequence[Run]) -> dict[str, Answer]:
    """By test: the first repeat that did not fail, or else the first. A vote is about that answer."""
    answers: dict[str, Answer] = {}
    for run in runs:
        if run.test not in answers or answers[run.test].failed:
            answer = Answer(run, text := shown(run), technical_status(run, text.text) != "ok")
            if run.test not in answers or not answer.failed:
                answers[run.test] = answer
    return answers


def answers_hash(test: str, a: Shown, b: Shown) -> str:
    """The same in either order. It starts with letters, so that no spreadsheet takes it for a number."""
    return "id" + digest([test, sorted((a.text, b.text))])[:14]


class Meeting(NamedTuple):
    """Two models' answers to one test."""

    vote: Vote  # with a preference only if there are no requests
    texts: tuple[str, str]
    requests: tuple[Request, ...] = ()  # one in each order


def meetings(scorer: Scorer, judge: Judge, pair: Pair, answers_of: AnswersOf) -> Iterator[Meeting]:
    """For each test that both models have run."""
    snapshot, (of_a, of_b) = scorer.snapshot, map(answers_of, pair)
    for name in sorted(of_a.keys() & of_b.keys()):
        a, b = of_a[name], of_b[name]
        vote = Vote(*pair, None, name, answers_hash=answers_hash(name, a.shown, b.shown), judge=judge.title)
        texts = a.shown.text, b.shown.text
        if decided := _without_judge(scorer, a, b):
            yield Meeting(vote._replace(preference=decided[0], remark=decided[1]), texts)
        else:
            orders = (a.shown, b.shown), (b.shown, a.shown)
            requests = tuple(pair_request(snapshot, judge, snapshot.tests[name], pair, *o) for o in orders)
            yield Meeting(vote._replace(length_a=len(texts[0]), length_b=len(texts[1])), texts, requests)


def _without_judge(scorer: Scorer, a: Answer, b: Answer) -> tuple[float, Remark] | None:
    if a.failed or b.failed:
        return (1 + a.failed - b.failed) / 2, "failed"
    if a.shown == b.shown:
        return 0.5, "same"
    a_fails, b_fails = (
        any(step.gate and step.state == "failed" for step in scorer.score(each.run).steps) for each in (a, b)
    )
    return ((1 + a_fails - b_fails) / 2, "gate") if a_fails or b_fails else None


def baseline_pairs(snapshot: Snapshot, models: Collection[str]) -> list[Pair]:
    """Those that the judge has to compare, among the models with runs."""
    baseline = snapshot.settings.baseline
    if not snapshot.settings.judge or baseline is None or baseline not in models:
        return []
    return sorted((min(model, baseline), max(model, baseline)) for model in models if model != baseline)


def compared_pairs(
    snapshot: Snapshot,
    judge: Judge,
    verdicts: Iterable[Verdict],
    models: Collection[str],
    answers_of: AnswersOf,
) -> list[Pair]:
    """The pairs that have verdicts, by today's model ids. A renamed model is known by its answers."""
    stored: dict[Pair, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))  # keys, by test
    for verdict in verdicts:
        if verdict.pair and verdict.test in snapshot.tests:
            stored[verdict.pair][verdict.test].add(verdict.key)
    answers = cache(answers_of)

    def matches(pair: Pair, keys: Mapping[str, set[str]], tests: Collection[str]) -> int:
        a, b = map(answers, pair)
        asked = (
            pair_request(snapshot, judge, snapshot.tests[t], pair, a[t].shown, b[t].shown)
            for t in tests
            if t in a and t in b
        )
        return sum(request.key in keys[request.test] for request in asked)

    pairs = set()
    for old, keys in stored.items():
        if len(kept := set(old).intersection(models)) == 2:
            pairs.add(old)
            continue
        sample = sorted(keys)[:_TRIED_FIRST]
        found = {
            pair: matches(pair, keys, keys)
            for pair in combinations(sorted(models), 2)
            if kept <= set(pair) and matches(pair, keys, sample)
        }
        if found and 2 * max(found.values()) > len(keys):
            pairs.add(max(found, key=found.__getitem__))
    return sorted(pairs)


@dataclass
class JudgedVotes:
    votes: Votes = field(default_factory=Counter)
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # that they rest on
    pending: set[str] = field(default_factory=set)  # the keys of those that the baseline's pairs lack
    waiting: Counter[str] = field(default_factory=Counter)  # by model: its pairs that lack one


def judged_votes(
    snapshot: Snapshot, verdicts: Mapping[str, Verdict], models: Collection[str], answers_of: AnswersOf
) -> JudgedVotes:
    """On the pairs with the baseline, and on any other pair that the judge has been asked about."""
    found = JudgedVotes()
    if not (judge := snapshot.settings.judge):
        return found
    scorer, needed = Scorer(snapshot, verdicts), set(baseline_pairs(snapshot, models))
    for pair in sorted({*needed, *compared_pairs(snapshot, judge, verdicts.values(), models, answers_of)}):
        votes, used = [], dict[str, Verdict]()
        for vote, _, requests in meetings(scorer, judge, pair, answers_of):
            if not (lacking := {request.key for request in requests} - verdicts.keys()):
                both = [verdicts[request.key] for request in requests]
                votes.append(_decided(vote, *both) if both else vote)
                used.update((verdict.key, verdict) for verdict in both)
            elif pair in needed:
                found.pending |= lacking
                found.waiting.update(pair)
        if used or pair in needed:
            found.votes.update(votes)
            found.verdicts |= used
    return found


def _decided(vote: Vote, a_first: Verdict, b_first: Verdict) -> Vote:
    vote = vote._replace(reason=a_first.reason, reason_b=b_first.reason)
    if a_first.fault or b_first.fault:
        return vote._replace(remark="error", errors=to_json([a_first.error, b_first.error]).decode())
    if (share := _SECOND_SHARE[a_first.label]) == 1 - _SECOND_SHARE[b_first.label]:
        return vote._replace(preference=share)
    return vote._replace(preference=0.5, remark="flip")
