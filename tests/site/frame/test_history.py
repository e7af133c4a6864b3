"""A board with many builds: what is reused, and the pages of archived builds."""

import shutil
from functools import wraps
from unittest.mock import patch

import pytest
from playwright.sync_api import expect

from rankpress.site import build_frames, render
from rankpress.site.theme import mkdocs_engine
from tests.site.reading import document, text_of

TESTS = [{"id": f"t{number:02}", "expected": "1", "category": "all"} for number in range(30)]


def answer(site, right):
    runs = {"m": {test["id"]: str(int(at < right)) for at, test in enumerate(TESTS)}}
    site.board(tests=TESTS, runs=runs, rule="number")


@pytest.fixture
def site(site, monkeypatch):
    """Of three builds the first is archived."""
    monkeypatch.setattr(render, "_RECENT_BUILDS", 2)
    for right in (3, 6):
        answer(site, right)
        site.record()
    answer(site, 9)
    site.run("build")
    return site


def test_a_new_build_renders_only_itself_and_the_one_that_it_archives(site):
    answer(site, 12)
    numbers, outputs = [], build_frames._build_outputs

    @wraps(outputs)  # its name is part of the cache's key
    def counted(data, given):
        numbers.append(given.board.latest.number)
        return outputs(data, given)

    with (
        patch.object(build_frames, "_build_outputs", counted),
        patch.object(mkdocs_engine, "build") as engine,
    ):
        site.run("build")
    assert (numbers, engine.called) == ([2, 4], False)
    assert "Go to the latest, build 4." in text_of(site.root / "site", "b/3/models/m")
    assert document(site.root / "site", "b/1/models/m").xpath("//li/a[@href='../../../4/models/m/']")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("content/errata/b/1.md", "Wrong."),
        ("content/notes/n.md", "---\ntitle: T\nboard: b\nbuild: 1\n---\nText."),
        ("content/models.yml", "m: {name: Renamed, organization: Example}"),
        (
            "mkdocs.yml",
            "site_name: Other\nsite_url: https://example.org/\ntheme: {name: material, language: de}",
        ),
        ("content/boards/b/withheld.yml", "- {model: m, test: t01, reason: Personal data.}"),
    ],
)
def test_an_edit_reaches_the_pages_of_earlier_builds(site, path, text):
    site.write(path, text)
    site.run("build")
    reused = site.files("site")
    shutil.rmtree(site.root / ".rankpress")
    site.run("build")
    assert site.files("site") == reused


def test_an_archived_build_shows_everything_once_its_script_has_run(site, read):
    reader = read(site.root / "site")
    assert "10.00" in text_of(site.root / "site", "b/1")
    page = reader.open("b/1/categories/all/")
    page.locator(".rp-scorecell a").get_by_text("10.00").click()
    expect(page.locator(".rp-pager [role=status]")).to_have_text("Rows 1 to 25 of 30")
    expect(page.locator("#answers")).to_be_in_viewport()
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".rp-long tbody tr")).to_have_count(5)
    expect(reader.open("b/1/coverage/").locator(".rp-long tbody tr")).to_have_count(25)
