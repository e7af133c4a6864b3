"""Research notes, errata, the feed and citations."""

import re

import pytest
from lxml import etree

from tests.site.reading import dead_links, document, text_of

HOSTILE = '<img src=x onerror=alert(1)> {{ tests() }} *b* `c` [l](x) "q" }\\ 5% & _$\x01'
TESTS = [{"id": f"t{n}", "expected": "1", "category": "odd" if n % 2 else "even"} for n in range(4)]
ATOM = {"a": "http://www.w3.org/2005/Atom"}


def board(site, right, tests=TESTS, **settings):
    """`right` gives, for each model, how many of the first tests it gets right."""
    runs = {m: {f"t{n}": str(int(n < count)) for n in range(len(tests))} for m, count in right.items()}
    site.board(tests=tests, runs=runs, rule="number", **settings)


def note(site, body, name="n", **front):
    lines = "".join(
        f"{key}: {value}\n" for key, value in ({"title": "T", "board": "b", "build": 2} | front).items()
    )
    return site.write(f"content/notes/{name}.md", f"---\n{lines}---\n{body}")


@pytest.fixture
def two(site):
    """Build 1 is recorded, and build 2 is about to be."""
    board(site, {"a": 4, "z": 1})
    site.record()
    board(site, {"a": 2, "z": 3, "new": 0}, models={"a": {"name": "Model A"}})
    return site


def test_calls_give_the_figures_of_the_pinned_build(two):
    figures = {
        'score("a")': "50.00",
        "score('a', build=1)": "100.00",
        'score("z", category="even")': "100.00",
        'rank("a")': "2",
        'rank_range("a")': "1–3",
        'coverage("a")': "100.0%",
        'interval("a")': "15.0–85.0",
        'gap("a", "z")': "−25.00",
        'change("z")': "+50.00",
        'change("z", category="odd")': "+50.00",
        'change("z", cause="rule")': "0.00",
        'name("a")': "Model A",
        "tests": "4",
    }
    blocks = (
        "ranking(top=1)",
        'ranking("odd", models=["a", "new"])',
        'changes(models="a")',
        'changes(1, category="even")',
        'compare("a", "z")',
        'chart(category="odd")',
        'chart("categories")',
        "changes_chart()",
        "summary()",
    )
    note(two, "\n".join(f"{{{{ {call} }}}}" for call in (*figures, *blocks)))
    two.run("build")
    page = document(two.root / "site", "notes/n")
    assert [figure.text for figure in page.find_class("rp-figure")] == list(figures.values())
    assert [
        [cell.text_content().split()[-1] for cell in table.find_class("rp-model")]
        for table in page.xpath("//article//table")
    ] == [["z"], ["A", "new"], ["A"], ["z", "A", "new"], ["z", "A"]]
    assert len(page.find_class("rp-chart")) == 3
    assert not page.xpath("//p//div | //*[@data-embed]")
    for part in (
        "z and Model A are statistically tied.",
        "New on the board: new.",
        "Model A 1 → 2 ▼ 100.00 50.00",
    ):
        assert part in text_of(two.root / "site", "notes/n")
    assert dead_links(two.root / "site") == []


def test_a_comparison_in_a_category_has_that_categorys_verdict(site):
    tests = [{"id": f"t{n}", "expected": "1", "category": "first" if n < 20 else "last"} for n in range(40)]
    board(site, {"a": 40, "z": 20}, tests)
    for category in ("first", "last"):
        note(site, f'{{{{ compare("z", "a", category="{category}") }}}}', category, build=1)
    site.run("build")
    assert "a and z are statistically tied." in text_of(site.root / "site", "notes/first")
    assert "a is ahead of z. The gap of 100.00 points" in text_of(site.root / "site", "notes/last")


def test_calls_in_code_stay_text(two):
    call = '{{ score("nobody") }}'
    kept = [
        f"`{call}`",
        f"``a ` {call}``",
        f"```\n{call}\n```",
        f"~~~~\n```\n{call}\n~~~~",
        f"    {call}",
        f"\\{call}",
    ]
    live = [
        '`{{` isn\'t {{ score("a") }}',
        '- item\n\n    {{ score("a") }}',
        '!!! note\n    {{ score("a") }}',
    ]
    two.write("mkdocs.yml", {"site_name": "S", "markdown_extensions": ["admonition"]})
    note(two, "\n\nText.\n\n".join([*kept, *live, f"<!-- {call} -->", '[{{ score("a") }}](index.md)']))
    two.run("build")
    text = text_of(two.root / "site", "notes/n")
    assert (text.count(call), text.count("50.00")) == (len(kept), len(live) + 1)


def test_every_problem_is_reported_at_once_with_its_line(two):
    wrong = {
        '{{ score("nobody") }}': "has no model nobody",
        '{{ score("Model A") }}': "Use its id, a.",
        '{{ score("new", build=1) }}': "build 1 of b has no model new",
        '{{ ranking(category="od") }}': "Did you mean odd?",
        '{{ ranking(models=["a", "x", "y"]) }}': "no model x and no y",
        "{{ ranking(build=3) }}": "there is no build 3",
        "{{ changes(since=0) }}": "there is no build 0",
        "{{ rankng() }}": "Did you mean ranking?",
        "{{ ranking(colour=1) }}": "no argument colour",
        '{{ ranking(top="1") }}': "a whole number",
        "{{ score() }}": "arguments of score are wrong",
        '{{ cost("a") }}': "has no cost for a",
        '{{ chart("cost") }}': "have both a rank and a cost",
        "See {{ ranking() }}": "a line of its own",
        '[x]({{ score("a") }})': "cannot stand in an address",
        '{{ __import__("os").getcwd() }}': "this is not a valid call",
        '{{ score(open("x", "w")) }}': "not a string, a number or a list",
        "{{ " + "(" * 5000 + " }}": "this is not a valid call",
        '{{ score("a" ': "is not closed",
    }
    note(two, "\n\n".join(wrong))
    fronts = {
        "board": ("c", 3),
        "build": (3, 4),
        "date": ("soon", 5),
        "autors": ("me", 5),
        "title": ("''", 2),
    }
    for key, (value, _) in fronts.items():
        note(two, "Text.", key, **{key: value})
    for command in ("check", "build"):
        said = dict(re.findall(r"^content/notes/(\S+): (.*\n.*)", two.run(command, code=1).err, re.MULTILINE))
        for place, part in enumerate(wrong.values()):
            assert part in said.pop(f"n.md:{6 + 2 * place}")
        assert said.keys() == {f"{key}.md:{line}" for key, (_, line) in fronts.items()}
    assert not (two.root / "builds/b/2").exists()


def test_later_builds_move_no_figure_of_a_note_or_an_earlier_build(two):
    note(
        two,
        '{{ score("a") }}\n\n{{ ranking() }}\n\n{{ changes() }}\n\n{{ chart() }}\n\n{{ compare("a", "z") }}',
    )
    folder = two.root / "site"

    def figures():
        places = ("notes/n", "b/1", "b/2", "b/2/changelog", "b/2/models/a", "b/2/coverage")
        parts = "//*[@id='rp-content'] | //*[contains(@class, 'rp-embed') or @class='rp-figure']"
        return [etree.tostring(part) for path in places for part in document(folder, path).xpath(parts)]

    two.run("build")
    before, record = figures(), two.files("builds/b/1", "builds/b/2")
    board(two, {"a": 0, "z": 4}, models={"a": {"name": "Renamed"}})
    two.run("build")
    assert "method has changed" not in text_of(folder, "notes/n")
    board(two, {"a": 0, "z": 4}, tests=TESTS[:3])
    two.run("build")
    assert (figures(), two.files("builds/b/1", "builds/b/2")) == (before, record)
    [notice] = document(folder, "notes/n").xpath("//p[contains(., 'The method has changed since')]")
    assert notice.xpath("a/@href") == ["../../b/4/changelog/", "../../b/compare/?from=2&to=4"]


def test_a_drafted_note_builds_as_it_is_and_users_text_stays_text(site):
    site.write("mkdocs.yml", {"site_name": "S & T", "site_url": "https://example.org/x"})
    assert "has no build" in site.run("note", "b", code=1).err
    name = HOSTILE.replace("\x01", "")
    for count in (1, 3):
        board(site, {name: count, "z": 2}, title=HOSTILE)
        site.record()
        site.run("note", "b")
    drafts = site.files("content/notes")
    assert "b-build-2-2.md" in site.run("note", "b").out
    assert drafts.items() < site.files("content/notes").items()
    assert "warning" not in site.run("build").err
    folder = site.root / "site"
    text = text_of(folder, "notes/b-build-2")
    assert f"{name} went from 25.00 to 75.00, a change of +50.00 points." in text
    assert f"{name} rose from rank 2 to 1." in text
    assert r"title = {{\textless{}img" in text
    assert r"\textbraceright{}\textbackslash{} 5\% \& \_\$" in text
    assert "url = {https://example.org/x/notes/b-build-2/}" in text
    for path in ("notes", "notes/b-build-1", "notes/b-build-2", "b/2", "b/history", "b/compare"):
        assert not document(folder, path).xpath("//*[@onerror] | //article//em | //a[@href='x']")
    assert "<img" not in (folder / "search/search_index.json").read_text()
    feed = etree.parse(folder / "feed.xml")
    titles = feed.xpath("a:entry/a:title/text()", namespaces=ATOM)
    assert sorted(titles) == [f"{name}\ufffd, build {number}" for number in (1, 1, 2, 2, 2)]
    assert len(set(feed.xpath("//a:id/text()", namespaces=ATOM))) == 6
    assert "https://example.org/x/b/1/changelog/" in feed.xpath("//@href")
    assert dead_links(folder) == []


def test_an_erratum_is_on_every_page_of_its_build_and_leaves_the_record_alone(two):
    note(two, '{{ score("a", build=1) }}', "both")
    note(two, "Text.", "first", build=1)
    two.run("build")
    record, folder = two.files("builds"), two.root / "site"
    two.write("content/errata/b/1.md", "# Typo\nOne **reference** is off.")
    two.write(
        "content/errata/b/2.md",
        "---\nwithdrawn: true\ndate: 2099-01-02\n---\n"
        "Use [build 1](/b/1/), and see [why](../../notes/first.md).",
    )
    two.run("build")
    assert two.files("builds") == record
    first, second = "One reference is off.", "Build 2 has been withdrawn."
    expected = {
        "": [second],
        "b": [second],
        "notes/both": [first, second],
        "notes/first": [first],
        "notes": [],
    }
    for number, notice in enumerate((first, second), 1):
        expected |= {path.parent: [notice] for path in (folder / f"b/{number}").rglob("index.html")}
    for path, notices in expected.items():
        assert [each for each in (first, second) if each in text_of(folder, path)] == notices, path
    for path in ("b/builds", "b/history", "b/1/coverage", "notes"):
        assert {"erratum", "withdrawn"} <= {
            badge.text for badge in document(folder, path).find_class("rp-badge")
        }
    assert "Board, build 2 (withdrawn)" in text_of(folder, "b/2")
    assert "withdrawn" in (folder / "b/badge.svg").read_text()
    assert "content/errata/b/2.md" in two.run("show", "b").err
    assert "content/errata/b/1.md" in two.run("diff", "b", 1, 2, "--json").err
    assert dead_links(folder) == []


def test_an_erratum_that_readers_would_not_see_is_refused(two):
    wrong = {
        "b/3.md": ("Text.", "b/3.md: the board b has no build 3."),
        "c/1.md": ("Text.", "c/1.md: there is no board c."),
        "b/01.md": ("Text.", "b/01.md: this file's name does not say which build"),
        "1.md": ("Text.", "errata/1.md: this file's name does not say which build"),
        "b/1.md": ("---\nwithdraw: true\n---\n", "b/1.md:2: withdraw is not a known key here."),
        "b/2.md": ("See\n[this](/b/9/).", "b/2.md:2: the link to /b/9/ leads nowhere."),
    }
    for path, (text, _) in wrong.items():
        two.write(f"content/errata/{path}", text)
    said = two.run("check", code=1).err
    assert [problem for _, problem in wrong.values() if problem not in said] == []
