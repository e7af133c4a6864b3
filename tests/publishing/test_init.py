import re
from pathlib import Path

import pytest
import yaml

from rankpress.content.decoding.yaml_files import read_yaml
from tests.support import Site

TABLE = """\
model,test,prompt,expected,output,latency_s
m1,007,"Say
no.",no,no,1.5
m2,007,,,yes,2
m1,1.10,Say 1.10 😀,1.10,1.10,1
m2,1.10,Say 1.10 😀,1.10,1.2,1
m1,open,Say anything.,,#,1
"""


def test_a_new_site_builds_at_once_and_says_that_its_answers_are_made_up(site, monkeypatch):
    site.run("init", "a folder/site")
    monkeypatch.chdir("a folder/site")
    assert site.run("build").err == ""
    assert [entry["rank"] for entry in site.ranking("sample").values()] == [1, 2, 3]
    page = Path("site/sample/index.html").read_text(encoding="utf-8")
    assert "made-up answers" in page
    assert "Sample A (made up)" in page


def test_modelines_lead_to_the_schemas(site):
    site.run("init", ".")
    site.run("init", ".", "--from", site.write("t.csv", TABLE))
    for path in [*Path().glob("content/boards/*/board.yml"), *Path().glob("content/boards/*/rules/*.yml")]:
        target = re.match(r"# yaml-language-server: \$schema=(.+)", path.read_text(encoding="utf-8"))[1]
        assert (path.parent / target).is_file()


def test_init_overwrites_nothing_and_adds_no_samples_to_real_boards(site):
    site.board(tests=[{"id": "t"}])
    site.write("mkdocs.yml", "site_name: Mine\n")
    site.write(".github/requirements.txt", "./mine.whl\n")
    before = site.files(".")
    assert "kept your own mkdocs.yml" in site.run("init", ".").err
    after = site.files(".")
    assert before.items() < after.items()
    assert ".github/workflows/publish.yml" in after
    assert not [name for name in after if "sample" in name or name.endswith(".whl")]
    site.run("init", ".")
    assert site.files(".") == after


def test_a_given_source_replaces_the_wheel(site):
    site.run("init", ".", "--source", "git+https://example.org/o/rankpress@v1")
    lines = Path(".github/requirements.txt").read_text(encoding="utf-8").splitlines()
    assert lines[2] == "rankpress @ git+https://example.org/o/rankpress@v1"
    assert any(line.startswith("lxml==") for line in lines)
    assert not list(Path(".github").glob("*.whl"))
    assert "already says" in site.run("init", ".", "--source", "wheel", code=1).err


def test_one_table_becomes_tests_and_runs_with_every_text_as_typed(site):
    site.run("init", ".", "--from", site.write("My answers (2).csv", TABLE))
    tests = Path("content/boards/my-answers-2/tests/tests.yml").read_text(encoding="utf-8")
    assert yaml.safe_load(tests) == [
        {"id": "007", "prompt": "Say\nno.", "expected": "no"},
        {"id": "1.10", "prompt": "Say 1.10 😀", "expected": "1.10"},
        {"id": "open", "prompt": "Say anything.", "rule": "none"},
    ]
    site.record()
    assert {model: each["effective"] for model, each in site.ranking("my-answers-2").items()} == {
        "m1": 1,
        "m2": 0,
    }
    assert "this board exists" in site.run("init", ".", "--from", "My answers (2).csv", code=1).err


def test_a_table_that_is_named_like_a_part_of_the_site_builds(site):
    site.run("init", ".", "--from", site.write("notes.csv", TABLE))
    assert "notes-board: recorded build 1" in site.run("build").out


def test_odd_prompts_survive_the_split(site):
    prompts = [
        "a\x85b\u2028c",
        "  indented\n\ttab \n\n",
        "\nx\n",
        "a\r\nb\x1b",
        "null",
        "# - *x: {",
        "word " * 60,
    ]
    rows = [{"model": "m", "test": n, "prompt": text, "output": "a"} for n, text in enumerate(prompts)]
    site.run("init", ".", "--from", site.write("t.jsonl", rows), "--rule", "none")
    tests, _ = read_yaml(Path("content/boards/t/tests/tests.yml"))
    assert [test["prompt"] for test in tests] == prompts


def test_a_table_may_have_its_own_column_names(site):
    table = site.write("t.csv", "System;ID;Gold;Reply;private\nm1;q;1200;It is 1,200.;true\n")
    columns = [f"--column={pair}" for pair in ("model=System", "test=ID", "expected=Gold", "output=Reply")]
    site.run("init", ".", "--from", table, "--board", "b", "--rule", "number", *columns)
    site.record()
    assert site.ranking()["m1"]["effective"] == 1
    assert "private tests: 1" in site.run("check", "--public", code=1).err


@pytest.mark.parametrize(
    ("table", "options", "code", "message"),
    [
        (TABLE + "m3,007,Say yes.,no,no,1\n", [], 1, "t.csv:8: test 007 has another prompt at"),
        (TABLE + "m3,,Say yes.,no,no,1\n", [], 1, "t.csv:8: this row names no test"),
        ("model,nr,expected,said\nm,1,a,a\n", [], 1, "--column test=id --column output=answer"),
        ("model,test,truth,output\nm,1,a,a\n", [], 1, "--column expected=reference"),
        ("model,test,expected,privat,output\nm,1,a,true,a\n", [], 1, "Did you mean private?"),
        ("model,test,expected,output\n", [], 1, "no rows"),
        ("model,test,expected,output\nm,1,a,a\nm,1,a,b\n", [], 1, "t.csv:3: m already has a run"),
        ("model,test,expected,output,date\nm,1,a,a,1/2/2027\n", [], 1, "t.csv:2:"),
        (TABLE, ["--column", "category=topic"], 1, "Correct --column category=topic"),
        ("model,test,expected,Private test,output\nm,1,a,true,a\n", [], 1, '--column "private=Private test"'),
        ("model,test,score\nm,1,7\n", [], 1, "--scale 0 10"),
        ("model,test,expected,score\nm,1,a,1\n", ["--rule", "text"], 1, "--column output=answer"),
        (TABLE, ["--rule", "maths"], 2, "Did you mean math?"),
        (TABLE, ["--metric", "pass"], 2, "no metric pass"),
        (TABLE, ["--board", "notes"], 1, "the site uses the name notes"),
        (TABLE, ["--column", "answer=output"], 1, "output: answer"),
        (TABLE, ["--column", "answer"], 2, "--column output=answer"),
        (TABLE, ["--board", "../x"], 1, "not a valid name for a board"),
        (TABLE, ["--source", "rankpress"], 2, "--source takes"),
        (TABLE, ["--source", "git+file:///home/me/rankpress"], 2, "--source takes"),
        (TABLE, ["--source", "git+https://me:secret@example.org/r"], 2, "--source takes"),
    ],
    ids=lambda value: "" if not isinstance(value, str) or "\n" in value else value,
)
def test_a_refused_init_writes_nothing(site, table, options, code, message):
    assert message in site.run("init", "new", "--from", site.write("t.csv", table), *options, code=code).err
    assert Site(site.root / "new").files(".") == {}
