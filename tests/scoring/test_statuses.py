import pytest

from rankpress.model.board import Run, Settings, Test
from rankpress.model.rules import Definition, Rule
from rankpress.model.snapshot import Snapshot
from rankpress.scoring.cleaning import clean
from rankpress.scoring.scorer import Scorer


def score(run, rule="rule"):
    rules = {"rule": Rule("rule", Definition(checks=({"type": "number"},)), {})}
    tests = {"t": Test(id="t", expected="7", rule=rule)}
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
    ],
)
def test_cleaning(output, cleaned):
    assert clean(output) == cleaned


@pytest.mark.parametrize("done_reason", [None, "", "stop", "STOP", "end_turn", "stop_sequence", "eos_token"])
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
    ],
)
def test_a_failed_run_has_no_content_score_and_counts_as_0(fields, status):
    result = score(Run("t", **fields))
    assert (result.status, result.outcome, result.content, result.effective) == (status, "failed", None, 0)


def test_no_rule_comes_before_a_failure():
    result = score(Run("t", status="timeout"), rule=None)
    assert (result.status, result.outcome, result.effective) == ("timeout", "no_rule", None)
