"""Every output says what a build's caveats say."""

import csv
import json

import feedparser
import pytest
from playwright.sync_api import expect

from rankpress.api.sites import Site
from rankpress.pipeline.publishing import boards_of, draft_site
from rankpress.site.render import render_site
from tests.judge.test_calibration import labels
from tests.site.frame.test_downloads import rows_of, saved
from tests.site.judged_board import TESTS, judged_board
from tests.site.reading import dead_links, document, text_of
from tests.site.test_calibration_page import cells
from tests.suites.boards import board, right_on, suite, sums, two_boards
from tests.support import read_table

WITHDRAWN = "---\nwithdrawn: true\n---\nWrong references."


def outputs(site, name, number):
    """The texts that travel without their page, and the constant columns of each download."""
    folder = site.root / "site" / name / str(number)
    feed = feedparser.parse((site.root / "site/feed.xml").read_bytes())
    [entry] = [each for each in feed.entries if each.link.endswith(f"{name}/{number}/changelog/")]
    data = json.loads((folder / "ranking.json").read_bytes())
    shown = site.json("show", name, "--build", number)
    texts = {
        "badge": (folder / "badge.svg").read_text(),
        "citation": document(folder).find_class("rp-cited")[0].text_content(),
        "feed": entry.title,
        "show": site.run("show", name, "--build", number).out,
        "ranking.json": "; ".join(data["warnings"]),
        "show --json": "; ".join(shown["warnings"]),
    }
    with (folder / "ranking.csv").open() as file:
        rows = [next(csv.DictReader(file))]
    if (folder / "results.parquet").exists():
        names = "erratum", "judge", "warnings"
        rows.append(dict(zip(names, read_table(folder / "results.parquet", *names)[0], strict=True)))
    assert (data["judge"], data["erratum"], data["errata"]) == (
        shown["judge"],
        shown["erratum"],
        shown["errata"],
    )
    return texts | {f"download {at}": row["warnings"] for at, row in enumerate(rows)}, rows, data


def assert_all_say(site, name, number, wanted, erratum=None, judge=""):
    caveats = Site(site.root).board(name).build(number).caveats
    assert [label.worded() for label in caveats.labels()] == wanted
    texts, rows, data = outputs(site, name, number)
    assert [(where, label) for where, text in texts.items() for label in wanted if label not in text] == []
    assert {(row["erratum"] or None, row["judge"]) for row in rows} == {(erratum, judge)}
    assert data["erratum"] == erratum
    return data


@pytest.mark.parametrize(
    ("text", "kind", "own", "inherited"),
    [
        (WITHDRAWN, "withdrawn", "withdrawn", "rests on a withdrawn build"),
        ("Wrong references.", "correction", "with an erratum", "rests on a build with an erratum"),
    ],
)
def test_a_suite_carries_the_erratum_of_a_board(site, read, tmp_path, text, kind, own, inherited):
    two_boards(site)
    site.write("content/errata/maths/1.md", text)
    site.run("build")
    assert_all_say(site, "maths", 1, [own], kind)
    assert_all_say(site, "code", 1, [])
    data = assert_all_say(site, "all", 1, [inherited], kind)
    assert data["errata"] == [{"board": "maths", "build": 1, "erratum": kind}]
    assert "content/errata/maths/1.md" in site.run("show", "all").err
    assert (site.root / "site/feed.xml").read_text().count("Wrong references.") == 2
    for path in ("all/builds", "all/history", "models/a"):
        assert inherited in text_of(site.root / "site", path)
    path = saved(read(site.root / "site").open("all/"), "Download as CSV", tmp_path)
    assert (path.name, rows_of(path)[0]["warnings"]) == (f"all-1-{kind}-ranking.csv", inherited)


def test_an_old_build_does_not_send_readers_to_a_withdrawn_one(site, read):
    for right in (1, 2, 3):
        board(site, "b", 3, {"m": right})
        site.record()
    site.write("content/errata/b/3.md", WITHDRAWN)
    site.run("build")
    page = read(site.root / "site").open("b/1/models/m/")
    expect(page.get_by_role("note")).to_contain_text("The latest is build 3: withdrawn")
    page.get_by_role("link", name="Go to build 2.").click()
    page.wait_for_url("**/b/2/")
    expect(page.get_by_role("note").get_by_role("link")).to_have_count(0)


def test_a_judge_that_fails_on_one_rubric_is_never_called_checked(site, server):
    more = [
        {"id": name, "prompt": name, "rule": "judge", "rubric": name} for name in ("refusal", "injection")
    ]
    contrary = [label | {"correct": not label["correct"]} for label in labels(15, 15, test="refusal")]
    judged_board(site, server, [*TESTS, *more], given=labels(90, 90) + contrary)
    suite(site, ["b"])
    site.run("build")
    for name in ("b", "all"):
        judge = assert_all_say(site, name, 1, ["judge partly trusted"], judge="partly_trusted")["judge"]
        assert (judge["state"], judge["rubrics"]["refusal"]) == ("partly_trusted", "failed")
    assert cells(site, 1, "Over the builds")[0][2].startswith("Trusted on some rubrics Not counted: ")
    assert cells(site, 1, "Judges side by side")[0][1] == "Trusted on some rubrics"
    assert [(row[0], row[2]) for row in cells(site, 1, "By rubric")] == [
        ("default", "180"),
        ("injection", "0"),
        ("refusal", "30"),
    ]
    for path in ("all", "all/1/changelog"):
        assert "A judge is not trusted." in text_of(site.root / "site", path)
    for path in ("b/1/models/alpha", "b/1/versus", "b/compare", "b/1/changelog"):
        assert "The judge is not trusted on every rubric." in text_of(site.root / "site", path)
    assert dead_links(site.root / "site") == []


def test_an_unchecked_judge_and_recorded_scores_are_named_also_under_a_readers_weights(site, server, read):
    judged_board(site, server)
    runs = [{"model": model, "test": "t", "score": 0.5} for model in ("alpha", "beta", "gamma")]
    site.board("other", tests=[{"id": "t"}], runs=runs, rule="recorded", title="Other")
    site.write("content/models.yml", {"alpha": {"parameters": "1B"}, "gamma": {"parameters": "7B"}})
    suite(site, ["b", "other"])
    site.run("build")
    for name in ("b", "all"):
        assert_all_say(site, name, 1, ["unchecked judge"], judge="unchecked")
    assert "100% of the score recorded elsewhere" in text_of(site.root / "site", "models/alpha")
    reader = read(site.root / "site")
    page = reader.open("all/?weights=b:3,other:1")
    expect(page.locator("[data-share]")).to_have_text(["75.0%", "25.0%"])
    expect(page.get_by_text("The judge is unchecked.")).to_be_visible()
    expect(page.get_by_text("The scores rest on")).to_be_hidden()
    expect(page.locator("#charts + p")).to_be_visible()
    expect(page.locator("#charts + p")).to_contain_text("about the published ranking")

    page = reader.open("b/")
    expect(page.locator(".rp-ranking")).not_to_contain_text("unscored answers")
    expect(page.locator("[data-model=alpha] .rp-bar[title*='unscored answers'] s")).to_be_visible()
    page.get_by_role("link", name="1 anomaly").click()
    expect(page.locator("#faults")).to_be_in_viewport()
    assert "An anomaly is a verdict that cannot be used" in text_of(site.root / "site", "b/1/method")


def test_a_rubric_that_changes_with_the_trust_in_the_judge_says_why_it_has_no_effect(site, server, read):
    tests = [test | {"rubric": "own"} if test["id"] == "open" else test for test in TESTS]
    contrary = [label | {"correct": not label["correct"]} for label in labels(15, 15)]
    for version, given in ((1, contrary), (2, labels(15, 15))):
        rubric = {"criteria": f"Be strict, {version}.", "version": version, "changes": {version: "Reworded."}}
        site.board(rubrics={"own": rubric})
        judged_board(site, server, tests, given=given)
        site.run("build")
    card = read(site.root / "site").open("b/2/changelog/").locator(".rp-definition .rp-facts")
    expect(card).to_contain_text("Its effect cannot be told apart")


def test_a_draft_of_a_suite_is_marked_and_says_who_awaits_verdicts(site, server):
    judged_board(site, server)
    suite(site, ["b"])
    site.record()
    runs = site.root / "content/boards/b/runs/runs.jsonl"
    runs.write_text(runs.read_text().replace('"bad', '"new').replace('"nearly', '"new'))
    (scratch := site.root / "scratch").mkdir()
    folder = site.root / "preview"
    render_site(boards_of(draft_site(scratch / "drafts")), folder, scratch, drafts=["b", "all"])
    assert "Its score awaits verdicts." in text_of(folder, "all/2/changelog")
    assert "ranked on every board" not in text_of(folder, "all/2/changelog")
    assert "Draft." in text_of(folder, "")
    assert "draft" in (folder / "all/badge.svg").read_text()


@pytest.mark.parametrize("partial", [4, 1])
def test_whatever_names_a_leader_names_an_unranked_model_that_scores_higher(site, read, partial):
    runs = {"a": right_on(6, 10), "b": right_on(3, 10), "partial": right_on(partial, 4)}
    site.board(tests=sums(10, category="sums"), runs=runs, count="all")
    note = "{{ ranking(top=1) }}"
    site.write("content/notes/n.md", f"---\ntitle: T\nboard: b\nbuild: 1\n---\n{note}")
    site.run("build")
    folder, said = site.root / "site", "partial is unranked, but scores higher: 100.00."
    for path in ("", "b", "b/1/categories/sums", "notes/n"):
        assert (said in text_of(folder, path)) == (partial == 4), path
    assert ("an unranked model scores higher" in (folder / "b/badge.svg").read_text()) == (partial == 4)
    page = read(folder).open("b/1/models/partial/")
    page.get_by_role("link", name="6 counted tests not run").click()
    expect(page.locator("#missing-table tbody a")).to_have_text([f"t{at}" for at in range(4, 10)])


def test_a_suite_names_a_model_that_is_ahead_on_the_boards_that_it_has(site):
    two_boards(site)
    site.run("build")
    assert "partial is unranked, but scores higher on the boards" in text_of(site.root / "site", "all")
