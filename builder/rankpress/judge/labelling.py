"""Taking reference labels in: one by one, through a spreadsheet, or from somebody else's file."""

import csv
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from rankpress.content.decoding.cells import tidy
from rankpress.content.decoding.text_files import read_text, refusal
from rankpress.content.labels import LABEL_SPELLINGS, label_shape
from rankpress.content.tables import Row, read_file
from rankpress.evaluation.evaluator import Inputs
from rankpress.judge.sampling import answer_fields, find_answers
from rankpress.model.board import Test
from rankpress.model.digests import digest
from rankpress.model.judging import Label
from rankpress.model.layout import BOARDS
from rankpress.model.messages import clip
from rankpress.model.problems import Problem, Source, collecting, stop_at, suggest
from rankpress.model.schema import validate
from rankpress.scoring.cleaning import clean
from rankpress.scoring.verdict_lookup import run_of, shown, subject

_CELL_CHARS = 32_000  # a spreadsheet's limit


def save_rows(folder: Path, name: str, rows: Sequence[Mapping[str, Any]]) -> Path:
    """Writes the whole file anew, so that it is never there in part."""
    path = folder / f"{name}.jsonl"
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name(f".{path.name}")
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    partial.write_text("".join(lines), encoding="utf-8", newline="\n")
    return partial.replace(path)


def save_imported(folder: Path, rows: Sequence[Mapping[str, Any]]) -> str:
    """Returns the sentence that says where they are."""
    return f" They are in {save_rows(folder, f'imported-{digest(rows)[:8]}', rows)}." if rows else ""


def write_sheet(
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[str]], about: Mapping[str, object]
) -> None:
    """The id in the first column leads back to the answer, whatever becomes of the text."""
    with path.open("x", encoding="utf-8-sig", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow([*columns, *about])
        for cells in rows:
            sheet.writerow([_inert(str(cell)) for cell in (*cells, *about.values())])


def task_of(test: Test) -> tuple[str, str]:
    """The prompt and the reference, for whoever reviews an answer."""
    parts = {"Expected": test.expected, "Hint": test.hints, "Must": test.must, "Must not": test.must_not}
    lines = [f"{heading}: {text}" for heading, texts in parts.items() for text in texts]
    lines += (f"{name}: {value}" for name, value in test.values.items())
    return test.prompt or test.description, "\n".join(lines)


def _inert(cell: str) -> str:
    """As a cell that no spreadsheet takes for a formula."""
    text = clip(cell, _CELL_CHARS)
    return f"'{text}" if cell.lstrip().startswith(("=", "+", "-", "@")) else text


class RunTexts:
    """Finds the answer that an imported row is about, where it names a model and not a text."""

    def __init__(self, inputs: Inputs, model: str | None) -> None:
        self._inputs, self._model = inputs, model
        self._of = cache(self._answers)

    def completed(self, row: dict[str, Any], source: Source) -> dict[str, Any]:
        """The row without its model, and with its output and, for a conversation, its messages."""
        test, model = str(row.get("test", "")), str(row.pop("model", None) or self._model or "")
        if test not in self._inputs.snapshot.tests:
            what = f"there is no test {test}." if test else "the row names no test."
            raise refusal(*source.at("test"), what, "Use the id of one of the board's tests.")
        if not isinstance(output := row.get("output") or "", str):
            raise refusal(*source.at("output"), "output must be a string.", "Put it in quotes.")
        if row.get("messages"):
            return row | {"output": output}
        if output:
            return row | self._conversation(test, output, model, source)
        if model not in self._inputs.runs:
            what = f"there is no model {model}." if model else "this does not say which answer it is about."
            fix = suggest(model, self._inputs.runs) if model else "Add output or model, or use --model."
            raise refusal(*source.at(), what, fix)
        if len(answers := self._of(model).get(test, {})) != 1:
            what = f"{model} has {len(answers)} different answers to test {test}."
            raise refusal(*source.at(), what, "Give the answer's text under output.")
        return row | next(iter(answers.values()))

    def _conversation(self, test: str, output: str, model: str, source: Source) -> dict[str, Any]:
        """The messages of the run that ends with this text, if it is a conversation."""
        models = [model] if model in self._inputs.runs else self._inputs.runs
        same = {
            text: fields
            for name in models
            for text, fields in self._of(name).get(test, {}).items()
            if clean(fields["output"]) == clean(output)
        }
        if len(same) > 1:
            what = f"{len(same)} different conversations on test {test} end with this text."
            fix = "Add the column model, or label them with: rankpress review --sheet"
            raise refusal(*source.at("output"), what, fix)
        messages = next(iter(same.values()), {}).get("messages")
        return {"messages": messages} if messages else {}

    def _answers(self, model: str) -> dict[str, dict[str, dict[str, Any]]]:
        answers: dict[str, dict[str, dict[str, Any]]] = {}
        for run in self._inputs.runs[model].load():
            answers.setdefault(run.test, {})[shown(run).text] = answer_fields(run)
        return answers


def import_labels(inputs: Inputs, path: Path, model: str | None, by: str | None, kind: str | None) -> str:
    problems: list[Problem] = []
    shape = label_shape(inputs.snapshot.settings)
    columns = *shape.known, "model", "answer_id"
    shape = replace(shape, known=columns, required=("correct",), may_lack=lambda *_: True)
    rows = list(_plain_map(path, inputs.snapshot.tests)) or list(read_file(path, shape, problems))
    filled = [(tidy(row, LABEL_SPELLINGS), source) for row, source in rows if row.get("correct", "") != ""]
    if rows and not filled:
        what = "no row says whether its answer is correct."
        problems.append(Problem(rows[0][1].at(), what, "Write yes or no in a column called correct."))
    folder, known = BOARDS / inputs.board / "labels", set(inputs.snapshot.labels)
    votes = set(map(_vote, known))
    ids = {str(row["answer_id"]) for row, _ in filled if "answer_id" in row}
    drawn, texts = find_answers(inputs, ids) if ids else {}, RunTexts(inputs, model)
    labels = []
    for row, source in filled:
        row = {"by": by, "kind": kind} | row
        if not (row["by"] and row["kind"]):
            fix = "Add the columns by and kind, or use --by NAME with --kind person or --kind model."
            raise refusal(*source.at(), "this does not say who gave the label.", fix)
        with collecting(problems):
            if not (name := str(row.pop("answer_id", ""))):
                row = texts.completed(row, source)
            elif name in drawn:
                row.pop("model", None)
                row |= drawn[name].fields
            else:
                what = f"no run holds the answer {name} any more."
                raise refusal(*source.at(), what, "Remove the row, or restore the run.")
            labels.append(label := validate(Label, row, source))
            opposite = label.model_copy(update={"correct": not label.correct})
            if _vote(opposite) in votes and _vote(label) not in votes:
                what = f"{label.by} has already given this answer the opposite label."
                fix = f"Change that label in {folder}, since two would cancel out."
                raise refusal(*source.at(), what, fix)
    stop_at(problems)
    count = len(set(map(_vote, labels)) - votes)
    # A new note on a known label is saved too. Reading joins the two.
    unknown = (label for label in dict.fromkeys(labels) if label not in known)
    new = [label.written() for label in unknown if label.note or _vote(label) not in votes]
    counts = f"Labels: {count} new, {len(labels) - count} known, {len(rows) - len(filled)} left blank."
    return counts + save_imported(folder, new)


def _vote(label: Label) -> tuple[object, ...]:
    """A new note or seed does not make it another label."""
    return *subject(run_of(label)), label.by, label.kind, label.correct


def _plain_map(path: Path, tests: Collection[str]) -> Iterator[Row]:
    """{"test id": true, ...}, in which a key that starts with _ and holds text is a comment."""
    if path.suffix.lower() != ".json":
        return
    with suppress(ValueError, RecursionError):  # the reader of tables words what is wrong with it
        text = read_text(path)
        pairs = json.loads(text, object_pairs_hook=tuple, parse_int=str)
        keys = Counter(key for key, _ in pairs) if isinstance(pairs, tuple) else Counter()
        if "correct" in keys or not any(key in tests for key in keys):
            return
        for test, correct in pairs:
            source = Source(str(path), text.count("\n", 0, max(text.rfind(f'"{test}"'), 0)) + 1)
            if test in tests or not (test.startswith("_") and isinstance(correct, str)):
                if keys[test] > 1:
                    raise refusal(*source.at(), f"{test} is given twice.", "Keep one of them.")
                yield {"test": test, "correct": "" if correct is None else correct}, source
