"""A board's files of votes. Equal rows are checked once: a million votes may hold few different ones."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from rankpress.content.decoding.cells import FixableError, name_text, read_number
from rankpress.content.decoding.json_text import as_text
from rankpress.content.run_fields import MAX_MODEL_CHARS, read_past_moment
from rankpress.content.tables import MAX_PROBLEMS, Row, Shape, files_in, read_file
from rankpress.model.board import Settings
from rankpress.model.problems import ContentError, Place, Problem, Source, closest, collecting
from rankpress.model.votes import Vote, Votes, models_in

MAX_MODELS = 2_000  # the fit holds a number for every pair of them

_SIDE = r"(?:model|answer|response|output|assistant|option|side)"
_SPELLINGS = {
    0.0: re.compile(rf"{_SIDE}?a|{_SIDE}1|left|first|a>>?b|b<<?a"),
    1.0: re.compile(rf"{_SIDE}?b|{_SIDE}2|right|second|b>>?a|a<<?b"),
    0.5: re.compile(r"(?:tie|draw)?(?:both(?:are)?(?:bad|good))?|tied|equal|same|both|neither|a=b|b=a"),
}
_EMPTY = {"", "none", "null", "nan", "nat", "n/a", "na", "<na>", "-"}  # an empty cell in exports
_SUGGESTIONS = 20  # each compares an id with that of every test
_WINNERS = "Write model_a, model_b, tie, or the name of one of the two models."


@dataclass
class VoteFiles:
    votes: Votes = field(default_factory=Counter)
    sources: dict[Vote, Source] = field(default_factory=dict)  # the first row of each


def votes_shape(settings: Settings) -> Shape:
    return Shape(
        tuple(_READERS),
        ("model_a", "model_b", "winner"),
        settings.columns.votes,
        strict=False,
        stand_ins={"winner": ("preference",)},
        synonyms={"test": ("test_id", "question_id", "prompt_id")},
    )


def read_votes(
    folder: Path,
    settings: Settings,
    tests: Collection[str],
    private: Collection[str],
    problems: list[Problem],
) -> VoteFiles:
    """On a board without `tests`, a vote's test is only a name for its prompt."""
    found = VoteFiles()
    with collecting(problems):
        for path in files_in(folder):
            known, total = len(problems), found.votes.total()
            rows = read_file(path, votes_shape(settings), problems)
            for vote, count, source in votes_in(rows, tests, private, problems):
                found.votes[vote] = found.votes.get(vote, 0) + count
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
    """The different votes of one file, each with its count and its first row."""
    meanings: set[str] = set()  # what the file's other winners are: sides, or names
    unclear = []
    limit = len(problems) + MAX_PROBLEMS
    for row, count, source in _distinct(rows):
        try:
            cells = _cells(row, source)
            _check_test(cells, source, tests, private, suggest=len(problems) < _SUGGESTIONS)
            readings = _readings(cells, source)
        except ContentError as error:
            problems += error.problems
            if len(problems) > limit:
                return
            continue
        if len(readings) == 1:
            meanings.update(readings)
        elif readings["side"] != readings["name"]:
            unclear.append((cells, readings, count, source))
            continue
        yield Vote(preference=next(iter(readings.values())), **cells), count, source
    # Models may be called A and B.
    meanings &= {"side", "name"}
    for cells, readings, count, source in unclear:
        if len(meanings) != 1:
            what = "the winner is ambiguous: it may name the one model, or the side of the other."
            problems.append(Problem(source.at("winner"), what, "Use the column preference, with 0 or 1."))
            return
        yield Vote(preference=readings[min(meanings)], **cells), count, source


def _distinct(rows: Iterable[Row]) -> Iterable[list[Any]]:
    """Each different row, how often it occurs, and where it does first."""
    seen: dict[object, list[Any]] = {}
    for row, source in rows:
        try:
            entry = seen.get(key := (*row, *row.values()))
        except TypeError:  # a cell holds a list or a mapping
            entry, key = None, len(seen)
        if entry:
            entry[1] += 1
        else:
            seen[key] = [row, 1, source]
    return seen.values()


def _cells(row: dict[str, Any], source: Source) -> dict[str, Any]:
    cells = {}
    for name, value in row.items():
        read, fix = _READERS[name]
        try:
            cells[name] = read(value)
        except (ValueError, TypeError) as error:
            if str(value).strip().lower() not in _EMPTY:
                fix = str(error) if isinstance(error, FixableError) else fix
                raise ContentError(
                    Problem(source.at(name), f"{name} cannot be {value!r:.60}.", fix)
                ) from None
    for side in ("model_a", "model_b"):
        if not 0 < len(cells.get(side, "")) <= MAX_MODEL_CHARS:
            fix = f"Add {side}, with up to {MAX_MODEL_CHARS} characters."
            raise ContentError(Problem(source.at(side), f"the vote has no valid {side}.", fix))
    if cells["model_a"] == cells["model_b"]:
        what = f"this is a vote of {cells['model_a']} against itself."
        raise ContentError(
            Problem(source.at("model_b"), what, "Correct one of the names, or remove the vote.")
        )
    return cells


def _check_test(
    cells: dict[str, Any], source: Source, tests: Collection[str], private: Collection[str], suggest: bool
) -> None:
    test = cells.get("test")
    if tests and test and test not in tests:
        near = closest(test[:500], tests, 0.8) if suggest else None
        fix = f"Did you mean {near}? If not, add the test." if near else "Add the test, or remove the vote."
        raise ContentError(Problem(source.at("test"), f"there is no test {test:.500}.", fix))
    if cells.pop("private", False) and test not in private:
        fix = "Put its test under tests/, with private: true."
        raise ContentError(Problem(source.at(), "this vote is marked private, but its test is not.", fix))


def _readings(cells: dict[str, Any], source: Source) -> dict[str, float]:
    """Takes the outcome out of `cells`. Gives the share of model_b, for each way to read the winner."""
    winner, preference = cells.pop("winner", ""), cells.pop("preference", None)
    readings = {}
    if (side := side_of(winner)) is not None:
        readings["side"] = side
    if winner in (cells["model_a"], cells["model_b"]):
        readings["name"] = float(winner == cells["model_b"])
    if winner and not readings:
        raise ContentError(Problem(source.at("winner"), f"winner cannot be {winner!r:.60}.", _WINNERS))
    if preference is None and not readings:
        raise ContentError(Problem(source.at(), "the vote has no winner.", f"{_WINNERS} Or remove the row."))
    if preference is None:
        return {"tie": 0.5} if readings == {"side": 0.5} else readings
    if readings and all(abs(share - preference) > 0.5 for share in readings.values()):
        what = f"the winner is {winner}, but the preference of {preference:g} is for the other model."
        raise ContentError(Problem(source.at(), what, "preference is the share that goes to model_b."))
    return {"preference": preference}


@lru_cache(maxsize=4096)
def side_of(winner: str) -> float | None:
    """The share of model_b that a usual spelling of the winner stands for."""
    word = re.sub(r"[\s_()\[\]-]+", "", winner[:40].casefold())
    return next((share for share, spelling in _SPELLINGS.items() if word and spelling.fullmatch(word)), None)


@lru_cache(maxsize=65_536, typed=True)
def _name(value: Any) -> str:
    return name_text(as_text(value))


def _share(value: Any) -> float:
    # Between 0 and 1 a comma can only be a decimal one.
    share = float(as_text(value).replace(",", ".")) if type(value) is not bool else -1
    if not 0 <= share <= 1:
        raise ValueError
    return abs(share)  # -0.0 would hash differently


@lru_cache(maxsize=16_384, typed=True)
def _length(value: Any) -> int:
    length = read_number(as_text(value))
    if not (0 <= length < 1e9 and length.is_integer()):
        raise ValueError
    return int(length)


def is_set(value: Any) -> bool:
    return _name(value).lower() in ("true", "yes", "y", "x", "1", "1.0", "wahr", "ja")


def _kind(value: Any) -> str:
    if (kind := _name(value).lower()) not in ("person", "model"):
        raise ValueError
    return kind


_AS_NAME = _name, "Write it as text, in quotes."
_AS_LENGTH = _length, "Write the number of characters, such as 1200."
_READERS: dict[str, tuple[Callable[[Any], Any], str]] = {
    **dict.fromkeys(("model_a", "model_b", "winner", "test", "by", "answers_hash"), _AS_NAME),
    "preference": (_share, "Write the share that goes to model_b, from 0 to 1."),
    "length_a": _AS_LENGTH,
    "length_b": _AS_LENGTH,
    "by_kind": (_kind, "Write person or model."),
    "date": (read_past_moment, "Write the year first, as in 2027-01-31 or 2027-01-31T14:30:00Z."),
    "reason": (as_text, ""),
    # Read only so that the reason of a vote with this mark is never published unnoticed.
    "private": (is_set, ""),
}
