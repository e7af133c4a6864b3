"""A figure's values in the reader's language. static/common/figure.js does the same in the browser."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rankpress.model.measures import Figure, Interval
from rankpress.site.i18n.wording import NONE, Wording

_BEFORE_THE_NUMBER = ("$", "£", "¥")


@dataclass(frozen=True, eq=False)
class WordedFigure:
    """Its methods take values as they are stored."""

    meaning: Figure
    words: Wording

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

    @property
    def label(self) -> str:
        """For an axis or a caption."""
        return f"{self.title} ({self.detail})" if self.detail else self.title

    def value(self, value: float | None, fewer_digits: int = 0) -> str:
        """The number alone, for a cell under the figure's heading."""
        if value is None:
            return NONE
        figure = self.meaning
        return self.words.within(
            figure.shown(value), figure.shown_scale, max(figure.digits - fewer_digits, 0)
        )

    def amount(self, value: float | None) -> str:
        """With its unit, for a sentence: 5.42%, 7.40 of 10, 88.00."""
        return NONE if value is None else self.value(value).join(self._signs)

    def interval(self, ends: Interval | None) -> str:
        if not ends:
            return NONE
        low, high = (self.value(end, 1) for end in ends)
        if self.meaning.shown(ends[0]) < 0:  # a dash would read as a second minus
            return self.words.gettext("{low} to {high}", low=low, high=high)
        return f"{low}–{high}"

    def gap(self, difference: float) -> str:
        """The size of a difference."""
        return self.words.number(abs(difference) * self.meaning.factor, self.meaning.digits)

    def change(self, difference: float | None) -> str:
        """A difference with its sign."""
        if difference is None:
            return NONE
        shown, digits = difference * self.meaning.factor, self.meaning.digits
        return ("+" if round(shown, digits) > 0 else "") + self.words.number(shown, digits)

    def trend(self, difference: float) -> str:
        """The CSS class that colours a difference."""
        return "rp-gain" if difference * self.meaning.sign > 0 else "rp-loss"

    def for_scripts(self) -> dict[str, Any]:
        figure = self.meaning
        return {
            "name": figure.name,
            "title": self.title,
            "label": self.label,
            "signs": self._signs,
            "sign": figure.sign,
            "factor": figure.factor,
            "offset": figure.shown(0),
            "ends": figure.shown_scale,
            "digits": figure.digits,
        }

    @property
    def _own_scale(self) -> Interval | None:
        figure = self.meaning
        return None if figure.unit or figure.shown_scale == (0, 100) else figure.shown_scale

    @cached_property
    def _signs(self) -> tuple[str, str]:
        """Before and after a number."""
        unit = self.meaning.unit
        if self._own_scale:
            return "", " " + self.words.gettext(
                "of {highest}", highest=self.words.as_written(self._own_scale[1])
            )
        if unit == "%":
            return self.words.percent_signs
        return (unit, "") if unit in _BEFORE_THE_NUMBER else ("", unit and f"\N{NO-BREAK SPACE}{unit}")
