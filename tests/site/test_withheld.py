"""withheld.yml takes answers off the site, in all builds. Their scores stay."""

import shutil

import pytest
from playwright.sync_api import expect

from rankpress.record.history import open_history
from rankpress.site.data.privacy import privacy_of
from tests.judge.server import answers_in, verdict
from tests.site.canaries import canaries
from tests.site.reading import published_text
from tests.support import read_table

FILE = "content/boards/b/withheld.yml"
REASON = "Holds <b>personal</b> data."
ANSWER = "Call CANARY Smith on 555 0100"


def test_nothing_of_a_withheld_answer_is_published_and_its_page_says_why(site, server, read):
    server.decide = lambda body: verdict(reason=f"It says {answers_in(body)[0]}")
    tests = [{"id": "007", "prompt": "Ask", "expected": "x"}, {"id": "j", "prompt": "Tell", "rule": "judge"}]
    labels = [
        {"test": test["id"], "output": ANSWER, "correct": test["id"] == "007", "by": "model", "kind": "model"}
        for test in tests
    ]
    examples = [{"output": output, "expected": "x", "score": int(output == "x")} for output in ("x", ANSWER)]
    rules = {"r": {"checks": [{"type": "text"}], "examples": examples}}
    for first in (ANSWER, "x"):
        said = [{"role": "user", "content": "I am CANARY"}, {"role": "assistant", "content": first}]
        runs = [
            {"model": "m", "test": "007", "messages": said, "score": 1},
            {"model": "m", "test": "j", "output": ANSWER},
            *({"model": "n", "test": test["id"], "output": "Public answer"} for test in tests),
        ]
        site.board(tests=tests, runs=runs, labels=labels, rules=rules, rule="r", judge=server.settings())
        site.run("judge", "b")
        site.record() if first == ANSWER else site.run("build")
    assert canaries(site)
    ranking = site.ranking()
    site.write(FILE, [{"model": "m", "test": test["id"], "reason": REASON} for test in tests])
    site.run("build")
    assert canaries(site) == set()
    assert site.ranking() == ranking
    assert "It says Public answer" in "".join(published_text(site.root / "site").values())
    for parquet in (site.root / f"site/b/{number}/results.parquet" for number in (1, 2)):
        assert set(read_table(parquet, "model", "hidden")) == {("m", "withheld"), ("n", None)}
    page = read(site.root / "site").open("b/1/test/?id=007")
    card = page.locator(".rp-answer").filter(has=page.get_by_role("link", name="m", exact=True))
    expect(card).to_contain_text(f"This answer is withheld. {REASON}")
    expect(card.locator("header")).to_contain_text("Wrong0.00")
    expect(page.locator(".rp-answer pre")).to_have_text(["Public answer"])


def test_it_follows_a_renamed_model_and_test_but_not_another_models_answer(site):
    for model, test in (("m", "t"), ("m2", "t"), ("m2", "t2")):
        runs = {model: {test: "42", "other": "42"}, "peer": {test: "42", "other": "1"}}
        tests = [{"id": test, "prompt": "Ask", "expected": "1"}, {"id": "other", "expected": "1"}]
        site.board(tests=tests, runs=runs, rule="text")
        site.record()
    site.write(FILE, [{"model": "m2", "test": "t2", "reason": REASON}])
    builds = open_history("b")
    privacy = privacy_of({"b": builds})["b"]
    found = [{(m, t) for m in b.manifest.models for t in privacy.of(b).hidden_of(m)} for b in builds]
    assert found == [{("m", "t")}, {("m2", "t")}, {("m2", "t2")}]


def test_it_works_for_a_board_without_content_and_reaches_its_copy(site):
    site.board(tests=[{"id": "t", "expected": "1"}], runs={"m": {"t": ANSWER}}, rule="text")
    site.record()
    shutil.move(site.root / "content/boards/b", site.root / "content/boards/renamed")
    site.write(FILE, [{"model": "m", "test": "t", "reason": REASON}])
    site.run("build")
    assert canaries(site) == set()


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        (
            "withheld.yml",
            "- {model: bot, test: 007, reason: x}\n- {model: bott, test: 007, reason: x}",
            ":2: no build of this board has the model bott.",
        ),
        (
            "withheld.yml",
            "- model: bot\n  test: 7\n  reason: x",
            ":2: no build of this board has the test 7.",
        ),
        ("withheld.yml", "- {model: bot, test: 007}", ":1: reason is missing."),
        ("withheld.yml", "model: bot", ":1: this file must be a list."),
        ("withheld.yaml", "[]", ": this file is not read"),
    ],
)
def test_a_fault_names_its_line_and_publishes_nothing(site, name, text, error):
    site.board(tests=[{"id": "007", "expected": "1"}], runs={"bot": {"007": ANSWER}}, rule="text")
    site.write(f"content/boards/b/{name}", text)
    assert f"{name}{error}" in site.run("build", code=1).err
    assert not (site.root / "site").exists()
