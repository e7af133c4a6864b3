"""The last check stops a site that holds a secret, in any encoding, and no other site."""

import csv
import gzip
import io
import json
import random
from html import escape

import pytest

from rankpress.model.problems import ContentError
from rankpress.pipeline.leaks import refuse_leaks
from rankpress.pipeline.leaks.searching import Needles
from rankpress.pipeline.preview import Preview
from rankpress.record.history import open_history
from rankpress.record.parquet_files import database
from rankpress.site.data.privacy import Privacy, Published
from tests.site.test_pictures import png

PROMPT = (
    'Über "rivers" & <seas>,\n\tC:\\new 🙂 is the first part of it, $x^2$ ' + "and it goes on and on, " * 9
)
ANSWER = "Call Bob Smith on 555 0100"


def write_board(site, private=True):
    tests = [
        {"id": "p", "prompt": PROMPT, "expected": "x", "private": private},
        {"id": "open", "expected": "x"},
    ]
    site.board(tests=tests, runs={"m": {"p": "No", "open": f"<think>Hm.</think>{ANSWER}"}}, rule="text")
    site.write("content/boards/b/withheld.yml", [{"model": "m", "test": "open", "reason": "Personal."}])


def as_csv(text):
    csv.writer(file := io.StringIO()).writerow(["a", text])
    return file.getvalue()


def packed(value):
    return gzip.compress(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")


def as_parquet(text, folder):
    database().execute("COPY (SELECT 1 AS n, $1 AS text) TO $2 (FORMAT parquet)", [text, str(folder / "x")])
    return (folder / "x").read_bytes()


def encodings(text, folder):
    page = f'<p class="rp-muted">{escape(text)}</p>'
    yield from {
        "page.html": page,
        "title.html": f'<a title="{escape(text)}">x</a>',
        "attribute.html": f'<div data-spec="{escape(json.dumps({"a": text}))}"></div>',
        "marked.html": f"<td>{escape(text[:8])}<mark>{escape(text[8:])}</mark></td>",
        "feed.xml": f"<feed><content>{escape(page)}</content></feed>",
        "search_index.json": json.dumps({"docs": [{"text": page}]}),
        "ascii.json": json.dumps([f"Before. {text.upper()} After."]),
        "table.csv": as_csv(text),
        "rows.jsonl.gz": packed({"output": text}),
        "nested.jsonl.gz": packed({"arguments": json.dumps({"a": text}, ensure_ascii=False)}),
        "archived.jsonl.gz": packed([page]),
        "results.parquet": as_parquet(json.dumps([{"args": text}]), folder),
    }.items()


def problems_with(site, name, data):
    shown = site.root / name.partition(".")[0]
    shown.mkdir(exist_ok=True)
    (shown / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    try:
        refuse_leaks({"b": open_history("b")}, shown)
    except ContentError as error:
        return [f"{problem.place}: {problem.what}" for problem in error.problems]
    return []


@pytest.mark.parametrize(
    ("text", "what"),
    [(PROMPT, "the prompt of the private test p"), (ANSWER, "a withheld answer to test open")],
)
def test_it_finds_a_secret_in_every_encoding(site, text, what):
    write_board(site)
    site.record()
    for name, data in encodings(text, site.root):
        assert problems_with(site, name, data) == [f"site/{name}: this file would publish {what} of board b."]


def test_it_finds_a_clipped_and_a_typeset_text(site):
    write_board(site)
    site.record()
    before, _, after = PROMPT.partition("$x^2$")
    assert problems_with(site, "clipped.html", f"<td>{escape(PROMPT[:199])}…</td>")
    assert problems_with(site, "cell.jsonl.gz", packed({"extracted": PROMPT[:199] + "…"}))
    assert problems_with(site, "typeset.jsonl.gz", packed({"prompt": [before, ["msup", {}], after]}))


def test_a_file_that_is_not_what_it_says_is_searched_as_text(site):
    write_board(site)
    site.record()
    for name in ("a.json", "b.gz", "c.xml", "d.jsonl"):
        assert problems_with(site, name, b"\xff{ " + ANSWER.encode()), name
        assert problems_with(site, name, b"") == []
    assert problems_with(site, "e.parquet", b"PAR1") == []


def break_redaction(monkeypatch):
    monkeypatch.setattr(Privacy, "is_private", lambda *_: False)
    monkeypatch.setattr(Published, "withheld_of", lambda *_: {})


def test_it_stops_a_build_whose_redaction_is_broken_and_leaves_the_old_site(site, monkeypatch):
    write_board(site)
    site.run("build")
    before = site.files("site", "builds")
    site.board(runs={"m": {"p": "Yes", "open": ANSWER}})
    break_redaction(monkeypatch)
    said = site.run("build", "--no-cache", code=1).err
    assert "site/b/" in said
    assert "a withheld answer to test open of board b" in said
    assert "Bob" not in said
    assert site.files("site", "builds") == before


def test_the_preview_shows_no_such_site_either(site, monkeypatch, tmp_path_factory):
    write_board(site)
    break_redaction(monkeypatch)
    with Preview(0, tmp_path_factory.mktemp("preview")) as preview:
        state = preview.rebuild()
    assert state.site is None
    assert "would publish" in state.problems[0].what


def test_it_stops_a_page_of_the_owners_that_quotes_a_secret(site):
    write_board(site)
    site.write("content/about.md", "# About\n\nIt said: call *Bob Smith*\non 555 0100.")
    assert "site/about/index.html: this file would publish" in site.run("build", code=1).err


def test_it_lets_pass_what_only_looks_like_a_secret(site):
    """Each is a private answer, and stands on the site for another reason."""
    answers = [
        *("Made with Material for MkDocs", "Material for MkDocs", "width=device-width,initial-scale=1"),
        *("How each answer is scored, with examples.", "Object.prototype.hasOwnProperty"),
        *('<meta charset="utf-8">', "</td></tr></tbody></table>", "http://www.w3.org/2000/svg"),
        *('"repeat":1,"status":"ok"', "a-model-with-a-long-name", "A category with a long name"),
        *("The title of this board", "This is the public question 1", "The public reference of a test"),
    ]
    tests = [{"id": f"p{at}", "expected": "x", "private": True} for at in range(len(answers))]
    runs = {test["id"]: answer for test, answer in zip(tests, answers, strict=True)} | {"open": "No"}
    public = {"prompt": "This is the public question 12", "expected": answers[-1]}
    tests.append({"id": "open", "category": "A category with a long name", **public})
    site.board(
        tests=tests, runs={"a-model-with-a-long-name": runs}, rule="text", title="The title of this board"
    )
    site.run("build")


def test_the_search_finds_what_a_plain_one_finds():
    chance = random.Random(0)
    data = bytes(chance.choices(b"ab", k=3000))
    starts = [0, 2984, *chance.sample(range(2900), 60)]
    needles = {data[at : at + size] for at in starts for size in (16, 17, 39, 40, 41, 90)}
    plain = {(at, needle) for needle in needles for at in range(len(data)) if data.startswith(needle, at)}
    assert set(Needles(needles).found_in(data)) == plain


def test_it_finds_a_private_tests_picture_even_after_the_id_got_a_public_one(site):
    for width, private in ((1, True), (2, False)):
        test = {"id": "t", "prompt": "What is it?", "expected": "x", "images": ["a.png"], "private": private}
        folder = site.board(tests=[test], runs={"m": {"t": f"No {width}"}}, rule="text", pictures=True)
        (folder / "a.png").write_bytes(png(width))
        site.run("build")
    assert [path.read_bytes() for path in site.root.glob("site/b/**/*.png")] == [png(2)]
    assert "a picture of the private test t" in problems_with(site, "any.png", png(1))[0]
