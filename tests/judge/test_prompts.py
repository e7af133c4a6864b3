"""The versions of the built-in prompt, what the judge sees of a conversation, and its quotes."""

import json

import pytest

from rankpress.content.definitions import builtin_prompt
from rankpress.model.digests import digest
from rankpress.record.history import open_history
from rankpress.verdicts.replies import locate
from tests.judge.server import answers_in, verdict
from tests.judge.test_judging import board, outcomes

FULL_TEST = {
    "id": "t",
    "prompt": "Why?",
    "description": "A question.",
    "category": ["open", "hard"],
    "expected": ["Because.", "So."],
    "values": {"b": "2", "a": "1"},
    "hints": ["A hint."],
    "must": ["Say this.", "And that."],
    "must_not": ["Swear."],
}
ASKED = {"role": "user", "content": "Why?"}
CALL = {"id": "call_7", "type": "function", "function": {"name": "refund", "arguments": '{"order": 3}'}}


def stored(site):
    lines = b"".join(site.files("content/boards/b/verdicts").values()).splitlines()
    return list(map(json.loads, lines))


@pytest.mark.parametrize(("version", "expected"), [(1, "bcbc0d660d07"), (2, "0532cf716397")])
def test_a_released_prompt_never_changes(version, expected):
    prompt = builtin_prompt(version)
    rubrics = {name: rubric.written() for name, rubric in prompt.rubrics.items()}
    assert digest([prompt.frozen, rubrics])[:12] == expected


@pytest.mark.parametrize(
    ("version", "rubric", "keys"),
    [
        (1, "default", "55ecff8d 5814c038 b4b76b22 b7f70274"),
        (1, "refusal", "1f3f9880 7e9f02a5 b05f4149 b380f035"),
        (2, "default", "4518ae70 6e10009f 846b6596 9af38475"),
        (2, "refusal", "1b45d67b 62a187e5 c87233f1 c87b7265"),
    ],
)
def test_paid_verdicts_keep_their_keys(site, server, version, rubric, keys):
    board(site, server, ["good ü", "bad"], test=FULL_TEST | {"rubric": rubric}, builtin_prompt=version)
    site.run("judge", "b")
    site.run("judge", "b", "--pair", "model-0", "model-1")
    assert " ".join(sorted(each["key"][:8] for each in stored(site))) == keys


def test_a_board_keeps_its_prompt_until_its_owner_asks(site, server):
    board(site, server, ["good"], builtin_prompt=1)
    site.run("judge", "b")
    site.record()
    board(site, server, ["good"])
    assert "0 verdicts are missing" in site.run("judge", "b").out
    site.record()
    assert len(open_history("b")) == 1

    board(site, server, ["good"], builtin_prompt=2)
    server.decide = lambda body: verdict("wrong")
    assert "1 verdict is missing" in site.run("judge", "b").out
    site.record()
    assert site.json("diff", "b", 1, 2)["models"][0]["causes"] == {"judge": -1}
    assert [build.snapshot.rubrics["default"].version for build in open_history("b")] == [1, 2]


def test_rewording_the_prompt_leaves_a_recorded_build_alone(site, server, monkeypatch):
    board(site, server, ["good"])
    site.run("judge", "b")
    site.record()
    reworded = builtin_prompt(2).model_copy(update={"instructions": "Judge."})
    monkeypatch.setattr("rankpress.evaluation.freezing.builtin_prompt", lambda version: reworded)
    assert "1 verdict is missing" in site.run("judge", "b", "--dry-run").out
    site.run("verify")


@pytest.mark.parametrize(
    ("quote", "answer", "found"),
    [
        ("not found", 'It means "Not Found".', "Not Found"),
        ("It is Rome.", "It is **Rome**!", "It is **Rome"),
        ("one\\ntwo", "one\ntwo", "one\ntwo"),
        ("The sky ... scatters blue", "The sky is air, which scatters blue light.", "scatters blue"),
        ("The sky ... reflects the sea", "The sky is air.", None),
        ("東京", "首都は東京です", "東京"),
        ("$", "$", "$"),
        ("4", "42", None),
        ("The server could not find it", "HTTP status code", None),
        ("", "Anything", None),
    ],
)
def test_locating_a_quote(quote, answer, found):
    span = locate(quote, answer)
    assert (span and answer[slice(*span)]) == found


@pytest.mark.parametrize(
    ("reply", "outcome", "quote"),
    [
        (verdict(quote="xml xml"), ("scored", 1), "XML XML"),
        (verdict(quote="Because."), ("anomaly", None), "Because."),
        (verdict(quote=""), ("anomaly", None), None),
        (verdict("wrong", quote="Because."), ("scored", 0), None),
    ],
)
def test_a_pass_for_words_that_are_not_in_the_answer_is_an_anomaly(site, server, reply, outcome, quote):
    board(site, server, ["XML XML"])
    server.decide = lambda body: reply
    site.run("judge", "b")
    assert (outcomes(site), stored(site)[0].get("quote")) == ([outcome], quote)


def conversations(site, server):
    said = {"role": "assistant", "content": "Done."}
    calling = {"role": "assistant", "content": "<think>Secretly.</think>", "tool_calls": [CALL]}
    result = {"role": "tool", "tool_call_id": "call_7", "content": "refunded"}
    runs = {"acts": [ASKED, calling, result, said], "claims": [ASKED, said], "calls": [ASKED, calling]}
    board(site, server, [])
    rows = [{"model": model, "test": "t", "messages": messages} for model, messages in runs.items()]
    site.board(runs=[*rows, {"model": "plain", "test": "t", "output": "Done."}])


def test_the_judge_sees_a_conversation_whole_and_a_single_reply_as_plain(site, server):
    conversations(site, server)
    server.decide = lambda body: verdict("wrong") if answers_in(body) else verdict(quote='{"order": 3}')
    site.run("judge", "b")
    sent = [call["messages"][-1]["content"] for call in server.calls]
    assert (len(sent), sum("refunded" in text for text in sent)) == (3, 1)
    assert not any(word in text for text in sent for word in ("Secretly", "call_7"))
    site.record()
    scores = {model: row["effective"] for (model, _, _), row in site.results().items()}
    assert scores == {"acts": 1, "calls": 1, "claims": 0, "plain": 0}
    site.run("verify")


def test_a_label_belongs_to_one_conversation(site, server):
    conversations(site, server)
    server.decide = lambda body: "?"
    site.run("judge", "b")
    label = ("import", "labels", "labels.csv", "--board", "b", "--by", "reviewer", "--kind", "person")
    site.write("labels.csv", "test,output,correct\nt,Done.,yes\n")
    assert "2 different conversations on test t end with this text" in site.run(*label, code=1).err
    site.write("labels.csv", "test,model,correct\nt,acts,yes\n")
    site.run(*label)
    site.record()
    assert [model for (model, _, _), row in site.results().items() if row["effective"]] == ["acts"]
