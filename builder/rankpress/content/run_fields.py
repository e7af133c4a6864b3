"""One row of runs, checked and converted. Without pydantic, because this runs a million times."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from math import inf, isfinite, nan
from typing import Any

from rankpress.content.chats import chat_text, read_chat
from rankpress.content.decoding.cells import FixableError, OfScale, name_text, read_number
from rankpress.content.decoding.dates import read_past_moment
from rankpress.content.decoding.json_text import as_text
from rankpress.content.decoding.text_files import well_formed
from rankpress.model.board import Run
from rankpress.model.conversations import final_text, is_cut_short, is_normal_end
from rankpress.model.problems import ContentError, Problem, Source

# These imply a status or a done_reason.
_IMPLYING = ("error", "return_code", "timed_out", "finish_reason", "truncated", "metadata")
_ASKED_FOR = ("measures", "n", "standard_error")  # read only where board.yml asks for them
COLUMNS = ("model", *_IMPLYING, *(name for name in Run._fields if name not in (*_ASKED_FOR, "images")))
# The usual other names of the columns that say whether a run failed. The first that a file has is read.
SYNONYMS = {
    "finish_reason": (
        *("stop_reason", "completion_reason"),
        *("choices.0.finish_reason", "response.finish_reason", "response.stop_reason"),
        *("metadata.finish_reason", "metadata.stop_reason", "response_metadata.finish_reason"),
    ),
    "metadata": ("response_metadata", "generation_info", "meta"),
    "error": ("error_message", "error_msg", "exception", "api_error"),
    "return_code": ("exit_code", "status_code", "http_status", "http_status_code", "http_code"),
    "status": ("run_status", "request_status", "response_status"),
    "timed_out": ("is_timeout",),
    "truncated": ("is_truncated", "was_truncated"),
}
_NESTED_REASONS = ("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason")
_IF_OTHER = " If the column holds something else, set {}: none under columns.runs in board.yml."
MAX_MODEL_CHARS = 200
UNSCORED = "unscored"  # as a score: the grader failed or skipped this run.
UNSCORED_VALUE = inf  # stands for it until the run's rule is known; never stored

_SUCCESS = {"ok", "success", "successful", "succeeded", "complete", "completed", "done", "finished", "200"}
# A grade, or another word for ok. Read as a failure, it would give a good answer 0.
_NO_FAILURE = re.compile(
    r"pass(ed)?|(in)?correct|right|wrong|true|false|yes|no|good|fine|valid|okay|normal|stop(ped)?|end_turn|ready"
    r"|scored|graded|answered|(no|without)_errors?|ok_.*|.*_ok|success.*|[01]|2\d\d"
    r"|erfolg(reich)?|fertig|erledigt|abgeschlossen|bestanden|richtig|falsch|wahr|ja|nein"
)
_NO_ERROR = re.compile(
    r"false|falsch|no|nein|ok|0|0\.0|\{\}|\[\]|no[ _]errors?\.?|keine?r?( fehler)?|success"
)
_TIMEOUT = re.compile(r"timeout|timed?[ _-]out|deadline[ _]exceeded", re.IGNORECASE)
_REQUEST_ERROR = re.compile(
    r"rate.?limit|overloaded|connection|unavailable|api.?(error|status|timeout)|request|server.?error|\bhttp",
    re.IGNORECASE,
)
NOTHING = {"", "none", "null", "nan", "nat", "n/a", "na", "<na>", "-", "–", "—"}  # an empty cell in exports
_GRADES = {
    UNSCORED: UNSCORED_VALUE,
    **dict.fromkeys(("true", "yes", "pass", "passed", "correct", "right", "wahr", "ja"), OfScale(1)),
    **dict.fromkeys(("false", "no", "fail", "failed", "incorrect", "wrong", "falsch", "nein"), OfScale(0)),
}


def run_fields(row: dict[str, Any], source: Source) -> tuple[str, Run]:
    """The model and its run. A score that cannot be read is NaN: only some rules need one."""
    problems = []
    fields: dict[str, Any] = {}
    for name, value in row.items():
        if name not in _READERS:  # a measure
            continue
        read, fix = _READERS[name]
        try:
            fields[name] = read(value)
        except (ValueError, TypeError) as error:
            if name in ("model", "test", "output") or str(value).strip().lower() not in NOTHING:
                fix = str(error) if isinstance(error, FixableError) else fix
                if name in SYNONYMS:  # the file may have it under a name that means something else there
                    fix += _IF_OTHER.format(name)
                problems.append(Problem(source.at(name), f"{name} cannot be {value!r:.60}.", fix))
                fields[name] = "?"
    if not 0 < len(model := fields.pop("model", "")) <= MAX_MODEL_CHARS:
        fix = f"Add model, with up to {MAX_MODEL_CHARS} characters."
        problems.append(Problem(source.at(), "the run has no valid model id.", fix))
    if not fields.get("test"):
        problems.append(Problem(source.at(), "the run names no test.", "Add test, with the id of a test."))
    if problems:
        raise ContentError(*problems)
    if messages := fields.get("messages"):
        fields["output"] = fields.get("output") or well_formed(final_text(messages))
        fields["messages"] = chat_text(messages)
    if fields.keys().isdisjoint(_IMPLYING):
        return model, Run(**fields)
    of_error, of_code, of_timeout, reason, truncated, nested = (fields.pop(name, None) for name in _IMPLYING)
    fields["done_reason"] = truncated or fields.get("done_reason") or reason or nested
    run, failure = Run(**fields), of_timeout or of_error or of_code
    if failure and run.status == "ok" and not _was_graded(run, row.get("error")):
        return model, run._replace(status=failure)
    return model, run


def _was_graded(run: Run, error: Any) -> bool:
    """Beside an answer and its score, an error or exit code is the grader's, such as a failed assertion.

    A harness may also write a score of 0 for a request that failed. That stays a failure, and can be retried.
    """
    if run.score is None or not isfinite(run.score):
        return False
    return run.score != 0 or bool(run.output.strip() and not _REQUEST_ERROR.search(str(error)))


def states_failure(row: dict[str, Any]) -> bool:
    """Only such a row needs no output: in any other it is most likely under another name."""
    for name in ("status", "error", "return_code", "timed_out", "truncated"):
        with suppress(KeyError, ValueError, TypeError):
            if _READERS[name][0](row[name]) not in (None, "ok"):
                return True
    reason = str(row.get("done_reason") or row.get("finish_reason"))
    return is_cut_short(reason) or "tool" in reason.lower()


def _output(value: Any) -> str:
    """Structured output, such as a list of tool calls, becomes its JSON text."""
    if type(value) is str:
        return value
    return "" if value == [] else as_text(value)


def read_score(value: Any) -> float | None:
    return _written_score(as_text(value)[:100].strip().lower())


@lru_cache(maxsize=1024)
def _written_score(text: str) -> float | None:
    if text in NOTHING:
        return None
    if text in _GRADES:
        return _GRADES[text]
    try:
        score = read_number(text.removesuffix("%")) + 0.0  # -0.0 would hash differently
    except ValueError:
        return nan
    if not isfinite(score):
        return nan
    return OfScale(score / 100) if text.endswith("%") else score


def _text(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, bool | int | float):
        return str(value).lower()
    raise ValueError


@lru_cache(maxsize=65_536, typed=True)
def _name(value: Any) -> str:
    return name_text(_text(value))


def _amount(value: Any) -> float:
    amount = read_number(_text(value))
    if not 0 <= amount < 1e15:
        raise ValueError
    return abs(amount)  # -0.0 would hash differently


@lru_cache(maxsize=16_384, typed=True)
def read_count(value: Any) -> int:
    try:
        amount = _amount(value)
    except FixableError:
        raise ValueError from None  # that error's fix is meant for fractions
    # 1.000 may be a thousand, and 1.200 is more likely twelve hundred than a fraction of a token.
    if not amount.is_integer() or (amount and _text(value).strip()[-4:] == ".000"):
        raise ValueError
    return int(amount)


@lru_cache(maxsize=256, typed=True)
def _word(value: Any) -> str:
    text = unicodedata.normalize("NFKC", _text(value))  # ok in full-width letters is no failure
    # Google's client prints its finish reasons as FinishReason.STOP.
    word = re.sub(r"[\s.-]+", "_", text.strip().removeprefix("FinishReason."))
    if not re.fullmatch(r"\w{1,60}", word) or value in NOTHING or word.lower() in NOTHING:
        raise ValueError
    return word


@lru_cache(maxsize=256, typed=True)
def _status(value: Any) -> str:
    status = _word(value).lower()
    if status in _SUCCESS:
        return "ok"
    if _NO_FAILURE.fullmatch(status):
        raise ValueError
    return status


@lru_cache(maxsize=256, typed=True)
def _finish_reason(value: Any) -> str:
    """Other tools use this name for other things too, so an unknown word is not taken for a failure."""
    reason = _word(value)
    if not (is_normal_end(reason) or is_cut_short(reason)):
        raise ValueError
    return reason


def _nested_cut_off(value: Any) -> str | None:
    """The finish reason in an object of metadata, if it says that the answer was cut short."""
    for key in _NESTED_REASONS if isinstance(value, dict) else ():
        if isinstance(reason := value.get(key), str):
            return _word(reason) if is_cut_short(reason) else None
    return None


def _flag(meaning: str, value: Any) -> str | None:
    if (number := read_score(value)) not in (0, 1, None):
        raise ValueError
    return meaning if number else None


def _error_status(value: Any) -> str | None:
    text = str(value or "").strip().lower()
    if text in NOTHING or _NO_ERROR.fullmatch(text):
        return None
    return "timeout" if _TIMEOUT.search(text) else "api_error"


@lru_cache(maxsize=256, typed=True)
def _code_status(value: Any) -> str | None:
    if not (code := float(_text(value))).is_integer():
        raise ValueError
    return None if code == 0 or 200 <= code < 300 else "non_success_return_code"


_AS_TEXT = "Write it as text, in quotes."
_AS_COUNT = read_count, "Write a whole number without separators, such as 1200."
_AS_AMOUNT = _amount, "Write a number of 0 or more without a unit, such as 1.25."
_READERS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "model": (_name, _AS_TEXT),
    "test": (_name, _AS_TEXT),
    "output": (_output, _AS_TEXT),
    "score": (read_score, ""),
    "messages": (partial(read_chat, strict=True), ""),
    "repeat": _AS_COUNT,
    "date": (read_past_moment, "Write the year first, as in 2027-01-31 or 2027-01-31T14:30:00Z."),
    "status": (_status, "Write ok, timeout, api_error, non_success_return_code or done_reason_REASON."),
    "error": (_error_status, _AS_TEXT),
    "return_code": (_code_status, "Write the exit code or the HTTP status as a number."),
    "done_reason": (_word, "Write the provider's finish reason, such as stop or length."),
    "finish_reason": (_finish_reason, "Write the provider's finish reason, such as stop or length."),
    "metadata": (_nested_cut_off, ""),
    "timed_out": (partial(_flag, "timeout"), "Write true or false."),
    "truncated": (partial(_flag, "length"), "Write true or false."),
    "latency_s": _AS_AMOUNT,
    "input_tokens": _AS_COUNT,
    "output_tokens": _AS_COUNT,
    "cost": _AS_AMOUNT,
}
