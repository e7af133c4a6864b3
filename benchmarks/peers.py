"""A first build against a peer's, on the same answers in the same run.

    python -m benchmarks.peers DATA -- COMMAND...

DATA holds tests.jsonl (test_id, prompt, expected), answers.jsonl (model, test_id, output) and truth.json
(each model's number of right answers). COMMAND takes the peer from those to its site, and prints a JSON line
with step, wall_s and cpu_s for each step. A step called import only converts files and is not counted.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.boards import BOARD, write_rows, write_rule
from benchmarks.measuring import Cost, rankpress


def ours(data: Path, site: Path) -> Cost:
    columns = {"tests": {"id": "test_id"}, "runs": {"test": "test_id"}}
    write_rows(site / BOARD / "board.yml", [{"title": "Benchmark", "rule": "pattern", "columns": columns}])
    write_rule(site, "pattern")
    for folder, file in (("tests", "tests.jsonl"), ("runs", "answers.jsonl")):
        (site / BOARD / folder).mkdir()
        shutil.copyfile(data / file, site / BOARD / folder / file)
    cost = rankpress(site, "build", label="rankpress build")
    show = [sys.executable, "-m", "rankpress", "show", "bench", "--json"]
    ranking = json.loads(subprocess.check_output(show, cwd=site))["ranking"]
    right = {entry["model"]: round(entry["effective"] * entry["tests"]) for entry in ranking}
    if right != json.loads((data / "truth.json").read_text()):
        sys.exit("The ranking is not the one that was planted.")
    return cost


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        cost = ours(Path(sys.argv[1]), Path(folder))
    if peer := sys.argv[3:]:
        lines = subprocess.check_output(peer, text=True).splitlines()
        steps = [step for step in map(json.loads, lines) if not step["step"].endswith("import")]
        wall, cpu = (sum(step[key] for step in steps) for key in ("wall_s", "cpu_s"))
        print(f"{', '.join(step['step'] for step in steps)}: {wall:.2f} s wall, {cpu:.2f} s CPU")
        print(f"rankpress is {wall / cost.wall:.1f} times as fast by wall, {cpu / cost.cpu:.1f} times by CPU")
