"""Ollama: saved replies of /api/generate and /api/chat, whole or streamed. They do not name their test."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from rankpress.content.importers import logs
from rankpress.content.importers.logs import Answer, Importer, LeftOut, Log, NotALogError, records

_REQUEST = ".request"
_ID_KEYS = ("test", "id", "custom_id")  # which the script that saved a reply may have added


def read(path: Path, model_in: Callable[[Path], str | None]) -> Log:
    if path.stem.endswith(_REQUEST):
        return
    requests = _requests(path)
    replies = _replies(path)
    head = list(islice(replies, 2))
    dates: dict[tuple[str, str], str | None] = {}
    model = None
    for number, (reply, message, line) in enumerate(chain(head, replies), 1):
        if reply.get("done_reason") in ("load", "unload"):
            yield LeftOut("replies that only load or unload a model")
            continue
        request = next(requests, reply)
        task, item = ("", path.stem) if len(head) == 1 else (path.stem, str(number))
        if key := next((key for key in _ID_KEYS if reply.get(key) is not None), None):
            task, item = "", str(reply[key])
        # An error names no model: it is taken for that of its request, the replies beside it, or its folder.
        model = reply.get("model") or request.get("model") or model or head[-1][0].get("model")
        model = model or model_in(path.parent)
        attempt = model or "", item
        dates[attempt] = _shared_date(dates.get(attempt), reply.get("created_at"))
        error = reply.get("error") or (not reply.get("done") and "the stream ends before the answer does")
        asked = logs.prompt_messages(request.get("messages") or request.get("prompt"), request.get("system"))
        run = {
            "model": model,
            "date": dates[attempt],
            "output": message["content"],
            "messages": [*asked, message],
            "error": error,
            "done_reason": reply.get("done_reason"),
            "latency_s": reply["total_duration"] / 1e9 if reply.get("total_duration") else None,
            "input_tokens": reply.get("prompt_eval_count"),
            "output_tokens": reply.get("eval_count"),
        }
        prompt = logs.prompt_text(asked) or None
        yield Answer(task, item, {"prompt": prompt}, run, prompt, line=line)


def _shared_date(first: str | None, own: str | None) -> str | None:
    """Repeats share the date of the first. A reply from days later has its own, and is a new run."""
    later = first and own and (date.fromisoformat(own[:10]) - date.fromisoformat(first[:10])).days > 1
    return own if later else first or own


def _model_in(files: Sequence[Path], folder: Path) -> str | None:
    """If the files that are imported from this folder name only one."""
    models = set()
    for path in (path for path in files if path.parent == folder):
        with suppress(NotALogError):
            models.add(logs.first_record(path).get("model"))
    models.discard(None)
    return models.pop() if len(models) == 1 else None


def _requests(path: Path) -> Iterator[dict[str, Any]]:
    """Those of NAME.json are in NAME.request.json, in the same order."""
    for suffix in IMPORTER.suffixes:
        if (requests := path.with_name(path.stem + _REQUEST + suffix)).is_file():
            return (request for request, _ in records(requests))
    return iter(())


def _replies(path: Path) -> Iterator[tuple[dict[str, Any], dict[str, Any], int]]:
    """Each with the keys of all its chunks, its whole message, and its first line."""
    reply: dict[str, Any] = {}
    parts: list[dict[str, Any]] = []
    start = 0
    for chunk, line in records(path):
        if "done" not in chunk and not isinstance(chunk.get("error"), str):
            raise TypeError(f"line {line} is not a reply") if start else NotALogError
        start = start if reply else line
        reply |= chunk
        generated = {"content": chunk.get("response"), "thinking": chunk.get("thinking")}
        parts.append(chunk.get("message") or generated)
        if chunk.get("done") or chunk.get("error"):
            yield reply, _joined(parts), start
            reply, parts = {}, []
    if reply:
        yield reply, _joined(parts), start


def _joined(parts: list[dict[str, Any]]) -> dict[str, Any]:
    texts = {key: "".join(part.get(key) or "" for part in parts) for key in ("content", "thinking")}
    calls = [call for part in parts for call in part.get("tool_calls") or ()]
    return {"role": "assistant", **texts, "tool_calls": calls}


IMPORTER = Importer(
    "a reply of Ollama",
    "Name a file with the JSON that /api/generate or /api/chat returned, or a folder of them.",
    (".json", ".jsonl", ".ndjson"),
    read,
    survey=lambda files: cache(partial(_model_in, files)),
)
