"""The files of a new site, and putting them in place without touching one that is there."""

import shutil
from collections.abc import Mapping, Sequence
from importlib.metadata import distribution
from pathlib import Path

from rankpress.content.board_folder import read_settings
from rankpress.content.decoding.yaml_files import parse_yaml
from rankpress.content.installing import REQUIREMENTS, package_files, requirement_files
from rankpress.model.board import Settings
from rankpress.model.layout import BOARDS
from rankpress.model.problems import ContentError, Place, Problem, stop_at
from rankpress.model.schema import validate

STARTER = Path(__file__).parent / "starter"
SAMPLE = "sample"
_UPDATED = ("tests/", "runs/")

Files = Mapping[str, bytes]  # by relative path


def inside(folder: Path, files: Files) -> dict[str, bytes]:
    return {(folder / name).as_posix(): data for name, data in files.items()}


def site_files(root: Path, source: str | None) -> dict[str, bytes]:
    """All but the boards. A site that has chosen its source of rankpress needs no other wheel."""
    files = package_files(STARTER / "base")
    if not (root / REQUIREMENTS).exists():
        files |= requirement_files(distribution("rankpress"), source)
    elif source:
        what = "this file already says where rankpress comes from."
        raise ContentError(Problem(Place(str(root / REQUIREMENTS)), what, "Edit it, or delete it first."))
    return files


def sample_board(root: Path) -> dict[str, bytes]:
    """Nothing for a site that has a board: made-up answers must not be added beside real ones."""
    if any(path.is_dir() for path in (root / BOARDS).glob("[!.]*")):
        return {}
    return inside(BOARDS / SAMPLE, package_files(STARTER / SAMPLE))


def new_board(root: Path, name: str, files: Files) -> dict[str, bytes]:
    if (root / BOARDS / name).exists():
        fix = (
            "Choose another name with --board. To add answers to this board, copy the file into its runs/. "
            "For a new table of totals, add --update."
        )
        raise ContentError(Problem(Place(str(root / BOARDS / name)), "this board exists.", fix))
    return inside(BOARDS / name, files)


def updated_board(root: Path, name: str, files: Files, tables: Sequence[Path]) -> dict[str, bytes]:
    """Removes the tests and runs of a board of totals, and gives the new ones. Its settings stay."""
    folder, problems = root / BOARDS / name, list[Problem]()
    if not folder.is_dir():
        raise ContentError(
            Problem(Place(str(folder)), "there is no board to update.", "Name it with --board.")
        )
    old, source = read_settings(folder, problems)
    stop_at(problems)
    new = validate(Settings, *parse_yaml(files["board.yml"].decode(), "--set"))
    if not (old.reported and new.reported):
        fix = "To add answers to a board, copy their file into its runs/."
        raise ContentError(Problem(source.at(), "--update is only for reported totals.", fix))
    was, now = map(_reading, (old, new))
    if was != now:
        fix = "Give the same options and kinds of files as the first time, or change board.yml first."
        raise ContentError(
            Problem(source.at("measures"), f"the board has {was}, but these files give {now}.", fix)
        )
    for table in tables:
        if any(table.resolve().is_relative_to((folder / part).resolve()) for part in _UPDATED):
            what = "--update would delete this, since it replaces the board's tests and runs."
            raise ContentError(Problem(Place(str(table)), what, "Move it out of the board first."))
    for part in _UPDATED:
        shutil.rmtree(folder / part, ignore_errors=True)
    return inside(BOARDS / name, {path: data for path, data in files.items() if path.startswith(_UPDATED)})


def _reading(settings: Settings) -> str:
    measures = (
        f"{name} ({each.better} is better{''.join(f', unknown: {value:g}' for value in each.unknown)})"
        for name, each in sorted(settings.measures.items())
    )
    return f"{', '.join(measures)} and average: {settings.average}"


def write_missing(root: Path, files: Files) -> list[str]:
    """Returns the files that were there with other content, and were kept."""
    kept = []
    for name, data in sorted(files.items()):
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as file:
                file.write(data)
        except FileExistsError:
            if not (path.is_file() and path.read_bytes() == data):
                kept.append(name)
    return kept
