"""Right replies, and wrong ones that mention the reference, for the tasks of common benchmarks."""

import pytest
import yaml

import rankpress
from tests.support import ROOT

QUESTIONS = yaml.safe_load((ROOT / "tests" / "cases" / "replies.yml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question["prompt"][:30])
def test_every_reply_is_read_rightly(question):
    rule = question.get("rule", "answer")
    given = {key: question[key] for key in ("expected", "expected_all", "prompt") if key in question}
    misread = {
        reply: result.reason
        for label, wanted in (("right", 1), ("wrong", 0))
        for reply in question.get(label, ())
        if (result := rankpress.score(rule, reply, **given)).effective != wanted
    }
    assert misread == {}
