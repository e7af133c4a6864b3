"""A closed set of classes, and a list of which every item is needed. The cases are model-labelled."""

import pytest

from rankpress.scoring.checks.answer import AnswerCheck
from rankpress.scoring.checks.base import RuleError
from tests.support import a_test, scorer_for

HATE = ["hate", "not-hate"]
GRADES = ["very negative", "negative", "neutral", "positive", "very positive"]
TRUTH = ["pants-fire", "false", "barely-true", "half-true", "mostly-true", "true"]
LISTED = "How does it feel?\nA. positive\nB. negative"
READ = [
    (HATE, "hate", "hate"), (HATE, "Not hate.", "not-hate"), (HATE, "NOT_HATE", "not-hate"),
    (HATE, "This tweet does not contain hate.", "not-hate"), (HATE, "non-hate", "not-hate"),
    (HATE, "It is not polite, and it is hate speech.", "hate"), (HATE, "hate or not-hate", None),
    (HATE, "I cannot say whether it is hate.", None), (HATE, '{"label": "not-hate"}', "not-hate"),
    (HATE, "The word hate occurs in it.\n\nLabel: not-hate", "not-hate"),
    (HATE, "hate\n\nQuestion: And this one?\nAnswer: not-hate", "hate"),
    (GRADES, "very positive", "very positive"), (GRADES, "The review is **Positive**.", "positive"),
    (GRADES, "It is positive, not very positive.", "positive"), (GRADES, "It is not negative.", None),
    (GRADES, "Although the acting is positive, the review is negative.", "negative"),
    (GRADES, "The acting is positive. The plot is negative.", None),
    (GRADES, "Neutral. No, wait, it is negative.", "negative"), (GRADES, "Оценка: neutral", "neutral"),
    (["positive", "negative"], "Very positive!", "positive"),
    (TRUTH, "barely true", "barely-true"), (TRUTH, "TRUE", "true"),
    (TRUTH, "I rate it half-true.", "half-true"),
    (["true", "false"], "barely-true", None), (["True", "False"], "Yes, it is.", "True"),
    (["yes", "no", "maybe"], "There is no clear evidence, so maybe.", "maybe"),
    (["yes", "no", "maybe"], "No. Maybe later studies will differ.", "no"), (["yes", "no"], "Oui.", "yes"),
    (["0", "1"], "The label is 1.", "1"), (["0", "1"], "1.0", "1"), (["0", "1"], "10", None),
    (["1", "2", "3"], "I give it two stars.", "2"), (["-1", "0", "1"], "Score: −1", "-1"),
    (["A", "B", "C"], "A good guess is (b).", "B"), (["A", "B", "C"], "Answer: D", None),
    (["<=50K", ">50K"], "Income: >50K", ">50K"), (["$", "$$"], "$$", "$$"), (["A+", "A", "A-"], "A+.", "A+"),
    (["Sci/Tech", "World"], "This is sci/tech news.", "Sci/Tech"),
    (["正面", "负面"], "情感是负面的。", "负面"),
    (["card_arrival", "card_linking"], "Intent: card arrival", "card_arrival"),
]  # fmt: skip


@pytest.mark.parametrize("check", ["answer", "choice"])
@pytest.mark.parametrize(("classes", "reply", "read"), READ)
def test_a_reply_is_one_class_or_none_whatever_is_expected(check, classes, reply, read):
    score = scorer_for({"checks": [{"type": check, "classes": classes}]})
    results = {name: score(reply, expected=name, prompt="I do not like you") for name in classes}
    assert {result.extracted for result in results.values()} == {read}
    assert [name for name, result in results.items() if result.content] == [read] * bool(read)


@pytest.mark.parametrize(
    ("reply", "read"), [("B", "negative"), ("(A) positive", "positive"), ("A or B", None)]
)
def test_a_class_by_the_letter_that_the_prompt_gives_it(reply, read):
    score = scorer_for({"checks": [{"type": "answer", "classes": ["positive", "negative"]}]})
    assert score(reply, expected="positive", prompt=LISTED).extracted == read


def test_a_reference_outside_the_classes_is_refused():
    with pytest.raises(RuleError, match="not one of the classes") as refusal:
        AnswerCheck(type="answer", classes=HATE).admit(a_test(expected="hat"), "en")
    assert "hate" in refusal.value.fix


def test_the_boards_classes_reach_its_rule_and_are_the_cause_of_what_they_change(site):
    folder = site.root / "content/boards/b"
    files = {
        "board.yml": "title: B\nrule: answer\n",
        "tests/t.csv": "id,prompt,expected\n1,Where?,New York\n2,Where?,York\n",
        "runs/r.csv": "model,test,output\nm,1,New York\nm,2,York? No: New York.\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    site.run("build")
    (folder / "board.yml").write_text(files["board.yml"] + "classes: [York, New York]\n")
    assert "read as one of these classes: York, New York" in " ".join(site.run("build").out.split())


COLOURS, PRIMES, GAS = ["red", "white", "blue"], ["2", "3", "5"], "Which?\nA. Neon\nB. Iron\nC. Argon"
ALL = [
    (COLOURS, "Blue, red and white.", 1), (COLOURS, "The colours are red, white, and blue.", 1),
    (COLOURS, "Sure, they are:\n- Red\n- White\n- Blue\n\nAnything else?", 1),
    (COLOURS, '["blue", "red", "white"]', 1),
    (COLOURS, "Red, white and blue, but not green.", 1),
    (COLOURS, "Green came to mind.\nAnswer: red; white; blue", 1),
    (COLOURS, "According to the passage, red, white and blue are used.", 1),
    (COLOURS, "1. red\n2. white\n3. blue", 1),
    (COLOURS, "Answer:\nred\nwhite\nblue", 1), (COLOURS, "red", 0), (COLOURS, "red and white", 0),
    (COLOURS, "red, white, blue and green", 0), (COLOURS, "green, red, white, blue", 0),
    (COLOURS, "The colours are green, red, white and blue.", 0), (COLOURS, "red, green, white, blue", 0),
    (COLOURS, "- red\n- white\n- blue\n- green", 0), (COLOURS, "* green\n* red\n* white\n* blue", 0),
    (COLOURS, "red, white or blue", 0), (COLOURS, "Red and white, but not blue.", 0),
    (COLOURS, "red\nwhite\nblue\ngreen", 0), (COLOURS, "Red, white and blue. Also green.", 0),
    (["York", "New York"], "New York", 0), (["York", "New York"], "York and New York", 1),
    (["Trinidad and Tobago", "Cuba"], "Cuba and Trinidad and Tobago", 1),
    (["Ann Lee", "Bo Kim"], "It was written by Bo Kim and Ann Lee in 1990.", 1),
    (["Ann Lee", "Bo Kim"], "It was written by Cy Fox, Bo Kim and Ann Lee.", 0),
    (["Ann Lee", "Bo Kim"], "Bo Kim, Ann Lee and Cy Fox wrote it.", 0),
    (["北京", "上海"], "上海和北京", 1), (["北京", "上海"], "上海、北京和广州", 0),
    (PRIMES, "5, 3, 2", 1), (PRIMES, "30 = 2 × 15, so its prime factors are 2, 3 and 5.", 1),
    (PRIMES, "2, 3, and 5 are the factors.", 1), (PRIMES, "\\boxed{2, 3, 5}", 1),
    (PRIMES, "- 2\n- 3\n- 5", 1),
    (PRIMES, "[2,3,5]", 1), (PRIMES, "two, three and five", 1), (PRIMES, "2, 3", 0),
    (PRIMES, "2, 3, 5, 7", 0),
    (PRIMES, "2, 3 or 5", 0), (["1", "-2"], "x = 1 or x = -2", 1), (["1", "-2"], "1 and 2", 0),
    (["\\sqrt{2}", "-\\sqrt{2}"], "\\boxed{-\\sqrt2, \\sqrt2}", 1),
    (["\\sqrt{2}", "-\\sqrt{2}"], "\\boxed{\\sqrt2}", 0),
    (["A", "C"], "Answer: C and A", 1), (["A", "C"], "AC", 1), (["A", "C"], "A", 0),
    (["A", "C"], "A, B, C", 0),
    (["Neon", "Argon"], "A, C", 1), (["Neon", "Argon"], "Argon and neon.", 1),
    (["A", "C"], "A, C; B is wrong.", 1),
]  # fmt: skip


@pytest.mark.parametrize(("items", "reply", "content"), ALL)
def test_every_item_is_needed_and_nothing_else(items, reply, content):
    prompt = GAS if items[0] in ("A", "Neon") else "Name them all."
    checks = {"2": ["number"], "1": ["number"], "A": ["choice"]}.get(items[0], [])
    for check in ["answer", *checks]:
        score = scorer_for({"checks": [{"type": check}]})
        result = score(reply, expected=", ".join(items), expected_all=tuple(items), prompt=prompt)
        assert result.content == content, result.reason()
