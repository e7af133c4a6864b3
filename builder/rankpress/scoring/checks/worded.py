"""What the checks that read a reply's words share: its language, and a user's own table for one."""

from pathlib import Path

from rankpress.scoring.checks.base import Check, Context, RuleError, Stage
from rankpress.scoring.final_answer.vocabulary import Languages, TableError, built_in_languages, users_table


class WordedCheck(Check):
    stage = Stage.VALUE

    words: str | None = None
    """A file in the rules folder with the words of one more language."""

    def files(self, folder: Path) -> tuple[str, ...]:
        return (self.words,) if self.words else ()

    def languages(self, context: Context) -> Languages:
        if not self.words:
            return built_in_languages()
        try:
            return Languages(users_table((context.folder / self.words).read_bytes()))
        except TableError as error:
            raise RuleError(f"in {self.words}, {error.what}", error.fix, "words") from None
