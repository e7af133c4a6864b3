"""A longer name that holds the reference and belongs to somebody or something else.

These rules are narrow, since most longer names are fuller names of the same thing: "New York City".
"""

import re
from itertools import pairwise

from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary, entries_of, phrase
from rankpress.scoring.final_answer.texts.mentions import Span
from rankpress.scoring.final_answer.texts.references import Form
from rankpress.scoring.final_answer.texts.tokens import tokens

_MAX_GIVEN_NAMES = 25  # characters

_SURNAME = phrase(
    r"""\ (?!@name_suffix|(?:[A-Z][a-z]+\ )?(?:@generic|@body)|@months)
    (?!@title\ (?:@preposition|(?!@name_suffix)[A-Z]))
    (?!(?:[A-Z][a-z]+\ )?[A-Z][a-z]+s\b)  # a team: Texas Tech Red Raiders
    [A-Z][a-z]{2}""",
    re.VERBOSE,
)
_NO_GIVEN_NAMES = entries_of("distinguishing", "title")
_NO_SURNAMES = entries_of("generic", "body")
_GENERATION = phrase(r",? ([JS]r)\b")
_SEQUEL, _ASKS_FOR_WORK = phrase(r" (?:[IV]{2,4}|[2-9])\b(?![.,]\d| times)"), phrase("@which_work")


def is_namesake(text: str, span: Span, form: Form, reference: str, prompt: str, words: Vocabulary) -> bool:
    if not form.is_name:
        return False
    if not form.is_person:
        return bool(_SEQUEL[words].match(text, span[1]) and _ASKS_FOR_WORK[words].search(prompt))
    return len(form.keys) > 1 and (
        _has_further_surname(text, span, words)
        or _has_other_initial(text, span, form, words)
        or _is_other_generation(text, span[1], reference, words)
    )


def _has_further_surname(text: str, span: Span, words: Vocabulary) -> bool:
    """ "George Washington Carver" for George Washington."""
    if "nouns" in words.entries["capitals"] or not _SURNAME[words].match(text, span[1]):
        return False
    name = text[slice(*span)].lower().split()
    return len(name) > 1 and name[0] not in _NO_GIVEN_NAMES[words] and name[-1] not in _NO_SURNAMES[words]


def _has_other_initial(text: str, span: Span, form: Form, words: Vocabulary) -> bool:
    """ "George H. W. Bush" for George W. Bush."""
    if len(form.keys) < 3:
        return False
    given = tokens(text, words, max(0, span[0] - _MAX_GIVEN_NAMES), span[1])[:-1]
    return any(
        first.key == form.keys[0]
        and middle.written[0].isupper()
        and 1 in (len(middle.key), len(form.keys[1]))
        and middle.key[0] != form.keys[1][0]
        for first, middle in pairwise(given)
    )


def _is_other_generation(text: str, end: int, reference: str, words: Vocabulary) -> bool:
    """Sr. for Jr."""
    given = "r" in text[end : end + 4] and _GENERATION[words].match(text, end)
    wanted = given and _GENERATION[words].search(reference)
    return bool(wanted and given and wanted[1] != given[1])
