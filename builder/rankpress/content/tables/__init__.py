"""Rows from files as people save them, each with its line, under the column names that rankpress uses."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rankpress.content.decoding.text_files import format_suffix, reading, refusal, refuse_lfs_pointer
from rankpress.content.tables.delimited import delimited_rows
from rankpress.content.tables.headers import Row, Shape, column_problems
from rankpress.content.tables.parquet import parquet_rows
from rankpress.content.tables.privacy_columns import SPLITS, read_splits
from rankpress.content.tables.records import json_rows, record_rows, yaml_rows
from rankpress.content.tables.sheets import sheet_rows
from rankpress.model.problems import Place, Problem, collecting
from rankpress.runtime.progress import tracked

__all__ = ["Row", "Shape", "column_problems"]  # beside what is defined here

MAX_PROBLEMS = 10_000  # of one file; past this they are all alike, and only cost memory

_TEXT_READERS: dict[str, Callable[[Path, Shape], Iterator[Row | Problem]]] = {
    ".jsonl": json_rows,
    ".ndjson": json_rows,
    ".json": json_rows,
    ".yml": yaml_rows,
    ".yaml": yaml_rows,
    ".csv": delimited_rows,
    ".tsv": delimited_rows,
    ".txt": delimited_rows,  # Excel's "Unicode Text"
}
_READERS = {
    **_TEXT_READERS,
    **{f"{suffix}.gz": reader for suffix, reader in _TEXT_READERS.items()},
    ".xlsx": sheet_rows,
    ".parquet": parquet_rows,
}
# What systems and editors leave behind, and notes for people.
_CLUTTER = re.compile(
    r"\..*|~\$.*|.*~|#.*#|__macosx|__pycache__|thumbs\.db|desktop\.ini|.*:zone\.identifier"
    r"|(readme|licen[cs]e|notice|source)([-.][\w-]+)??(\.md|\.txt|\.rst)|readme|licen[cs]e|notice",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Table:
    path: Path
    name: str = ""  # on the board, if that is not the file's own
    records: Sequence[Row] | None = None  # what is read in place of the file

    def read(self, shape: Shape, problems: list[Problem]) -> Iterator[Row]:
        if self.records is None:
            return read_file(self.path, shape, problems)
        rows = record_rows(str(self.path), self.records, shape, typed=False)
        return _without_problems(rows, shape, problems)


def is_clutter(name: str) -> bool:
    return bool(_CLUTTER.fullmatch(name))


def full_suffix(path: Path) -> str:
    return format_suffix(path) + (".gz" if path.suffix.lower() == ".gz" else "")


def is_table(path: Path) -> bool:
    return full_suffix(path) in _READERS


def files_in(folder: Path) -> list[Path]:
    """Follows linked folders and includes broken links, so that no data is skipped without a message."""
    files: list[Path] = []
    folders, seen = [folder] if folder.is_dir() else [], set()
    while folders:
        if (current := folders.pop()).resolve() in seen:
            continue
        seen.add(current.resolve())
        with reading(current):
            for path in sorted(current.iterdir()):
                if not is_clutter(path.name):
                    (folders if path.is_dir() else files).append(path)
    return sorted(files, key=lambda path: path.parts)


def read_rows(folder: Path, shape: Shape, problems: list[Problem]) -> Iterator[Row]:
    with collecting(problems):
        for path in files_in(folder):
            yield from read_file(path, shape, problems)


def read_file(path: Path, shape: Shape, problems: list[Problem]) -> Iterator[Row]:
    """A row holds known columns only, and none that is empty, but for `output`.

    Its values are text, or in formats that have them booleans, lists and mappings.
    """
    with collecting(problems), reading(path):
        if not path.is_file():
            raise refusal(path, 0, "there is no such file.", "Correct the name, or the link.")
        if not is_table(path):
            kinds = f"{', '.join(_TEXT_READERS)}, .xlsx or .parquet"
            fix = f"Save it as one of {kinds}, or move it out of this folder."
            raise refusal(path, 0, "this is not a kind of file that rankpress reads.", fix)
        refuse_lfs_pointer(path)
        rows = tracked(_READERS[full_suffix(path)](path, shape), f"Reading {path.name!a}")
        yield from _without_problems(rows, shape, problems)


def _without_problems(rows: Iterable[Row | Problem], shape: Shape, problems: list[Problem]) -> Iterator[Row]:
    limit, asked = len(problems) + MAX_PROBLEMS, False
    for found in rows:
        if isinstance(found, Problem):
            problems.append(found)
        else:
            doubt = SPLITS in found[0] and read_splits(*found, "private" in shape.renamed)
            if doubt and not asked:
                problems.append(doubt)
                asked = True
            yield found
        if len(problems) > limit:
            what = f"the rest was not read, after {MAX_PROBLEMS:,} problems."
            problems.append(Problem(Place(problems[-1].place.file), what, "Fix those first."))
            return
