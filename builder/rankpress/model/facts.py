"""What is known about models. Facts describe and never score, so no build holds them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from rankpress.model.problems import Source
from rankpress.model.schema import Frozen, Text, Texts

Fact = bool | int | float | str

STANDARD = ("organization", "parameters", "open_weights", "license", "released", "url")
SIZE_UNITS = {"T": 10**12, "B": 10**9, "M": 10**6, "K": 10**3}
_SIZE = re.compile(r"(?P<number>\d+(?:\.\d+)?(?:e\+?\d\d?)?)\s*(?P<unit>[TBMK]?)", re.IGNORECASE)
_DATE = re.compile(r"(?P<day>\d{4}(?:[-/]\d\d){0,2})(?:[T ]\d\d:\d\d.*)?")


def _size(value: Any) -> int:
    if found := _SIZE.fullmatch(str(value).strip()):
        size = round(float(found["number"]) * SIZE_UNITS.get(found["unit"].upper(), 1))
        # A bare 8 most likely means 8B, and would be published as eight parameters.
        if 10**4 <= size < 10**16:
            return size
    raise ValueError(f"parameters cannot be {value!r:.40}.\nWrite a size such as 8B, 135M or 8000000000.")


def first_day(released: str) -> date:
    """Of a year or a month, if `released` gives no day."""
    return date.fromisoformat(f"{released}-01-01"[:10])


def _date(text: str) -> str:
    found = _DATE.fullmatch(text.strip())
    try:
        first_day(day := found["day"].replace("/", "-") if found else "")
    except ValueError:
        fix = "Write the year first, as in 2026-11-02. The month or the year alone will also do."
        raise ValueError(f"released cannot be {text!r:.40}.\n{fix}") from None
    return day


def _web_address(text: str) -> str:
    try:
        parts = urlsplit(text := text.strip())
        if parts.scheme in ("http", "https") and parts.hostname and not re.search(r"[\s\x00-\x1f]", text):
            return text
    except ValueError:
        pass
    raise ValueError(
        f"{text!r:.60} is not an http(s) URL.\nWrite it in full, such as https://example.org/bot."
    )


def _own_facts(facts: Any) -> Any:
    """Files give text. Which of it is a number, only the whole column shows."""
    if not isinstance(facts, dict):
        return facts
    typed: dict[str, Fact] = {}
    for name, value in facts.items():
        if name in ("name", *STANDARD):
            raise ValueError(f"{name} is not a column of your own.\nMove it out of facts, one level up.")
        if isinstance(value, dict):
            raise ValueError(f"{name} has keys of its own.\nWrite a text, a number, true or false.")
        text = (", ".join(map(str, value)) if isinstance(value, list) else str(value)).strip()
        if text.lower() in ("true", "false"):
            typed[name] = text.lower() == "true"
        elif text:
            typed[name] = text
    return typed


def are_versions(name: str, values: Iterable[Fact]) -> bool:
    """By the column's name, or by a value such as 1.10. Amounts have a telling name, or all two decimals."""
    if re.search(r"version|revision|\b(?:release|build|commit|ver|v)\b", name.lower()):
        return True
    texts = set(map(str, values))
    are_amounts = re.search(r"price|cost|[$€%]|usd", name.lower()) or (
        len(texts) > 1 and all(re.fullmatch(r"\d+\.\d\d", text) for text in texts)
    )
    return not are_amounts and any(re.fullmatch(r"\d+\.10", text) for text in texts)


class ModelFacts(Frozen):
    """One model in content/models.yml."""

    name: Text = ""
    """The name that readers see, unless a board.yml gives another. Default: the id."""
    organization: Text = ""
    url: Annotated[Text, AfterValidator(_web_address)] = ""
    """The model's own page, with http or https."""
    released: Annotated[Text, AfterValidator(_date)] = ""
    """2026-11-02, 2026-11 or 2026."""
    parameters: Annotated[int, BeforeValidator(_size, json_schema_input_type=str | int)] | None = None
    """8B, 135M or a plain number."""
    open_weights: bool | None = None
    license: Text = ""
    aliases: Texts = ()
    """Other ids of the same model, in any board."""
    facts: Annotated[dict[str, Fact], BeforeValidator(_own_facts)] = Field(default_factory=dict)
    """Your own columns."""

    def known(self) -> dict[str, Fact]:
        """The facts that are given, the owner's own among them."""
        standard = {name: getattr(self, name) for name in ("name", *STANDARD)}
        return {name: value for name, value in standard.items() if value not in (None, "")} | self.facts


@dataclass(frozen=True)
class Catalog:
    """The facts of a whole site."""

    models: Mapping[str, ModelFacts] = field(default_factory=dict)
    sources: Mapping[str, Source] = field(default_factory=dict)

    @cached_property
    def _aliases(self) -> dict[str, str]:
        return {alias: model for model, facts in self.models.items() for alias in facts.aliases}

    def main_id(self, model: str) -> str:
        """The id that stands for a model on all boards."""
        return self._aliases.get(model, model)

    def of(self, model: str) -> ModelFacts:
        return self.models.get(self.main_id(model), _NOTHING)

    @cached_property
    def columns(self) -> list[str]:
        """The facts that any model has, but for the name: the standard ones, then the owner's own."""
        given = dict.fromkeys(name for facts in self.models.values() for name in facts.known())
        own = [name for name in given if name not in ("name", *STANDARD)]
        return [*(name for name in STANDARD if name in given), *own]

    @cached_property
    def date_columns(self) -> list[str]:
        """`released`, and those of the owner's own facts that hold only days."""
        known = [facts.known() for facts in self.models.values()]
        return [
            name
            for name in self.columns
            if name == "released" or all(_is_day(each[name]) for each in known if name in each)
        ]

    @property
    def date_column(self) -> str:
        """The fact that places a model in time."""
        return next(iter(self.date_columns), "released")


def _is_day(value: Fact) -> bool:
    try:
        return date.fromisoformat(str(value)).isoformat() == value
    except ValueError:
        return False


_NOTHING = ModelFacts.model_construct()
