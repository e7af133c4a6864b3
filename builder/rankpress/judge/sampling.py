"""Drawing answers for review. The same content, method and seed give the same sample."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, zip_longest
from statistics import fmean
from typing import Any, Literal, NamedTuple

from rankpress.evaluation.evaluator import Inputs
from rankpress.model.board import Run
from rankpress.model.digests import digest
from rankpress.ranking.graders.calibration import judged
from rankpress.runtime.progress import tracked
from rankpress.scoring.cleaning import clean
from rankpress.scoring.scorer import Scorer
from rankpress.scoring.verdict_lookup import run_of, shown, subject

Method = Literal["random", "risk", "disagreement"]


class Drawn(NamedTuple):
    """One answer to label, or two to vote on."""

    id: str
    texts: tuple[str, ...]  # as the judge gets them
    fields: dict[str, Any]  # those of a label or a vote that say what it is about


class _Candidate(NamedTuple):
    id: str
    model: str
    test: str
    score: float | None
    disputed: bool  # the judge says otherwise than the checks, or rejects an exact match


def answer_id(test: str, text: str) -> str:
    """It starts with letters, so that no spreadsheet takes it for a number."""
    return "id" + digest([test, text])[:14]


def draw(inputs: Inputs, method: Method, size: int, seed: int, all_rules: bool) -> list[Drawn]:
    """Among the answers without a label: those that a judge grades, if there are any."""
    snapshot = inputs.snapshot
    labelled = {answer_id(*subject(run_of(label))) for label in snapshot.labels}
    by_judge = not all_rules and any(rule.judged for rule in snapshot.rules.values())
    candidates = list(_candidates(inputs, by_judge))
    strata: Sequence[Sequence[_Candidate]] = [candidates]
    if method == "risk":
        strata = _by_risk(inputs, candidates, labelled)
    elif method == "disagreement":
        strata = [[each for each in candidates if each.disputed]]

    def shuffled(ids: Collection[str], salt: object) -> list[str]:
        return sorted(ids, key=lambda each: digest([seed, salt, each]))

    queues = [shuffled({each.id for each in stratum} - labelled, at) for at, stratum in enumerate(strata)]
    chosen = list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*queues)))))[:size]
    found = find_answers(inputs, set(chosen))
    # Shuffled again, so that an answer's place does not give away why it was drawn.
    return [found[each] for each in shuffled(chosen, "shown")]


def find_answers(inputs: Inputs, ids: Collection[str]) -> dict[str, Drawn]:
    found = {}
    for run in (run for runs in inputs.runs.values() for run in runs.load()):
        test, text = subject(run)
        if (name := answer_id(test, text)) in ids:
            found[name] = Drawn(name, (text,), answer_fields(run._replace(output=clean(run.output))))
    return found


def answer_fields(run: Run) -> dict[str, Any]:
    fields = {"test": run.test, "output": run.output}
    return fields | {"messages": run.messages} if shown(run).conversation else fields


def _candidates(inputs: Inputs, by_judge: bool) -> Iterator[_Candidate]:
    snapshot = inputs.snapshot
    scorer = Scorer(snapshot, inputs.verdicts)
    for model, runs in tracked(inputs.runs.items(), f"Scoring {inputs.board}"):
        for run in runs.load():
            if by_judge and not snapshot.judged(snapshot.tests[run.test]):
                continue
            result = inputs.score(scorer, model, run)
            if result.outcome in ("no_rule", "failed") or (by_judge and not result.requests):
                continue
            seen = judged(snapshot, run, result, inputs.verdicts)
            disputed = seen and (seen.checks_right == (not seen.right) or (seen.exact and not seen.right))
            yield _Candidate(answer_id(*subject(run)), model, run.test, result.effective, bool(disputed))


def _by_risk(
    inputs: Inputs, candidates: Sequence[_Candidate], labelled: Collection[str]
) -> list[list[_Candidate]]:
    """Borderline scores, extreme ones, model families without a label, and tests with unusual results."""
    scores = defaultdict(list)
    for each in candidates:
        if each.score is not None:
            scores[each.test].append(each.score)
    means = {test: fmean(values) for test, values in scores.items()}
    family = {model: inputs.snapshot.settings.info(model).family or model for model in inputs.runs}
    reviewed = {family[each.model] for each in candidates if each.id in labelled}
    return [
        [each for each in candidates if each.score not in (0, 1)],
        [each for each in candidates if each.score == 1 and means[each.test] <= 0.5],
        [each for each in candidates if each.score == 0 and means[each.test] >= 0.5],
        [each for each in candidates if family[each.model] not in reviewed],
        [each for each in candidates if means.get(each.test) in (0, 1)],
    ]
