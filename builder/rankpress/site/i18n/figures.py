"""A figure's values in the reader's language. static/common/figure.js does the same in the browser."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rankpress.model.measures import SCORE, Figure, Interval
from rankpress.site.i18n.wording import NONE, Wording

_BEFORE_THE_NUMBER = ("$", "£", "¥")
_SHADES = 10  # rp-z0 to rp-z9 in ranking.css


@dataclass(frozen=True, eq=False)
class WordedFigure:
    """Its methods take values as they are stored."""

    meaning: Figure
    words: Wording
    seen: Interval = (0, 1)  # in place of a scale, the lowest and the highest value on the page

    @cached_property
    def title(self) -> str:
        return self.words.worded(self.meaning.title)

    @cached_property
    def detail(self) -> str:
        """What a reader needs beside the title: the unit or the scale, and an unusual direction."""
        figure, words = self.meaning, self.words
        parts = [figure.unit]
        if self._own_scale:
            low, high = map(words.as_written, self._own_scale)
            parts = [words.gettext("{low} to {high}", low=low, high=high)]
        if figure.better == "lower":
            parts.append(words.gettext("lower is better"))
        return ", ".join(filter(None, parts))

    @cached_property
    def label(self) -> str:
        """For an axis or a caption."""
        return f"{self.title} ({self.detail})" if self.detail else self.title

    @cached_property
    def note(self) -> str:
        """The label, unless it is the usual score."""
        return "" if self.label == self.words.worded(SCORE.title) else self.label

    @property
    def in_points(self) -> bool:
        """Whether a difference is called so."""
        return self.meaning.unit == "%" or bool(self.meaning.scale and not self.meaning.unit)

    def over(self, values: Iterable[float | None]) -> "WordedFigure":
        """For the bars and shades of these values."""
        if self.meaning.scale or not (known := [value for value in values if value is not None]):
            return self
        return replace(self, seen=(min(known), max(known)))

    def along(self, value: float) -> float:
        """Its place on a bar. Bars start at 0, unless all values are far from it, like ratings."""
        low, high = self.meaning.scale or self.seen
        if not self.meaning.scale:
            far = self.meaning.relative or (low > high / 2 and not self.meaning.unit)
            low = low - (high - low) / 10 if far else min(low, 0)
        return (value - low) / (high - low) if high > low else 1

    def shade(self, value: float) -> int:
        """The better, the darker."""
        worst, best = self._merits
        share = (self.meaning.merit(value) - worst) / (best - worst) if best > worst else 1
        return min(max(int(share * _SHADES), 0), _SHADES - 1)

    def plotted(self, value: float | None) -> float | None:
        return None if value is None else round(self.meaning.shown(value), self.meaning.digits + 2)

    def plotted_ends(self, ends: Interval | None) -> Interval | None:
        return ends and (self.meaning.shown(ends[0]), self.meaning.shown(ends[1]))

    def value(self, value: float | None, fewer_digits: int = 0) -> str:
        """The number alone, for a cell under the figure's heading."""
        if value is None:
            return NONE
        figure = self.meaning
        digits = max(figure.digits - fewer_digits, 0)
        text = self.words.within(figure.shown(value), figure.shown_scale, digits)
        return text.replace(self.words.group, "") if figure.relative else text

    def amount(self, value: float | None) -> str:
        """With its unit, for a sentence: 5.42%, 7.40 of 10, 88.00."""
        return NONE if value is None else self.value(value).join(self._signs)

    def interval(self, ends: Interval | None) -> str:
        if not ends:
            return NONE
        low, high = self.value(ends[0], 1), self.value(ends[1], 1)
        if self.meaning.shown(ends[0]) < 0:  # a dash would read as a second minus
            return self.words.gettext("{low} to {high}", low=low, high=high)
        return f"{low}–{high}"

    def gap(self, difference: float) -> str:
        """The size of a difference."""
        return self.words.number(abs(difference) * self.meaning.factor, self.meaning.digits)

    def distance(self, difference: float) -> str:
        """The same for a sentence: 2.50 points, 0.30 s."""
        gap = self.gap(difference)
        return self.words.gettext("{number} points", number=gap) if self.in_points else gap.join(self._signs)

    def change(self, difference: float | None) -> str:
        """A difference with its sign."""
        return self.words.points(difference, self.meaning.factor, self.meaning.digits)

    def trend(self, difference: float | None) -> str:
        """The CSS class that colours a difference."""
        if not round((difference or 0) * self.meaning.factor, self.meaning.digits):
            return ""
        return "rp-gain" if (difference or 0) * self.meaning.sign > 0 else "rp-loss"

    def for_scripts(self) -> dict[str, Any]:
        figure = self.meaning
        return {
            "kind": figure.kind,
            "note": self.note,
            "inPoints": self.in_points,
            "title": self.title,
            "label": self.label,
            "signs": self._signs,
            "sign": figure.sign,
            "worst": figure.from_merit(0) if figure.scale else None,
            "factor": figure.factor,
            "offset": figure.shown(0),
            "ends": figure.shown_scale,
            "digits": figure.digits,
            "dropped": self.words.group if figure.relative else "",
        }

    @cached_property
    def _merits(self) -> list[float]:
        return sorted(map(self.meaning.merit, self.meaning.scale or self.seen))

    @property
    def _own_scale(self) -> Interval | None:
        figure = self.meaning
        return None if figure.unit or figure.shown_scale == (0, 100) else figure.shown_scale

    @cached_property
    def _signs(self) -> tuple[str, str]:
        """Before and after a number."""
        unit = self.meaning.unit
        if self._own_scale and self._own_scale[0] in (0, 1):
            return "", " " + self.words.gettext(
                "of {highest}", highest=self.words.as_written(self._own_scale[1])
            )
        if unit == "%":
            return self.words.percent_signs
        return (unit, "") if unit in _BEFORE_THE_NUMBER else ("", unit and f"\N{NO-BREAK SPACE}{unit}")
