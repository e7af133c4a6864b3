"""The default check, kind by kind. A row is (reference, reply) or (reference, reply, prompt)."""

import pytest

from rankpress.scoring.checks.answer import AnswerCheck
from rankpress.scoring.checks.base import RuleError
from rankpress.scoring.final_answer.statements import marked_answer
from tests.support import a_test, scorer_for

WHO = "Who wrote the book?"
GAS = "Which gas makes up most of the air?\nOptions:\n(A) Oxygen\n(B) Nitrogen\n(C) Argon"
PLANETS = "Which is bigger, Venus or Mars?"
MOOD = "Is this review positive, negative or neutral?\nThe film was long."
ARGUMENT = "Is the argument deductively valid or invalid?\nOptions:\n- valid\n- invalid"
SORT = "Sort the following words alphabetically: List: cat ant it&t bee"
CAPITAL = "What is the capital of Norway?"
LEGS, WALL = "How many legs does a spider have?", "When did the wall fall?"
EGGS = "Ann has 16 eggs and eats 3. How many are left?"
CODE = "def f(x):\n    return x\nassert f(a) == ??"

RIGHT = {
    "text": [
        ("invalid", "The argument is not valid.", ARGUMENT), ("A", "It is vitamin A.", "Which vitamin?"),
        ("x", "It is x.", "Which letter?"), ("Oslo", "It is not only Oslo's fjord."),
        ("public", "It is a public company.", "Is Acme a public or private company?"),
        ("Mount Everest", "Everest"),
        ("North America", "It is part of North America, not Europe.",
         "Is it part of Europe or North America?"),
        ("Pacific Ocean", "The Pacific.", "Which ocean is largest?"),
        ("English author Rudyard Kipling", "Rudyard Kipling"),
        ("backbone",
         "They all have a backbone or spinal column. " + "It protects the nerves that run inside it. " * 2),
        ("UK, US", "The US and the UK."),
        ("the old mill", "At an old mill.",
         "In order to rest, they went to the old mill by the river. Where?"),
        ("Paris", "paris"), ("Paris", "It's **Paris**, of course."), ("São Paulo", "Sao Paulo"),
        ("Spider-Man", "Spiderman"), ("U.S.A.", "the USA"), ("Simon & Garfunkel", "Simon and Garfunkel"),
        ("blue laws", "That is a blue law."), ("cities", "a city"), ("World War II", "World War 2"),
        ("the seventh season", "In season 7."), ("E. L. James", "The answer is E.L. James."),
        ("St. Louis", "The answer is St. Louis. It lies on a river."), ("Sir Isaac Newton", "Isaac Newton"),
        ("James Martin Lafferty", "James Lafferty"), ("Jason Lee", "Jason Michael Lee"),
        ("Mary Shelley", "It was Shelley.", WHO), ("Joanne Wheatley", "Jo Wheatley", WHO),
        ("John Ronald Tolkien", "J. R. Tolkien"), ("Pyotr Tchaikovsky", "Pyotr Tchaikovski"),
        ("red, white and blue", "They are blue, red and white."), ("adenine (A)", "adenine"),
        ("July 4, 1976", "1976-07-04"), ("1976-07-04", "On July 4th, 1976."),
        ("September 2017", "September 26, 2017"), ("July 4, 1976", "1976", "In what year did it open?"),
        ("1985–1993", "from 1985 to 1993"), ("table salt", "It is sodium chloride, or table salt."),
        (["USA", "America"], "America or the USA"), ("C++", "It is written in C++."),
        ("12 Angry Men", "The film is Twelve Angry Men."), ("500 BC", "c. 500 BC"),
        ("Oslo", "The answer is Bergen. No, wait, it is Oslo."),
        ("Oslo", '{"why": "Bergen is not.", "answer": "Oslo"}'),
        ("Oslo", "Oslo\n\nQuestion: And of Sweden?\nAnswer: Stockholm"),
        ("Oslo", "**Final Answer**\n\nOslo"), ("Oslo", "I am not sure, but I think it is Oslo."),
        ("Oslo", "The answer is as follows:\n\nOslo"), ("Oslo", "Many would say Bergen, but it is Oslo."),
        ("Oslo", "Answer:\nOslo is the capital."),
        ("Oslo", "Answer: This is a classic question. The capital of Norway is Oslo."),
        ("Oslo", "The answer to your question is simple. It is Oslo."),
        ("Oslo", "What is the capital of Norway? Oslo."), ("Not guilty", "The verdict was not guilty."),
        ("The Who", "It was The Who."), ("It", "The novel is It."), ("H2O", "Water is H₂O."),
        ("Venus", "Venus is bigger than Mars.", PLANETS), ("Venus", "Mars is smaller than Venus.", PLANETS),
        ("Venus", "Of Venus and Mars, Venus is the bigger.", PLANETS),
        ("Venus", "Mars is 6,779 km wide and Venus 12,104 km. So Venus is bigger.", PLANETS),
        ("negative", "The review is negative, not positive.", MOOD),
        ("negative", "Sentiment: Negative", MOOD),
        ("invalid", "For it to be valid, all must hold. Therefore the argument is invalid.", ARGUMENT),
        ("invalid", "A valid argument needs more. The argument is **invalid**.", ARGUMENT),
        ("北京", "中国的首都是北京。"), ("東京", "答えは東京です。"), ("서울", "정답은 서울입니다."),
        ("la Seine", "C'est le fleuve Seine."), ("Madrid", "No es Barcelona, es Madrid."),
        ("Seine", "C'est l'eau de la Seine"), ("Italie", "La réponse est l'Italie."),
        ("K", "It is vitamin K", "Which vitamin?"),
        ("George Washington", "President George Washington", WHO), ("Donna", "Donna Pinciotti", WHO),
        ("George Washington", "They elected George Washington President in 1789.", WHO),
        ("George Washington", "Not George Washington Carver, but George Washington.", WHO),
        ("Texas Tech", "The Texas Tech Red Raiders", "Who won?"),
        ("Prince Harry", "Prince Harry Windsor", WHO),
        ("Robert Downey", "Robert Downey Jr.", WHO), ("John F. Kennedy", "John Fitzgerald Kennedy", WHO),
        ("Martin Luther King Jr.", "Dr. Martin Luther King", WHO), ("New York", "New York City", "Where?"),
        ("Helmut Kohl", "Damals war Helmut Kohl Bundeskanzler.", "Wer war Kanzler?"),
        ("Oslo", "Not Bergen, but Oslo.", CAPITAL), ("Oslo", "Sure, with pleasure. It is Oslo.", CAPITAL),
        ("Oslo", "Although Oslo is the capital, the wettest city is Bergen.", CAPITAL),
        ("Oslo", "Although Bergen is older, the capital is Oslo.", CAPITAL),
        ("Oklahoma City", "Oklahoma City Thunder", "Who won?"),
        ("Manchester United", "Manchester United Football Club", "Who won?"),
        ("Nebuchadnezzar", "Nebuchadnezzar II", WHO), ("Windows", "Windows 7", "Which system?"),
    ],
    "number": [
        ("90 minutes", "1 hour 30 minutes"), ("71 in", "He is 5 ft 11 in."), ("32", "The answer is 2^5."),
        ("13", "She has 16 - 3 = 13 eggs.", EGGS), ("1,000", "one thousand"), ("$18", "18 dollars"),
        ("5 km", "5,000 m"), ("35%", "about 35 percent"), ("18 apples", "The answer is 18."),
        ("1972", "The last landing was on December 14, 1972, with Apollo 17.", "When was the last landing?"),
        ("1969", "**Apollo 11** landed in 1969 with 3 men.", "When did they land?"),
        ("8", "Many think they have 6 legs, but they have 8, in 4 pairs.", LEGS),
        ("8", "A spider has 8 legs, arranged in **4 pairs**.", LEGS),
        ("1989", "**The Berlin Wall (1961)** fell in 1989.", WALL),
        ("1972", "It was in 1972, with Apollo 17."), ("32", "\\boxed{2^5}"),
        ("0.5", "\\boxed{\\frac{1}{2}}"),
        ("26", "The season has 26 episodes of 11 minutes each.", "How many episodes are in season 1?"),
        ("6", "They have won six times: 1959, 1963 and more.", "How many titles have they won?"),
        ("3,776 m", "It is 12,388 ft (3,776 m) high. It erupted 16 times.", "How high is Fuji?"),
    ],
    "choice": [
        ("(B)", "So the answer is (B).", GAS), ("B", "It is nitrogen.", GAS), ("Nitrogen", "B", GAS),
        ("(B) Nitrogen", "Answer: B", GAS), ("b", "B"), ("K", "The symbol is K."),
        ("Nitrogen", "Nitrogen.", GAS),
        ("(B)", "Oxygen makes up a fifth. " * 10 + "The most common gas is **nitrogen**.", GAS),
    ],
    "choices": [("A, C", "Answer: C and A", GAS), ("AC", "A, C", GAS)],
    "yes_no": [
        ("yes", "The sentence is plausible.", "Is the following sentence plausible? He scored."),
        ("No", "You end 3 steps away. So you don't return to the start.", "Do you return to the start?"),
        ("yes", "Yes, it is. There is no doubt."), ("No", "No it is not"),
        ("True", "So the answer is True."),
        ("False", "not True is False, so the expression evaluates to False."), ("yes", "True"),
        ("no", "**No.** He lies."), ("False", "The statement is not true."), ("yes", "Oui, bien sûr."),
        ("no", "答案是否。"), ("はい", "はい、そうです。"),
        ("Yes", "Ann lies. Bo says no one lies, which is false. So yes, Cy tells the truth."), ("ja", "Ja."),
        ("no", "The answer is no since he plays golf."), ("yes", "The answer is yes as he plays golf."),
        ("yes", "Yes Paris is in France"), ("no", "Based on the passage, no, it is not."),
        ("False", "True and False = False"),
    ],
    "list": [
        ("ant bee cat it&t", "So the answer is ant bee cat it&t.", SORT),
        ("ant bee cat it&t", "1. ant\n2. bee\n3. cat\n4. it&t", SORT),
        ("ant bee cat it&t", "The words cat, ant, it&t, bee in order: Ant, Bee, Cat, and it&t.", SORT),
        ("ant bee cat it&t", "Final answer:\n\nant\nbee\ncat\nit&t", SORT),
        ("ant bee", "ant, bee", "Sort the following words alphabetically: List: bee ant"),
        ("1, 2, 10", "[1, 2, 10]", "Sort these numbers: 10, 1, 2"),
    ],
    "literal": [
        ("''", '{"answer": ""}', CODE), ("' a'", '{"answer": " a"}', CODE),
        ("] )", "The whole sequence is: ( < > [ ] )", "Close the brackets. Input: ( < > ["),
        ("] ) }", "So the answer is ] ) }."), ("] >", "]>"), (")", "The missing bracket is: `)`"),
        ("> >", "Answer: > >"), ("} ]", "The answer is **} ]**"), ("?", "?"),
        ("[(4, 1), (2, 3)]", "The output is `[(4,1),(2,3)]`."),
        ("{'a': None}", '{"answer": {"a": null}}'), ("'ab c'", '{"answer": "ab c"}', CODE),
        ("'ab'", '[ANSWER]\nassert f(a) == "ab"\n[/ANSWER]', CODE), ("[]", "```python\n[]\n```"),
    ],
    "formula": [
        ("\\frac{\\pi}{4}", "The angle is pi/4."), ("x^2+1", "\\boxed{1+x^2}"),
        ("(1, 2)", "\\boxed{\\left(1, \\frac{4}{2}\\right)}"),
    ],
}  # fmt: skip
WRONG = [
    ("Oslo", "Could it be Oslo?"), ("B", "Take (A) first. Then take (B), which is a", "Pick one."),
    ("valid", "The argument is not deductively valid.", ARGUMENT), ("3-1", "1-3"),
    ("yes", "Maybe. Some say yes."), ("Oslo", "Some say Oslo, but it is actually Bergen."),
    ("Oslo", "Oslo, Bergen, Molde. I pick Bergen."), ("Oslo", "It isn't the city of Oslo."),
    ("30 minutes", "1 hour and 30 minutes"), ("42", "It is 6 * 7."),
    ("no", "I do not know if it is plausible.", "Is it plausible?"),
    ("yes", "Is it plausible?", "Is it plausible?"),
    ("nitrogen", "The air is a mixture. " * 6 + "It is probably nitrogen or oxygen."),
    ("Mexico City", "Mexico", "Which city?"),
    ("public", "Public or private? It is a private company.", "Is Acme a public or private company?"),
    ("''", '{"answer": "ab"}', CODE), ("'*'", "*****", CODE), ("[1]", "[1, 1]"),
    ("' 7'", '{"answer": "7"}', CODE), ("XIV", "14 is written XVI.", "Write 14 in Roman numerals."),
    ("Oslo", "It is Oslo or Bergen."), ("Oslo", "Either Bergen or Oslo."),
    ("Oslo", "Oslo, Bergen, or Molde"), ("Oslo", "Maybe Oslo, maybe Bergen."),
    ("Oslo", "Oslo, but it could also be Bergen."), ("Oslo", "Oslo/Bergen"),
    ("Oslo", "I don't know whether it is Oslo."), ("Oslo", "Is it Oslo? No, it is Bergen."),
    ("Oslo", "Oslo is wrong."), ("Oslo", "The answer is Oslo. No, wait, it is Bergen."),
    ("Oslo", "The answer is Bergen. Oslo is smaller."),
    ("Oslo", "Bergen\n\nQuestion: And the capital?\nAnswer: Oslo"),
    ("Oslo", "\\boxed{Oslo} or \\boxed{Bergen}"), ("Oslo", "Oslo is not the capital. Bergen is."),
    ("Oslo", "It might be Oslo. But no. So it is Bergen."),
    ("Oslo", "Oslo comes to mind first. On reflection it is **Bergen**."), ("Oslo", "Bergen, unlike Oslo."),
    ("York", "New York"), ("Austria", "Australia"), ("Iceland", "Ireland"), ("CO", "CO2"), ("C", "C++"),
    ("Henry VII", "Henry VIII"), ("World War I", "World War II"), ("Mary Shelley", "Percy Shelley", WHO),
    ("Mary Shelley", "Shelley Long", WHO), ("North Korea", "South Korea"),
    ("South Atlantic Ocean", "South Pacific Ocean"), ("man bites dog", "dog bites man"),
    ("guilty", "not guilty"), ("July 4, 1976", "July 14, 1976"), ("July 4, 1976", "1976"),
    ("12 Angry Men", "12"), ("John Adams", "John Smith and Amy Adams"), ("Adams", "Adam Smith"),
    ("atypical", "a typical case"), ("Oslo", "It's Bergen, not, as some assume, Oslo."),
    ("Oslo", "Great question! The capital of Norway is **Bergen**. **Oslo** lies further east.", CAPITAL),
    ("Oslo", "While Oslo has many embassies, the capital is Bergen.", CAPITAL),
    ("Oslo", "Bergen has the most rain (2250), followed by Oslo.", "Which has the most rain?"),
    ("Oslo", "I'm torn between Oslo and Bergen."), ("Oslo", "There is no evidence that Oslo is the capital."),
    ("B", "My first instinct is B, but on reflection A fits better.", GAS),
    ("yes", "You might think yes, but 91 = 7 × 13.", "Is 91 prime?"),
    ("8", "Many people think spiders have 8 legs, but they have 6.", LEGS),
    ("8", "An octopus has 8 arms, and a spider has **6 legs**.", LEGS),
    ("1989", "It fell on **May 9, 1990**, after protests in 1989.", WALL),
    ("[1, 2]", "The output is `[2, 1]`, not `[1, 2]`.", CODE),
    ("George Washington", "George Washington Carver", WHO), ("Martin Luther", "Martin Luther King Jr.", WHO),
    ("George Washington", "It was **George Washington Carver**, a botanist.", "Which president came first?"),
    ("Martin Luther King Jr.", "Martin Luther", WHO), ("Ken Griffey Jr.", "Ken Griffey Sr.", WHO),
    ("George W. Bush", "George H. W. Bush", WHO), ("George H. W. Bush", "George W. Bush", WHO),
    ("Toy Story", "Toy Story 3", "Which film won?"), ("Rocky", "It was Rocky II.", "Which film won?"),
    ("Jordan", "East of the Jordan River lies Gilead.", "What lies east of the Jordan River?"),
    ("Venus", "Venus or Mars", PLANETS), ("Venus", "Mars is bigger than Venus.", PLANETS),
    ("Venus", "Venus is smaller than Mars.", PLANETS),
    ("Venus", "Venus and Mars are both planets.", PLANETS),
    ("positive", "It is negative, though it has positive parts.", MOOD),
    ("valid", "The argument is not valid.", ARGUMENT),
    ("valid", "For it to be valid, all must hold. Therefore the argument is invalid.", ARGUMENT),
    ("北京", "不是北京，是上海。"), ("北京", "北京或上海"), ("東京", "東京ではありません。"),
    ("Paris", "Ce n'est pas Paris."), ("16", "She has 16 eggs. She eats 3. She has 13 left.", EGGS),
    ("5 km", "5 m"), ("5 km", "5 kg"),
    ("2023", "As of my last update in 2023, I cannot say.", "When did it close?"),
    ("1972", "In 1972 or 1973.", "When?"), ("(B)", "Nitrogen is common. The answer is (A).", GAS),
    ("Nitrogen", "(A), not nitrogen", GAS), ("A", "A cat."), ("I", "I cannot say."), ("A, C", "A", GAS),
    ("no", "I have no way to tell."), ("yes", "Yes and no."), ("no", "Yes or no?"),
    ("True", "It is a true story."), ("yes", "I cannot say whether it is true."), ("True", "True or False"),
    ("ant bee cat it&t", "ant cat bee it&t", SORT),
    ("ant bee cat it&t", "The answer is ant bee cat it&t dog.", SORT),
    ("ant bee cat it&t", "ant bee cat", SORT), ("ant bee cat it&t", "ant bee bee cat it&t", SORT),
    ("] )", "So the answer is ] ) }."), ("] )", ") ]"), (")", "The answer is ] )"),
    ("[1, 2, 3]", "[3, 2, 1]"), ("'ab'", "'AB'", CODE), ("['a b']", "['ab']"), ("x^2+1", "\\boxed{x^2}"),
]  # fmt: skip


@pytest.fixture(scope="module")
def score():
    scorer = scorer_for({"checks": [{"type": "answer"}]})
    return lambda expected, reply, prompt=None: scorer(reply, expected=expected, prompt=prompt)


@pytest.mark.parametrize(
    ("kind", "row"), [(kind, row) for kind, rows in RIGHT.items() for row in rows], ids=str
)
def test_right(score, kind, row):
    result = score(*row)
    assert (result.content, result.steps[0].reason.args["kind"]) == (1, kind), result.reason()


@pytest.mark.parametrize("row", WRONG, ids=str)
def test_wrong(score, row):
    result = score(*row)
    assert result.content == 0, result.reason()


@pytest.mark.parametrize(
    ("reply", "bare", "match", "reason"),
    [
        ("The Danube.", True, "exact", "“Danube” gives the expected “Danube”."),
        ("It is the Danube.", False, "contained", "“Danube” gives the expected “Danube”."),
        ("Answer: Rhine", False, None, "The answer is “Rhine”, but “Danube” is expected."),
        ("Not the Danube.", False, None, "The answer only says that it is not Danube."),
        ("Danube or Rhine", False, None, "The answer offers “Danube” only as one of several."),
        ("It is long. " * 5, False, None, "The answer does not give the expected “Danube”."),
    ],
)
def test_what_a_reader_is_told(score, reply, bare, match, reason):
    result = score("Danube", reply)
    assert (result.followed_format, result.match, result.reason()) == (bare, match, reason)


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize(
    "expected",
    ["3,5", "1.250", "1e999999", "9^{9^{9^9}}", "\\frac{", "(", "-", "N/A", "1/0", "10:30", "😀",
     "a", "the", "x" * 5000, "{" * 500, "5 e", "None"],
    ids=lambda expected: expected[:12],
)  # fmt: skip
def test_any_reference_is_right_as_its_own_answer(language, expected):
    AnswerCheck(type="answer").admit(a_test(expected=expected), language)
    result = scorer_for({"checks": [{"type": "answer"}]}, language=language)(expected, expected=expected)
    assert result.content == 1, result.reason()


def test_a_missing_reference_is_refused():
    with pytest.raises(RuleError, match="needs an expected value"):
        AnswerCheck(type="answer").admit(a_test(expected=" "), "en")


@pytest.mark.parametrize(
    ("reply", "stated"),
    [
        ("So it equals $\\boxed{\\frac{1}{2}}$.", "\\frac{1}{2}"),
        ("\\boxed{4} or \\boxed{5}", "4 or 5"),
        ("$\\boxed{1}$ and $\\boxed{2}$", "1, 2"),
        ("\\boxed{}\n**Answer:** Oslo. It is big.", "Oslo"),
        ("**Answer: Oslo**", "Oslo"),
        ("The answer is:\n$$\nx +\n1\n$$", "x +\n1"),
        ("The answer is $5! + 1$. Done.", "$5! + 1$"),
        ("<answer>a. b</answer>", "a. b"),
        ("答案是第3章。", "第3章"),
        ("Réponse finale : Paris", "Paris"),
        ("It is Oslo.", None),
    ],
)
def test_the_marked_answer(reply, stated):
    assert (marked_answer(reply) or (None,))[0] == stated
