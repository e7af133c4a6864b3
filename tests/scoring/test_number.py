import pytest

from rankpress.model.problems import ContentError
from rankpress.scoring.checks.base import RuleError
from rankpress.scoring.checks.number import NumberCheck
from tests.support import a_test, scorer_for


def number(language="en", **options):
    return scorer_for({"checks": [{"type": "number", **options}]}, language=language)


ENGLISH = {
    "decoration": [
        ("`42`", "42"), ("__42__", "42"), ("_42_", "42"), ('"42"', "42"), ("[42]", "42"), ("+42", "42"),
        ("```\n42\n```", "42"), ("\\(42\\)", "42"), ("$$\n\\boxed{42}\n$$", "42"), ("<b>42</b>", "42"),
        ("\\boxed{\\text{42 eggs}}", "42"), ("<answer>42</answer> in 3 tries", "42"), ("４２", "42"),
        ("٤٢", "42"), ("答案是42。", "42"), ("共有42个", "42"), ("So...42", "42"), ("x = 42", "42"),
        ("<h1>42</h1>", "42"), ('{"answer": 42, "confidence": 0.9}', "42"),
    ],
    "sign": [
        ("–7", "-7"), ("$-7", "-7"), ("-\\$7", "-7"), ("minus 7", "-7"), ("negative 7 degrees", "-7"),
        ("x=-7", "-7"), ("3 - 10 = -7", "-7"), ("**-7**", "-7"), ("(-7)", "-7"), ("-0", "0"),
        ("- 7 apples", "7"), ("The answer is -7.", "-7"), ("Answer: -7", "-7"), ("Answer - 7", "7"),
        ("The total—7", "7"), ("-.5", "-0.5"), ("It is −$1,200.50", "-1200.5"), ("- $7", "7"),
        ("The answer is -7 after 2 steps.", "-7"), ("-\\frac{1}{2}", "-0.5"), ("\\frac{-1}{2}", "-0.5"),
    ],
    "units": [
        ("12kg", "12"), ("12 m²", "12"), ("12 m^2", "12"), ("12 m/s^{2}", "12"), ("€12", "12"),
        ("USD12", "12"), ("12°C", "12"), ("12^\\circ", "12"), ("12\\%", "12"), ("12 kg of CO2", "12"),
        ("12 km", "12"), ("12km", "12"), ("300 K", "300"), ("$12k", "12000"), ("1.5 million", "1500000"),
        ("12 s^-1", "12"), ("12 cm3", "12"), ("There were 12 cases of COVID-19.", "12"),
        ("It is a 12-hour shift.", "12"), ("He needs 12 5-dollar bills.", "12"), ("Rs.500", "500"),
        ("$2M", "2000000"), ("It lost -€1.5B.", "-1500000000"), ("$50K", "50000"), ("2M", "2"),
        ("$2M$", "2"),
    ],
    "separators": [
        ("1,234,567.89", "1234567.89"), ("1 234 567", "1234567"), ("1\u202f234", "1234"), ("1'234", "1234"),
        ("1{,}234", "1234"), ("1\\,234", "1234"), ("1,\\!234", "1234"), ("12,34,567", "1234567"),
        ("1.000", "1"), (".5", "0.5"), ("007", "7"), ("It is 5.", "5"), ("1200", "1,200"), ("1_200", "1200"),
    ],
    "notation": [
        ("2 1/2", "2.5"), ("-2 1/2", "-2.5"), ("2½", "2.5"), ("¾", "0.75"), ("2\\frac{1}{2}", "2.5"),
        ("\\dfrac{3}{4}", "3/4"), ("\\frac34", "0.75"), ("2/6", "1/3"), ("1⁄4", "0.25"), ("1E-3", "0.001"),
        ("1.5 × 10^3", "1500"), ("1.5 \\times 10^{-3}", "0.0015"), ("1.5·10³", "1500"), ("10^6", "1000000"),
        ("0.1\\overline{6}", "1/6"), ("31.\\overline{6}", "95/3"), ("It takes 2 1/2 hours.", "2.5"),
        ("1e400", "1e400"),
    ],
    "words": [
        ("seven", "7"), ("Twenty-one.", "21"), ("**zero**", "0"), ("minus three", "-3"),
        ("The answer is seven apples.", "7"), ("two thousand", "2000"), ("one hundred", "100"),
        ("The answer is one of the primes: 13", "13"), ("one hundred and one", "101"),
        ("The answer is two hundred and five.", "205"), ("It has three thousand two hundred seats.", "3200"),
        ("twenty-one million forty thousand", "21040000"), ("nineteen hundred", "1900"),
        ("A week has seven days.", "7"),
    ],
    "marked": [
        ("3 + 4 = 7\n#### 7", "7"), ("#### 1. Add\n3 + 4 = 7", "7"), ("2 each\nA: 7", "7"),
        ("**Final Answer:**\n\n7\n\nThat took 2 steps.", "7"), ("## Answer\n7 (from 3 and 4)", "7"),
        ("Answer: 3 + 4 = 7", "7"), ("Answer: x = 7", "7"), ("The answer is 7 (3 + 4 = 7, step 2).", "7"),
        ("The answer is 12 because 24 = 2 × 12.", "12"), ("Answer: 3 boxes × 4 pens = 12 pens", "12"),
        ("The answer to question 3 is 7, found in 2 steps.", "7"), ("The answer is 7, not 8.", "7"),
        ("The answer is not 8 but 7.", "7"), ("The answer is 1/2 or 0.5.", "0.5"),
        ("Final answer: 7. If there were 9, the answer would be 8.", "7"),
        ("The answer is 7. A common wrong answer is 8.", "7"), ("The result is 4. Adding 3 gives 7.", "7"),
        ("The result is 7, from 3 and 4.", "7"),
        ("Answer: Ann has 3 pens.\nShe buys 4.\nSo she has 7.", "7"),
        ("We add 3 and 4 to see it.\n\nAnswer: She has 7 pens.\n\nThat took 2 steps.", "7"),
        ("Answer: She has 7 pens. I checked 2 times.", "7"), ("The answer is approximately 7.", "7"),
        ("The answer is 7 and 3 are left over.", "7"), ("The answer is 7 - the sum of 3 and 4.", "7"),
        ("Answer: 7\nConfidence: 95%", "7"), ("Answer: 7\n\n- 3 red\n- 4 blue", "7"),
        ("The answer is 7.\nThis answer is based on 2 facts.", "7"), ("\\boxed{x = 7}", "7"),
        ("The answer is 7 for n = 3.", "7"), ("The answer is 7 when x = 2 + 1.", "7"),
        ("The answer is 7. No 2 are alike.", "7"), ("Answer: 7. Explanation: 3 + 4", "7"),
        ("The final answer is $7$. I hope it is correct.", "7"), ("7 is the answer, as 3 and 4 show.", "7"),
    ],
    "corrected": [
        ("The answer is 6.\nWait, 6 is wrong. It is 7.", "7"),
        ("The answer is 3 times 4, which is 12.", "12"), ("The answer is 6. Wait, the answer is 7.", "7"),
        ("The answer is 6. No, wait: 3 + 4 = 7.", "7"), ("The answer is 6. Actually, it's 7.", "7"),
        ("Answer: 6\nCorrection: 7", "7"), ("The answer is 7. Wait, let me check 2 things. Yes.", "7"),
        ("6, sorry, 7", "7"),
        ("The answer is 7. Some say 8, but that is wrong: 3 and 4 are all there is.", "7"),
        ("The answer is 7. I mean that it takes 2 steps.", "7"), ("The answer is 6... I mean 7.", "7"),
    ],
    "unmarked": [
        ("She has **7** pens in 2 boxes.", "7"), ("It is 7, not 8.", "7"), ("7 (3 red, 4 blue)", "7"),
        ("She has 7 pens after 3 days.", "7"), ("7 out of 10", "7"),
        ("It is 7 because 3 and 4 make that.", "7"), ("There are 7 as of March 3, 2024.", "7"),
        ("There were 7 on 2024-03-15 at 10:30.", "7"), ("She had 7 on the 3rd day.", "7"),
        ("It is 7 [1].", "7"), ("7\n\nThat is 3 plus 4.", "7"), ("It is 7.\nExplanation: add 3 to 4.", "7"),
        ("It is 7. I am 100% sure.", "7"), ("3rd", "3"),
        ("x = 4 or x = 5. So there are two solutions.", "2"), ("I cannot be sure, but it is 7.", "7"),
        ("As of my last update in 2023, it is 7.", "7"), ("The answer is 7 - a prime.", "7"),
        ("It is $7/h.", "7"), ("It is 7!", "7"), ("It is 7m long.", "7"),
        ("1. Add 3 and 4 to get 7.\n2. Done.", "7"), ("It rose from 3 to 7.", "7"),
        ("The wall fell on November 9, 1989.", "1989"), ("It ended on 8 May 1945.", "1945"),
        ("The sum of 3 and 4 is 7.", "7"), ("Total: 7", "7"), ("Day 2: 7", "7"),
        ("7\nThat is 3 plus 4.", "7"), ("She pays 3*4=$<<3*4=12>>12", "12"),
        ("If she buys 4, 7 are there.", "7"), ("5 -> 7", "7"), ("It is $7, including 8% tax.", "7"),
        ("7 ± 2", "7"), ("42. That is 6 times 7.", "42"), ("It's 42, as 6 times 7 shows.", "42"),
        ("To answer: 2 steps are needed. 3 + 4 = 7", "7"),
        ("It is 3, and since she buys 4, she has 7.", "7"), ("It is 2 100-dollar bills.", "2"),
        ("**Step 2:** add them to get 7.", "7"), ("**Day 2:** she has 7.", "7"),
        ("She has 7 left after giving away 3.", "7"), ("After buying 4 she has 7.", "7"),
    ],
    "running on": [
        ("7</s> 5", "7"), ("<s>6</s> 7", "7"), ("Answer: 7\n\n### Problem 2\nAdd 2 and 3. Answer: 5", "7"),
        ("7\n\nQuestion: What is 2 + 3?\nAnswer: 5", "7"), ("She has 7.\n\nQ: And 2 + 3?\nA: 5", "7"),
        ("The answer is 7. Question: What is 2 + 3? The answer is 5.", "7"), ("7<|im_end|>\nuser 5", "7"),
        ("#### 7\n\n**Problem 2:** Add 2 and 3.\n#### 5", "7"), ("7\nUser: and 2 + 3?\nAssistant: 5", "7"),
        ("Question: What is 3 + 4?\nAnswer: 7\n\nQuestion: What is 2 + 3?\nAnswer: 5", "7"),
        ("Sure!\n\n**Question:** What is 3 + 4?\n**Answer:** 7", "7"),
        ("Given: 3 and 4.\nQuestion: their sum.\nAnswer: 7", "7"),
        ("Answer: 7\n\nWhat is 2 + 3?\nThe answer is 5.", "7"), ("It is 7. Shall I also add 5?", "7"),
        ("She has 3 pens.\nHow many after buying 4?\nThe answer is 7.", "7"),
    ],
}  # fmt: skip
GERMAN = [
    ("3,5", "3.5"), ("3.5", "3.5"), ("0.250", "0.25"), ("1.250", "1250"), ("1,250", "1.25"),
    ("1.234.567,89 €", "1234567.89"), ("12,- €", "12"), ("−3,5 °C", "-3.5"), ("2,5 Mio. Euro", "2500000"),
    ("1{,}5", "1.5"), ("1,5 · 10^3", "1500"), ("einundzwanzig", "21"), ("Dreißig.", "30"),
    ("Die Antwort ist zwölf.", "12"), ("Antwort: ca. 3,5 Liter für 2 Personen", "3.5"),
    ("Das Ergebnis beträgt 7, bei 2 Versuchen.", "7"), ("Es waren 7 am 3. Mai.", "7"),
    ("Es sind 7 (Stand: 15.03.2024).", "7"), ("Es sind 7, nicht 8.", "7"), ("Sie hat 7 im 2. Versuch.", "7"),
    ("Antwort: 7\n\nFrage: Was ist 2 + 3?\nAntwort: 5", "7"), ("Die Antwort ist 6. Nein, es sind 7.", "7"),
    ("Die Mauer fiel am 9. November 1989.", "1989"), ("Lösung: 7", "7"), ("1 Billion", "1000000000000"),
]  # fmt: skip
# Each with numbers that a careless reader would find in it.
NOT_ONE_NUMBER = [
    ("4 or 5", "4 5"), ("4-5", "4 5 -5"), ("4–5 days", "4 5 -5"), ("Between 4 and 5 days.", "4 5"),
    ("It takes 4 to 5 days.", "4 5"), ("The answer is $4 or $5.", "4 5"), ("Answer: 4, 5", "4 5"),
    ("The answer is **4** or **5**.", "4 5"), ("The answer is 4 apples or maybe 5.", "4 5"),
    ("\\boxed{4} or \\boxed{5}", "4 5"), ("The answer is either 4 or 5.", "4 5"), ("4 oder 5", "4 5"),
    ("The answer is 4 (or 5).", "4 5"), ("The answer is four or five.", "4 5"), ("1, 2, 3, 4, 5", "1 5"),
    ("x = 4 or x = 5", "4 5"), ("The answer is 4 or the answer is 5.", "4 5"), ("1 2 3 4 5", "1 5"),
    ("It could be 4, but it could also be 5.", "4 5"), ("The answer is 4, but it might be 5.", "4 5"),
    ("It is not 5.", "5"), ("The answer is not 5.", "5"), ("The answer isn't 5.", "5"), ("more than 5", "5"),
    ("6 * 7", "6 7"), ("The answer is 6 + 7.", "6 7"), ("2^3", "2 3"), ("2³", "2 23"), ("\\sqrt{2}", "2"),
    ("2\\pi", "2"), ("\\boxed{2\\sqrt{3}}", "2 3"), ("\\frac{\\pi}{2}", "2"), ("\\frac{2}{x}", "2"),
    ("1/0", "0 1"), ("3,5", "3 5 35 3.5"), ("1.2.3", "1.2 3 2.3"), ("1,23", "123 23"), ("10:30", "10 30"),
    ("H2O", "2"), ("2024-03-15", "2024 15 -15"), ("3/4/2024", "0.75 2024"), ("No one knows.", "1"),
    ("NaN", "0"), ("I do not know.\n\nQuestion: What is 2 + 3?\nAnswer: 5", "5"),
    ("The answer is one third.", "1"), ("The answer is four and five.", "4 5 9"), ("two three", "2 3 5"),
    ("I have no data after 2023.", "2023"), ("As of my last update in April 2023, I cannot tell.", "2023"),
    ("We get 6.\n\\boxed{\\pi}", "6"), ("\\boxed{(2, \\infty)}", "2"), ("5 < x", "5"), ("x>5", "5"),
    ("1 + x", "1"), ("\\boxed{5!}", "5"), ("\\boxed{2ab}", "2"), ("\\boxed{e^2}", "2"),
    ("\\boxed{3 - \\sqrt{2}}", "3 2"), ("sin(30)", "30"), ("The answer is 2x + 3.", "2 3"), ("0x1F", "0 1"),
    ("null", "0"), ("I have zero idea.", "0"), ("Six times seven.", "6 7"), ("It is not seven.", "7"),
    ("I do not think that it is 5.", "5"), ("Antwort: 4 bzw. 5", "4 5"), ("4\n5", "4 5"),
    ("1011_2", "2 1011"),
]  # fmt: skip


@pytest.mark.parametrize(("output", "expected"), [case for cases in ENGLISH.values() for case in cases])
def test_english(output, expected):
    result = number()(output, expected=expected)
    assert result.content == 1, result.reason()


@pytest.mark.parametrize(("output", "expected"), GERMAN)
def test_german(output, expected):
    result = number("de")(output, expected=expected)
    assert result.content == 1, result.reason()


@pytest.mark.parametrize(("output", "tempting"), NOT_ONE_NUMBER)
def test_not_one_number(output, tempting):
    result = number()(output, expected=tempting.split())
    assert result.content == 0, result.reason()


@pytest.mark.parametrize(
    ("output", "expected", "score"),
    [
        ("5", "5 km", 1), ("It is 5,000 meters long.", "5 km", 1), ("5 km in total", "5000 m", 1),
        ("5 KM", "5 km", 1), ("\\boxed{5000\\,\\text{m}}", "5 km", 1), ("5 laps", "5 km", 1),
        ("5 miles", "5 km", 0), ("5 km/h", "5 km", 0), ("36 km per hour", "10 m/s", 1),
        ("9.8 m/s²", "9.8 m/s^2", 1), ("2 hours", "120 min", 1), ("12 in", "1 ft", 1), ("68 °F", "20 °C", 1),
        ("20 degrees", "20 °C", 1), ("20 degrees Fahrenheit", "20 °C", 0), ("293.15 K", "20°C", 1),
        ("$20^\\circ C$", "20 °C", 1), ("1 L", "1000 cm3", 1), ("2 square meters", "20000 cm²", 1),
        ("0.5 kJ", "500 J", 1), ("35\\%", "35%", 1), ("35", "35%", 1), ("7/20", "35%", 1),
        ("0.35%", "35%", 0), ("35 per cent", "35%", 1), ("5 as expected", "5 s", 1), ("5 mW", "5 MW", 0),
        ("18 pears", "18 pears", 1), ("5 m^9/s^9*kg", "5 m", 0), ("90°", "90 degrees", 1),
        ("5 nan", "5 m", 1), ("5 per", "5 m", 1), ("5 dB", "5 m", 0),
    ],
)  # fmt: skip
def test_units(output, expected, score):
    result = number()(output, expected=expected)
    assert result.content == score, result.reason()


@pytest.mark.parametrize(
    ("output", "quoted"),
    [
        ("It is 6√2.", "6√2"),
        ("So it is $\\frac{\\sqrt{3}}{2}$.", "\\frac{\\sqrt{3}}{2}"),
        ("\\boxed{6\\sqrt{2}}", "6\\sqrt{2}"),
        ("Answer: y^2 + 7", "y^2 + 7"),
        ("\\boxed{x \\le 5}", "x \\le 5"),
        ("We get 2(a+b) in all.", "2(a+b)"),
        ("12 - 10d", "12 - 10d"),
    ],
)
def test_a_reason_quotes_the_whole_expression(output, quoted):
    assert number()(output, expected="1").reason() == f"“{quoted}” cannot be read as one number."


def test_a_comparison_is_read_by_what_was_asked():
    reply = "13.11 is smaller than 13.9."
    assert number()(reply, expected="13.9", prompt="Which is bigger, 13.11 or 13.9?").content == 1
    assert number()(reply, expected="13.11", prompt="Which is smaller, 13.11 or 13.9?").content == 1


def test_a_number_in_json_has_a_decimal_point_in_every_locale():
    assert number("de")('{"x": 2.125}', expected="2.1250").content == 1
    assert number("de")('{"x": "2.125"}', expected="2125").content == 1


def test_a_number_given_in_the_prompt_is_a_circumstance():
    prompt = "Eggs cost $2. What does she earn for 9 eggs?"
    assert number()("She earns $18 for 9 eggs.", expected="18", prompt=prompt).content == 1


def test_a_restated_question_is_not_an_invented_one():
    prompt = "Ann has 3 pens and buys 4. How many has she now?"
    assert (
        number()(f"I need 2 steps.\nQuestion: {prompt}\nAnswer: 7", expected="7", prompt=prompt).content == 1
    )


@pytest.mark.parametrize(
    ("language", "locale", "output", "expected"),
    [
        ("de", "en", "1,250", "1250"),
        ("fr", None, "1\u202f250,5", "1250.5"),
        ("de-CH", None, "1’250.5", "1250.5"),
        ("en", "pt_BR", "R$ 1.250,50", "1250.5"),
        ("ar", None, "١٬٢٥٠٫٥", "1250.5"),
    ],
)
def test_locales(language, locale, output, expected):
    assert number(language, locale=locale)(output, expected=expected).content == 1


@pytest.mark.parametrize(
    ("options", "output", "expected", "score"),
    [
        ({"tolerance": 0.1}, "1.1", "1", 1),  # in floats the difference is above 0.1
        ({"tolerance": 0.3}, "0.7", "1", 1),
        ({"tolerance": 0.1}, "1.1000000000000000001", "1", 0),
        ({"relative_tolerance": 0.01}, "-202", "-200", 1),
        ({"relative_tolerance": 0.01}, "203", "200", 0),
        ({}, "0.333333333333333333", "1/3", 0),
        ({}, "5", ["4", "5"], 1),
    ],
)
def test_exact_arithmetic(options, output, expected, score):
    assert number(**options)(output, expected=expected).content == score


@pytest.mark.parametrize(
    ("output", "extracted", "bare", "match", "reason"),
    [
        ("$1,200.", "1,200", True, "exact", "1,200 is the expected number."),
        ("It costs 1200.", "1200", False, "contained", "1200 is the expected number."),
        ("12", "12", True, None, "The answer is 12, but 1200 is expected."),
        ("4 or 5", "4 or 5", False, None, "The answer does not settle on one number: 4 or 5"),
        ("Not 12.", "12", False, None, "The answer only says that it is not 12."),
        ("1,20", "1,20", True, None, "“1,20” cannot be read as one number."),
        ("1e999999999", "1e999999999", True, None, "The number is past the limit of 1000 digits."),
        ("Sorry.", None, False, None, "The answer holds no number."),
    ],
)
def test_what_a_reader_is_told(output, extracted, bare, match, reason):
    result = number()(output, expected="1200")
    assert (result.extracted, result.followed_format, result.match) == (extracted, bare, match)
    assert result.reason() == reason


@pytest.mark.parametrize(
    ("language", "expected", "fix"),
    [
        ("en", [], "Add expected"),
        ("en", "Paris", "Write one number"),
        ("en", "5 or 6", "Write one number"),
        ("en", "3x", "Write one number"),
        ("en", "3,5", "decimal point"),
        ("en", "1e999999999", "Write one number"),
        ("de", "1,250", "decimal point"),
        ("de", "1.250", "Write 1250 if the point separates thousands, or else 1.25."),
        ("de", ["3", "-3.142"], "Write -3142 if the point separates thousands, or else -3.1420."),
        ("de", "1.250.000", "without thousands separators"),
    ],
)
def test_unusable_expected_is_refused(language, expected, fix):
    with pytest.raises(RuleError) as refusal:
        NumberCheck(type="number").admit(a_test(expected=expected), language)
    assert fix in refusal.value.fix


@pytest.mark.parametrize("expected", ["1000.5", "0.125", "1.25", "3.1420", "1250.125", "3/4", "1.250e3"])
def test_a_german_board_admits_what_is_unambiguous(expected):
    NumberCheck(type="number").admit(a_test(expected=expected), "de")
    assert number("de", locale="en")(expected, expected=expected).content == 1


def test_only_a_check_without_a_locale_reads_the_language():
    assert NumberCheck(type="number").reads_language()
    assert not NumberCheck(type="number", locale="en").reads_language()


def test_an_unknown_locale_is_refused():
    with pytest.raises(ContentError, match="german is not a known locale"):
        number(locale="german")


@pytest.mark.parametrize(
    ("output", "content"),
    [
        (r"\boxed{5 x}", 0),
        (r"\boxed{5 \text{ squared}}", 0),
        ("The answer is 5 squared.", 0),
        (r"\boxed{5 m}", 1),
        ("The answer is 5 squared metres.", 1),
    ],
)
def test_a_variable_or_a_power_after_a_space_is_part_of_the_value(output, content):
    assert scorer_for({"checks": [{"type": "number"}]})(output, expected="5").content == content
