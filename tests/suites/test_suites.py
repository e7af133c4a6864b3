import json
import random
import shutil

import pytest
from pytest import approx

from rankpress.changelog.stored_scores import evidence_of
from tests.suites.boards import board, right_on, suite, sums, two_boards
from tests.support import ROOT

TEXT = {"version": 1, "checks": [{"type": "text"}]}
EXAMPLES = {
    "examples": [{"output": "1", "expected": "1", "score": 1}, {"output": "2", "expected": "1", "score": 0}]
}


def moves(site, a, b):
    return {row["model"]: row for row in site.json("diff", "all", a, b)["models"]}


def parts(row):
    return {(part["board"], part["cause"]): part["amount"] for part in row["contributions"]}


def test_the_score_is_the_weighted_mean_and_a_model_needs_every_board(site):
    two_boards(site)
    site.record()
    ranking = site.ranking("all")
    assert {model: entry["rank"] for model, entry in ranking.items()} == {
        "a": 1,
        "b": 2,
        "c": 3,
        "partial": None,
    }
    assert [ranking[model]["score"] for model in "abc"] == approx([0.7, 1.6 / 3, 0.2])
    assert ranking["a"]["boards"] == approx({"maths": 0.8, "code": 0.5})
    assert ranking["a"]["interval"][0] < 0.7 < ranking["a"]["interval"][1]
    assert (ranking["partial"]["score"], ranking["partial"]["lacks"]) == (None, ["code"])
    assert "maths, build 1, weight 2" in site.run("show", "all").out
    assert "all: nothing differs from build 1" in site.record().out
    assert "all 1: intact, same scores." in site.run("verify").out


def test_a_suite_of_one_board_is_that_board(site):
    board(site, "maths", 40, {"a": 40, "b": 38, "c": 12, "d": 10})
    suite(site, ["maths"])
    site.record()
    own, overall = site.ranking("maths"), site.ranking("all")
    for model, entry in own.items():
        assert overall[model]["rank_range"] == entry["rank_range"]
        assert overall[model]["interval"] == approx(entry["interval"])


def test_boards_together_separate_models_that_none_separates_alone(site):
    for name in ("one", "two", "three"):
        board(site, name, 10, {"a": 8, "b": 4})
    suite(site, ["one", "two", "three"])
    site.record()
    assert site.ranking("one")["a"]["rank_range"] == [1, 2]
    assert site.ranking("all")["a"]["rank_range"] == [1, 1]


def test_a_board_counts_by_the_figure_that_ranks_it(site):
    outputs = {"lucky": ("0", "9"), "wrong": ("9", "9")}
    runs = [
        {"model": model, "test": "t0", "repeat": at, "output": output}
        for model, own in outputs.items()
        for at, output in enumerate(own, 1)
    ]
    site.board("agents", tests=sums(1), runs=runs, metrics=["pass@2"], rank_by="pass@2")
    board(site, "maths", 2, {"lucky": 0, "wrong": 1})
    suite(site, ["agents", "maths"])
    site.record()
    assert {model: entry["score"] for model, entry in site.ranking("all").items()} == {
        "lucky": 0.5,
        "wrong": 0.25,
    }


def test_a_change_is_explained_by_board_cause_and_rule(site):
    two_boards(site)
    wordy = {"a": {**right_on(8, 10), "t9": "It is 9."}, "b": right_on(3, 10), "c": right_on(2, 10)}
    site.board("maths", tests=sums(10, rule="own"), runs=wordy, rules={"own": TEXT | EXAMPLES})
    site.record()
    site.board(
        "maths",
        rules={
            "own": {"version": 2, "changes": {2: "Read numbers."}, "checks": [{"type": "number"}]} | EXAMPLES
        },
    )
    board(site, "code", 20, {"a": 14, "b": 20, "c": 4})
    suite(site, {"maths": 3, "code": 1})
    assert "The weight of Maths changed." in site.record().out
    move = moves(site, 1, 2)["a"]
    expected = {(None, "tests"): 0.025, ("maths", "rule"): 0.075, ("code", "answers"): 0.05}
    assert parts(move) == approx(expected)
    assert move["causes"] == approx({"tests": 0.025, "rule": 0.075, "answers": 0.05})
    assert (move["contributions"][0]["rule"], move["contributions"][0]["version"]) == ("own", 2)
    assert parts(moves(site, 2, 1)["a"]) == approx({key: -amount for key, amount in expected.items()})
    assert "rule own, version 2" in site.run("diff", "all", 1, 2).out


def test_causes_add_up_over_any_series_of_edits(site):
    chance = random.Random(7)
    for _ in range(5):
        for name in ("one", "two", "three"):
            if chance.random() < 0.6 or not (site.root / "content/boards" / name).exists():
                count = chance.randint(4, 6)
                board(site, name, count, {model: chance.randint(0, count) for model in "abc"})
        suite(
            site,
            {
                name: chance.randint(1, 3)
                for name in chance.sample(["one", "two", "three"], chance.randint(1, 3))
            },
        )
        site.record()
    last = site.json("show", "all")["build"]
    assert last > 3
    for start in range(1, last):
        for move in moves(site, start, last).values():
            assert sum(move["causes"].values()) == approx(move["after"] - move["before"], abs=1e-12)
            assert sum(part["amount"] for part in move["contributions"]) == approx(
                move["after"] - move["before"], abs=1e-12
            )
    site.run("verify")


def test_aliases_join_ids_and_a_new_alias_is_a_change_of_answers(site):
    board(site, "maths", 10, {"bot": 8, "other": 1})
    board(site, "code", 10, {"org/Bot": 4, "bot-new": 6, "other": 1})
    suite(site, ["maths", "code"])
    assert "org/Bot here and bot in maths look like one model" in site.run("check").err
    site.write("content/models.yml", {"bot": {"aliases": ["org/Bot"]}})
    assert "look like one model" not in site.record().err
    assert site.ranking("all")["bot"]["score"] == approx(0.6)
    site.write("content/models.yml", {"bot": {"aliases": ["bot-new"], "organization": "Example"}})
    assert "The aliases of bot changed." in site.record().out
    assert parts(moves(site, 1, 2)["bot"]) == approx({("code", "answers"): 0.1})
    assert site.ranking("all", "--build", 1)["bot"]["score"] == approx(0.6)
    site.run("verify")
    site.write("content/models.yml", "bot:\n  aliases: [bot-new, org/Bot]\n")
    assert "content/models.yml:2: bot-new and org/Bot are both bot" in site.run("check", code=1).err


def test_check_says_where_a_newcomer_lands(site):
    two_boards(site)
    site.record()
    board(site, "maths", 10, {"a": 8, "b": 3, "c": 2, "partial": 10, "new": 6, "half": 1})
    board(site, "code", 20, {"a": 10, "b": 20, "c": 4, "new": 12})
    top = site.run("check", "--markdown").out.splitlines()[:2]
    assert top[0].startswith("- In the suite all, new has rank 2 of 4 (range 1 to ")
    assert top[1] == "- In the suite all, half has no rank, since it lacks code."


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "all",
            "title: All\nboards:\n  - maths\n  - cod\n",
            "all.yml:4: there is no board cod.\n  Did you mean code?",
        ),
        ("all", "title: All\nboards:\n  maths: 1\n  code: 0\n", "all.yml:4: code cannot be '0'."),
        ("all", "title: All\nboards:\n  maths: 1\n  code:\n", "all.yml:4: code has no weight."),
        ("all", "title: All\nbords: [maths]\n", "all.yml:2: bords is not a known key here."),
        ("all", "title: All\nboards: [maths, maths]\n", "all.yml:2: maths is listed twice."),
        ("all", "title: All\nboards: []\n", "all.yml:2: this suite has no boards."),
        ("all", "title: All\nboards: [all]\n", "all.yml:2: all is a suite, not a board."),
        ("Maths", "title: All\nboards: [code]\n", "Maths.yml: the name maths is taken"),
        ("notes", "title: All\nboards: [code]\n", "notes.yml: a suite cannot be named notes."),
    ],
)
def test_a_faulty_suite_is_an_error_with_file_and_line(site, name, text, message):
    two_boards(site)
    site.write(f"content/suites/{name}.yml", text)
    assert f"content/suites/{message}" in site.run("check", code=1).err


def test_boards_and_suites_cannot_continue_each_others_builds(site):
    two_boards(site)
    site.record()
    (site.root / "content/suites/all.yml").unlink()
    board(site, "all", 2, {"a": 1})
    shutil.rmtree(site.root / "content/boards/code")
    suite(site, ["maths"], name="code")
    errors = site.run("check", code=1).err
    assert "builds/all holds the builds of a suite" in errors
    assert "builds/code holds the builds of a board" in errors


def test_verify_needs_the_pinned_builds_until_their_board_has_left(site):
    two_boards(site)
    site.record()
    shutil.move(site.root / "builds/code", site.root / "away")
    assert "build 1 of all rests on this build" in site.run("verify", "--hashes-only", code=1).err
    shutil.rmtree(site.root / "content/boards/code")
    suite(site, ["maths"])
    site.run("build")
    assert (
        "all 1: intact. One of its boards has since been taken down or started again."
        in site.run("verify").out
    )
    old = json.loads((site.root / "site/all/1/ranking.json").read_bytes())["ranking"][0]
    assert old["boards"] == approx({"maths": 0.8, "code": 0.5})


def test_a_suite_can_rest_on_a_build_in_format_1(site):
    shutil.copytree(ROOT / "tests/faults/format-1", site.root / "builds")
    (old,) = (path.name for path in (site.root / "builds").iterdir() if path.is_dir())
    scores = {model: entry["score"] for model, entry in site.ranking(old).items() if entry["rank"]}
    board(site, "maths", 2, dict.fromkeys(scores, 1))
    suite(site, [old, "maths"])
    site.record()
    overall = {model: entry["score"] for model, entry in site.ranking("all").items() if entry["rank"]}
    assert len(overall) > 1
    assert overall == approx({model: (score + 0.5) / 2 for model, score in scores.items()})
    assert "all 1: intact, same scores." in site.run("verify").out


def test_a_suite_does_not_read_the_results_of_its_boards_again(site, monkeypatch):
    monkeypatch.delattr("rankpress.suites.overall.evidence_of")
    two_boards(site)
    site.record()
    board(site, "outside", 3, {"a": 1})
    site.record()
    suite(site, {"maths": 1, "code": 1})
    site.record()
    monkeypatch.setattr("rankpress.suites.overall.evidence_of", evidence_of, raising=False)
    assert "all 2: intact, same scores" in site.run("verify").out
