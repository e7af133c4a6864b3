"""The rows of a file of runs, one for each run."""

import os
from collections.abc import Iterator
from pathlib import Path

from rankpress.content.run_fields import COLUMNS, SYNONYMS, states_failure
from rankpress.content.runs.measured import asked_columns
from rankpress.content.runs.repeats import repeats_of
from rankpress.content.tables import Row, Shape, Table, full_suffix
from rankpress.model.board import Settings
from rankpress.model.problems import Place, Problem, collecting


def runs_shape(settings: Settings) -> Shape:
    return Shape(
        (*COLUMNS, *asked_columns(settings)),
        ("test", "output") if settings.model_from_file else ("model", "test", "output"),
        settings.columns.runs,
        strict=False,
        may_lack=lambda row, column: column == "output" and states_failure(row),
        stand_ins={"output": ("messages", "score", *settings.measures)},
        synonyms=SYNONYMS,
    )


def file_rows(path: Path | Table, shape: Shape, problems: list[Problem]) -> Iterator[Row]:
    """One row for each run. Where `shape` requires no model, the default is the file's name."""
    table = path if isinstance(path, Table) else Table(path)
    model = None if "model" in shape.required else model_of_file(Path(table.name or table.path))
    known_problems = len(problems)
    source = None
    for row, source in table.read(shape, problems):
        if model:
            row["model"] = row.get("model") or model
        if type(row.get("output")) is list or type(row.get("score")) is list:
            with collecting(problems):
                yield from ((repeat, source) for repeat in repeats_of(row, source))
        else:
            yield row, source
    if source is None and len(problems) == known_problems:
        fix = "Export it again. To take a model off the board, delete its file."
        problems.append(Problem(Place(str(table.path)), "this file has no runs.", fix))


def model_of_file(path: Path) -> str:
    name = os.fsencode(path.name).decode(errors="replace")  # the same in every locale
    return name[: len(name) - len(full_suffix(path))]
