"""lm-evaluation-harness: samples_TASK_TIME.jsonl holds the answers, and results_TIME.json the model."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

from rankpress.content.decoding.cells import listed_items
from rankpress.content.decoding.json_text import as_text
from rankpress.content.decoding.text_files import format_suffix
from rankpress.content.importers import logs
from rankpress.content.importers.logs import Answer, Importer, LeftOut, Log, NotALogError, records
from rankpress.content.references import marked_result

_LABEL = re.compile(r"\(?[A-Z0-9]\)?")
_FILE_NAME = re.compile(
    r"(?:samples_)?(?P<task>.+?)(?:_(?P<time>(?P<day>\d{4}-\d\d-\d\d)T(?P<clock>\d\d-\d\d-\d\d)(?:\.\d+)?))?",
    re.DOTALL,
)
_OTHER_KEYS = ("doc_id", "target", "doc")  # of a sample, which may be numbers and are not scores
_NOT_A_FRACTION = re.compile("perplexity|bits_per_byte|likelihood|bypass|_(?:max|diff)$")
_MODEL_SETTINGS = ("dtype", "load_in_4bit", "load_in_8bit", "quantization", "gguf_file", "enable_thinking")


def read(path: Path, files: Collection[Path]) -> Log:
    is_samples = format_suffix(path) == ".jsonl" or path.name.startswith("samples")
    if is_samples or "results" not in (results := logs.first_record(path)):
        yield from _samples(path)
        return
    time = _name_parts(path)["time"]
    for task in results.get("configs") or results["results"]:
        samples = path.with_name(f"samples_{task}{f'_{time}' if time else ''}.jsonl".replace("/", "_"))
        if samples in files or samples.with_name(f"{samples.name}.gz") in files:
            continue
        if samples.is_file():
            yield from _samples(samples)
        else:
            size = results.get("n-samples", {}).get(task, {}).get("effective") or 1
            yield LeftOut(f"samples of {task}, whose file is missing; --log_samples writes it", size)


def _name_parts(path: Path) -> dict[str, Any]:
    found = _FILE_NAME.fullmatch(Path(path.name.removesuffix(".gz")).stem)
    return found.groupdict() if found else {}


def _samples(path: Path) -> Log:
    """The file has each document once for every filter, with that filter's scores."""
    parts = _name_parts(path)
    task, time = parts["task"], parts["time"]
    # --output_path DIR writes results_TIME.json, and --output_path NAME.json writes NAME_TIME.json.
    beside = (each for each in path.parent.glob(f"*_{time}.json" if time else "results.json") if each != path)
    results = _results(found, found.stat().st_mtime_ns) if (found := min(beside, default=None)) else {}
    config = (results.get("configs") or {}).get(task) or {}
    model, settings = _model(results, config)
    run = {"model": model, "date": time and f"{parts['day']}T{parts['clock'].replace('-', ':')}"}
    scores: dict[object, dict[str, float]] = {}
    answers: list[Answer | LeftOut] = []
    filters, seen = _filters(results, task, config), Counter[object]()
    for sample, line in records(path):
        if not scores and not {"doc_id", "resps"} <= sample.keys():
            raise NotALogError
        earlier = seen[sample["doc_id"]]
        seen[sample["doc_id"]] += 1
        own = scores.setdefault(sample["doc_id"], {})
        # Logs of 2024 do not name a row's filter, but have them in the task's order.
        usual = filters[earlier] if earlier < len(filters) else f"filter-{earlier + 1}" if earlier else "none"
        own |= _scores(sample, sample.get("filter", usual))
        if earlier:
            continue
        prompt, expected, outputs, is_generated = _read_sample(sample, config)
        if not (is_generated or own):
            answers.append(LeftOut(f"log-likelihood samples of {task}, which have no score from 0 to 1"))
            continue
        test = {"prompt": prompt, "expected": expected}
        # The prompt is not part of the question: it holds the model's chat template.
        question = [sample.get("doc", prompt), expected]
        answer = Answer(task, str(sample["doc_id"]), test, run, question, line=line, settings=settings)
        for at, output in enumerate(outputs):
            # A filter makes one answer of all repeats, so there is one score. It goes with the first.
            answers.append(answer._replace(run=run | {"output": output}, scores={} if at else own))
    yield from answers


def _filters(results: dict[str, Any], task: str, config: dict[str, Any]) -> list[str]:
    """From the task's settings, or else from the names of its results, such as exact_match,strict-match."""
    listed = config.get("filter_list") or ()
    named = (name.partition(",")[2] for name in (results.get("results") or {}).get(task) or ())
    return [each["name"] for each in listed] or list(dict.fromkeys(filter(None, named)))


def _scores(sample: dict[str, Any], of_filter: str) -> dict[str, float]:
    """Named as in lm-eval's results. A corpus metric has a pair of texts here, and no number."""
    names = sample.get("metrics") or [key for key in sample if key not in _OTHER_KEYS]
    suffix = "" if of_filter == "none" else f",{of_filter}"
    return {
        name + suffix: float(sample[name])
        for name in names
        if isinstance(sample.get(name), int | float) and not _NOT_A_FRACTION.search(name)
    }


@lru_cache(maxsize=1)  # one results file serves the samples of all its tasks
def _results(path: Path, _changed: int) -> dict[str, Any]:
    return logs.first_record(path)


def _model(results: dict[str, Any], config: dict[str, Any]) -> tuple[str | None, dict[str, Any] | None]:
    """The model's name, and the settings under which it ran the task."""
    arguments = (results.get("config") or {}).get("model_args") or {}
    if isinstance(arguments, str):
        arguments = dict(pair.strip().partition("=")[::2] for pair in arguments.split(","))
    model = results.get("model_name") or arguments.get("pretrained") or arguments.get("model")
    if model and (revision := arguments.get("revision") or "main") != "main":
        model = f"{model}@{revision}"
    settings = {
        **{key: arguments.get(key) for key in _MODEL_SETTINGS},
        **(config.get("generation_kwargs") or {}),
        "num_fewshot": config.get("num_fewshot"),
        "chat_template": bool(results.get("chat_template")),
        "system_instruction": results.get("system_instruction"),
    }
    return model, settings if results else None


class _Sample(NamedTuple):
    prompt: str
    expected: list[str]
    outputs: list[Any]
    is_generated: bool


def _read_sample(sample: dict[str, Any], config: dict[str, Any]) -> _Sample:
    written = sample.get("arguments") or [["", {}]]
    requests = [list(each.values()) for each in written.values()] if isinstance(written, dict) else written
    prompt, *rest = requests[0]
    outputs = sample["resps"][0] if isinstance(sample["resps"][0], list) else sample["resps"]
    kind = config.get("output_type")
    generated = kind == "generate_until" if kind else bool(rest) and isinstance(rest[0], dict)
    if generated and all(isinstance(output, str | None) for output in outputs):
        return _Sample(as_text(prompt), _expected(sample, _choices(sample.get("doc"), config)), outputs, True)
    if not rest:  # the likelihood of a whole text
        return _Sample(as_text(prompt), [], [], False)
    return _by_likelihood(sample, requests)


def _by_likelihood(sample: dict[str, Any], requests: list[list[Any]]) -> _Sample:
    """The answer is the likeliest option. Requests without a context serve another metric."""
    asked = [(context, ending) for context, ending, *_ in requests if context or not requests[0][0]]
    replies = [each[0] if isinstance(each[0], list) else each for each in sample["resps"][: len(asked)]]
    contexts = [as_text(context) for context, _ in asked]
    options = [str(ending).strip() for _, ending in asked]
    if len(asked) == 1:  # whether the model would have gone on with this text by itself
        return _Sample(contexts[0], options, options if str(replies[0][1]) == "True" else [""], False)
    prompt, expected = contexts[0], _expected(sample, options)
    if len(set(contexts)) > 1:  # as in WinoGrande, the options are contexts, and the target is not in the log
        prompt = os.path.commonprefix(contexts).rpartition(" ")[0]  # noqa: RUF071 - texts, not paths
        options = [f"{as_text(context)[len(prompt) :].strip()} {str(end).strip()}" for context, end in asked]
        expected = []
    if not all(map(_LABEL.fullmatch, options)):  # else the prompt lists the options
        prompt = logs.with_options(prompt, zip(ascii_uppercase, options, strict=False))
    best = max(range(len(options)), key=lambda at: float(replies[at][0]))
    return _Sample(prompt, expected, [options[best]], False)


def _choices(document: Any, config: dict[str, Any]) -> list[Any] | None:
    """What doc_to_choice gives: a list, or a field of the document. Empty if only lm-eval can tell."""
    written = config.get("doc_to_choice")
    if not isinstance(written, str):
        return list(written.values()) if isinstance(written, dict) else written
    if listed := listed_items(expression := written.strip("{} \n")):
        return listed
    for key in re.split(r"""[.\[\]'"]+""", expression.rstrip("'\"]")):
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, list) else []


def _expected(sample: dict[str, Any], choices: list[Any] | None) -> list[str]:
    """With choices, a target that is a whole number is a position among them."""
    target = sample.get("target")
    if isinstance(target, str) and target.startswith("["):
        # The harness writes a list of acceptable answers as Python prints it. The document has the list.
        in_document = (found for found in _lists_in(sample.get("doc")) if str(found) == target)
        target = next(in_document, (choices and listed_items(target)) or target)
    listed = target if isinstance(target, list) else [target]
    targets = [as_text(each) for each in listed if each is not None]
    if choices is not None and all(text.isdecimal() for text in targets):
        targets = [as_text(choices[int(text)]) for text in targets if int(text) < len(choices)]
    return [marked_result(text) or text.strip() for text in targets]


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
    tool="lm-evaluation-harness",
    has_settings=True,
)
