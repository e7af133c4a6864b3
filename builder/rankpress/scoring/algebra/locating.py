"""The formula that a reply gives as its answer. Nothing here sees the reference, so none can favour it."""

import re
from typing import NamedTuple

from rankpress.model.results import Span
from rankpress.scoring.algebra import known_words
from rankpress.scoring.final_answer.markers import enclosed
from rankpress.scoring.final_answer.numerals import spelled_numbers
from rankpress.scoring.final_answer.reply import Reply
from rankpress.scoring.final_answer.stance import MEANT, stance
from rankpress.scoring.final_answer.statements import statement
from rankpress.scoring.final_answer.vocabulary import Vocabulary, phrase

MAX_PROSE = 3000  # an unmarked answer is looked for in this many characters at the end
_MAX_MARKERS = 4
_MAX_BOXES = 50
_MAX_PHRASE = 8  # words

_PARTS = re.compile(
    rf"""(?P<maths>
            \$\$[^$]{{1,3000}}\$\$ | \\\[.{{1,3000}}?\\\] | \\\(.{{1,3000}}?\\\)
          | (?<!\\)\$ (?!\d[\d,.]*+[ ][a-z]{{2}} | \s[a-z]{{2}})  # not the prices in "$5 and $6"
            (?>(?:[^$\\\n]|\\.){{1,3000}}) \$(?!\d)
          | \\begin\{{(?P<environment>\w+\*?)\}} .{{1,3000}}? \\end\{{(?P=environment)\}}
          | \\(?:{known_words.TEXT_COMMANDS})\s*\{{[^{{}}]*\}} | \\[A-Za-z]+ | \\. | \b[ap]\.m\. )
      | (?P<end> \n | [.?](?![^\s*"]) | (?<![\d)n])!(?!\S) )
      | (?P<word> [A-Za-zÀ-ÖØ-öø-ɏ]+(?:'[a-z]{{1,3}}\b)? | (?![或和且])[\u0400-\u04ff\u3040-\ud7af]+
          | :(?!\S) | — | \*\*(?![\w(-]) | (?<![\w)])\*\* )""",
    re.VERBOSE | re.DOTALL,
)
# The words that belong to a formula: "about 5 square meters", "1 or 2".
_KEPT = {
    *known_words.UNITS,
    *known_words.SCALES,
    *known_words.ALTERNATIVES,
    *known_words.CONJUNCTIONS,
    *known_words.APPROXIMATELY,
    *("square", "cubic", "squared", "cubed", "per", "st", "nd", "rd", "th"),
}
_LEADING = re.compile(
    r"""(?>(?:[\s,;*"#)}] | (?:and|or|per|a|A|I)\b(?![ ]?[-+=/^_*(<>)]) | [-•][ ](?=\D))*)""", re.VERBOSE
)
_TRAILING = re.compile(
    r"""(?>(?:(?<=,)[ ]a | (?<=and)[ ]a | [\s,;*"(] | (?<=[,\s])(?:and|per|I))*)\Z""", re.VERBOSE
)
_HAS_VALUE = re.compile(r"[\d$\\=+<>π∞√∅ℝ½-¾]|\bpi\b|infinity|^[b-zB-HJ-Z]$|\w[-*/^]\w$|^\([A-E]\)")

_STATES = phrase(
    r"(?:@is|@be|@equals|\b(?:be|gets?|(?:simplifies|evaluates|reduces|equal) to)|[:=])"
    r"(?: @qualifier| only| us)?[\s*:]*\Z"
)
_BOUND = phrase(r"(?:(?:@more|@less) ?@than|\bat least|\bat most) *\Z")
_ASIDE = phrase(r"@which|@because|@if|\bwhen\b|\bwhere\b|, with\b|, for\b")
_PREMISE = phrase(r"\s*(?:@because|@if)[^,]*")  # "Since 1 minute is 60 seconds, ..."
_CONCLUDES = phrase(r"@so|\bwhich (?:is|equals|simplifies|gives)\b")
_UNFINISHED = re.compile(r"\b(?:need|have|want) to (?:find|solve|calculate|compute|evaluate|simplify)\b")
_AFTERWORD = phrase(r"(?<=\S)\s{0,9}\n[ #*]{0,8}@afterword\**:(?!(?s:.*)@so)")
_REMARK = phrase(r"[\s*(]*(?:@remark|(?:This|That) (?:follows|is because|uses|comes)|Note|Here,? we)")
# "This is the chance that 4 of 7 succeed"
_DESCRIBES = phrase(r"\s*(?:This|That) (?:@be @the [a-z]|satisfies|represents|matches|agrees)")
_COPULA = phrase(r"@be|\bhas\b|\bhave\b|:")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\n")
_BOX = re.compile(r"\\(?:boxed|fbox)")


class Piece(NamedTuple):
    """A stretch of a sentence that holds no prose."""

    text: str
    start: int
    before: str  # the sentence up to it

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


def _sentences(text: str) -> list[list[Piece]]:
    found: list[list[Piece]] = []
    spans: list[tuple[int, int]] = []
    sentence_start = start = 0
    for part in _PARTS.finditer(text + "\n"):
        word = part["word"]
        if part["maths"] or (word and (word in _KEPT or (word.isalpha() and known_words.names_in(word)))):
            continue
        if text[start : part.start()].strip():
            spans.append((start, part.start()))
        start = part.end()
        if part["end"]:
            if text[sentence_start : part.start()].strip():
                found.append([piece for span in spans if (piece := _piece(text, sentence_start, *span))])
            spans, sentence_start = [], start
    return found


def pieces(text: str) -> list[Piece]:
    return [piece for sentence in _sentences(text) for piece in sentence]


def _with_digits(text: str, words: Vocabulary) -> str:
    """Numbers and fractions that are spelled out, in digits: "one sixth" becomes 1/6."""
    for found in reversed(list(spelled_numbers(text, words))):
        text = f"{text[: found.start]}{found.value}{text[found.end :]}"
    return text


def _piece(text: str, sentence_start: int, start: int, end: int) -> Piece | None:
    start = leading.end() if (leading := _LEADING.match(text, start, end)) else start
    end = trailing.start() if (trailing := _TRAILING.search(text, max(start, end - 40), end)) else end
    if not _HAS_VALUE.search(text[start:end]):
        return None
    return Piece(text[start:end], start, text[max(sentence_start, start - 400) : start])


class Stated(NamedTuple):
    texts: tuple[str, ...]  # the answer as wide as it was marked, then narrowed to its formula
    span: Span = (0, 0)  # of the last of them, in the reply
    bare: bool = False


def stated_answer(reply: Reply, in_words: bool) -> Stated:
    """`in_words`: the answer is expected to be a word or a phrase, and not a formula."""
    text, rest = reply.text, reply
    for _ in range(_MAX_MARKERS):
        if not (stated := statement(rest)):
            break
        marked, span = stated.shown, (stated.start, stated.end)
        if f"boxed{{{marked}}}" in rest.text:
            return Stated(
                (marked,), span, not _BOX.sub("", text, 1).replace(marked, "", 1).strip("$\\[](){}. \n")
            )
        is_short = len(marked.split()) <= _MAX_PHRASE // 2
        read = reply.part(*span, _with_digits(marked, reply.words) if is_short and not in_words else marked)
        if (found := pieces(read.text)) and _is_asserted(found[0], read) and _is_meant(reply, *span):
            at = text.find(found[0].text, *span)
            return Stated((marked, found[0].text), (at, at + len(found[0].text)) if at >= 0 else span)
        # "I hope the answer is correct" does not take the place of an earlier answer.
        rest = rest.part(0, stated.start)
        if _is_meant(reply, *span) and (in_words or found or (is_short and not statement(rest))):
            return Stated((marked,), span)
    start = max(0, len(text) - MAX_PROSE)
    texts, (first, last), bare = _unmarked(reply.part(start, _asserted_until(reply)), in_words)
    return Stated(
        texts, (start + first, start + last), bare and not start and last >= len(text.rstrip(". *"))
    )


def joined_boxes(text: str, last: str) -> str | None:
    """Where several values are asked for, each may have a box of its own. `last` is the stated answer."""
    spans = filter(None, (enclosed(text, box.end()) for box in list(_BOX.finditer(text))[-_MAX_BOXES:]))
    boxes = list(dict.fromkeys(filter(None, (text[start:end].strip() for start, end in spans))))
    return ", ".join(boxes) if len(boxes) > 1 and boxes[-1] == last and "," not in last else None


def _is_meant(reply: Reply, start: int, end: int) -> bool:
    """Whether the formulas of this span, or else its words, are more than a question or an aside."""
    spans = [piece.span for piece in pieces(reply.text[start:end])] or [(end - start, end - start)]
    return any(stance(reply, start + first, start + last) != "mentioned" for first, last in spans)


def _asserted_until(reply: Reply) -> int:
    """Before the questions and asides that close the reply."""
    end = len(reply.text)
    for _ in range(_MAX_MARKERS):
        first, last = reply.part(0, end).last_sentence()
        if not first or _is_meant(reply, first, last):
            break
        end = len(reply.text[:first].rstrip())
    return end


def _unmarked(reply: Reply, in_words: bool) -> Stated:
    text, prompt, words = reply.text, reply.prompt, reply.words
    concluding = _concluding_sentence(text, prompt, words)
    if len(concluding) == 1 and concluding[0].text.strip(". *") == text.strip(". *"):
        return Stated((concluding[0].text,), concluding[0].span, True)
    if in_words or not concluding:
        said = _said(_SENTENCE_BREAK.split(text)[-1], prompt, words)
        span = (at := text.rfind(said)), at + len(said)
        if not _is_meant(reply, *span):
            return Stated(())
        # "It is one sixth" gives a number, but "I add the two sums" does not.
        if not in_words and (spelled := _with_digits(said, words))[:1].isdigit():
            return Stated(tuple(piece.text for piece in pieces(spelled)[:1]), span, said == text)
        return Stated((said,) if 0 < len(said.split()) <= _MAX_PHRASE else (), span, said == text)
    chosen = _conclusion([piece for piece in concluding if _is_asserted(piece, reply)], prompt, words)
    return Stated((chosen.text,), chosen.span) if chosen else Stated(())


def _said(sentence: str, prompt: str, words: Vocabulary) -> str:
    """What follows "is". In "Evelyn is the fastest", which repeats the question, what precedes it."""
    *earlier, said = (part.strip() for part in _COPULA[words].split(sentence))
    repeated = said.rstrip(".").removeprefix("the ")
    if earlier and repeated.islower() and f" {repeated}?" in prompt and " or " not in prompt:
        return _CONCLUDES[words].split(earlier[-1])[-1].strip(", ")
    return said


def _concluding_sentence(text: str, prompt: str, words: Vocabulary) -> list[Piece]:
    """Remarks may follow the conclusion, but a reply that works on after it has not concluded."""
    if afterword := _AFTERWORD[words].search(text):
        text = text[: afterword.start()]
    found = _sentences(text)
    while len(found) > 1 and found[-1] and _is_remark(found[-1], prompt, words):
        found.pop()
    return next(filter(None, reversed(found[-2:])), [])


def _is_remark(sentence: list[Piece], prompt: str, words: Vocabulary) -> bool:
    """Also a sentence that says what the result means, with no values but those of the question."""
    if _REMARK[words].match(sentence[0].before):
        return True
    if not _DESCRIBES[words].match(sentence[0].before):
        return False
    given = _with_digits(prompt[-MAX_PROSE:], words).replace("$", "")
    return all(
        piece.text.strip("$") in given and not _STATES[words].search(piece.before[-40:]) for piece in sentence
    )


def _is_asserted(piece: Piece, reply: Reply) -> bool:
    return not _BOUND[reply.words].search(piece.before[-20:]) and stance(reply, *piece.span) in MEANT


def _conclusion(sentence: list[Piece], prompt: str, words: Vocabulary) -> Piece | None:
    """What the sentence says that something is, or else the last value that the question did not give."""
    if not sentence or _UNFINISHED.search(sentence[-1].before):
        return None
    sentence = [piece for piece in sentence if not _PREMISE[words].fullmatch(piece.before)] or sentence
    main = [piece for piece in sentence if not _in_aside(piece, sentence[0], words)]
    stated = [piece for piece in main if _STATES[words].search(piece.before[-40:])]
    new = [piece for piece in main if piece.text.strip("$") not in prompt]
    if not stated:
        return ([piece for piece in new if "=" in piece.text] or new or main)[-1]
    # "The side is 3, so x = 9" goes on from what it states.
    last = stated[-1]
    after = (piece for piece in reversed(main) if piece.start > last.start and "=" in piece.text)
    return next((piece for piece in after if _CONCLUDES[words].search(piece.before, len(last.before))), last)


def _in_aside(piece: Piece, first: Piece, words: Vocabulary) -> bool:
    """In "it is 7, which occurs when x = 2", the 2."""
    asides = list(_ASIDE[words].finditer(piece.before, len(first.before)))
    return bool(asides) and not _CONCLUDES[words].search(piece.before, asides[-1].start())
