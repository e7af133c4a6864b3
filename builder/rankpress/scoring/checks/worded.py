"""What the checks that read a reply's words share: its language, and how they tell what they read."""

from pathlib import Path

from rankpress.model.messages import because
from rankpress.scoring.checks.base import Check, Context, Finding, RuleError, Stage
from rankpress.scoring.final_answer.choosing import Candidate
from rankpress.scoring.final_answer.reply import Reply
from rankpress.scoring.final_answer.vocabulary import Languages, TableError, built_in_languages, users_table

_NOT_MEANT = {"denied": "choice.only_denied", "mentioned": "answer.echoed"}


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
            what, fix = error.args
            raise RuleError(f"in {self.words}, {what}", fix, "words") from None


def right(reply: Reply, found: Candidate, bare: bool, reason: str, **args: object) -> Finding:
    why = because(reason, found=found.shown, **args)
    return Finding(1, why, found.shown, bare, "exact", span=reply.place(found.start, found.end))


def wrong(reply: Reply, found: Candidate, bare: bool, reason: str, **args: object) -> Finding:
    """A value that the reply denies or only mentions has that for its reason."""
    not_meant = _NOT_MEANT.get(found.fault or "")
    why = because(not_meant, found=found.shown) if not_meant else because(reason, found=found.shown, **args)
    return Finding(0, why, found.shown, bare, span=reply.place(found.start, found.end))
