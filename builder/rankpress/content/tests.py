"""A board's tests, each with its rule settled."""

from dataclasses import dataclass, field
from pathlib import Path

from rankpress.content.tables import Shape, read_rows
from rankpress.model.board import Settings, Test
from rankpress.model.problems import Problem, Source, collecting
from rankpress.model.rules import ONE_OFF, Definition
from rankpress.model.schema import validate

NO_RULE = "none"


@dataclass
class Tests:
    valid: dict[str, Test] = field(default_factory=dict)
    sources: dict[str, Source] = field(
        default_factory=dict
    )  # of faulty tests too, whose runs are not at fault
    one_off: dict[str, tuple[Definition, Source]] = field(default_factory=dict)


def read_tests(folder: Path, settings: Settings, problems: list[Problem]) -> Tests:
    tests = Tests()
    shape = Shape(tuple(Test.model_fields), ("id",), settings.columns.tests)
    for row, source in read_rows(folder, shape, problems):
        name = str(row.get("id", ""))
        if name in tests.sources:
            what = f"the test {name} is already defined at {tests.sources[name].at()}."
            problems.append(Problem(source.at("id"), what, "Give each test its own id."))
            continue
        if name:
            tests.sources[name] = source
        rule = row.get("rule") or settings.rule
        if isinstance(rule, dict):
            with collecting(problems):
                written = source.inside("rule")
                tests.one_off[ONE_OFF + name] = validate(Definition, rule, written), written
            rule = ONE_OFF + name
        with collecting(problems):
            test = validate(Test, {**row, "rule": None if str(rule).lower() == NO_RULE else rule}, source)
            tests.valid[test.id] = test
    tests.valid = dict(sorted(tests.valid.items()))
    return tests
