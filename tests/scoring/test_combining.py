"""Patterns and structures, and how a rule combines its checks: gates, weights, match level, format."""

import pytest
import yaml

from rankpress.model.board import Run
from rankpress.model.messages import because
from rankpress.model.problems import ContentError
from rankpress.model.rules import Definition, Rule
from rankpress.scoring import compiled
from rankpress.scoring.checks import patterns
from rankpress.scoring.checks.base import Finding
from rankpress.scoring.checks.judged import JudgeCheck
from rankpress.scoring.checks.number import NumberCheck
from rankpress.scoring.compiled import BrokenRuleError, part_score
from tests.support import ROOT, a_test, scorer_for

NUMBER = {"type": "number"}
UNIT = {"type": "patterns", "all": ["kg"]}
PARTS = {"type": "structures", "required": ["kg", "net", r"\d", "(?i)^total"]}


def rule(*checks, **more):
    return scorer_for({"checks": list(checks), **more})


@pytest.mark.parametrize(
    ("check", "output", "score", "reason"),
    [
        (UNIT, "3 kg", 1, "All patterns are satisfied."),
        (UNIT, "3 KG", 0, "Nothing matches the pattern kg."),
        ({"type": "patterns", "none": r"\bÄrger\w*"}, "Viel Ärgernis", 0, "“Ärgernis” must not occur."),
        (PARTS, "Total: 3 kg net", 1, "All required structures are there."),
        (PARTS, "3 kg", 0.5, "2 of 4 structures are there. Missing: net, (?i)^total"),
    ],
)
def test_patterns_and_structures(check, output, score, reason):
    result = rule(check)(output)
    assert (result.content, result.reason()) == (score, reason)


@pytest.mark.parametrize(
    ("checks", "output", "score", "match"),
    [
        ([NUMBER], "3", 1, "exact"),
        ([NUMBER], "It is 3.", 1, "contained"),
        ([NUMBER], "4", 0, None),
        ([UNIT, NUMBER], "3 lb", 0.5, "partial"),
        ([UNIT, {**NUMBER, "weight": 3}], "4 kg", 0.25, "partial"),
        ([PARTS, NUMBER], "3 kg", 0.75, "partial"),
        ([{**UNIT, "gate": True}, NUMBER], "3 lb", 0, None),
        ([{**UNIT, "gate": True}, NUMBER], "4 kg", 0, None),
        ([{**PARTS, "gate": True}, NUMBER], "3 kg net", 0, None),
        ([UNIT, {**NUMBER, "gate": True}], "4 kg", 0, None),
        ([{**UNIT, "gate": True}], "kg", 1, "exact"),
        ([{**UNIT, "weight": 0.1}, {**UNIT, "weight": 0.2}, {**UNIT, "weight": 0.7}], "kg", 1, "exact"),
    ],
)
def test_gates_weights_and_match_levels(checks, output, score, match):
    result = rule(*checks)(output, expected="3")
    assert (result.content, result.match) == (score, match)


def test_a_plainer_gate_runs_first_wherever_it_is_written():
    result = rule(NUMBER, {**UNIT, "gate": True})("3", expected="3")
    assert [(step.check, step.state) for step in result.steps] == [
        ("patterns", "failed"),
        ("number", "not_reached"),
    ]


@pytest.mark.parametrize(
    ("more", "output", "score", "followed_format"),
    [
        ({"format": "free"}, "It is 3.", 1, None),
        ({"extract": {"pattern": r"Sum: (\d+)"}}, "Sum: 3", 1, True),
        ({"extract": {"pattern": r"Sum: (\d+)"}}, "Sum: 2, Sum: 3, in 4 steps", 1, False),
        ({"extract": {"pattern": r"Sum: (\d+)"}}, "3", 0, False),
    ],
)
def test_format_is_a_result_of_its_own(more, output, score, followed_format):
    result = rule(NUMBER, **more)(output, expected="3")
    assert (result.content, result.followed_format) == (score, followed_format)


def test_an_answer_past_the_size_limit_scores_0(monkeypatch):
    monkeypatch.setattr(compiled, "MAX_ANSWER_CHARS", 5)
    result = rule(NUMBER)("It is 3", expected="3")
    assert (result.content, result.reason()) == (0, "The answer is longer than the limit of 5 characters.")


def test_a_pattern_that_overruns_scores_0(monkeypatch):
    monkeypatch.setattr(patterns, "PATTERN_SECONDS", 0.05)
    result = rule({"type": "patterns", "none": ["^(a|aa)+$"]})("a" * 200 + "b")
    assert result.content == 0
    assert "ran past the limit" in result.reason()


@pytest.mark.parametrize(
    ("check", "error", "what"),
    [
        ({"type": "patterns"}, ContentError, "has no pattern"),
        ({**UNIT, "gate": True, "weight": 2}, ContentError, "a gate has no weight"),
        ({"type": "patterns", "all": ["("]}, BrokenRuleError, "is not a regular expression"),
    ],
)
def test_an_unusable_check_is_refused(check, error, what):
    with pytest.raises(error, match=what):
        rule(check)("3")


@pytest.mark.parametrize("language", ["en", "de", "fr", "ar", "ja"])
@pytest.mark.parametrize("name", ["text", "number", "choice"])
def test_the_examples_of_a_ready_made_rule_pass_in_any_language(name, language):
    written = yaml.safe_load((ROOT / f"builder/rankpress/content/ready/rules/{name}.yml").read_bytes())
    score = scorer_for(written, language=language)
    for example in written["examples"]:
        assert score(example["output"], expected=example["expected"]).content == example["score"]


SETTLING = {**NUMBER, "settles": True}


@pytest.mark.parametrize(
    ("checks", "output", "score"),
    [
        ([SETTLING, UNIT], "3", 1),
        ([SETTLING, UNIT], "4 kg", 1),
        ([SETTLING, UNIT], "4", 0),
        ([SETTLING, PARTS], "4 kg", 0.5),
        ([SETTLING], "4", 0),
        ([{**UNIT, "gate": True}, SETTLING], "3", 0),
        ([{**NUMBER, "gate": True}, {**UNIT, "settles": True}], "4 kg", 0),
    ],
)
def test_a_check_that_settles_gives_1_or_leaves_the_score_to_the_others(checks, output, score):
    assert rule(*checks)(output, expected="3").content == score


def test_the_judge_is_asked_only_about_what_is_not_settled():
    checks = (NumberCheck(type="number", settles=True), JudgeCheck(type="judge"))
    definition = Definition(checks=tuple(check.written() for check in checks))
    asked = []

    def ask(test, rubric, part, whole):
        asked.append(part)
        return Finding(1, because("example.assumed_verdict", label="correct"))

    score = compiled.CompiledRule(Rule("rule", definition, {}), "en", ask).score
    right, rejected = (score(Run("t", output=each), a_test(expected="3")) for each in ("3", "a trio"))
    assert (asked, right.content, rejected.content) == (["a trio"], 1, 1)
    parts = [part_score(checks, each.steps, judged=j) for each in (right, rejected) for j in (False, True)]
    assert parts == [1, None, 0, 1]


@pytest.mark.parametrize(
    ("output", "extracted", "reason"),
    [
        ('Answer: 4\n{"answer": "Rome"}', "Rome", "The answer is the expected text."),
        ("Let me see.\nAnswer: Rome", "Rome", "The answer is the expected text."),
        ("Perhaps Rome", None, "There is no complete JSON object with the field answer."),
    ],
)
def test_of_a_list_of_extracts_the_first_that_finds_something_counts(output, extracted, reason):
    result = rule({"type": "text"}, extract=[{"json": "answer"}, "final"])(output, expected="Rome")
    assert (result.extracted, result.reason()) == (extracted, reason)


def test_a_list_of_one_extract_means_the_same_as_the_extract():
    one, listed = (Definition(extract=each, checks=(NUMBER,)) for each in ({"json": "a"}, [{"json": "a"}]))
    assert one.written() == listed.written() == {"extract": {"json": "a"}, "checks": [NUMBER]}


@pytest.mark.parametrize(
    ("extract", "message"),
    [("last", "Write final, or a key"), ([{"json": "a"}, {"jsn": "a"}], "Did you mean json")],
)
def test_a_wrong_extract_is_explained(extract, message):
    with pytest.raises(ContentError, match=message):
        rule(NUMBER, extract=extract)
