"""Query blocks in notes, their limits, and what else a note can hold beside the ranking."""

import csv
import re
from unittest.mock import patch
from urllib.parse import urljoin

import pytest
from PIL import Image

from rankpress.site.notes import queries
from tests.site.reading import dead_links, document, published_text, serious_findings, text_of
from tests.site.test_notes import HOSTILE, board, note

TESTS = [{"id": f"t{n}", "prompt": f"Question {n}?", "expected": "1", "size": 10**n} for n in range(4)]
BY_SIZE = "select model, size, effective from results join tests using (board, build, test) where build = 2"


def query(sql, options=""):
    return f"```query {options}\n{sql}\n```\n\n"


def tables(site, path="notes/n"):
    found = document(site.root / "site", path).xpath("//*[@class='rp-rows']//tbody")
    return [[[cell.text_content() for cell in row] for row in table] for table in found]


def said(site, path="notes/n"):
    return [each.text for each in document(site.root / "site", path).find_class("rp-figure")]


@pytest.fixture
def two(site):
    """Build 1 is recorded, and build 2 is about to be."""
    board(site, {"a": 4, "z": 1}, TESTS, facets=["size"])
    site.record()
    board(site, {"a": 2, "z": 3}, TESTS, facets=["size"], models={"a": {"name": "Model A"}})
    return site


def test_a_query_gives_a_table_values_links_and_a_download(two):
    note(
        two,
        '{{ value("means", "mean", model="z", build=1) }} {{ value("means", "model", mean=0.5) }}\n'
        '{{ value("one", "size") }} {{ ref("means") }} {{ ref("lines") }} {{ ref("own") }}\n\n'
        + query("select build, model, avg(effective) mean from results group by all", "name=means caption=A")
        + query("select model, test, size from results r join tests t using (board, build, test)\n"
                "where t.build = 1 and model = 'z' and effective = 1", "name=one")
        + query(BY_SIZE, 'chart=line x=size y=effective color=model name=lines caption="{{ tests }} tests"')
        + "!!! note\n    ~~~query\n    select 1 / 3 a, 1e-9 b, 2027 c, null d, [1, 2] e\n    ~~~\n\n"
        + "````\n" + query("not sql") + "````\n\n"
        + '| a |\n|---|\n| 1 |\n\n{{ caption("Mine.", name="own") }}\n',
    )  # fmt: skip
    two.run("build")
    folder = two.root / "site"
    means, one, lines, numbers = tables(two)
    assert means == [["1", "a", "1.00"], ["1", "z", "0.25"], ["2", "Model A", "0.50"], ["2", "z", "0.75"]]
    assert (one, len(lines)) == ([["z", "t0", "1"]], 8)
    assert numbers == [["0.3333", "0.000000001000", "2027", "–", "1, 2"]]
    assert said(two) == ["0.25", "Model A", "1", "Table 1", "Figure 1", "Table 2"]
    page = document(folder, "notes/n")
    assert page.xpath("//a[@class='rp-figure'][.='1']/@href") == ["../../b/1/answer/?model=z&test=t0"]
    for part in ("Figure 1. 4 tests Board, build 2", "Table 1. A Board, builds 1–2", "not sql"):
        assert part in text_of(folder, "notes/n")
    rows = csv.DictReader(
        (folder / "notes/n" / page.xpath("//a[@download]/@href")[0]).read_text().splitlines()
    )
    assert [(row["model"], row["mean"]) for row in rows] == [
        ("a", "1.0"),
        ("z", "0.25"),
        ("a", "0.5"),
        ("z", "0.75"),
    ]
    assert dead_links(folder) == []


def test_a_query_sees_only_what_its_note_pins_and_runs_once(two):
    two.board("m", TESTS, {"a": {"t0": "1"}}, rule="number")
    sql = "select board, build, latest from builds"
    note(two, query(sql) + '{{ score("a", board="m") }}', build=1, also="{m: 1}")
    note(two, query(sql), "alone")
    two.run("build")
    before = tables(two), tables(two, "notes/alone"), said(two)
    assert before == (
        [[["b", "1", "true"], ["m", "1", "true"]]],
        [[["b", "1", "false"], ["b", "2", "true"]]],
        ["100.00"],
    )
    board(two, {"a": 0, "z": 0}, TESTS)
    two.board("m", runs={"a": {"t0": "0"}})
    two.write("content/errata/m/1.md", "---\nwithdrawn: true\n---\n")
    with patch.object(queries, "_ask", side_effect=AssertionError("ran again")):
        two.run("build")
    assert (tables(two), tables(two, "notes/alone"), said(two)) == before
    assert "Board, build 1: Build 1 has been withdrawn." in text_of(two.root / "site", "notes/n")
    assert "withdrawn" not in text_of(two.root / "site", "notes/alone")


@pytest.mark.parametrize(
    ("rest", "count"),
    [
        ("results where build = 1 or build = 2", 16),
        ("results where build in (2) and board = 'b'", 8),
        ("results where not build = 1", 8),
        ("results a join results b using (model, test) where a.build = 2", 16),
        ("results a left join tests b on a.test = b.test and b.build = 1 where a.build = 2", 8),
        ("results a anti join results b on a.test = b.test and b.build < a.build where build = 2", 0),
        ("(select build + 1 as build from results) where build = 2", 8),
        ("builds b where exists (from results r where r.build = 1 and b.build = 2)", 1),
        ("builds b, (from results where b.build = 2)", 16),
    ],
)
def test_leaving_builds_unread_changes_no_result(two, rest, count):
    note(two, query(f"select count(*) from {rest}"))
    two.run("build")
    assert tables(two) == [[[str(count)]]]
    assert list(two.json("query", f"select count(*) from {rest}")[0].values()) == [count]


def test_what_a_query_must_not_do_is_refused_with_its_line(two):
    """Each with the line of the fault, counted from the fence."""
    two.write("own.csv", "a\n1\n")
    wrong = [
        ("select 1\nfrom from", "", 2, "not valid SQL"),
        ("select 1,\n  nothing from results", "", 2, '"nothing" not found'),
        ("from result", "", 1, "Did you mean results?"),
        ("from stored_tests", "", 1, "there is no view"),
        ("from 'own.csv'", "", 1, "cannot read the file own.csv"),
        ("select 'ä'\nfrom read_text('own.csv')", "", 2, "cannot use read_text"),
        ("from query('select 1')", "", 1, "cannot use query"),
        ("copy (select 1) to 'out.csv'", "", 0, "exactly one SELECT"),
        ("select 1; select 2", "", 0, "exactly one SELECT"),
        ("", "", 0, "exactly one SELECT"),
        *((f"select {clock}", "", 1, "the clock") for clock in ("now()", "CURRENT_DATE", "localtimestamp")),
        ("select age(date) from builds", "", 1, "the clock"),
        ("from results order by random()", "", 1, "chance"),
        ("from results using sample 3", "", 1, "chance"),
        ("from (show all tables)", "", 1, "state of the database"),
        ("select version()", "", 1, "state of the database"),
        ("from results where build = 3", "", 0, "sees b up to build 2"),
        ("from range(10001)", "", 0, "limit of 10,000 rows"),
        ("select repeat('x', 6000000)", "", 0, "characters in its result"),
        ("select len(range(2000000000))", "", 0, "memory"),
        ("select 1 as a, 2 as a", "", 0, "two columns are called a"),
        (BY_SIZE, "chart=pie", 0, "chart cannot be pie"),
        (BY_SIZE, "colour=model", 0, "Did you mean color?"),
        (BY_SIZE, 'caption="open', 0, "is not closed"),
        (BY_SIZE, "x=size", 0, "option of charts"),
        (BY_SIZE, "chart=bar x=sise y=effective", 0, "Did you mean size?"),
        (BY_SIZE, "chart=bar x=size", 0, "needs the option y"),
        (BY_SIZE, "chart=line x=size y=effective", 0, "several rows have the same size"),
        (BY_SIZE, "chart=scatter x=size y=effective log=y", 0, "above 0"),
    ]
    calls = {
        'value("q", "effective", model="a")': "4 match",
        'value("q", "effective", model="x")': "0 match",
        'value("p", "effective")': "no block of this note has the name p",
        'ref("q")': "has no number",
        'score("a", board="m")': "pins no build of m",
        'answer("a", "t9")': "has no test t9",
        'ranking(columns=["cost"])': "has no column cost",
    }
    expected = {}
    for at, (sql, options, below, part) in enumerate(wrong):
        note(two, query(sql, options), f"q{at}")
        expected[f"q{at}.md:{6 + below}"] = part
    for at, (call, part) in enumerate(calls.items()):
        note(two, f"{{{{ {call} }}}}\n\n" + query(BY_SIZE, "name=q"), f"c{at}")
        expected[f"c{at}.md:6"] = part
    note(two, "```query\nselect 1\n", "open")
    expected["open.md:6"] = "is not closed"
    found = dict(re.findall(r"^content/notes/(\S+): (.*\n.*)", two.run("check", code=1).err, re.MULTILINE))
    assert {
        place: part if part in found.get(place, "") else found.get(place) for place, part in expected.items()
    } == expected
    assert found.keys() == expected.keys()
    assert not (two.root / "out.csv").exists()


def test_a_note_on_a_suite_must_pin_the_boards_whose_answers_it_counts(two):
    two.board("m", TESTS, {"a": {"t0": "1"}}, rule="number")
    two.write("content/suites/all.yml", {"title": "All", "boards": ["b", "m"]})
    front, count = "---\ntitle: T\nboard: all\nbuild: 1\n{}---\n", query("select count(*) from results")
    two.write("content/notes/n.md", front.format("") + count)
    assert "Pin another board under also" in two.run("check", code=1).err
    two.write("content/notes/n.md", front.format("also: {m: 1}\n") + count)
    two.run("build")
    assert tables(two) == [[["1"]]]


def test_the_sandbox_by_itself_opens_no_file_and_stops_in_time(site):
    own = site.write("own.csv", "a\n1\n")
    with pytest.raises(queries.CallError, match="disabled by configuration"):
        queries._ask(f"from read_csv('{own}')", {}, False)
    with patch.object(queries, "_SECONDS", 0.3), pytest.raises(queries.CallError, match=r"of 0\.3 seconds"):
        queries._ask("select max(hash(range)) from range(1000000000000)", {}, False)


def test_queries_and_quotes_hold_only_published_text(site):
    secrets = (
        "What is the code word of the vault?",
        "The code word is periwinkle, I think.",
        "A withheld reply, at length.",
    )
    tests = [{"id": "p", "prompt": secrets[0], "expected": "periwinkle", "private": True}, *TESTS[:2]]
    labels = [{"test": "p", "output": secrets[1], "correct": True, "by": "x", "kind": "model"}]
    site.board(
        tests=tests, runs={"a": {"p": secrets[1], "t0": secrets[2], "t1": "1"}}, rule="text", labels=labels
    )
    site.write("content/boards/b/withheld.yml", [{"model": "a", "test": "t0", "reason": "Rude."}])
    views = "".join(query(f"from {view}") for view in queries.VIEWS)
    quotes = '{{ answer("a", "p") }}\n\n{{ answer("a", "t0") }}\n\n{{ answer("a", "t1") }}\n\n{{ test("p") }}'
    note(site, query("select test, hidden, length(output), effective from results") + views + quotes, build=1)
    site.run("build")
    assert tables(site)[0] == [
        ["p", "private", "–", "0"],
        ["t0", "withheld", "–", "0"],
        ["t1", "–", "1", "1"],
    ]
    everything = "\n".join(published_text(site.root / "site").values())
    assert [text for text in (*secrets, "periwinkle") if text in everything] == []
    quoted = document(site.root / "site", "notes/n").find_class("rp-quote")[2].iter("dd")
    assert [each.text_content().split()[0] for each in quoted] == ["Question", "1", "1", "Right"]
    # Cut off in the table, but whole in the download.
    note(site, query(f"select repeat('x ', 300) || reverse('{secrets[0][::-1]}')"), build=1)
    assert ".csv" in site.run("build", code=1).err


@pytest.mark.parametrize(("withheld", "shown"), ["az", "za"])
def test_models_with_the_same_verdicts_are_redacted_each_on_its_own(site, withheld, shown):
    site.board(tests=TESTS[:1], runs={m: {"t0": "One"} for m in "az"}, rule="judge", judge={"model": "j"})
    rows = [{"model": model, "test": "t0", "label": "yes", "reason": "Fine."} for model in "az"]
    site.run("import", "verdicts", site.write("v.jsonl", rows), "--board", "b", "--judge", "j")
    site.write("content/boards/b/withheld.yml", [{"model": withheld, "test": "t0", "reason": "Rude."}])
    judged = query("select model from verdicts where reason = 'Fine.'")
    note(site, judged + query("select model from results"), build=1)
    site.run("build")
    assert tables(site) == [[[shown]], [["a"], ["z"]]]


def test_a_query_shows_a_conversation_as_the_pages_do(site):
    """These secrets are too short for the last check. They are known by the question before them."""
    tests = [{"id": "p", "prompt": "Code of Zyx?", "expected": "Plugh", "private": True}, *TESTS[:3]]
    earlier = {"t1": ("Code of Zyx?", "Xyzzy"), "t2": ("Question 0?", "555 0142")}
    runs = [
        {"model": "a", "test": "p", "output": "Xyzzy"},
        {"model": "a", "test": "t0", "output": "555 0142"},
    ]
    for test, said in earlier.items():
        turns = zip(["user", "assistant"] * 2, [*said, "And then?", "1"], strict=True)
        runs.append({"model": "a", "test": test, "messages": [{"role": r, "content": c} for r, c in turns]})
    site.board(tests=tests, runs=runs, rule="text")
    site.write("content/boards/b/withheld.yml", [{"model": "a", "test": "t0", "reason": "Personal."}])
    note(site, query("select messages from results"), build=1)
    site.run("build")
    everything = "\n".join(published_text(site.root / "site").values())
    assert [text for text in ("Zyx", "Xyzzy", "555 0142") if text in everything] == []
    assert "And then?" in tables(site)[0][3][0]


def test_a_row_leads_to_the_build_that_the_query_names(two):
    sql = "select distinct model, test, size * 12 from results r join tests using (test) where r.build = 1"
    note(two, query(sql))
    two.run("build")
    links = document(two.root / "site", "notes/n").xpath("//*[@class='rp-rows']//a/@href")
    assert links[0] == "../../b/1/answer/?model=a&test=t0"
    assert [row[2] for row in tables(two)[0][:4]] == ["12", "120", "1,200", "12,000"]


@pytest.mark.parametrize(
    ("settings", "run", "shown"),
    [
        ({"rule": "recorded", "reported": True}, {"score": 0.5}, "Reported Score 50.00"),
        ({"measures": {"w": {"title": "WER", "unit": "%"}}, "rank_by": "w"}, {"w": 3}, "Measured WER 3.00%"),
    ],
)
def test_a_quote_gives_totals_and_measures_as_they_are(site, settings, run, shown):
    site.board(tests=TESTS[:1], runs=[{"model": "a", "test": "t0", **run}], **settings)
    note(site, '{{ answer("a", "t0") }}\n\n{{ test("t0") }}', build=1)
    site.run("build")
    assert text_of(site.root / "site", "notes/n").count(shown) == 2


def test_a_quote_shows_a_public_tests_pictures(site):
    tests = [
        {"id": name, "prompt": f"What is in {name}?", "expected": "1", "images": [f"{name}.gif"], **more}
        for name, more in {"open": {}, "shut": {"private": True}}.items()
    ]
    folder = site.board(tests=tests, runs={"a": {"open": "1", "shut": "1"}}, rule="text", pictures=True)
    for name, width in (("open", 2), ("shut", 3)):
        Image.new("RGB", (width, 1)).save(folder / f"{name}.gif")
    note(site, '{{ answer("a", "open") }}\n\n{{ test("shut") }}', build=1)
    site.run("build")
    [shown] = document(site.root / "site", "notes/n").xpath("//article//img/@src")
    assert (site.root / "site/notes/n" / shown).read_bytes() == (folder / "open.gif").read_bytes()


def test_an_answer_that_is_withheld_later_leaves_a_kept_result(site):
    site.board(tests=TESTS[:1], runs={"old": {"t0": "rude"}, "a": {"t0": "1"}}, rule="text")
    site.record()
    site.board(runs={"a": {"t0": "1"}})
    note(site, query("select output from results where model = 'old'"))
    site.run("build")
    assert tables(site) == [[["rude"]]]
    site.write("content/boards/b/withheld.yml", [{"model": "old", "test": "t0", "reason": "Impolite."}])
    site.run("build")
    assert tables(site) == [[["–"]]]


def test_markdown_of_notes(two):
    two.write(
        "mkdocs.yml",
        {"site_name": "S", "site_url": "https://example.org/x/", "markdown_extensions": ["abbr"]},
    )
    formulas = {
        "$a_1 * b_2 < c *d$": r"\(a_1 * b_2 < c *d\)",
        r"\(x^{{2}}\)": r"\(x^{{2}}\)",
        "$$\nn = {{ tests() }}\n$$": r"\[n = \text{4}\]",
    }
    texts = "$5 and $6", "$5-$10", "$5 or about 6$", "<s>hi</s>", "$HOME/$USER"
    body = [
        *formulas,
        *texts,
        "`$x$` \\$y$ \\[1\\] ${{ tests() }}/${{ tests() }}",
        "A[^1]",
        "[^1]: Foot.",
        "!!! tip\n    In.",
    ]
    heading = '# `o1` *scores* {{ score("a") }} on <think>\n\n'
    note(two, heading + "\n\n".join(body), title="''", summary='Best {{ name("z") }}', authors="[A B, C D]")
    two.run("build")
    folder, title = two.root / "site", "o1 scores 50.00 on <think>"
    page, text = document(folder, "notes/n"), text_of(folder, "notes/n")
    assert [each.text for each in page.find_class("arithmatex")] == list(formulas.values())
    assert [part for part in (*texts, "$x$ $y$ [1] $4/$4") if part not in text] == []
    assert page.find_class("admonition")
    assert text.index("Foot.") < text.index("Cite this note")
    tags = [(each.get("name") or each.get("property"), each.get("content")) for each in page.xpath("//meta")]
    assert {
        ("og:title", title),
        ("og:description", "Best z"),
        ("og:url", "https://example.org/x/notes/n/"),
        ("citation_title", title),
        ("citation_author", "A B"),
        ("citation_author", "C D"),
    } <= set(tags)
    assert title in text_of(folder, "notes")
    assert "o1 scores 50.00 on &lt;think&gt;" in (folder / "feed.xml").read_text()


def test_zensical_finds_no_fault_in_a_reference_to_a_figure(two):
    two.write("mkdocs.yml", {"site_name": "S", "extra": {"engine": "zensical"}})
    note(two, '{{ ref("q") }} {{ value("q", "n") }}\n\n' + query("select 1 n", "name=q caption=One"))
    assert "broken" not in two.run("build").err
    links = document(two.root / "site", "notes/n").xpath("//a[@class='rp-figure']/@href")
    assert [urljoin("/notes/n/", link) for link in links] == ["/notes/n/#figure-q"] * 2


def test_a_ranking_takes_columns_and_a_draft_takes_names_from_models_yml(two):
    two.write("content/models.yml", {"z": {"name": "Zed"}})
    note(two, '{{ ranking(columns=["model", "coverage", "failure_rate"]) }}\n\n{{ compare("a", "z") }}')
    two.run("build")
    assert "Coverage of tests Failures of runs" in text_of(two.root / "site", "notes/n")
    assert "p = 1.00. Tests on which" in text_of(two.root / "site", "notes/n")
    two.run("note", "b")
    assert "Zed rose" in (two.root / "content/notes/b-build-2.md").read_text()


def test_a_reader_sorts_downloads_and_follows_a_chart(two, read):
    hostile = "=" + HOSTILE.replace("\x01", "")
    rows = f"select test, model, size, '{hostile}' as \"<b>x</b>\", 0.1 as e from results"
    rows += " join tests using (board, build, test) where build = 2 and model = 'z'"
    charts = (
        'chart=scatter x=size y=size color="<b>x</b>" error=e',
        "chart=bar x=size y=test",
        'chart=heatmap x=test y="<b>x</b>" color=size',
        "chart=line x=test y=size low=e high=size",
    )
    note(two, "$x^2$\n\n" + query(rows) + "".join(query(rows, each) for each in charts))
    two.run("build")
    reader = read(two.root / "site")
    page = reader.open("notes/n/", viewport={"width": 380, "height": 800}, color_scheme="dark")
    page.wait_for_function("document.querySelectorAll('.rp-plot .cartesianlayer').length == 4")
    page.locator(".katex").wait_for()
    assert "<img src=x" in page.locator(".legendtext").first.text_content()
    assert page.locator(".errorbar").count() == 8
    assert page.evaluate("document.documentElement.scrollWidth") == 380
    assert serious_findings(page) == []
    table = page.locator(".rp-rows").first
    for _ in range(2):
        table.get_by_role("button", name="size").click()
    assert table.locator("td:nth-child(3)").all_inner_texts() == ["1000", "100", "10", "1"]
    with page.expect_download() as saved:
        page.get_by_text("Download as CSV").first.click()
    assert list(csv.reader(saved.value.path().read_text("utf-8-sig").splitlines()))[1][3] == f"'{hostile}"
    point = page.locator(".scatterlayer .point").nth(3)
    point.hover(force=True)
    page.locator(".hovertext").first.wait_for()
    point.click(force=True)
    page.wait_for_url("**/b/2/answer/?model=z&test=t3")
    plain = reader.open("notes/n/", java_script_enabled=False)
    plain.get_by_text("4 rows").first.click()
    assert plain.locator(".rp-rows").nth(1).get_by_text("1000").is_visible()
