"""The verdicts, the scores by model and test and the judge's preferences, as files and in the browser."""

import csv
import re
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from tests.judge.server import KEY, JudgeServer
from tests.judge.test_calibration import labels
from tests.site.judged_board import RUNS, SETTLING, TESTS, judged_board, rows_of
from tests.site.reading import dead_links, document, published_text, serious_findings, text_of
from tests.support import Site

HTML = "</script>\"'><img src=x onerror=alert(1)><b class=injected>{{ 7*7 }} {x}</b>"
FILLERS = [{"id": f"z{at:02}", "prompt": "Why?", "rule": "judge"} for at in range(9)]
PAGES = ("judge/", "judge/calibration/", "judge/scores/")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Build 2 gives alpha another answer. In build 3 the judge fails its check."""
    site = Site(tmp_path_factory.mktemp("judged"))
    runs = {model: own | {test["id"]: "good" for test in FILLERS} for model, own in RUNS.items()}
    with chdir(site.root), pytest.MonkeyPatch.context() as patch, JudgeServer() as server:
        patch.setenv("JUDGE_KEY", KEY)
        judged_board(site, server, TESTS + FILLERS, runs, pair=("beta", "alpha"))
        site.record()
        runs["alpha"]["z00"] = "good and new"
        judged_board(site, server, TESTS + FILLERS, runs, pair=("beta", "alpha"))
        site.record()
        contrary = [label | {"correct": not label["correct"]} for label in labels(15, 15)]
        judged_board(site, server, TESTS + FILLERS, runs, [SETTLING, *contrary])
        site.run("build")
        server.shutdown()
    return site.root / "site"


def test_the_first_page_of_rationales_needs_no_script(folder):
    rows = rows_of(folder, "b/1/judge", "verdicts")
    assert len(rows) == 25
    assert "Rows 1 to 25 of 41" in text_of(folder, "b/1/judge")
    assert {
        "test": "open",
        "model": "gamma",
        "label": "Mostly correct",
        "score": "80.00",
        "reason": "The answer says nearly.",
        "quote": "nearly",
        "found": "found in nearly",
        "missing": "missing in nearly",
    } in rows
    assert [row["label"] for row in rows if "wavering" in row["reason"]] == ["Wrong", "Correct", "Correct"]
    assert "Judged Mostly correct: The answer" in text_of(folder, "b/1/models/gamma")
    assert dead_links(folder) == []


def test_anomalies_and_errors_stand_apart_with_their_raw_reply(folder):
    faults = {row["model"]: row for row in rows_of(folder, "b/1/judge", "faults")}
    assert {model: (row["fault"], row["status"]) for model, row in faults.items()} == {
        "alpha": ("Anomaly", "No score"),
        "beta": ("Judge error", "No score"),
        "gamma": ("Judge error", "Settled by a person's label"),
    }
    assert faults["alpha"]["reason"].startswith("The label Correct and the score 95 disagree.")
    assert faults["beta"]["reason"] == "The reply is not exactly one JSON object."
    assert faults["beta"]["raw"] == "Not JSON: garbled"


def test_the_model_filter_reaches_the_errors_and_the_reason_gets_room(folder, read):
    page = read(folder).open("b/1/judge/?verdicts.model=beta")
    models = page.locator("#faults-table td:nth-child(2)")
    expect(models).to_have_text(["beta"])
    page.locator("#verdicts-table").get_by_label("Model", exact=True).select_option("")
    expect(models).to_have_count(3)
    reason, table = (page.locator(f"#verdicts-table {part}").first for part in ("td.rp-reason", "table"))
    assert reason.bounding_box()["width"] > table.bounding_box()["width"] / 3


def test_only_what_the_build_before_did_not_use_is_fresh(folder, read):
    table = read(folder).open("b/2/judge/?verdicts.origin=fresh").locator("#verdicts-table")
    expect(table.locator("td:nth-child(-n+2)")).to_have_text(["z00", "alpha"])
    # The unusable ones were tried again, under the same keys.
    assert "4 fresh in this build" in text_of(folder, "b/2/judge")


@pytest.mark.parametrize(("build", "standing"), [(1, "unchecked"), (3, "untrusted")])
def test_badge_and_download_say_how_far_the_judge_is_trusted(folder, build, standing):
    rows = csv.DictReader((folder / f"b/{build}/ranking.csv").read_text().splitlines())
    assert {row["judge"] for row in rows} == {standing}
    badge = (folder / f"b/{build}/badge.svg").read_text(encoding="utf-8")
    assert ("unchecked judge" in badge) == (standing == "unchecked")


def test_a_changelog_names_the_judges_settings_that_changed(site, server):
    judged_board(site, server)
    site.record()
    judged_board(site, server, max_tokens=900, thinking=True)
    site.run("build")
    rows = document(site.root / "site", "b/2/changelog").xpath("//*[@id='settings']/following::tbody[1]/tr")
    assert [[cell.text for cell in row] for row in rows] == [
        ["The judge's settings: thinking", "false", "true"],
        ["The judge's settings: max_tokens", "4096", "900"],
    ]


def test_an_untrusted_judges_verdicts_stay_and_do_not_count(folder):
    assert {row["status"] for row in rows_of(folder, "b/3/judge", "verdicts")} == {"Not counted"}
    assert "The judge is not trusted." in text_of(folder, "b/3/judge")


@pytest.mark.parametrize(("build", "state"), [(1, None), (3, "Judge untrusted")])
def test_deterministic_and_judged_scores_stand_apart(folder, build, state):
    rows = {(row["test"], row["part"]): row for row in rows_of(folder, f"b/{build}/judge/scores", "scores")}
    scores = {key: [row[f"model:{model}"] for model in RUNS] for key, row in rows.items()}
    assert scores["hybrid", "Deterministic"] == ["75", "0", "100"]
    assert scores["hybrid", "Judged"] == ["100", "–", "0"]
    assert scores["critical", "Judged"] == ["67", "100", "0"]
    assert scores["odd", "Judged"] == ["–", "–", "100"]
    assert scores["sum", "Deterministic"] == ["100", "0", "100"]
    assert rows["hybrid", "Judged"].get("state") == state


def test_the_browser_works_out_the_same_rows(folder, read):
    reader = read(folder)
    for path, name in (("2/judge", "verdicts"), ("2/judge", "faults"), ("3/judge/scores", "scores")):
        table = reader.open(f"b/{path}/?{name}.page=1").locator(f"#{name}-table")
        expect(table).to_have_attribute("aria-busy", "false")
        cells = [cell for row in rows_of(folder, f"b/{path}", name) for cell in row.values()]
        assert table.locator("td").all_text_contents() == cells


def test_a_reader_filters_the_rationales_and_follows_one_to_its_answer(folder, read):
    page = read(folder).open("b/2/")
    page.get_by_role("link", name="Judge", exact=True).click()
    table = page.locator("#verdicts-table")
    expect(table.locator("th button").first).to_be_visible()
    table.get_by_role("button", name="Next").click()
    expect(table.get_by_role("status")).to_have_text("Rows 26 to 41 of 41")
    table.get_by_label("Label", exact=True).select_option("wrong")
    table.get_by_role("searchbox").fill("WAVERING")
    expect(table.get_by_role("status")).to_have_text("Rows 1 to 1 of 1")
    page.reload()
    expect(table.get_by_role("status")).to_have_text("Rows 1 to 1 of 1")
    with page.expect_download() as download:
        table.get_by_role("button", name="Download as CSV").click()
    [row] = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    assert (row["model"], row["label"], row["score"], row["origin"]) == ("alpha", "wrong", "0", "cached")
    table.get_by_role("link", name="critical").click()
    verdicts = page.locator(".rp-verdicts")
    expect(verdicts).to_contain_text("Verdicts differ")
    expect(verdicts.locator("ol > li")).to_have_count(3)
    expect(verdicts).to_contain_text("missing in wavering")
    assert serious_findings(page) == []


@pytest.mark.parametrize(("a", "b"), [("alpha", "beta"), ("beta", "alpha")])
def test_head_to_head_shows_the_judges_preferences_either_way_round(folder, read, a, b):
    page = read(folder).open(f"b/2/versus/?a={a}&b={b}")
    section = page.locator("[data-module='votes/pair']")
    expect(section).to_contain_text("This is not part of the ranking.")
    # z00 and sum are order flips, and a gate decides hybrid. The other fillers are equal.
    figures = section.locator(".rp-facts li")
    expect(figures).to_have_count(4)
    assert [text.split()[0] for text in figures.all_inner_texts()[:3]] == {
        "alpha": ["2", "10", "1"],
        "beta": ["1", "10", "2"],
    }[a]
    section.get_by_role("link", name="open", exact=True).click()
    first, second = RUNS[a]["open"], RUNS[b]["open"]
    reasons = [f"I compared {first} with {second}.", f"I compared {second} with {first}."]
    expect(page.locator(".rp-vote-reason")).to_contain_text(reasons)
    expect(page.locator(".rp-votes")).to_contain_text("alpha is better")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_the_pages_are_accessible_and_fit(folder, read, width, scheme):
    reader = read(folder)
    for path in PAGES:
        page = reader.open(f"b/3/{path}", viewport={"width": width, "height": 800}, color_scheme=scheme)
        expect(page.locator("th button").first).to_be_attached()
        assert serious_findings(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_hostile_rationales_and_names_stay_text(site, server, read):
    runs = {HTML: {"open": f"good {HTML}", "odd": f"garbled {HTML}"}, "b": {"open": "bad", "odd": "bad"}}
    label = {"test": "open", "output": f"good {HTML}", "correct": False, "by": HTML, "kind": "model"}
    tests = [test for test in TESTS if test["id"] in runs["b"]]
    given = [label | {"note": HTML}]
    judged_board(site, server, tests, runs, given, pair=(HTML, "b"), name=HTML, model=f"{HTML}!")
    site.run("build")
    folder = site.root / "site"
    assert not [path for path in folder.rglob("*.html") if "<b class=injected" in path.read_text("utf-8")]
    assert (
        rows_of(folder, "b/1/judge/calibration", "disagreements")[0]["by"]
        == f"{HTML}, model-labelled: {HTML}"
    )
    page = read(folder).open("b/1/judge/?faults.q=injected")
    expect(page.locator("#faults-table")).to_have_attribute("aria-busy", "false")
    page.locator("#faults-table").get_by_role("link", name="odd").click()
    expect(page.locator(".rp-verdicts pre")).to_have_text(f"Not JSON: garbled {HTML}")
    assert page.locator(".injected").count() == 0
    page.get_by_role("link", name="Votes", exact=True).click()
    page.locator(".rp-duels td a").first.click()
    page.locator("#votes-table").get_by_role("link", name="open", exact=True).click()
    expect(page.locator(".rp-votes")).to_contain_text(f"I compared good {HTML} with bad.")
    assert page.locator(".injected").count() == 0


def test_nothing_that_the_judge_said_about_a_private_test_is_published(site, server):
    runs = {
        model: {test: f"{text} CANARY{test}" for test, text in own.items()} for model, own in RUNS.items()
    }
    label = {"correct": False, "by": "reviewer", "kind": "person", "note": "CANARYnote"}
    given = [
        {"test": "open", "output": "good CANARYlabelled", **label},
        {"test": "open", "output": "garbled CANARYunusable", **label},
        {"test": "sum", "output": "CANARYaccepted 2", **label},
    ]

    def canaries(private):
        judged_board(
            site, server, [test | {"private": private} for test in TESTS], runs, given, ("alpha", "beta")
        )
        site.run("build")
        return set(re.findall(r"CANARY\w*", "".join(published_text(site.root / "site").values())))

    kinds = "open", "odd", "note", "labelled", "unusable", "accepted"
    assert canaries(private=False) >= {f"CANARY{kind}" for kind in kinds}
    assert canaries(private=True) == set()
    rows = rows_of(site.root / "site", "b/1/judge", "verdicts")
    assert {row["reason"] for row in rows} == {"(private)"}
    assert "Mostly correct" in {row["label"] for row in rows}
    parts = {row["test"]: row["part"] for row in rows_of(site.root / "site", "b/1/judge/scores", "scores")}
    assert parts["hybrid"] == "Both together"


def test_nothing_that_the_judge_said_about_a_withheld_answer_is_published(site, server):
    runs = RUNS | {"alpha": RUNS["alpha"] | {"open": "good CANARY", "odd": "garbled CANARY"}}
    label = {"correct": False, "by": "reviewer", "kind": "person"}
    given = [label | {"test": test, "output": runs["alpha"][test]} for test in ("open", "odd")]
    judged_board(site, server, runs=runs, given=given, pair=("alpha", "beta"))
    withheld = [{"model": "alpha", "test": test, "reason": "Personal data."} for test in ("open", "odd")]
    site.write("content/boards/b/withheld.yml", withheld)
    site.run("build")
    assert "CANARY" not in "".join(published_text(site.root / "site").values())
    rows = rows_of(site.root / "site", "b/1/judge", "verdicts")
    reasons = {row["model"]: row["reason"] for row in rows if row["test"] == "open"}
    assert (reasons["alpha"], reasons["beta"]) == ("(withheld)", "The answer says bad.")


def test_repeats_lead_to_their_own_verdict_and_a_waiting_test_is_marked(site, server, read):
    runs = [{"model": "a", "test": "open", "repeat": n, "output": o} for n, o in ((1, "good"), (2, "bad"))]
    runs += [{"model": "a", "test": "odd", "output": "good"}, {"model": "b", "test": "open", "output": "bad"}]
    runs += [{"model": "c", "test": "open", "output": "bad"}]
    judged_board(site, server, runs=runs, given=())
    site.run("build")
    table = read(site.root / "site").open("b/1/judge/?verdicts.model=a").locator("#verdicts-table")
    statuses = ["Not yet counted", "Counted", "Counted"]
    expect(table.locator("td:nth-child(4)")).to_have_text(statuses)
    rows = rows_of(site.root / "site", "b/1/judge", "verdicts")
    assert [row["status"] for row in rows if row["model"] == "a"] == statuses
    table.get_by_role("link", name="open").last.click()
    expect(table.page.locator(".rp-verdicts")).to_contain_text("The answer says bad.")


def test_tests_that_drop_out_with_the_judge_are_named_and_pass_for_no_progress(read, folder):
    assert "method changed" not in text_of(folder, "b/2")
    assert "No earlier answer changed, so no model got better or worse." in text_of(folder, "b/3")
    assert "unchecked judge" in text_of(folder, "b/history")
    page = read(folder).open("b/3/changelog/")
    expect(page.get_by_text("13 tests no longer count, because their judge is not trusted.")).to_be_visible()
    page.get_by_role("link", name="See which tests").click()
    page.locator("#tests-table[aria-busy=false]").get_by_role("link", name="hybrid").click()
    expect(page.locator(".rp-steps").first).to_contain_text("No score")
    page.get_by_role("link", name="See the evidence").click()
    expect(page.get_by_text("The judge failed its check.")).to_be_visible()


def test_a_narrow_screen_shows_a_reason_without_scrolling_sideways(read, folder):
    page = read(folder).open("b/1/judge/", viewport={"width": 375, "height": 3000})
    expect(page.locator("#verdicts-table td.rp-reason").first).to_be_in_viewport(ratio=1)
