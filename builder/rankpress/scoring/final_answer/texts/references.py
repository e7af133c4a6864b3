"""The forms in which a reply may give a reference: its words that matter, and shorter ways to say it."""

import re
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary, entries_of, phrase
from rankpress.scoring.final_answer.normalising import has_unspaced, spaced
from rankpress.scoring.final_answer.texts.tokens import Token, keys, month_key, tokens

_SMALL_WORDS = entries_of("the", "a", "preposition", "common", "be", "and", "approximately", "between", "to")
_TITLES, _NAME_SUFFIXES = entries_of("title"), entries_of("name_suffix")
_BRACKETS = re.compile(r" ?\([^()]*\)|\[\d+\]")
# "the English author Rudyard Kipling", but not "Ariel Winter as Sara Lavrof"
_DESCRIBED_NAME = phrase(
    r"(?:\A| )(?!@preposition|@common|@and|@or|@the|@a)(?:[a-z]{4,}|@title)"
    r" (?P<name>(?:[A-Z][\w.'-]* )+[A-Z][\w'-]+)\Z"
)
# What is left of a reference without the words that only describe it: "the drama series Gunsmoke".
_CORE = phrase(
    r"""@the\ (?!@preposition)[a-z]{4,}\ (?!@preposition|@common)[a-z]{4,}\ ([A-Z][a-z]{3,})
    | @the\ ([A-Z]{5,})\ [a-z]+                      # the ARPANET project
    | ((?:[A-Z][a-z]+\ ){2}[A-Z][a-z]+)\ [IV]{2,3}   # John Paul Getty III
    | (?:@the\ )?19(\d0s)                            # the 1970s
    """,
    re.VERBOSE,
)
_PARTICLE = phrase(r"(?<=[a-z] )(?:(?=[a-z])@particle )+(?=[A-Z])")
_MOUNT = phrase(r"\A@optional\.? (?=[A-Z])")
_NEGATIVE_PREFIXES, _NOT = entries_of("negative_prefix"), entries_of("simply_not")
_GENERIC = entries_of("generic")
_OR = phrase(r",? @or ")
_ASKS_WHO, _ASKS_YEAR = phrase("@who"), phrase("@which_year")
_ASKS_WHERE = phrase("@where")
_TOWN = re.compile(r"((?:[A-Z][a-z]+ ){0,2}[A-Z][a-z]+), (?:[A-Z][a-z]+ )?[A-Z][a-z]+")
_NUMERIC_DATE = re.compile(r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)|(?P<m2>\d\d?)/(?P<d2>\d\d?)/(?P<y2>\d{4})")


class Form(NamedTuple):
    keys: tuple[str, ...]  # the words that matter, in their order
    needed: frozenset[str]  # those of them that the question does not already give
    is_name: bool = False  # every word has a capital
    is_person: bool = False
    in_order: bool = False  # the same words in another order say something else: "man bites dog"
    only_word: str = ""  # of a reference that has just one, as it is written
    is_town: bool = False  # without the region that the reference adds: the Paris of "Paris, France"
    is_exact: bool = False  # no other word may come between them either


def is_small(token: Token, words: Vocabulary, first: bool = False) -> bool:
    """An article or the like. A capital makes it a name, as in "vitamin A", except at the start."""
    written = token.written.lower() if first else token.written
    return written in _SMALL_WORDS[words] or token.key == "and"


def without_small(found: Iterable[Token], kept: Container[str], words: Vocabulary) -> list[Token]:
    """All tokens that are not `is_small`, and those with a key that is to be kept."""
    small = _SMALL_WORDS[words]
    return [each for each in found if (each.written not in small and each.key != "and") or each.key in kept]


def is_title(token: Token, words: Vocabulary) -> bool:
    return token.written.lower() in _TITLES[words]


@lru_cache(maxsize=1 << 16)
def forms_of(written: str, prompt: str, words: Vocabulary) -> tuple[Form, ...]:
    text, question = spaced(written), spaced(prompt[-300:])
    given = keys(question, words)
    asks_who = bool(_ASKS_WHO[words].search(question))
    forms = [_form(variant, given, asks_who, words) for variant in _variants(text, words)]
    if (place := _TOWN.fullmatch(text)) and _ASKS_WHERE[words].search(question):
        town = _form(place[1], given, False, words)
        forms += [] if town.needed & given else [town._replace(is_town=True)]
    return tuple(
        dict.fromkeys(
            form
            for form in (*forms, *_dates(text, question, words), *_opposite(text, given, words))
            if form.keys
        )
    )


def _variants(text: str, words: Vocabulary) -> Iterator[str]:
    yield text
    yield (text := _BRACKETS.sub("", text))
    if described := _DESCRIBED_NAME[words].search(text[-80:]):
        yield described["name"]
    yield _MOUNT[words].sub("", text)
    yield _PARTICLE[words].sub("", text)
    yield from _respelled(text, words)
    if core := _CORE[words].fullmatch(text):
        yield next(filter(None, core.groups()))
    if len(alternatives := _OR[words].split(text)) == 2:
        yield from (each for each in alternatives if len(each.split()) == len(alternatives[1].split()))


def _respelled(text: str, words: Vocabulary) -> Iterator[str]:
    """With a usual abbreviation written out, or the reverse."""
    undotted = text.replace(".", "")
    for short, full in words.entries["short_forms"].items():
        for old, new in ((short, full), (full, short)):
            if old in undotted:
                yield re.sub(rf"\b{re.escape(old)}\b", new, undotted)


def _form(text: str, given: set[str], asks_who: bool, words: Vocabulary) -> Form:
    every = tokens(text, words)
    opens_with_initial = text[1:2] == "."
    content = [t for t in every if not is_small(t, words, t is every[0] and not opens_with_initial)] or every
    named = [token for token in content if token.written.lower() not in _NAME_SUFFIXES[words]]
    # At the end, "King" is a surname.
    untitled = [token for token in named if token is named[-1] or not is_title(token, words)]
    kept = untitled if len(untitled) > 1 else content
    if not kept:
        return Form((), frozenset())
    inner = text[kept[0].start : kept[-1].end]
    is_phrase = "," not in inner and len(tokens(inner, words)) == len(kept)  # no word joins its parts
    is_name = is_phrase and all(token.written[0].isupper() for token in kept)
    # To "How many points?", "six" says all that "six points" does. So does "Pacific" to "Which ocean?".
    new = [token for token in kept if not (token.key in given and _is_common_noun(token, words))] or kept
    return Form(
        keys=tuple(token.key for token in kept),
        needed=frozenset(token.key for token in new),
        is_name=is_name,
        in_order=is_phrase and text.islower() and all(token.key.isalpha() for token in kept),
        is_person=is_name and asks_who,
        only_word=kept[0].written if len(kept) == 1 else "",
        is_exact=has_unspaced(text) or all(token.written.isdecimal() for token in kept),
    )


def _is_common_noun(token: Token, words: Vocabulary) -> bool:
    return token.written.islower() or token.written.lower() in _GENERIC[words]


def _opposite(text: str, given: set[str], words: Vocabulary) -> Iterator[Form]:
    """ "Not valid" for "invalid", where the question has "valid"."""
    for prefix in filter(text.lower().startswith, _NEGATIVE_PREFIXES[words]):
        base = [token.key for token in tokens(text[len(prefix) :], words)]
        if len(base) == 1 and len(base[0]) > 3 and base[0] in given:
            for negation in _NOT[words]:
                phrased = (*(token.key for token in tokens(negation, words)), *base)
                yield Form(phrased, frozenset(phrased), is_exact=True)


def _dates(text: str, question: str, words: Vocabulary) -> Iterator[Form]:
    """A date in digits for one in words, the reverse, and the year alone if the question asks for that."""
    if not (date := _date(text, words)):
        return
    year, month, day = date
    named = (month_key(month), str(day), str(year))
    yield Form(named, frozenset(named))
    for digits in (f"{year} {month:02} {day:02}", f"{month:02} {day:02} {year}", f"{month} {day} {year}"):
        yield Form(tuple(digits.split()), frozenset(digits.split()), is_exact=True)
    for dotted in (f"{day:02}.{month:02}.{year}", f"{day}.{month}.{year}"):
        yield Form((dotted,), frozenset({dotted}))
    if _ASKS_YEAR[words].search(question):
        yield Form((str(year),), frozenset({str(year)}))


def _date(text: str, words: Vocabulary) -> tuple[int, int, int] | None:
    if match := _NUMERIC_DATE.fullmatch(text):
        year, month, day = (int(match[part] or match[f"{part}2"]) for part in "ymd")
        return (year, month, day) if month <= 12 else (year, day, month)
    parts = [token.key for token in tokens(text, words) if not is_small(token, words)]
    months = [month for month in range(1, 13) if month_key(month) in parts] if len(parts) == 3 else []
    numbers = sorted(int(part) for part in parts if part.isdecimal() and len(part) <= 4)
    return (numbers[1], months[0], numbers[0]) if months and len(numbers) == 2 else None
