"""`init --from` on files that a plain reading would rank wrongly, or not at all."""

import json
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from tests.publishing.test_init_shapes import init
from tests.publishing.test_init_totals import figures


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("t.xlsx")
    return "t.xlsx"


@pytest.mark.parametrize(("other", "chosen"), [("HumanEval", "HumanEval+"), ("C", "c++"), ("C++", "C#")])
def test_a_sign_makes_another_column(site, other, chosen):
    table = site.write("t.csv", f"Model,{other},{chosen.upper()}\nalpha,90.5,70.5\nbeta,85.5,80.5")
    init(site, table, "--rank-by", chosen, "--measure", other, "--better", "higher")
    assert figures(site) == {"beta": 80.5, "alpha": 70.5}
    assert 90.5 in site.ranking()["alpha"]["metrics"].values()


def test_two_averages_that_rank_differently_are_a_question(site):
    table = site.write("t.csv", "Model,Average,Weighted average,MMLU,GSM8K\na,70,65.5,60,80\nb,69,70.5,72,66")
    assert '--rank-by "Weighted average"' in init(site, table, code=1).err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "Rank (StyleCtrl),Model,Arena Score\n2,b,80.5\n1,a,70.5"),
        ("t.txt", "| Model | Accuracy (%) |\n|--|--|\n| a | <u>70.5</u> |\n| b | __80.5__ |"),
        ("t.tsv", "Model\tAccuracy\na\t\\underline{70.5}\nb\t\\textbf{80.5}"),
        ("t.json", json.dumps({"headers": ["Model", "Accuracy"], "data": [["a", 70.5], ["b", 80.5]]})),
        (
            "t.json",
            json.dumps({"columns": ["Model", "Acc"], "index": [0, 1], "data": [["a", 70.5], ["b", 80.5]]}),
        ),
        ("t.json", json.dumps({"Model": {"3": "a", "1": "b"}, "Accuracy": {"3": 70.5, "1": 80.5}})),
        ("t.json", json.dumps({"model": ["a", "b"], "accuracy": [70.5, 80.5]})),
    ],
)
def test_totals_as_arenas_papers_and_pandas_write_them(site, name, text):
    init(site, site.write(name, text))
    assert figures(site) == {"b": 80.5, "a": 70.5}


def test_a_sheet_for_each_model(site):
    head = ["id", "expected", "output"]
    sheets = {"x": [head, [1, 4, 4], [2, 7, 7]], "y": [head, [1, 4, 5], [2, 7, 7]]}
    init(site, workbook(**sheets, notes=[["Owner", "Checked"], ["team", "yes"]]))
    assert figures(site) == {"x": 1, "y": 0.5}


def test_a_sheet_for_each_task(site):
    head = ["Model", "Accuracy"]
    book = workbook(MMLU=[head, ["a", 70.5], ["b", 80.5]], GSM8K=[head, ["a", 90.5], ["b", 50.5]])
    assert '--column "test=sheet"' in init(site, book, code=1).err
    init(site, book, "--column", "test=sheet", "--reported")
    assert figures(site) == {"a": 80.5, "b": 65.5}


def test_the_references_are_no_models_column(site):
    table = site.write("t.csv", "Question,Answer,x,y\nWhat is 2+2?,4,4,5\nAnd 3+4?,7,7,7")
    assert "--models" in init(site, table, code=1).err
    init(site, table, "--models", "*")
    assert figures(site) == {"x": 1, "y": 0.5}


@pytest.mark.parametrize(
    ("table", "votes", "share"),
    [
        ("model_a,model_b,wins_a,wins_b\nx,y,1 200,400", 1600, 0.25),
        ("model_a,model_b,wins_a,wins_b\nx,y,3,1\ny,x,0,0", 4, 0.25),
        ("model_a,model_b,wins_a,wins_b,n\nx,y,3,1,4", 4, 0.25),
        ("model_a,model_b,wins_a,wins_b,tie\nx,y,2,0,2", 4, 0.25),
        ("model_a,model_b,winner_model_a,winner_model_b,n\nx,y,1,0,2\nx,y,0,0,2", 4, 0.25),
        ("winner,loser,is_tie\nx,y,False\ny,x,True", 2, 0.25),
        ("model_a,model_b,vote\nx,y,leftvote\ny,x,bothbad_vote\ny,x,B is better\nx,y,tievote", 4, 0.25),
    ],
)
def test_every_vote_counts_once(site, table, votes, share):
    assert f"Votes: {votes:,}." in init(site, site.write("t.csv", table), "--set", "baseline=x").out
    assert figures(site)["y"] == share


def test_a_tally_that_is_no_number_is_named(site):
    table = site.write("t.csv", "model_a,model_b,wins_a,wins_b\nx,y,about 30,10")
    assert "t.csv:2: count cannot be 'about 30'" in init(site, table, code=1).err


def test_a_header_alone_has_no_rows(site):
    assert "this file has no rows" in init(site, site.write("t.csv", "model,id,response\n"), code=1).err


def test_an_update_that_cannot_be_written_leaves_the_board_as_it_was(site, monkeypatch):
    init(site, site.write("t.csv", "model,acc\na,70.5\nb,60.5"))
    before, later = site.files("content"), site.write("u.csv", "model,acc\na,70.5\nb,80.5")
    opened = Path.open

    def on_a_full_disk(path, mode="r", *more, **options):
        if mode == "xb" and path.parent.name == "tests":
            raise OSError(28, "No space left on device")
        return opened(path, mode, *more, **options)

    monkeypatch.setattr(Path, "open", on_a_full_disk)
    assert "No space left" in init(site, later, "--update", code=1).err
    assert site.files("content") == before


def test_an_update_replaces_runs_that_are_a_link(site):
    init(site, site.write("t.csv", "model,acc\na,70.5\nb,60.5"))
    runs = site.root / "content/boards/b/runs"
    runs.symlink_to(runs.rename(site.root / "kept"), target_is_directory=True)
    init(site, site.write("u.csv", "model,acc\na,70.5\nb,80.5"), "--update")
    assert figures(site) == {"b": 80.5, "a": 70.5}
    assert "60.5" in (site.root / "kept/totals.csv").read_text()


@pytest.mark.parametrize(
    ("reference", "code", "right"),
    [(0.5, "0%", "50%"), (0.5, "0%", 0.5), (date(2020, 3, 4), "d-mmm", "4-Mar")],
)
def test_a_reference_is_read_as_shown_in_a_sheet_that_init_lays_out_anew(site, reference, code, right):
    book = openpyxl.Workbook()
    book.active.append(["Question", "Gold", "x", "y"])
    book.active.append(["Which?", reference, right, "9"])
    book.active["B2"].number_format = book.active["C2"].number_format = code
    book.save("t.xlsx")
    init(site, "t.xlsx", "--models", "*")
    assert figures(site) == {"x": 1, "y": 0}


def test_figures_beside_a_citation_keep_their_digits(site):
    book = openpyxl.load_workbook(
        workbook(t=[["Model", "Reference", "Acc"], ["a", "[1]", 0.5], ["b", "", 0.8123]])
    )
    book["t"]["C2"].number_format = book["t"]["C3"].number_format = "0%"
    book.save("t.xlsx")
    init(site, "t.xlsx", "--reported")
    assert figures(site) == {"b": 0.81, "a": 0.5}


def test_votes_column_by_column(site):
    votes = {"model_a": ["x", "y"], "model_b": ["y", "x"], "winner": ["model_a", "tie"]}
    init(site, site.write("t.json", json.dumps(votes)), "--set", "baseline=x")
    assert figures(site)["y"] == 0.25


def test_naming_one_column_does_not_hide_another_that_begins_alike(site):
    table = site.write("t.csv", "model,id,gold,response,length\nx,1,4,4,10\ny,1,4,5,20")
    init(site, table, "--column", "output_tokens=length")
    assert figures(site) == {"x": 1, "y": 0}
