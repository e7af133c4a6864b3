"""Which option a text chooses: a letter, or a class label."""

import re
from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rankpress.scoring.reading.final import Reading
from rankpress.scoring.reading.normalising import folded, plain
from rankpress.scoring.reading.words import (
    WORD_END,
    WORD_START,
    negated,
    negated_in_clause,
    sentence_end,
    sentence_start,
)

_MAX_MENTIONS = 100

_OPENING = r"(?:[\s*_`\"'(\[{:$>-]|\\[(\[]|\\(?:boxed|text|textbf|mathbf|mathrm)\b)"
_CLOSING = r"(?:[ *_`\"')\]}$]|\\[)\]])"
_OPTION = r"(?i:option|choice|letter|answer|antwort|buchstabe|möglichkeit)"
_QUALIFIER = (
    r"(?i:definitely|clearly|probably|most likely|likely|therefore|thus|then|indeed|actually|still|either|both"
    r"|the|die|also|somit|daher|eindeutig|wahrscheinlich|entweder)"
)
_LEAD = rf"(?:{_OPENING}|(?:{_OPTION}|{_QUALIFIER})\b,?){{0,30}}+"
_OR = r"(?i:(?:or|oder|and/or|bzw\.)(?: (?:maybe|perhaps|possibly|vielleicht))?|maybe|perhaps|possibly|vielleicht)\b"
_JOINT = re.compile(
    rf"{_CLOSING}{{0,8}}(?:,? ?\(?(?:(?P<either>{_OR})|(?i:and|und)\b)|[,/&+])(?! *\n){_LEAD}"
)
_LATER_ALTERNATIVE = re.compile(rf"\b{_OR} (?=\(|{_OPTION}|[A-Z]\)){_LEAD}")
_HAS_PREDICATE = re.compile(rf"{_CLOSING}{{0,4}} (?!{_OR}|(?:and|und|because|since|weil|are|sind)\b)[a-zäöü]")
_LEAD_ONLY = re.compile(_LEAD)

_LETTER = r"(?P<letter>[A-Za-z])(?![^\W_]|['./-](?![A-Z]\b(?!\.\w))\w|_\w|\.[A-Za-z]\.|[+#^(]| ?=)"
_ONE_LETTER = re.compile(_LETTER)
_WHOLE_LETTER = re.compile(
    rf"(?:```\w*+\n)?{_OPENING}{{0,20}}+(?P<letter>[A-Za-z])(?:{_CLOSING}|[\s.!:]){{0,20}}+"
)
_NOT_A_NOUN = r"(?:is|because|since|as|and|or|seems|would be the|ist|weil|da|denn|und|oder)\b"
_WORD_FOLLOWS = re.compile(rf" (?!{_NOT_A_NOUN})[*\"'$]{{0,2}}\w")
_MENTION = re.compile(rf"(?<![^\W_])(?<![°'.\\/^-])(?<!\w_){_LETTER}")
_BRACKETED = re.compile(r"(?<![\w)\]])(?:\([A-Za-z]\)|\[[A-Z]\]|\*\*[A-Z][*.):]|(?<![^\s*])[A-Z]\))")
_INTRODUCED = re.compile(rf"\b{_OPTION}[sn]?{_OPENING}{{1,4}}\Z")
_CHOSEN = re.compile(
    r"\b(?i:choose|chose|pick|select|go with|going with|I'd say|I would say|wähle|nehme|entscheide mich für"
    r"|(?:richtig|korrekt) ist|(?:best|closest|correct|right) (?:\w+ )?(?:is|would be))"
    rf"{_LEAD}\Z"
)
_LINKED = re.compile(
    r"\b(?i:is|it's|be|so|thus|therefore|hence|think|say|not|but|or|and|either|ist|also|nicht|sondern|oder|und)"
    rf",?{_LEAD}\Z"
)
_ENDORSED = re.compile(
    rf"{_CLOSING}{{0,4}}(?:[ :-]{{1,3}}(?:correct|richtig)\b|(?: [^\n.()]{{1,60}}?)?? ?\b(?:is|ist|are|sind|seems|would be) "
    r"(?:(?:the|die|my|therefore|also) ){0,2}(?:correct|right|best|most \w+|closest|answer|richtige?|korrekte?|beste)\b)",
    re.IGNORECASE,
)
_ITEM = re.compile(
    r"^[ *-]{0,6}(?:(?i:option) )?\(?(?P<letter>[A-Za-z])\*{0,2}(?:[).:]| -)[* ]", re.MULTILINE
)


class _Mention(NamedTuple):
    option: str
    start: int
    end: int


class _OptionReader:
    """What letters and labels share: a stated option must not have a rival beside it."""

    def _option_at(self, text: str, position: int) -> _Mention | None:
        raise NotImplementedError

    def _stated(self, text: str, position: int) -> _Mention | None:
        lead = _LEAD_ONLY.match(text, position)
        return self._option_at(text, lead.end() if lead else position)

    def at(self, text: str, position: int) -> Reading | None:
        if not (mention := self._stated(text, position)):
            return None
        if len(text) - mention.end < 3 and "," not in text[mention.end :]:
            return Reading(mention.option, mention.option)
        if negated(text, mention.start, mention.end):
            return None
        return self._unrivalled(text, mention)

    def _unrivalled(self, text: str, mention: _Mention) -> Reading:
        rival = None
        if joint := _JOINT.match(text, mention.end):
            rival = self._option_at(text, joint.end())
            # "B, and A is too slow" goes on to another thought.
            if rival and not joint["either"] and _HAS_PREDICATE.match(text, rival.end):
                rival = None
        elif joint := _LATER_ALTERNATIVE.search(text, mention.end, sentence_end(text, mention.end)):
            rival = self._option_at(text, joint.end())
        return _one_of([mention, rival] if rival else [mention])


def _one_of(mentions: Sequence[_Mention]) -> Reading:
    options = list(dict.fromkeys(mention.option for mention in mentions))
    if len(options) > 1:
        return Reading(", ".join(options), None, "several")
    return Reading(options[0], options[0])


class LetterReader(_OptionReader):
    def whole(self, text: str) -> Reading | None:
        match = _WHOLE_LETTER.fullmatch(text)
        return match and Reading(match["letter"].upper(), match["letter"].upper())

    def _option_at(self, text: str, position: int) -> _Mention | None:
        if not (match := _ONE_LETTER.match(text, position)):
            return None
        letter = match["letter"]
        # "A good guess", "I think" and "x squared" begin with a word.
        is_word = (letter in "AI" or letter.islower()) and _WORD_FOLLOWS.match(text, match.end())
        if is_word and not _INTRODUCED.search(text, max(0, position - 8), position):
            return None
        if is_word and text[position - 7 : position].lower() != "option ":
            return None
        return _Mention(letter.upper(), *match.span())

    def prose(self, text: str, prompt: str) -> Reading | None:
        items = {item.start("letter"): item["letter"].upper() for item in _ITEM.finditer(text)}
        listed = items if len(set(items.values())) > 1 else {}
        mentions = [
            mention
            for match in deque(_MENTION.finditer(text), _MAX_MENTIONS)
            if (mention := self._option_at(text, match.start())) and _is_option(text, mention, items)
        ]
        if not mentions:
            return None
        meant = [each for each in mentions if not negated(text, each.start, each.end)]
        if endorsed := [each for each in meant if _is_endorsed(text, each)]:
            start = sentence_start(text, endorsed[-1].start)
            joined = [each for each in meant if each.start >= start and _joins(text, each, endorsed[-1])]
            return _one_of([*joined, endorsed[-1]]) if joined else self._unrivalled(text, endorsed[-1])
        if not meant:
            return Reading(mentions[-1].option, None, "negated")
        first = meant[0]
        if (
            not listed
            and _LEAD_ONLY.fullmatch(text, 0, first.start)
            and not _HAS_PREDICATE.match(text, first.end + 0)
        ):
            return self._unrivalled(text, first)
        if not (free := [each for each in meant if each.start not in listed]):
            return _one_of(meant)
        start = sentence_start(text, free[-1].start)
        return _one_of([each for each in free if each.start >= start])


def _is_option(text: str, mention: _Mention, items: Mapping[int, str]) -> bool:
    """Unlike the C of "vitamin C", or a variable."""
    start, end = mention.start, mention.end
    window = max(0, start - 40), start
    bracketed = _BRACKETED.search(text, max(0, start - 2), end + 1)
    if start in items or (bracketed and bracketed.start() <= start < bracketed.end()):
        return True
    if _INTRODUCED.search(text, *window) or _CHOSEN.search(text, *window):
        return True
    if text[start].islower():
        return False
    if _LINKED.search(text, *window) or _LEAD_ONLY.fullmatch(text, sentence_start(text, start), start):
        return (
            not _HAS_PREDICATE.match(text, end)
            or bool(_ENDORSED.match(text, end))
            or negated(text, start, end)
        )
    return False


def _is_endorsed(text: str, mention: _Mention) -> bool:
    if negated_in_clause(text, mention.start, mention.end):
        return False
    return bool(
        _ENDORSED.match(text, mention.end) or _CHOSEN.search(text, max(0, mention.start - 40), mention.start)
    )


def _joins(text: str, left: _Mention, right: _Mention) -> bool:
    return left.end < right.start and bool(_JOINT.fullmatch(text, left.end, right.start))


class LabelReader(_OptionReader):
    def __init__(self, options: Mapping[str, Sequence[str]]) -> None:
        self.labels = {folded(name): label for label, names in options.items() for name in (label, *names)}
        spellings = {
            *self.labels,
            *(plain(name) for label, names in options.items() for name in (label, *names)),
        }
        # The longest first, so that "not spam" and "very good" are not read as "spam" and "good".
        names = sorted(spellings, key=lambda name: (-len(name), name))
        either = "|".join(r"\s{1,3}".join(map(re.escape, name.split())) for name in names)
        self._name = re.compile(f"{WORD_START}(?:{either}){WORD_END}", re.IGNORECASE)

    def whole(self, text: str) -> Reading | None:
        label = self.labels.get(folded(text).strip(" *_`\"'()[].!")) if len(text) < 500 else None
        return None if label is None else Reading(label, label)

    def _option_at(self, text: str, position: int) -> _Mention | None:
        return self._mention(self._name.match(text, position))

    def _mention(self, match: re.Match[str] | None) -> _Mention | None:
        if match and (label := self.labels.get(folded(match[0]))) is not None:
            return _Mention(label, *match.span())
        return None

    def prose(self, text: str, prompt: str) -> Reading | None:
        mentions = list(filter(None, map(self._mention, deque(self._name.finditer(text), _MAX_MENTIONS))))
        if meant := [each for each in mentions if not negated_in_clause(text, each.start, each.end)]:
            return _one_of(meant)
        return Reading(mentions[-1].option, None, "negated") if mentions else None
