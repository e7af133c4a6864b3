"""Which of the given files hold tests and which hold answers, and what their columns are called."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from rankpress.content.decoding.json_text import as_text
from rankpress.content.decoding.text_files import refusal
from rankpress.content.new_board.draft import Draft, Given, question
from rankpress.content.new_board.prompts import OPTIONS, PARTS
from rankpress.content.new_board.vocabulary import LAST_NAMES, USUAL_NAMES, is_fact
from rankpress.content.run_fields import COLUMNS
from rankpress.content.runs.rows import COPIED
from rankpress.content.tables import is_clutter
from rankpress.content.tables.headers import folded

_EITHER = "answer"  # the reference beside an output, and the output beside a reference
_BINARY = {"0", "1", "0.0", "1.0", "true", "false"}
_NAMES_A_BIT = re.compile(r"\b(?:\d|true|false|yes|no)\b\W*\Z|\A\W*(?:\d|true|false|yes|no)\b", re.IGNORECASE)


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
    tables, given = draft.tables, _given(draft, draft.tables)
    roles = {table: role_of(table, draft) if len(tables) > 1 else "runs" for table in tables}
    tests = [table for table in tables if roles[table] == "tests"]
    answers = [table for table in tables if roles[table] == "runs" or not (table.folder or roles[table])]
    if not answers:
        fix = "Name their column, as in: --column output=answer, or --column score=passed"
        path = tables[0].folder or tables[0].path if tables else Path("--from")
        raise refusal(path, 0, "no table here has answers or scores.", fix)
    left_out = [table for table in tables if table not in (*tests, *answers)]
    guessed = _guess(answers, tests, given, draft.settings.get("measures", ()))
    if guessed.get("expected") == "label":
        _refuse_grades_as_references(answers, guessed | given)
    own = {ours: ours for ours in _names(answers) & {"test", "model", "output"} - {*given}}
    for table in answers:
        _respell(table, own | guessed)
    _name_apart(answers)
    guessed |= {ours: given[ours] for ours in given.keys() - draft.choices.columns.keys()}
    columns = {ours: theirs for ours, theirs in (guessed | given).items() if ours != "id"}
    ids = ("id", columns.get("test", "test"), "test", *USUAL_NAMES["test"])
    of_tests, models = _names(tests), ("model", folded(columns.get("model", "")))
    test_ids = given.get("id") or next((name for name in ids if folded(name) in of_tests), "id")
    model_from_file = any(_names([table]).isdisjoint(models) for table in answers)
    return Sources(tests, answers, left_out, columns, guessed, test_ids, model_from_file)


def _names(tables: Iterable[Given]) -> set[str]:
    """The folded names of the columns that are filled. An unreadable file may hold a model's answers."""
    filled = ([*filter(table.cells, table.columns)] or ["output"] * table.is_faulty for table in tables)
    return {folded(name) for names in filled for name in names}


def _system_prompts(tables: Iterable[Given]) -> set[str]:
    return {"system" for table in tables if table.has_system_prompt}


def _given(draft: Draft, tables: Sequence[Given]) -> dict[str, str]:
    """A column called correct holds a grade, such as C or I, or else the right option's letter."""
    given = dict(draft.choices.columns)
    cells = {str(cell) for table in tables for cell in table.cells("correct")}
    are_options = cells <= set(ascii_uppercase) and not cells.isdisjoint("AB")
    is_free = "expected" not in given and "correct" not in map(folded, given.values())
    return given | {"expected": "correct"} if are_options and is_free else given


def role_of(table: Given, draft: Draft) -> str | None:
    """tests, runs, or None for a table that is neither."""
    names, given = _names([table]) - _system_prompts([table]), _given(draft, [table])

    def has(*columns: str) -> bool:
        spellings = (name for ours in columns for name in (ours, given.get(ours), *USUAL_NAMES[ours]))
        return any(name and folded(name) in names for name in spellings)

    root = table.folder or table.path.parent
    place = table.path.relative_to(root).parts[0].partition(".")[0].lower()
    if table.folder and (root / "runs").is_dir():
        return place if place in ("tests", "runs") else None
    measures = draft.settings.get("measures", ())
    is_graded = (has("score") and given.get("expected") != "correct") or table.column(*measures)
    if has("output") or is_graded or (has("model") and (has("messages") or _EITHER in names)):
        return "runs"
    if place == "tests" or has("prompt", "expected"):
        return "tests"
    return "runs" if has("messages") or _EITHER in names else None


def _guess(
    answers: Sequence[Given], tests: Sequence[Given], given: Mapping[str, str], measures: Collection[str]
) -> dict[str, str]:
    taken = set(map(folded, (*given.values(), *measures))) | _system_prompts(answers)
    of_answers, of_tests = _names(answers) - taken, _names(tests) - taken
    guessed: dict[str, str] = {}

    def is_known(ours: str) -> bool:
        names = of_answers | of_tests if ours in ("prompt", "expected") else of_answers
        is_given = any(re.fullmatch(rf"{ours}(?:_list|_all|_value|_?\d+)?", name) for name in given)
        return is_given or ours in guessed or ours in names

    def fitting(ours: str, names: Iterable[str]) -> list[str]:
        free = of_answers | of_tests if ours in COPIED else of_answers
        return [name for name in names if folded(name) in free]

    for ours, usual in USUAL_NAMES.items():
        if ours != "score" and not is_known(ours) and (names := fitting(ours, usual)):
            guessed[ours] = names[0] if ours == "prompt" else _only(ours, names, [*answers, *tests])
    outputs = fitting("output", LAST_NAMES["output"])
    if outputs and not (is_known("output") or is_known("messages")):
        outputs += fitting("output", [_EITHER]) if is_known("expected") else []
        guessed["output"] = _only("output", outputs, answers)
    if _EITHER in of_tests and not is_known("expected"):
        guessed["expected"] = _EITHER
    lacking = [ours for ours in ("output", "expected") if not is_known(ours)]
    if _EITHER in of_answers and len(lacking) == 1:
        guessed[lacking[0]] = _EITHER
    if not is_known("test") and (names := fitting("test", LAST_NAMES["test"])):
        guessed["test"] = names[0]
    scores = fitting("score", USUAL_NAMES["score"])
    # A label or a solution must not replace the owner's scores.
    if not (is_known("expected") or is_known("score") or scores):
        guessed |= zip(["expected"], fitting("expected", LAST_NAMES["expected"]), strict=False)
    may_rank = not (measures or (is_known("expected") and is_known("output")))
    if scores or may_rank:
        scores += [name for name in fitting("score", LAST_NAMES["score"]) if _has_numbers(answers, name)]
    if scores == ["valid"] and may_rank:  # it may say no more than that the answer has the right form
        others = {name for table in answers for name in table.columns if not is_fact(name)}
        known = set(map(folded, (*COLUMNS, *guessed.values(), *given.values(), "valid")))
        scores += sorted(name for name in others if folded(name) not in known and _has_numbers(answers, name))
    if not is_known("score") and (len(scores) == 1 or (scores and may_rank)):
        guessed["score"] = _only("score", scores, answers)
    return guessed


def _has_numbers(tables: Iterable[Given], name: str) -> bool:
    return any(table.numbers(name) for table in tables)


def _only(ours: str, names: Sequence[str], tables: Sequence[Given]) -> str:
    """The first of several columns, if a table that has two of them has the same in both."""
    for table in tables:
        written = [column for name in names if (column := table.column(name))]
        rows = {tuple(as_text(row.get(column, "")) for column in written) for row in table.sample}
        if ours in ("test", "model"):  # two ways to name the same things
            are_alike = all(len(set(cells)) == len(rows) for cells in zip(*rows, strict=True))
        else:
            are_alike = all(len(set(row)) < 2 for row in rows)
        if not are_alike:
            readings = {f"To read {column}": f'--column "{ours}={column}"' for column in written}
            raise question(table.place, f"both {written[0]} and {written[1]} could be the {ours}.", readings)
    return names[0]


def _refuse_grades_as_references(answers: Sequence[Given], columns: Mapping[str, str]) -> None:
    """A column label of 0 and 1 has the right class, or else says whether the answer is right."""
    labels = {text.lower() for table in answers for text in table.texts("label")}
    has_options = any(table.column(*PARTS[OPTIONS], "option1", "option_a") for table in answers)
    if labels and labels <= _BINARY and not has_options:
        outputs = [text for table in answers for text in table.texts(columns.get("output", "output"))]
        if sum(bool(_NAMES_A_BIT.search(output)) for output in outputs) * 2 <= len(outputs):
            readings = {
                "If it says whether the answer is right": "--column score=label",
                "If it is the right answer": "--column expected=label",
            }
            raise question(answers[0].place, "label holds only 0 and 1, but the answers do not.", readings)


def _respell(table: Given, guessed: Mapping[str, str]) -> None:
    """With the other tables' name for a column, since a board has one name for each."""
    lacking = (ours for ours, theirs in guessed.items() if not table.column(ours, theirs))
    usual = (ours for ours in lacking if guessed[ours] in (ours, *USUAL_NAMES[ours]))
    own = {table.usual(ours): ours for ours in usual if table.column(*USUAL_NAMES[ours])}
    table.rename({name: guessed[ours] for name, ours in own.items() if name})


def _name_apart(tables: Sequence[Given]) -> None:
    names = set()
    for table in tables:
        while table.name in names or is_clutter(table.name):
            table.name = f"runs-{table.name.replace('~', '')}"
        names.add(table.name)
