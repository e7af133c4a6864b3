"""New files for a board: written to a temporary folder and then moved in, so the board is always valid."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

_BUFFER_CHARS = 20_000_000
_FILE_BYTES = 45_000_000  # GitHub warns of files over 50 MB, and refuses those over 100 MB


class Staging:
    """`scratch` is an empty folder on the disk of the board, which nobody else writes to meanwhile."""

    def __init__(self, folder: Path, scratch: Path, prefix: str) -> None:
        self._folder, self._scratch, self._prefix = folder, scratch, prefix
        self._tests = scratch / "tests.jsonl"
        self._runs: dict[str, Path] = {}
        self._buffers: dict[Path, list[str]] = defaultdict(list)
        self._buffered = 0

    def add_test(self, line: str) -> None:
        self._add(self._tests, line)

    def add_run(self, model: str, line: str) -> None:
        if model not in self._runs:
            self._runs[model] = self._scratch / f"runs-{len(self._runs)}.jsonl"
        self._add(self._runs[model], line)

    def _add(self, path: Path, line: str) -> None:
        self._buffers[path].append(line)
        self._buffered += len(line)
        if self._buffered > _BUFFER_CHARS:
            self._flush()

    def _flush(self) -> None:
        for path, lines in self._buffers.items():
            _append(path, "".join(lines))
        self._buffers.clear()
        self._buffered = 0

    def commit(self, new_board: Mapping[str, str]) -> list[Path]:
        """Returns the new files. Runs arrive after the tests that they need.

        `new_board` has the texts of board.yml and its rules, for a board that has no board.yml yet.
        """
        self._flush()
        if not (self._runs or self._tests.exists()):
            return []
        # A new board is assembled there too, since a folder without board.yml would stop every build.
        root = self._folder if self._folder.exists() else self._scratch / "board"
        moves = []
        for name, text in new_board.items() if not (root / "board.yml").exists() else ():
            if not (root / name).exists():
                _append(path := self._scratch / Path(name).name, text)
                moves.append((path, Path(name)))
        if self._tests.exists():
            moves += [(part, Path("tests", f"{self._prefix}.jsonl")) for part in _parts(self._tests)]
        for model, path in self._runs.items():
            name = re.sub(r"[^a-z0-9.]+", "-", model.lower())[:80].strip("-.")
            moves += [
                (part, Path("runs", f"{self._prefix}-{name or 'model'}.jsonl")) for part in _parts(path)
            ]
        written = [_move(path, root / target).relative_to(root) for path, target in moves]
        if root != self._folder:
            self._folder.parent.mkdir(parents=True, exist_ok=True)
            root.rename(self._folder)
        return [self._folder / path for path in written]


def _append(path: Path, text: str) -> None:
    with path.open("ab") as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())


def _parts(path: Path) -> Iterator[Path]:
    """The file, split between lines if it is too large for a repository."""
    if path.stat().st_size <= _FILE_BYTES:
        yield path
        return
    with path.open("rb") as file:
        for number, lines in enumerate(iter(lambda: file.readlines(_FILE_BYTES), [])):
            if len(lines) > 1 and len(lines[-1]) > _FILE_BYTES // 10:
                file.seek(-len(lines.pop()), os.SEEK_CUR)
            _append(part := path.with_suffix(f".{number}"), b"".join(lines).decode())
            yield part


def _move(path: Path, wanted: Path) -> Path:
    wanted.parent.mkdir(parents=True, exist_ok=True)
    names = (wanted.with_stem(f"{wanted.stem}-{number}") if number > 1 else wanted for number in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))
