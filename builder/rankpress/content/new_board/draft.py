"""What the steps of `init --from` work on: the owner's tables and choices, and the board so far."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import yaml

from rankpress.content.decoding.json_text import as_text, json_text
from rankpress.content.new_board.figures import numbers
from rankpress.content.new_board.vocabulary import LAST_NAMES, REFERENCES, USUAL_NAMES, spelled_out, words
from rankpress.content.runs.rows import model_of_file
from rankpress.content.runs.scores import Scale
from rankpress.content.tables import Row, Shape, Table, files_in, is_table
from rankpress.content.tables.headers import UNREAD, folded
from rankpress.model.problems import ContentError, Place, Problem, stop_at

TIMESTAMP = re.compile(r"\d{4}-?\d\d-?\d\d[T_-]?\d\d")
_HEADER_NAMES = (*USUAL_NAMES, *chain(*USUAL_NAMES.values()), "answer", "winner")  # found below a title
_REFERENCE_NAMES = (*USUAL_NAMES["expected"], "answer", *LAST_NAMES["expected"])
_SYSTEM_PROMPT = re.compile(r"\S\s+\S*\.\s*\Z|\AYou(?: +\S+){4}")
_SAMPLED_ROWS = 1000
_MAX_LISTED = 30


@dataclass
class Choices:
    """What the owner said on the command line. A step adds what it finds, and removes what it has done."""

    rule: str | None = None
    columns: dict[str, str] = field(default_factory=dict)  # from our name to the owner's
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


@dataclass(eq=False)
class Given(Table):
    """One of the owner's tables. Its rows here have every filled cell, under the names as written."""

    choices: Choices = field(default_factory=Choices)
    folder: Path | None = None  # the given folder that it was found in; None if it was named itself
    titles: list[str] = field(default_factory=list)  # the rows above its header

    def __post_init__(self) -> None:
        self.place = Place(str(self.path))
        self.full_path = Path(os.path.normpath(self.path.absolute()))  # a link keeps its own name
        known = *_HEADER_NAMES, *self.choices.columns.values()
        references = self.choices.columns.get("expected", "expected"), *_REFERENCE_NAMES
        self._shape = Shape(known, (), strict=False, as_written=True, references=references)
        names: dict[str, str | None] = {}
        problems: list[Problem] = []
        shape = replace(self._shape, on_column=names.__setitem__, on_title=self.titles.append)
        rows = list(islice(self.read(shape, problems), _SAMPLED_ROWS))
        self.sample, self.has_sheets = [row for row, _ in rows], any(at.file[-1] == "]" for _, at in rows)
        self.columns, self.is_faulty = list(names), bool(problems)
        self._written = {_key(name): name for name in reversed(names)} | {name: name for name in names}
        self.has_system_prompt = any(map(_SYSTEM_PROMPT.search, self.texts("system")))

    def column(self, *names: str | None) -> str | None:
        """The first of these that the table has, as it is written there."""
        keys = (key for name in names if name is not None for key in (name, _key(name)))
        return next((self._written[key] for key in keys if key in self._written), None)

    def usual(self, ours: str) -> str | None:
        """The column for one of ours: the one that the owner named, or else the most usual one."""
        named = self.choices.columns
        if named.get(ours) == UNREAD:
            return None
        names = [ours] if ours in named else [ours, *USUAL_NAMES[ours]]
        names += [named.get("id", "id"), *LAST_NAMES[ours]] if ours == "test" else []
        taken = {folded(theirs) for other, theirs in named.items() if other not in (ours, "id")}
        taken |= {"system"} if self.has_system_prompt else set()
        return self.column(named.get(ours), *(name for name in names if folded(name) not in taken))

    def cells(self, name: str | None) -> list[Any]:
        """The filled cells of the first rows. Empty if the table has no such column."""
        column = self.column(name)
        return [row[column] for row in self.sample if column is not None and row.get(column, "") != ""]

    def texts(self, name: str | None) -> list[str]:
        return list(map(as_text, self.cells(name)))

    def numbers(self, name: str | None) -> list[float]:
        return numbers(self.cells(name))

    def rows(self, on_short: Callable[[Problem], None] | None = None) -> list[Row]:
        problems: list[Problem] = []
        rows = list(self.read(replace(self._shape, on_short=on_short), problems))
        stop_at(problems)
        return rows

    def with_rows(self, rows: Iterable[Row]) -> "Given":
        """A copy in another layout. Messages still name the lines of its file."""
        return replace(self, records=list(rows))

    def rewrite(self, rows: Iterable[Row]) -> None:
        """Gives the table itself another layout, for the later steps."""
        self.records = list(rows)
        self.__post_init__()

    def rename(self, names: Mapping[Any, str]) -> None:
        if names:
            self.rewrite(({names.get(name, name): row[name] for name in row}, at) for row, at in self.rows())

    def error(self, what: str, fix: str) -> ContentError:
        return ContentError(Problem(self.place, what, fix))


@lru_cache(maxsize=4096)
def _key(column: str) -> str:
    return folded(spelled_out(column))


@dataclass
class Draft:
    """A step takes the tables that it has used out of `tables`, or rewrites them for the later steps."""

    tables: list[Given]
    choices: Choices
    settings: dict[str, Any]  # of board.yml
    files: dict[str, bytes] = field(default_factory=dict)  # by their paths in the board's folder
    report: list[str] = field(default_factory=list)  # what was chosen for the owner
    has_nameless_scores: bool = False  # a step took numbers for scores that the owner did not call so

    def note(self, sentence: str, names: Iterable[str]) -> None:
        """Reports the sentence with the names in place of its {}, if there are any."""
        if found := list(dict.fromkeys(names)):
            self.report.append(sentence.replace("{}", listed(found)))

    def has(self, ours: str) -> bool:
        return any(table.usual(ours) for table in self.tables)

    @property
    def has_references(self) -> bool:
        by_other_names = (each.column("answer") or REFERENCES & {*words(each.name)} for each in self.tables)
        return self.has("expected") or any(by_other_names)


def find_tables(paths: Sequence[Path], choices: Choices) -> list[Given]:
    found: dict[Path, Path | None] = {path: None for path in paths if not path.is_dir()}
    for folder in filter(Path.is_dir, paths):
        found |= {file: folder for file in files_in(folder) if is_table(file) and file not in found}
    return [Given(file, file.name, None, choices, folder) for file, folder in found.items()]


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

    def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> Any:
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


def as_jsonl(rows: Iterable[Mapping[str, Any]]) -> bytes:
    return "".join(json_text(row) + "\n" for row in rows).encode()
