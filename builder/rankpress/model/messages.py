"""Reasons are stored as a message id with arguments, and worded in the reader's language later."""

from collections.abc import Callable
from typing import NamedTuple

MAX_ARGUMENT = 300


class Message(NamedTuple):
    """The id is the English sentence, as in gettext, so a record stays readable without a catalogue."""

    id: str
    args: dict[str, str]

    def worded(self, translate: Callable[[str], str] = str) -> str:
        return translate(self.id).format_map(self.args)


def clip(text: str, length: int = MAX_ARGUMENT) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def say(sentence: str, /, **args: object) -> Message:
    """`sentence` must be a literal with plain {names}: Babel extracts it, and browsers fill it in."""
    return Message(sentence, {name: clip(str(value)) for name, value in args.items()})
