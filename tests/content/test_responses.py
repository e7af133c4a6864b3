"""Providers' whole responses, as their SDKs dump them."""

import csv
import json
import typing
from io import StringIO

import pytest
from anthropic.types import Message, StopReason
from anthropic.types.beta import BetaContentBlock, BetaStopReason
from google.genai import types as gemini
from openai.types import Completion
from openai.types.chat import ChatCompletion
from openai.types.responses import Response, ResponseOutputItem
from openai.types.responses.response import IncompleteDetails

from rankpress.content.chats import read_chat
from rankpress.model.conversations import final_tool_calls, is_cut_short, is_normal_end

REPLY = "It is 391."


def chat(*messages, end="stop"):
    choices = [
        {"index": at, "finish_reason": end, "message": {"role": "assistant", **message}}
        for at, message in enumerate(messages)
    ]
    usage = {"prompt_tokens": 100, "completion_tokens": 23, "total_tokens": 123}
    return ChatCompletion(
        id="c", object="chat.completion", created=0, model="m", choices=choices, usage=usage
    )


def completion(text):
    choices = [{"index": 0, "finish_reason": "stop", "text": text}]
    return Completion(id="c", object="text_completion", created=0, model="m", choices=choices)


def said(text, **more):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {
        "type": "message",
        "id": "m",
        "role": "assistant",
        "status": "completed",
        "content": content,
        **more,
    }


def response(*items, status="completed", **more):
    fixed = {"id": "r", "object": "response", "created_at": 0, "model": "m", "instructions": "UNPUBLISHED"}
    tools = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    return Response.model_validate({**fixed, **tools, "output": items, "status": status, **more})


def text(words, **more):
    return {"type": "text", "text": words, **more}


def claude(*blocks, end="end_turn"):
    usage = {"input_tokens": 100, "output_tokens": 23}
    return Message(
        id="m", type="message", role="assistant", model="m", content=blocks, stop_reason=end, usage=usage
    )


def generated(*parts, end="STOP"):
    candidate = {"content": {"role": "model", "parts": parts}, "finish_reason": end}
    return gemini.GenerateContentResponse(candidates=[candidate], usage_metadata={"total_token_count": 123})


FOUND = {"type": "web_search_result", "title": "17 x 23", "url": "u", "encrypted_content": "UNPUBLISHED"}
SEARCH = (
    {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "17 * 23"}},
    {"type": "web_search_tool_result", "tool_use_id": "s", "content": [FOUND]},
)
CITED = {
    "type": "web_search_result_location",
    "cited_text": "c",
    "encrypted_index": "UNPUBLISHED",
    "url": "u",
}
THOUGHT = {"type": "reasoning", "id": "t", "summary": [], "encrypted_content": "UNPUBLISHED"}
LOOKUP = {
    "type": "web_search_call",
    "id": "w",
    "status": "completed",
    "action": {"type": "search", "query": "q"},
}
ANSWERED = {
    "chat": chat({"content": REPLY}),
    "spoken": chat({"audio": {"id": "a", "data": "UNPUBLISHED", "expires_at": 0, "transcript": REPLY}}),
    "completion": completion(REPLY),
    "responses": response(THOUGHT, said("Maybe 5.", phase="commentary"), said(REPLY)),
    "responses with a search": response(said("I will look."), LOOKUP, said(REPLY)),
    "anthropic": claude(
        {"type": "thinking", "thinking": "Is it 5?", "signature": "UNPUBLISHED"}, text(REPLY)
    ),
    "anthropic with a search": claude(
        text("I will look."), *SEARCH, text("It is "), text("391", citations=[CITED]), text(".")
    ),
    "gemini": generated({"text": "Is it 5?", "thought": True}, {"text": "It is "}, {"text": "391."}),
    "gemini with code": generated(
        {"executable_code": {"code": "print(17 * 23)", "language": "PYTHON"}},
        {"code_execution_result": {"outcome": "OUTCOME_OK", "output": "5"}},
        {"text": REPLY, "thought_signature": b"UNPUBLISHED"},
    ),
}
DUMPS = {
    "whole": lambda value: value.model_dump(mode="json"),
    "as sent": lambda value: value.model_dump(mode="json", by_alias=True, exclude_none=True),
    "JSON text": lambda value: value.model_dump_json(indent=2),
    "Python text": lambda value: repr(value.model_dump(mode="json")),
}


def read(board, output, **more):
    if hasattr(output, "model_dump"):
        output = output.model_dump(mode="json")
    return board({"runs/r.jsonl": json.dumps({"model": "m", "test": "t", "output": output, **more})})


def runs(board, output, **more):
    content = read(board, output, **more)
    assert content.problems == []
    return content.runs["m"].load()


@pytest.mark.parametrize("dump", DUMPS)
@pytest.mark.parametrize("kind", ANSWERED)
def test_only_the_reply_is_the_answer(board, kind, dump):
    [run] = runs(board, DUMPS[dump](ANSWERED[kind]))
    assert (run.output, run.status, run.done_reason) == (REPLY, "ok", None)
    assert "UNPUBLISHED" not in run.messages


@pytest.mark.parametrize(
    "output",
    [
        {"message": {"role": "assistant", "content": REPLY}, "done": True, "eval_count": 3},
        {"response": REPLY, "done": True, "done_reason": "stop", "eval_count": 3},
        {
            "output": {"message": {"role": "assistant", "content": [{"text": REPLY}]}},
            "stopReason": "end_turn",
        },
        {"type": "ai", "content": REPLY, "response_metadata": {"finish_reason": "stop"}},
        {
            "id": "i",
            "status": "completed",
            "steps": [
                {"type": "thought", "signature": "s"},
                {"type": "model_output", "content": [text(REPLY)]},
            ],
            "usage": {"total_tokens": 123},
        },
        ANSWERED["anthropic with a search"].model_dump()["content"],
        ANSWERED["responses with a search"].model_dump()["output"],
        ANSWERED["gemini"].model_dump(mode="json")["candidates"][0],
        claude(text(REPLY)).model_dump() | {"content": [{"type": "of_next_year", "n": 5}, text(REPLY)]},
    ],
    ids=range(9),
)
def test_other_providers_and_parts_of_a_response(board, output):
    assert [run.output for run in runs(board, output)] == [REPLY]


def test_a_response_in_a_csv_cell(board):
    table = StringIO()
    csv.writer(table).writerows([("model", "test", "output"), ("m", "t", ANSWERED["chat"].model_dump_json())])
    assert board({"runs/r.csv": table.getvalue()}).runs["m"].load()[0].output == REPLY


def test_each_choice_is_a_repeat(board):
    two = chat({"content": "391"}, {"content": "5"})
    two.choices[1].finish_reason = "length"
    assert [(run.repeat, run.output, run.done_reason) for run in runs(board, two, cost=2)] == [
        (1, "391", None),
        (2, "5", "length"),
    ]


@pytest.mark.parametrize(
    ("output", "status", "done_reason"),
    [
        (response(said("3"), status="incomplete", incomplete_details={"reason": "steered"}), "ok", "steered"),
        (response(said("3"), status="incomplete"), "ok", "incomplete"),
        (response(status="failed", error={"code": "server_error", "message": "No."}), "api_error", "failed"),
        (claude(text("3"), end="schema_enforcement_failed"), "ok", "schema_enforcement_failed"),
        (generated({"text": "3"}, end="MODEL_ARMOR"), "ok", "MODEL_ARMOR"),
        (gemini.GenerateContentResponse(prompt_feedback={"block_reason": "JAILBREAK"}), "ok", "JAILBREAK"),
        (
            {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}},
            "api_error",
            None,
        ),
    ],
)
def test_a_response_that_did_not_finish(board, output, status, done_reason):
    [run] = runs(board, output)
    assert (run.status, run.done_reason) == (status, done_reason)


def test_every_finish_reason_of_the_sdks_is_known():
    incomplete, _ = typing.get_args(IncompleteDetails.model_fields["reason"].annotation)
    reasons = {
        reason for kind in (StopReason, BetaStopReason, incomplete) for reason in typing.get_args(kind)
    }
    reasons |= {reason.value for reason in (*gemini.FinishReason, *gemini.BlockedReason)}
    normal = {"end_turn", "stop_sequence", "tool_use", "STOP", "FINISH_REASON_UNSPECIFIED"}
    assert set(filter(is_normal_end, reasons)) == normal
    assert set(filter(is_cut_short, reasons)) == reasons - normal


def test_every_block_of_the_sdks_is_known():
    unions = (typing.get_args(each)[0] for each in (BetaContentBlock, ResponseOutputItem))
    types = {
        typing.get_args(kind.model_fields["type"].annotation)[0]
        for each in unions
        for kind in typing.get_args(each)
    }
    for kind in types - {"message", "text"}:
        block = {"type": kind, "id": "1", "encrypted_content": "UNPUBLISHED"}
        messages = read_chat([{"role": "assistant", "content": [block]}], strict=True)
        assert not any(each["content"] for each in messages), kind


@pytest.mark.parametrize(
    "output",
    [
        chat({"tool_calls": [{"type": "custom", "id": "1", "custom": {"name": "sql", "input": "select 1"}}]}),
        response({"type": "custom_tool_call", "call_id": "1", "name": "sql", "input": "select 1"}),
    ],
)
def test_a_custom_tool_call_keeps_its_name_and_input(board, output):
    [run] = runs(board, output, messages=[{"role": "user", "content": "Ask."}])
    assert final_tool_calls(run.messages) == [{"name": "sql", "arguments": "select 1"}]


def test_the_result_of_a_server_tool_is_not_the_answer(board):
    message = claude(*SEARCH, text("I could not find it.")).model_dump()
    [run] = (
        board({"runs/r.jsonl": json.dumps({"model": "m", "test": "t", "messages": [message]})})
        .runs["m"]
        .load()
    )
    assert run.output == "I could not find it."
    assert [each["role"] for each in json.loads(run.messages)] == ["assistant", "tool", "assistant"]


@pytest.mark.parametrize(
    "output",
    [
        {"generations": [{"words": REPLY}], "usage": {"total_tokens": 123}},
        {"object": "chat.completion.chunk", "choices": [{"delta": {"content": "3"}, "finish_reason": None}]},
        json.dumps({"words": REPLY, "finish_reason": "stop", "usage": {"total_tokens": 123}}),
        repr(ANSWERED["chat"]),
        repr(ANSWERED["anthropic"]),
        str(ANSWERED["gemini"]),
        claude(text(REPLY)).model_dump() | {"content": [{"type": "of_next_year", "words": REPLY}]},
    ],
    ids=range(7),
)
def test_an_unknown_form_is_an_error(board, output):
    [problem] = read(board, output).problems
    assert (problem.place.line, "not known" in problem.fix) == (1, True)


@pytest.mark.parametrize(
    "answer",
    [
        {"choices": ["a", "b"], "usage": "Take one a day."},
        {"output": [1, 2], "status": "done"},
        {"candidates": [{"name": "Ada"}]},
        [{"type": "phone_call", "text": "Hello"}],
        [{"type": "tool_use", "name": "add", "input": {}}],
        '{"input_tokens": 5}',
    ],
)
def test_an_answer_that_is_json_stays_as_it_is(board, answer):
    [run] = runs(board, answer)
    assert run.output == (answer if isinstance(answer, str) else json.dumps(answer))
