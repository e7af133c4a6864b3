"""Every command on boards of many shapes: python -m benchmarks.scale [NAME ...]"""

import json
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.boards import BOARD, write_board, write_model, write_rows, write_rule
from benchmarks.measuring import folder_size, rankpress


def commands(site: Path, **shape: Any) -> None:
    write_board(site, **shape)
    rankpress(site, "build", label="  first build")
    print(f"  {folder_size(site / 'builds')}, {folder_size(site / 'site')}")
    write_rule(site, "rule-0", 2)
    rankpress(site, "check", label="  check after a rule edit")
    rankpress(site, "check", "--rule", "rule-0", label="  check --rule")
    rankpress(site, "build", label="  second build")
    rankpress(site, "show", "bench", label="  show")
    rankpress(site, "show", "bench", "--runs", "--json", label="  show --runs")
    rankpress(site, "diff", "bench", 1, 2, "--json", label="  diff")
    rankpress(site, "verify", label="  verify")


def start_up(site: Path) -> None:
    rankpress(site, "--help", label="  --help")
    rankpress(site, "init", "new", label="  init")
    rankpress(site / "new", "build", label="  first build")


def history(site: Path) -> None:
    """30 builds that in turn change the rule of every test, or add a model."""
    write_board(site, 20, 5000)
    first = rankpress(site, "build", label="  first build")
    for step in range(1, 30):
        if step % 2:
            write_rule(site, "rule-0", 2 + step // 2)
        else:
            write_model(site, 19 + step // 2, 5000)
        rankpress(site, "build")
    shutil.rmtree(site / "site")
    clean = rankpress(site, "build", label="  all 30 on a clean checkout")
    print(f"  times the first build: {clean.wall / first.wall:.1f} wall, {clean.cpu / first.cpu:.1f} CPU")
    print(f"  {folder_size(site / 'builds')}, {folder_size(site / 'site')}")


def verdicts(site: Path) -> None:
    write_board(site, 20, 5000, rule="judge", judge={"model": "recorded"})
    runs = (json.loads(line) for path in (site / BOARD / "runs").iterdir() for line in path.open())
    reason = (
        "The answer ends with {}, which is held against the expected number; the prose before it is idle."
    )
    rows = (
        {
            **run,
            "label": run["output"].endswith(f" {run['test'][1:]}"),
            "reason": reason.format(run["output"][-20:]),
        }
        for run in runs
    )
    write_rows(site / "verdicts.jsonl", rows)
    rankpress(
        site,
        "import",
        "verdicts",
        "verdicts.jsonl",
        "--board",
        "bench",
        "--judge",
        "recorded",
        label="  import",
    )
    rankpress(site, "judge", "bench", "--dry-run", label="  judge --dry-run")
    rankpress(site, "review", "bench", "--by", "nobody", "--sheet", "sheet.csv", label="  review")
    rankpress(site, "build", label="  first build")
    print(f"  {folder_size(site / 'builds')}, {folder_size(site / 'site')}")


BENCHMARKS: dict[str, Callable[[Path], None]] = {
    "start-up": start_up,
    "10k": partial(commands, models=20, tests=500),
    "100k": partial(commands, models=20, tests=5000),
    "1m": partial(commands, models=20, tests=50_000),
    "200-models": partial(commands, models=200, tests=500),
    "long-answers": partial(commands, models=10, tests=200, chars=100_000),
    "500-rules": partial(commands, models=20, tests=5000, rules=500),
    "verdicts": verdicts,
    "history": history,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        print(name, flush=True)
        with TemporaryDirectory() as folder:
            BENCHMARKS[name](Path(folder))
