import pytest

from rankpress.model.problems import ContentError
from rankpress.scoring.checks.base import RuleError
from rankpress.scoring.checks.choice import ChoiceCheck
from tests.support import a_test, scorer_for


def choice(**options):
    return scorer_for({"checks": [{"type": "choice", **options}]})


LETTERS = [
    # Decoration
    ("(b)", "B"), ("[B]", "B"), ("**B.**", "B"), ("Ｂ", "B"), ("\\boxed{\\text{B}}", "B"), ("I", "I"),
    ("a", "A"), ("Option B", "B"), ("option b", "B"), ("B. Paris", "B"), ("B: Paris", "B"),
    ("b) Paris", "B"), ("B - Paris", "B"), ("(B) paris is the capital", "B"), ("A: Paris", "A"),
    ("A: B", "B"), ("__B__", "B"), ("`B`", "B"), ("B\n\nA is wrong, and (C) is close.", "B"),
    ("B, because Paris is the capital.", "B"), ("B\nParis is the capital.", "B"),
    ("<answer>B</answer>", "B"), ('{"answer": "B"}', "B"), ("答案是B。", "B"),
    # Marked
    ("The answer is (P).", "P"), ("The answer is option b.", "B"), ("Answer: Definitely B", "B"),
    ("The answer is A because it is larger.", "A"), ("The answer is I.", "I"), ("Answer:\n\n**B**", "B"),
    ("The correct option is B, not A.", "B"), ("The answer is not A but B.", "B"), ("answer: b. paris", "B"),
    ("The answer is B, and A is too slow.", "B"), ("The answer is (D) Both (A) and (B).", "D"),
    ("The answer is (D) Either (A) or (B).", "D"), ("Answer: C. Vitamin A", "C"),
    ("Answer: B\nA is wrong.", "B"), ("The answer is B. Option A is incorrect.", "B"),
    ("The answer is a prime, so (B).", "B"), ("Answer: I think it is B.", "B"),
    ("Answer: A careful look shows that (C) fits.", "C"), ("The answer is A. No, wait, it is B.", "B"),
    ("The answer is A. Actually, it's B.", "B"), ("The answer is B. No other option fits.", "B"),
    ("The answer is (B) Incorrect dosage.", "B"), ("Answer: B - wrong address", "B"),
    ("The answer is B, a city.", "B"), ("The answer is B Paris", "B"), ("Die Antwort lautet B.", "B"),
    ("Antwort: b", "B"), ("Richtig ist B.", "B"), ("Antwort B ist richtig.", "B"),
    ("Die richtige Antwort ist Option C, nicht A.", "C"),
    ("The answer is none of the above, option E.", "E"), ("I believe the answer's C", "C"),
    ("The answer is B.The reason is plain.", "B"),
    # Unmarked
    ("B. No wait, C.", "C"), ("Not (A). Not (B). Therefore C.", "C"), ("Answer C", "C"),
    ("I think it's B.", "B"), ("I choose A.", "A"), ("I'd go with C", "C"), ("A is correct.", "A"),
    ("B is the best choice. Option A is too slow.", "B"), ("A good guess would be (C).", "C"),
    ("(A) is wrong. (B) is right. (C) is wrong.", "B"), ("It is B, not A.", "B"), ("Not A, but B.", "B"),
    ("That is 0.2 TeV, or (C).", "C"), ("This makes (F) the correct answer. (A) is far off.", "F"),
    ("The closest option is (G), but it is not exact.", "G"), ("Paris (B)", "B"), ("Probably B.", "B"),
    ("Paris is the capital.\n\nB", "B"),
    # The options restated
    ("A) Lyon\nB) Paris\nC) Nice\n\nThe answer is B.", "B"), ("A. Lyon\nB. Paris\n\nSo it is B.", "B"),
    ("A) Lyon - incorrect\nB) Paris - correct\nC) Nice - incorrect", "B"),
    ("A) Lyon\nB) Paris\n\nB) Paris", "B"), ("Answer:\nA) Lyon\nB) Paris\nC) Nice\n\nI pick B.", "B"),
    ("A: Lyon\nB: Paris\n\nB", "B"),
    ("B) Paris\n\nThe others:\nA) Lyon is smaller.\nC) Nice is smaller.", "B"),
    ("Answer: B) Paris\nA) Lyon is smaller.", "B"),
    # Running on
    ("B\n\nQuestion: Which is a fish?\nAnswer: A", "B"), ("Antwort: B\n\nFrage 2: Was?\nAntwort: A", "B"),
    ("The answer is (B).\n\nNow, combining all the answers:\nThe answer is (F).", "B"),
    ("Answer: B\n\nWhich of these is a fish?\nA) Cod\nB) Cow\nAnswer: A", "B"),
    # No single option
    ("A or B", None), ("A/B", None), ("Answer: A, B", None), ("The answer is (A) and (C).", None),
    ("The answer is (A) Lyon or (B) Paris.", None), ("Either A or B is correct.", None), ("A oder B", None),
    ("Both (A) and (B) are correct.", None), ("The answer is A, or maybe B.", None), ("Answer: AB", None),
    ("A) Lyon\nB) Paris\nC) Nice", None), ("\\boxed{A} or \\boxed{B}", None), ("A B C D", None),
    ("The answer is not B.", None), ("It is not (B).", None), ("B is incorrect.", None), ("Nicht B.", None),
    ("I don't think the answer is B.", None), ("(B) is not the correct answer.", None),
    ("A cat is an animal.", None), ("I am not sure.", None), ("I'm sorry.", None),
    ("Answer: I don't know", None), ("Answer: N/A", None), ("The answer is e.g. Paris.", None),
    ("Take vitamin C.", None), ("It is 20 °C.", None), ("The answer is (Cannot be determined)", None),
    ("Answer: C++", None), ("The answer is X-rays.", None), ("Die Antwort ist z. B. Paris.", None),
    ("Answer: A lot.", None), ("The gas (at 300 K) expands.", None),
    ("(a) The speed is 5. (b) The current is", None),
    ("The closest is (F). Answer: None of the above.", None), ("The interest is A - P, which", None),
    ("I cannot say.\n\nQuestion: Which is a fish?\nAnswer: A", None), ("The area is A = 5.", None),
]  # fmt: skip


@pytest.mark.parametrize(("output", "letter"), LETTERS)
def test_letters(output, letter):
    result = choice()(output, expected=letter or list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    assert result.content == (letter is not None), result.reason()


def test_a_letter_that_the_prompt_does_not_offer_is_no_option():
    prompt = "Which is the charge?\n(A) 1 C\n(B) 2 C"
    assert choice()("That gives (B) for the charge (Q).", expected="B", prompt=prompt).content == 1


CELLS = "Which make antibodies?\nA. T cells\nB. Red cells\nC. I\nD. B cells\nE. $\\frac{1}{2}$ of red cells"


@pytest.mark.parametrize(
    ("prompt", "output", "letter"),
    [
        (CELLS, "B cells", "D"),
        (CELLS, "The answer is B cells.", "D"),
        (CELLS, "I", "C"),
        (CELLS, "Answer: \\frac{1}{2} of red cells", "E"),
        (CELLS, "It is T cells, not red cells.", "A"),
        (CELLS, "Answer: (B) T cells", "B"),
        (CELLS, "I do not know if T cells do.", None),
        (CELLS, "T cells or red cells", None),
        ("Which is red? (A) sky (B) blood (C) grass", "Blood.", "B"),
        ("Q: Big?\nA. sun\nB. ant\nAnswer: A\n\nQ: Small?\nA. ant\nB. sun\nAnswer:", "ant", "A"),
        ("", "(A) is a simile.\n(B) is a metaphor.", None),
        ("", "Let us look at option A, which says that", None),
    ],
)
def test_an_option_by_its_text_and_a_walk_without_a_choice(prompt, output, letter):
    result = choice()(output, expected=letter or list("ABCDE"), prompt=prompt)
    assert result.content == (letter is not None), result.reason()


@pytest.mark.parametrize("expected", ["A, C", "AC", ["A", "C"]])
@pytest.mark.parametrize(
    ("output", "score"),
    [
        ("AC", 1), ("['A', 'C']", 1), ("A\nC", 1), ("答案：AC", 1), ("答案是A、C。", 1),
        ("\\boxed{A, C}", 1), ("A and C are correct.", 1), ("A is correct. B is wrong. C is correct.", 1),
        ("Answer: (A) Oslo and (C) Rome", 1), ("Answer: A, C. B is wrong.", 1), ("A, B, C", 0), ("A", 0),
        ("Either A or C is correct.", 0), ("Answer: NONE", 0),
    ],
)  # fmt: skip
def test_sets_of_letters(output, expected, score):
    result = choice(multiple=True)(output, expected=expected)
    assert result.content == score, result.reason()


def test_sets_of_labels():
    score = choice(options=["red", "green", "blue"], multiple=True)
    replies = {"Blue and red.": 1, "red, blue": 1, "Red, not blue.": 0, "red or blue": 0}
    assert {reply: score(reply, expected="red, blue").content for reply in replies} == replies


OPTIONS = {
    "benign": ["harmless", "gutartig"],
    "malignant": ["bösartig"],
    "spam": [],
    "not spam": ["ham"],
    "C": [],
    "C++": [],
    "Straße": [],
    "needs_review": [],
    "良性": [],
}
LABELS = [
    ("Benign.", "benign"), ("**HARMLESS**", "benign"), ("It is benign, that is, harmless.", "benign"),
    ("Der Befund ist BÖSARTIG.", "malignant"), ("Der Befund ist bo\u0308sartig.", "malignant"),
    ("This is not spam.", "not spam"), ("It is C++.", "C++"), ("Eine STRASSE.", "Straße"),
    ("这是良性的", "良性"), ("It is benign, not malignant.", "benign"),
    ("Nicht bösartig, sondern gutartig.", "benign"),
    ("It could be benign or malignant. Answer: malignant", "malignant"),
    ("Label: needs_review", "needs_review"), ("Label: benign\n\nA malignant one would grow.", "benign"),
    ("There is no doubt that it is benign.", "benign"), ("It does not grow, so it is benign.", "benign"),
    ("No sign of anything malignant. It is benign.", "benign"),
    ("Benign\n\nA malignant one would grow.", "benign"), ("A lump that does not grow is benign.", "benign"),
    ("The lump without any growth is benign.", "benign"), ("It needs review.", "needs_review"),
    ("It isn’t malignant.", None), ("non-malignant", None), ("I do not think it is benign.", None),
    ("Neither benign nor malignant.", None), ("Answer: benign or malignant", None),
    ("benign/malignant", None), ("Der Befund ist nicht gutartig.", None), ("Malignant is ruled out.", None),
    ("A hamster.", None), ("It is anything but benign.", None),
    ("It may be benign. It may be malignant.", None), ("Answer: not benign", None),
    ("Bösartig ist er nicht.", None),
]  # fmt: skip


@pytest.mark.parametrize(("output", "label"), LABELS)
def test_labels(output, label):
    result = choice(options=OPTIONS)(output, expected=label or list(OPTIONS))
    assert result.content == (label is not None), result.reason()


@pytest.mark.parametrize(
    ("output", "label"),
    [
        ("Yes, there is no doubt.", "yes"),
        ("No, it is not.", "no"),
        ("No.", "no"),
        ("The answer is no.", "no"),
        ("Yes and no.", None),
        ("I have no idea.", None),
    ],
)
def test_no_as_a_label(output, label):
    result = choice(options=["yes", "no"])(output, expected=label or ["yes", "no"])
    assert result.content == (label is not None), result.reason()


@pytest.mark.parametrize(
    ("options", "output", "expected"),
    [
        (["-1", "1"], "The answer is -1.", "-1"),
        (["-1", "1"], "-1", "-1"),
        (["likely", "unlikely"], "Answer: likely, as unlikely things go", "likely"),
        (["correct", "incorrect"], "The claim is incorrect.", "incorrect"),
        ({"benign": "harmless", "malignant": ""}, "benign", "Harmless"),
        (["U.S.", "(other)"], "u.s.", "U.S."),
    ],
)
def test_labels_of_any_shape(options, output, expected):
    assert choice(options=options)(output, expected=expected).content == 1


@pytest.mark.parametrize(
    ("output", "extracted", "bare", "match", "reason"),
    [
        ("(b)", "B", True, "exact", "B is the expected option."),
        ("B) Paris", "B", False, "contained", "B is the expected option."),
        ("C", "C", True, None, "The answer is C, but B is expected."),
        ("Answer: A, B or C", "A, B, C", False, None, "The answer does not settle on one option: A, B, C"),
        ("Not B.", "B", False, None, "The answer only says that it is not B."),
        ("Paris", None, False, None, "The answer names no option."),
    ],
)
def test_what_a_reader_is_told(output, extracted, bare, match, reason):
    result = choice()(output, expected="(b)")
    assert (result.extracted, result.followed_format, result.match) == (extracted, bare, match)
    assert result.reason() == reason


@pytest.mark.parametrize(
    ("options", "expected", "fix"),
    [
        ({}, [], "Add expected"),
        ({}, "Paris", "Write one letter"),
        ({}, "2", "Write one letter"),
        (OPTIONS, "benigne", "Did you mean benign?"),
    ],
)
def test_unusable_expected_is_refused(options, expected, fix):
    with pytest.raises(RuleError) as refusal:
        ChoiceCheck(type="choice", options=options).admit(a_test(expected=expected), "en")
    assert fix in refusal.value.fix


@pytest.mark.parametrize(
    ("options", "what"),
    [({"good": ["fine"], "ok": ["Fine"]}, "fine stands for both good and ok"), (["good", " "], "is empty")],
)
def test_unusable_options_are_refused(options, what):
    with pytest.raises(ContentError, match=what):
        choice(options=options)
