"""The files of a new site, and putting them in place without touching one that is there."""

import os
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

from rankpress.content.board_folder import name_problems, read_settings
from rankpress.content.decoding.text_files import refusal
from rankpress.content.decoding.yaml_files import parse_yaml
from rankpress.content.installing import REQUIREMENTS, package_files, requirement_files
from rankpress.content.runs.rows import model_of_file
from rankpress.model.board import Settings
from rankpress.model.layout import BOARDS
from rankpress.model.problems import ContentError, Problem, stop_at
from rankpress.model.schema import validate

STARTER = Path(__file__).parent / "starter"
SAMPLE = "sample"
_UPDATED = ("tests", "runs")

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
        raise refusal(root / REQUIREMENTS, 0, what, "Edit it, or delete it first.")
    return files


def sample_board(root: Path) -> dict[str, bytes]:
    """Nothing for a site that has a board: made-up answers must not be added beside real ones."""
    if any(path.is_dir() for path in (root / BOARDS).glob("[!.]*")):
        return {}
    return inside(BOARDS / SAMPLE, package_files(STARTER / SAMPLE))


def name_and_title(given: str | None, tables: Sequence[Path]) -> tuple[str, str]:
    """By default, from the only file, or from the folder that holds them all."""
    if given is not None:
        stop_at(name_problems(name := "-".join(given.split())))
        return name, given
    common = Path(os.path.commonpath([table.absolute() for table in tables]))
    folder = common.resolve().parent if common.resolve().name == "runs" else common.resolve()
    title = (folder.name or "board") if common.is_dir() else model_of_file(common)
    name = "-".join(re.findall(r"\w+", title.lower())) or "board"
    return f"{name}-board" if name_problems(name) else name, title


def new_board(root: Path, name: str, files: Files) -> dict[str, bytes]:
    if (root / BOARDS / name).exists():
        fix = (
            "Choose another name with --board. To add answers to this board, copy the file into its runs/. "
            "For a new table of totals, add --update."
        )
        raise refusal(root / BOARDS / name, 0, "this board exists.", fix)
    return inside(BOARDS / name, files)


def update_board(root: Path, name: str, files: Files, tables: Sequence[Path]) -> None:
    """Replaces the tests and runs of a board of totals, once the new ones are written. Its settings stay."""
    folder, problems = root / BOARDS / name, list[Problem]()
    if not folder.is_dir():
        raise refusal(folder, 0, "there is no board to update.", "Name it with --board.")
    old, source = read_settings(folder, problems)
    stop_at(problems)
    new = validate(Settings, *parse_yaml(files["board.yml"].decode(), "--set"))
    if not (old.reported and new.reported):
        fix = "To add answers to a board, copy their file into its runs/."
        raise ContentError(Problem(source.at(), "--update is only for reported totals.", fix))
    # The owner may have added a unit that the files do not give.
    units = ({name for name, each in settings.measures.items() if each.unit} for settings in (old, new))
    with_unit = set.intersection(*units)
    if (was := _reading(old, with_unit)) != (now := _reading(new, with_unit)):
        what = f"the board has {was}, but these files give {now}."
        fix = "Give the same options and kinds of files as the first time, or change board.yml first."
        raise ContentError(Problem(source.at("measures"), what, fix))
    for table in tables:
        if any(table.resolve().is_relative_to((folder / part).resolve()) for part in _UPDATED):
            what = "--update would delete this, since it replaces the board's tests and runs."
            raise refusal(table, 0, what, "Move it out of the board first.")
    with TemporaryDirectory(prefix=".", dir=folder) as scratch:
        write_missing(Path(scratch), files)
        for part in _UPDATED:
            if os.path.lexists(folder / part):
                (folder / part).rename(Path(scratch, f"old-{part}"))
            Path(scratch, part).rename(folder / part)


def _reading(settings: Settings, with_unit: set[str]) -> str:
    measures = []
    for name, each in sorted(settings.measures.items()):
        unit = f" in {each.unit}" if name in with_unit else ""
        unknown = "".join(f", unknown: {value:g}" for value in each.unknown)
        measures.append(f"{name}{unit} ({each.better} is better{unknown})")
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
