"""One number and its exact value: in digits, in words, or in Chinese characters."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial

from rankpress.scoring.final_answer.choosing import Candidate
from rankpress.scoring.final_answer.normalising import has_unspaced
from rankpress.scoring.final_answer.reply import Reply, is_whole
from rankpress.scoring.final_answer.vocabulary import PerLanguage, Vocabulary, phrase

Number = int | Fraction

MAX_DIGITS = 1000
MAX_EXPONENT = 1000
_MAX_PARTS = 24  # of a number in words
_MAX_REPLY = 3000  # in which Chinese numerals are read

CURRENCY = r"(?:\\?\$|[€£¥₹₩]|(?-i:US\$|USD|EUR|CHF|GBP))"
_SCALES = "scales", "short_scales"
# Without a currency, the capitals are kelvin, molar and bytes.
_LETTER_SCALES = {"k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9}
_VULGAR = "¼-¾⅐-⅞"
DIGIT = rf"[\d{_VULGAR}]"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_SEPARATOR = r"[.,'_٫٬]|\{[.,]\}"
# Takes in all that is joined to the digits, so that no piece of 3,5 or 1.2.3 passes for a number.
# Groups repeat as (?>(...)*), since before Python 3.11.5 a possessive group matches wrongly.
_DIGITS = (
    r"(?:\d{1,3}+(?>(?: \d{3}(?![\d/]|-[a-z]))+)|\d++|(?<![\w.,)])\.\d++)"
    rf"(?>(?:(?:{_SEPARATOR})\d++)*)"
)
_POWER = r"10(?:(?:\^|\*\*)[{(]?(?P<power>[-+]?\d++)[})]?|(?P<raised>[⁻⁺]?[⁰¹²³⁴-⁹]++))"
_SCALE = r"(?!@units)(?:@scales|@short_scales)"  # 千克 is a unit, not a thousand
_WIDE = r"[^\x00-\xff]"
_NOTATIONS = (
    # 2\frac{1}{2} and 2½
    rf"(?:(?P<units>\d++) ?)?(?:\\[dt]?frac ?(?:\{{(?P<top>-?{_DIGITS})\}}|(?P<top1>\d))"
    rf" ?(?:\{{(?P<bottom>-?{_DIGITS})\}}|(?P<bottom1>\d))|(?P<vulgar>[{_VULGAR}]))",
    # 2 1/2
    r"(?P<mixed>\d++) (?:@and )?(?P<part>\d{1,2})/(?P<parts>\d{1,3})(?![\d/])",
    # 0.1\overline{6}
    r"(?P<integer>\d*+)[.,](?P<fixed>\d*+)\\(?:overline|bar|dot) ?\{?(?P<period>\d++)\}?",
    # 1.5 × 10^3
    rf"(?:(?P<factor>{_DIGITS}) {{0,3}}(?:[x×*·⋅]|\\times|\\cdot) {{0,3}})?{_POWER}",
    # 1.5, 1.5e3, 3/4 and 4分の3
    rf"(?P<digits>{_DIGITS})"
    rf"(?:e(?P<exponent>[-+]?\d++)| ?/ ?(?P<divisor>-?{_DIGITS})| ?@parts_of ?(?P<dividend>\d++))?",
)
NUMERAL = (
    r"(?P<numeral>"
    rf"(?P<minus>(?<![\w)%-])-(?:{CURRENCY} ?)?|@minus ?{CURRENCY}?)?"
    rf"(?P<money>(?<=[$€£]))?(?:{'|'.join(_NOTATIONS)})"
    # 1.5 million, and 2万5000
    rf"(?:(?= ?[^\W\d])(?P<scale> ?{_SCALE}"
    rf"(?:(?: ?(?={_WIDE}){_SCALE}|(?<={_WIDE}) \d{{1,4}}+(?![.,]\d))){{0,8}})"
    r"|(?P<letter>(?-i:k)|(?(money)(?-i:[KMB])|(?!)))(?![\w$]))?"
    r")"
)
_ANYWHERE = phrase(
    # Digits that hang on a word, as in H2O, m^2, x_1 and COVID-19, are part of a name or a unit.
    rf"(?={DIGIT}|[-.\\]|@minus)"
    r"(?:(?<![\da-zß-öø-ÿ^])(?<![a-z]_)(?<![\^_][{(-])(?<!\^\{-)(?<![a-z]{2}-)|(?<=USD|EUR|CHF|GBP)|(?<=\dx))"
    rf"{NUMERAL}|\d[\d.,]*+",
    re.IGNORECASE,
)
DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_HAS_DIGIT = re.compile(DIGIT)
_SCALE_PART = phrase(r"(?P<digits>\d+)|@scales|@short_scales")
_GROUPED = r"(?!0)\d{{1,3}}(?:[{0} ']\d{{3}})+|[1-9]\d?(?:{0}\d\d)+{0}\d{{3}}"  # the second as in India
_WELL_FORMED = {
    point: re.compile(rf"(\d*|{_GROUPED.format(re.escape(group))})(?:{re.escape(point)}(\d+))?")
    for point, group in (".,", ",.")
}
_TYPESET = str.maketrans({"{": "", "}": "", "٬": "'", "_": "'"})

_A_SCALE = phrase(r"(?:@a )?(?=@scales|@denominators)")
_ARTICLE = phrase("@a")
_OF_SCALE = phrase(r"(?: @date_link)?(?: @a)? (?P<scale>@scales)")
_AND_FRACTION = phrase(r"(?P<unit> [^\W\d]{1,12})?[ -]@and[ -]")
_DENOMINATOR = phrase(r"[ -]?(?:(?P<named>@denominators)|(?P<ordinal>[^\W\d]{3,12}?)s?\b)")
_POINT = phrase(r" @point((?: @numbers){1,12})")

_COUNTS = phrase(r"\*{0,2}(?!@uncounted)(?:@counter|@units)(?!@fraction)|@parts_of")
_FOLLOWS_LEAD = phrase(r"(?:@is|@equals|@parts_of|@minus|@approximately)\*{0,2}\Z")
_CLAUSE_ENDS = phrase(r"\*{0,2}(?P<counter>@counter|@units)?(?:@closing|[.,;!?)\n]|\Z)")
_UNCOUNTED, _ONLY = phrase(r"@uncounted\Z"), phrase(r"(?:@merely|@parts_of)\*{0,2}\Z")
# 百分之 is per cent, and 千克 a kilogram.
_CHARACTERS = phrase(
    r"(?!百分)(?P<whole>(?:(?=[\u3007\u4e00-\u9fff])(?!@units)(?:@numbers|@scales)){1,24})"
    r"(?:点(?P<decimals>(?:(?=[\u3007\u4e00-\u9fff])@numbers){1,12})(?!@numbers|@scales))?"
)


def _either(words: Vocabulary, *keys: str) -> str:
    """Without the edges of words, since German joins them."""
    entries = sorted(words.under(*keys), key=lambda entry: -len(entry))
    return "|".join(re.escape(entry).replace(r"\-", "[ -]") for entry in entries)


_PART = PerLanguage(
    lambda words: re.compile(f"(?i)[ -]?({_either(words, 'numbers', 'scales', 'and', 'minus')})")
)
_FIRST_PART = PerLanguage(
    lambda words: re.compile(
        rf"(?i)(?<![\w-])(?={_either(words, 'numbers', 'scales', 'minus', 'denominators')}|an? )"
    )
)


def numerals(text: str, start: int, end: int, words: Vocabulary) -> list[re.Match[str]]:
    if not (first := _HAS_DIGIT.search(text, start, end)):
        return []
    start = max(start, first.start() - len("negative US$"))
    return [match for match in _ANYWHERE[words].finditer(text, start, end) if match["numeral"]]


def evaluate(match: re.Match[str], points: str, words: Vocabulary) -> Candidate:
    """`match` holds NUMERAL. `points` are the decimal separators that may apply, the likelier first."""
    text, shown, (start, end) = match.string, match["numeral"], match.span("numeral")
    if len(shown) > MAX_DIGITS:
        return Candidate(None, start, end, shown, "too_large")
    if shown.isdecimal():
        return _spelled(text, start, *_with_fraction(text, int(shown), end, words), words)
    is_json = text.endswith(('":', '": '), 0, start)  # which has a point in every language
    for point in "." if is_json else points:
        try:
            value = _scaled(_magnitude(match, point), match, point, words)
        except OverflowError:
            return Candidate(None, start, end, shown, "too_large")
        except (ValueError, ZeroDivisionError, KeyError):
            continue
        return Candidate(-value if match["minus"] else value, start, end, shown)
    return Candidate(None, start, end, shown, "unreadable")


def _scaled(value: Fraction, match: re.Match[str], point: str, words: Vocabulary) -> Number:
    if not match["scale"]:
        return value * _LETTER_SCALES.get(match["letter"], 1)
    # Languages with a decimal comma use the long scale: a German Billion is an English trillion.
    if point == "," and match["scale"].strip().lower() == "billion":
        return value * 10**12
    first, *others = [
        (int(part["digits"] or words.under(*_SCALES)[part[0].lower()]), not part["digits"])
        for part in _SCALE_PART[words].finditer(match["scale"])
    ]
    return _total([(value * first[0], False), *others])


def _magnitude(match: re.Match[str], point: str) -> Fraction:
    if match["digits"]:
        value = _decimal(match["digits"], point)
        if match["divisor"]:
            return value / _decimal(match["divisor"], point)
        if match["dividend"]:
            return int(match["dividend"]) / value
        return value * _ten_to(match["exponent"]) if match["exponent"] else value
    if match["mixed"]:
        return int(match["mixed"]) + Fraction(int(match["part"]), int(match["parts"]))
    if period := match["period"]:
        repeating = Fraction(int(period), 10 ** len(period) - 1)
        return (int(match["integer"] + match["fixed"] or 0) + repeating) / _ten_to(str(len(match["fixed"])))
    if power := match["power"] or match["raised"]:
        return _decimal(match["factor"] or "1", point) * _ten_to(power.translate(_SUPERSCRIPTS))
    if match["vulgar"]:
        top, bottom = unicodedata.normalize("NFKD", match["vulgar"]).split("\u2044")
    else:
        top, bottom = match["top"] or match["top1"], match["bottom"] or match["bottom1"]
    return int(match["units"] or 0) + _decimal(top, point) / _decimal(bottom, point)


def _ten_to(exponent: str) -> Fraction:
    if abs(int(exponent)) > MAX_EXPONENT:
        raise OverflowError
    return Fraction(10) ** int(exponent)


def _decimal(written: str, point: str) -> Fraction:
    digits = written.removeprefix("-").replace("٫", point).translate(_TYPESET)
    # A point that cannot separate thousands is a decimal point in any locale.
    parts = _WELL_FORMED[point].fullmatch(digits) or re.fullmatch(r"(\d*)\.(\d+)", digits)
    if not parts:
        raise ValueError(written)
    decimals = parts[2] or ""
    value = Fraction(int(re.sub(r"\D", "", parts[1]) + decimals), 10 ** len(decimals))
    return -value if written.startswith("-") else value


def spelled_numbers(
    text: str, words: Vocabulary, start: int = 0, end: int | None = None
) -> Iterator[Candidate]:
    for word in _FIRST_PART[words].finditer(text, start, len(text) if end is None else end):
        found = spelled_at(text, word.start(), words) if word.start() >= start else None
        if found and not text[found.end : found.end + 1].isalpha():
            start = found.end
            yield found


def spelled_at(text: str, start: int, words: Vocabulary) -> Candidate | None:
    """As in einundzwanzig, two thirds, two and a half, half a million, or one point five."""
    found = _fraction_at(text, start, words)
    if not found and (one := _ARTICLE[words].match(text, start)):  # an hour and a half
        found = both if (both := _with_fraction(text, 1, one.end(), words))[0] != 1 else None
    if not found and (whole := _whole_at(text, start, words)):
        found = _with_fraction(text, *whole, words)
        if decimals := _POINT[words].match(text, whole[1]):
            digits = "".join(words.under("numbers").get(each, "") for each in decimals[1].lower().split())
            found = Fraction(f"{whole[0]}.{digits}0"), decimals.end()
    return _spelled(text, start, *found, words) if found else None


def _spelled(text: str, start: int, value: Number, end: int, words: Vocabulary) -> Candidate:
    """With the scale that follows a fraction: half a million, or 1 and a half dozen."""
    if isinstance(value, Fraction) and (scale := _OF_SCALE[words].match(text, end)):
        value, end = value * int(words.under(*_SCALES).get(scale["scale"].lower(), 1)), scale.end()
    return Candidate(value, start, end, text[start:end])


def _whole_at(text: str, start: int, words: Vocabulary) -> tuple[int, int] | None:
    """The value of the longest run of words that is one whole number, and where it ends."""
    numbers, scales = words.under("numbers"), words.under(*_SCALES)
    parts: list[tuple[int, bool]] = []
    article = _A_SCALE[words].match(text, start)
    found, sign, after_and, end = None, 1, False, article.end() if article else start
    for _ in range(_MAX_PARTS):
        if not (match := _PART[words].match(text, end)):
            break
        part, end = match[1].lower(), match.end()
        number = numbers.get(part) or numbers.get(part.replace(" ", "-"))
        if part in words.under("minus") and match.start() == start:
            sign = -1
        elif part in words.under("and") and parts:
            after_and = True
        elif part in scales or (number and _may_follow(parts, int(number), after_and)):
            parts.append((int(number or scales[part]), not number))
            after_and = False
            if is_whole(text, start, end, words):
                found = sign * int(_total(parts)), end
        else:
            break
    return found


def _fraction_at(text: str, start: int, words: Vocabulary) -> tuple[Number, int] | None:
    article = _A_SCALE[words].match(text, start)
    above, end = _whole_at(text, start, words) or (1, article.end() if article else start)
    if not (word := _DENOMINATOR[words].match(text, end)) or abs(above) > 19:  # "twenty-third" is an ordinal
        return None
    if word["named"]:
        below = int(words.under("denominators").get(word["named"].lower(), 0))
    else:
        below = int(words.under("ordinals").get(word["ordinal"].lower(), 0)) * (end > start)
    # Alone, only "half" is a fraction. "Two seconds" and "one first" are none.
    if not below or (end == start and below != 2) or (word["ordinal"] and below < 3):
        return None
    return Fraction(above, below), word.end()


def _with_fraction(text: str, whole: int, end: int, words: Vocabulary) -> tuple[Number, int]:
    """2 and a half, two hours and a half, one and a half million."""
    joint = _AND_FRACTION[words].match(text, end)
    word = joint and _fraction_at(text, joint.end(), words)
    if not (joint and word) or (joint["unit"] and text[word[1] : word[1] + 2].strip().isalpha()):
        return whole, end
    return whole + (-word[0] if whole < 0 else word[0]), word[1]


def _total(parts: Iterable[tuple[Number, bool]]) -> Number:
    """Each part is a value, and whether it is a scale. A scale multiplies the smaller terms before it."""
    terms: list[Number] = []
    for value, is_scale in parts:
        smaller = []
        while is_scale and terms and (terms[-1] < value or value == 12):  # twenty dozen
            smaller.append(terms.pop())
        terms.append(sum(smaller) * value if smaller else value)
    return sum(terms)


def _may_follow(parts: list[tuple[int, bool]], number: int, after_and: bool) -> bool:
    """Unlike the second number of "two three" or of "four and five"."""
    if not parts:
        return True
    last, is_scale = parts[-1]
    if is_scale or (last and last % 100 == 0):
        return number < last
    if last == 0:
        return len(parts) > 1  # 一百零一
    if last % 10 == 0 and last > 10:
        return number < (20 if last in (60, 80) else 10)  # soixante-douze
    if last == 10:
        return number < 10 and not after_and  # 열다섯
    return after_and and last < 10 and number in range(20, 100, 10)  # einundzwanzig


def with_characters_as_digits(reply: Reply) -> Reply:
    """还剩十三个 as 还剩 13 个. A reply with digits of its own answers in digits."""
    text, words = reply.text, reply.words
    if not (words.entries["counter"] and len(text) <= _MAX_REPLY and has_unspaced(text)):
        return reply
    pattern, in_digits = _CHARACTERS[words], partial(_in_digits, words=words)
    prompt = pattern.sub(in_digits, reply.prompt)
    is_own = not set(DIGITS.findall(text)) <= set(DIGITS.findall(prompt))
    new = reply.rewritten if is_own else reply.rewritten.sub(pattern, in_digits)
    return Reply(new, prompt, words, reply.is_cut)


def _in_digits(match: re.Match[str], words: Vocabulary) -> str:
    """These characters also spell words: 十分 is "very", and 四川 a place."""
    whole, digits = match["whole"], words.entries["numbers"]
    if not _is_count(match, words):
        return match[0]
    if len(whole) > 2 and all(each in digits for each in whole):  # the year 一九四九
        return f" {''.join(digits[each] for each in whole)} "
    value, end = _whole_at(whole, 0, words) or (0, 0)
    if end < len(whole):  # 三四 is "three or four"
        return match[0]
    decimals = "".join(digits.get(each, "") for each in match["decimals"] or "")
    return f" {value}.{decimals} " if decimals else f" {value} "


def _is_count(match: re.Match[str], words: Vocabulary) -> bool:
    """Whether a counter follows it, or it is all that follows "is"."""
    text, end, lead = match.string, match.end(), match.string[max(0, match.start() - 8) : match.start()]
    if _UNCOUNTED[words].search(lead):
        return False
    ends = _CLAUSE_ENDS[words].match(text, end)
    if ends and (ends["counter"] or _FOLLOWS_LEAD[words].search(lead)):
        return True
    is_article = match[0] == "一"  # mostly
    return bool(_ONLY[words].search(lead) if is_article else _COUNTS[words].match(text, end))
