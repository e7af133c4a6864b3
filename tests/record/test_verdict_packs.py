"""A verdict is stored once, and every reason still quotes its rationale."""

import gzip

import pytest

from rankpress.content.verdict_files import VerdictLog
from rankpress.evaluation.freezing import freeze_board
from rankpress.model.board import Run
from rankpress.model.judging import Verdict
from rankpress.record.format2 import VERDICTS
from rankpress.record.history import open_history
from rankpress.scoring.scorer import Scorer
from tests.support import read_table

TESTS = [{"id": f"t{at}", "expected": str(at)} for at in range(4)]


def rule(version):
    return {
        "version": version,
        "changes": {version: "Another tolerance."},
        "checks": [{"type": "number", "tolerance": version - 1}, {"type": "judge"}],
        "examples": [
            {"output": "5", "expected": "5", "verdict": "correct", "score": 1},
            {"output": "9", "expected": "5", "verdict": "wrong", "score": 0},
        ],
    }


def record(site, outputs, version=1):
    site.board(tests=TESTS, runs={"m": outputs}, rules={"r": rule(version)}, rule="r", judge={"model": "j"})
    rows = [{"model": "m", "test": t, "label": "no", "reason": f"{o} on {t}!"} for t, o in outputs.items()]
    site.run("import", "verdicts", site.write("v.jsonl", rows), "--board", "b", "--judge", "j")
    site.run("build")
    build = open_history("b")[-1]
    packs = build.manifest.models["m"].verdict_packs
    return [[test for (test,) in VERDICTS.read(build.store.paths(pack), "test")] for pack in packs]


@pytest.fixture
def outputs(site):
    first = {test["id"]: "1" for test in TESTS}
    assert record(site, first) == [["t0", "t1", "t2", "t3"]]
    return first


def reasons(site):
    shown = {test: row["reason"] for (_, test, _), row in site.results().items()}
    latest = "select test, reason from results join builds using (board, build) where latest"
    assert {row["test"]: row["reason"] for row in site.json("query", latest)} == shown
    return shown


def test_a_change_to_another_check_stores_no_verdict_again(site, outputs):
    assert record(site, outputs, version=2) == [["t0", "t1", "t2", "t3"]]
    assert reasons(site)["t2"] == "Judged wrong: 1 on t2!"
    build = open_history("b")[-1]
    assert "1 on t2!" not in repr(read_table(build.results_paths("m")[0]))
    tables = (gzip.decompress(path.read_bytes()) for path in (site.root / "site/b/data").glob("*.gz"))
    assert any(b'"new_reason":"Judged Wrong: 1 on t2!"' in table for table in tables)


def test_a_later_pack_replaces_and_removes(site, outputs):
    changed = {"t0": "1", "t1": "1", "t2": "7"}
    assert record(site, changed) == [["t0", "t1", "t2", "t3"], ["t2", "t3"]]
    assert reasons(site)["t2"].endswith("Judged wrong: 7 on t2!")
    stored = site.json("query", "select reason from verdicts where build = 2 order by test")
    assert [row["reason"] for row in stored] == ["1 on t0!", "1 on t1!", "7 on t2!"]
    assert record(site, outputs) == [["t0", "t1", "t2", "t3"]]
    assert site.run("verify").out.count("same scores") == 3


def test_packs_that_are_wholly_replaced_are_not_read_any_more(site, outputs):
    assert record(site, dict.fromkeys(outputs, "2")) == [["t0", "t1", "t2", "t3"]]
    assert reasons(site)["t2"] == "Judged wrong: 2 on t2!"


def test_each_of_two_judge_checks_keeps_its_own_rationale(site):
    both = {
        "checks": [{"type": "judge"}, {"type": "judge", "rubric": "style"}],
        "examples": [
            {"output": "a", "verdict": "correct", "score": 1},
            {"output": "b", "verdict": "wrong", "score": 0},
        ],
    }
    parts = {"rules": {"r": both}, "rubrics": {"style": {"criteria": "Be polite."}}}
    site.board(tests=[{"id": "t"}], runs={"m": {"t": "x"}}, rule="r", judge={"model": "j"}, **parts)
    inputs = freeze_board("b", [], site.root / "scratch")
    requests = Scorer(inputs.snapshot).score(Run("t", output="x")).requests
    said = ("correct", 1, "The facts are right."), ("wrong", 0, "The tone is rude.")
    given = (
        Verdict(r.key, "t", "j", "2027-01-01", *each, prompt=r.prompt)
        for r, each in zip(requests, said, strict=True)
    )
    VerdictLog(site.root / "content/boards/b/verdicts").add(*given)
    site.run("build")
    assert reasons(site) == {"t": "Judged wrong: The tone is rude."}
    assert "Judged Wrong: The tone is rude.<" in (site.root / "site/b/1/models/m/index.html").read_text()
