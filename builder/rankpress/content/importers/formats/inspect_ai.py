"""Inspect AI: a log is one JSON document, or a zip (.eval) with a header and an entry for each sample."""

import json
import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import isfinite
from pathlib import Path
from statistics import fmean
from typing import Any

from rankpress.content.decoding.text_files import refusal
from rankpress.content.importers import logs
from rankpress.content.importers.logs import Answer, Importer, LeftOut, Log, NotALogError

MAX_SAMPLE_BYTES = logs.MAX_LOG_BYTES // 4
_ATTACHMENT = "attachment://"
_HEADERS = ("header.json", "_journal/start.json")  # a log that is still being written has only the second
_VALUES = {"C": 1.0, "I": 0.0, "P": 0.5, "N": 0.0, "yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
# A leaderboard always names these, since they make another model of the same weights.
_IN_THE_NAME = ("reasoning_effort", "reasoning_tokens", "effort")
_MODEL_ARGS = ("revision", "reasoning_enabled", "enable_thinking")
_INPUT_TOKENS = ("input_tokens", "input_tokens_cache_read", "input_tokens_cache_write")
_NO_SETTING = re.compile(r".*(?:retries|timeout|connections|logprobs)|seed|cache.*|batch|extra_headers")


def read(path: Path, _: object) -> Log:
    if path.suffix.lower() == ".eval":
        entries = _entries(path)
        return _answers(next(entries), entries)
    log = logs.first_record(path, json.JSONDecoder(object_hook=_without_events))
    if not isinstance(log.get("eval"), dict):
        raise NotALogError
    return _answers(log, log.get("samples") or ())


def _without_events(value: dict[str, Any]) -> dict[str, Any]:
    """A sample's events are most of a log. Dropped as they are read, they are never all in memory."""
    value.pop("events", None)
    return value


def _entries(path: Path) -> Iterator[dict[str, Any]]:
    """The header, then the samples. Inspect compresses with Zstandard, which zipfile has from Python 3.14."""
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            # A sample that was run again is in the archive twice, and the later entry counts.
            entries = {entry.filename: entry for entry in archive.infolist()}
            if not (headers := [name for name in _HEADERS if name in entries]):
                raise NotALogError
            samples = [name for name in entries if name.startswith("samples/") and name.endswith(".json")]
            for name in [headers[0], *sorted(samples, key=lambda name: (len(name), name))]:
                if (size := entries[name].file_size) > MAX_SAMPLE_BYTES:
                    what = f"{name} unpacks past the limit of {MAX_SAMPLE_BYTES // 10**6} MB for a sample."
                    raise refusal(path, 0, what, "Remove that sample from the log.")
                with archive.open(entries[name]) as entry:
                    yield json.loads(entry.read(size + 1))
    except (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, RuntimeError) as error:
        fix = "Copy it again, once it is written."
        raise refusal(path, 0, f"this log is damaged: {error}.", fix) from None


def _answers(log: dict[str, Any], samples: Iterable[dict[str, Any]]) -> Log:
    spec, reported = log["eval"], _headline(log)
    config = spec.get("config") or {}
    epochs = config.get("epochs") or 1
    planned = len((spec.get("dataset") or {}).get("sample_ids") or ()) * epochs
    named, settings = _log_settings(log)
    reducer = reported.get("reducer") or next(iter(config.get("epochs_reducer") or ()), "mean")
    model, rank_by = logs.labelled(spec["model"], named), _ranking_figure(reducer, epochs)
    scores: dict[str, list[float]] = defaultdict(list)
    count = 0
    for sample in samples:
        count += 1
        if "CancelledError" in logs.error_text(sample.get("error")):
            yield LeftOut("samples that were cancelled before the model had answered")
        elif sample.get("invalidation"):
            yield LeftOut("samples that are marked as invalid")
        else:
            answer, own = _answer(spec, sample, model), _sample_scores(sample, reported)
            if (main := next(iter(own.values()), None)) is not None:
                scores[answer.item].append(main)
            yield answer._replace(scores=own, settings=settings, rank_by=rank_by)
    if not count:
        yield LeftOut("logs that hold no samples")
    elif planned > count and log.get("status") != "success":
        yield LeftOut("samples that an unfinished log does not hold", planned - count)
    elif scores and rank_by == "effective" and reported:
        mean = fmean(map(fmean, scores.values()))
        if isinstance(reported["value"], float | int) and abs(mean - reported["value"]) > 1e-6:
            yield (
                f"Inspect reports {reported['metric']} {reported['value']:.4g} for {model} "
                f"on {spec['task']}. The mean of its scores, which counts here, is {mean:.4g}."
            )


def _test(sample: dict[str, Any], attachments: dict[str, str]) -> dict[str, Any]:
    options = [(chr(ord("A") + at), choice) for at, choice in enumerate(sample.get("choices") or ())]
    prompt = logs.with_options(logs.prompt_text(_attached(sample["input"], attachments)), options)
    target = sample.get("target") or []
    expected = [text.strip() for text in (target if isinstance(target, list) else [target])]
    # Several letters mean that all of those options must be chosen. Other targets are alternatives.
    letters = sorted(re.sub(r"[\s,]", "", "".join(expected)))
    if len(letters) > 1 and set(letters) <= dict(options).keys():
        expected = [", ".join(letters)]
    category = (sample.get("metadata") or {}).get("category")
    categories = [category] if isinstance(category, str) else []
    return {"prompt": prompt, "expected": expected, "category": categories}


def _submitted(message: dict[str, Any]) -> Any:
    """An agent gives its answer as the argument of a tool."""
    calls = (call for call in message.get("tool_calls") or () if call["function"] == "submit")
    return next((call["arguments"].get("answer") for call in calls), None)


def _model_error(sample: dict[str, Any]) -> Any:
    """An error after the model's last word is that of the scorer or the task, and not the model's."""
    error, output = sample.get("error"), sample.get("output") or {}
    if error and output.get("choices") and not output.get("error"):
        last = (sample.get("messages") or [{}])[-1]
        has_finished = last.get("role") == "assistant" and not last.get("tool_calls")
        if has_finished or "await scorer(" in error.get("traceback", ""):
            return None
    return error or output.get("error")


def _answer(spec: dict[str, Any], sample: dict[str, Any], model: str) -> Answer:
    attachments = sample.get("attachments") or (sample.get("transcript") or {}).get("content") or {}
    test = _test(sample, attachments)
    output = sample.get("output") or {}
    choice = (output.get("choices") or [{}])[0]
    reply = choice.get("message") or {}
    content = _attached(_submitted(reply) or output.get("completion") or reply.get("content"), attachments)
    reason = choice.get("stop_reason")
    if limit := sample.get("limit"):
        reason = f"{limit['type']}_limit"
    # The figures of `output` are those of the last call. The sample's own also count a grader's calls.
    calls = sum(message.get("role") == "assistant" for message in sample.get("messages") or ())
    whole = (sample.get("model_usage") or {}).get(spec["model"])
    usage = (calls > 1 and whole) or output.get("usage") or whole or {}
    seconds = sample.get("working_time", sample.get("total_time"))
    run = {
        "model": model,
        "repeat": sample.get("epoch"),
        "date": spec.get("created"),
        "output": logs.content_text(content),
        "messages": [_with_error(each) for each in _attached(sample.get("messages") or [], attachments)],
        "error": _model_error(sample),
        "done_reason": None if reason == "unknown" else reason,
        "latency_s": (calls > 1 and seconds) or output.get("time") or seconds,
        "input_tokens": logs.total(usage, *_INPUT_TOKENS),
        "output_tokens": usage.get("output_tokens"),
        "cost": usage.get("total_cost"),
    }
    origin = f"{spec.get('task_id')} {run['date']} {run['repeat']}"
    return Answer(spec["task"], str(sample["id"]), test, run, [test["prompt"], test["expected"]], origin)


def _with_error(message: dict[str, Any]) -> dict[str, Any]:
    """The model sees a tool's error in place of its result."""
    error = message.get("error")
    return message | {"content": f"Error: {error['message']}"} if error else message


def _attached(value: Any, attachments: dict[str, str]) -> Any:
    """Long texts are stored once, and referred to by their hash."""
    if isinstance(value, list):
        return [_attached(item, attachments) for item in value]
    if isinstance(value, dict):
        return {key: _attached(item, attachments) for key, item in value.items()}
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return attachments.get(value.removeprefix(_ATTACHMENT), value)
    return value


def _sample_scores(sample: dict[str, Any], reported: dict[str, Any]) -> dict[str, float | None]:
    """By name, with the log's headline score first. An object gives one score for each key."""
    found: dict[str, float | None] = {}
    for scorer, score in (sample.get("scores") or {}).items():
        if isinstance(value := score["value"], dict):
            found |= {f"{scorer}.{key}": _as_float(item) for key, item in value.items()}
        else:
            found[scorer] = _as_float(value)
    if reported:
        scorer, name = reported["scorer"], reported["name"]
        main = scorer if name == scorer or scorer in found else f"{scorer}.{name}"
        if main in found or not any(each.startswith(f"{scorer}.") for each in found):
            return {main: found.get(main)} | found
    return found


def _headline(log: dict[str, Any]) -> dict[str, Any]:
    """The entry of the log's results that Inspect shows for it, with the `value` of its first metric."""
    results = log.get("results") or {}
    wanted = results.get("headline") or {}
    asked = {"scorer": wanted.get("scorer"), "name": wanted.get("score"), "reducer": wanted.get("reducer")}
    for score in results.get("scores") or ():
        if all(score.get(key) == value for key, value in asked.items() if value):
            metrics = score.get("metrics") or {}
            metric: dict[str, Any] = metrics.get(wanted.get("metric")) or next(iter(metrics.values()), {})
            figure = {"metric": metric.get("name"), "value": metric.get("value")}
            return {"scorer": score["name"], **score, **figure}
    return {}


def _as_float(value: Any) -> float | None:
    """As Inspect's value_to_float, but a value that it would only warn about is no score."""
    if isinstance(value, str) and (known := _VALUES.get(value, _VALUES.get(value.lower()))) is not None:
        return known
    with suppress(TypeError, ValueError):
        if isfinite(number := float(value)):
            return number
    return None


def _ranking_figure(reducer: str, epochs: int) -> str:
    """The metric that reduces epochs as the log does. Where there is none, the mean."""
    same = {"max": f"pass_at_{epochs}", f"at_least_{epochs}": f"pass_k_{epochs}"}
    same["at_least_1"] = same["max"]
    if epochs > 1 and (found := re.fullmatch(r"pass_(at|k)_(\d+)", same.get(reducer, reducer))):
        return f"pass{'@' if found[1] == 'at' else '^'}{found[2]}"
    return "effective"


def _log_settings(log: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that are always part of the model's name, and those that are where two logs differ in them."""
    spec, plan = log["eval"], log.get("plan") or {}
    config = (spec.get("model_generate_config") or {}) | (plan.get("config") or {})
    settings = {key: config[key] for key in config if not (config[key] is None or _NO_SETTING.fullmatch(key))}
    named = {key: settings.pop(key) for key in _IN_THE_NAME if key in settings}
    settings |= {key: value for key, value in (spec.get("model_args") or {}).items() if key in _MODEL_ARGS}
    steps = plan.get("steps") or []
    settings["solver"] = "+".join(step["solver"] for step in steps)
    for step in steps:
        for key, value in step.get("params_passed", step.get("params") or {}).items():
            settings[f"{step['solver']}.{key}"] = value
    return named, settings


IMPORTER = Importer(
    "an Inspect AI log",
    "Name an .eval or .json log, or their folder.",
    (".eval", ".json"),
    read,
    tool="Inspect AI",
    has_settings=True,
)
