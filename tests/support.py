"""What the tests share: scoring one answer by one rule, and finding the public data sets."""

import json
from pathlib import Path

import pytest

from rankpress.model.board import Run, Settings, Test
from rankpress.model.problems import Source
from rankpress.model.rules import Definition
from rankpress.model.schema import validate
from rankpress.model.snapshot import Snapshot
from rankpress.scoring.freezing import freeze_rule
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


def scorer_for(rule, folder=Path(), language="en"):
    """A function from an output and a test's fields to its Result, without the gate on examples."""
    source = Source("rule.yml")
    frozen = freeze_rule("rule", validate(Definition, rule, source), source, folder)
    tests = {}
    scorer = Scorer(Snapshot(Settings(title="Board", language=language), tests, {"rule": frozen}))

    def score(output, **fields):
        tests["t"] = Test(id="t", rule="rule", **{k: v for k, v in fields.items() if v is not None})
        return scorer.score(Run("t", output=output))

    return score
