"""Where in a reply the model's final answer is, whatever kind of value it is."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Literal, NamedTuple, Protocol

from rankpress.scoring.reading.normalising import folded, plain
from rankpress.scoring.reading.words import sentence_end

Fault = Literal["several", "negated", "unreadable", "too_large"]


class Reading(NamedTuple):
    shown: str  # as the model wrote it
    value: int | Fraction | str | None
    fault: Fault | None = None  # why there is no value
    bare: bool = False


class Reader(Protocol):
    """Reads one kind of value."""

    def whole(self, text: str) -> Reading | None:
        """The value, if the text holds nothing else but decoration."""

    def at(self, text: str, position: int) -> Reading | None:
        """The value that is stated right here."""

    def prose(self, text: str, prompt: str) -> Reading | None:
        """The value that a text settles on without marking it."""


MAX_PROSE = 20_000  # an unmarked answer is looked for in this many characters at the end
_MAX_MARKERS = 100
_MAX_RESTATEMENTS = 5

_GAP = r"[ *_\"']{0,4}+"
_ABOUT = r"(?: (?:to|for|auf|zu) [^\n.:=]{1,80}?| \w{1,12}| \([^\n)]{1,30}\))??"
_IS = r" (?:is|ist|lautet|beträgt|(?:must|should|has to|will) be|muss)\b"
_MAY_BE = r" (?:(?:would|could|might|may|seems to|appears to) be|was|wäre)\b"
# The leading .* makes a match start from the end of the text, where the answer usually is.
_LAST_MARKER = re.compile(
    rf"""(?s:.*)(?=[aAcCeEfFlLoOrRsS\\\#<答])(?P<marker>
        (?:answer|antwort|(?<=correct\ )(?:option|choice)|(?<=richtige\ )option|(?<=final\ )result|endergebnis)
        (?:{_GAP}(?P<heading>:|(?<=[*])\n|(?<=\#\ answer)\n|(?<=final\ answer)\n)|{_GAP}(?:=|-\ |—|->|→)
          |(?-x:{_ABOUT}{_GAP}(?<! )(?:{_IS}|(?P<doubt>{_MAY_BE}))|{_ABOUT}(?:{_IS}|(?P<unsure>{_MAY_BE}))))
      | \\(?:boxed|fbox)(?=[{{\ ]) | <answer> | 答案[是为:]
      | \#\#\#\#(?=\ {{0,2}}\S{{1,40}}[\ \r]{{0,3}}$)
      | (?P<weak>^(?-i:A): | \b(?:result|ergebnis|solution|lösung|label|class|category|klasse|kategorie
                                 |classification|sentiment|choice|option)(?-x:{_GAP}:|{_IS}))
    )""".replace(_GAP, f"(?-x:{_GAP})"),
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
_DISOWNED = re.compile(
    r"\b(?:wrong|incorrect|falsche|previous|earlier|initial|your|(?:if|whether|suppose|wenn|falls|ob|think|sure)"
    r"(?<!think)(?<!sure) (?:the|die)|(?:not|n't) (?:think|believe) the) \Z|\bin(?:correct )\Z",
    re.IGNORECASE,
)
_RETRACTION = re.compile(
    r"\b(?:(?P<outright>(?:wait|actually|hmm|moment),? (?:no|nein)\b|(?:no|nein),? (?:wait|warte|moment)\b"
    r"|(?:that|this)(?:'s| is| was) (?:wrong|incorrect|not right)|I (?:made a mistake|was wrong|meant?\b)"
    r"|(?:correction|korrektur)\*{0,2}:|das (?:ist|war) falsch|ich meinte?\b|scratch that)"
    r"|(?:wait|actually|sorry|oops|no|nein|moment|eigentlich|entschuldigung)[ ,.:!—-]{1,4}(?:actually,? )?"
    r"(?:it's|it is|(?:it |that )?should be|make that|(?:es (?:ist|sind)|(?:ist|sind) es|doch)\b|(?=\S{1,12}\Z)))",
    re.IGNORECASE,
)
_AFTERWORD = re.compile(
    r"\n[ #*]{0,8}(?:explanation|reasoning|reason|note|check|verification|erklärung|begründung|hinweis|probe)"
    r"\*{0,2}:",
    re.IGNORECASE,
)
_NEW_TURN = re.compile(
    r"\n[ #*\[]{0,8}+(?:(?:new|next|another|nächste|neue) )?"
    r"(?:question|q|frage|problem|exercise|aufgabe|human|user|instruction)(?: ?\d{1,3}[.)]?)?\*{0,2}[:\]]"
    r"|\n[ #*]{0,8}+(?:question|frage)(?: \d{1,3}\.|[ \d*\r]{0,6}\n)|\nThe following are multiple.choice"
    r"|\. (?-i:Question|Q|Frage):|<(?P<token>\|(?:im_end|endoftext|eot_id|end|user)\||/s)>",
    re.IGNORECASE,
)
_GIVENS = re.compile(r"\b(?:given|gegeben|context|kontext)\*{0,2}:", re.IGNORECASE)
_REFUSAL = re.compile(r"\b(?:not|cannot|no|unable|sorry|none|nicht|keine?)\b|n't", re.IGNORECASE)


def final_answer(text: str, reader: Reader, prompt: str = "") -> Reading | None:
    text = plain(text)
    if found := reader.whole(text):
        return found._replace(bare=True)
    text = _own_turn(text, reader, prompt)
    return _marked(text, reader, prompt) or _unmarked(text, reader, prompt)


def _own_turn(text: str, reader: Reader, prompt: str) -> str:
    """Cut off a question that the model invents after answering, but not one that it restates before."""
    for turn in islice(_NEW_TURN.finditer(text), _MAX_RESTATEMENTS):
        before = text[: turn.start()].rstrip()
        if turn["token"] or reader.whole(before) or _marked(before, reader, prompt):
            return before
        question = folded(text[turn.end() : turn.end() + 200].lstrip("* \r\n").partition("\n")[0])[:60]
        introduced = len(before) < 200 and not (_REFUSAL.search(before) or reader.prose(before, prompt))
        restated = len(question) > 10 and question in folded(prompt)
        if not (introduced or restated or before.rstrip("*").endswith(":") or _GIVENS.search(before)):
            return before
    return text


def _markers(text: str) -> Iterator[re.Match[str]]:
    """From the last to the first."""
    end = len(text)
    for _ in range(_MAX_MARKERS):
        if not (marker := _LAST_MARKER.match(text, 0, end)):
            return
        end = marker.start("marker")
        if not _DISOWNED.search(text, max(0, end - 20), end):
            yield marker


def _marked(text: str, reader: Reader, prompt: str) -> Reading | None:
    """The last firm statement. Failing that the last weak one, if the reply does not work on after it."""
    weak: tuple[Reading, int] | None = None
    for marker in _markers(text):
        position = marker.end()
        found = reader.at(text, position)
        if marker["weak"] or marker["doubt"] or marker["unsure"]:
            weak = weak or (found and (found, position))
            continue
        if not found and marker["heading"] and marker.start("marker") > 20:
            paragraph = text[position : position + 600].strip("* \r\n").partition("\n\n")[0]
            found = _unmarked(paragraph, reader, prompt)
        if found:
            return _corrected(text[position:][-MAX_PROSE:], reader, prompt) or found
    if weak and not _unmarked(text[sentence_end(text, weak[1] + 1) :], reader, prompt):
        return weak[0]
    return None


def _corrected(rest: str, reader: Reader, prompt: str) -> Reading | None:
    """What the model puts in place of an answer that it takes back: "7. No, wait, it is 9"."""
    if len(rest) < 9:
        return None
    for retraction in reversed(list(_RETRACTION.finditer(rest))[-5:]):
        after = rest[retraction.end() :]
        if found := reader.prose(after, prompt) if retraction["outright"] else reader.at(after, 0):
            return found
    return None


def _unmarked(text: str, reader: Reader, prompt: str) -> Reading | None:
    text = text.strip()
    if found := reader.whole(text.rpartition("\n\n")[2]) or reader.whole(text.partition("\n\n")[0]):
        return _corrected(text[-MAX_PROSE:], reader, prompt) or found
    text = text[-MAX_PROSE:]
    if (afterword := _AFTERWORD.search(text)) and (found := reader.prose(text[: afterword.start()], prompt)):
        return found
    return reader.prose(text, prompt)
