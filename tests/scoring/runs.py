"""Scoring a run that has more than an output."""

from pathlib import Path

from rankpress.model.board import Run, Settings
from rankpress.model.problems import Source
from rankpress.model.rules import Definition
from rankpress.model.schema import validate
from rankpress.model.snapshot import Snapshot
from rankpress.scoring.rule_files import freeze_rule
from rankpress.scoring.scorer import Scorer
from tests.support import a_test


def run_scorer(definition, **test):
    """A function from a run's fields to its Result."""
    source = Source("rule.yml")
    rule = freeze_rule("rule", validate(Definition, definition, source), source, Path())
    tests = {"t": a_test(rule="rule", **test)}
    scorer = Scorer(Snapshot(Settings(title="Board"), tests, {"rule": rule}))
    return lambda output="", **fields: scorer.score(Run("t", output=output, **fields))
