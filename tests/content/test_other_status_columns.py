"""Columns that report a failure under another name, or inside an object."""

import json

import pytest


def with_run(**columns):
    return {"runs/r.jsonl": json.dumps({"model": "m", "test": "t", "output": "x"} | columns)}


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"metadata": {"finish_reason": "length"}}, "length"),
        ({"response_metadata": {"stop_reason": "max_tokens"}}, "max_tokens"),
        ({"metadata": {"stop_reason": "user left"}}, None),
        ({"metadata": "length"}, None),
    ],
)
def test_a_finish_reason_in_metadata(board, columns, reason):
    assert [run.done_reason for run in board(with_run(**columns)).runs["m"].load()] == [reason]


@pytest.mark.parametrize(
    ("theirs", "ours"), [("exit_code", "return_code"), ("run_status", "status"), ("truncated", "truncated")]
)
def test_a_column_that_means_something_else_can_be_left_unread(board, theirs, ours):
    files = with_run(**{theirs: "fine"})
    [problem] = board(files).problems
    assert f"set {ours}: none under columns.runs" in problem.fix
    assert board(files | {"board.yml": f"title: B\ncolumns: {{runs: {{{ours}: none}}}}"}).problems == []


def test_ok_in_full_width_letters_is_no_failure(board):
    assert [run.status for run in board(with_run(status="ＯＫ")).runs["m"].load()] == ["ok"]
