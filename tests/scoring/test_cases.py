"""Kinds of fault that users of other tools reported, each as a small answer with its right result."""

import pytest

from tests.scoring.runs import run_scorer
from tests.support import ROOT, jsonl

CASES = [
    case
    for name in ("scoring", "reading", "misread")
    for case in jsonl(ROOT / "tests" / "cases" / f"{name}.jsonl")
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}: {case['output'][:40]}")
def test_case(case):
    score = run_scorer(case["rule"], expected=case.get("expected") or (), prompt=case.get("prompt", ""))
    result = score(case["output"], done_reason=case.get("done_reason"))
    assert result.content == case["score"], result.reason()
    assert result.status == case.get("status", "ok")
    if "followed_format" in case:
        assert result.followed_format is case["followed_format"]
