"""A reply without what it does not assert: its questions, its closing asides and what it strikes out."""

import re

from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary, entries_of, phrase
from rankpress.scoring.final_answer.sentences import sentence_end, sentence_start

_MAX_QUESTIONS = 20
_MAX_QUESTIONING = 3000  # questions are looked for in this many characters at the end
_MAX_CLOSING = 160  # and asides in this many

# Unlike the spaces of LaTeX.
_STRUCK_OUT = phrase(r"(?<![\w~$}\\])~~(?![\s\\])[^~\n]{1,200}(?<!\s)~~ ?")
_LEAD = r"[\s*_#>(-]{0,8}(?:(?:@hesitation|@so|@but|@or|@and)[,.]{0,3}\ ){0,3}"
_EMOJIS = r"[\u2600-\u27bf\ufe0f\U0001f1e6-\U0001faff]{1,8}"
_ASKS = r"(?:¿|@inverting|(?:@asking|@who)(?!\ @pronoun))"
_QUESTION = phrase(
    rf"""(?:\A|(?P<apart>\ ?—|\ -\ |;|\ ?{_EMOJIS})|[,:]\*{{0,2}}\ ){_LEAD}
    (?:(?P<tag>@tag\ ?\Z)|{_ASKS}|[^,]*@question_particle\Z)""",
    re.VERBOSE,
)
_UNASSERTED = phrase(rf"\A(?:{_ASKS}|@aside)|\?|~~")
_QUESTION_ENDS = phrase(r"[?!]*[*_\")]{0,3}")
_STATES = phrase(rf"(?!{_LEAD}(?:@if|@because|@given)).*(?:@it_is|@is|=|@answer:)[ *]*[^ *]")
_REPLIES = phrase(r"[\s*]{0,4}(?:(?P<yes>@yes|@surely)|@no)\*{0,2}(?:[,.!]|\Z)")
_JEOPARDY = phrase(rf"{_LEAD}(?:@answer:\*{{0,2}} )?(?:@asking|@who) @be (?P<response>\D+|\S+(?: \S+)?)")
_ASIDE_CUES = entries_of("aside")
_ASIDE = phrase(r"(?:(?<=\n)|(?<=[^\w,:] ))[ *_(]{0,3}@aside")
_TURN = phrase(r"@but|[;:]|, @it_is")


def asserted(text: str, prompt: str, words: Vocabulary) -> str:
    """`text` is `spaced`."""
    return without_asides(standing(text, prompt, words), words)


def standing(text: str, prompt: str, words: Vocabulary) -> str:
    """With its asides, which do no harm where the answer is marked."""
    if "~" in text:
        text = _STRUCK_OUT[words].sub("", text).strip()
    return _without_questions(text, prompt, words) if "?" in text else text


def looks_unasserted(reference: str, words: Vocabulary) -> bool:
    """Whether `asserted` may drop a right answer, such as "Where Is the Love?" or "Let Me Know"."""
    return bool(_UNASSERTED[words].search(reference))


def _without_questions(text: str, prompt: str, words: Vocabulary) -> str:
    """By their wording and not by the mark alone, since "42?" and "It is 42, right?" do give an answer."""
    earliest, start = max(0, len(text) - _MAX_QUESTIONING), len(text)
    for _ in range(_MAX_QUESTIONS):
        if (mark := text.rfind("?", earliest, start)) < 0:
            break
        start = sentence_start(text, mark, words)
        sentence = text[start:mark].rstrip("?")
        question = _QUESTION[words].search(sentence)
        if not question or sentence.count('"', 0, question.start()) % 2:
            continue
        ending = _QUESTION_ENDS[words].match(text, mark)
        rest = text[ending.end() if ending else mark :]
        if reply := _REPLIES[words].match(rest):
            if reply["yes"] and not start:  # "Is it Oslo? Yes." Later in a reply, it only checks a step.
                text = f"{sentence}.{rest}"
        elif not _answers(sentence, question.start(), prompt, words):
            head = sentence[: question.start()]
            is_stated = question["tag"] or question["apart"] or _STATES[words].match(head)
            text = text[:start] + (f"{head}." if head and is_stated else "") + rest
    return text.strip()


def _answers(sentence: str, question: int, prompt: str, words: Vocabulary) -> bool:
    """ "B: Why did he go?" quotes an option, and "What is Oslo?" answers a clue as in Jeopardy."""
    if question and f"{sentence[question:].lstrip(',:* ')}?" in prompt:
        return True
    form = _JEOPARDY[words].fullmatch(sentence)
    return bool(form and form["response"].lower() not in prompt.lower())


def without_asides(text: str, words: Vocabulary) -> str:
    """ "Let me know if you want 5 more" and "A common mistake is 13", unless a "but" goes on from them."""
    if not any(map(text[-_MAX_CLOSING:].lower().__contains__, _ASIDE_CUES[words])):
        return text
    for aside in reversed(list(_ASIDE[words].finditer(text, max(0, len(text) - _MAX_CLOSING)))):
        end = sentence_end(text, aside.end(), words)
        if not _TURN[words].search(text, aside.end(), end):
            text = text[: aside.start()] + text[end:].lstrip(".!)*_")
    return text.rstrip()
