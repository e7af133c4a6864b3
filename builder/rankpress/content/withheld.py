"""withheld.yml: the answers that the owner has taken off the site."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import StringConstraints

from rankpress.content.decoding.yaml_files import read_yaml
from rankpress.model.layout import BOARDS, BUILDS, CONTENT, WORK
from rankpress.model.problems import ContentError, Place, Problem, Source, collecting, stop_at
from rankpress.model.schema import Frozen, Text, validate

WITHHELD_FILE = "withheld.yml"
_SPELLINGS = "withheld.", "witheld."
_BACKUPS = "~", ".bak", ".orig"
_EXAMPLE = '- {model: bot-v3, test: "007", reason: Holds personal data.}'


class Withheld(Frozen):
    """A model's answers to one test, in all repeats and all builds. Their scores stay."""

    model: Text
    """The id used in the runs."""
    test: Text
    reason: Annotated[Text, StringConstraints(min_length=1, strip_whitespace=True)]
    """Readers see this in place of the answer."""


def withheld_files() -> dict[str, Path]:
    """By board. Where the file is missing, the copy that the last build has kept beside the builds counts."""
    return dict(sorted((_files(BUILDS) | _files(BOARDS)).items()))


def read_withheld() -> dict[str, list[tuple[Withheld, Source]]]:
    """By board."""
    problems = list(_misplaced())
    found: dict[str, list[tuple[Withheld, Source]]] = {}
    for board, path in withheld_files().items():
        with collecting(problems):
            found[board] = list(_entries(*read_yaml(path), problems))
    stop_at(problems)
    return found


def keep_withheld() -> None:
    """Copies each board's file beside its builds, so that it still holds when the file is gone."""
    for board, path in _files(BOARDS).items():
        kept, data = BUILDS / board / WITHHELD_FILE, path.read_bytes()
        if not read_yaml(path)[0]:
            kept.unlink(missing_ok=True)
        elif kept.parent.is_dir() and not (kept.exists() and kept.read_bytes() == data):
            (unfinished := WORK / WITHHELD_FILE).write_bytes(data)
            unfinished.replace(kept)


def missing_files() -> Iterator[Problem]:
    """A note for each board on which only the kept copy is left."""
    for board in sorted(_files(BUILDS).keys() - _files(BOARDS).keys()):
        kept = BUILDS / board / WITHHELD_FILE
        what = f"this file is missing, so the answers that {kept} lists stay withheld."
        fix = "To publish them again, put this file back with only [] in it."
        yield Problem(Place(str(BOARDS / board / WITHHELD_FILE)), what, fix)


def _files(folder: Path) -> dict[str, Path]:
    return {path.parent.name: path for path in folder.glob("[!.]*/*") if path.name == WITHHELD_FILE}


def _misplaced() -> Iterator[Problem]:
    """Ignoring such a file would leave its answers on the site."""
    above = (path for folder in (Path(), CONTENT, BOARDS) for path in folder.glob("*"))
    for path in sorted([*(path for path in above if path.suffix != ".md"), *BOARDS.glob("[!.]*/*")]):
        named = path.name.casefold().startswith(_SPELLINGS) and not path.name.endswith(_BACKUPS)
        if named and path.is_file() and (path.parent.parent, path.name) != (BOARDS, WITHHELD_FILE):
            folder = path.parent if path.parent.parent == BOARDS else BOARDS / "<board>"
            what = "this file is not read, so its answers would be published."
            yield Problem(Place(str(path)), what, f"Move it to {folder / WITHHELD_FILE}")


def _entries(data: object, source: Source, problems: list[Problem]) -> Iterator[tuple[Withheld, Source]]:
    if data is None:
        what = "this file is empty, so every answer that it listed would be published again."
        raise ContentError(Problem(source.at(), what, "Restore it. If that is meant, write [] in it."))
    if not isinstance(data, list):
        raise ContentError(Problem(source.at(), "this file must be a list.", f"Write lines like: {_EXAMPLE}"))
    for position, item in enumerate(data):
        own = source.inside(position)
        if not isinstance(item, dict):
            problems.append(Problem(own.at(), "an entry needs model, test and reason.", f"Write: {_EXAMPLE}"))
            continue
        with collecting(problems):
            yield validate(Withheld, item, own), own
