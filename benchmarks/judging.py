"""`judge` against a loopback server that takes 200 ms, as a share of what its concurrency allows."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.boards import write_board
from benchmarks.measuring import rankpress
from tests.judge.server import KEY, JudgeServer, verdict

LATENCY = 0.2
ROUNDS = 150


def measure(backend: str, concurrency: int) -> None:
    arrivals = []

    def decide(_body: Any) -> str:
        arrivals.append(time.perf_counter())
        time.sleep(LATENCY)
        return verdict()

    with JudgeServer() as server, TemporaryDirectory() as folder:
        server.decide = decide
        judge = server.settings(backend, concurrency=concurrency)
        write_board(Path(folder), concurrency, ROUNDS, rule="judge", judge=judge)
        wall = rankpress(Path(folder), "judge", "bench").wall
        server.shutdown()
    ideal, calling = len(arrivals) * LATENCY / concurrency, arrivals[-1] - arrivals[0] + LATENCY
    print(f"{backend}, {concurrency} at once: {ideal / calling:.0%} while calling, {ideal / wall:.0%} in all")


if __name__ == "__main__":
    os.environ["JUDGE_KEY"] = KEY
    for backend in ("openai", "anthropic"):
        for concurrency in (4, 32):
            measure(backend, concurrency)
