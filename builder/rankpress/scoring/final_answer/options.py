"""The option that a reply chooses, by its letter, its number or its text."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from string import ascii_uppercase

from rankpress.scoring.final_answer import choosing
from rankpress.scoring.final_answer.choosing import LEAD, Candidate, Joint, Kind, by_precedence, within
from rankpress.scoring.final_answer.classes import MARKUP, NOTHING_MORE, Classes, name_key
from rankpress.scoring.final_answer.markers import OR, Marker, enclosed
from rankpress.scoring.final_answer.normalising import spaced
from rankpress.scoring.final_answer.reply import BOLD, CLOSING, Reply
from rankpress.scoring.final_answer.stance import is_denied
from rankpress.scoring.final_answer.vocabulary import PerLanguage, phrase

_MAX_PROMPT = 20_000  # the options are looked for in this many characters at its end
_MAX_SHORT = 200  # characters of a short reply, after a letter that is named, and after numbered options

_ITEM = r"[ *-]{0,6}(?:(?i:option) )?\(?(?P<label>[A-Za-z\d])\*{0,2}(?:[).:]| -)[* ]"
_ITEMS, _NEXT_ITEM = phrase(_ITEM), phrase(rf"[^\n]{{0,300}}\n{_ITEM}")
_NUMBERED = re.compile(r"^[ *-]{0,4}(?:[A-Z][a-z]+ )?\(?(\d)[).:]\*{0,2} ", re.MULTILINE)
_LISTS = (
    (ascii_uppercase, re.compile(rf"^(?:{_ITEM}|([A-Z])[.)](?![A-Z]\.))", re.MULTILINE)),
    (ascii_uppercase, re.compile(r"(?<![^\s:])(?:\(([A-Za-z])\)|([A-Z])[.)] )")),
    ("0123456789", _NUMBERED),
    ("123456789", _NUMBERED),
)

_LETTER = phrase(
    r"""(?<![^\W_])(?:[A-Za-z]|@letters)(?![^\W_])(?<![°\\^].)(?<![^\W_]['._-].)(?<!N/A)(?<!z\.\ B)
    (?!(?<=N)/A\b | (?<=z)\.\ B\.
    | (?!@closing)['./-](?![A-Z]\b(?!\.\w)|(?<=\.)[A-Z][a-z])\w  # X-rays, unlike A/B and the Turkish B'dir
    | _[^\W_] | \.[A-Za-z]\. | [+\#^(] | \ ?=)""",
    re.VERBOSE,
)
_NUMBER = phrase(r"(?<![\w.,/^-])\d(?![\w%/^]|[.,]\d| ?[-+*×=] ?\d)")
# "ACD", "A C" and "['A', 'C']"
_SET = phrase(
    rf"(?P<letters>(?:[A-Z](?>(?:[ \n,;&+'\"()]|@and){{0,6}})){{1,25}}[A-Z])"
    rf"(?>{CLOSING}{{0,8}})(?:@option_after|@closing)?(?=[.!\r\n<]|\Z)"
)
# "A good guess", "I think" and "x squared" begin with a word.
_WORD = phrase(r"[AIa-z] (?!@be|@because|as\b|@and|@or)[*\"'$]{0,2}(?![^\x00-\xff])\w")
_CALLED = phrase(r"(?:(?!(?i:answer\b))@option|@ending)(?: ?@is|:| number)? ?[*(#]{0,3}\Z")
_NEXT_WORD, _NONE = phrase(r"\**+ ([^\W\dA-Z]+)"), phrase(r"@none[\w ]{0,20}")
_KNOWN = PerLanguage(lambda words: {*" ".join(words.under(*words.entries)).split()})
_BRACKETED = phrase(r"(?<![\w)\]][(\[*])(?:(?<=\()\w\)|(?<=\[)[A-Z]\]|(?<=\*\*)[A-Z][*.):])|. @option_after")
_LINKED = phrase(
    r"(?:\A\s*|[,;:] |\w>|@is|@it_is|@may_be|@think|@choose|@not|@excluding|@either|@between"
    rf"|@but|@or|@and|@so|@because),?(?!.{{0,3}}\$){LEAD}\Z"
)
# "(A) Lyon or (B) Paris" hedges, but "(D) Either (A) or (B)" quotes the option.
_PAST_TEXT = phrase(
    rf"(?!{CLOSING}{{0,4}}[.:]? ?@either)[^\n]{{1,100}}?(?:(?P<either>{OR})|@and|[,;]) {LEAD}"
)
_EXAMINED, _FINISHED = phrase(rf"@examine{LEAD}\Z"), tuple('.!?)]}*$"')


@lru_cache(maxsize=1 << 15)
def listed_options(prompt: str) -> Mapping[str, str]:
    """Each letter or number with the `name_key` of its text. Of a few-shot prompt, the last list counts."""
    text = spaced(prompt[-_MAX_PROMPT:])
    for labels, pattern in _LISTS:
        last: list[re.Match[str]] = []
        current: list[re.Match[str]] = []
        for item in pattern.finditer(text):
            position = labels.find(item[item.lastindex or 0].upper())
            if position in (0, len(current)):
                current = [*current[:position], item]
                last = current if position else last
        if last and (labels.isalpha() or len(text[last[-1].end() :].partition("\n")[2]) <= _MAX_SHORT):
            ends = [*(item.start() for item in last[1:]), len(text)]
            return {
                label: name_key(text[item.end() : end].partition("\n")[0].strip(" ,;"))
                for label, item, end in zip(labels, last, ends, strict=False)
            }
    return {}


class Options(Kind):
    def __init__(self, listed: Mapping[str, str], multiple: bool = False) -> None:
        self.listed, self.multiple, self.is_numbered = listed, multiple, "1" in listed
        self._labels = _NUMBER if self.is_numbered else _LETTER

    @cached_property
    def texts(self) -> Classes:
        """Of two options with one text, it names the first."""
        return Classes({key: label for label, key in reversed(list(self.listed.items()))}, self.multiple)

    def offer(self, reply: Reply, start: int, end: int) -> list[Candidate]:
        matches = self._labels[reply.words].finditer(reply.text, start, end + len("-rays"))
        labels = [self._label(reply, match) for match in matches if match.start() < end]
        return [each for each in labels if each and self._is_listed(each)]

    def _is_listed(self, found: Candidate) -> bool:
        return not self.listed or found.shown in self.listed

    def _label(self, reply: Reply, match: re.Match[str] | None) -> Candidate | None:
        if not match or (self.is_numbered and match[0] not in self.listed):
            return None
        start, label = match.start(), reply.words.entries["letters"].get(match[0]) or match[0].upper()
        is_word = reply.match(_WORD, start) and not (match[0] == "A" and reply.before(_CALLED, start))
        return None if is_word else Candidate(label, start, match.end(), label)

    def _label_at(self, reply: Reply, position: int) -> Candidate | None:
        if self.multiple and (together := reply.match(_SET, position)):
            written, offered = together["letters"].replace("AND", "   "), self.listed or "ABCDEFGHIJ"
            found = [Candidate(c, at, at + 1, c) for at, c in enumerate(written, position) if c.isupper()]
            if not written.isalpha() or all(each.shown in offered for each in found):  # unlike NONE or DNA
                return self.joined(reply, found, ["and"])
        return self._label(reply, reply.match(self._labels, position))

    def whole(self, reply: Reply) -> Candidate | None:
        found = self._label_at(reply, reply.past(MARKUP))
        found = found if found and reply.fills(NOTHING_MORE, found.end) else None
        if (found and self._is_listed(found)) or len(reply.text) > 2 * _MAX_SHORT:
            return found
        return self.texts.whole(reply) or found  # with the options "A. I" and "B. II", "I" is a text

    def at(self, reply: Reply, marker: Marker) -> Candidate | None:
        start = reply.past(choosing.LEADS, marker.end)
        if found := self._label_at(reply, start):
            # In a language without a table, the next word may be a denial: "Vastaus: B ei".
            if marker.form == "label" and (word := reply.match(_NEXT_WORD, found.end)):
                both = word[1], reply.text[marker.start : marker.end].strip('*": ').lower()
                if _KNOWN[reply.words].isdisjoint(both) and word[1] not in self.listed.get(found.shown, ""):
                    return Candidate(None, start, word.end(), reply.text[start : word.end()], "unreadable")
            opens_line = "\n" in reply.text[marker.end : start] and _is_item(reply, start)
            if opens_line and reply.match(_NEXT_ITEM, start):
                return None  # the options are restated under the marker
            is_alone = self._is_listed(found) and reply.fills(NOTHING_MORE, found.end, found.end + 2)
            if reply.text[start - 1] == "(" or (is_alone and not self.is_numbered):
                return found
        stated = enclosed(reply.text, marker.end) or (marker.end, reply.sentence(start + 2)[1])
        if found := within(reply, *stated, choosing.alone, self.texts) or found:  # "B cells" may be option D
            return found
        if stated[1] - start > 2 * _MAX_SHORT or within(reply, *stated, by_precedence, self):
            return None
        if none := reply.match(_NONE, start):
            return Candidate(None, *none.span(), none[0], "unreadable")
        return within(reply, *stated, by_precedence, self.texts)

    def joint(self, reply: Reply, left: Candidate, right: Candidate) -> Joint | None:
        text = reply.text
        if text[right.start].islower() and not text[left.start].islower() and text[right.start - 1] != "(":
            return None
        is_labelled = all(text.startswith((")", ". "), each.end) for each in (left, right))
        if is_labelled or reply.before(_CALLED, right.start):
            past = reply.fills(_PAST_TEXT, left.end, right.start)
            if past and (past["either"] or self.multiple):
                return "or" if past["either"] else "and"
        return super().joint(reply, left, right)

    def weighed(self, reply: Reply, found: Candidate) -> Candidate | None:
        is_option = self._is_option(reply, found) or reply.before(_CALLED, found.start)
        return super().weighed(reply, found) if is_option else None

    def _is_option(self, reply: Reply, found: Candidate) -> bool:
        """Unlike the C of "vitamin C", the K of "300 K" or the A of "is A - P". A number needs its text."""
        start, end = found.start, found.end
        if self.is_numbered:
            named = self.texts.at(reply, Marker("heading", start, end + 1))
            return bool(named and named.value == found.value and reply.text[end] in ":).")
        if _is_item(reply, start) or reply.match(_BRACKETED, start):
            return True
        if reply.text[start].islower():
            return False
        ends = reply.match(choosing.ENDS_CLAUSE, end) or reply.match(choosing.ENDORSED, end)
        return bool((ends or is_denied(reply, end)) and _LINKED[reply.words].search(reply.lead(start)[-40:]))

    def opens(self, reply: Reply, meant: list[Candidate]) -> bool:
        """Unless it begins a list of the options, or of parts (a), (b)."""
        first, is_long = meant[0], len(reply.text) > _MAX_SHORT
        if reply.match(_NEXT_ITEM, first.end) or (is_long and reply.text[first.start].islower()):
            return False
        if first.value == "A" and any(each.value == "B" and not _lead(reply, each) for each in meant):
            return False
        return len(meant) == 1 or not choosing.has_predicate(reply, first.end)

    def settle(self, reply: Reply, meant: list[Candidate]) -> Candidate | None:
        """The letters of the last sentence that names one, leaving out a restated list of options."""
        items = {each.value: each for each in reversed(meant) if _is_item(reply, each.start)}
        if not (free := [each for each in meant if len(items) < 2 or items.get(each.value) is not each]):
            return self.joined(reply, meant)
        text, last, (start, end) = reply.text, free[-1], reply.sentence(free[-1].start)
        earlier = [each for each in meant if each.start < start and each.value != last.value]
        is_part = text[last.start].islower() and (earlier or len(text) > min(_MAX_SHORT, last.end + 2))
        if is_part or len(text) - end > _MAX_SHORT or _has_its_turn(reply, earlier, last):
            return None
        return self.joined(reply, [each for each in free if each.start >= start])

    def prose(self, reply: Reply) -> Candidate | None:
        """An option's text counts after a closing "so", in a short reply, or alone in bold."""
        text, found, (start, end) = reply.text, by_precedence(reply, self), reply.last_sentence()
        if not self.listed or (found and not found.fault):
            return found
        is_finished = text.endswith(_FINISHED)
        if is_finished and choosing.concludes(reply, start) and not (found and found.end > start):
            return within(reply, start, end, by_precedence, self.texts) or found
        if len(text) <= _MAX_SHORT and not (found and found.fault == "several"):
            return by_precedence(reply, self.texts) or found
        spans = [bold.span() for bold in BOLD.finditer(text)][-20:] if is_finished and not found else []
        stressed = [each for span in spans if (each := within(reply, *span, choosing.alone, self.texts))]
        return stressed[-1] if len({each.value for each in stressed}) == 1 else found


@lru_cache(maxsize=1 << 15)
def options_in(prompt: str, multiple: bool, numbered: bool = True) -> Options:
    listed = listed_options(prompt)
    return Options(listed if numbered or "A" in listed else {}, multiple)


def _is_item(reply: Reply, position: int) -> bool:
    item = reply.match(_ITEMS, reply.text.rfind("\n", 0, position) + 1)
    return bool(item and item.start("label") == position)


def _lead(reply: Reply, found: Candidate) -> str:
    return reply.lead(found.start).strip("*-( \n").lower().removesuffix("option")


def _has_its_turn(reply: Reply, earlier: list[Candidate], last: Candidate) -> bool:
    """Whether the reply only goes through the options, or breaks off while it does."""
    if (is_examined := bool(reply.before(_EXAMINED, last.start))) or not earlier:
        return is_examined
    breaks_off = len(reply.text) - last.end > len(") Paris, France") and not reply.text.endswith(_FINISHED)
    is_next = ord(last.shown[0]) == ord(earlier[-1].shown[-1]) + 1 and choosing.has_predicate(reply, last.end)
    return breaks_off or (is_next and _lead(reply, earlier[-1]) == _lead(reply, last))
