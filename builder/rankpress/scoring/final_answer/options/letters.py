"""The option letter that a text chooses, told apart from words, units and variables."""

import re
from collections import deque
from collections.abc import Container
from dataclasses import dataclass

from rankpress.scoring.final_answer.languages.vocabulary import phrase
from rankpress.scoring.final_answer.markers import box_content
from rankpress.scoring.final_answer.negation import in_refusal, is_hearsay, negated, negated_in_clause
from rankpress.scoring.final_answer.options.listed import ITEM, listed_options, named_by_text, option_key
from rankpress.scoring.final_answer.options.restating import restated_options
from rankpress.scoring.final_answer.options.rivals import (
    HAS_PREDICATE,
    JOINT,
    LEAD,
    LEADS,
    MAX_MENTIONS,
    Mention,
    OptionReader,
)
from rankpress.scoring.final_answer.readings import Reading
from rankpress.scoring.final_answer.sentences import (
    BOLD,
    CLOSING,
    FENCE,
    OPENING,
    OR,
    before,
    concludes,
    sentence_end,
    sentence_start,
)

_MAX_TRAILING = 200  # a letter that is merely named counts only this near to the end
_MAX_MARKUP = 40
_MAX_OPTION = 400  # characters of an option's text

_LETTER = re.compile(
    r"(?!N/A\b|z\. ?B\.|d\. ?h\.)[A-Za-z]"
    r"(?![^\W_]|['./-](?![A-Z]\b(?!\.\w)|(?<=\.)[A-Z][a-z])\w|_[^\W_]|\.[A-Za-z]\.|[+#^(]| ?=)"
)
_ANY_LETTER = re.compile(r"[A-Za-z](?![^\W_])(?<![^\W_].)(?<![°'.\\^-].)(?<![^\W_]_.)(?<!N/.)(?<!z\. .)")
_WHOLE = re.compile(rf"{FENCE}(?>{OPENING}{{0,20}})([A-Za-z])(?>(?:{CLOSING}|[\s.!:]){{0,20}})")
# "ACD", "A, C", "A C" and "['A', 'C']"
_SET = phrase(
    rf"(?>{OPENING}{{0,20}})(?P<letters>(?:[A-Z](?>(?:[ \n,;&+'\"()]|@and){{0,6}})){{1,25}}[A-Z])"
    rf"(?>{CLOSING}{{0,8}})(?:@option_after|@closing)?(?=[.!\r\n<]|\Z)"
)
_WORD_FOLLOWS = phrase(r" (?!@be|@because|as\b|@and|@or)[*\"'$]{0,2}(?![^\x00-\xff])\w")
_CALLED_OPTION = phrase(r"(?!(?i:answer ))@option ?[*(]{0,3}\Z")
_NONE = phrase(rf"{LEAD}(?P<none>@none[\w ]{{0,20}})")

_ITEMS = re.compile(rf"^{ITEM}", re.MULTILINE)
_LIST = re.compile(rf"[ *]{{0,4}}\s{{0,4}}\n{ITEM.replace('letter', 'first')}[^\n]{{0,300}}\n{ITEM}")
_NEXT_ITEM = re.compile(rf"[^\n]{{0,300}}\n{ITEM}")
_BRACKETED = re.compile(r"(?<![\w)\]][(\[*])(?:(?<=\()[A-Za-z]\)|(?<=\[)[A-Z]\]|(?<=\*\*)[A-Z][*.):])")
_CHOSEN = phrase(rf"(?:@choose|(?:@best|@correct) ?(?:\w+ ){{0,2}}(?:@is|@may_be)){LEAD}\Z")
_CONCLUDED = phrase(rf"@so,?(?: ?@it_is)?{LEAD}\Z")
_EXAMINED = phrase(rf"@examine{LEAD}\Z")
_PAIRED = r"(?:@option |(?<![a-z]{3}s ))\b[A-Z],? ?@and"  # unlike "points A and B"
_LINKED = phrase(rf"(?:@is|@it_is|@think|@not|@but|@or|@either|{_PAIRED}),?(?!.{{0,3}}\$){LEAD}\Z")
_ENDS_CLAUSE = phrase(
    rf"[*_\"']{{0,3}}(?:[.,;:!?)/]|\r?$| (?:{OR}|@and|@because|@closing|-(?! [A-Z\d]\b)))", re.MULTILINE
)
_OPTION_AFTER = phrase(r" @option_after")
_ENDORSED = phrase(
    rf"""{CLOSING}{{0,4}}(?:
        [^\n.()]{{0,60}}?(?::\ |\ -\ |\ \()@correct[*)]{{0,3}}(?:[.,]|$)      # B) Paris - correct
        | (?:@option_after\ ?)?@endorsement
        | (?:(?<=\))\ [^\n.,()]{{1,60}}?\ )?(?:
            @be\ (?:@qualifier\ )?(?:@correct|@best(?!\ \w))                  # B is right
            | (?P<singled>(?:@be|(?<=\)\ ))\ ?(?:@the|@my)\ ?(?:(?:@option\ )?@correct|@best|@answer))
        )
    )""",
    re.MULTILINE | re.VERBOSE,
)
_CONTRASTED = phrase(r"(?:@compared|@whereas)(?: @preposition)?(?: @option)? \((?:[A-Z]\) @and \()?\Z")
_ASIDE = phrase(r"(?<=\w),? ?(?:@because|@whereas|@compared)")
_FINISHED = re.compile(r"[.!?)\]}*$\"]\s*\Z")


@dataclass
class LetterReader(OptionReader):
    def whole(self, text: str) -> Reading | None:
        match = _WHOLE.fullmatch(text)
        letter = match and match[1].upper()
        # With the options "A. I" and "B. II", the reply "I" is a text.
        if letter and (letter <= "B" or letter in listed_options(self.prompt)):
            return self.chosen([letter])
        return self._by_text(text) or (self.chosen([letter]) if letter else self._set_at(text, 0, whole=True))

    def option_at(self, text: str, position: int) -> Mention | None:
        if not (match := _LETTER.match(text, position)):
            return None
        # "A good guess", "I think" and "x squared" begin with a word.
        is_word = (match[0] in "AI" or match[0].islower()) and _WORD_FOLLOWS[self.words].match(
            text, position + 1
        )
        if is_word and not (match[0] == "A" and before(_CALLED_OPTION[self.words], text, position, 16)):
            return None
        return Mention(match[0].upper(), position, position + 1)

    def at(self, text: str, position: int) -> Reading | None:
        found = self._set_at(text, position) or super().at(text, position)
        if found and text[position : position + 4].lstrip().startswith("("):
            return found
        stated = box_content(text, position) or text[position : sentence_end(text, position + 2, self.words)]
        stated = stated.partition("</answer>")[0].strip(":* \r\n")
        # "B cells" may be the text of option D.
        if not _WHOLE.fullmatch(stated) and (by_text := self._by_text(stated)):
            return by_text
        if found:
            return None if _LIST.match(text, position) else found
        none = _NONE[self.words].match(text, position)
        if none and not self._by_letter(text[position : sentence_end(text, none.end(), self.words)]):
            return Reading(none["none"], None, "unreadable")
        return None if self._by_letter(stated) else self._in_text(stated)

    def prose(self, text: str) -> Reading | None:
        if found := self._by_letter(text):
            return (self._concluded_text(text) if found.fault == "several" else None) or found
        if len(text) <= _MAX_TRAILING:
            found = self._in_text(text)
            if found and found.fault == "several":
                return self._in_text(_ASIDE[self.words].split(text)[0]) or found
            return found
        # In a long reply, an option's text counts after a closing "so", or if it alone is in bold.
        if not _FINISHED.search(text, len(text) - 5):
            return None
        if concludes(text, len(text) - 2, self.words):
            return self._concluded_text(text)
        stressed = set(filter(None, map(self._by_text, BOLD.findall(text)[-MAX_MENTIONS:])))
        return stressed.pop() if len(stressed) == 1 else None

    def _concluded_text(self, text: str) -> Reading | None:
        """The option whose text a closing "so" gives, without any letter."""
        last = text[sentence_start(text, len(text) - 2, self.words) :]
        return self._in_text(last) if concludes(last, 0, self.words) and not self._by_letter(last) else None

    def _set_at(self, text: str, position: int, whole: bool = False) -> Reading | None:
        match = self.multiple and _SET[self.words].match(text, position)
        if not match or (whole and text[match.end() :].strip(".! \n")):
            return None
        letters = re.findall("[A-Z]", match["letters"].replace("AND", ""))
        offered = listed_options(self.prompt) or dict.fromkeys("ABCDEFGHIJ")
        is_word = re.search("[A-Z]{2}", match["letters"].replace("AND", "")) and not offered.keys() >= set(
            letters
        )  # "NONE", "DNA"
        return None if is_word else self.chosen(letters)

    def _by_text(self, text: str) -> Reading | None:
        options = listed_options(self.prompt) if len(text) < _MAX_OPTION else {}
        if not options or len(text) > max(map(len, options.values())) + _MAX_MARKUP:
            return None
        key = option_key(text)
        letters = [letter for letter, written in options.items() if written == key and key]
        return self.chosen(letters) if letters else None

    def _in_text(self, text: str) -> Reading | None:
        if len(text) > _MAX_OPTION or not (options := listed_options(self.prompt)):
            return None
        searched, mentions = named_by_text(text, options)
        mentions = [each for each in mentions if not in_refusal(searched, each.start, each.end, self.words)]
        meant = [
            each for each in mentions if not negated_in_clause(searched, each.start, each.end, self.words)
        ]
        if meant:
            return self.one_of(searched, meant)
        return Reading(mentions[-1].option, None, "negated") if mentions else None

    def _by_letter(self, text: str) -> Reading | None:
        offered = listed_options(self.prompt)
        items = {item.start("letter"): item["letter"].upper() for item in _ITEMS.finditer(text)}
        mentions = [
            mention
            for match in deque(_ANY_LETTER.finditer(text), MAX_MENTIONS)
            if (not offered or match[0].upper() in offered)
            and (mention := self.option_at(text, match.start()))
            and self._is_option(text, mention, items)
            and not is_hearsay(text, mention.start, mention.end, self.words)
        ]
        if not (meant := [each for each in mentions if not negated(text, each.start, each.end, self.words)]):
            return Reading(mentions[-1].option, None, "negated") if mentions else None
        if endorsed := self._endorsed(text, meant):
            return endorsed
        restated = restated_options(text, meant, self.prompt, self.words) if len(meant) > 1 else []
        if len({each.option for each in restated}) == 1:
            return self.unrivalled(text, restated[0])
        return self._opening(text, meant) or self._closing(text, meant, items)

    def _endorsed(self, text: str, meant: list[Mention]) -> Reading | None:
        """Of "I pick B", "so B" and "B is the best" the last counts. Only one letter may be "correct"."""
        approved: list[Mention] = []
        for mention in reversed(meant):
            praise = _ENDORSED[self.words].match(text, mention.end)
            chosen = self._is_chosen(text, mention) or (praise and praise["singled"])
            if not (praise or chosen) or negated_in_clause(text, mention.start, mention.end, self.words):
                continue
            joined = [mention]
            for each in reversed(meant):
                if each.end < joined[0].start and JOINT[self.words].fullmatch(
                    text, each.end, joined[0].start
                ):
                    joined.insert(0, each)
            if chosen and not approved:
                return self.one_of(text, joined) if len(joined) > 1 else self.unrivalled(text, mention)
            if praise:
                approved = [*joined, *approved]
        return self.one_of(text, approved) if approved else None

    def _opening(self, text: str, meant: list[Mention]) -> Reading | None:
        """A reply like "B) Paris", unless it begins a list of options or of parts (a), (b)."""
        first = meant[0]
        if not LEADS[self.words].fullmatch(text, 0, first.start) or _NEXT_ITEM.match(text, first.end):
            return None
        if text[first.start].islower() and len(text) > _MAX_TRAILING:
            return None
        goes_through = first.option == "A" and any(
            each.option == "B" and self._opens_sentence(text, each) for each in meant
        )
        has_predicate = HAS_PREDICATE[self.words].match(text, first.end) and len(meant) > 1
        return None if goes_through or has_predicate else self.unrivalled(text, first)

    def _closing(self, text: str, meant: list[Mention], items: dict[int, str]) -> Reading | None:
        """The letters of the last sentence that names one, leaving out a restated list of options."""
        listed = {letter: start for start, letter in reversed(items.items())}
        free = [each for each in meant if len(listed) < 2 or listed.get(each.option) != each.start]
        free = [each for each in free if not before(_CONTRASTED[self.words], text, each.start)] or free
        if not free:
            return self.one_of(text, meant)
        last = free[-1]
        if len(text) - sentence_end(text, last.end, self.words) > _MAX_TRAILING or text[last.start].islower():
            return None
        start = sentence_start(text, last.start, self.words)
        if self._is_walking(text, last, [each for each in meant if each.start < start]):
            return None
        return self.one_of(text, [each for each in free if each.start >= start])

    def _is_walking(self, text: str, last: Mention, earlier: list[Mention]) -> bool:
        """Whether the last letter only has its turn, in a reply that goes through the options."""
        if before(_EXAMINED[self.words], text, last.start):
            return True
        if not earlier or earlier[-1].option == last.option:
            return False
        breaks_off = len(text) - last.end > len(") Paris, France") and not _FINISHED.search(
            text, len(text) - 5
        )
        is_next = ord(last.option) == ord(earlier[-1].option) + 1
        leads = {
            text[sentence_start(text, m.start, self.words) : m.start].strip() for m in (earlier[-1], last)
        }
        return breaks_off or (
            is_next and len(leads) == 1 and bool(HAS_PREDICATE[self.words].match(text, last.end))
        )

    def _is_option(self, text: str, mention: Mention, items: Container[int]) -> bool:
        """Unlike the C of "vitamin C", the K of "300 K" or the A of "is A - P"."""
        start, end, words = mention.start, mention.end, self.words
        if start in items or _BRACKETED.match(text, start) or before(_CALLED_OPTION[words], text, start, 16):
            return True
        if text[start].islower():
            return False
        if _OPTION_AFTER[words].match(text, end):
            return True
        if not (
            _ENDS_CLAUSE[words].match(text, end)
            or _ENDORSED[words].match(text, end)
            or negated(text, start, end, words)
        ):
            return False
        is_linked = before(_LINKED[words], text, start)
        return bool(is_linked or self._opens_sentence(text, mention) or self._is_chosen(text, mention))

    def _opens_sentence(self, text: str, mention: Mention) -> bool:
        start = sentence_start(text, mention.start, self.words)
        return bool(LEADS[self.words].fullmatch(text, start, mention.start))

    def _is_chosen(self, text: str, mention: Mention) -> bool:
        if before(_CHOSEN[self.words], text, mention.start):
            return True
        # Unlike "so (C) is true", which is a step.
        is_concluded = before(_CONCLUDED[self.words], text, mention.start)
        return bool(is_concluded) and not HAS_PREDICATE[self.words].match(text, mention.end)
