"""The same content gives the same bytes on any machine."""

import os
import random
import shutil
import subprocess
import sys

from tests.support import ROOT, Site, jsonl

# The example is too small for worker processes, so they are switched on by hand.
WITH_WORKERS = (
    "import rankpress.evaluation.workers as w, rankpress.cli as c; w._seconds = lambda *_: 99; c.main()"
)


def test_the_same_content_gives_the_same_record_and_site(tmp_path):
    sites = [Site(tmp_path / name) for name in ("plain", "an [odd] place's größe")]
    for site in sites:
        shutil.copytree(ROOT / "content/boards", site.root / "content/boards")
    runs = sites[1].root / "content/boards/example/runs"
    rows = [row for path in sorted(runs.iterdir()) for row in jsonl(path)]
    random.Random(1).shuffle(rows)
    shutil.rmtree(runs)
    sites[1].write(runs / "z.jsonl", rows[:100])
    sites[1].write(runs / "more/a.jsonl", rows[100:])
    machines = (
        (["-m", "rankpress"], {"PYTHONHASHSEED": "1", "TZ": "UTC", "LC_ALL": "C.UTF-8"}),
        (["-c", WITH_WORKERS], {"PYTHONHASHSEED": "2", "TZ": "NZST-12", "LC_ALL": "POSIX", "LANGUAGE": "de"}),
    )
    for step in range(2):
        for site, (command, environment) in zip(sites, machines, strict=True):
            if step:
                settings = site.root / "content/boards/example/board.yml"
                settings.write_text(settings.read_text().replace("average: categories", "average: tests"))
            environment = {**os.environ, **environment, "SOURCE_DATE_EPOCH": "1800050000"}
            subprocess.run([sys.executable, *command, "build"], cwd=site.root, env=environment, check=True)
    first, second = (site.files("builds", "site") for site in sites)
    assert "builds/example/2/build.json" in first
    assert [name for name in first.keys() | second.keys() if first.get(name) != second.get(name)] == []


def test_workers_start_after_duckdb_has_been_at_work(site):
    """The first build is verified in forked workers, and the second in spawned ones."""
    for answer in "12":
        site.board(
            tests=[{"id": "t", "expected": "1"}], runs={"a": {"t": "1"}, "b": {"t": answer}}, rule="number"
        )
        site.record()
    verified = subprocess.check_output([sys.executable, "-c", WITH_WORKERS, "verify"], text=True, timeout=120)
    assert verified.count("same scores") == 2
