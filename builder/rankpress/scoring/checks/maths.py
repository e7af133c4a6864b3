"""The final answer equals the reference as mathematics, in LaTeX or in plain text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from rankpress.model.board import Test
from rankpress.model.messages import because, clip
from rankpress.scoring.algebra.equivalence import Comparison
from rankpress.scoring.algebra.lexer import with_decimal_points
from rankpress.scoring.algebra.locating import MAX_PROSE, joined_boxes, pieces, stated_answer
from rankpress.scoring.algebra.parsing import Formula, is_plain_number, parse
from rankpress.scoring.algebra.scalars import Tolerance
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding, RuleError
from rankpress.scoring.checks.number import NumberCheck
from rankpress.scoring.final_answer.normalising import plain, spaced, unspaced
from rankpress.scoring.final_answer.reply import Reply, reply_in
from rankpress.scoring.final_answer.units import with_fractions
from rankpress.scoring.final_answer.vocabulary import Languages
from rankpress.scoring.limits import PastLimitError

_DELIMITER = re.compile(r"(?<!\\)(?:\$|\\[()\[\]])")
_TO_WORK_OUT = ("sum", "product", "power", "call", "negative")


class MathCheck(NumberCheck):
    """Has the options of `number`. A tolerance applies to each value in a formula."""

    uses = (*NumberCheck.uses, "mpmath", "sympy")

    def admit(self, test: Test, language: str) -> None:
        _references(test)

    def prepare(self, context: Context) -> Checker:
        comma = self.decimal_separator(context.language) == ","
        return _Grader(Comparison(Tolerance(*self._tolerances)), self.languages(context), comma)


@dataclass(frozen=True)
class _Grader:
    comparison: Comparison
    languages: Languages
    decimal_comma: bool

    def __call__(self, answer: Answer, test: Test) -> Finding:
        references = _references(test)
        kinds = {tree.kind for reference in references for tree in reference.readings[:1]}
        reply = reply_in(answer.text, test.prompt, self.languages, verbatim=True)
        if kinds == {"product"} and all(map(is_plain_number, references[0].readings[:1])):
            reply = with_fractions(reply)
        texts, span, bare = stated_answer(reply, in_words=kinds == {"text"})
        if not texts:
            return Finding(0, because("math.none"), bare=False)
        candidates = list(reversed(texts))
        if kinds & {"list", "set"} and (boxes := joined_boxes(reply.text, texts[0])):
            candidates.append(boxes)
        found = self._graded(reply, candidates, references, answer, test)
        return found._replace(bare=bare and not reply.is_cut, span=reply.place(*span))

    def _graded(
        self, reply: Reply, candidates: list[str], references: list[Formula], answer: Answer, test: Test
    ) -> Finding:
        expected = " | ".join(test.expected)
        shown = _shown(candidates[0])
        try:
            for text in candidates:
                for found in self._formulas(text, answer.json_number, reply.words.decimal_comma):
                    if (reference := self._equal(found, references)) is None:
                        continue
                    shown = _shown(text)
                    if found.spelling == reference.spelling:
                        return Finding(1, because("math.right", found=shown), shown, match="exact")
                    if _repeats_task(found, reference, test.prompt):
                        return Finding(0, because("math.restated", found=shown), shown)
                    reason = because("math.equal", found=shown, expected=expected)
                    return Finding(1, reason, shown, match="exact")
        except PastLimitError as error:
            return Finding(0, error.reason, shown)
        if parse(candidates[0]).readings:
            return Finding(0, because("math.wrong", found=shown, expected=expected), shown)
        return Finding(0, because("math.unreadable", found=clip(shown, 80), expected=expected), shown)

    def _formulas(self, text: str, json_number: bool, foreign_comma: bool) -> Iterator[Formula]:
        if self.decimal_comma and not json_number:
            yield parse(with_decimal_points(text, thousands=True))
            if "," in text:  # 3,5 may also be two solutions
                yield parse(text.replace(",", ", "))
            return
        yield parse(text)
        if foreign_comma and "," in text:
            yield parse(with_decimal_points(text, thousands=False))

    def _equal(self, found: Formula, references: list[Formula]) -> Formula | None:
        for reference in references:
            pairs = ((tree, wanted) for tree in found.readings for wanted in reference.readings)
            if found.spelling == reference.spelling or any(self.comparison.same(*pair) for pair in pairs):
                return reference
        return None


def _references(test: Test) -> list[Formula]:
    references = []
    for written in test.expected or ("",):
        try:
            reference = parse(plain(written))
        except PastLimitError as error:
            what = f"expected is “{clip(written, 60)}”. {error.reason.worded()}"
            raise RuleError(what, "Give the final answer alone, without the working.") from None
        if not reference.spelling:
            fix = r"Add expected, such as \frac{\pi}{4}."
            raise RuleError("the math check needs an expected value.", fix)
        references.append(reference)
    return references


def _repeats_task(found: Formula, reference: Formula, prompt: str) -> bool:
    """After "Simplify 2x + 3x", that sum equals the reference, but it is no answer."""
    tree = found.readings[0]
    reordered = sorted(found.spelling.split()) == sorted(reference.spelling.split())
    if reordered or tree.kind not in _TO_WORK_OUT or tree in reference.readings or is_plain_number(tree):
        return False
    for piece in pieces(spaced(prompt[-MAX_PROSE:])):
        with suppress(PastLimitError):
            if tree in parse(piece.text).readings:
                return True
    return False


def _shown(text: str) -> str:
    return unspaced(" ".join(_DELIMITER.sub("", text).split()))
