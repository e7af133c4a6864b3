"""`init --from` on benchmarks as their owners keep them, with as few options as possible."""

import re

import pytest

from tests.support import jsonl, shared


def ranking(site, *arguments, figure="effective"):
    site.run("init", ".", "--board", "b", "--from", *arguments)
    site.record()
    return {model: entry[figure] for model, entry in site.ranking().items()}


def test_a_folder_of_tests_and_one_file_for_each_model(site):
    site.write("in/questions.csv", "id,question,answer\n1,2 + 2?,4\n2,Capital of France?,Paris\n")
    site.write("in/good/results.csv", "id,response\n1,It is 4.\n2,Paris\n")
    site.write("in/bad/results.csv", "id,response\n1,5\n2,Paris\n")
    site.write("in/prices.csv", "name,price\ngood,3\n")
    assert ranking(site, "in") == {"good": 1, "bad": 0.5}


def test_several_files_with_scores_on_their_own_scale(site):
    files = [site.write(f"{model}.csv", f"test,score\nt,{score}\n") for model, score in (("a", 10), ("b", 4))]
    assert ranking(site, *files, "--scale", 1, 10) == pytest.approx({"a": 1, "b": 1 / 3})


def test_an_output_that_is_a_list_is_repeats(site):
    table = site.write("t.jsonl", [{"model": "m", "test": 1, "expected": 4, "output": ["4", "5", "4"]}])
    assert ranking(site, table, "--metric", "majority", figure="metrics") == {"m": {"majority": 1}}


@pytest.mark.parametrize(("output", "score"), [("Paris", 1), ("['Paris']", 0), ("['Paris', 'Lutetia']", 1)])
def test_the_answers_tell_what_a_list_in_a_cell_is(site, output, score):
    table = site.write("t.csv", f"model,test,expected,output\nm,1,\"['Paris', 'Lutetia']\",\"{output}\"\n")
    assert ranking(site, table, "--rule", "text") == {"m": score}


def test_a_private_column_of_another_name(site):
    table = site.write("t.csv", "model,test,expected,Confidential,output\nm,1,a,yes,a\n")
    assert ranking(site, table, "--column", "private=Confidential") == {"m": 1}
    assert "private tests: 1" in site.run("check", "--public", code=1).err


@pytest.mark.parametrize("options", [[], ["--column", "score=resolved"]])
def test_swe_bench_gives_each_systems_share_resolved(site, options):
    source = (shared("swe") / "SOURCE.md").read_text(encoding="utf-8")
    recomputed = [int(count) / 500 for count in re.findall(r"^\|[^|]+\| (\d+) \|", source, re.MULTILINE)]
    given = shared("swe") / "runs" if options else shared("swe")
    assert sorted(ranking(site, given, *options).values()) == pytest.approx(sorted(recomputed))
    costs = {
        system["id"]: system["published_instance_cost"] for system in jsonl(shared("swe") / "systems.jsonl")
    }
    assert {model: entry["cost"] for model, entry in site.ranking().items()} == pytest.approx(costs, rel=5e-3)


def test_tau_bench_gives_its_published_reliability(site):
    metrics = [f"--metric=pass^{k}" for k in (1, 2, 3, 4)]
    found = ranking(site, shared("agents"), *metrics, figure="metrics")["gpt-4o"]
    assert list(found.values()) == pytest.approx([0.420, 0.273, 0.220, 0.200], abs=5e-4)


@pytest.mark.parametrize(
    ("name", "report"),
    [
        ("translation", "such as translations.\nIt ranks by chrf."),
        ("tool-calls", "Tests: 600. Rule: tool_calls"),
    ],
)
def test_the_rule_fits_the_references(site, name, report):
    assert report in site.run("init", ".", "--from", shared(name)).out
