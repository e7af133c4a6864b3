"""Sentences, numbers and dates in the reader's language. static/words.js does the same in the browser."""

from datetime import date
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.dates import format_date
from babel.numbers import get_decimal_symbol, get_group_symbol

from rankpress.model.messages import Message

LOCALES = Path(__file__).parent / "locales"
NONE = "–"


def read_catalogue(language: str) -> dict[str, str]:
    """From each English sentence, singular or plural, to its translation."""
    path = LOCALES / f"{language}.po"
    if not path.is_file():
        return {}
    from babel.messages.pofile import read_po

    catalogue: dict[str, str] = {}
    with path.open("rb") as file:
        for entry in read_po(file):
            if isinstance(entry.id, str):
                catalogue[entry.id] = str(entry.string or "")
            else:
                catalogue.update(zip(entry.id, entry.string or (), strict=False))
    return {english: translated for english, translated in catalogue.items() if english and translated}


class Wording:
    """A language without a catalogue gets English sentences with its own numbers and dates."""

    def __init__(self, language: str) -> None:
        try:
            self.locale = Locale.parse(language.replace("-", "_"))
        except (UnknownLocaleError, ValueError):
            self.locale = Locale("en")
        self.catalogue = read_catalogue(self.locale.language)
        self.decimal, self.group = get_decimal_symbol(self.locale), get_group_symbol(self.locale)
        self._symbols = str.maketrans({".": self.decimal, ",": self.group, "-": "−"})
        pattern = self.locale.percent_formats[None]
        self._percent = pattern.prefix[0], pattern.suffix[0]

    def translate(self, sentence: str) -> str:
        return self.catalogue.get(sentence, sentence)

    def gettext(self, sentence: str, /, **args: object) -> str:
        return self.translate(sentence).format_map(args)

    def ngettext(self, one: str, several: str, count: int, /, **args: object) -> str:
        """Both sentences may use {count}."""
        return self.gettext(one if count == 1 else several, count=self.number(count), **args)

    def worded(self, message: Message) -> str:
        return message.worded(self.translate)

    def number(self, value: float | None, digits: int = 0) -> str:
        return NONE if value is None else f"{value:z,.{digits}f}".translate(self._symbols)

    def score(self, share: float | None, digits: int = 2) -> str:
        """In points from 0 to 100. Only nothing reads as 0, and only everything as 100."""
        if share is None:
            return NONE
        points, step = share * 100, 10.0**-digits
        return self.number(
            min(max(points, step), 100 - step) if 1e-9 < points < 100 - 1e-9 else points, digits
        )

    def percent(self, share: float | None, digits: int = 1) -> str:
        return NONE if share is None else self.score(share, digits).join(self._percent)

    def points(self, change: float | None) -> str:
        """A difference of two scores, with its sign."""
        if change is None:
            return NONE
        return ("+" if round(change * 100, 2) > 0 else "") + self.number(change * 100, 2)

    def interval(self, ends: tuple[float, float] | None) -> str:
        return "–".join(self.score(end, 1) for end in ends) if ends else NONE

    def measure(self, value: float | None) -> str:
        """A cost or a duration: three significant digits, and never an exponent."""
        if not value:
            return self.number(value)
        return self.number(value, max(0, 2 - int(f"{value:e}".partition("e")[2])))

    def date(self, iso: str) -> str:
        return format_date(date.fromisoformat(iso[:10]), "long", self.locale)
