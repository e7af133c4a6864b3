"""Sentences, numbers and dates in the reader's language. words.js does the same in the browser."""

from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.dates import format_date
from babel.numbers import get_decimal_symbol, get_group_symbol

from rankpress.model.messages import Message

LOCALES = Path(__file__).parent / "locales"
NONE = "–"
_COUNTS = {"count", "total", "added", "replaced", "removed", "scored"}  # among the arguments of a message


@cache
def read_catalogue(language: str) -> tuple[dict[str, str], dict[str, str]]:
    """From each English sentence, singular or plural, to its translation: all, and those for the browser."""
    path = LOCALES / f"{language}.po"
    if not path.is_file():
        return {}, {}
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        entries = read_po(file)
    whole: dict[str, str] = {}
    for_scripts: dict[str, str] = {}
    for entry in entries:
        forms: Any = (entry.id, entry.string) if entry.pluralizable else ([entry.id], [entry.string])
        known = {
            english: translated for english, translated in zip(*forms, strict=False) if english and translated
        }
        whole |= known
        if any(name.startswith("site/static/") for name, _ in entry.locations):
            for_scripts |= known
    return whole, for_scripts


class Wording:
    """A language without a catalogue gets English sentences with its own numbers and dates."""

    def __init__(self, language: str) -> None:
        try:
            self.locale = Locale.parse(language.replace("-", "_"))
        except (UnknownLocaleError, ValueError):
            self.locale = Locale("en")
        self.catalogue, self.for_scripts = read_catalogue(self.locale.language)
        self.decimal, self.group = get_decimal_symbol(self.locale), get_group_symbol(self.locale)
        pattern = self.locale.percent_formats[None]
        self.percent_signs = pattern.prefix[0], pattern.suffix[0]  # before and after the number

    def translate(self, sentence: str) -> str:
        return self.catalogue.get(sentence, sentence)

    def gettext(self, sentence: str, /, **args: object) -> str:
        return self.translate(sentence).format_map(args)

    def ngettext(self, one: str, several: str, count: int, /, **args: object) -> str:
        """Both sentences may use {count}."""
        return self.gettext(one if count == 1 else several, count=self.number(count), **args)

    def worded(self, message: Message) -> str:
        args = message.args
        counts = {name: self.number(int(args[name])) for name in _COUNTS if args.get(name, "").isdecimal()}
        return message._replace(args=args | counts).worded(self.translate)

    def number(self, value: float | None, digits: int = 0) -> str:
        return NONE if value is None else _number(value, digits, self.decimal, self.group)

    def score(self, share: float | None, digits: int = 2) -> str:
        """In points from 0 to 100. Only nothing reads as 0, and only everything as 100."""
        return NONE if share is None else self.within(share * 100, (0, 100), digits)

    def within(self, value: float, scale: tuple[float, float] | None, digits: int) -> str:
        """No value is rounded to an end of its scale."""
        if scale and scale[0] + 1e-9 < value < scale[1] - 1e-9:
            value = min(max(value, scale[0] + 10.0**-digits), scale[1] - 10.0**-digits)
        return _number(value, digits, self.decimal, self.group)

    def as_written(self, value: float) -> str:
        """A setting, with the digits that it was written with."""
        return self.number(value, len(f"{value:.12f}".rstrip("0").partition(".")[2]))

    def percent(self, share: float | None, digits: int = 1) -> str:
        return NONE if share is None else self.score(share, digits).join(self.percent_signs)

    def points(self, change: float | None, factor: float = 100, digits: int = 2) -> str:
        """A difference of two scores, with its sign."""
        if change is None:
            return NONE
        return ("+" if round(change * factor, digits) > 0 else "") + self.number(change * factor, digits)

    def interval(self, ends: tuple[float, float] | None) -> str:
        return "–".join(self.score(end, 1) for end in ends) if ends else NONE

    def measure(self, value: float | None) -> str:
        """A cost or a duration: three significant digits, and never an exponent."""
        if not value:
            return self.number(value)
        return self.number(value, max(0, 2 - int(f"{value:e}".partition("e")[2])))

    def date(self, iso: str) -> str:
        return _long_date(iso[:10], self.locale)


@lru_cache(8192)
def _number(value: float, digits: int, decimal: str, group: str) -> str:
    return f"{value:z_.{digits}f}".replace(".", decimal).replace("_", group).replace("-", "−")


@cache
def _long_date(day: str, locale: Locale) -> str:
    return format_date(date.fromisoformat(day), "long", locale)
