"""A first build against Inspect AI, from the same answers to a static site, in the same run.

    python -m venv ../inspect && ../inspect/bin/pip install inspect-ai==0.3.299
    python -m benchmarks.peers ../inspect/bin/python [TESTS ...]

There are 20 models. Both tools must find, for each, the number of right answers that was planted.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.boards import BOARD, PATTERN, write_board
from benchmarks.measuring import measured, rankpress

PEER = Path(__file__).with_name("inspect_peer.py")
# The rule, and how many times as fast as Inspect AI it is to be on 100,000 answers.
TARGETS = {"answer": 20, "rule-0": 25}


def planted(board: Path) -> dict[str, int]:
    right = {}
    for path in (board / "runs").iterdir():
        runs = map(json.loads, path.read_text().splitlines())
        right[path.stem] = sum(run["output"].endswith(f" {run['test'][1:]}") for run in runs)
    return right


def ours(site: Path, tests: int, rule: str) -> float:
    """The median of three first builds."""
    write_board(site, 20, tests, rule=rule)
    costs = []
    for _ in range(3):
        for folder in ("builds", "site", ".rankpress"):
            shutil.rmtree(site / folder, ignore_errors=True)
        costs.append(rankpress(site, "build", label=f"  rankpress, {rule}").cpu)
    show = [sys.executable, "-m", "rankpress", "show", "bench", "--json"]
    ranking = json.loads(subprocess.check_output(show, cwd=site))["ranking"]
    if {entry["model"]: round(entry["effective"] * tests) for entry in ranking} != planted(site / BOARD):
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
    for size in map(int, sys.argv[2:] or (500, 5000)):
        print(f"{20 * size:,} answers", flush=True)
        with TemporaryDirectory() as folder:
            own = {rule: ours(Path(folder), size, rule) for rule in TARGETS}
            peer = theirs(Path(folder), Path(sys.argv[1]).absolute())
        for rule, cpu in own.items():
            target = f" (target: {TARGETS[rule]})" if size == 5000 else ""
            print(f"  {rule}: {cpu:.2f} against {peer:.1f} CPU s, {peer / cpu:.1f} times as fast{target}")
