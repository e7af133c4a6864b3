"""What the tests share: scoring an answer by a rule, the public data sets, and a site to run commands in."""

import json
import os
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import yaml

from rankpress.cli import main
from rankpress.model.board import Run, Settings, Test
from rankpress.model.problems import Source
from rankpress.model.rules import Definition
from rankpress.model.schema import validate
from rankpress.model.snapshot import Snapshot
from rankpress.record.parquet_files import database, literally
from rankpress.scoring.rule_files import freeze_rule
from rankpress.scoring.scorer import Scorer

ROOT = Path(__file__).parent.parent


def shared(name):
    """A public data set in ../shared/data. Skips the test where it is absent."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the public data set {name} is not in ../shared/data")
    return path


def jsonl(path):
    with Path(path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def a_test(id="t", **fields):
    """Its fields may be written as in a file of tests."""
    return validate(Test, {"id": id, **fields}, Source("tests.yml"))


def scorer_for(rule, folder=Path(), language="en"):
    """A function from an output and a test's fields to its Result, without the gate on examples."""
    source = Source("rule.yml")
    frozen = freeze_rule("rule", validate(Definition, rule, source), source, folder)
    tests = {}
    scorer = Scorer(Snapshot(Settings(title="Board", language=language), tests, {"rule": frozen}))

    def score(output, **fields):
        tests["t"] = a_test(rule="rule", **{k: v for k, v in fields.items() if v is not None})
        return scorer.score(Run("t", output=output))

    return score


def read_table(path, *columns):
    """The rows of any Parquet file."""
    query = f"SELECT {', '.join(columns) or '*'} FROM read_parquet(?, hive_partitioning = false)"
    return database().execute(query, [literally(path)]).fetchall()


class Site:
    """A site in the working folder, driven through the command line. Use the `site` fixture."""

    def __init__(self, root):
        self.root = root

    def write(self, path, data):
        """Text as it is, rows as JSONL, and anything else as YAML."""
        path = self.root / path
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".jsonl" and not isinstance(data, str):
            data = "".join(json.dumps(row) + "\n" for row in data)
        path.write_text(data if isinstance(data, str) else yaml.safe_dump(data), encoding="utf-8")
        return path

    def board(self, name="b", tests=None, runs=None, rules=None, rubrics=None, labels=None, **settings):
        """Write the given parts of a board. `runs` may also be {model: {test: output}}."""
        folder = Path("content/boards") / name
        if settings or not (self.root / folder / "board.yml").exists():
            self.write(folder / "board.yml", {"title": "Board", "count": "majority", **settings})
        if isinstance(runs, dict):
            runs = [{"model": m, "test": t, "output": o} for m, each in runs.items() for t, o in each.items()]
        for part, rows in (("tests", tests), ("runs", runs), ("labels", labels)):
            if rows is not None:
                self.write(folder / part / f"{part}.jsonl", rows)
        for part, files in (("rules", rules), ("rubrics", rubrics)):
            for file, data in (files or {}).items():
                self.write(folder / part / (file if "." in file else f"{file}.yml"), data)
        return self.root / folder

    def public_board(self, name, **parts):
        """A board with the tests and runs of a public data set."""
        folder = self.board(name, **parts)
        for part in ("tests", "runs"):
            shutil.copytree(shared(name) / part, folder / part, copy_function=shutil.copyfile)
            (folder / part).chmod(0o755)
        return folder

    def with_record(self, format):
        """Give the site a copy of that format's fixture, which stands for what users have stored."""
        shutil.copytree(ROOT / f"tests/faults/format-{format}", self.root / "builds")
        return self

    def run(self, *arguments, code=0, typed=""):
        """What the command printed, as .out and .err."""
        out, err = StringIO(), StringIO()
        with (
            patch.multiple(sys, argv=["rankpress", *map(str, arguments)], stdin=StringIO(typed)),
            redirect_stdout(out),
            redirect_stderr(err),
            pytest.raises(SystemExit) as stopped,
        ):
            main()
        assert (stopped.value.code or 0) == code, out.getvalue() + err.getvalue()
        return SimpleNamespace(out=out.getvalue(), err=err.getvalue())

    def record(self, *options):
        """`build` without the site, for tests of the record alone."""
        with patch(
            "rankpress.pipeline.publishing.render_site", lambda _, target, *a, **k: target.mkdir() or []
        ):
            return self.run("build", *options)

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").out)

    def ranking(self, board="b", *options):
        return {entry["model"]: entry for entry in self.json("show", board, *options)["ranking"]}

    def results(self, board="b"):
        rows = map(json.loads, self.run("show", board, "--runs", "--json").out.splitlines())
        return {(row["model"], row["test"], row["repeat"]): row for row in rows}

    def files(self, *folders):
        paths = (path for folder in folders for path in (self.root / folder).rglob("*") if path.is_file())
        return {str(path.relative_to(self.root)): path.read_bytes() for path in paths}


def program(name):
    """The path of a program that is no Python package. Without it the test is skipped, but fails in CI."""
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path
