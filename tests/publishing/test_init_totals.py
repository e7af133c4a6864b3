"""`init --from` on tables of totals, and on other figures than a share of right answers."""

import json

import pytest

from tests.publishing.test_init_shapes import init
from tests.support import shared


def figures(site, *options):
    site.record()
    shown = site.json("show", "b", *options)
    return {entry["model"]: round(entry["score"], 2) for entry in shown["ranking"] if entry["rank"]}


def test_aider_with_intervals_from_its_n(site):
    assert '--rank-by "pass_rate_2"' in init(site, shared("reported/aider"), code=1).err
    measures = "--measure", "total_cost: {unit: $, unknown: 0}", "--measure", "percent_cases_well_formed"
    init(site, shared("reported/aider"), "--rank-by", "pass_rate_2", *measures)
    found = figures(site)
    assert (len(found), next(iter(found.items()))) == (69, ("gpt-5 (high)", 88.0))
    assert [found[f"Qwen2.5-Coder-32B-Instruct ({kind})"] for kind in ("whole", "diff")] == [16.4, 8.0]
    ranking = site.ranking()
    assert ranking["gpt-5 (high)"]["interval"] == pytest.approx([83.1, 91.6], abs=0.05)
    assert ranking["gpt-5 (high)"]["metrics"]["total_cost"] == pytest.approx(29.0829)
    assert ranking["gpt-5 (high)"]["metrics"]["percent_cases_well_formed"] == pytest.approx(91.6)
    assert ranking["Gemini 2.0 Pro exp-02-05"]["metrics"]["total_cost"] is None


def test_livebench_as_two_builds(site):
    folder = shared("reported/livebench")
    assert "--update" in init(site, folder, code=1).err
    init(site, *folder.glob("*2025_12_23*"))
    leader = "claude-opus-4-5-20251101-thinking-64k-high-effort"
    assert next(iter(figures(site).items())) == (leader, 76.20)
    later = folder / "table_2026_01_08.csv"
    assert "average: categories" in init(site, later, "--tasks", "*", "--update", code=1).err
    assert "last cells were read as empty" in init(site, *folder.glob("*2026_01_08*"), "--update").out
    assert next(iter(figures(site).items())) == ("gpt-5.5-xhigh", 80.71)
    assert (len(site.ranking()), site.ranking()["nemotron-3-super-120b-a12b"]["missing"]) == (127, 3)
    entry = site.ranking()[leader]
    assert (entry["interval"], entry["rank_range"]) == (None, None)
    [change] = (change for change in site.json("diff", "b", 1, 2)["models"] if change["model"] == leader)
    assert change["causes"] == pytest.approx({"tests": entry["score"] - 76.20}, abs=0.005)


def test_open_asr_lowest_first(site):
    init(site, shared("reported/open-asr"), "--measure", "RTFx")
    found = figures(site)
    assert (next(iter(found.values())), found["nvidia/canary-180m-flash"], len(found)) == (5.42, 6.94, 87)
    assert site.json("show", "b")["tests"]["scored"] == 8
    speeds = [entry["metrics"]["rtfx"] for entry in site.ranking().values()]
    assert (speeds[0], speeds.count(None)) == (pytest.approx(524.88), 11)


@pytest.mark.parametrize("file", ["", "ori_pqal.json"])
def test_pubmedqa_with_its_classes(site, file):
    init(site, shared("classes") / file)
    site.record()
    entry = site.ranking()["reasoning_required_pred"]
    assert (entry["score"], entry["metrics"]["macro-f1"]) == pytest.approx((0.78, 0.7219), abs=5e-5)


def test_ifbench_strict_beside_loose(site):
    assert "--rank-by strict" in init(site, shared("several-scores"), code=1).err
    init(site, shared("several-scores"), "--rank-by", "loose")
    site.record()
    [entry] = site.ranking().values()
    assert entry["metrics"] == pytest.approx({"loose": 88 / 294, "strict": 77 / 294})


LONG = "model,{},score\na,MMLU,80.5\na,GSM8K,60.5\nb,MMLU,70.5\nb,GSM8K,50.5\n"
BOTH = {"a": 70.5, "b": 60.5}
HIGHER = ["--better", "higher"]
COMPASS = "dataset,version,metric,mode,a,b\n"


def harness_log(model, mmlu, gsm8k):
    results = {
        "mmlu": {"alias": "mmlu", "acc,none": mmlu, "acc_stderr,none": "N/A"},
        "mmlu_law": {"alias": " - law", "acc,none": 1.5},
        "gsm8k": {"exact_match,strict-match": gsm8k, "exact_match,flexible-extract": 2.5},
    }
    return json.dumps({"results": results, "group_subtasks": {"mmlu": ["mmlu_law"]}, **model})


LAYOUTS = {
    "a task that begins like a fact": (
        {"t.csv": "model,Latency Mean (s),date_understanding,navigate\na,1.5,80.5,60.5\nb,9.5,70.5,50.5"},
        HIGHER,
        BOTH,
    ),
    "a task in two spellings": ({"t.csv": LONG.format("dataset").replace("b,MMLU", "**b**,mmlu")}, [], BOTH),
    "opencompass": (
        {
            "t.csv": f"{COMPASS}ceval-law,123456,accuracy,gen,1.5,9.5\nceval-art,7,accuracy,gen,1.5,9.5\n"
            "ceval,-,naive_average,gen,80.5,70.5\ngsm8k,393424,accuracy,gen,60.5,50.5"
        },
        ["--tasks", "!*ceval[-_:/ ]*"],
        BOTH,
    ),
    "transposed, with no name": (
        {"t.csv": ",a,b,Avg\nMMLU,80.5,70.5,75.5\nGSM8K,60.5,50.5,55.5"},
        [],
        BOTH,
    ),
    "a row for each figure": ({"t.csv": "Metric,a,b\nacc,70.5,60.5\nf1,1.5,2.5"}, ["--rank-by", "acc"], BOTH),
    "a vendor first": (
        {"t.csv": "Provider,Checkpoint,acc,lower,upper\nX,a,70.5,1,2\nX,b,60.5,3,4"},
        [],
        BOTH,
    ),
    "named repeats": (
        {"t.csv": "model,agent,acc\na,x,70\na,y,71\nb,x,60\nb,y,61"},
        ["--column", "repeat=agent"],
        BOTH,
    ),
    "opencompass, one model": ({"t.csv": f"{COMPASS[:-3]}\ngsm8k,1d7fe4,accuracy,gen,70.5"}, [], {"a": 70.5}),
    "lm-eval": (
        {
            "x/results_2024-06-01T10-00.json": harness_log({"model_name": "a", "date": 1.7e9}, 80.5, 60.5),
            "b/results_2024-06-02T10-00.json": harness_log({"config": {"model": "hf"}}, 70.5, 50.5),
        },
        ["--rank-by", "first metric"],
        BOTH,
    ),
    "nested": (
        {
            "t.json": json.dumps(
                [{"model": m, "scores": {"mmlu": s + 10, "gsm": s - 10}} for m, s in BOTH.items()]
            )
        },
        [],
        BOTH,
    ),
    "a file for each model": (
        {f"{m}.json": json.dumps({"model": m, "acc": s}) for m, s in BOTH.items()},
        [],
        BOTH,
    ),
    "markdown": (
        {"t.csv": "| Model | Score |\n|---|--:|\n| [a](https://x.org) | 70.5 (1.2) |\n| b | 60.5 (1.1) |"},
        [],
        BOTH,
    ),
    "its ranks show the figure and its direction": (
        {"t.csv": "Rank,Model,FAD,KL\n1,b,60.5,3.5\n2,a,70.5,1.5\n3,c,80.5,2.5"},
        [],
        {"b": 60.5, "a": 70.5, "c": 80.5},
    ),
    "the average names the figure": (
        {"t.csv": "model,Avg. WER,AMI,Tedlium\na,70.5,80.5,60.5\nb,60.5,70.5,50.5"},
        [],
        {"b": 60.5, "a": 70.5},
    ),
    "a pattern takes no average": (
        {"t.csv": "model,Avg. acc,Params,x acc,y acc\na,1.5,7,60.5,80.5\nb,2.5,9,70.5,50.5"},
        ["--tasks", "*"],
        BOTH,
    ),
    "one figure": ({"t.csv": "Rank,Model,Accuracy (%)\n1,a,70.5\n2,b,60.5"}, [], BOTH),
    "decorated": ({"t.csv": "name,score\na,**70.5** ± 1.2\nb,60.5%"}, [], BOTH),
    "a title, semicolons": ({"t.csv": "Results;;\nSystem;MMLU;GSM8K\na;80,5;60,5\nb;70,5;50,5"}, [], BOTH),
    "pandas index": ({"t.csv": ",mmlu,gsm8k\na,80.5,60.5\nb,70.5,50.5"}, [], BOTH),
    "facts": (
        {"t.csv": "model,Params (B),mmlu,gsm8k,License\na,7,80.5,60.5,MIT\nb,70,70.5,50.5,MIT"},
        [],
        BOTH,
    ),
    "average": ({"t.csv": "model,Average,mmlu,gsm8k\na,70.5,80.5,60.5\nb,60.5,70.5,50.5"}, [], BOTH),
    "own average": (
        {"t.csv": "model,Average,x,y\na,70.5,1,2\nb,60.5,3,4"},
        ["--rank-by", "Average", *HIGHER],
        BOTH,
    ),
    "long": ({"t.csv": LONG.format("benchmark")}, [], BOTH),
    "long, told": ({"t.csv": LONG.format("test")}, ["--reported"], BOTH),
    "transposed": ({"t.csv": "benchmark,a,b\nMMLU,80.5,70.5\nGSM8K,60.5,50.5"}, [], BOTH),
    "keyed": (
        {"t.json": json.dumps({"a": {"mmlu": 80.5, "gsm": 60.5}, "b": {"mmlu": 70.5, "gsm": 50.5}})},
        ["--column", "model=id"],
        BOTH,
    ),
    "flat": (
        {"t.json": json.dumps({"gpt-4": 70.5, "claude": 60.5})},
        HIGHER,
        {"gpt-4": 70.5, "claude": 60.5},
    ),
    "a file for each task": (
        {"x.csv": "model,acc\na,80.5\nb,70.5", "y.csv": "model,acc\na,60.5\nb,50.5"},
        [],
        BOTH,
    ),
    "a folder for each model": (
        {"a/r.csv": "dataset,acc\nx,80.5\ny,60.5", "b/r.csv": "dataset,acc\nx,70.5\ny,50.5"},
        [],
        BOTH,
    ),
    "metrics in rows": (
        {"t.csv": "model,dataset,metric,value\na,x,acc,70.5\na,x,f1,1.5\nb,x,acc,60.5\nb,x,f1,2.5"},
        ["--rank-by", "acc", "--measure", "f1"],
        BOTH,
    ),
    "categories in rows": (
        {
            "t.csv": "model,dataset,category,acc\na,x,P,80\na,y,P,81\na,z,Q,60.5\n"
            "b,x,P,70\nb,y,P,71\nb,z,Q,50.5"
        },
        [],
        BOTH,
    ),
    "newest": (
        {"t.csv": "model,date,acc\na,2026-02-01,70.5\na,2026-01-01,9\nb,2026-01-01,60.5"},
        ["--column", "date=date"],
        BOTH,
    ),
    "a row of averages": ({"t.csv": LONG.format("dataset") + "a,Average,70.5\nb,Average,1.5"}, [], BOTH),
    "a last row": ({"t.csv": "model,acc\na,70.5\nb,60.5\nMean,65.5"}, [], BOTH),
    "tasks with the names of texts": (
        {"t.csv": "model,Instruction,Generation\na,80.5,60.5\nb,70.5,50.5"},
        HIGHER,
        BOTH,
    ),
    "numbers after the tasks": (
        {"t.csv": "Model,Average ⬆️,ARC,MMLU,Hub ❤️,Merged\na,70.5,80.5,60.5,7,true\nb,60.5,70.5,50.5,9,false"},
        [],
        BOTH,
    ),
    "seeds": (
        {"t.csv": "model,seed,acc\na,7,70\na,42,71\nb,7,60\nb,42,61"},
        ["--column", "repeat=seed"],
        BOTH,
    ),
    "tasks that end like answers": (
        {"t.csv": "name,code_generation,text_completion\na,80.5,60.5\nb,70.5,50.5"},
        HIGHER,
        BOTH,
    ),
    "perplexity": ({"t.csv": "model,perplexity\na,70.5\nb,60.5"}, [], {"b": 60.5, "a": 70.5}),
    "an arrow": ({"t.csv": "model,FAD ↓\na,70.5\nb,60.5"}, [], {"b": 60.5, "a": 70.5}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_tables_of_totals(site, layout):
    files, options, ranking = LAYOUTS[layout]
    for name, text in files.items():
        site.write(f"in/{name}", text)
    init(site, "in", *options)
    assert list(figures(site).items()) == list(ranking.items())
    assert site.ranking()[next(iter(ranking))]["interval"] is None


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (LONG.format("test"), ["--reported", "--no-reported"]),
        (
            "model,accuracy,f1\na,70.5,60.1\nb,60.5,70.2",
            ['--rank-by "accuracy"', '--rank-by "f1"', "--tasks"],
        ),
        ("model,Average,x,y\na,70.5,1,2\nb,60.5,3,4", ['--rank-by "Average"', "--tasks"]),
        ("model,mmlu,arena\na,70.5,1200\nb,60.5,1300", ['--rank-by "mmlu"']),
        ("model,rouge1,rouge2\na,70.5,20.5\nb,60.5,30.5", ['--rank-by "rouge1"']),
        ("model,top1,top5\na,70.5,80.5\nb,60.5,90.5", ['--rank-by "top1"']),
        ("model,mmlu,gsm8k\na,70.5,20.5\nb,60.5,50.5", ['--rank-by "mmlu"', "--tasks '*'"]),
        ("model,params\na,7\nb,70", ['--rank-by "params"']),
        ("model,solved,tried,total\na,5,5,5\nb,7,9,10", ['--rank-by "solved"']),
        ("model,solved,total\na,5,5\nb,7,10", ['--column "n=total"', "--column n=none"]),
        ("model,Fehlerquote\na,70.5\nb,60.5", ["--better higher", "--better lower"]),
        ("model,ami,tedlium\na,7.5,2.5\nb,8.5,3.5", ["--better higher", "--better lower"]),
        ("model,dataset,metric,value\na,x,wer,5.5\na,y,acc,70.5", ["no common mean"]),
        ("model,acc\na,85.5%\nb,0.9", ["different units"]),
        (
            "model,dataset,acc\na,mmlu,50.5\na,mmlu_law,40.5\na,mmlu_art,60.5",
            ["--tasks '!mmlu'", "--tasks '*'"],
        ),
        ("model;elo\na;1.250\nb;980", ["different units"]),
        ('model,elo\na,"1,250"\nb,980', ["1.250 or 1250"]),
        ("model,solved,total,errors\na,45,50,3\nb,20,50,1", ['--rank-by "solved"']),
        ("model,id,leaked\na,1,1\nb,1,0", ["--better higher", "--better lower"]),
        ("model_a,model_b,result\na,b,1\nb,c,0.5\na,c,1", ["--column winner=", "--column preference="]),
        ("model,refusal_rate\na,70.5\nb,60.5", ["--better higher", "--better lower"]),
        ("model,FAD\na,1.5\nb,2.5\nc,3.5\nd,4.5\ne,5.5", ["--better higher", "--better lower"]),
        ("model,mode,acc\na,x,70.5\na,y,1.5\nb,x,60.5\nb,y,2.5", ['"test=mode"', '"variant=mode"']),
        ("model,dataset,acc\na,x,0.5\na,y,70.5\nb,x,0.6\nb,y,60.5", ["different units"]),
    ],
)
def test_two_readings_are_a_question(site, table, options):
    said = init(site, site.write("t.csv", table), code=1).err
    assert [option for option in options if option not in said] == []


@pytest.mark.parametrize(
    "table",
    [
        'model,solved,n\na,900,"1,000"\nb,600,1000',
        "Model,Correct,Questions\na,900,1000\nb,600,1000",
        "model,result\na,900/1000\nb,600 of 1000",
    ],
)
def test_a_count_gives_its_share(site, table):
    init(site, site.write("t.csv", table), *(HIGHER if "result" in table else ()))
    assert figures(site) == {"a": 90, "b": 60}
    assert site.ranking()["a"]["interval"] == pytest.approx([87.98, 91.71], abs=0.01)


def test_the_next_table_in_runs_says_how_it_goes_in(site):
    init(site, site.write("t.csv", "model,acc\na,70.5\nb,60.5"))
    later = site.write("content/boards/b/runs/june.csv", "model,acc\na,70.5\nb,80.5")
    assert "rankpress init . --board b --update --from FILE" in site.run("build", code=1).err
    assert "would delete" in init(site, later, "--update", code=1).err
    init(site, later.rename("june.csv"), "--update")
    assert figures(site) == {"b": 80.5, "a": 70.5}


def test_files_in_two_units_are_refused(site):
    files = [
        site.write(f"{model}.csv", f"model,acc\n{model},{acc}") for model, acc in (("a", 0.9), ("b", 60.5))
    ]
    assert "different units" in init(site, *files, code=1).err


def test_runs_may_bring_the_tests_that_a_file_of_tests_lacks(site):
    assert "into the prompt: options" in init(site, shared("pictures")).out
    site.record()
    assert (len(site.ranking()), site.json("show", "b")["tests"]["scored"]) == (4, 8)


def test_two_releases_are_not_two_tasks(site):
    for month in ("01", "02"):
        site.write(f"in/results-2026-{month}.csv", "model,acc\na,70.5\nb,60.5")
    assert "one release at a time" in init(site, "in", code=1).err


@pytest.mark.parametrize(
    "table",
    [
        "model_a,model_b,winner,n\na,b,model_a,30\na,b,model_b,4\nb,a,model_a,6\na,b,tie,0",
        "model_a,model_b,wins_a,wins_b,ties\na,b,29,9,2",
    ],
)
def test_a_row_may_stand_for_many_votes(site, table):
    init(site, site.write("t.csv", table))
    assert figures(site) == {"a": 1095.42, "b": 904.58}  # 400 log10(3) apart
    assert site.ranking()["a"]["votes"] == 40


def test_scores_past_1_ask_for_their_scale(site):
    said = init(site, shared("lengths") / "claude-2.1.jsonl", code=1).err
    assert "add: --scale 1 10" in said


def test_a_dirty_step_of_a_grid(site):
    grid = "model,length,depth,score\n" + "".join(
        f"m,{length},{depth}%,1\n" for length in (1000, 2000, 4000) for depth in (0, 50, 100)
    )
    assert (
        "t.csv:6: length is '2k'"
        in init(site, site.write("t.csv", grid.replace("2000,50", "2k,50")), code=1).err
    )
    said = init(site, site.write("t.csv", grid.replace("2000,50", '"2,000",50'))).out
    assert "facets: length, depth" in said
    assert "length 2000, depth 50%" in site.root.joinpath("content/boards/b/tests/tests.yml").read_text()


def test_the_standard_error_is_that_of_the_column_that_ranks(site):
    table = shared("win-rates") / "weighted_alpaca_eval_gpt4_turbo_leaderboard.csv"
    assert '--rank-by "length_controlled_winrate"' in init(site, table, code=1).err
    init(site, table, "--rank-by", "length_controlled_winrate")
    site.record()
    low, high = site.ranking()["FuseChat-Gemma-2-9B-Instruct"]["interval"]
    assert (low + high) / 2 == pytest.approx(70.181, abs=0.05)
    assert (high - low) / 2 == pytest.approx(1.96 * 0.594, abs=0.02)


@pytest.mark.parametrize(
    ("table", "ranking"),
    [
        ("model,q1,q2,q3,q4\na,1,1,1,0\nb,1,0,0,0", {"a": 0.75, "b": 0.25}),
        ("model,id,wer\na,u1,0.3\na,u2,1.1\nb,u1,0.1\nb,u2,0.3", {"b": 0.2, "a": 0.7}),
        ("model,task,accuracy\na,add,1\na,sort,1\nb,add,0\nb,sort,1", {"a": 1, "b": 0.5}),
    ],
)
def test_scores_of_single_answers_keep_their_intervals(site, table, ranking):
    init(site, site.write("t.csv", table))
    assert list(figures(site).items()) == list(ranking.items())
    assert site.ranking()["a"]["interval"]


def test_a_column_of_scores_for_each_model(site):
    table = site.write("t.csv", "id,a,b\nq1,1,0\nq2,1,1")
    assert "--models '*'" in init(site, table, code=1).err
    init(site, table, "--models", "*")
    assert figures(site) == {"a": 1, "b": 0.5}


def test_update_touches_no_board_of_answers(site):
    table = site.write("t.csv", "model,test,score\na,t1,1\n")
    init(site, table)
    before = site.files("content")
    assert "only for reported totals" in init(site, table, "--update", code=1).err
    assert site.files("content") == before


@pytest.mark.parametrize(
    "text",
    [
        "model,depth,score\na,10,\nb,20,",
        "model,id,score,reward\na,1,,1\nb,1,,0",
        "model,id,output,score,f1\na,1,x,n/a,1\nb,1,y,,0",
    ],
)
def test_no_other_column_stands_in_for_missing_scores(site, text):
    table = site.write("t.csv", text)
    assert "the column score is empty" in init(site, table, code=1).err
