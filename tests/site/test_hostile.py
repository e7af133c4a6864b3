"""Answers, prompts, names and ids stay text: in pages, charts, search, downloads, file names and URLs."""

import csv
import json
from contextlib import chdir

import pytest
from lxml import etree
from playwright.sync_api import expect

from tests.site.reading import dead_links, document
from tests.support import Site, read_table

HTML = "</script></pre>\"'><img src=x onerror=alert(1)><b class=injected>x</b>"
NAMES = [
    HTML,
    "**bold** [link](x) {{ 7*7 }} {% raw %} {test} %{x}",
    "../../up/?a=1&b=2#c %41+",
    "=1+1",
    "Model",
    "model",
    "__proto__",
    "\U0001f600",  # after U+FF5A by code point, before it in UTF-16
    "\uff5a",
]
BOARD = "Board-1.0"
ROOT = f"{BOARD}/"


def answer(model, test):
    return f"\n  {model}\r\n\t{test} <!-- \x1b"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("hostile") / "it's [a] {site}*")
    tests = [{"id": name, "prompt": HTML + name, "expected": name, "category": name} for name in NAMES]
    runs = [
        {"model": model, "test": test, "output": answer(model, test), "latency_s": at + 1}
        for at, model in enumerate(NAMES)
        for test in NAMES
    ]
    rule = {
        "description": HTML,
        "checks": [{"type": "text"}],
        "examples": [
            {"output": HTML, "expected": HTML, "score": 1},
            {"output": "a", "expected": HTML, "score": 0},
        ],
    }
    site.root.mkdir()
    with chdir(site.root), pytest.MonkeyPatch.context() as patch:
        # One row to a chunk, so that the browser has to pick the right one.
        patch.setattr("rankpress.site.data.data_folder._ANSWER_BYTES", 1)
        site.write("mkdocs.yml", {"site_name": "Site", "site_url": "https://example.org/x"})
        site.board(BOARD, tests, runs, {"r": rule}, title=HTML, description=HTML, rule="r")
        site.run("build")
    return site.root / "site"


def test_no_page_holds_the_markup_and_no_file_takes_its_name_from_it(folder):
    paths = [path.relative_to(folder) for path in folder.rglob("*")]
    assert len({str(path).casefold() for path in paths}) == len(paths)
    assert len(list((folder / BOARD / "1/models").iterdir())) == len(NAMES)
    for path in folder.rglob("*.html"):
        assert "<b class=injected" not in path.read_text(encoding="utf-8"), path
    assert "<b class=injected" not in (folder / "search/search_index.json").read_text()
    assert document(folder, BOARD).findtext(".//title") == f"Ranking · {HTML} - Site"
    assert dead_links(folder) == []
    assert HTML[:30] in "".join(etree.parse(folder / BOARD / "badge.svg").getroot().itertext())
    assert f"https://example.org/x/{ROOT}1/rules/" in etree.parse(folder / "sitemap.xml").getroot().itertext()


def test_each_name_leads_to_its_own_answer_as_it_was_written(read, folder):
    reader = read(folder)
    page = reader.open(ROOT)
    for name in NAMES:
        page.goto(reader.root + ROOT)
        page.locator(".rp-ranking").get_by_role("link", name=name, exact=True).click()
        page.get_by_role("combobox", name="Category").select_option(name)
        expect(page.locator(".rp-long tbody tr")).to_have_count(1)
        page.locator(".rp-long").get_by_role("link", name=name, exact=True).click()
        assert page.locator(".rp-answer pre").text_content() == answer(name, name)
        assert page.locator(".injected").count() == 0


def test_charts_show_names_as_text(read, folder):
    page = read(folder).open(f"{ROOT}history/")
    page.locator(".rp-plot").first.scroll_into_view_if_needed()
    names = page.locator(".legendtext")
    expect(names).to_have_count(len(NAMES))
    shown = {(text[:12], text[-12:]) for text in names.all_text_contents()}  # a long name loses its middle
    assert shown == {(name[:12], name[-12:]) for name in NAMES}


def test_downloads_keep_names_and_hold_no_formula(read, folder):
    safe = {f"'{name}" if name.startswith("=") else name for name in NAMES}
    rows = csv.DictReader((folder / BOARD / "1/ranking.csv").read_text(encoding="utf-8").splitlines())
    assert {row["model"] for row in rows} == safe
    ranking = json.loads((folder / BOARD / "ranking.json").read_bytes())["ranking"]
    assert {row["name"] for row in ranking} == set(NAMES)
    parquet = folder / BOARD / "1/results.parquet"
    assert sorted(read_table(parquet, "model", "test")) == sorted((m, t) for m in NAMES for t in NAMES)
    page = read(folder).open(f"{ROOT}1/coverage/")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as CSV").click()
    rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    assert {row["test"] for row in rows} == safe


def test_no_folder_has_a_name_that_windows_keeps_for_a_device(site):
    tests = [{"id": "t", "expected": "x", "category": ["con", "lpt1"]}]
    site.board(tests=tests, runs={"aux": {"t": "x"}, "nul.1": {"t": "y"}}, rule="text")
    site.run("build")
    names = {path.name.partition(".")[0] for path in (site.root / "site").rglob("*")}
    assert names.isdisjoint({"con", "lpt1", "aux", "nul"})
    assert len(list(site.root.glob("site/b/1/models/*/index.html"))) == 2
    site.board("prn", tests=tests)
    assert "Windows cannot make a folder called prn" in site.run("check", code=1).err
