"""Adds to a board what it does not have yet. No file that exists is ever written to.

An imported row carries hashes of what it was in the log, in the column `imported`. By them it is known
again however its owner has edited it, and a row that was deleted from an imported log stays deleted.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from enum import Enum
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from rankpress.content.board_folder import read_settings
from rankpress.content.decoding.cells import is_set
from rankpress.content.decoding.text_files import MAX_ROW, row_too_long, well_formed
from rankpress.content.importers.entries import Entry, Variants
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
_ENCODE = json.JSONEncoder(ensure_ascii=False).encode
_OPTION_START = re.compile(r"\n[A-Z]\) ")  # as with_options writes them
_LETTERS = r"\(?([A-Z](?:\s*,\s*[A-Z])*|[A-Z]+)\b"
_MARKED = re.compile(rf"(?i:answer)\s*:[\s*$]*{_LETTERS}")
_BARE = re.compile(rf"\s*{_LETTERS}[).\s]*")

_Slot = tuple[str, str, int, str | None]  # model, test, repeat and date: a board has each once


class Tally(Enum):
    """What an import counts, in the words and the order of its report."""

    KNOWN = "Runs that are not new: {}."
    RESCORED = (
        "Of those, runs whose score on the board is not the log's: {}. To take the log's, delete their"
        " files and import again."
    )
    FAILED = "Runs that ended in an error: {}. They score 0 here, even where a tool omits them."
    RETRIES = "Retries, which replace a failed run: {}."
    UNSCORED = (
        "Answers that the tool did not score, as when its scorer crashed: {}. Under the rule recorded"
        " they stay out of the score and lower the coverage. Other rules score them as usual."
    )
    RELETTERED = (
        "Runs with the options in another order than the test: {}. Their output has the test's letters,"
        " and their messages the reply as it was."
    )
    OTHER_DATES = "Runs on a test that their model also ran at another time: {}. The newest count."
    SUPERSEDED = (
        "Runs that do not count, being undated or older than one that the board has: {}. If they are"
        " the newer, delete the new files and import with a later --date."
    )
    FURTHER_REPEATS = (
        "Runs that became further repeats, since no date tells them from earlier ones: {}. If that is"
        " wrong, delete the new files and import with --date (newer answers) or --task (other tests)."
    )
    SET_APART = "Tests whose id stood for another question, and that got an id with ~: {}."
    OWN_EXPECTED = "Your tests that expect something other than the log does, and are kept: {}."
    OWN_RUNS = "Left out: runs with the model, test, repeat and date of one of yours ({})."


@dataclass(slots=True)
class _Held:
    """The run that has a slot."""

    log_mark: str  # empty for one of the owner's
    failed: bool
    output: int  # its hash
    is_new: bool = False  # this import added it
    is_retried: bool = False  # by this import


class Merger:
    """Knows what the board holds, including what this import has added so far."""

    def __init__(self, folder: Path, staging: Staging, variants: Variants) -> None:
        self.new_tests, self.new_runs, self.tally = 0, Counter[str](), Counter[Tally]()
        self._staging = staging
        self._tests: dict[str, dict[str, Any]] = {}  # their rows
        self._by_mark: dict[str, str] = {}  # the ids of imported tests
        self._by_question: dict[tuple[str, int], str] = {}  # the same, by task and question
        self._disputed: set[str] = set()  # the owner's tests that expect something else
        self._runs: dict[_Slot, _Held] = {}
        self._scores: dict[str, float | None] = {}  # by the mark of their run
        self._dates: dict[tuple[str, str], str | None] = {}  # by model and test
        self._newest: dict[tuple[str, str, int], str] = {}  # the latest date before this import

        problems: list[Problem] = []
        settings = read_settings(folder, problems if (folder / "board.yml").exists() else [])[0]
        for row, _ in read_rows(folder / "tests", _marked(tests_shape(settings)), problems):
            self._note_test(id_of(row), row)
        self._read_runs(folder, settings, variants, problems)
        stop_at(problems)  # what cannot be read might be added twice
        rules = (str(row.get("rule", NO_RULE)) for row in self._tests.values())
        self.rule = settings.rule or next((rule for rule in rules if rule != NO_RULE), None)

    def _note_test(self, name: str, row: dict[str, Any]) -> None:
        self._tests[name] = row
        if mark := row.get(IMPORT_MARK):
            self._by_mark.setdefault(str(mark), name)
            self._by_question.setdefault((name.rpartition("/")[0], _question(row)), name)

    def _read_runs(self, folder: Path, settings: Settings, variants: Variants, faults: list[Problem]) -> None:
        for path in files_in(folder / "runs"):
            for row, source in file_rows(path, _marked(runs_shape(settings)), faults):
                log_mark, _, run_mark = str(row.get(IMPORT_MARK, "")).partition("-")
                if note := row.get(SETTINGS):
                    variants.recall(note)
                with collecting(faults):
                    model, run = run_fields(row, source)
                    slot = model, run.test, run.repeat, run.date
                    self._runs[slot] = _Held(log_mark, run.status != "ok", hash(run.output))
                    self._scores[run_mark] = run.score
                    self._dates[slot[:2]] = run.date
                    self._newest[slot[:3]] = max(run.date or "", self._newest.get(slot[:3], ""))

    def merge(self, entries: Iterable[Entry]) -> None:
        earlier_logs = {held.log_mark for held in self._runs.values()}
        answered = {test for _, test in self._dates}
        # A failure may have been retried in an earlier import. Whether it was, only its whole log shows.
        waiting: list[tuple[Entry, str]] = []
        repeating: set[tuple[str, str]] = set()  # pairs of logs that both answer some test
        for entry in entries:
            name, run = self._test_id(entry), entry.run
            held = self._runs.get((entry.model, name, run.repeat, run.date))
            rival = held.log_mark if held and not (held.failed or held.is_new) else ""
            if entry.run_mark in self._scores or entry.log_mark in earlier_logs:
                self.tally[Tally.KNOWN] += 1
                if run.score not in (None, UNSCORED_VALUE):
                    self.tally[Tally.RESCORED] += self._scores.get(entry.run_mark, run.score) != run.score
                if name in answered and name not in self._tests:
                    self._add_test(name, entry)  # its runs are there, and need it
            elif rival and run.status != "ok":
                waiting.append((entry, rival))
            else:
                repeating.add((entry.log_mark, rival))
                self._add_run(name, entry)
        for entry, rival in waiting:
            if (entry.log_mark, rival) in repeating:
                self._add_run(self._test_id(entry), entry)
            else:
                self.tally[Tally.RETRIES] += 1
        self.tally[Tally.OWN_EXPECTED] = len(self._disputed)

    def _test_id(self, entry: Entry) -> str:
        """Logs number their samples by position, so after a shuffle one id stands for another question."""
        name, mark = entry.run.test, entry.test_mark
        if mark in self._by_mark:
            return self._by_mark[mark]
        if mark is None or not self._tests.get(name, {}).get(IMPORT_MARK):
            return name
        # A reference may have been corrected on the board and in the log alike.
        question = _question(entry.test) if entry.test.get("prompt") else 0
        if _question(self._tests[name]) == question:
            return name
        return self._by_question.get((name.rpartition("/")[0], question)) or f"{name}~{mark[:6]}"

    def _add_test(self, name: str, entry: Entry) -> None:
        row = {"id": name} | {column: value for column, value in entry.test.items() if value}
        if is_set(self._tests.get(entry.run.test, {}).get("private")):
            row["private"] = True  # another form of a private test gives that one away
        validate(Test, json.loads(_line(row, entry)), entry.source)
        row[IMPORT_MARK] = entry.test_mark
        self._staging.add(_line(row, entry))
        self._note_test(name, row)
        self.new_tests += 1

    def _add_run(self, name: str, entry: Entry) -> None:
        model, run, test, tally = entry.model, entry.run, self._tests.get(name), self.tally
        if test and test.get(IMPORT_MARK) and "\nA) " in str(test.get("prompt")):
            run = run._replace(output=_relettered(run.output, entry.test, test))
            tally[Tally.RELETTERED] += run.output != entry.run.output
        wanted = model, name, run.repeat, run.date
        if (held := self._runs.get(wanted)) and not (held.log_mark or held.failed):
            tally[Tally.KNOWN if held.output == hash(run.output) else Tally.OWN_RUNS] += 1
            return
        if (slot := self._free_slot(wanted, entry)) is None:
            return
        if test is None:
            self._add_test(name, entry)
            tally[Tally.SET_APART] += name != run.test
        elif IMPORT_MARK not in test and (own := _expected(test)) and _expected(entry.test) not in ([], own):
            self._disputed.add(name)
        _, _, repeat, date = slot
        failed, superseded = run.status != "ok", (date or "") < self._newest.get(slot[:3], "")
        self._runs[slot] = _Held(entry.log_mark, failed, hash(run.output), is_new=True)
        self._scores[entry.run_mark] = run.score
        row = _run_row(entry, run._replace(test=name, repeat=repeat, date=date))
        self._staging.add(_line(row, entry), model)
        self.new_runs[model] += 1
        tally[Tally.SUPERSEDED] += superseded
        tally[Tally.OTHER_DATES] += self._dates.setdefault(slot[:2], run.date) != run.date and not superseded
        tally[Tally.FAILED] += failed and not superseded
        tally[Tally.UNSCORED] += run.score == UNSCORED_VALUE and not failed

    def _free_slot(self, slot: _Slot, entry: Entry) -> _Slot | None:
        """Where no date tells two runs apart, an answer is the retry of a failure, or else one more repeat.

        None for a failure whose retry came earlier in the same import.
        """
        model, name, repeat, date = slot
        held, is_answer = self._runs.get(slot), entry.run.status == "ok"
        is_other_log = held is not None and held.log_mark != entry.log_mark
        if held and held.is_new and is_other_log and not is_answer:
            self.tally[Tally.RETRIES] += not held.failed
            return None
        while held := self._runs.get(slot):
            is_open = held.failed and not held.is_retried and self._newest.get(slot[:3], "") <= (date or "")
            if is_open and is_other_log and is_answer:
                held.is_retried = True
                self.tally[Tally.RETRIES] += 1
                self.tally[Tally.FAILED] -= held.is_new
                later = datetime.fromisoformat(date) + timedelta(seconds=1) if date else datetime.now(UTC)
                return model, name, repeat, later.replace(tzinfo=None).isoformat(timespec="seconds")
            slot = model, name, (repeat := repeat + 1), date
        self.tally[Tally.FURTHER_REPEATS] += is_other_log
        return slot


def _marked(shape: Shape) -> Shape:
    return replace(shape, known=(*shape.known, IMPORT_MARK, SETTINGS))


def _run_row(entry: Entry, run: Run) -> dict[str, Any]:
    """A conversation is left out if it is nothing but the test's prompt and the run's output."""
    messages = messages_of(run.messages)
    asked = {"role": "user", "content": entry.test.get("prompt")}
    said = {"role": "assistant", "content": run.output}
    unscored = UNSCORED if run.status == "ok" else None
    return {"model": entry.model, **run._asdict()} | {
        "output": run.output if entry.has_output or run.status != "ok" else None,
        "status": None if run.status == "ok" else run.status,
        "score": unscored if run.score == UNSCORED_VALUE else run.score,
        "messages": None if messages in ([], [asked], [said], [asked, said]) else messages,
        "error": entry.error,
        SETTINGS: entry.settings,
        IMPORT_MARK: f"{entry.log_mark}-{entry.run_mark}",
    }


def _line(row: dict[str, Any], entry: Entry) -> bytes:
    line = _ENCODE({column: value for column, value in row.items() if value is not None})
    if len(line) >= MAX_ROW:
        raise row_too_long(entry.source.file, entry.source.line)
    return f"{well_formed(line)}\n".encode()


def _expected(test: dict[str, Any]) -> list[Any]:
    expected = test.get("expected") or []
    return expected if isinstance(expected, list) else [expected]


def _question(test: dict[str, Any]) -> int:
    """Equal for two tests that differ only in the order of their options."""
    stem, options = _split(test)
    if not any(is_right for _, is_right, _ in options):
        return hash(repr((str(test.get("prompt")), _expected(test))))
    return hash(repr((stem, [(text, is_right) for text, is_right, _ in options])))


def _split(test: dict[str, Any]) -> tuple[str, list[tuple[str, bool, str]]]:
    """The question, and for each option in a fixed order: its text, whether it is right, and its letter."""
    stem, *options = _OPTION_START.split(str(test.get("prompt")))
    right = _letters(filter(_BARE.fullmatch, map(str, _expected(test))))
    lettered = zip(options, ascii_uppercase, strict=False)
    return stem, sorted((text, letter in right, letter) for text, letter in lettered)


def _relettered(output: str, in_log: dict[str, Any], on_board: dict[str, Any]) -> str:
    """The chosen options under the letters of the board's test. The reply stays in the run's messages."""
    is_same = in_log.get("prompt") == on_board["prompt"]
    if is_same or not output.strip() or _question(in_log) != _question(on_board):
        return output
    pairs = zip(_split(in_log)[1], _split(on_board)[1], strict=True)
    changes = {old: new for (*_, old), (*_, new) in pairs}
    if all(old == new for old, new in changes.items()):
        return output
    bare = _BARE.fullmatch(output)
    chosen = _letters(_MARKED.findall(output)[-1:] or ([bare[1]] if bare else []))
    if not chosen or not chosen <= changes.keys():
        return "ANSWER: none"
    return f"ANSWER: {', '.join(sorted(changes[letter] for letter in chosen))}"


def _letters(texts: Iterable[str]) -> set[str]:
    return set(re.findall("[A-Z]", "".join(texts)))
