"""The commands in the tutorial and in the pages on publishing and privacy, run as they are printed."""

import shlex
from math import log10
from pathlib import Path

import pytest

from rankpress.content.board_folder import board_names
from scripts.follow_tutorial import blocks, follow
from tests.publishing.rehearsal import GitHub, commit_all, git, run
from tests.site.reading import published_text
from tests.support import program


def recipe(start, page="publishing.md"):
    return next(text for _, _, text in blocks(page) if text.startswith(start))


def test_the_tutorial_leads_from_one_csv_to_a_deployed_site(tmp_path):
    github, deployed = GitHub(tmp_path / "github", private=False), []
    # test_installation.py does this without a network.
    assert "pip install PATH_TO_RANKPRESS" in blocks("tutorial.md")[0][2]

    def publish():
        outcome = github.trigger("publish.yml")
        assert outcome.deployed, outcome.log
        deployed.append((outcome.deployed / "quiz/index.html").read_text(encoding="utf-8"))

    folder = follow(tmp_path, github.remote, publish)
    assert ["sample-c" in page for page in deployed] == [False, True]
    assert git(folder, "status", "--porcelain") == ""


def test_a_board_in_a_suite_is_purged_of_an_answer(site, tmp_path_factory, monkeypatch):
    github = GitHub(tmp_path_factory.mktemp("github"), private=False)
    for board in ("BOARD", "other"):
        site.board(board, [{"id": "t", "expected": "a"}], {"m1": {"t": "a"}, "m2": {"t": "b"}}, rule="text")
    site.write("content/suites/all.yml", {"title": "All", "boards": ["BOARD", "other"]})
    site.record()
    site.board("BOARD", runs={"m1": {"t": "a"}, "m2": {"t": "CANARY lives at 12 Elm Street"}})
    site.run("init", ".")
    github.push(site.root)
    assert github.trigger("publish.yml").deployed
    git(site.root, "remote", "add", "origin", github.remote)
    git(site.root, "pull", "origin", "main")

    site.board("BOARD", runs={"m1": {"t": "a"}, "m2": {"t": "removed"}})
    monkeypatch.setenv("FILTER_BRANCH_SQUELCH_WARNING", "1")
    run(site.root, program("bash"), "-e", "-c", recipe("mv content", "privacy.md"))
    outcome = github.trigger("publish.yml")
    assert outcome.deployed, outcome.log
    verified = run(outcome.checkout, "rankpress", "verify")
    assert "all 2: intact. One of its boards has since been taken down or started again." in verified
    assert "all 3: intact, same scores." in verified
    assert "CANARY" not in git(outcome.checkout, "log", "--all", "--patch")
    assert git(outcome.checkout, "log", "--all", "--format=%s", "--", "builds/BOARD").count("\n") == 0
    assert "CANARY" not in "".join(published_text(outcome.deployed).values())


def test_of_two_builds_with_one_number_the_published_one_stays(site, tmp_path_factory):
    github = GitHub(tmp_path_factory.mktemp("github"))
    site.board(tests=[{"id": "t", "expected": "a"}], runs={"m1": {"t": "a"}}, rule="text")
    site.run("init", ".")
    github.push(site.root)
    published = (github.trigger("publish.yml").checkout / "builds/b/1/build.json").read_bytes()
    git(site.root, "remote", "add", "origin", github.remote)
    for output in ("b", "c"):
        site.board(runs={"m1": {"t": "a"}, "m2": {"t": output}})
        site.record()
    commit_all(site.root)

    run(site.root, program("bash"), "-c", recipe("git fetch"))  # as if typed: the merge reports its conflict
    assert Path("builds/b/1/build.json").read_bytes() == published
    assert site.run("verify").out.count("same scores") == 2
    github.push(site.root)


def test_an_upgrade_renews_the_wheel_and_the_schemas(site):
    site.run("init", ".")
    new = site.files(".github", "schemas")
    next(Path(".github").glob("*.whl")).rename(".github/rankpress-0.0.1-py3-none-any.whl")
    site.write("schemas/rule.schema.json", "{}")
    site.write(".github/publish.sh", "old")
    commit_all(site.root)
    run(site.root, program("bash"), "-e", "-c", recipe("git rm"))
    assert site.files(".github", "schemas") == new


def test_the_recipes_give_the_scores_that_their_answers_deserve(site, monkeypatch):
    for _, file, text in blocks("recipes.md"):
        if file:
            site.write(file, text)
        else:
            site.run(*shlex.split(text.replace("leaderboard", "judged") if "judge" in text else text)[1:])
    monkeypatch.chdir("leaderboard")
    site.record()
    scores = {board: site.json("show", board)["ranking"][0]["score"] for board in board_names()}
    assert scores == pytest.approx(
        {"quiz": 1, "code": 0.5, "samples": 0.75, "agents": 0, "calls": 1, "translation": 1}
        | {"reviews": (8 / 9 + 2 / 3) / 2, "coding": 88, "speech": 6.25, "format": 1}
        | {"arena": 1000 + 200 * log10(2.5 / 0.5)}
    )
