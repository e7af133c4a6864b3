"""The evidence for or against the judge and the rules: their results on the labelled answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from rankpress.model.board import Run
from rankpress.model.judging import RIGHT, Judge, JudgeSettings, Label, Verdict
from rankpress.model.messages import Message
from rankpress.model.results import Result, Step
from rankpress.model.schema import Frozen
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.graders.agreement import (
    Agreement,
    JudgeState,
    Rate,
    agreement,
    enough,
    is_trusted,
    judge_state,
    rate,
    rubric_states,
)
from rankpress.scoring.scorer import Scorer
from rankpress.scoring.verdict_lookup import agreed_labels, run_of
from rankpress.verdicts.prompt import configuration, is_judge, rubrics_of

LENGTH_BINS = 5


class Disagreement(Frozen):
    label: Label
    counted: bool  # whether it enters the judge's state
    verdict: Verdict | None = None  # a judge's
    reasons: tuple[Message, ...] = ()  # a rule's


class JudgeReport(Frozen):
    name: str
    model: str
    configuration: str  # differs as soon as the model, its settings, the prompt or a rubric does
    state: JudgeState
    weak: bool  # too few labels, or too few of one kind, to call it checked whatever it scores
    agreement: Agreement
    by_rubric: dict[str, Agreement]
    labelled_by: dict[Literal["person", "model"], int]  # of the labels in the agreement
    planted: Rate  # caught
    left_out: int  # labels from the judge's own model or a disagreement sample
    errors: int  # labelled answers without a usable verdict
    unjudged: int
    disagreements: tuple[Disagreement, ...]
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    states: dict[str, JudgeState] = {}  # of the rubrics whose state differs from `state`

    def state_on(self, rubric: str) -> JudgeState:
        return self.states.get(rubric, self.state)


class RuleReport(Frozen):
    """A rule without a judge. Only full marks count as right."""

    rule: str
    agreement: Agreement
    disagreements: tuple[Disagreement, ...]


class LengthBin(NamedTuple):
    shortest: int
    longest: int
    answers: int
    score: float


class Sample(NamedTuple):
    by: str
    kind: str
    method: str | None
    seed: int | None
    labels: int


class Calibration(Frozen):
    trusted: bool = True  # on at least one rubric
    untrusted_rubrics: tuple[str, ...] = ()  # if it is trusted on others
    unchecked_rubrics: tuple[str, ...] | None = None  # that count all the same; None: as its state says
    after_failure: bool = False  # an earlier judge failed on a rubric, and none has been checked on it since
    judges: tuple[JudgeReport, ...] = ()  # the board's own first; none if no rule needs a judge
    rules: tuple[RuleReport, ...] = ()
    samples: tuple[Sample, ...] = ()
    with_checks: Agreement | None = None  # the judge against the other checks of hybrid rules
    exact_passed: Rate | None = None  # of the answers that equal an expected text
    by_length: tuple[LengthBin, ...] = ()

    def untrusted_tests(self, snapshot: Snapshot) -> frozenset[str]:
        judged = snapshot.judged_tests
        if not self.trusted:
            return frozenset(test.id for test in judged)
        bad = set(self.untrusted_rubrics)
        return frozenset(test.id for test in judged if bad and not bad.isdisjoint(rubrics_of(snapshot, test)))

    def failures(self, earlier: Mapping[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
        """The right and wrong labels of each rubric on which the judge has failed, and not passed since."""
        failures = dict(earlier)
        for judge in self.judges[:1]:
            for rubric, found in judge.by_rubric.items():
                if judge.state_on(rubric) == "checked":
                    failures.pop(rubric, None)
                elif judge.state_on(rubric) == "failed" and found.agreed.hits < found.agreed.of:
                    failures[rubric] = max(failures.get(rubric, (0, 0)), (found.passed.of, found.caught.of))
        return dict(sorted(failures.items()))

    @property
    def unchecked(self) -> bool:
        """Whether verdicts count that have not been checked against labels."""
        if not (self.judges and self.trusted):
            return False
        if self.unchecked_rubrics is None:
            return self.judges[0].state == "unchecked"
        return bool(self.unchecked_rubrics)

    @property
    def standing(self) -> str:
        """checked, partly_trusted, unchecked or untrusted. Empty if no rule needs a judge."""
        if not self.judges:
            return ""
        if not self.trusted:
            return "untrusted"
        return "unchecked" if self.unchecked else "partly_trusted" if self.untrusted_rubrics else "checked"


class Judged(NamedTuple):
    """An answer with a usable verdict, beside what can be said about it without a judge."""

    length: int
    score: float
    right: bool
    checks_right: bool | None  # None: the rule has no other check that scores
    exact: bool


def judged(snapshot: Snapshot, run: Run, result: Result, verdicts: Mapping[str, Verdict]) -> Judged | None:
    usable = [verdicts[key] for key in result.verdicts if not verdicts[key].fault]
    if not usable:
        return None
    others = [step.score for step in _scoring_steps(snapshot, result)]
    said = run.output.strip().casefold()
    return Judged(
        len(run.output),
        fmean(verdict.score or 0 for verdict in usable),
        2 * sum(verdict.label in RIGHT for verdict in usable) > len(usable),
        all(score == 1 for score in others) if others else None,
        any(said == expected.strip().casefold() for expected in snapshot.tests[run.test].expected),
    )


def _scoring_steps(snapshot: Snapshot, result: Result) -> list[Step]:
    """Of the checks that share the score with the judge. A check that settles has no share."""
    rule = snapshot.rule_of(snapshot.tests[result.test])
    sharing = (
        {check["type"] for check in rule.definition.checks if not check.get("settles")} if rule else set()
    )
    return [step for step in result.steps if step.check in sharing - {"judge"} and not step.gate]


def labelled_results(scorer: Scorer, labels: Sequence[Label]) -> Iterator[tuple[Label, Result]]:
    for label in agreed_labels(labels).values():
        yield label, scorer.score(run_of(label))


def calibrate(snapshot: Snapshot, verdicts: Mapping[str, Verdict]) -> tuple[Calibration, set[str]]:
    """Also gives the keys of the verdicts that it rests on."""
    settings, carried, used = snapshot.settings.judge, snapshot.carried, set[str]()
    judges: tuple[JudgeReport, ...] = ()
    if settings and any(rule.judged for rule in snapshot.rules.values()):
        judges = tuple(
            _judge_report(snapshot, verdicts, settings, j, used) for j in (settings, *settings.compare)
        )
    states = {name: judges[0].state_on(name) for name in _rubrics_in_use(snapshot)} if judges else {}
    failed = {*carried.distrusted, *carried.failed_on}
    untrusted = tuple(
        name for name, state in states.items() if not is_trusted(state, not failed.isdisjoint({name, "*"}))
    )
    unchecked = tuple(
        name for name, state in states.items() if state == "unchecked" and name not in untrusted
    )
    samples = Counter((label.by, label.kind, label.sample, label.seed) for label in snapshot.labels)
    calibration = Calibration(
        trusted=len(untrusted) < len(states) if judges else not carried.distrusted,
        untrusted_rubrics=untrusted if len(untrusted) < len(states) else (),
        unchecked_rubrics=unchecked if judges and judges[0].states else None,
        after_failure=bool(carried.distrusted),
        judges=judges,
        rules=_rule_reports(snapshot),
        samples=tuple(Sample(*drawn, count) for drawn, count in sorted(samples.items(), key=repr)),
    )
    return calibration, used


def _rubrics_in_use(snapshot: Snapshot) -> list[str]:
    return sorted({name for test in snapshot.judged_tests for name in rubrics_of(snapshot, test)})


def with_runs(calibration: Calibration, answers: Sequence[Judged]) -> Calibration:
    """Add what the judge's verdicts on the board's own answers show."""
    hybrid = [(each.checks_right, each.right) for each in answers if each.checks_right is not None]
    exact = [each.right for each in answers if each.exact]
    by_length = sorted(answers, key=lambda each: each.length)
    bins = defaultdict(list)
    first_at: dict[int, int] = {}
    for position, each in enumerate(by_length):
        bins[first_at.setdefault(each.length, position) * LENGTH_BINS // len(answers)].append(each)
    return calibration.model_copy(
        update={
            "with_checks": agreement(hybrid) if hybrid else None,
            "exact_passed": rate(sum(exact), len(exact)) if exact else None,
            "by_length": tuple(
                LengthBin(part[0].length, part[-1].length, len(part), fmean(each.score for each in part))
                for part in bins.values()
            ),
        }
    )


def _judge_report(
    snapshot: Snapshot, verdicts: Mapping[str, Verdict], settings: JudgeSettings, judge: Judge, used: set[str]
) -> JudgeReport:
    scorer = Scorer(snapshot, verdicts, judge=judge)
    labels = [label for label in snapshot.labels if snapshot.judged(snapshot.tests[label.test])]
    # A sample of disagreements says nothing about the share of them, and a model agrees with itself.
    fair = agreed_labels(
        label
        for label in labels
        if label.sample != "disagreement" and not (label.kind == "model" and is_judge(judge, label.by))
    )
    apart = [label for answer, label in agreed_labels(labels).items() if answer not in fair]
    keys: set[str] = set()
    compared, disagreements, missing = [], [], Counter[bool]()
    for counted, group in ((True, list(fair.values())), (False, apart)):
        for label, result in labelled_results(scorer, group):
            keys.update(result.verdicts)
            seen = judged(snapshot, run_of(label), result, verdicts)
            if seen is None:
                missing[bool(result.verdicts)] += bool(result.requests)
            elif seen.checks_right is False and not label.correct:
                continue  # the other checks account for the label, and the judge was not asked about that
            else:
                if counted:
                    compared.append((label, seen.right))
                if seen.right != label.correct:
                    usable = (verdicts[key] for key in result.verdicts if not verdicts[key].fault)
                    verdict = max(usable, key=lambda each: (each.label in RIGHT) != label.correct)
                    disagreements.append(Disagreement(label=label, counted=counted, verdict=verdict))
    used |= keys

    by_rubric: dict[str, list[tuple[bool, bool]]] = {name: [] for name in _rubrics_in_use(snapshot)}
    for label, right in compared:
        by_rubric[rubrics_of(snapshot, snapshot.tests[label.test])[0]].append((label.correct, right))
    found = agreement((label.correct, right) for label, right in compared)
    state = judge_state(found, settings.trust)
    states = rubric_states(by_rubric, settings.trust, snapshot.carried.failed_on)
    planted = [not right for label, right in compared if label.planted]
    tokens_in = sum(verdicts[key].input_tokens or 0 for key in keys)
    tokens_out = sum(verdicts[key].output_tokens or 0 for key in keys)
    return JudgeReport(
        name=judge.title,
        model=judge.model,
        configuration=configuration(snapshot, judge),
        state=state,
        states={name: own for name, own in states.items() if own != state},
        weak=not enough(found, settings.trust),
        agreement=found,
        by_rubric={name: agreement(pairs) for name, pairs in by_rubric.items() if pairs},
        labelled_by=dict(sorted(Counter(label.kind for label, _ in compared).items())),
        planted=rate(sum(planted), len(planted)),
        left_out=len(apart),
        errors=missing[True],
        unjudged=missing[False],
        disagreements=tuple(disagreements),
        calls=len(keys),
        input_tokens=tokens_in,
        output_tokens=tokens_out,
        cost=judge.price.of(tokens_in, tokens_out) if judge.price and tokens_in else None,
    )


def _rule_reports(snapshot: Snapshot) -> tuple[RuleReport, ...]:
    tests = snapshot.tests
    labels = [
        each for each in snapshot.labels if tests[each.test].rule and not snapshot.judged(tests[each.test])
    ]
    by_rule = defaultdict(list)
    for label, result in labelled_results(Scorer(snapshot), labels):
        by_rule[tests[label.test].rule or ""].append((label, result))
    return tuple(
        RuleReport(
            rule=rule,
            agreement=agreement((label.correct, result.effective == 1) for label, result in results),
            disagreements=tuple(
                Disagreement(label=label, counted=True, reasons=result.reasons())
                for label, result in results
                if label.correct != (result.effective == 1)
            ),
        )
        for rule, results in sorted(by_rule.items())
    )
