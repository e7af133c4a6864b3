"""Facets: from the tests' columns to the scores along them, and the order of numbers."""

from unittest.mock import patch

import pytest

from rankpress.content.tests import facet_text
from rankpress.model.facets import in_order, levels_of
from tests.site.reading import dead_links, document, serious_findings, text_of
from tests.support import shared


def grids(folder, path):
    tables = document(folder, path).find_class("rp-facets")
    return [[[cell.text_content() for cell in row] for row in table.iter("tr")] for table in tables]


@pytest.mark.parametrize(
    "values",
    [
        ["1000", "12706", "100500"],
        ["-5", "0.25", "0.5", "1e3", "other"],
        ["8k", "16k", "128k"],
        ["3.1", "3.9", "3.10"],
    ],
)
def test_numbers_are_ordered_as_numbers(values):
    assert in_order(sorted(values)) == values


def test_a_number_is_the_same_however_it_was_saved():
    saved = {
        "50.0": "50",
        "12,5": "12.5",
        "1,000,000": "1000000",
        "3.10": "3.10",
        "1.2.0": "1.2.0",
        "1,2,3": "1,2,3",
    }
    assert {text: facet_text(text) for text in saved} == saved
    with pytest.raises(ValueError, match="ambiguous"):
        facet_text("12,706")


def test_many_numbers_become_ranges():
    levels = levels_of({"n": str(n)} for n in range(100))["n"]
    assert (levels["7"].name, len({*levels.values()})) == ("5 – 9", 20)


def test_scores_are_split_by_facets_and_do_not_depend_on_them(site):
    site.write(
        "content/boards/b/tests/t.csv",
        "id,expected,Length,kind,weight,category,remark\n"
        "a,1,1000.0,x,3,1000,hush\nb,1,1000,y,1,100500,hush\nc,1,200,x,1,12706,hush\nd,1,,y,1,1000,hush\n",
    )
    runs = {"m": {"a": "1", "b": "0", "c": "1", "d": "0"}, "n": {"a": "0", "b": "1", "c": "0", "d": "0"}}
    site.board(runs=runs, rule="number")
    site.record()
    before = site.ranking()
    site.board(rule="number", facets=["length", "kind"])
    assert "The facets of the tests changed." in site.run("build").out
    assert site.ranking() == before
    assert list(site.json("show", "b")["categories"]) == ["1000", "12706", "100500"]
    folder = site.root / "site"
    length, kind, of_m, _ = grids(folder, "b")
    assert length == [["Model", "200", "1000"], ["m", "100.0", "75.0"], ["n", "0.0", "25.0"]]
    assert kind[1:] == [["m", "100.0", "0.0"], ["n", "0.0", "50.0"]]
    assert of_m[1:] == [["x", "100.0", "100.0"], ["y", "", "0.0"]]
    assert grids(folder, "b/2/models/n")[2][1:] == [["x", "0.0", "0.0"], ["y", "", "100.0"]]
    assert "1 counted test has no value" in text_of(folder, "b")
    assert (grids(folder, "b/1"), dead_links(folder)) == ([], [])
    assert site.json("query", "select sum(length) as n from tests") == [{"n": 2200}]
    assert b"hush" not in b"".join(site.files("builds").values())


@pytest.mark.parametrize(("cells", "here", "linked"), [(4_000, 5, []), (16, 4, ["e"]), (4, 3, ["d", "e"])])
def test_every_models_heat_map_is_below_the_ranking_or_a_click_away(site, cells, here, linked):
    tests = [{"id": f"{x}{y}", "expected": "1", "x": x, "y": y} for x in (1, 2) for y in (1, 2)]
    runs = {model: {test["id"]: "1" for test in tests} for model in "abcde"}
    site.board(tests=tests, runs=runs, rule="number", facets=["x", "y"])
    with patch("rankpress.site.pages.facets._MAP_CELLS", cells):
        site.run("build")
    page = document(site.root / "site", "b")
    assert len(page.find_class("rp-map")) == here
    assert page.xpath("//a[contains(@href, 'models/')][contains(@href, '#by-x-y')]/text()") == linked
    assert dead_links(site.root / "site") == []


def test_a_facet_is_worded_as_the_measure_that_ranks(site):
    runs = [{"model": "m", "test": test, "wer": wer} for test, wer in (("a", 4), ("b", 8), ("c", 30))]
    tests = [{"id": "a", "noise": 0}, {"id": "b", "noise": 0}, {"id": "c", "noise": 20}]
    measures = {"wer": {"title": "WER", "unit": "%", "better": "lower"}}
    site.board(tests=tests, runs=runs, measures=measures, rank_by="wer", facets="noise")
    site.write("content/notes/n.md", '---\nboard: b\nbuild: 1\n---\n# It has {{ score("m") }}')
    site.run("build")
    folder = site.root / "site"
    assert grids(folder, "b") == [[["Model", "0", "20"], ["m", "6.0", "30.0"]]]
    assert document(folder, "b").xpath("//table[contains(@class, 'rp-facets')]//td/@class") == [
        "rp-z9",
        "rp-z0",
    ]
    assert "WER (%, lower is better)" in text_of(folder, "b")
    assert "It has 14.00%" in text_of(folder, "notes/n")


def test_on_a_board_of_votes_the_facets_split_the_rating(site):
    site.board(tests=[{"id": f"t{n}", "size": n} for n in range(2)], rank_by="rating", facets="size")
    winners = {"t0": "mmmn", "t1": "mnnn"}
    votes = [{"model_a": "m", "model_b": "n", "winner": w, "test": t} for t in winners for w in winners[t]]
    site.write("content/boards/b/votes/v.jsonl", votes)
    site.run("build")
    # Three wins to one are a lead of 400 log10(3) = 191.
    assert grids(site.root / "site", "b")[0][1:] == [["m", "1095", "905"], ["n", "905", "1095"]]
    assert "?votes.facets.size=1#votes" in (site.root / "site/b/index.html").read_text()


@pytest.mark.parametrize(
    ("facet", "part"), [("lenght", "no test has a value"), ("expected", "a test's text")]
)
def test_a_wrong_facet_is_refused(site, facet, part):
    site.board(tests=[{"id": "a", "expected": "1"}], runs={"m": {"a": "1"}}, rule="number", facets=[facet])
    said = site.run("check", code=1).err
    assert "board.yml:3" in said
    assert part in said


def test_the_needle_in_a_haystack_gives_its_heat_map_from_init(site, read):
    site.run("init", ".", "--from", shared("lengths") / "claude-2.1.jsonl", "--scale", 1, 10)
    site.run("build")
    [name] = [path.name for path in (site.root / "builds").iterdir() if (path / "1").is_dir()]
    by_length, _, heat = grids(site.root / "site", name)
    published = {"1000": "10.0", "36118": "4.9", "106353": "4.6", "200000": "2.2"}
    assert published.items() < dict(zip(*by_length, strict=True)).items()
    assert (len(heat), len(heat[0])) == (1 + 35, 1 + 18)
    page = read(site.root / "site").open(f"{name}/")
    assert serious_findings(page) == []
    page.locator(".rp-map td a").first.click()
    page.get_by_text("Rows 1 to 2 of 2").wait_for()


def test_init_takes_no_grid_where_rows_have_tests_of_their_own(site):
    rows = [
        {"model": "m", "id": f"t{n}", "level": n % 2, "year": n % 3, "output": "1", "expected": "1"}
        for n in range(24)
    ]
    site.run("init", "new", "--from", site.write("runs.jsonl", rows))
    assert "facets" not in next(site.root.glob("new/content/boards/*/board.yml")).read_text()
