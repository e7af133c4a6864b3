"""The batches of OpenAI and Anthropic: results that know their test by custom_id only, and requests apart."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from rankpress.content.decoding.text_files import refusal
from rankpress.content.importers import logs
from rankpress.content.importers.logs import Answer, Importer, LeftOut, Log, NotALogError, records
from rankpress.content.responses import Reply, replies_in

_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class _Request(NamedTuple):
    prompt: str | None
    messages: list[Any]
    models: set[str]  # that were asked


class _Batch:
    """The files that are imported together."""

    def __init__(self, request_key: str, result_keys: set[str], files: Sequence[Path]) -> None:
        """A line of a request file has its request under `request_key`. One of results has a result key."""
        self._request_key, self._result_keys, self._files = request_key, result_keys, files

    @cached_property
    def requests(self) -> dict[str, _Request]:
        requests: dict[str, _Request] = {}
        for path in self._files:
            with suppress(NotALogError):
                for name, request, line in self._requests_in(path):
                    messages = _asked(request)
                    prompt = logs.prompt_text(messages)
                    first = requests.setdefault(name, _Request(prompt, messages, set()))
                    if first.prompt != prompt:
                        what = f"the custom_id {name} stands for another prompt in an earlier request."
                        raise refusal(path, line, what, "Import each batch on its own, with its own --task.")
                    first.models.add(request.get("model") or "")
        return requests

    def _requests_in(self, path: Path) -> Iterator[tuple[str, dict[str, Any], int]]:
        for record, line in records(path):
            for each in record.get("requests") or [record]:
                if self._request_key not in each:
                    return
                yield str(each["custom_id"]), each[self._request_key], line

    @cached_property
    def models(self) -> set[str]:
        """The first that each file of results names."""
        models = set()
        for path in self._files:
            with suppress(NotALogError):
                named = (answer.run["model"] for answer in self._answers(path) if isinstance(answer, Answer))
                models.add(next(filter(None, named), ""))
        return models - {""}

    def _answers(self, path: Path) -> Log:
        first = logs.first_record(path)
        if self._request_key in first or "requests" in first:
            return
        if "custom_id" not in first or first.keys().isdisjoint(self._result_keys):
            raise NotALogError
        for record, line in records(path):
            name = str(record["custom_id"])
            prompt, asked, _ = self.requests.get(name) or _Request(None, [], set())
            if not (runs := list(_runs(record))):
                yield LeftOut("results without an answer text, such as embeddings")
            for run, origin in runs:
                if run.get("messages"):
                    run["messages"] = [*asked, *run["messages"]]
                yield Answer("", name, {"prompt": prompt}, run, prompt, origin, line)

    def read(self, path: Path) -> Log:
        """A failed request names no model and no date, so it waits until the others have named theirs."""
        failed, models, date = [], set(), None
        for found in self._answers(path):
            if isinstance(found, Answer):
                if not found.run["model"]:
                    failed.append(found)
                    continue
                models.add(found.run["model"])
                date = date or found.run.get("date")
            yield found
        for answer in failed:
            fitting = models or self.models
            if len(fitting) != 1 and answer.item in self.requests:
                # A request names an alias, such as gpt-5, and a result its snapshot: gpt-5-2025-08-07.
                asked = self.requests[answer.item].models
                fitting = {model for model in fitting if _is_snapshot(model, asked)} or asked
            if len(fitting) > 1 and models:
                yield LeftOut("failed requests that may be any model's; put the request file beside them")
            else:
                answer.run["model"] = min(fitting) if len(fitting) == 1 else None
                answer.run["date"] = answer.run["date"] or date
                yield answer


def _is_snapshot(model: str, aliases: set[str]) -> bool:
    return any(model.startswith(alias) and not model[len(alias) :].strip("-0123456789") for alias in aliases)


def _asked(request: dict[str, Any]) -> list[Any]:
    prompt = request.get("messages") or request.get("input") or request.get("prompt")
    if isinstance(prompt, list) and not all(isinstance(message, dict) for message in prompt):
        prompt = "\n".join(map(str, prompt))
    return logs.prompt_messages(prompt, request.get("instructions") or request.get("system"))


def _runs(record: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each with the provider's id for it. A failed one may have no model, and Anthropic's have no date."""
    if "result" in record:
        result = record["result"]
        failed = result["type"] in ("errored", "canceled", "expired")
        body = {} if failed else result["message"] | {"role": "assistant"}
        error, origin = failed and (result.get("error") or result["type"]), body.get("id") or ""
    else:
        response = record.get("response") or {}
        body, origin = response.get("body") or {}, record.get("id") or ""
        status = response.get("status_code") or 200
        error = record.get("error") or body.get("error") or (status >= 300 and f"HTTP {status}")
    if error or body.get("choices") == []:
        replies = [Reply(error=error)]
    elif body.keys().isdisjoint(("choices", "output", "role")):
        return
    elif not (replies := replies_in({"object": "response"} | body) or []):
        raise ValueError("a response has no reply")
    usage = body.get("usage") or {}
    written = usage.get("completion_tokens", usage.get("output_tokens"))
    run = {
        "model": body.get("model"),
        "date": logs.moment(body.get("created") or body.get("created_at")),
        "input_tokens": usage.get("prompt_tokens", logs.total(usage, *_INPUT_TOKENS)),
        "output_tokens": written if len(replies) == 1 else None,  # the count is that of all choices together
    }
    for position, reply in enumerate(replies):
        own = {"error": reply.error} if reply.error else reply._asdict()
        yield run | own, f"{origin} {position}" if "choices" in body else origin


_HINT = "Name the batch's results (.jsonl), or a folder with them, its errors and its requests."
_importer = partial(Importer, hint=_HINT, suffixes=(".jsonl", ".json"), read=lambda path, it: it.read(path))
OPENAI = _importer("a result file of an OpenAI batch", survey=partial(_Batch, "body", {"response", "error"}))
ANTHROPIC = _importer("a result file of an Anthropic batch", survey=partial(_Batch, "params", {"result"}))
