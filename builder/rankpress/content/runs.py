"""A board's runs: validated row by row, and set aside by model so that they are never all in memory."""

import math
import pickle
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from rankpress.content.tables import Shape, read_rows
from rankpress.model.board import Run, Settings
from rankpress.model.problems import ContentError, Place, Problem, Source, closest, stop_at

COLUMNS = ("model", "error", "return_code", *Run._fields)
_PLAIN = {"model", "test", "output"}
_BUFFER_CHARS = 40_000_000
_FAILURE = re.compile("error|fail|time|limit|cancel|abort|refus|block|filter|crash|expire|empty|^done_|^non_")
_TIMEOUT = re.compile(r"timeout|timed?[ _-]out|deadline[ _]exceeded", re.IGNORECASE)
_NOTHING = {"", "none", "null", "nan", "n/a", "na", "-"}  # how exports spell an empty cell

_Spooled = tuple[tuple[Any, ...], str, int]  # a run's fields, its file and its line


@dataclass
class Spool:
    """One model's runs, in a temporary file."""

    model: str
    path: Path
    count: int = 0
    chars: int = 0

    def load(self) -> list[Run]:
        """The runs that count, sorted: for each test those of the newest day."""
        seen: dict[tuple[str, str, int, str], _Spooled] = {}
        problems = []
        with self.path.open("rb") as file:
            while file.peek(1):
                for row in pickle.load(file):
                    test, repeat, _, _, _, when = row[0][:6]
                    first = seen.setdefault((test, (when or "")[:10], repeat, when or ""), row)
                    if first is not row:
                        problems.append(self._twice(row, first))
        stop_at(problems)
        order = sorted(seen)
        newest = {test: day for test, day, _, _ in order}
        # Repeats made on one day belong together, though their times differ. A later time replaces a repeat.
        counted = {(key[0], key[2]): seen[key][0] for key in order if key[1] == newest[key[0]]}
        return [Run._make(fields) for fields in counted.values()]

    def _twice(self, row: _Spooled, first: _Spooled) -> Problem:
        return Problem(
            Place(*row[1:]),
            f"{self.model} already has a run on test {row[0][0]} at {Place(*first[1:])}.",
            "Remove one of them, or tell them apart by repeat or date.",
        )


def read_runs(
    folder: Path, settings: Settings, tests: Collection[str], scratch: Path, problems: list[Problem]
) -> dict[str, Spool]:
    spools: dict[str, Spool] = {}
    buffers: dict[str, list[_Spooled]] = defaultdict(list)
    buffered = 0
    required = ("test", "output") if settings.model_from_file else ("model", "test", "output")
    for row, source in read_rows(folder, Shape(COLUMNS, required, settings.columns.runs), problems):
        if settings.model_from_file and not row.get("model"):
            row["model"] = Path(source.file).stem
        try:
            model, run = _parsed(row, source)
        except ContentError as error:
            problems.extend(error.problems)
            continue
        if run.test not in tests:
            problems.append(_unknown_test(run.test, source, tests if len(problems) < 20 else ()))
            continue
        if model not in spools:
            spools[model] = Spool(model, scratch / f"runs-{len(spools)}")
        spool = spools[model]
        spool.count += 1
        spool.chars += len(run.output)
        buffers[model].append((tuple(run), source.file, source.at().line if source.lines else source.line))
        if (buffered := buffered + len(run.output) + 300) > _BUFFER_CHARS:
            _flush(buffers, spools)
            buffered = 0
    _flush(buffers, spools)
    return dict(sorted(spools.items()))


def _flush(buffers: dict[str, list[_Spooled]], spools: dict[str, Spool]) -> None:
    for model, rows in buffers.items():
        with spools[model].path.open("ab") as file:
            pickle.dump(rows, file)
    buffers.clear()


def _unknown_test(test: str, source: Source, tests: Collection[str]) -> Problem:
    near = closest(test, tests, 0.8)
    mend = f"Did you mean {near}? If not, add the test." if near else "Add the test, or remove the run."
    return Problem(source.at("test"), f"there is no test {test}.", mend)


def _parsed(row: dict[str, Any], source: Source) -> tuple[str, Run]:
    """By hand and not by pydantic, because this runs a million times."""
    problems = []
    fields: dict[str, Any] = {}
    for name, value in row.items():
        if value is None or name not in _READ:
            continue
        if name in _PLAIN and type(value) is str:
            fields[name] = value
            continue
        read, mend = _READ[name]
        try:
            if name in _PLAIN or str(value).strip().lower() not in _NOTHING:
                fields[name] = read(value)
        except ValueError:
            problems.append(Problem(source.at(name), f"{name} cannot be {value!r:.60}.", mend))
    model, error, code = fields.pop("model", ""), fields.pop("error", None), fields.pop("return_code", None)
    if fields.get("status", "ok") == "ok" and (error or code):
        fields["status"] = error or code
    if not model or len(model) > 200:
        problems.append(Problem(source.at(), "the run names no model.", "Add model, up to 200 characters."))
    if not fields.get("test"):
        problems.append(Problem(source.at(), "the run names no test.", "Add test, with the id of a test."))
    if "output" not in row and fields.get("status", "ok") == "ok" and "done_reason" not in fields:
        mend = 'Add output ("" for an empty answer), or name your column under columns in board.yml.'
        problems.append(Problem(source.at(), "the run has no output.", mend))
    if problems:
        raise ContentError(*problems)
    return model, Run(**fields)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        raise ValueError
    return value


def _amount(value: Any) -> float:
    amount = float(_text(value))
    if not (math.isfinite(amount) and 0 <= amount < 1e15):
        raise ValueError
    return amount


def _count(value: Any) -> int:
    amount = _amount(value)
    # 1.200 is more likely twelve hundred with a thousands separator than a fraction of a token.
    if not amount.is_integer() or value[-4:] == ".000":
        raise ValueError
    return int(amount)


def _word(value: Any) -> str:
    word = re.sub(r"[\s.-]+", "_", _text(value).strip())
    if not re.fullmatch(r"\w{1,60}", word):
        raise ValueError
    return word


@lru_cache(maxsize=256)
def _known_status(text: str) -> str:
    status = _word(text).lower()
    # A word such as "success" must not stand as a failure, which would score a good answer 0.
    if status != "ok" and not _FAILURE.search(status):
        raise ValueError
    return status


def _error_status(value: Any) -> str | None:
    if not value or str(value).lower() in ("false", "0"):
        return None
    return "timeout" if _TIMEOUT.search(str(value)) else "api_error"


def _code_status(value: Any) -> str | None:
    code = float(_text(value))
    return None if code == 0 or 200 <= code < 300 else "non_success_return_code"


def _moment(value: Any) -> str:
    text = _text(value).strip()
    if len(text) <= 10:
        return date.fromisoformat(text).isoformat()
    moment = datetime.fromisoformat(text)
    if moment.tzinfo and 1 < moment.year < 9999:
        moment = moment.astimezone(UTC)
    return moment.replace(tzinfo=None).isoformat().removesuffix("T00:00:00")


_AS_TEXT = _text, "Write it as text, in quotes."
_AS_COUNT = _count, "Write a whole number without separators, such as 1200."
_AS_AMOUNT = _amount, "Write a number without a unit, such as 1.25."
_READ: dict[str, tuple[Callable[[Any], Any], str]] = {
    "model": _AS_TEXT,
    "test": _AS_TEXT,
    "output": _AS_TEXT,
    "repeat": _AS_COUNT,
    "date": (_moment, "Write the year first, as in 2027-01-31."),
    "status": (
        lambda value: _known_status(_text(value)),
        "Write ok, timeout, api_error, non_success_return_code, empty_output or done_reason_REASON.",
    ),
    "error": (_error_status, ""),
    "return_code": (_code_status, "Write the exit code or the HTTP status as a number."),
    "done_reason": (_word, "Write the provider's finish reason, such as stop or length."),
    "latency_s": _AS_AMOUNT,
    "input_tokens": _AS_COUNT,
    "output_tokens": _AS_COUNT,
    "cost": _AS_AMOUNT,
}
