"""Whether a reply affirms a reference, and does not only deny it, hedge or repeat the question."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Literal, NamedTuple

from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary, phrase
from rankpress.scoring.final_answer.negation import in_refusal, negated
from rankpress.scoring.final_answer.normalising import spaced
from rankpress.scoring.final_answer.sentences import (
    CLOSING,
    OR,
    before,
    is_asked,
    sentence_end,
    sentence_start,
)
from rankpress.scoring.final_answer.texts.alternatives import chosen_alternative
from rankpress.scoring.final_answer.texts.mentions import Span, mentions
from rankpress.scoring.final_answer.texts.namesakes import is_namesake
from rankpress.scoring.final_answer.texts.passing import is_disowned, settles_elsewhere
from rankpress.scoring.final_answer.texts.references import Form, forms_of, is_small
from rankpress.scoring.final_answer.texts.tokens import Token, month_key, tokens, tokens_near

Stance = Literal["affirmed", "negated", "hedged", "echoed"]

_MAX_MENTIONS = 50
_MAX_QUESTION = 300
_LEAST_EXPLANATION = 120  # characters

_NAME = r"[*\"']{0,2}[^\W\d][\w'-]*+(?:\ [\w'-]++){0,2}?[*\"']{0,2}"
# "Oslo or Bergen" and "Oslo, Bergen or Molde", unlike "table salt, or sodium chloride"
_RIVAL_AFTER = phrase(
    rf"{CLOSING}{{0,3}}?(?:(?:,\ {_NAME}){{1,5}},?\ |\ ?\(?|,\ (?=(?:@or\ )?@maybe|@but))"
    rf"{OR}(?!\ @hedge_free)",
    re.VERBOSE,
)
_RIVAL_BEFORE = phrase(
    r"(?:(?<!,) @or|[^\x00-\xff]@or|,(?: @or)? @maybe|@but @could_be)(?: @the| @a)?[ *\"']{0,4}\Z"
)
_IS_NOT_THE = phrase(r"\*{0,2} @is_not @the")
_COMPARED = phrase(r"@compared(?: @the)? \*{0,2}\Z")
_TWO_NAMES = re.compile(r"[A-Z][a-z][\w ]{1,30}/ ?[A-Z][a-z][\w ]{1,30}\.?")
_DOUBT = phrase("@either|@maybe|@could_be|@may_be|@qualifier|@refusal")
_ALSO_CALLED = phrase(r"@also_called")
_OTHER_MONTH = phrase(r"@months (?:\d\d?, )?\Z")
_REGION = re.compile(r"\*{0,2}(?:,| in|) \(?[A-Z]")  # Paris, Texas
_DOUBLE_NAME = re.compile(r"-[A-Z][a-z]{3,}[*.]{0,3}")  # Guinea-Bissau
_OTHER_PLACE = phrase(r"(?=[A-Z])@distinguishing \Z")


class Verdict(NamedTuple):
    stance: Stance
    span: Span
    reference: str


def verdict(text: str, references: Sequence[str], prompt: str, words: Vocabulary) -> Verdict | None:
    """The best that the text does for any reference. None if it names none of them."""
    forms = [(reference, form) for reference in references for form in forms_of(reference, prompt, words)]
    wanted = [key for _, form in forms for key in (*form.keys, "".join(form.keys))]
    if not (found := tokens_near(text, wanted, words)):
        return None
    named = [
        (reference, form, span)
        for reference, form in forms
        for span in islice(mentions(text, found, form, words), _MAX_MENTIONS)
        if not _is_other_name(text, span, form, words)
        and not is_namesake(text, span, form, reference, prompt, words)
    ]
    spans = [span for *_, span in named]
    first = None
    for reference, form, span in named:
        stance = _stance(text, span, spans, words)
        if stance == "affirmed":
            chosen = chosen_alternative(text, form, prompt, words)
            if chosen is None:
                chosen = not (
                    _repeats_question(found, span, prompt, words)
                    or settles_elsewhere(text, spans, form, prompt, words)
                )
            stance = "affirmed" if chosen and not is_disowned(text, span, prompt, words) else "echoed"
        if stance == "affirmed":
            return Verdict(stance, span, reference)
        first = first or Verdict(stance, span, reference)
    return first


def is_all(text: str, span: Span, words: Vocabulary) -> bool:
    """Whether the text holds nothing outside the span but articles and the like."""
    if len(text) - (span[1] - span[0]) > 40:
        return False
    outside = chain(tokens(text[: span[0]], words), tokens(text[span[1] :], words))
    return all(is_small(token, words, first=True) for token in outside)


def _is_other_name(text: str, span: Span, form: Form, words: Vocabulary) -> bool:
    """The York of "New York", or the Adam of "Adam Smith" for Adams."""
    start, end = span
    if form.only_word.isupper() and text[start].isdigit():
        return True  # where XIV is asked for, 14 is the question
    if text[start].isdigit() and len(form.keys) == 3 and before(_OTHER_MONTH[words], text, start, 16):
        return any(key.startswith(month_key("")) for key in form.keys)  # "October 9, 1989, and in November"
    if form.is_town and _REGION.match(text, end):
        return True
    if form.is_name and not form.is_person and _DOUBLE_NAME.fullmatch(text, end):
        return True
    if len(form.only_word) == 1 and form.only_word.isascii() and form.only_word.isalpha():
        is_word = form.only_word in "AIa" and (start == 0 or text[end : end + 2].strip().isalpha())
        is_option = len(text) > _LEAST_EXPLANATION or text.endswith("(", 0, start)  # left to the choice check
        return is_word or is_option or text[start:end] != form.only_word or text.endswith("-", 0, start)
    if len(form.only_word) == 2 and form.is_name and end - start == 2 and text[start:end] != form.only_word:
        return not text.islower() or len(text) > len("co.")  # CO is not Co, and "us" is not the US
    if (
        form.is_name
        and form.only_word.endswith("s")
        and text[end - 1] != "s"
        and text[end : end + 2].strip().isupper()
    ):
        return True
    return form.is_name and text[start].isupper() and bool(before(_OTHER_PLACE[words], text, start, 12))


def _repeats_question(found: Sequence[Token], span: Span, prompt: str, words: Vocabulary) -> bool:
    """The Jordan of "East of the Jordan River lies...", where the question has the same words around it."""
    if len(prompt) > _MAX_QUESTION:  # it may hold a passage, from which a right answer quotes
        return False
    inside = [at for at, token in enumerate(found) if span[0] <= token.start < span[1]]
    around = found[max(0, inside[0] - 2) : inside[-1] + 2]
    if len(around) < len(inside) + 2:
        return False
    return f" {' '.join(token.key for token in around)} " in _question(prompt, words)


@lru_cache(maxsize=1 << 15)
def _question(prompt: str, words: Vocabulary) -> str:
    """The keys of the prompt's last sentence, with a space around each."""
    start = sentence_start(prompt, len(prompt.rstrip()) - 1, words)
    return f" {' '.join(token.key for token in tokens(spaced(prompt[start:]), words))} "


def _stance(text: str, span: Span, right: Sequence[Span], words: Vocabulary) -> Stance:
    start, end = span
    if negated(text, start, end, words) or _IS_NOT_THE[words].match(text, end):
        return "negated"
    if is_asked(text, end, words) and not is_all(text, span, words):
        return "echoed"
    if in_refusal(text, start, end, words) or before(_COMPARED[words], text, start, 30):
        return "echoed"
    if not _has_rival(text, span, right, words):
        return "affirmed"
    return "affirmed" if _is_alias(text, span, words) or _explains(text, span, words) else "hedged"


def _is_alias(text: str, span: Span, words: Vocabulary) -> bool:
    """As in "known as table salt or halite"."""
    start, end = span
    return bool(
        before(_ALSO_CALLED[words], text, start, 60) or _ALSO_CALLED[words].search(text, end, end + 20)
    )


def _explains(text: str, span: Span, words: Vocabulary) -> bool:
    """In an explanation that shows no doubt, "a backbone or spinal column" is one thing in two words."""
    start, end = sentence_start(text, span[0], words), sentence_end(text, span[1], words)
    is_common_noun = text[span[0]].islower()
    return is_common_noun and len(text) > _LEAST_EXPLANATION and not _DOUBT[words].search(text, start, end)


def _has_rival(text: str, span: Span, right: Sequence[Span], words: Vocabulary) -> bool:
    """An alternative beside the span, which is not another right answer."""
    start, end = span
    if _TWO_NAMES.fullmatch(text):
        return not any(s < text.index("/") for s, _ in right) or not any(
            e > text.index("/") for _, e in right
        )
    if joint := _RIVAL_AFTER[words].match(text, end):
        return not any(0 <= other - joint.end() <= len(" the **") for other, _ in right)
    if joint := before(_RIVAL_BEFORE[words], text, start):
        return not any(0 <= joint.start() - other <= len("**") for _, other in right)
    return False
