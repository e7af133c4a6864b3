"""The owner's regular expressions, run under a time limit, and the checks that are made of them."""

from typing import Annotated, Self

import regex
from pydantic import Field, model_validator

from rankpress.model.board import Test
from rankpress.model.messages import because
from rankpress.model.schema import Texts
from rankpress.scoring.checks.base import Answer, Check, Checker, Context, Finding, RuleError, Stage
from rankpress.scoring.limits import PATTERN_SECONDS, PastLimitError


class Pattern:
    def __init__(self, source: str, option: str) -> None:
        self.source = source
        try:
            self._compiled = regex.compile(source)
        except regex.error as error:
            raise RuleError(
                f"{source} is not a regular expression: {error}.",
                "Fix it, and put a backslash before characters that are meant literally.",
                option,
            ) from None
        self._forwards = not self._compiled.flags & regex.REVERSE

    def first(self, text: str) -> regex.Match[str] | None:
        try:
            return self._compiled.search(text, timeout=PATTERN_SECONDS)
        except TimeoutError:
            raise self._too_slow() from None

    def last(self, text: str) -> regex.Match[str] | None:
        found = None
        try:
            for match in self._compiled.finditer(text, timeout=PATTERN_SECONDS):
                start, end = match.span()
                if end > start:
                    found = match
                    if end == len(text) and self._forwards:
                        break
        except TimeoutError:
            raise self._too_slow() from None
        return found

    def _too_slow(self) -> PastLimitError:
        return PastLimitError(because("limit.pattern_cpu", pattern=self.source, seconds=PATTERN_SECONDS))


class PatternsCheck(Check):
    """Regular expressions that must all occur, and others that must not."""

    reads_text_only = True
    uses = ("regex",)
    stage = Stage.STRUCTURE

    all: Texts = ()
    """Regular expressions that must all occur."""
    none: Texts = ()
    """Regular expressions of which none may occur."""

    @model_validator(mode="after")
    def _has_patterns(self) -> Self:
        if not (self.all or self.none):
            raise ValueError("the check has no pattern.\nList some under all or none.")
        return self

    def prepare(self, context: Context) -> Checker:
        wanted = [Pattern(source, "all") for source in self.all]
        banned = [Pattern(source, "none") for source in self.none]

        def check(answer: Answer, test: Test) -> Finding:
            for pattern in wanted:
                if not pattern.first(answer.text):
                    return Finding(0, because("pattern.no_match", pattern=pattern.source))
            for pattern in banned:
                if match := pattern.first(answer.text):
                    return Finding(0, because("patterns.forbidden", found=match[0]))
            return Finding(1, because("patterns.satisfied"), match="exact")

        return check


class StructuresCheck(Check):
    """The share of required structures, each a regular expression, that an answer has."""

    reads_text_only = True
    uses = ("regex",)
    stage = Stage.STRUCTURE

    required: Annotated[Texts, Field(min_length=1)]
    """Regular expressions. The score is the share of them that occur."""

    def prepare(self, context: Context) -> Checker:
        patterns = [Pattern(source, "required") for source in self.required]
        total = len(patterns)

        def check(answer: Answer, test: Test) -> Finding:
            missing = [pattern.source for pattern in patterns if not pattern.first(answer.text)]
            if not missing:
                return Finding(1, because("structures.complete"), match="exact")
            found = total - len(missing)
            reason = because("structures.missing", found=found, total=total, missing=", ".join(missing))
            return Finding(found / total, reason, match="partial")

        return check
