"""Ratings and win rates: their values, their intervals, their causes and their record."""

import random
from math import log10

import numpy as np
import pytest
from pytest import approx

from rankpress.record.history import open_history
from tests.votes.boards import LADDER, scores, vote_board, votes
from tests.votes.simulation import coverage, layout

DOUBLE = 400 * log10(2)


def width(entry):
    return entry["interval"][1] - entry["interval"][0]


def test_ratings_are_400_log10_of_the_strengths(site):
    vote_board(site, LADDER)
    site.record()
    assert scores(site) == pytest.approx({"x": 1000 + DOUBLE, "y": 1000, "z": 1000 - DOUBLE})
    assert [entry["votes"] for entry in site.ranking().values()] == [22, 24, 22]


@pytest.mark.parametrize("seed", range(3))
def test_the_same_votes_make_no_second_build(site, seed):
    chance, models = random.Random(seed), [f"m{n}" for n in range(30)]
    pairs = (chance.sample(models, 2) for _ in range(600))
    vote_board(site, votes(*((a, b, a, 1) for a, b in pairs)))
    site.record()
    assert "nothing differs" in site.record("--no-cache").out


def test_a_newcomer_shifts_nobody(site):
    vote_board(site, LADDER)
    site.record()
    before = scores(site)
    vote_board(site, votes(("new", "x", "new", 8), ("new", "x", "x", 1)), "more.jsonl")
    site.record()
    assert scores(site) == pytest.approx(before | {"new": 1000 + 4 * DOUBLE})
    assert "nothing differs" in site.record().out
    site.run("verify")


def test_models_that_the_votes_cannot_place(site):
    more = votes(("top", "x", "top", 3), ("low", "z", "z", 3), ("p", "q", "tie", 2))
    vote_board(site, LADDER + more, tests=[{"id": "t"}], runs={"idle": {"t": "Hi"}})
    assert "top is unranked. It has never lost" in site.record().err
    unranked = {
        model: e["unplaced"] for model, e in site.ranking().items() if (e["rank"], e["score"]) == (None, None)
    }
    assert unranked == {
        "top": "never_lost",
        "low": "never_won",
        "p": "not_linked",
        "q": "not_linked",
        "idle": "no_votes",
    }
    assert scores(site)["y"] == pytest.approx(1000)


def test_a_win_rate_is_the_mean_against_the_baseline(site):
    more = votes(("y", "top", "top", 5), ("x", "far", "tie", 1))
    vote_board(site, LADDER + more, rank_by="win-rate", baseline="y")
    site.record()
    assert scores(site) == pytest.approx({"top": 1, "x": 2 / 3, "y": 0.5, "z": 1 / 3, "far": None})
    ranking = site.ranking()
    assert ranking["top"]["interval"] == pytest.approx([0.5655, 1], abs=1e-4)  # Wilson's for 5 of 5
    assert (ranking["y"]["interval"], ranking["y"]["rank_range"]) == ([0.5, 0.5], [1, 4])


@pytest.mark.parametrize("rank_by", ["rating", "win-rate"])
def test_more_votes_on_the_same_tests_add_no_certainty(site, rank_by):
    rows = [vote | {"test": f"t{n % 7}"} for n, vote in enumerate(LADDER)]
    for copies in (1, 20):
        vote_board(site, rows * copies, rank_by=rank_by, baseline="y")
        site.record()
    assert width(site.ranking()["x"]) == pytest.approx(width(site.ranking("b", "--build", 1)["x"]))
    vote_board(site, LADDER * 20, rank_by=rank_by, baseline="y")
    site.record()
    assert width(site.ranking()["x"]) < width(site.ranking("b", "--build", 1)["x"]) / 2


def test_votes_on_a_single_test_give_no_interval(site):
    vote_board(site, [vote | {"test": "t"} for vote in LADDER * 50])
    site.run("build")
    assert {(e["interval"], *e["rank_range"]) for e in site.ranking().values()} == {(None, 1, 3)}


@pytest.mark.parametrize(
    ("figure", "prompts"), [("rating", 13), ("rating", 1000), ("win-rate", 13), ("win-rate", 1000)]
)
def test_intervals_and_rank_ranges_cover(figure, prompts):
    design = layout(10, prompts, 3000, star=figure == "win-rate")
    intervals, ranges = coverage(design, figure, 60)
    assert min(intervals, ranges) > 0.93
    assert intervals < 0.98 or (figure, prompts) == ("win-rate", 13)
    assert prompts > 13 or coverage(design, figure, 20, shared=False)[0] < 0.8


def test_control_for_length_agrees_with_a_logistic_regression(site):
    from statsmodels.api import Logit

    draw, rows, design = random.Random(1), [], []
    for _ in range(900):
        a, b = draw.sample(range(3), 2)
        lengths = [draw.randrange(50, 200 * (1 + model)) for model in (a, b)]
        design.append([(b == 1) - (a == 1), (b == 2) - (a == 2), lengths[1] - lengths[0]])
        wins = draw.random() < 1 / (1 + np.exp(-np.dot(design[-1], [-0.2, -0.5, 0.01])))
        rows.append(
            {
                "model_a": a,
                "model_b": b,
                "preference": int(wins),
                "length_a": lengths[0],
                "length_b": lengths[1],
            }
        )
    vote_board(site, rows, control="length")
    site.record()
    design = np.array(design, dtype=float)
    design[:, 2] = np.tanh(design[:, 2] / np.abs(design[design[:, 2] != 0, 2]).mean())
    fit = Logit([row["preference"] for row in rows], design).fit(disp=0).params * 400 / np.log(10)
    found = scores(site)
    assert [found["1"] - found["0"], found["2"] - found["0"]] == pytest.approx(fit[:2], abs=0.05)


def test_categories_and_weights(site):
    tests = [{"id": "t", "category": "code", "weight": 3}, {"id": "u", "category": "chat"}]
    rows = votes(("x", "y", "x", 2), ("x", "y", "y", 1), test="t") + votes(("x", "y", "y", 1), test="u")
    vote_board(site, rows, tests=tests, rank_by="win-rate", baseline="y", metrics=["rating"])
    site.run("build")
    assert scores(site)["x"] == pytest.approx(0.6)
    by_category = {
        name: {e["model"]: e["score"] for e in own}
        for name, own in site.json("show", "b")["categories"].items()
    }
    assert by_category == {"code": {"x": pytest.approx(2 / 3), "y": 0.5}, "chat": {"x": 0, "y": 0.5}}


@pytest.mark.parametrize("seed", range(4))
def test_causes_add_up_over_any_edits(site, seed):
    draw = random.Random(seed)

    def vote():
        a, b = draw.sample("uvwxyz", 2)
        lengths = {"length_a": draw.randrange(1, 99), "length_b": draw.randrange(1, 99)}
        return {
            "model_a": a,
            "model_b": b,
            "preference": draw.choice([0, 0.5, 1]),
            "test": draw.choice("pqr"),
            **lengths,
        }

    rows = [vote() for _ in range(10 + 10 * seed)]
    for _ in range(5):
        rows = rows[draw.randrange(4) :] + [vote() for _ in range(draw.randrange(6))]
        tests = [{"id": test, "weight": draw.choice([1, 1, 2])} for test in "pqr"]
        vote_board(site, rows, tests=tests, **draw.choice([{}, {"control": "length"}]))
        site.record()
    moves = [
        each for build in open_history("b") for each in build.changes.models if each.before and each.after
    ]
    assert moves
    for move in moves:
        assert sum(move.causes.values()) == pytest.approx(move.after - move.before, abs=1e-6)
        assert move.causes.keys() <= {"tests", "method", "mixed", "votes"}
    site.run("verify")


def test_the_changelog_counts_new_and_removed_votes(site):
    vote_board(site, LADDER)
    site.record()
    vote_board(site, [vote | {"by": "ann"} for vote in LADDER[2:]] + votes(("z", "x", "z", 3)))
    assert "3 votes were added. 2 votes were removed. The details of 32 votes changed." in site.record().out
    assert {cause for each in open_history("b")[1].changes.models for cause in each.causes} == {"votes"}


def test_a_build_stores_only_its_new_votes_in_whatever_order_they_come(site):
    draw = random.Random(0)
    rows = [
        {"model_a": a, "model_b": b, "winner": draw.choice([a, b]), "reason": f"{draw.getrandbits(200):x}"}
        for a, b in (draw.sample("vwxyz", 2) for _ in range(10_100))
    ]
    for part in (rows[:10_000], draw.sample(rows, len(rows))):
        vote_board(site, part)
        site.record()
    build = open_history("b")[1]
    first, second = (build.store.path(pack).stat().st_size for pack in build.manifest.votes)
    assert second < 0.02 * first
    assert build.votes.total() == 10_100
    query = "select build, count(*) as n from votes where counted group by 1 order by 1"
    assert site.run("query", query).out.split()[2:] == ["1", "10000", "2", "10100"]


def test_a_suite_takes_a_win_rate_but_no_rating(site):
    vote_board(site, LADDER, rank_by="win-rate", baseline="y")
    site.write("content/suites/all.yml", {"title": "All", "boards": {"b": 1}})
    site.run("build")
    assert {model: e["score"] for model, e in site.ranking("all").items()} == pytest.approx(scores(site))
    vote_board(site, votes(("x", "y", "x", 4)), "more.jsonl", rank_by="win-rate", baseline="y")
    site.run("build")
    assert open_history("all")[1].changes.models[0].causes == pytest.approx({"votes": 0.75 - 2 / 3})
    site.run("verify")
    site.board(rank_by="rating")
    assert "scale" in site.run("build", code=1).err


def test_a_newcomer_widens_nobody_s_interval(site):
    vote_board(site, LADDER * 5)
    site.record()
    before = site.ranking()["x"]["interval"]
    vote_board(site, LADDER * 5 + votes(("new", "z", "new", 1), ("new", "z", "z", 1)))
    site.record()
    assert site.ranking()["x"]["interval"] == approx(before, abs=0.5)


def test_votes_of_another_day_are_other_votes(site):
    for date in ("2026-01-01", "2026-01-02"):
        vote_board(site, [vote | {"date": date} for vote in LADDER])
        site.record()
    assert "34 votes were added. 34 votes were removed." in site.run("diff", "b", 1, 2).out


def test_new_votes_are_kept_apart_from_a_new_figure(site):
    vote_board(site, LADDER)
    site.record()
    vote_board(site, LADDER + votes(("x", "y", "x", 4)), rank_by="win-rate", baseline="y")
    site.record()
    x = site.json("diff", "b", 1, 2)["models"][0]
    assert x["causes"] == approx({"method": 8 / 12 - x["before"], "votes": 12 / 16 - 8 / 12})
