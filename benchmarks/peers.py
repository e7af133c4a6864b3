"""A first build against Inspect AI, from the same answers to a static site, in the same run.

    python -m venv ../inspect && ../inspect/bin/pip install inspect-ai==0.3.299
    python -m benchmarks.peers ../inspect/bin/python [sums] [varied]

There are 20 models and 5,000 tests. Both tools must find the number of right answers that was planted.
"""

import json
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.boards import BOARD, PATTERN, write_board, write_rows, write_rule
from benchmarks.measuring import measured, rankpress

PEER = Path(__file__).with_name("inspect_peer.py")
MODELS, TESTS = 20, 5000
# The rule, and how many times as fast as Inspect AI it is to be on the sums.
TARGETS = {"answer": 20, "rule-0": 25}
WORKING = """To add the two numbers we start with their last digits and write down what they give, then carry
one over to the tens if that was more than nine. The same goes for the hundreds. As a check, we can round both
terms and see whether our total is near the rough sum, or take one term away again, which should leave the
other. Nothing in the question suggests a trap, so plain arithmetic will do."""


def write_sums(site: Path, rule: str) -> None:
    """Sums of three-digit numbers, with a small vocabulary. Wrong answers are near misses, so many recur."""
    chance, words = random.Random(0), re.findall(r"\w+", WORKING)
    terms = {f"t{at}": (chance.randrange(10, 500), chance.randrange(10, 500)) for at in range(TESTS)}
    write_rows(site / BOARD / "board.yml", [{"title": "Benchmark", "rule": rule}])
    write_rule(site, "rule-0")
    tests = (
        {"id": t, "prompt": f"What is {a} + {b}?", "expected": str(a + b)} for t, (a, b) in terms.items()
    )
    write_rows(site / BOARD / "tests/tests.jsonl", tests)
    for model in (f"model-{number}" for number in range(MODELS)):
        skill, runs = chance.uniform(0.4, 0.95), []
        for test, (a, b) in terms.items():
            slip = 0 if chance.random() < skill else chance.choice((-10, -2, -1, 1, 2, 10))
            working = " ".join(chance.choices(words, k=115))
            runs.append({"model": model, "test": test, "output": f"{working}. The answer is {a + b + slip}"})
        write_rows(site / BOARD / f"runs/{model}.jsonl", runs)


def write_varied(site: Path, rule: str) -> None:
    """Every test has a reference of its own, few wrong answers recur, and the text packs less well."""
    write_board(site, MODELS, TESTS, rule=rule)


BOARDS = {"sums": write_sums, "varied": write_varied}


def planted(board: Path) -> dict[str, int]:
    tests = map(json.loads, (board / "tests/tests.jsonl").read_text().splitlines())
    right, expected = {}, {test["id"]: test["expected"] for test in tests}
    for path in (board / "runs").iterdir():
        runs = map(json.loads, path.read_text().splitlines())
        right[path.stem] = sum(run["output"].endswith(f" {expected[run['test']]}") for run in runs)
    return right


def ours(site: Path, board: str, rule: str) -> float:
    """The median of three first builds."""
    BOARDS[board](site, rule)
    costs = []
    for _ in range(3):
        for folder in ("builds", "site", ".rankpress"):
            shutil.rmtree(site / folder, ignore_errors=True)
        costs.append(rankpress(site, "build", label=f"  rankpress, {rule}").cpu)
    show = [sys.executable, "-m", "rankpress", "show", "bench", "--json"]
    ranking = json.loads(subprocess.check_output(show, cwd=site))["ranking"]
    if {entry["model"]: round(entry["effective"] * TESTS) for entry in ranking} != planted(site / BOARD):
        sys.exit("rankpress did not find the planted ranking.")
    return median(costs)


def theirs(site: Path, python: Path) -> float:
    """Converting the answers to its logs is done once, and is not counted."""
    subprocess.run([python, PEER, "convert", BOARD], cwd=site, check=True)
    scoring = measured([python, PEER, "score", PATTERN], site, "  Inspect AI, score")
    if json.loads((site / "right.json").read_text()) != planted(site / BOARD):
        sys.exit("Inspect AI did not find the planted ranking.")
    bundle = "view", "bundle", "--log-dir", "scored", "--output-dir", "bundle"
    return scoring.cpu + measured([python.with_name("inspect"), *bundle], site, "  Inspect AI, bundle").cpu


if __name__ == "__main__":
    for name in sys.argv[2:] or BOARDS:
        print(name, flush=True)
        with TemporaryDirectory() as folder:
            own = {rule: ours(Path(folder), name, rule) for rule in TARGETS}
            peer = theirs(Path(folder), Path(sys.argv[1]).absolute())
        for rule, cpu in own.items():
            target = f" (target: {TARGETS[rule]})" if name == "sums" else ""
            print(f"  {rule}: {cpu:.2f} against {peer:.1f} CPU s, {peer / cpu:.1f} times as fast{target}")
