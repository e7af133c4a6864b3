"""Rows from the files of a folder, each with its line, under the column names that rankpress uses."""

import csv
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rankpress.content.yaml_files import read_text, read_yaml
from rankpress.model.problems import ContentError, Place, Problem, Source, collecting

Row = tuple[dict[str, Any], Source]

_JSON = json.JSONDecoder(parse_float=str, parse_int=str)


@dataclass(frozen=True)
class Shape:
    """The columns of one kind of table."""

    known: tuple[str, ...]
    required: tuple[str, ...]
    renamed: Mapping[str, str] = field(default_factory=dict)  # ours to the owner's


def files_in(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.is_file())
    return sorted(
        path for path in found if not any(p.startswith(".") for p in path.relative_to(folder).parts)
    )


def read_rows(folder: Path, shape: Shape, problems: list[Problem]) -> Iterator[Row]:
    for path in files_in(folder):
        with collecting(problems):
            if (reader := _READERS.get(path.suffix.lower())) is None:
                raise ContentError(Problem(Place(str(path)), "not a kind of file that is read.", "Move it."))
            yield from reader(path)


def _jsonl(path: Path) -> Iterator[Row]:
    file = str(path)
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if not line.isspace():
                yield _JSON.decode(line), Source(file, number)


def _json(path: Path) -> Iterator[Row]:
    for row in _JSON.decode(read_text(path)):
        yield row, Source(str(path))


def _yaml(path: Path) -> Iterator[Row]:
    rows, source = read_yaml(path)
    for position, row in enumerate(rows or ()):
        yield row, source.inside(position)


def _csv(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8-sig", newline="") as lines:
        reader = csv.DictReader(lines)
        for row in reader:
            yield {key: cell for key, cell in row.items() if cell}, Source(str(path), reader.line_num)


_READERS: dict[str, Callable[[Path], Iterator[Row]]] = {
    ".jsonl": _jsonl,
    ".json": _json,
    ".yml": _yaml,
    ".yaml": _yaml,
    ".csv": _csv,
}
