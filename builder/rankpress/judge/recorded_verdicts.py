"""Verdicts that were recorded elsewhere, stored as if their judge had been asked from here."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

from rankpress.content.decoding.cells import keyword, name_text, tidy
from rankpress.content.decoding.text_files import refusal
from rankpress.content.tables import Shape, read_file
from rankpress.content.verdict_files import VerdictLog
from rankpress.evaluation.evaluator import Inputs
from rankpress.evaluation.freezing import prompt_of_board
from rankpress.judge.labelling import RunTexts
from rankpress.model.board import Run
from rankpress.model.judging import BUILT_IN, Judge, Request, Verdict, usual_score
from rankpress.model.layout import BOARDS
from rankpress.model.messages import because
from rankpress.model.problems import Place, Problem, Source, collecting, stop_at, suggest
from rankpress.model.schema import Frozen, Text, Texts, validate
from rankpress.scoring.scorer import Scorer
from rankpress.scoring.verdict_lookup import shown
from rankpress.verdicts.prompt import grading_request, pair_rubric
from rankpress.verdicts.replies import blank_verdict, graded

_YES, _NO = ("yes", "true", "1"), ("no", "false", "0", "incorrect")


class _Recorded(Frozen):
    test: Text
    output: Text
    judge: Text
    messages: str | None = None
    label: Text = ""  # blank: the score gives it; without a score, the judge gave none
    score: float | None = None
    reason: Text = ""
    found: Texts = ()
    missing: Texts = ()
    repeat: Annotated[int, Field(ge=1)] = 1  # of a critical test's verdicts


_SHAPE = Shape(
    (*_Recorded.model_fields, "model"),
    ("test", "label"),
    lists=("found", "missing"),
    stand_ins={"label": ("score",)},
    synonyms={"score": ("scores", "rating"), "reason": ("rationale", "explanation")},
)


def import_verdicts(
    inputs: Inputs, path: Path, model: str | None, judge: str | None, scale: tuple[float, float] | None
) -> tuple[str, list[Problem]]:
    """The report and its notes. `scale` is the lowest and highest score that the file's judge could give."""
    problems, notes = list[Problem](), list[Problem]()
    # A board that has no judge yet has no prompt in its snapshot.
    prompt = prompt_of_board(BOARDS / inputs.board, inputs.snapshot.settings.judge, inputs.verdicts)
    snapshot = replace(inputs.snapshot, prompts={**inputs.snapshot.prompts, BUILT_IN: prompt.frozen})
    inputs = replace(inputs, snapshot=snapshot)
    texts, scorers = RunTexts(inputs, model), dict[str, Scorer]()
    new: dict[str, Verdict] = {}
    rows = gated = 0
    for row, source in read_file(path, _SHAPE, problems):
        if not (row.get("judge") or judge):
            fix = "Add the column judge, or use --judge NAME."
            raise refusal(*source.at(), "this does not say which judge gave the verdict.", fix)
        with collecting(problems):
            row = {"judge": judge} | tidy(row, {"test": name_text, "judge": name_text, "label": keyword})
            row = texts.completed(row, source)
            if isinstance(row.get("score"), str):
                row["score"] = row["score"].replace(",", ".")  # a score has no thousands
            recorded = _rescaled(validate(_Recorded, row, source), scale, source)
            if recorded.judge not in scorers:
                scorers[recorded.judge] = Scorer(snapshot, judge=_settings_of(inputs, recorded.judge))
            rows += 1
            if (request := _request(inputs, scorers[recorded.judge], recorded)) is None:
                gated += 1
                continue
            verdict = _verdict(request, recorded, source)
            known = new.get(request.key) or inputs.verdicts.get(request.key)
            if known is None or (known.fault and not verdict.fault):
                new[request.key] = verdict
            elif not verdict.fault and (known.label, known.score) != (verdict.label, verdict.score):
                what = f"this answer already has the verdict {known.label} ({known.score:g}), which stays."
                fix = "To replace it, first delete its line under verdicts/."
                notes.append(Problem(source.at(), what, fix))
    stop_at(problems)
    settings = snapshot.settings.judge
    judges = (settings, *settings.compare) if settings else ()
    for name in sorted(scorers.keys() - {name for each in judges for name in (each.name, each.model)}):
        what = f"the verdicts of {name} do not count yet, since it is not the board's judge."
        notes.append(Problem(Place(str(path)), what, f"Write judge: {{model: {name}}} in board.yml."))
    VerdictLog(BOARDS / inputs.board / "verdicts").add(*new.values())
    unusable = sum(bool(verdict.fault) for verdict in new.values())
    counts = f"{len(new)} new ({unusable} of them unusable), {rows - gated - len(new)} known"
    left_out = f"{gated} left out since the judge would not be asked about that answer"
    return f"Verdicts: {counts}, {left_out}.", notes


def _rescaled(recorded: _Recorded, scale: tuple[float, float] | None, source: Source) -> _Recorded:
    """With its score between 0 and 1. Beside a label, a score out of range is an anomaly and no error."""
    if recorded.score is None or (recorded.label and not scale):
        return recorded
    low, high = scale or (0, 1)
    if not low <= recorded.score <= high:
        what = f"the score {recorded.score:g} is not between {low:g} and {high:g}."
        fix = "Leave it blank if the judge gave none." if scale else "Name its scale, as in: --scale 1 10"
        raise refusal(*source.at("score"), what, fix)
    return recorded.model_copy(update={"score": round((recorded.score - low) / (high - low), 12)})


def _settings_of(inputs: Inputs, name: str) -> Judge:
    """A judge that the board does not name yet gets the present settings, and counts once it is named."""
    if (settings := inputs.snapshot.settings.judge) is None:
        return Judge(model=name)
    named = (judge for judge in (settings, *settings.compare) if name in (judge.name, judge.model))
    return next(named, None) or settings.model_copy(update={"model": name})


def _request(inputs: Inputs, scorer: Scorer, recorded: _Recorded) -> Request | None:
    snapshot, test = inputs.snapshot, inputs.snapshot.tests[recorded.test]
    run = Run(test.id, output=recorded.output, messages=recorded.messages)
    if snapshot.judged(test):
        requests = inputs.score(scorer, recorded.judge, run).requests
        # Where the judge is asked once, a repeat can only be that of the run.
        turn = recorded.repeat if len(requests) > 1 else 1
        return requests[turn - 1] if turn <= len(requests) else None
    # As the ready-made rule would ask, for a board that has yet to switch to it.
    judge, rubric = _settings_of(inputs, recorded.judge), pair_rubric(snapshot, test)
    turn = recorded.repeat if test.critical else 1
    return grading_request(snapshot, judge, test, rubric, shown(run), turn)


def _verdict(request: Request, recorded: _Recorded, source: Source) -> Verdict:
    label = recorded.label.replace(" ", "_")
    label = "correct" if label in _YES else "wrong" if label in _NO else label
    if not label and recorded.score is not None:
        label = _label_of(recorded.score, request, source)
    blank = blank_verdict(request, recorded.judge)._replace(imported=True)
    if label in ("", "judge_error"):
        return blank._replace(error=because("verdict.blank"), raw=recorded.reason)
    if label not in request.scale:
        fix = suggest(label, request.scale) + " Leave it blank where the judge gave none."
        raise refusal(*source.at("label"), f"{label} is none of the rubric's labels.", fix)
    fields = recorded.model_dump(mode="json") | {"label": label}
    if recorded.score is None:
        fields["score"] = usual_score(label, request.scale)
    return graded(request, blank, fields)


def _label_of(score: float, request: Request, source: Source) -> str:
    """The best label whose range holds the score."""
    for label, (low, high) in request.scale.items():
        if low <= score <= high:
            return label
    what = f"the rubric of test {request.test} has no label for a score of {score:.0%}."
    raise refusal(*source.at("score"), what, "Use a rubric that is not binary and has no gaps in its ranges.")
