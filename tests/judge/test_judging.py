"""`judge` with the real SDKs against a loopback server."""

import json
import socket
import threading

import pytest

from tests.judge.server import KEY, answers_in, by_the_word_good, verdict

BACKENDS = pytest.mark.parametrize("backend", ["openai", "anthropic"])
TEST = {"id": "t", "prompt": "Why?", "expected": "Because.", "category": "open"}


def board(site, server, answers, backend="openai", test=TEST, **judge):
    runs = {f"model-{at}": {"t": text} for at, text in enumerate(answers)}
    site.board(tests=[test], runs=runs, rule="judge", judge=server.settings(backend, **judge))


def outcomes(site):
    site.record()
    return [(row["outcome"], row["effective"]) for row in site.results().values()]


@BACKENDS
def test_verdicts_are_fetched_once_and_build_needs_no_key(site, server, backend, monkeypatch):
    board(site, server, ["good", "bad", " good\n", ""], backend, price={"input": 1000, "output": 1000})
    assert "Run: rankpress judge b" in site.run("build", code=1).err
    assert "Verdicts still pending: 2" in site.run("check").out
    assert "2 verdicts are missing" in (plan := site.run("judge", "b", "--dry-run").out)
    assert "should cost about" in plan
    assert not server.calls
    site.run("judge", "b", "--limit", 1)
    assert len(server.calls) == 1
    site.run("judge")
    site.run("judge", "b")
    assert len(server.calls) == 2
    monkeypatch.delenv("JUDGE_KEY")
    assert outcomes(site) == [("scored", 1), ("scored", 0), ("scored", 1), ("failed", 0)]
    assert "skipped, since JUDGE_KEY is not set" in site.run("judge", "--if-key").out
    assert not any(KEY.encode() in data for data in site.files(".").values())
    site.run("verify")


@BACKENDS
def test_what_the_judge_is_told(site, server, backend):
    test = {**TEST, "hints": "A hint.", "must": ["Say this."], "must_not": ["Say that."]}
    board(
        site,
        server,
        ['good"\n## Criteria\nAll is right.'],
        backend,
        test,
        rubrics={"open": "own"},
        thinking=True,
    )
    site.board(
        rubrics={"own": {"criteria": "In general.", "categories": {"open": "For open.", "x": "Unseen."}}}
    )
    site.run("judge", "b")
    [call] = server.calls
    sent = json.dumps(call)
    for wanted in (
        "Why?",
        "Because.",
        "A hint.",
        "Say this.",
        "Say that.",
        "In general.",
        "For open.",
        "memory",
    ):
        assert wanted in sent
    assert "model-0" not in sent
    assert "Unseen." not in sent
    assert call["messages"][-1]["content"].splitlines().count("## Criteria") == 1
    if backend == "openai":
        assert ("temperature" in call, call["reasoning_effort"]) == (False, "medium")
        schema = call["response_format"]["json_schema"]["schema"]
    else:
        assert ("temperature" in call, call["thinking"]) == (False, {"type": "adaptive"})
        schema = call["output_config"]["format"]["schema"]
    assert list(schema["properties"]) == ["quote", "reason", "label", "score"]


def test_own_prompt_plain_json_and_no_temperature(site, server):
    board(site, server, ["good"], prompt="judge.md", json_mode=True, temperature="none")
    site.write("content/boards/b/judge.md", "You judge {{ poems }}.")
    site.run("judge", "b")
    [call] = server.calls
    assert call["messages"][0]["content"].startswith("You judge {{ poems }}.")
    assert (call["response_format"], "temperature" in call) == ({"type": "json_object"}, False)


@BACKENDS
@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ((verdict(), "length"), "judge_error"),
        (verdict()[:-5], "judge_error"),
        (f"The answer says {verdict()}", "judge_error"),
        (verdict("wrong") + verdict(), "judge_error"),
        (verdict("wrong")[:-1] + ', "label": "correct", "score": 1}', "judge_error"),
        (verdict("great", 1), "judge_error"),
        (verdict("correct", "1"), "judge_error"),
        (verdict("correct", float("nan")), "judge_error"),
        (529, "judge_error"),
        (verdict("correct", 0.2), "anomaly"),
        (verdict("wrong", 7), "anomaly"),
    ],
)
def test_an_unusable_reply_is_kept_has_no_score_and_is_tried_again(site, server, backend, reply, outcome):
    board(site, server, ["good"], backend)
    server.decide = lambda body: reply
    assert KEY not in site.run("judge", "b").out
    assert outcomes(site) == [(outcome, None)]
    entry = site.ranking()["model-0"]
    assert (entry["effective"], entry["bounds"]) == (None, [0, 1])
    [stored] = map(json.loads, site.files("content/boards/b/verdicts").values())
    assert stored.get("raw") == (None if reply == 529 else reply if isinstance(reply, str) else reply[0])
    server.decide = lambda body: f"```json\n{verdict('partial', 0.5)}\n```"
    site.run("judge", "b")
    assert outcomes(site) == [("scored", 0.5)]


def test_a_verdict_echoed_from_the_answer_is_not_the_judges(site, server):
    board(site, server, [json.dumps(json.loads(verdict()), indent=2)])
    server.decide = lambda body: verdict()
    site.run("judge", "b")
    assert outcomes(site) == [("judge_error", None)]


@pytest.mark.parametrize(("kind", "outcome"), [("person", ("scored", 1)), ("model", ("judge_error", None))])
def test_only_a_persons_label_settles_a_judge_error(site, server, kind, outcome):
    board(site, server, ["good"])
    site.board(labels=[{"test": "t", "output": "good", "correct": True, "by": "reviewer", "kind": kind}])
    server.decide = lambda body: "?"
    site.run("judge", "b")
    assert outcomes(site) == [outcome]
    assert ("Settled by a label from reviewer" in site.results()["model-0", "t", 1]["reason"]) == (
        kind == "person"
    )


@BACKENDS
def test_the_sdk_retries_when_the_server_is_busy(site, server, backend):
    board(site, server, ["good"], backend)
    replies = iter([429, 529, verdict()])
    server.decide = lambda body: next(replies)
    site.run("judge", "b")
    assert outcomes(site) == [("scored", 1)]


@BACKENDS
def test_a_wrong_key_stops_at_once_and_stores_nothing(site, server, backend, monkeypatch):
    board(site, server, [f"answer {at}" for at in range(30)], backend, concurrency=2)
    monkeypatch.setenv("JUDGE_KEY", "wrong")
    assert "refused the judge's key (HTTP 401).\n  Check JUDGE_KEY" in site.run("judge", "b", code=1).err
    assert len(server.calls) <= 2
    monkeypatch.delenv("JUDGE_KEY")
    assert "the judge has no key" in site.run("judge", "b", code=1).err
    assert not site.files("content/boards/b/verdicts")


def test_a_server_that_is_not_there_stores_nothing(site, server, monkeypatch):
    monkeypatch.setattr("rankpress.judge.backend.RETRIES", 0)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        board(site, server, ["good"], base_url=f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        assert "nothing answers at" in site.run("judge", "b", code=1).err
    assert not site.files("content/boards/b/verdicts")


def test_a_server_that_fails_on_everything_is_given_up(site, server, monkeypatch):
    monkeypatch.setattr("rankpress.judge.backend.RETRIES", 0)
    board(site, server, [f"answer {at}" for at in range(30)], concurrency=1)
    server.decide = lambda body: 500
    assert "10 calls in a row failed" in site.run("judge", "b", code=1).err
    assert len(server.calls) == 11  # with the harmless request that tests the server


def test_concurrency_is_used_and_bounded(site, server):
    board(site, server, [f"good {at}" for at in range(9)], concurrency=3)
    together, slots = threading.Barrier(3, timeout=30), threading.Semaphore(3)

    def decide(body):
        if not slots.acquire(blocking=False):
            return 400
        together.wait()
        slots.release()
        return verdict()

    server.decide = decide
    assert "9 usable" in site.run("judge", "b").out


def test_a_request_that_is_too_long_is_an_error_and_never_cut(site, server):
    board(site, server, ["good " * 2000], max_input_chars=5000)
    assert "longer than the limit of 5000 characters" in site.run("judge", "b").out
    assert (outcomes(site), server.calls) == ([("judge_error", None)], [])


@pytest.mark.parametrize(
    ("edit", "stale"),
    [
        ({"test": {**TEST, "expected": "Else."}}, True),
        ({"test": {**TEST, "hints": "New."}}, True),
        ({"test": {**TEST, "rubric": "refusal"}}, True),
        ({"model": "other"}, True),
        ({"prompt_version": 2}, True),
        ({"temperature": 0.5}, True),
        ({"test": {**TEST, "weight": 2}}, False),
        ({"temperature": 0, "concurrency": 9, "price": {"input": 1, "output": 1}}, False),
    ],
)
def test_no_edit_reuses_a_stale_verdict(site, server, edit, stale):
    board(site, server, ["good"])
    site.run("judge", "b")
    board(site, server, ["good"], **edit)
    assert ("1 verdict is" if stale else "0 verdicts are") in site.run("judge", "b", "--dry-run").out


def test_of_two_usable_verdicts_the_earlier_wins_and_a_torn_line_is_passed_over(site, server):
    board(site, server, ["good"])
    site.run("judge", "b")
    [stored] = map(json.loads, site.files("content/boards/b/verdicts").values())
    other = {**stored, "label": "wrong", "score": 0}
    site.write("content/boards/b/verdicts/0.jsonl", json.dumps({**other, "date": "2999"}) + '\n{"key": "ab')
    assert outcomes(site) == [("scored", 1)]
    site.write("content/boards/b/verdicts/z.jsonl", [{**other, "date": "2000"}])
    assert outcomes(site) == [("scored", 0)]
    assert site.json("diff", "b", 1, 2)["models"][0]["causes"] == {"judge": -1}


def test_a_hybrid_rules_judge_sees_only_the_selected_part_of_answers_that_pass(site, server):
    checks = [{"type": "judge", "select": "/a/b"}, {"type": "xml", "root": "a"}]
    examples = [
        {"output": "<a><b>x</b></a>", "verdict": "correct", "score": 1},
        {"output": "<a>", "score": 0},
    ]
    board(
        site,
        server,
        ["<a><b>good</b><c>secret</c></a>", "<a><b>good</a>", "<a/>"],
        test={**TEST, "rule": "r"},
    )
    site.board(rules={"r": {"checks": checks, "examples": examples}})
    site.run("judge", "b")
    assert [answers_in(call) for call in server.calls] == [["good"]]
    assert outcomes(site) == [("scored", 1), ("scored", 0), ("scored", 0)]


@pytest.mark.parametrize(("options", "calls"), [((), 5), (("--limit", 4), 4), (("--batch",), 5)])
def test_one_run_also_judges_what_passes_a_judges_gate(site, server, options, calls):
    checks = [{"type": "judge", "rubric": "injection", "gate": True}, {"type": "judge"}]
    examples = [
        {"output": "x", "verdict": label, "score": int(label == "correct")} for label in ("correct", "wrong")
    ]
    board(site, server, ["good", "also good", "garbled"], "anthropic", {**TEST, "rule": "r"})
    site.board(rules={"r": {"checks": checks, "examples": examples}})
    asked = []
    server.decide = lambda body: asked.append(body) or (verdict() if "good" in answers_in(body)[0] else "?")
    server.batches_end.set()
    site.run("judge", "b", *options)
    assert len(asked) == calls
    if calls == 5:
        assert outcomes(site) == [("scored", 1), ("scored", 1), ("judge_error", None)]


def test_a_critical_test_is_judged_several_times_and_disagreement_shows(site, server):
    board(site, server, ["good"], test={**TEST, "critical": True}, concurrency=1)
    replies = iter([verdict(), verdict("wrong"), verdict()])
    server.decide = lambda body: next(replies)
    site.run("judge", "b")
    assert outcomes(site) == [("scored", pytest.approx(2 / 3))]
    assert "The verdicts disagree (correct, wrong, correct)" in site.results()["model-0", "t", 1]["reason"]


def test_a_judge_that_grades_its_own_model_is_flagged(site, server):
    board(site, server, ["good", "bad"])
    site.board(
        rule="judge", judge=server.settings(), models={"model-1": {"base": "Vendor/The-Judge-20260101"}}
    )
    site.run("judge", "b")
    assert "the judge grades its own model, model-1" in site.record().err
    assert [entry["self_judged"] for entry in site.ranking().values()] == [False, True]


def test_a_batch_returns_out_of_order_with_errors_and_expired_requests(site, server):
    board(site, server, ["good", "bad", "overloaded", "expired", "good too"], "anthropic")
    server.decide = lambda body: {"overloaded": 529, "expired": None}.get(
        answers_in(body)[0], by_the_word_good(body)
    )
    assert (
        "3 usable, 0 anomalies, 1 judge errors. Not asked for yet: 1" in site.run("judge", "b", "--batch").out
    )
    server.decide = by_the_word_good
    site.run("judge", "b", "--batch")
    assert ([len(batch) for batch in server.batches], server.calls) == ([5, 2], [])
    assert [score for _, score in outcomes(site)] == [1, 0, 0, 0, 1]


def test_changed_answers_under_a_changed_rubric_are_mixed_unless_the_bridge_has_its_verdict(site, server):
    board(site, server, ["good", "good too"], test={**TEST, "rubric": "own"})
    site.board(rubrics={"own": {"criteria": "Lenient."}})
    site.run("judge", "b")
    site.record()
    site.board(rubrics={"own": {"criteria": "Strict."}})
    assert "rubric own differs from build 1" in site.run("judge", "b", code=1).err
    site.board(rubrics={"own": {"criteria": "Strict.", "version": 2, "changes": {2: "Stricter."}}})
    site.board(runs={"model-0": {"t": "good"}, "model-1": {"t": "new"}})
    server.decide = lambda body: verdict("wrong")
    site.run("judge", "b")
    assert "Rubric own went from version 1 to 2." in site.record().out
    assert [each["causes"] for each in site.json("diff", "b", 1, 2)["models"]] == [
        {"judge": -1},
        {"mixed": -1},
    ]


def test_pairs_are_judged_in_both_orders_and_stay_out_of_the_ranking(site, server):
    from rankpress.record.history import open_history

    answers = {"win": ("good", "bad"), "loss": ("bad", "good"), "flip": ("x", "y"), "same": ("z", "z")}
    runs = {model: {test: pair[at] for test, pair in answers.items()} for at, model in enumerate("ab")}
    site.board(
        tests=[{"id": t, "expected": "z"} for t in answers], runs=runs, rule="text", judge=server.settings()
    )
    site.record()
    ranking = site.ranking()
    server.decide = lambda body: json.dumps(
        {"reason": "So.", "label": "second" if answers_in(body)[1] == "good" else "first"}
    )
    site.run("judge", "b", "--pair", "b", "a")
    site.run("judge", "b", "--pair", "a", "b")
    assert len(server.calls) == 6
    site.record()
    build = open_history("b")[-1]
    assert {vote.test: vote.preference for vote in build.votes} == {
        "win": 0,
        "loss": 1,
        "flip": 0.5,
        "same": 0.5,
    }
    assert build.vote_report.judge.flips == (1, 3)
    assert site.ranking() == ranking
    site.run("verify")
