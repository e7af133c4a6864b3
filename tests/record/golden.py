"""Today's scores and figures on inputs that never change, as tables in one text file.

python -m tests.record.golden              records them for the unreleased revision
python -m tests.record.golden --release    also pins them, after which they need a new revision
"""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import rankpress
from rankpress.evaluation.evaluator import Inputs, evaluate
from rankpress.model.digests import digest, rounded
from rankpress.model.problems import ContentError
from rankpress.pipeline.verification import score_again
from rankpress.record.format2 import by_name
from rankpress.record.history import open_history
from rankpress.scoring.revision import REVISION
from tests.support import ROOT, jsonl

GOLDEN = Path(__file__).with_name("golden.tsv")
RELEASED = Path(__file__).with_name("revisions.json")  # from a revision to the digest of its rows
READY = "answer", "choice", "math", "number", "overlap", "text", "tool_calls"
BY_RULES = "/".join(READY)
STAMP = "scoring", "revision", "number"
MARKS = {None: "", True: "+", False: "-"}  # whether the answer followed the format


def score(effective, followed):
    return ("none" if effective is None else f"{effective:.9g}") + MARKS[followed]


def figures(name, evaluation):
    """A model's main figures are written out, and all the others are one hash."""
    ranking = rounded(by_name(evaluation.ranking))
    for entry in ranking.pop("entries"):
        main = {key: entry.get(key) for key in ("rank", "score", "interval", "rank_range")}
        for key, value in (main | {"others": digest(entry)[:8]}).items():
            yield (f"ranking of {name}", entry["model"], key), str(value)
    yield from (
        (("the rest of each ranking", name, key), digest(value)[:8]) for key, value in ranking.items()
    )


def results(name, evaluation):
    for model, scored in evaluation.models.items():
        by_test = {}
        for test, _, status, outcome, content, effective, followed in scored.score_rows:
            unusual = (
                f"({outcome if status == 'ok' else status})"
                if content != effective or outcome != "scored"
                else ""
            )
            by_test.setdefault(test, []).append(score(effective, followed) + unusual)
        yield from (((f"results of {name}", test, model), " ".join(own)) for test, own in by_test.items())


def by_each_ready_rule(output, **test):
    """In the order of READY, with x where the rule cannot read the reference."""
    scores = []
    for rule in READY:
        try:
            result = rankpress.score(rule, output, **test)
            scores.append(score(result.effective, result.followed_format))
        except ContentError:
            scores.append("x")
    return " ".join(scores)


def cells(folder):
    """Each with its table, row and column."""
    shutil.copytree(ROOT / "tests/faults/format-1", folder / "builds")
    sampled = open_history("maths-and-tools", ROOT)[0]
    builds = [*open_history("example", ROOT)[4:6], open_history("old", folder)[1], sampled]
    for build in builds:
        name, evaluation = f"{build.board} {build.number}", score_again(build)
        yield from figures(name, evaluation)
        yield from results(name, evaluation)
    runs = {model: sampled.runs(model) for model in sampled.manifest.models}
    metrics = "pass@4", "pass^2", "majority", "bleu", "chrf"
    for rank_by in metrics:
        settings = sampled.snapshot.settings.model_copy(update={"metrics": metrics, "rank_by": rank_by})
        snapshot = replace(sampled.snapshot, settings=settings)
        yield from figures(
            f"{sampled.board} by {rank_by}", evaluate(Inputs(sampled.board, snapshot, runs, {}, {}))
        )
    for build in (builds[0], sampled):
        for model in build.manifest.models:
            for run in build.runs(model).load():
                test = build.snapshot.tests[run.test]
                scores = by_each_ready_rule(run.output, expected=test.expected, prompt=test.prompt)
                yield (f"{BY_RULES} on {build.board}", f"{run.test} {run.repeat}", model), scores
    for name in ("scoring", "reading"):
        for line, case in enumerate(jsonl(ROOT / f"tests/cases/{name}.jsonl"), 1):
            test = {"expected": case.get("expected") or (), "prompt": case.get("prompt") or ""}
            yield (
                (f"{BY_RULES} on the cases", f"{name}.jsonl:{line}", "scores"),
                by_each_ready_rule(case["output"], **test),
            )


def today():
    with TemporaryDirectory() as folder:
        return {STAMP: str(REVISION)} | dict(cells(Path(folder)))


def recorded():
    found = {}
    for text in GOLDEN.read_text(encoding="utf-8").split("\n\n"):
        (table, *columns), *rows = (line.split("\t") for line in text.splitlines())
        for row, *values in rows:
            found |= {
                (table, row, column): cell for column, cell in zip(columns, values, strict=False) if cell
            }
    return found


def record(found):
    tables = {}
    for (table, row, column), cell in found.items():
        tables.setdefault(table, {}).setdefault(row, {})[column] = cell
    texts = []
    for table, rows in tables.items():
        columns = list(dict.fromkeys(column for own in rows.values() for column in own))
        lines = [[table, *columns], *([row, *(own.get(c, "") for c in columns)] for row, own in rows.items())]
        texts.append("".join("\t".join(line).rstrip() + "\n" for line in lines))
    GOLDEN.write_text("\n".join(texts), encoding="utf-8", newline="\n")


def fingerprint(found):
    return digest(sorted(found.items()))[:16]


def released():
    return json.loads(RELEASED.read_text(encoding="utf-8"))


def moved(before, after):
    return [
        f"{', '.join(key)}: {before.get(key)} is now {after.get(key)}"
        for key in before | after
        if before.get(key) != after.get(key)
    ]


if __name__ == "__main__":
    if str(REVISION) in released():
        sys.exit(f"Revision {REVISION} is released. Raise REVISION in scoring/revision.py first.")
    found = today()
    print(*moved(recorded(), found), f"Recorded {len(found):,} values.", sep="\n")
    record(found)
    if "--release" in sys.argv:
        RELEASED.write_text(
            json.dumps(released() | {str(REVISION): fingerprint(found)}) + "\n", encoding="utf-8"
        )
