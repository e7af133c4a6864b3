"""The model's final number, compared in exact arithmetic."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field

from rankpress.model.board import Test
from rankpress.model.messages import because, clip
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding, RuleError
from rankpress.scoring.checks.worded import WordedCheck, right, wrong
from rankpress.scoring.final_answer.choosing import Candidate, final_answer
from rankpress.scoring.final_answer.normalising import Rewritten, unspaced
from rankpress.scoring.final_answer.numbers import Numbers
from rankpress.scoring.final_answer.numerals import MAX_DIGITS, Number, with_characters_as_digits
from rankpress.scoring.final_answer.references import Amount, amount_in
from rankpress.scoring.final_answer.reply import Reply, reply_in
from rankpress.scoring.final_answer.units import PERCENT, converted, unit_in, with_fractions, with_parts_added
from rankpress.scoring.final_answer.vocabulary import ENGLISH, built_in_languages, phrase

_MAX_UNIT = 50
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,15}")
_LIST_COMMA = phrase(r"(?<=\d),(?=-?\d)(?!\d{3}\b)")
_DEPENDS_ON_LANGUAGE = re.compile(r"[.,](?:(?<=,)\d|\d{3})")
# Models write 3.5 and 70,000 in any language, and hardly ever end three decimals with a zero.
_AS_IN_ENGLISH = re.compile(r"\d\.\d\d?(?!\.?\d)|[1-9]\d{0,2},\d\d0(?!\d)")
_LIKE_THOUSANDS = re.compile(r"(?<![\d.])-?[1-9]\d{0,2}\.\d{3}(?![\d.]\d|\d|[eE][-+\d])")


@cache
def decimal_separator(locale: str) -> str | None:
    """None for a locale that Babel does not know."""
    from babel import Locale, UnknownLocaleError

    try:
        symbols = Locale.parse(locale.replace("-", "_")).number_symbols
    except (ValueError, UnknownLocaleError):
        return None
    return "," if symbols["latn"]["decimal"] == "," else "."


def _known(locale: str) -> str:
    if not decimal_separator(locale):
        raise ValueError(f"{locale} is not a known locale.\nWrite one such as en, de or de_CH.")
    return locale


class NumberCheck(WordedCheck):
    reads_text_only = True
    uses: ClassVar[tuple[str, ...]] = ("babel", "pint")

    locale: Annotated[str, AfterValidator(_known)] | None = None
    """How the answers write numbers, such as en or de. Default: the board's language."""
    tolerance: Annotated[float, Field(ge=0)] = 0
    """The greatest difference from the expected number that still counts."""
    relative_tolerance: Annotated[float, Field(ge=0)] = 0
    """The same as a share of the expected number. The wider of the two applies."""

    def reads_language(self) -> bool:
        return self.locale is None

    def admit(self, test: Test, language: str) -> None:
        # The owner writes in the board's language, whatever the locale of the answers.
        if decimal_separator(language) == ",":
            for written in test.expected_all or test.expected:
                _refuse_ambiguous(written)
        _targets(test.expected_all or test.expected)

    def prepare(self, context: Context) -> Checker:
        languages, point = self.languages(context), self.decimal_separator(context.language)

        def check(answer: Answer, test: Test) -> Finding:
            targets = _targets(test.expected_all or test.expected)
            if _WHOLE_NUMBER.fullmatch(text := answer.text):  # the same in every language: nothing to read
                reply, found = Reply(Rewritten(text), "", ENGLISH), Candidate(int(text), 0, len(text), text)
                return self.finding(reply, found, True, Numbers(point, bool(test.expected_all)), targets)
            reply = reply_in(text, test.prompt, languages)
            return self.compare(*self.prepared(reply, answer, test, point, targets), targets)

        return check

    def decimal_separator(self, language: str) -> str:
        if not (point := decimal_separator(self.locale or language)):
            raise RuleError(
                f"how the language {language} writes numbers is not known.",
                "Correct language in board.yml, or give the check a locale such as en.",
            )
        return point

    def prepared(
        self, reply: Reply, answer: Answer, test: Test, point: str, targets: Sequence[Amount]
    ) -> tuple[Reply, Numbers]:
        """The reply with each amount as one number, and the kind that reads its decimal separator."""
        if not reply.text.isascii():
            reply = with_characters_as_digits(reply)
        if test.expected_all and point == ".":
            reply = reply.sub(_LIST_COMMA, lambda _: ", ")
        if targets[0].unit:
            reply = with_parts_added(reply)
        elif 0 < targets[0].value < 1:
            reply = with_fractions(reply)
        # With a French reply or prompt on an English board, 3,5 is a number, and 1.250 is 1250.
        if point == "." and self.locale is None:
            words = reply.words
            if not words.decimal_comma and _DEPENDS_ON_LANGUAGE.search(reply.text):
                words = built_in_languages().of_prompt(test.prompt)
            if words.decimal_comma:
                point = ".," if _AS_IN_ENGLISH.search(f"{test.prompt} {reply.text}") else ",."
        return reply, Numbers("." if answer.json_number else point, bool(test.expected_all))

    def compare(self, reply: Reply, kind: Numbers, targets: Sequence[Amount]) -> Finding:
        found, bare = final_answer(reply, kind)
        if found is None:
            return Finding(0, because("number.none"), bare=False)
        # A unit belongs to the answer where the reference has one.
        has_unit = bool(targets[0].unit) and not reply.is_cut and amount_in(reply.text) is not None
        return self.finding(reply, found, bare or has_unit, kind, targets)

    def finding(
        self, reply: Reply, found: Candidate, bare: bool, kind: Numbers, targets: Sequence[Amount]
    ) -> Finding:
        found = _as_shown(reply, found, targets[0])
        if found.fault == "too_large":
            return wrong(reply, found, bare, "number.too_long", limit=MAX_DIGITS)
        if found.fault:
            reason = "number.several" if found.fault == "several" else "number.unreadable"
            return wrong(reply, found, bare, reason)
        gaps = [[self._gap(reply, each, target) for target in targets] for each in found.members or (found,)]
        if kind.multiple:  # each number is near a target, and each target near a number
            is_right = all(any(gap is not None for gap in row) for row in (*gaps, *zip(*gaps, strict=True)))
            gaps = [[0 if is_right else None]]
        if 0 in gaps[0]:
            return right(reply, found, bare, "number.right")
        expected = (", " if kind.multiple else " | ").join([target.written for target in targets])
        if any(gaps[0]):
            return right(reply, found, bare, "number.within_tolerance", expected=expected)
        has_comma = kind.points == "," and ("," in found.shown or "." in found.shown)
        reason = "number.wrong_decimal_comma" if has_comma else "choice.wrong"
        return wrong(reply, found, bare, reason, expected=expected)

    def _gap(self, reply: Reply, found: Candidate, target: Amount) -> Number | None:
        """How far the number is from the target. None if that is too far."""
        values: Sequence[Number] = (found.value,) if isinstance(found.value, Number) else ()
        if values and target.unit:
            values = converted(values[0], _unit_after(reply, found), target.unit)
        elif values and _is_percentage(reply, found, target):
            values = (Fraction(values[0], 100),)
        if target.value in values:
            return 0
        if not (values and (self.tolerance or self.relative_tolerance)):
            return None
        absolute, relative = self._tolerances
        gap = min(abs(Fraction(value) - target.value) for value in values)
        return gap if gap <= max(absolute, abs(relative * target.value)) else None

    @cached_property
    def _tolerances(self) -> tuple[Fraction, Fraction]:
        """Through the shortest text of the float, so that 0.01 is one hundredth exactly."""
        return Fraction(repr(self.tolerance)), Fraction(repr(self.relative_tolerance))


@lru_cache(maxsize=1 << 16)
def _targets(expected: tuple[str, ...]) -> tuple[Amount, ...]:
    if not expected:
        raise RuleError("the number check needs an expected value.", "Add expected, such as 42 or 0.5.")
    amounts = [amount_in(written) for written in expected]
    if None in amounts:
        raise RuleError(
            f"expected is “{clip(expected[amounts.index(None)], 60)}”, which the number check cannot read.",
            "Write one number such as 1250.5 or 5 km: with a decimal point, without thousands separators.",
        )
    return tuple(filter(None, amounts))


def _refuse_ambiguous(written: str) -> None:
    if "," in written:
        raise RuleError(
            f"expected is “{clip(written, 60)}”, but it takes a decimal point in every language.",
            "Write it with a decimal point and without thousands separators, such as 1250.5.",
        )
    if match := _LIKE_THOUSANDS.search(written):
        number = match[0]
        decimal = number.rstrip("0").rstrip(".") if number.endswith("0") else f"{number}0"
        raise RuleError(
            f"expected is {number}, which is ambiguous in the board's language.",
            f"Write {number.replace('.', '')} if the point separates thousands, or else {decimal}.",
        )


def _as_shown(reply: Reply, found: Candidate, target: Amount) -> Candidate:
    """With its unit, where that counts."""
    shown = unspaced(found.shown)
    if not (found.fault or found.members) and (target.unit or _is_percentage(reply, found, target)):
        shown = f"{shown} {_unit_after(reply, found)}".rstrip().replace(f" {PERCENT}", "%")
    return found if shown == found.shown else found._replace(shown=shown)


def _is_percentage(reply: Reply, found: Candidate, target: Amount) -> bool:
    """75% is 3/4. It is not taken for 0.75, which may itself be a number of per cent."""
    is_share = "/" in target.written and not target.unit
    return is_share and found.value != target.value and _unit_after(reply, found).startswith(PERCENT)


def _unit_after(reply: Reply, found: Candidate) -> str:
    return unit_in(reply.text[found.end : found.end + _MAX_UNIT], reply.words)
