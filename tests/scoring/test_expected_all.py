"""`expected_all` under the checks that do not read a final answer."""

import pytest

import rankpress

CALLS = [{"name": "f", "arguments": {"a": 1}}, {"name": "g", "arguments": {"b": 2}}]


@pytest.mark.parametrize(
    ("rule", "items", "output", "score"),
    [
        ("text", [2, 3, 5], "5, 3 and 2.", 1),
        ("text", [2, 3, 5], "[2, 3, 5]", 1),
        ("text", [2, 3, 5], "5", 0),
        ("text", [2, 3, 5], "2, 3, 5, 7", 0),
        ("text", [2, 3, 5], "-2, 3, 5", 0),
        ("text", [2, 3, 5], "2, 3.5", 0),
        ("text", ["York", "New York"], "- New York\n- york", 1),
        ("text", ["York", "New York"], "New York", 0),
        ("math", [2, r"\frac{1}{2}"], r"\boxed{0.5, 2}", 1),
        ("math", [2, r"\frac{1}{2}"], r"\boxed{2}", 0),
        ("tool_calls", CALLS, "[g(b=2), f(a=1)]", 1),
        ("tool_calls", CALLS, "[g(b=2)]", 0),
    ],
)
def test_every_item_is_needed_and_nothing_else(rule, items, output, score):
    assert rankpress.score(rule, output, expected_all=items).content == score


@pytest.mark.parametrize("rule", ["overlap", {"checks": [{"type": "json", "values": {"expected": "$"}}]}])
def test_a_check_that_compares_one_text_refuses_it(rule):
    with pytest.raises(rankpress.ContentError, match="cannot score expected_all"):
        rankpress.score(rule, "[1, 2]", expected_all=[1, 2])


@pytest.mark.parametrize(
    "table", ['id,expected_all\nt,"[2, 3]"\n', "id,expected_all_1,expected_all_2\nt,2,3\n"]
)
def test_it_is_recorded_and_a_change_of_meaning_is_a_changed_reference(site, table):
    folder = site.board(tests=[{"id": "t", "expected": "2, 3"}], runs={"m": {"t": "3, 2"}}, rule="text")
    site.record()
    (folder / "tests/tests.jsonl").unlink()
    site.write(folder / "tests/t.csv", table)
    site.record()
    assert site.json("diff", "b", 1, 2)["models"][0]["causes"] == {"reference": 1}
    site.run("verify")
