"""A reply that answers with another name, and mentions the reference only in passing."""

import re
from collections.abc import Sequence

from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary, phrase
from rankpress.scoring.final_answer.markers import retractions
from rankpress.scoring.final_answer.negation import is_hearsay
from rankpress.scoring.final_answer.normalising import spaced
from rankpress.scoring.final_answer.sentences import BOLD, concludes, sentence_end, sentence_start
from rankpress.scoring.final_answer.texts.mentions import Span
from rankpress.scoring.final_answer.texts.references import Form, is_small
from rankpress.scoring.final_answer.texts.tokens import keys, tokens

_MAX_QUESTION = 300
_MAX_SHORT_REPLY = 300
_MAX_CLAUSE = 200

_LAST_NAME = r"(?: @qualifier)?(?: @the)? [A-Z][\w'-]*(?: [A-Z][\w'-]*){0,3}\.?\Z"
_NAMES_ONE = phrase(rf"(?:@is|@it_is|@may_be){_LAST_NAME}")
_ENDS_WITH_CHOICE = phrase(rf"(?:@choose|@but,? @it_is){_LAST_NAME}")
_STOP = r"(?<=[a-z]{2})\*{0,2}(?: \(\d+\))?(?:\.(?=\s)|, (?=@but|@a |@followed|@preposition \d))| @whereas"
_CLAUSE_ENDS, _CLAUSE_OR_WINNER_ENDS = phrase(_STOP), phrase(rf"{_STOP}| @beats")
_ASKS_WINNER = phrase("@won")
_ANOTHER_NAME = phrase(r"@also_called|@and|@or|@qualifier|\(")
_ASKS_WHERE = phrase("@where")
_CONCEDES = phrase(
    r"\A@conceding [^\n.,]{1,80}, (?P<subject>[^\n.,]{1,80}?) @is(?: @qualifier)? \*{0,2}[A-Z]"
)
_NOT = phrase("@not")
_PLEASANTRY = phrase(r"[A-Z][a-z ]{2,30}!\s+")
_PAUSE = phrase(r"[*.,! ]{1,6}(?:@hesitation,? )?")
_CANDIDATES = phrase("@candidates")
_MANY_NAMES = re.compile(r"(?:[A-Z][\w '-]{1,30}, ){3,}[A-Z][\w '-]{1,30}\.?")
_ASKS_FOR_ONE = phrase(r"(?:@asking|@who) (?!@are)@be @the")


def is_disowned(text: str, span: Span, prompt: str, words: Vocabulary) -> bool:
    """Whether this mention is what others think, one of several candidates, or taken back."""
    start, end = span
    if is_hearsay(text, start, end, words):
        return True
    if len(text) > _MAX_SHORT_REPLY:
        return False
    if _CANDIDATES[words].search(text, 0, start) and not _CANDIDATES[words].search(prompt):
        return True
    if _MANY_NAMES.fullmatch(text) and end - start < len(text) / 3:
        return bool(_ASKS_FOR_ONE[words].match(prompt)) and not _ASKS_WHERE[words].search(prompt)
    if not text[end:-4].startswith(tuple("*.,!")):
        return False
    return any(
        _PAUSE[words].fullmatch(text, end, each.start())
        and (each["outright"] or text[each.end() :].lstrip(", *")[:1].isupper())
        for each in retractions(text, words)
    )


def settles_elsewhere(text: str, right: Sequence[Span], form: Form, prompt: str, words: Vocabulary) -> bool:
    """Whether the reply, away from the reference, opens with, stresses or concludes with another name."""
    first_mention = min(right)[0]
    if form.is_name and first_mention > 4 and _opens_with_another(text, first_mention, prompt, words):
        return True
    if form.is_name and first_mention > 4 and _only_concedes(text, max(right)[1], prompt, words):
        return True
    ending = form.is_name and _ENDS_WITH_CHOICE[words].search(text, max(0, len(text) - 80))
    if ending and all(end <= ending.start() for _, end in right):
        return True
    stressed = [bold for bold in BOLD.finditer(text) if not text.endswith(("\n", "# "), 0, bold.start())]
    new = [bold for bold in stressed if bold[0].strip("*").lower() not in prompt.lower()]
    if len(new) == 1 and new[0][0][2].isupper() == form.is_name and not new[0][0][2].isdigit():
        position = new[0].start()
    elif concludes(text, len(text) - 1, words) and _NAMES_ONE[words].search(text, max(0, len(text) - 60)):
        position = len(text) - 1
    else:
        return False
    first, last = sentence_start(text, position, words), sentence_end(text, position, words)
    return not any(first <= start <= last or text.endswith("**", 0, start) for start, _ in right)


def _only_concedes(text: str, end: int, prompt: str, words: Vocabulary) -> bool:
    """ "While Oslo is large, the capital is Bergen", if the question asks for the capital."""
    conceded = text.find(", ", end) >= 0 and _CONCEDES[words].match(text)
    if not conceded or conceded.start("subject") < end:
        return False
    subject = {each.key for each in tokens(conceded["subject"], words) if not is_small(each, words)}
    return bool(subject) and subject <= keys(spaced(prompt[-_MAX_QUESTION:]), words)


def _opens_with_another(text: str, position: int, prompt: str, words: Vocabulary) -> bool:
    """ "The capital of Australia is Sydney": the question's words and one new name, before this position."""
    question = spaced(prompt[-_MAX_QUESTION:])
    question = question[sentence_start(question, len(question.rstrip()) - 1, words) :]
    ends = _CLAUSE_OR_WINNER_ENDS if _ASKS_WINNER[words].search(question) else _CLAUSE_ENDS
    if pleasantry := "!" in text and _PLEASANTRY[words].match(text, 0, position):
        text, position = text[pleasantry.end() :], position - pleasantry.end()
    if not (question and (stop := ends[words].search(text, 0, min(position, _MAX_CLAUSE)))):
        return False
    asked = keys(question, words)
    clause = [each for each in tokens(text, words, 0, stop.start()) if not is_small(each, words, first=True)]
    new = [token for token in clause if token.key not in asked]
    name = text[new[0].start : new[-1].end].split() if new else []
    if not name or not all(word[0].isupper() for word in name) or _ASKS_WHERE[words].search(question):
        return False
    if _NOT[words].search(text, 0, stop.start()):  # "Not Bergen, but Oslo"
        return False
    if len(clause) == len(new):  # a name alone, unlike "Certainly." or "Good Question."
        if clause[0].start == 0 and not stop[0].startswith(","):
            return False
    elif new[0] is not clause[0] and len(clause) - len(new) < 2:  # "Guernica is in Madrid"
        return False
    later = text[stop.end() : sentence_end(text, position, words)]
    if _ANOTHER_NAME[words].search(later, 0, position - stop.end()):
        return False
    # The reference may be a second answer, if its own sentence repeats the question too.
    own = text[max(stop.end(), sentence_start(text, position, words)) : sentence_end(text, position, words)]
    return not any(each.key in asked and not is_small(each, words, True) for each in tokens(own, words))
