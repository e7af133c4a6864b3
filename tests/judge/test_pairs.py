"""`judge --pair`: gates decide, and preferences follow a model that is renamed."""

import json

from rankpress.record.history import open_history
from tests.judge.server import answers_in

RULE = {
    "checks": [{"type": "xml"}],
    "examples": [{"output": "<a/>", "score": 1}, {"output": "<a>", "score": 0}],
}
RUNS = {
    "a": {"one": "<good>", "both": "<a>", "valid": "<good/>"},
    "b": {"one": "<bad/>", "both": "<b>", "valid": "<bad/>"},
    "c": {"one": "<c/>", "both": "<c/>", "valid": "<c/>"},
}


def compared(site, server):
    tests = [{"id": test, "prompt": "Write XML."} for test in RUNS["a"]]
    site.board(tests=tests, runs=RUNS, rules={"r": RULE}, rule="r", judge=server.settings())
    server.decide = lambda body: json.dumps(
        {"reason": "So.", "label": "first" if "good" in answers_in(body)[0] else "second"}
    )
    site.run("judge", "b", "--pair", "a", "b")
    site.record()
    return open_history("b")[-1].votes


def test_an_answer_that_fails_a_gate_loses_without_a_call(site, server):
    assert {vote.test: vote.preference for vote in compared(site, server)} == {
        "one": 1,
        "both": 0.5,
        "valid": 0,
    }
    assert len(server.calls) == 2


def test_preferences_follow_renamed_models_and_go_with_a_removed_one(site, server):
    compared(site, server)
    site.board(runs={"z": RUNS["a"], "y": RUNS["b"], "c": RUNS["c"]})
    site.record()
    assert ("y", "z", 1, "valid") in [vote[:4] for vote in open_history("b")[-1].votes]
    site.board(runs={"y": RUNS["b"], "c": RUNS["c"]})
    site.record()
    assert not open_history("b")[-1].votes
    site.run("verify")
