"""Every output says a figure's name, unit and direction, and claims no more than its source allows."""

import csv
import re
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from tests.ranking.test_measures import classes, measured, runs_of
from tests.site.reading import dead_links, document, published_text, serious_findings, text_of
from tests.support import Site, read_table

WER = {"title": "Error <i>rate</i>", "unit": "%", "better": "lower", "scale": [0, 100]}
LABEL = "Error <i>rate</i> (%, lower is better)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("figures"))
    site.write("content/suites/all.yml", {"title": "All", "boards": ["asr", "rated"]})
    measured(site, {"good": [4, 6] * 4, "bad": [30, 40] * 4}, WER, "asr", title="Speech")
    measured(site, {"good": [4, 6], "bad": [30, 40]}, WER | {"scale": None}, "totals", reported=True)
    two = [{"id": "t0", "expected": 0}, {"id": "t1", "expected": 1}]
    rules = {"rated": {"checks": [{"type": "recorded", "scale": [1, 10]}]}}
    site.board("rated", two, runs_of("score", {"good": [7, 7.8], "bad": [2, 3]}), rules, rule="rated")
    switched = {"rule": "number", "measures": {"wer": WER}}
    site.board("switched", two, runs_of("wer", {"good": [4, 6], "bad": [30, 40]}, output="1"), **switched)
    classes(site, [("cat", "cat"), ("cat", "dog"), ("cat", "dog"), ("dog", "Hm."), ("owl", "owl")])
    tests = site.root / "content/boards/b/tests/tests.jsonl"
    tests.write_text(tests.read_text().replace('"owl"}', '"owl", "private": true}'))
    with chdir(site.root):
        site.record()
        measured(site, {"good": [2, 6] * 4, "bad": [30, 44] * 4}, WER, "asr", title="Speech")
        site.board("switched", **switched, rank_by="wer")
        site.run("build")
    return site.root / "site"


def test_the_ranking_the_badge_and_the_downloads_name_the_figure(folder):
    assert "good leads with 4.00% (Error <i>rate</i>), and its lead is" in text_of(folder, "asr")
    assert "%, lower is better, with 95% interval" in text_of(folder, "asr")
    assert "good · 4.00% Error &lt;i&gt;rate" in (folder / "asr/badge.svg").read_text()
    first = next(csv.DictReader((folder / "asr/ranking.csv").read_text().splitlines()))
    assert [first[key] for key in ("model", "score", "wer", "unit", "better")] == [
        "good",
        "4.0",
        "4.0",
        "%",
        "lower",
    ]
    assert read_table(folder / "asr/2/results.parquet", "model", '"measures.wer"')[:2] == [
        ("bad", 30),
        ("bad", 44),
    ]
    assert not [
        name for name, text in published_text(folder).items() if name.endswith(".html") and "<i>rate" in text
    ]
    assert dead_links(folder) == []


@pytest.mark.parametrize("path", ["asr/2/changelog/", "asr/compare/?from=1&to=2"])
def test_a_lower_error_rate_is_a_gain(folder, read, path):
    page = read(folder).open(path)
    expect(page.locator(".rp-moves .rp-gain")).to_have_text("−1.00")
    expect(page.locator(".rp-moves .rp-loss")).to_have_text("+2.00")
    expect(page.locator(".rp-moves thead")).to_contain_text(LABEL)


def test_a_measure_leads_to_its_runs_and_decides_head_to_head(folder, read):
    reader = read(folder)
    page = reader.open("asr/2/versus/?a=bad&b=good")
    expect(page.get_by_text("good is ahead of bad.")).to_be_visible()
    expect(page.get_by_text("The gap of 33.00 points")).to_be_visible()
    expect(page.locator(".rp-card").last.locator("li").last).to_have_text("8 tests won")
    page.locator("#tests-table tbody").get_by_text("44.00").first.click()
    expect(page.locator(".rp-result b")).to_have_text("44.00%")
    page = reader.open("asr/2/judge/scores/?scores.sort=-test")
    expect(page.locator("tbody tr").first.locator("td")).to_have_text(["t7", "6.00", "44.00"])
    assert serious_findings(reader.open("asr/")) == []


def test_a_suite_shows_each_board_in_its_own_figure(folder):
    row = document(folder, "all").xpath("//tr[@data-model='good']/td")
    assert [cell.text_content() for cell in row[-2:]] == ["4.0", "7.40"]
    assert row[1].text_content().startswith("83.56")


def test_a_recorded_scale_is_kept_down_to_the_answer(folder, read):
    assert "good leads with 7.40 of 10" in text_of(folder, "rated")
    reader = read(folder)
    page = reader.open("rated/1/models/good/?answers.sort=-score")
    expect(page.locator("#answers-table td.rp-score")).to_have_text(["7.80", "7.00"])
    expect(reader.open("rated/1/answer/?model=good&test=t1").locator(".rp-result b")).to_have_text(
        "7.80 of 10"
    )


def test_bare_totals_say_that_they_were_reported_and_nothing_of_ties(folder, read):
    pages = [path.parent.relative_to(folder) for path in (folder / "totals").rglob("index.html")]
    assert [str(path) for path in pages if re.search(r"\btie|signific|interval", text_of(folder, path))] == []
    assert "These figures are reported totals." in text_of(folder, "totals/1/models/good")
    assert "reported totals" in (folder / "totals/badge.svg").read_text()
    page = read(folder).open("totals/1/versus/?a=bad&b=good")
    expect(page.locator("[data-part=summary] .rp-notice")).to_have_text(
        "The gap between good and bad is 30.00 points. Reported totals alone cannot tell how certain it is."
    )


def test_two_figures_are_never_subtracted_or_drawn_as_one_line(folder, read):
    for path in ("switched", "switched/2/changelog", "models/good"):
        assert not re.search(r"[+−]45?\.[05]0|[+−]450", text_of(folder, path))
    assert "Another figure ranks now." in text_of(folder, "models/good")
    assert "→ 5.0" not in text_of(folder, "models/good")
    assert len(document(folder, "switched/history").xpath("//figure")) == 2
    page = read(folder).open("switched/compare/?from=1&to=2")
    expect(page.get_by_text(f"These builds rank by different figures: Score and {LABEL}.")).to_be_visible()
    expect(page.locator(".rp-moves tbody tr").first.locator("td")).to_have_text(["1", "50.00", "5.00", "–"])


def test_a_cell_of_the_confusion_matrix_leads_to_its_answers(folder, read):
    page = read(folder).open("b/1/models/a/")
    rows = page.locator(".rp-confusion tbody tr")
    expect(rows.first.locator("th, td")).to_have_text(["cat", "1", "2", "0", "0", "33.3%"])
    expect(rows.last.locator("th, td")).to_have_text(["dog", "0", "0", "0", "1", "0.0%"])
    expect(page.get_by_text("1 answer that is private or withheld is left out.")).to_be_visible()
    assert serious_findings(page) == []
    rows.first.get_by_text("2", exact=True).click()
    expect(page.locator("#answers-table tbody td:first-child")).to_have_text(["t1", "t2"])
