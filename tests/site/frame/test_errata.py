"""Tags and links in errata, notes and pages, and errata in the feed."""

import feedparser
import pytest

from rankpress.site.notes.scanning import with_tags_as_text
from rankpress.site.theme.config import Config
from tests.site.reading import dead_links, document, text_of


@pytest.fixture
def site(site):
    site.write("mkdocs.yml", {"site_name": "S", "site_url": "https://example.org/sub/"})
    site.board(tests=[{"id": "t", "expected": "1"}], runs={"m": {"t": "1"}}, rule="number")
    return site


def note(site, body):
    site.write("content/notes/n.md", f"---\ntitle: T\nboard: b\nbuild: 1\n---\n{body}")


@pytest.mark.parametrize(
    "text",
    [
        "The <title> is missing.",
        "<table> needs a row, and no </p>.",
        "<script>alert(1)</script> and <think>so</think>",
        '<!DOCTYPE html> <?xml version="1.0"?> <a/b> <!-- open',
        "[1]: <textarea> was wrong, {{ <style> }}",
    ],
)
def test_a_stray_tag_becomes_text(text):
    assert with_tags_as_text(text, Config({})) == text.replace("<", "&lt;")


@pytest.mark.parametrize(
    "text",
    [
        "`<title>` and\n\n```\n<title>\n```\n\n    <title>",
        'H<sub>2</sub>O<br><img src="a.png" alt=""> <!-- <title> -->',
        "<details>\n<summary>More</summary>\nText\n</details>",
        "<https://example.org> <me@example.org> ![a](<a b.png>) 1 < 2",
        '{{ score("<m>") }}',
    ],
)
def test_code_addresses_and_whole_elements_are_left_alone(text):
    assert with_tags_as_text(text, Config({}), in_note=True) == text


def test_a_tag_name_in_an_erratum_or_a_note_hides_nothing(site):
    site.write("content/errata/b/1.md", "The <title> check was wrong.")
    note(site, 'Without <code> or <textarea>, m has {{ score("m") }}.')
    site.run("build")
    folder = site.root / "site"
    for path in ("", "b/1", "notes/n"):
        assert "The <title> check was wrong." in text_of(folder, path)
        assert len(document(folder, path).xpath("//title")) == 1
    assert "Without <code> or <textarea>, m has 100.00." in text_of(folder, "notes/n")


DEAD = {
    "/b/1/covrage/": "leads nowhere.\n  Did you mean coverage?",
    "/b/1/models/n/": "leads nowhere",
    "/b/1/test/?id=u": "leads nowhere: build 1 has no test u",
    "/b/1/judge/nothing": "leads nowhere",
    "/bb/1/": "leads nowhere",
}


@pytest.mark.parametrize("command", ["check", "build"])
def test_a_misspelt_link_stops_an_erratum(site, command):
    site.write("content/errata/b/1.md", "\n".join(f"[x]({address})" for address in DEAD))
    said = site.run(command, code=1).err
    for line, (address, what) in enumerate(DEAD.items(), 1):
        assert f"content/errata/b/1.md:{line}: the link to {address} {what}" in said
    assert site.files("builds") == {}


@pytest.mark.parametrize("command", ["check", "build"])
def test_a_misspelt_link_in_a_note_is_a_warning(site, command):
    dead = DEAD | {"../../../elsewhere/": "leads out of the site", "/b/2/": "leads nowhere"}
    note(site, "\n".join(f"[x]({address})" for address in dead) + "\n`[x](/in/code/)`")
    said = site.run(command).err
    for line, (address, what) in enumerate(dead.items(), 6):
        assert f"content/notes/n.md:{line}: the link to {address} {what}" in said
    assert "/in/code/" not in said


def test_links_from_the_root_stay_under_the_sub_path(site):
    links = "[a](/) [b](/notes/n/) [c](/sub/b/1/rules) [d](/b/1/answer/?model=m&test=t) [e](/feed.xml)"
    site.write("content/errata/b/1.md", links)
    note(site, f"{links} [f](../../b/1/)")
    assert "warning" not in site.run("build").err
    assert dead_links(site.root / "site") == []


def test_a_mail_address_is_no_link_to_the_site(site):
    site.write("content/errata/b/1.md", "Write to <me@example.org>.")
    note(site, "Write to <me@example.org>, or see [all](/b/1/).")
    assert "warning" not in site.run("build").err
    for path in ("b/1", "notes/n"):
        assert "mailto:me@example.org" in document(site.root / "site", path).xpath("//a/@href")


def test_an_erratum_shows_in_the_feed_and_moves_its_entries(site):
    def entries():
        site.run("build")
        feed = feedparser.parse((site.root / "site/feed.xml").read_bytes())
        assert (feed.bozo, feed.version) == (False, "atom10")
        return sorted(feed.entries, key=lambda entry: entry.link)

    note(site, "Text.")
    before = entries()
    site.write("content/errata/b/1.md", "The <title> check is **wrong**.")
    corrected = entries()
    site.write("content/errata/b/1.md", "---\nwithdrawn: true\ndate: 2001-01-01\n---\nAll wrong.")
    withdrawn = entries()
    assert [entry.link for entry in before] == [
        f"https://example.org/sub/{path}/" for path in ("b/1/changelog", "notes/n")
    ]
    for old, middle, new in zip(before, corrected, withdrawn, strict=True):
        assert old.id == middle.id == new.id
        assert old.updated_parsed < middle.updated_parsed < new.updated_parsed
        assert middle.summary.startswith("Erratum on build 1. The <title> check is wrong.")
        assert new.summary.startswith("Build 1 has been withdrawn. All wrong.")
        assert "withdrawn" in new.title


def test_notes_errata_and_the_feed_take_a_suite(site):
    site.write("content/suites/all.yml", {"title": "Overall", "boards": ["b", "c"]})
    tests = [{"id": name, "expected": "1"} for name in "tu"]
    for second in "21":
        for board in "bc":
            runs = {"m": {"t": "1", "u": "1"}, "z": {"t": "2", "u": second}}
            site.board(board, tests=tests, runs=runs, rule="number")
        site.record()
    assert "content/notes/all-build-2.md" in site.run("note", "all").out
    calls = [
        'score("z")',
        'gap("m", "z")',
        'change("z")',
        "tests",
        'compare("m", "z")',
        "changes()",
        "summary()",
    ]
    body = "\n\n".join("{{ " + call + " }}" for call in calls)
    site.write("content/notes/n.md", f"---\ntitle: T\nboard: all\nbuild: 2\n---\n{body}")
    site.write("content/errata/all/2.md", "Wrong weights. See [build 1](/all/1/changelog/).")
    assert "warning" not in site.run("build").err
    folder = site.root / "site"
    assert "50.00 +50.00 +50.00 4" in text_of(folder, "notes/n")
    for path in ("", "all", "all/2", "notes/n"):
        assert "Wrong weights." in text_of(folder, path)
    titles = [entry.title for entry in feedparser.parse((folder / "feed.xml").read_bytes()).entries]
    assert {"Overall, build 1", "Overall, build 2 (with an erratum)"} < set(titles)
    assert '"boards.b","boards.c"' in (folder / "all/2/ranking.csv").read_text()
    assert dead_links(folder) == []
