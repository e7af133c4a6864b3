import json

import pytest

from rankpress.content.model_facts import read_catalog
from tests.suites.boards import board

BOT = """
bot:
  name: Support bot 3
  organization: Example Inc.
  url: https://example.org/bot
  released: 2026-11-02
  parameters: 8B
  open_weights: true
  license: Apache-2.0
  aliases: [example/bot]
  facts: {Scaffold: mini, Verified: true, Version: 1.10, Tools: 3}
"""
FACTS = {
    "name": "Support bot 3",
    "organization": "Example Inc.",
    "url": "https://example.org/bot",
    "released": "2026-11-02",
    "parameters": 8_000_000_000,
    "open_weights": True,
    "license": "Apache-2.0",
    "Scaffold": "mini",
    "Verified": True,
    "Version": "1.10",
    "Tools": 3,
}
TABLE = (
    "Model;Name;Organisation;URL;Release date;Parameters;Open weights;Licence;"
    "Aliases;Scaffold;Verified;Version;Tools\n"
    "bot;Support bot 3;Example Inc.;https://example.org/bot;2026-11-02;8000000000;WAHR;Apache-2.0;"
    '"x, example/bot";mini;TRUE;1.10;3\n'
)


@pytest.mark.parametrize(
    ("file", "data"),
    [
        ("models.yml", BOT),
        ("models.csv", TABLE),
        ("models.jsonl", [{"id": "bot", "aliases": ["example/bot"], **FACTS}]),
    ],
)
def test_facts_reach_a_model_by_its_alias_from_any_kind_of_file(site, file, data):
    board(site, "b", 2, {"example/bot": 2, "other": 1})
    site.write(f"content/{file}", data)
    site.record()
    assert {model: entry["facts"] for model, entry in site.ranking().items()} == {
        "example/bot": FACTS,
        "other": {},
    }


@pytest.mark.parametrize(
    ("name", "written", "read"),
    [
        ("Price", ["1,25", "1.25E+00", "1,250", "0,5"], [1.25, 1.25, 1.25, 0.5]),
        ("Context", ["1,000,000", "128k", "32,768", "1.1M"], [1_000_000, 128_000, 32_768, 1_100_000]),
        ("Context", ["128,000", "8192", "unknown"], [128_000, 8192, "unknown"]),
        ("Context", ["1.000.000", "32.768", "128.000"], [1_000_000, 32_768, 128_000]),
        ("Harness", ["1.9", "1.10", "2"], ["1.9", "1.10", "2"]),
        ("Agent version", ["1.1", "2.0"], ["1.1", "2.0"]),
        (
            "Run",
            ["007", "1.2.3", "12e345", "1234567890123456789"],
            ["007", "1.2.3", "12e345", "1234567890123456789"],
        ),
    ],
)
def test_own_facts_are_numbers_as_in_the_runs(site, name, written, read):
    site.write(
        "content/models.csv", f"id;{name}\n" + "".join(f"m{at};{text}\n" for at, text in enumerate(written))
    )
    assert [each.facts[name] for each in read_catalog().models.values()] == read


def test_a_corrected_fact_records_no_build_and_shows_in_all_of_them(site):
    board(site, "b", 2, {"bot": 2})
    site.write("content/models.yml", BOT)
    site.record()
    board(site, "b", 2, {"bot": 1}, models={"bot": {"name": "Its name here"}})
    site.record()
    site.write("content/models.yml", BOT.replace("8B", "7.5B"))
    assert "nothing differs from build 2" in site.run("build").out
    for number, name in ((1, "Support bot 3"), (2, "Its name here")):
        (entry,) = json.loads((site.root / f"site/b/{number}/ranking.json").read_bytes())["ranking"]
        assert (entry["facts"]["parameters"], entry["facts"]["name"]) == (7_500_000_000, name)
        assert "7500000000" in (site.root / f"site/b/{number}/ranking.csv").read_text()


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        (
            "yml",
            "a:\n  organisaton: X\n",
            "2: organisaton is not a known key here.\n  Did you mean organization?",
        ),
        (
            "yml",
            "a:\n  name: A\n  url: javascript:alert(1)\n",
            "3: 'javascript:alert(1)' is not an http(s) URL.",
        ),
        ("yml", "a:\n  url: example.org\n", "2: 'example.org' is not an http(s) URL."),
        (
            "yml",
            "a:\n  aliases: [x]\nb:\n  aliases:\n    - y\n    - x\n",
            "6: both b and a (content/models.yml:1)",
        ),
        (
            "yml",
            "a:\n  aliases: [b]\nb:\n  name: B\n",
            "2: both a and b (content/models.yml:3) claim the id b.",
        ),
        ("yml", "a:\n  parameters: 8\n", "2: parameters cannot be '8'.\n  Write a size such as 8B"),
        ("yml", "a:\n  released: 02/11/2026\n", "2: released cannot be '02/11/2026'."),
        ("yml", "a:\n  released: 2026-13-01\n", "2: released cannot be '2026-13-01'."),
        ("yml", "a:\n  facts: {license: MIT}\n", "2: license is not a column of your own."),
        ("yml", "a: A model\n", "1: a needs keys and values."),
        ("csv", "id;Context\na;32,768\n", "2: Context cannot be '32,768'.\n  It is ambiguous"),
        ("csv", "id,organizaton\na,X\n", "1: organizaton is not a known column."),
        ("csv", "id,name\na,A\na,B\n", "3: a is already described at content/models.csv:2."),
        ("csv", "id,name\na,A\n,B\n", "3: this row names no model."),
    ],
)
def test_a_faulty_fact_is_an_error_with_file_and_line(site, file, text, message):
    board(site, "b", 2, {"a": 2})
    site.write(f"content/models.{file}", text)
    assert f"content/models.{file}:{message}" in site.run("check", code=1).err


def test_check_names_ids_that_look_like_one_model_and_no_others(site):
    board(site, "one", 2, {"gpt-4o": 2, "llama-3.1-8b": 1, "Qwen": 1, "twin_a": 1, "twin-a": 1})
    board(site, "two", 2, {"openai/GPT4o": 2, "llama-3-18b": 1, "qwen": 1})
    site.write(
        "content/models.yml",
        {"Qwen": {"name": "One"}, "qwen": {"name": "Another"}, "Llama-3.1-8B": {"name": "L"}},
    )
    notes = site.run("check").err
    assert notes.count("look like one model") == 1
    assert "openai/GPT4o here and gpt-4o in one look like one model" in notes
    assert (
        "no board has runs of Llama-3.1-8B, so these facts show nowhere.\n  Did you mean llama-3.1-8b?"
        in notes
    )
