"""Every command on boards of many shapes: python -m benchmarks.scale [NAME ...]"""

import json
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from benchmarks.boards import BOARD, write_board, write_model, write_rows, write_rule
from benchmarks.measuring import folder_size, rankpress, timed
from rankpress.pipeline.preview import Preview
from rankpress.pipeline.up_to_date import publish_if_changed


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


def reuse(site: Path, tests: int, most: dict[str, float]) -> None:
    """`most` has targets, as shares of the first build's CPU time."""
    write_board(site, 20, tests)
    first = rankpress(site, "build", label="  first build")

    def again(label: str) -> None:
        cost = rankpress(site, "build")
        target = f" (target: {most[label]:.0%})" if label in most else ""
        print(f"  {label}: {cost}, {cost.cpu / first.cpu:.0%} of the first{target}", flush=True)

    again("nothing changed")
    write_model(site, 20, tests)
    again("one more model")
    write_model(site, 21, tests)
    for folder in (".rankpress", "site"):
        shutil.rmtree(site / folder)
    again("one more model, on a clean checkout")


def first_build(site: Path, **shape: Any) -> None:
    write_board(site, **shape)
    rankpress(site, "build", label="  first build")
    largest = max(path.stat().st_size for path in (site / "builds").rglob("*"))
    print(
        f"  {folder_size(site / 'builds')}, the largest {largest / 1e6:.0f} MB; {folder_size(site / 'site')}"
    )


def many_builds(site: Path) -> None:
    """200 builds of a small board, each with one model's answers replaced."""
    write_board(site, 10, 100)
    with (
        chdir(site),
        patch("rankpress.pipeline.publishing.render_site", lambda _, to, *a, **k: to.mkdir() or []),
    ):
        for step in range(200):
            write_model(site, step % 10, 100, chars=600 + 6 * step)
            publish_if_changed()
    rankpress(site, "build", "--no-cache", label="  render all")
    print(f"  {folder_size(site / 'site')}")
    rankpress(site, "verify", label="  verify")


def serve(site: Path) -> None:
    """From an edit to the new preview, on 10,000 answers. The target is a second."""
    write_board(site, 20, 500)
    rankpress(site, "build")
    (note := site / "content/notes/first.md").parent.mkdir()
    with chdir(site), TemporaryDirectory() as scratch, Preview(0, Path(scratch)) as preview:
        preview.rebuild()
        for version in (2, 3, 4):
            note.write_text(f"---\ntitle: First\nboard: bench\nbuild: 1\n---\nEdit {version}.\n")
            with timed("  a note"):
                assert not preview.rebuild().problems
            write_rule(site, "rule-0", version)
            with timed("  a rule"):
                assert not preview.rebuild().problems


def start_up(site: Path) -> None:
    rankpress(site, "--help", label="  --help")
    rankpress(site, "init", "new", label="  init")
    rankpress(site / "new", "build", label="  first build")


def history(site: Path, judged: bool = False) -> None:
    """30 builds that in turn change the rule of every test, or add a model."""
    write_board(site, 20, 5000, **({"judge": {"model": "recorded"}} if judged else {}))
    write_rule(site, "rule-0", judged=judged)
    if judged:
        import_verdicts(site, range(20))
    first = rankpress(site, "build", label="  first build")
    for step in range(1, 30):
        if step % 2:
            write_rule(site, "rule-0", 2 + step // 2, judged)
        else:
            write_model(site, 19 + step // 2, 5000)
            if judged:
                import_verdicts(site, [19 + step // 2])
        rankpress(site, "build")
    for folder in (".rankpress", "site"):
        shutil.rmtree(site / folder)
    clean = rankpress(site, "build", label="  all 30 on a clean checkout")
    print(f"  times the first build: {clean.wall / first.wall:.1f} wall, {clean.cpu / first.cpu:.1f} CPU")
    print(f"  {folder_size(site / 'builds')}, {folder_size(site / 'site')}")
    for query in (
        "select model, avg(effective) from results where board = 'bench' and build = 30 group by 1",
        "select build, model, avg(effective) from results group by all",
    ):
        rankpress(site, "query", query, label=f"  {query}")


def import_verdicts(site: Path, models: Iterable[int], label: str | None = None) -> None:
    """Each rationale has about 200 characters of generated words."""
    paths = (site / BOARD / "runs" / f"model-{number}.jsonl" for number in models)
    runs = (json.loads(line) for path in paths for line in path.read_text().splitlines())
    rows = (
        run | {"label": run["output"].endswith(f" {run['test'][1:]}"), "reason": run["output"][:200]}
        for run in runs
    )
    write_rows(site / "verdicts.jsonl", rows)
    options = "--board", "bench", "--judge", "recorded"
    rankpress(site, "import", "verdicts", "verdicts.jsonl", *options, label=label)


def verdicts(site: Path) -> None:
    write_board(site, 20, 5000, rule="judge", judge={"model": "recorded"})
    import_verdicts(site, range(20), "  import")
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
    "reuse-100k": partial(reuse, tests=5000, most={"nothing changed": 0.16, "one more model": 0.36}),
    "reuse-1m": partial(reuse, tests=50_000, most={"one more model": 0.1}),
    "one-large-model": partial(first_build, models=1, tests=500_000),
    "reasoning": partial(first_build, models=1, tests=4000, chars=100_000),
    "200-builds": many_builds,
    "serve": serve,
    "verdicts": verdicts,
    "history": history,
    "judged-history": partial(history, judged=True),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        print(name, flush=True)
        with TemporaryDirectory() as folder:
            BENCHMARKS[name](Path(folder))
