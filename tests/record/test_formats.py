"""Every released format opens whole, and format 2 can grow."""

import re
from collections import namedtuple

import pytest

from rankpress.content.verdict_files import VerdictLog
from rankpress.model.board import Run, TestRange
from rankpress.model.reasons import REASONS
from rankpress.record import format1, parquet_files, store
from rankpress.record.format2 import RUNS, read_rows, values_of
from rankpress.record.history import open_history
from rankpress.record.parquet_files import Column, Table
from tests.site.reading import published_text


@pytest.fixture
def old(site):
    return site.with_record(1)


def test_a_record_of_format_1_verifies_opens_and_renders(old):
    verified = old.run("verify").out
    assert verified.count("intact, same scores. Since then scoring revision 1 has become") == 2
    assert {model: entry["effective"] for model, entry in old.ranking("old").items()} == pytest.approx(
        {"first": 0.875, "second": 0.5}
    )
    assert old.results("old")["second", "open", 1]["outcome"] == "anomaly"
    assert [each["causes"] for each in old.json("diff", "old", 1, 2)["models"]] == [
        {"rule": 0.125},
        {"answers": pytest.approx(1 / 3)},
    ]
    old.run("build")
    assert "87.5" in (old.root / "site/old/2/index.html").read_text()
    assert (old.root / "site/old/1/judge/index.html").exists()


def test_a_history_goes_on_from_format_1(old):
    before, build = old.files("builds"), open_history("old")[-1]
    tests = [test.written() for test in build.snapshot.in_order if not build.snapshot.judged(test)]
    runs = [
        {"model": model, **run._asdict()}
        for model in build.manifest.models
        for run in build.runs(model).load()
        if run.test in {test["id"] for test in tests}
    ]
    rules = {name: rule.definition.written() for name, rule in build.snapshot.rules.items()}
    rules |= {
        path: data.decode() for rule in build.snapshot.rules.values() for path, data in rule.files.items()
    }
    old.board("old", tests=tests, runs=[*runs, *({**run, "model": "new"} for run in runs[:2])], rules=rules)
    assert "recorded build 3" in old.run("build").out
    assert old.files("builds").items() >= before.items()
    history = open_history("old")
    assert [each.manifest.format for each in history] == [1, 1, 2]
    assert history[2].manifest.models["first"].packs[0] == build.manifest.models["first"].packs[0]
    for change in old.json("diff", "old", 1, 3)["models"]:
        if change["before"] is not None:
            assert sum(change["causes"].values()) == pytest.approx(change["after"] - change["before"])
    assert "old 3: intact, same scores.\n" in old.run("verify").out


def test_builds_of_format_1_with_the_same_verdicts_on_other_repeats_show_their_own(site):
    site.with_record("1-judged").run("build")
    pages = ((site.root / f"site/b/{number}/models/m/index.html").read_text() for number in (1, 2))
    said = [re.findall(r"Judged \w+: Because of (\w+)", page) for page in pages]
    assert said == [["good", "bad", "good"], ["good", "bad", "bad"]]


def test_a_model_that_was_only_checked_against_format_1_is_recorded_whole(site):
    build = open_history("b", site.with_record("1-judged").root)[-1]
    runs = [{"model": "m", **run._asdict()} for run in build.runs("m").load()]
    tests = [test.written() for test in build.snapshot.in_order]
    folder = site.board(tests=tests, runs=runs, **build.snapshot.settings.written())
    VerdictLog(folder / "verdicts").add(*build.verdicts("m").values())
    assert "nothing differs" in site.record().out
    site.write(folder / "runs/new.jsonl", [run | {"model": "new"} for run in runs])
    site.record()
    assert open_history("b")[-1].verdicts("m") == build.verdicts("m")
    assert "b 3: intact, same scores." in site.run("verify").out


def test_a_record_of_format_2_verifies_opens_and_renders(site):
    verified = site.with_record(2).run("verify").out
    assert (verified.count("intact, same scores"), verified.count("change 0 of its figures")) == (3, 2)
    scores = {board: [e["score"] for e in site.ranking(board).values()] for board in ("old", "both")}
    assert scores == {"old": pytest.approx([6 / 7, 2.5 / 7]), "both": pytest.approx([19 / 28] * 2)}
    results = site.results("old")
    assert results["second", "open", 1]["reason"] == "Judged correct: It says: Air scatters blue light."
    assert results["first", "sum", 2]["status"] == "timeout"
    assert ("second", "poem", 1) not in results
    causes = [each["causes"] for each in site.json("diff", "old", 1, 2)["models"]]
    assert causes == [{"rule": pytest.approx(1 / 7)}, {"answers": pytest.approx(1 / 7)}]
    booked = site.json("query", "select output from results where build = 2 and messages is not null")
    assert booked == [{"output": "It is booked."}]
    site.run("build")
    assert "It mirrors the sea." in (site.root / "site/old/1/models/second/index.html").read_text()
    assert "marzipan" not in (site.root / "site/old/2/models/first/index.html").read_text()
    assert "67.86" in (site.root / "site/both/2/index.html").read_text()


def test_a_record_of_scoring_revision_3_verifies_opens_and_renders(site):
    """It has what that revision added to format 2."""
    assert site.with_record("2-revision-3").run("verify").out.count("intact, same scores") == 5
    boards = "answers", "classes", "totals", "votes"
    assert [[entry["score"] for entry in site.ranking(board).values()] for board in boards] == [
        [1, 0.25],
        pytest.approx([11 / 15, 3 / 7]),
        [5, 10.5],
        pytest.approx([1073.6, 926.4], abs=0.01),
    ]
    assert site.json("diff", "votes", 1, 2)["models"][0]["causes"] == {
        "votes": pytest.approx(-21.83, abs=0.01)
    }
    build = open_history("answers")[0]
    results = {result.test: result for result in build.results("first")}
    assert (results["cat"].read_start, results["sky"].quoted) == (35, "[[8,16,null,null]]")
    assert build.snapshot.tests["primes"].expected_all == ("2", "3", "5")
    assert build.snapshot.tests["sky"].facets == {"depth": "200"}
    assert sum(count for vote, count in open_history("votes")[1].votes.items() if vote.judge) == 4
    site.run("build")
    published = " ".join(published_text(site.root / "site").values())
    assert [text in published for text in ("It is shorter.", "almonds", "555 0142")] == [True, False, False]
    assert len(list(site.root.glob("site/answers/**/*.png"))) == 1


def test_a_history_goes_on_from_format_2(site):
    before = site.with_record(2).files("builds")
    tests = [{"id": f"t{at}", "expected": str(at % 2)} for at in range(8)]
    site.board("small", tests=tests, runs={"first": {test["id"]: "1" for test in tests}}, rule="number")
    assert "small: recorded build 2. No longer on the board: second." in site.run("build").out
    assert site.files("builds").items() >= before.items()
    first, second = (build.manifest.models["first"] for build in open_history("small"))
    assert first.packs == second.packs


def test_format_1_sentences_become_ids_that_can_be_reworded(old, monkeypatch):
    assert set(format1._ids().values()) <= REASONS.keys()
    build = open_history("old")[-1]
    reasons = [reason for result in build.results("first") for reason in result.reasons()]
    assert reasons
    assert all(reason.id in REASONS for reason in reasons)
    monkeypatch.setitem(REASONS, reasons[0].id, "In other words.")
    assert "In other words." in old.run("show", "old", "--runs").out


def test_every_released_reason_still_takes_only_the_arguments_that_it_stored():
    for sentence, reason in format1._ids().items():
        stored = dict.fromkeys(sentence.replace("}", "{").split("{")[1::2], "x")
        assert REASONS[reason].format_map(stored)


def test_a_new_optional_column_changes_no_hash_and_reads_old_files(tmp_path):
    objects, runs = store.Store(tmp_path), [Run("a", output="1"), Run("b", 2, "2", cost=0.5)]
    name = RUNS.put(objects, values_of(Run, runs))
    grown = Table({**RUNS.columns, "seed": Column("BIGINT", 7)})
    Grown = namedtuple("Grown", ["seed", *Run._fields])
    assert read_rows(grown, Grown, objects.paths(name)) == [Grown(7, *run) for run in runs]
    assert grown.digest(values_of(Grown, [Grown(7, *run) for run in runs])) == name
    assert grown.digest(values_of(Grown, [Grown(8, *run) for run in runs])) != name


def test_odd_values_come_back_as_they_were_written(tmp_path):
    runs = [
        Run("a", 2, 'é\x00"\\😀', latency_s=1, input_tokens=2**53 + 1, cost=1e-320, score=-0.0),
        Run("b", output="null", date="2027-01-01", latency_s=0.1 + 0.2, cost=1e22, messages="[]"),
    ]
    paths = [tmp_path / f"[{run.test}].parquet" for run in runs]
    for path, run in zip(paths, runs, strict=True):
        RUNS.write(path, values_of(Run, [run]))
    assert RUNS.read(paths) == RUNS.read(paths, tests=TestRange("a", "c")) == runs


def test_large_objects_are_stored_in_parts(site, monkeypatch):
    for module in (store, parquet_files):
        monkeypatch.setattr(module, "PART_BYTES", 2000)
    tests = [{"id": f"t{at:02}", "prompt": f"Say {at}. " * 20, "expected": str(at)} for at in range(30)]
    runs = {"a": {test["id"]: "Well. " * 50 + test["expected"] for test in tests}}
    site.board(tests=tests, runs=runs, rule="number")
    site.run("build")
    site.board(runs={"a": runs["a"] | {"t07": "8"}})
    site.run("build")
    build = open_history("b")[-1]
    files = build.manifest.models["a"]
    for name in (files.packs[0], files.results, build.manifest.snapshot["tests"]):
        assert len(build.store.parts(name)) > 1
    assert [key[1] for key, row in site.results().items() if not row["effective"]] == ["t07"]
    assert site.json("query", "select count(output) as n from results where build = 2") == [{"n": 30}]
    site.run("verify")


def test_a_model_in_slices_gets_the_same_figures(site, tmp_path_factory, monkeypatch):
    tests = [{"id": f"t{at:02}", "expected": str(at % 3), "category": f"c{at % 2}"} for at in range(17)]
    runs = [
        {"model": "a", "test": test["id"], "repeat": repeat, "output": str(at * repeat % 3), "score": at % 2}
        for at, test in enumerate(tests)
        for repeat in (1, 2)
    ]
    found = []
    for most in (1000, 5):
        monkeypatch.setattr("rankpress.evaluation.slicing._SLICE_RUNS", most)
        site.root = tmp_path_factory.mktemp("site")
        monkeypatch.chdir(site.root)
        site.board(tests=tests, runs=runs, rule="number", metrics=["pass@2", "chrf"])
        site.record()
        site.board(tests=tests[1:], runs=[*runs[2:-3], runs[-1] | {"output": "1"}])
        site.record()
        assert "nothing differs" in site.record("--no-cache").out
        site.run("verify")
        found.append([site.ranking(), site.results(), site.json("diff", "b", 1, 2), site.run("check").out])
    assert open_history("b")[-1].manifest.models["a"].slices == 8
    assert found[0] == found[1]


def test_other_slices_make_no_new_build(site, monkeypatch):
    tests = [{"id": f"t{at}", "expected": "1"} for at in range(20)]
    site.board(tests=tests, runs={"a": {test["id"]: test["id"][-1] for test in tests}}, rule="number")
    site.record()
    monkeypatch.setattr("rankpress.evaluation.slicing._SLICE_RUNS", 3)
    assert "nothing differs" in site.record("--no-cache").out


def test_workers_that_hold_only_their_own_tests_record_the_same_bytes(site, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1800000000")
    for name in ("evaluation.slicing._SLICE_RUNS", "content.runs._BATCH_TESTS", "content.tests._BATCH"):
        monkeypatch.setattr(f"rankpress.{name}", 3)
    monkeypatch.setattr("rankpress.record.format2._BATCH_TESTS", 7)
    tests = [{"id": f"t{at}", "expected": str(at % 3)} for at in range(21)]
    records = []
    for seconds in (1000, 0):
        monkeypatch.setattr("rankpress.evaluation.workers._WORTH_A_FORK", seconds)
        monkeypatch.setattr("rankpress.evaluation.workers._MOST_SHARED_TESTS", seconds)
        site.root = tmp_path_factory.mktemp("site")
        monkeypatch.chdir(site.root)
        for last in "01":
            site.board(tests=tests, runs={"a": {t["id"]: "1" for t in tests} | {"t9": last}}, rule="number")
            site.record()
        records.append(site.files("builds"))
    assert records[0] == records[1]
    assert site.ranking()["a"]["effective"] == pytest.approx(7 / 21)
    assert [test.written() for test in open_history("b")[0].snapshot.in_order][-1]["id"] == "t9"
