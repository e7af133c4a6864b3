"""A new board's files of runs. They hold no copy of a reference, since editing that would do nothing."""

import csv
import gzip
from collections.abc import Collection, Sequence
from io import StringIO
from pathlib import Path
from typing import Any

from rankpress.content.decoding.json_text import json_text
from rankpress.content.decoding.text_files import format_suffix
from rankpress.content.runs.rows import COPIED, model_of_file, runs_shape
from rankpress.content.tables import Table
from rankpress.model.board import Settings


def runs_files(answers: Sequence[Table], rewritten: Collection[str], settings: Settings) -> dict[str, bytes]:
    """The tables that are named in `rewritten` keep only the columns of runs. The other files are copied."""
    copied = (table for table in answers if table.name not in rewritten and table.records is None)
    files = {table.name: table.path.read_bytes() for table in copied}
    for table in [table for table in answers if table.name not in files]:
        suffix, data = _only_runs(table, settings)
        stem = model_of_file(Path(table.name))
        while stem + suffix in files:
            stem = f"runs-{stem}"
        files[stem + suffix] = data
    return {f"runs/{name}": data for name, data in files.items()}


def _only_runs(table: Table, settings: Settings) -> tuple[str, bytes]:
    shape, path = runs_shape(settings), Path(table.name)
    read = [row for row, _ in table.read(shape, [])]
    rows = [{shape.written(name): cell for name, cell in row.items() if name not in COPIED} for row in read]
    has_objects = any(isinstance(cell, dict | list) for row in read for cell in row.values())
    if format_suffix(path) in (".csv", ".tsv", ".txt") and not has_objects:
        suffix, text = ".csv", _as_csv(rows)
    else:
        suffix, text = ".jsonl", "".join(json_text(row) + "\n" for row in rows)
    if path.suffix.lower() in (".gz", ".parquet"):  # unpacked, it may be too large for GitHub
        return f"{suffix}.gz", gzip.compress(text.encode(), compresslevel=6, mtime=0)
    return suffix, text.encode()


def _as_csv(rows: list[dict[str, Any]]) -> str:
    text = StringIO()
    writer = csv.DictWriter(
        text, list(dict.fromkeys(name for row in rows for name in row)), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
