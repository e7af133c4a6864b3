"""The marked answer as text: for formulas, short texts, code and `extract: final`."""

import json
import re
from contextlib import suppress
from functools import lru_cache

from rankpress.model.results import Span
from rankpress.scoring.final_answer.choosing import Candidate, Kind, marked
from rankpress.scoring.final_answer.markers import BOX_JOINT, MAX_STATEMENT, Marker, enclosed, markers
from rankpress.scoring.final_answer.normalising import Rewritten, plain, unspaced
from rankpress.scoring.final_answer.reply import Reply, reply_in
from rankpress.scoring.final_answer.vocabulary import ENGLISH, built_in_languages, phrase

_MAX_BOXES = 20
_MAX_CLOSING = 48

_LEAD = phrase(r"(?:[\s:]|\*\*(?=[\s:])|(?<=:)\*\*|\.\.\.|~~(?![\s\\])[^~\n]{1,200}~~(?= \S)){0,40}")
_JSON_VALUE = re.compile(r'(?<=":) ?(?=\S)')
_JSON = json.JSONDecoder(strict=False)
_PLAIN_ENDING = re.compile(r"((?![a-z]).*[^\w.])([0-9]{1,15}|[A-Z])([*)}$]{0,4}\.?)")
_BLOCK = re.compile(
    r"""```(?:[\w+-]*+\n)?(.+?)``` | \$\$(.+?)\$\$ | \\\[(.+?)\\\] | (\\begin.+?\\end\{\w+\*?\})
    | ((?:(?:\d{1,3}[.)]|[-*•])\ [^\n]++\n?[ \r]*+){2,200})  # a list""",
    re.DOTALL | re.VERBOSE,
)
_INLINE_FORMULA = re.compile(r"\$(?!\d[\d,.]*+ [A-Za-z]{2})[^$\n]+\$(?!\d)|\\\(.+?\\\)")
# The "E. " of "E. L. James", unlike the "B. " of "B. It is the largest".
_INITIAL = phrase(r"(?<=\b[A-Z])\. (?!@the|@pronoun|@so|@no|@hesitation)(?=[A-Z])|(?<=\.[A-Z])\. (?=[a-z])")
_NO_STATEMENT = phrase(
    r"(?:@qualifier )?@vague(?:\Z|,| @preposition| @and| @but)"  # the answer is simple
    r"|(?=[a-z])@not (?!.*@but)(?=.*(?:\d|[A-Z]|@vague))"  # the answer is not Bergen
)
_REASON, _CANDIDATES = phrase(r"(?=[a-z,])(?:@because|@which)"), phrase(r"@candidates(?: @are)?[*:\s]*\Z")
_IT_IS, _SENTENCE_CLOSING = phrase(r"@it_is ?"), phrase(r" ?@closing\Z")


class Statements(Kind):
    """Any text is a value. Since "Country: France" would be one, a label counts only with `labels`."""

    def __init__(self, labels: bool) -> None:
        self.labels = labels

    def at(self, reply: Reply, marker: Marker) -> Candidate | None:
        text, form = reply.text, marker.form
        if form in ("field", "label") and not self._is_label(reply, marker):
            return None
        if value := _JSON_VALUE.match(text, marker.end):
            with suppress(ValueError, RecursionError):
                start = value.end()
                decoded, length = _JSON.raw_decode(text[start : start + MAX_STATEMENT])
                if isinstance(decoded, str) and decoded.strip():
                    return Candidate(decoded, start + 1, start + length - 1, decoded)
                return _stripped(text, start, start + length)
        if box := enclosed(text, marker.end):
            return _boxes(reply, box)
        if form == "box" and text.startswith("{", marker.end):
            return None
        found = _stripped(text, *_statement_at(reply, marker.end), also="$" if form == "box" else "")
        is_empty = found and form != "heading" and _NO_STATEMENT[reply.words].match(found.shown)
        return None if is_empty else found

    def _is_label(self, reply: Reply, marker: Marker) -> bool:
        if marker.form == "label":
            return self.labels or reply.text[marker.start : marker.end] in reply.prompt
        is_last = reply.sentence(marker.end)[1] >= len(reply.text) - 3
        return is_last or reply.text[marker.start] == '"' or not reply.lead(marker.start).strip("#*-> ")

    def prose(self, reply: Reply) -> Candidate | None:
        """Only what follows a marker or a retraction is asked for."""
        marker = Marker("heading", 0, reply.past(_IT_IS))
        return self.at(reply, marker) if any(map(str.isalnum, reply.text)) else None


def statement(reply: Reply, labels: bool = False) -> Candidate | None:
    return marked(reply, Statements(labels))


def closing_statement(text: str) -> Candidate | None:
    """The number or letter of a last sentence that is no more than "The answer is 42" or "Answer: (B)"."""
    earliest = max(0, len(text) - _MAX_CLOSING)
    start = max(text.rfind("\n", earliest), text.rfind(". ", earliest) + 1 or -1) + 1
    if not (parts := (start or not earliest) and _PLAIN_ENDING.fullmatch(text, start)):
        return None
    lead, shown, tail = parts.groups()
    value = shown if shown.isalpha() else int(shown)
    return Candidate(value, *parts.span(2), shown) if _marks_any_value(lead, tail) else None


@lru_cache(maxsize=1 << 12)
def _marks_any_value(lead: str, tail: str) -> bool:
    """Judged once with a value in its place, since a board has few such frames and many values."""
    reply = Reply(Rewritten(f"{lead}7{tail}"), "", ENGLISH)
    marker = next(markers(reply.text, ENGLISH), None) if lead.isascii() else None
    return bool(marker and marker.is_firm and not lead[marker.end :].strip(" *({$") and statement(reply))


def stated_phrase(reply: Reply, stated: Candidate | None) -> Reply | None:
    """The statement without its reasons. None if it is only the first sentence under an opening "Answer:"."""
    text = reply.text
    if not stated or reply.before(_CANDIDATES, stated.start):
        return None
    opens = stated.start <= len("**Answer:** \n\n") and ":" in text[:12]
    if opens and stated.shown.count(" ") > 3 and len(text) > stated.end + 3:
        return None
    decoded = None if text[stated.start : stated.end] == stated.shown else stated.shown
    phrase = reply.part(stated.start, stated.end + text.startswith("?", stated.end), decoded)
    reason = _REASON[reply.words].search(phrase.text, 1)
    return phrase.part(0, reason.start()) if reason else phrase


def marked_answer(text: str, prompt: str = "") -> tuple[str, Span] | None:
    """What follows the last marker or stands in the last box, and its place. LaTeX is kept."""
    reply = reply_in(text, prompt, built_in_languages(), verbatim=True)
    if not (found := statement(reply, labels=True)):
        return None
    stated = found.shown.strip()
    return stated if stated in plain(text) else unspaced(stated), reply.place(found.start, found.end)


def _stripped(text: str, start: int, end: int, also: str = "") -> Candidate | None:
    stated = text[start:end].strip().strip(also)
    start = text.index(stated, start)
    return Candidate(stated, start, start + len(stated), stated) if stated else None


def _statement_at(reply: Reply, position: int, is_announced: bool = False) -> Span:
    """The sentence, block or list that begins here."""
    start = reply.past(_LEAD, position)
    part = reply.part(start, start + MAX_STATEMENT)
    text = part.text
    if block := _BLOCK.match(text):
        return start + block.start(block.lastindex or 0), start + block.end(block.lastindex or 0)
    formula = _INLINE_FORMULA.match(text)
    end = part.sentence(formula.end() if formula else 0)[1]
    while initial := _INITIAL[reply.words].match(text, end):
        end = part.sentence(initial.end())[1]
    if text[:end].rstrip("* \r").endswith(":") and text[end:].strip():
        # "The answer is as follows:" announces the next line.
        return (start, start) if is_announced else _statement_at(reply, start + end, True)
    if text.startswith("!", end) and text[end - 1 : end].isdigit():
        end += 1  # a factorial
    stated = _SENTENCE_CLOSING[reply.words].sub("", text[:end].rstrip().removesuffix("."))
    if stated.count('"') % 2 and text[end + 1 : end + 2] == '"':
        return start, start + end + 2
    if stated.count("**") == 1:  # half of an emphasis that began before the marker, unlike the power in x**2
        return start + 2 * stated.startswith("**"), start + len(stated.removesuffix("**").removesuffix("."))
    return start, start + len(stated)


def _boxes(reply: Reply, box: Span) -> Candidate | None:
    """With the boxes that are joined to it: "4 or 5" is a hedge, and "1, 2" are two solutions."""
    text, found = reply.text, _stripped(reply.text, *box)
    for _ in range(_MAX_BOXES):
        joint = BOX_JOINT[reply.words].match(text, box[1])
        if not (found and joint and (later := enclosed(text, joint.end() + len("\\boxed")))):
            break
        link = " or " if joint["either"] or joint["typeset"] else ", "
        stated = found.shown + link + text[slice(*later)].strip()
        found, box = Candidate(stated, found.start, later[1], stated), later
    return found
