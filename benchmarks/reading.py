"""The default check on the public data sets: agreement with their labels, and what a change moves.

    python -m benchmarks.reading DATA --store before.json
    python -m benchmarks.reading DATA --against before.json --show 20
    python -m benchmarks.reading DATA --off stance._HEARSAY texts._has_other_answer opine

`--off` switches off one heuristic of scoring/final_answer after another, and counts the verdicts that
change. A heuristic is a pattern, which then never matches, a test, which then returns None, or a key
of the language tables, which is then empty. Each is tried in a fresh process.
"""

import argparse
import json
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from tests.support import jsonl, scorer_for

PACKAGE = "rankpress.scoring.final_answer"
# The publisher's verdict on a run, given its test.
LABELS: dict[str, Callable[[Any, Any], bool]] = {
    "short-answers": lambda run, test: run["human"],
    "nq301": lambda run, test: run["human"] == "Yes",
    "gsm8k": lambda run, test: run["is_correct"],
    "mmlu-pro": lambda run, test: run["pred"] == test["expected"],
    "maths": lambda run, test: run["verdict"] == "Correct",
    "crux": lambda run, test: run["is_correct"],
}


class Row(NamedTuple):
    test: dict[str, Any]
    output: str
    label: bool
    right: bool
    reason: str


def runs_of(folder: Path) -> Iterator[dict[str, Any]]:
    if folder.name == "nq301":
        for row in jsonl(folder / "judgments.jsonl"):
            yield {"test": str(row["id"]), "output": row["answer"], "human": row["human"]}
        return
    wrong = json.loads((folder / "derived/not_correct_ids.json").read_text()) if folder.name == "crux" else {}
    for path in sorted((folder / "runs").glob("*.jsonl")):
        yield from ({"is_correct": run["test"] not in wrong.get(path.stem, ())} | run for run in jsonl(path))


def scored(folder: Path) -> list[Row]:
    tests = {test["id"]: test for test in jsonl(folder / "tests" / "tests.jsonl")}
    score, rows = scorer_for({"checks": [{"type": "answer"}]}), []
    for run in runs_of(folder):
        test = tests[run["test"]]
        result = score(run["output"], expected=test["expected"], prompt=test["prompt"])
        label = LABELS[folder.name](run, test)
        rows.append(Row(test, run["output"], label, result.effective == 1, result.reason()))
    return rows


def agreement(rows: list[Row]) -> str:
    cells = Counter((row.label, row.right) for row in rows)
    agreeing, accepted = cells[True, True] + cells[False, False], cells[False, True]
    return (
        f"{agreeing} of {len(rows)} agree ({agreeing / len(rows):.2%}), "
        f"{accepted} wrong accepted ({accepted / (accepted + cells[False, False]):.2%})"
    )


def report_changes(rows: list[Row], before: list[bool], show: int) -> None:
    changed = [row for row, was in zip(rows, before, strict=True) if row.right != was]
    lost = [row for row in changed if row.right != row.label]
    print(f"  {len(changed)} verdicts change: {len(changed) - len(lost)} now agree, {len(lost)} no longer do")
    for row in lost[:show]:
        output = row.output if len(row.output) < 400 else f"{row.output[:150]} … {row.output[-250:]}"
        print(f"  - {row.test['prompt'][-100:]!r} {row.test['expected']}\n    {output!r}\n    {row.reason}")


def scored_without(heuristic: str, folders: list[Path]) -> list[list[Row]]:
    vocabulary = import_module(f"{PACKAGE}.vocabulary")
    module, _, name = heuristic.rpartition(".")
    if not module:
        for table in vocabulary.built_in().values():
            table.get(name, {}).clear()
        return list(map(scored, folders))
    old = getattr(import_module(f"{PACKAGE}.{module}"), name)
    if callable(old):
        # Other modules have imported the function itself, so it is changed in place.
        old.__code__ = (lambda *_, **__: None).__code__
    else:
        never = re.compile("(?!)") if isinstance(old, re.Pattern) else vocabulary.phrase("(?!)")
        setattr(sys.modules[f"{PACKAGE}.{module}"], name, never)
    return list(map(scored, folders))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=list(LABELS), choices=LABELS)
    parser.add_argument("--store", type=Path)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--off", nargs="+", default=[])
    parser.add_argument("--show", type=int, default=0, help="how many new disagreements to print")
    options = parser.parse_args()
    folders = [options.data / name for name in options.sets]
    # First, so that no process inherits what this one has cached.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        without = {name: pool.submit(scored_without, name, folders).result() for name in options.off}
    verdicts = {}
    for folder in folders:
        start = time.process_time()
        rows = scored(folder)
        seconds = time.process_time() - start
        verdicts[folder.name] = [row.right for row in rows]
        aside = [row for row in rows if sha256(row.test["id"].encode()).digest()[0] % 3 == 0]
        print(f"{folder.name}: {agreement(rows)}, {seconds:.1f} s CPU\n  set aside: {agreement(aside)}")
        if options.against:
            report_changes(rows, json.loads(options.against.read_text())[folder.name], options.show)
    for heuristic, results in without.items():
        print(f"without {heuristic}")
        before = [right for own in verdicts.values() for right in own]
        report_changes([row for rows in results for row in rows], before, options.show)
    if options.store:
        options.store.write_text(json.dumps(verdicts))


if __name__ == "__main__":
    main()
