"""Runs: which of them count, their scores and conversations, and the columns that say that one failed."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest

from rankpress.content.board_folder import read_board
from rankpress.content.chats import read_chat
from rankpress.content.runs import runs_file
from rankpress.content.runs.rows import file_rows
from rankpress.model.conversations import final_tool_calls, transcript
from rankpress.model.problems import ContentError
from rankpress.runtime.cache import Cache


def runs_of(board, *rows, files=None):
    lines = "".join(json.dumps({"model": "m", "test": "t"} | row) + "\n" for row in rows)
    content = board({"runs/r.jsonl": lines} | (files or {}))
    if content.problems:
        raise ContentError(*content.problems)
    return content.runs["m"].load()


@pytest.mark.parametrize(
    ("history", "counting"),
    [
        ("1@01 2@01 3@01 4@01! 4@02", "1@01 2@01 3@01 4@02"),
        ("1@01 2@02 3@03 4@04", "1@01 2@02 3@03 4@04"),
        ("1@01 2@01 3@01 1@02", "1@02"),
        ("1@01 2@02 3@03 4@04 1@05", "1@05"),
        ("1@01T09:00 2@01T09:20 1@01T09:30", "1@01T09:30"),
        ("1@01! 2@01 3@01 1@02T10:00 2@02T10:01", "1@02T10:00 2@02T10:01"),
        ("1@01 2@01 3@02T10:00 1@02T10:01 2@02T10:02", "1@02T10:01 2@02T10:02 3@02T10:00"),
        ("1@01! 2@01 1@02 2@30", "2@30"),
        ("1@01! 2@01 1@02! 1@03", "1@03 2@01"),
        ("1@01 2@01 2@02!", "2@02!"),
    ],
)
def test_a_retry_keeps_the_other_repeats_and_a_rerun_does_not(board, history, counting):
    """Each run is REPEAT@DAY, with ! if it failed."""
    rows = [
        {"repeat": run[0], "date": f"2025-01-{run[2:].rstrip('!')}", "output": run, "timed_out": "!" in run}
        for run in history.split()
    ]
    assert [run.output for run in runs_of(board, *rows)] == counting.split()


@pytest.mark.parametrize(
    "failure", [{"output": " "}, {"output": "x", "done_reason": "length"}, {"error": "500"}]
)
def test_every_kind_of_failure_can_be_retried(board, failure):
    rows = [{"output": "a"}, {"repeat": 2} | failure, {"repeat": 2, "output": "b", "date": "2025-01-01"}]
    spool = board({"runs/r.json": json.dumps([{"model": "m", "test": "t"} | row for row in rows])}).runs["m"]
    assert ([run.output for run in spool.load()], spool.superseded) == (["a", "b"], 1)


@pytest.mark.parametrize(
    ("name", "text"), [("a.csv", ""), ("a.csv", "model,test,output\n"), ("a.json", "[]")]
)
def test_an_emptied_file_is_an_error(board, name, text):
    [problem] = board({f"runs/{name}": text}).problems
    assert (problem.what, "delete its file" in problem.fix) == ("this file has no runs.", True)


@pytest.mark.parametrize(
    ("cells", "status", "reason"),
    [
        ({"finish_reason": "length"}, "ok", "length"),
        ({"Stop Reason": "max_tokens"}, "ok", "max_tokens"),
        ({"choices[0].finish_reason": "length"}, "ok", "length"),
        ({"finish_reason": "stop", "stop_reason": "</s>"}, "ok", "stop"),  # vLLM
        ({"truncated": True}, "ok", "length"),
        ({"truncated": False, "error_message": None}, "ok", None),
        ({"exception": "RateLimitError"}, "api_error", None),
        ({"status_code": 500}, "non_success_return_code", None),
        ({"error": "AssertionError", "exit_code": 1, "score": 0}, "ok", None),
        ({"error": "RateLimitError", "score": 0}, "api_error", None),
    ],
)
def test_the_usual_names_of_the_status_columns(board, cells, status, reason):
    [run] = runs_of(board, {"output": "x"} | cells)
    assert (run.status, run.done_reason) == (status, reason)


def test_a_column_can_be_left_unread(board):
    settings = {"board.yml": "title: B\ncolumns: {runs: {error: none, finish_reason: none}}"}
    [run] = runs_of(board, {"output": "x", "error": "wrong", "stop_reason": "submitted"}, files=settings)
    assert (run.status, run.done_reason) == ("ok", None)


RECORDED = {"board.yml": "title: B\nrule: recorded"}


@pytest.mark.parametrize(
    ("cell", "score"), [(True, 1), ("FALSE", 0), ("0,5", 0.5), ("25%", 0.25), ("pass", 1)]
)
def test_a_recorded_score_needs_no_output(board, cell, score):
    assert runs_of(board, {"score": cell}, files=RECORDED)[0].score == score


@pytest.mark.parametrize(
    ("row", "settings", "message"),
    [
        ({"output": "x"}, RECORDED, "neither a score nor a failure"),
        ({"score": "A+"}, RECORDED, "cannot be read"),
        ({"score": 7}, RECORDED, "outside the rule's scale"),
        ({"score": 1}, {"board.yml": "title: B\nrule: text"}, "has no output"),
        (
            {"messages": [{"role": "user", "content": "Q"}]},
            {"board.yml": "title: B\nrule: text"},
            "no output",
        ),
    ],
)
def test_a_run_that_its_rule_cannot_score(board, row, settings, message):
    with pytest.raises(ContentError, match=f"r.jsonl:2: .*{message}"):
        runs_of(board, {"repeat": 2, "status": "timeout"}, row, files=settings)


def test_columns_of_the_same_name_and_another_kind_are_not_read(board):
    [run] = runs_of(board, {"output": "x", "score": {"fluency": 3}, "messages": 12})
    assert (run.score, run.messages) == (None, None)


def test_a_list_of_texts_is_repeats_and_a_list_of_objects_one_answer(board):
    runs = runs_of(board, {"output": ["a", None, 7], "score": [1, 0, True], "output_tokens": 10})
    assert [(run.repeat, run.output, run.score) for run in runs] == [(1, "a", 1), (2, "", 0), (3, "7", 1)]
    assert sum(run.output_tokens for run in runs) == 10
    calls = [{"add": {"n": 2, "s": "2", "none": None}}]
    assert [json.loads(run.output) for run in runs_of(board, {"output": calls})] == [calls]


CALL = {"id": "c", "type": "function", "function": {"name": "add", "arguments": '{"n": 2}'}}
OPENAI = [
    {"role": "user", "content": "Add."},
    {"role": "assistant", "content": "", "tool_calls": [CALL]},
    {"role": "tool", "content": "4", "tool_call_id": "c"},
    {"role": "assistant", "content": "Four."},
]
ANTHROPIC = [
    {"role": "user", "content": [{"type": "text", "text": "Add."}]},
    {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "add", "input": {"n": 2}}]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": "4"}]},
    {"role": "assistant", "content": "Four.", "account": "not published"},
]
RESPONSES = [
    OPENAI[0],
    {"type": "function_call", "call_id": "c", "name": "add", "arguments": '{"n": 2}'},
    {"type": "function_call_output", "call_id": "c", "output": "4"},
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Four."}]},
]


@pytest.mark.parametrize("messages", [OPENAI, ANTHROPIC, RESPONSES, json.dumps(OPENAI)])
def test_conversations_are_stored_in_one_form(board, messages):
    [run] = runs_of(board, {"messages": messages})
    assert (run.output, json.loads(run.messages)) == ("Four.", OPENAI)
    assert final_tool_calls(run.messages) == [CALL["function"]]
    assert (
        transcript(run.messages)
        == 'user: Add.\n\nassistant: [calls add({"n": 2})]\n\ntool: 4\n\nassistant: Four.'
    )


def test_an_image_is_named_and_not_kept():
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    assert read_chat([{"role": "user", "content": ["What?", image]}])[0]["content"] == "What?\n[image]"


def test_an_unchanged_file_is_not_read_again(board, tmp_path, monkeypatch):
    def read():
        return read_board("b", Path(tempfile.mkdtemp(dir=tmp_path)), Cache(tmp_path / "cache")).runs

    board({f"runs/{model}.csv": f"model,test,output\n{model},t,x\n" for model in "mn"})
    before = read()
    Path("content/boards/b/runs/n.csv").write_text("model,test,output\nn,t,y\n")
    opened = []
    monkeypatch.setattr(
        runs_file, "file_rows", lambda table, *rest: opened.append(table.path.name) or file_rows(table, *rest)
    )
    after = read()
    assert [after[model].load()[0].output for model in "mn"] == ["x", "y"]
    assert opened == ["n.csv"]
    assert [before[model].identity == after[model].identity for model in "mn"] == [True, False]
    shutil.rmtree(tmp_path / "cache")
    assert after["m"].load()[0].output == "x"
    Path("content/boards/b/board.yml").write_text("title: B\nrule: recorded")
    assert read()["m"].identity != after["m"].identity
