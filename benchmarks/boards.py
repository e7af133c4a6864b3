"""Seeded boards of any size. The answers are generated, and belong to no real model."""

import json
import random
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import Any

PATTERN = r"The answer is (-?\d+)\s*$"
BOARD = Path("content/boards/bench")


def write_rows(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def write_rule(site: Path, name: str, version: int = 1, judged: bool = False) -> None:
    """Every version has another tolerance, so that it changes many results."""
    rule = {
        "version": version,
        "changes": {version: "Another tolerance."},
        "extract": {"pattern": PATTERN},
        "checks": [{"type": "number", "tolerance": version - 1}],
        "examples": [
            {"output": "The answer is 5", "expected": "5", "score": 1},
            {"output": "No idea.", "expected": "5", "score": 0},
        ],
    }
    if judged:  # the judge sees every answer, and the tolerance decides the other half of the score
        del rule["extract"]
        rule["checks"] = [*rule["checks"], {"type": "judge"}]
        verdicts = "correct", "wrong"
        rule["examples"] = [each | {"verdict": v} for each, v in zip(rule["examples"], verdicts, strict=True)]
    write_rows(site / BOARD / "rules" / f"{name}.yml", [rule])


def write_model(site: Path, number: int, tests: int, chars: int = 600) -> None:
    chance = random.Random(number)
    vocabulary = random.Random(0)
    words = ["".join(vocabulary.choices("etaoinshrdlucmfw", k=2 + at % 8)) for at in range(2000)]
    often = list(accumulate(1 / rank for rank in range(1, 2001)))  # Zipf, so that it packs like real text
    skill = chance.uniform(0.4, 0.95)

    def run(test: int) -> dict[str, Any]:
        answer = test + (0 if chance.random() < skill else chance.randint(1, 40))
        prose = " ".join(chance.choices(words, cum_weights=often, k=chars // 6))
        return {"model": f"model-{number}", "test": f"t{test}", "output": f"{prose}. The answer is {answer}"}

    write_rows(site / BOARD / "runs" / f"model-{number}.jsonl", map(run, range(tests)))


def write_board(
    site: Path, models: int, tests: int, chars: int = 600, rules: int = 1, **settings: Any
) -> None:
    write_rows(site / BOARD / "board.yml", [{"title": "Benchmark", **settings}])
    rows = (
        {"id": f"t{at}", "prompt": f"What is {at} + 0?", "expected": str(at), "category": f"c{at % 10}"}
        | ({} if "rule" in settings else {"rule": f"rule-{at % rules}"})
        for at in range(tests)
    )
    write_rows(site / BOARD / "tests" / "tests.jsonl", rows)
    for number in range(rules):
        write_rule(site, f"rule-{number}")
    for number in range(models):
        write_model(site, number, tests, chars)
