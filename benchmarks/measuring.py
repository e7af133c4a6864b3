"""Timing a whole command, start-up and worker processes included. Linux only."""

import compileall
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

# As pip does. Under PYTHONDONTWRITEBYTECODE, every command would else compile the checkout anew.
compileall.compile_dir(Path(__file__).parent.parent / "builder", quiet=1)


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: int  # the peak of the sum over all of its processes

    def __str__(self) -> str:
        return f"{self.wall:.2f} s wall, {self.cpu:.2f} s CPU, {self.megabytes} MB"


def rankpress(site: Path, *arguments: object, label: str | None = None) -> Cost:
    return measured([sys.executable, "-m", "rankpress", *arguments], site, label)


def measured(words: Sequence[object], site: Path, label: str | None = None) -> Cost:
    command = list(map(str, words))
    start, peak = time.perf_counter(), 0
    with (log := site / "errors.log").open("w") as errors:
        child = subprocess.Popen(command, cwd=site, stdout=subprocess.DEVNULL, stderr=errors)
    while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
        peak = max(peak, _resident(child.pid))
        time.sleep(0.01)
    child.returncode = os.waitstatus_to_exitcode(ended[1])
    if child.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{log.read_text()}")
    cost = Cost(time.perf_counter() - start, ended[2].ru_utime + ended[2].ru_stime, peak >> 20)
    if label:
        print(f"{label}: {cost}", flush=True)
    return cost


@contextmanager
def timed(label: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{label}: {time.perf_counter() - start:.2f} s", flush=True)


def folder_size(folder: Path) -> str:
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    return f"{folder.name}/ {sum(sizes) / 1e6:.1f} MB in {len(sizes):,} files"


def _resident(process: int) -> int:
    try:
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") + sum(_resident(int(child)) for child in children)
