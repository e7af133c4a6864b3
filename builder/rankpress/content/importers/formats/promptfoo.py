"""promptfoo: the file that `promptfoo eval -o` writes, as JSON or as JSONL."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rankpress.content.chats import read_chat
from rankpress.content.decoding.json_text import as_text
from rankpress.content.importers import logs
from rankpress.content.importers.logs import Answer, Importer, LeftOut, Log, NotALogError, records
from rankpress.content.responses import replies_in
from rankpress.model.digests import digest

_EQUAL = ("equals",)
_ANY = ("contains-any", "icontains-any")
_CONTAINED = ("contains", "icontains", *_ANY)
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_PROVIDER_FAILED = 2  # as failureReason. With 1, `error` only says which assertion failed.
# Anthropic's blocks. Each ends in a signature, so the answer's start is certain.
_SIGNED = re.compile(
    r"(?:Thinking: (?P<text>.*?)\nSignature: \S*|Redacted Thinking: \S+)(?:\n\n|\Z)", re.DOTALL
)
_PREFIXES = ("Thinking: ", "Reasoning: ")


def read(path: Path, _: object) -> Log:
    answers = []
    columns: dict[tuple[str, Any], set[int]] = defaultdict(set)
    for result, date, line in _results(path):
        answer, unkept = _answer(result, date, line)
        prompt = answer.run["model"], result.get("promptId")
        columns[prompt].add(column := result.get("promptIdx") or 0)
        answers.append((answer, prompt, column))
        if unkept:
            yield LeftOut("assertions that name no expected text; promptfoo's scores include them", unkept)
    for answer, prompt, column in answers:
        # One provider with two settings and no labels must not pass for one model with repeats.
        if prompt[1] and len(columns[prompt]) > 1:
            answer.run["model"] += f" #{sorted(columns[prompt]).index(column) + 1}"
        yield answer


def _results(path: Path) -> Iterator[tuple[dict[str, Any], str | None, int]]:
    for record, line in records(path):
        summary = record["results"] if isinstance(record.get("results"), dict) else record
        if "provider" in record and "prompt" in record:
            yield record, None, line
        elif isinstance(summary.get("results"), list) and "stats" in summary:
            yield from ((result, summary.get("timestamp"), 0) for result in summary["results"])
        else:
            raise NotALogError


def _answer(result: dict[str, Any], date: str | None, line: int) -> tuple[Answer, int]:
    """And the number of assertions that the test does not keep."""
    case, response = result.get("testCase") or {}, result.get("response") or {}
    variables = case.get("vars") or result.get("vars") or {}
    assertions = case.get("assert") or []
    equal = _expected(assertions, _EQUAL, variables)
    expected = equal or _expected(assertions, _CONTAINED, variables)
    category = (case.get("metadata") or {}).get("category")
    test = {
        "prompt": result["prompt"]["raw"],
        "description": case.get("description"),
        "expected": expected,
        "category": [category] if isinstance(category, str) else [],
    }
    # promptfoo numbers its tests by position, which changes when one is added.
    question = [test["prompt"], variables, expected]
    is_one_text = any(each.get("type") in _ANY and isinstance(each.get("value"), str) for each in assertions)
    if is_one_text and expected and not equal:
        test["expected"] = _split_values(expected[0])
    item = f"test-{digest(question)[:10]}"

    usage = response.get("tokenUsage") or {}
    output, provider = response.get("output"), result["provider"]
    failed = output is None and (result.get("failureReason") == _PROVIDER_FAILED or not response)
    error = response.get("error") or (failed and (result.get("error") or "no response"))
    reasoning, text = split_reasoning("" if output is None else as_text(output), response.get("raw"))
    asked = read_chat(test["prompt"]) or logs.prompt_messages(test["prompt"])
    said = {"role": "assistant", "content": text, "reasoning": reasoning}
    graded = {"pass": result.get("success"), "score": result.get("score")} | (result.get("namedScores") or {})
    scores = {name: None if error or score is None else float(score) for name, score in graded.items()}
    fresh = not response.get("cached") and result.get("latencyMs") is not None
    run = {
        "model": provider.get("label") or provider["id"],
        "repeat": result["repeatIndex"] + 1 if "repeatIndex" in result else None,
        "date": date,
        "output": text,
        "messages": None if output is None else [*asked, said],
        "error": error,
        "done_reason": response.get("finishReason"),
        "latency_s": result["latencyMs"] / 1000 if fresh else None,
        "input_tokens": usage.get("prompt"),
        "output_tokens": usage.get("completion"),
        "cost": response.get("cost"),
    }
    answer = Answer("", item, test, run, question, result.get("id") or "", line, scores)
    return answer, len(assertions) - bool(expected)


def _split_values(text: str) -> list[str]:
    """contains-any takes a text as values between commas, with double quotes around one that has a comma."""
    values = next(csv.reader([text.replace("\n", " ")], skipinitialspace=True), [])
    return [value.strip() for value in values if value.strip()]


def _expected(
    assertions: list[dict[str, Any]], kinds: tuple[str, ...], variables: dict[str, Any]
) -> list[str]:
    """From the one assertion of these kinds. Several must all hold, which a list of choices cannot say."""
    found = [each for each in assertions if each.get("type") in kinds and "value" in each]
    if len(found) != 1:
        return []
    value = found[0]["value"]
    templates = list(map(as_text, value if isinstance(value, list) and kinds != _EQUAL else [value]))
    if any(_needs_promptfoo(template, variables) for template in templates):
        return []
    return [_VARIABLE.sub(lambda name: as_text(variables[name[1]]), template) for template in templates]


def _needs_promptfoo(template: str, variables: dict[str, Any]) -> bool:
    rest = _VARIABLE.sub(lambda name: "" if name[1] in variables else name[0], template)
    return template.startswith("file://") or "{{" in rest or "{%" in rest


def split_reasoning(output: str, raw: Any) -> tuple[str, str]:
    """promptfoo puts the reasoning in front of the answer. `raw` is the provider's response, if kept."""
    thoughts, start = [], 0
    while block := _SIGNED.match(output, start):
        thoughts.append(block["text"] or "")
        start = block.end()
    if start or not output.startswith(_PREFIXES):
        return "\n".join(filter(None, thoughts)), output[start:]
    with suppress(ValueError):
        if (replies := replies_in(raw)) and (answer := replies[0].output) and output.endswith(answer):
            return output.removesuffix(answer).partition(": ")[2].strip(), answer
    if output.startswith("Reasoning: "):  # models start an answer like that, too
        return "", output
    cut = _last_break(output)
    return (output[:cut].partition(": ")[2].strip(), output[cut:].lstrip("\n")) if cut else ("", output)


def _last_break(output: str) -> int:
    """Only an empty line marks the end of other reasoning, and both parts may have more of them.

    Most servers end the reasoning with a line break, which makes two empty lines. Without those, the answer
    is taken to be the last paragraph or code block.
    """
    breaks: list[re.Match[str]] = []
    in_code = False
    for found in re.finditer(r"```|\n{2,}", output.rstrip()):
        if found[0] == "```":
            in_code = not in_code
        elif not in_code:
            breaks.append(found)
    wide = [each for each in breaks if len(each[0]) > 2]
    return (wide or breaks)[-1].start() if breaks else 0


IMPORTER = Importer(
    "a JSON output of promptfoo",
    "Write one with: promptfoo eval -o results.json",
    (".json", ".jsonl"),
    read,
    tool="promptfoo",
)
