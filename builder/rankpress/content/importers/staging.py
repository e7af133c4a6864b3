"""New files for a board: written to a temporary folder and then moved in, so the board is always valid."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

_BUFFER_BYTES = 20_000_000
_FILE_BYTES = 45_000_000  # GitHub warns of files over 50 MB, and refuses those over 100 MB


@dataclass
class _File:
    name: str  # within the board
    path: Path  # until it is moved there
    size: int = 0
    unwritten: list[bytes] = field(default_factory=list)


class Staging:
    """`scratch` is an empty folder on the disk of the board, which nobody else writes to meanwhile."""

    def __init__(self, folder: Path, scratch: Path, prefix: str) -> None:
        self._folder, self._scratch, self._prefix = folder, scratch, prefix
        self._files: list[_File] = []
        self._growing: dict[str | None, _File] = {}  # by model
        self._buffered = 0

    def add(self, line: bytes, model: str | None = None) -> None:
        """A run of that model, or without one a test."""
        file = self._growing.get(model)
        if not file or file.size + len(line) > _FILE_BYTES:
            slug = re.sub(r"[^a-z0-9.]+", "-", (model or "").lower())[:80].strip("-.") or "model"
            name = f"runs/{self._prefix}-{slug}.jsonl" if model else f"tests/{self._prefix}.jsonl"
            file = self._growing[model] = self._new_file(name)
        file.unwritten.append(line)
        file.size += len(line)
        self._buffered += len(line)
        if self._buffered > _BUFFER_BYTES:
            self._flush()

    def _new_file(self, name: str) -> _File:
        self._files.append(file := _File(name, self._scratch / str(len(self._files))))
        return file

    def _flush(self) -> None:
        for file in (file for file in self._files if file.unwritten):
            with file.path.open("ab") as output:
                output.writelines(file.unwritten)
                output.flush()
                os.fsync(output.fileno())
            file.unwritten.clear()
        self._buffered = 0

    def commit(self, definitions: Mapping[str, str]) -> list[Path]:
        """Returns the new files. `definitions` has the texts of board.yml and its rules, for a new board."""
        if not self._files:
            return []
        # A new board is assembled in scratch too, since a folder without board.yml would stop every build.
        root = self._folder if self._folder.exists() else self._scratch / "board"
        for name, text in definitions.items():
            if not (root / name).exists():
                self._new_file(name).unwritten.append(text.encode())
        self._flush()
        # Each file arrives after those that it needs.
        self._files.sort(key=lambda file: (file.name not in definitions, file.name.startswith("runs/")))
        written = [_move(file.path, root / file.name).relative_to(root) for file in self._files]
        if root != self._folder:
            self._folder.parent.mkdir(parents=True, exist_ok=True)
            root.rename(self._folder)
        return [self._folder / path for path in written]


def _move(path: Path, wanted: Path) -> Path:
    wanted.parent.mkdir(parents=True, exist_ok=True)
    names = (wanted.with_stem(f"{wanted.stem}-{number}") if number > 1 else wanted for number in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))
