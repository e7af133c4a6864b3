"""Reuse never changes a byte, and what has not changed is not done again."""

import os
import random
import shutil
import subprocess
import sys
from unittest.mock import patch

import pytest

from rankpress.evaluation.freezing import freeze_board
from rankpress.scoring.scorer import Scorer
from tests.suites.boards import board, suite, two_boards
from tests.support import Site


class Edited:
    """A board under random edits."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.tests = {f"t{at}": self.question(f"t{at}") for at in range(6)}
        self.runs = {}
        self.settings = {"rule": "near", "judge": {"model": "j"}}
        self.leniency = 0
        self.version, self.withheld, self.note = 1, [], "First."
        self.add_model()
        self.add_model()

    def question(self, name):
        number = self.chance.randrange(1000)
        return {
            "id": name,
            "prompt": f"Question {number}?",
            "expected": str(number % 3),
            "category": name[-1],
        }

    def test(self):
        return self.tests[self.chance.choice(sorted(self.tests))]

    def model(self):
        return self.chance.choice(sorted(self.runs))

    def answer(self):
        return {"output": f"Call {self.chance.randrange(10**6)}. The answer is {self.chance.randrange(3)}"}

    def add_model(self):
        self.runs[f"m{self.chance.randrange(1000)}"] = {test: self.answer() for test in self.tests}

    def remove_model(self):
        if len(self.runs) > 1:
            del self.runs[self.model()]

    def change_answer(self):
        self.runs[self.model()][self.test()["id"]] = self.answer()

    def change_cost(self):
        self.runs[self.model()][self.test()["id"]]["cost"] = self.chance.randrange(1, 9)

    def add_test(self):
        name = f"t{len(self.tests)}"
        self.tests[name] = self.question(name)
        for runs in self.runs.values():
            runs[name] = self.answer()

    def correct_reference(self):
        self.test()["expected"] = str(self.chance.randrange(3))

    def replace_question(self):
        test = self.test()
        test |= self.question(test["id"]) | {"expected": str(int(test["expected"]) + 1)}

    def change_privacy(self):
        test = self.test()
        test["private"] = not test.get("private")

    def change_rule_of_test(self):
        self.test()["rule"] = self.chance.choice(["near", "number", "text", "none"])

    def judge_test(self):
        self.test()["rule"] = "judge"

    def change_verdicts(self):
        self.judge_test()
        self.leniency += 1

    def verdicts(self):
        judged = [test for test in self.tests if self.tests[test].get("rule") == "judge"]
        return [
            {"model": model, "test": test, "label": (len(output) + self.leniency) % 3 > 0, "reason": output}
            for model, runs in self.runs.items()
            for test in judged
            for output in [runs[test]["output"]]
        ]

    def change_rule(self):
        self.version += 1

    def change_settings(self):
        self.settings |= self.chance.choice(
            [{"language": "de"}, {"average": "categories"}, {"metrics": ["pass@1"]}, {"min_coverage": 0.5}]
        )

    def withhold(self):
        entry = {"model": self.model(), "test": self.test()["id"], "reason": "Holds personal data."}
        self.withheld = [] if self.withheld else [entry]

    def change_note(self):
        self.note += " More."

    def nothing(self):
        pass

    EDITS = (
        *(add_model, add_model, remove_model, change_answer, change_cost, add_test, correct_reference),
        *(replace_question, change_privacy, change_rule_of_test, change_rule, change_settings, withhold),
        *(judge_test, change_verdicts, change_note, nothing),
    )

    def write(self, site):
        shutil.rmtree(site.root / "content", ignore_errors=True)
        rule = {
            "version": self.version,
            "changes": {self.version: "Another tolerance."},
            "checks": [{"type": "number", "tolerance": (self.version + 1) % 2}],
            "examples": [
                {"output": "5", "expected": "5", "score": 1},
                {"output": "9", "expected": "5", "score": 0},
            ],
        }
        folder = site.board(tests=list(self.tests.values()), rules={"near": rule}, **self.settings)
        for model, runs in self.runs.items():
            site.write(
                folder / f"runs/{model}.jsonl", [{"model": model, "test": t, **r} for t, r in runs.items()]
            )
        site.write(folder / "withheld.yml", self.withheld)
        site.write("content/about.md", f"# About\n\n{self.note}\n")
        if verdicts := self.verdicts():
            site.run("import", "verdicts", site.write("v.jsonl", verdicts), "--board", "b", "--judge", "j")
        for path in (site.root / "content").rglob("*"):
            os.utime(path, (1_700_000_000, 1_700_000_000))  # no time stamp gives an edit away


@pytest.mark.parametrize("seed", range(int(os.environ.get("REUSE_SEEDS", 3))))
def test_random_edits_give_the_same_bytes_with_and_without_reuse(tmp_path, monkeypatch, seed):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1800000000")
    monkeypatch.setattr("rankpress.verdicts.replies.now", lambda: "2027-01-01T00:00:00.000000Z")
    board, reusing, fresh = Edited(seed), Site(tmp_path / "reusing"), Site(tmp_path / "fresh")
    edits = [Edited.nothing, *board.chance.sample(Edited.EDITS, len(Edited.EDITS))]
    for edit in edits:
        edit(board)
        printed = []
        for site, options in ((reusing, ()), (fresh, ("--no-cache",))):
            site.root.mkdir(exist_ok=True)
            monkeypatch.chdir(site.root)
            board.write(site)
            printed.append(vars(site.run("build", *options)))
        a, b = (site.files("builds", "site") for site in (reusing, fresh))
        assert [name for name in a.keys() | b.keys() if a.get(name) != b.get(name)] == [], edit.__name__
        assert printed[0] == printed[1]
        spoil(reusing, board.chance)
    fresh.run("verify")


def spoil(site, chance):
    """Now and then an entry of the cache, or a file of the site, is lost or damaged."""
    for folder in (".rankpress/cache", "site/b"):
        if chance.random() < 0.3:
            path = chance.choice(sorted(path for path in (site.root / folder).rglob("*") if path.is_file()))
            path.write_bytes(path.read_bytes()[:-1] + b"?") if chance.random() < 0.5 else path.unlink()


@pytest.fixture
def scored(site, monkeypatch):
    """The outputs that are scored, after a first build."""
    tests = [{"id": "t", "expected": "1"}, {"id": "u", "expected": ["a: 2", "b: 2"], "rule": "text"}]
    site.board(tests=tests, runs={"a": {"t": "a: 1", "u": "a: 2"}}, rule="number")
    site.run("build")
    outputs, score = [], Scorer.score
    monkeypatch.setattr(Scorer, "score", lambda self, run: outputs.append(run.output) or score(self, run))
    return outputs


def test_a_clean_checkout_scores_only_what_the_record_lacks(site, scored):
    shutil.rmtree(site.root / ".rankpress")
    site.board(runs={"a": {"t": "a: 1", "u": "a: 2"}, "b": {"t": "b: 1", "u": "b: 2"}})
    site.record()
    assert scored == ["b: 1", "b: 2"]


def test_a_changed_test_alone_is_scored_again(site, scored):
    site.board(tests=[{"id": "t", "expected": "1"}, {"id": "u", "expected": "2"}])
    site.record()
    assert set(scored) == {"a: 2"}


def test_verify_reuses_nothing(site, scored):
    site.run("verify")
    assert scored == ["a: 1", "a: 2"]


def test_a_build_without_changes_renders_nothing_unless_the_site_differs(site, scored):
    page = site.root / "site/index.html"
    written, inode = page.read_bytes(), page.stat().st_ino
    assert "nothing differs from build 1" in site.run("build").out
    assert page.stat().st_ino == inode
    page.write_bytes(b"?" * len(written))
    site.run("build")
    assert page.read_bytes() == written


def test_a_data_file_that_is_edited_in_the_site_does_not_come_back_from_the_cache(site, scored):
    written = site.files("site")
    for path in (site.root / "site/b/data").iterdir():
        path.write_bytes(b"?" * path.stat().st_size)
    site.run("build")
    assert site.files("site") == written


def test_an_edit_that_keeps_size_and_date_is_noticed(site, scored):
    page = site.root / "site/b/index.html"
    written, status = page.read_bytes(), page.stat()
    page.write_bytes(b"?" * len(written))
    os.utime(page, ns=(status.st_atime_ns, status.st_mtime_ns))
    site.run("build")
    assert page.read_bytes() == written


def test_a_board_that_was_rendered_from_the_cache_is_kept_the_next_time(site):
    two_boards(site)
    site.run("build")
    inodes = []
    for name, of in (("maths", 10), ("code", 20)):
        board(site, name, of, {"a": 1, "b": 3, "c": 2})
        site.run("build")
        inodes.append((site.root / "site/maths/index.html").stat().st_ino)
    assert inodes[0] == inodes[1]


def test_a_variable_that_the_settings_name_is_an_input(site, scored, monkeypatch):
    site.write("mkdocs.yml", "site_name: !ENV NAME_OF_SITE\n")
    for name in ("First name", "Second name"):
        monkeypatch.setenv("NAME_OF_SITE", name)
        site.run("build")
        assert name in (site.root / "site/index.html").read_text()


def test_a_board_that_has_not_changed_is_neither_read_nor_rendered(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1800000000")
    two_boards(site)
    site.write("mkdocs.yml", {"site_name": "S", "site_url": "https://example.org/"})
    site.write("content/errata/code/1.md", "See [a](/maths/1/models/a/).")
    site.run("build")
    kept, entries = site.root / "site/maths/1/index.html", site.files(".rankpress/cache/scores-maths")
    for name in entries:
        os.utime(site.root / name, (0, 0))
    inode = kept.stat().st_ino
    board(site, "code", 20, {"a": 10, "b": 20, "c": 4, "d": 1})
    with patch("rankpress.pipeline.draft.freeze_board", wraps=freeze_board) as frozen:
        site.run("build")
    assert ([call.args[0] for call in frozen.mock_calls], kept.stat().st_ino) == (["code"], inode)
    assert entries.keys() < site.files(".rankpress/cache/scores-maths").keys()
    reused = site.files("site")
    site.run("build", "--no-cache")
    assert site.files("site") == reused


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("content/notes/n.md", "---\ntitle: T\nboard: maths\nbuild: 1\n---\n{{ chart() }}"),
        ("content/errata/maths/1.md", "Wrong."),
        ("content/models.yml", "a: {name: Alpha}"),
        ("content/about.md", "# A page in the navigation"),
        ("content/suites/second.yml", "{title: Second, boards: [code]}"),
        ("site/maths/1/index.html", "edited"),
        ("site/maths/stray.html", "added"),
    ],
)
def test_a_board_is_rendered_again_if_anything_on_its_pages_changes(site, monkeypatch, path, text):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1800000000")
    two_boards(site)
    site.run("build")
    site.write(path, text)
    site.run("build")
    reused = site.files("site")
    site.run("build", "--no-cache")
    assert site.files("site") == reused


def test_boards_that_are_built_side_by_side_give_the_same_bytes(tmp_path):
    """In a process of its own, since the threads of the tests' process would rule out forking."""
    sites, script = (
        [Site(tmp_path / name) for name in ("apart", "in turn")],
        (
            "import sys, rankpress.pipeline.draft as d, rankpress.site.render as r, rankpress.cli as c;"
            "d._many_small = r._many_small = lambda boards: sys.argv.count('--no-cache') == 0; c.main()"
        ),
    )
    environment = os.environ | {"SOURCE_DATE_EPOCH": "1800000000", "OPENBLAS_NUM_THREADS": "1"}
    for more in ({}, {"late": 1}):
        for site, options in zip(sites, ([], ["--no-cache"]), strict=True):
            site.write("mkdocs.yml", {"site_name": "S", "site_url": "https://example.org/"})
            for name in "abc":
                board(site, name, 3, {"m": 2, "n": 3} | more)
            suite(site, list("abc"))
            command = [sys.executable, "-c", script, "build", *options]
            subprocess.run(command, cwd=site.root, env=environment, check=True, capture_output=True)
        assert sites[0].files("builds", "site") == sites[1].files("builds", "site")
