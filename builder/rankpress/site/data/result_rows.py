"""Results as published rows, with their reasons in the reader's language, their measures and classes."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from rankpress.model.board import Run, Settings
from rankpress.model.judging import Verdict
from rankpress.model.messages import Message
from rankpress.model.results import Step, reasons_of
from rankpress.ranking.metrics.classes import NO_CLASS, classifier
from rankpress.record.build import Build
from rankpress.record.parquet_files import Values
from rankpress.record.result_codec import quotes_rationale, steps_from
from rankpress.site.data import inputs
from rankpress.site.data.hashed_files import Row
from rankpress.site.data.inputs import Input
from rankpress.site.data.privacy import Privacy
from rankpress.site.i18n.terms import status_term, terms
from rankpress.site.i18n.wording import Wording

NONE_READ = "(no class)"
_COLUMNS = "repeat", "status", "outcome", "effective", "followed_format", "match", "extracted", "steps"
# A verdict "correct" may score 0.9, which is not to read as "Partly passed".
_STATES = {"correct": "passed", "wrong": "failed", "not_answered": "failed"}
_BY_STATES = {frozenset({"passed"}): "right", frozenset({"failed"}): "wrong"}
_RESULTS = {1: "right", 0: "wrong"}
_REMEMBERED = 50_000  # most answers share their steps with others


class Explainer:
    """Words the steps of answers that are not hidden."""

    def __init__(self, words: Wording, privacy: Privacy) -> None:
        self._words, self._privacy, self.terms = words, privacy, terms(words)
        self.fields = lru_cache(_REMEMBERED)(self._fields)
        self._plain_reason = lru_cache(_REMEMBERED)(self._reason)

    def status(self, status: str) -> str:
        return status_term(self._words, self._privacy.status(status))

    def scores(self, result: Row) -> Row:
        """What is public of every result."""
        outcome, score = result["outcome"], result["effective"]
        row = {
            "repeat": result["repeat"],
            "score": score,
            "followed_format": result["followed_format"],
            "match": result["match"],
            "result": _RESULTS.get(score, "partial") if outcome == "scored" else outcome,
        }
        if result["status"] != "ok":
            row["status"] = self.status(result["status"])
        return row

    def _fields(self, columns: tuple[Any, ...]) -> bytes:
        """The end of a row's JSON object."""
        return to_json(self.row(dict(zip(_COLUMNS, columns, strict=True))))[1:]

    def row(self, result: Row) -> Row:
        """Of a result as it is stored."""
        row = self.scores(result)
        if (extracted := result["extracted"]) is not None:
            row["extracted"] = self._privacy.text(extracted)
        row |= self._explained(result["steps"], result["effective"])
        if row["result"] == "partial" and "judged" in row:
            states = {step["state"] for step in row["steps"] if not step.get("gate")}
            row["result"] = _BY_STATES.get(frozenset(states), "partial")
        return row

    def reason(self, stored: str, score: float | None, verdicts: Sequence[Verdict]) -> str:
        """With the judge's rationale."""
        return self._reason(stored, score, verdicts) if verdicts else self._plain_reason(stored, score)

    def _reason(self, stored: str, score: float | None, verdicts: Sequence[Verdict] = ()) -> str:
        return " ".join(
            map(self._worded, reasons_of(self._privacy.steps(steps_from(stored, verdicts)), score))
        )

    def _explained(self, stored: str, score: float | None) -> Row:
        """A result's only rationale is left out. Scripts take it from the verdict, which builds share."""
        steps = self._privacy.steps(steps_from(stored))
        asked = [step for step in steps if step.check == "judge" and step.state != "not_reached"]
        quoting = [step.reason for step in asked if quotes_rationale(step)]
        shortened = quoting[0] if len(quoting) == 1 else None
        texts = {
            id(r): self._brief(r) if r is shortened else self._worded(r) for s in steps if (r := s.reason)
        }
        telling: Sequence[Message] = reasons_of(steps, score)
        if shortened:  # it comes last, since its rationale is added at the end
            telling = sorted(telling, key=lambda reason: reason is shortened)
        row: Row = {
            "reason": " ".join([texts[id(reason)] for reason in telling]),
            "steps": [self._step(step, texts.get(id(step.reason))) for step in steps],
        }
        if asked:
            row["judged"] = True
            if telling and telling[-1] is shortened:
                row["rationale"] = True
        return row

    def _brief(self, reason: Message) -> str:
        return self._worded(Message(reason.id, reason.args | {"reason": ""})).rstrip()

    def _step(self, step: Step, reason: str | None) -> Row:
        row: Row = {"check": step.check, "state": step.state, "score": step.score}
        args = step.reason.args if step.reason else {}
        if step.gate:
            row["gate"] = True
        elif step.reason and step.reason.id == "judge.verdict":
            row["state"] = _STATES.get(args["label"], step.state)
        # A judge's rationale follows in full, with its verdict.
        if reason and not (step.check == "judge" and "reason" in args):
            row["reason"] = reason
        if args.get("line", "").isdecimal():
            row["line"] = int(args["line"])
        if step.check == "answer" and "kind" in args:
            row["kind"] = self.terms["kind"].get(args["kind"])
        return row

    def _worded(self, reason: Message) -> str:
        """With the readers' words for labels and statuses."""
        args = reason.args
        if reason.id.startswith("judge."):
            labels = self.terms["label"]
            args = args | {
                name: ", ".join(labels.get(label, label) for label in args[name].split(", "))
                for name in args.keys() & {"label", "labels"}
            }
        elif reason.id == "run.failed":
            args = args | {"status": self.status(args["status"])}
        elif reason.id == "run.unfinished":
            args = args | {"reason": self.status(f"done_reason_{args['reason']}")}
        return self._privacy.text(Message(reason.id, args).worded(self._words.translate))


def result_lines(
    values: Values, explainer: Explainer, private: Collection[str], withheld: Mapping[str, str]
) -> Iterator[tuple[str, bytes]]:
    """Each with its test. `withheld` is as `Published.withheld_of` gives it."""
    labels = explainer.terms["hidden"]
    hidden = {
        test: {"hidden": "withheld", "reason": labels["withheld"], "why": why or labels["repeats"]}
        for test, why in withheld.items()
    }
    hidden |= dict.fromkeys(private, {"hidden": "private", "reason": labels["private"]})  # noqa: RUF024
    rows = zip(*(values[name] for name in _COLUMNS), strict=True)
    places = values["read_start"], values["read_end"], values["quoted"]
    for test, columns, start, end, quoted in zip(values["test"], rows, *places, strict=True):
        if test in hidden:
            fields = dict(zip(_COLUMNS, columns, strict=True))
            yield test, to_json({"test": test} | explainer.scores(fields) | hidden[test])
            continue
        # Unlike the other fields, the places are seldom the same for two answers.
        place = b"" if start is None or end is None else b'"read":[%d,%d],' % (start, end)
        if quoted:
            place += b'"quoted":%b,' % quoted.encode()
        yield test, b'{"test":%b,%b%b' % (to_json(test), place, explainer.fields(columns))


class FigureInputs(NamedTuple):
    classes: tuple[str, ...]
    tests: Input[Any] | None  # with classes
    measures: Sequence[str]
    reported: bool
    runs: Input[Sequence[Run]] | None  # with measures or reported scores


def figure_inputs(build: Build, model: str) -> FigureInputs | None:
    """None if the board adds nothing to its results."""
    settings = build.part("settings")
    tests = inputs.part(build, "tests") if settings.classes else None
    runs = inputs.runs(build, model) if settings.measures or settings.reported else None
    given = FigureInputs(settings.classes, tests, list(settings.measures), settings.reported, runs)
    return given if tests or runs else None


def values_of(run: Run, settings: Settings | FigureInputs) -> dict[str, float | None]:
    """By the name of their column in tables and downloads."""
    values = {f"measures.{name}": run.value(name) for name in settings.measures}
    return values | ({"n": run.n, "standard_error": run.standard_error} if settings.reported else {})


class RunFigures:
    """What some boards add to a result: its run's measures, and its right and its read class."""

    def __init__(self, given: FigureInputs) -> None:
        self._given, self._tests = given, given.tests.load() if given.tests else {}
        runs = given.runs.load() if given.runs else ()
        self._values = {(run.test, run.repeat): values_of(run, given) for run in runs}
        self._classify = classifier(given.classes)

    def added_to(self, lines: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
        tests, names = self._tests, (*self._given.classes, NONE_READ)
        for test, line in lines:
            row = from_json(line)
            row |= self._values.get((test, row["repeat"]), {})
            if self._given.reported and row["result"] in ("right", "partial", "wrong", "measured"):
                row["result"] = "reported"
            if self._given.classes and "hidden" not in row:
                right, read = self._classify(tests[test].expected, row.get("extracted"))
                if right != NO_CLASS and tests[test].rule:
                    row |= {"right_class": names[right], "read_class": names[read]}
            yield test, to_json(row)
