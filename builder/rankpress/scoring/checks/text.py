"""Equality with an expected text, and optional credit for containing it."""

import re
from functools import lru_cache

from rankpress.model.board import Test
from rankpress.model.messages import because, clip
from rankpress.model.schema import Share
from rankpress.scoring.checks.base import (
    Answer,
    Check,
    Checker,
    Context,
    Finding,
    RuleError,
    Stage,
    last_span,
)
from rankpress.scoring.final_answer.normalising import Rewritten, folded, folded_in_place, layers
from rankpress.scoring.final_answer.reply import Reply
from rankpress.scoring.final_answer.stance import affirmed
from rankpress.scoring.final_answer.vocabulary import built_in_languages

_BETWEEN_ITEMS = re.compile(r"(?:[\s,;.&*•'\"`()\[\]{}-]|\band\b)*")


class TextCheck(Check):
    reads_text_only = True

    stage = Stage.VALUE

    contained: Share = 0
    """The score of a longer answer that holds the expected text as whole words."""
    strict: bool = False
    """Compare exactly: case, spaces, punctuation and markup all count."""

    def admit(self, test: Test, language: str) -> None:
        _targets(test.expected, self.strict)

    def prepare(self, context: Context) -> Checker:
        return self._compare

    def _compare(self, answer: Answer, test: Test) -> Finding:
        text, strict, credit = answer.text, self.strict, self.contained
        if test.expected_all:
            return _all_items(text, test, strict)
        targets = _targets(test.expected, strict)
        for layer in (text,) if strict else layers(text):
            if (layer if strict else folded(layer)) in targets:
                span = last_span(layer, text) or (0, len(text))
                return Finding(1, because("text.right"), layer, True, "exact", span=span)
        searched = Rewritten(text) if strict else folded_in_place(text)
        for target, written in targets.items():
            if target not in searched.text:
                continue
            if place := affirmed(Reply(searched, "", built_in_languages().of(text)), target):
                reason = because("text.contained" if credit else "text.contained_refused", expected=written)
                shown = written if credit else text
                return Finding(credit, reason, shown, False, "contained" if credit else None, span=place)
        return _wrong(text, test)


def _wrong(text: str, test: Test) -> Finding:
    return Finding(0, because("text.wrong", found=clip(text, 80), expected=" | ".join(test.expected)), text)


def _all_items(text: str, test: Test, strict: bool) -> Finding:
    rest, *items = (each if strict else folded(each) for each in (text, *test.expected_all))
    missing = 0
    for item in sorted(items, key=len, reverse=True):
        rest, found = re.subn(rf"(?<!\w)(?<!-(?=\d)){re.escape(item)}(?!\w|\.\d)", " ", rest, count=1)
        missing += not found
    if missing or not _BETWEEN_ITEMS.fullmatch(rest):
        return _wrong(text, test)
    return Finding(1, because("text.right"), text, True, "exact")


@lru_cache(maxsize=1 << 16)
def _targets(expected: tuple[str, ...], strict: bool) -> dict[str, str]:
    """Each form to compare with, and the expected text that it comes from."""
    if not expected or not all(map(folded, expected)):
        raise RuleError("the text check needs an expected text that is not empty.", "Add it under expected.")
    if strict:
        # Cleaning strips the answer, so white space at the ends could never match.
        return {written.strip(): written for written in expected}
    # Markup in an expected text is meant: __init__ is not init.
    return {folded(layer): written for written in expected for layer in layers(written, markup=False)}
