"""A rule made ready to run: extraction, then its checks with their gates and weights."""

from collections.abc import Sequence
from math import fsum
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic_core import to_json

from rankpress.model.board import Run, Test
from rankpress.model.judging import Request
from rankpress.model.messages import Message, because, clip
from rankpress.model.problems import ContentError, KeyPath
from rankpress.model.results import OUTCOMES, Match, Outcome, Quoted, Result, Span, Step
from rankpress.model.rules import Rule
from rankpress.scoring.checks import check_class
from rankpress.scoring.checks.base import (
    Answer,
    AskJudge,
    Check,
    Checker,
    Context,
    Finding,
    RuleError,
    Stage,
)
from rankpress.scoring.cleaning import clean, recorded_span, technical_status
from rankpress.scoring.extraction import extractor
from rankpress.scoring.limits import MAX_ANSWER_CHARS, PastLimitError

CRASHED = "run.check_crashed"
_REMEMBERED, _REMEMBERED_CHARS = 50_000, 80


def running_order(checks: Sequence[Check]) -> list[int]:
    """Positions by stage. A check that settles waits for the gates above it, so that it cannot skip one."""

    def stage(position: int) -> Stage:
        above = checks[:position] if checks[position].settles else ()
        return max([checks[position].stage, *(check.stage for check in above if check.gate)])

    return sorted(range(len(checks)), key=stage)


def combined(ran: Sequence[tuple[Check, Step]]) -> float:
    """The score of the checks that ran, each with its step."""
    weighted: list[tuple[float, float]] = []
    unsettled: list[float] = []
    for check, step in ran:
        score = float(step.score or 0)
        if check.settles and score == 1:
            return 1.0
        if step.gate:
            if score < 1:
                return 0.0
        elif check.settles:
            unsettled.append(score)
        else:
            weighted.append((check.weight, score))
    if not weighted:
        return max(unsettled, default=1.0)
    if len(weighted) == 1:
        return weighted[0][1]
    return fsum(weight * score for weight, score in weighted) / fsum(weight for weight, _ in weighted)


def part_score(checks: Sequence[Check], steps: Sequence[Step], *, judged: bool) -> float | None:
    """What the judge's checks alone, or all the others alone, gave a result.

    None while a verdict is missing, and for the judge's part if the judge was not asked. A failed run, or
    one with nothing to extract, has 0 from the other checks.
    """
    of_checks = [step for step in steps if step.check not in ("status", "extract")]
    ran = [
        (checks[position], step)
        for position, step in zip(running_order(checks), of_checks, strict=False)
        if step.state != "not_reached" and (step.check == "judge") == judged
    ]
    if not ran:
        return None if judged else 0.0
    return None if any(step.state == "open" for _, step in ran) else combined(ran)


class BrokenRuleError(Exception):
    """A RuleError with the rule's name and the path to the fault in its definition."""

    def __init__(self, rule: str, path: KeyPath, what: str, fix: str) -> None:
        super().__init__(rule, path, what, fix)
        self.rule, self.path, self.what, self.fix = rule, path, what, fix


def checks_of(rule: Rule, classes: tuple[str, ...] = ()) -> tuple[Check, ...]:
    """`classes` are the board's."""
    checks = (check_class(options["type"]).model_validate(options) for options in rule.definition.checks)
    return tuple(check.with_classes(classes) if classes else check for check in checks)


class CompiledRule:
    def __init__(self, rule: Rule, language: str, ask_judge: AskJudge, classes: tuple[str, ...] = ()) -> None:
        self.name = rule.name
        self._free = rule.definition.format == "free"
        # Lives as long as the rule does. Without files there is nothing to read there.
        self._copy = TemporaryDirectory(prefix="rankpress-rule-") if rule.files else None
        folder = Path(self._copy.name).resolve() if self._copy else Path("no files")
        for name, data in rule.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        self.checks = checks_of(rule, classes)
        self._reads_text_only = all(check.reads_text_only for check in self.checks)
        self._remembered: dict[object, tuple[Test, Result]] = {}
        context = Context(folder, language, self.checks, ask_judge)
        path: KeyPath = ("extract",)
        try:
            self._extract = extractor(rule.definition.extracts) if rule.definition.extracts else None
            self._in_order: list[tuple[int, Check, Checker]] = []  # each with its place in the definition
            for position in running_order(self.checks):
                path, check = ("checks", position), self.checks[position]
                self._in_order.append((position, check, check.prepare(context)))
        except RuleError as error:
            raise self._broken(path, error) from None

    def score(self, run: Run, test: Test) -> Result:
        text = clean(run.output)
        status = technical_status(run, text)
        if status != "ok":
            for check in self.checks:
                status = check.status_of(run, status)
        if status != "ok":
            step = Step("status", "failed", 0.0, True, _failure(status))
            return Result(run.test, run.repeat, status, "failed", effective=0.0, steps=(step,))
        if len(text) > MAX_ANSWER_CHARS:
            step = Step("status", "failed", 0, True, because("limit.answer_length", limit=MAX_ANSWER_CHARS))
            return self._checked(Answer(text, text, run), test, [], [step])
        try:
            found = self._extract(text, test.prompt) if self._extract else None
        except Exception as error:
            found = _crashed("extract", error)
        if found and found.score < 1:
            return self._checked(Answer("", text, run), test, [found], [_step("extract", True, found)])
        part, json_number = (found.extracted or "", found.json_number) if found else (text, False)
        # Most models give the same few final answers to a test.
        key = test.id, run.repeat, part, json_number, found and found.bare
        is_kept = self._reads_text_only and len(part) <= _REMEMBERED_CHARS
        if is_kept and (known := self._remembered.get(key)) and known[0] is test:
            _, result = known
        else:
            findings = [found._replace(span=None)] if found else []
            result = self._checked(Answer(part, text, run, test.prompt, json_number), test, findings, [])
            if is_kept:
                if len(self._remembered) >= _REMEMBERED:
                    self._remembered.clear()
                self._remembered[key] = test, result
        return _placed(result, found.span if found else (0, len(text)), part, text, run.output)

    def _checked(self, answer: Answer, test: Test, findings: list[Finding], steps: list[Step]) -> Result:
        """`findings` and `steps` are those of the extraction. A step there has ended the rule."""
        ran: list[tuple[Check, Step]] = []
        ended = bool(steps)
        for position, check, checker in self._in_order:
            if ended:
                steps.append(Step(check.type, "not_reached", None, check.gate, None))
                continue
            try:
                found = checker(answer, test)
                gate = check.gate or (found.final and not check.settles)
            except PastLimitError as error:
                found, gate = Finding(0, error.reason), True
            except RuleError as error:
                raise self._broken(("checks", position), error) from None
            except Exception as error:
                found, gate = _crashed(check.type, error), True
            steps.append(step := _step(check.type, gate, found))
            ran.append((check, step))
            if check.settles and found.score == 1:
                # What earlier checks missed no longer counts.
                findings = [each._replace(score=1, outcome="scored") for each in findings]
                ended = True
            elif gate and found.score < 1:
                ended = True
            elif check.settles and not found.score:
                found = found._replace(score=1, match=None)  # no part of the match level
            findings.append(found)
        score = combined(ran) if ran else 0.0
        return self._result(test, answer.run.repeat, score, findings, tuple(steps))

    def _result(
        self, test: Test, repeat: int, score: float, findings: Sequence[Finding], steps: tuple[Step, ...]
    ) -> Result:
        outcome: Outcome = "scored"
        bare = extracted = span = None
        quoted: tuple[Quoted, ...] = ()
        requests: tuple[Request, ...] = ()
        verdicts: tuple[str, ...] = ()
        for found in findings:
            if found.bare is not None:
                bare = found.bare and bare is not False
            if found.extracted is not None:
                extracted, span = found.extracted, found.span
            if found.requests or found.outcome != "scored":
                outcome = min(outcome, found.outcome, key=OUTCOMES.index)
                requests += found.requests
                verdicts += found.verdicts
                quoted += found.quoted
        known = score if outcome == "scored" else None
        refused = outcome == "judge_error" and any(found.refused for found in findings)
        return Result(
            test.id,
            repeat,
            "ok",
            outcome,
            known,
            0.0 if refused else known,
            None if self._free else bare,
            _match(findings, bare) if known else None,
            extracted and clip(extracted),
            steps,
            requests,
            verdicts,
            to_json(quoted).decode() if quoted else None,
            *(span or ()),
        )

    def _broken(self, path: KeyPath, error: RuleError) -> BrokenRuleError:
        return BrokenRuleError(self.name, (*path, error.option or "type"), error.what, error.fix)


def _placed(result: Result, where: Span | None, part: str, text: str, output: str) -> Result:
    """Takes the result's place from the `part` that the checks saw, which stands at `where` in the cleaned
    `text`, to the recorded output."""
    start, end = result.read_start, result.read_end
    if where is None:
        return result._replace(read_start=None, read_end=None)
    if start is not None and end is not None and where[1] - where[0] == len(part):
        where = where[0] + start, where[0] + end
    elif part is text:  # nothing narrowed the answer
        return result
    if len(text) < len(output):
        where = recorded_span(output, where)
    return tuple.__new__(Result, result[:-2] + where)  # `_replace` would add a tenth to the time of scoring


def _crashed(check: str, error: Exception) -> Finding:
    """A fault of rankpress is not the model's, and one answer must not stop a build."""
    if isinstance(error, MemoryError | OSError | ImportError | ContentError):  # of this machine or its files
        raise error
    return Finding(0, because(CRASHED, check=check, error=type(error).__name__), outcome="unscored")


def _failure(status: str) -> Message:
    if status == "empty_output":
        return because("run.empty")
    if status.startswith("done_reason_"):
        return because("run.unfinished", reason=status.removeprefix("done_reason_"))
    return because("run.failed", status=status)


def _step(check: str, gate: bool, found: Finding) -> Step:
    if found.outcome != "scored":
        return Step(check, "open", None, gate, found.reason)
    if found.score == 1:
        return Step(check, "passed", 1.0, gate, found.reason)
    return Step(check, "partial" if found.score and not gate else "failed", found.score, gate, found.reason)


def _match(findings: Sequence[Finding], bare: bool | None) -> Match | None:
    """The weakest level of any check, for an answer that scored."""
    level: Match | None = None
    for found in findings:
        if found.score < 1 and found.match != "contained":
            return "partial"
        if found.match and level != "contained":
            level = found.match
    return "contained" if bare is False else level
