"""What holds for any reply: one reading whatever the reference, a true place, and never a traceback.

FUZZ_ROUNDS=100000 tries more replies.
"""

import os
import random
from pathlib import Path

import pytest

from rankpress.scoring.checks import answer as answer_check
from rankpress.scoring.checks import check_class
from rankpress.scoring.checks.base import Answer, Context
from rankpress.scoring.final_answer.vocabulary import built_in
from tests.support import a_test, scorer_for

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "300"))
GAS = "Which gas?\nA. Oxygen\nB. Nitrogen\nC. Argon"
SIGNS = [
    *"\n\n.,:;?!-−/*_=%$()[]{}\"'`\\½İß、。\u200b\u0301", "**", "~~", ". ", ", ", "\n\n", "\n- ", "\\,",
    "```",
    "\\boxed{", "\\text{", "\\frac{", "<answer>", "</answer>", '{"answer": "', '"choice":', "####",
    "Answer: ",
    "The answer is ", "\nQuestion: ", "10^", "3.5", "1,000", "1989", " km",
]  # fmt: skip
TABLES = [
    [entry.replace("*", "") for entries in table.values() for entry in entries]
    for table in built_in().values()
]
ENGLISH = TABLES[list(built_in()).index("en")]


def checker(**options):
    """Without the rule around it, which would catch an exception."""
    check = check_class(options["type"]).model_validate(options)
    return check.prepare(Context(Path(), "en", (check,), None))


def replies(values, rounds=ROUNDS):
    """Strings of the reader's own words and signs."""
    rng = random.Random(repr(values))
    for _ in range(rounds):
        pools = [values, values, SIGNS, SIGNS, ENGLISH, rng.choice([ENGLISH, rng.choice(TABLES)])]
        parts = (
            rng.choice(rng.choice(pools)) + rng.choice(["", " ", " "]) for _ in range(rng.randint(1, 14))
        )
        if text := "".join(parts).strip():
            yield text


def read(check, text, prompt, **test):
    found = check(Answer(text, text, prompt=prompt), a_test(prompt=prompt, **test))
    assert found.reason.worded()
    assert found.span is None or 0 <= found.span[0] <= found.span[1] <= len(text), text
    return found


@pytest.mark.parametrize(
    ("options", "prompt", "references", "values"),
    [
        ({}, GAS, ["A", "B", "C"], ["A", "(B)", "c", "Oxygen", "argon"]),
        ({}, "Is it red?", ["yes", "no", "maybe"], ["yes", "No", "true", "maybe", "it is red"]),
        ({}, "What is 3 + 4?", ["7", "8", "-7", "1/2"], ["7", "8", "seven", "a half"]),
        (
            {"classes": ["hate", "not-hate", "very hateful"]},
            "Not you",
            ["hate", "not-hate"],
            ["hate", "not-hate"],
        ),
        (
            {"classes": ["1", "2", "3"]},
            "Rate it.\n1. bad\n2. fair\n3. good",
            ["1", "2", "3"],
            ["1", "2", "good"],
        ),
    ],
    ids=["options", "yes or no", "numbers", "classes", "numbered classes"],
)
def test_no_reply_is_right_for_two_references(options, prompt, references, values):
    check, scored = checker(type="answer", **options), 0
    for text in replies(values):
        right = [each for each in references if read(check, text, prompt, expected=each).score]
        assert len(right) <= 1, text
        scored += len(right)
    assert scored > ROUNDS // 10


@pytest.mark.parametrize("values", [["1961", "1989"], ["Oslo", "Bergen"], ["8", "six"]])
@pytest.mark.parametrize("marker", ["Answer: {}", "The answer is {}.", "\\boxed{{{}}}", '{{"answer": "{}"}}'])
def test_a_marked_fact_is_right_for_one_reference_at_most(values, marker):
    check = checker(type="answer")
    for text in replies(values, ROUNDS // 4):
        for stated in (*values, " or ".join(values), " and ".join(values)):
            reply = f"It says {text.replace('Question', '')}.\n\n{marker.format(stated)}"
            assert not all(read(check, reply, "Which?", expected=each).score for each in values), reply


@pytest.mark.parametrize(
    ("check", "prompt", "expected"),
    [
        ("answer", "Who won?", "Ann B. Lee Jr."), ("answer", "Which is bigger, Venus or Mars?", "Venus"),
        ("answer", "When?", "1989"), ("answer", "When?", "July 4, 1976"), ("answer", "How many legs?", "8"),
        ("answer", "Sort these: cat ant bee", "ant bee cat"), ("answer", "assert f(1) == ??", "['a', 1]"),
        ("answer", "Pick.\n1. red\n2. blue", "2"), ("answer", GAS, "A, C"), ("answer", "", "\\frac{\\pi}{4}"),
        ("answer", "Name both.", ("red", "blue")), ("number", "", ("2", "3")), ("number", "", "5 km"),
        ("choice", "", "B"), ("math", "", "x^2"), ("text", "", "Straße"), ("answer", "多少个？", "十三"),
    ],
)  # fmt: skip
def test_any_string_of_the_readers_own_words_is_read(check, prompt, expected):
    items = expected if isinstance(expected, tuple) else ()
    written = ", ".join(items) or expected
    ready = checker(type=check)
    for text in replies([written, *written.split(), "Mars", "2"]):
        read(ready, text, prompt, expected=written, expected_all=items)
        read(ready, written, text, expected=written, expected_all=items)
        if check == "answer":
            read(ready, written, prompt, expected=text)


@pytest.mark.parametrize(("prompt", "expected", "value"), [("What is 3 + 4?", "7", "7"), (GAS, "B", "(B)")])
def test_a_closing_sentence_alone_gives_what_the_whole_reply_gives(monkeypatch, prompt, expected, value):
    closings = [
        f". The answer is {value}.",
        f"\nAnswer: {value}",
        "\n#### 8",
        ". So the answer is C",
        "\n\\boxed{7}",
        "\n**Answer: 007**",
        ". The answer is -7.",
        ". The answer isB",
        ". The answer is 1,007",
        ". The answer is D.",
    ]
    texts = [
        f"We look at the question once more. {text}{closing}"
        for text in replies(["7", "8", "A", "B"])
        for closing in closings
    ]
    results = []
    for _ in range(2):
        check = checker(type="answer")
        results.append({text: read(check, text, prompt, expected=expected) for text in texts})
        monkeypatch.setattr(answer_check, "closing_statement", lambda text: None)
    assert [text for text in texts if results[0][text] != results[1][text]] == []


@pytest.mark.parametrize(
    ("rule", "expected", "output"),
    [
        ("answer", "7", "<think>7</think>It is not 7 + 7. The answer is ⟦7⟧."),
        ("answer", "7", "😀\u200b So it\u00ad costs $⟦7⟧, not 8.\n\nQuestion: 7?\nAnswer: 7"),
        ("answer", "1000", "We get $x\\,=\\,\\boxed{⟦1\\,000⟧}$."),
        ("answer", "13", "他有16个，吃了3个，答案是⟦13⟧个。"), ("number", "13", "小明还剩⟦十三⟧个苹果。"),
        ("number", "2.5", "It takes ⟦two and a half⟧ hours."), ("number", "4", "It is ⟦4 or 5⟧."),
        ("choice", "B", "A is wrong. Cafe\u0301, “so” I pick (⟦B⟧), not A."),
        ("answer", "B", "It is ⟦nitrogen⟧."),
        ("answer", "no", "There is no doubt. So ⟦no⟧, it is not."),
        ("answer", "Oslo", "Not Oslo's fjord.\nAnswer: İt is ⟦Oslo⟧"),
        ("answer", "H2O", "It is $\\mathrm{⟦H_2O⟧}$."),
        ("answer", "Beyoncé", '{"answer": "⟦Beyonc\\u00e9⟧"}'),
        ("answer", "[1, 2]", "Not [2].\nIt is `⟦[1,2]⟧`"),
        ("answer", "ant bee cat dog", "Sorted:\n1. ⟦ant\n2. bee\n3. cat\n4. dog⟧"),
        ("math", "\\pi/4", "With \\pi/4 in mind, $\\boxed{⟦\\frac{\\pi}{4}⟧}$."),
        ("math", "x^2", "x^2 is given. So we get ⟦x^2⟧.\n\nShall I go on?"),
        ("text", "Straße", "**⟦STRASSE⟧**"),
        ({"checks": [{"type": "text", "contained": 1}]}, "Rome", "Not Rome,  Straße, but  ⟦ROME⟧."),
        ({"extract": "final", "checks": [{"type": "text"}]}, "第3章", "第3章。答案是⟦第3章⟧。"),
    ],
)  # fmt: skip
def test_the_place_is_where_the_check_read(rule, expected, output):
    score = scorer_for({"checks": [{"type": rule}]} if isinstance(rule, str) else rule)
    result = score(
        output.replace("⟦", "").replace("⟧", ""), expected=expected, prompt=GAS * (expected == "B")
    )
    assert (result.read_start, result.read_end) == (output.index("⟦"), output.index("⟧") - 1)
