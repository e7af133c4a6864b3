"""What kind of answer a test's references ask for."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from rankpress.model.board import Test
from rankpress.scoring.algebra.parsing import is_formula
from rankpress.scoring.final_answer.classes import YES_NO, name_key
from rankpress.scoring.final_answer.literals import is_literal, is_ordered_list
from rankpress.scoring.final_answer.normalising import normalised, spaced, without_latex_spacing
from rankpress.scoring.final_answer.numbers import Numbers
from rankpress.scoring.final_answer.numerals import CURRENCY, MAX_DIGITS, NUMERAL, Number, evaluate
from rankpress.scoring.final_answer.options import Options, listed_options
from rankpress.scoring.final_answer.reply import Reply
from rankpress.scoring.final_answer.units import PERCENT, is_unit, unit_in
from rankpress.scoring.final_answer.vocabulary import Vocabulary, built_in_languages, phrase

KindName = Literal["choice", "choices", "yes_no", "number", "literal", "list", "all", "formula", "text"]

_LETTER = re.compile(r"\(?(?P<letter>[A-Za-z])[).]?|\\text\{\(?(?P<typeset>[A-Z])\)?\}")
_LETTERS = re.compile(r"[A-Z](?:, ?[A-Z])+")
_LABELLED = re.compile(r"\(?(?P<letter>[A-Za-z])[).:] ?(?P<text>.+)", re.DOTALL)
_WORDS_ONLY = re.compile(r"(?![a-z] - [a-z]\b)[^\W\d]+(?:[ ,.'-]+[^\W\d]+)*\.?")
_CHEMICAL = re.compile(r"[$]?(?:\\(?:mathrm|text|ce)|[{}()]|[A-Z][a-z]?|_?\{?\d+){2,40}[$]?")
_WITH_UNIT = phrase(
    rf"[*$]{{0,3}}{CURRENCY}? ?{NUMERAL}(?!@ordinal_suffix)(?P<unit>.{{1,50}})", re.IGNORECASE
)
# After a number these make a name or a date: "12 Angry Men", "4 July", "500 BC", "1990s".
_NO_UNIT = phrase(r"\d(?: [A-Z][a-z]{2}| ?@era| @months|s\b|'s)|@date_suffixes")
_ROUGHLY = phrase(r"(?:@approximately|@up_to|@bound) (\$?\d.*)")
_MAX_QUESTION = 100


class Amount(NamedTuple):
    value: Number
    unit: str  # may be empty, or a word such as "apples"
    written: str


class Reference(NamedTuple):
    kind: KindName
    written: str
    options: frozenset[str] = frozenset()  # letters, or yes or no
    amount: Amount | None = None


ByKind = dict[KindName, list[Reference]]


def references_of(test: Test, point: str, words: Vocabulary) -> ByKind:
    """In the order in which the kinds are tried. One reference may be of several kinds."""
    if not (items := test.expected_all):
        return _by_kind(test.expected, test.prompt, point, words)
    # Options, numbers or formulas if every item is one, or else texts.
    each = [_by_kind((item,), test.prompt, point, words) for item in items if item.strip()]
    if all("choice" in kinds for kinds in each):
        options = frozenset[str]().union(*(kinds["choice"][0].options for kinds in each))
        return {"choices": [Reference("choices", ", ".join(items), options)]}
    if all("number" in kinds for kinds in each):
        return {"number": [kinds["number"][0] for kinds in each]}
    kind: KindName = "formula" if all(kinds.keys() & {"number", "formula"} for kinds in each) else "all"
    return {kind: [Reference(kind, item) for item in items]}


def _by_kind(expected: tuple[str, ...], prompt: str, point: str, words: Vocabulary) -> ByKind:
    found: ByKind = {}
    for written in filter(None, map(str.strip, expected)):
        for reference in _readings(written, prompt, point, words):
            found.setdefault(reference.kind, []).append(reference)
    return found


def as_reply(written: str, words: Vocabulary) -> Reply:
    return Reply(without_latex_spacing(normalised(written.strip())), "", words)


def _readings(written: str, prompt: str, point: str, words: Vocabulary) -> Iterator[Reference]:
    text, listed = spaced(written), listed_options(prompt)
    options = _options(text, listed, words)
    asks_rank = len(prompt) < _MAX_QUESTION and words.find("@rank", prompt)  # "fifth" may answer
    yield from (Reference("choices" if len(each) > 1 else "choice", written, each) for each in options)
    if options and _LETTER.fullmatch(text):
        # Without a list of options, K may be potassium, and C the vitamin.
        if prompt and not listed and len(text) == 1:
            yield Reference("text", written)
    elif options and len(options[0]) > 1:
        return
    elif text.isascii() and text.isdigit() and not asks_rank:
        yield Reference("number" if (amount := amount_in(text)) else "text", written, amount=amount)
    elif is_literal(written, prompt):
        yield Reference("literal", written)
        if "assert " not in prompt and is_formula(written):  # (1, 2) may be a point or an interval
            yield Reference("formula", written)
    elif said := YES_NO[words].whole(as_reply(written, words)):
        yield Reference("yes_no", written, frozenset({said.shown}))
    elif is_ordered_list(text, prompt, words):
        yield Reference("list", written)
    elif amounts := _amounts(text, written, point, words):
        yield from amounts
        if asks_rank:
            yield Reference("text", written)
    elif not _WORDS_ONLY.fullmatch(text) and is_formula(written):
        yield Reference("formula", written)
        if "_" in text and _CHEMICAL.fullmatch(text) and text.lower() != text:
            yield Reference("text", written)
    else:
        yield Reference("text", written)
        if rough := _ROUGHLY[words].fullmatch(text):
            yield from _amounts(rough[1], rough[1], point, words)


def _options(text: str, listed: Mapping[str, str], words: Vocabulary) -> list[frozenset[str]]:
    """The letters of "B", "A, C" or "B) Paris", or else each option whose text is the reference."""
    key = name_key(text) if listed else None
    by_text = [frozenset({label}) for label, own in listed.items() if own and own == key]
    if "1" in listed:  # a number that is an option's text stays a number
        by_number = [frozenset({label}) for label in listed if label == text.strip("().")]
        return [] if by_text and amount_in(text) else by_text or by_number
    if letter := _LETTER.fullmatch(text):
        found = (letter["letter"] or letter["typeset"]).upper()
        return [frozenset(found)] if found in listed or not by_text else by_text
    labelled = _LABELLED.fullmatch(text)
    if labelled and not by_text and listed.get(labelled["letter"].upper()) == name_key(labelled["text"]):
        return [frozenset(labelled["letter"].upper())]
    if by_text or not (listed or _LETTERS.fullmatch(text)):
        return by_text
    letters = Options(listed, multiple=True).whole(as_reply(text, words))
    return [frozenset(map(str, letters.values))] if letters else []


def _amounts(text: str, written: str, point: str, words: Vocabulary) -> list[Reference]:
    """On a board with a decimal comma, 1.250 may be meant either way. LaTeX is left to the math check."""
    if "\\" in text or _NO_UNIT[words].search(text):
        return []
    points = dict.fromkeys(("," if words.decimal_comma else ".", point, "."))
    found = (amount_in(written, each) for each in points)
    return [Reference("number", written, amount=amount) for amount in dict.fromkeys(found) if amount]


def amount_in(written: str, points: str = ".") -> Amount | None:
    """Of a text that is one number and at most a unit."""
    if len(written) > 2 * MAX_DIGITS:
        return None
    if written.isascii() and written.isdigit():
        return Amount(int(written), "", written) if len(written) <= MAX_DIGITS else None
    reply = as_reply(written, words := built_in_languages().of(written))
    found, unit = Numbers(points).whole(reply), PERCENT if "%" in reply.text else ""
    if not found and (match := _WITH_UNIT[words].fullmatch(reply.text)) and is_unit(match["unit"], words):
        found = Numbers(points).in_context(reply, evaluate(match, points, words))
        unit = unit_in(reply.text[found.end :], words)
    return Amount(found.value, unit, written) if found and isinstance(found.value, Number) else None
