"""Several runs of a test: those that one row holds, and those that count where it was run again."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from operator import attrgetter
from typing import Any

from rankpress.content.chats import read_chat
from rankpress.content.decoding.cells import FixableError, read_number
from rankpress.content.decoding.text_files import refusal
from rankpress.content.responses import STARTS, Reply, replies_in
from rankpress.model.board import Run
from rankpress.model.conversations import has_reply, is_normal_end
from rankpress.model.problems import Source

_TOTALS = ("input_tokens", "output_tokens", "cost")
_ONE_FOR_EACH = ("output", "score", "status", "done_reason", "finish_reason", "latency_s", *_TOTALS)
_ONE_SITTING = timedelta(hours=6)


def is_plain(row: dict[str, Any]) -> bool:
    """Whether a row is one run as it stands, as most are."""
    output = row.get("output", "")
    return type(output) is str and not output.startswith(STARTS) and type(row.get("score")) is not list


def runs_in(row: dict[str, Any], source: Source) -> list[dict[str, Any]]:
    try:
        replies = replies_in(row.get("output"))
    except FixableError as error:
        raise refusal(*source.at("output"), f"output cannot be {row['output']!r:.60}.", str(error)) from None
    if replies is None:
        return repeats_of(row, source)
    if len(replies) == 1:
        return [_with_reply(row, replies[0])]
    rows = repeats_of(row | {"output": [reply.output for reply in replies]}, source)
    return list(map(_with_reply, rows, replies))


def _with_reply(row: dict[str, Any], reply: Reply) -> dict[str, Any]:
    run = row | {"output": reply.output}
    asked = read_chat(row.get("messages")) or []
    if reply.messages and not (asked and asked[-1]["role"] == "assistant"):
        run["messages"] = [*asked, *reply.messages]
    if reply.error:
        run["error"] = reply.error
    if (
        reply.done_reason
        and not is_normal_end(reply.done_reason)
        and is_normal_end(str(row.get("done_reason")))
    ):
        run.pop("done_reason", None)
        run["finish_reason"] = reply.done_reason  # where a word that is not known is an error
    return run


def repeats_of(row: dict[str, Any], source: Source) -> list[dict[str, Any]]:
    """Each text or score in a list is one repeat. A list of objects is one structured answer."""
    output = row.get("output")
    if isinstance(output, list) and (not output or any(isinstance(item, dict) for item in output)):
        return [row | {"output": "", "messages": output} if read_chat(output) else row]
    lists = {name: row[name] for name in _ONE_FOR_EACH if isinstance(row.get(name), list)}
    if not lists or ("output" in row and "output" not in lists):
        return [row]  # one answer with several scores: those are no score that rankpress can use
    count = len(lists.get("output") or lists["score"])
    if uneven := [name for name, items in lists.items() if len(items) != count]:
        what = f"this row has {count} repeats, but {uneven[0]} lists {len(lists[uneven[0]])}."
        raise refusal(*source.at(uneven[0]), what, "Give each list one item for each repeat.")
    if count > 1 and (single := [name for name in ("repeat", "score") if name in row and name not in lists]):
        what = f"this row lists {count} repeats, but has a single {single[0]}."
        fix = f"Write one row for each repeat. To ignore the column, set {single[0]}: none under columns."
        raise refusal(*source.at(single[0]), what, fix)
    return [
        {"repeat": index + 1}
        | row
        | {name: _share(name, row[name], index, count) for name in _TOTALS if name in row}
        | {name: "" if items[index] is None else items[index] for name, items in lists.items()}
        for index in range(count)
    ] or [row]


def _share(name: str, total: Any, index: int, count: int) -> Any:
    """A single cost or token count is that of the whole row, so the shares add up to it."""
    try:
        amount = read_number(str(total))
    except ValueError:
        return total
    return amount / count if name == "cost" else (amount + index) // count


def has_failed(run: Run) -> bool:
    """Whether the run ended without a usable answer. A wrong answer is not a failure."""
    answered = run.output.strip() or has_reply(run.messages) or run.score is not None or run.measures
    return not (answered and run.status == "ok" and is_normal_end(run.done_reason))


def counting_runs(runs: Sequence[Run]) -> Iterator[Run]:
    """Takes runs sorted by test and date, and gives those that count, sorted by test and repeat.

    A newer run replaces the older one of the same repeat. If that one had failed, this is a retry and the
    other repeats stay. If not, the test was run again from the start, and the older repeats go too.
    """
    for _, of_test in groupby(runs, attrgetter("test")):
        kept: dict[int, Run] = {}
        retried: set[int] = set()
        for run in of_test:
            if (replaced := kept.get(run.repeat)) and has_failed(replaced):
                retried.add(run.repeat)
            elif replaced:
                kept = {
                    repeat: other
                    for repeat, other in kept.items()
                    if _belongs_to_rerun(other, run, replaced, repeat in retried)
                }
                retried = set()
            kept[run.repeat] = run
        yield from map(kept.__getitem__, sorted(kept))


def _belongs_to_rerun(other: Run, rerun: Run, replaced: Run, is_retry: bool) -> bool:
    """The repeats of one rerun end at different times, so some of them come before the one that shows it."""
    since_old, until_new = _time(other) - _time(replaced), _time(rerun) - _time(other)
    is_new = since_old > (timedelta() if is_retry else _ONE_SITTING)
    return not until_new or (is_new and until_new < _ONE_SITTING)


def _time(run: Run) -> datetime:
    return datetime.fromisoformat(run.date) if run.date else datetime.min
