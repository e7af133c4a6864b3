"""A reference that is a worked solution counts by its result."""

import pytest

import rankpress
from rankpress.content.references import result_of

SOLUTION = "She has 9 * 2 = 18 eggs.\n#### 18"


@pytest.mark.parametrize(
    ("reference", "prompt", "result"),
    [
        (SOLUTION, "", "18"),
        ("It is <<2*600=1200>>1200. #### 1,200\n", "", "1,200"),
        (r"First $\boxed{2}$ is halved twice, to $\boxed{\frac{1}{2}}$.", "", r"\frac{1}{2}"),
        (r"The set is $\boxed{\{1, 2\}}$. [asy] draw((0,0)); [/asy]", "", r"\{1, 2\}"),
        (r"The roots are $\boxed{1}$ and $\boxed{-3}$.", "", "1, -3"),
        (r"So $x = \boxed 9$.", "", "9"),
        (r"It never closes: \boxed{1", "", None),
        ("Two plus two makes four, so the answer is 4.", "", "4"),
        ("The answer is not 3. Half of 7 is 3.5.\n**Final answer:** 3.5", "", "3.5"),
        ("Only five is prime. So the answer is (B).", "", "(B)"),
        ("She sells 9 eggs. She earns 9 * 2 = $18 a day.", "How much does she earn?", "18"),
        ("After 3 days, Tom has 12 apples left.", "How many are left after 3 days?", "12"),
        ("It takes 2 hours and 30 minutes.", "How long does it take?", None),
        ("About 5 million people live there.", "How many live there?", None),
        ("Apollo 11 landed there in the summer.", "What landed there?", None),
        ("The answer is unknown.", "(A) Yes. (B) The answer is unknown.", None),
        ('{"text": "the answer is 4"}', "", None),
        ("Blowin' in the Wind", "", None),
    ],
)
def test_the_result_of_a_reference(reference, prompt, result):
    assert result_of(reference, prompt) == result


@pytest.mark.parametrize(
    ("rule", "right"), [("answer", "18"), ("number", "18"), ("math", "18"), ("text", SOLUTION)]
)
def test_only_rules_that_compare_final_answers_drop_the_working(site, rule, right):
    site.board(
        rule=rule, tests=[{"id": "t", "expected": SOLUTION}], runs={"a": {"t": right}, "b": {"t": "9"}}
    )
    site.record()
    assert {model: entry["effective"] for model, entry in site.ranking().items()} == {"a": 1, "b": 0}
    assert [rankpress.score(rule, output, expected=SOLUTION).content for output in (right, "9")] == [1, 0]
