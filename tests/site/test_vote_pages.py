"""From a rating to its votes, and from a vote to its two answers."""

import gzip

import pytest
from playwright.sync_api import expect

from tests.site.reading import dead_links, published_text, serious_findings, text_of
from tests.votes.boards import LADDER, judged_board, vote_board, votes

HTML = "<b class=injected>x</b>"
TESTS = [{"id": "t", "prompt": "Write a poem."}, {"id": "u", "prompt": "Tell a joke."}]
RUNS = {
    model: {"t": f"A poem by {model}" + "!" * at, "u": f"A joke by {model}"} for at, model in enumerate("xyz")
}
ROWS = [vote | {"test": "tu"[n % 2], "by": "Voter Canary"} for n, vote in enumerate(LADDER)]


def test_a_rating_leads_to_its_votes_and_a_vote_to_both_answers(site, read):
    vote_board(site, ROWS + votes(("x", "y", "tie", 1), test="t", reason=HTML), tests=TESTS, runs=RUNS)
    site.run("build")
    page = read(site.root / "site").open("b/")
    page.locator("tr[data-model=x] .rp-scorecell a").click()
    expect(page.locator("#opponents-table tbody tr").first.locator("td")).to_contain_text(
        ["y", "8", "1", "4", "65.38"]
    )
    page.locator("#votes-table").get_by_role("link", name="Tie").click()
    expect(page.locator(".rp-answer pre")).to_have_text(["A poem by x", "A poem by y!"])
    expect(page.locator(".rp-votes li")).to_have_count(3)
    expect(page.locator(".rp-vote-reason")).to_have_text(HTML)
    page.get_by_role("link", name="All votes between these two").click()
    facts = page.locator("[data-module='votes/pair'] .rp-facts b")
    expect(facts).to_have_text(["8", "1", "4", "65.4%", "65.7%"])
    assert page.locator(".injected").count() == 0
    assert "82.4% the first answer wins (28 of 34)" in text_of(site.root / "site", "b")
    assert "29.4% the longer answer wins (5 of 17)" in text_of(site.root / "site", "b/1/votes")
    assert dead_links(site.root / "site") == []


def test_a_later_build_shows_its_own_votes(site, read):
    more = votes(("top", "x", "top", 2))
    for rows in (LADDER, LADDER[3:] + more):
        vote_board(site, rows)
        site.run("build")
    reader = read(site.root / "site")
    for build, won in ((1, "8"), (2, "5")):
        page = reader.open(f"b/{build}/versus/?a=x&b=y")
        expect(page.locator("#votes-table tr", has_text="Won").locator("td.rp-number")).to_have_text(won)
    assert "It has never lost" in text_of(site.root / "site", "b")
    assert "3 votes were removed" in text_of(site.root / "site", "b/2/changelog")
    page = reader.open("b/2/votes/")
    expect(page.locator(".rp-duels td:not(.rp-few) a")).to_have_text(["80", "67", "20", "33"])
    assert dead_links(site.root / "site") == []


def test_voters_private_tests_and_withheld_answers_are_not_published(site):
    tests = [*TESTS, {"id": "p", "prompt": "A private canary of some length.", "private": True}]
    secret = votes(("x", "y", "x", 1), test="p", reason="Canary one.") + votes(
        ("x", "z", "z", 1), test="u", reason="Canary two."
    )
    shown = votes(("x", "y", "x", 1), test="u", reason="Funnier than: A private canary of some length.")
    vote_board(site, ROWS + secret + shown, tests=tests, runs=RUNS | {"z": {"u": "Canary three."}})
    site.write("content/boards/b/withheld.yml", [{"model": "z", "test": "u", "reason": "Rude."}])
    query = "```query\nfrom votes where reason != ''\n```"
    site.write("content/notes/n.md", f"---\ntitle: N\ndate: 2026-01-01\nboard: b\nbuild: 1\n---\n{query}\n")
    site.run("build")
    vote_board(site, ROWS + shown, tests=TESTS)
    site.run("build")
    texts = published_text(site.root / "site")
    assert [name for name, text in texts.items() if "canary" in text.lower()] == []
    assert sum("Funnier than" in text for text in texts.values()) > 1


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_the_pages_of_a_judged_board_are_accessible_and_fit(site, server, read, width, scheme):
    judged_board(site, server, 5, metrics=["rating"], control="length")
    site.run("judge")
    site.run("build")
    assert "The judge is unchecked." in text_of(site.root / "site", "b")
    reader = read(site.root / "site")
    for path, ready in (
        ("votes/", ".rp-duels"),
        ("models/new/", "#votes-table td"),
        ("vote/?a=new&b=base&test=t0", ".rp-votes"),
    ):
        page = reader.open(f"b/1/{path}", viewport={"width": width, "height": 800}, color_scheme=scheme)
        expect(page.locator(ready).first).to_be_visible()
        assert serious_findings(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    expect(page.locator(".rp-vote-reason")).to_contain_text(
        ["new shown first: It is first.", "base shown first: It is second."]
    )
    assert dead_links(site.root / "site") == []


def test_a_reason_is_hidden_in_older_builds_once_its_test_is_added_as_private(site):
    vote_board(site, [*LADDER, *votes(("x", "y", "x", 1), test="p", reason="The canary sang.")])
    site.run("build")
    site.board(tests=[{"id": "p", "prompt": "Which bird sings in the mine?", "private": True}])
    site.run("build")
    data = [gzip.decompress(data) for name, data in site.files("site/b/data").items() if name.endswith(".gz")]
    assert any(b'{"p":1}' in each for each in data)
    assert not any(b"canary" in each for each in data)
