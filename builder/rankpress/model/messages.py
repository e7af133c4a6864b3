"""Sentences as an id with arguments, which are worded in the reader's language later."""

from collections.abc import Callable
from typing import NamedTuple

from rankpress.model.reasons import REASONS

MAX_ARGUMENT = 300


class Message(NamedTuple):
    id: str  # a key of REASONS or, for a message that is never stored, the English sentence
    args: dict[str, str]

    def worded(self, translate: Callable[[str], str] = str) -> str:
        return translate(REASONS.get(self.id, self.id)).format_map(self.args)


def clip(text: str, length: int = MAX_ARGUMENT) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def say(sentence: str, /, **args: object) -> Message:
    """A message that is never stored. `sentence` must be a literal with plain {names}: Babel extracts it."""
    return Message(sentence, {name: clip(str(value)) for name, value in args.items()})


def because(reason: str, /, **args: object) -> Message:
    """Why an answer scored as it did. `reason` is an id in model/reasons.py."""
    if reason not in REASONS:
        raise KeyError(f"{reason} is not listed in model/reasons.py")
    return Message(reason, {name: clip(str(value)) for name, value in args.items()})
