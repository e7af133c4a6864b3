"""A text as words, and the forms in which a reply may give a name or a phrase."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rankpress.scoring.final_answer.normalising import UNSPACED, Rewritten, has_unspaced, spaced, untypeset
from rankpress.scoring.final_answer.reply import question_in
from rankpress.scoring.final_answer.vocabulary import Vocabulary, phrase

_PREFIX = 3
_LEAST_STEM = 7
_CONTEXT = 50  # characters

_WORD = r"""\b[aApP]\.[mM]\b
    | [^\W\d_]{1,2}[\d²³][^\W_]*+  # CO2 and B12, unlike a word with a footnote's number
    | [^\W\d_⁰¹²³⁴-⁹]++(?:'[^\W\d_]{1,2}\b|[+\#]{1,2}(?!\w))?  # Ann's, C++
    | (?:(?<![\w)%.-])-)?\d++(?>(?:[.,]\d++)*)(?:@ordinal_suffix|'?s\b|:00(?=\ ?[aApP]\.?[mM]\b))?
    | [%&°]"""
# In a script without spaces, each character counts as a word.
_TOKEN, _TOKEN_OR_CHARACTER = phrase(_WORD, re.VERBOSE), phrase(f"[{UNSPACED}]|{_WORD}", re.VERBOSE)
_SIGNS = {"%": "percent", "&": "and", "°": "degree"}
_WITHOUT_ACCENT = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
)
_ROMAN = "ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
_ROMAN_VALUES = {numeral: str(value) for value, numeral in enumerate(_ROMAN.split(), 2) if len(numeral) > 1}
_NUMBER = phrase(r"(-?\d[\d.,]*)@ordinal_suffix?")
_THOUSANDS = re.compile(r",(?=\d{3}(?!\d))")

_SMALL_WORDS = "the", "a", "preposition", "common", "be", "and", "approximately", "between", "to"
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
_QUALIFYING = "simply_not", "without", "negative_prefix", "degree"
_OR = phrase(r",? @or ")
_TOWN = re.compile(r"((?:[A-Z][a-z]+ ){0,2}[A-Z][a-z]+), (?:[A-Z][a-z]+ )?[A-Z][a-z]+")
_NUMERIC_DATE = re.compile(r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)|(?P<m2>\d\d?)/(?P<d2>\d\d?)/(?P<y2>\d{4})")
_NAMED_DATE = re.compile(r"(\d\d?) (\d{1,4}) month (\d+)")  # its keys, the shortest first
# A letter that names something, and is no article or initial: "A minor", "C major".
_LETTER = phrase(r"(?<!\S)(?:[B-HJ-Z] (?=[a-z])|A (?=@lettered))")


class Token(NamedTuple):
    key: str  # the same for two spellings of one word
    written: str
    is_small: bool  # an article or the like, unless a capital makes it a name, as in "vitamin A"
    may_be_small: bool  # in any case, since a capital makes no name at the start of a sentence
    start: int
    end: int


def tokens(text: str, words: Vocabulary, start: int = 0, end: int = sys.maxsize) -> list[Token]:
    pattern = _TOKEN_OR_CHARACTER if has_unspaced(text[start:end]) else _TOKEN
    found = pattern[words].finditer(text, start, end)
    # Twice as fast as Token().
    return [tuple.__new__(Token, _word(each[0], words) + each.span()) for each in found]


def content_keys(text: str, words: Vocabulary) -> list[str]:
    return [token.key for token in tokens(text, words) if not token.may_be_small]


def tokens_near(text: str, wanted: Iterable["Form"], words: Vocabulary) -> list[Token]:
    """Only those around the words that begin like a wanted key, since a long reply has thousands."""
    if len(text) < _CONTEXT or has_unspaced(text):
        return tokens(text, words)
    beginnings = {key[:_PREFIX] for form in wanted for key in (*form.keys, "".join(form.keys))}
    places = []
    for chunk in [each for each in set(text.split()) if not beginnings.isdisjoint(_beginnings(each, words))]:
        at = text.find(chunk)
        while at >= 0:
            places.append((at, at + len(chunk)))
            at = text.find(chunk, at + len(chunk))
    found: list[Token] = []
    done = 0
    for start, end in sorted(places):
        if end + _CONTEXT // 2 > done:
            start = max(done, text.rfind(" ", 0, max(0, start - _CONTEXT)) + 1)
            done = text.find(" ", end + _CONTEXT) % (len(text) + 1)
            found += tokens(text, words, start, done) if start < done else []
    return found


def _key(words: Vocabulary, written: str) -> str:
    word = written.lower().removesuffix(":00").replace(".m", "m")
    if month := words.under("months").get(word):
        return f"month {month}"
    value = words.under("numbers", "ordinals").get(word) or _ROMAN_VALUES.get(word)
    if value and word not in words.under("a"):
        return value
    if not word[0].isalpha() and (number := _NUMBER[words].fullmatch(word)):
        digits = _THOUSANDS.sub("", number[1])
        return digits.rstrip("0").rstrip(".") if digits.count(".") == 1 else digits
    word = word.removesuffix("'s") if word[0].isalpha() else word
    if not word.isascii():
        word = unicodedata.normalize("NFKD", word.casefold()).translate(_WITHOUT_ACCENT)
    word = _SIGNS.get(word, word).replace("'", "")
    return _singular(_stem(word, words), words) if word.isalpha() else word


def _stem(word: str, words: Vocabulary) -> str:
    """The same for "hieroglyphs" and "hieroglyphics". Short stems are too often those of other words."""
    for ending in words.under("derived") if len(word) > _LEAST_STEM else ():
        stem = word.removesuffix("s").removesuffix(ending)
        if word.removesuffix("s").endswith(ending) and len(stem) >= _LEAST_STEM:
            return stem
    return word


def _singular(word: str, words: Vocabulary) -> str:
    """Crude, but the same on both sides: "horse" and "horses" give "hors", "city" and "cities" "citi"."""
    for ending in sorted(words.under("plural"), key=len, reverse=True):
        if word.endswith(ending) and len(word) - len(ending) > 2 and not word.endswith("ss"):
            return word.removesuffix(ending)
    if len(word) > 3 and word.endswith(("e", "y")):
        return word[:-1] + ("i" if word.endswith("y") else "")
    return word


@lru_cache(maxsize=1 << 17)
def _word(written: str, words: Vocabulary) -> tuple[str, str, bool, bool]:
    key, small = _key(words, written), words.under(*_SMALL_WORDS)
    return key, written, written in small or key == "and", written.lower() in small or key == "and"


@lru_cache(maxsize=1 << 17)
def _beginnings(chunk: str, words: Vocabulary) -> frozenset[str]:
    """Of the keys in a stretch without spaces. Joined too, since "U.S.A." may stand for "USA"."""
    each = [_word(written, words)[0] for written in _TOKEN[words].findall(chunk)]
    return frozenset(key[:_PREFIX] for key in (*each, "".join(each)) if key)


class Form(NamedTuple):
    keys: tuple[str, ...]  # the words that matter, in their order
    needed: frozenset[str]  # those of them that the question does not already give
    is_name: bool = False  # every word has a capital
    is_person: bool = False
    in_order: bool = False  # the same words in another order say something else: "man bites dog"
    only_word: str = ""  # of a reference that has just one, as it is written
    is_town: bool = False  # without the region that the reference adds: the Paris of "Paris, France"
    is_date: bool = False
    is_exact: bool = False  # no other word may come between them either
    particles: tuple[str, ...] = ()  # of the reference, which a reply may give a capital: "Van Gogh"


@lru_cache(maxsize=1 << 16)
def forms_of(written: str, prompt: str, words: Vocabulary) -> tuple[Form, ...]:
    text, question = untypeset(Rewritten(spaced(written))).text, spaced(prompt[-300:])
    given = {token.key for token in tokens(question_in(prompt, words), words)}
    asks_who = bool(words.find("@who", question))
    variants = dict.fromkeys((*_variants(text, words), *_dates(text, question, words)))
    forms = [_form(variant, given, asks_who, words) for variant in variants]
    if particles := _PARTICLE[words].search(text):
        forms = [form._replace(particles=tuple(particles[0].split())) for form in forms]
    if (place := _TOWN.fullmatch(text)) and words.find("@where", question):
        town = _form(place[1], given, False, words)
        forms += [] if town.needed & given else [town._replace(is_town=True)]
    return tuple(dict.fromkeys(form for form in forms if form.keys))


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
    every, titles = tokens(text, words), words.under("title")
    letter = _LETTER[words].search(text)
    opens_with_letter = text[1:2] == "." or (letter and not letter.start())
    content = [token for token in every if not token.is_small]
    if every and not opens_with_letter and every[0].may_be_small:
        content = [token for token in content if token is not every[0]]
    content = content or every
    named = [token for token in content if token.written.lower() not in words.under("name_suffix")]
    # At the end, "King" is a surname.
    untitled = [each for each in named if each is named[-1] or each.written.lower() not in titles]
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
        is_date=len(kept) == 3 and any(token.key.startswith("month ") for token in kept),
        is_person=is_name and asks_who,
        only_word=kept[0].written if len(kept) == 1 else "",
        is_exact=bool(letter) or has_unspaced(text) or all(token.written.isdecimal() for token in kept),
    )


def _is_common_noun(token: Token, words: Vocabulary) -> bool:
    written = token.written.lower()
    is_noun = token.written.islower() or written in words.under("generic")
    return is_noun and written not in words.under(*_QUALIFYING)


def _dates(text: str, question: str, words: Vocabulary) -> Iterator[str]:
    """A date in digits for one in words, the reverse, and the year alone if the question asks for that."""
    if match := _NUMERIC_DATE.fullmatch(text):
        year, month, day = (int(match[part] or match[f"{part}2"]) for part in "ymd")
        month, day = (month, day) if month <= 12 else (day, month)
    else:
        parts = sorted(content_keys(text, words), key=lambda key: (len(key), key))
        if not (named := _NAMED_DATE.fullmatch(" ".join(parts))):
            return
        day, year, month = map(int, named.groups())
    name = next((name for name, value in words.under("months").items() if value == str(month)), month)
    yield f"{name} {day} {year}"
    yield from (f"{year} {month:02} {day:02}", f"{month:02} {day:02} {year}", f"{month} {day} {year}")
    yield from (f"{day:02}.{month:02}.{year}", f"{day}.{month}.{year}")
    if words.find("@which_year", question):
        yield str(year)
