"""What a reply does with a value that it names. This is the same for every kind of answer."""

import re
from functools import lru_cache
from typing import Literal

from rankpress.model.results import Span
from rankpress.scoring.final_answer.names import content_keys
from rankpress.scoring.final_answer.reply import CLOSING, Reply, is_whole, question_in
from rankpress.scoring.final_answer.vocabulary import Vocabulary, phrase

Stance = Literal[
    "asserted",
    "reported",  # counts only if nothing is asserted: "Some say 5", "I checked it 5 times"
    "supposed",  # such a class is not chosen, but a name may be meant: "If I recall rightly it is Oslo"
    "doubted",  # likewise, anywhere in a negated clause: "He did not die until 1989"
    "denied",
    "mentioned",  # in a question, a refusal or an aside, or as somebody's mistake
]
MEANT = ("asserted", "supposed", "doubted")

_REACH = 200
_MAX_HITS = 10_000

_MARKUP = r"[- *_`\"'(\[${]{0,5}\Z"
_OPENS = r"[\s*_#>(-]{0,8}(?:(?:@hesitation|@so|@but|@or|@and)[,.]{0,3}\ ){0,3}"
_IN_CLAUSE = r"(?:[ *_\"']{1,4}(?!@but|@so|@and|@because)[\w']++)"

# Before the value. A negation reaches it across words that say nothing: "can't have been", "not in the".
_NEGATED = phrase(
    rf"""(?: (?:@not|@excluding)(?!\ @not_negating)(?:\ ?(?:@link|@the|@a|@option)){{0,4}}
        | @disbelief(?:\ [\w']++){{0,5}} | @not,\ [a-z\ ]{{2,30}}, | @without(?:\ @a)?(?=[ _-])
    )(?:\ \$?\\boxed)?{_MARKUP}""",
    re.VERBOSE,
)
_DOUBTED = phrase(rf"(?:@not|@without)(?! @not_negating)(?:(?!.@be){_IN_CLAUSE}){{0,5}}[ *_\"'(]{{1,5}}\Z")
_SUPPOSED = phrase(r"@if[^,.;:\n]{0,80}\Z")
_SET_ASIDE = phrase(
    rf"""(?: @compared(?:\ (?:@the|@a|@option|@preposition|@common)){{0,2}} | (?<!\S)~~
        | (?:@usual(?:\ \w+)?\ @mistake | @a\ @mistake\ @be | @wrongly){_IN_CLAUSE}{{0,6}}:?
    ){_MARKUP}""",
    re.VERBOSE,
)
_HEARSAY = phrase(r"(?P<turn>@but )?(?:@hearsay|@others(?: \w+){0,3} @opine)(?:(?!@but)[^\n.;])*\Z")
_REMARK, _NOTHING_MORE = phrase(r"[\s*(]*+@remark"), phrase(r"(?: @instead)?.{0,3}\Z")
# These answer only a prompt that asks for them: with a word under the key that names the group, or the label.
_SIDE_LABEL = phrase(
    r"[\s#*(-]*+(?:(?P<timed>@timing)|(?P<graded>@grade)|@statistic|@wrong|@mistake)\**:[ *(]*"
)
_OTHER_QUESTION = phrase(
    rf"(?:(?P<past>@formerly)|(?P<inverted>@improbable)(?: \w+)? @be)(?: @the| @a| @option| in)?{_MARKUP}"
)
# A refusal outside quotation marks, or an aside, that no "but" has ended.
_DECLINES = phrase(
    r"""(?:[^"]|"[^"]*")*@refusal(?:(?!@but|@so|@answer\ ?@is)[^;:,])*\Z
    | [\s*_(]{0,4}@aside(?:(?!@but|[;:]|,\ @it_is).)*\Z""",
    re.VERBOSE,
)
_ASKS = phrase(
    rf"(?:\A|[,:;—]\*{{0,2}}\ ?|\ -\ ){_OPENS}(?:¿|@inverting|(?:@asking|@who)(?!\ @pronoun))", re.VERBOSE
)
_STATES = phrase(r"@is|@it_is|[:=]|\\boxed")
_JEOPARDY = phrase(rf"{_OPENS}(?:@answer:\*{{0,2}} )?(?:@asking|@who) @be (?:@the |@a )?\**")

# After the value.
_DENIED = phrase(
    rf"""{CLOSING}{{0,4}}(?:@option_after\ ?)?(?:
        [?!]{{1,2}}\ {{0,2}}@no                                               # 5? No.
        | (?:@which\ )?@be\ ?(?:@qualifier\ |(?!@not)\w+,?\ (?:@but\ )?)?@wrong  # B is close but wrong
        | @be\ (?:@a\ (?:@usual\ )?|@the\ @usual\ )@mistake | @wrongly[.,]
        | @is_not(?:\ (?:@the|@correct)|[.,!]|$)                              # B is not the best choice
        | @denial
        | (?:[^\n.,;]{{0,60}}?(?::\ |\ -\ |\ \())?@wrong[*)]{{0,3}}(?:[.,]|$) # B) Lyon - wrong
    )""",
    re.MULTILINE | re.VERBOSE,
)
# "90% sure", "12 is what many get"
_REPORTED = phrase(rf"% @sure|{CLOSING}{{0,4}}@be @common (?:\w+ )?@others(?: \w+){{0,3}} @opine")
_CONCEDED = phrase(
    rf"{CLOSING}{{0,4}}@is_not(.{{1,80}}?)(?:@but|@in_fact) (?>@it_is|@pronoun) (?!@preposition|@a)(.+)"
)
_REPLACED = phrase(rf"{CLOSING}{{0,4}}(?P<past>@formerly) @the .*@now @it_is")
_RIGHT_ONE = phrase(r"@correct|@answer|\bone\b")
_IS_WRONG, _IS_THE = phrase(rf"{CLOSING}{{0,4}}@be (?:@wrong|@no)"), phrase(r" @be (?:@the|@correct)")
_BUT = phrase(r"[^\n.]{0,40}\.? ?(?:@but|@in_fact)")
_THEN_DECLINES = phrase(r",? @refusal")
_FRONTED = phrase(r"\s*(?:@step|@preposition|@after)[^,]*\Z")
_ASKED = phrase(r"[^,]*@question_particle\Z")
_AFFIRMED = phrase(r"[?!*_\")\s]{1,8}(?:@yes|@surely)\*{0,2}(?:[,.!]|\Z)")


def stance(reply: Reply, start: int, end: int) -> Stance:
    text, words, lead, last = reply.text, reply.words, reply.lead(start), reply.sentence(end)[1]
    rest = text[end : min(last, end + _REACH)]
    said = _in_sentence(lead, rest, text[end : end + len(rest) + 16], words)
    if said == "denied" and _only_seems_denied(reply, lead, rest):
        said = "asserted"
    elif _is_unasked(reply, _SIDE_LABEL[words].fullmatch(lead)) and "=" not in rest:  # "Steps: 3"
        said = "reported"
    elif _is_unasked(reply, _OTHER_QUESTION[words].search(lead[-50:]) or _REPLACED[words].match(rest)):
        said = "mentioned"  # "It used to be Bonn"
    mark = text[max(end, last - 2) : last + 2]
    if said in ("denied", "mentioned") or "?" not in mark or '?"' in mark:
        return said
    rest, opens = rest.rstrip("?!*"), len(lead) == start
    if _JEOPARDY[words].fullmatch(lead):  # "What is Oslo?" answers a clue
        return "mentioned" if rest or text[start:end].lower() in reply.prompt.lower() else said
    # By its wording and not by the mark alone, since "42?" and "It is 42, right?" do give an answer.
    if _ASKS[words].search(lead) or _ASKED[words].match(rest) or said == "supposed":
        # "Is it Oslo? Yes." Later in a reply, that only checks a step.
        return said if opens and reply.match(_AFFIRMED, last) else "mentioned"
    return said if opens or _STATES[words].search(lead) else "reported"


def _is_unasked(reply: Reply, lead: re.Match[str] | None) -> bool:
    if lead and lead.lastgroup:
        return not reply.words.find(f"@{lead.lastgroup}", reply.prompt)
    return bool(lead and lead[0].strip("#*(-: \n").lower() not in reply.prompt.lower())


def _only_seems_denied(reply: Reply, lead: str, rest: str) -> bool:
    words = reply.words
    if _NEGATED[words].search(lead[-60:]):  # "No Oslo is the capital" lacks a comma
        return lead.strip().lower() in words.entries["no"] and bool(_IS_THE[words].match(rest))
    if conceded := _CONCEDED[words].match(rest):  # "Bern is not the largest, but it is the capital"
        asked = {*content_keys(question_in(reply.prompt, words), words)}
        denied, granted = (content_keys(_RIGHT_ONE[words].sub("", each), words) for each in conceded.groups())
        return asked.issuperset(granted) and not asked.issuperset(denied)
    return bool(_IS_WRONG[words].match(rest)) and reply.asks("@asking.* @be (?:@wrong|@no)")


@lru_cache(maxsize=1 << 14)
def _in_sentence(lead: str, rest: str, following: str, words: Vocabulary) -> Stance:
    """`following` is `rest` and a little of the next sentence. Around a marked answer they hardly vary."""
    # "As of 2023, I cannot say", unlike "It is 5, I do not know why".
    if _DECLINES[words].match(lead) or (_THEN_DECLINES[words].match(rest) and _FRONTED[words].match(lead)):
        return "mentioned"
    if _NEGATED[words].search(lead[-60:]) or _DENIED[words].match(following):
        return "denied"
    hearsay = _HEARSAY[words].search(lead[-70:])
    if _SET_ASIDE[words].search(lead[-80:]) or (hearsay and _BUT[words].match(following)):
        return "mentioned"
    # "Many would say 12", unlike "The number of people who choose tea is 12".
    opens = hearsay and (hearsay["turn"] or hearsay.start() < len(" But most "))
    is_hearsay = (opens and _NOTHING_MORE[words].match(rest)) or _REPORTED[words].match(rest)
    if is_hearsay or _REMARK[words].match(lead):
        return "reported"
    if _SUPPOSED[words].search(lead[-90:]):
        return "supposed"
    return "doubted" if _DOUBTED[words].search(lead[-70:]) else "asserted"


def is_denied(reply: Reply, end: int) -> bool:
    """By the words after a value: "B is wrong", "5? No"."""
    return bool(reply.match(_DENIED, end))


def affirmed(reply: Reply, wanted: str) -> Span | None:
    """The place where the wanted text occurs as whole words, and is not denied."""
    start = -1
    for _ in range(_MAX_HITS):
        if (start := reply.text.find(wanted, start + 1)) < 0:
            break
        end = start + len(wanted)
        if is_whole(reply.text, start, end, reply.words) and stance(reply, start, end) != "denied":
            return reply.place(start, end)
    return None
