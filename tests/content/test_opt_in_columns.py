"""A board from version 0.1 publishes `score` and `messages` only once its owner has said so."""

import json
from pathlib import Path

import pytest

from tests.support import ROOT

CHAT = [{"role": "system", "content": "Secret."}, {"role": "user", "content": "Hello."}]


@pytest.fixture(autouse=True)
def first_build(board):
    first = Path("builds/b/1/build.json")
    first.parent.mkdir(parents=True)
    first.write_bytes((ROOT / "tests/faults/format-1/old/1/build.json").read_bytes())


@pytest.mark.parametrize(
    ("settings", "read", "asked"),
    [
        ("", (True, True), ["messages", "score", "messages"]),
        ("rule: tool_calls", (True, True), ["messages", "score"]),
        ("rule: recorded", (True, True), ["messages", "messages"]),
        ("columns: {runs: {score: score, messages: messages}}", (True, True), ["messages"]),
        ("columns: {runs: {score: none, messages: none}, tests: {messages: none}}", (False, False), []),
    ],
)
def test_columns_that_were_ignored_need_a_setting(board, settings, read, asked):
    run = {"model": "m", "test": "t", "output": "x", "score": 1, "messages": CHAT}
    content = board(
        {
            "board.yml": f"title: B\n{settings}",
            "tests/u.jsonl": json.dumps({"id": "u", "messages": CHAT}),
            "runs/r.jsonl": json.dumps({"model": "n", "test": "t", "output": "x"}) + "\n" + json.dumps(run),
        }
    )
    [kept] = content.runs["m"].load()
    assert (kept.score is not None, kept.messages is not None) == read
    assert [problem.what.split()[-1].rstrip(".") for problem in content.problems] == asked


def test_a_board_without_them_needs_none(board):
    assert board({"runs/r.csv": "model,test,output\nm,t,x\n"}).problems == []
