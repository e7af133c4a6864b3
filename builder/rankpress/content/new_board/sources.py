"""Which of the given files hold tests and which hold answers, and what their columns are called."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from rankpress.content.decoding.text_files import refusal
from rankpress.content.runs.rows import model_of_file
from rankpress.content.tables import Shape, files_in, full_suffix, is_clutter, is_table, read_file
from rankpress.content.tables.headers import folded
from rankpress.model.problems import Problem

# The names that benchmarks commonly use. One is taken only if the files have no other that would fit.
USUAL_NAMES = {
    "test": "id test_id task_id question_id instance_id problem_id item_id sample_id example_id qid",
    "model": "model_name model_id model_name_or_path system system_name",
    "output": "response completion prediction generation reply model_output model_answer model_response "
    "outputs responses completions predictions generations",
    "messages": "conversation trajectory",
    "score": "resolved passed correct is_correct reward valid solved",
    "repeat": "trial epoch attempt",
    "prompt": "question problem instruction query",
    "expected": "reference references gold gold_answer target ground_truth correct_answer expected_answer "
    "expected_output reference_answer answer_key",
}
# These may mean other things too. The first that the files have is taken, if no other name fits.
_LAST_NAMES = {
    "test": "unique_id doc_id uid idx index",
    "expected": "answers ideal targets gold_label label solution canonical_solution",
}
_EITHER = "answer"  # the reference beside an output, and the output beside a reference
_SAMPLED_ROWS = 1000
_MAX_NAME_WORDS = 4


@dataclass(frozen=True)
class Sources:
    tests: list[Path]
    answers: dict[str, Path]  # by their names on the new board
    left_out: list[Path]
    columns: dict[str, str]  # from our name to the owner's
    guessed: dict[str, str]  # those of `columns` that the owner did not give
    test_ids: str  # the column of ids in the files of tests
    model_from_file: bool


def find_sources(paths: Sequence[Path], given: Mapping[str, str]) -> Sources:
    """A folder may be laid out like a board, with tests/ and runs/, or hold its tables side by side."""
    named = [path for path in paths if not path.is_dir()]
    found = [file for path in paths if path.is_dir() for file in files_in(path) if is_table(file)]
    samples = {file: _sample(file, given) for file in dict.fromkeys([*named, *found])}
    names = {file: set(sample) for file, sample in samples.items()}
    by_cells = _by_cells(samples.values(), given)
    given = {**given, **by_cells}
    roles = {file: _role(file, names[file], given, paths) for file in names}
    if len(names) == 1:
        roles = dict.fromkeys(names, "runs")
    tests = [file for file in names if roles[file] == "tests"]
    answers = [file for file in names if roles[file] == "runs" or (file in named and not roles[file])]
    if not answers:
        fix = "Name their column, as in: --column output=answer, or --column score=passed"
        raise refusal(paths[0], 0, "no table here has answers or scores.", fix)
    of_answers = {name for file in answers for name in names[file]}
    of_tests = {name for file in tests for name in names[file]}
    guessed = _guess(of_answers, of_tests, given) | by_cells
    columns = {ours: theirs for ours, theirs in (guessed | dict(given)).items() if ours != "id"}
    ids = ("id", columns.get("test", "test"), "test", *USUAL_NAMES["test"].split())
    return Sources(
        tests,
        _board_names(answers),
        [file for file in names if file not in (*tests, *answers)],
        columns,
        guessed,
        given.get("id") or next((name for name in ids if folded(name) in of_tests), "id"),
        any(names[file].isdisjoint(("model", folded(columns.get("model", "")))) for file in answers),
    )


def _sample(file: Path, given: Mapping[str, str]) -> dict[str, list[Any]]:
    """The first cells of the columns that can matter, by folded name. Faults are reported later."""
    usual = " ".join([*USUAL_NAMES.values(), *_LAST_NAMES.values()]).split()
    shape = Shape((*USUAL_NAMES, _EITHER, *usual, *given.values()), (), strict=False)
    problems: list[Problem] = []
    cells: dict[str, list[Any]] = {}
    for row, _ in islice(read_file(file, shape, problems), _SAMPLED_ROWS):
        for name, cell in row.items():
            cells.setdefault(folded(name), []).append(cell)
    if "system" not in given.values() and any(map(_is_system_prompt, map(str, cells.get("system", ())))):
        del cells["system"]
    return cells or ({"output": []} if problems else {})  # an unreadable file may hold a model's answers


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


def _role(file: Path, names: Collection[str], given: Mapping[str, str], roots: Sequence[Path]) -> str | None:
    def has(*columns: str) -> bool:
        spellings = (name for ours in columns for name in (ours, given.get(ours), *USUAL_NAMES[ours].split()))
        return any(name and folded(name) in names for name in spellings)

    root = next((root for root in roots if root in file.parents), file.parent)
    place = file.relative_to(root).parts[0].partition(".")[0].lower()
    if (root / "runs").is_dir() and root in roots:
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


def _board_names(files: Sequence[Path]) -> dict[str, Path]:
    """Files of one name, as in MODEL/results.csv, are named after their folders."""
    stems = [model_of_file(file) for file in files]
    names: dict[str, Path] = {}
    for file, stem in zip(files, stems, strict=True):
        name = file.resolve().parent.name + full_suffix(file) if stems.count(stem) > 1 else file.name
        while name in names or is_clutter(name):
            name = f"runs-{name.replace('~', '')}"
        names[name] = file
    return names
