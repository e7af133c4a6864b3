"""What the pages of rankings, suites and models say, read as files."""

import pytest

from tests.site.reading import dead_links, document
from tests.suites.boards import board, suite, sums, two_boards


def words_in(element):
    return " ".join(" ".join(element.itertext()).split())


def text_of(folder, path=""):
    return words_in(document(folder, path).xpath("//article")[0])


def row(site, path, model):
    (found,) = document(site.root / "site", path).xpath("//tr[@data-model=$model]", model=model)
    return words_in(found)


def test_one_sentence_says_who_leads_and_whether_that_is_real(site):
    sentences = {
        "clear": ({"a": 30, "b": 5}, "a leads with 100.00, and its lead is statistically significant."),
        "close": ({"a": 30, "b": 29, "c": 1}, "but that may be chance: it is statistically tied with b."),
        "crowd": (
            {"a": 30, "b": 29, "c": 28},
            "but that may be chance: it is statistically tied with 2 others.",
        ),
        "level": ({"a": 15, "b": 15}, "a and b share first place with 50.00."),
        "alone": ({"a": 15}, "a is the only ranked model, with a score of 50.00."),
    }
    for name, (right, _) in sentences.items():
        board(site, name, 30, right)
    site.run("build")
    for name, (_, sentence) in sentences.items():
        assert sentence in text_of(site.root / "site", name)
        assert sentence in text_of(site.root / "site")


def test_every_page_follows_the_figure_that_ranks_and_names_its_basis(site):
    scores = {"steady": ((1, 1), (0, 0), (0, 0)), "lucky": ((1, 0), (1, 0), (1, 0))}
    runs = [
        {"model": model, "test": f"t{test}", "repeat": repeat, "score": score}
        for model, tests in scores.items()
        for test, repeats in enumerate(tests)
        for repeat, score in enumerate(repeats, 1)
    ]
    rule = {"version": 1, "checks": [{"type": "recorded", "source": "pytest"}]}
    site.board(
        tests=sums(3, rule="own"),
        runs=runs,
        rules={"own": rule},
        metrics=["pass^2", "pass@2"],
        rank_by="pass^2",
    )
    site.run("build")
    folder = site.root / "site"
    ranking = text_of(folder, "b")
    assert "pass^2 with 95% interval" in ranking
    assert (
        "The scores rest on results recorded by pytest. Recorded results cannot be scored again here."
        in ranking
    )
    assert " lucky 0.00 " in row(site, "b", "lucky")
    assert row(site, "b", "lucky").endswith(" 100.00 43.9–100.0 50.00 21.9–78.1")  # pass@2, then effective
    assert "steady leads with 33.33" in text_of(folder)
    assert "0.00 pass^2, interval" in text_of(folder, "b/1/models/lucky")
    assert "steady · 33.33" in (folder / "b/badge.svg").read_text(encoding="utf-8")


def test_the_home_page_of_one_board_has_the_latest_change_and_the_newest_note(site):
    board(site, "b", 4, {"a": 4})
    site.record()
    board(site, "b", 4, {"a": 4, "new": 1})
    site.write("content/models.yml", {"new": {"name": "The new one"}})
    for name, day in (("Older", "2026-01-01"), ("Newer", "2026-02-01")):
        site.write(
            f"content/notes/{name.lower()}.md", f"---\nboard: b\nbuild: 1\ndate: {day}\n---\n# {name}\n"
        )
    site.run("build")
    text = text_of(site.root / "site")
    assert "New on the board: The new one." in text
    assert "Newest note February 1, 2026 Newer" in text


def test_the_home_page_of_several_boards_has_models_by_boards_and_no_average(site):
    board(site, "maths", 10, {"a": 8, "b": 3})
    board(site, "code", 10, {"org/a": 5})
    site.write("content/models.yml", {"a": {"aliases": ["org/a"]}})
    site.run("build")
    assert (row(site, "", "a"), row(site, "", "b")) == ("a 50.0 80.0", "b – 30.0")
    assert dead_links(site.root / "site") == []


@pytest.fixture
def changed(site):
    two_boards(site)
    site.record()
    board(site, "code", 20, {"a": 16, "b": 20, "c": 4})
    suite(site, {"maths": 3, "code": 1})
    site.write("content/errata/maths/1.md", "---\ntitle: A wrong reference\n---\nSee the next build.\n")
    site.write(
        "content/notes/up.md", '---\nboard: all\nbuild: 2\n---\n# Up\n\nIt gained {{ change("a") }}.\n'
    )
    site.run("build")
    return site


def test_a_suites_pages_lead_to_its_boards_and_explain_its_changes(changed):
    folder = changed.root / "site"
    assert row(changed, "all", "a").endswith("+10.00 80.0 80.0")
    assert "Lacks Code" in row(changed, "all", "partial")
    assert document(folder, "all/1").xpath(
        "//tr[@data-model='a']/td[starts-with(@class, 'rp-z')]/a/@href"
    ) == [
        "../../code/1/models/a/",
        "../../maths/1/models/a/",
    ]
    assert "These scores include a build that was corrected or withdrawn: Maths, build 1" in text_of(
        folder, "all"
    )
    changelog = text_of(folder, "all/2/changelog")
    assert "+10.00 +7.50 from new answers in Code +2.50 from the suite's new boards or weights" in changelog
    assert "It gained +10.00" in text_of(folder, "notes/up")
    assert dead_links(folder) == []


def test_a_models_page_has_its_facts_places_history_and_categories(site):
    tests = [{**test, "category": "even" if at % 2 == 0 else "odd"} for at, test in enumerate(sums(4))]
    runs = {
        "a": {"t0": "0", "t1": "9", "t2": "2", "t3": "9"},
        "b": {"t0": "9", "t1": "1", "t2": "9", "t3": "9"},
    }
    site.board("maths", tests=tests, runs=runs, title="Maths")
    board(site, "models", 4, {"org/a": 1, "b": 4})
    site.record()
    board(site, "models", 4, {"org/a": 3, "b": 4})
    site.write("content/models.yml", {"a": {"name": "Model A", "parameters": "1.5B", "aliases": ["org/a"]}})
    site.run("build")
    text = text_of(site.root / "site", "~models/a")  # a board has the usual address
    assert text.startswith("Model A Parameters 1.5B")
    for part in ("Build 1 1 of 2", "Build 2 · org/a 2 of 2", "25.0 → 75.0", "Answers +50.00"):
        assert part in text
    assert text.index("Strongest categories") < text.index("even") < text.index("Weakest") < text.index("odd")
    assert dead_links(site.root / "site") == []


def test_no_strongest_category_is_further_behind_than_a_weakest(site):
    tests = [{"id": f"{c}{n}", "expected": "1", "category": c} for c in ("hard", "easy") for n in range(4)]
    right = {"a": 1, "b": 4, "c": 4}
    runs = {
        model: {test["id"]: str(int(4 <= at < 4 + count)) for at, test in enumerate(tests)}
        for model, count in right.items()
    }
    site.board(tests=tests, runs=runs, rule="text")
    site.run("build")
    text = text_of(site.root / "site", "models/a")
    assert "Strongest" not in text
    assert "easy" in text.partition("Weakest categories")[2]


def test_charts_need_models_that_differ_and_take_an_own_column_of_days(site):
    board(site, "b", 4, {"a": 4, "b": 2, "c": 1})
    site.write("content/models.csv", "id,parameters,Submitted\na,8B,2026-03-01\nb,8B,2026-01-15\n")
    site.run("build")
    captions = document(site.root / "site", "b").xpath("//figcaption")
    assert [words_in(caption) for caption in captions] == [
        "Score against Submitted On the frontier, no earlier model scores as high. "
        "Known for 2 of 3 ranked models."
    ]


def test_names_titles_and_facts_stay_text_on_the_pages_of_suites_and_models(site):
    text = "</script>'\"><b class=injected>x</b>"
    board(site, "one", 2, {text: 2, "b": 1}, title=text)
    board(site, "two", 2, {text: 1, "b": 1})
    suite(site, ["one", "two"], title=text, description=text)
    site.record()
    suite(site, {"one": 3, "two": 1}, title=text)
    url = "https://example.org/\"'><b/class=injected>"
    site.write("content/models.yml", {text: {"organization": text, "url": url, "facts": {text: text}}})
    site.run("build")
    pages = [document(path.parent) for path in (site.root / "site").rglob("index.html")]
    assert not any(page.xpath("//*[@class='injected']") for page in pages)
    assert any(page.xpath("//dd/a[@href=$url]", url=url) for page in pages)
