"""Measures, recorded scales, reported totals and macro-F1, through the command line."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint, proportions_ztest

from rankpress.model.measures import SCORE
from rankpress.record.history import open_history

WER = {"title": "Word error rate", "unit": "%", "better": "lower"}


def runs_of(column, values, **fields):
    """`values` has for each model a list by test. None is no run, and a mapping is the run's own fields."""
    return [
        {
            "model": model,
            "test": f"t{at}",
            **fields,
            **(value if isinstance(value, dict) else {column: value}),
        }
        for model, own in values.items()
        for at, value in enumerate(own)
        if value is not None
    ]


def measured(site, values, measure=WER, name="b", **settings):
    tests = [{"id": f"t{at}"} for at in range(max(map(len, values.values())))]
    settings = {"measures": {"wer": measure}, "rank_by": "wer", "count": "all", **settings}
    site.board(name, tests=tests, runs=runs_of("wer", values), **settings)
    return site


def figures(site, key="score", board="b"):
    site.record()
    return {model: entry[key] for model, entry in site.ranking(board).items()}


def causes(site, board="b"):
    return {each["model"]: each["causes"] for each in site.json("diff", board, 1, 2)["models"]}


def test_the_lowest_error_rate_leads_in_its_own_unit(site):
    values = {"bad": [30, 34, 31, 39, 36, 33, 35, 32], "good": [4, 6, 5, 7, 3, 5, 8, 2]}
    assert list(figures(measured(site, values)).items()) == [("good", 5), ("bad", 33.75)]
    good = site.ranking()["good"]
    assert good["interval"] == approx(stats.t.interval(0.95, 7, 5, stats.sem(values["good"])))
    assert (good["rank_range"], good["metrics"], good["effective"]) == ([1, 1], {"wer": 5}, None)
    assert (good["tests"], good["coverage"], good["failure_rate"]) == (8, 1, 0)
    assert "Word error rate (%, lower is better)" in site.run("show", "b").out
    assert site.json("show", "b")["figures"]["wer"]["better"] == "lower"
    assert "same scores" in site.run("verify").out


@pytest.mark.parametrize("gap", [None, {"status": "timeout", "wer": 0}, {"wer": ""}, {"wer": -1}])
@pytest.mark.parametrize(("scale", "wanted"), [(None, None), ([0, 100], 40)])
def test_a_gap_is_the_worst_value_of_a_scale_and_else_leaves_no_figure(site, gap, scale, wanted):
    measure = WER | {"scale": scale, "unknown": -1}
    measured(site, {"whole": [30, 30, 30], "gap": [10, 10, gap]}, measure, min_coverage=0.5)
    assert figures(site) == {"whole": approx(30), "gap": wanted and approx(wanted)}
    assert site.ranking()["gap"]["rank"] == (2 if scale else None)


def test_measures_beside_a_score_follow_weights_repeats_and_categories(site):
    tests = [
        {"id": "t0", "expected": 1, "weight": 3, "category": "x"},
        {"id": "t1", "expected": 1, "category": "x"},
        {"id": "t2", "expected": 1, "category": "y"},
    ]
    runs = [
        *runs_of(
            "", {"a": [{"loose": "true", "cost": 1}, {"loose": "0%", "cost": 5}, {"loose": 1, "cost": 4}]}
        ),
        {"model": "a", "test": "t2", "repeat": 2, "loose": 0, "cost": 8},
        *runs_of("cost", {"never": [1, 1, 1]}),
    ]
    measures = {"loose": {"scale": [0, 1]}, "cost": {"better": "lower"}}
    runs = [run | {"output": "1"} for run in runs]
    site.board(tests=tests, runs=runs, rule="number", measures=measures, average="categories")
    assert figures(site, "metrics") == {"a": {"loose": 0.625, "cost": 4}, "never": {"loose": None, "cost": 1}}
    assert "62.50" in site.run("show", "b").out
    assert "8.00" in site.run("show", "b", "--runs").out
    assert site.results()["a", "t2", 2]["measures"] == {"loose": 0, "cost": 8}


def test_a_column_is_stored_only_if_it_is_asked_for(site):
    runs = runs_of("wer", {"a": [5]}, output="1", n=7, measures="x")
    site.board(tests=[{"id": "t0", "expected": 1}], runs=runs, rule="number")
    site.record()
    [run] = open_history("b")[-1].runs("a").load()
    assert (run.measures, run.n) == (None, None)


@pytest.mark.parametrize(
    ("values", "settings", "message"),
    [
        ([5, "fast"], {}, "runs.jsonl:2: wer cannot be 'fast'."),
        ([5, "inf"], {}, "runs.jsonl:2: wer cannot be 'inf'."),
        ([5, 120], {"measure": {"scale": [0, 100]}}, "outside the scale of 0 to 100"),
        ([5], {"measure": {"scale": [1, 0]}}, "scale must be the lowest and the highest"),
        ([5], {"measures": {"wer": {}, "cer": {}}}, "no file of runs has a column cer"),
        ([5], {"measures": {"wer": {}, "status": {}}}, "status has another meaning"),
        ([5], {"rank_by": "werr"}, "Did you mean wer?"),
        ([{"wer": 5, "n": 0}], {"reported": True}, "n cannot be '0'"),
        ([5], {"reported": True, "metrics": ["pass@2"]}, "pass@2 needs single answers"),
    ],
)
def test_what_cannot_be_a_figure_is_refused(site, values, settings, message):
    assert message in measured(site, {"a": values}, **settings).run("check", code=1).err


def test_a_test_that_asks_to_be_left_out_is_never_counted(site):
    measured(site, {"a": [4, 6]}).board(tests=[{"id": "t0"}, {"id": "t1", "rule": "none"}])
    assert figures(site) == {"a": 4}
    assert site.results()["a", "t1", 1]["outcome"] == "no_rule"
    site.board(tests=[{"id": "t0", "rule": "none"}, {"id": "t1", "rule": "none"}])
    site.board(runs=runs_of("wer", {"a": [4, 10]}))
    assert figures(site) == {"a": 7}
    assert causes(site) == {"a": {"coverage": 1, "answers": 2}}
    assert "same scores" in site.run("verify").out


def test_a_first_rule_takes_the_other_tests_out_under_coverage(site):
    measured(site, {"a": [4, 6]}).board(runs=runs_of("wer", {"a": [4, 6]}, output="1"))
    site.record()
    site.board(tests=[{"id": "t0", "rule": "number", "expected": 1}, {"id": "t1"}])
    assert figures(site) == {"a": 4}
    assert causes(site) == {"a": {"coverage": -1}}


@pytest.mark.parametrize("backwards", [False, True])
def test_a_new_figure_that_comes_with_another_rule_is_a_change_of_method(site, backwards):
    tests = [{"id": f"t{at}", "expected": at} for at in range(2)]
    runs = runs_of("wer", {"a": [4, 6]}, output="1")
    steps = [{"rule": "number"}, {"measures": {"wer": WER}, "rank_by": "wer"}]
    for settings in steps[::-1] if backwards else steps:
        site.board(tests=tests, runs=runs, **settings)
        site.record()
    assert causes(site) == {"a": {"method": -4.5 if backwards else 4.5}}


def test_a_fraction_and_a_percentage_are_not_subtracted(site):
    measured(site, {"a": [0.5]}, {"scale": [0, 1]}).record()
    measured(site, {"a": [50]}, {"scale": [0, 100]}).record()
    assert site.run("diff", "b", 1, 2).out.split()[-3:] == ["50.00", "50.00", "-"]


def test_every_figure_has_the_interval_that_it_would_have_if_it_ranked(site):
    tests = [{"id": f"t{at}", "expected": "aab"[at % 3]} for at in range(30)]
    runs = [{"model": "m", "test": f"t{at}", "output": "aabab"[at % 5], "wer": at**2} for at in range(30)]
    names = "effective", "macro-f1", "wer"
    board = {"rule": "answer", "classes": ["a", "b"], "metrics": ["macro-f1"], "measures": {"wer": WER}}
    for name in names:
        site.board(name, tests=tests, runs=runs, rank_by=name, **board)
    site.record()
    own = {name: site.ranking(name)["m"]["interval"] for name in names}
    for name in names:
        assert site.ranking(name)["m"]["intervals"] == {other: own[other] for other in names if other != name}
    # Johnson's correction moves only the end on the side of the long tail.
    values = np.arange(30) ** 2
    t, error = stats.t.ppf(0.975, 29), stats.sem(values)
    tail = stats.skew(values) * (2 * t**2 + 1) / (6 * 30**0.5)
    assert own["wer"] == approx([values.mean() - t * error, values.mean() + (t + tail) * error])


def test_a_rare_class_that_was_always_missed_leaves_macro_f1_uncertain(site):
    tests = [{"id": f"t{at}", "expected": "a" if at > 1 else "b"} for at in range(100)]
    runs = {"m": {test["id"]: "a" for test in tests}}
    site.board(tests=tests, runs=runs, rule="answer", classes=["a", "b"], rank_by="macro-f1")
    assert figures(site) == {"m": approx(98 / 198)}
    assert site.ranking()["m"]["interval"][1] > 0.75  # two misses do not rule out a recall of a half


def test_a_new_run_of_a_measured_test_replaces_all_of_its_repeats(site):
    days = [("2026-01-01", 1, 10), ("2026-01-01", 2, 20), ("2026-02-01", 1, 4)]
    runs = [{"model": "a", "test": "t0", "date": day, "repeat": at, "wer": wer} for day, at, wer in days]
    measured(site, {"a": [0]}).board(runs=runs)
    assert figures(site) == {"a": 4}


def test_causes_are_in_the_measures_unit(site):
    measured(site, {"a": [4, 6], "b": [10, 20]}).record()
    told = measured(site, {"a": [4, 6, 11], "b": [10, 14, 15]}).record().out
    assert causes(site) == {"a": {"tests": approx(2)}, "b": {"answers": approx(-2)}}
    assert "Answers of b changed: 0 added, 1 replaced" in told


@pytest.mark.parametrize("declared", [True, False])
def test_another_figure_is_a_change_of_method(site, declared):
    runs = runs_of("wer", {"a": [4, 6]}, output="1")
    parts = {"tests": [{"id": f"t{at}", "expected": at} for at in range(2)], "runs": runs, "rule": "number"}
    site.board(**parts, measures={"wer": WER} if declared else {})
    site.record()
    site.board(**parts, measures={"wer": WER}, rank_by="wer")
    assert "No answer changed" in site.record().out
    assert causes(site) == {"a": {"method": 4.5}}
    assert "4.50" not in (text := site.run("diff", "b", 1, 2).out)
    assert text.splitlines()[-1].split()[-3:] == ["50.00", "5.00", "-"]


def test_a_new_direction_is_a_change_of_method(site):
    measured(site, {"a": [4], "b": [9]}, {}).record()
    told = measured(site, {"a": [4], "b": [9]}, {"better": "lower"}).record().out
    assert "went from (better: higher) to (better: lower)" in told
    assert "a rose from rank 2 to 1" in told


def test_a_recorded_scale_is_shown_and_its_json_stays_a_fraction(site):
    rules = {"rated": {"checks": [{"type": "recorded", "scale": [1, 10]}]}}
    site.board(
        tests=[{"id": "t0"}, {"id": "t1"}], runs=runs_of("score", {"a": [7, 7.8]}), rules=rules, rule="rated"
    )
    assert figures(site) == {"a": approx(6.4 / 9)}
    assert all(text in site.run("show", "b").out for text in ("Score (1 to 10)", " 7.40 "))


@pytest.mark.parametrize("as_score", [False, True])
def test_a_total_with_n_has_wilsons_interval_and_is_compared_unpaired(site, as_score):
    totals = {"top": (198, 225), "near": (180, 225), "small": (4, 5), "last": (8, 225)}
    column = "score" if as_score else "wer"
    values = {model: [{column: 100 * right / n, "n": n}] for model, (right, n) in totals.items()}
    if as_score:
        rules = {"percent": {"checks": [{"type": "recorded", "scale": [0, 100]}]}}
        site.board(tests=[{"id": "t0"}], runs=runs_of("", values), rules=rules, rule="percent", reported=True)
    else:
        measured(site, values, {"scale": [0, 100]}, reported=True)
    for model, ends in figures(site, "interval").items():
        wilson = proportion_confint(*totals[model], method="wilson")
        assert ends == approx(np.array(wilson) * (1 if as_score else 100))
    ranking = open_history("b")[-1].ranking
    [near] = (pair for pair in ranking.pairs if (pair.first, pair.second) == ("top", "near"))
    assert near.p == approx(2 * proportions_ztest([198, 180], [225, 225])[1], rel=0.05)
    assert [entry.rank_range for entry in ranking.entries] == [(1, 2), (2, 3), (1, 3), (4, 4)]


def test_standard_errors_of_several_totals_add_up(site):
    values = {"a": [{"wer": 5, "standard_error": 0.3}, {"wer": 25, "standard_error": 0.4}]}
    values["b"] = [{"wer": 7, "standard_error": 0.3}, {"wer": 27, "standard_error": 0.4}]
    assert figures(measured(site, values, reported=True), "interval")["a"] == approx([14.51, 15.49], abs=1e-3)
    assert site.ranking()["b"]["rank_range"] == [2, 2]


def test_totals_without_precision_have_no_intervals_and_no_ranges(site):
    told = measured(site, {"a": [{"wer": 5, "standard_error": 1}], "b": [6]}, reported=True).record()
    assert "b has a total without n or standard_error" in told.err
    entries = site.ranking().values()
    assert [(e["rank"], e["rank_range"], bool(e["interval"])) for e in entries] == [
        (1, None, True),
        (2, None, False),
    ]


def classes(site, pairs, **settings):
    """`pairs` are those of the right class and the reply. None is no run."""
    tests = [{"id": f"t{at}", "expected": right} for at, (right, _) in enumerate(pairs)]
    runs = runs_of("output", {"a": [reply for _, reply in pairs]})
    runs += runs_of("output", {"perfect": [right for right, _ in pairs]})
    settings = {"rule": "answer", "classes": ["cat", "dog", "owl"], "rank_by": "macro-f1", **settings}
    site.board(tests=tests, runs=runs, count="all", min_coverage=0.5, **settings)
    return site


def test_macro_f1_counts_no_class_and_no_run_as_misses_and_an_unused_class_as_0(site):
    pairs = [
        ("cat", "cat"),
        ("cat", "It is a cat."),
        ("cat", "dog"),
        ("dog", "dog"),
        ("dog", "Hm."),
        ("dog", None),
    ]
    assert figures(classes(site, pairs)) == {"perfect": approx(2 / 3), "a": approx((4 / 5 + 2 / 5) / 3)}
    entry = site.ranking()["a"]
    assert entry["interval"][0] < entry["score"] < entry["interval"][1]
    classes(site, pairs, classes=["cat", "dog"]).record()
    assert causes(site)["a"] == {"method": approx(0.2)}


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"classes": []}, "needs the board's classes"), ({"rule": "text"}, "reads none")],
)
def test_macro_f1_needs_classes_that_are_read(site, settings, message):
    assert message in classes(site, [("cat", "cat")], **settings).run("check", code=1).err


def test_a_suite_takes_a_measure_from_worst_to_best_and_only_with_a_scale(site):
    site.write("content/suites/all.yml", {"title": "All", "boards": ["b", "c"]})
    measured(site, {"a": [10, 30], "b": [50, 70]}, name="c", measure={"scale": [0, 100]})
    measured(site, {"a": [1, 3], "b": [4, 8]})
    assert "ranks by wer, which has no scale" in site.run("check", code=1).err
    measured(site, {"a": [1, 3], "b": [4, 8]}, WER | {"scale": [0, 10]})
    assert figures(site, board="all") == approx({"a": 0.5, "b": 0.5})
    measured(site, {"a": [1, 1], "b": [4, 8]}, WER | {"scale": [0, 10]}).record()
    assert causes(site, "all") == {"a": {"answers": approx(0.05)}, "b": {}}
    measured(site, {"a": [1, 1], "b": [4, 8]}, WER | {"scale": [0, 20]}).record()
    assert site.json("diff", "all", 2, 3)["models"][0]["causes"] == {"method": approx(0.15)}
    assert "same scores" in site.run("verify").out


def test_a_suite_with_bare_totals_has_no_ranges(site):
    site.write("content/suites/all.yml", {"title": "All", "boards": ["b", "c"]})
    measured(site, {"a": [10, 30], "b": [50, 70]}, {"scale": [0, 100]}, name="c")
    measured(site, {"a": [1], "b": [4]}, {"scale": [0, 10]}, reported=True)
    assert figures(site, "rank_range", "all") == figures(site, "interval", "all") == {"a": None, "b": None}


@pytest.mark.parametrize("with_builds", [True, False])
def test_a_renamed_board_keeps_its_causes_in_a_suite(site, with_builds):
    scale = {"scale": [0, 100]}
    site.write("content/suites/all.yml", {"title": "All", "boards": ["b"]})
    measured(site, {"a": [10, 30]}, scale).record()
    for folder in ("content/boards", "builds")[: 1 + with_builds]:
        (site.root / folder / "b").rename(site.root / folder / "c")
    site.write("content/suites/all.yml", {"title": "All", "boards": ["c"]})
    told = measured(site, {"a": [10, 50]}, scale, "c", title="New").record().out
    assert causes(site, "all") == {"a": {"answers": approx(0.1)}}
    assert "The board b is now called c." in told
    site.run("verify")


@pytest.mark.parametrize(
    ("parts", "total", "shown"),
    [
        ([-0.10625000000000004], -0.10624999999999996, [-10.62]),
        ([1 / 3, 1 / 3, 1 / 3], 1, [33.34, 33.33, 33.33]),
        ([0.00006, 0.00007, -0.5], -0.49987, [0, 0.01, -50]),
    ],
)
def test_rounded_causes_add_up_to_the_rounded_change(parts, total, shown):
    assert [100 * part for part in SCORE.rounded(parts, total)] == approx(shown)
