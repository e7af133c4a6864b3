"""What the steps of `init --from` work on: the owner's tables and choices, and the board so far."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import yaml

from rankpress.content.decoding.json_text import as_text
from rankpress.content.runs.rows import model_of_file
from rankpress.content.runs.scores import Scale
from rankpress.content.tables import Row, Shape, Table, files_in, is_table
from rankpress.content.tables.headers import UNREAD, folded
from rankpress.model.problems import ContentError, Place, Problem, stop_at

# The names that benchmarks commonly use.
USUAL_NAMES = {
    "test": "id test_id task_id question_id instance_id problem_id item_id sample_id example_id qid",
    "model": "model_name model_id model_name_or_path system system_name",
    "output": "response completion prediction generation reply model_output model_answer model_response "
    "outputs responses completions predictions generations",
    "messages": "conversation trajectory",
    "score": "resolved passed correct is_correct reward valid solved",
    "repeat": "trial epoch attempt",
    "prompt": "question problem instruction query origin_prompt",
    "expected": "reference references gold gold_answer target ground_truth correct_answer expected_answer "
    "expected_output reference_answer answer_key final_decision",
}
# These may mean other things too. The first that the files have is taken, if no other name fits.
LAST_NAMES = {
    "test": "unique_id doc_id uid idx index",
    "expected": "answers ideal targets gold_label label solution canonical_solution",
    "output": "raw_response raw_output full_response llm_response llm_output llm_answer generated_text "
    "generated_answer predicted_answer extracted_answer parsed_answer final_answer",
    "score": "accuracy acc exact_match em success pass grade f1",
}
_MAX_NAME_WORDS = 4
_HEADER_NAMES = (*USUAL_NAMES, *" ".join(USUAL_NAMES.values()).split(), "answer", "winner")
_SAMPLED_ROWS = 1000
_MAX_LISTED = 30


@dataclass(frozen=True)
class Choices:
    """What the owner said on the command line."""

    title: str
    rule: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # from our name to the owner's
    scale: Scale | None = None
    metrics: Sequence[str] = ()
    rank_by: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)  # for board.yml, whatever the steps find
    reported: bool | None = None  # whether scores are totals; None if the tables are to show it
    tasks: Sequence[str] = ()  # patterns of the columns that are one task each
    models: Sequence[str] = ()  # patterns of the columns that are one model's each
    paths: str | None = None  # such as {model}/{category}/output.json
    measures: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # with their keys in board.yml
    better: str | None = None  # this and the unit are of the figure that ranks
    unit: str | None = None
    pictures: Path | None = None  # the folder that holds them


@dataclass(frozen=True, eq=False)
class Given(Table):
    """One of the owner's tables. Its rows here have every filled cell, under the names as written."""

    folder: Path | None = None  # the given folder that it was found in; None if it was named itself
    header_names: tuple[str, ...] = _HEADER_NAMES  # by which its header is found below a title

    @cached_property
    def _top(self) -> tuple[list[str], list[dict[str, Any]], list[Problem]]:
        names: dict[str, str | None] = {}
        problems: list[Problem] = []
        shape = replace(self._as_written, on_column=names.__setitem__)
        rows = [row for row, _ in islice(self.read(shape, problems), _SAMPLED_ROWS)]
        return list(names), rows, problems

    @property
    def _as_written(self) -> Shape:
        return Shape(self.header_names, (), strict=False, as_written=True)

    @property
    def columns(self) -> list[str]:
        return self._top[0]

    @property
    def sample(self) -> list[dict[str, Any]]:
        """The first rows."""
        return self._top[1]

    @property
    def is_faulty(self) -> bool:
        return bool(self._top[2])

    @property
    def place(self) -> Place:
        return Place(str(self.path))

    @property
    def full_path(self) -> Path:
        """A link keeps its own name."""
        return Path(os.path.normpath(self.path.absolute()))

    @cached_property
    def _written(self) -> dict[str, str]:
        return {folded(name): name for name in reversed(self.columns)}

    def column(self, *names: str | None) -> str | None:
        """The first of these that the table has, as it is written there."""
        keys = (folded(name) for name in names if name is not None)
        return next((self._written[key] for key in keys if key in self._written), None)

    def cells(self, name: str | None) -> list[Any]:
        """The filled cells of the first rows. Empty if the table has no such column."""
        column = name if name in self.columns else self.column(name)
        return [row[column] for row in self.sample if column is not None and row.get(column, "") != ""]

    def renamed(self, names: Mapping[Any, str]) -> "Given":
        rows = (({names.get(name, name): row[name] for name in row}, at) for row, at in self.rows())
        return self.with_rows(rows)

    def rows(self, on_short: Callable[[Problem], None] | None = None) -> list[Row]:
        problems: list[Problem] = []
        rows = list(self.read(replace(self._as_written, on_short=on_short), problems))
        stop_at(problems)
        return rows

    def with_rows(self, rows: Iterable[Row], name: str = "") -> "Given":
        """The table in another layout. Messages still name the lines of its file."""
        return replace(self, records=list(rows), name=name or self.name)


@dataclass
class Draft:
    """A step takes the tables that it has used out of `tables`, or replaces them for the later steps."""

    tables: list[Given]
    choices: Choices
    settings: dict[str, Any] = field(default_factory=dict)  # of board.yml
    files: dict[str, bytes] = field(default_factory=dict)  # by their paths in the board's folder
    report: list[str] = field(default_factory=list)  # what was chosen for the owner

    def usual(self, table: Given, ours: str) -> str | None:
        """The table's column for one of ours: the one that the owner named, or else the most usual one."""
        named = self.choices.columns
        if named.get(ours) == UNREAD:
            return None
        usual = ([] if ours in named else USUAL_NAMES[ours].split()) + (
            [named.get("id", "id"), *LAST_NAMES[ours].split()] if ours == "test" else []
        )
        taken = {folded(theirs) for other, theirs in named.items() if other not in (ours, "id")}
        free = (name for name in (ours, *usual) if folded(name) not in taken)
        return table.column(named.get(ours), *(name for name in free if can_be(table, name)))

    def cells(self, table: Given, ours: str) -> list[str]:
        """The first filled cells of that column, as text."""
        return list(map(as_text, table.cells(self.usual(table, ours))))

    def stem(self, table: Given) -> str:
        """The file's name, or its folder's if that tells the files apart better."""
        paths = [each.full_path for each in self.tables]
        is_shared = [path.name for path in paths].count(table.path.name) > 1
        is_apart = len({path.parent for path in paths}) == len(paths) > 1
        is_dated = is_apart and re.search(r"\d{4}-?\d\d-?\d\d[T_-]?\d\d", table.name)
        return table.full_path.parent.name if is_shared or is_dated else model_of_file(Path(table.name))

    def replace(self, table: Given, other: Given) -> None:
        self.tables[[each is table for each in self.tables].index(True)] = other


def can_be(table: Given, name: str) -> bool:
    """Whether a column holds what its usual name suggests. One called system may hold a system prompt."""
    texts = map(str, table.cells(name) if name == "system" else ())
    return not any(
        (len(text.split()) > 1 and text.rstrip().endswith("."))
        or (len(text.split()) > _MAX_NAME_WORDS and text.startswith("You "))
        for text in texts
    )


def find_tables(paths: Sequence[Path], choices: Choices) -> list[Given]:
    found: dict[Path, Path | None] = {path: None for path in paths if not path.is_dir()}
    for folder in filter(Path.is_dir, paths):
        found |= {file: folder for file in files_in(folder) if is_table(file) and file not in found}
    names = (*_HEADER_NAMES, *choices.columns.values())
    return [Given(file, file.name, None, folder, names) for file, folder in found.items()]


def path_parts(tables: Sequence[Given]) -> list[list[str]]:
    """The folders below the one that holds them all, and each file's name without its extension."""
    paths = [table.full_path.with_name(model_of_file(Path(table.name))) for table in tables]
    root = Path(os.path.commonpath([path.parent for path in paths]))
    parts = [list(path.relative_to(root).parts) for path in paths]
    depth = max(map(len, parts))
    return [[""] * (depth - len(each)) + each for each in parts]


def matching(names: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """Those that a pattern names, or fits with its * and ?. One that begins with ! leaves names out."""

    def fits(name: str, patterns: Iterable[str]) -> bool:
        return any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)

    wanted = [pattern for pattern in patterns if not pattern.startswith("!")] or ["*"]
    unwanted = [pattern[1:] for pattern in patterns if pattern.startswith("!")]
    return [name for name in names if fits(name, wanted) and not fits(name, unwanted)]


def question(place: Place, what: str, readings: Mapping[str, str]) -> ContentError:
    """`readings` has, for each way to read the files, the options that choose it."""
    fix = "\n  ".join(f"{reading}, add: {options}" for reading, options in readings.items())
    return ContentError(Problem(place, what, fix))


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(name.strip()[:40] for name in names[:_MAX_LISTED])
    return f"{shown} and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else shown


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_sequence(
        self, tag: str, sequence: Any, flow_style: bool | None = None
    ) -> yaml.SequenceNode:
        return super().represent_sequence(tag, sequence, all(type(item) in (int, float) for item in sequence))

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        # YAML takes these for line breaks, and gives them back unchanged only from an escape.
        if re.search("[\x85\u2028\u2029]", value):
            style = '"'
        elif "\n" in value:
            style = "|"
        return super().represent_scalar(tag, value, style)


def as_yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=110)
