"""lm-evaluation-harness: samples_TASK_TIME.jsonl holds the answers, and results_TIME.json the model."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from rankpress.content.importers.logs import (
    Answer,
    Importer,
    LeftOut,
    Log,
    NotALogError,
    as_text,
    first_record,
    records,
)

_SAMPLES = re.compile(
    r"(?:samples_)?(.+?)(?:_((\d{4}-\d\d-\d\d)T(\d\d)-(\d\d)-(\d\d)(?:\.\d+)?))?", re.DOTALL
)
_WORKED_SOLUTION = re.compile(r"\n#### *(\S+)\s*\Z")  # GSM8K's targets, whose result follows the working


def read(path: Path, files: Collection[Path]) -> Log:
    if not path.name.startswith("results"):
        yield from _samples(path)
        return
    results = first_record(path)
    if "results" not in results:
        raise NotALogError
    time = path.stem.removeprefix("results")
    for task in results.get("configs") or results["results"]:
        samples = path.with_name(f"samples_{task}{time}.jsonl".replace("/", "_"))
        if not samples.is_file():
            size = results.get("n-samples", {}).get(task, {}).get("effective") or 1
            yield LeftOut(f"samples of {task}, whose file is missing; --log_samples writes it", size)
        elif samples not in files:
            yield from _samples(samples)


def _samples(path: Path) -> Log:
    task, time, day, *clock = _SAMPLES.fullmatch(path.stem).groups()  # type: ignore[union-attr]
    results = path.with_name(f"results_{time}.json" if time else "results.json")
    model, kinds = _results(results, results.stat().st_mtime_ns) if results.is_file() else (None, {})
    date = day and f"{day}T{':'.join(clock)}"
    seen: set[object] = set()
    for sample, line in records(path):
        if not seen and not {"doc_id", "resps"} <= sample.keys():
            raise NotALogError
        if sample["doc_id"] in seen:  # the same answers once more, for another filter
            continue
        seen.add(sample["doc_id"])
        prompt, options = _arguments(sample)
        outputs = sample["resps"][0] if isinstance(sample["resps"][0], list) else sample["resps"]
        generated = kinds[task] == "generate_until" if kinds.get(task) else isinstance(options, dict)
        if not (generated and all(isinstance(output, str | None) for output in outputs)):
            yield LeftOut(f"log-likelihood samples of {task}, which have no answer text")
            continue
        expected = _expected(sample)
        test = {"prompt": as_text(prompt), "expected": expected}
        # The prompt is no part of the question: it holds the model's chat template.
        question = [sample.get("doc", prompt), expected]
        for output in outputs:
            run = {"model": model, "date": date, "output": output}
            yield Answer(task, str(sample["doc_id"]), test, run, question, line=line)


@lru_cache(maxsize=1)  # one results file serves the samples of all its tasks
def _results(path: Path, _changed: int) -> tuple[str | None, dict[str, str | None]]:
    """The model, and for each task the kind of its requests."""
    results = first_record(path)
    arguments = (results.get("config") or {}).get("model_args") or {}
    if isinstance(arguments, str):
        arguments = dict(pair.strip().partition("=")[::2] for pair in arguments.split(","))
    model = results.get("model_name") or arguments.get("pretrained") or arguments.get("model")
    if model and (revision := arguments.get("revision") or "main") != "main":
        model = f"{model}@{revision}"
    return model, {task: config.get("output_type") for task, config in (results.get("configs") or {}).items()}


def _arguments(sample: dict[str, Any]) -> tuple[Any, Any]:
    """The first request's prompt and, if text was generated, its options."""
    requests = sample.get("arguments") or [["", {}]]
    first = list(next(iter(requests.values())).values()) if isinstance(requests, dict) else requests[0]
    return first[0], first[1] if len(first) > 1 else None


def _expected(sample: dict[str, Any]) -> list[str]:
    target = sample.get("target")
    if isinstance(target, str) and target.startswith("["):
        # The harness writes a list of acceptable answers as Python prints it. The document has the list.
        target = next((found for found in _lists_in(sample.get("doc")) if str(found) == target), target)
    targets = [
        as_text(each) for each in (target if isinstance(target, list) else [target]) if each is not None
    ]
    return [found[1] if (found := _WORKED_SOLUTION.search(text)) else text.strip() for text in targets]


def _lists_in(document: Any) -> Iterator[list[Any]]:
    if isinstance(document, list):
        yield document
    elif isinstance(document, dict):
        for value in document.values():
            yield from _lists_in(value)


IMPORTER = Importer(
    "a log of lm-evaluation-harness",
    "Name a samples_*.jsonl that lm-eval wrote with --log_samples, or its folder.",
    (".jsonl", ".json"),
    read,
)
