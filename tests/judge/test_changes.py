"""What a build says and computes where the judge changes together with other things."""

import shutil

import pytest

from tests.judge.server import answers_in, by_the_word_good, verdict
from tests.judge.test_calibration import labels


def record(site, server, tests, answer="good", parts=None, **judge):
    runs = {"m": {test["id"]: answer for test in tests}}
    site.board(tests=tests, runs=runs, rule="judge", judge=server.settings(**judge), **(parts or {}))
    site.run("judge", "b")
    return site.record().out


def test_the_judged_and_the_deterministic_part_add_up_to_the_score(site, server):
    tests = [
        {"id": "a", "category": "x", "rule": "text", "expected": "good"},
        {"id": "b", "category": "y", "rule": "text", "expected": "other"},
        {"id": "c", "category": "y", "weight": 3},
    ]
    record(site, server, tests, parts={"average": "categories"})
    entry = site.ranking()["m"]
    parts = entry["deterministic"], entry["judged"], entry["judged_share"], entry["effective"]
    assert parts == pytest.approx((0.8, 1, 0.375, 0.875))


def test_a_lower_bar_is_named_where_it_lets_the_judge_pass(site, server):
    server.decide = lambda body: verdict()
    record(site, server, [{"id": "open"}], parts={"labels": labels(15, 15)})
    told = record(site, server, [{"id": "open"}], trust={"kappa": 0})
    assert "went from (labels: 30, each: 10, kappa: 0.6) to (labels: 30, each: 10, kappa: 0)" in told


def test_a_rubric_is_not_given_all_of_a_new_judges_effect(site, server):
    tests = [{"id": "a", "rubric": "r"}, {"id": "b"}, {"id": "c"}]
    record(site, server, tests, "bad", {"rubrics": {"r": {"criteria": "Be right."}}})
    server.decide = lambda body: verdict()
    rubric = {"version": 2, "changes": {2: "Louder."}, "criteria": "Be right!"}
    told = record(site, server, tests, "bad", {"rubrics": {"r": rubric}}, model="lenient")
    assert "turned one answer from wrong to right. Other changes to the same tests may have a part" in told
    assert "instead of the-judge. That turned 2 answers from wrong to right." in told


def test_the_last_of_several_changes_is_not_given_their_effect(site, server):
    record(site, server, [{"id": "t"}], "bad")
    server.decide = lambda body: verdict()
    told = record(site, server, [{"id": "t"}], "bad", max_tokens=900, trust={"kappa": 0.4})
    assert "kappa: 0.4). So the judging changed in several ways. That turned one answer" in told


def test_scores_that_go_with_the_trust_are_not_blamed_on_a_rubric(site, server):
    tests = [{"id": "open", "rubric": "r"}]
    server.decide = lambda body: verdict()
    record(site, server, tests, parts={"rubrics": {"r": {"criteria": "Be right."}}})
    rubric = {"version": 2, "changes": {2: "Louder."}, "criteria": "Be right!"}
    told = record(site, server, tests, parts={"rubrics": {"r": rubric}, "labels": labels(15, 15)})
    assert "Rubric r went from version 1 to 2. The reference labels changed" in told
    assert "One answer gained or lost its score by that." in told


def test_a_critical_test_and_a_second_judge_are_named(site, server):
    record(site, server, [{"id": "t"}])
    told = record(site, server, [{"id": "t", "critical": True}], compare=[server.settings(model="other")])
    assert "One test became critical" in told
    assert "The list of judges for comparison changed." in told


def test_an_imported_verdict_on_a_runs_second_repeat_counts(site):
    runs = [{"model": "m", "test": "t", "repeat": 2, "output": "x"}]
    site.board(tests=[{"id": "t"}], runs=runs, rule="judge", judge={"model": "j"})
    path = site.write("verdicts.csv", "test,model,repeat,label\nt,m,2,yes\n")
    site.run("import", "verdicts", path, "--board", "b", "--judge", "j")
    site.record()
    assert site.ranking()["m"]["effective"] == 1


def hundred(site, server, outputs, **settings):
    runs = {model: {f"t{at}": text for at, text in enumerate(own)} for model, own in outputs.items()}
    tests = [{"id": f"t{at}"} for at in range(100)]
    site.board(tests=tests, runs=runs, rule="judge", judge=server.settings(), **settings)
    site.run("judge", "b")
    site.record()
    return site.ranking()


def test_an_answer_that_the_judge_refuses_is_a_0(site, server):
    server.decide = lambda body: ("", "content_filter") if "vile" in str(body) else by_the_word_good(body)
    ranking = hundred(
        site, server, {"refused": ["vile"] * 5 + ["good"] * 95, "other": ["bad"] * 3 + ["good"] * 97}
    )
    assert [ranking["refused"][key] for key in ("rank", "effective", "content", "bounds")] == [
        2,
        0.95,
        1,
        [0.95, 1],
    ]


def test_a_rank_range_covers_what_the_bounds_allow(site, server):
    server.decide = lambda body: "no verdict" if "odd" in answers_in(body)[0] else by_the_word_good(body)
    runs = {"unsure": ["odd"] * 20 + ["good"] * 80, "other": ["good"] * 88 + ["bad"] * 12}
    entry = hundred(site, server, runs, min_coverage=0.5)["unsure"]
    assert (entry["rank"], entry["bounds"], entry["rank_range"]) == (1, [0.8, 1], [1, 2])


@pytest.mark.parametrize(
    ("between", "wanted"), [(True, {"reference": -1, "judge": 0.5}), (False, {"mixed": -0.5})]
)
def test_a_new_reference_and_a_new_judge_are_told_apart_if_the_verdicts_exist(site, server, between, wanted):
    record(site, server, [{"id": "t", "expected": "old"}])
    site.board(tests=[{"id": "t", "expected": "new"}])
    if between:
        server.decide = lambda body: verdict("wrong")
        site.run("judge", "b")
    server.decide = lambda body: verdict("partial", 0.5)
    record(site, server, [{"id": "t", "expected": "new"}], model="another")
    assert site.json("diff", "b", 1, 2)["models"][0]["causes"] == wanted


def test_a_description_that_the_judge_reads_is_part_of_the_reference(site, server):
    record(site, server, [{"id": "t", "description": "Old."}])
    server.decide = lambda body: verdict("wrong")
    record(site, server, [{"id": "t", "description": "New."}])
    assert site.json("diff", "b", 1, 2)["models"][0]["causes"] == {"reference": -1}


def test_a_later_models_old_verdicts_count_where_the_first_model_and_the_new_build_have_none(site, server):
    def rule(version, *checks):
        right = {"output": "good", "score": 1, "verdict": "correct"}
        examples = [right, {"output": "no", "score": 0}]
        return {
            "version": version,
            "changes": {version: "Another gate."},
            "checks": [{"type": "patterns", "gate": True, "all": ["^good"]}, {"type": "judge"}, *checks],
            "examples": examples,
        }

    def build(definition, **answers):
        runs = {model: {"t": answer} for model, answer in answers.items()}
        parts = {"rules": {"gated": definition}, "rule": "gated", "judge": server.settings()}
        site.board(tests=[{"id": "t"}], runs=runs, **parts)
        site.run("judge", "b")
        site.record()

    build(rule(1), first="no", later="good one")
    shutil.rmtree(site.root / "content/boards/b/verdicts")
    build(rule(2, {"type": "patterns", "none": ["one"]}), first="nope", later="no")
    moves = {each["model"]: each["causes"] for each in site.json("diff", "b", 1, 2)["models"]}
    assert moves == {"first": {}, "later": {"rule": -0.5, "answers": -0.5}}
