"""A board's files of votes."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from rankpress.content.decoding.cells import FixableError, is_set, keyword, name_text
from rankpress.content.decoding.dates import read_past_moment
from rankpress.content.decoding.json_text import as_text
from rankpress.content.run_fields import MAX_MODEL_CHARS, NOTHING, read_count
from rankpress.content.tables import MAX_PROBLEMS, Row, Shape, files_in, read_file
from rankpress.model.board import Settings
from rankpress.model.problems import Place, Problem, Source, closest, collecting
from rankpress.model.votes import Vote, Votes, models_in

MAX_MODELS = 2_000  # the fit holds a number for every pair of them

_SIDE = r"(?:model|answer|response|output|assistant|option|side)"
_SPELLINGS = {
    0.0: re.compile(rf"{_SIDE}?a|{_SIDE}1|left|first|a>>?b|b<<?a"),
    1.0: re.compile(rf"{_SIDE}?b|{_SIDE}2|right|second|b>>?a|a<<?b"),
    0.5: re.compile(r"(?:tie|draw)?(?:both(?:are)?(?:bad|good))?|tied|equal|same|both|neither|a=b|b=a"),
}
_MOST_IN_A_ROW = 1_000_000
_REMEMBERED = 200_000
_SUGGESTIONS = 20  # each compares an id with that of every test
_WINNERS = "Write model_a, model_b, tie, or the name of one of the two models."


@dataclass
class VoteFiles:
    votes: Votes = field(default_factory=Counter)
    # The first row of each vote that may not fit the runs.
    sources: dict[Vote, Source] = field(default_factory=dict)


def votes_shape(settings: Settings) -> Shape:
    return Shape(
        (*_READERS, *({"count"} & settings.columns.votes.keys())),
        ("model_a", "model_b", "winner"),
        settings.columns.votes,
        strict=False,
        stand_ins={"winner": ("preference",)},
        synonyms={"test": ("test_id", "question_id", "prompt_id")},
    )


def read_votes(
    folder: Path, settings: Settings, tests: Collection[str], private: set[str], problems: list[Problem]
) -> VoteFiles:
    """On a board without `tests`, a vote's test is only a name for its prompt."""
    found = VoteFiles()
    with collecting(problems):
        for path in files_in(folder):
            known, total = len(problems), found.votes.total()
            rows = read_file(path, votes_shape(settings), problems)
            for vote, count, source in votes_in(rows, tests, private, problems):
                found.votes[vote] = found.votes.get(vote, 0) + count
                if settings.control or vote.answers_hash:
                    found.sources.setdefault(vote, source)
            if (known, total) == (len(problems), found.votes.total()):
                fix = "Export it again, or remove it."
                problems.append(Problem(Place(str(path)), "this file has no votes.", fix))
    if (count := len(models_in(found.votes))) > MAX_MODELS:
        what = f"the votes name {count:,} models, and the limit is {MAX_MODELS:,}."
        problems.append(Problem(Place(str(folder)), what, "See that model_a and model_b hold models' names."))
    return found


def votes_in(
    rows: Iterable[Row], tests: Collection[str], private: Collection[str], problems: list[Problem]
) -> Iterator[tuple[Vote, int, Source]]:
    """Those of one file, each with how often it stands there, and where first. It uses the rows up."""

    @lru_cache(_REMEMBERED)
    def details(*row: tuple[str, str]) -> tuple[Any, ...]:
        cells = _cells(row)
        _check_test(cells, tests, private, hint=len(problems) < _SUGGESTIONS)
        return Vote("", "", None, **cells)[3:]

    limit = len(problems) + MAX_PROBLEMS
    meanings, unclear = set[str](), []  # models may be called A and B: then the file's other winners decide
    for row, count, source in _counted(rows):
        pop = row.pop
        cells = pop("model_a", ""), pop("model_b", ""), pop("winner", ""), pop("preference", "")
        try:
            if "count" in row and not (count := count * _tally(pop("count"))):
                continue
            (meaning, readings), rest = _outcome(*cells), details(*row.items())
        except _FaultError as fault:
            column, what, fix = fault.args
            problems.append(Problem(source.at(column), what, fix))
            if len(problems) > limit:
                return
            continue
        if meaning:
            meanings.add(meaning)
            yield tuple.__new__(Vote, readings[0] + rest), count, source
        else:
            unclear.append((readings, rest, count, source))
    meanings &= {"side", "name"}
    for readings, rest, count, source in unclear:
        if len(meanings) != 1:
            what = "the winner is ambiguous: it may name the one model, or the side of the other."
            problems.append(Problem(source.at("winner"), what, "Use the column preference, with 0 or 1."))
            return
        yield Vote._make(readings["name" in meanings] + rest), count, source


def _counted(rows: Iterable[Row]) -> Iterator[list[Any]]:
    """The rows with text in every cell, each with its count. A million may hold few that differ."""
    seen: dict[str, list[Any]] = {}
    for row, source in rows:
        try:
            key = "\0".join((*row, *row.values()))
        except TypeError:
            row.update({name: as_text(cell) for name, cell in row.items()})
            key = "\0".join((*row, *row.values()))
        if entry := seen.get(key):
            entry[1] += 1
            continue
        seen[key] = [row, 1, source]
        if len(seen) > _REMEMBERED:
            yield from seen.values()
            seen.clear()
    yield from seen.values()


class _FaultError(Exception):
    """Its arguments are the column, what is wrong, and the fix."""


def _tally(cell: str) -> int:
    """How many votes a row stands for."""
    with suppress(ValueError):
        if (count := read_count(cell)) <= _MOST_IN_A_ROW:
            return count
    fix = f"Write a whole number up to {_MOST_IN_A_ROW}, without separators."
    raise _FaultError("count", f"count cannot be {cell!r:.60}.", fix)


def _cells(row: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    cells = {}
    for name, value in row:
        read, fix = _READERS[name]
        try:
            if value != "":
                cells[name] = read(value)
        except ValueError as error:
            if str(value).strip().lower() not in NOTHING:
                fix = str(error) if isinstance(error, FixableError) else fix
                raise _FaultError(name, f"{name} cannot be {value!r:.60}.", fix) from None
    return cells


def _check_test(cells: dict[str, Any], tests: Collection[str], private: Container[str], hint: bool) -> None:
    test = cells.get("test")
    if tests and test and test not in tests:
        near = closest(test[:500], tests, 0.8) if hint else None
        fix = f"Did you mean {near}? If not, add the test." if near else "Add the test, or remove the vote."
        raise _FaultError("test", f"there is no test {test:.500}.", fix)
    if cells.pop("private", False) and test not in private:
        fix = "Put its test under tests/, with private: true."
        raise _FaultError("private", "this vote is marked private, but its test is not.", fix)


@lru_cache(_REMEMBERED)
def _outcome(*row: Any) -> tuple[str, list[tuple[str, str, float]]]:
    """What the winner is, and the vote's first three fields. If it may be a side or a name: "", and both."""
    cells = _cells(zip(("model_a", "model_b", "winner", "preference"), row, strict=True))
    for column in ("model_a", "model_b"):
        if not 0 < len(cells.get(column, "")) <= MAX_MODEL_CHARS:
            fix = f"Add {column}, with up to {MAX_MODEL_CHARS} characters."
            raise _FaultError(column, f"the vote has no valid {column}.", fix)
    a, b = cells["model_a"], cells["model_b"]
    winner, preference = cells.get("winner"), cells.get("preference")
    if a == b:
        fix = "Correct one of the names, or remove the vote."
        raise _FaultError("model_b", f"this is a vote of {a} against itself.", fix)
    side, name = side_of(winner or ""), float(winner == b) if winner in (a, b) else None
    shares = [share for share in dict.fromkeys((side, name)) if share is not None]
    if winner and not shares:
        raise _FaultError("winner", f"winner cannot be {winner!r:.60}.", _WINNERS)
    if preference is None and not shares:
        raise _FaultError("winner", "the vote has no winner.", f"{_WINNERS} Or remove the row.")
    if preference is not None:
        if shares and all(abs(share - preference) > 0.5 for share in shares):
            what = f"the winner is {winner}, but the preference of {preference:g} is for the other model."
            raise _FaultError("preference", what, "preference is the share that goes to model_b.")
        return "preference", [(a, b, preference)]
    meaning = "name" if side is None else "side" if name is None and side != 0.5 else "either"
    return meaning if len(shares) == 1 else "", [(a, b, share) for share in shares]


@lru_cache(4096)
def side_of(winner: str) -> float | None:
    """The share of model_b that a usual spelling of the winner stands for."""
    word = re.sub(r"[\s_()\[\]-]+|(?:vote|is better|wins)$", "", winner[:40].casefold())
    return next((share for share, spelling in _SPELLINGS.items() if word and spelling.fullmatch(word)), None)


def _share(text: str) -> float:
    # Between 0 and 1 a comma can only be a decimal one.
    share = float(text.replace(",", "."))
    if not 0 <= share <= 1:
        raise ValueError
    return abs(share)  # -0.0 would hash differently


def _length(text: str) -> int:
    if (length := read_count(text)) >= 1e9:
        raise ValueError
    return length


def _kind(text: str) -> str:
    if (kind := keyword(text)) not in ("person", "model"):
        raise ValueError
    return kind


_AS_NAME = lru_cache(65_536)(name_text), "Write it as text, in quotes."
_AS_LENGTH = _length, "Write the number of characters, such as 1200."
_READERS: dict[str, tuple[Callable[[Any], Any], str]] = {
    **dict.fromkeys(("model_a", "model_b", "winner", "test", "by", "answers_hash"), _AS_NAME),
    "preference": (_share, "Write the share that goes to model_b, from 0 to 1."),
    "length_a": _AS_LENGTH,
    "length_b": _AS_LENGTH,
    "by_kind": (_kind, "Write person or model."),
    "date": (read_past_moment, "Write the year first, as in 2027-01-31 or 2027-01-31T14:30:00Z."),
    "reason": (str, ""),
    # Read only so that the reason of a vote with this mark is never published unnoticed.
    "private": (is_set, ""),
}
