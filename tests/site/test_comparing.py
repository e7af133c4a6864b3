"""A reader compares two builds in Chromium, and gets the figures of `rankpress diff`."""

import csv
import re
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from rankpress.model.changes import CAUSES
from rankpress.model.measures import SCORE
from rankpress.record.history import open_history
from rankpress.site.i18n.wording import Wording
from tests.site.reading import serious_findings
from tests.support import Site

HOSTILE = "<img src=x onerror=alert(1)>"


def runs(models, shift):
    for place, model in enumerate(models):
        for test in range(70):
            for repeat in (1, 2):
                right = (test * (place + 2) + repeat * (test % 3) + shift * (place == 0)) % 5 > 1
                output = ("yes" if test % 2 else "Well, yes.") if right else "no"
                yield {
                    "model": model,
                    "test": f"t{test:02}",
                    "repeat": repeat,
                    "output": output,
                    "latency_s": 1 + shift,
                }


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A rule changes; then answers, a weight, a reference and a question;

    In between, a model is away and a test has no rule.
    """
    site = Site(tmp_path_factory.mktemp("builds"))
    tests = [
        {"id": f"t{n:02}", "prompt": f"Ask {n}", "expected": "yes", "private": n == 4} for n in range(70)
    ]
    lenient = {
        "checks": [{"type": "text", "contained": 1}],
        "examples": [{"output": output, "expected": "a", "score": int(output == "a")} for output in "ab"],
    }
    with chdir(site.root):
        site.board(tests=tests, runs=list(runs(["a", HOSTILE, "away"], 0)), rule="text")
        site.record()
        tests[6]["rule"] = "none"
        site.board(
            tests=tests, runs=list(runs(["a", HOSTILE], 0)), rules={"lenient": lenient}, rule="lenient"
        )
        site.record()
        del tests[6]["rule"]
        tests[0]["weight"], tests[1]["expected"] = 3, "no"
        tests[8] |= {"prompt": "A new question", "expected": "no"}
        site.board(tests=tests, runs=list(runs(["a", HOSTILE, "away", "late"], 1)))
        site.write("content/errata/b/1.md", "---\nwithdrawn: true\n---\nThe rule was [too strict](/b/2/).")
        site.write("content/errata/b/3.md", "A weight is wrong.")
        site.record()
        site.run("note", "b")
        site.run("build")
    return site


def cells(page, rows):
    return page.locator(rows).evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )


def downloaded(page):
    with page.expect_download() as download:
        page.locator("#flips-table").get_by_role("button", name="Download as CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("a", "b"), [(1, 3), (3, 1), (2, 3)])
def test_the_browsers_figures_are_those_of_diff(made, read, a, b):
    with chdir(made.root):
        diff, words = made.json("diff", "b", a, b), Wording("en")
    page = read(made.root / "site").open(f"b/compare/?from={a}&to={b}")
    expect(page.locator("#flips-table [role=status]")).to_contain_text(f"of {len(diff['flips'])}")
    causes = [cause for cause in CAUSES if any(cause in model["causes"] for model in diff["models"])]

    def shown_causes(model):
        amounts = SCORE.rounded([*model["causes"].values()], model["after"] - model["before"])
        return dict(zip(model["causes"], amounts, strict=True))

    assert [row[2:] for row in cells(page, ".rp-moves tbody tr")] == [
        [
            words.score(model["before"]),
            words.score(model["after"]),
            words.points(
                None if None in (model["before"], model["after"]) else model["after"] - model["before"]
            ),
            *(
                words.points(shown_causes(model)[cause]) if cause in model["causes"] else ""
                for cause in causes
            ),
        ]
        for model in diff["models"]
    ]
    expect(page.locator(".rp-timeline li > div")).to_have_text(
        [" ".join(step["summary"]) for step in diff["steps"]]
    )
    assert {
        (row["model"], row["test"]): (
            float(row["before"]),
            float(row["after"]),
            re.findall(r"\w+", row["cause"]),
        )
        for row in downloaded(page)
    } == {
        (flip["model"], flip["test"]): (flip["before"], flip["after"], flip["causes"])
        for flip in diff["flips"]
    }


def test_from_a_changelog_to_a_comparison_to_the_old_answer(made, read):
    reader = read(made.root / "site")
    page = reader.open("b/3/changelog/")
    page.wait_for_load_state("networkidle")
    assert [url for url in reader.requests if "/data/" in url or "plotly" in url] == []
    first = cells(page, "#flips-table tbody tr")
    page.locator("#flips-table").get_by_role("button", name="Next").click()
    expect(page.locator("#flips-table [role=status]")).to_contain_text("Rows 26 to")
    page.locator("#flips-table").get_by_role("button", name="Previous").click()
    expect(page.locator("#flips-table [role=status]")).to_contain_text("Rows 1 to 25")
    assert cells(page, "#flips-table tbody tr") == first

    page.get_by_role("link", name="Compare two builds").click()
    expect(page.locator(".rp-timeline li")).to_have_count(1)
    expect(page.get_by_text("Build 1 has been withdrawn.")).to_be_hidden()
    page.locator("[name=from]").select_option("1")
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page).to_have_url(re.compile(r"b/compare/\?from=1&to=3$"))
    expect(page.get_by_text("Build 1 has been withdrawn.")).to_be_visible()
    expect(page.get_by_text("so their change has no causes: away.")).to_be_visible()
    page.locator(".rp-plot").first.scroll_into_view_if_needed()
    expect(page.locator(".rp-plot .ytick")).to_contain_text([HOSTILE])
    page.locator("#flips-table [name=q]").fill("t04")
    expect(page.locator("#flips-table tbody tr").first).to_contain_text("(private)")
    page.locator("#flips-table tbody td.rp-score a").first.click()
    expect(page).to_have_url(re.compile(r"b/1/answer/\?model=.*&test=t04"))
    expect(page.get_by_text("Build 1 has been withdrawn.")).to_be_visible()


def test_a_comparison_draws_the_changelogs_table_and_chart_and_has_no_flip_on_a_new_question(made, read):
    reader, drawn = read(made.root / "site"), []
    for path in ("b/3/changelog/", "b/compare/?from=2&to=3"):
        page = reader.open(path)
        page.locator(".rp-plot").scroll_into_view_if_needed()
        expect(page.locator(".rp-plot .ytick").first).to_be_attached()
        signs = page.locator(".rp-moves td").evaluate_all("all => all.map(one => one.className)")
        rows = [[" ".join(cell.split()) for cell in row] for row in cells(page, ".rp-moves tr")]
        drawn.append((rows, signs, page.locator(".rp-plot").evaluate("plot => plot.data")))
    assert drawn[0] == drawn[1]
    changelog = reader.open("b/3/changelog/?tests.change=replaced")
    expect(changelog.locator("#tests-table tbody tr")).to_have_text(
        [re.compile("t08.*Ask 8.*A new question")]
    )
    page = reader.open("b/compare/?from=1&to=3")
    expect(page.locator("#flips-table tbody tr").first).to_be_visible()
    assert "t08" not in {row["test"] for row in downloaded(page)}


def test_head_to_head_in_a_category_gives_that_categorys_verdict(site, read):
    tests = [{"id": f"{kind}{n}", "expected": "yes", "category": kind} for kind in "xy" for n in range(20)]
    runs = {
        model: {test["id"]: "yes" if test["category"] == strong else "no" for test in tests}
        for model, strong in (("a", "x"), ("b", "y"))
    }
    site.board(tests=tests, runs=runs, rule="text")
    site.run("build")
    reader = read(site.root / "site")
    for category, verdict in (
        ("", "a and b are statistically tied."),
        ("y", "In y: b is ahead of a. The gap of 100.00"),
    ):
        page = reader.open(f"b/1/versus/?a=a&b=b&category={category}")
        expect(page.locator("[data-part=summary] .rp-notice")).to_contain_text(verdict)


def test_an_address_without_builds_is_pinned_and_a_wrong_one_is_explained(made, read):
    reader = read(made.root / "site")
    expect(reader.open("b/compare/")).to_have_url(re.compile(r"\?from=2&to=3$"))
    expect(reader.open("b/compare/?from=1&to=9").get_by_text("This board has no such build.")).to_be_visible()


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_the_pages_pass_axe_and_fit_the_screen(made, read, width, scheme):
    reader = read(made.root / "site")
    page = reader.open("", viewport={"width": width, "height": 800}, color_scheme=scheme)
    for path in ("b/2/changelog/", "b/compare/?from=1&to=3", "b/history/", "notes/", "notes/b-build-3/"):
        page.goto(reader.root + path, wait_until="networkidle")
        page.evaluate("document.querySelector('.rp-citation')?.setAttribute('open', '')")
        assert serious_findings(page) == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path


def test_a_comparison_shows_the_notices_of_its_own_builds_and_every_cause_on_a_phone(made, read):
    reader = read(made.root / "site")
    page = reader.open("b/compare/?from=1&to=2", viewport={"width": 390, "height": 800})
    expect(page.get_by_text("Build 1 has been withdrawn.")).to_be_visible()
    expect(page.get_by_text("A weight is wrong.")).to_be_hidden()
    page.goto(f"{reader.root}b/compare/?from=1&to=3")
    expect(page.get_by_text("A weight is wrong.")).to_be_visible()
    causes = page.locator(".rp-moves tbody tr").filter(has_text=HOSTILE).locator(".rp-cause:visible")
    assert causes.count() >= 3
    assert all(0 < cause.bounding_box()["x"] + cause.bounding_box()["width"] <= 390 for cause in causes.all())
    page.goto(f"{reader.root}b/builds/")
    assert all(cell.bounding_box()["width"] > 300 for cell in page.locator("td.rp-sentences").all())


def test_head_to_head_counts_what_the_ranking_counts(site, read):
    answers = {f"t{n:02}": "yes" for n in range(40)}
    runs = {
        "a": answers | {"t00": "no", "t01": "no"},
        "b": dict(list(answers.items())[:-1]) | {"t02": "no", "t03": "no"},
    }
    site.board(tests=[{"id": test, "expected": "yes"} for test in answers], runs=runs, rule="text")
    site.run("build")
    (pair,) = open_history("b")[0].ranking.pairs
    page = read(site.root / "site").open("b/1/versus/?a=a&b=b")
    expect(page.locator(".rp-facts li:last-child b")).to_have_text([str(pair.wins), str(pair.losses)])
    assert (pair.wins, pair.losses) == (3, 2)


def test_a_suite_is_compared_by_the_figure_that_ranks_its_board(site, read):
    site.write("content/suites/all.yml", {"title": "All", "boards": ["b"]})
    for second in ("no", "yes"):
        runs = [
            {"model": "m", "test": "t", "repeat": n, "output": text} for n, text in ((1, "yes"), (2, second))
        ]
        site.board(
            tests=[{"id": "t", "expected": "yes"}],
            runs=runs,
            rule="text",
            metrics=["pass^2"],
            rank_by="pass^2",
        )
        site.record() if second == "no" else site.run("build")
    reader = read(site.root / "site")
    for board in ("b", "all"):
        page = reader.open(f"{board}/compare/")
        expect(page.locator(".rp-moves tbody td")).to_have_text(["1", "0.00", "100.00", "+100.00", "+100.00"])
