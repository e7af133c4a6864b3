"""Labels, review, and when a judge is trusted."""

import csv
import json

import pytest

from rankpress.record.history import open_history
from tests.judge.server import by_the_word_good, verdict

TESTS = [{"id": "open", "prompt": "Why?", "rule": "judge"}, {"id": "sum", "expected": "2", "rule": "number"}]


def labels(right, wrong, **fields):
    texts = [f"good {at}" for at in range(right)] + [f"bad {at}" for at in range(wrong)]
    common = {"test": "open", "by": "reviewer", "kind": "person", **fields}
    return [{"output": text, "correct": "good" in text, **common} for text in texts]


def judged(site, server, given=None, **judge):
    runs = {"m": {"open": "good", "sum": "3"}}
    site.board(tests=TESTS, runs=runs, labels=given, judge=server.settings(**judge))
    site.run("judge", "b")
    site.record()
    return site.json("show", "b")


def test_36_of_36_with_two_wrong_answers_is_weak_evidence(site, server):
    judge = judged(site, server, labels(34, 2))["judge"]
    assert (judge["state"], judge["weak"], judge["trusted"]) == ("unchecked", True, True)
    assert judge["agreement"]["caught"]["interval"][0] < 0.35
    assert site.ranking()["m"]["judged_share"] == 0.5


def test_planted_answers_test_the_judge_and_never_enter_a_ranking(site, server):
    shown = judged(site, server, labels(20, 0) + labels(0, 10, planted=True))
    assert (shown["judge"]["state"], shown["judge"]["planted"]["hits"]) == ("checked", 10)
    assert len(site.results()) == 2


@pytest.mark.parametrize("fields", [{"sample": "disagreement"}, {"kind": "model", "by": "the-judge"}])
def test_unfair_labels_do_not_check_a_judge(site, server, fields):
    judge = judged(site, server, labels(20, 20, **fields))["judge"]
    assert (judge["state"], judge["left_out"]) == ("unchecked", 40)


def test_a_failed_judge_and_its_successor_are_untrusted_until_one_is_checked(site, server):
    server.decide = lambda body: verdict()
    assert judged(site, server)["ranking"][0]["effective"] == 0.5
    shown = judged(site, server, labels(15, 15))
    assert (shown["judge"]["state"], shown["tests"]["untrusted"]) == ("failed", 1)
    assert [shown["ranking"][0][key] for key in ("rank", "effective", "coverage")] == [1, 0, 1]
    assert site.results()["m", "open", 1]["outcome"] == "untrusted"
    assert site.json("diff", "b", 1, 2)["models"][0]["causes"] == {"judge": -0.5}
    assert "nothing differs" in site.record().out

    server.decide = by_the_word_good
    successor = judged(site, server, labels(3, 3), model="next")["judge"]
    assert (successor["state"], successor["trusted"]) == ("unchecked", False)
    assert "nothing differs" in site.record().out
    assert judged(site, server, labels(15, 15), model="next")["ranking"][0]["effective"] == 0.5
    site.run("verify")


def test_two_judges_side_by_side_with_their_cost(site, server):
    server.decide = lambda body: verdict() if body["model"] == "cheap" else by_the_word_good(body)
    cheap = server.settings(model="cheap", price={"input": 1, "output": 5})
    judged(site, server, labels(15, 15), compare=[cheap])
    own, other = open_history("b")[-1].calibration.judges
    assert (own.state, other.state, len(other.disagreements)) == ("checked", "failed", 15)
    assert other.cost == pytest.approx(30 * (100 + 5 * 20) / 1e6)
    assert other.disagreements[0].verdict.reason == "It fits."


def test_labels_show_a_rules_false_accepts_and_rejects(site):
    given = {"2": True, "a pair": True, "1 + 5 = 2": False, "7": False}
    rows = [
        {"test": "sum", "output": o, "correct": c, "by": "reviewer", "kind": "person"}
        for o, c in given.items()
    ]
    site.board(tests=TESTS[1:], runs={"m": {"sum": "2"}}, labels=rows)
    site.record()
    [report] = open_history("b")[-1].calibration.rules
    assert (report.agreement.false_accepts, report.agreement.false_rejects) == (1, 1)
    assert {each.label.output for each in report.disagreements} == {"a pair", "1 + 5 = 2"}


def stored_labels(site):
    return [
        json.loads(line)
        for data in site.files("content/boards/b/labels").values()
        for line in data.splitlines()
    ]


@pytest.fixture
def reviewable(site, server):
    tests = [{"id": f"00{at}", "prompt": "Why?", "expected": "exact"} for at in range(6)]
    runs = {model: {test["id"]: model for test in tests} for model in ("=good()", "bad", "exact")}
    site.board(tests=tests, runs=runs, rule="judge", judge=server.settings())
    site.run("judge", "b")
    return site


def test_review_in_the_terminal_hides_the_verdict_and_records_its_method(reviewable):
    arguments = "review", "b", "--by", "reviewer", "--seed", 5, "--size", 4
    first = reviewable.run(*arguments, typed="q\n").out
    shown = reviewable.run(*arguments, typed="y\nwhat\ns\nn\n").out
    assert shown.startswith(first.partition("Is the answer")[0])
    assert "It fits" not in shown
    assert [
        (each["correct"], each["sample"], each["seed"], each["kind"]) for each in stored_labels(reviewable)
    ] == [
        (True, "random", 5, "person"),
        (False, "random", 5, "person"),
    ]
    assert "Drew 16 answers" in reviewable.run("review", "b", "--by", "reviewer").out


@pytest.mark.parametrize(
    ("method", "texts"), [("disagreement", {"exact"}), ("risk", {"=good()", "bad", "exact"})]
)
def test_review_through_a_spreadsheet(reviewable, method, texts):
    reviewable.run(
        "review", "b", "--by", "a-model", "--kind", "model", "--method", method, "--sheet", "sheet.csv"
    )
    with (reviewable.root / "sheet.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    with (reviewable.root / "sheet.csv").open("w") as file:
        sheet = csv.DictWriter(file, rows[0], delimiter=";")
        sheet.writeheader()
        sheet.writerows([rows[0], *({**row, "correct": "Yes"} for row in rows[1:])])
    assert (
        f"{len(rows) - 1} new, 0 known, 1 left blank"
        in reviewable.run("import", "labels", "sheet.csv", "--board", "b").out
    )
    assert "0 new" in reviewable.run("import", "labels", "sheet.csv", "--board", "b").out
    assert {(each["output"], each["kind"], each["sample"]) for each in stored_labels(reviewable)} == {
        (text, "model", method) for text in texts
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_plain_map_of_labels_needs_its_model_and_its_author(reviewable, encoding):
    reviewable.write(
        "map.json", '{\n"_comment": "Read by the author.",\n"000": true,\n"001": false,\n"9": true}'
    )
    arguments = "import", "labels", "map.json", "--board", "b"
    author = "--by", "author", "--kind", "person"
    assert "does not say who gave the label" in reviewable.run(*arguments, code=1).err
    assert "does not say which answer" in reviewable.run(*arguments, *author, code=1).err
    assert (
        "map.json:5: there is no test 9" in reviewable.run(*arguments, *author, "--model", "bad", code=1).err
    )
    plain = '{"_comment": "Read by the author.", "000": true, "001": false}'
    (reviewable.root / "map.json").write_text(plain, encoding=encoding)
    reviewable.run(*arguments, *author, "--model", "bad")
    assert [(each["test"], each["output"], each["correct"]) for each in stored_labels(reviewable)] == [
        ("000", "bad", True),
        ("001", "bad", False),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("map.json", '{"000": true, "000": false}', "000 is given twice"),
        ("rows.jsonl", '{"test": "000", "label": true}', "no row says whether its answer is correct"),
        ("rows.jsonl", '{"test": "000", "output": ["x"], "correct": true}', "output must be a string"),
        ("rows.jsonl", '{"answer_id": ["x"], "correct": true}', "no run holds the answer"),
        ("map.json", '{"001": 0}', "has already given this answer the opposite label"),
    ],
)
def test_labels_that_would_be_lost_are_refused(reviewable, name, text, message):
    options = "--board", "b", "--model", "bad", "--by", "author", "--kind", "person"
    reviewable.run(
        "import", "labels", reviewable.write("first.csv", "test,output,correct\n001,,yes\n"), *options
    )
    assert stored_labels(reviewable)[0]["output"] == "bad"
    assert message in reviewable.run("import", "labels", reviewable.write(name, text), *options, code=1).err


def test_imported_verdicts_that_would_not_count_are_pointed_out(site):
    site.board(tests=TESTS[:1], runs={"m": {"open": "So."}}, judge={"model": "j"})

    def imported(text, judge="j", code=0):
        path = site.write("verdicts.csv", text)
        return site.run("import", "verdicts", path, "--board", "b", "--judge", judge, code=code).err

    assert "Did you mean score?" in imported("test,model,label,scroe\nopen,m,partial,0.25\n", code=1)
    assert "has no column label" in imported("test,model,verdict\nopen,m,yes\n", code=1)
    assert not imported("test;model;label;score\nopen;m;Partial;0,25\n")
    assert "already has the verdict partial (0.25)" in imported("test,model,label\nopen,m,yes\n")
    assert "the verdicts of other do not count yet" in imported("test,model,label\nopen,m,yes\n", "other")
    site.record()
    assert site.ranking()["m"]["effective"] == 0.25


def test_scores_on_their_own_scale_need_no_labels(site):
    runs = {model: {"open": model} for model in ("top", "middle", "bottom", "blank")}
    site.board(tests=TESTS[:1], runs=runs, judge={"model": "j"})
    site.write("scores.csv", "test,model,score\nopen,top,10\nopen,middle,5.5\nopen,bottom,1\nopen,blank,\n")
    command = "import", "verdicts", "scores.csv", "--board", "b", "--judge", "j"
    assert "--scale 1 10" in site.run(*command, code=1).err
    assert (
        "scores.csv:2: the score 10 is not between 1 and 6" in site.run(*command, "--scale", 1, 6, code=1).err
    )
    site.run(*command, "--scale", 1, 10)
    site.record()
    scores = {model: row["effective"] for (model, _, _), row in site.results().items()}
    assert scores == {"top": 1, "middle": 0.5, "bottom": 0, "blank": None}


def test_a_label_imported_again_with_a_new_note_counts_once(site, server):
    site.board(tests=TESTS, runs={"m": {"open": "good"}}, judge=server.settings())
    for by, correct, note in (("one", "yes", "Fine."), ("one", "yes", "Still fine."), ("two", "no", "")):
        site.write("sheet.csv", f"test,output,correct,note\nopen,good,{correct},{note}\n")
        site.run("import", "labels", "sheet.csv", "--board", "b", "--by", by, "--kind", "person")
    site.run("judge", "b")
    site.record()
    build = open_history("b")[-1]
    assert [label.note for label in build.snapshot.labels] == ["Fine.; Still fine.", ""]
    assert build.calibration.judges[0].agreement.agreed.of == 0  # one against one


def test_trust_follows_a_rubric_that_has_enough_labels(site, server):
    more = [
        {"id": name, "prompt": "Well?", "rule": "judge", "rubric": name} for name in ("refusal", "injection")
    ]
    contrary = [label | {"correct": not label["correct"]} for label in labels(15, 15, test="refusal")]

    def untrusted(given, **judge):
        runs = {"m": {"open": "good", "refusal": "good", "injection": "good", "sum": "2"}}
        site.board(tests=TESTS + more, runs=runs, labels=given, judge=server.settings(**judge))
        site.run("judge", "b")
        site.record()
        return {test for (_, test, _), row in site.results().items() if row["outcome"] == "untrusted"}

    # injection has no labels of its own, and takes the state of all labels together.
    assert untrusted(labels(15, 15) + contrary) == {"refusal", "injection"}
    assert untrusted(labels(1, 1), model="next") == {"refusal", "injection"}
    assert "not trusted on this test" in site.results()["m", "refusal", 1]["reason"]
    # Deleting the labels that refusal failed on does not help, however many builds follow.
    assert untrusted(labels(15, 15), model="next") == {"refusal"}
    assert untrusted(labels(16, 16), model="next") == {"refusal"}
    assert untrusted(labels(15, 15) + labels(30, 0, test="refusal"), model="next") == {"refusal"}
    assert untrusted(labels(15, 15) + labels(15, 15, test="refusal"), model="next") == set()
    assert untrusted(labels(15, 15), model="next") == set()
    site.run("verify")


def test_a_check_that_settles_saves_calls_and_hides_no_wrong_answer_from_calibration(site, server):
    runs = {"a": {"open": "It is Rome."}, "b": {"open": "The good old Eternal City."}}
    tests = [{"id": "open", "prompt": "What is Italy's capital?", "expected": "Rome"}]
    site.board(tests=tests, runs=runs, labels=labels(1, 2), rule="answer-or-judge", judge=server.settings())
    site.run("judge", "b")
    site.record()
    assert (len(server.calls), [entry["effective"] for entry in site.ranking().values()]) == (4, [1, 1])
    assert site.json("show", "b")["judge"]["agreement"]["caught"]["hits"] == 2
