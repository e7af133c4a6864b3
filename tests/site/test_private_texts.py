"""Privacy follows a test's text to other ids, builds and boards, and stops where it is another test."""

import shutil

import pytest

from rankpress.model.board import Run, Test
from rankpress.model.judging import Verdict
from rankpress.record.history import open_history, recorded_boards
from rankpress.site.data.privacy import privacy_of, public_part
from tests.judge.server import verdict
from tests.site.canaries import canaries
from tests.site.reading import published_text, text_of

LONG = "Name the river that flows through the capital of Burkina Faso"


def record(site, *tests, board="b"):
    runs = {"m": {test["id"]: f"{board} answers" for test in tests}}
    site.board(board, tests=[{"expected": "x"} | test for test in tests], runs=runs, rule="text")
    site.record()


def private_by_build():
    boards = {name: open_history(name) for name in recorded_boards()}
    found = privacy_of(boards)
    return {name: [set(found[name].of(build).private) for build in builds] for name, builds in boards.items()}


RENAMES = [
    ({"prompt": "Two plus two?"}, {"prompt": "two  plus two?", "expected": "corrected"}, True),
    ({"prompt": f"{LONG}, plese.", "expected": "B"}, {"prompt": f"{LONG}, please.", "expected": "B"}, True),
    ({"prompt": "Old words", "expected": "Ouagadougou"}, {"prompt": "New", "expected": "Ouagadougou"}, True),
    ({"expected": "42"}, {"expected": "42"}, True),
    ({"prompt": f"Be brief. {LONG}. Thanks."}, {"prompt": LONG, "expected": "y"}, True),
    ({"prompt": "Six times seven?", "expected": "42"}, {"prompt": "Half of 84?", "expected": "42"}, False),
    ({"prompt": "What is 2*2?", "expected": "4"}, {"prompt": "What is 2+2?", "expected": "4"}, False),
]


def test_an_old_id_is_private_if_it_holds_the_same_question(site):
    def tests(side, prefix, **more):
        return [{"id": f"{prefix}{at}", **case[side], **more} for at, case in enumerate(RENAMES)]

    # Two boards, so that no case's text is common on its board.
    for board, cases in (("b", slice(0, 4)), ("c", slice(4, None))):
        record(site, *tests(0, "old")[cases], board=board)
        record(site, *tests(1, "new", private=True)[cases], board=board)
    found = private_by_build()
    assert found["b"][0] | found["c"][0] == {f"old{at}" for at, case in enumerate(RENAMES) if case[2]}


def test_it_follows_a_chain_of_renames_and_corrections(site):
    record(site, {"id": "a", "prompt": "First wording"})
    record(site, {"id": "b", "prompt": "First wording"})
    record(site, {"id": "b", "prompt": "Better words"})
    record(site, {"id": "c", "prompt": "Better words", "private": True})
    assert private_by_build() == {"b": [{"a"}, {"b"}, {"b"}, {"c"}]}


def test_renumbering_does_not_spread_privacy_to_the_other_tests(site):
    questions = [{"prompt": f"Question {letter}", "expected": "B"} for letter in "vwxyz"]
    record(site, *({"id": str(at), **question} for at, question in enumerate(questions[1:])))
    questions[1]["private"] = True
    record(site, *({"id": str(at), **question} for at, question in enumerate(questions)))
    assert private_by_build() == {"b": [{"0"}, {"1"}]}


def test_a_shared_instruction_or_label_makes_nothing_private(site):
    tests = [{"id": f"t{n}", "prompt": "Classify the image.", "expected": "sheep"} for n in range(4)]
    record(site, *tests, {"id": "p", "prompt": "Classify the image.", "expected": "sheep", "private": True})
    record(site, {"id": "p", "prompt": "Another question", "expected": "sheep"}, board="other")
    assert private_by_build() == {"b": [{"p"}], "other": [set()]}


def test_a_new_question_under_a_private_id_does_not_publish_the_old_one(site):
    for word, private in (("CANARY", True), ("Public", False)):
        tests = [{"id": "t", "prompt": f"{word} prompt", "expected": f"{word}ref", "private": private}]
        site.board(tests=tests, runs={"m": {"t": f"{word} answer"}}, rule="text")
        site.record() if private else site.run("build")
    assert canaries(site) == set()
    assert "Public prompt" in text_of(site.root / "site", "b/2/coverage")
    assert '"output":"Public answer"' in "".join(published_text(site.root / "site").values())


def test_nothing_stays_of_a_renamed_test_on_a_renamed_board(site):
    def board(name, test, private):
        messages = [{"role": "system", "content": "CANARYsystem"}, {"role": "user", "content": "$CANARY^2$"}]
        secret = {"id": test, "prompt": messages, "expected": "CANARYreference", "private": private}
        said = [{"role": "user", "content": "CANARYturn"}, {"role": "assistant", "content": "CANARYanswer"}]
        runs = [{"model": "m", "test": test, "messages": said}, {"model": "m", "test": "open", "output": "a"}]
        site.board(
            name, tests=[secret, {"id": "open", "prompt": "Public", "expected": "a"}], runs=runs, rule="text"
        )

    board("old", "first", False)
    site.record()
    shutil.rmtree(site.root / "content/boards/old")
    board("new", "first", False)
    site.record()
    board("new", "second", True)
    assert "holds the text of the private test second of board new" in site.run("build").err
    assert canaries(site) == set()
    assert "Public" in text_of(site.root / "site", "old/1/coverage")


def test_rubrics_and_criteria_that_only_private_tests_have_are_left_out(site, server):
    server.decide = lambda body: (
        verdict() if "First answer" not in str(body) else '{"reason": "", "winner": "tie"}'
    )
    shared = {
        "criteria": "Shared criteria",
        "categories": {"open": "Open criteria", "closed": "CANARYcategory"},
    }
    tests = [
        {"id": "a", "category": "open", "rule": "judge", "rubric": "shared"},
        {"id": "b", "category": ["open", "closed"], "rule": "judge", "rubric": "shared", "private": True},
        {"id": "c", "expected": "x", "rule": "text", "rubric": "own", "private": True},
    ]
    rubrics = {"shared": shared, "own": {"criteria": "CANARYcriteria"}}
    runs = {model: dict.fromkeys("abc", model) for model in "mn"}
    site.board(tests=tests, runs=runs, rubrics=rubrics, judge=server.settings())
    site.run("judge", "b")
    site.run("judge", "b", "--pair", "m", "n")
    site.run("build")
    assert canaries(site) == set()
    assert "Shared criteriaCategory: openOpen criteria" in text_of(site.root / "site", "b/1/rules")


def test_a_python_rule_gives_away_neither_a_short_key_nor_a_text_in_its_reason(site):
    code = (
        "KEY = {7: 'B'}  # CANARY\ndef score(answer, test): return answer == 'a', 'Not ' + 'CANARYref'[::1]"
    )
    examples = [{"output": output, "score": int(output == "a")} for output in "ab"]
    rule = {"checks": [{"type": "python", "function": "key.py:score"}], "examples": examples}
    tests = [
        {"id": "open"},
        {"id": "7", "expected": "B", "private": True},
        {"id": "8", "expected": "CANARYref", "private": True},
    ]
    rules = {"r": rule, "key.py": code.replace("'CANARYref'", "'ferYRANAC'").replace("::1", "::-1")}
    site.board(tests=tests, runs={"m": dict.fromkeys(("open", "7", "8"), "a")}, rules=rules, rule="r")
    site.run("build")
    assert canaries(site) == set()


@pytest.mark.parametrize(
    "value",
    [
        Run("t", output="CANARY", done_reason="CANARY", messages="CANARY"),
        Test(id="t", prompt="CANARY", messages="CANARY", values={"CANARY": "CANARY"}),
        Verdict("CANARY", "t", "judge", "2027-01-01", "wrong", reason="CANARY", quote="CANARY", raw="CANARY"),
    ],
)
def test_only_listed_fields_of_a_hidden_value_stay(value):
    assert "CANARY" not in repr(public_part(value))
    assert "'t'" in repr(public_part(value))
