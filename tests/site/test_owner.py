"""The owner's mkdocs.yml and Markdown."""

import os
import subprocess
from pathlib import Path
from unittest.mock import patch

import pytest
from playwright.sync_api import expect

from rankpress.site.i18n.wording import Wording
from rankpress.site.theme.assets import assets_folder, write_assets
from tests.site.reading import dead_links, document, text_of


@pytest.fixture
def site(site):
    site.board(tests=[{"id": "t", "expected": "1"}], runs={"m": {"t": "1"}}, rule="number")
    return site


def tabs(site, path=""):
    return [
        link.text_content().strip() for link in document(site.root / "site", path).find_class("md-tabs__link")
    ]


def test_without_settings_or_pages_there_is_a_home_page_with_every_board(site):
    site.board("empty", tests=[{"id": "t"}], title="No runs")
    site.run("build")
    home = text_of(site.root / "site")
    assert home.startswith("Leaderboard Models by boards")
    assert "100.0" in home
    assert tabs(site, "b/1/rules") == ["Home", "Board", "No runs"]
    assert dead_links(site.root / "site") == []


def test_the_owners_look_navigation_and_files_are_kept(site):
    site.write(
        "mkdocs.yml",
        """site_name: Mine
site_url: https://example.org/mine
repo_url: https://github.com/example/mine
theme:
  name: material
  logo: img/logo.svg
  custom_dir: overrides
  palette: {primary: teal}
  font: {text: Roboto}
extra_css: [css/own.css]
markdown_extensions:
  - toc: {permalink: true}
  - pymdownx.emoji:
      emoji_index: !!python/name:material.extensions.emoji.twemoji
nav:
  - Start: index.md
  - Results: b/
  - about.md
""",
    )
    site.write("overrides/main.html", '{% extends "base.html" %}{% block announce %}News{% endblock %}')
    site.write("content/index.md", "---\ndescription: Mine\n---\n# Welcome\n[Board](b/index.md)")
    site.write(
        "content/about.md", '# About\n![a](<img/a b.svg>) <img alt="" src="../img/raw.svg"> [gone](gone.md)'
    )
    site.write("content/css/own.css", "body { background: url('../img/back.svg') }")
    images = ["a b.svg", "back.svg", "logo.svg", "raw.svg"]
    for name in (*images, "unused.svg"):
        site.write(f"content/img/{name}", "<svg/>")
    said = site.run("build").err
    assert "mkdocs.yml:9: font is ignored" in said
    assert "content/about.md: this page contains a link 'gone.md'" in said
    assert sorted(path.name for path in (site.root / "site/img").iterdir()) == images
    assert [link for _, link in dead_links(site.root / "site")] == ["gone.md"]
    page = document(site.root / "site", "b/1/models/m")
    assert tabs(site, "b/1/models/m") == ["Start", "Results", "About"]
    assert page.body.get("data-md-color-primary") == "teal"
    assert page.xpath("//link[@rel='stylesheet']/@href")[-1] == "../../../../css/own.css"
    assert page.xpath("//link[@rel='canonical']/@href") == ["https://example.org/mine/b/1/models/m/"]
    assert page.find_class("md-banner")[0].text_content().strip() == "News"
    assert text_of(site.root / "site").startswith("Welcome")


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("site_name: A\ntheme:\n  name: material\n language: de\n", "mkdocs.yml:4: this is not valid YAML"),
        ("- a list\n", "mkdocs.yml:1: this file must hold settings"),
        ("site_name: A\ntheme: readthedocs\n", "mkdocs.yml:2: the pages need the theme material"),
        ("site_name: A\ntheme:\n  language: klingon\n", "mkdocs.yml:3: the theme has no"),
        ("site_name: A\nextra_css: own.css\n", "mkdocs.yml:2: extra_css cannot be 'own.css'"),
        ("site_name: A\nsite_url: example.org\n", "mkdocs.yml:2: site_url: The URL isn't valid"),
        ("site_name: A\n\nplugins: [nothing]\n", "mkdocs.yml:3: plugins:"),
        ("site_name: A\nnav: index.md\n", "mkdocs.yml:2: nav cannot be"),
    ],
)
def test_broken_settings_are_reported_with_their_line_and_nothing_is_recorded(site, settings, said):
    site.write("mkdocs.yml", settings)
    assert said in site.run("build", code=1).err
    assert site.files("builds", "site") == {}


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("boards/Assets/board.yml", "content/boards/Assets: the site uses the name Assets"),
        ("boards/notes/board.yml", "the site uses the name notes"),
        ("boards/B/board.yml", "differ only in letter case"),
        ("b.md", "content/b.md: this would be published under b/"),
        ("B/more.md", "content/B/more.md: this would be published under B/"),
    ],
)
def test_an_address_that_is_taken_is_refused_by_check(site, path, said):
    if (site.root / "content/BOARDS").exists() and path.startswith("boards/B/"):
        pytest.skip("this disk ignores letter case")
    if site.write(f"content/{path}", "title: Other").suffix == ".yml":
        site.board(path.split("/")[1], tests=[{"id": "t"}])
    assert said in site.run("check", code=1).err


def test_one_setting_renders_with_zensical(site, read):
    theme = {"name": "material", "language": "de", "custom_dir": "overrides"}
    site.write("mkdocs.yml", {"site_name": "Mine", "theme": theme, "extra": {"engine": "zensical"}})
    site.write("overrides/main.html", '{% extends "base.html" %}{% block announce %}News{% endblock %}')
    site.write("content/about.md", "# About us\n[gone](gone.md)")
    assert "content/about.md: a link is broken" in site.run("build").err
    folder = site.root / "site"
    assert "About us" in text_of(folder, "about")
    assert document(folder, "b/1").xpath("//meta[@name='generator']/@content")[0].startswith("zensical")
    assert [link for _, link in dead_links(folder) if "gone" not in link] == []
    page = read(folder).open("b/1/answer/?model=m&test=t")
    expect(page.locator(".md-banner")).to_have_text("News")
    expect(page.locator(".rp-answer").first).to_contain_text("1")
    page.locator(".md-search__button").click()
    page.keyboard.type("Board")
    expect(page.locator("a[href*='/b/1/models/m/']").last).to_be_visible()


@pytest.mark.parametrize("lost", ["index.html", "about/index.html"])
def test_zensical_runs_again_if_it_stops_before_the_last_page(site, lost):
    site.write("mkdocs.yml", {"site_name": "Mine", "extra": {"engine": "zensical"}})
    site.write("content/about.md", "# About us")
    run = subprocess.run

    def hasty(command, **options):
        done = run(command, **options)
        if "zensical" in command and "--clean" not in command:
            (Path(command[-1]).parent / "site" / lost).unlink(missing_ok=True)
        return done

    with patch("subprocess.run", hasty):
        site.run("build")
    assert (site.root / "site" / lost).is_file()


@pytest.mark.parametrize(
    ("front", "said"),
    [
        ("title: A\nhide: 3", "content/about.md:3: hide cannot be 3."),
        ("search: no", "content/about.md:2: search cannot be False."),
    ],
)
def test_front_matter_that_the_theme_cannot_take_is_reported(site, front, said):
    site.write("content/about.md", f"---\n{front}\n---\n# About")
    assert said in site.run("build", code=1).err


def test_many_boards_share_one_entry_of_the_navigation(site):
    for number in range(8):
        site.board(f"b{number}", tests=[{"id": "t"}], title=f"Board {number}")
    site.run("build")
    assert tabs(site, "b3/1") == ["Home", "All boards"]
    assert "Board 7" in text_of(site.root / "site", "boards")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_not_blamed_on_the_file_that_is_copied(tmp_path, monkeypatch):
    words = Wording("en")
    (folder := tmp_path / assets_folder(words)).mkdir(parents=True)
    (folder / "plotly.min.js").symlink_to("/dev/full")
    monkeypatch.setattr(Path, "mkdir", lambda path, **_: os.makedirs(path, exist_ok=True))  # noqa: PTH103
    with pytest.raises(OSError, match="No space left") as raised:
        write_assets(words, tmp_path)
    assert "plotly" not in str(raised.value)


def test_a_link_from_the_root_to_a_board_works_under_a_sub_path(site):
    site.board(tests=[{"id": "t", "expected": "1"}], runs={"m": {"t": "1"}}, rule="number")
    links = "[a](/b) [b](/b/1/coverage/?tests.q=t) [c](/b/1/method/#pairs) ![d](/b/badge.svg)"
    site.write("content/more/page.md", f'# Page\n\n{links} `<a href="/b/1/">`')
    site.run("build")
    assert dead_links(site.root / "site") == []
    assert '<a href="/b/1/">' in text_of(site.root / "site", "more/page")
