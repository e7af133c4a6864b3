"""content/suites/: the suites that an owner has written."""

from collections.abc import Collection, Iterator
from pathlib import Path

from rankpress.content.board_folder import name_problems
from rankpress.content.decoding.yaml_files import read_yaml
from rankpress.content.tables import is_clutter
from rankpress.model.layout import SUITES
from rankpress.model.problems import ContentError, Place, Problem, Source, stop_at, suggest
from rankpress.model.schema import validate
from rankpress.model.suites import SuiteSettings


def _files() -> list[Path]:
    paths = (path for path in SUITES.glob("*") if not is_clutter(path.name))
    return sorted(path for path in paths if path.suffix.lower() in (".yml", ".yaml"))


def suite_names() -> list[str]:
    return sorted({path.stem for path in _files()})


def read_suite(name: str, boards: Collection[str]) -> tuple[SuiteSettings, Source]:
    """`boards` are the names of all of the site's boards."""
    path, *others = (path for path in _files() if path.stem == name)
    if others:
        raise ContentError(Problem(Place(str(others[0])), f"{path.name} is this suite already.", "Keep one."))
    data, source = read_yaml(path)
    settings = validate(SuiteSettings, data or {}, source)
    stop_at([*_name_problems(path, boards), *_board_problems(settings, data["boards"], source, boards)])
    return settings, source


def _name_problems(path: Path, boards: Collection[str]) -> Iterator[Problem]:
    fix = "Rename this file, with letters, digits, dots and dashes only."
    if name_problems(path.stem):
        yield Problem(Place(str(path)), f"a suite cannot be named {path.stem}.", fix)
    for other in (*boards, *(name for name in suite_names() if name != path.stem)):
        if other.casefold() == path.stem.casefold():
            what = f"the name {other} is taken, and both would be published under {other}/."
            yield Problem(Place(str(path)), what, "Rename this file.")


def _board_problems(
    settings: SuiteSettings, written: object, source: Source, boards: Collection[str]
) -> Iterator[Problem]:
    if not settings.boards:
        yield Problem(source.at("boards"), "this suite has no boards.", suggest("", boards))
    # The YAML reader drops a key without a value, which would leave the board out in silence.
    keys = [path[1] for path in source.lines if path[:-1] == ("boards",) and isinstance(written, dict)]
    for board in keys:
        if board not in settings.boards:
            yield Problem(source.at("boards", board), f"{board} has no weight.", f"Write {board}: 1.")
    for position, board in enumerate(settings.boards):
        place = source.at("boards", position if isinstance(written, list) else board)
        if board not in boards and board in suite_names():
            yield Problem(place, f"{board} is a suite, not a board.", "List its boards instead.")
        elif board not in boards:
            yield Problem(place, f"there is no board {board}.", suggest(board, boards))
