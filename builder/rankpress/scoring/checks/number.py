"""The model's final number, compared in exact arithmetic."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from typing import Annotated

from pydantic import AfterValidator, Field

from rankpress.model.board import Test
from rankpress.model.messages import Message, because, clip
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding, RuleError
from rankpress.scoring.checks.worded import WordedCheck
from rankpress.scoring.final_answer.final import final_answer
from rankpress.scoring.final_answer.languages.detection import built_in_languages
from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary
from rankpress.scoring.final_answer.normalising import spaced, unspaced, without_latex_spacing
from rankpress.scoring.final_answer.numbers.amounts import Amount, amount_in
from rankpress.scoring.final_answer.numbers.characters import counts_in_digits
from rankpress.scoring.final_answer.numbers.numerals import MAX_DIGITS
from rankpress.scoring.final_answer.numbers.quantities import NumberReader
from rankpress.scoring.final_answer.numbers.units import PERCENT, converted, unit_in, with_parts_added
from rankpress.scoring.final_answer.readings import Reading

_DEPENDS_ON_LANGUAGE = re.compile(r"[.,](?:(?<=,)\d|\d{3})")
_LIKE_THOUSANDS = re.compile(r"(?<![\d.])-?[1-9]\d{0,2}\.\d{3}(?![\d.]\d|\d|[eE][-+\d])")


@cache
def _decimal_separator(locale: str) -> str | None:
    """None for a locale that Babel does not know."""
    from babel import Locale, UnknownLocaleError

    try:
        symbols = Locale.parse(locale.replace("-", "_")).number_symbols
    except (ValueError, UnknownLocaleError):
        return None
    return "," if symbols["latn"]["decimal"] == "," else "."


def _known(locale: str) -> str:
    if not _decimal_separator(locale):
        raise ValueError(f"{locale} is not a known locale.\nWrite one such as en, de or de_CH.")
    return locale


class NumberCheck(WordedCheck):
    reads_text_only = True

    locale: Annotated[str, AfterValidator(_known)] | None = None
    """How the answers write numbers, such as en or de. Default: the board's language."""
    tolerance: Annotated[float, Field(ge=0)] = 0
    """The greatest difference from the expected number that still counts."""
    relative_tolerance: Annotated[float, Field(ge=0)] = 0
    """The same as a share of the expected number. The wider of the two applies."""

    def libraries(self) -> tuple[str, ...]:
        return "babel", "pint"

    def reads_language(self) -> bool:
        return self.locale is None

    def admit(self, test: Test, language: str) -> None:
        # The owner writes in the board's language, whatever the locale of the answers.
        if _decimal_separator(language) == ",":
            for written in test.expected:
                _refuse_ambiguous(written)
        _targets(test.expected)

    def prepare(self, context: Context) -> Checker:
        languages, point = self.languages(context), self.decimal_separator(context.language)

        def check(answer: Answer, test: Test) -> Finding:
            text = without_latex_spacing(spaced(answer.text))
            reader = self.reader(answer, test, languages.of(text, test.prompt), point)
            text = counts_in_digits(text, reader.words, reader.prompt)
            return self.compare(text, reader, _targets(test.expected))

        return check

    def decimal_separator(self, language: str) -> str:
        if not (point := _decimal_separator(self.locale or language)):
            raise RuleError(
                f"how the language {language} writes numbers is not known.",
                "Correct language in board.yml, or give the check a locale such as en.",
            )
        return point

    def reader(self, answer: Answer, test: Test, words: Vocabulary, point: str) -> NumberReader:
        if answer.json_number:
            return NumberReader(words, test.prompt, ".")
        # With a French reply or prompt on an English board, 3,5 is a number, and 1.250 may be either of two.
        if not words.decimal_comma and _DEPENDS_ON_LANGUAGE.search(answer.text):
            has_comma = built_in_languages().of_prompt(test.prompt).decimal_comma
        else:
            has_comma = words.decimal_comma
        is_foreign = has_comma and point == "." and self.locale is None
        return NumberReader(words, counts_in_digits(test.prompt, words), ".," if is_foreign else point)

    def compare(self, text: str, reader: NumberReader, targets: Sequence[Amount]) -> Finding:
        if targets[0].unit:
            text = with_parts_added(text, reader.words)
        found, bare = final_answer(text, reader)
        if found is None:
            return Finding(0, because("number.none"), bare=False)
        # A unit belongs to the answer where the reference has one.
        bare = bare or (bool(targets[0].unit) and amount_in(text) is not None)
        return self.finding(found, bare, reader, targets)

    def finding(self, found: Reading, bare: bool, reader: NumberReader, targets: Sequence[Amount]) -> Finding:
        shown = unspaced(found.shown)
        if not isinstance(found.value, int | Fraction):
            return Finding(0, _fault(found, shown), shown, bare)
        values: tuple[int | Fraction, ...] = (
            (found.value,) if found.other_value is None else (found.value, found.other_value)
        )
        unit, is_close = "", False
        for target in targets:
            comparable = values
            if target.unit:
                unit = unit_in(found.following, reader.words)
                comparable = tuple(each for value in values for each in converted(value, unit, target.unit))
            if target.value in comparable:
                shown = _with_unit(shown, unit)
                return Finding(1, because("number.right", found=shown), shown, bare, "exact")
            if self.tolerance or self.relative_tolerance:
                is_close = is_close or any(self._is_close(value, target.value) for value in comparable)
        shown, expected = _with_unit(shown, unit), " | ".join([target.written for target in targets])
        if is_close:
            reason = because("number.within_tolerance", found=shown, expected=expected)
            return Finding(1, reason, shown, bare, "exact")
        has_comma = reader.points == "," and ("," in shown or "." in shown)
        wrong = "number.wrong_decimal_comma" if has_comma else "choice.wrong"
        return Finding(0, because(wrong, found=shown, expected=expected), shown, bare)

    def _is_close(self, value: int | Fraction, target: int | Fraction) -> bool:
        absolute, relative = self._tolerances
        return abs(Fraction(value) - target) <= max(absolute, abs(relative * target))

    @cached_property
    def _tolerances(self) -> tuple[Fraction, Fraction]:
        """Through the shortest text of the float, so that 0.01 is one hundredth exactly."""
        return Fraction(repr(self.tolerance)), Fraction(repr(self.relative_tolerance))


@lru_cache(maxsize=1 << 16)
def _targets(expected: tuple[str, ...]) -> tuple[Amount, ...]:
    if not expected:
        raise RuleError("the number check needs an expected value.", "Add expected, such as 42 or 0.5.")
    return tuple(map(_target, expected))


def _target(written: str) -> Amount:
    if (amount := amount_in(written)) is None:
        raise RuleError(
            f"expected is “{clip(written, 60)}”, which the number check cannot read.",
            "Write one number such as 1250.5 or 5 km: with a decimal point, without thousands separators.",
        )
    return amount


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


def _with_unit(shown: str, unit: str) -> str:
    return f"{shown} {unit}".replace(f" {PERCENT}", "%") if unit else shown


def _fault(found: Reading, shown: str) -> Message:
    if found.fault == "several":
        return because("number.several", found=shown)
    if found.fault == "negated":
        return because("choice.only_denied", found=shown)
    if found.fault == "mentioned":
        return because("answer.echoed", found=shown)
    if found.fault == "too_large":
        return because("number.too_long", limit=MAX_DIGITS)
    return because("number.unreadable", found=shown)
