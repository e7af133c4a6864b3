"""A rule's examples, which must pass before the rule may enter a build."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rankpress.model.board import Run, Test
from rankpress.model.judging import usual_score
from rankpress.model.messages import because
from rankpress.model.problems import ContentError, Problem, Source, collecting, suggest
from rankpress.model.results import Result
from rankpress.model.rules import ONE_OFF, Example, Rule
from rankpress.scoring.checks.base import Finding, RuleError, Stage
from rankpress.scoring.compiled import BrokenRuleError, CompiledRule, checks_of


class Trial(NamedTuple):
    position: int
    example: Example
    result: Result

    @property
    def passed(self) -> bool:
        """0.67 may stand for two thirds, but only 0 is 0 and only 1 is 1."""
        wanted, got = self.example.score, self.result.effective or 0
        return got == wanted if wanted in (0, 1) else abs(got - wanted) <= 0.005001


def try_examples(
    rule: Rule,
    source: Source,
    tests: Mapping[str, Test],
    language: str,
    problems: list[Problem],
    classes: tuple[str, ...] = (),
) -> list[Trial]:
    """Compile the rule and score its examples. What does not pass is added to `problems`."""
    trials = []

    def assumed_verdict(*_: object) -> Finding:
        """On the example that is being scored."""
        if (verdict := example.verdict) is None:
            fix = "Say what the judge is assumed to find: verdict: correct"
            raise RuleError("it reaches the judge.", fix)
        score = usual_score(verdict.label) if verdict.score is None else verdict.score
        return Finding(score, because("example.assumed_verdict", label=verdict.label))

    try:
        compiled = CompiledRule(rule, language, assumed_verdict, classes)
    except BrokenRuleError as error:
        problems.append(Problem(source.at(*error.path), error.what, error.fix))
        return []
    runs_code = any(check.stage == Stage.CODE for check in compiled.checks)
    for position, example in enumerate(rule.definition.examples):
        written, name = source.inside("examples", position), f"example {position + 1} of rule {rule.name}"
        with collecting(problems):
            test = _test_of(rule, example, tests, written)
            result = _score(compiled, example, test, language, written)
            trials.append(Trial(position, example, result))
            if not trials[-1].passed:
                what = (
                    f"{name} scores {result.effective or 0:.4g} and not {example.score:g}. {result.reason()}"
                )
                problems.append(Problem(written.at(), what, "Fix the rule, or the example's score."))
            elif (
                runs_code and _score(compiled, example, test, language, written).effective != result.effective
            ):
                fix = "Keep no state between calls, and use no random numbers."
                problems.append(Problem(written.at(), f"{name} gets a different score the second time.", fix))
    return trials


def missing_examples(rule: Rule, source: Source) -> Iterator[Problem]:
    if all(check["type"] == "recorded" for check in rule.definition.checks):
        return  # it decides nothing that an example could test
    scores = {example.score for example in rule.definition.examples}
    for score, kind in ((1, "right"), (0, "wrong")):
        if score not in scores:
            fix = f"Add a {kind} answer under examples, as in: - {{output: ..., score: {score}}}"
            yield Problem(source.at("examples"), f"rule {rule.name} has no example that scores {score}.", fix)


def advisable_examples(rule: Rule, source: Source, trials: Sequence[Trial]) -> Iterator[Problem]:
    checks, place = checks_of(rule), source.at("examples")
    scoring = [check for check in checks if not check.gate and not check.settles]
    graded = len(scoring) > 1 or any(
        len(check.written().get("required", ())) > 1 or check.written().get("contained") for check in scoring
    )
    if graded and not any(0 < trial.example.score < 1 for trial in trials):
        what = f"rule {rule.name} can give partial credit, but no example shows it."
        yield Problem(place, what, "Add a partly right answer.")
    if {trial.result.outcome for trial in trials if trial.example.score == 0} == {"failed"}:
        what = f"the only wrong example of rule {rule.name} is empty, and so never reaches the rule."
        yield Problem(place, what, "Add a wrong answer that has some text.")
    parses = rule.definition.extract or any(check.stage <= Stage.SCHEMA for check in checks)
    if parses and not any(step.gate and step.state == "failed" for t in trials for step in t.result.steps):
        what = f"rule {rule.name} has no malformed example."
        yield Problem(place, what, "Add an answer that cannot be parsed, or has nothing to extract.")


def _test_of(rule: Rule, example: Example, tests: Mapping[str, Test], source: Source) -> Test:
    if example.test is not None and example.test not in tests:
        what = f"there is no test {example.test}."
        raise ContentError(Problem(source.at("test"), what, suggest(example.test, tests)))
    own = rule.name.removeprefix(ONE_OFF) if rule.name.startswith(ONE_OFF) else ""
    test = tests.get(example.test or own) or Test(id="example")
    if items := example.expected_all:
        test = test._replace(expected=(", ".join(items),), expected_all=items)
    elif example.expected:
        test = test._replace(expected=example.expected, expected_all=())
    return test._replace(prompt=example.prompt or test.prompt, values=test.values | example.values)


def _score(compiled: CompiledRule, example: Example, test: Test, language: str, source: Source) -> Result:
    if example.recorded is None and any(check.basis == "recorded" for check in compiled.checks):
        what = f"this example of rule {compiled.name} has no recorded score."
        raise ContentError(Problem(source.at(), what, "Give it one, as in: recorded: 1"))
    try:
        for check in compiled.checks if (example.output or "").strip() else ():
            check.admit(test, language)
        return compiled.score(Run(test.id, output=example.output or "", score=example.recorded), test)
    except (RuleError, BrokenRuleError) as error:
        what = f"rule {compiled.name} cannot score this example: {error.what}"
        raise ContentError(Problem(source.at(), what, error.fix)) from None
