import pytest

from rankpress.scoring.checks.base import RuleError
from rankpress.scoring.checks.text import TextCheck
from tests.support import a_test, scorer_for


def text(**options):
    return scorer_for({"checks": [{"type": "text", **options}]})


SAME = [
    ('"Paris."', "Paris"), ("„Köln“", "Köln"), ("« Paris »", "Paris"), ("**_Paris_**!", "Paris"),
    ("`Paris`", "Paris"), ("```text\nParis\n```", "Paris"), ("$\\boxed{\\text{Paris}}$", "Paris"),
    ("New\u00a0 York\n", "new york"), ("O’Brien", "O'Brien"), ("1914–1918", "1914-1918"), ("ＡＢＣ", "abc"),
    ("Pa\u00adris\u200b", "Paris"), ("ﬁn", "fin"), ("ΟΔΟΣ", "οδος"), ("東京。", "東京"), ("Paris", "Paris."),
    ("U.S.", "U.S."), ("`__init__`", "__init__"), ("*", "*"), ("...", "..."), ("Paris", " Paris "),
]  # fmt: skip
DIFFERENT = [
    ("init", "__init__"), ("C", "C#"), ("NET", ".NET"), ("5", "-5"), ("5!", "5"), ("5", "5!"), ("x2", "x²"),
    ("5", "$5"), ("5", "5%"), ("1", "[1]"), ("resume", "résumé"), ("Paris?", "Paris"),
    ("notable", "not able"), ("Beatles", "The Beatles"), ("**", "Paris"), (".", "!"), ("1.1", "1.10"),
]  # fmt: skip


@pytest.mark.parametrize(("output", "expected"), SAME)
def test_same(output, expected):
    result = text()(output, expected=expected)
    assert (result.content, result.match, result.followed_format) == (1, "exact", True)


@pytest.mark.parametrize(("output", "expected"), DIFFERENT)
def test_different(output, expected):
    assert text()(output, expected=expected).content == 0


@pytest.mark.parametrize(
    ("output", "expected", "score"),
    [
        ("It is **NEW\nYORK**, I think.", "New York", 0.5),
        ("I like C++ a lot.", "C++", 0.5),
        ("A cart is not art, but art is art.", "art", 0.5),
        ("首都是东京。", "东京", 0.5),
        ("It ended in 1945.", "1945", 0.5),
        ("Paris", "Paris", 1),
        ("I like C++ a lot.", "C", 0),
        ("Die Übung", "bung", 0),
        ("It is 0.5 or -5 or 5,000.", "5", 0),
        ("It is not Paris.", "Paris", 0),
        ("Es ist nicht Köln.", "Köln", 0),
        ("It is axb.", "a.b", 0),
    ],
)
def test_contained(output, expected, score):
    assert text(contained=0.5)(output, expected=expected).content == score


@pytest.mark.parametrize(
    ("output", "score"), [("None", 1), (" None\n", 1), ("None.", 0.5), ("It is None", 0.5), ("none", 0)]
)
def test_strict(output, score):
    assert text(strict=True, contained=0.5)(output, expected="None").content == score


@pytest.mark.parametrize(
    ("contained", "output", "bare", "match", "reason"),
    [
        (1, "It is Paris.", False, "contained", "“Paris” is there, inside a longer answer."),
        (0, "It is Paris.", False, None, "“Paris” is there, but the rule accepts nothing around it."),
        (0, "Lyon", None, None, "The answer is “Lyon”, but “Paris” is expected."),
    ],
)
def test_what_a_reader_is_told(contained, output, bare, match, reason):
    result = text(contained=contained)(output, expected="Paris")
    assert (result.followed_format, result.match, result.reason()) == (bare, match, reason)


@pytest.mark.parametrize("expected", [[], "", ["Paris", " "]])
def test_a_missing_expected_text_is_refused(expected):
    with pytest.raises(RuleError, match="needs an expected text"):
        TextCheck(type="text").admit(a_test(expected=expected), "en")
