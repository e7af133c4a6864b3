"""An answer as the judge and its labellers see it, and the judge's verdicts on it as one finding."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from rankpress.model.board import Run, Test
from rankpress.model.conversations import ChatMessage, messages_of
from rankpress.model.judge_errors import is_refusal
from rankpress.model.judging import Judge, Label, Shown, Verdict
from rankpress.model.messages import because
from rankpress.model.results import Quoted, Span
from rankpress.model.snapshot import Snapshot
from rankpress.scoring.checks.base import Finding, RuleError
from rankpress.scoring.cleaning import clean, recorded_span
from rankpress.verdicts.prompt import grading_request, rubric_name
from rankpress.verdicts.replies import locate, locate_part


def shown(run: Run) -> Shown:
    """Messages that hold only a prompt and one reply are a plain answer, and share its verdicts."""
    text, messages = clean(run.output), messages_of(run.messages)
    replies = [message for message in messages if message["role"] not in ("system", "developer", "user")]
    if len(replies) < 2 and not any(message.get("tool_calls") for message in replies):
        return Shown(text)
    turns = list(map(_turn, messages))
    said = [turn.get("content", "") for turn in turns if turn["role"] == "assistant"]
    if text and text not in said:  # an output that was given beside the messages
        turns.append({"role": "assistant", "content": text})
    lines = ",\n".join(json.dumps(turn, ensure_ascii=False) for turn in turns)
    return Shown(f"[{lines}]", conversation=True)


def run_of(label: Label) -> Run:
    return Run(label.test, output=label.output, messages=label.messages)


def subject(run: Run) -> tuple[str, str]:
    """What a label is about. Runs with the same subject share their labels."""
    return run.test, shown(run).text


def place_of_quote(quote: str, run: Run, seen: Shown) -> Quoted | None:
    """Within what the judge saw. In a conversation, in the latest of the model's own turns that has it."""
    text = clean(run.output)
    start, end = (0, len(text)) if seen.conversation else locate_part(seen.text, text) or (0, 0)
    if span := locate(quote, text[start:end]):
        return Quoted(*recorded_span(run.output, (start + span[0], start + span[1])))
    messages = messages_of(run.messages) if seen.conversation else []
    for turn, message in reversed(list(enumerate(messages))):
        if message["role"] != "assistant":
            continue
        if span := _in_reply(quote, message["content"]):
            return Quoted(*span, turn)
        for call, each in enumerate(message.get("tool_calls", ())):
            if span := locate(quote, each["function"]["arguments"]):
                return Quoted(*span, turn, call)
    return None


def _in_reply(quote: str, reply: str) -> Span | None:
    span = locate(quote, clean(reply))
    return span and recorded_span(reply, span)


def _turn(message: ChatMessage) -> dict[str, Any]:
    """Without reasoning, and without the ids of calls, which can give the provider away."""
    content = clean(message["content"]) if message["role"] == "assistant" else message["content"]
    calls = [call["function"] for call in message.get("tool_calls", ())]
    return {"role": message["role"]} | {
        name: value for name, value in (("content", content), ("tool_calls", calls)) if value
    }


def agreed_labels(labels: Iterable[Label]) -> dict[tuple[str, str], Label]:
    """One label for each test and answer: people before models, then the majority. A tie is none.

    Whoever said the same twice, such as with another note, has one vote.
    """
    given: dict[tuple[str, str], list[Label]] = defaultdict(list)
    for label in labels:
        others = given[subject(run_of(label))]
        if not any((label.by, label.kind, label.correct) == (o.by, o.kind, o.correct) for o in others):
            others.append(label)
    agreed = {}
    for answer, all_labels in given.items():
        votes = [label for label in all_labels if label.kind == "person"] or all_labels
        right = [label for label in votes if label.correct]
        wrong = [label for label in votes if not label.correct]
        if len(right) != len(wrong):
            agreed[answer] = max(right, wrong, key=len)[0]
    return agreed


class VerdictLookup:
    def __init__(self, snapshot: Snapshot, verdicts: Mapping[str, Verdict], judge: Judge | None) -> None:
        self.verdicts = verdicts
        self._snapshot = snapshot
        self._judge = judge or snapshot.settings.judge
        self._settling = agreed_labels(label for label in snapshot.labels if label.kind == "person")

    def ask(self, test: Test, rubric: str | None, part: str, run: Run) -> Finding:
        """The judge gets `part` if the rule narrowed the answer to it, and else all of the answer."""
        settings = self._snapshot.settings.judge
        if settings is None or self._judge is None:
            raise RuleError("the board has no judge.", "Name its model under judge in board.yml.")
        name = rubric_name(self._snapshot, test, rubric)
        whole = shown(run)
        answer = whole if whole.conversation and part == clean(run.output) else Shown(part)
        requests = tuple(
            grading_request(self._snapshot, self._judge, test, name, answer, repetition + 1)
            for repetition in range(settings.critical_repeats if test.critical else 1)
        )
        found = [self.verdicts[request.key] for request in requests if request.key in self.verdicts]
        if len(found) < len(requests):
            finding = Finding(0, because("judge.pending"), outcome="pending")
        elif usable := [verdict for verdict in found if not verdict.fault]:
            finding = _of_usable(usable, len(found))
        elif label := self._settling.get((test.id, whole.text)):
            finding = Finding(float(label.correct), because("judge.settled", by=label.by))
        else:
            finding = _of_faulty(found)
        places = (place_of_quote(quote, run, answer) for quote in {each.quote for each in found} if quote)
        return finding._replace(
            requests=requests,
            verdicts=tuple(verdict.key for verdict in found),
            quoted=tuple(sorted(filter(None, places), key=str)),
        )


def _of_usable(usable: Sequence[Verdict], asked: int) -> Finding:
    first, score = usable[0], fmean(verdict.score or 0 for verdict in usable)
    labels = ", ".join(verdict.label for verdict in usable)
    if len(usable) < asked:
        counts = {"usable": len(usable), "asked": asked}
        return Finding(score, because("judge.some_unusable", **counts, labels=labels, reason=first.reason))
    if any(verdict.label != first.label for verdict in usable):
        return Finding(score, because("judge.split", labels=labels, reason=first.reason))
    return Finding(score, because("judge.verdict", label=first.label, reason=first.reason))


def _of_faulty(found: Sequence[Verdict]) -> Finding:
    if any(map(is_refusal, found)):
        return Finding(0, because("judge.refused"), outcome="judge_error", refused=True)
    odd = next((verdict for verdict in found if verdict.fault == "anomaly"), None)
    if odd and odd.error:
        return Finding(0, because("judge.misquoted"), outcome="anomaly")
    if odd:
        return Finding(0, because("judge.anomaly", label=odd.label, score=odd.score), outcome="anomaly")
    return Finding(0, because("judge.error"), outcome="judge_error")
