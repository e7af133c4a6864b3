"""Queries on a board of 100,000 answers: how soon `serve` shows an edit. The target is a second."""

import os
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.boards import write_board
from benchmarks.measuring import rankpress
from rankpress.pipeline.preview import Preview

NOTE = """---
title: Lengths
board: bench
build: 1
---
The first row has {{{{ value("by_length", "score", model="model-0", size=0) }}}}.

```query chart=line x=size y=score color=model name=by_length
select model, length(output) // {step} % 5 as size, avg(effective) as score from results group by all
```

```query chart=heatmap x=category y=model
select model, category[1] as category, avg(effective) as score
from results join tests using (board, build, test) group by all
```
"""


def cpu_seconds() -> float:
    """With that of the process that runs the queries."""
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    ticks = (Path(f"/proc/{child}/stat").read_text().split()[13:15] for child in children)
    return time.process_time() + sum(int(each) for two in ticks for each in two) / os.sysconf("SC_CLK_TCK")


def show(preview: Preview, label: str, text: str) -> None:
    Path("content/notes/lengths.md").write_text(text)
    wall, cpu = time.perf_counter(), cpu_seconds()
    if problems := preview.rebuild().problems:
        raise SystemExit("\n".join(map(str, problems)))
    print(f"{label}: {time.perf_counter() - wall:.2f} s wall, {cpu_seconds() - cpu:.2f} s CPU", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as site, TemporaryDirectory() as scratch, chdir(site):
        write_board(Path(), 20, 5000)
        rankpress(Path(), "build", label="build without a note")
        Path("content/notes").mkdir()
        with Preview(0, Path(scratch)) as preview:
            show(preview, "serve starts", NOTE.partition("The first")[0])
            show(preview, "the first queries", NOTE.format(step=1))
            for step in (2, 3, 4):
                show(preview, "an edit to a query", NOTE.format(step=step))
            show(preview, "an edit to the text", NOTE.format(step=4) + "\nMore text.\n")
        rankpress(Path(), "build", label="build with the note")
