"""The model's final answer, whatever kind of value it is. docs/checks.md gives the order of precedence."""

import re

from rankpress.scoring.final_answer.asserting import standing, without_asides
from rankpress.scoring.final_answer.markers import AFTERWORD, box_content, markers, retractions
from rankpress.scoring.final_answer.readings import Reader, Reading
from rankpress.scoring.final_answer.sentences import sentence_end
from rankpress.scoring.final_answer.turns import own_turn

MAX_PROSE = 20_000  # an unmarked answer is looked for in this many characters at the end
_MAX_PARAGRAPH = 600

_TWO_STEPS = re.compile(r"[\s*]*+\$?\d(?:(?!\. )[^\n=(]){1,60}=[^\n=]{1,200}?(?:\. |\n)[^=]{1,300}=")


def final_answer(text: str, reader: Reader) -> tuple[Reading | None, bool]:
    """The answer in a `spaced` text, and whether it is all that the text holds."""
    if found := reader.whole(text):
        return found, True
    text = own_reply(text, reader)
    said = standing(text, reader.prompt, reader.words)
    if found := marked(said, reader):
        return found, False
    said = without_asides(said, reader.words)
    if found := _unmarked(said, reader):
        return found, False
    mentioned = _unmarked(text, reader) if said != text else None
    return mentioned and Reading(mentioned.shown, None, "mentioned"), False


def own_reply(text: str, reader: Reader) -> str:
    return own_turn(text, reader, lambda part: bool(reader.whole(part) or marked(part, reader)))


def marked(text: str, reader: Reader) -> Reading | None:
    """The last firm statement. Failing that the last weak one, if the reply does not work on after it."""
    weak = None
    for marker in markers(text, reader.words):
        position = marker.end()
        if marker["doubtful"] or marker["field"] or marker["step"]:
            if not weak and (found := reader.at(text, position)):
                weak = found, marker
        elif reader.computes and _heads_working(text, marker):
            continue
        elif found := reader.at(text, position) or _further_on(text, marker, reader):
            return _corrected(text[position:], reader) or found
    if not weak:
        return None
    found, marker = weak
    rest = text[sentence_end(text, marker.end() + 1, reader.words) :]
    if marker["field"] and not reader.computes:
        return _corrected(rest, reader) or found
    return None if _unmarked(rest, reader) else found


def _heads_working(text: str, marker: re.Match[str]) -> bool:
    """An opening "Answer: 16 - 7 = 9. She earns 9 * 2 = 18" has only its first step after the marker."""
    is_opening = marker["heading"] and marker.start() <= len("**")
    return bool(is_opening and _TWO_STEPS.match(text, marker.end()))


def _further_on(text: str, marker: re.Match[str], reader: Reader) -> Reading | None:
    """The answer in a box or under a heading that does not begin with it."""
    position = marker.end()
    # A box is the answer whatever it holds, so no value from the working may take its place.
    if marker["box"] and (content := box_content(text, position)):
        found = _unmarked(content, reader)
        return found or (Reading(content, None, "unreadable") if reader.computes else None)
    # A heading that opens the reply stands over all of its working, not over the answer.
    if marker["heading"] and marker.start() > len("**Final "):
        paragraph = text[position : position + _MAX_PARAGRAPH].strip("* \r\n").partition("\n\n")[0]
        return _unmarked(paragraph, reader)
    return None


def _corrected(rest: str, reader: Reader) -> Reading | None:
    """What the model puts in place of an answer that it takes back: "7. No, wait, it is 9"."""
    if len(rest) < len("7, no, 9"):
        return None
    rest = rest[-MAX_PROSE:]
    for retraction in retractions(rest, reader.words):
        after = rest[retraction.end() :].lstrip(",. ")
        if retraction["outright"]:
            found = reader.whole(after) or reader.prose(after)
        elif stated := reader.at(after, 0):
            found = reader.prose(after[: sentence_end(after, 0, reader.words)]) or stated
        else:
            continue
        if found:
            return found
    return None


def _unmarked(text: str, reader: Reader) -> Reading | None:
    text = text.strip()
    if "\n" in text and (afterword := AFTERWORD[reader.words].search(text)):
        return _settled(text[: afterword.start()].rstrip(), reader) or _settled(text, reader)
    return _settled(text, reader)


def _settled(text: str, reader: Reader) -> Reading | None:
    """A value alone on the last or the first line, or else what the prose comes to."""
    above, _, last_line = text.rpartition("\n")
    if last := reader.whole(last_line):
        rival = reader.whole(above.rpartition("\n")[2])
        if rival and rival.value != last.value:
            return Reading(f"{rival.shown}, {last.shown}", None, "several")
        return last
    first_line, _, below = text.partition("\n")
    if (below[:1].isalpha() or below[:1].isspace()) and (first := reader.whole(first_line)):
        return _corrected(text, reader) or first
    # Where values are steps, the last one counts anyway.
    corrected = None if reader.computes else _corrected(text, reader)
    return corrected or reader.prose(text[-MAX_PROSE:])
