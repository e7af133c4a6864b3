"""What private tests cost, with half of 100,000 answers private: python -m benchmarks.privacy

The last check may add a quarter to the build.
"""

import json
import shutil
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.boards import BOARD, write_board, write_rows
from benchmarks.measuring import Cost, rankpress
from rankpress.pipeline.leaks import refuse_leaks
from rankpress.record.history import open_history

MODELS, TESTS = 20, 5_000
TARGET = 0.25


def first_build(site: Path, label: str) -> Cost:
    for folder in ("builds", "site", ".rankpress"):
        shutil.rmtree(site / folder, ignore_errors=True)
    return rankpress(site, "build", label=label)


def main() -> None:
    with TemporaryDirectory() as folder:
        site = Path(folder)
        write_board(site, MODELS, TESTS)
        first_build(site, "No private test")
        path = site / BOARD / "tests/tests.jsonl"
        tests = [json.loads(line) for line in path.read_text().splitlines()]
        write_rows(path, (test | {"private": at % 2 == 0} for at, test in enumerate(tests)))
        whole = first_build(site, "Half of them private")
        with chdir(site):
            builds = open_history(BOARD.name)
            builds[0].runs("model-0").load()  # a build has DuckDB running and its tests read by then
            builds[0].part("tests")
            wall, cpu = time.perf_counter(), time.process_time()
            refuse_leaks({BOARD.name: builds}, Path("site"))
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"The last check alone: {wall:.2f} s wall, {cpu:.2f} s CPU")
    shares = wall / (whole.wall - wall), cpu / (whole.cpu - cpu)
    print(f"It adds {shares[0]:.0%} by the clock and {shares[1]:.0%} by CPU (target: at most {TARGET:.0%})")


if __name__ == "__main__":
    main()
