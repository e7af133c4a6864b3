"""The values of facets and categories. They are stored as text, and ordered as the numbers that they hold."""

import re
from collections.abc import Collection, Iterable

_NUMBER = re.compile(r"[-+]?(?:\d{1,18}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?", re.ASCII)
_DIGITS = re.compile(r"([0-9]{1,18})")


def facet_text(written: str) -> str:
    """One program saves 50.0 where another saves 50."""
    return re.sub(r"^(-?[0-9]+)\.0+$", r"\1", written)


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
