"""Boards of votes: a first build beside arena-rank, what 1% more votes store, and how well intervals cover.

python -m benchmarks.votes [PYTHON SCRIPT]    a Python with arena-rank, and a script that takes: rate FILE
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measuring import measured, rankpress
from tests.votes.simulation import coverage, layout


def write_votes(path: Path, models: int, count: int, seed: int, tests: int = 0) -> None:
    strength, random = np.random.default_rng(1).normal(0, 0.6, models), np.random.default_rng(seed)
    a = random.integers(models, size=count)
    b = (a + random.integers(1, models, size=count)) % models
    a_wins = random.random(count) < 1 / (1 + np.exp(strength[b] - strength[a]))
    winners = np.where(random.random(count) < 0.2, "tie", np.where(a_wins, "model_a", "model_b"))
    on = [f",t{test}" for test in random.integers(tests, size=count)] if tests else [""] * count
    rows = (
        f"model-{x},model-{y},{winner}{test}\n" for x, y, winner, test in zip(a, b, winners, on, strict=True)
    )
    path.write_text("model_a,model_b,winner" + (",test\n" if tests else "\n") + "".join(rows))


def stored(site: Path) -> np.ndarray:
    """Bytes under builds/: of all files, and of the tables among the objects, which are the votes."""
    patterns = "builds/**/*.*", "builds/*/objects/*.parquet"
    return np.array([sum(path.stat().st_size for path in site.glob(pattern)) for pattern in patterns])


def measure(models: int, count: int, tests: int, peer: list[str]) -> None:
    with TemporaryDirectory() as folder:
        site, label = (
            Path(folder),
            f"{count:,} votes on {models} models" + (f" and {tests:,} tests" if tests else ""),
        )
        (votes := site / "content/boards/bench/votes").mkdir(parents=True)
        (site / "mkdocs.yml").write_text("site_name: Bench\n")
        (votes.parent / "board.yml").write_text("title: Bench\nrank_by: rating\n")
        write_votes(votes / "first.csv", models, count, 2, tests)
        own, first = rankpress(site, "build", label=label), stored(site)
        if peer:
            theirs = measured([*peer, "rate", votes / "first.csv"], site, "  arena-rank")
            print(f"  CPU time, as a share of arena-rank's: {own.cpu / theirs.cpu:.2f}")
        write_votes(votes / "more.csv", models, count // 100, 3, tests)
        rankpress(site, "build", label="  1% more")
        for kind, before, more in zip(("record", "votes"), first, stored(site) - first, strict=True):
            print(f"  {kind}: {before / 1e3:,.0f} kB, then {more / 1e3:,.0f} kB more")


if __name__ == "__main__":
    for size in ((50, 100_000, 0), (200, 1_000_000, 0), (200, 1_000_000, 50_000)):
        measure(*size, sys.argv[1:])
    for figure in ("rating", "win-rate"):
        for prompts in (13, 1000):
            design = layout(20, prompts, 9000, star=figure == "win-rate")
            intervals, ranges = coverage(design, figure, 200)
            naive = coverage(design, figure, 50, shared=False)[0]
            print(f"{figure}, {prompts} prompts: intervals {intervals:.1%}, rank ranges {ranges:.1%}")
            print(f"  intervals, if each vote were taken as independent: {naive:.1%}")
