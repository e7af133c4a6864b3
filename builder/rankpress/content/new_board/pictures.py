"""`init --pictures`: copies the tests' pictures into the board, and gives each test its list of them."""

import re
from pathlib import Path

from rankpress.content.decoding.cells import items_of
from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import Draft, Given
from rankpress.content.pictures import Album, picture_file
from rankpress.content.tables.headers import folded
from rankpress.model.board import is_address
from rankpress.model.problems import ContentError, Place, Problem

_COLUMN = re.compile(r"(?:image|picture|img)s?(?:path|file|url)?s?(\d*)")
_MENTION = re.compile(r"<image[ _]?\d*>")


def add_pictures(draft: Draft) -> None:
    """A row names its pictures in columns such as image_1. Else they are the files ID.png or ID_1.png."""
    if not (folder := draft.choices.pictures):
        if not draft.settings.get("pictures") and any(map(_has_pictures, draft.tables)):
            draft.report.append("The tests seem to have pictures. To publish them, add: --pictures FOLDER")
        return
    album, named = Album(folder), _by_test(folder)
    found = False
    for table in draft.tables:
        columns, test = _columns(table), table.usual("test")
        rows = table.rows()
        for row, source in rows:
            given = [as_text(item) for column in columns for item in items_of(row.pop(column, "")) if item]
            own = given or named.get(as_text(row.get(test or "", "")), [])
            if own:
                row["images"], found = [_copied(each, album, draft, source.at()) for each in own], True
        if any("images" in row for row, _ in rows):
            table.rewrite(rows)
    if not found:
        fix = "Give their paths in a column images, or name each file after its test, as ID.png or ID_1.png."
        raise ContentError(Problem(Place(str(folder)), "no test has a picture in this folder.", fix))
    draft.settings["pictures"] = True
    draft.report += [f"Pictures: {len(album.pictures)}. They are published, but for those of private tests."]


def _has_pictures(table: Given) -> bool:
    return bool(_columns(table)) or any(_MENTION.search(str(row)) for row in table.sample[:20])


def _columns(table: Given) -> list[str]:
    numbered = ((found, name) for name in table.columns if (found := _COLUMN.fullmatch(folded(name))))
    return [name for _, name in sorted((int(found[1] or 0), name) for found, name in numbered)]


def _by_test(folder: Path) -> dict[str, list[str]]:
    """A file counts for the id that is its whole name, and else for the one before its number."""
    numbered: dict[str, dict[int, str]] = {}
    whole = {}
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() in (".png", ".jpg", ".jpeg", ".gif", ".webp"):
            whole[path.stem] = [name := path.relative_to(folder).as_posix()]
            if found := re.fullmatch(r"(.+)[_-](\d+)", path.stem):
                numbered.setdefault(found[1], {})[int(found[2])] = name
    return {test: [own[number] for number in sorted(own)] for test, own in numbered.items()} | whole


def _copied(source: str, album: Album, draft: Draft, place: Place) -> str:
    """Its path in the board. The owner's path may begin with the name of the folder itself."""
    if is_address(source) or source.startswith("data:") or not (folder := album.folder):
        return source
    if not (folder / source).exists():
        source = source.removeprefix("./").removeprefix(f"{folder.resolve().name}/")
    album.name_of(source, place)
    path = picture_file(source, folder, place)
    name = f"images/{path.resolve().relative_to(folder.resolve()).as_posix()}"
    draft.files[name] = path.read_bytes()
    return name
