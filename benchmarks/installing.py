"""The workflow's own steps on a clean machine, with 100,000 answers: python -m benchmarks.installing

It needs a package index. With uv, installing and building should take a third of what they take with pip.
"""

import os
import subprocess
import sys
import time
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks.boards import write_board
from benchmarks.measuring import rankpress

WITH_PIP = "python -m pip install -r .github/requirements.txt"


def seconds(script: str, site: Path, environment: Path) -> tuple[float, float]:
    """By the clock, and of CPU."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    variables |= {"PIP_NO_CACHE_DIR": "1", "UV_CACHE_DIR": str(environment / "cache")}
    variables["PATH"] = f"{environment / 'bin'}{os.pathsep}{variables['PATH']}"
    start, before = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run(
        ["bash", "-e", "-c", script], cwd=site, env=variables, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start, sum(os.times()[2:4]) - before


def main() -> None:
    totals = {}
    for installer in ("pip", "uv"):
        with TemporaryDirectory() as folder:
            site, environment = Path(folder, "site"), Path(folder, "python")
            write_board(site, 20, 5_000)
            rankpress(site, "init", ".", "--source", "wheel")
            venv.create(environment, with_pip=True)
            steps = yaml.safe_load((site / ".github/workflows/publish.yml").read_text())["jobs"]["record"][
                "steps"
            ]
            with_uv = next(step["run"] for step in steps if step.get("name") == "Install rankpress")
            install = seconds(with_uv if installer == "uv" else WITH_PIP, site, environment)
            build = seconds("rankpress build", site, environment)
        totals[installer] = [a + b for a, b in zip(install, build, strict=True)]
        for step, (wall, cpu) in (("install", install), ("build", build)):
            print(f"{installer}, {step}: {wall:.1f} s wall, {cpu:.1f} s CPU", flush=True)
    wall, cpu = (uv / pip for uv, pip in zip(totals["uv"], totals["pip"], strict=True))
    print(f"uv takes {wall:.0%} by the clock and {cpu:.0%} by CPU (target: at most 33%)")


if __name__ == "__main__":
    main()
