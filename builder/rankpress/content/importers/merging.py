"""Adds to a board what it does not have yet. No file that exists is ever written to.

An imported row carries hashes of what it was in the log, in the column `imported`. By them it is known
again however its owner has edited it, and a row that was deleted from an imported log stays deleted.
"""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from rankpress.content.board_folder import read_settings
from rankpress.content.decoding.cells import tidy
from rankpress.content.decoding.text_files import MAX_ROW, row_too_long, well_formed
from rankpress.content.importers.entries import Entry
from rankpress.content.importers.logs import Variants, letter_changes, question_key, relettered
from rankpress.content.importers.staging import Staging
from rankpress.content.run_fields import UNSCORED, UNSCORED_VALUE, run_fields
from rankpress.content.runs.rows import file_rows, runs_shape
from rankpress.content.tables import Shape, files_in, read_rows
from rankpress.content.tables.headers import IMPORT_MARK
from rankpress.content.tests import NO_RULE, id_of, tests_shape
from rankpress.model.board import Run, Settings, Test
from rankpress.model.conversations import messages_of
from rankpress.model.problems import Problem, collecting, stop_at
from rankpress.model.schema import validate

SETTINGS = "imported_settings"
_TRUE = ("true", "t", "yes", "y", "on", "1")  # as pydantic reads a boolean
_ENCODE = json.JSONEncoder(ensure_ascii=False).encode

_Slot = tuple[str, str, int, str | None]  # model, test, repeat and date: a board has each once


@dataclass
class Merged:
    tests: int = 0
    runs: Counter[str] = field(default_factory=Counter)  # by model
    failed: int = 0
    unscored: int = 0
    retries: int = 0
    relettered: int = 0  # runs on a test whose options the board has in another order
    known: int = 0  # runs that the board has, or had
    rescored: int = 0  # those of them that have another score in the log
    further_repeats: int = 0
    other_dates: int = 0
    superseded: int = 0  # runs that are older than one which the board had, or undated beside it
    set_apart: int = 0  # tests whose id stood for another question
    own_runs: int = 0  # runs whose place one of the owner's holds, with another answer
    own_expected: set[str] = field(default_factory=set)  # the owner's tests that expect something else
    rule: str | None = None  # of the board, or of any of its tests


@dataclass
class _Board:
    """What the board holds, including what this import has added so far."""

    tests: dict[str, str | None] = field(default_factory=dict)  # from id to mark
    ids: dict[str, str] = field(default_factory=dict)  # from mark to id
    private: set[str] = field(default_factory=set)
    expected: dict[str, list[Any]] = field(default_factory=dict)  # of the owner's own tests
    slots: dict[_Slot, str] = field(default_factory=dict)  # to the mark of its log; "" for the owner's
    own_outputs: dict[_Slot, int] = field(default_factory=dict)
    dates: dict[tuple[str, str], str | None] = field(default_factory=dict)
    newest: dict[tuple[str, str, int], str] = field(default_factory=dict)  # before this import
    questions: dict[str, int] = field(default_factory=dict)  # from id to what the test asks and expects now
    by_question: dict[tuple[str, int], str] = field(default_factory=dict)  # from task and question to id
    # The prompt and `expected` of the tests that list options.
    choices: dict[str, tuple[str, list[Any]]] = field(default_factory=dict)
    failures: set[_Slot] = field(default_factory=set)
    added: set[_Slot] = field(default_factory=set)  # by this import
    retried: set[_Slot] = field(default_factory=set)  # by this import
    answered: set[str] = field(default_factory=set)  # the ids that runs name
    run_marks: dict[str, float | None] = field(default_factory=dict)  # to the run's score
    earlier_logs: set[str] = field(default_factory=set)


def merge(entries: Iterable[Entry], folder: Path, staging: Staging, variants: Variants) -> Merged:
    merged = Merged()
    board = _Board()
    problems: list[Problem] = []
    if (folder / "board.yml").exists():
        settings = read_settings(folder, problems)[0]
    else:
        settings = Settings(title=folder.name)
    merged.rule = settings.rule
    _read_tests(folder, settings, board, merged, problems)
    _read_runs(folder, settings, board, variants, problems)
    stop_at(problems)  # what cannot be read might be added twice
    # A failure may have been retried in an earlier import. Whether it was, only its whole log shows.
    waiting: list[tuple[Entry, str]] = []
    repeating: set[tuple[str, str | None]] = set()  # pairs of logs that both answer some test
    for entry in entries:
        if entry.run_mark in board.run_marks or entry.log_mark in board.earlier_logs:
            merged.known += 1
            if entry.run.score not in (None, UNSCORED_VALUE):
                merged.rescored += board.run_marks.get(entry.run_mark, entry.run.score) != entry.run.score
            if (name := _test_id(entry, board)) in board.answered and name not in board.tests:
                _add_test(name, entry, board, staging)  # its runs are there, and need it
                merged.tests += 1
        elif (other := _earlier_answer(entry, board)) and entry.run.status != "ok":
            waiting.append((entry, other))
        else:
            repeating.add((entry.log_mark, other))
            _add(entry, board, staging, merged)
    for entry, other in waiting:
        if (entry.log_mark, other) in repeating:
            _add(entry, board, staging, merged)
        else:
            merged.retries += 1
    return merged


def _earlier_answer(entry: Entry, board: _Board) -> str | None:
    """The mark of the log, imported before, that has an answer in this run's place."""
    slot = entry.model, _test_id(entry, board), entry.run.repeat, entry.run.date
    return None if slot in board.failures or slot in board.added else board.slots.get(slot)


def _marked(shape: Shape) -> Shape:
    return replace(shape, known=(*shape.known, IMPORT_MARK, SETTINGS))


def _read_tests(
    folder: Path, settings: Settings, board: _Board, merged: Merged, problems: list[Problem]
) -> None:
    for row, _ in read_rows(folder / "tests", _marked(tests_shape(settings)), problems):
        name = id_of(row)
        board.tests[name] = mark = str(row.get(IMPORT_MARK, "")) or None
        if str(tidy(row, names=(), flags=("private",)).get("private")).lower() in _TRUE:
            board.private.add(name)
        if not merged.rule and row.get("rule", NO_RULE) != NO_RULE:
            merged.rule = str(row["rule"])
        if mark:
            board.ids.setdefault(mark, name)
            _note_question(name, row, board)
        elif expected := _expected(row):
            board.expected[name] = expected


def _expected(test: dict[str, Any]) -> list[Any]:
    expected = test.get("expected") or []
    return expected if isinstance(expected, list) else [expected]


def _question(test: dict[str, Any]) -> int:
    return question_key(str(test.get("prompt")), _expected(test))


def _note_question(name: str, test: dict[str, Any], board: _Board) -> None:
    board.questions[name] = question = _question(test)
    board.by_question.setdefault((name.rpartition("/")[0], question), name)
    if "\nA) " in str(test.get("prompt")):
        board.choices[name] = str(test["prompt"]), _expected(test)


def _read_runs(
    folder: Path, settings: Settings, board: _Board, variants: Variants, problems: list[Problem]
) -> None:
    shape = _marked(runs_shape(settings))
    for row, source in (
        row for path in files_in(folder / "runs") for row in file_rows(path, shape, problems)
    ):
        log_mark, _, run_mark = str(row.pop(IMPORT_MARK, "")).partition("-")
        if note := row.pop(SETTINGS, None):
            variants.recall(note)
        with collecting(problems):
            model, run = run_fields(row, source)
            slot = model, run.test, run.repeat, run.date
            board.slots[slot] = log_mark
            board.dates[model, run.test] = run.date
            board.newest[slot[:3]] = max(run.date or "", board.newest.get(slot[:3], ""))
            board.answered.add(run.test)
            board.earlier_logs.add(log_mark)
            board.run_marks[run_mark] = run.score
            if run.status != "ok":
                board.failures.add(slot)
            if not log_mark:
                board.own_outputs[slot] = hash(run.output)


def _add(entry: Entry, board: _Board, staging: Staging, merged: Merged) -> None:
    model, run = entry.model, entry.run
    name = _test_id(entry, board)
    if name in board.choices:
        changes = letter_changes((str(entry.test.get("prompt")), _expected(entry.test)), board.choices[name])
        run = run._replace(output=relettered(run.output, changes))
        merged.relettered += run.output != entry.run.output
    wanted: _Slot = model, name, run.repeat, run.date
    if wanted in board.own_outputs and wanted not in board.failures:
        same = board.own_outputs[wanted] == hash(run.output)
        merged.known += same
        merged.own_runs += not same
        return
    if (slot := _free_slot(wanted, entry, board, merged)) is None:
        return
    if name not in board.tests:
        _add_test(name, entry, board, staging)
        merged.tests += 1
        merged.set_apart += name != run.test
    elif name in board.expected and entry.test.get("expected") not in (None, [], board.expected[name]):
        merged.own_expected.add(name)
    _, _, repeat, date = slot
    board.slots[slot] = entry.log_mark
    board.added.add(slot)
    board.run_marks[entry.run_mark] = run.score
    superseded = (date or "") < board.newest.get((model, name, repeat), "")
    merged.superseded += superseded
    merged.other_dates += board.dates.setdefault((model, name), run.date) != run.date and not superseded
    merged.runs[model] += 1
    if run.status != "ok":
        board.failures.add(slot)
        merged.failed += not superseded
    merged.unscored += run.score == UNSCORED_VALUE and run.status == "ok"
    row = _run_row(entry, run._replace(test=name, repeat=repeat, date=date))
    staging.add_run(model, _line(row, f"{entry.log_mark}-{entry.run_mark}", entry))


def _free_slot(wanted: _Slot, entry: Entry, board: _Board, merged: Merged) -> _Slot | None:
    """Where no date tells two runs apart, an answer is the retry of a failure, or else one more repeat.

    None for a failure whose retry came earlier in the same import.
    """
    model, name, repeat, date = slot = wanted
    is_other_log = board.slots.get(slot, entry.log_mark) != entry.log_mark
    if is_other_log and entry.run.status != "ok" and slot in board.added:
        merged.retries += slot not in board.failures
        return None
    while slot in board.slots:
        is_open = slot not in board.retried and board.newest.get((model, name, repeat), "") <= (date or "")
        if is_other_log and slot in board.failures and is_open and entry.run.status == "ok":
            board.retried.add(slot)
            merged.retries += 1
            merged.failed -= slot in board.added
            later = datetime.fromisoformat(date) + timedelta(seconds=1) if date else datetime.now(UTC)
            return model, name, repeat, later.replace(tzinfo=None).isoformat(timespec="seconds")
        slot = model, name, (repeat := repeat + 1), date
    merged.further_repeats += is_other_log
    return slot


def _run_row(entry: Entry, run: Run) -> dict[str, Any]:
    """A conversation is left out if it is nothing but the test's prompt and the run's output."""
    messages = messages_of(run.messages)
    plain = [
        {"role": "user", "content": entry.test.get("prompt")},
        {"role": "assistant", "content": run.output},
    ]
    unscored = UNSCORED if run.status == "ok" else None
    return {"model": entry.model, **run._asdict()} | {
        "output": run.output if entry.has_output or run.status != "ok" else None,
        "status": None if run.status == "ok" else run.status,
        "score": unscored if run.score == UNSCORED_VALUE else run.score,
        "messages": None if messages in ([], plain, plain[:1], plain[1:]) else messages,
        "error": entry.error,
        SETTINGS: entry.settings,
    }


def _test_id(entry: Entry, board: _Board) -> str:
    """Logs number their samples by position, so after a shuffle one id stands for another question."""
    name, mark = entry.run.test, entry.test_mark
    if mark is None:
        return name
    if mark in board.ids:
        return board.ids[mark]
    if not board.tests.get(name):
        return name
    # A reference may have been corrected on the board and in the log alike.
    question = _question(entry.test) if entry.test.get("prompt") else 0
    if board.questions.get(name) == question:
        return name
    return board.by_question.get((name.rpartition("/")[0], question)) or f"{name}~{mark[:6]}"


def _add_test(name: str, entry: Entry, board: _Board, staging: Staging) -> None:
    row = {"id": name} | {column: value for column, value in entry.test.items() if value}
    if entry.run.test in board.private:  # another form of a private test gives that one away
        row["private"] = True
    validate(Test, json.loads(_line(row, None, entry)), entry.source)
    staging.add_test(_line(row, entry.test_mark, entry))
    board.tests[name] = entry.test_mark
    if entry.test_mark:
        _note_question(name, row, board)
        board.ids[entry.test_mark] = name


def _line(row: dict[str, Any], mark: str | None, entry: Entry) -> str:
    line = _ENCODE(
        {column: value for column, value in (row | {IMPORT_MARK: mark}).items() if value is not None}
    )
    if len(line) >= MAX_ROW:
        raise row_too_long(entry.source.file, entry.source.line)
    return well_formed(line) + "\n"
