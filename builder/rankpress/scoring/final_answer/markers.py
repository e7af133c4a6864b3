"""The phrases with which a reply announces its answer, or takes it back."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from rankpress.model.results import Span
from rankpress.scoring.final_answer.normalising import lowered
from rankpress.scoring.final_answer.vocabulary import Vocabulary, phrase

MAX_STATEMENT = 3000
_MAX_MARKERS = 100
_MAX_RETRACTIONS = 5
_MAX_CUES = 3000
_MAX_CUE = 40  # characters

# Between two alternatives: "or", "or maybe", "or the answer is", "but it could also be".
OR = r"(?-x:(?:@but|@or),? ?@could_be|@or(?: ?@maybe| (?:@the )?@answer ?@is)?|(?:@and )?@maybe)"

_GAP = r"[ *_\"'\]]{0,4}"
_ABOUT = r"(?: @final| @about [^\n.:=]{1,80}?| (?!@wrong|@not)\w{1,12}| \([^\n)]{1,30}\))??"
# Each group is named after the form of its marker.
_MARKER = phrase(
    rf"""(?-x:@answer(?: @final| @correct)?{_GAP})
        (?:(?P<heading>:|(?<=[^\x00-\xff]\]))|(?P<title>\r?\n)|=|->|-\ |—|→|(?<=')s\ )
    | (?-x:@answer{_ABOUT}{_GAP}?)(?:@is|(?P<weak>@may_be)) | @field\ ?(?P<weak_field>@is)
    | (?P<box>\\(?:boxed|fbox)(?=[{{ ])|<\|begin_of_box\|>)
    | (?P<tag>(?i:<(?:final_)?answer>|\[answer\](?!:)))
    | \#{{4}}(?=\ {{0,2}}\S{{1,40}}[ \r]{{0,3}}$)  # GSM8K's mark, unlike a heading of Markdown
    | (?P<field>^A:|@field{_GAP}:) | (?P<key>["']:)""",
    re.MULTILINE | re.VERBOSE,
)
_MARKER_KEYS = "answer", "field"
_SIGNS = ("\\boxed", "\\fbox", "<|begin", "<answer", "<final_answer", "[answer", "####", "a:", '":', "':")
_TITLE_BEGINS = phrase(r"(?:#|@final) \Z")
_ANSWER_KEY = phrase(r"[\"'](?:(?!@disowning)[a-z]++[_ ]?)?(?:@option|@field|Answer|Choice|Option)\Z")
# Somebody else's answer, a supposed one, or the second half of a hedge.
_DISOWNED = phrase(r"(?:@disowning[ _]?|\[/)\Z")
BOX_JOINT = phrase(
    rf"\}}(?:\$|\\\))?(?:,? ?(?P<either>{OR})|,? ?@and|[,;]|,? ?\\text\{{ ?(?:(?P<typeset>@or)|@and) ?\}})"
    r" {0,3}(?:\$|\\\()? ?(?:[a-z] ?= ?)?(?=\\boxed)"
)
# In any script, whose letters Python's \w does not all know.
_LABEL = phrase(
    r"""[ #*>{"-]{0,6}+(?:@final )?(?!@afterword|@remark)"""
    r"""(?P<word>(?:(?=[^:]{0,60}[^\x00-\x7f])(?:[^\s\d!-@]{2,20}+ ){1,2})?[^\s\d!-@]{2,30}+)"""
    r"""[*" ]{0,3}:(?!//)"""
)
_RETRACTION = phrase(
    r"""(?P<outright>
        @retraction | @hesitation,?\ ?@no[,.:!] | @correction\*{0,2}\ ?:
        | (?:(?<=[.!]\ )|(?<=\n)|@hesitation,\ )@mistaken | @wait,\ \S{1,12}\ @be\ @wrong
    )
    | @i_mean
    | @hesitation[ ,.:!—-]{1,4}(?:@hesitation,?\ )?@it_is
    | (?!@without\ \w)@hesitation[ ,.:!—-]{1,4}(?:@hesitation,?\ )?(?=\S{1,12}\Z)  # unlike "no hate"
    """,
    re.VERBOSE,
)
_RETRACTION_KEYS = "retraction", "hesitation", "correction", "mistaken", "wait", "i_mean"
_ENCLOSED = re.compile(
    r"""(?<=":)\ ?"((?>(?:[^"\\]|\\.)*))" | (?<=\|>)(.*?)<\|end_of_box\|>
    | (?<=answer[>\]])(.*?)(?:</(?:final_)?answer>|\[/answer\])""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_BRACES = re.compile(r"\\.|[{}]")


class Marker(NamedTuple):
    form: str  # box, tag, heading or phrase. Weaker: field ("Label:"), label (any word and a colon) and weak
    start: int
    end: int

    @property
    def is_firm(self) -> bool:
        return self.form not in ("field", "label", "weak")


def markers(text: str, words: Vocabulary) -> Iterator[Marker]:
    """From the last to the first, and then the label of the last line."""
    for match in islice(_backwards(_MARKER[words], _cues(words, _MARKER_KEYS, _SIGNS), text), _MAX_MARKERS):
        form, (start, end) = (match.lastgroup or "phrase").removesuffix("_field"), match.span()
        lead = text[max(0, start - 30) : start]
        if form == "key":
            if key := _ANSWER_KEY[words].search(lead):
                yield Marker("field", start - len(key[0]), end)
        elif form == "title":  # a line may happen to end in "answer"
            if "*" in match[0] or _TITLE_BEGINS[words].search(lead):
                yield Marker("heading", start, end)
        elif form == "box":
            if not _follows_box(text, start, words):
                yield Marker(form, start, end)
        elif lead.endswith(("The ", "\n")) or not _DISOWNED[words].search(lead):
            yield Marker(form, start, end)
    if label := _LABEL[words].match(text, text.rfind("\n") + 1):
        yield Marker("label", label.start("word"), label.end())


def retractions(text: str, words: Vocabulary) -> Iterator[re.Match[str]]:
    """From the last to the first. All but the `outright` ones need a value right after them."""
    return islice(_backwards(_RETRACTION[words], _cues(words, _RETRACTION_KEYS), text), _MAX_RETRACTIONS)


def enclosed(text: str, position: int) -> Span | None:
    """What the box, the tag or the JSON string holds that begins here. None if it never closes."""
    if inside := _ENCLOSED.match(text, position, position + MAX_STATEMENT):
        return inside.span(inside.lastindex or 0)
    if not (text.startswith(("{", " {"), position) and text.endswith(("boxed", "fbox"), 0, position)):
        return None
    depth, start = 0, text.index("{", position)
    for brace in _BRACES.finditer(text, start, start + MAX_STATEMENT):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return start + 1, brace.start()
    return None


def _follows_box(text: str, position: int, words: Vocabulary) -> bool:
    """Of boxes that are joined, the first is the marker: the others are its rivals, or more solutions."""
    earlier = text.rfind("\\boxed", max(0, position - MAX_STATEMENT), position)
    content = enclosed(text, earlier + len("\\boxed")) if earlier >= 0 else None
    joint = content and BOX_JOINT[words].match(text, content[1])
    return bool(joint and joint.end() == position)


@cache
def _cues(words: Vocabulary, keys: tuple[str, ...], signs: tuple[str, ...] = ()) -> list[str]:
    """What a match may begin with. "answer" stands for "answers" too."""
    every = {*(entry.partition("*")[0] for entry in words.under(*keys)), *signs}
    return [cue for cue in every if not cue.startswith(tuple(every - {cue}))]


def _backwards(pattern: re.Pattern[str], cues: Iterable[str], text: str) -> Iterator[re.Match[str]]:
    """Every match begins with a cue, and str.find looks for those many times faster than a pattern does."""
    end, size, left = len(text), 40 if len(text) > 500 else 500, _MAX_CUES
    while end > 0 and left > 0:
        start = max(0, end - size)
        window, positions = lowered(text[start : end + _MAX_CUE]), set()
        for cue in filter(window.__contains__, cues):
            at = window.find(cue)
            while 0 <= at < end - start:
                positions.add(start + at)
                at = window.find(cue, at + 1)
        for position in sorted(positions, reverse=True)[:left]:
            if match := pattern.match(text, position):
                yield match
        end, size, left = start, min(size * 16, 50_000), left - len(positions)
