"""Trying one rule on its examples and on the board's answers, without any gate that would stop a build."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import nsmallest
from pathlib import Path

from rankpress.content.board_folder import read_board
from rankpress.evaluation.evaluator import Inputs
from rankpress.evaluation.freezing import example_classes, frozen_rules, latest_tests, snapshot_of
from rankpress.model.board import Run
from rankpress.model.problems import ContentError, Place, Problem, collecting, stop_at, suggest
from rankpress.model.results import Result
from rankpress.model.rules import ONE_OFF
from rankpress.record.history import open_history
from rankpress.runtime.progress import tracked
from rankpress.scoring.examples import Trial, advisable_examples, missing_examples, try_examples
from rankpress.scoring.scorer import Scorer

_Answer = tuple[str, Run, Result]


@dataclass(frozen=True)
class RuleTrial:
    examples: list[Trial]
    answers: list[_Answer]  # up to the limit, those that lose points first
    counts: Counter[str]  # of all answers
    problems: list[Problem]
    notes: list[Problem]


def try_rule(board: str, name: str, only: list[str], limit: int, scratch: Path) -> RuleTrial:
    """`only` names tests or categories to try it on, whatever their rule. Default: the tests that use it."""
    content = read_board(board, scratch, recorded=lambda: latest_tests(open_history(board)))
    if name not in content.rules.paths and ONE_OFF + name in content.tests.one_off:
        name = ONE_OFF + name
    if name not in (known := [*content.rules.paths, *content.tests.one_off]):
        place = Place(str(content.folder / "rules"))
        raise ContentError(
            *content.problems, Problem(place, f"there is no rule {name}.", suggest(name, known))
        )
    all_tests = dict(content.tests.valid)
    wanted = {
        test.id: test._replace(rule=name)
        for test in all_tests.values()
        if (not {test.id, *test.category}.isdisjoint(only) if only else test.rule == name)
    }
    if only and not wanted:
        names = {word for test in all_tests.values() for word in (test.id, *test.category)}
        place = Place(str(content.folder / "tests"))
        raise ContentError(
            Problem(place, f"there is no test or category {only[0]}.", suggest(only[0], names))
        )
    content = replace(content, tests=replace(content.tests, valid=wanted), labels=())
    rules, sources = frozen_rules(content, also=[name])
    snapshot = snapshot_of(content, rules, sources)
    stop_at(content.problems)

    rule, source = rules[name], sources[name]
    problems = list(missing_examples(rule, source))
    examples = try_examples(
        rule, source, all_tests, content.settings.language, problems, example_classes(content, rule)
    )
    answers: list[_Answer] = []
    counts = Counter[str]()
    with collecting(problems):
        if examples or not rule.definition.examples:
            scored = _answers(Inputs(board, snapshot, content.runs, content.verdicts, sources), counts)
            answers = nsmallest(limit, scored, key=_order) if limit else sorted(scored, key=_order)
    return RuleTrial(examples, answers, counts, problems, list(advisable_examples(rule, source, examples)))


def _order(answer: _Answer) -> tuple[bool, str, str]:
    model, run, result = answer
    return result.effective == 1, run.test, model


def _answers(inputs: Inputs, counts: Counter[str]) -> Iterator[_Answer]:
    scorer = Scorer(inputs.snapshot, inputs.verdicts)
    for model, runs in tracked(inputs.runs.items(), f"Scoring {inputs.board}"):
        for run in runs.load():
            if run.test in inputs.snapshot.tests:
                result = inputs.score(scorer, model, run)
                grade = {0.0: "wrong", 1.0: "right"}.get(result.content or 0, "partial")
                counts[grade if result.outcome == "scored" else result.outcome] += 1
                yield model, run, result
