"""The columns of runs that board.yml asks for: its measures, and the precision of reported totals."""

from math import isfinite
from typing import Any

from pydantic_core import to_json

from rankpress.content.decoding.cells import FixableError, OfScale, read_number
from rankpress.content.decoding.json_text import as_text
from rankpress.content.run_fields import COLUMNS, NOTHING, UNSCORED, read_count, read_score
from rankpress.model.board import NUMERIC_FIELDS, Settings
from rankpress.model.measures import Measure
from rankpress.model.problems import ContentError, Problem, Source

_LARGEST = 1e15


def asked_columns(settings: Settings) -> tuple[str, ...]:
    precision = ("n", "standard_error") if settings.reported else ()
    return tuple(name for name in dict.fromkeys((*settings.measures, *precision)) if name not in COLUMNS)


def take_measured(row: dict[str, Any], settings: Settings, source: Source) -> dict[str, Any]:
    """Takes these columns out of the row, and gives them as fields of its Run."""
    values = {}
    for name in sorted({*settings.measures, *asked_columns(settings)}.intersection(row)):
        cell = row.pop(name)
        try:
            if (value := _value(name, cell, settings)) is not None:
                values[name] = value
        except (ValueError, TypeError) as error:
            fix = str(error) if isinstance(error, FixableError) else "Write a number, or leave it empty."
            raise ContentError(Problem(source.at(name), f"{name} cannot be {cell!r:.60}.", fix)) from None
    own = {name: values.pop(name) for name in NUMERIC_FIELDS if name in values}
    return own | {"measures": to_json(values).decode() if values else None}


def _value(name: str, cell: Any, settings: Settings) -> float | None:
    measure = settings.measures.get(name) or Measure()
    text = as_text(cell).strip().replace("−", "-")
    if text.lower() in NOTHING or text == UNSCORED:
        return None
    # A standard error is in the unit of the column that ranks, and a score's 5% is 0.05.
    like = settings.measures.get(settings.rank_by) if name == "standard_error" else measure
    value = read_number(text[:-1]) if text.endswith("%") and like and not like.is_share else read_score(text)
    if value is None or not isfinite(value):
        value = read_number(text)  # for its reason
    if isinstance(value, OfScale):
        value = value.on(*(measure.scale or (0, 1)))
    if not abs(value) < _LARGEST:
        raise ValueError
    if value in measure.unknown:
        return None
    if name in ("n", "input_tokens", "output_tokens"):
        value = read_count(cell)
    if (name == "n" and not value) or (name == "standard_error" and value < 0):
        raise FixableError("It must be more than 0. If it is not known, leave it empty.")
    if measure.scale and not measure.scale[0] <= value <= measure.scale[1]:
        raise FixableError(
            "It is outside the scale of {:g} to {:g}. Correct it, or the measure in board.yml. ".format(
                *measure.scale
            )
            + f'If it stands for "not known", give the measure unknown: {value:g}'
        )
    return value
