import pytest

from rankpress.model.problems import ContentError
from rankpress.scoring import limits
from rankpress.scoring.compiled import BrokenRuleError
from tests.support import scorer_for


@pytest.fixture
def rule(tmp_path):
    """Makes a scorer from checks, and from the files of its rules folder."""

    def make(*checks, files=None):
        for name, text in (files or {}).items():
            path = tmp_path / "rules" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return scorer_for({"checks": checks}, tmp_path / "rules")

    return make


@pytest.fixture
def fault(rule):
    """What the owner is told about a broken rule."""

    def told(*checks, files=None, output="<a/>", **test):
        with pytest.raises((ContentError, BrokenRuleError)) as caught:
            rule(*checks, files=files)(output, **test)
        assert "rankpress-rule-" not in str(caught.value)
        return str(caught.value)

    return told


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setattr(limits, "VALIDATOR_SECONDS", 0.2)
