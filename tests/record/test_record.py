"""A build is recorded once, never changes, and can be verified from itself."""

import json
import shutil
from hashlib import sha256

import pytest

from rankpress.record.format2 import RUNS as RUNS_TABLE
from rankpress.record.format2 import seal_of
from rankpress.record.history import open_history
from rankpress.scoring import scorer
from rankpress.scoring.revision import REVISION

TESTS = [{"id": f"t{at}", "expected": str(at), "prompt": f"Say {at}."} for at in range(4)]
RUNS = [
    {"model": model, "test": f"t{at}", "output": f"{model} says {at % 3}"}
    for model in "ab"
    for at in range(4)
]


@pytest.fixture
def built(site):
    site.board(tests=TESTS, runs=RUNS, rule="number")
    site.record()
    return site


def stored_outputs(site):
    packs = {
        pack
        for build in open_history("b")
        for files in build.manifest.models.values()
        for pack in files.packs
    }
    return [
        row[0]
        for pack in packs
        for row in RUNS_TABLE.read([site.root / "builds/b/objects" / pack], "output")
        if row[0]
    ]


def test_reordering_splitting_and_converting_record_nothing(built):
    before = built.files("builds")
    built.board(tests=TESTS[::-1], runs=[{**run, "private_column": "x"} for run in RUNS[:2:-1]])
    rows = "".join(f"{run['output']},{run['test']},{run['model']}\n" for run in RUNS[:3])
    built.write("content/boards/b/runs/deep/rest.csv", "output,test,model\n" + rows)
    assert "nothing differs from build 1" in built.record().out
    assert built.files("builds") == before


def test_answers_are_stored_once_and_earlier_files_never_change(built):
    first, shown = built.files("builds"), built.json("show", "b")
    runs = [*RUNS, *({"model": model, "test": "new", "output": f"{model} adds 9"} for model in "abc")]
    built.board(tests=[*TESTS, {"id": "new", "expected": "9"}], runs=runs)
    built.record()
    built.board(runs=runs[1:])
    built.record()
    assert ("a", "t0", 1) not in built.results()
    built.board(runs=runs)
    built.record()
    assert sorted(stored_outputs(built)) == sorted(run["output"] for run in runs)
    assert built.files("builds").items() >= first.items()
    assert built.json("show", "b", "--build", "1") == shown
    shutil.rmtree(built.root / "content")
    assert built.run("verify").out.count("intact, same scores") == 4


def test_raw_error_texts_and_foreign_columns_are_not_recorded(site):
    site.board(tests=TESTS[:1], runs=[{**RUNS[0], "error": "key sk-123", "note": "sk-123"}], rule="number")
    site.record()
    assert "sk-123" not in repr(open_history("b")[0].runs("a").load())


def test_verify_finds_a_changed_or_missing_byte_in_any_file(built):
    built.board(runs=RUNS[1:])
    built.record()
    for name, data in built.files("builds").items():
        path, middle = built.root / name, len(data) // 2
        path.write_bytes(data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :])
        assert "the record is damaged" in built.run("verify", "--hashes-only", code=1).err, name
        path.unlink()
        assert "is missing" in built.run("verify", "--hashes-only", code=1).err, name
        path.write_bytes(data)
    built.run("verify")


@pytest.mark.parametrize(
    ("number", "message"), [(1, "this build is missing"), (2, "seems to have been deleted")]
)
def test_build_refuses_a_record_that_lacks_a_build(built, number, message):
    built.board(runs=RUNS[1:])
    built.record()
    shutil.rmtree(built.root / f"builds/b/{number}")
    assert message in built.run("build", code=1).err


def reseal(folder, change):
    manifest = json.loads((folder / "build.json").read_text())
    change(manifest)
    data = json.dumps(manifest).encode()
    (folder / "build.json").write_bytes(data)
    (folder / "build.sha256").write_bytes(seal_of(data))


def test_a_ranking_rewritten_with_its_hashes_is_found_by_scoring_again(built):
    folder = built.root / "builds/b/1"
    forged = (folder / "ranking.json").read_bytes().replace(b'"effective":0.75', b'"effective":0.95', 1)
    (folder / "ranking.json").write_bytes(forged)
    reseal(folder, lambda manifest: manifest["files"].update({"1/ranking.json": sha256(forged).hexdigest()}))
    built.run("verify", "--hashes-only")
    assert "the same engine gives other results: a has other figures" in built.run("verify", code=1).err


def test_a_newer_revision_is_told_from_damage_and_is_a_cause_of_its_own(built, monkeypatch):
    monkeypatch.setattr("rankpress.evaluation.reuse.__version__", "9.0")
    assert "nothing differs" in built.record("--no-cache").out
    score = scorer.Scorer.score
    monkeypatch.setattr(
        scorer.Scorer,
        "score",
        lambda self, run: score(self, run._replace(output=run.output.replace("a says 1", "7"))),
    )
    assert "the same engine gives other results: a on test t1" in built.run("verify", code=1).err
    for module in ("evaluation.reuse", "pipeline.verification", "record.writing"):
        monkeypatch.setattr(f"rankpress.{module}.REVISION", REVISION + 1)
    assert (
        f"revision {REVISION} has become {REVISION + 1}, which would change 1 of 8" in built.run("verify").out
    )
    shutil.rmtree(built.root / ".rankpress")  # other code would not find these entries
    assert "scoring" in built.record().out
    assert [each["causes"] for each in built.json("diff", "b", 1, 2)["models"]] == [{}, {"engine": -0.25}]


@pytest.mark.parametrize("figure", ["format_rate", "coverage", "judged_share"])
def test_every_figure_of_the_ranking_is_verified(built, figure):
    folder = built.root / "builds/b/1"
    ranking = json.loads((folder / "ranking.json").read_bytes())
    ranking["entries"][0][figure] = 0.123
    (folder / "ranking.json").write_bytes(forged := json.dumps(ranking).encode())
    reseal(folder, lambda manifest: manifest["files"].update({"1/ranking.json": sha256(forged).hexdigest()}))
    assert "has other figures" in built.run("verify", code=1).err


def test_a_newer_format_is_refused_by_name(built):
    reseal(built.root / "builds/b/1", lambda manifest: manifest.update(format=3, more="x"))
    assert "has format 3, and this rankpress reads up to format 2" in built.run("show", "b", code=1).err


def test_a_changed_prompt_is_pointed_out_until_it_is_run_again(built):
    built.board(tests=[{**TESTS[0], "prompt": "Say nothing."}, *TESTS[1:]])
    assert "the prompt of test t0 changed, but the runs of a, b did not" in built.run("check").err
    built.record()
    built.board(runs=[{**RUNS[0], "date": "2027-01-01"}, *RUNS[1:]])
    assert "the prompt of test t0 changed, but the runs of b did not" in built.record().err
    built.board(tests=TESTS)
    assert "the runs of a did not" in built.record().err


def test_a_deleted_build_is_missed_even_if_it_only_went_back(built):
    for share in (0.5, 0.95, 0.5):
        built.board(rule="number", min_coverage=share)
        built.record()
    shutil.rmtree(built.root / "builds/b/4")
    assert "build 4 seems to have been deleted" in built.run("verify", code=1).err


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ({"rule": "number", "models": {"a": {"retired": True}}}, "A model was retired"),
        ({"tests": [{**TESTS[0], "private": True}, *TESTS[1:]]}, "Tests became private"),
        ({"runs": [{**run, "latency_s": 1} for run in RUNS]}, "latencies"),
    ],
)
def test_a_build_that_moves_no_score_still_says_what_changed(built, change, sentence):
    built.board(**change)
    assert sentence in built.record().out
