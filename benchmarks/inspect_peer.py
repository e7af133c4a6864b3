"""Inspect AI's side of benchmarks/peers.py, for a Python that has inspect-ai. No model is called.

Its logs are JSON, which it scores faster than its default format.
"""

import json
import sys
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai import log as logs
from inspect_ai.model import ChatMessageUser, ModelOutput
from inspect_ai.scorer import pattern

DATE = "2027-01-01T00:00:00+00:00"


def rows(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_text().splitlines()))


def sample(test: dict[str, Any], run: dict[str, Any]) -> logs.EvalSample:
    output = ModelOutput.from_content(run["model"], run["output"])
    return logs.EvalSample(
        id=test["id"],
        epoch=1,
        input=test["prompt"],
        target=test["expected"],
        messages=[ChatMessageUser(content=test["prompt"]), output.message],
        output=output,
    )


def convert(board: str) -> None:
    tests = {test["id"]: test for test in rows(Path(board, "tests/tests.jsonl"))}
    for path in Path(board, "runs").iterdir():
        spec = logs.EvalSpec(
            created=DATE,
            task="bench",
            task_id=path.stem,
            model=f"mockllm/{path.stem}",
            dataset=logs.EvalDataset(samples=len(tests)),
            config=logs.EvalConfig(),
        )
        samples = [sample(tests[run["test"]], run) for run in rows(path)]
        # It finds a JSON log only if the name begins with a time.
        name = f"logs/2027-01-01T00-00-00_bench_{path.stem}.json"
        logs.write_eval_log(logs.EvalLog(status="success", eval=spec, samples=samples), name)


def score(answer: str) -> None:
    right = {}
    for path in Path("logs").iterdir():
        log = inspect_ai.score(logs.read_eval_log(path), pattern(answer), display="none", copy=False)
        logs.write_eval_log(log, f"scored/{path.name}")
        (found,) = log.results.scores
        right[log.eval.task_id] = round(found.metrics["accuracy"].value * found.scored_samples)
    Path("right.json").write_text(json.dumps(right))


if __name__ == "__main__":
    {"convert": convert, "score": score}[sys.argv[1]](sys.argv[2])
