"""The YAML between two lines of dashes at the top of a note or an erratum."""

import re
from datetime import date
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel

from rankpress.content.decoding.text_files import refusal
from rankpress.content.decoding.yaml_files import parse_yaml
from rankpress.model.problems import Source
from rankpress.model.schema import validate

M = TypeVar("M", bound=BaseModel)

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)


def _day(text: str) -> str:
    try:
        return date.fromisoformat(re.split("[T ]", text)[0]).isoformat()
    except ValueError:
        raise ValueError(f"{text[:40]} is not a valid date.\nWrite it as 2027-01-15.") from None


Day = Annotated[str, AfterValidator(_day)]


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, max(position, 0)) + 1


def split_front_matter(kind: type[M], text: str, file: str) -> tuple[M, Source, str]:
    """The body has empty lines in place of the front matter, so that its lines keep their numbers."""
    data, source, start = None, Source(file), 0
    if opening := _OPENING.match(text):
        if not (closing := _CLOSING.search(text, opening.end())):
            fix = "Close it with a line of three dashes: ---"
            raise refusal(file, 1, "the front matter is not closed.", fix)
        (data, source), start = parse_yaml(text[: closing.start()], file), closing.end()
    front = validate(kind, {} if data is None else data, source)
    return front, source, "\n" * text.count("\n", 0, start) + text[start:]
