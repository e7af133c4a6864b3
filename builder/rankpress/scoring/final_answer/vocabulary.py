"""The words of each language, patterns that name them, and which language a reply is in.

The tables cannot simply be merged: "once" is eleven in Spanish, and "no" there negates what follows.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import yaml

from rankpress.model.problems import suggest
from rankpress.scoring.final_answer.normalising import UNSPACED, has_unspaced, plain

# For each key its entries. An entry of a list has the value "".
Table = Mapping[str, Mapping[str, str]]
T = TypeVar("T")

_LETTER = r"[^\W\d_]"
_NUMERIC = ("numbers", "scales", "short_scales", "ordinals", "denominators", "months")
_MAPS = (*_NUMERIC, "date_suffixes", "units", "short_forms", "letters")
_LEAST_SHARE = 0.15  # of its words; a language without a table has a few in common with any other
_SAMPLE = 120  # characters from each end of a text
# A word, or one character of a script without spaces.
_UNIT = rf"[^\W\d_{UNSPACED}]+|[{UNSPACED}]"
# The same for ASCII, several times as fast: letters go to lower case, and all else to a space.
_ASCII_LETTERS = bytes(code | 32 if chr(code).isalpha() else 32 for code in range(256))
_NAME = re.compile(r"[A-Z]|[A-Z][a-z.]*(?: [A-Z][a-z.]*){1,8}")  # "Dan Stevens" is not Indonesian


class TableError(Exception):
    """With two arguments: what is wrong, and how to fix it."""


@cache
def built_in() -> dict[str, Table]:
    """By language. Every file in the folder is read, so a new language needs no other change."""
    paths = sorted(Path(__file__).parent.glob("languages/*.yml"))
    return {path.stem: _table(path.read_bytes()) for path in paths}


def users_table(data: bytes) -> Table:
    table, known = _table(data), built_in()["en"]
    for key in table:
        if key not in known and key not in ("apology", "tag"):  # which recorded tables may have
            raise TableError(f"{key} is not a key of a language table.", suggest(key, known))
    return table


def _table(data: bytes) -> Table:
    try:
        written = yaml.load(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise TableError(" ".join(f"it is not valid YAML: {error}".split()), "Correct the file.") from None
    if not isinstance(written, dict):
        raise TableError("it has no keys.", "Write lines such as answer: [risposta].")
    return {key: _entries(key, value) for key, value in written.items()}


def _entries(key: str, written: Any) -> dict[str, str]:
    if isinstance(written, dict) != (key in _MAPS):
        shape = "{word: value, ...}" if key in _MAPS else "[word, ...]"
        raise TableError(f"{key} has the wrong form.", f"Write {key}: {shape}")
    listed = [written] if isinstance(written, str) else written
    entries = {}
    for entry in listed:
        value = written[entry] if key in _MAPS else ""
        if not (isinstance(entry, str) and entry.strip("* ") and isinstance(value, str)):
            raise TableError(f"an entry under {key} is empty or is not text.", "Write a word or a phrase.")
        if key in _NUMERIC and not (value.isdecimal() and len(value) < 20):
            raise TableError(f"{entry} under {key} has the value {value}.", "Write a whole number.")
        entries[entry := plain(entry)] = entries[entry[0] + entry[1:].replace(", ", " ")] = value
    return entries


class Vocabulary:
    def __init__(self, own: Table) -> None:
        self._own, self.decimal_comma = own, "," in own.get("decimal", ())
        self.under, self.any_of = cache(self._under), cache(self._any_of)

    @cached_property
    def entries(self) -> Table:
        return {key: {**entries, **self._own.get(key, {})} for key, entries in built_in()["en"].items()}

    def _under(self, *keys: str) -> dict[str, str]:
        """The entries under these keys in lower case, with their values."""
        return {entry.lower(): value for key in keys for entry, value in self.entries[key].items()}

    def find(self, template: str, text: str) -> re.Match[str] | None:
        """The first place where a text holds a phrase, such as "@not"."""
        return phrase(template)[self].search(text)

    def _any_of(self, key: str) -> str:
        """A pattern for the entries as whole words. Scripts without spaces have no edge to look for."""
        groups: dict[tuple[bool, ...], list[str]] = {}
        for entry in sorted(self.entries[key], key=lambda entry: (-len(entry), entry)):
            edges = entry[0] == "*", _is_letter(entry[0]), _is_letter(entry[-1])
            groups.setdefault(edges, []).append(entry)
        parts = []
        for (is_open, starts_word, ends_word), entries in groups.items():
            # A look at the first letter spares trying each of many entries at most places.
            initials = "".join(sorted({entry[0] + entry[0].upper() for entry in entries}))
            before = "" if is_open or len(entries) < 4 else f"(?=[{re.escape(initials)}])"
            before += f"(?<!{_LETTER})" if starts_word else ""
            after = f"(?!{_LETTER})" if ends_word else ""
            parts.append(f"{before}(?i:{'|'.join(map(_pattern, entries))}){after}")
        return f"(?-i:{'|'.join(parts)})" if parts else "(?!)"


ENGLISH = Vocabulary({})


def _is_letter(character: str) -> bool:
    return character == "*" or (character.isalpha() and not has_unspaced(character))


def _pattern(entry: str) -> str:
    pattern = re.escape(entry).replace(r"\*", r"\w{0,12}")
    return pattern if entry == entry.lower() else f"(?-i:{pattern})"


class PerLanguage(dict[Vocabulary, T]):
    """A value for each vocabulary, which is made when it is first needed: `value[words]`."""

    def __init__(self, make: Callable[[Vocabulary], T]) -> None:
        self._make = make

    def __missing__(self, words: Vocabulary) -> T:
        return self.setdefault(words, self._make(words))


Phrase = PerLanguage[re.Pattern[str]]


@cache
def phrase(template: str, flags: int = 0) -> Phrase:
    """A pattern in which @key stands for any entry under that key of the tables."""
    return PerLanguage(
        lambda words: re.compile(re.sub(r"@([a-z_]+)", lambda key: words.any_of(key[1]), template), flags)
    )


class _Language(NamedTuple):
    words: Vocabulary
    units: frozenset[str]
    decisive: frozenset[str]  # these count even in a reply that is mostly English
    numbers: tuple[str, ...]  # the ends of a compound such as "einundzwanzig"


def _units(entries: Iterable[str]) -> frozenset[str]:
    return frozenset(re.findall(_UNIT, " ".join(entries).lower()))


def _with_built_in(own: Table, tables: dict[str, Table]) -> Table:
    """A user's table adds to the one that has the same word for "answer", which it takes out of `tables`."""
    same = [name for name, table in tables.items() if table["answer"].keys() & own.get("answer", {}).keys()]
    known = tables.pop(same[0]) if same else {}
    return {key: {**known.get(key, {}), **own.get(key, {})} for key in {*known, *own}}


class Languages:
    """A text is in the language whose table has the most of its words."""

    def __init__(self, *users_tables: Table) -> None:
        tables = dict(built_in())
        self._english = _units(entry for entries in tables.pop("en").values() for entry in entries)
        added = [_with_built_in(own, tables) for own in users_tables]
        self._others = [self._language(each) for each in (*added, *tables.values())]
        self._all = [ENGLISH, *(each.words for each in self._others)]
        self._foreign = frozenset().union(*(each.units for each in self._others)) - self._english
        self._no_names = _units(
            entry for each in tables.values() for key in ("not", "numbers") for entry in each.get(key, ())
        )
        self._numbers = tuple(word for each in self._others for word in each.numbers)
        self._remembered = lru_cache(maxsize=1 << 15)(self._candidates)

    def of(self, text: str, prompt: str = "") -> Vocabulary:
        """The prompt decides where the reply leaves it open, as "B" and "no" do."""
        candidates = self._remembered(text) if len(text) < _SAMPLE else self._candidates(text)
        if len(candidates) > 1:
            for words in self._remembered(prompt):
                if words in candidates:
                    return words
        return candidates[0]

    def of_prompt(self, prompt: str) -> Vocabulary:
        return self._remembered(prompt)[0]

    def _language(self, table: Table) -> _Language:
        units = _units(entry for entries in table.values() for entry in entries)
        answers = _units(entry for entry in table.get("answer", ()) if " " not in entry)
        numbers = tuple(word for key in ("numbers", "scales") for word in table.get(key, ()) if len(word) > 3)
        return _Language(Vocabulary(table), units, frozenset(filter(has_unspaced, units)) | answers, numbers)

    def _candidates(self, text: str) -> list[Vocabulary]:
        if text.isdecimal():
            return self._all
        sample = text if len(text) <= 2 * _SAMPLE else f"{text[:_SAMPLE]} {text[-_SAMPLE:]}"
        if sample.isascii():
            listed = sample.encode().translate(_ASCII_LETTERS).decode().split()
        else:
            listed = re.findall(_UNIT, sample.lower())
        if _NAME.fullmatch(sample) and self._no_names.isdisjoint(listed):
            return self._all
        if not (foreign := self._foreign.intersection(listed)):
            if len(listed) > 2:
                return [ENGLISH]
            is_common = any(len(unit) > 1 and unit in self._english for unit in listed)
            if not (is_common or "".join(listed).endswith(self._numbers)):  # a number, a letter or a name
                return self._all
        units = set(listed)
        english = len(units & self._english)
        scores = {ENGLISH: english}
        for words, own, decisive, numbers in self._others:
            if len(listed) > 2 and foreign.isdisjoint(own):
                continue
            is_number = len(units) == 1 and min(units).endswith(numbers)
            shared = len(units & own) or is_number
            if not decisive.isdisjoint(units):
                scores[words] = shared + english
            elif shared >= _LEAST_SHARE * len(units):
                scores[words] = shared
        if not (best := max(scores.values())):  # a name
            return self._all
        return [words for words, score in scores.items() if score == best]


@cache
def built_in_languages() -> Languages:
    return Languages()
