"""Replies in other languages are read without any setting, and a user can add a language."""

import pytest

from rankpress.scoring.compiled import BrokenRuleError
from rankpress.scoring.final_answer.vocabulary import built_in
from tests.support import scorer_for

RIGHT = [
    # French
    ("Réponse : 18", "18"), ("La réponse finale est de 3,5 litres pour 2 personnes.", "3.5"),
    ("Elle gagne donc 70 000 $ en 3 ans, soit la réponse : 70 000", "70000"),
    ("quatre-vingt-dix-sept", "97"), ("La réponse est deux cent soixante et onze.", "271"),
    ("La réponse est 6. Non, attendez, c'est 7.", "7"), ("La réponse est un nombre premier : 13", "13"),
    ("Ce n'est pas 5 mais 6.", "6"), ("douze", "12"), ("Je choisis la B.", "B"),
    ("L'option A est fausse. L'option C est correcte.", "C"),
    ("La réponse est A car B est trop grand.", "A"),
    ("Réponse : 7\n\nQuestion : Et 2 + 3 ?\nRéponse : 5", "7"), ("La réponse est 2 millions.", "2000000"),
    ("Let us add 3 and 4 and see what we get.\nRéponse : 7 (en 2 fois)", "7"),
    # Spanish
    ("La respuesta es 70.000 dólares.", "70000"), ("La respuesta es 70,000 dólares.", "70000"),
    ("No 3.1, es 3.142.", "3.142"), ("La respuesta es treinta y uno.", "31"), ("No son 5, son 6.", "6"),
    ("Por lo tanto, le quedan 9 huevos después de 3 días.", "9"), ("Respuesta: opción c", "C"),
    ("La opción A es incorrecta. La B es la correcta.", "B"), ("Tiene once años.", "11"),
    ("A continuación, elijo la D.", "D"), ("La respuesta es dos mil quinientos.", "2500"),
    # Chinese
    ("所以，答案为18美元（共3天）。", "18"), ("答：她每天赚18元。", "18"), ("答案是一百零一。", "101"),
    ("二十五", "25"), ("答案是1.5亿。", "150000000"), ("答案是5千克。", "5"), ("答案是3千万。", "30000000"),
    ("答案不是5，而是6。", "6"), ("【答案】B\n【解析】A项错误。", "B"), ("选项A错误，选项C正确。", "C"),
    ("答案：A。因为B不对。", "A"), ("我选择B", "B"), ("答案是$\\boxed{42}$。", "42"),
    ("答案是4分之3。", "0.75"), ("答案是70,000美元。", "70000"), ("答案是5000米", "5 km"),
    ("答案：7\n\n问题：2加3是多少？\n答案：5", "7"), ("答案是百分之35。", "35%"),
    ("小明还剩十三个苹果。", "13"), ("一周有七天。", "7"), ("三角形的内角和是一百八十度。", "180"),
    ("他有十六个，吃了三个，所以还剩**十三**个。", "13"), ("它成立于一九四九年。", "1949"),
    ("长度是三点五米。", "3.5"), ("概率是三分之一。", "1/3"), ("占百分之三十五。", "35%"),
    ("地球只有一个月亮。", "1"), ("价格是一万五千元。", "15000"), ("它重五千克。", "5 kg"),
    ("结果是13。以上两种方法都可以。", "13"), ("这两个数的和是九。", "9"),
    # Japanese
    ("クモの足は八本です。", "8"), ("日本には四十七の都道府県があります。", "47"), ("残りは一つです。", "1"),
    ("答えは、18ドルです。", "18"), ("答えは5ではなく6です。", "6"), ("1億2000万", "120000000"),
    ("Bが正解です。", "B"), ("Aは誤りです。したがって、Cです。", "C"), ("答えはAです。", "A"),
    ("答えはマイナス3です。", "-3"), ("よって、彼女は毎日18ドル稼ぎます。", "18"),
    # Korean
    ("정답은 18달러입니다. 3일 기준입니다.", "18"), ("답: 3만 5000원", "35000"),
    ("5가 아니라 6입니다.", "6"), ("정답은 A입니다.", "A"), ("따라서 C가 정답입니다.", "C"),
    ("정답은 다섯입니다.", "5"),
    # German
    ("Die Antwort lautet 70.000 $.", "70000"), ("Die Antwort ist einhundertdreiundzwanzig.", "123"),
    # English words that are numbers elsewhere
    ("Once it is done, seven are left.", "7"), ("It costs 5 cents.", "5"),
]  # fmt: skip
WRONG = [
    ("La réponse est 4 ou 5.", "4 5"), ("C'est entre 4 et 5.", "4 5"), ("La réponse est A ou B.", "A B"),
    ("Je ne peux pas répondre, mes connaissances s'arrêtent en 2023.", "2023"),
    ("La respuesta no es 5.", "5"), ("La respuesta es A o B.", "A B"), ("No creo que sea 5.", "5"),
    ("答案是4或5。", "4 5"), ("答案不是5。", "5"), ("答案是4个或者5个。", "4 5"), ("答案是A或B。", "A B"),
    ("不选A。", "A"), ("十分抱歉。", "10"), ("答案是一个质数。", "1"), ("答えは4か5です。", "4 5"),
    ("答えは5ではありません。", "5"), ("正解はBではありません。", "B"), ("정답은 4 또는 5입니다.", "4 5"),
    ("他来自四川。", "4"), ("大概三四个。", "3 4 34"), ("是三分之一。", "1 3"), ("不是五个。", "5"),
    ("五个或六个。", "5 6"), ("他是第三名。", "3"), ("千万不要这样做。", "10000000"), ("有二十多个。", "20"),
    ("这是一个很难的问题。", "1"), ("要两个半小时。", "2"), ("十分な情報がありません。", "10"),
    ("九州にあります。", "9"), ("有五个吗？", "5"),
    ("정답은 5가 아닙니다.", "5"), ("오답은 B입니다. 정답은 C입니다.", "B"), ("Once", "11"),
]  # fmt: skip


@pytest.fixture(scope="module")
def score():
    return scorer_for({"checks": [{"type": "answer"}]})


@pytest.mark.parametrize(("output", "expected"), RIGHT)
def test_right(score, output, expected):
    result = score(output, expected=expected)
    assert result.content == 1, result.reason()


@pytest.mark.parametrize(("output", "tempting"), WRONG)
def test_wrong(score, output, tempting):
    for expected in tempting.split():
        result = score(output, expected=expected)
        assert result.content == 0, result.reason()


def test_every_table_uses_only_the_keys_of_the_english_one():
    tables = built_in()
    assert " ".join(tables) == "ar bn de en es fr hi id it ja ko pl pt ru sv sw te th tr vi yo zh"
    assert all(table.keys() <= tables["en"].keys() for table in tables.values())


ITALIAN = "answer: [risposta]\nis: [è]\nor: [o, oppure]\nnot: [non, non è]\nnumbers: {sette: 7}\n"


@pytest.mark.parametrize("kind", ["answer", "number"])
def test_a_rule_brings_a_language_of_its_own(tmp_path, kind):
    (tmp_path / "it.yml").write_text(ITALIAN, encoding="utf-8")
    italian = scorer_for({"checks": [{"type": kind, "words": "it.yml"}]}, tmp_path)
    replies = {"La risposta è 7 per 2 giorni.": 1, "sette": 1, "La risposta è 6 oppure 7.": 0, "Non è 7.": 0}
    assert {reply: italian(reply, expected="7").content for reply in replies} == replies
    assert scorer_for({"checks": [{"type": kind}]})("sette", expected="7").content == 0


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("anwser: [risposta]", "Did you mean answer"),
        ("numbers: [sette]", "wrong form"),
        ("numbers: {sette: sept}", "whole number"),
        ("answer: [[a]]", "not text"),
        ("answer: [", "not valid YAML"),
        ("", "no keys"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, table, message):
    (tmp_path / "it.yml").write_text(table, encoding="utf-8")
    with pytest.raises(BrokenRuleError, match=message):
        scorer_for({"checks": [{"type": "choice", "words": "it.yml"}]}, tmp_path)("B", expected="B")
