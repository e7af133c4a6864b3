"""The formulas in running text, sentence by sentence."""

import re
from typing import NamedTuple

from rankpress.scoring.algebra import known_words
from rankpress.scoring.final_answer.numerals import spelled_numbers
from rankpress.scoring.final_answer.vocabulary import Vocabulary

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


class Piece(NamedTuple):
    """A stretch of a sentence that holds no prose."""

    text: str
    start: int
    before: str  # the sentence up to it

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


def sentences(text: str) -> list[list[Piece]]:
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
    return [piece for sentence in sentences(text) for piece in sentence]


def with_digits(text: str, words: Vocabulary) -> str:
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
