"""Everything in one board's folder, with every problem in it."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rankpress.content.decoding.text_files import GITHUB_MAX_BYTES
from rankpress.content.decoding.yaml_files import read_yaml
from rankpress.content.definitions import Definitions, read_definitions
from rankpress.content.labels import label_shape, read_labels
from rankpress.content.pictures import Album, Pictures
from rankpress.content.references import reduce_to_results, settle_lists
from rankpress.content.run_fields import COLUMNS as RUN_COLUMNS
from rankpress.content.runs import Spool, files_of, measure_problems, read_runs, unheeded_marks
from rankpress.content.runs.contradictions import contradictions
from rankpress.content.runs.rows import runs_shape
from rankpress.content.runs.scores import score_needs
from rankpress.content.tables import Table, column_problems, files_in
from rankpress.content.tests import Tests, facet_problems, read_tests, tests_shape
from rankpress.content.verdict_files import read_verdicts
from rankpress.content.votes import VoteFiles, read_votes, votes_shape
from rankpress.model.board import Columns, Settings, Test
from rankpress.model.judging import Label, Rubric, Verdict
from rankpress.model.layout import BOARDS, BUILDS, RESERVED, suits_windows
from rankpress.model.problems import ContentError, Place, Problem, Source, closest, collecting, suggest
from rankpress.model.rules import Definition
from rankpress.model.schema import validate
from rankpress.model.votes import models_in
from rankpress.runtime.cache import Cache

_TOTALS = ("total", "totals", "grand total", "summe", "gesamt")
_SHAPES = {"tests": tests_shape, "runs": runs_shape, "labels": label_shape, "votes": votes_shape}
_PARTS = ("board.yml", "tests", "runs", "rules", "rubrics", "verdicts", "labels", "votes")


@dataclass(frozen=True)
class BoardContent:
    name: str
    settings: Settings
    source: Source  # of board.yml
    tests: Tests
    rules: Definitions[Definition]
    rubrics: Definitions[Rubric]
    runs: dict[str, Spool]
    verdicts: dict[str, Verdict]
    labels: tuple[Label, ...]
    votes: VoteFiles
    problems: list[Problem]
    notes: list[Problem]  # warnings, which do not stop a build
    pictures: Pictures

    @property
    def folder(self) -> Path:
        return BOARDS / self.name


def board_names() -> list[str]:
    """A folder with nothing but withheld.yml is that of a removed board, whose builds are still shown."""
    contents = {path.name: list(path.glob("[!.]*")) for path in BOARDS.glob("[!.]*") if path.is_dir()}
    return sorted(name for name, paths in contents.items() if paths != [BOARDS / name / "withheld.yml"])


def no_site() -> ContentError:
    fix = "Run rankpress in the root of a site, or make one with: rankpress init DIR"
    return ContentError(Problem(Place(str(BOARDS)), "there is no board here.", fix))


def chosen_boards(name: str | None) -> list[str]:
    """The one that is named, or else all."""
    if not (names := board_names()):
        raise no_site()
    if name is not None and name not in names:
        raise ContentError(Problem(Place(str(BOARDS)), f"there is no board {name}.", suggest(name, names)))
    return [name] if name else names


def read_settings(folder: Path, problems: list[Problem]) -> tuple[Settings, Source]:
    """Faulty keys fall back to their defaults, so that the other files can still be checked."""
    path = folder / "board.yml"
    data: Any = {}
    source = Source(str(path))
    with collecting(problems):
        if not path.is_file():
            raise ContentError(Problem(Place(str(path)), "this file is missing.", "Create it with a title."))
        data, source = read_yaml(path)
        if misplaced := list(_misplaced_columns(data, source)):
            raise ContentError(*misplaced)
        return validate(Settings, data or {}, source), source
    valid = {"title": folder.name}
    for key, value in data.items() if isinstance(data, dict) else ():
        with collecting([]):
            validate(Settings, valid | {key: value}, source)
            valid[key] = value
    return validate(Settings, valid, source), source


def _misplaced_columns(data: Any, source: Source) -> Iterator[Problem]:
    columns = data.get("columns") if isinstance(data, dict) else None
    for ours, theirs in columns.items() if isinstance(columns, dict) else ():
        if ours not in Columns.model_fields and isinstance(theirs, str):
            kind = "runs" if ours in RUN_COLUMNS else "tests"
            fix = f"Write: columns: {{{kind}: {{{ours}: {theirs}}}}}"
            yield Problem(source.at("columns", ours), f"{ours} must go under the kind of its file.", fix)


def read_board(
    name: str, scratch: Path, cache: Cache = Cache(), recorded: Callable[[], Mapping[str, Test]] = dict
) -> BoardContent:
    """`scratch` is an empty folder that outlives the result. `recorded` gives the latest build's tests."""
    folder = BOARDS / name
    problems = [*name_problems(name), *_stray_files(folder)]
    notes: list[Problem] = []
    settings, source = read_settings(folder, problems)
    for kind, shape in _SHAPES.items():
        problems += column_problems(shape(settings), source.inside("columns", kind))
    before = len(problems)
    tests = read_tests(folder / "tests", settings, problems, cache)
    unsure = len(problems) > before
    problems += () if unsure else facet_problems(settings, source, tests)
    rules = read_definitions(folder / "rules", Definition, problems)
    checks = tests.checks(rules)
    types = {rule: {str(check.get("type")) for check in of_rule} for rule, of_rule in checks.items()}
    runs: dict[str, Spool] = {}
    of_runs: list[Problem] = []
    with collecting(problems):
        files, needs = map(Table, files_in(folder / "runs")), score_needs(tests, checks)
        runs = read_runs(files, settings, tests.sources, needs, of_runs, scratch=scratch, cache=cache)
    # A file of tests that cannot be read would make every run on them look wrong as well.
    if unsure and len(of_runs) > 20:
        of_runs = [problem for problem in of_runs if not problem.what.startswith("there is no test")]
    problems += _with_update_advice(of_runs, name) if settings.reported else of_runs
    problems += measure_problems(settings, source, () if of_runs else runs.values())
    has_no_rules = settings.rank_by in settings.measures and checks.keys() == {None}
    if has_no_rules and tests.left_out < tests.valid.keys():
        tests.valid.update((test, tests.valid[test]._replace(left_out=True)) for test in tests.left_out)
    if _began_in_format_1(name):
        problems += _unasked_columns(settings.columns, tests, runs, set().union(*types.values()))
    private = {name for name, test in tests.valid.items() if test.private}
    problems += unheeded_marks(runs.values(), tests.valid.keys() - private)
    problems += settle_lists(tests, types, recorded, settings.columns.tests.get("expected", "expected"))
    reduce_to_results(tests, types)
    problems += contradictions(files_of(runs.values()), tests.valid)
    votes = read_votes(folder / "votes", settings, () if unsure else tests.sources, private, problems)
    if votes.votes:  # a model may be known from votes alone
        none = {model: Spool(model, score_needs(Tests(), {})) for model in models_in(votes.votes)}
        runs = dict(sorted((none | runs).items()))
    for model in sorted(settings.models.keys() - runs.keys()):
        notes.append(Problem(source.at("models", model), f"{model} has no runs.", suggest(model, runs)))
    notes += _warnings(folder, tests, runs)
    return BoardContent(
        name,
        settings,
        source,
        tests,
        rules,
        read_definitions(folder / "rubrics", Rubric, problems),
        runs,
        read_verdicts(folder / "verdicts", problems),
        read_labels(folder / "labels", settings, tests.sources, problems, notes),
        votes,
        problems,
        notes,
        _pictures(folder, tests, runs, problems) if settings.pictures else {},
    )


def _with_update_advice(problems: list[Problem], board: str) -> Iterator[Problem]:
    """A publisher's table of totals has no row for each model and test until `init` has converted it."""
    fix = (
        "If this is the next table of totals, move it out of runs/. Then run, with the options of the first "
        f"time and every table that is to count: rankpress init . --board {board} --update --from FILE"
    )
    for problem in problems:
        is_foreign = problem.what.startswith(("this file has no column", "there is no test"))
        yield problem._replace(fix=f"{fix}\n  If not: {problem.fix}") if is_foreign else problem


def _pictures(folder: Path, tests: Tests, runs: dict[str, Spool], problems: list[Problem]) -> Pictures:
    """Gives the tests their pictures' names in place of paths."""
    album = Album(folder)
    for name, test in tests.valid.items():
        with collecting(problems):
            place = tests.sources[name].at("images")
            names = tuple(album.name_of(each, place) for each in test.images)
            tests.valid[name] = test._replace(images=names)
    for spool in runs.values():
        for _, share in spool.parts:
            album.pictures |= share.pictures
    return album.pictures


def _began_in_format_1(board: str) -> bool:
    """A damaged record is reported by whoever opens the history."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return bool(json.loads((BUILDS / board / "1" / "build.json").read_bytes())["format"] == 1)
    return False


def _unasked_columns(
    named: Columns, tests: Tests, runs: dict[str, Spool], checks: set[str]
) -> Iterator[Problem]:
    """Version 0.1 ignored these columns, and its users were told that such columns are never published."""
    files = files_of(runs.values())
    found = {("tests", "messages"): [tests.sources[t.id].file for t in tests.valid.values() if t.messages]}
    for column, asking in (("score", "recorded"), ("messages", "tool_calls")):
        if asking not in checks:
            found["runs", column] = [
                str(file.table.path)
                for file in files
                if column in file.columns - named.runs.keys()
                and any(column in row for row, _ in file.table.read(runs_shape(file.reader.settings), []))
            ]
    for (kind, column), paths in found.items():
        if paths and column not in getattr(named, kind):
            what = f"this board began with version 0.1, which did not publish the column {column}."
            fix = (
                f"To publish it, set {column}: {column} under columns.{kind} in board.yml. "
                f"To keep it out, set {column}: none there."
            )
            yield Problem(Place(min(paths)), what, fix)


def _file_sizes(folder: Path) -> Iterator[Problem]:
    with collecting([]):
        for path in filter(Path.is_file, files_in(folder)):
            if (size := path.stat().st_size) > GITHUB_MAX_BYTES:
                what = f"this file has {size / 2**20:,.0f} MB, and GitHub refuses files over 100 MB."
                fix = "Split it, or compress it with gzip: .gz files are read."
                yield Problem(Place(str(path)), what, fix)
            elif not size and path.relative_to(folder).parts[0] in ("tests", "labels"):
                yield Problem(Place(str(path)), "this file is empty.", "Export it again, or remove it.")


def _warnings(folder: Path, tests: Tests, runs: dict[str, Spool]) -> Iterator[Problem]:
    """What is valid, but most likely a mistake."""
    yield from _file_sizes(folder)
    categories: dict[str, Place] = {}
    for name, test in tests.valid.items():
        for category in test.category:
            if category not in categories:
                categories[category] = tests.sources[name].at("category")
        if name.lower() in _TOTALS and not (test.prompt or test.expected):
            yield Problem(tests.sources[name].at(), f"{name} is read as a test.", "Remove a row of totals.")
    yield from _look_alikes("models", dict.fromkeys(runs, Place(str(folder / "runs"))))
    yield from _look_alikes("categories", categories)


def _look_alikes(kind: str, places: dict[str, Place]) -> Iterator[Problem]:
    first: dict[str, str] = {}
    for name, place in places.items():
        other = first.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name:
            what = f"{other} and {name} count as two {kind}."
            yield Problem(place, what, "If they are one, spell them alike.")


def name_problems(name: str) -> list[Problem]:
    place, fix = Place(f"{BOARDS}/{name}"), "Give the board another name."
    if name.casefold() in RESERVED:
        return [Problem(place, f"the site uses the name {name} for its own pages.", fix)]
    if not suits_windows(name) and not (BUILDS / name).exists():
        return [Problem(place, f"Windows cannot make a folder called {name}.", fix)]
    if not re.fullmatch(r"\w[\w.-]*", name):
        fix = "It is part of every URL: use letters, digits, dots and dashes only."
        return [Problem(place, "this is not a valid name for a board.", fix)]
    return []


def _stray_files(folder: Path) -> Iterator[Problem]:
    for path in sorted(folder.glob("[!.]*")):
        is_other = path.name not in _PARTS and path.stem.lower() != "notes"
        if is_other and (near := closest(path.name if path.is_dir() else path.stem, _PARTS[1:], 0.8)):
            fix = f"Rename it to {near}." if path.is_dir() else f"Move it into {folder / near}/."
            yield Problem(Place(str(path)), "nothing is read from here.", fix)
