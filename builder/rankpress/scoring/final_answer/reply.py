"""A reply's own text, cut into sentences and clauses, with the way back to the places in the answer."""

import re
import sys
from collections.abc import Callable
from functools import lru_cache
from itertools import islice

from rankpress.model.results import Span
from rankpress.scoring.final_answer.markers import markers
from rankpress.scoring.final_answer.normalising import (
    UNSPACED,
    Rewritten,
    folded,
    normalised,
    spaced,
    without_latex_spacing,
)
from rankpress.scoring.final_answer.vocabulary import Languages, Phrase, Vocabulary, phrase

_MAX_SENTENCE = 1500
_MAX_LEAD = 200
_MAX_RESTATEMENTS = 5
_MAX_INTRODUCTION = 200

# Markdown, LaTeX and brackets on either side of a value.
OPENING = (
    r"(?:[\s*_`\"'(\[{:$]|\\[(\[]|\\(?:boxed|fbox|text|textbf|mathbf|mathrm)\b|<\|begin_of_box\|>|~~[^~]+~~)"
)
CLOSING = r"(?:[ *_`\"')\]}$]|\\[)\]]|<\|end_of_box\|>)"
BOLD = re.compile(r"\*\*(?=\S)[^*\n]{1,80}(?<![:\s])\*\*(?!:)")  # unlike a heading that ends in a colon

# Scripts that are written without spaces have no edge of a word to look for.
_STARTS_WORD = phrase(rf"(?:(?<![^\W_{UNSPACED}])|(?=[{UNSPACED}]))(?!(?<=\d[.,])\d)(?!(?<=(?<!\w)[-.])\d)")
_ENDS_WORD = phrase(
    rf"(?:(?![^\W_{UNSPACED}]|[+#\u0300-\u036f\u093e-\u094d])|(?<=[{UNSPACED}]))(?!(?<=\d)[.,]\d)"
)
_STOPS = r"\n|[.!?][*\"')]{0,3}(?=\s)"
_STOP, _LAST_STOP = re.compile(rf"{_STOPS}|(?<=\S)\?\Z"), re.compile(rf"(?s:.*)(?P<stop>{_STOPS})")
_BREAK = phrase(r"[,;:]\*{0,2} | ?— ?| - |(?<=\S) (?=@but|@because|@whereas)")

_HEADING = phrase(
    r"""\n[ #*\[]{0,8}+(?=[^\W\d])(?:
        (?:@next\ ?)?@question(?:
            (?:\ ?\d{1,3}[.)]?)?\*{0,2}\ ?[:\]]      # Question 2:
            | \ \d{1,3}(?:\.|[*\r]{0,4}\n)           # Problem 2.
            | [ *\r]{0,6}\n                          # alone on its line
        )
        | @preamble
    )""",
    re.VERBOSE,
)
# Less sure signs. After a few-shot prompt, some models go on to "answer" the prompt's examples again.
_INLINE_HEADING, _ROUND_UP = phrase(r"\. (?=[A-Z])@question:"), phrase(r"\n@round_up")
_NEW_QUESTION = phrase(r"\n\r?\n(?![^?]*@pondering)(?:[^\n?]{0,400}[.!] )?@asking [^\n?]{5,300}\?")
_PROMPT_LABEL = phrase(r"^(?!@answer|@field|@afterword|@option)[^\W\d]{2,20}:", re.MULTILINE)
_INTRODUCES = phrase(r"[:!]\**\Z|@given\*{0,2} ?:|\A@introduction(?:(?!@is)[^\n=])*\Z")


class Reply:
    """Its sentences are cut when they are first needed, since a marked answer needs only one."""

    __slots__ = ("_sentences", "is_cut", "prompt", "rewritten", "text", "words")

    def __init__(self, rewritten: Rewritten, prompt: str, words: Vocabulary, is_cut: bool = False) -> None:
        self.rewritten, self.text, self.prompt, self.words = rewritten, rewritten.text, prompt, words
        self.is_cut = is_cut  # the answer holds more than this
        self._sentences: list[Span] = []

    def part(self, start: int, end: int, text: str | None = None) -> "Reply":
        return Reply(self.rewritten.part(start, end, text), self.prompt, self.words, True)

    def sub(self, pattern: Phrase, replace: Callable[[re.Match[str]], str]) -> "Reply":
        return self.rewritten_as(self.rewritten.sub(pattern[self.words], replace))

    def rewritten_as(self, new: Rewritten) -> "Reply":
        return self if new is self.rewritten else Reply(new, self.prompt, self.words, self.is_cut)

    def place(self, start: int, end: int) -> Span:
        """Where a span stands in the answer that the check was given."""
        return self.rewritten.source(start, end)

    def match(self, pattern: Phrase, position: int = 0) -> re.Match[str] | None:
        return pattern[self.words].match(self.text, position)

    def past(self, pattern: Phrase, position: int = 0) -> int:
        return match.end() if (match := self.match(pattern, position)) else position

    def search(self, pattern: Phrase, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return pattern[self.words].search(self.text, max(0, start), end)

    def fills(self, pattern: Phrase, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return pattern[self.words].fullmatch(self.text, start, end)

    def before(self, pattern: Phrase, position: int, reach: int = 40) -> re.Match[str] | None:
        """A pattern that ends in \\Z, looked for right before a position."""
        return self.search(pattern, position - reach, position)

    def asks(self, template: str) -> bool:
        """Whether the prompt's question holds a phrase, such as "@not"."""
        return bool(self.words.find(template, question_in(self.prompt, self.words)))

    def lead(self, position: int) -> str:
        """The words of its sentence up to a position."""
        return self.text[max(self.sentence(position)[0], position - _MAX_LEAD) : position]

    def sentence(self, position: int) -> Span:
        """The one around this position. It ends before its full stop."""
        for start, end in self._sentences[-8:]:
            if start <= position <= end:
                return start, end
        self._sentences.append(span := (self._start(position), self._end(position)))
        return span

    def last_sentence(self) -> Span:
        return self.sentence(max(0, len(self.text.rstrip(".!?*\"')\n ")) - 1))

    def clauses(self, position: int) -> list[Span]:
        """Those of the sentence at this position, each with the conjunction that opens it."""
        start, end = self.sentence(position)
        breaks = [edge for each in _BREAK[self.words].finditer(self.text, start, end) for edge in each.span()]
        return list(zip([start, *breaks[1::2]], [*breaks[::2], end], strict=True))

    def clause(self, position: int) -> Span:
        return max(span for span in self.clauses(position) if span[0] <= position)

    def _start(self, position: int) -> int:
        earliest = max(0, position - _MAX_SENTENCE)
        while stop := _LAST_STOP.match(self.text, earliest, position):
            position = stop.start("stop")
            if not self._abbreviates(position):
                return stop.end()
        return earliest

    def _end(self, position: int) -> int:
        latest = position + _MAX_SENTENCE
        while stop := _STOP.search(self.text, position, latest):
            if not self._abbreviates(stop.start()):
                return stop.start()
            position = stop.end()
        return min(len(self.text), latest)

    def _abbreviates(self, stop: int) -> bool:
        if self.text[stop] != ".":
            return False
        earlier, _, word = self.text[max(0, stop - 10) : stop].rpartition(" ")
        is_unit = earlier[-1:].isdigit() and word.islower() and len(word) == 2  # 5 ms.
        return word.lower() in self.words.under("abbreviation") and not is_unit


def reply_in(answer: str, prompt: str, languages: Languages, verbatim: bool = False) -> Reply:
    """Without a next question that the model invents. `verbatim` keeps LaTeX's spaces."""
    whole = normalised(answer) if verbatim else without_latex_spacing(normalised(answer))
    words = languages.of(whole.text, prompt)
    end = end_of_turn(whole.text, prompt, words)
    return Reply(whole, prompt, words) if end is None else Reply(whole.part(0, end), prompt, words, True)


def is_whole(text: str, start: int, end: int, words: Vocabulary) -> bool:
    """Unlike the "art" of "cart", the "C" of "C++" and the "5" of "0.5"."""
    return bool(_STARTS_WORD[words].match(text, start) and _ENDS_WORD[words].match(text, end))


@lru_cache(maxsize=1 << 15)
def question_in(prompt: str, words: Vocabulary) -> str:
    """The last sentence with a question mark, a first line up to a colon, or else the last sentence."""
    text = Reply(Rewritten(spaced(prompt).rstrip()), "", words)
    mark = text.text.rfind("?") if "?" in text.text else text.text.find(":\n", 0, text.text.find("\n") + 1)
    return text.text[text.sentence(mark)[0] : mark] if mark > 0 else text.text[text.last_sentence()[0] :]


def end_of_turn(text: str, prompt: str, words: Vocabulary) -> int | None:
    """A question that comes after the answer ends the turn. One that is restated before it does not."""
    for start, end, is_sure in sorted(_signs(text, prompt, words)):
        above = text[:start].rstrip()
        if _is_answered(above, words) or (is_sure and not _goes_on(text, end, above, prompt, words)):
            return len(above)
    return None


def _signs(text: str, prompt: str, words: Vocabulary) -> list[tuple[int, int, bool]]:
    """Where a question may begin, and whether it ends the turn even if no answer is marked before it."""
    found = [_INLINE_HEADING[words].search(text) if ":" in text else None]
    signs = []
    if "\n" in text:
        signs = [(*each.span(), True) for each in islice(_HEADING[words].finditer(text), _MAX_RESTATEMENTS)]
        # A base model goes on as its prompt began: "Passage:".
        if (label := _first_label(prompt, words)) and (at := text.find(f"\n{label}")) > 0:
            signs.append((at, at + len(label) + 1, prompt.rstrip().endswith(":")))
        found.append(_ROUND_UP[words].search(text))
        if (mark := text.find("?")) > 0:
            found.append(_NEW_QUESTION[words].search(text, max(0, mark - 720), mark + 1))
    return signs + [(*each.span(), False) for each in found if each]


def _is_answered(text: str, words: Vocabulary) -> bool:
    if len(text.split(maxsplit=2)) < 3:
        return bool(text) and not _INTRODUCES[words].search(text)
    ends = (each.end for each in markers(text, words) if each.form not in ("weak", "label"))
    return any(text[end:].strip("*: ") for end in ends)


def _goes_on(text: str, position: int, above: str, prompt: str, words: Vocabulary) -> bool:
    """Whether the heading that ends here is only introduced, or stands over the prompt's own words."""
    if _INTRODUCES[words].search(above[-_MAX_INTRODUCTION:]):
        return True
    line = folded(text[position : position + 200].lstrip("* \r\n").partition("\n")[0]).replace(" ", "")
    return len(line) > 8 and line[:50] in folded(prompt).replace(" ", "")


@lru_cache(maxsize=1 << 15)
def _first_label(prompt: str, words: Vocabulary) -> str:
    label = ":" in prompt and _PROMPT_LABEL[words].search(prompt, 0, 500)
    return label[0] if label else ""
