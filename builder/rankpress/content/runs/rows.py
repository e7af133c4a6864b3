"""The rows of a file of runs, one for each run."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from rankpress.content.decoding.cells import prompt_id
from rankpress.content.decoding.dates import day_positions, with_day_at
from rankpress.content.run_fields import COLUMNS, SYNONYMS, states_failure
from rankpress.content.runs.repeats import is_plain, runs_in
from rankpress.content.runs.scores import asked_columns
from rankpress.content.tables import Row, Shape, Table, full_suffix
from rankpress.content.tables.headers import UNREAD, folded
from rankpress.model.board import Settings
from rankpress.model.problems import Place, Problem, collecting

COPIED = ("prompt", "expected")  # columns of tests, which a file of runs may repeat


def runs_shape(settings: Settings) -> Shape:
    known, named = (*COLUMNS, *COPIED, *asked_columns(settings)), settings.columns
    taken = set(map(folded, (*known, *named.runs.values(), UNREAD)))
    copied = {
        ours: name for ours, name in named.tests.items() if ours in COPIED and folded(name) not in taken
    }
    return Shape(
        known,
        ("test", "output") if settings.model_from_file else ("model", "test", "output"),
        copied | named.runs,
        strict=False,
        may_lack=lambda row, column: column == "output" and states_failure(row),
        stand_ins={"output": ("messages", "score", *settings.measures), "test": ("prompt",)},
        synonyms=SYNONYMS,
    )


def file_rows(path: Path | Table, shape: Shape, problems: list[Problem]) -> Iterator[Row]:
    """One row for each run. Where `shape` requires no model, the default is the file's name."""
    table = path if isinstance(path, Table) else Table(path)
    model = None if "model" in shape.required else model_of_file(Path(table.name or table.path))
    known_problems = len(problems)
    source = None
    day_position = cache(lambda: _day_position(table, shape))
    for row, source in table.read(shape, problems):
        prompt, _ = row.pop("prompt", None), row.pop("expected", None)
        if prompt and "test" not in row:
            row["test"] = prompt_id(prompt)
        if "date" in row and _may_be_either(row["date"]) and (position := day_position()):
            row["date"] = with_day_at(row["date"], position)
        if model:
            row["model"] = row.get("model") or model
        if is_plain(row):
            yield row, source
        else:
            with collecting(problems):
                yield from ((run, source) for run in runs_in(row, source))
    if source is None and len(problems) == known_problems:
        fix = "Export it again. To take a model off the board, delete its file."
        problems.append(Problem(Place(str(table.path)), "this file has no runs.", fix))


def _may_be_either(cell: object) -> bool:
    return isinstance(cell, str) and cell[4:5] != "-" and day_positions(cell) == {1, 2}


def _day_position(table: Table, shape: Shape) -> int | None:
    """Beside 14/03/2026, the date 03/04/2026 has its day first too."""
    each = (day_positions(row.get("date")) for row, _ in table.read(shape, []))
    possible = {1, 2}.intersection(*filter(None, each))
    return possible.pop() if len(possible) == 1 else None


def model_of_file(path: Path) -> str:
    name = os.fsencode(path.name).decode(errors="replace")  # the same in every locale
    return name[: len(name) - len(full_suffix(path))]
