"""The calls that quote a test or an answer. What is private or withheld shows its result alone."""

from typing import Any

from markupsafe import Markup

from rankpress.model.board import Run, Test, TestRange
from rankpress.model.conversations import transcript
from rankpress.model.messages import clip
from rankpress.model.problems import suggest
from rankpress.model.results import Result
from rankpress.record.packs import VERDICT_PACKS
from rankpress.record.result_codec import by_run, quotes_rationale, read_results, steps_json
from rankpress.scoring.cleaning import clean
from rankpress.site.context import BuildPage
from rankpress.site.data.verdict_rows import verdict_row
from rankpress.site.notes.scanning import CallError

_QUOTED_CHARS = 1_500


def quoted_answer(page: BuildPage, model: str, test: str, repeat: int | None) -> Markup:
    shown, answers = _test(page, test), {row["repeat"]: row for row in _answers(page, model, test)}
    if not answers:
        raise CallError(f"{model} has no run on {test} in build {page.build.number}.", "Name another.")
    if repeat is not None and repeat not in answers:
        raise CallError(f"there is no repeat {repeat} of this answer.", suggest("", map(str, answers)))
    answer = answers[min(answers) if repeat is None else repeat]
    return page.site.macro("note_quotes.html", "quoted_answer")(page, shown, answer, len(answers))


def quoted_test(page: BuildPage, test: str, models: list[str]) -> Markup:
    shown = _test(page, test)
    answers = {model: _answers(page, model, test) for model in models}
    return page.site.macro("note_quotes.html", "quoted_test")(page, shown, answers)


def _test(page: BuildPage, name: str) -> Test:
    if page.build.is_suite:
        raise CallError("a suite has no tests of its own.", 'Pin a board under also, and add board="NAME".')
    if name not in (tests := page.build.part("tests")):
        raise CallError(
            f"build {page.build.number} of {page.board.name} has no test {name}.", suggest(name, tests)
        )
    test = page.board.privacy.of(page.build).test(name)
    return test._replace(prompt=clip(test.prompt or test.description, _QUOTED_CHARS))


def _answers(page: BuildPage, model: str, test: str) -> list[dict[str, Any]]:
    build, only = page.build, TestRange(test, f"{test}\0")

    def read() -> list[dict[str, Any]]:
        verdicts = by_run(VERDICT_PACKS.load(*build.verdict_packs(model), only))
        runs = {run.repeat: run for run in build.runs(model).load(only)}
        published = page.published
        hidden, rows = published.hidden(test, model), []
        for result in read_results(build.results_paths(model), verdicts, only):
            said = (published.redact(each, model) for each in verdicts.get((test, result.repeat), ()))
            row = _answer(page, published.redact(runs[result.repeat], model), published.redact(result, model))
            judged = [] if hidden else [verdict_row(page, each, None) for each in said]
            rows.append(row | {"model": model, "hidden": hidden, "verdicts": judged})
        return rows

    key = ["quote", page.board.name, build.manifest.model_dump_json(), model, test]
    return page.cached(key, read) if model in build.manifest.models else []


def _answer(page: BuildPage, run: Run, result: Result) -> dict[str, Any]:
    """The judge's words are left out of the reason, since they follow it in full."""
    explainer = page.board.data.explainer
    steps = [
        step._replace(reason=step.reason._replace(args=step.reason.args | {"reason": ""}))
        if step.reason and quotes_rationale(step)
        else step
        for step in result.steps
    ]
    return explainer.scores(result._asdict()) | {
        "output": clip(clean(run.output) or run.output or transcript(run.messages), _QUOTED_CHARS),
        "reason": explainer.reason(steps_json(steps), result.effective, ()).rstrip(": "),
    }
