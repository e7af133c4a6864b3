"""A new board's tests, gathered from files of tests and from tables that hold tests and answers together."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import isfinite
from typing import Any

from rankpress.content.decoding.cells import listed_items, name_text
from rankpress.content.decoding.json_text import Unquoted, as_text
from rankpress.content.decoding.yaml_files import MAX_BYTES
from rankpress.content.new_board.draft import as_jsonl, as_yaml
from rankpress.content.new_board.prompts import INPUT, OPTIONS, PARTS, complete_tests
from rankpress.content.new_board.sources import Sources
from rankpress.content.run_fields import COLUMNS, read_score, states_failure
from rankpress.content.runs.repeats import is_plain, runs_in
from rankpress.content.runs.rows import COPIED, runs_shape
from rankpress.content.tables import Shape, column_problems
from rankpress.content.tables.headers import OBJECTS, UNREAD
from rankpress.content.tests import id_of, read_test, tests_shape
from rankpress.model.board import Settings
from rankpress.model.problems import Place, Problem, Source, collecting, stop_at
from rankpress.model.schema import validate

_MAX_YAML_TESTS = 2000  # nobody edits more by hand, and JSONL is read much faster
_KEPT_TESTS, _KEPT_OUTPUTS, _KEPT_CHARS = 2000, 10, 2000


@dataclass
class Gathered:
    """What one row leaves empty, another row of the same test may say."""

    tests: dict[str, dict[str, Any]] = field(default_factory=dict)
    has_scores: bool = False
    scores: dict[float, Source] = field(default_factory=dict)  # each number, where it first occurs
    outputs: dict[str, list[str]] = field(default_factory=dict)  # the ends of a few, by test
    rewritten: set[str] = field(default_factory=set)  # tables of answers that hold tests too
    columns: dict[str, str | None] = field(default_factory=dict)  # from each written name to ours, if read
    sources: dict[tuple[str, str], Source] = field(default_factory=dict)  # by test and column
    parts: dict[str, dict[str, Any]] = field(default_factory=dict)  # by test
    varying: set[str] = field(default_factory=set)  # parts that differ within a test, and so belong to runs
    problems: list[Problem] = field(default_factory=list)

    def add(self, name: str, cells: dict[str, Any], source: Source) -> None:
        if not name:
            what, fix = "this row names no test.", "Give it the id of its test."
            self.problems.append(Problem(source.at(), what, fix))
            return
        test = self.tests.setdefault(name, {"id": name})
        for column, value in ({"id": name} | cells).items():
            if column in PARTS:
                part = (column == OPTIONS and isinstance(value, str) and listed_items(value)) or value
                if self.parts.setdefault(name, {}).setdefault(column, part) != part:
                    self.varying.add(column)
                continue
            first = self.sources.setdefault((name, column), source)
            if _plain(test.setdefault(column, value)) != _plain(value):
                what = f"test {name} has another {column} at {first.at(column)}."
                self.problems.append(Problem(source.at(column), what, "Make them equal, or use two ids."))

    def note_run(self, test: str, row: dict[str, Any], source: Source) -> None:
        self.has_scores |= "score" in row
        if "score" in row and type(score := read_score(row["score"])) is float and isfinite(score):
            self.scores |= {} if score in self.scores or states_failure(row) else {score: source}
        output = row.get("output") or row.get("messages")
        if output and (test in self.outputs or len(self.outputs) < _KEPT_TESTS):
            kept = self.outputs.setdefault(test, [])
            if len(kept) < _KEPT_OUTPUTS:
                kept.append(as_text(output)[-_KEPT_CHARS:])

    def note_column(self, written: str, ours: str | None) -> None:
        if written.strip():
            self.columns[written] = self.columns.get(written) or ours

    @property
    def reference_place(self) -> Place:
        """Of the first reference, or else of the first test."""
        found = (source for (_, column), source in self.sources.items() if column == "expected")
        return next(found, next(iter(self.sources.values()))).at("expected")


def _plain(cell: Any) -> Any:
    """Cells that look equal are equal."""
    return name_text(cell) if isinstance(cell, str) else cell


def gather_tests(sources: Sources, settings: dict[str, Any]) -> Gathered:
    gathered = Gathered()
    of_tests, joint = _shapes(sources, settings, gathered.note_column)
    filled: set[str] = set()
    of_runs = {*COLUMNS, *settings.get("measures", ()), "n", "standard_error"}
    for table in sources.tests:
        for row, source in table.read(of_tests, gathered.problems):
            filled.update(row)
            gathered.add(id_of(row), {column: row[column] for column in row if column != "id"}, source)
    for table in sources.answers:
        for row, source in table.read(joint, gathered.problems):
            filled.update(row)
            name = id_of({"id": row.get("test", "")})
            with collecting(gathered.problems):
                for run in [row] if is_plain(row) else runs_in(row, source):
                    gathered.note_run(name, run, source)
            cells = {column: row[column] for column in row if column not in of_runs}
            if cells.keys() - PARTS.keys():
                gathered.rewritten.add(table.name)
            # A run on a test that no file of tests has is an error, unless it brings the whole test.
            if name in gathered.tests or not sources.tests or cells.keys() >= {*COPIED}:
                gathered.add(name, cells, source)
    place = sources.answers[0].place
    if gathered.tests or any(table.sample or table.is_faulty for table in sources.answers):
        stop_at(gathered.problems)  # else they are about the names of columns that hold nothing
    if not gathered.tests:
        raise sources.answers[0].error("this file has no rows.", "Give it one answer a row.")
    for ours, theirs in sources.columns.items():
        if theirs != UNREAD and not any(ours.startswith(column) for column in filled):
            fix = f"Correct --column {ours}={theirs}, or leave it out."
            gathered.problems.append(Problem(place, f"no row has anything in a column {theirs}.", fix))
    _complete(gathered)
    stop_at(gathered.problems)
    return gathered


def _complete(gathered: Gathered) -> None:
    parts = {
        name: {part: value for part, value in own.items() if part not in gathered.varying}
        for name, own in gathered.parts.items()
    }
    used = complete_tests(gathered.tests, parts, gathered.outputs, gathered.reference_place)
    for written, ours in gathered.columns.items():
        if ours in PARTS and ours not in used:
            gathered.columns[written] = None
    for name, test in gathered.tests.items():
        if listed := test.pop("expected_list", None):
            test["expected"] = (isinstance(listed, str) and listed_items(listed)) or listed
        with collecting(gathered.problems):
            read_test(test | {"rule": None}, gathered.sources[name, "id"])


def _shapes(sources: Sources, so_far: dict[str, Any], on_column: Callable[..., None]) -> list[Shape]:
    """Of the files of tests, and of the tables of answers."""
    settings = validate(Settings, so_far | {"model_from_file": sources.model_from_file}, Source("--set", 0))
    tests, runs, named = tests_shape(settings), runs_shape(settings), sources.columns
    of_tests = {ours: theirs for ours, theirs in named.items() if ours not in runs.known or ours in COPIED}
    # Where one name is the reference in the files of tests and the output in the others, it is each.
    outputs = {theirs for ours, theirs in named.items() if ours in COLUMNS and sources.tests} - {UNREAD}
    joint = replace(
        runs,
        known=tuple(dict.fromkeys((*runs.known, *(name for name in tests.known if name != "id")))),
        renamed={ours: theirs for ours, theirs in named.items() if ours in COLUMNS or theirs not in outputs},
        lists=tests.lists,
        mappings=tests.mappings,
        facets=tests.facets,
        strict=True,
        lenient=set(runs.known) - set(COPIED),
    )
    stop_at(column_problems(joint, Source("--column", 0)))
    # An owner who names the prompt's column, or none, gets no input beside it.
    parts = {} if named.get("prompt") == UNREAD else dict(PARTS)
    if "prompt" in named.keys() - sources.guessed.keys():
        parts.pop(INPUT, None)
    return [
        replace(it, known=(*it.known, *parts), synonyms={**it.synonyms, **parts}, on_column=on_column)
        for it in (replace(tests, renamed={"id": sources.test_ids} | of_tests), joint)
    ]


def tests_file(tests: list[dict[str, Any]]) -> dict[str, bytes]:
    """YAML is easier to edit. Objects stay JSON, in which their numbers and nulls are what they were."""
    for test in tests:
        test |= test.pop("facets", {})  # each facet is a column of its own
    is_large = len(tests) > _MAX_YAML_TESTS or sum(len(str(test)) for test in tests) > MAX_BYTES // 10
    if is_large or any(_holds_json(test.get(column)) for test in tests for column in OBJECTS):
        return {"tests/tests.jsonl": as_jsonl(tests)}
    return {"tests/tests.yml": as_yaml(tests).encode()}


def _holds_json(value: Any) -> bool:
    return any(map(_holds_json, value)) if isinstance(value, list) else isinstance(value, dict | Unquoted)
