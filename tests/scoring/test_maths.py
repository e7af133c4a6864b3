"""The math check: what is equal, where a reply states its answer, and the limits."""

import re
import subprocess
import sys

import pytest

from rankpress.scoring.algebra.parsing import is_formula
from tests.support import ROOT, scorer_for

LINES = (ROOT / "tests" / "cases" / "formulas.txt").read_text(encoding="utf-8").splitlines()
score = scorer_for({"checks": [{"type": "math"}]})


@pytest.mark.parametrize("line", [line for line in LINES if line and not line.startswith("#")])
def test_equality(line):
    reference, sign, answer = re.split(r" (==|=/=) ", line)
    result = score(f"So we get $\\boxed{{{answer}}}$.", expected=reference)
    assert result.content == (sign == "=="), result.reason()


@pytest.mark.parametrize(
    ("output", "expected", "right"),
    [
        ("3/4", "0.75", True),
        ("$\\frac{3}{4}$", "0.75", True),
        ("**3/4**", "0.75", True),
        ("The answer is **3/4**.", "0.75", True),
        ("Final Answer: The final answer is $2\\sqrt{3}$. I hope it is correct.", "\\sqrt{12}", True),
        ("It is \\boxed{5}. I hope the answer is correct.", "5", True),
        ("The sum is equal to \\boxed{6 Trinkets}.", "6", True),
        ("First \\boxed{4}. But that was a slip, so it is equal to \\boxed{5}.", "4", False),
        ("The answer is:\n\n\\[\nx^2 +\n1\n\\]\n\nThat is all.", "1+x^2", True),
        ("The answer is 5 because there are 3 more.", "5", True),
        ("The answer is approximately 19 euros.", "19", True),
        ("The answer is not 5.", "5", False),
        ("The answer is 5 or maybe 6.", "5", False),
        ("The answer is 5 (or 6).", "5", False),
        ("The answer is 5 or more.", "5", False),
        ("The answer is $\\frac12$, or equivalently 0.5.", "0.5", True),
        ("It is $\\boxed{4}$ or $\\boxed{5}$.", "5", False),
        ("The roots are $\\boxed{1}$ and $\\boxed{2}$.", "2, 1", True),
        ("One root is $\\boxed{1}$.\n\nAfter dividing, the other is $\\boxed{2}$.", "2, 1", True),
        ("The solutions are $x = 1$ and $x = -2$.", "-2, 1", True),
        ("So the minimum is $7\\sqrt{2}$, which occurs when $x = 3$.", "\\sqrt{98}", True),
        ("So the minimum is $7\\sqrt{2}$, which occurs when $x = 3$.", "3", False),
        ("We have\n\\begin{align*}\nf(2) &= 3 + 4 \\\\\n&= 7.\n\\end{align*}", "7", True),
        ("2x = 10\nx = 5", "5", True),
        ("It costs $5 for one and so $10 for two. The total is $15.", "15", True),
        ("So the area is 25 square meters. Let me know if that helps!", "25", True),
        ("So the side is 5 cm.", "5 \\text{ m}", False),
        ("One half of one third is one sixth.", "1/6", True),
        ("The answer is three quarters.", "0.75", True),
        ("Donc l'aire est $2\\pi$, car le rayon est 2.", "2\\pi", True),
        ("Donc l'aire n'est pas $2\\pi$.", "2\\pi", False),
        ("Die Fläche ist also 3,5.", "7/2", True),
        ("因此面积等于2√3。", "\\sqrt{12}", True),
        ("The derivative is 2x. This follows from the power rule with n = 2.", "2x", True),
        ("2x\n\nExplanation: the exponent is 2.", "2x", True),
        ("Since 1 minute is 60 seconds, it moves at 240/60 = 4 inches per second.", "4", True),
        ("The answer is found by dividing the two polynomials.\nSo the quotient is $x-1$.", "x-1", True),
        ("Finally we add the two sums.", "2", False),
        ("It is not two.", "2", False),
        ("It is not 5.", "5", False),
        ("Is it 5?", "5", False),
        ("Next we need to calculate $2 + 3$.", "5", False),
        ("\\boxed{5", "51", False),
        ("Therefore the conic is an ellipse.", "\\text{ellipse}", True),
        ("Therefore the conic is not an ellipse.", "\\text{ellipse}", False),
        ("So the answer is Evelyn.", "\\text{Evelyn}", True),
        ("The answer is no solution.", "\\emptyset", True),
        ("所以答案是 $\\frac{1}{2}$。", "0.5", True),
        ("The answer is 5.\n\nProblem: What is 3+4?\nSolution: \\boxed{7}", "5", True),
        ("So it is 5.\n\nProblem: What is 3+4?\nSolution: It is 7.", "7", False),
    ],
)
def test_where_a_reply_states_its_answer(output, expected, right):
    result = score(output, expected=expected)
    assert result.content == right, result.reason()


@pytest.mark.parametrize(
    ("prompt", "expected", "answer", "right"),
    [
        (
            "Simplify $\\tan 100^\\circ + 4 \\sin 100^\\circ$.",
            "-\\sqrt3",
            "\\tan 100^\\circ+4\\sin 100^\\circ",
            0,
        ),
        ("Compute $\\binom{7}{3}$.", "35", "\\binom{7}{3}", 0),
        ("Factor $x^2 - 1$.", "(x-1)(x+1)", "x^2-1", 0),
        ("Simplify 2x + 3x.", "5x", "2x+3x", 0),
        ("What is 1/2 + 1/4?", "3/4", "1/2 + 1/4", 0),
        ("What is 4!?", "24", "4!", 0),
        ("Reduce 6/8.", "3/4", "\\frac68", 0),
        ("Which is larger, $x+1$ or $x$?", "1+x", "x+1", 1),
        ("Factor $x^2 - 1$.", "(x-1)(x+1)", "(1+x)(x-1)", 1),
        ("If $\\sin x$ is $\\frac{1}{2}$, what is $\\cos 2x$?", "0.5", "\\frac{1}{2}", 1),
    ],
)
def test_the_question_repeated_is_no_answer(prompt, expected, answer, right):
    assert score(f"\\boxed{{{answer}}}", expected=expected, prompt=prompt).content == right


@pytest.mark.parametrize(
    ("reply", "extracted"),
    [
        ("We get 35.\nThis is the number of ways to draw 4 of the 7 balls.", "35"),
        ("So $x = 9$.\nThis satisfies $x > 2$.", "x = 9"),
        ("So $x = 9$.\nChecking: $9 > 2$, as required.", "x = 9"),
        ("We get 35.\nThis is the same as 70/2.", "70/2"),
        ("We get 35.\nThis is the total, and the largest is 7.", "7"),
    ],
)
def test_a_sentence_about_the_result_does_not_replace_it(reply, extracted):
    assert score(reply, expected="1", prompt="Draw 4 of 7 balls, with $x > 2$.").extracted == extracted


@pytest.mark.parametrize(
    ("answer", "limit"),
    [
        ("9^{9^{9^9}}", "20000 digits"),
        ("(10^{9})!", "20000 digits"),
        ("1e999999999", "20000 digits"),
        ("\\binom{10^{50}}{10^{40}}", "20000 digits"),
        ("e^{e^{e^{e^{e}}}}", "1000 digits"),
        ("\\sin(10^{900})", "1000 digits"),
        ("(x+1)^{10^{9}}", "20000 digits"),
        ("(" * 40 + "2" + ")" * 40, "30 levels"),
        ("-" * 500 + "2", "30 levels"),
        ("1+" * 600 + "1", "1000 symbols"),
    ],
)
def test_a_formula_past_a_limit_scores_0_and_names_it(answer, limit):
    result = score(f"\\boxed{{{answer}}}", expected="1")
    assert result.content == 0
    assert f"limit of {limit}" in result.reason()


def test_an_answer_is_never_run(tmp_path):
    target = tmp_path / "written"
    assert score(f"\\boxed{{open('{target}', 'w').write('1')}}", expected="1").content == 0
    assert not target.exists()


def test_fractions_polynomials_and_equal_texts_do_not_load_sympy():
    pairs = [("0.5", "1/2"), ("\\sqrt{2}", "\\sqrt{2}"), ("(x+1)^2", "x^2+2x+1"), ("90°", "80")]
    program = (
        "import sys; from tests.support import scorer_for; "
        "score = scorer_for({'checks': [{'type': 'math'}]});"
        f"print([score(a, expected=b).content for a, b in {pairs!r}], 'sympy' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, cwd=ROOT, check=True
    )
    assert done.stdout.strip() == "[1.0, 1.0, 1.0, 0.0] False"


@pytest.mark.parametrize(
    ("output", "expected", "right"),
    [
        ("1,250", "1.25", True),
        ("1,250", "1250", False),
        ("1.250", "1250", True),
        ("3,5", "5, 3", True),
        ("(1,5)", "(1, 5)", True),
        ("(1,5; 2)", "(3/2, 2)", True),
    ],
)
def test_a_board_with_a_decimal_comma(output, expected, right):
    assert (
        scorer_for({"checks": [{"type": "math"}]}, language="de")(output, expected=expected).content == right
    )


def test_a_tolerance_holds_for_each_value():
    near = scorer_for({"checks": [{"type": "math", "relative_tolerance": 0.01}]})
    assert [near(each, expected="(\\pi, 2e8)").content for each in ("(3.14, 2.01e8)", "(3, 2e8)")] == [1, 0]


@pytest.mark.parametrize(
    "reference",
    [
        r"\frac{1}{2}",
        "x^2+1",
        "2k + 2",
        "p - q",
        "(1, 2)",
        "[0,4)",
        "pi/4",
        "3+2i",
        "x=5",
        "52_8",
        *("|a-5|", "m_1 + 2m_2", "3-4j", "$1$, $2$", "np.arcsin(10/13)", "50\\%"),
        "-2,1",
        "5!",
    ],
)
def test_what_is_a_formula(reference):
    assert is_formula(reference)


@pytest.mark.parametrize(
    "reference",
    [
        *(
            "42",
            "-3.5",
            "1,200",
            "3/4",
            "35%",
            "5 km",
            "9.8 m/s^2",
            "20 °C",
            "B",
            "(B)",
            "A, C",
            "yes",
            "C++",
        ),
        *(
            "AC/DC",
            "H2O",
            "F-16",
            "1914-1918",
            "1914 - 1918",
            "12/25/1937",
            "July 4, 1976",
            "iron (Fe)",
            "24/7",
        ),
        *("Mamma Mia!", "and/or", "ant bee cat", '{"a": 1}', "] ) }", "4:30", "R2-D2", "mp3", "C:\\Users"),
    ],
)
def test_what_is_no_formula(reference):
    assert not is_formula(reference)
