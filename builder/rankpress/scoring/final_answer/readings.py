"""What a reader of one kind of value offers, and what it finds."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Literal, NamedTuple

from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary

Fault = Literal["several", "negated", "mentioned", "unreadable", "too_large"]


class Reading(NamedTuple):
    shown: str  # what readers of the site see as the extracted answer
    value: int | Fraction | str | frozenset[str] | None
    fault: Fault | None = None  # why there is no value
    other_value: int | Fraction | None = None  # of a number such as 1.250, whose separator is ambiguous
    following: str = ""  # the text after a number, which may begin with its unit


@dataclass
class Reader:
    """Reads the replies to one prompt in one language."""

    computes: ClassVar[bool] = False  # whether one value can be a step on the way to another

    words: Vocabulary
    prompt: str

    def whole(self, text: str) -> Reading | None:
        """The value, if the text holds nothing else but decoration."""
        raise NotImplementedError

    def at(self, text: str, position: int) -> Reading | None:
        """The value that is stated right here."""
        raise NotImplementedError

    def prose(self, text: str) -> Reading | None:
        """The value that a text settles on without marking it."""
        raise NotImplementedError
