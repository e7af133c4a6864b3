"""Why an answer scored as it did, as a reader sees it in Chromium."""

import csv
import re
from contextlib import chdir
from http.server import SimpleHTTPRequestHandler

import pytest
from playwright.sync_api import expect

from tests.judge.server import verdict
from tests.site.reading import serious_findings, text_of
from tests.support import Site, read_table

PHONE = {"width": 390, "height": 700}
FILLER = "Some more working.\n" * 80
CALL = {"id": "c1", "type": "function", "function": {"name": "look_up", "arguments": '{"id": "<b>7</b>"}'}}
CONVERSATION = [
    {"role": "user", "content": "Where is my bag?"},
    {"role": "assistant", "content": "", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": "row, " * 200 + "in Lisbon"},
    {"role": "assistant", "content": "It is found."},
]
TESTS = [
    {"id": "a-sum", "prompt": "Words. " * 80 + "What is the profit?", "expected": "1200", "category": "sums"},
    {
        "id": "b-half",
        "prompt": "Find $x$ if $2x=1$. It costs $5.",
        "expected": r"\frac{1}{2}",
        "rule": "math",
    },
    {
        "id": "c-feed",
        "prompt": [{"role": "system", "content": "Be valid."}, {"role": "user", "content": "A feed."}],
        "rule": "feed",
    },
    {"id": "d-agent", "rule": "suite"},
    {"id": "e-patch", "rule": "suite"},
    {"id": "f-filtered", "prompt": "Count.", "expected": "1", "category": "sums"},
]
RULES = {
    "feed": {
        "checks": [{"type": "xml"}],
        "examples": [{"output": "<a/>", "score": 1}, {"output": "<a>", "score": 0}],
    },
    "suite": {
        "checks": [{"type": "recorded", "source": "pytest"}],
        "examples": [{"recorded": score, "score": score} for score in (0, 1)],
    },
}
RUNS = [
    {"test": "a-sum", "output": f"<think>Perhaps 7.</think>\n{FILLER}The answer is 1,200.", "score": 1},
    {"test": "a-sum", "repeat": 3, "output": "The answer is 9.", "score": 1},
    {"test": "b-half", "output": r"So $\boxed{\frac{1}{2}}$"},
    {"test": "c-feed", "output": "<think>\n\n</think>\n\nHere:\n```xml\n<rss>\n<title></wrong>\n</rss>\n```"},
    {"test": "d-agent", "messages": CONVERSATION, "score": 1},
    {"test": "e-patch", "score": 1},
    {"test": "f-filtered", "output": "1", "done_reason": "content_filter"},
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("answers"))
    runs = [{"model": "large", **run} for run in RUNS]
    runs += [
        {"model": model, "test": t["id"], "status": "timeout"} for model in ("small", "tiny") for t in TESTS
    ]
    with chdir(site.root):
        site.board(tests=TESTS, runs=runs, rules=RULES, rule="number")
        site.run("build")
    return site.root / "site"


@pytest.fixture
def answer(read, folder):
    return lambda test, **options: read(folder).open(f"b/1/answer/?model=large&test={test}", **options)


def test_a_row_opens_its_own_repeat_and_the_page_leads_with_its_result(read, folder):
    page = read(folder).open("b/1/models/large/", viewport=PHONE)
    expect(page.locator("#answers-table th[data-key=repeat]")).to_be_visible()
    page.locator("#answers-table").get_by_role("link", name="Wrong").first.click()
    expect(page.locator(".rp-result")).to_have_text(re.compile("Wrong0.00.*9.*1200"))
    expect(page.locator(".rp-result")).to_be_in_viewport()
    expect(page.locator(".rp-answer pre")).to_have_text(["The answer is 9."])
    for test in ("c-feed", "f-filtered"):
        page.get_by_role("button", name="Next wrong answer").click()
        expect(page.locator(".rp-view h1")).to_contain_text(test)
    expect(page.locator(".rp-answer")).to_contain_text("Stopped by a content filter")
    assert "content_filter" not in page.locator(".rp-view").inner_text()
    page.get_by_role("button", name="Next wrong answer").click()
    expect(page.get_by_text("No wrong answer follows this one.")).to_be_visible()


def test_reasoning_is_folded_and_the_extracted_part_is_marked_and_in_view(answer):
    page = answer("a-sum&repeat=1", viewport=PHONE)
    assert page.locator(".rp-answer pre").evaluate("block => block.scrollTop") > 0
    expect(page.locator(".rp-mark-extracted")).to_have_text("1,200")
    expect(page.locator(".rp-mark-extracted")).to_be_in_viewport()
    expect(page.get_by_text("Perhaps 7.")).to_have_count(0)
    assert page.evaluate("scrollY") > 0
    expect(page.locator(".rp-result")).to_be_in_viewport(ratio=1)
    page.get_by_text("Reasoning, not scored").click()
    expect(page.get_by_text("Perhaps 7.")).to_be_visible()


def test_the_line_of_an_error_is_marked_and_a_prompt_shows_its_messages(answer):
    page = answer("c-feed")
    expect(page.locator(".rp-mark-error")).to_have_text("<title></wrong>")
    expect(page.locator(".rp-fields .rp-turns > li")).to_have_text(["SystemBe valid.", "UserA feed."])


def test_formulas_are_typeset_with_the_recorded_text_a_click_away(answer):
    page = answer("b-half")
    expect(page.locator(".rp-fields .rp-formatted math")).to_have_count(2)
    expect(page.locator(".rp-value mfrac, .rp-extracted mfrac")).to_have_count(2)
    page.get_by_role("button", name="Recorded text").first.click()
    expect(page.get_by_text(TESTS[1]["prompt"])).to_be_visible()
    assert serious_findings(page) == []


def test_a_conversation_reads_turn_by_turn_and_its_score_says_where_it_is_from(answer):
    page = answer("d-agent", viewport=PHONE)
    expect(page.locator(".rp-speaker")).to_have_text(
        ["User", "Assistant", "Tool result look_up", "Assistant"]
    )
    expect(page.locator(".rp-call")).to_have_text('Tool call look_up{ "id": "<b>7</b>" }')
    expect(page.get_by_text("It is found.")).to_have_count(1)
    expect(page.get_by_text("in Lisbon")).to_have_count(0)
    page.locator("[data-role=tool] summary").click()
    expect(page.get_by_text("in Lisbon")).to_be_visible()
    expect(page.get_by_text("Recorded by pytest. It cannot be scored again.")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert serious_findings(page) == []
    expect(answer("e-patch").get_by_text("Only the score was recorded.")).to_be_visible()


def test_downloads_say_what_each_score_rests_on_and_hold_whole_prompts(read, folder):
    parquet = folder / "b/1/results.parquet"
    assert {("a-sum", "rule", None), ("e-patch", "recorded", "pytest")} < set(
        read_table(parquet, "test", "basis", "source")
    )
    page = read(folder).open("b/1/coverage/?tests.q=profit")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as CSV").click()
    rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    assert [(row["prompt"], row["basis"]) for row in rows] == [(TESTS[0]["prompt"], "rule")]


def test_a_disagreement_with_a_runs_own_score_leads_to_its_answer(read, folder):
    page = read(folder).open("b/1/")
    page.get_by_role("link", name="Second opinion").click()
    expect(page.get_by_text("The two disagree on 1 of 2 answers.")).to_be_visible()
    page.locator("#opinions-table").get_by_role("link", name="a-sum").click()
    expect(page.locator(".rp-answer")).to_have_text(re.compile("The answer is 9.*The run's own score 1"))


def test_head_to_head_keeps_its_category_and_its_pair(read, folder):
    page = read(folder).open("b/1/versus/?a=large&b=small&category=sums")
    expect(page.locator("[data-part=summary] .rp-notice")).to_contain_text(
        re.compile("In sums: large .* small")
    )
    expect(page.locator("#tests-table tbody tr")).to_have_count(1)
    page.locator("#tests-table [name=q]").fill("large")
    expect(page.locator("#tests-table [role=status]")).to_have_text("No rows.")
    # What the back/forward cache does: the page comes back with the choice that the reader left it with.
    page.get_by_role("combobox", name="Second model").select_option("tiny")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(page.get_by_role("combobox", name="Second model")).to_have_value("small")


def test_a_host_may_send_the_data_with_content_encoding(read, folder, monkeypatch):
    reader = read(folder)
    end_headers = SimpleHTTPRequestHandler.end_headers

    def with_encoding(handler):
        if handler.path.endswith(".gz"):
            handler.send_header("Content-Encoding", "gzip")
        end_headers(handler)

    monkeypatch.setattr(SimpleHTTPRequestHandler, "end_headers", with_encoding)
    expect(
        reader.open("b/1/answer/?model=large&test=a-sum&repeat=3").get_by_text("The answer is 9.")
    ).to_be_visible()


def test_the_judges_quote_is_marked(site, server, read):
    server.decide = lambda body: verdict(quote="7", score=0.95)
    runs = [
        {"model": "m", "test": "t", "output": "<think>7</think>😀 In 1770 it was 7, not 7.5."},
        {"model": "m", "test": "talk", "messages": CONVERSATION},
    ]
    tests = [{"id": name, "expected": "7"} for name in ("t", "talk")]
    site.board(tests=tests, runs=runs, rule="judge", judge=server.settings())
    site.run("judge", "b")
    site.run("build")
    reader = read(site.root / "site")
    page = reader.open("b/1/answer/?model=m&test=t")
    expect(page.locator(".rp-result .rp-badge")).to_have_text("Right")
    assert (
        page.locator(".rp-mark-quote").evaluate("mark => mark.previousSibling.data") == "😀 In 1770 it was "
    )
    expect(reader.open("b/1/answer/?model=m&test=talk").locator(".rp-call mark")).to_have_text("7")


def test_an_old_build_is_marked_only_where_the_place_is_certain(read, folder):
    marks = """async (cases) => {
        const url = new URL("answers/marks.js", document.querySelector("[src$='/main.js']").src);
        const { marksOf } = await import(url);
        return cases.map(([output, extracted]) => marksOf({ output }, { steps: [], extracted }, [], false));
    }"""
    cases = [
        ["It is 4, in 1492.", "4"],
        ["4 or 4.", "4"],
        ["A dog. It barks.", "A"],
        ["It is (A). A dog.", "A"],
    ]
    found = read(folder).open("b/1/").evaluate(marks, cases)
    assert [[mark["start"] for mark in each] for each in found] == [[6], [], [], []]


def test_an_erratum_is_not_scrolled_away_and_an_unscored_run_is_no_judge_error(site, read):
    runs = [
        {"model": "m", "test": "sum", "output": f"{FILLER}The answer is 2."},
        {"model": "m", "test": "patch", "score": "unscored"},
    ]
    tests = [TESTS[0] | {"id": "sum"}, {"id": "patch", "rule": "recorded"}]
    site.board(tests=tests, runs=runs, rule="number", min_coverage=0.5)
    site.write("content/errata/b/1.md", "The reference is wrong.")
    assert "judge" not in site.run("build").err
    for path in ("", "b/1", "b/1/models/m"):
        assert "judge" not in text_of(site.root / "site", path).lower()
    reader = read(site.root / "site")
    expect(reader.open("b/1/answer/?model=m&test=patch").locator(".rp-result .rp-badge")).to_have_text(
        "No score"
    )
    page = reader.open("b/1/answer/?model=m&test=sum", viewport=PHONE)
    expect(page.locator(".rp-mark-extracted")).not_to_be_in_viewport()
    expect(page.get_by_text("The reference is wrong.")).to_be_in_viewport()
    page.get_by_role("button", name="Show in the answer").click()
    expect(page.locator(".rp-mark-extracted")).to_be_in_viewport()
