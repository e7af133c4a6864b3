"""The judge's cache: JSONL files that only grow. Each writer has its own, so that git merges them."""

import json
import os
import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from rankpress.model.judge_errors import is_account_fault, is_refusal, with_error_id
from rankpress.model.judging import Ticket, Verdict
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.model.schema import adapter
from rankpress.runtime.progress import tracked


def read_verdicts(folder: Path, problems: list[Problem]) -> dict[str, Verdict]:
    """For each key the earliest usable verdict or, without one, the latest attempt.

    A refusal stands until a usable verdict follows, so that a later timeout cannot lift its 0.
    """
    chosen: dict[str, Verdict] = {}
    for verdict in tracked(_all_verdicts(folder, problems), "Reading verdicts"):
        if is_account_fault(verdict):
            continue
        if (rival := chosen.setdefault(verdict.key, verdict)) is not verdict:
            earlier, later = sorted((rival, verdict), key=lambda each: (each.date, repr(each)))
            stands = not earlier.fault or (is_refusal(earlier) and later.fault and not is_refusal(later))
            chosen[verdict.key] = earlier if stands else later
    return chosen


def open_tickets(folder: Path) -> dict[Path, Ticket]:
    tickets = {}
    for path in sorted(folder.glob("*.batch")):
        try:
            tickets[path] = Ticket.model_validate_json(path.read_bytes())
        except ValidationError:
            fix = "Restore it from git, or delete it to give the batch up."
            raise ContentError(Problem(Place(str(path)), "this is not a valid batch file.", fix)) from None
    return tickets


def _all_verdicts(folder: Path, problems: list[Problem]) -> Iterator[Verdict]:
    for path in sorted(folder.rglob("*.jsonl")):
        parse = adapter(Verdict).validate_json
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if not line.isspace():
                        yield _sound(parse(line.removeprefix(b"\xef\xbb\xbf")))
                except ValueError:
                    if line.endswith(b"\n"):  # else its writer was killed, and the call was still in flight
                        fix = "Restore the line from git, or delete it to have the answer judged again."
                        problems.append(Problem(Place(str(path), number), "this is not a verdict.", fix))


def _sound(verdict: Verdict) -> Verdict:
    if not (verdict.fault or verdict.pair or (verdict.score is not None and 0 <= verdict.score <= 1)):
        raise ValueError
    return with_error_id(verdict)


class VerdictLog:
    """A new file in the cache. Each verdict is on disk as soon as it is added."""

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
    fields = verdict._asdict() | {"error": verdict.error and verdict.error._asdict()}
    return {name: value for name, value in fields.items() if value != defaults.get(name, ...)}
