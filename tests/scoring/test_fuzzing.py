"""Our own parsers on strings of their own tokens. FUZZ_TRIES=100000 tries more, and FUZZ_SEED others."""

import os
import random

import pytest

from rankpress.scoring.algebra import known_words
from rankpress.scoring.algebra.equivalence import Comparison
from rankpress.scoring.compiled import BrokenRuleError
from tests.support import scorer_for

TRIES, SEED = int(os.environ.get("FUZZ_TRIES", "1500")), int(os.environ.get("FUZZ_SEED", "0"))

ATOMS = [
    *"0125xynCeiRf",
    *("-1", "0.5", "0.333333", "12", "1e9", "1e-400", "99999", "\\pi", "\\infty", "-\\infty", "\\mathbb{R}"),
    *(
        "\\emptyset",
        "\\text{in}",
        "\\text{even}",
        "\\mathbb{Z}",
        "1,200",
        "0.\\overline{3}",
        "f(x)",
        "²",
        "٣",
    ),
]
FORMS = [
    *(
        f"@{sign}@"
        for sign in ("+", "-", "/", "^", " ", "=", "<", "\\ge ", ":", ", ", " or ", "\\pm ", "\\ne ")
    ),
    *(f"@{sign} @" for sign in ("\\cup", "\\cap", "\\setminus", "\\in", "\\approx")),
    *(f"{name}(@)" for name in ("sin", "log", "ln", "tan", "arcsin", "exp", "floor", "max", "gcd", "coth")),
    *("(@)", "(@, @)", "[@, @)", "\\{@, @\\}", "\\{x | @\\}", "|@|", "-@", "@!", "@°", "@\\%", "@_@", "@ cm"),
    *(
        "\\frac{@}{@}",
        "\\sqrt{@}",
        "\\sqrt[@]{@}",
        "\\binom{@}{@}",
        "\\log_{@}(@)",
        "min(@, @)",
        "@ \\text{ km}",
    ),
    *("[[@, @], [@, @]]", "\\begin{pmatrix}@ \\\\ @\\end{pmatrix}", "\\begin{cases}@ & @\\end{cases}"),
]
MATHS_TOKENS = [
    *ATOMS,
    *known_words.SIGNS,
    *known_words.FUNCTIONS,
    *"(){}[]|_^!&' ",
    *(
        "\\\\",
        "\\text{",
        "\\begin{pmatrix}",
        "\\end{pmatrix}",
        "\\over",
        "\\vec",
        " million",
        " where ",
        "km",
    ),
]
CALL_TOKENS = [
    *"()[]{}:,;=\"'\\`#\n 1-.",
    *("f(", "a-b(", "x=", "from=", "print(", '"name": "f"', '"arguments": ', '{"f": ', "true", "1e999", "5L"),
    *("<tool_call>", "</tool_call>", "<function=f>", "<parameter=x>", "</parameter>", "[TOOL_CALLS]", "```"),
    *(
        "<|tool_call>call:f{",
        '<|"|>',
        "<escape>",
        "new int[]{",
        "new HashMap<>()",
        "put(",
        "Map.of(",
        "\\ud800",
    ),
    *("Action: f\nAction Input: ", '"tool_calls": ', '"one_of": ', '"optional": ', "\0", "²", "'''", "\\N{"),
]


def formula(chance, depth):
    if not depth or chance.random() < 0.2:
        return chance.choice(ATOMS)
    first, *parts = chance.choice(FORMS).split("@")
    return first + "".join(formula(chance, depth - 1) + part for part in parts)


def maths(chance):
    if chance.random() < 0.7:
        return formula(chance, 3)
    return " ".join(chance.choices(MATHS_TOKENS, k=chance.randint(1, 7)))


def calls(chance):
    return "".join(chance.choices(CALL_TOKENS, k=chance.randint(1, 14)))


@pytest.mark.parametrize(
    ("check", "text", "frame", "usual"),
    [
        ({"type": "math"}, maths, "\\boxed{@}", ["5", "(1, 2]", "x > 2", "y = 2x", "1, 2", "3 km", "1:2"]),
        ({"type": "tool_calls", "values": "code"}, calls, "@", ["[]", "f(x=1)", '{"f": {"x": [[1], ""]}}']),
    ],
    ids=["algebra", "calls"],
)
def test_every_string_of_tokens_gets_a_score(check, text, frame, usual):
    chance, score = random.Random(SEED), scorer_for({"checks": [check]})
    crashes = {}
    for _ in range(TRIES):
        output, expected = (
            frame.replace("@", text(chance)),
            chance.choice([text(chance), chance.choice(usual)]),
        )
        try:
            result = score(output, expected=expected)
        except BrokenRuleError:  # the reference is refused
            continue
        if result.outcome == "unscored":
            crashes.setdefault(result.reason(), (output, expected))
    assert not crashes


@pytest.mark.parametrize(
    ("output", "expected", "score"),
    [
        (r"5, \text{in}", "5", 1),
        (r"5, \text{in}", r"5 \text{ ft}", 0),
        (r"n, \text{in}", "5", 0),
        ("in", "1, 2", 0),
    ],
)
def test_the_word_in_is_no_relation(output, expected, score):
    assert (
        scorer_for({"checks": [{"type": "math"}]})(f"\\boxed{{{output}}}", expected=expected).content == score
    )


def test_a_check_that_fails_all_the_same_leaves_one_answer_unscored(site, monkeypatch):
    same = Comparison.same
    monkeypatch.setattr(Comparison, "same", lambda *given: [][0] if given[1].label == "13" else same(*given))
    tests = [{"id": f"t{at}", "expected": "7"} for at in range(20)]
    site.board(tests=tests, runs={"m": {test["id"]: "7" for test in tests} | {"t3": "13"}}, rule="math")
    assert "a check failed on answers of m, which have no score: 1, as on t3." in site.run("build").err
    result = site.results()["m", "t3", 1]
    assert (result["outcome"], result["effective"]) == ("unscored", None)
    assert "The math check failed on this answer (IndexError)" in result["reason"]
    assert [site.ranking()["m"][key] for key in ("score", "coverage", "bounds")] == [1, 0.95, [0.95, 1]]
