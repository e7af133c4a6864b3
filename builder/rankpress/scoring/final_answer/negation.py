"""Whether a reply denies a value that it names, or names it only while it declines to answer."""

import re

from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary, phrase
from rankpress.scoring.final_answer.sentences import CLOSING, before, is_whole, sentence_end, sentence_start

_MAX_HITS = 10_000

_JUST_NEGATED = phrase(
    r"(?:(?:@not|@excluding)(?! @not_negating)(?: ?@link)?(?: ?(?:@the|@a))?(?: ?@option)?"
    r"|@disbelief(?: [\w']++){0,4}|@not, [a-z ]{2,30},)"
    r"[- *_`\"'(\[$]{0,5}\Z"
)
_NEGATED_CLAUSE = phrase(
    r"(?:@not|@without)(?! @not_negating)"
    r"(?:[ *_\"']{1,4}(?!@but|@so|@and|@because|@be)[\w']++){0,5}[ *_\"'(]{1,5}\Z"
)
_DENIED = phrase(
    rf"""{CLOSING}{{0,4}}(?:@option_after\ ?)?(?:
        \?\ {{0,2}}@no                                                        # 5? No.
        | @be\ ?(?:@qualifier\ |\w+,?\ @but\ )?@wrong                         # B is close but wrong
        | @is_not(?:\ (?:@the\ ?(?:\w+\ )?@option|@correct)|[.,!]|$)          # B is not the best choice
        | @denial
        | (?:[^\n.,;]{{0,60}}?(?::\ |\ -\ |\ \())?@wrong[*)]{{0,3}}(?:[.,]|$) # B) Lyon - wrong
    )""",
    re.MULTILINE | re.VERBOSE,
)
_HEARSAY = phrase(r"@hearsay(?:(?!@but)[^\n.;])*\Z")
_BUT = phrase(r"[^\n.]{0,40}\.? ?@but")
_REFUSAL = phrase("@refusal")
_TURN = phrase(r"@but|[;:]")


def denied(text: str, end: int, words: Vocabulary) -> bool:
    """Whether the words after a value deny it: "B is wrong", "5? No"."""
    return bool(_DENIED[words].match(text, end))


def negated(text: str, start: int, end: int, words: Vocabulary) -> bool:
    """Also "not 5" and "I do not think that it is 5"."""
    return bool(before(_JUST_NEGATED[words], text, start, 45)) or denied(text, end, words)


def negated_in_clause(text: str, start: int, end: int, words: Vocabulary) -> bool:
    """Also "no sign of anything malignant"."""
    return negated(text, start, end, words) or bool(before(_NEGATED_CLAUSE[words], text, start, 70))


def is_hearsay(text: str, start: int, end: int, words: Vocabulary) -> bool:
    """The 5 of "Many think that it is 5, but it is 6"."""
    return start > len("some say") and bool(
        _BUT[words].match(text, end) and before(_HEARSAY[words], text, start, 60)
    )


def in_refusal(text: str, start: int, end: int, words: Vocabulary, across_commas: bool = False) -> bool:
    """The year of "I have no data after 2023", but not the 5 of "I cannot be sure, but it is 5"."""
    first, last = sentence_start(text, start, words), sentence_end(text, end, words)
    for refusal in _REFUSAL[words].finditer(text, first, last):
        if text.count('"', first, refusal.start()) % 2:
            continue  # a title, such as "I Can't Help Myself"
        between = text[refusal.end() : start] if refusal.start() < start else text[end : refusal.start()]
        if not _TURN[words].search(between) and (across_commas or "," not in between):
            return True
    return False


def affirms(text: str, wanted: str, words: Vocabulary) -> bool:
    """Whether the wanted text occurs as whole words, and is not negated there."""
    start = -1
    for _ in range(_MAX_HITS):
        if (start := text.find(wanted, start + 1)) < 0:
            break
        end = start + len(wanted)
        if is_whole(text, start, end) and not negated(text, start, end, words):
            return True
    return False
