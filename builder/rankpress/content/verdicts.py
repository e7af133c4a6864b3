"""The judge's cache: JSONL files that only grow, and that each writer names afresh so that git merges them."""

import json
import os
import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from rankpress.model.judging import Verdict
from rankpress.model.problems import Place, Problem


def read_verdicts(folder: Path, problems: list[Problem]) -> dict[str, Verdict]:
    """For each key the earliest usable verdict or, without one, the latest attempt."""
    chosen: dict[str, Verdict] = {}
    for verdict in sorted(_all_verdicts(folder, problems), key=lambda each: (each.date, repr(each))):
        if verdict.key not in chosen or chosen[verdict.key].fault:
            chosen[verdict.key] = verdict
    return chosen


def _all_verdicts(folder: Path, problems: list[Problem]) -> Iterator[Verdict]:
    paths = sorted(folder.rglob("*.jsonl"))
    parse = TypeAdapter(Verdict).validate_json if paths else None
    for path in paths:
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if parse and not line.isspace():
                        yield parse(line.removeprefix(b"\xef\xbb\xbf"))
                except ValidationError:
                    if line.endswith(b"\n"):  # else its writer was killed, and the call was still in flight
                        mend = "Restore the line from git, or delete it to have the answer judged again."
                        problems.append(Problem(Place(str(path), number), "this is not a verdict.", mend))


class VerdictLog:
    """A new file in the cache. A verdict is handed to the system as soon as it is added."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(3)}.jsonl"

    def add(self, *verdicts: Verdict) -> None:
        if not verdicts:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="utf-8", newline="\n") as file:
            file.writelines(json.dumps(_written(verdict), ensure_ascii=False) + "\n" for verdict in verdicts)
            file.flush()
            os.fsync(file.fileno())


def _written(verdict: Verdict) -> dict[str, object]:
    defaults = Verdict._field_defaults
    return {name: value for name, value in verdict._asdict().items() if value != defaults.get(name, ...)}
