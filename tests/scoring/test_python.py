import pytest

from rankpress.model.problems import ContentError
from rankpress.model.rules import Definition, Rule
from rankpress.scoring.checks import python
from rankpress.scoring.compiled import BrokenRuleError
from rankpress.scoring.rule_files import libraries_of
from tests.support import scorer_for


def rule(folder, body, function="check.py:score", **options):
    (folder / "check.py").write_text(f"def score(answer, test):\n    {body}\n")
    return scorer_for({"checks": [{"type": "python", "function": function, **options}]}, folder)


@pytest.mark.parametrize(
    ("body", "score", "match", "reason"),
    [
        ("return test.expected == (answer,)", 1, "exact", "check.py:score gave 1."),
        ("return 0.5, 'Half of {it}.'", 0.5, "partial", "Half of {it}."),
        ("print('noise'); return 0", 0, None, "check.py:score gave 0."),
    ],
)
def test_what_a_function_returns(tmp_path, capsys, body, score, match, reason):
    result = rule(tmp_path, body)("<think>b</think>a", expected="a")
    assert (result.content, result.match, result.reason()) == (score, match, reason)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("body", "what"),
    [
        ("return 1 / 0", "check.py:2 raised ZeroDivisionError"),
        ("raise SystemExit", "raised SystemExit"),
        ("return 2", "returned 2"),
        ("return float('nan')", "returned nan"),
        ("return '1'", "returned"),
        ("pass", "returned None"),
        ("return (", "SyntaxError"),
    ],
)
def test_a_fault_of_the_function_is_the_rules_fault(tmp_path, body, what):
    with pytest.raises(BrokenRuleError, match=what):
        rule(tmp_path, body)("a")


def test_an_endless_loop_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(python, "PYTHON_SECONDS", 0.05)
    with pytest.raises(BrokenRuleError, match="ran past the limit"):
        rule(tmp_path, "while True: pass")("a")


def test_only_listed_files_are_there_and_as_they_were_frozen(tmp_path):
    body = "import pathlib, shares; return shares.HALF * float(pathlib.Path('factor.txt').read_text())"
    (tmp_path / "factor.txt").write_text("0.5")
    versions = []
    for half in (0.5, 1):
        (tmp_path / "shares.py").write_text(f"HALF = {half}")
        versions.append(rule(tmp_path, body, files=["shares.py", "factor.txt"]))
    assert [score("a").content for score in versions * 2] == [0.25, 0.5, 0.25, 0.5]
    with pytest.raises(BrokenRuleError, match="List every file"):
        rule(tmp_path, body, files=["shares.py"])("a")


@pytest.mark.parametrize(
    ("function", "error", "what"),
    [
        ("check.py", ContentError, "does not name a function"),
        ("other.py:score", ContentError, "does not exist"),
        ("../check.py:score", ContentError, "outside the rules folder"),
        ("check.py:other", BrokenRuleError, "has no function other"),
    ],
)
def test_a_function_that_is_not_there_is_refused(tmp_path, function, error, what):
    with pytest.raises(error, match=what):
        rule(tmp_path, "return 1", function)("a")


def test_a_rule_cannot_end_the_build_as_if_it_had_succeeded(tmp_path):
    with pytest.raises(BrokenRuleError, match=r"check.py:2 raised SystemExit: os._exit\(0\)"):
        rule(tmp_path, "import os; os._exit(0)")("a")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_process_that_a_rule_forks_can_end_itself(tmp_path):
    body = "import os; return os.waitstatus_to_exitcode(os.waitpid(os.fork() or os._exit(7), 0)[1]) == 7"
    assert rule(tmp_path, body)("a").content == 1


def test_the_libraries_that_a_rule_imports_are_named():
    files = {
        "check.py": b"import json, helper\ndef score(answer, test):\n    from yaml import safe_load\n",
        "helper.py": b"import importlib, not_installed\nimportlib.import_module('scipy.special')\n",
    }
    check = {"type": "python", "function": "check.py:score", "files": ["helper.py"]}
    definition = Definition(extract={"pattern": "a"}, checks=(check,))
    assert libraries_of(Rule("rule", definition, files)) == {"PyYAML", "regex", "scipy"}
