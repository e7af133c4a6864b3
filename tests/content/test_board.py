"""A board's folder: what its cells mean, and every problem at once."""

import json

import pytest

from rankpress.content.decoding.yaml_files import read_yaml
from rankpress.content.run_fields import run_fields
from rankpress.model.board import Run
from rankpress.model.problems import ContentError, Source


def run_of(**cells):
    return run_fields({"model": "m", "test": "t", "output": "x"} | cells, Source("runs.csv"))[1]


@pytest.mark.parametrize(
    ("column", "cell", "field", "value"),
    [
        *(
            ("latency_s", cell, "latency_s", 1234.5)
            for cell in ("1234,5", "1.234,5", "1,234.5", "1\u00a0234,5")
        ),
        ("latency_s", "1.234", "latency_s", 1.234),
        ("cost", "0,002", "cost", 0.002),
        ("cost", "1,5E-05", "cost", 1.5e-5),
        *(("cost", cell, "cost", None) for cell in ("NaN", "n/a", "", "-")),
        ("input_tokens", "12.0", "input_tokens", 12),
        ("input_tokens", "1,200,000", "input_tokens", 1_200_000),
        ("repeat", "None", "repeat", 1),
        ("date", "1.2.2025 09:30", "date", "2025-02-01T09:30:00"),
        ("date", "2025/1/31", "date", "2025-01-31"),
        ("date", "2025-01-31 00:30:00+01:00", "date", "2025-01-30T23:30:00"),
        ("date", "2025-01-31 09:00:00 UTC", "date", "2025-01-31T09:00:00"),
        ("status", "Success", "status", "ok"),
        ("status", "Rate limit", "status", "rate_limit"),
        ("error", "Request timed out", "status", "timeout"),
        ("error", {"code": "500"}, "status", "api_error"),
        *(
            ("error", cell, "status", "ok")
            for cell in ("", "None", "FALSE", False, "0.0", {}, "—", "No error")
        ),
        ("return_code", "137", "status", "non_success_return_code"),
        *(("return_code", cell, "status", "ok") for cell in ("0", "200", "nan")),
        ("done_reason", "FinishReason.STOP", "done_reason", "STOP"),
        ("done_reason", "None", "done_reason", None),
        ("output", "None", "output", "None"),
        ("test", " Zu\u0308rich ", "test", "Zürich"),
    ],
)
def test_what_a_cell_of_a_run_means(column, cell, field, value):
    assert getattr(run_of(**{column: cell}), field) == value


@pytest.mark.parametrize(
    ("column", "cell", "fix"),
    [
        ("latency_s", "1,234", "ambiguous"),
        *(("latency_s", cell, "without a unit") for cell in ("1.2 s", "-1", "inf", "1,2,3", ["1"], True)),
        *(("input_tokens", cell, "whole number") for cell in ("1.200", "1,200", "1.000", ["1"])),
        *(("date", cell, "year first") for cell in ("01/02/2025", "46392", "2025010512", "2025-02-30")),
        *(("status", cell, "Write ok") for cell in ("passed", "no error")),
        ("date", "2099-01-01", "in the future"),
        ("finish_reason", "submitted", "finish_reason: none"),
        ("model", " ", "Add model"),
    ],
)
def test_a_cell_that_is_refused(column, cell, fix):
    with pytest.raises(ContentError, match=fix):
        run_of(**{column: cell})


def test_the_runs_of_the_newest_day_count(board):
    rows = ["1,2025-01-01,old", "3,2025-01-01,old", "1,2025-01-02T09:00,early", "1,2025-01-02T11:00,late"]
    rows += ["2,2025-01-02T11:01,second", "4,,undated"]
    content = board({"runs/r.csv": "model,test,repeat,date,output\n" + "".join(f"m,t,{r}\n" for r in rows)})
    assert [run.output for run in content.runs["m"].load()] == ["late", "second"]


def test_the_same_run_twice_names_both_places(board):
    row = "model,test,output\nm,t,x\n"
    with pytest.raises(ContentError, match=r"b.csv:2: m already has a run on test t at .*a.csv:2"):
        board({"runs/a.csv": row, "runs/b.csv": row}).runs["m"].load()


def test_own_column_names_and_the_model_from_the_file(board):
    content = board(
        {
            "board.yml": "title: B\nmodel_from_file: true\ncolumns:\n"
            "  tests: {id: Nr., expected: Lösung, values.city: Stadt}\n  runs: {test: Nr., output: Antwort}",
            "tests/t.csv": "Nr.;Lösung;Lösung 2;Stadt;Weight;Private\n 01;1,5;x;Ulm;0,5;WAHR\n",
            "runs/llama-3.1.csv": "Nr.;Antwort\n01;1,5\n",
            "runs/z.jsonl": '{"model": "other", "test": "01", "error": "overloaded"}',
        }
    )
    assert content.problems == []
    assert content.tests.valid["01"].written() == {
        "id": "01",
        "expected": ("1,5", "x"),
        "values": {"city": "Ulm"},
        "weight": 0.5,
        "private": True,
    }
    assert content.runs["llama-3.1"].load() == [Run("01", output="1,5")]
    assert content.runs["other"].load() == [Run("01", status="api_error")]


def test_every_problem_at_once(board):
    content = board(
        {
            "board.yml": "title: B\naverge: tests\ncolumns:\n  runs:\n    Antwort: output",
            "tests/t.csv": "id,weight,values\nt,heavy,\nt,,\nu,,x=1\n",
            "tests/u.yml": "- id: v\n  expectd: x\n- prompt: y",
            "runs/r.csv": "model,test,output,cost\nm,t,x,free\nm,w,x,\n",
            "labels/l.csv": "test,output,correct\nt,x,yes\n",
            "run.csv": "",
        }
    )
    assert sorted(str(problem.place).removeprefix("content/boards/b/") for problem in content.problems) == [
        *("board.yml:2", "board.yml:5", "labels/l.csv:1", "run.csv", "runs/r.csv:2", "runs/r.csv:3"),
        *("tests/t.csv:2", "tests/t.csv:3", "tests/t.csv:4", "tests/u.yml:2", "tests/u.yml:3"),
    ]


def test_likely_slips_get_a_note(board):
    content = board(
        {
            "tests/t.csv": "id,category\nt,Maths\nu,maths\nTotal,\n",
            "runs/r.csv": "model,test,output\nm,t,x\nM,u,x\n",
            "tests/u.csv": "",
        }
    )
    assert [note.what for note in content.notes] == [
        "this file is empty.",
        "Total is read as a test.",
        "M and m count as two models.",
        "Maths and maths count as two categories.",
    ]


def test_labels_once_each(board):
    label = {"test": "t", "output": "", "correct": True, "by": "reviewer", "kind": "person"}
    sheet = "test,output,correct,by,kind,sample\nt,, Yes ,reviewer,Person,\ngone,x,no,reviewer,person,\n"
    content = board({"labels/a.csv": sheet, "labels/b.jsonl": json.dumps(label)})
    assert ([each.written() for each in content.labels], content.problems) == ([label], [])
    assert [note.place.line for note in content.notes] == [3]


def test_yaml_keeps_text_as_typed(tmp_path):
    (tmp_path / "a.yml").write_text("a: &a {id: 007, x: no}\nb: {<<: *a, x: 1.10, y: ~, expected: null}")
    assert read_yaml(tmp_path / "a.yml")[0]["b"] == {"id": "007", "x": "1.10", "expected": "null"}


LAUGHS = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a: 1\nb: 2\na: 3", 3, "already set in line 1"),
        ("a: 1\nb: 'open\nc: 2\nd: 3", 2, "not valid YAML"),
        ("a: 1\nb:\u00a02\nc: 3", 2, "no-break"),
        ("a:\n\tb: 1", 2, "tabs"),
        ("a: é\nb: \x1b[0m", 2, "control character"),
        ("a: 1\nb: !important", 2, "tag"),
        ("a: 1\nb: &nbsp", 2, "anchor"),
        ("a: 1\n---\nb: 2", 2, "second document"),
        ("[" * 60 + "]" * 60, 1, "nested past"),
        ("[" * 100_000, 1, "nest"),
        (LAUGHS, 7, "aliases expand"),
    ],
    ids=range(11),
)
def test_yaml_that_is_refused(tmp_path, text, line, words):
    (tmp_path / "a.yml").write_text(text, encoding="utf-8")
    with pytest.raises(ContentError, match=f"(?s)a.yml:{line}: .*{words}"):
        read_yaml(tmp_path / "a.yml")
