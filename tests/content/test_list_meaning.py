"""A reference that is a list written as text."""

import csv
from io import StringIO

import pytest

from tests.support import jsonl, shared

CELL = "['Paris', 'Paris, France', 'Lutetia']"
TWAIN = "['Mark Twain', 'Samuel Clemens']"
ITEMS = "Paris", "Paris, France", "Lutetia"


def as_csv(*rows):
    csv.writer(text := StringIO()).writerows(rows)
    return text.getvalue()


def files(cell=CELL, other="Rome", columns=""):
    return {
        "board.yml": f"title: B\nrule: answer\n{columns}",
        "tests/t.csv": as_csv(("id", "expected"), ("t", cell), ("u", other)),
    }


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (files(cell="[0, 4]"), ("[0, 4]",)),
        (files(other="{'a': 1}"), (CELL,)),
        (files(columns="columns: {tests: {expected_1: expected}}"), (CELL,)),
        (files(columns="columns: {tests: {expected_list: expected}}"), ITEMS),
        (
            files(
                "['Paris' 'Paris, France'\n 'Lutetia']", columns="columns: {tests: {expected_list: expected}}"
            ),
            ITEMS,
        ),
        (files(columns="columns: {tests: {expected_all: expected}}"), (", ".join(ITEMS),)),
    ],
)
def test_the_file_or_a_setting_shows_what_is_meant(board, given, expected):
    content = board(given)
    assert (content.problems, content.tests.valid["t"].expected) == ([], expected)


@pytest.mark.parametrize("given", [files(), files("[12, 12.5]", "[3]")])
def test_else_the_owner_is_asked(board, given):
    [problem] = board(given).problems
    assert problem.place.line == 2
    assert all(
        f"{setting}: expected" in problem.fix for setting in ("expected_list", "expected_all", "expected_1")
    )


@pytest.mark.parametrize(
    ("recorded", "scores"), [(["Mark Twain", "Samuel Clemens"], (1, 1)), ([TWAIN], (0, 0))]
)
def test_a_board_with_builds_keeps_its_reading_whatever_new_models_answer(site, recorded, scores):
    site.board(tests=[{"id": "t", "expected": recorded}], runs={"a": {"t": "Mark Twain"}}, rule="text")
    site.record()
    tests = [{"id": "t", "expected": TWAIN}, {"id": "u", "expected": "['x', 'y']"}]
    both = {"t": "Mark Twain, Samuel Clemens"}
    site.board(tests=tests, runs={"a": {"t": "Mark Twain", "u": "x"}, "b": both, "c": both})
    site.record()
    assert tuple(site.results()["a", test, 1]["effective"] for test in "tu") == scores


def test_a_code_benchmark_keeps_its_literals(board):
    tests = jsonl(shared("crux") / "tests/tests.jsonl")
    table = as_csv(("id", "expected"), *((test["id"], test["expected"]) for test in tests))
    content = board({"board.yml": "title: B\nrule: text", "tests/t.csv": table})
    assert content.problems == []
    assert {test.expected for test in content.tests.valid.values()} == {(t["expected"],) for t in tests}
