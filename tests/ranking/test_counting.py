"""Which tests and runs count, through the command line."""

import pytest


def numbers(count, **fields):
    return [{"id": f"t{at}", "expected": "1", "rule": "number", **fields} for at in range(count)]


def answers(right, total=100, start=0):
    return {f"t{at}": str(int(at - start < right)) for at in range(start, start + total)}


def figures(site, *keys):
    return {model: tuple(entry[key] for key in keys) for model, entry in site.ranking().items()}


@pytest.mark.parametrize("first_build", [True, False])
def test_smoke_runs_take_no_tests_from_others(site, first_build):
    full = {"good": answers(97), "bad": answers(30)}
    site.board(tests=numbers(100), runs=full)
    if not first_build:
        site.record()
    site.board(runs=full | {"x": answers(5, 5), "y": answers(4, 5)})
    site.record()
    assert figures(site, "rank", "effective", "coverage") == {
        "good": (1, 0.97, 1),
        "bad": (2, 0.3, 1),
        "x": (None, 1, 0.05),
        "y": (None, 0.8, 0.05),
    }
    if not first_build:
        assert [change["causes"] for change in site.json("diff", "b", 1, 2)["models"]] == [{}] * 4


def test_a_test_goes_on_counting_when_most_models_have_not_run_it(site):
    site.board(tests=numbers(10), runs={"a": answers(9, 10)})
    site.record()
    site.board(runs={"a": answers(9, 10), "b": answers(6, 6), "c": answers(6, 6)})
    site.record()
    assert figures(site, "rank", "effective") == {"a": (1, 0.9), "b": (None, 1), "c": (None, 1)}
    site.run("verify")


def test_half_of_the_voters_suffice_only_in_a_first_build(site):
    site.board(tests=numbers(3), runs={"a": answers(3, 3), "b": answers(2, 2)})
    site.record()
    assert site.json("show", "b")["tests"]["scored"] == 3
    site.board(tests=numbers(4), runs={"a": answers(4, 4), "b": answers(2, 2)})
    site.record()
    assert site.json("show", "b")["tests"]["scored"] == 3


def test_leaving_out_failures_does_not_help(site):
    site.board(tests=numbers(100), runs={"leader": answers(93)})
    site.record()
    site.board(runs={"leader": answers(93), "new": answers(90, 95)})
    assert site.run("check", "--markdown").out.startswith(
        "### b: this would be build 2.\n\n"
        "- Adds new, with 95 runs, at rank 2.\n"
        "- new has not run 5 counted tests: t95, t96, t97, t98, t99. A missing run counts as 0.\n\n"
    )
    site.record()
    assert figures(site, "rank", "effective", "content", "coverage", "missing") == {
        "leader": (1, 0.93, 0.93, 1, 0),
        "new": (2, 0.9, pytest.approx(90 / 95), 0.95, 5),
    }


def test_a_missing_run_is_0_in_its_category_too(site):
    tests = numbers(38, category="x") + numbers(40, category="y")[38:]
    site.board(tests=tests, runs={"a": answers(40, 40), "b": answers(39, 39)})
    site.record()
    [_, entry] = site.json("show", "b")["categories"]["y"]
    assert (entry["model"], entry["rank"], entry["effective"]) == ("b", 2, 0.5)


def test_a_ranked_model_keeps_its_rank_in_a_category_with_a_range_that_covers_its_bounds(site):
    tests = [{"id": f"t{at}", "category": "small" if at < 8 else "large"} for at in range(100)]
    scores = {"open": ["unscored"] * 2 + [1] * 98, "level": [1] * 7 + [0] * 93, "last": [0] * 100}
    runs = [
        {"model": m, "test": f"t{at}", "score": s} for m, own in scores.items() for at, s in enumerate(own)
    ]
    site.board(tests=tests, runs=runs, rule="recorded")
    site.record()
    first = site.json("show", "b")["categories"]["small"][0]
    assert (first["model"], first["rank"], first["bounds"]) == ("open", 1, [0.75, 1])
    assert first["rank_range"] == [1, 3]  # 6 wins do not survive the correction, though 8 would


def test_missing_runs_count_in_the_comparison_of_two_models(site):
    site.board(tests=numbers(200), runs={"a": answers(200, 200), "b": answers(190, 190)})
    site.record()
    assert figures(site, "rank_range") == {"a": ([1, 1],), "b": ([2, 2],)}


def test_the_report_says_whose_runs_change_and_names_no_private_test(site):
    tests = [*numbers(39), {"id": "secret", "expected": "1", "rule": "number", "private": True}]
    full = answers(39, 39) | {"secret": "1"}
    rows = [{"model": m, "test": t, "output": o} for m in "abcd" for t, o in full.items()]
    site.board(tests=tests, runs=rows)
    site.record()
    rows = [row | {"cost": 9} if row["model"] == "b" else row for row in rows if row["model"] != "d"]
    rows = [row for row in rows if row["model"] != "a" or row["test"] not in ("t1", "secret")]
    site.board(runs=[*rows, {"model": "c", "test": "t0", "output": "0", "date": "2026-01-01"}])
    assert site.run("check").out.split("\n\n")[1].splitlines() == [
        "- Removes d, with 40 runs.",
        "- Changes the answers of a: 2 tests removed.",
        "- Changes the answers of c: 1 test replaced.",
        "- Changes the runs of b (40 before, 40 now), but no answer to a test that both builds hold.",
        "- a has not run 2 counted tests: t1 and 1 more. A missing run counts as 0.",
        "- c: 1 run replaced by newer ones.",
    ]
    assert "One run of c was replaced by a newer one." in site.record().out


def test_a_report_for_a_pull_request_lists_newcomers_and_the_largest_moves(site, monkeypatch):
    monkeypatch.setattr("rankpress.cli.draft_report._MOST_MOVES", 2)
    runs = {model: answers(3, 4) for model in "abc"}
    site.board(tests=numbers(4), runs=runs)
    site.record()
    site.board(runs=runs | {"c": answers(2, 4), "new": answers(0, 4)})
    report = site.run("check", "--markdown").out
    assert [line.split()[1] for line in report.splitlines() if "→" in line] == ["c", "new"]
    assert "Models that moved less and are not listed: 2." in report


@pytest.mark.parametrize(
    ("count", "scores"),
    [("all", {"full": 0.7, "a": None, "b": None}), ("majority", {"full": 0.4, "a": 1, "b": 1})],
)
def test_a_first_build_asks_before_it_leaves_out_what_a_voter_has_run(site, count, scores):
    site.board(
        tests=numbers(10),
        runs={"a": answers(5, 5), "b": answers(5, 5), "full": answers(0, 3) | answers(7, 7, 3)},
    )
    site.write("content/boards/b/board.yml", "title: Board")
    said = site.run("build", code=1).err
    assert all(text in said for text in ("5 of 10", "count: all", "count: majority"))
    site.board(count=count)
    site.record()
    assert {model: e["rank"] and e["effective"] for model, e in site.ranking().items()} == pytest.approx(
        scores
    )


def test_a_change_of_count_has_a_cause(site):
    site.board(
        tests=numbers(4), runs={"a": answers(2, 2), "b": answers(2, 2), "c": answers(2, 4)}, count="majority"
    )
    site.record()
    site.board(count="all")
    site.record()
    changes = {change["model"]: change["causes"] for change in site.json("diff", "b", 1, 2)["models"]}
    assert changes["c"] == {"tests": -0.5}
    site.run("verify")


def test_no_build_scores_nothing(site):
    runs = {model: answers(2, 2, 2 * at) for at, model in enumerate("abc")}
    site.board(tests=numbers(6), runs=runs, count="majority")
    assert "nothing would be scored" in site.run("build", code=1).err
    assert not site.files("builds")
