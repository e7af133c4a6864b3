"""Each importer on a generated log of 50,000 answers of 600 characters."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.boards import write_rows
from benchmarks.measuring import rankpress

ANSWERS = 50_000
LOGS = Path(__file__).parent.parent / "tests" / "content" / "logs"
Rows = Iterator[dict[str, Any]]


def answers() -> Iterator[tuple[int, str, str]]:
    return ((at, f"Question {at}?", f"{'Some reasoning. ' * 37}{at}") for at in range(ANSWERS))


def inspect() -> Rows:
    log = json.loads((LOGS / "inspect" / "capitals.json").read_text())
    one = log["samples"][0] | {"events": [], "choices": None}
    samples = [
        one | {"id": at, "input": prompt, "output": {"choices": [{"message": {"content": text}}]}}
        for at, prompt, text in answers()
    ]
    yield log | {"samples": samples}


def lm_eval() -> Rows:
    for at, prompt, text in answers():
        arguments = {"gen_args_0": {"arg_0": prompt, "arg_1": {"until": []}}}
        yield {"doc_id": at, "doc": {}, "target": str(at), "arguments": arguments, "resps": [[text]]}


def promptfoo() -> Rows:
    one = json.loads((LOGS / "promptfoo" / "results.jsonl").read_text().splitlines()[0])
    for at, prompt, text in answers():
        yield one | {"id": str(at), "testIdx": at, "prompt": {"raw": prompt}, "response": {"output": text}}


def helm() -> Rows:
    states = [
        {
            "instance": {"id": f"id{at}", "input": {"text": prompt}, "references": []},
            "request": {},
            "result": {"success": True, "completions": [{"text": text}]},
        }
        for at, prompt, text in answers()
    ]
    yield {"adapter_spec": {"model": "m", "method": "generation"}, "request_states": states}


def openai_batch() -> Rows:
    for at, _, text in answers():
        body = {"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}
        yield {"id": f"r{at}", "custom_id": str(at), "response": {"status_code": 200, "body": body}}


def anthropic_batch() -> Rows:
    for at, _, text in answers():
        message = {"id": f"m{at}", "content": [{"type": "text", "text": text}]}
        yield {"custom_id": str(at), "result": {"type": "succeeded", "message": message}}


def ollama() -> Rows:
    return ({"id": str(at), "model": "m", "response": text, "done": True} for at, _, text in answers())


FILES: dict[Callable[[], Rows], str] = {
    inspect: "log.json",
    lm_eval: "samples_task_2027-01-01T00-00-00.0.jsonl",
    promptfoo: "results.jsonl",
    helm: "scenario_state.json",
    openai_batch: "results.jsonl",
    anthropic_batch: "results.jsonl",
    ollama: "replies.jsonl",
}

if __name__ == "__main__":
    for rows, file in FILES.items():
        with TemporaryDirectory() as folder:
            site, name = Path(folder), rows.__name__.replace("_", "-")
            write_rows(site / "logs" / file, rows())
            rankpress(site, "import", name, f"logs/{file}", "--board", "bench", "--model", "m", label=name)
            stored = sum(
                path.read_bytes().count(b"\n") for path in site.glob("content/boards/bench/runs/**/*.jsonl")
            )
            if stored != ANSWERS:
                raise SystemExit(f"{name} stored {stored} runs.")
