"""A figure, which is any number that can rank models, and the measures that an owner declares."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import floor, inf, log10
from statistics import median
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, StringConstraints

from rankpress.model.messages import Message, say
from rankpress.model.schema import Frozen, Text

EFFECTIVE = "effective"  # the figure that ranks by default

Interval = tuple[float, float]
Better = Literal["higher", "lower"]


def _rising(scale: tuple[float, ...]) -> tuple[float, ...]:
    if len(scale) != 2 or not 0 < scale[1] - scale[0] < inf:
        raise ValueError("scale must be the lowest and the highest value.\nWrite it as in: scale: [1, 10]")
    return scale


Scale = Annotated[tuple[float, ...], AfterValidator(_rising)]


@dataclass(frozen=True)
class Figure:
    """What a number means. Values are stored as they are computed, and readers see `shown(value)`.

    The defaults are those of a share: a fraction, shown from 0 to 100.
    """

    name: str  # in board.yml, JSON and CSV
    title: Message
    unit: str = ""
    better: Better = "higher"
    scale: Interval | None = (0, 1)  # of the stored values; None if they have no bounds
    shown_scale: Interval | None = (0, 100)  # the same two ends, as readers see them
    digits: int = 2  # the ends of an interval have one less
    relative: bool = False  # only differences mean anything. It is written like a year: 1172.1

    @cached_property
    def sign(self) -> int:
        """Times this, more is better."""
        return 1 if self.better == "higher" else -1

    @cached_property
    def span(self) -> float:
        return self.scale[1] - self.scale[0] if self.scale else 1

    @cached_property
    def factor(self) -> float:
        """From a difference of stored values to the one that readers see."""
        return (self.shown_scale[1] - self.shown_scale[0]) / self.span if self.shown_scale else 1

    def shown(self, value: float) -> float:
        if not (self.scale and self.shown_scale):
            return value
        return self.shown_scale[0] + (value - self.scale[0]) * self.factor

    def merit(self, value: float) -> float:
        """From 0 at the worst end of the scale to 1 at the best. Without a scale, more is still better."""
        return (value - self.from_merit(0)) * self.sign / self.span

    def from_merit(self, merit: float) -> float:
        worst = self.scale[self.better == "lower"] if self.scale else 0
        return worst + merit * self.sign * self.span

    @property
    def kind(self) -> str:
        """A fraction and a percentage differ, also under one name."""
        return f"{self.name} {self.unit} {self.better}{'' if self.scale == (0, 1) else ' own'}"

    def is_like(self, other: "Figure") -> bool:
        """Whether values of the two can be subtracted, or drawn as one line."""
        return self.kind == other.kind

    def rounded(self, parts: Sequence[float], total: float) -> list[float]:
        """The parts of a change, to the digits that are shown, such that they add up to the shown total."""
        step = 10.0**-self.digits / self.factor
        *steps, whole = (
            round(round(each * self.factor, self.digits) * 10**self.digits) for each in (*parts, total)
        )
        over = sum(steps) - whole
        by_error = sorted(range(len(parts)), key=lambda at: (parts[at] / step - steps[at]) * over)
        for at in by_error[: abs(over)] if abs(over) <= len(parts) else ():
            steps[at] -= 1 if over > 0 else -1
        return [count * step for count in steps]

    def fitted(self, values: Iterable[float | None]) -> "Figure":
        """With enough decimals for three significant digits of the usual value, such as a cost of 0.00123."""
        sizes = [abs(self.shown(value)) for value in values if value]
        if self.shown_scale == (0, 100) or not any(sizes):
            return self
        needed = 2 - floor(log10(median(filter(None, sizes))))
        return replace(self, digits=min(max(self.digits, needed), 12))


SCORE = Figure(EFFECTIVE, say("Score"))


class Measure(Frozen):
    """A numeric column of the runs. Its figure is the mean, in the column's own unit."""

    title: Annotated[Text, StringConstraints(max_length=100)] = ""
    """The name that readers see. Default: the name of the column."""
    unit: Annotated[Text, StringConstraints(max_length=20)] = ""
    better: Better = "higher"
    scale: Scale | None = None
    """The lowest and the highest possible value. With it, a failed or missing run counts as the worst."""
    unknown: Annotated[
        tuple[float, ...],
        BeforeValidator(
            lambda value: value if isinstance(value, list | tuple) else [value],
            json_schema_input_type=float | list[float],
        ),
    ] = ()
    """Values that stand for "not known" in your files, such as -1."""

    @property
    def is_share(self) -> bool:
        return self.scale == (0, 1) and self.unit in ("", "%")

    def figure(self, name: str) -> Figure:
        scale = (self.scale[0], self.scale[1]) if self.scale else None
        title = Message("{title}", {"title": self.title or name})
        return Figure(name, title, self.unit, self.better, scale, (0, 100) if self.is_share else scale)
