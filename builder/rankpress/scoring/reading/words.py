"""Whole words, sentences and negation, in English and German."""

import re

_SENTENCE_END = re.compile(r"\n|(?<!\bca)(?<!\bbzw)(?<!\bvs)(?<!\bapprox)[.!?][*\"')]{0,3}(?=\s)")
_LAST_SENTENCE_END = re.compile(rf"(?s:.*)(?:{_SENTENCE_END.pattern})")
_MAX_SENTENCE = 400
_MAX_HITS = 10_000

_NOT = r"not|never|neither|nor|cannot|\w{2,6}n't|nicht|kein(?:e[mnrs]?|esfalls)?|weder|rather than|instead of|statt"
_JUST_NEGATED = re.compile(
    rf"\b(?:{_NOT}|non|anstatt|rules? out|ruled out|eliminates?|excludes?)"
    r"(?: (?:be|an?|the|in|equal to|exactly|really|eine?|der|die|das))?[- *_\"'(\[$]{1,5}\Z",
    re.IGNORECASE,
)
_NEGATED_CLAUSE = re.compile(
    rf"\b(?:{_NOT}|no|without|ohne|unlikely|hardly|kaum)\b(?! (?:only|just|doubt|nur|zweifel)\b)"
    r"(?:[ *_\"']{1,4}(?!(?:but|so|and|because|therefore|thus|hence|sondern|aber|also|und|daher)\b)[\w']++){0,5}"
    r"[ *_\"'(]{1,5}\Z",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"[*_\"')\]]{0,4}(?:\? {0,2}(?:no|nein)\b|[ :-]{1,3}(?:(?:is|are|was|seems|would be|can be|ist|wäre|kann) )?"
    r"(?:(?:also|clearly|therefore|auch) )?(?:incorrect|wrong|unlikely|ruled out|excluded|eliminated|falsch"
    r"|ausgeschlossen|unwahrscheinlich)\b| (?:is not|isn't|cannot be|can't be|(?:ist|stimmt)(?: es)? nicht)\b)",
    re.IGNORECASE,
)

# Scripts that are written without spaces have no edge of a word to look for.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
WORD_START = rf"(?:(?<![^\W_{_UNSPACED}])|(?=[{_UNSPACED}]))(?!(?<=\d[.,])\d)(?!(?<=(?<!\w)[-.])\d)"
WORD_END = rf"(?:(?![^\W_{_UNSPACED}]|[+#\u0300-\u036f])|(?<=[{_UNSPACED}]))(?!(?<=\d)[.,]\d)"
_STARTS_WORD, _ENDS_WORD = re.compile(WORD_START), re.compile(WORD_END)


def sentence_start(text: str, position: int) -> int:
    earliest = max(0, position - _MAX_SENTENCE)
    end = _LAST_SENTENCE_END.match(text, earliest, position)
    return end.end() if end else earliest


def sentence_end(text: str, position: int) -> int:
    end = _SENTENCE_END.search(text, position, position + _MAX_SENTENCE)
    return end.start() if end else min(len(text), position + _MAX_SENTENCE)


def negated(text: str, start: int, end: int) -> bool:
    """Whether the words right beside this span deny it: "not 5", "B is wrong"."""
    return bool(_JUST_NEGATED.search(text, max(0, start - 30), start) or _DENIED.match(text, end))


def negated_in_clause(text: str, start: int, end: int) -> bool:
    """Also "I do not think that it is benign"."""
    return negated(text, start, end) or bool(_NEGATED_CLAUSE.search(text, max(0, start - 70), start))


def affirms(text: str, phrase: str) -> bool:
    """Whether the phrase occurs as whole words, and is not denied there."""
    start = -1
    for _ in range(_MAX_HITS):
        if (start := text.find(phrase, start + 1)) < 0:
            break
        end = start + len(phrase)
        if _STARTS_WORD.match(text, start) and _ENDS_WORD.match(text, end) and not negated(text, start, end):
            return True
    return False
