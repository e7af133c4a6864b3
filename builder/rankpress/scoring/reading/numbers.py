"""Which of the numbers in a text is meant as the answer."""

import re
from collections import deque
from dataclasses import dataclass

from rankpress.scoring.reading.final import Reading
from rankpress.scoring.reading.numerals import CURRENCY, NUMERAL, evaluate, word_value
from rankpress.scoring.reading.words import negated, sentence_end, sentence_start

_MAX_CANDIDATES = 40

_OPENING = rf"(?:[\s*_`\"'(\[{{:~≈=+]|{CURRENCY}|\\[(\[]|\\(?:boxed|fbox|text|textbf|mathbf|mathrm|approx)\b)"
_CLOSING = rf"(?:[\s*_`\"')\]}}%°]|{CURRENCY}|\\[)\]%]|,-)"
_QUALIFIER = (
    r"(?:about|approximately|approx\.|around|roughly|exactly|just|simply|therefore|thus|then|indeed|actually"
    r"|still|clearly|probably|likely|equal to|either|between|etwa|ungefähr|ca\.|circa|rund|genau|also|somit"
    r"|daher|entweder|zwischen|[a-z] ?(?==))"
)
_LEAD = rf"(?:{_OPENING}|{_QUALIFIER}(?![a-z])){{0,30}}+"
_WHOLE = re.compile(rf"(?:```\w*+\n)?{_OPENING}{{0,20}}+{NUMERAL}(?:{_CLOSING}|\.|!){{0,20}}+", re.IGNORECASE)
_STATED = re.compile(_LEAD + NUMERAL, re.IGNORECASE)
_ANYWHERE = re.compile(
    # Digits that hang on a word, as in H2O, m^2, x_1 and COVID-19, are part of a name or a unit.
    r"(?=[-\d.\\mn¼-¾⅐-⅞])(?:(?<![\da-zäöüß^])(?<![a-z]_)(?<![\^_][{(-])(?<!\^\{-)(?<![a-z]{2}-)"
    rf"|(?<=USD|EUR|CHF|GBP)|(?<=\dx)){NUMERAL}|(?P<name>\d[\d.,]*+)",
    re.IGNORECASE,
)
_WORDS = r"(?P<words>[a-zäöüß]{3,20}+(?:[ -](?!or\b|oder\b)[a-zäöüß]{2,20}+){0,3})"
_WHOLE_WORDS = re.compile(rf"{_OPENING}{{0,20}}+{_WORDS}(?:{_CLOSING}|\.|!){{0,20}}+", re.IGNORECASE)
_STATED_WORDS = re.compile(_LEAD + _WORDS, re.IGNORECASE)
_WORDS_GO_ON = re.compile(
    r"[ -](?:of|or|to|and|that|which|half|halves|thirds?|quarters?|\w+ths?|hundred|thousand|point|oder|bis|komma)\b",
    re.IGNORECASE,
)

_UNIT = rf"{_CLOSING}{{0,6}}(?:[a-zäöü/]{{1,12}}\b{_CLOSING}{{0,4}})??"
_MAYBE = r"(?:maybe|perhaps|possibly|vielleicht)"
_ALTERNATIVE = re.compile(
    rf"{_UNIT}(?:[ ,(]{{0,3}}(?:(?:or|oder|bzw\.)(?: {_MAYBE})?|{_MAYBE})|(?P<range>to|bis)|(?P<pair>and|und))"
    rf"{_LEAD}|{_CLOSING}{{0,2}}(?<!\n)(?P<dash>-) ?{CURRENCY}?|(?P<list>[,;]) {CURRENCY}?",
    re.IGNORECASE,
)
_OPERATOR = rf"{_CLOSING}{{0,3}}(?<!\n)(?:[-+*/×÷·^:x]|\*\*|\\times|\\cdot|\\div|plus|times|mal)"
_OPERATION = re.compile(rf"{_OPERATOR}[ (]{{0,3}}{CURRENCY}?", re.IGNORECASE)
_SYMBOL_AFTER = re.compile(r"[⁰¹²³⁴-⁹]+|\^(?!\{?\\circ)\S{1,9}| ?(?:π|\\pi|pi\b|√|\\sqrt)\S{0,9}|/\d+|:\d\d")
_SYMBOL_BEFORE = re.compile(
    r"(?:√\(?|sqrt ?[{(]?|\\[dt]?frac\{|\}\{|(?:π|pi) ?/ ?|±\s?|\\pm ?|(?<![<>\w-])[<>≤≥] ?"
    r"|\b(?:more than|less than|fewer than|greater than|mehr als|weniger als) \$?)\Z"
)
_EQUATION = re.compile(r"(?:(?!, |because|since|\bas\b|weil|\bda\b|denn)[^\n=;]){0,200}+=")
_MONTH = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|march|märz|april|(?-i:May)|mai|jun[ei]|jul[yi]|august|september"
    r"|o[ck]tober|november|de[cz]ember)"
)
_LABEL_AFTER = re.compile(rf"(?:st|nd|rd|th)\b|\.? {_MONTH}\b|-[a-z]{{3}}", re.IGNORECASE)
_LABEL_BEFORE = re.compile(
    rf"(?:\b(?:step|schritt|page|seite|as of|stand:?|{_MONTH}(?: \d\d?(?:st|nd|rd|th)?,)?) |\w ?\[)\Z",
    re.IGNORECASE,
)
_GERMAN_ORDINAL = re.compile(r"\b(?:am|im|zum|vom|beim|de[mnr]) \d{1,3}\. \w", re.IGNORECASE)
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d|\d\d?([./])\d\d?\1\d{2,4}(?![\d,])|\d\d?:\d\d(?::\d\d)?")
_ITEM = re.compile(r"^[ #*]{0,6}\d{1,2}[.)]\*{0,2} +\S", re.MULTILINE)
_CIRCUMSTANCE = re.compile(
    r"\b(?:(?P<always>after|out of|per|nach|pro)|for|in|over|on|at|from|with|of|für|über|von|mit|bei|an)"
    r"(?: (?:the|all|den|die))? \$?\Z",
    re.IGNORECASE,
)
_REASON = re.compile(r"\b(?:because|since|weil|denn)\b", re.IGNORECASE)
_REMARK = re.compile(
    r"\s*+(?:I (?:have )?(?:double-)?(?:checked|verified)|I(?:'m| am) \S+ (?:sure|certain|confident)|confidence"
    r"|let me know|(?:I )?hope|ich habe (?:es|das)|ich bin (?:mir )?zu)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class NumberReader:
    point: str  # the decimal separator

    def whole(self, text: str) -> Reading | None:
        if match := _WHOLE.fullmatch(text):
            return evaluate(match, self.point)
        if (match := _WHOLE_WORDS.fullmatch(text)) and (value := word_value(match["words"])) is not None:
            return Reading(match["words"], value)
        return None

    def at(self, text: str, position: int) -> Reading | None:
        if not (match := _STATED.match(text, position)):
            return _stated_in_words(text, position)
        if len(text) - match.end() < 2 and not _SYMBOL_AFTER.match(text, match.end()):
            return evaluate(match, self.point)
        start = match.start("numeral")
        if _is_item(text, start) or negated(text, start, match.end()):
            return None
        end = sentence_end(text, match.end())
        # In "3 boxes × 4 = 12" the answer is the result, but in "12 (3 × 4 = 12)" it comes first.
        while (
            (equation := _EQUATION.match(text, match.end(), end))
            and equation[0].count("(") <= equation[0].count(")")
            and (result := _STATED.match(text, equation.end()))
            and (equation[0][:-1].strip() or self._next_joined(text, result))
        ):
            match = result
        following = _numerals(text, match.end(), end)
        return (
            self._beside(text, match, following[0]) or self._alone(text, match)
            if following
            else self._alone(text, match)
        )

    def prose(self, text: str, prompt: str) -> Reading | None:
        found = list(deque((m for m in _ANYWHERE.finditer(text) if not m["name"]), _MAX_CANDIDATES))
        if not found:
            return None
        counted = [match for match in found if not _is_label(text, match)] or found
        meant = [match for match in counted if not negated(text, *match.span())]
        if not meant:
            return Reading(counted[-1][0], None, "negated")
        match = _conclusion(text, [m for m in meant if not _is_aside(text, m)] or meant, prompt)
        index = found.index(match)
        for left, right in zip(found[max(0, index - 1) : index + 1], found[max(1, index) :], strict=False):
            if joined := self._beside(text, left, right):
                return joined
        return self._alone(text, match)

    def _next_joined(self, text: str, match: re.Match[str]) -> bool:
        return bool(_OPERATION.match(text, match.end()))

    def _alone(self, text: str, match: re.Match[str]) -> Reading:
        start, end = match.span("numeral")
        before, after = _SYMBOL_BEFORE.search(text, max(0, start - 15), start), _SYMBOL_AFTER.match(text, end)
        if before or after:
            return Reading(
                text[before.start() if before else start : after.end() if after else end], None, "unreadable"
            )
        return evaluate(match, self.point)

    def _beside(self, text: str, left: re.Match[str], right: re.Match[str]) -> Reading | None:
        """The fault, if two neighbours are alternatives, a range or an unfinished calculation."""
        start, gap = left.start("numeral"), (left.end(), right.start("numeral"))
        shown = text[start : right.end()]
        if right["minus"] and text[slice(*gap)] == " ":
            return Reading(shown, None, "unreadable")
        if joint := _ALTERNATIVE.fullmatch(text, *gap):
            before = text[max(0, start - 12) : start].lower()
            closes = not re.match(r" ?[\w+*×/=-]", text[right.end() : right.end() + 2].replace("**", ""))
            if (
                evaluate(left, self.point).value == evaluate(right, self.point).value
                or (joint["range"] and "from" in before)
                or (joint["pair"] and not (closes or "between" in before or "zwischen" in before))
                or (joint["list"] and not closes)
                or (joint["dash"] and " " in joint[0] and not closes)
            ):
                return None
            return Reading(shown, None, "several")
        if _OPERATION.fullmatch(text, *gap) and text[slice(*gap)].strip("*") not in (": ", " "):
            return Reading(shown, None, "unreadable")
        return None


def _numerals(text: str, start: int, end: int) -> list[re.Match[str]]:
    return [match for match in _ANYWHERE.finditer(text, start, end) if not match["name"]]


def _stated_in_words(text: str, position: int) -> Reading | None:
    if match := _STATED_WORDS.match(text, position):
        for word in reversed(list(re.finditer(r"\w+", match["words"]))):
            words = match["words"][: word.end()]
            if (value := word_value(words)) is not None:
                goes_on = _WORDS_GO_ON.match(text, match.start("words") + word.end())
                return None if goes_on else Reading(words, value)
    return None


def _is_item(text: str, start: int) -> bool:
    item = _ITEM.search(text, max(0, start - 6), start + 12)
    return item is not None and item.start() <= start < item.end() - 1


def _is_label(text: str, match: re.Match[str]) -> bool:
    """An ordinal, a date, a footnote or the number of a step: it names something and counts nothing."""
    start, end = match.span()
    dates = _DATE_OR_TIME.finditer(text, max(0, start - 10), end + 10)
    return bool(
        _LABEL_AFTER.match(text, end)
        or _LABEL_BEFORE.search(text, max(0, start - 22), start)
        or _GERMAN_ORDINAL.search(text, max(0, start - 5), end + 3)
        or any(date.start() <= start < date.end() for date in dates)
        or _is_item(text, start)
    )


def _is_aside(text: str, match: re.Match[str]) -> bool:
    """In a remark after the answer, or in brackets after another number."""
    sentence = text[sentence_start(text, match.start()) : match.start()]
    outside, bracket, inside = sentence.rpartition(" (")
    if bracket and ")" not in inside and re.search(r"\d", outside):
        return True
    return bool(_REMARK.match(text, match.start() - len(sentence)))


def _conclusion(text: str, found: list[re.Match[str]], prompt: str) -> re.Match[str]:
    """Of the last sentence with a number: the one in bold, or else the last that is no circumstance."""
    start = sentence_start(text, found[-1].start())
    sentence = [match for match in found if match.start() >= start]
    bold = [match for match in sentence if text.count("**", start, match.start()) % 2]
    if len(bold) == 1:
        return bold[0]
    if reason := _REASON.search(text, sentence[0].end(), sentence[-1].start()):
        sentence = [match for match in sentence if match.start() < reason.start()]
    for match in reversed(sentence):
        lead = _CIRCUMSTANCE.search(text, max(0, match.start() - 14), match.start())
        if not (lead and (lead["always"] or match[0] in re.findall(r"\d+(?:[.,]\d+)*", prompt))):
            return match
    return sentence[-1]
