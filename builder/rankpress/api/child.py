"""Runs a stage of the pipeline in a process of its own, whose working directory is the site.

So the caller's working directory never changes, the time limits of rules work from any thread, and worker
processes never run the caller's script again.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from rankpress.content.decoding.text_files import refusal
from rankpress.model.problems import ContentError
from rankpress.pipeline.process import prepare_process

T = TypeVar("T")


def run_in(root: Path, stage: Callable[..., T], **options: object) -> T:
    with TemporaryDirectory(prefix="rankpress-") as folder:
        exchange = Path(folder) / "call"
        exchange.write_bytes(pickle.dumps((stage, options)))
        # The child finds the same libraries as its parent, even if the parent has changed its path.
        env = os.environ | {"PYTHONPATH": os.pathsep.join(str(Path(each).absolute()) for each in sys.path)}
        command = [sys.executable, "-P", "-m", __name__, str(exchange)]
        done = subprocess.run(command, cwd=root, env=env, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if done.returncode or not (reply := exchange.with_name("reply")).exists():
            said = done.stderr.decode(errors="replace")[-2000:]
            what = f"the process ended with code {done.returncode}. {said}"
            raise refusal(root, 0, what, "Run the same command in a terminal to see why.")
        outcome: T | Exception = pickle.loads(reply.read_bytes())
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _main(exchange: Path) -> None:
    prepare_process()
    stage, options = pickle.loads(exchange.read_bytes())
    outcome: Any
    try:
        outcome = stage(**options)
    except (ContentError, OSError, MemoryError) as error:
        outcome = error
    exchange.with_name("reply").write_bytes(pickle.dumps(outcome))


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
