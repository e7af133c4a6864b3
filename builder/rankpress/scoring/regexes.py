"""The owner's regular expressions, run under a time limit."""

import regex

from rankpress.model.messages import because
from rankpress.scoring.checks.base import RuleError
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
