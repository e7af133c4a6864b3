"""Kinds of fault that users of other tools reported, each as a small answer with its right result."""

import pytest

from tests.support import ROOT, jsonl, scorer_for

CASES = jsonl(ROOT / "tests" / "cases" / "scoring.jsonl")


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}: {case['output'][:40]}")
def test_case(case):
    result = scorer_for(case["rule"])(case["output"], expected=case.get("expected"))
    assert result.content == case["score"], result.reason()
    assert result.status == case.get("status", "ok")
    if "followed_format" in case:
        assert result.followed_format is case["followed_format"]
