"""An answer as the judge, and whoever labels it, gets to see it: a text or a whole conversation."""

import json
from typing import Any

from rankpress.model.board import Run
from rankpress.model.conversations import ChatMessage, messages_of
from rankpress.model.judging import Label, Shown
from rankpress.model.results import Quoted, Span
from rankpress.scoring.cleaning import clean, recorded_span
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
