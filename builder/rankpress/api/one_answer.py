"""Trying a rule on one answer, without a site."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from rankpress.content.definitions import read_definition, ready_paths
from rankpress.content.references import references_of
from rankpress.content.run_fields import COLUMNS, run_fields
from rankpress.content.tests import read_test
from rankpress.model.problems import ContentError, Problem, Source, suggest
from rankpress.model.results import Outcome, Step
from rankpress.model.rules import Definition
from rankpress.model.schema import validate
from rankpress.scoring.checks.base import Finding, RuleError
from rankpress.scoring.compiled import BrokenRuleError, CompiledRule
from rankpress.scoring.rule_files import freeze_rule

_CALL = Source("rankpress.score", 0)
Reference = str | float | bool | Mapping[str, Any]


@dataclass(frozen=True)
class Score:
    content: float | None  # None if the run failed, as an empty answer does
    effective: float | None  # 0 then
    outcome: Outcome
    status: str
    followed_format: bool | None
    extracted: str | None  # what the rule took for the answer
    reason: str
    steps: tuple[Step, ...]


def score(
    rule: str | Mapping[str, Any],
    output: str,
    *,
    expected: Reference | Sequence[Reference] = (),
    expected_all: Sequence[Reference] = (),
    prompt: str | Sequence[Mapping[str, Any]] = "",
    values: Mapping[str, Any] | None = None,
    language: str = "en",
    folder: str | os.PathLike[str] | None = None,
    **run: Any,
) -> Score:
    """`rule` is the name of a ready rule or of a file in `folder`, or a rule as a dict.

    `folder` is a board's rules folder, where the files that a rule names are. `run` are further columns of
    a run, such as `done_reason`, `messages` or `score`.
    """
    for name in run.keys() - COLUMNS:
        known = [*COLUMNS, "expected", "expected_all", "prompt", "values", "language", "folder"]
        raise ContentError(Problem(_CALL.at(), f"{name} is not a known argument.", suggest(name, known)))
    references = {"expected": expected, "expected_all": list(expected_all), "values": values or {}}
    test = read_test({"id": "test", "prompt": prompt, **references}, _CALL)
    _, answered = run_fields({"model": "model", "test": "test", "output": output, **run}, _CALL)
    try:
        written = rule if isinstance(rule, str) else json.dumps(rule, default=str).encode()
        # With a folder, its files may have changed since the last call.
        compiled = _kept(written, language) if folder is None else _compiled(written, language, Path(folder))
        test = test._replace(expected=references_of(test, {check.type for check in compiled.checks}))
        for check in compiled.checks:
            check.admit(test, language)
        result = compiled.score(answered, test)
    except (RuleError, BrokenRuleError) as error:
        raise ContentError(Problem(_CALL.at(), error.what, error.fix)) from None
    return Score(
        content=result.content,
        effective=result.effective,
        outcome=result.outcome,
        status=result.status,
        followed_format=result.followed_format,
        extracted=result.extracted,
        reason=result.reason(),
        steps=result.steps,
    )


def _compiled(rule: str | bytes, language: str, folder: Path | None = None) -> CompiledRule:
    """`rule` is a name, or a definition as JSON."""
    if isinstance(rule, bytes):
        definition, source = validate(Definition, json.loads(rule), _CALL), _CALL
    else:
        own = [folder / f"{rule}.{end}" for end in ("yml", "yaml")] if folder else []
        ready = ready_paths("rules")
        if not (path := next(filter(Path.is_file, own), ready.get(rule))):
            raise ContentError(Problem(_CALL.at(), f"there is no rule {rule}.", suggest(rule, ready)))
        definition, source = read_definition(Definition, path)
    frozen = freeze_rule("rule", definition, source, folder or Path("the folder that is given as folder"))
    return CompiledRule(frozen, language, _no_judge)


_kept = lru_cache(maxsize=64)(_compiled)


def _no_judge(*_: object) -> Finding:
    raise RuleError("this answer reaches the judge.", "A judge needs a board. Use: rankpress judge")
