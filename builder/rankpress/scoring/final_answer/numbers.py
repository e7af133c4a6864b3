"""The number that a reply gives: a value of its own, and no piece of a range, a calculation or a formula."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rankpress.scoring.final_answer.choosing import THAN, Candidate, Fault, Joint, Kind
from rankpress.scoring.final_answer.conclusions import conclusion, is_item, is_label, things_asked
from rankpress.scoring.final_answer.markers import OR, Marker
from rankpress.scoring.final_answer.normalising import has_unspaced
from rankpress.scoring.final_answer.numerals import (
    CURRENCY,
    NUMERAL,
    Number,
    evaluate,
    numerals,
    spelled_at,
    spelled_numbers,
)
from rankpress.scoring.final_answer.reply import CLOSING, OPENING, Reply
from rankpress.scoring.final_answer.vocabulary import Vocabulary, phrase

_MAX_SPELLED = 500  # characters at the start of a span in which numbers in words are looked for
_REACH = 120  # of the expression that is quoted, to either side

_OPENING = rf"(?:{OPENING}|[~≈=+]|{CURRENCY}|\\approx)"
_CLOSING = rf"(?:{CLOSING}|[%°]|{CURRENCY}|\\%|,-)"
_UNKNOWN = r"[a-z](?:[₀-₉]|_\{?\d\}?)?\ ?(?==)"  # the x_1 of x_1 = 2
_LEAD = rf"(?>(?:{_OPENING}|(?=[^\W\d])(?:@approximately|@qualifier|@either|@between|{_UNKNOWN})){{0,30}})"
_WHOLE = phrase(rf"(?:```\w*+\n)?(?>{_OPENING}{{0,20}})(?:{NUMERAL}|(?=[^\W\d].{{0,200}}\Z))", re.IGNORECASE)
_STATED = phrase(rf"{_LEAD}(?:{NUMERAL}|(?=[^\W\d]))", re.IGNORECASE)
_NOTHING_MORE = re.compile(rf"(?>(?:{_CLOSING}|[\s.]|!(?![}}$])){{0,20}})")
# "The second half", "a third option"
_NO_NUMBER = phrase(r"(?<=\w )@denominators(?! @a )|@a (?:@ordinals|@denominators) (?!@date_link|@scales)\w")
_WORDS_GO_ON = phrase(r"[ -]?@fraction")
_TWO_STEPS = re.compile(r"[\s*]*+\$?\d(?:(?!\. )[^\n=(]){1,60}=[^\n=]{1,200}?(?:\. |\n)[^=]{1,300}=")
_BEFORE_NEXT_NUMBER = phrase(
    r" (?P<words>(?P<noun>[^\W\d]+)(?: (?!@and|@so|@pronoun|which)[^\W\d]+){0,6}) \$?\d"
    r"[^\n;(]{0,40}?(?=[\n;(]|[.,](?!\d)|\Z)"  # to the end of the clause
)

_UNIT_WORD = r"(?:[^\W\d]|/){1,12}\b"
_UNIT = phrase(rf"{_CLOSING}{{0,6}}(?!{OR}|@to|@and)(?P<unit>{_UNIT_WORD})")
_ALTERNATIVE = phrase(
    rf"""{_CLOSING}{{0,6}}(?:{_UNIT_WORD}{_CLOSING}{{0,4}}|[^\W\da-z]{{1,3}}?)??
        (?:[ ,.(]{{0,3}}{OR}|(?P<range>@to)|(?P<pair>,?\ ?@and)){_LEAD}
    | {_CLOSING}{{0,2}}(?:-|(?P<dash>-\ )){CURRENCY}?
    | (?P<list>[,;]?\ |[,;]|{_CLOSING}{{1,3}},\ {_LEAD}|,\ {_UNKNOWN}=\ ?){CURRENCY}?""",
    re.IGNORECASE | re.VERBOSE,
)
_SPAN = phrase(r"(?:(?P<change>@from)|@between) \$?\Z")
_NEXT_LINE = re.compile(r"[^\n.]{0,12}\n[-*•$ ]{0,4}")
_GOES_ON = phrase(r"(?! (?:@or|@and) \$?\d)\*{0,2} ?(?:[\w+×/=-]|\* ?\d)")
_ARITHMETIC = r"(?:[-+*/×÷·^x]|\*\*|\\times|\\cdot|\\div|@operator)"
_EQUALS = r"(?:=|,? @equals )"
_OPERATION = phrase(rf"[ )%!]{{0,3}}{_ARITHMETIC}[ (]{{0,3}}{CURRENCY}?|:", re.IGNORECASE)
# In "3 boxes × 4 = 12" the answer is the result, but in "12 (3 × 4 = 12)" it comes first.
_CALCULATION = phrase(
    rf"[ )%!]{{0,3}}(?:{_UNIT_WORD} )?{_ARITHMETIC}[ (]{{0,3}}{CURRENCY}?\.?\d"
    rf"(?>(?:(?![,.] |{_EQUALS})[^\n;]){{0,200}}){_EQUALS}",
    re.IGNORECASE,
)

_FUNCTION = r"(?:sqrt|arc(?:sin|cos|tan)|(?:sin|cos|tan)h?|cot|csc|log|ln|exp)(?![a-z])"
_SYMBOL = (
    rf"(?:[π√∞θαβ]|\\(?:pi|infty|theta|alpha|beta|binom|{_FUNCTION})|(?<![a-z])(?:pi(?![a-z])|{_FUNCTION}))"
)
_RELATION = r"(?:[≤≥≠]|[<>]=?|\\(?:[lg]eq?|[lg]t|neq?)(?![a-z]))"
_OPERATOR = r"(?:[-+*/×·^]|\\times|\\cdot|\\pm|±)"
# One letter, unless it is the article of "7 - a prime".
_VARIABLE = r"(?:[b-z]|a(?!\ [a-z]))(?![^\W\d]|['.]\w|-[a-z]{2})"
_AFTER = phrase(
    rf"""[⁰¹²³⁴-⁹] | \^(?!\{{?\\circ) | /\d | :\d\d     # 2³, 3/4/2024, 10:30
    | \ ?(?:,\ ?-?)?{_SYMBOL}                         # 2π, (2, \infty)
    | (?![cghlmps]\b(?!\ ?[+^]\ ?\w)){_VARIABLE}      # 5i, but 5m is a length
    | (?:ab|ac|bc|xy|xz|yz|mn|pq)[cz]?\b | ![}}$]     # 2ab, $5!$
    | \ [xyzni](?=[}}$])                              # $2 x$
    | \ (?:squared|cubed)\b(?!\ [a-z])                # but not 25 squared metres
    | \ ?\\text\{{\ ?(?:squared|cubed)\}}
    | \((?:[a-z]|\d+)\ ?{_OPERATOR}                   # 2(a+b)
    | (?!/[dghlms]\b)(?:{_OPERATOR}|\ {_OPERATOR}\ )(?:{_VARIABLE}|{_SYMBOL}|\\[dt]?frac)  # 1 + x
    | \ ?{_RELATION}\ ?{_VARIABLE}(?!>)               # 5 < x, but not 5<b>
    | (?P<bound>\+(?=[*.]|\Z|\ [a-z]{{3}})|\ @or\ (?:@more|@less)(?!\ @than))
    """,
    re.VERBOSE,
)
_OPERAND = r"(?:(?<![^\W\d])(?<!['/<])[a-z]|[²³π]|\\pi|[\^_]\{?\d\}?)"
_BEFORE = phrase(
    rf"""(?:
        {_SYMBOL}(?:_\{{?\w+\}}?|\[\d\]|\d+(?=[ (]))?\ ?[{{(]?  # √2, \log_2 8
        | \\[dt]?frac\{{ | \}}\{{ | (?:±|\\pm)\ ?         # \frac{{2}}{{x}}
        | {_OPERAND}(?:{_OPERATOR}|\ {_OPERATOR}\ )\(?    # x + 1
        | [\d)}}](?:[+×·^]|\ [+×·^/]\ )                   # (x) + 1
        | (?:(?<![<>\w=-])|(?<![<\w/])[a-z]\ ?){_RELATION}\ ?  # x \le 5, but not <b>5 or -> 5
        | (?P<bound>@bound|(?:\A|(?<=:\ )|(?:@is|@it_is|@may_be)\ )(?:@up_to|@multiple)
        )[ *$]{{1,4}}                                     # unlike "adds up to 5"
    )\Z""",
    re.VERBOSE,
)
# What is quoted of a formula: signs, digits, commands and lone letters, with spaces only around operators.
_EXPRESSION = re.compile(
    rf"""(?: {_SYMBOL} | \ ?(?:{_OPERATOR}|{_RELATION})\ ? | \\[dt]?frac | \d[.,:]\ ?(?=\d)
    | [\d⁰¹²³⁴-⁹(){{}}_] | (?<![^\W\d])(?<!\\)[a-z]{{1,2}}(?![^\W\d]) )+""",
    re.VERBOSE,
)


class Numbers(Kind):
    """`points` are the decimal separators that may apply, the likelier first."""

    computes = True

    def __init__(self, points: str, multiple: bool = False) -> None:
        self.points, self.multiple = points, multiple

    def offer(self, reply: Reply, start: int, end: int) -> list[Candidate]:
        text, words = reply.text, reply.words
        found = [self._evaluated(reply, match) for match in numerals(text, start, end, words)[-100:]]
        for each in spelled_numbers(text, words, start, min(end, start + _MAX_SPELLED)):
            is_part = any(other.start <= each.start < other.end for other in found)  # as in "2 million"
            if not (is_part or reply.match(_NO_NUMBER, each.start)) and (number := _as_meant(reply, each)):
                found.append(number)
        return sorted(found, key=lambda each: each.start)

    def whole(self, reply: Reply) -> Candidate | None:
        found = self._read(reply, reply.match(_WHOLE))
        return found if found and _NOTHING_MORE.fullmatch(reply.text, found.end) else None

    def at(self, reply: Reply, marker: Marker) -> Candidate | None:
        text, found = reply.text, self._read(reply, reply.match(_STATED, marker.end))
        if not found or len(text) <= found.end + 1:
            return found
        # An opening "Answer: 16 - 7 = 9. She earns 9 * 2 = 18" has only its first step after the marker.
        if is_item(text, found.start) or (marker.start <= len("**") and _TWO_STEPS.match(text, marker.end)):
            return None
        while working := reply.match(_CALCULATION, found.end):
            if not (result := self._read(reply, reply.match(_STATED, working.end()))):
                break
            found = result
        return self._after_subject(reply, found) or found

    def _read(self, reply: Reply, match: re.Match[str] | None) -> Candidate | None:
        if match and match["numeral"]:
            return self._evaluated(reply, match)
        found = match and spelled_at(reply.text, match.end(), reply.words)
        return _as_meant(reply, found) if found else None

    def _evaluated(self, reply: Reply, match: re.Match[str]) -> Candidate:
        if match["scale"] and _is_counted(reply, match["scale"].strip()):
            match = match.re.match(reply.text, match.start(), match.start("scale")) or match
        return evaluate(match, self.points, reply.words)

    def _after_subject(self, reply: Reply, found: Candidate) -> Candidate | None:
        """The 42 of "Answer: 3 boxes hold 42 pens". Chinese, Japanese and Korean put the result last."""
        if not (clause := reply.match(_BEFORE_NEXT_NUMBER, found.end)):
            return None
        is_given = f"{found.shown}{clause['noun']}" in reply.prompt.replace(" ", "")
        if not (is_given or (has_unspaced(clause["words"]) and len(clause["words"]) > len("時間と"))):
            return None
        later = self.prose(reply.part(found.start, clause.end()))
        return later and later.shifted(found.start)

    def prose(self, reply: Reply) -> Candidate | None:
        return conclusion(reply, self)

    def joint(self, reply: Reply, left: Candidate, right: Candidate) -> Joint | None:
        text = reply.text
        if self.multiple and _NEXT_LINE.fullmatch(text, left.end, right.start):
            return "and"
        if not (joint := reply.fills(_ALTERNATIVE, left.end, right.start)):
            return "operator" if reply.fills(_OPERATION, left.end, right.start) else None
        span = reply.before(_SPAN, left.start, 14)
        if (joint["range"] and span and span["change"]) or _is_conversion(reply, left, right):
            return None
        if not (joint["pair"] or joint["list"] or joint["dash"]) or (joint["pair"] and span):
            return "and" if self.multiple and "=" in joint[0] else "or"  # x = 2 or x = 3 gives both solutions
        if joint["list"] and "=" in joint[0] and not self.multiple:  # when y = 3, x = 600
            return None
        # "7 and 3 are left over", "7, 3 of them red" and "May 8, 1945" do not list two answers.
        if not self.multiple and reply.match(_GOES_ON, right.end):
            return None
        return None if is_label(reply, left) or left.shown.isalpha() != right.shown.isalpha() else "and"

    def joined(self, reply: Reply, members: Sequence[Candidate], joints: Sequence[Joint] = ()) -> Candidate:
        start, end = members[0].start, members[-1].end
        if self.multiple and {*joints} == {"and"}:
            return Candidate(None, start, end, reply.text[start:end], None, tuple(members))
        fault: Fault = "unreadable" if "operator" in joints else "several"
        return Candidate(None, start, end, _quoted(reply.text, start, end).shown, fault, tuple(members))

    def in_context(self, reply: Reply, found: Candidate) -> Candidate:
        """The number, unless it is only a bound or a piece of an expression such as x + 1, 5i or √2."""
        if found.fault or found.members:
            return found
        lead = reply.text[max(0, found.start - 30) : found.start].rpartition("\n")[2]
        before, after = _joined_before(lead, reply.words), reply.match(_AFTER, found.end)
        joined = before or after
        if not joined or (joined.lastgroup == "bound" and reply.asks("@extreme")):
            return found
        start = found.start - len(before[0] if before else "")
        return _quoted(reply.text, start, after.end() if after else found.end)


def _as_meant(reply: Reply, spelled: Candidate) -> Candidate | None:
    """None for "one of them" and "un nombre"."""
    text, (count, _, counted) = reply.text, spelled.shown.rpartition(" ")
    if count and _is_counted(reply, counted):
        return spelled_at(text[: spelled.start + len(count)], spelled.start, reply.words)
    if not isinstance(spelled.value, int):
        return spelled
    is_article = spelled.shown.lower() in reply.words.under("a") and text[spelled.end :][:2].strip().isalpha()
    return None if is_article or reply.match(_WORDS_GO_ON, spelled.end) else spelled


def _is_counted(reply: Reply, word: str) -> bool:
    """To "How many quarters?", three quarters are 3. So are 3 dozen to "How many dozens?"."""
    return not things_asked(reply.prompt, reply.words).isdisjoint((word, f"{word}s"))


def _is_conversion(reply: Reply, left: Candidate, right: Candidate) -> bool:
    """One amount said twice: "1/2 or 0.5", "0.5 or 50%", "120 minutes or 2 hours"."""
    one, other = left.value, right.value
    if not (isinstance(one, Number) and isinstance(other, Number)):
        return False
    percent = [reply.text.startswith(("%", "\\%", " %"), each.end) for each in (left, right)]
    if one == other or percent[0] != percent[1]:
        return one * (100 if percent[1] else 1) == other * (100 if percent[0] else 1) or one == other
    first, second = (reply.match(_UNIT, each.end) for each in (left, right))
    # By their beginnings, since one may be a plural or have a particle joined to it.
    length = 3 if first and first["unit"].isascii() else 1
    return bool(first and second and first["unit"][:length].lower() != second["unit"][:length].lower())


@lru_cache(maxsize=1 << 12)
def _joined_before(lead: str, words: Vocabulary) -> re.Match[str] | None:
    """In "4 is less than 5" there is no bound."""
    joined = _BEFORE[words].search(lead, max(0, len(lead) - 24))
    return joined or (None if any(map(str.isdigit, lead)) else THAN[words].search(lead))


def _quoted(text: str, start: int, end: int) -> Candidate:
    """The span with all the mathematics that is joined to it, and without the braces of a box around it."""
    for run in _EXPRESSION.finditer(text, max(0, start - _REACH), end + _REACH):
        if run.start() <= end and run.end() >= start:
            start, end = min(start, run.start()), max(end, run.end())
    shown = text[start:end].strip(" ,*").lstrip("{")
    while shown.endswith("}") and shown.count("}") > shown.count("{"):
        shown = shown[:-1]
    start = text.index(shown := shown.strip(), start)
    return Candidate(None, start, start + len(shown), shown, "unreadable")
