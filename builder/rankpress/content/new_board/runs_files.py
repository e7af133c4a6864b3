"""A new board's files of runs. They hold no copy of a reference, since editing that would do nothing."""

import csv
import gzip
from collections.abc import Collection, Mapping
from io import StringIO
from pathlib import Path
from typing import Any

from rankpress.content.decoding.json_text import json_text
from rankpress.content.decoding.text_files import format_suffix
from rankpress.content.new_board.saved_responses import with_response_decoded
from rankpress.content.runs.rows import model_of_file, runs_shape
from rankpress.content.tables import read_file
from rankpress.model.board import Settings


def runs_files(
    answers: Mapping[str, Path], rewritten: Collection[Path], settings: Settings
) -> dict[str, bytes]:
    """`rewritten` keep only the columns of runs. The others are copied."""
    files = {name: path.read_bytes() for name, path in answers.items() if path not in rewritten}
    for name, path in answers.items():
        if path in rewritten:
            suffix, data = _only_runs(path, settings)
            stem = model_of_file(Path(name))
            while stem + suffix in files:
                stem = f"runs-{stem}"
            files[stem + suffix] = data
    return {f"runs/{name}": data for name, data in files.items()}


def _only_runs(path: Path, settings: Settings) -> tuple[str, bytes]:
    shape = runs_shape(settings)
    read = [with_response_decoded(row) for row, _ in read_file(path, shape, [])]
    rows = [{shape.written(name): cell for name, cell in row.items()} for row in read]
    has_objects = any(isinstance(row.get("output"), dict) for row in read)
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
