"""Files of runs that have their own prompts or references, which must then be those of the tests."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from rankpress.content.decoding.cells import listed_items, name_text
from rankpress.content.decoding.json_text import as_text
from rankpress.content.references import result_of
from rankpress.content.runs.rows import COPIED, runs_shape
from rankpress.content.runs.runs_file import RunsFile
from rankpress.model.board import Test
from rankpress.model.digests import digest
from rankpress.model.problems import Problem


def contradictions(files: Iterable[RunsFile], tests: Mapping[str, Test]) -> Iterator[Problem]:
    """Under ids in another order, right answers would be held against the wrong references."""
    with_copies = [file for file in files if file.columns.intersection(COPIED)]
    version = with_copies and digest([(test.id, test.prompt, test.expected) for test in tests.values()])
    for file in with_copies:
        key = ["agrees with its tests", file.key, version]
        if file.reader.cache.get(key):
            continue
        if found := list(_contradictions(file, tests)):
            more = f" This file has {len(found) - 1:,} more like it." if len(found) > 1 else ""
            yield found[0]._replace(what=found[0].what + more)
        else:
            file.reader.cache.put(key, True)


def _contradictions(file: RunsFile, tests: Mapping[str, Test]) -> Iterator[Problem]:
    shape = replace(runs_shape(file.reader.settings), required=())
    for row, source in file.table.read(shape, []):
        if not (test := tests.get(name_text(as_text(row.get("test", ""))))):
            continue
        for column, ours, agrees in (
            ("prompt", test.prompt, _is_prompt),
            ("expected", " | ".join(test.expected), _is_reference),
        ):
            if ours and row.get(column) and not agrees(row[column], test):
                theirs = as_text(row[column])
                shown = (
                    "" if test.private else f": {_excerpt(theirs, ours)} here, {_excerpt(ours, theirs)} there"
                )
                what = f"{shape.written(column)} differs from that of test {test.id} in tests/{shown}."
                fix = (
                    "If this run answers another question, correct its id. If the test is right as it is, "
                    f"remove the column, or set {column}: none under columns.runs in board.yml."
                )
                yield Problem(source.at(column), what, fix)
                break


def _excerpt(text: str, other: str) -> str:
    """From just before the first difference."""
    same = next((at for at, pair in enumerate(zip(text, other, strict=False)) if pair[0] != pair[1]), 0)
    start = same - 20 if same > 40 else 0
    return repr("…" * bool(start) + text[start : start + 60] + "…" * (len(text) > start + 60))


def _plain(text: str) -> str:
    return " ".join(name_text(text).casefold().split())


def _is_prompt(cell: Any, test: Test) -> bool:
    """A harness may put instructions around the question, and `init` its options after it."""
    if not isinstance(cell, str) or test.messages:
        return True
    theirs, ours = _plain(cell), _plain(test.prompt)
    return theirs in ours or ours in theirs


def _is_reference(cell: Any, test: Test) -> bool:
    """In any of the forms that come to the test's reference. An object may hold it in too many ways."""
    items = cell if isinstance(cell, list) else [cell, *(listed_items(as_text(cell)) or ())]
    texts = [as_text(item) for item in items]
    ours = {_plain(text) for text in (*test.expected, *test.expected_all)}
    theirs = {
        _plain(form)
        for text in (*texts, as_text(cell))
        for form in (text, result_of(text, test.prompt) or text)
    }
    is_position = all(len(text) < 3 and text.isdigit() for text in theirs) and not any(map(_numbers, ours))
    return (
        bool(ours & theirs or _numbers(*ours) & _numbers(*theirs))
        or is_position
        or any(text.startswith(("{", "[{")) for text in theirs)
    )


def _numbers(*texts: str) -> set[float]:
    """pandas writes 4 as 4.0."""
    return {float(text) for text in texts if text.removeprefix("-").replace(".", "", 1).isdecimal()}
