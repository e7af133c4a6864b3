"""Steps that give tables of other layouts a row for each answer, with its model and its test."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rankpress.content.decoding.cells import prompt_id
from rankpress.content.decoding.json_text import as_text
from rankpress.content.new_board.draft import (
    USUAL_NAMES,
    Draft,
    Given,
    listed,
    matching,
    path_parts,
    question,
)
from rankpress.content.new_board.figures import (
    AVERAGES,
    FACTS,
    FIGURES,
    REFERENCES,
    direction,
    has_references,
    key_of,
    measure_of,
    name_models,
    numbers,
    rank_by,
    stated_of,
    stems,
    words,
)
from rankpress.content.new_board.prompts import PARTS
from rankpress.content.new_board.total_columns import METRIC_NAMES, TASK_NAMES, groups_in, totals_in
from rankpress.content.tables import full_suffix
from rankpress.content.tables.headers import export_problem
from rankpress.content.tables.records import KEY, VALUE
from rankpress.model.problems import ContentError, Problem

_ANSWERING = {"pred", "preds", "prediction", "response", "output", "completion", "generation"}
_STAGES = {"raw", "parsed", "expected", "extracted"}  # raw_output and parsed_output are not two models


def name_plain_values(draft: Draft) -> None:
    """{"q1": "yes"} holds references, scores or answers. Any other object of settings has that form too."""
    plain = [table for table in draft.tables if table.columns == [KEY, VALUE]]
    ids = Counter(as_text(cell) for t in draft.tables if plain for cell in set(draft.cells(t, "test")))
    others = [table for table in draft.tables if table not in plain]
    tasks = {as_text(name) for t in others for name in (*t.columns, *t.cells(t.column(*TASK_NAMES, "task")))}
    for table in plain:
        if not tasks.isdisjoint(groups_in(table)) and not any(draft.usual(t, "output") for t in others):
            continue
        if table.folder and len(draft.tables) > 1 and all(ids[name] < 2 for name in table.cells(KEY)):
            continue
        are_grades = all(isinstance(cell, bool) for cell in table.cells(VALUE))
        is_reference = REFERENCES.intersection(words(table.name))
        ours = "expected" if is_reference else "score" if are_grades else "output"
        if not is_reference and not are_grades and numbers(table.cells(VALUE)) and not has_references(draft):
            continue
        rows = (({KEY: row[KEY], ours: row.get(VALUE, "")}, source) for row, source in table.rows())
        draft.replace(table, table.with_rows(rows))


def split_model_columns(draft: Draft) -> None:
    """For a table with a row for each test or task, and a column for each model."""
    for table in list(draft.tables):
        if export := export_problem(table.place, table.columns):
            raise ContentError(export)
        if not (models := _model_columns(table, draft)):
            continue
        are_figures = all(numbers(table.cells(name)) for name in models) and not has_references(draft)
        ours = "score" if are_figures else "output"
        totals = totals_in(table, draft) if are_figures else None
        # Without its models, the column of the tasks must be known by its name.
        named = table.column("test", *USUAL_NAMES["test"].split(), "task", *TASK_NAMES, *METRIC_NAMES)
        whole = table.renamed({totals.task: "benchmark"}) if totals and not named else table
        rows = [
            ({name: row[name] for name in row if name not in models} | {"model": model, ours: cell}, source)
            for row, source in whole.rows()
            for model in models
            if (cell := row.get(model, "")) != "" or not are_figures
        ]
        draft.replace(table, table.with_rows(rows))
        draft.report.append(f"Columns read as the {ours}s of one model each: {listed(models)}.")


def _model_columns(table: Given, draft: Draft) -> list[str]:
    choices, task = draft.choices, table.column("task", "test", *TASK_NAMES)
    if choices.models:
        about = [task, "", *(draft.usual(table, ours) for ours in ("test", "prompt", "expected"))]
        return [name for name in matching(table.columns, choices.models) if name not in about]
    if any(draft.usual(table, ours) or ours in choices.columns for ours in ("model", "output", "score")):
        return []
    answers = [name for name in table.columns if len(said := words(name)) > 1 and said[-1] in _ANSWERING]
    if (
        draft.usual(table, "prompt")
        or has_references(draft)
        or not all(numbers(table.cells(name)) for name in answers)
    ):
        return answers if len(answers) > 1 and _STAGES.isdisjoint(words(" ".join(answers))) else []
    totals = totals_in(table, draft)
    if not totals or totals.model is not None:
        return []
    models = [name for name in totals.figures if not set(words(name)) <= FACTS | AVERAGES]
    if table.column(*METRIC_NAMES):  # the rows name the figures, as in OpenCompass's summary
        return [] if table.column(VALUE, "result") else models
    is_wide = len(models) > 1 and len(draft.tables) == 1 and not table.column(choices.rank_by)
    if totals.task == draft.usual(table, "test") != table.column("test") and not name_models(models):
        return []  # beside the ids of single tests, they may be several scores of one model
    return models if is_wide and not FIGURES & stems(" ".join(models)) else []


def add_ids(draft: Draft) -> None:
    """Rows without an id meet by their prompts."""
    asked = {table: _question_columns(draft, table) for table in draft.tables}
    if not any(asked[table] and not draft.usual(table, "test") for table in draft.tables):
        return
    tables = [(table, table.rows()) for table in draft.tables if asked[table]]
    # The prompt alone is enough if it can be, since `build` derives the ids of later files from that.
    with_parts = any(
        len({as_text(row.get(asked[table][0], "")) for row, _ in rows})
        < len({as_text([row.get(name, "") for name in asked[table]]) for row, _ in rows})
        for table, rows in tables
    )

    def derived(table: Given, row: dict[str, Any]) -> str:
        cells = [row.get(name, "") for name in asked[table]]
        return prompt_id(cells if with_parts else cells[0]) if any(cells) else ""

    known = {
        derived(table, row): row[column]
        for table, rows in tables
        if (column := draft.usual(table, "test"))
        for row, _ in rows
        if column in row
    }
    for table, rows in tables:
        if not draft.usual(table, "test"):
            about = [draft.usual(table, "model"), draft.usual(table, "repeat"), table.column("date")]
            seen: Counter[str] = Counter()
            for row, _ in rows:
                row["test"] = known.get(name := derived(table, row), name)
                seen[run := as_text([name, *(row.get(column or "\0") for column in about)])] += 1
                row |= {"repeat": str(seen[run])} if seen[run] > 1 and not about[1] else {}
            draft.replace(table, table.with_rows(rows))
            if again := seen.total() - len(seen):
                draft.report.append(
                    f"Rows of {table.name} that answer a prompt again, as repeats: {again:,}."
                )
    draft.report.append("Rows without an id got one from their prompt.")


def _question_columns(draft: Draft, table: Given) -> list[str]:
    parts = (table.column(*names) for names in PARTS.values())
    return list(dict.fromkeys(filter(None, (draft.usual(table, "prompt"), *parts))))


def join_marks(draft: Draft) -> None:
    """Files with the same answers and other marks, such as strict and loose, are one model's measures."""
    same, count = defaultdict(list), len(draft.tables)
    for table in () if draft.choices.paths else draft.tables:
        if outputs := draft.cells(table, "output"):
            same[tuple(outputs), tuple(draft.cells(table, "model"))].append(table)
    for first, *others in same.values():
        differing = [
            name
            for name in first.columns
            if set(numbers(first.cells(name)) or [2]) <= {0, 1} or name == draft.usual(first, "score")
            if any(first.cells(name) != other.cells(name) for other in others)
        ]
        if len(differing) == 1:
            _join([first, *others], differing[0], draft)
    measures, chosen = draft.settings.get("measures", {}), key_of(draft.choices.rank_by or "")
    if len(draft.tables) < count:
        if chosen not in measures:
            readings = {f"To rank by {name}": f"--rank-by {name}" for name in measures}
            readings["If each file is a model's"] = f"--paths '{{model}}{full_suffix(draft.tables[-1].path)}'"
            raise question(draft.tables[0].place, "the same answers have several scores.", readings)
        rank_by(draft, chosen, measures[chosen], direction(chosen) or "higher", draft.tables[0].place)


def _join(tables: Sequence[Given], column: str, draft: Draft) -> None:
    names = [re.findall(r"[^\W_]+", "/".join(parts)) for parts in path_parts(tables)]
    common = set(names[0]).intersection(*names)
    keys = [key_of(" ".join(word for word in name if word not in common) or column) for name in names]
    rows, output = tables[0].rows(), draft.usual(tables[0], "output") or ""
    for key, table in zip(keys, tables, strict=True):
        marks = table.rows()
        if [row.get(output) for row, _ in marks] != [row.get(output) for row, _ in rows]:
            what = f"this file begins with the answers of {tables[0].path}, but goes on with others."
            raise ContentError(Problem(table.place, what, "Give both the same answers in the same order."))
        for (row, _), (own, _) in zip(rows, marks, strict=True):
            row.pop(column, None)
            row |= {key: own[column]} if column in own else {}
        stated = stated_of(draft, key, ranks=True)
        draft.settings.setdefault("measures", {})[key] = measure_of(key, table.cells(column), stated)
        draft.tables.remove(table)
    stem = "_".join(word for word in names[0] if word in common) or tables[0].path.resolve().parent.name
    draft.tables.append(tables[0].with_rows(rows, stem + full_suffix(tables[0].path)))
    columns = {ours: theirs for ours, theirs in draft.choices.columns.items() if ours != "score"}
    draft.choices = replace(draft.choices, columns=columns)
    draft.report.append(f"Files with the same answers gave {column} as the measures {listed(keys)}.")
