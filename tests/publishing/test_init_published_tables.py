"""`init --from` on tables as leaderboards print them: which way they rank, their headers and their cells."""

import csv
from io import StringIO

import openpyxl
import pytest

from tests.publishing.test_init_questions import settings
from tests.publishing.test_init_shapes import init
from tests.publishing.test_init_totals import figures


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("model,Fehlerquote\nbad,70\nc,65\nd,62\ne,61\ngood,55", []),
        ("model,ami,tedlium\nbad,80.5,63.5\ngood,70.5,62.5", []),
        ("model,math,code\nbad,80.5,63.5\ngood,70.5,62.5", []),
        ("model,MMLU Fehler,GSM8K Fehler\nbad,80.5,63.5\ngood,70.5,62.5", []),
        ("model,Avg. Fehler,MMLU,GSM8K\nbad,72,80.5,63.5\ngood,66.5,70.5,62.5", []),
        (",Error rate,\nModel,MMLU,GSM8K\nbad,80.5,63.5\ngood,70.5,62.5", []),
        ("model,1 - accuracy\nbad,7.5\ngood,2.5", []),
        ("dataset,bad,good\nAMI,16.1,13.9\nTedlium,3.9,3.5", []),
        ("model,FAD score\nbad,2.5\ngood,1.5", []),
        ("model,Accuracy drop\nbad,7.5\ngood,2.5", []),
        ("model,Steps to success\nbad,7.5\ngood,2.5", []),
        ("model,Speed\nbad,120 ms\ngood,95 ms", []),
        ("model,dataset,metric,score\nbad,x,FAD,7.5\nbad,y,KL,3.5\ngood,x,FAD,2.5\ngood,y,KL,1.5", []),
        ("Rank,Model,Accuracy,Kosten\n1,bad,80.5,9.5\n2,good,70.5,3.5", ["--rank-by", "Kosten"]),
        ("id,bad,good\nu1,0.3,0.1\nu2,0.4,0.25", ["--models", "*"]),
        ("model,id,value\nbad,u1,0.4\nbad,u2,0.35\ngood,u1,0.1\ngood,u2,0.3", []),
    ],
)
def test_a_direction_that_the_table_does_not_show_is_a_question(site, table, options):
    said = init(site, site.write("t.csv", table), *options, code=1).err
    assert "If less is better, add: --better lower" in said
    init(site, "t.csv", *options, "--better", "lower")
    assert next(iter(figures(site))) == "good"


@pytest.mark.parametrize(
    ("table", "options", "better"),
    [
        ("model,Arena Score\na,1400\nb,1300", [], "higher"),
        ("model,HellaSwag\na,20.5\nb,10.5", [], "higher"),
        ("model,Overall score,x,y\na,20.5,30.5,10.5\nb,10.5,15.5,5.5", [], "higher"),
        ("model,MMLU-Pro,own set\na,30.5,10.5\nb,15.5,5.5", [], "higher"),
        ("model,Score (lower is better)\na,70.5\nb,60.5", [], "lower"),
        ("model,Top-1 error\na,70.5\nb,60.5", [], "lower"),
        ("Rank,model,Average,x,y\n1,a,60.5,70.5,50.5\n2,b,70.5,80.5,60.5", [], "lower"),
        ("model,FAD\na,70.5\nb,60.5", ["--set", "measures.fad.better=lower"], "lower"),
    ],
)
def test_a_direction_that_is_shown_needs_no_question(site, table, options, better):
    assert f"{better} is better" in init(site, site.write("t.csv", table), *options).out
    assert settings()["measures"][settings()["rank_by"]]["better"] == better


def test_joined_marks_of_an_unknown_kind_ask_for_their_direction(site):
    files = [site.write(f"m_{n}.csv", f"id,output,leaked\n1,Done.,{n == 'x'}\n2,No.,0") for n in "xy"]
    assert "--better lower" in init(site, *files, "--rank-by", "x", code=1).err


ROWS = "a,80.5,1.5,60.5,2.5\nb,70.5,3.5,50.5,4.5"


@pytest.mark.parametrize(
    "header",
    [
        "Model,MMLU,,GSM8K,\n,acc,f1,acc,f1",
        "Results\n\nModel,MMLU,MMLU,GSM8K,GSM8K\nModel,acc,f1,acc,f1",
        "Model,MMLU,,GSM8K,\n---,---,---,---,---\n,acc,f1,acc,f1",
        ",MMLU,,GSM8K,\nModel,acc,f1,acc,f1",
        ",MMLU,MMLU,GSM8K,GSM8K\n,acc,f1,acc,f1\nmodel,,,,",
    ],
)
@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_header_of_two_rows(site, header, name):
    site.write("t.csv", f"{header}\n{ROWS}")
    book = openpyxl.Workbook()
    for row in csv.reader(StringIO(f"{header}\n{ROWS}")):
        book.active.append(row)
    book.save("t.xlsx")
    assert "whose mean ranks: MMLU acc, GSM8K acc." in init(site, name, "--tasks", "* acc").out
    assert figures(site) == {"a": 70.5, "b": 60.5}


@pytest.mark.parametrize("first", ["Open models,,", "c,TBD,TBD", "c,n/a,-"])
def test_a_first_row_without_figures_is_no_header(site, first):
    table = site.write("t.csv", f"Model,acc,f1\n{first}\na,70.5,1.5\nb,60.5,2.5\nd,50.5,3.5")
    said = init(site, table, code=1).err
    assert '--rank-by "acc"\n' in said


@pytest.mark.parametrize(
    ("table", "ranking", "unit"),
    [
        ("model,latency\na,120 ms\nb,**95ms** ± 3", {"b": 95, "a": 120}, "ms"),
        ("model,latency\n,ms\na,120\nb,95", {"b": 95, "a": 120}, None),
        ("model,cost\na,$0.50\nb,$1.25", {"a": 0.5, "b": 1.25}, "$"),
        ('model,throughput\na,"1,250 tok/s"\nb,95.5 tok/s', {"a": 1250, "b": 95.5}, "tok/s"),
        ('model,elo,params\na,"1,250",7.5\nb,980,8', {"a": 1250, "b": 980}, None),
        ("model;elo;params\na;1.250;7,5\nb;980;8", {"a": 1250, "b": 980}, None),
        ('model,price\na,"$1,250"\nb,-$3', {"b": -3, "a": 1250}, "$"),
        ('model,elo\na,1443 +5/-4\nb,"1408 [1400, 1416]"', {"a": 1443, "b": 1408}, None),
        ("model;loss\na;1,250\nb;0,980", {"b": 0.98, "a": 1.25}, None),
    ],
)
def test_units_and_separators_in_cells(site, table, ranking, unit):
    init(site, site.write("t.csv", table))
    assert list(figures(site).items()) == list(ranking.items())
    assert settings()["measures"][settings()["rank_by"]].get("unit") == unit


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("model,latency\na,120 ms\nb,1.2 s", "t.csv:3: latency has figures in two units: 120 ms and 1.2 s"),
        ("model,cost\na,$0.50\nb,€1.25", "two units"),
        ("model,rating\na,4 stars\nb,3 stars", "rating has cells such as '4 stars'"),
        ("model,Intelligence Index,Throughput\na,70.5,10.5\nb,60.5,90.5", "way Intelligence Index ranks"),
        (",gpt,claude,llama\ngpt,,0.6,0.8\nclaude,0.4,,0.7\nllama,0.2,0.3,", "matrix"),
        ("model,a,b,c\na,50,60,80\nb,40,50,70\nc,20,30,50", "win rates"),
    ],
)
def test_what_cannot_be_read_is_named(site, table, message):
    assert message in init(site, site.write("t.csv", table), code=1).err


def test_a_matrix_may_rank_by_a_column_of_its_own(site):
    table = site.write("t.csv", "model,a,b,c,Win rate\na,-,60%,80%,70%\nb,40%,-,70%,55%\nc,20%,30%,-,25%")
    assert "--rank-by COLUMN" in init(site, table, code=1).err
    init(site, table, "--rank-by", "Win rate")
    assert figures(site) == {"a": 70, "b": 55, "c": 25}


def test_votes_are_votes_also_if_they_are_called_reported(site):
    table = site.write("t.csv", "model_a,model_b,winner\na,b,a\nb,c,tie\nc,a,c")
    assert "Votes: 3." in init(site, table, "--reported").out


@pytest.mark.parametrize(
    ("cell", "options", "message"),
    [("1.2 s", [], "latency in ms"), ("99 ms", ["--source", "wheel"], "already says")],
)
def test_a_refused_update_leaves_the_board_whole(site, cell, options, message):
    init(site, site.write("t.csv", "model,latency\na,120 ms"))
    before = site.files("content")
    later = site.write("later.csv", f"model,latency\na,{cell}")
    assert message in init(site, later, "--update", *options, code=1).err
    assert site.files("content") == before
