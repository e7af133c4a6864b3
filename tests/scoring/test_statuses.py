import json

import pytest

from rankpress.model.board import Run, Settings
from rankpress.model.rules import Definition, Rule
from rankpress.model.snapshot import Snapshot
from rankpress.scoring.cleaning import answer_span, clean
from rankpress.scoring.scorer import Scorer
from tests.support import a_test


def score(run, rule="rule"):
    rules = {"rule": Rule("rule", Definition(checks=({"type": "number"},)), {})}
    tests = {"t": a_test(expected="7", rule=rule)}
    return Scorer(Snapshot(Settings(title="Board"), tests, rules)).score(run)


@pytest.mark.parametrize(
    ("output", "cleaned"),
    [
        ("<think>a</think>\n\nb", "b"),
        ("<THINKING>a</THINKING>b", "b"),
        ("a <think>b</think>c<think>d</think> e", "a c e"),
        ("a</think>b", "b"),
        ("[THINK]a[/THINK]b", "b"),
        ("I [think] so", "I [think] so"),
        ("a<think>b", "a"),
        ("<think>a<think>b</think>c</think>d", "d"),
        ("\ufeff\u2003\u200b a\n b\u00a0", "a\n b"),
        ("<thinker>a</thinker>", "<thinker>a</thinker>"),
        (
            "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>b<|return|>",
            "b",
        ),
        ("<|channel|>final <|constrain|>json<|message|>{}", "{}"),
        ("<|start|>assistant<|channel|>analysis<|message|>It is 7", ""),
        ("analysisWe need 7.assistantfinal**8**", "**8**"),
        ("analysisWe need 7", ""),
        ("analysis of variance", "analysis of variance"),
        ("analysisResult = 7", "analysisResult = 7"),
        (
            "analysisWe call.assistantcommentary to=functions.f json{}",
            "assistantcommentary to=functions.f json{}",
        ),
        ("<reasoning>a</reasoning>\n<answer>b</answer>", "<answer>b</answer>"),
        ("<answer>b</answer><reasoning>a</reasoning>", "<answer>b</answer>"),
        ("Sure.\n<thought>a", "Sure."),
        ("a</thought>b", "b"),
        ("<case><reasoning>a</reasoning></case>", "<case><reasoning>a</reasoning></case>"),
        ('{"a": "<thought>b</thought>"}', '{"a": "<thought>b</thought>"}'),
        ("Use a <reasoning> element.", "Use a <reasoning> element."),
        ("<seed:think>a</seed:think>b<seed:eos>", "b"),
        ("◁think▷a◁/think▷b", "b"),
        ("<|channel>thought\na<channel|>b<turn|>", "b"),
        ("<|begin_of_thought|>a<|end_of_thought|><|begin_of_solution|>b<|end_of_solution|>", "b"),
        ("<|START_THINKING|>a<|END_THINKING|><|START_RESPONSE|>b<|END_RESPONSE|>", "b"),
        ("b<|im_end|>\n<|im_start|>user\n<think>a</think>c", "b"),
        ("<pad> b</s><pad>", "b"),
        ("<s> b</s>", "b"),
        ("<s>a</s> b", "<s>a</s> b"),
        ('<p><s n="1">a</s><pad>1</pad></p>', '<p><s n="1">a</s><pad>1</pad></p>'),
        ("GPT-2 ends with `<|endoftext|>`.", "GPT-2 ends with `<|endoftext|>`."),
        ("<|eot_id|>", ""),
    ],
)
def test_cleaning(output, cleaned):
    assert clean(output) == cleaned
    start, end = answer_span(output)
    assert clean(output[start:end]) == cleaned == output[start:end] or "<think>" in output[start:end]


def test_the_span_of_an_answer_runs_over_reasoning_inside_it():
    assert answer_span("<think>a</think> b<think>c</think>d <|im_end|>") == (17, 35)


def test_a_run_that_ends_in_tool_calls_is_not_empty():
    call = {"id": "1", "type": "function", "function": {"name": "add", "arguments": "{}"}}
    messages = json.dumps([{"role": "assistant", "content": None, "tool_calls": [call]}])
    assert score(Run("t", messages=messages, done_reason="tool_calls")).status == "ok"
    assert score(Run("t", messages='[{"role": "assistant", "content": ""}]')).status == "empty_output"


@pytest.mark.parametrize(
    "done_reason",
    [
        *(None, "", "stop", "STOP", "end_turn", "stop_sequence", "eos_token", "tool_calls", "tool-calls"),
        *("tool_use", "TOOL_CALL", "FINISH", "REASON_STOP", "REASON_TOOL_CALLS", "FinishReason.STOP"),
    ],
)
def test_a_normal_end_is_scored(done_reason):
    result = score(Run("t", output="7", done_reason=done_reason))
    assert (result.status, result.outcome, result.content, result.effective) == ("ok", "scored", 1, 1)


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"output": "7", "status": "timeout"}, "timeout"),
        ({"output": "", "status": "api_error", "done_reason": "length"}, "api_error"),
        ({"output": "7", "status": "non_success_return_code"}, "non_success_return_code"),
        ({"output": "<think>7</think> \u200b"}, "empty_output"),
        ({"output": "<think>7", "done_reason": "length"}, "empty_output"),
        ({"output": "7", "done_reason": "length"}, "done_reason_length"),
        ({"output": "7", "done_reason": "MAX_TOKENS"}, "done_reason_max_tokens"),
        ({"output": "7", "done_reason": "REASON_MAX_LEN"}, "done_reason_reason_max_len"),
    ],
)
def test_a_failed_run_has_no_content_score_and_counts_as_0(fields, status):
    result = score(Run("t", **fields))
    assert (result.status, result.outcome, result.content, result.effective) == (status, "failed", None, 0)


def test_no_rule_comes_before_a_failure():
    result = score(Run("t", status="timeout"), rule=None)
    assert (result.status, result.outcome, result.effective) == ("timeout", "no_rule", None)
