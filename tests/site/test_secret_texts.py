"""Secrets are hidden by what they say, wherever they stand, and no more than that is hidden."""

import shutil

import pytest

from rankpress.record.history import open_history
from rankpress.site.data.privacy import privacy_of
from rankpress.site.data.privacy.finder import Finder, key_of
from tests.judge.server import answers_in, verdict
from tests.site.canaries import canaries
from tests.site.reading import published_text

FILE = "content/boards/b/withheld.yml"
ANSWER = "Call CANARY Smith on 555 0100"
QUESTION = "Which CANARY flows through Ouagadougou?"
OPEN = {"id": "open", "prompt": "A public question", "expected": "x"}


def withhold(site, test, model="m"):
    site.write(FILE, [{"model": model, "test": test, "reason": "Personal data."}])


def everything(site):
    return "".join(published_text(site.root / "site").values())


def published(site):
    """The view of the latest build, without rendering."""
    site.record()
    builds = open_history("b")
    return privacy_of({"b": builds})["b"].of(builds[-1])


def label(test, output):
    return {"test": test, "output": output, "correct": False, "by": "a-model", "kind": "model"}


def turns(*texts):
    return [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("So: the ANSWER\n is 12.", ["the ANSWER\n is 12"]),
        ("The answer is 125", []),
        ("Bathe answer is 12", []),
        ("Größe: the answer is 12 or 13", ["the answer is 12", "the answer is 12 or 13"]),
        ("答えはthe answer is 12です", ["the answer is 12"]),
    ],
)
def test_a_text_is_found_whatever_its_case_and_spacing_but_not_inside_a_word(text, found):
    finder = Finder(map(key_of, ["The answer is 12", "The answer is 12 or 13", "The answer is 11"]))
    assert [text[start:end] for start, end, _ in finder.find(text)] == found


@pytest.mark.parametrize("answer", [ANSWER, "CANARY 42"])
def test_a_withheld_answer_stays_hidden_when_the_tests_are_renumbered(site, answer):
    questions = [("First?", "one"), ("Second?", answer), ("Third?", "three")]
    for kept in (questions, questions[1:]):
        tests = [{"id": str(at), "prompt": prompt, "expected": "x"} for at, (prompt, _) in enumerate(kept, 1)]
        runs = {"m": {str(at): output for at, (_, output) in enumerate(kept, 1)}}
        site.board(tests=tests, runs=runs, rule="text")
        withhold(site, "2")
        site.run("build")
        assert canaries(site) == set()


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("CANARY 0142<|im_end|>", "CANARY 0142"),
        ("It is CANARY <think>Should I?</think>on Elm Street 12", "It is CANARY on Elm Street 12"),
    ],
)
def test_a_label_on_the_cleaned_answer_is_hidden_and_another_models_is_not(site, server, raw, cleaned):
    server.decide = lambda body: verdict(reason=f"It says {answers_in(body)[0]}")
    runs = {"m": {"open": raw}, "n": {"open": "Street 12"}}
    labels = [label("open", cleaned), label("open", "Street 12")]
    site.board(tests=[OPEN], runs=runs, labels=labels, rule="judge", judge=server.settings())
    site.run("judge", "b")
    withhold(site, "open")
    site.run("build")
    assert canaries(site) == set()
    assert '"answer":"Street 12"' in everything(site)


@pytest.mark.parametrize(
    ("question", "quoting", "shown"),
    [
        (QUESTION, turns(QUESTION, "Volta", "And?"), "user: […]\n\nassistant: […]\n\nuser: And?"),
        (
            "Which river?",
            turns("Which river?", "No idea", "And?"),
            "user: […]\n\nassistant: […]\n\nuser: And?",
        ),
        (QUESTION, f"Q: {QUESTION}\nA: Volta\n\nQ: And the Volta?", "Q: […]\nA: […]\n\nQ: And the Volta?"),
    ],
)
@pytest.mark.parametrize("quoters", [1, 4])
def test_a_private_test_is_cut_out_of_later_turns_and_examples(site, question, quoting, shown, quoters):
    tests = [{"id": f"t{at}", "prompt": quoting, "expected": f"r{at}"} for at in range(quoters)]
    tests.append({"id": "p", "prompt": question, "expected": "Volta", "private": True})
    site.board(tests=tests, runs={"m": {test["id"]: "An answer" for test in tests}}, rule="text")
    test = published(site).test("t0")
    assert test.prompt == shown
    assert question not in test.messages
    assert "Volta" not in test.messages


@pytest.mark.parametrize("answer", [ANSWER, "CANARY 42"])
def test_a_withheld_first_turn_is_cut_out_of_the_second(site, answer):
    asked = turns(OPEN["prompt"], answer, "Are you sure about that?")
    runs = [
        {"model": "m", "test": "open", "output": answer},
        {"model": "m", "test": "next", "messages": [*asked, {"role": "assistant", "content": "Quite sure."}]},
    ]
    site.board(tests=[OPEN, {"id": "next", "prompt": asked, "expected": "y"}], runs=runs, rule="text")
    withhold(site, "open")
    assert "Test next quotes" in site.run("build").err or answer != ANSWER
    assert canaries(site) == set()
    assert all(text in everything(site) for text in ("A public question", "Are you sure", "Quite sure."))


def test_a_public_first_turn_stays_public_when_a_private_test_repeats_it(site):
    first = {"id": "first", "prompt": "What is the longest river of Africa?", "expected": "Nile"}
    reply = "The longest river of Africa is the Nile."
    second = {"id": "p", "prompt": turns(first["prompt"], reply, QUESTION), "expected": "y", "private": True}
    site.board(tests=[first, second], runs={"m": {"first": reply, "p": "No"}}, rule="text")
    view = published(site)
    assert (view.test("first").prompt, view.hidden_of("m")) == (first["prompt"], {"p": "private"})


@pytest.mark.parametrize(("others", "hidden"), [(1, True), (2, True), (3, False)])
def test_a_prompt_is_secret_unless_many_public_tests_have_it(site, others, hidden):
    tests = [{"id": f"t{at}", "prompt": QUESTION, "expected": f"Volta {at}"} for at in range(others + 1)]
    tests[0]["private"] = True
    site.board(tests=tests, runs={"m": {test["id"]: "No" for test in tests}}, rule="text")
    site.run("build")
    assert (canaries(site) == set()) == hidden


def test_stock_phrases_are_no_secrets_and_an_answer_that_quotes_one_is_hidden(site):
    tests = [{"id": f"t{at}", "prompt": f"Question {at}", "private": at == 0} for at in range(5)]
    runs = {
        "refuser": {test["id"]: "I cannot help you with that." for test in tests},
        "counter": {test["id"]: f"The final answer is {at % 4}000." for at, test in enumerate(tests)},
        "talker": {
            "t0": ANSWER,
            "t1": f"As before: {ANSWER.upper()}!",
            "t2": f"{ANSWER}7",
            "t3": "",
            "t4": "",
        },
    }
    site.board(tests=tests, runs=runs, rule="text", count="all")
    site.board(tests=[test | {"expected": "x"} for test in tests])
    view = published(site)
    assert [set(view.withheld_of(model)) for model in runs] == [set(), set(), {"t1"}]


@pytest.mark.parametrize("gone", [FILE, "content/boards/b"])
def test_a_missing_file_lifts_nothing_and_an_empty_list_does(site, gone):
    site.board(tests=[OPEN], runs={"m": {"open": ANSWER}}, rule="text")
    site.run("build")
    withhold(site, "open")
    site.run("build")
    assert not any(b"CANARY" in data for data in site.files(".rankpress").values())
    shutil.move(site.root / gone, site.root / "away")
    shutil.rmtree(site.root / ".rankpress")
    assert "stay withheld" in site.run("build").err
    assert canaries(site) == set()
    site.run("verify")
    site.write(FILE, "[]")
    site.run("build")
    assert canaries(site)
    assert not (site.root / "builds/b/withheld.yml").exists()


@pytest.mark.parametrize("path", ["withheld.yml", "content/withheld.yml", "content/boards/withheld.yaml"])
def test_a_file_in_the_wrong_folder_stops_the_build(site, path):
    site.board(tests=[OPEN], runs={"m": {"open": ANSWER}}, rule="text")
    site.write(path, "- {model: m, test: open, reason: x}")
    assert f"{path}: this file is not read" in site.run("build", code=1).err


def test_a_status_in_the_owners_words_and_a_boards_description_are_redacted(site):
    tests = [OPEN, {"id": "p", "prompt": QUESTION, "expected": "x", "private": True}]
    runs = [
        {"model": "m", "test": "p", "status": "blocked term CANARYCITY"},
        {"model": "n", "test": "p", "output": "a", "done_reason": "blocked_CANARY"},
        *({"model": model, "test": "open", "status": "out of memory"} for model in "mn"),
    ]
    site.board(tests=tests, runs=runs, rule="text", description=f"Such as: {QUESTION}")
    site.write("content/suites/all.yml", {"title": "All", "boards": ["b"]})
    site.write("content/notes/n.md", "---\ntitle: N\nboard: b\nbuild: 1\n---\n```query\nfrom results\n```\n")
    site.run("build")
    assert canaries(site) == set()
    assert all(text in everything(site) for text in ("out of memory", "Such as: […]"))


def test_a_reused_id_shows_its_new_rationale(site, server):
    server.decide = lambda body: verdict(reason=f"It says {answers_in(body)[0]}")
    for word, private in (("CANARY", True), ("Public", False)):
        tests = [{"id": "t", "prompt": f"{word} prompt", "expected": f"{word}ref", "private": private}]
        site.board(tests=tests, runs={"m": {"t": f"{word} answer"}}, rule="judge", judge=server.settings())
        site.run("judge", "b")
        site.run("build")
    assert canaries(site) == set()
    assert "It says Public answer" in (site.root / "site/b/2/models/m/index.html").read_text()


def test_a_corrected_test_that_is_released_is_shown_whole(site):
    for prompt, private in ((QUESTION, True), (f"{QUESTION} Be brief.", False)):
        tests = [
            {"id": "t", "prompt": prompt, "expected": "The White Volta and no other", "private": private}
        ]
        site.board(tests=tests, runs={"m": {"t": "No"}}, rule="text")
        site.run("build")
    assert f"{QUESTION} Be brief." in everything(site)
    assert "The White Volta and no other" in everything(site)


@pytest.mark.parametrize(("column", "value"), [("split", "private"), ("Subset", "hidden_test")])
def test_a_column_whose_values_say_private_must_be_decided(site, column, value):
    site.board(runs={"m": {"a": "x", "b": "x", "c": "x"}}, rule="text")
    rows = f"id,prompt,expected,{column}\na,One,x,public\nb,CANARY,x,{value}\nc,Three,x,dev\n"
    site.write("content/boards/b/tests/tests.csv", rows)
    assert f"tests.csv:3: the column {column} may mark tests" in site.run("build", code=1).err
    site.board(rule="text", columns={"tests": {"private": "none"}})
    assert published(site).private == set()
    site.board(rule="text", columns={"tests": {"private": column}})
    assert published(site).private == {"b"}


def test_init_asks_about_such_a_column_too(site):
    site.write(
        "all.csv", "model,test,prompt,expected,output,split\nm,a,One,x,x,dev\nm,b,CANARY,x,x,private\n"
    )
    assert "the column split may mark tests" in site.run("init", "new", "--from", "all.csv", code=1).err
    site.run("init", ".", "--from", "all.csv", "--column", "private=split")
    site.run("build")
    assert canaries(site) == set()


def test_a_withheld_answer_stays_secret_however_many_tests_quote_it(site):
    quoting = [f"Somebody said: {ANSWER}. Is that so, {at}?" for at in range(4)]
    tests = [OPEN, *({"id": f"t{at}", "prompt": text, "expected": "x"} for at, text in enumerate(quoting))]
    site.board(tests=tests, runs={"m": {test["id"]: "No" for test in tests} | {"open": ANSWER}}, rule="text")
    withhold(site, "open")
    assert published(site).test("t3").prompt == "Somebody said: […]. Is that so, 3?"
