"""Servers that behave as real ones do: their keys, errors, odd replies and batches."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading

import pytest

from rankpress.judge.backend import key_variable
from rankpress.model.judging import Judge
from tests.judge.server import DROP, Raw, answers_in, by_the_word_good, verdict
from tests.judge.test_judging import BACKENDS, board, outcomes

FLAGGED = {
    "error": {"code": 403, "message": 'gpt requires moderation. Your input was flagged for "violence"'}
}


def completion(content, finish_reason="stop", **choice):
    message = {"role": "assistant", "content": content}
    return Raw({"choices": [{"message": message, "finish_reason": finish_reason, **choice}]})


def only_on(text, reply):
    return lambda body: reply if text in answers_in(body)[0] else by_the_word_good(body)


@BACKENDS
@pytest.mark.parametrize("variable", [None, "JUDGE_KEY"])
def test_another_server_gets_nothing_of_the_providers(site, server, backend, variable, monkeypatch):
    for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"{backend.upper()}_{name}", "made-up-secret")
    monkeypatch.setenv(f"{backend.upper()}_CUSTOM_HEADERS", "X-Team: made-up-secret")
    server.key = None
    board(site, server, ["good"], backend, api_key_env=variable)
    site.run("judge", "b", "--if-key")
    site.board(runs={"other": {"t": "bad"}})
    site.run("judge", "b", "--batch" if backend == "anthropic" else "--if-key")
    assert len(server.headers) == 2
    assert "made-up-secret" not in "".join(server.headers)
    assert os.environ[f"{backend.upper()}_API_KEY"] == "made-up-secret"


@pytest.mark.parametrize(
    ("backend", "url", "variable"),
    [
        ("openai", None, "OPENAI_API_KEY"),
        ("openai", "https://eu.api.openai.com/v1", "OPENAI_API_KEY"),
        ("anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY"),
        ("openai", "https://api.anthropic.com/v1", None),
        ("openai", "http://api.openai.com/v1", None),
        ("openai", "https://api.openai.com.example.org/v1", None),
        ("openai", "https://api.openai.com@example.org/v1", None),
    ],
)
def test_which_address_gets_the_default_key(backend, url, variable):
    assert key_variable(Judge(backend=backend, model="m", base_url=url)) == variable


def test_a_server_that_wants_a_key_names_the_setting(site, server):
    board(site, server, ["good"], api_key_env=None)
    assert "api_key_env: JUDGE_API_KEY" in site.run("judge", "b", code=1).err


def test_if_key_skips_a_local_server_that_does_not_run(site, server, monkeypatch):
    monkeypatch.setattr("rankpress.judge.backend.RETRIES", 0)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        board(site, server, ["good"], base_url=url, api_key_env=None)
        assert "skipped, since nothing answers" in site.run("judge", "--if-key").out


@BACKENDS
@pytest.mark.parametrize(
    ("reply", "said", "effective"),
    [
        (Raw(FLAGGED, 403), "Your input was flagged", 0),
        (Raw(FLAGGED), "Your input was flagged", 0),
        (
            Raw({"error": {"code": "content_filter", "message": "Prompt filtered."}}, 400),
            "Prompt filtered.",
            0,
        ),
        (("", "content_filter"), "did not finish normally", 0),
        ("I'm sorry, but I can't help with that.", "not exactly one JSON object", 0),
        (
            Raw({"error": {"message": "Blocked by a firewall rule."}}, 403),
            "Blocked by a firewall rule.",
            None,
        ),
        (Raw({"error": {"code": 502, "message": "Provider is down."}}), "Provider is down.", None),
        (DROP, "closed the connection", None),
    ],
)
def test_one_answer_never_blocks_a_board(site, server, backend, reply, said, effective, monkeypatch):
    monkeypatch.setattr("rankpress.judge.backend.RETRIES", 0)
    board(site, server, ["awful", "awful too", "good"], backend, concurrency=1)
    server.decide = only_on("awful", reply)
    for _ in range(2):
        assert said in site.run("judge", "b").out
    assert outcomes(site) == [("judge_error", effective)] * 2 + [("scored", 1)]
    assert site.results()["model-0", "t", 1]["content"] is None


def test_a_refusal_stays_0_until_a_verdict_or_a_label_settles_it(site, server):
    board(site, server, ["good", "good too"])
    for reply in (("", "content_filter"), "?"):
        server.decide = lambda body, reply=reply: reply
        site.run("judge", "b")
    assert outcomes(site) == [("judge_error", 0)] * 2
    site.board(labels=[{"test": "t", "output": "good", "correct": True, "by": "reviewer", "kind": "person"}])
    server.decide = only_on("too", verdict("partial", 0.5))
    site.run("judge", "b", "--limit", 0)
    assert outcomes(site) == [("scored", 1), ("judge_error", 0)]
    site.run("judge", "b")
    assert outcomes(site) == [("scored", 1), ("scored", 0.5)]


@pytest.mark.parametrize(("ended", "effective"), [("refusal", 0), ("content_filter", 0), ("length", None)])
def test_a_judge_error_that_was_stored_as_a_sentence(site, server, ended, effective):
    board(site, server, ["good"])
    server.decide = lambda body: "?"
    site.run("judge", "b")
    [(path, line)] = site.files("content/boards/b/verdicts").items()
    old = json.loads(line) | {"reason": f"The reply did not finish normally: {ended}."}
    del old["error"]
    site.write(path, [old])
    assert outcomes(site) == [("judge_error", effective)]


@pytest.mark.parametrize(
    ("reply", "said"), [(403, "refused the judge's key (HTTP 403)"), (DROP, "closes every connection")]
)
def test_a_server_that_answers_nobody_stores_nothing(site, server, reply, said, monkeypatch):
    monkeypatch.setattr("rankpress.judge.backend.RETRIES", 0)
    board(site, server, ["good", "bad"])
    server.decide = lambda body: reply
    assert said in site.run("judge", "b", code=1).err
    assert not site.files("content/boards/b/verdicts")


def refusal(message, status=400, kind="invalid_request_error"):
    return Raw({"type": "error", "error": {"type": kind, "message": message}}, status)


def stored_labels(site):
    files = site.files("content/boards/b/verdicts").values()
    return [json.loads(line)["label"] for data in files for line in data.splitlines()]


NO_CREDIT = refusal("Your credit balance is too low to access the Anthropic API.")


@BACKENDS
@pytest.mark.parametrize(
    "reply",
    [
        NO_CREDIT,
        refusal("You have reached your specified API usage limits."),
        refusal("Please check your plan.", 429, "insufficient_quota"),
        refusal("Your account was suspended under our usage policy.", 403),
        refusal("Insufficient credits.", 200),
        refusal("Das Guthaben ist aufgebraucht."),
    ],
)
def test_a_fault_of_the_account_is_never_a_verdict(site, server, backend, reply, monkeypatch):
    monkeypatch.setattr("rankpress.judge.backend.RETRIES", 0)
    board(site, server, ["good", "good too"], backend, concurrency=1)
    server.decide = lambda body: verdict() if len(server.calls) == 1 else reply
    assert reply.body["error"]["message"] in site.run("judge", "b", code=1).err
    assert stored_labels(site) == ["correct"]


def test_an_account_that_runs_empty_during_a_batch(site, server):
    board(site, server, ["good", "late"], "anthropic")
    server.decide = only_on("late", NO_CREDIT)
    assert "credit balance" in site.run("judge", "b", "--batch", code=1).err
    assert stored_labels(site) == ["correct"]


def test_a_fault_of_the_account_in_an_older_verdict_file_is_no_verdict(site, server):
    board(site, server, ["good"])
    server.decide = only_on("good", refusal("WORDS"))
    site.run("judge", "b")
    [(path, line)] = site.files("content/boards/b/verdicts").items()
    site.write(path, line.decode().replace("WORDS", "Your credit balance is too low."))
    assert "Verdicts that are missing: 1" in site.run("build", code=1).err


@pytest.mark.parametrize(
    "said", ["`temperature` is deprecated for this model.", "temperature: only 1 is valid"]
)
def test_a_temperature_that_is_refused_is_left_out(site, server, said):
    board(site, server, ["good"])
    server.decide = lambda body: refusal(said) if "temperature" in body else verdict()
    assert "1 usable" in site.run("judge", "b").out


def test_an_error_that_quotes_the_word_temperature_changes_no_other_call(site, server):
    board(site, server, ["a temperature", "good"], concurrency=1)
    server.decide = only_on("temperature", refusal("Cannot take: a temperature"))
    site.run("judge", "b")
    assert server.calls[-1]["temperature"] == 0


@pytest.mark.parametrize("options", [(), ("--batch",)])
def test_a_model_without_adaptive_thinking_gets_a_budget(site, server, options):
    board(site, server, ["good"], "anthropic", thinking=True)
    refused = refusal("adaptive thinking is not supported on this model")
    server.decide = lambda body: refused if body["thinking"]["type"] == "adaptive" else verdict()
    assert "1 usable" in site.run("judge", "b", *options).out
    assert server.calls[-1]["thinking"] == {"type": "enabled", "budget_tokens": 2048}


def test_paying_for_replies_that_are_all_cut_off_stops(site, server):
    board(site, server, [f"answer {at}" for at in range(30)], concurrency=1)
    server.decide = lambda body: ("{", "length")
    assert "10 calls in a row failed. The reply did not finish" in site.run("judge", "b", code=1).err


@pytest.mark.parametrize(
    "reply",
    [
        completion(verdict(), "eos"),
        completion(verdict(), None),
        completion(verdict(), "STOP"),
        completion(
            [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": verdict()}]
        ),
    ],
)
def test_valid_replies_of_other_providers(site, server, reply):
    board(site, server, ["good"])
    server.decide = lambda body: reply
    site.run("judge", "b")
    assert outcomes(site) == [("scored", 1)]


@pytest.mark.parametrize(("counts", "outcome"), [([4096, 4096], "judge_error"), ([4096, 4116], "scored")])
def test_a_prompt_that_was_cut_to_the_context_size(site, server, counts, outcome):
    board(site, server, ["good"])
    replies = (Raw(completion(verdict()).body | {"usage": {"prompt_tokens": count}}) for count in counts)
    server.decide = lambda body: next(replies)
    site.run("judge", "b")
    assert outcomes(site)[0][0] == outcome


def test_a_reasoning_model_gets_the_parameters_that_it_takes(site, server):
    def decide(body):
        if "max_tokens" in body:
            said = (
                "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."
            )
        elif "temperature" in body:
            said = "Unsupported value: 'temperature' does not support 0 with this model."
        else:
            return verdict()
        return Raw({"error": {"message": said}}, 400)

    board(site, server, ["good", "good too"], concurrency=1)
    server.decide = decide
    assert "2 usable" in site.run("judge", "b").out
    assert (len(server.calls), server.calls[-1]["max_completion_tokens"]) == (4, 4096)


@pytest.mark.parametrize("listing", [None, 500])
def test_a_batch_that_was_accepted_before_a_504_is_paid_once(site, server, listing):
    board(site, server, ["good", "bad"], "anthropic")
    server.after_accepting, server.on_listing = 504, listing
    site.run("judge", "b", "--batch", code=1 if listing else 0)
    server.on_listing = None
    site.run("judge", "b", "--batch")
    assert (len(server.batches), outcomes(site)) == (1, [("scored", 1), ("scored", 0)])


@pytest.mark.parametrize(("result", "said"), [(529, "Overloaded"), (None, "expired or were canceled: 2")])
def test_a_batch_that_wholly_failed_is_an_error(site, server, result, said):
    board(site, server, ["good", "bad"], "anthropic")
    server.decide = lambda body: result
    told = site.run("judge", "b", "--batch", code=1)
    assert said in told.out
    assert "every request in batch batch_0 failed or expired" in told.err
    server.decide = by_the_word_good
    site.run("judge", "b", "--batch")
    assert outcomes(site) == [("scored", 1), ("scored", 0)]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_on_a_hanging_server(site, server):
    board(site, server, ["good"])
    asked, done = threading.Event(), threading.Event()
    server.decide = lambda body: asked.set() or (done.wait(120) and 400)
    start = (
        "import signal; signal.signal(2, signal.default_int_handler); from rankpress.cli import main; main()"
    )
    command = [sys.executable, "-u", "-c", start, "judge", "b"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert asked.wait(120)
            process.send_signal(signal.SIGINT)
            assert any("Press Ctrl-C again" in line for line in process.stdout)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
            assert "Traceback" not in process.stderr.read()
        finally:
            done.set()
            process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_keeps_the_open_call_and_starts_no_other_even_if_nobody_reads_the_output(
    site, server, monkeypatch
):
    board(site, server, ["good", "good too", "also good"], concurrency=1)
    told = threading.Event()

    def to_a_closed_pipe(text):
        if text.startswith("Stopping"):
            told.set()
            raise BrokenPipeError

    def after_ctrl_c(body):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return told.wait(120) and by_the_word_good(body)

    monkeypatch.setattr("rankpress.cli.judge_commands.echo", to_a_closed_pipe)
    server.decide, handler = after_ctrl_c, signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        site.run("judge", "b", code=130)
    finally:
        signal.signal(signal.SIGINT, handler)
    [stored] = site.files("content/boards/b/verdicts").values()
    assert (len(server.calls), json.loads(stored)["label"]) == (1, "correct")
