"""Files that have one sensible reading, and files that contradict the board."""

import csv
import json
from io import StringIO

import pytest

TESTS = {"tests/t.csv": "id,prompt,expected\n1,What is 2 + 2?,4\n2,Capital of Peru?,Lima\n"}
TEXT = 'It is Zürich.\nShe said "so".'


def runs(content, model="m"):
    assert content.problems == []
    return content.runs[model].load()


@pytest.mark.parametrize(
    ("scale", "cell", "score"),
    [
        ("0, 100", "95%", 95),
        ("0, 100", "pass", 100),
        ("0, 100", "0.95", 0.95),
        ("1, 10", "true", 10),
        ("1, 10", "fail", 1),
        ("0, 1", "95%", 0.95),
    ],
)
def test_a_percentage_or_a_grade_is_a_share_of_the_scale(board, scale, cell, score):
    rule = f"checks: [{{type: recorded, scale: [{scale}]}}]"
    files = {
        "board.yml": "title: B\nrule: r",
        "rules/r.yml": rule,
        "runs/r.csv": f"model,test,score\nm,t,{cell}",
    }
    [run] = runs(board(files))
    assert (run.score, type(run.score)) == (score, float)


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["3 Nov 2026", "03-Nov-2026"], ["2026-11-03"] * 2),
        (["November 3, 2026", "Tue, 3 Nov 2026 14:30:00 GMT"], ["2026-11-03", "2026-11-03T14:30:00"]),
        (["14/03/2026", "03/04/2026"], ["2026-03-14", "2026-04-03"]),
        (["3/4/2026 2:30 PM", "3/14/2026 9:05"], ["2026-03-04T14:30:00", "2026-03-14T09:05:00"]),
        (["03/03/2026", "2026-03-04"], ["2026-03-03", "2026-03-04"]),
    ],
)
def test_dates_with_one_reading(board, cells, dates):
    rows = "".join(f'm,{test},x,"{cell}"\n' for test, cell in enumerate(cells, 1))
    assert [
        run.date for run in runs(board(TESTS | {"runs/r.csv": f"model,test,output,date\n{rows}"}))
    ] == dates


def test_a_date_with_two_readings_names_both(board):
    [problem] = board({"runs/r.csv": "model,test,output,date\nm,t,x,03/04/2026\n"}).problems
    assert "2026-03-04 or 2026-04-03" in problem.fix


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("test,prompt,expected\n1,What is  2 + 2?,4.0\n2,Answer briefly. Capital of Peru?,lima", None),
        ("test,prompt,expected\n1,,So it is 4. #### 4\n2,,\"['Lima']\"", None),
        (
            "test,prompt\n2,What is 2 + 2?\n1,Capital of Peru?",
            "'What is 2 + 2?' here, 'Capital of Peru?' there",
        ),
        ("test,expected\n1,5", "expected differs from that of test 1 in tests/: '5' here, '4' there"),
    ],
)
def test_a_file_of_runs_must_agree_with_the_tests(board, rows, message):
    header, *lines = rows.split("\n")
    table = "\n".join([f"{header},model,output", *(f"{line},m,x" for line in lines)])
    problems = board(TESTS | {"runs/r.csv": table}).problems
    assert [(problem.place.line, message in problem.what) for problem in problems] == [(2, True)] * bool(
        message
    )


def test_a_contradiction_does_not_show_a_private_test(board):
    tests = {"tests/t.csv": "id,expected,private\n1,secret,true\n"}
    [problem] = board(tests | {"runs/r.csv": "model,test,output,expected\nm,1,x,other\n"}).problems
    assert "secret" not in str(problem)


@pytest.mark.parametrize("suffix", ["json", "yml"])
@pytest.mark.parametrize("data", [{"1": {"output": "4"}, "2": {"output": "Lima"}}, {"1": "4", "2": "Lima"}])
def test_rows_under_their_ids(board, data, suffix):
    content = board(
        {
            "board.yml": "title: B\nmodel_from_file: true",
            "tests/t.csv": "id\n0\n",
            f"tests/u.{suffix}": json.dumps({"1": {"expected": "4"}, "2": {"expected": "Lima"}}, indent=1),
            f"runs/m.{suffix}": json.dumps(data),
        }
    )
    assert [(run.test, run.output) for run in runs(content)] == [("1", "4"), ("2", "Lima")]
    assert (content.tests.valid["2"].expected, content.tests.sources["2"].at().line) == (("Lima",), 5)


def test_rows_without_ids_meet_by_their_prompts(board):
    content = board(
        {
            "tests/t.csv": "prompt,expected\nOne?,1\nTwo?,2\n",
            "runs/r.csv": "model,prompt,output\nm,Two? ,2\nm,One?,1\n",
        }
    )
    assert [content.tests.valid[run.test].expected for run in runs(content)] == [
        (r.output,) for r in runs(content)
    ]


def quoted(rows):
    csv.writer(text := StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("body", "output"),
    [
        (",".join(map(json.dumps, ("m", "t", TEXT))), TEXT),
        (quoted([map(json.dumps, ("m", "t", TEXT))]), TEXT),
        (quoted([map(json.dumps, ("m", "t", "plain"))]), "plain"),
        (quoted([("m", "t", r"\frac{1}{2} \neq \boxed{1}")]), r"\frac{1}{2} \neq \boxed{1}"),
        (quoted([("m", "t", r"print('a\n')")]), r"print('a\n')"),
    ],
)
def test_a_csv_of_json_strings(board, body, output):
    [run] = runs(board({"runs/r.csv": f"model,test,output\n{body}"}))
    assert run.output == output


def test_promptfoos_csv_points_to_its_json(board):
    [problem] = board({"runs/r.csv": "city,[openai:gpt-4o] Say {{city}}\nOslo,[PASS] Oslo\n"}).problems
    assert "rankpress import" in problem.fix


def test_a_file_of_runs_may_repeat_a_reference_under_the_name_that_the_tests_use(board):
    files = {"board.yml": "title: B\ncolumns: {tests: {expected: gold}}", "tests/t.csv": "id,gold\nt,4\n"}
    [problem] = board(files | {"runs/r.csv": "model,test,output,gold\nm,t,x,5\n"}).problems
    assert problem.what.startswith("gold differs")
