"""Chinese and Japanese numerals in prose. Their characters also spell words: 十分 is "very", 四川 a place."""

import re

from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary, phrase
from rankpress.scoring.final_answer.normalising import has_unspaced, spaced
from rankpress.scoring.final_answer.numbers.conclusions import DIGITS
from rankpress.scoring.final_answer.numbers.spelling import spelled_at
from rankpress.scoring.final_answer.sentences import before

_MAX_REPLY = 3000

_ENDS = r"\*{0,2}(?:@closing|[.,;!?)\n]|\Z)"
_COUNTS = phrase(r"\*{0,2}(?!@uncounted)(?:@counter|@units)(?!@fraction)|@parts_of")
_FOLLOWS_LEAD = phrase(r"(?:@is|@equals|@parts_of|@minus|@approximately)\*{0,2}\Z")
_CLAUSE_ENDS, _COUNT_ENDS = phrase(_ENDS), phrase(rf"\*{{0,2}}(?:@counter|@units){_ENDS}")
_UNCOUNTED = phrase(r"@uncounted\Z")
_ONLY = phrase(r"(?:@merely|@parts_of)\*{0,2}\Z")
# 百分之 is per cent, and 千克 a kilogram.
_NUMERAL = phrase(
    r"(?!百分)(?P<whole>(?:(?=[\u3007\u4e00-\u9fff])(?!@units)(?:@numbers|@scales)){1,24})"
    r"(?:点(?P<decimals>(?:(?=[\u3007\u4e00-\u9fff])@numbers){1,12})(?!@numbers|@scales))?"
)


def counts_in_digits(text: str, words: Vocabulary, prompt: str = "") -> str:
    """还剩十三个 as 还剩 13 个, in a `spaced` text. A reply with digits of its own answers in digits."""
    if not (words.entries["counter"] and len(text) <= _MAX_REPLY and has_unspaced(text)):
        return text
    if not set(DIGITS.findall(text)) <= set(DIGITS.findall(prompt)):
        return text
    return spaced(_NUMERAL[words].sub(lambda match: _in_digits(match, words) or match[0], text))


def _in_digits(match: re.Match[str], words: Vocabulary) -> str | None:
    if not _is_count(match, words):
        return None
    whole, digits = match["whole"], words.entries["numbers"]
    if len(whole) > 2 and all(each in digits for each in whole):  # the year 一九四九
        return "".join(digits[each] for each in whole)
    value, end = spelled_at(whole, 0, words) or (0, 0)
    if end < len(whole):  # 三四 is "three or four"
        return None
    decimals = "".join(digits.get(each, "") for each in match["decimals"] or "")
    return f"{value}.{decimals}" if decimals else str(value)


def _is_count(match: re.Match[str], words: Vocabulary) -> bool:
    """Whether a counter follows it, or it is all that follows "is"."""
    text, start, end = match.string, match.start(), match.end()
    if before(_UNCOUNTED[words], text, start, 4):
        return False
    if before(_FOLLOWS_LEAD[words], text, start, 8) and _CLAUSE_ENDS[words].match(text, end):
        return True
    if match[0] == "一":  # mostly the article
        return bool(before(_ONLY[words], text, start, 8) or _COUNT_ENDS[words].match(text, end))
    return bool(_COUNTS[words].match(text, end))
