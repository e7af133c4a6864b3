"""How much of its wording an answer shares with a reference: token F1, chrF or ROUGE-L."""

import string
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

import regex

from rankpress.model.board import Test
from rankpress.model.messages import because
from rankpress.scoring.checks.base import Answer, Check, Checker, Context, Finding, RuleError, Stage
from rankpress.scoring.limits import MAX_OVERLAP_CHARS, PastLimitError

# In scripts that are written without spaces, each character counts as a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+", regex.V1)
_CHUNK = regex.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_PUNCTUATION = regex.compile(rf"[\p{{P}}{regex.escape(string.punctuation, special_only=False)}]")
_ARTICLES = ("a", "an", "the")


class OverlapCheck(Check):
    reads_text_only = True

    stage = Stage.VALUE
    heavy = True

    metric: Literal["f1", "chrf", "rouge-l"] = "f1"
    """f1: shared words, as in SQuAD. chrf: shared character n-grams. rouge-l: shared words in order."""

    def libraries(self) -> tuple[str, ...]:
        return ("sacrebleu",) if self.metric == "chrf" else ("regex",)

    def admit(self, test: Test, language: str) -> None:
        if test.expected_all:
            raise RuleError("the overlap check cannot score expected_all.", "Use the rule answer.")
        if not test.expected or not all(map(str.strip, test.expected)):
            raise RuleError(
                "the overlap check needs a reference that is not empty.", "Add it under expected."
            )

    def prepare(self, context: Context) -> Checker:
        name, measure = _METRICS[self.metric]

        def check(answer: Answer, test: Test) -> Finding:
            if len(answer.text) > MAX_OVERLAP_CHARS:
                raise PastLimitError(because("limit.answer_length", limit=MAX_OVERLAP_CHARS))
            # Rounded, so that the last bit of a float cannot keep a perfect answer from 1.
            score = round(max(measure(answer.text, reference) for reference in test.expected), 12)
            reason = because("overlap.score", metric=name, percent=f"{100 * score:.1f}")
            return Finding(score, reason, match="exact" if score == 1 else "partial")

        return check


def _f1(answer: str, reference: str) -> float:
    """Rajpurkar et al. (2016). Unlike their script, this also drops punctuation that is not ASCII."""
    got, wanted = _bag_of_words(answer), _bag_of_words(reference)
    if not wanted:  # such as "A" or "+"
        return float(_folded(answer).strip(" .") == _folded(reference).strip(" ."))
    return 2 * (got & wanted).total() / (got.total() + wanted.total())


def _bag_of_words(text: str) -> Counter[str]:
    return Counter(
        word for word in _CHUNK.findall(_PUNCTUATION.sub("", _folded(text))) if word not in _ARTICLES
    )


def _rouge_l(answer: str, reference: str) -> float:
    """Lin (2004), as rouge-score's rougeL without stemming. Unlike that, it reads every script."""
    got, wanted = (_WORD.findall(_folded(text)) for text in (answer, reference))
    return 2 * _common_length(got, wanted) / (len(got) + len(wanted)) if wanted else _f1(answer, reference)


def _common_length(got: Sequence[str], wanted: Sequence[str]) -> int:
    """Of the longest common subsequence, with a row of the table in one integer (Hyyrö 2004)."""
    places: dict[str, int] = {}
    for position, word in enumerate(wanted):
        places[word] = places.get(word, 0) | 1 << position
    row = every = (1 << len(wanted)) - 1
    for word in got:
        matched = row & places.get(word, 0)
        row = ((row + matched) | (row - matched)) & every
    return len(wanted) - row.bit_count()


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()


@cache
def _sacrebleu_chrf() -> Any:
    from sacrebleu.metrics.chrf import CHRF

    return CHRF()


def _chrf(answer: str, reference: str) -> float:
    return float(_sacrebleu_chrf().sentence_score(answer, [reference]).score) / 100


_METRICS = {"f1": ("F1", _f1), "chrf": ("chrF", _chrf), "rouge-l": ("ROUGE-L", _rouge_l)}
