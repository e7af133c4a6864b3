"""What the pages say about a build, and how the site grows."""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from rankpress.site.widgets.frontier_charts import Contender, frontier
from tests.judge.server import answers_in, by_the_word_good, verdict
from tests.site.reading import dead_links, document, published_text, text_of


def sums(count):
    return [{"id": f"t{at}", "prompt": f"Say {at}.", "expected": at, "rule": "number"} for at in range(count)]


def right_on(count, of):
    return {f"t{at}": str(at if at < count else -1) for at in range(of)}


def row(site, model, path="b"):
    (found,) = document(site.root / "site", path).xpath("//tr[@data-model=$model]", model=model)
    return " ".join(" ".join(found.itertext()).split())


def test_all_that_is_left_out_or_in_doubt_is_shown(site, server):
    odd = {"broken": "no verdict", "odd": verdict("correct", 0.1)}
    server.decide = lambda body: odd.get(answers_in(body)[0]) or by_the_word_good(body)
    judged = [{"id": f"j{at}", "prompt": "Be good.", "expected": "x", "rule": "judge"} for at in range(3)]
    tests = [*sums(2), *judged, {"id": "free"}, {"id": "new", "expected": "1", "rule": "number"}]
    runs = {
        "the-judge": {"t0": "0", "t1": "5", "j0": "good", "j1": "good", "j2": "good", "new": "1"},
        "other": {"t0": "0", "t1": "5", "j0": "good", "j1": "broken", "j2": "odd"},
    }
    runs["other"]["free"] = runs["the-judge"]["free"] = "Anything."
    site.board(
        tests=tests[:-1],
        runs={m: {t: o for t, o in own.items() if t != "new"} for m, own in runs.items()},
        judge=server.settings(),
    )
    site.run("judge", "b")
    site.record()
    site.board(tests=tests, runs=runs)
    site.run("build")
    for path in ("", "b"):
        text = text_of(site.root / "site", path)
        for fact in ("5 tests counted", "1 test without a rule", "1 test not yet counted", "1 judge error"):
            assert fact in text
        assert "Not ranked: a score on less than 95.0%" in text
        assert "unchecked" in row(site, "the-judge", path)
        assert "judges itself" in row(site, "the-judge", path)
        assert document(site.root / "site", path).xpath("//*[starts-with(@title, '40.00 to 80.00 if')]/s")
    model = text_of(site.root / "site", "b/2/models/the-judge")
    assert "50.00 on tests without a judge" in model
    assert "100.00 by an unchecked judge, 60% of the score" in model
    assert "Not yet counted" in model


def test_a_line_marks_only_a_gap_that_is_real(site):
    runs = {"a": right_on(40, 40), "b": right_on(39, 40), "c": right_on(10, 40), "d": right_on(9, 40)}
    site.board(tests=sums(40), runs=runs)
    site.run("build")
    assert document(site.root / "site", "b").xpath("//tr[@class='rp-gap']/@data-model") == ["b"]
    assert row(site, "c").startswith("3 3–4 c 25.00 14.2–40.2")
    for path in ("", "b"):
        lead = "a leads with 100.00, but that may be chance: it is statistically tied with b."
        assert lead in text_of(site.root / "site", path)


def test_the_frontier_holds_what_nothing_beats_in_both_respects():
    points = [(1, 0.5, "cheap"), (1, 0.4, "worse"), (2, 0.5, "dearer"), (3, 0.9, "best"), (3, 0.9, "twin")]
    assert [point.name for point in frontier([Contender(*point, "") for point in points])] == [
        "cheap",
        "best",
        "twin",
    ]


def test_later_builds_share_the_answers_and_leave_the_old_figures(site, read):
    site.board(tests=sums(3), runs={"a": right_on(2, 3), "b": right_on(0, 3)})
    site.run("build")
    figures = row(site, "a", "b/1")
    tests = sums(3)
    tests[0]["prompt"] = "Say nought."
    repeats = [{"model": "a", "test": "t1", "repeat": at, "output": text} for at, text in enumerate("17", 1)]
    kept = [{"model": m, "test": "t0", "output": text} for m, text in (("a", "0"), ("b", "-1"))]
    site.board(tests=tests, runs=[*kept, *repeats, {"model": "b", "test": "t2", "output": "-1"}])
    site.run("build")
    assert "".join(published_text(site.root / "site").values()).count('"output":"0"') == 1
    assert row(site, "a", "b/1") == figures
    assert "This is an old build." in text_of(site.root / "site", "b/1/coverage")
    assert "old build" not in text_of(site.root / "site", "b/2/coverage")
    assert dead_links(site.root / "site") == []
    reader = read(site.root / "site")
    expect(reader.open("b/2/test/?id=t0").get_by_text("The prompt has changed since")).to_contain_text("a, b")
    expect(reader.open("b/2/answer/?model=a&test=t1").locator(".rp-answer pre")).to_have_text(["1", "7"])
    expect(reader.open("b/2/answer/?model=a&test=t2").locator(".rp-answer")).to_contain_text("Not run")


def test_the_same_content_gives_the_same_bytes(site):
    tests = [test | {"category": ["x", "y"], "private": test["id"] == "t1"} for test in sums(4)]
    site.write("mkdocs.yml", {"site_name": "Same", "site_url": "https://example.org/same/"})
    site.board(tests=tests, runs={"a": right_on(3, 4), "b": right_on(1, 4) | {"t3": ""}})
    rendered = []
    for seed, zone in (("1", "UTC"), ("2", "Pacific/Auckland")):  # first from a draft, then from the record
        environment = os.environ | {"PYTHONHASHSEED": seed, "TZ": zone, "SOURCE_DATE_EPOCH": "1800000000"}
        subprocess.run([sys.executable, "-m", "rankpress", "build"], env=environment, check=True)
        rendered.append(site.files("site"))
    assert rendered[0] == rendered[1]


@pytest.mark.parametrize(("limit", "value"), [("MOST_BYTES", 1_000_000), ("MOST_FILES", 10)])
def test_a_site_near_the_limits_of_pages_gets_a_warning(site, monkeypatch, limit, value):
    site.board(tests=sums(1), runs={"m": {"t0": os.urandom(400_000).hex()}})
    monkeypatch.setattr(f"rankpress.site.site_folder.{limit}", value)
    said = site.run("build").err
    assert "nears the limits of GitHub Pages" in said
    assert "answers of b 0.4 MB" in said
