"""The calls that quote a test or an answer. What is private or withheld shows its result alone."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from rankpress.model.board import Run, Test, TestRange, is_address
from rankpress.model.conversations import transcript
from rankpress.model.judging import Verdict
from rankpress.model.measures import EFFECTIVE
from rankpress.model.messages import clip
from rankpress.model.problems import suggest
from rankpress.model.results import Result
from rankpress.record.packs import VERDICT_PACKS
from rankpress.record.result_codec import by_run, read_results, steps_json
from rankpress.scoring.cleaning import clean
from rankpress.site.context import BuildPage
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.inputs import Input
from rankpress.site.notes.scanning import CallError

_QUOTED_CHARS = 1_500


def quoted_answer(page: BuildPage, model: str, test: str, repeat: int | None) -> Markup:
    shown, answers = _test(page, test), {row["repeat"]: row for row in _answers(page, model, test)}
    if not answers:
        raise CallError(f"{model} has no run on {test} in build {page.build.number}.", "Name another.")
    if repeat is not None and repeat not in answers:
        raise CallError(f"there is no repeat {repeat} of this answer.", suggest("", map(str, answers)))
    answer = answers[min(answers) if repeat is None else repeat]
    return page.part("note_quotes.html", "quoted_answer", test=shown, answer=answer, repeats=len(answers))


def quoted_test(page: BuildPage, test: str, models: list[str]) -> Markup:
    shown, answers = _test(page, test), {model: _answers(page, model, test) for model in models}
    return page.part("note_quotes.html", "quoted_test", test=shown, answers=answers)


def _test(page: BuildPage, name: str) -> Test:
    """With the addresses of its pictures. One that lies elsewhere is never fetched."""
    if page.build.is_suite:
        raise CallError("a suite has no tests of its own.", 'Pin a board under also, and add board="NAME".')
    if name not in (tests := page.build.part("tests")):
        what = f"build {page.build.number} of {page.board.name} has no test {name}."
        raise CallError(what, suggest(name, tests))
    test, data = page.published.test(name), page.board.data
    files = (data.picture(page.build.store.path, each) for each in test.images if not is_address(each))
    pictures = tuple(page.data_url(file) for file in files if file)
    return test._replace(prompt=clip(test.prompt or test.description, _QUOTED_CHARS), images=pictures)


def _answers(page: BuildPage, model: str, test: str) -> list[dict[str, Any]]:
    if model not in page.build.manifest.models:
        return []
    return page.board.data.cached(_read, page.as_input, model, test)


def _read(data: DataFolder, given: Input[BuildPage], model: str, test: str) -> list[dict[str, Any]]:
    page, only = given.load(), TestRange(test, f"{test}\0")
    verdicts = by_run(VERDICT_PACKS.load(*page.build.verdict_packs(model), only))
    runs = {run.repeat: run for run in page.build.runs(model).load(only)}
    return [
        _answer(page, model, runs[result.repeat], result, verdicts.get((test, result.repeat), ()))
        for result in read_results(page.build.results_paths(model), verdicts, only)
    ]


def _answer(
    page: BuildPage, model: str, run: Run, result: Result, verdicts: Sequence[Verdict]
) -> dict[str, Any]:
    """With the result and the figures that the answer's own page shows."""
    published, settings = page.published, page.build.part("settings")
    run, result = published.redact(run, model), published.redact(result, model)
    row = page.board.data.explainer.row(result._asdict() | {"steps": steps_json(result.steps)})
    figures = [(page.figure_of(name), run.value(name)) for name in settings.measures]
    if row["score"] is not None and (settings.reported or row["score"] not in (0, 1)):
        figures.insert(0, (page.figure_of(EFFECTIVE), row["score"]))
    if settings.reported and row["result"] != "failed":
        row |= {"result": "reported", "reason": ""}
    said = (published.redact(verdict, model).reason for verdict in verdicts)
    return row | {
        "model": model,
        "hidden": published.hidden(run.test, model),
        "output": clip(clean(run.output) or run.output or transcript(run.messages), _QUOTED_CHARS),
        "reason": row["reason"].rstrip(": "),
        "rationales": [text for text in said if text and text not in row["reason"]],
        "figures": [(figure.title, figure.amount(value)) for figure, value in figures if value is not None],
    }
