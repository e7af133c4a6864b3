"""Every sentence has its German, and a German site is German on the server and in the browser."""

from string import Formatter

from playwright.sync_api import expect

from rankpress.site.i18n.wording import Wording, read_catalogue
from scripts.update_translations import sentences
from tests.site.reading import document, text_of

_WORDED = """async ([name, values]) => {
    const words = await import(new URL("common/words.js", document.querySelector("[src$='/main.js']").src));
    return values.map((value) => words[name](value));
}"""


def placeholders(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name is not None}


def test_every_sentence_has_its_german_with_the_same_placeholders():
    german, _ = read_catalogue("de")
    english = {text for each in sentences() for text in (each.id if each.pluralizable else [each.id]) if text}
    assert sorted(english - german.keys()) == [], "Run: python scripts/update_translations.py"
    assert [text for text in english if placeholders(text) != placeholders(german[text])] == []


def test_the_themes_language_chooses_words_numbers_and_dates(site, read, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1803859200")
    site.write("mkdocs.yml", {"site_name": "Rangliste", "theme": {"name": "material", "language": "de"}})
    tests = [{"id": name, "expected": "1"} for name in "abc"]
    site.board(tests=tests, runs={"m": {"a": "1", "b": "1", "c": ""}}, rule="number")
    site.run("build")
    assert document(site.root / "site", "b").get("lang") == "de"
    for part in ("Rangliste", "66,67", "1. März 2027", "3 Antworten"):
        assert part in text_of(site.root / "site", "b")
    assert "Die Antwort ist leer." in text_of(site.root / "site", "b/1/models/m")
    assert "Seite nicht gefunden" in (site.root / "site/404.html").read_text(encoding="utf-8")
    page = read(site.root / "site").open("b/1/answer/?model=m&test=c")
    answer = page.locator(".rp-answer")
    expect(answer).to_contain_text("Die Antwort ist leer.")
    expect(answer).to_contain_text("0,00")
    values = [*(count / 4000 for count in range(4001)), 1e-7, 1 - 1e-7, 0.047, 1234.5, None]
    for name in ("score", "points", "percent", "measure"):
        in_browser = page.evaluate(_WORDED, [name, values])
        assert in_browser == list(map(getattr(Wording("de"), name), values)), name
