"""The check that takes the kind of answer from each test's reference."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from rankpress.model.board import Classes, Test
from rankpress.model.messages import Message, because, clip
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding, RuleError
from rankpress.scoring.checks.choice import ChoiceCheck, compare_options
from rankpress.scoring.checks.maths import MathCheck
from rankpress.scoring.checks.number import NumberCheck
from rankpress.scoring.final_answer.asserting import asserted, looks_unasserted
from rankpress.scoring.final_answer.final import MAX_PROSE, marked
from rankpress.scoring.final_answer.kinds import Kind, Reference, references_of
from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary
from rankpress.scoring.final_answer.marked import own_text, stated_phrase, statement
from rankpress.scoring.final_answer.normalising import spaced, unspaced, without_latex_spacing
from rankpress.scoring.final_answer.numbers.amounts import amount_in
from rankpress.scoring.final_answer.numbers.characters import counts_in_digits
from rankpress.scoring.final_answer.numbers.conclusions import YEAR
from rankpress.scoring.final_answer.numbers.in_sentences import (
    first_numbers,
    is_recalled,
    stressed_number,
    years,
)
from rankpress.scoring.final_answer.options.letters import LetterReader
from rankpress.scoring.final_answer.options.numbered import (
    NumberedReader,
    ends_with_result,
    numbered_options,
    with_letters,
)
from rankpress.scoring.final_answer.options.yes_no import yes_no_reader
from rankpress.scoring.final_answer.texts.affirming import is_all, verdict
from rankpress.scoring.final_answer.texts.sequences import items, listed_last, literal_given

# Of a formula. A plain 6 * 7 is a calculation that was left unfinished.
_NOTATION = re.compile(r"[\\^√²³]|sqrt")
_SIGNS = re.compile(r"[=|!]")
_SENTENCE = re.compile(r"\\text\{[^{}]+\}")
_STANCES = {"negated": "choice.only_denied", "hedged": "answer.hedged", "echoed": "answer.echoed"}


class AnswerCheck(NumberCheck):
    """Has the options of `number`, which apply to references that are numbers or formulas."""

    classes: Classes | None = None
    """The answer is one of these. Default: the board's classes."""

    def with_classes(self, classes: tuple[str, ...]) -> Self:
        return self.model_copy(update={"classes": classes}) if self.classes is None else self

    def libraries(self) -> tuple[str, ...]:
        return *super().libraries(), *self._math.libraries()

    def admit(self, test: Test, language: str) -> None:
        if not any(map(str.strip, test.expected)):
            raise RuleError("the answer check needs an expected value.", "Add it under expected.")
        if self.classes:
            self._choice.admit(test, language)

    def prepare(self, context: Context) -> Checker:
        if self.classes:
            return self._choice.prepare(context)
        languages, point = self.languages(context), self.decimal_separator(context.language)
        math = self._math.prepare(context)
        known: dict[tuple[tuple[str, ...], str], dict[Kind, list[Reference]]] = {}

        def check(answer: Answer, test: Test) -> Finding:
            if (by_kind := known.get((test.expected, test.prompt))) is None:
                self.admit(test, context.language)
                words = languages.of(" ".join(test.expected), test.prompt)
                by_kind = known[test.expected, test.prompt] = references_of(
                    test.expected, test.prompt, point, words
                )
            text = spaced(answer.text)
            return _best(
                _Reply(self, math, point, answer, test, text, languages.of(text, test.prompt)), by_kind
            )

        return check

    @cached_property
    def _math(self) -> MathCheck:
        return MathCheck.model_validate(self.model_dump(exclude={"classes"}) | {"type": "math"})

    @cached_property
    def _choice(self) -> ChoiceCheck:
        return ChoiceCheck(type="choice", classes=self.classes, words=self.words)


@dataclass
class _Reply:
    """One reply, with what is needed to read it as any kind of answer."""

    check: AnswerCheck
    math: Checker
    point: str
    answer: Answer
    test: Test
    text: str  # spaced
    words: Vocabulary

    @cached_property
    def own(self) -> str:
        return own_text(self.text, self.test.prompt, self.words)

    @cached_property
    def said(self) -> str:
        said = asserted(self.own, self.test.prompt, self.words)
        if said != self.own and any(looks_unasserted(each, self.words) for each in self.test.expected):
            return self.own
        return said

    @cached_property
    def stated(self) -> str | None:
        return statement(self.said, self.words)


def _best(reply: _Reply, by_kind: dict[Kind, list[Reference]]) -> Finding:
    """The first kind that finds the reply right, or else what the first kind says."""
    first = None
    for kind, references in by_kind.items():
        found = _COMPARISONS[kind](reply, references)
        shown = "choice" if kind == "numbered" else kind
        found = found._replace(reason=Message(found.reason.id, {**found.reason.args, "kind": shown}))
        if found.score:
            return found
        if kind != "numbered" or found.extracted:
            first = first or found
        # A reply that picks an option has answered, whatever else its text mentions.
        if shown == "choice" and found.extracted and len(reply.test.expected) == 1:
            break
    return first or found


def _choice(reply: _Reply, references: Sequence[Reference]) -> Finding:
    reader = LetterReader(reply.words, reply.test.prompt, references[0].kind == "choices")
    return compare_options(reply.text, reader, [reference.options for reference in references])


def _numbered(reply: _Reply, references: Sequence[Reference]) -> Finding:
    options = numbered_options(reply.test.prompt)
    if not options or ends_with_result(text := with_letters(reply.text, options, reply.words), options):
        return Finding(0, because("choice.none"))
    reader = NumberedReader(reply.words, options.prompt, False, options)
    return compare_options(text, reader, [reference.options for reference in references])


def _yes_no(reply: _Reply, references: Sequence[Reference]) -> Finding:
    reader = yes_no_reader(reply.words, reply.test.prompt)
    found = compare_options(reply.text, reader, [reference.options for reference in references])
    if found.score:
        return found._replace(reason=because("answer.right", found=found.extracted))
    return found if found.extracted else found._replace(reason=because("answer.no_yes_or_no"))


def _number(reply: _Reply, references: Sequence[Reference]) -> Finding:
    check = reply.check
    reader = check.reader(reply.answer, reply.test, reply.words, reply.point)
    text = counts_in_digits(without_latex_spacing(reply.text), reply.words, reader.prompt)
    amounts = [reference.amount for reference in references if reference.amount]
    found = check.compare(text, reader, amounts)
    if found.bare:
        return found
    if "\\boxed" in text and _is_formula(reply.stated):
        return _formula(reply, references)
    # 2^5 is no number, but it is 32.
    if found.reason.id in ("number.unreadable", "number.several") and _NOTATION.search(text):
        as_formula = _formula(reply, references)
        return as_formula if as_formula.score else found
    if (found.score and "**" not in text) or not is_recalled(text, reader):
        return found
    text = asserted(text, reader.prompt, reader.words)
    if marked(text, reader):
        return found
    is_year = any(YEAR.fullmatch(amount.written) for amount in amounts)
    if stressed := stressed_number(text, reader, is_year):
        return check.finding(stressed, False, reader, amounts)
    if found.score:
        return found
    if is_year:
        readings = list(years(text, reader))
    else:
        readings = list(first_numbers(text, reader)) if reader.prompt else []
    findings = [check.finding(reading, False, reader, amounts) for reading in readings]
    return max(findings, key=lambda finding: finding.score, default=found)


def _is_formula(stated: str | None) -> bool:
    if not stated or _SENTENCE.fullmatch(stated):
        return False
    return bool(_NOTATION.search(stated) or _SIGNS.search(stated)) and not amount_in(stated)


def _formula(reply: _Reply, references: Sequence[Reference]) -> Finding:
    expected = tuple(reference.written for reference in references)
    test = reply.test if expected == reply.test.expected else reply.test._replace(expected=expected)
    try:
        return reply.math(reply.answer, test)
    except RuleError:  # too large for a formula
        return _literal(reply, references)


def _literal(reply: _Reply, references: Sequence[Reference]) -> Finding:
    text = reply.answer.text if reply.stated is None else reply.stated
    for reference in references:
        if (given := literal_given(text, reference.written, reply.test.prompt, reply.words)) is not None:
            return Finding(
                1, because("answer.right", found=given), given, given == reply.answer.text, "exact"
            )
    return _wrong(text, reply)


def _list(reply: _Reply, references: Sequence[Reference]) -> Finding:
    given: list[str] = []
    for reference in references:
        wanted = items(reference.written)
        # A list with an item on each line goes on after the line that is marked.
        stated = reply.stated if reply.stated and len(items(reply.stated)) > 1 else None
        given = listed_last(stated or reply.said[-MAX_PROSE:], wanted, bool(stated), reply.words)
        if given == wanted:
            bare = len(reply.text) < 2 * len(reference.written) + 20 and items(reply.text) == wanted
            return Finding(1, because("answer.right", found=" ".join(given)), " ".join(given), bare, "exact")
    return _wrong(" ".join(given) or reply.text, reply)


def _text(reply: _Reply, references: Sequence[Reference]) -> Finding:
    text = stated_phrase(reply.said, reply.stated, reply.words) or reply.said[-MAX_PROSE:]
    names = [reference.written for reference in references]
    found = verdict(text, names, reply.test.prompt, reply.words)
    if not (found or reply.stated or reply.said == reply.own):  # the reason then quotes the whole reply
        text = reply.own[-MAX_PROSE:]
        mentioned = verdict(text, names, reply.test.prompt, reply.words)
        found = mentioned and mentioned._replace(stance="echoed")
    if not found:
        return _wrong(text, reply)
    shown = unspaced(text[slice(*found.span)])
    if found.stance != "affirmed":
        return Finding(
            0, because(_STANCES[found.stance], found=shown), unspaced(reply.stated or shown), False
        )
    reason = because("answer.affirmed", found=shown, expected=found.reference)
    return Finding(1, reason, shown, text == reply.text and is_all(text, found.span, reply.words), "exact")


def _wrong(given: str, reply: _Reply) -> Finding:
    """Whether a wrong answer is bare is known only if it is marked, or too long to be a name."""
    expected = " | ".join(reply.test.expected)
    if reply.stated or len(given.split(maxsplit=12)) <= 12:
        reason = because("text.wrong", found=clip(unspaced(given), 80), expected=expected)
        return Finding(0, reason, unspaced(given), False if reply.stated else None)
    return Finding(0, because("answer.missing", expected=expected), bare=False)


_COMPARISONS: dict[Kind, Callable[[_Reply, Sequence[Reference]], Finding]] = {
    "choice": _choice,
    "choices": _choice,
    "numbered": _numbered,
    "yes_no": _yes_no,
    "number": _number,
    "formula": _formula,
    "literal": _literal,
    "list": _list,
    "text": _text,
}
