"""Everything but the runs and verdicts that scoring depends on. Those come a model at a time."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rankpress.model.board import Settings, Test
from rankpress.model.judging import Label, Rubric
from rankpress.model.rules import Rule
from rankpress.model.schema import Frozen


class StaleRun(NamedTuple):
    """A recorded run on a question that another has replaced under the same id."""

    model: str
    test: str
    question: str  # a hash of the prompt and reference that it answered
    answer: str  # a hash
    date: str  # empty if it has none


class Carried(Frozen):
    """What a build takes over from the builds before it, so that scoring needs no history."""

    counted: tuple[str, ...] | None = None  # the tests that counted before; None in a first build
    replaced: tuple[str, ...] = ()  # the tests that became another question in this build
    distrusted: tuple[str, ...] = ()  # the rubrics on which an earlier judge failed; * stands for all
    failed_on: dict[str, tuple[int, int]] = {}  # by such a rubric: the right and wrong labels that it had
    stale: tuple[StaleRun, ...] = ()
    ratings: dict[str, float] = {}  # of the build before, whose mean the new ones keep
    failed_on_pairs: bool = False  # an earlier judge did, and none has been checked on them since


@dataclass(frozen=True)
class Snapshot:
    settings: Settings
    tests: Mapping[str, Test]  # sorted by id
    rules: Mapping[str, Rule]  # only those in use
    rubrics: Mapping[str, Rubric] = field(default_factory=dict)  # only those in use
    prompts: Mapping[str, str] = field(default_factory=dict)  # the owner's judge prompts, by file
    labels: tuple[Label, ...] = ()
    carried: Carried = field(default_factory=Carried)
    pictures: Mapping[str, Path | bytes] = field(default_factory=dict)  # by name, until they are recorded

    @cached_property
    def in_order(self) -> tuple[Test, ...]:
        return tuple(self.tests.values())

    @cached_property
    def stored_names(self) -> dict[str, str]:
        """By part, for the record: those that it has worked out."""
        return {}

    @cached_property
    def positions(self) -> dict[str, int]:
        return {test: position for position, test in enumerate(self.tests)}

    def carrying(self, carried: Carried) -> "Snapshot":
        """Unlike `replace`, this keeps what has been worked out about the tests."""
        twin = copy(self)
        vars(twin)["carried"] = carried
        return twin

    @cached_property
    def judged_tests(self) -> list[Test]:
        rules = {name for name, rule in self.rules.items() if rule.judged}
        return [test for test in self.in_order if test.rule in rules] if rules else []

    @cached_property
    def is_measured(self) -> bool:
        """Whether a measure ranks the board, and nothing scores its answers."""
        return not self.rules and self.settings.rank_by in self.settings.measures

    def can_count(self, test: Test) -> bool:
        return test.rule is not None or (self.is_measured and not test.left_out)

    def rule_of(self, test: Test) -> Rule | None:
        return None if test.rule is None else self.rules[test.rule]

    def judged(self, test: Test) -> bool:
        return test.rule is not None and self.rules[test.rule].judged
