"""Facts about models in the reader's words: under a name, on a model's page, and as columns to filter by."""

from collections.abc import Iterable
from math import isfinite
from typing import Any, Literal, NamedTuple

from babel.dates import format_skeleton

from rankpress.content.decoding.cells import read_number
from rankpress.model.facts import SIZE_UNITS, Fact, are_versions, first_day
from rankpress.site.context import Site
from rankpress.site.i18n.wording import Wording

_DATE_SKELETONS = {len("2026"): "y", len("2026-11"): "yMMM", len("2026-11-02"): "yMMMd"}
# A filter offers these beside the sizes that models have.
_ROUND_SIZES = [step * 10**power for power in range(7, 13) for step in (1, 3)]


class Shown(NamedTuple):
    key: str
    title: str
    value: Fact
    text: str


def size_text(words: Wording, parameters: int) -> str:
    """As the field writes it in every language: 8B, 135M."""
    unit, size = next((unit, size) for unit, size in SIZE_UNITS.items() if parameters >= size)
    return f"{parameters / size:.4g}".replace(".", words.decimal) + unit


def release_text(words: Wording, released: str) -> str:
    return format_skeleton(_DATE_SKELETONS[len(released)], first_day(released), locale=words.locale)


def _text(words: Wording, key: str, value: Fact) -> str:
    if isinstance(value, bool):
        return words.gettext("Yes") if value else words.gettext("No")
    if isinstance(value, str):
        return release_text(words, value) if key == "released" else value
    if key == "parameters":
        return size_text(words, int(value))
    if isinstance(value, int) and abs(value) >= 10_000:  # a year has no separator
        return words.number(value)
    # As written, unless that is a computed figure with many decimals.
    return words.measure(value) if round(value, 4) != value else str(value).replace(".", words.decimal)


def _title(words: Wording, key: str) -> str:
    _ = words.gettext
    titles = {
        "organization": _("Organisation"),
        "parameters": _("Parameters"),
        "open_weights": _("Open weights"),
        "license": _("Licence"),
        "released": _("Released"),
        "url": _("Web page"),
    }
    return titles.get(key, key)


def facts_of(site: Site, model: str) -> list[Shown]:
    """All but its name."""

    def worded() -> list[Shown]:
        known = site.catalog.of(model).known().items()
        words = site.words
        return [Shown(key, _title(words, key), v, _text(words, key, v)) for key, v in known if key != "name"]

    return site.once(("facts", model), worded)


def byline(site: Site, model: str) -> str:
    """What readers look for first, for the line under a name."""
    facts = site.catalog.of(model)
    size = size_text(site.words, facts.parameters) if facts.parameters else ""
    weights = site.words.gettext("open weights") if facts.open_weights else ""
    # A narrow screen cuts the line between two facts.
    parts = filter(None, (facts.organization, size, weights.replace(" ", "\N{NO-BREAK SPACE}")))
    return " ·\N{NO-BREAK SPACE}".join(parts)


def fact_columns(site: Site, models: Iterable[str]) -> list[dict[str, Any]]:
    """For facts.js: each fact that any of the models has, with a value and a text for each model."""
    columns: dict[str, list[tuple[str, Shown]]] = {key: [] for key in site.catalog.columns}
    for model in sorted(models):
        for fact in facts_of(site, model):
            columns[fact.key].append((model, fact))
    dates = site.catalog.date_columns
    return [
        _column(site.words, key, given, key in dates)
        for key, given in columns.items()
        if given and key != "url"
    ]


def _column(words: Wording, key: str, given: list[tuple[str, Shown]], is_date: bool) -> dict[str, Any]:
    numbers = {model: _as_number(fact.value) for model, fact in given}
    versions = are_versions(key, (fact.value for _, fact in given))
    numeric = not (is_date or versions) and None not in numbers.values()
    kind: Literal["range", "choice"] = "range" if numeric or is_date else "choice"
    cells = [
        {"model": model, "value": numbers[model] if numeric else _as_text(fact.value), "text": fact.text}
        for model, fact in given
    ]
    sizes = [number for number in numbers.values() if number and key == "parameters"]
    steps = [
        (size, size_text(words, size)) for size in _ROUND_SIZES if sizes and min(sizes) < size < max(sizes)
    ]
    return {"key": key, "title": given[0][1].title, "kind": kind, "cells": cells, "steps": steps}


def _as_number(value: Fact) -> float | None:
    """Also of a text such as 0.50 or $3, which is shown as it was written."""
    try:
        number = read_number(str(value).strip("$€£% "))
    except ValueError:
        return None
    return number if isfinite(number) else None


def _as_text(value: Fact) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
