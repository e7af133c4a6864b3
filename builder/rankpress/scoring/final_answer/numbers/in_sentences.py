"""The number with which a reply answers a question of fact. It comes first, and the background follows."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary, phrase
from rankpress.scoring.final_answer.negation import in_refusal, is_hearsay, negated
from rankpress.scoring.final_answer.numbers.conclusions import DIGITS, YEAR, is_label
from rankpress.scoring.final_answer.numbers.counts import WORKING, things_asked
from rankpress.scoring.final_answer.numbers.numerals import numerals
from rankpress.scoring.final_answer.numbers.quantities import NumberReader
from rankpress.scoring.final_answer.numbers.spelling import spelled_numbers
from rankpress.scoring.final_answer.readings import Reading
from rankpress.scoring.final_answer.sentences import BOLD, before

_MAX_REPLY = 3000
_MAX_OPENING = 500  # characters in which the first number is looked for

_CONCLUDES = phrase(r"(?:[.!] +|\n)@so[^\n.]{0,200}\d")
_IN_BRACKETS = phrase(r" ?[^\s\d(]{1,12} \((?:@approximately )?")
# A copied footnote mark loses its superscript: "on May 3, 2017¹" becomes "on May 3, 20171".
_DATED = phrase(r"(?:@months(?: \d\d?@ordinal_suffix?,?)?|@preposition) \Z")
_YEAR_WITH_FOOTNOTE = re.compile(rf"(?P<year>{YEAR.pattern})[1-9]{{1,3}}(?= ?[.,](?!\d)|\Z)")


def is_recalled(text: str, reader: NumberReader) -> bool:
    """Whether the question gives nothing to calculate with, and the reply does not calculate."""
    if len(text) > _MAX_REPLY or _numbers_given(reader.prompt, reader.words) > 1:
        return False
    return not (WORKING.search(text) or _CONCLUDES[reader.words].search(text))


@lru_cache(maxsize=1 << 15)
def _numbers_given(prompt: str, words: Vocabulary) -> int:
    in_digits = sum(not YEAR.fullmatch(number) for number in DIGITS.findall(prompt))
    return in_digits if in_digits > 1 else in_digits + len(list(spelled_numbers(prompt[-_MAX_REPLY:], words)))


def stressed_number(text: str, reader: NumberReader, is_year: bool) -> Reading | None:
    """The only new year in bold, or the only such count of the things asked for. The rest is background."""
    given, asked = DIGITS.findall(reader.prompt), things_asked(reader.prompt, reader.words)
    stressed = [
        match
        for bold in BOLD.finditer(text)
        for match in numerals(text, *bold.span(), reader.words)
        if match[0] not in given
        and "(" not in bold[0]
        and (YEAR.fullmatch(match[0]) if is_year else _next_word(text, match.end()) in asked)
    ]
    if len(stressed) == 1 and _is_stated(text, stressed[0], reader):
        return reader.in_context(text, stressed[0], None)
    return None


def _next_word(text: str, position: int) -> str:
    return text[position : position + 40].lstrip("* ").partition(" ")[0].rstrip("*.,!").lower()


def years(text: str, reader: NumberReader) -> Iterator[Reading]:
    """Every year that the reply states."""
    earlier = None
    for match in numerals(text, 0, len(text), reader.words):
        noted = _YEAR_WITH_FOOTNOTE.match(text, match.start())
        if YEAR.fullmatch(match[0]) and _is_stated(text, match, reader):
            found = reader.in_context(text, match, earlier)
            if found.fault is None:
                yield found
        elif noted and before(_DATED[reader.words], text, match.start()):
            yield Reading(noted["year"], int(noted["year"]))
        earlier = match


def first_numbers(text: str, reader: NumberReader) -> Iterator[Reading]:
    """The first that is no date and is not from the question, and the same in brackets in another unit."""
    words, given = reader.words, DIGITS.findall(reader.prompt)
    stated = [
        match
        for match in numerals(text, 0, _MAX_OPENING, words)
        if not (match[0] in given or YEAR.fullmatch(match[0]) or is_label(text, match, words))
        and _is_stated(text, match, reader)
    ]
    for start, end, value in spelled_numbers(text[: stated[0].start() if stated else _MAX_OPENING], words):
        is_given = text[start:end].lower() in reader.prompt.lower().split()
        if not (is_given or negated(text, start, end, words)) and (spelled := reader.at(text, start)):
            yield spelled
            if value != 1:  # "One molecule yields six" answers with the second
                return
    if stated:
        yield reader.in_context(text, stated[0], None)
    if len(stated) > 1 and _IN_BRACKETS[words].fullmatch(text, stated[0].end(), stated[1].start()):
        yield reader.in_context(text, stated[1], None)


def _is_stated(text: str, match: re.Match[str], reader: NumberReader) -> bool:
    start, end = match.span()
    is_refused = in_refusal(text, start, end, reader.words, across_commas=bool(YEAR.fullmatch(match[0])))
    return not (
        is_refused or negated(text, start, end, reader.words) or is_hearsay(text, start, end, reader.words)
    )
