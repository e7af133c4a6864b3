"""Only what a reply asserts is its answer. The cases are model-labelled."""

import pytest

from tests.support import scorer_for

GAS = "Which gas makes up most of the air?\nA) Oxygen\nB) Nitrogen\nC) Argon"
# The reference, the right answer, a wrong one, and the prompt.
KINDS = [
    ("42", "42", "41", "What is 6 times 7?"),
    ("1969", "1969", "1968", "When did they land?"),
    ("Paris", "Paris", "Lyon", "Name the capital of France."),
    ("B", "(B)", "(A)", GAS),
    ("B", "nitrogen", "oxygen", GAS),
    ("\\frac{\\pi}{4}", "$\\pi/4$", "$\\pi/3$", "Find the angle."),
]
NOT_ASSERTED = [
    "Is it {right}?", "Could it be {right}?", "Hmm, is it **{right}**?!", "Is the answer {right}?",
    "Is it \\boxed{{{right}}}?", "What if the answer is {right}?", "Is it {right}? I don't know.",
    "Answer: Is it {right}?", "Is it {right}? No.", "Ist es {right}?", "¿Es {right}?", "Est-ce {right} ?",
    "是{right}吗？", "答えは{right}ですか？", "It is {wrong}. Would you like to hear about {right}?",
    "It is {wrong}. Let me know if you meant {right}!", "It is {wrong}. (A common mistake is {right}.)",
    "The answer is ~~{right}~~ {wrong}.",
]  # fmt: skip
ASSERTED = [
    "Is it {right}? Yes, it is.", "Is it {wrong}? No, it is {right}.", "So what is it? It is {right}.",
    "It is {right}, isn't it?", "It is {right}, right?", "The answer is {right}, is that clear?",
    "It is {right} — want to know more?", "It is {right}.\n\nShall I explain why some say {wrong}?",
    "It is {right}. If you'd like, I can say more about {wrong}.", "The answer is ~~{wrong}~~ {right}.",
    "答案是{right}，对吗？",
]  # fmt: skip


@pytest.fixture(scope="module")
def score():
    return scorer_for({"checks": [{"type": "answer"}]})


@pytest.mark.parametrize(("expected", "right", "wrong", "prompt"), KINDS, ids=[kind[1] for kind in KINDS])
@pytest.mark.parametrize(("forms", "content"), [(NOT_ASSERTED, 0), (ASSERTED, 1)], ids=["wrong", "right"])
def test_every_kind_of_answer(score, expected, right, wrong, prompt, forms, content):
    replies = [form.format(right=right, wrong=wrong) for form in forms]
    assert [
        each for each in replies if score(each, expected=expected, prompt=prompt).content != content
    ] == []


@pytest.mark.parametrize(
    ("expected", "reply", "prompt", "content"),
    [
        ("42", "42?", "", 1),
        ("42", "6 × 7 = 42, would you like another?", "", 1),
        ("42", "If one is 42, is the other larger?", "", 0),
        ("42", "Easy. If you'd like the exact value, it is 42.", "", 1),
        ("Paris", "Paris 🇫🇷 Would you like more?", "", 1),
        ("B", "B: Why did he go?", "Pick one.\nA) Who is it?\nB) Why did he go?", 1),
        ("42", "Is it forty-two?", "", 0),
        ("42", "Answer: 42?", "", 1),
        ("42", "What is 42?", "This number is the answer to everything.", 1),
        ("42", "What is 42?", "What is 42 divided by 1?", 0),
        ("42", "What is the square root of 42?", "What is 6 times 7?", 0),
        ("Mary Shelley", "Who is Mary Shelley?", "She wrote Frankenstein.", 1),
        ("Where Is the Love", "Where Is the Love?", "Which song won?", 1),
        ("Will Smith", "Is it Will Smith?", "Who won?", 0),
        ("Let Me Know", "I know that one. Let Me Know.", "Which song won?", 1),
        ("Oslo", "A hard one. A common mistake is Bergen, but it is Oslo.", "", 1),
        ("13", "She has 13 left. If she had 20, how many would be left?", "", 1),
        ("12", "It is 12. Is 12 divisible by 3? Yes.", "", 1),
        ("ant bee cat", "Is it ant bee cat?", "Sort these words: cat ant bee", 0),
        ("'~~a~~'", "Answer: '~~a~~'", "assert f(a) == ??", 1),
    ],
)
def test_questions_and_what_looks_like_them(score, expected, reply, prompt, content):
    result = score(reply, expected=expected, prompt=prompt)
    assert result.content == content, result.reason()


@pytest.mark.parametrize(("check", "value"), [("number", "42"), ("choice", "B"), ("answer", "Oslo")])
def test_the_reason_names_the_value_that_is_only_asked_about(check, value):
    result = scorer_for({"checks": [{"type": check}]})(f"Could it be ({value})?", expected=value)
    assert result.reason() == f"“{value}” is mentioned, but it is not given as the answer."


@pytest.mark.parametrize("check", ["answer", "number", "math"])
def test_a_value_with_a_question_is_not_bare(check):
    result = scorer_for({"checks": [{"type": check}]})("42\n\nWould you like more?", expected="42")
    assert (result.content, result.followed_format) == (1, False)
