"""The check that takes the kind of answer from each test's reference."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, Self

from rankpress.model.board import Classes, Test
from rankpress.model.messages import because, clip
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding, RuleError
from rankpress.scoring.checks.choice import ChoiceCheck, compare_options
from rankpress.scoring.checks.maths import MathCheck
from rankpress.scoring.checks.number import NumberCheck
from rankpress.scoring.checks.worded import right, wrong
from rankpress.scoring.final_answer.choosing import MAX_PROSE, Candidate, final_answer
from rankpress.scoring.final_answer.classes import YES_NO, alternatives
from rankpress.scoring.final_answer.conclusions import YEAR, is_recalled, recalled
from rankpress.scoring.final_answer.literals import items, listed_alone, listed_last, literal_given
from rankpress.scoring.final_answer.normalising import Rewritten, unspaced, untypeset
from rankpress.scoring.final_answer.numbers import Numbers
from rankpress.scoring.final_answer.options import listed_options, options_in
from rankpress.scoring.final_answer.references import ByKind, KindName, Reference, amount_in, references_of
from rankpress.scoring.final_answer.reply import Reply, reply_in
from rankpress.scoring.final_answer.statements import closing_statement, stated_phrase, statement
from rankpress.scoring.final_answer.texts import is_all, verdict
from rankpress.scoring.final_answer.vocabulary import ENGLISH

# Of a formula. A plain 6 * 7 is a calculation that was left unfinished.
_NOTATION = re.compile(r"[\\^√²³]|sqrt")
_SIGNS = re.compile(r"[=|!]")
_SENTENCE = re.compile(r"\\text\{[^{}]+\}")
_RESULT = re.compile(r"(?<![Oo]ption )(\d+)[*$}.\s]*\Z")
_PLAIN = Numbers(".")
_UNREAD = "number.unreadable", "number.several"


class AnswerCheck(NumberCheck):
    """Has the options of `number`, which apply to references that are numbers or formulas."""

    uses = MathCheck.uses

    classes: Classes | None = None
    """The answer is one of these. Default: the board's classes."""

    def with_classes(self, classes: tuple[str, ...]) -> Self:
        return self.model_copy(update={"classes": classes}) if self.classes is None else self

    def admit(self, test: Test, language: str) -> None:
        if not any(map(str.strip, test.expected)):
            raise RuleError("the answer check needs an expected value.", "Add it under expected.")
        if self.classes:
            self._choice.admit(test, language)

    def prepare(self, context: Context) -> Checker:
        if self.classes:
            return self._choice.prepare(context)
        math = MathCheck.model_validate(self.model_dump(exclude={"classes"}) | {"type": "math"})
        return _Grader(self, math.prepare(context), context)

    @cached_property
    def _choice(self) -> ChoiceCheck:
        return ChoiceCheck(type="choice", classes=self.classes, words=self.words)


class _Grader:
    def __init__(self, check: AnswerCheck, math: Checker, context: Context) -> None:
        self.check, self.math = check, math
        self.languages, self.point = check.languages(context), check.decimal_separator(context.language)
        self._references: dict[object, ByKind] = {}

    def __call__(self, answer: Answer, test: Test) -> Finding:
        if (by_kind := self._references.get(key := (test.expected, test.expected_all, test.prompt))) is None:
            self.check.admit(test, "")
            written = " ".join(test.expected)
            is_plain = written.isdecimal() and not self.check.words  # the same in every built-in language
            words = ENGLISH if is_plain else self.languages.of(written, test.prompt)
            by_kind = self._references[key] = references_of(test, self.point, words)
        if not (found := self._by_closing(answer.text, test, by_kind)):
            reply = reply_in(answer.text, test.prompt, self.languages)
            found = _best(_Case(self, answer, test, reply), by_kind)
        if found.score < 1 and answer.text in map(str.strip, test.expected):  # whatever it seems to say
            text = answer.text
            return Finding(1, because("answer.right", found=text), text, True, "exact", span=(0, len(text)))
        return found

    def _by_closing(self, text: str, test: Test, by_kind: ByKind) -> Finding | None:
        """Most replies end in one of a few sentences such as "The answer is 42", which decide alone."""
        if len(by_kind) > 1 or test.expected_all or not (found := closing_statement(text)):
            return None
        kind: KindName = "choice" if found.shown.isalpha() else "number"
        listed = listed_options(test.prompt) if kind == "choice" else {}
        if kind not in by_kind or (listed and found.shown not in listed):
            return None
        may_run_on = "\n" in text or ":" in text
        if may_run_on and reply_in(text, test.prompt, self.languages, verbatim=True).is_cut:
            return None
        reply = Reply(Rewritten(text), test.prompt, ENGLISH)
        if kind == "choice":
            finding = compare_options(reply, found, False, [each.options for each in by_kind[kind]])
        else:
            amounts = [each.amount for each in by_kind[kind] if each.amount]
            finding = self.check.finding(reply, found, False, _PLAIN, amounts)
        finding.reason.args["kind"] = kind
        return finding


class _Case(NamedTuple):
    """One reply, with what is needed to read it as any kind of answer."""

    grader: _Grader
    answer: Answer
    test: Test
    reply: Reply

    def verbatim(self) -> tuple[Reply, Candidate | None]:
        """With its backslashes as they are, and what it marks."""
        text, reply = self.answer.text, self.reply
        reply = reply_in(text, reply.prompt, self.grader.languages, verbatim=True) if "\\" in text else reply
        return reply, statement(reply)


def _best(case: _Case, by_kind: ByKind) -> Finding:
    """The first kind that finds the reply right, or else what the first kind says that finds anything."""
    findings = []
    for kind, references in by_kind.items():
        findings.append(found := _COMPARISONS[kind](case, references))
        found.reason.args["kind"] = "list" if kind == "all" else kind
        # A reply that picks an option has answered, whatever else its text mentions.
        if found.score or (kind == "choice" and found.extracted and len(case.test.expected) == 1):
            return found
    return next((found for found in findings if found.reason.id != "choice.none"), findings[0])


def _choice(case: _Case, references: Sequence[Reference]) -> Finding:
    reply, kind = case.reply, options_in(case.test.prompt, references[0].kind == "choices")
    found, bare = final_answer(reply, kind)
    # The prompt's numbered list may be one of conditions, and the reply end with a result of its own.
    result = _RESULT.search(reply.text[found.end :][-20:]) if found and kind.is_numbered else None
    if result and not any(result[1] in key for key in kind.listed.values()):
        found = None
    return compare_options(reply, found, bare, [reference.options for reference in references])


def _yes_no(case: _Case, references: Sequence[Reference]) -> Finding:
    said, bare = final_answer(case.reply, YES_NO[case.reply.words])
    found = compare_options(case.reply, said, bare, [reference.options for reference in references])
    if found.score:
        return found._replace(reason=because("answer.right", found=found.extracted))
    return found if said else found._replace(reason=because("answer.no_yes_or_no"))


def _number(case: _Case, references: Sequence[Reference]) -> Finding:
    check, amounts = case.grader.check, [reference.amount for reference in references if reference.amount]
    reply, kind = check.prepared(case.reply, case.answer, case.test, case.grader.point, amounts)
    found, text = check.compare(reply, kind, amounts), reply.text
    if found.bare:
        return found
    if "\\boxed" in text and not kind.multiple and _is_formula(case.verbatim()[1]):
        return _formula(case, references)
    # 2^5 is no number, but it is 32.
    is_unread = not found.score if kind.multiple else found.reason.id in _UNREAD
    if is_unread and _NOTATION.search(text):
        as_formula = _formula(case, references)
        return as_formula if as_formula.score else found
    if (found.score and "**" not in text) or kind.multiple or not is_recalled(reply, kind):
        return found
    facts, is_stressed = recalled(reply, kind, any(YEAR.fullmatch(amount.written) for amount in amounts))
    if found.score and not is_stressed:
        return found
    findings = (check.finding(reply, kind.in_context(reply, fact), False, kind, amounts) for fact in facts)
    return max(findings, key=lambda finding: finding.score, default=found)


def _is_formula(stated: Candidate | None) -> bool:
    if not stated or _SENTENCE.fullmatch(stated.shown):
        return False
    return bool(_NOTATION.search(stated.shown) or _SIGNS.search(stated.shown)) and not amount_in(stated.shown)


def _formula(case: _Case, references: Sequence[Reference]) -> Finding:
    test, expected = case.test, tuple(reference.written for reference in references)
    try:
        return case.grader.math(case.answer, test if test.expected_all else test._replace(expected=expected))
    except RuleError:  # too large for a formula
        return _literal(case, references)


def _literal(case: _Case, references: Sequence[Reference]) -> Finding:
    reply, stated = case.verbatim()
    # Unmarked, it is read as it was written: its quotation marks and spaces are part of it.
    whole = Reply(Rewritten(case.answer.text), reply.prompt, reply.words)
    part = reply.part(stated.start, stated.end, stated.shown) if stated else whole
    for reference in references:
        if found := literal_given(part, reference.written):
            return right(part, found, found.shown == whole.text, "answer.right")
    return _missing(case, part, bool(stated))


def _list(case: _Case, references: Sequence[Reference]) -> Finding:
    (reply, stated), text = case.verbatim(), case.answer.text
    # A list with an item on each line goes on after the line that is marked.
    stated = stated if stated and len(items(stated.shown)) > 1 else None
    part = given = reply.part(stated.start, stated.end, stated.shown) if stated else _ending(reply)
    for wanted in (items(reference.written) for reference in references):
        if found := listed_last(part, wanted, bool(stated)):
            if found.shown.split() == wanted:
                bare = len(text) < 2 * len(found.shown) + 20 and items(text) == wanted
                return right(part, found, bare, "answer.right")
            given = part.part(found.start, found.end, found.shown)
    return _missing(case, given, bool(stated))


def _all(case: _Case, references: Sequence[Reference]) -> Finding:
    (reply, stated), wanted = case.verbatim(), [reference.written for reference in references]
    part = _ending(reply)
    if stated:  # a list with an item on each line goes on after the line that is marked
        goes_on = reply.text.startswith("\n", stated.end) and not any(map(stated.shown.count, ",;\n"))
        part = reply.part(stated.start, stated.start + MAX_PROSE if goes_on else stated.end)
    if found := listed_alone(part, wanted):
        return right(part, found, is_all(part, found), "answer.right")
    return _missing(case, part, bool(stated))


def _text(case: _Case, references: Sequence[Reference]) -> Finding:
    reply, names = case.reply, [reference.written for reference in references]
    stated = statement(reply)
    # A marker that the reference has too, as a document in JSON or Turtle may, marks nothing.
    documents = (reply_in(name, reply.prompt, case.grader.languages) for name in names if ":" in name)
    if stated and any(map(statement, documents)):
        stated = None
    phrase = stated_phrase(reply, stated)
    part = phrase or _ending(reply)
    part = part.rewritten_as(untypeset(part.rewritten))
    found = verdict(part, names, is_marked=bool(phrase))
    # Where the prompt offers alternatives, the one that the reply takes decides.
    offered = next(filter(None, (alternatives(reply.prompt, name, reply.words) for name in names)), None)
    if (taken := offered and final_answer(reply, offered)[0]) and taken.fault in (None, "several"):
        if found and taken.values.difference(names):
            found = found._replace(fault=found.fault or taken.fault or "mentioned")
        elif taken.value in names and (found or not stated or taken.start >= stated.start):
            part, found = reply, taken._replace(shown=reply.text[taken.start : taken.end])
    if not found:
        return _missing(case, part, bool(stated))
    found = found._replace(shown=unspaced(found.shown))
    if found.fault:
        refused = wrong(part, found, False, "answer.hedged")
        return refused._replace(extracted=unspaced(part.text)) if phrase else refused
    return right(part, found, is_all(part, found), "answer.affirmed", expected=found.value)


def _ending(reply: Reply) -> Reply:
    length = len(reply.text)
    return reply.part(length - MAX_PROSE, length) if length > MAX_PROSE else reply


def _missing(case: _Case, given: Reply, is_marked: bool) -> Finding:
    """Whether a wrong answer is bare is known only if it is marked, or too long to be a name."""
    expected, shown = " | ".join(case.test.expected), unspaced(given.text)
    if is_marked or len(shown.split(maxsplit=12)) <= 12:
        reason = because("text.wrong", found=clip(shown, 80), expected=expected)
        return Finding(0, reason, shown, False if is_marked else None, span=given.place(0, len(given.text)))
    return Finding(0, because("answer.missing", expected=expected), bare=False)


_COMPARISONS: dict[KindName, Callable[[_Case, Sequence[Reference]], Finding]] = {
    "choice": _choice,
    "choices": _choice,
    "yes_no": _yes_no,
    "number": _number,
    "formula": _formula,
    "literal": _literal,
    "list": _list,
    "all": _all,
    "text": _text,
}
