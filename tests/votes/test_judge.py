"""The judge against a baseline, and the votes that check it."""

import csv
import json

import pytest

from rankpress.record.history import open_history
from tests.judge.server import answers_in
from tests.votes.boards import by_number, judged_board, prefers, scores


def causes(model):
    return next(each.causes for each in open_history("b")[-1].changes.models if each.model == model)


def vote_by_sheet(site, size=60):
    site.run("review", "b", "--by", "ann", "--size", size, "--seed", 1, "--sheet", "sheet.csv")
    with (site.root / "sheet.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert not {"base", "new", "old"} & {cell for row in rows for cell in row.values()}
    assert {row["answer_a"] == "quality 5" for row in rows} == {True, False}
    lines = (
        f"{r['pair_id']},{'ab'[by_number(r['answer_a']) < by_number(r['answer_b'])]},ann,person\n"
        for r in rows
    )
    site.write("sheet.csv", "pair_id,winner,by,kind\n" + "".join(lines))
    assert f"{size} new" in site.run("import", "votes", "sheet.csv", "--board", "b").out
    assert f"0 new, {size} known" in site.run("import", "votes", "sheet.csv", "--board", "b").out


def test_every_model_meets_the_baseline_in_both_orders(site, server):
    judged_board(site, server, 10)
    assert "Verdicts that are missing: 36." in site.run("build", code=1).err
    assert "36 calls" in site.run("judge", "--dry-run").out
    site.run("judge", "b", "--pair", "base", "new")
    site.run("judge")
    site.run("judge")
    assert len(server.calls) == 36  # equal answers share their verdicts
    site.record()
    assert scores(site) == pytest.approx({"new": 0.6, "base": 0.5, "old": 0.2})
    assert site.json("show", "b")["judge"]["state"] == "unchecked"
    assert "same scores" in site.run("verify").out


def test_a_failed_run_loses_and_errors_cost_coverage(site, server):
    runs = judged_board(site, server, 10)
    runs["new"]["t0"] = ""
    site.board(runs=runs)
    decide = server.decide
    server.decide = lambda body: "garbled" if "quality 0" in answers_in(body) else decide(body)
    site.run("judge")
    site.record()
    assert scores(site) == pytest.approx({"new": 0.5, "base": 0.5, "old": None})
    assert (site.ranking()["old"]["unplaced"], site.ranking()["old"]["coverage"]) == ("coverage", 0.8)


def test_another_judge_and_new_answers_are_told_apart(site, server):
    runs = judged_board(site, server, 10)
    site.run("judge")
    site.record()
    judged_board(site, server, 10, judge=server.settings(model="other"))
    runs["old"]["t4"] = "quality 9"
    site.board(runs=runs)
    preview = site.run("check").out
    assert "verdicts are pending" in preview
    assert "no longer ranked" not in preview
    server.decide = prefers(lambda answer: by_number(answer) // 2 + (by_number(answer) == 9))
    site.run("judge")
    assert "The judge is now other instead of the-judge." in site.record().out
    assert causes("old") == pytest.approx({"judge": 0.1, "mixed": 0.1})
    runs["old"]["t3"] = "quality 9"
    site.board(runs=runs)
    site.run("judge")
    site.record()
    assert causes("old") == pytest.approx({"answers": 0.1})


def test_votes_check_the_judge(site, server):
    judged_board(site, server)
    site.run("judge")
    vote_by_sheet(site)
    site.record()
    judge = open_history("b")[-1].vote_report.judge
    assert (judge.state, judge.agreement.kappa, judge.checked_by) == ("checked", 1, {"person": 60})
    assert sum(site.ranking()[model]["votes"] for model in ("new", "old")) == 140


def test_a_judge_that_follows_the_order_fails_and_its_successor_waits(site, server):
    judged_board(site, server)
    server.decide = lambda body: json.dumps({"reason": "So.", "label": "first"})
    site.run("judge")
    vote_by_sheet(site)
    assert "the judge failed its check, so its votes do not count" in site.record().err
    judge = open_history("b")[-1].vote_report.judge
    assert (judge.biases.first_wins, judge.flips) == ((144, 144), (80, 80))
    assert site.ranking()["base"]["votes"] == 60
    assert site.json("show", "b")["judge"]["trusted"] is False
    for path in (site.root / "content/boards/b/votes").iterdir():
        path.unlink()
    assert "follows one that failed" in site.run("build").err
    assert set(scores(site).values()) == {None}
    site.run("verify")


def test_review_asks_without_names_and_its_votes_go_with_their_answers(site, server):
    runs = judged_board(site, server, 1)
    shown = site.run("review", "b", "--by", "ann", typed="t\nx\nt\n").out
    assert "Saved 2 votes" in shown
    assert not any(model in shown for model in runs)
    assert "Drew 0 pairs" in site.run("review", "b", "--by", "ann").out
    runs["new"]["t0"] = "quality 1"
    site.board(runs=runs)
    site.run("judge")
    assert "since an answer has changed: 1." in site.record().err
    assert scores(site) == pytest.approx({"old": 0.75, "base": 0.5, "new": 0})
