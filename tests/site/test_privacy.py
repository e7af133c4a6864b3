"""A private test counts, and nothing else of it is published, in old builds either."""

import pytest
from playwright.sync_api import expect

from rankpress.site.data.privacy import Privacy
from tests.judge.server import answers_in, verdict
from tests.site.canaries import canaries
from tests.site.reading import published_text, text_of

FIELDS = ("prompt", "description", "hints", "must", "must_not")


def pattern_rule(word, version):
    return {
        "version": version,
        "description": "CANARYruledescription",
        "changes": {2: "CANARYrulenote"} if version > 1 else {},
        "checks": [{"type": "patterns", "all": [word]}],
        "examples": [{"output": word, "score": 1}, {"output": "CANARYexample", "score": 0}],
    }


def write_board(site, server, version, private):
    secret = {name: f"CANARY{name.replace('_', '')}{version}" for name in FIELDS} | {"private": private}
    expected = f"CANARYexpected{version}"
    tests = [
        {"id": "open", "prompt": "Public prompt", "expected": "Public reference", "rule": "words"},
        {"id": "open-judged", "prompt": "Public task", "expected": "good", "rule": "judge"},
        {"id": "worded", "expected": expected, "values": {"key": "CANARYvalue"}, "rule": "words", **secret},
        {"id": "one-off", "rule": pattern_rule(f"CANARYpattern{version}", version), **secret},
        {"id": "own", "rule": "own", **secret},
        {"id": "judged", "expected": expected, "rule": "judge", **secret},
    ]
    words = {
        "version": version,
        "changes": {2: "CANARYexpected1 was too strict."} if version > 1 else {},
        "checks": [{"type": "text", "contained": version / 4}],
        "examples": [
            {"output": "Public example", "expected": "Public example", "score": 1},
            {"output": "Public miss", "expected": "Other", "score": 0},
            {"output": "CANARYtaken", "test": "worded", "score": 0},
            {"output": "CANARYrepeated", "expected": expected.lower(), "score": 0},
            {"output": "It is CANARYvalue.", "expected": "Other", "score": 0},
        ],
    }
    answers = {"worded": "CANARYexpected1", "one-off": "CANARYpattern1", "own": "CANARYown1"}
    runs = {
        model: {"open": "Public answer", "open-judged": "good", "judged": f"CANARYanswer{model}{version}"}
        | answers
        for model in "ab"
    }
    label = {"correct": False, "by": "Ann", "kind": "person", "note": "CANARYlabelnote"}
    labels = [
        {"test": "judged", "output": "CANARYlabelled", **label},
        {"test": "worded", "output": expected, **label},
    ]
    rules = {"words": words, "own": pattern_rule(f"CANARYown{version}", version)}
    site.board(tests=tests, runs=runs, rules=rules, labels=labels, judge=server.settings())
    site.run("judge", "b")


def judge(body):
    answer = answers_in(body)[0]
    if answer.startswith("CANARYanswerb"):
        return "CANARYraw is no verdict"
    return verdict(reason="CANARYrationale" if "CANARY" in answer else "Public rationale")


@pytest.fixture
def turned_private(site, server):
    server.decide = judge
    write_board(site, server, 1, private=False)
    site.run("build")
    public = {word for _, word in canaries(site)}
    write_board(site, server, 2, private=False)
    site.record()
    write_board(site, server, 2, private=True)
    site.run("build")
    return public


def test_nothing_of_a_test_that_turned_private_is_anywhere_in_the_site(site, turned_private):
    # The search does find these while the tests are public.
    kinds = "prompt1", "expected1", "value", "pattern1", "own1", "answera1", "rationale", "taken", "hints1"
    assert {f"CANARY{kind}" for kind in kinds} <= turned_private
    assert canaries(site) == set()
    everything = "".join(published_text(site.root / "site").values())
    for kind in ("prompt", "reference", "answer", "example", "rationale"):
        assert f"Public {kind}" in everything
    assert "6 tests counted" in text_of(site.root / "site", "b/1")
    assert "3 examples are left out" in text_of(site.root / "site", "b/1/rules")


def test_a_private_answers_page_has_its_score_and_says_why_no_more(site, read):
    site.board(tests=[{"id": "t", "expected": "1", "private": True}], runs={"m": {"t": "1"}}, rule="number")
    site.run("build")
    page = read(site.root / "site").open("b/1/answer/?model=m&test=t")
    expect(page.get_by_text("This test is private:")).to_be_visible()
    expect(page.locator(".rp-answer header")).to_contain_text("Right100.00")


def test_a_test_that_is_public_again_is_public_in_every_build(site):
    for private in (True, False):
        tests = [{"id": "t", "prompt": "The prompt", "expected": "1", "private": private}]
        site.board(tests=tests, runs={"m": {"t": "1"}}, rule="number")
        site.run("build")
    assert "The prompt" in text_of(site.root / "site", "b/1/coverage")


def test_raw_errors_other_columns_and_the_boards_files_are_not_published(site):
    run = {"model": "m", "test": "t", "error": "CANARY in /home/key", "internal": "CANARY"}
    site.board(tests=[{"id": "t", "expected": "1"}], runs=[run], rule="number")
    site.write("content/boards/b/README.md", "CANARY")
    site.write("content/unlinked.csv", "CANARY")
    site.write("content/.hidden/page.md", "CANARY")
    (site.root / "content/link.txt").symlink_to("boards/b/runs/runs.jsonl")
    site.write("content/index.md", "[a](boards/b/runs/runs.jsonl) [b](link.txt) [c](x/../boards/b/README.md)")
    site.run("build")
    assert canaries(site) == set()


def test_a_kind_of_value_without_a_redaction_is_refused():
    with pytest.raises(TypeError):
        Privacy().redact({"test": "t"})


def test_a_shared_rule_gives_away_neither_a_private_reference_nor_a_pasted_answer(site):
    examples = [
        {"output": "ab", "expected": "ab", "score": 1},
        {"output": "ZANSWER", "expected": "ab", "score": 0},
    ]
    rule = {"extract": {"pattern": "(ab|ZGOLD)"}, "checks": [{"type": "text"}], "examples": examples}
    tests = [{"id": "open", "expected": "ab"}, {"id": "closed", "expected": "ZGOLD", "private": True}]
    site.board(tests=tests, runs={"m": {"open": "ab", "closed": "ZANSWER"}}, rules={"r": rule}, rule="r")
    site.run("build")
    page = (site.root / "site/b/1/rules/index.html").read_text()
    assert ("ZGOLD" in page, "ZANSWER" in page, "ab" in page) == (False, False, True)


def shared_rule(**parts):
    examples = [{"output": "ab", "expected": "ab", "score": 1}, {"output": "x", "expected": "ab", "score": 0}]
    return {"checks": [{"type": "text"}], "examples": examples, **parts}


SHARING = [{"id": "open", "expected": "ab"}, {"id": "secret-7", "expected": "CANARYgröße", "private": True}]


def test_a_public_tests_reason_does_not_quote_a_hidden_option(site):
    rule = shared_rule(extract={"pattern": r"ab|\bCANARYgröße\b|'\"{"})
    labels = [{"test": "open", "output": "no", "correct": True, "by": "reviewer", "kind": "person"}]
    runs = {"m": {"open": "no", "secret-7": "no"}}
    site.board(tests=SHARING, runs=runs, rules={"r": rule}, rule="r", labels=labels)
    site.run("build")
    assert canaries(site) == set()
    texts = published_text(site.root / "site").items()
    quoting = [name for name, text in texts if "Nothing matches" in text or "pattern.no_match" in text]
    assert {name.rpartition(".")[2] for name in quoting} >= {"html", "gz", "parquet"}


def test_what_names_a_private_test_is_left_out(site):
    code = "KEY = {'secret-7': 'CANARY'}\ndef score(answer, test): return answer == test.expected[0]"
    checks = [{"type": "python", "function": "key.py:score"}]
    rule = shared_rule(checks=checks, description="For secret-7 CANARY counts too.")
    site.board(tests=SHARING, runs={"m": {"open": "ab"}}, rules={"r": rule, "key.py": code}, rule="r")
    site.run("build")
    assert canaries(site) == set()


def test_a_public_id_does_not_make_the_same_word_as_a_private_reference_public(site):
    tests = [{"id": "lisbon", "expected": "ab"}, {"id": "closed", "expected": "Lisbon", "private": True}]
    rule = shared_rule(description="CANARY: Lisbon counts.")
    site.board(tests=tests, runs={"m": {"lisbon": "ab"}}, rules={"r": rule}, rule="r")
    site.run("build")
    assert canaries(site) == set()


def test_a_version_or_a_rubric_that_only_private_tests_use_is_withheld(site, server):
    judged = {"id": "j", "rule": "judge", "rubric": "own", "private": True}
    tests = [{"id": "p", "private": True}, judged]
    site.board(rule="r", judge=server.settings(), rubrics={"own": {"criteria": "CANARYcriteria"}})
    for version, more in ((1, [{"id": "open"}]), (2, [])):
        word = "public" if version == 1 else "CANARYword"
        rule = {**pattern_rule(word, version), "description": ""}
        rule["examples"][1]["output"] = "x"
        site.board(tests=tests + more, runs={"m": {"p": "a"}}, rules={"r": rule})
        site.run("build")
    assert canaries(site) == set()


def test_the_owner_is_told_what_stays_or_becomes_public(site):
    for private in (True, False):
        site.board(tests=[{"id": "t", "private": private}], runs={"m": {"t": "1"}})
        assert ("test t is no longer private" in site.record().err) != private
    (site.root / "content/boards/b").rename(site.root / "content/boards/c")
    assert "builds/b: this board has no content any more" in site.record().err
