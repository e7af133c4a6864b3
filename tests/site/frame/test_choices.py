"""What a reader has chosen holds: while data loads, on the next page, and in a download."""

from contextlib import suppress

from playwright.sync_api import Error, expect

from rankpress.site.context import slug
from tests.site.frame.test_downloads import rows_of, saved
from tests.suites.boards import board, two_boards

MISTRAL = "mistral_7b_v0_3_größer"


def with_slow_data(reader, path):
    """The page, and a function that lets its data files arrive."""
    page, held = reader.open("b/builds/"), []
    page.route("**/data/*", lambda route: held.append(route))
    with page.expect_request("**/data/*"):
        page.goto(reader.root + path)

    def release():
        page.unroute_all(behavior="ignoreErrors")
        for route in held:
            with suppress(Error):  # it has gone on already
                route.continue_()

    return page, release


def test_a_choice_made_while_a_comparison_loads_stays(read, sums):
    page, release = with_slow_data(read(sums), "b/compare/?from=1&to=2")
    expect(page.locator("select[name=from]")).to_have_value("1")
    page.locator("select[name=to]").select_option("1")
    release()
    expect(page.locator(".rp-moves")).to_be_visible()
    expect(page.locator("select[name=to]")).to_have_value("1")


def test_a_table_that_loads_does_not_say_that_it_is_empty(site, read):
    for right in (1, 2):
        board(site, "b", 2, {"m": right})
        site.run("build")
    page, held = read(site.root / "site").open("b/builds/"), []
    first = iter([True])
    page.route("**/data/*", lambda route: route.continue_() if next(first, False) else held.append(route))
    page.get_by_role("link", name="Compare two builds").click()
    expect(page.locator("#flips-table [role=status]")).to_have_text("Loading …")
    page.unroute_all(behavior="ignoreErrors")


def test_head_to_head_names_both_models_before_its_data_comes(read, sums):
    page, release = with_slow_data(read(sums), f"b/2/versus/?a=gpt2&b={MISTRAL}")
    expect(page.locator("select[name=a]")).to_have_value("gpt2")
    expect(page.locator("select[name=b]")).to_have_value(MISTRAL)
    release()
    expect(page.locator("[data-part=summary]")).to_contain_text("is ahead of gpt2.")


def test_the_next_wrong_answer_keeps_the_category_and_the_order(read, sums):
    page = read(sums).open(f"b/2/models/{slug(MISTRAL)}/?answers.category=odd&answers.sort=-test")
    expect(page.locator("#answers-table [role=status]")).to_contain_text("of 40")
    page.get_by_role("link", name="sum-35").click()
    for test in ("sum-21", "sum-07"):
        page.get_by_role("button", name="Next wrong answer").click()
        expect(page.locator("h1")).to_contain_text(test)
    page.get_by_role("button", name="Next wrong answer").click()
    expect(page.get_by_text("No wrong answer follows")).to_be_visible()


def test_a_download_has_the_rows_that_match_and_says_whose_answers_they_are(read, sums, tmp_path):
    reader = read(sums)
    page = reader.open("b/2/?sort=model&model=t")
    page.get_by_role("searchbox", name="Find a model").fill("_")
    expect(page.get_by_text("1 of 3 models")).to_be_visible()
    path = saved(page, "Download as CSV", tmp_path)
    assert (path.name, [row["model"] for row in rows_of(path)]) == ("b-2-ranking-filtered.csv", [MISTRAL])
    assert len(rows_of(saved(page, "Ranking (CSV)", tmp_path))) == 3
    link = page.get_by_role("link", name="All results (Parquet)")
    assert link.evaluate("link => link.href") == f"{reader.root}b/2/results.parquet"
    answer = rows_of(saved(reader.open("b/2/models/gpt2/"), "Download as CSV", tmp_path))[1]
    assert (answer["model"], answer["extracted"]) == ("gpt2", "-5")


def test_a_score_in_an_old_build_of_a_suite_stays_in_that_build(site, read):
    two_boards(site)
    site.record()
    board(site, "code", 20, {"a": 20, "b": 20, "c": 4})
    site.run("build")
    page = read(site.root / "site").open("all/history/")
    page.get_by_role("link", name="70.00").click()
    expect(page.locator("tr[data-model=a] .rp-scorecell b")).to_have_text("70.00")
    page.get_by_role("link", name="50.0", exact=True).click()
    page.wait_for_url("**/code/1/models/a/")


def test_a_test_that_was_out_for_one_build_has_a_cause(site, read):
    test, other = {"id": "t", "expected": "1"}, {"id": "u", "expected": "1"}
    for tests, output in (
        ([test, other], "1"),
        ([test | {"rule": "none"}, other], "2"),
        ([test, other], "2"),
    ):
        site.board(tests=tests, runs={"m": {"t": output, "u": "1"}}, rule="number")
        site.run("build")
    assert [flip["causes"] for flip in site.json("diff", "b", 1, 3)["flips"]] == [["coverage"]]
    page = read(site.root / "site").open("b/compare/?from=1&to=3")
    expect(page.locator("#flips-table tbody td").last).to_have_text("Coverage")
