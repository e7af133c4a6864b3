"""The base of every type that an owner writes, and pydantic's errors reworded for that owner."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from rankpress.model.problems import ContentError, KeyPath, Problem, Source, suggest


class Frozen(BaseModel):
    """A field's docstring is what editors show for it, through the published JSON Schemas."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        serialize_by_alias=True,
    )

    def written(self) -> dict[str, Any]:
        """As JSON data without defaults, so that a later release's new option changes no hash."""
        return self.model_dump(mode="json", exclude_defaults=True)


def _as_text(value: Any) -> Any:
    return str(value).lower() if isinstance(value, int | float) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Text = Annotated[str, BeforeValidator(_as_text, json_schema_input_type=str | float | bool)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_list, json_schema_input_type=Text | list[Text])]
Share = Annotated[float, Field(ge=0, le=1)]

M = TypeVar("M")

_FIXES = {
    "string_type": "Write it as text, in quotes.",
    "string_pattern_mismatch": "Write a language code that starts in small letters, such as en or pt-BR.",
    "bool_parsing": "Write true or false.",
    "bool_type": "Write true or false.",
    "float_parsing": "Write a number with a decimal point, such as 0.5.",
    "int_parsing": "Write a whole number, such as 2.",
    "tuple_type": "Write a list, with each item on its own line after a dash.",
    "dict_type": "Write it as lines of key: value.",
    "model_type": "Write it as lines of key: value.",
}


@cache
def adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def validate(kind: type[M], data: Any, source: Source) -> M:
    """A validator's own ValueError is read as the fault and, after a line break, its fix."""
    hashable: Any = kind
    try:
        valid: M = adapter(hashable).validate_python(data)
    except ValidationError as error:
        details = error.errors(include_url=False)
        # pydantic also calls a list too short when its items were refused.
        causes = [detail for detail in details if detail["type"] != "too_short" or not detail["input"]]
        raise ContentError(*(_reword(kind, detail, source) for detail in causes or details)) from None
    return valid


def _reword(kind: Any, detail: ErrorDetails, source: Source) -> Problem:
    path, fault = detail["loc"], detail["type"]
    key = next((part for part in reversed(path) if isinstance(part, str)), "this")
    place = source.at(*path)
    if fault == "extra_forbidden":
        return Problem(place, f"{key} is not a known key here.", suggest(key, _keys_at(kind, path[:-1])))
    if fault in ("missing", "missing_argument"):
        return Problem(place, f"{key} is missing.", f"Add {key}.")
    if fault == "value_error":
        what, _, fix = str(detail["ctx"]["error"]).partition("\n")
        return Problem(place, what, fix or f"Correct {key}.")
    if fault in ("too_long", "string_too_long"):
        return Problem(place, f"{key} is too long.", f"Shorten it to {detail['ctx']['max_length']} at most.")
    value = repr(detail["input"])
    shown = value if len(value) <= 60 else value[:57] + "..."
    fix = _FIXES.get(fault, detail["msg"].replace("Input should", "It must") + ".")
    return Problem(place, f"{key} cannot be {shown}.", fix)


def _keys_at(kind: type[BaseModel], path: KeyPath) -> list[str]:
    for part in path:
        if part in kind.model_fields:
            kind = next(_models_in(kind.model_fields[str(part)].annotation), kind)
    return [field.alias or name for name, field in kind.model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
