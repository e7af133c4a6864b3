"""The math check against math-verify: agreement with the publisher's verdicts, and CPU time.

    python -m benchmarks.maths DATA [PYTHON]

DATA holds tests/tests.jsonl (id, prompt, expected) and runs/*.jsonl (test, output, final_answer, verdict).
PYTHON is the interpreter of an environment with math-verify. Each grader scores each column in a fresh
process, whose whole CPU time counts, imports included. The tests that `is_set_aside` picks are
no longer unseen.
"""

import json
import resource
import subprocess
import sys
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

COLUMNS = ("output", "final_answer")
MOST_TIME = 1 / 5  # of math-verify's
Grader = Callable[[str, dict[str, Any]], bool]


def is_set_aside(test: str) -> bool:
    return sha256(test.encode()).digest()[0] % 2 == 1


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def runs_in(data: Path) -> list[dict[str, Any]]:
    return [run for path in sorted((data / "runs").glob("*.jsonl")) for run in rows(path)]


def ours(column: str) -> Grader:
    import rankpress

    def grade(answer: str, test: dict[str, Any]) -> bool:
        return rankpress.score("math", answer, expected=test["expected"], prompt=test["prompt"]).content == 1

    return grade


def theirs(column: str) -> Grader:
    from math_verify import parse, verify

    # It finds LaTeX only between delimiters, which a bare answer lacks.
    form = "{}" if column == "output" else "${}$"
    return lambda answer, test: verify(parse(f"${test['expected']}$"), parse(form.format(answer.strip())))


def measured(python: str, grader: str, data: Path, column: str) -> tuple[list[bool], float]:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = cpu()
    printed = subprocess.check_output([python, "-P", __file__, "--grade", grader, data, column])
    return json.loads(printed), cpu() - start


def compare(data: Path, peer: str | None) -> None:
    runs = runs_in(data)
    graders = {"rankpress": sys.executable} | ({"math-verify": peer} if peer else {})
    aside = [is_set_aside(run["test"]) for run in runs]
    for column in COLUMNS:
        seconds, agreeing = {}, {}
        for grader, python in graders.items():
            grades, seconds[grader] = measured(python, grader, data, column)
            agrees = [grade == (run["verdict"] == "Correct") for grade, run in zip(grades, runs, strict=True)]
            agreeing[grader] = sum(agrees)
            unseen = sum(each for each, kept in zip(agrees, aside, strict=True) if kept)
            print(
                f"{column:13}{grader:12} agrees on {sum(agrees)} of {len(runs)}, "
                f"set aside {unseen} of {sum(aside)}, {seconds[grader]:.2f} s CPU"
            )
        if peer:
            share = seconds["rankpress"] / seconds["math-verify"]
            met = share <= MOST_TIME and agreeing["rankpress"] > agreeing["math-verify"]
            print(f"{column:13}{share:.0%} of math-verify's CPU time; targets {'met' if met else 'MISSED'}")


def print_grades(grader: str, data: Path, column: str) -> None:
    tests = {test["id"]: test for test in rows(data / "tests" / "tests.jsonl")}
    grade = (ours if grader == "rankpress" else theirs)(column)
    print(json.dumps([grade(run[column], tests[run["test"]]) for run in runs_in(data)]))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--grade", grader, data, column]:
            print_grades(grader, Path(data), column)
        case [data, *peer]:
            compare(Path(data), next(iter(peer), None))
        case _:
            sys.exit(__doc__)
