"""Which of the given files hold tests and which hold answers, and what their columns are called."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from rankpress.content.decoding.text_files import refusal
from rankpress.content.new_board.draft import USUAL_NAMES, Draft, Given
from rankpress.content.runs.rows import model_of_file
from rankpress.content.tables import full_suffix, is_clutter
from rankpress.content.tables.headers import folded

# These may mean other things too. The first that the files have is taken, if no other name fits.
_LAST_NAMES = {
    "test": "unique_id doc_id uid idx index",
    "expected": "answers ideal targets gold_label label solution canonical_solution",
}
_EITHER = "answer"  # the reference beside an output, and the output beside a reference
_MAX_NAME_WORDS = 4


@dataclass(frozen=True)
class Sources:
    tests: list[Given]
    answers: list[Given]  # with their names on the new board
    left_out: list[Given]
    columns: dict[str, str]  # from our name to the owner's
    guessed: dict[str, str]  # those of `columns` that the owner did not give
    test_ids: str  # the column of ids in the files of tests
    model_from_file: bool


def find_sources(draft: Draft) -> Sources:
    """A folder may be laid out like a board, with tests/ and runs/, or hold its tables side by side."""
    tables, given = draft.tables, draft.choices.columns
    samples = [_sample(table, given) for table in tables]
    by_cells = _by_cells(samples, given)
    given = {**given, **by_cells}
    names = dict(enumerate(map(set, samples)))
    roles = {at: _role(tables[at], names[at], given) if len(names) > 1 else "runs" for at in names}
    tests = [at for at in names if roles[at] == "tests"]
    answers = [at for at in names if roles[at] == "runs" or not (tables[at].folder or roles[at])]
    if not answers:
        fix = "Name their column, as in: --column output=answer, or --column score=passed"
        path = tables[0].folder or tables[0].path if tables else Path("--from")
        raise refusal(path, 0, "no table here has answers or scores.", fix)
    of_answers = {name for file in answers for name in names[file]}
    of_tests = {name for file in tests for name in names[file]}
    guessed = _guess(of_answers, of_tests, given) | by_cells
    columns = {ours: theirs for ours, theirs in (guessed | dict(given)).items() if ours != "id"}
    ids = ("id", columns.get("test", "test"), "test", *USUAL_NAMES["test"].split())
    return Sources(
        [tables[at] for at in tests],
        _with_board_names([tables[at] for at in answers]),
        [tables[at] for at in names if at not in (*tests, *answers)],
        columns,
        guessed,
        given.get("id") or next((name for name in ids if folded(name) in of_tests), "id"),
        any(names[file].isdisjoint(("model", folded(columns.get("model", "")))) for file in answers),
    )


def _sample(table: Given, given: Mapping[str, str]) -> dict[str, list[Any]]:
    """The first cells of the columns, by folded name. Faults are reported later."""
    cells = {folded(name): found for name in table.columns if (found := table.cells(name))}
    if "system" not in given.values() and any(map(_is_system_prompt, map(str, cells.get("system", ())))):
        del cells["system"]
    return cells or (
        {"output": []} if table.is_faulty else {}
    )  # an unreadable file may hold a model's answers


def _by_cells(samples: Iterable[Mapping[str, list[Any]]], given: Mapping[str, str]) -> dict[str, str]:
    """A column called correct holds a grade, such as C or I, or else the right option's letter."""
    cells = {str(cell) for sample in samples for cell in sample.get("correct", ())}
    are_options = cells <= set(ascii_uppercase) and not cells.isdisjoint("AB")
    is_free = "expected" not in given and "correct" not in map(folded, given.values())
    return {"expected": "correct"} if are_options and is_free else {}


def _is_system_prompt(text: str) -> bool:
    """A column called system holds either that or a model's name."""
    words = len(text.split())
    return (words > 1 and text.rstrip().endswith(".")) or (
        words > _MAX_NAME_WORDS and text.startswith("You ")
    )


def _role(table: Given, names: Collection[str], given: Mapping[str, str]) -> str | None:
    def has(*columns: str) -> bool:
        spellings = (name for ours in columns for name in (ours, given.get(ours), *USUAL_NAMES[ours].split()))
        return any(name and folded(name) in names for name in spellings)

    root = table.folder or table.path.parent
    place = table.path.relative_to(root).parts[0].partition(".")[0].lower()
    if table.folder and (root / "runs").is_dir():
        return place if place in ("tests", "runs") else None
    is_graded = has("score") and given.get("expected") != "correct"
    if has("output") or is_graded or (has("model") and (has("messages") or _EITHER in names)):
        return "runs"
    if place == "tests" or has("prompt", "expected"):
        return "tests"
    return "runs" if has("messages") or _EITHER in names else None


def _guess(of_answers: set[str], of_tests: set[str], given: Mapping[str, str]) -> dict[str, str]:
    taken = set(map(folded, given.values()))
    guessed = {}
    settled = set()
    for ours, usual in USUAL_NAMES.items():
        names = of_answers | of_tests if ours in ("prompt", "expected") else of_answers
        fitting = [name for name in usual.split() if folded(name) in names - taken]
        if ours in names - taken or any(name.startswith(ours) for name in given):
            settled.add(ours)
        elif len(fitting) == 1 or (fitting and ours == "prompt"):
            guessed[ours] = fitting[0]
    known = settled | guessed.keys()
    if _EITHER not in taken:
        if _EITHER in of_tests and "expected" not in known:
            guessed["expected"] = _EITHER
            known.add("expected")
        if _EITHER in of_answers and len(lacking := {"output", "expected"} - known) == 1:
            guessed[lacking.pop()] = _EITHER
    known |= guessed.keys()
    if "score" in known:
        known.add("expected")  # a label or a solution must not replace the owner's scores
    for ours, last in _LAST_NAMES.items():
        free = (of_answers | of_tests if ours == "expected" else of_answers) - taken
        if ours not in known and (fitting := [name for name in last.split() if folded(name) in free]):
            guessed[ours] = fitting[0]
    return guessed


def _with_board_names(tables: Sequence[Given]) -> list[Given]:
    """Files of one name, as in MODEL/results.csv, are named after their folders."""
    stems = [model_of_file(Path(table.name)) for table in tables]
    named: dict[str, Given] = {}
    for table, stem in zip(tables, stems, strict=True):
        file = table.path
        name = file.resolve().parent.name + full_suffix(file) if stems.count(stem) > 1 else table.name
        while name in named or is_clutter(name):
            name = f"runs-{name.replace('~', '')}"
        named[name] = table if name == table.name else replace(table, name=name)
    return list(named.values())
