"""`init --from` decides what a file means, or asks and names the option for each reading."""

import json
from pathlib import Path

import pytest
import yaml

from tests.publishing.test_init_shapes import init, rows_of, scores, write

FACTORS = {"question": "List all prime factors of 30.", "answer": [2, 3, 5]}
TWAIN = {"question": "Who wrote Tom Sawyer?", "answer": "['Mark Twain', 'Samuel Clemens']"}
RIGHT = {"right": 1, "wrong": 0}


def settings():
    return yaml.safe_load(Path("content/boards/b/board.yml").read_text())


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
@pytest.mark.parametrize(
    ("tests", "options"),
    [
        ([(FACTORS, "5, 3, 2", "5")], ["expected_all=answer", "expected_list=answer", "expected_1=answer"]),
        ([(TWAIN, "Mark Twain", "Mark Twain or Samuel Clemens? Neither.")], ["expected_list=answer"]),
    ],
)
def test_a_list_with_two_readings(site, tests, options, suffix):
    table = write(site, rows_of(*tests), suffix)
    said = init(site, table, code=1).err
    assert all(f'--column "{option}"' in said for option in options)
    init(site, table, "--column", options[0], "--rule", "text")
    assert scores(site) == RIGHT


@pytest.mark.parametrize(("right", "wrong"), [("Mark Twain", "Dickens"), (TWAIN["answer"], "['Mark Twain']")])
def test_a_list_with_one_reading_is_decided_for_good(site, right, wrong):
    init(site, write(site, rows_of((TWAIN, right, wrong)), ".csv"), "--rule", "text")
    both = "".join(f"m{at},0,Mark Twain and Samuel Clemens\n" for at in range(5))
    site.write("content/boards/b/runs/more.csv", f"model,id,response\n{both}")
    assert scores(site).items() >= RIGHT.items()


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("model,id,valid,accuracy\nright,1,0,1\nwrong,1,1,0", ["score=accuracy", "score=valid"]),
        ("model,id,valid,judged\nright,1,0,1\nwrong,1,1,0", ["score=judged", "score=valid"]),
        (
            "model,id,answer,raw_response,final_answer\nright,1,4,4,5\nwrong,1,4,5,4",
            ["output=raw_response", "output=final_answer"],
        ),
        ("model,id,response,label\nright,1,Paris,1\nwrong,1,Rome,0", ["score=label", "expected=label"]),
        (
            "model,id,gold,response,prediction\nright,1,4,4,5\nwrong,1,4,5,4",
            ["output=response", "output=prediction"],
        ),
        ("model,id,gold,target,output\nright,1,4,5,4\nwrong,1,4,5,5", ["expected=gold", "expected=target"]),
    ],
)
def test_two_columns_for_one_meaning(site, table, options):
    said = init(site, site.write("t.csv", table), code=1).err
    assert all(option in said for option in options)
    init(site, "t.csv", "--column", options[0])
    assert scores(site) == RIGHT


@pytest.mark.parametrize(
    "files",
    [
        {"t.csv": "model,id,gold,output,latency\nright,1,4,4,0.5\nwrong,1,4,5,0.7"},
        {"t.csv": "model_name,model_id,id,qid,gold,output\nright,r,1,7,4,4\nwrong,w,1,7,4,5"},
        {
            "t.csv": "model,question,gold,output\nright,2+2?,4,4\nright,3+3?,6,6\n"
            "wrong,3+3?,6,4\nwrong,2+2?,4,6"
        },
        {
            "t.csv": "model,instruction,input,gold,output\nright,Add.,2 2,4,4\nright,Add.,3 3,6,6\n"
            "wrong,Add.,3 3,6,4\nwrong,Add.,2 2,4,6"
        },
        {
            "t.csv": "id,question,gold\n1,2+2?,4",
            "right.csv": "question,reply\n2+2?,4",
            "wrong.csv": "id,completion\n1,5",
        },
        {
            "t.yml": "- {model: right, id: 1, gold: 4, output: 4, seed: 1, host: x}\n"
            "- {model: wrong, id: 1, gold: 4, output: 5}"
        },
        {
            name: json.dumps({"0": {"origin_prompt": "2+2?", "prediction": said, "gold": "4"}})
            for name, said in (("right.json", "4"), ("wrong.json", "5"))
        },
        {
            "ground_truth.json": '{"1": "4", "2": "6"}',
            "right.json": '{"1": "4", "2": "6"}',
            "wrong.json": '{"1": "5", "2": "7"}',
            "config.json": '{"k": "1", "p": "x"}',
        },
        {f"{m}/out/results.csv": f"id,gold,output\n1,4,{said}" for m, said in (("right", 4), ("wrong", 5))},
    ],
)
def test_ordinary_files_need_no_option(site, files):
    for name, text in files.items():
        site.write(f"in/{name}", text)
    init(site, "in")
    assert scores(site) == RIGHT


def subjects(site, path, ids, models=("right", "wrong")):
    for model in models:
        for at, subject in enumerate(("Art", "Law", "Math")):
            row = {"id": ids.format(subject), "answer": f"{at}0", "response": f"{at}{int(model == 'wrong')}"}
            site.write(f"in/{path.format(model=model, subject=subject)}", json.dumps([row]))


@pytest.mark.parametrize("path", ["{model}/{subject}/output.json", "{subject}/{model}.json"])
def test_the_model_is_the_part_of_the_path_that_differs_among_files_with_the_same_tests(site, path):
    subjects(site, path, "{}_1")
    init(site, "in")
    assert scores(site) == RIGHT
    assert list(site.json("show", "b")["categories"]) == ["Art", "Law", "Math"]


@pytest.mark.parametrize(
    ("path", "ids", "models", "pattern"),
    [
        ("{model}/{subject}/output.json", "1", ("right", "wrong"), "{model}/{category}/*.json"),
        ("{model}/{subject}/output.json", "{}_1", ("right",), "{model}/{category}/*.json"),
        ("{model}_{subject}.json", "{}_1", ("right", "wrong"), "{model}_{category}.json"),
    ],
)
def test_paths_with_several_readings(site, path, ids, models, pattern):
    subjects(site, path, ids, models)
    said = init(site, "in", code=1).err
    assert f"--paths '{pattern}'" in said
    init(site, "in", "--paths", pattern)
    assert scores(site) == {model: RIGHT[model] for model in models}
    assert site.json("show", "b")["tests"]["scored"] == 3


def test_a_later_file_under_the_same_names_is_held_against_the_tests(site):
    header = "model,id,question,gold,reply\n"
    init(site, site.write("t.csv", f"{header}a,1,2+2?,4,4\na,2,3+3?,6,6"))
    later = site.write("content/boards/b/runs/b.csv", f"{header}b,1,3+3?,6,6\nb,2,2+2?,4,4")
    assert "b.csv:2: question differs from that of test 1" in site.run("build", code=1).err
    later.write_text(f"{header}b,2,3+3?,6,6\nb,1,2+2?,4,4")
    assert scores(site) == {"a": 1, "b": 1}


@pytest.mark.parametrize(
    ("references", "classes"),
    [
        (["hate", "Not hate", "not_hate"] * 2, ["Not hate", "hate"]),
        (["A", "B"] * 3, None),
        (["1", "2"] * 3, None),
        (["Paris", "Rome", "Lima", "Paris"], None),
    ],
)
def test_a_small_closed_set_of_references_is_classes(site, references, classes):
    init(
        site,
        write(
            site, rows_of(*(({"gold": each}, each, "9" if each.isdigit() else "?") for each in references))
        ),
    )
    assert (settings().get("classes"), settings()["title"]) == (classes, "b")
    assert scores(site) == RIGHT


def test_promptfoos_csv_points_to_its_json(site):
    table = site.write("t.csv", "city,[openai:gpt-4o] Say {{city}}\nOslo,[PASS] Oslo\n")
    assert "rankpress import" in init(site, table, code=1).err


def test_the_same_answers_with_other_scores_may_be_two_models(site):
    files = [
        site.write(f"{model}.csv", f"id,output,score\n1,Done.,{score}") for model, score in RIGHT.items()
    ]
    assert "--paths '{model}.csv'" in init(site, *files, code=1).err
    init(site, *files, "--paths", "{model}.csv")
    assert scores(site) == RIGHT
