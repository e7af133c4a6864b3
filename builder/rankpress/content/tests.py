"""A board's tests, each with the name of its rule."""

import pickle
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from rankpress.content.chats import chat_text, read_chat
from rankpress.content.decoding.cells import (
    FixableError,
    flag_text,
    items_of,
    listed_items,
    name_text,
    number_text,
    prompt_id,
    read_number,
    tidy,
)
from rankpress.content.decoding.json_text import as_text
from rankpress.content.definitions import Definitions
from rankpress.content.pictures import split_pictures
from rankpress.content.tables import Shape, files_in, read_rows
from rankpress.content.tables.headers import find_columns
from rankpress.model.board import REFERENCE_FIELDS, Settings, Test
from rankpress.model.conversations import transcript
from rankpress.model.problems import Problem, Source, collecting, stop_at
from rankpress.model.rules import ONE_OFF, Definition
from rankpress.model.schema import validate
from rankpress.runtime.cache import Cache, tree_digest

NO_RULE = "none"
_BATCH = 10_000
_LISTS = ("category", "expected", "expected_all", "hints", "must", "must_not", "images")
_SPELLINGS = dict.fromkeys(("id", "category", "rule", "rubric", "group"), name_text)
_SPELLINGS |= {"critical": flag_text, "private": flag_text}


@dataclass
class Tests:
    valid: dict[str, Test] = field(default_factory=dict)
    # Includes faulty tests, so that their runs are not reported as well.
    sources: dict[str, Source] = field(default_factory=dict)
    one_off: dict[str, tuple[Definition, Source]] = field(default_factory=dict)
    listed: set[str] = field(default_factory=set)  # the tests whose `expected` is a list written as one text
    released: set[str] = field(default_factory=set)  # the tests that say `private: false`
    left_out: set[str] = field(default_factory=set)  # the tests that say `rule: none`

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"valid": _packed(self.valid), "sources": _packed(self.sources)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.valid = dict(_unpacked(Test, state["valid"]))
        self.sources = dict(_unpacked(Source, state["sources"]))

    def set_expected(self, name: str, expected: tuple[str, ...]) -> None:
        self.valid[name] = self.valid[name]._replace(expected=expected)

    def checks(self, rules: Definitions[Definition]) -> dict[str | None, tuple[dict[str, Any], ...]]:
        """As they are written, for each rule in use. An unknown or faulty rule has none."""
        names = {test.rule for test in self.valid.values()}
        written = {name: name and (self.one_off.get(name) or rules.get(name)) for name in names}
        return {name: found[0].checks if found else () for name, found in written.items()}


def _packed(rows: Mapping[str, tuple[Any, ...]]) -> list[bytes]:
    """Plain tuples pickle several times as fast as named ones, and in batches with little memory."""
    items = zip(rows, map(tuple, rows.values()), strict=True)
    return [pickle.dumps(list(islice(items, _BATCH))) for _ in range(0, len(rows), _BATCH)]


def _unpacked(kind: Any, batches: list[bytes]) -> Iterator[tuple[str, Any]]:
    return ((name, tuple.__new__(kind, row)) for batch in batches for name, row in pickle.loads(batch))


def tests_shape(settings: Settings) -> Shape:
    unread = ("facets", "left_out") if settings.pictures else ("facets", "left_out", "images")
    known = (*(name for name in Test._fields if name not in unread), "expected_list")
    renamed, stand_ins = settings.columns.tests, {"id": ("prompt",)}
    return Shape(known, ("id",), renamed, _LISTS, ("values",), stand_ins=stand_ins, facets=settings.facets)


def facet_problems(settings: Settings, source: Source, tests: Tests) -> Iterator[Problem]:
    """`source` is that of board.yml."""
    plain = tests_shape(settings.model_copy(update={"facets": ()}))
    for at, facet in enumerate(settings.facets):
        place = source.at("facets", at)
        if any(column.name in REFERENCE_FIELDS for column in find_columns([facet], plain)):
            what = f"{facet} is part of a test's text, and a facet is published even for private tests."
            yield Problem(place, what, "Copy the column under another name, and name that.")
        elif tests.valid and not any(facet in test.facets for test in tests.valid.values()):
            yield Problem(place, f"no test has a value for {facet}.", "Add that column to the tests.")


def id_of(row: dict[str, Any]) -> str:
    written = row.get("id", "")
    return name_text(written) if isinstance(written, str) else str(written).lower()


def read_tests(folder: Path, settings: Settings, problems: list[Problem], cache: Cache = Cache()) -> Tests:
    def key() -> list[object]:
        with collecting([]), suppress(OSError):  # reported when they are read
            files = files_in(folder)
            layout = settings.columns.tests, settings.rule, settings.facets, settings.pictures
            return ["tests", ascii(files), tree_digest(files), layout]
        return []

    before = key() if cache.folder else []
    tests: Tests | None = cache.get(before)
    if tests is None:
        known_problems = len(problems)
        tests = _read_tests(folder, settings, problems)
        if before and len(problems) == known_problems and key() == before:
            cache.put(before, tests)
    return tests


def _read_tests(folder: Path, settings: Settings, problems: list[Problem]) -> Tests:
    tests = Tests()
    has_ids: dict[str, bool] = {}
    for written, source in read_rows(folder, tests_shape(settings), problems):
        # A row that lacks its id among rows that have one is a mistake.
        if not has_ids.setdefault(source.file, "id" in written) and "prompt" in written:
            written.setdefault("id", prompt_id(written["prompt"]))
        row = _tidied(_with_pictures(written) if settings.pictures else written, source, problems)
        name = id_of(row)
        if name in tests.sources:
            what = f"the test {name} is already defined at {tests.sources[name].at()}."
            problems.append(Problem(source.at("id"), what, "Give each test its own id."))
            continue
        if name:
            tests.sources[name] = source
        if isinstance(cell := written.get("expected"), str) and listed_items(cell):
            tests.listed.add(name)
        rule = row.get("rule", settings.rule)
        if isinstance(rule, dict):
            with collecting(problems):
                inside = source.inside("rule")
                tests.one_off[ONE_OFF + name] = validate(Definition, rule, inside), inside
            rule = ONE_OFF + name
        with collecting(problems):
            test = validate(Test, {**row, "rule": None if str(rule).lower() == NO_RULE else rule}, source)
            tests.valid[test.id] = test
            if "private" in row and not test.private:
                tests.released.add(test.id)
            if "rule" in row and not test.rule:
                tests.left_out.add(test.id)
    tests.valid = dict(sorted(tests.valid.items()))
    return tests


def read_test(written: dict[str, Any], source: Source) -> Test:
    """One test that is not part of a board."""
    problems: list[Problem] = []
    row = _tidied(written, source, problems)
    stop_at(problems)
    return validate(Test, row, source)


def _tidied(written: dict[str, Any], source: Source, problems: list[Problem]) -> dict[str, Any]:
    row = tidy(written, _SPELLINGS)
    _read_messages(row)
    if isinstance(facets := row.get("facets"), dict):
        row["facets"] = facets = tidy(facets, dict.fromkeys(facets, name_text))
        for name, value in facets.items():
            try:
                facets[name] = facet_text(value) if isinstance(value, str) else value
            except FixableError as error:
                problems.append(Problem(source.at(name), f"{name} cannot be {value!r}.", str(error)))
    if listed := row.pop("expected_list", None):
        row["expected"] = items_of(listed)
    if isinstance(expected := row.get("expected"), dict | list):
        row["expected"] = list(map(as_text, expected if isinstance(expected, list) else [expected]))
    if items := row.pop("expected_all", None):
        if row.get("expected"):
            what = "a test cannot have both expected and expected_all."
            fix = "Keep expected if any one item is right, and expected_all if every item is needed."
            problems.append(Problem(source.at("expected_all"), what, fix))
        row["expected_all"] = list(map(as_text, items_of(items)))
        row["expected"] = ", ".join(row["expected_all"])
    if isinstance(row.get("values"), str) and row.pop("values"):
        fix = "Give each value its name: in a table as a column values.NAME, else as a key under values."
        problems.append(Problem(source.at("values"), "values cannot be a single text.", fix))
    if isinstance(weight := row.get("weight"), str):
        try:
            row["weight"] = read_number(weight or "1")
        except FixableError as error:
            problems.append(Problem(source.at("weight"), f"weight cannot be {weight!r}.", str(error)))
            del row["weight"]
        except ValueError:
            pass  # validation reports this one
    return row


def _with_pictures(written: dict[str, Any]) -> dict[str, Any]:
    """Those of the messages come first in `images`, so that each stands for one [image] in their text."""
    row, inside = dict(written), list[str]()
    for column in ("prompt", "messages"):
        if column in row and not inside and (column == "messages" or isinstance(row[column], list)):
            row[column], inside = split_pictures(row[column])
    return row | {"images": [*inside, *items_of(row.get("images") or [])]}


def facet_text(written: str) -> str:
    """Programs save one number as 50, 50.0 or 50,0. Any other text stays, and so does the version 3.10."""
    if re.fullmatch(r"-?[0-9][0-9.,]*(,[0-9]+|\.0+)", written):
        try:
            return number_text(read_number(written))
        except FixableError:
            raise
        except ValueError:
            pass
    return written


def _read_messages(row: dict[str, Any]) -> None:
    """A prompt may be messages, under either name. A column `messages` of another kind is not read."""
    written = row.pop("messages", None)
    if isinstance(row.get("prompt"), list) and (messages := read_chat(row["prompt"])):
        del row["prompt"]
    elif not (messages := read_chat(written)):
        return
    row["messages"] = chat_text(messages)
    is_question = [message["role"] for message in messages] == ["user"]
    if not row.get("prompt"):
        row["prompt"] = messages[0]["content"] if is_question else transcript(row["messages"])
