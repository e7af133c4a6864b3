"""Which of a file's columns rankpress reads, and what is wrong with their names."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from rankpress.content.tables.privacy_columns import SPLITS, is_split, privacy_advice
from rankpress.model.problems import Place, Problem, Source, closest, suggest

Row = tuple[dict[str, Any], Source]

ANSWER = "output"  # the one column in which an empty cell is a value
OBJECTS = ("prompt", "messages", "expected", "expected_all", "output")  # these may hold any JSON
UNREAD = "none"  # as the owner's name for a column: do not read this column
IMPORT_MARK = "imported"  # the column by which an importer knows its rows
_NUMBERED = re.compile(r"(.*\D)(\d{1,4})")
_PROMPTFOO_COLUMN = re.compile(r"\[[^\]\s]*[A-Za-z][^\]]*\] \S")  # [PROVIDER] PROMPT
# One letter away from a name of ours, but not a typo.
_WORDS = {
    *("role", "text", "height", "idx", "uid", "message", "timeout", "latency", "latencyms"),
    *("scores", "scorer", "scored", "scope", "store"),
}


@dataclass(frozen=True)
class Shape:
    """The columns of one kind of table."""

    known: tuple[str, ...]
    required: tuple[str, ...]
    renamed: Mapping[str, str] = field(default_factory=dict)  # ours to the owner's
    lists: tuple[str, ...] = ()  # can be spread over numbered columns
    mappings: tuple[str, ...] = ()  # can be spread over columns called COLUMN.NAME
    # Strict: YAML has no other keys, and other formats no near misses. Else: YAML has no near misses.
    strict: bool = True
    may_lack: Callable[[dict[str, Any], str], bool] = lambda row, column: False  # a required key
    stand_ins: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # for a required column
    synonyms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # read where the column is absent
    facets: tuple[str, ...] = ()  # the owner's columns that go into `facets`, even if they have another use
    lenient: Collection[str] = ()  # their near misses are no error. With any, YAML may have other keys too
    rest: str = ""  # one of `mappings`, which takes the columns of all other names
    as_written: bool = False  # every column is read, under its own name. `known` only marks the header
    references: Sequence[str] = ()  # with `as_written`: the first of these that a sheet has is `expected`
    on_column: Callable[[str, str | None], None] | None = None  # is told each written name, and ours for it
    on_title: Callable[[str], None] | None = None  # is told each row above the header
    on_short: Callable[[Problem], None] | None = None  # with it, the last cells of a CSV's row may be missing

    @cached_property
    def spellings(self) -> dict[str, str]:
        """From a folded name to ours."""
        usual = {folded(name): name for name in self.known if self.renamed.get(name) != UNREAD}
        return usual | {
            folded(theirs): ours
            for ours, theirs in self.renamed.items()
            if theirs != UNREAD and {ours, ours.partition(".")[0].rstrip("_0123456789")} & {*self.known}
        }

    def missing(self, present: Collection[str]) -> tuple[str, ...]:
        absent = (name for name in self.required if name not in present)
        return tuple(name for name in absent if {*self.stand_ins.get(name, ())}.isdisjoint(present))

    def written(self, column: str) -> str:
        return self.renamed.get(column, column)


class Column(NamedTuple):
    position: int
    name: str
    part: int | str | None = None  # its number in a list, or its key in a mapping


@dataclass(frozen=True)
class Header:
    columns: tuple[Column, ...]
    missing: tuple[str, ...]
    faults: tuple[tuple[str, str, str], ...]  # a written name, what is wrong with it, and the fix
    as_written: bool = False

    @cached_property
    def whole(self) -> list[tuple[int, str]]:
        return [(position, name) for position, name, part in self.columns if part is None]

    @cached_property
    def parts(self) -> list[Column]:
        parts = (column for column in self.columns if column.part is not None)
        return sorted(parts, key=lambda column: (column.name, column.part))

    def problems(self, place: Place) -> list[Problem]:
        return [Problem(place, what, fix) for _, what, fix in self.faults]


def folded(name: str) -> str:
    """`Latency (s)` is latency_s. A leading underscore counts, as in a database's `_id` beside `id`."""
    return _folded(name[:200])


@lru_cache(maxsize=4096)  # a board may come in thousands of files
def _folded(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).strip().casefold()
    return "_" * name.startswith("_") + re.sub(r"[\W_]+", "", name) or name


def find_columns(names: Sequence[str], shape: Shape) -> list[Column]:
    columns = [column for at, name in enumerate(names) if (column := _column(at, name, shape))]
    # Where a file has both the owner's column and one of our name, the owner's is meant.
    theirs = {folded(name) for name in shape.renamed.values()}
    chosen = [column for column in columns if folded(names[column.position]) in theirs]
    taken = {column[1:] for column in chosen}
    columns = [column for column in columns if column in chosen or column[1:] not in taken]
    facets = {folded(facet): facet for facet in shape.facets}
    keys = enumerate(map(folded, names))
    asked_for = (Column(at, "facets", facets[key]) for at, key in keys if key in facets)
    return [*columns, *_by_synonym(names, shape, columns), *asked_for]


def _by_synonym(names: Sequence[str], shape: Shape, found: Sequence[Column]) -> Iterator[Column]:
    used = {column.position for column in found}
    present = {column.name for column in found} | shape.renamed.keys()
    if "done_reason" in present:  # the same thing under a third name
        present.add("finish_reason")
    free = {folded(name): position for position, name in enumerate(names) if position not in used}
    for ours, others in shape.synonyms.items():
        positions = [free[key] for key in map(folded, others) if key in free]
        if positions and ours not in present:
            yield Column(positions[0], ours)


def _column(position: int, written: str, shape: Shape) -> Column | None:
    key = folded(written)
    name = shape.spellings.get(key)
    if name in shape.known and not (name in shape.mappings and "." in written):
        return Column(position, name)
    stem, _, part = (name or written).partition(".")
    if (whole := shape.spellings.get(folded(stem))) in shape.mappings and part.strip():
        return Column(position, whole, part.strip())
    numbered = _NUMBERED.fullmatch(folded(name or written))
    if numbered and name and (listed := name.rstrip("_0123456789")) in shape.lists:
        return Column(position, listed, int(numbered[2]))
    if numbered and (whole := shape.spellings.get(numbered[1])) in shape.lists:
        return Column(position, whole, int(numbered[2]))
    return None


def is_column(name: str, shape: Shape) -> bool:
    return _column(0, name, shape) is not None


def read_header(names: Sequence[str], shape: Shape, *, typed: bool = False) -> Header:
    """`typed` is for YAML, which people write by hand, so an unknown key is most likely a typo."""
    if shape.as_written:  # only the first may lack a name, as the index that pandas writes does
        found = [Column(at, name.strip()) for at, name in enumerate(names) if name.strip() or not at]
    else:
        found = find_columns(names, shape)
    columns: dict[tuple[Any, ...], Column] = {}
    faults = []
    for column in found:
        if (first := columns.setdefault(column[1:], column)) is not column:
            name, ours = names[column.position], column.name
            numbered = f"For a list, number them: {ours}_1, {ours}_2."
            fix = numbered if ours in shape.lists else "Keep one of them."
            faults.append((name, f"{name} repeats the column {names[first.position]}.", fix))
    read, present = {at: name for at, name, _ in found}, {column.name for column in found}
    has_splits, marking = "private" in shape.known and not shape.as_written, shape.renamed.get("private")
    for at, name in enumerate(names):
        if at not in read and (fault := _unknown(name, shape, present, typed)):
            faults.append((name, *fault))
        if at not in read and shape.rest and name.strip():
            columns.setdefault((shape.rest, name.strip()), Column(at, shape.rest, name.strip()))
        if has_splits and is_split(folded(name)) and folded(marking or name) == folded(name):
            columns[SPLITS, name] = Column(at, SPLITS, name)
        if shape.on_column and (at in read or not shape.as_written):
            shape.on_column(name.strip(), read.get(at))
    return Header(tuple(columns.values()), shape.missing(present), tuple(faults), shape.as_written)


def _unknown(name: str, shape: Shape, present: set[str], typed: bool) -> tuple[str, str] | None:
    """What is wrong with a column that is not read, and the fix."""
    is_closed = typed and shape.strict and not shape.lenient
    if not (typed or shape.strict) or is_column(name, shape):
        return None
    if near := _near_miss(name, shape, present):
        otherwise = "" if is_closed else " If not, give it a name that is less alike."
        what = f"{name} is not a known {'key here' if typed else 'column'}."
        return what, f"Did you mean {shape.written(near)}?{otherwise}"
    if "private" in shape.known and (advice := privacy_advice(name, present, shape.renamed)):
        return f"the column {name} may mark tests that must not be published.", advice
    return (f"{name} is not a known key here.", suggest(name, shape.known)) if is_closed else None


def _near_miss(written: str, shape: Shape, present: set[str]) -> str | None:
    """The column that a name may be a typo of. Not one that the file has, unless it can be numbered."""
    stem = folded(written.partition(".")[0]).rstrip("0123456789")
    is_part = stem != folded(written)
    candidates = {
        key: name
        for key, name in shape.spellings.items()
        if name not in present or (is_part and name in shape.lists + shape.mappings)
        if name not in shape.lenient
    }
    if not stem or stem in _WORDS or len(stem) > 40:
        return None
    typos = (key for key in candidates if _one_typo(stem, key))
    near = next(typos, None) or closest(stem, candidates, 0.87)
    return candidates[near] if near else None


def _one_typo(word: str, name: str) -> bool:
    """A letter more, less, changed or swapped; or the forms `categories` and `is_private`."""
    if word in (name[:-1] + "ies", "is" + name):
        return True
    at = next((at for at, pair in enumerate(zip(word, name, strict=False)) if pair[0] != pair[1]), None)
    if at is None:
        return abs(len(word) - len(name)) <= 1 < len(word)
    ours, theirs = name[at:], word[at:]
    swapped = theirs[1::-1] + theirs[2:]
    return len(name) > 2 and (ours[1:] in (theirs, theirs[1:]) or ours in (theirs[1:], swapped))


def export_problem(place: Place, names: Iterable[str]) -> Problem | None:
    """For a tool's table that lacks what its other export has."""
    if any(map(_PROMPTFOO_COLUMN.match, names)):
        fix = "Export JSON (promptfoo eval -o results.json), then run: rankpress import results.json"
        return Problem(place, "this is promptfoo's CSV, which mixes marks and reasons into the answers.", fix)
    return None


def missing_columns(place: Place, missing: Sequence[str], names: Iterable[str], shape: Shape) -> Problem:
    others = [name for name in names if name.strip() and not is_column(name, shape)]
    if export := export_problem(place, others):
        return export
    lacking = " or ".join(map(shape.written, missing))
    spare = f" It has: {', '.join(name[:40].strip() for name in others[:12])}." if others else ""
    fix = f"Add it, or name your column for {missing[0]} under columns in board.yml."
    if "model" in missing:
        fix += " With model_from_file: true there, the file's name is the model."
    return Problem(place, f"this file has no column {lacking}.{spare}", fix)


def column_problems(shape: Shape, source: Source) -> Iterator[Problem]:
    """What is wrong with the owner's names for the columns, which are written at `source`."""
    plain = replace(shape, renamed={})
    taken: dict[str, str] = {}
    for ours, theirs in shape.renamed.items():
        column = _column(0, ours, plain)
        if column is None or (column.part is None and column.name != ours):
            swapped = f"Write the name that rankpress uses first: {theirs}: {ours}."
            fix = swapped if theirs in shape.known else suggest(ours, shape.known)
            yield Problem(source.at(ours), f"{ours} is not a column that rankpress reads.", fix)
        elif theirs != UNREAD and (other := taken.setdefault(folded(theirs), ours)) != ours:
            what = f"{theirs} is already the column for {other}."
            yield Problem(source.at(ours), what, "Copy the column under another name.")


def gather_parts(row: dict[str, Any], parts: Iterable[tuple[Column, Any]]) -> None:
    """Add the cells of numbered and dotted columns to their list or mapping."""
    for (_, name, part), value in parts:
        before = row.get(name)
        if isinstance(part, int):
            row[name] = [*(before if isinstance(before, list) else [before] * (name in row)), value]
        elif isinstance(before, dict | None):  # else it is wrong already, and validation says so
            row[name] = {**(before or {}), part: value}
