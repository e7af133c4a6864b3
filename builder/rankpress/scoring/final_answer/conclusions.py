"""Which number a reply comes to when it marks none: the last of a calculation, or the first of a fact."""

import re
from functools import lru_cache
from itertools import takewhile

from rankpress.scoring.final_answer.choosing import (
    ENDORSED,
    Candidate,
    Kind,
    claims,
    compared,
    concludes,
    in_bold,
    marked,
    not_meant,
)
from rankpress.scoring.final_answer.numerals import CURRENCY, DIGIT, DIGITS, spelled_numbers
from rankpress.scoring.final_answer.reply import Reply
from rankpress.scoring.final_answer.stance import MEANT
from rankpress.scoring.final_answer.vocabulary import Vocabulary, phrase

_MAX_SENTENCES = 20
_MAX_GAP = 80  # between two numbers that belong together
_MAX_SHORT_REPLY = 200
_MAX_OPENING = 500  # characters in which a fact or a count is looked for
_MAX_REPLY = 3000

YEAR = re.compile(r"1\d{3}|20\d\d")
_LAST_DIGIT = re.compile(rf"(?s:.*){DIGIT}")
_LABEL_AFTER = phrase(
    r"@ordinal_suffix| (?![a-z])@ordinal_suffix|\.? (?:@date_link )?@months|-[a-z]{3}", re.IGNORECASE
)
_LABEL_BEFORE = phrase(r"(?:(?:@step|@months(?: \d\d?@ordinal_suffix?,)?) |\w\.? ?\[|\\pmod\{|\bmod )\Z")
_DOTTED_ORDINAL = phrase(r"@ordinal_lead \d{1,3}\. \w")
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d|\d\d?([./])\d\d?\1\d{2,4}(?![\d,])|\d\d?:\d\d(?::\d\d)?")
_ITEM = re.compile(r"^[ #*]{0,6}(\d{1,2})[.)]\*{0,2} +\S", re.MULTILINE)
_SAID_AGAIN = phrase(r"\s*@pronoun(?:'s| @be) \d{1,9} ?(?:[+*×x]|@operator) ?\d{1,9}\.?(?!.?[\w=])")
# "15. That is 3 more than 12", unlike an item of a list, a date, or what is then worked out anew.
_OPENS = phrase(
    r"(?!\**1\**\. )[^\s=]{1,30}(?=\. (?!@months)"
    r"(?:(?![=;]|@so|@but|@hesitation|@retraction|@correction|@mistaken|@i_mean).){1,300}\Z)"
)
_NO_RESULT = phrase(r"\S+ \w+ @than \S+|\b1 (?=[a-z])")  # a comparison, or the 1 that stands for "a"
_IN_REASON = phrase(r"(?:(?:@because|@by_means)(?:(?!, | @so ).)*| \([^)]*)\Z")
_CIRCUMSTANCE = phrase(r"(?:(?P<always>±|@after)|@preposition)(?: @the| @common)? \$?\Z")
_WHAT_IF = phrase(r"\s*+@if [^\n.,]{1,80}, [^\n.,]{0,40}@would")
_MONEY = phrase(rf"{CURRENCY}\d|\S+ ?(?:{CURRENCY}|@money)")
_DETAILS = re.compile(r"(?<=[a-z]{3}s)(?: \(|: (?=[^.]*,))")  # "six birds (two owls, four crows)"

_WORKING = phrase(r"=|\d ?[+×*] ?\$?\d|\\[a-z]{3}|(?:[.!] +|\n)@so[^\n.]{0,200}\d")
_WORDS = r"[^\W\d]+(?: [^\W\d]+){0,2}"
_HOW_MANY, _COUNTED = phrase(rf"@how_many ?({_WORDS})"), re.compile(rf"\*{{0,2}}[ -]({_WORDS})")
_SHARE, _NEXT_WORD = phrase(" @of_them"), re.compile(r"\A[* ]+(\w+)")
_SMALL_WORDS = "the", "a", "preposition", "common", "be", "pronoun", "than"
_IN_BRACKETS = phrase(r" ?[^\s\d(]{1,12} \((?:@approximately )?")
# A copied footnote mark loses its superscript: "on May 3, 2017¹" becomes "on May 3, 20171".
_FOOTNOTED = phrase(
    rf"(?:@months(?: \d\d?@ordinal_suffix?,?)?|@preposition) "
    rf"(?P<year>{YEAR.pattern})[1-9]{{1,3}}(?= ?[.,](?!\d)|\Z)"
)


def conclusion(reply: Reply, kind: Kind) -> Candidate | None:
    """From the last sentence that states one in digits. Words count in a closing "so" or a short reply."""
    if opening := _opening(reply, kind):
        return opening
    passed_over, start, closing = list[Candidate](), len(reply.text), reply.last_sentence()[0]
    for _ in range(_MAX_SENTENCES):
        if not (digit := _LAST_DIGIT.match(reply.text, 0, start)):
            break
        start, end = reply.sentence(digit.end() - 1)
        found = claims(reply, kind, max(0, start - _MAX_GAP), end)
        found = [each for each in found if each.end > start and not _is_spelled(each)]
        stated = [each for each in found if each.stance in MEANT and not is_label(reply, each)]
        if stated and not _is_beside_the_point(reply, start, stated):
            word = end <= closing and concludes(reply, closing) and _only_word(reply, kind, closing)
            is_new = word and word.shown.lower() not in reply.prompt.lower()
            return word if word and is_new else _count(reply, kind, _main(reply, stated))
        passed_over += reversed(found)
    weak = next((each for each in passed_over if each.stance not in ("denied", "mentioned")), None)
    return _only_word(reply, kind, 0) or weak or (not_meant(passed_over[0]) if passed_over else None)


def _opening(reply: Reply, kind: Kind) -> Candidate | None:
    """A number that is the first sentence, and is only explained afterwards.

    It may as well number a question or a step, or be a first result. So no new number may follow.
    """
    if not (first := reply.match(_OPENS)) or reply.asks("@or"):
        return None
    words, rest = reply.words, reply.text[first.end() :]
    new = {*_given(_NO_RESULT[words].sub("", rest), words)} - {*_given(reply.prompt, words)}
    is_working = not new and len(DIGITS.findall(rest)) > 1  # one number alone is given as the answer
    are_years = new and all(map(YEAR.fullmatch, (first[0], *new)))
    return kind.whole(reply.part(0, first.end())) if is_working or are_years or "**" in first[0] else None


def _is_spelled(found: Candidate) -> bool:
    return not any(map(str.isdigit, found.shown)) and found.shown[:1].isalpha()


def _only_word(reply: Reply, kind: Kind, start: int) -> Candidate | None:
    """The seven of "A week has seven days". "No one", "zero idea" and articles are not numbers."""
    if len(reply.text) - start > _MAX_SHORT_REPLY:
        return None
    found = claims(reply, kind, start, start + len(_DETAILS.split(reply.text[start:])[0]))
    named = [each for each in filter(_is_spelled, found) if each.value not in (0, 1) and each.stance in MEANT]
    return named[0] if len(named) == 1 else None


def _is_beside_the_point(reply: Reply, start: int, stated: list[Candidate]) -> bool:
    """ "That is 6 times 7", or "If he had 4 boxes, he would have 56" where nothing before it has a 4."""
    if len(stated) > 1 and reply.match(_WHAT_IF, start):
        return stated[0].shown not in DIGITS.findall(f"{reply.prompt} {reply.text[:start]}")
    return bool(start and reply.match(_SAID_AGAIN, start))


def is_item(text: str, start: int) -> bool:
    """The number of an item in a list, which begins at 1, unlike in "42. That is all"."""
    item = _ITEM.search(text, max(0, start - 6), start + 12)
    if not item or item.start(1) != start:
        return False
    above = _ITEM.finditer(text, max(0, start - _MAX_REPLY), start)
    return int(item[1]) == 1 or any(int(each[1]) == int(item[1]) - 1 for each in above)


def is_label(reply: Reply, found: Candidate) -> bool:
    """An ordinal, a date, a footnote or the number of a step: it names something and counts nothing."""
    text, start = reply.text, found.start
    dates = _DATE_OR_TIME.finditer(text, max(0, start - 10), start + 20)
    return bool(
        reply.match(_LABEL_AFTER, found.end)
        or reply.before(_LABEL_BEFORE, start, 22)
        or reply.search(_DOTTED_ORDINAL, start - 5, start + 6)
        or any(date.start() <= start < date.end() for date in dates)
        or is_item(text, start)
    )


def _main(reply: Reply, stated: list[Candidate]) -> Candidate:
    """Of one sentence, the stressed number, or else the last that is no reason, aside or circumstance."""
    stressed = in_bold(reply, stated) or [each for each in stated if reply.match(ENDORSED, each.end)]
    own = [each for each in stated if not (each.fault and each.shown in reply.prompt)]  # unlike its "24-17"
    first, *later = compared(reply, stressed or own or stated)
    for found in reversed(later):
        if not (reply.search(_IN_REASON, first.end, found.start) or _is_circumstance(reply, first, found)):
            return found
    return first


def _is_circumstance(reply: Reply, first: Candidate, found: Candidate) -> bool:
    """The 9 of "$18 for 9 eggs", if the question gave it, or if it asks for money and not how many."""
    text, words, given = reply.text, reply.words, _given(reply.prompt, reply.words)
    if not (lead := reply.before(_CIRCUMSTANCE, found.start, 30)):
        return False
    if lead["always"] or found.shown in given:
        return True
    if not reply.prompt or things_asked(reply.prompt, words) or first.shown in given:
        return False
    money = [any(reply.match(_MONEY, max(0, each.start - by)) for by in (0, 1)) for each in (first, found)]
    return money == [True, False] and text[found.end : found.end + 2].strip().isalpha()


@lru_cache(maxsize=1 << 15)
def things_asked(prompt: str, words: Vocabulary) -> frozenset[str]:
    """The "field" and "goals" of "How many field goals were kicked?"."""
    asked = "".join(_HOW_MANY[words].findall(prompt[-300:])[-1:]).lower().split()
    return frozenset(takewhile(lambda word: word not in words.under(*_SMALL_WORDS), asked))


@lru_cache(maxsize=1 << 12)
def _given(prompt: str, words: Vocabulary) -> tuple[str, ...]:
    passage = prompt[-_MAX_REPLY:]
    spelled = (each.value for each in spelled_numbers(passage, words))
    return *DIGITS.findall(passage), *(str(value) for value in spelled if isinstance(value, int))


def _count(reply: Reply, kind: Kind, last: Candidate) -> Candidate:
    """The 6 of "6 instruments: 2 pianos and 4 drums", if the question asks for those and has the 4."""
    text, asked = reply.text, things_asked(reply.prompt, reply.words)
    if not asked or len(text) > _MAX_REPLY or reply.search(_WORKING) or concludes(reply, last.start):
        return last
    is_given = last.shown in ("1", *_given(reply.prompt, reply.words)) and text[last.end :][:2].strip("*. ")
    if not (is_given or reply.match(_SHARE, last.end) or (last.fault and last.shown in reply.prompt)):
        return last

    def fit(found: Candidate) -> int:
        if not (counted := _COUNTED.match(text, found.end)):
            return 0
        is_quoted = f" {found.shown} {counted[1].split()[0]}" in reply.prompt and found is not last
        return 0 if is_quoted else len(asked.intersection(counted[1].lower().split()))

    earlier = [each for each in reversed(claims(reply, kind, 0, last.start)) if each.stance in MEANT]
    return max([last, *earlier], key=fit)


def is_recalled(reply: Reply, kind: Kind) -> bool:
    """Whether the question gives nothing to calculate with, and the reply singles out no number itself."""
    if len(reply.text) > _MAX_REPLY or reply.search(_WORKING) or _opening(reply, kind):
        return False
    given = [each for each in _given(reply.prompt, reply.words) if not YEAR.fullmatch(each)]
    return len(given) < 2 and not marked(reply, kind)


def recalled(reply: Reply, kind: Kind, is_year: bool) -> tuple[list[Candidate], bool]:
    """What may answer a question of fact, and whether nothing else may.

    That is the only new year or count in bold, or every year, or the first new number with its conversion.
    """
    text, asked = reply.text, things_asked(reply.prompt, reply.words)
    given = {*DIGITS.findall(reply.prompt), *reply.prompt.lower().split()}
    stated = [each for each in claims(reply, kind) if each.stance in (*MEANT, "reported")]
    years = [each for each in stated if YEAR.fullmatch(each.shown)]
    counts = [each for each in stated if asked & {*_NEXT_WORD.findall(text[each.end :][:40].lower())}]
    stressed = in_bold(reply, years if is_year else counts)
    stressed = [each for each in stressed if each.shown not in given and text[each.start - 1] != "("]
    if len(stressed) == 1:
        return stressed, True
    if is_year:
        noted = _FOOTNOTED[reply.words].finditer(text)
        years += [Candidate(int(each["year"]), *each.span("year"), each["year"]) for each in noted]
        return years, False
    new = [each for each in stated if each.start < _MAX_OPENING and each.shown.lower() not in given]
    new = [each for each in new if reply.prompt and each not in years and not is_label(reply, each)][:2]
    # "One molecule yields six" answers with the second.
    both = new[1:] and (new[0].shown.lower() == "one" or reply.fills(_IN_BRACKETS, new[0].end, new[1].start))
    return new if both else new[:1], False
