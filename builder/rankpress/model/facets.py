"""The values of facets and categories. They are stored as text, and ordered as the numbers that they hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

MOST_LEVELS = 60
_RANGES = 20
_NUMBER = re.compile(r"[-+]?(?:\d{1,18}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?", re.ASCII)
_DIGITS = re.compile(r"([0-9]{1,18})")


class Level(NamedTuple):
    """A value of a facet, or a range of its numbers."""

    name: str
    number: float | None


def levels_of(tests: Iterable[Mapping[str, str]]) -> dict[str, dict[str, Level]]:
    """From the facets of each test. For each facet, the level of each value, in order."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for facets in tests:
        for facet, value in facets.items():
            counts[facet][value] += 1
    return {facet: _levels(own) for facet, own in counts.items()}


def _levels(counts: Counter[str]) -> dict[str, Level]:
    """Too many numbers become ranges of about as many tests each. Of too many texts, the rare drop out."""
    numbers = numbers_of(counts)
    if numbers is None or len(counts) <= MOST_LEVELS:
        common = in_order(value for value, _ in counts.most_common(MOST_LEVELS))
        return {value: Level(value, numbers[value] if numbers else None) for value in common}
    ranges, seen, total = defaultdict(list), 0, counts.total()
    for value in in_order(counts):
        ranges[seen * _RANGES // total].append(value)
        seen += counts[value]
    return {
        value: Level(" – ".join(dict.fromkeys((own[0], own[-1]))), numbers[own[len(own) // 2]])
        for own in ranges.values()
        for value in own
    }


def numbers_of(values: Collection[str]) -> dict[str, float] | None:
    """None unless each is a number of its own: the versions 3.1 and 3.10 are not."""
    numbers = {value: float(value) for value in values if _NUMBER.fullmatch(value)}
    return numbers if numbers.keys() == {*values} and len({*numbers.values()}) == len(numbers) else None


def in_order(values: Iterable[str]) -> list[str]:
    """Each once. Numbers come first, and digits within a text count as a number: 8k comes before 16k."""
    distinct = sorted({*values})
    numbers = numbers_of([value for value in distinct if _NUMBER.fullmatch(value)]) or {}
    return [
        *sorted(numbers, key=numbers.__getitem__),
        *sorted((v for v in distinct if v not in numbers), key=_parts),
    ]


def _parts(text: str) -> list[str | int]:
    return [int(part) if at % 2 else part for at, part in enumerate(_DIGITS.split(text))]
