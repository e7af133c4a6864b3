"""Results and their verdicts as format 2 stores them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from rankpress.model.board import ALL_TESTS, TestRange
from rankpress.model.judging import Verdict
from rankpress.model.messages import Message, clip
from rankpress.model.results import Result, Step
from rankpress.model.schema import adapter
from rankpress.record.format2 import RESULTS, by_name, rows_of, values_of
from rankpress.record.parquet_files import Values

_QUOTING = "judge.verdict", "judge.split", "judge.some_unusable"  # their argument `reason` is a rationale
_RATIONALE_CHARS = 300  # that a reason quotes. Old builds are read with this, so it never changes


class VerdictRow(NamedTuple):
    """The verdicts that one run's result rests on."""

    test: str
    repeat: int
    verdicts: str = "[]"  # JSON


def result_values(results: Sequence[Result], verdicts: Mapping[str, Verdict]) -> Values:
    values = values_of(Result, results)
    steps = [
        steps_json(own, [verdicts[key] for key in keys]) if keys else steps_json(own)
        for own, keys in zip(values["steps"], values["verdicts"], strict=True)
    ]
    return {name: values[name] for name in RESULTS.columns} | {"steps": steps}


def verdict_rows(
    keys: Iterable[tuple[str, int, Sequence[str]]], verdicts: Mapping[str, Verdict]
) -> list[VerdictRow]:
    """From each run's test, repeat and the keys of its verdicts."""
    return [
        VerdictRow(test, repeat, to_json([by_name(verdicts[key]) for key in own]).decode())
        for test, repeat, own in keys
        if own
    ]


def verdicts_in(stored: str) -> list[Verdict]:
    """Of a `VerdictRow`."""
    verdicts: list[Verdict] = adapter(list[Verdict]).validate_json(stored)
    return verdicts


def by_run(rows: Iterable[VerdictRow]) -> dict[tuple[str, int], list[Verdict]]:
    """By test and repeat."""
    return {(row.test, row.repeat): verdicts_in(row.verdicts) for row in rows}


def read_results(
    paths: Sequence[Path], verdicts: Mapping[tuple[str, int], Sequence[Verdict]], tests: TestRange = ALL_TESTS
) -> list[Result]:
    """`verdicts` are by test and repeat."""
    values = RESULTS.read_columns(paths, tests=tests)
    own = [verdicts.get(run, ()) for run in zip(values["test"], values["repeat"], strict=True)]
    values["steps"] = [
        steps_from(stored, each) if each else _shared_steps(stored)
        for stored, each in zip(values["steps"], own, strict=True)
    ]
    values["verdicts"] = [tuple(verdict.key for verdict in each) if each else () for each in own]
    values["requests"] = [()] * len(own)
    return rows_of(Result, values)


@lru_cache(50_000)
def _shared_steps(stored: str) -> tuple[Step, ...]:
    """Most answers share their steps with others."""
    return steps_from(stored)


def steps_json(steps: Sequence[Step], verdicts: Sequence[Verdict] = ()) -> str:
    """The only rationale of a result is stored as a position among the run's `verdicts`. Several stay."""
    said = _rationales(verdicts) if verdicts and sum(map(quotes_rationale, steps)) == 1 else []
    stored = []
    for step in steps:
        check, state, score, gate, reason = step
        fields: dict[str, Any] = {"check": check, "state": state}
        if score is not None:
            fields["score"] = float(score)
        if gate:
            fields["gate"] = True
        if reason:
            fields["reason"], args = reason
            if args:
                fields["args"] = args
                if said and quotes_rationale(step) and args["reason"] in said:
                    fields["args"] = {name: text for name, text in args.items() if name != "reason"}
                    fields["verdict"] = said.index(args["reason"])
        stored.append(fields)
    return to_json(stored).decode()


def quotes_rationale(step: Step) -> bool:
    return step.reason is not None and step.reason.id in _QUOTING


def _rationales(verdicts: Sequence[Verdict]) -> list[str]:
    return [clip(verdict.reason, _RATIONALE_CHARS) for verdict in verdicts]


def steps_from(stored: str, verdicts: Sequence[Verdict] = ()) -> tuple[Step, ...]:
    """Without the run's `verdicts`, the rationales are empty."""
    steps = []
    for step in from_json(stored):
        if "verdict" in step:
            step["args"]["reason"] = _rationales(verdicts)[step["verdict"]] if verdicts else ""
        reason = Message(step["reason"], step.get("args", {})) if "reason" in step else None
        steps.append(Step(step["check"], step["state"], step.get("score"), "gate" in step, reason))
    return tuple(steps)
