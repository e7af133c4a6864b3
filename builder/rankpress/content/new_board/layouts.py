"""Steps that give other layouts a row for each answer, with its model and its test, or refuse them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from rankpress.content.decoding.cells import prompt_id
from rankpress.content.decoding.json_text import as_text
from rankpress.content.decoding.text_files import format_suffix
from rankpress.content.new_board.draft import Draft, Given, matching, path_parts, question
from rankpress.content.new_board.measures import declare, rank_by
from rankpress.content.new_board.prompts import PARTS
from rankpress.content.new_board.total_columns import groups_in, totals_in
from rankpress.content.new_board.vocabulary import (
    AVERAGES,
    FACTS,
    FIGURES,
    LAST_NAMES,
    METRIC_NAMES,
    REFERENCES,
    TASK_NAMES,
    USUAL_NAMES,
    direction,
    is_fact,
    key_of,
    more_is_better,
    name_models,
    stems,
    words,
)
from rankpress.content.run_fields import NOTHING
from rankpress.content.tables import full_suffix
from rankpress.content.tables.headers import export_problem
from rankpress.content.tables.records import KEY, VALUE
from rankpress.model.problems import ContentError, Source, collecting

_ANSWERING = {"pred", "preds", "prediction", "response", "output", "completion", "generation"}
_STAGES = {"raw", "parsed", "expected", "extracted"}  # raw_output and parsed_output are not two models


def spread_frames(draft: Draft) -> None:
    """JSON as pandas and Gradio write a table: as a header and lists of cells, or column by column."""
    for table in (table for table in draft.tables if format_suffix(table.path) == ".json"):
        if table.columns == [KEY, VALUE]:
            frame = {row[KEY]: row.get(VALUE) for row in table.sample}
            names, rows = frame.get("columns") or frame.get("headers"), frame.get("data")
        else:
            names, rows = table.columns, len(table.sample) == 1 and _transposed(table.sample[0].values())
        if not (isinstance(names, list) and isinstance(rows, list) and rows):
            continue
        if all(isinstance(row, list) and len(row) == len(names) for row in rows):
            source = Source(str(table.path), 0)
            table.rewrite((dict(zip(map(as_text, names), row, strict=True)), source) for row in rows)


def _transposed(columns: Iterable[Any]) -> list[list[Any]]:
    """Empty unless each is a list, or an object keyed by position, and all have the same positions."""
    by_position = [dict(enumerate(each)) if isinstance(each, list) else each for each in columns]
    keys = {tuple(each) if isinstance(each, dict) else () for each in by_position}
    if len(keys) != 1 or not all(str(key).isdigit() for key in min(keys)):
        return []
    return [[each[position] for each in by_position] for position in min(keys)]


def name_sheets(draft: Draft) -> None:
    """A workbook in which the same rows recur has a sheet for each model, or else for each task."""
    for table in draft.tables:
        if not table.has_sheets or table.usual("repeat") or table.column("date"):
            continue
        about = [*filter(None, map(table.usual, ("model", "test", "prompt")))] or table.columns[:1]
        with collecting([]):  # a faulty cell is reported later, if its column is read
            rows = table.rows()
            keys = {(str([*map(row.get, about)]), at.file) for row, at in rows if about[0] in row}
            if len(dict(keys)) < len(keys):
                ours = "model" if table.usual("output") and not table.usual("model") else "sheet"
                names = {file: file.rpartition("[")[2][:-1] for _, file in keys}
                table.rewrite((row | {ours: names[at.file]}, at) for row, at in rows if at.file in names)
                draft.note(f"The names of the sheets are the column {ours}: {{}}.", sorted(names.values()))


def refuse_other_kinds(draft: Draft) -> None:
    """promptfoo's CSV, and a table whose rows and columns name the same models."""
    for table in draft.tables:
        if export := export_problem(table.place, table.columns):
            raise ContentError(export)
        models, choices = _in_rows_and_columns(table), draft.choices
        if models and not choices.tasks and table.column(choices.rank_by) in (None, *models):
            fix = (
                "Give its votes, or a row for each pair with model_a, model_b, wins_a and wins_b. "
                "If it has a column with each model's own figure, add: --rank-by COLUMN"
            )
            raise table.error("this is a matrix of models against each other, such as one of win rates.", fix)


def _in_rows_and_columns(table: Given) -> set[str | None]:
    """The columns of numbers that are named after rows, if most rows have one."""
    for names in table.columns[:3] if len(table.sample) <= len(table.columns) else ():
        both = set(map(table.column, table.texts(names))) - {None, names}
        if len(both) > max(1, len(table.sample) / 2) and any(map(table.numbers, both)):
            return both
    return set()


def refuse_empty_scores(draft: Draft) -> None:
    """No other column of numbers takes their place unasked. Answers with references need no scores."""
    choices = draft.choices
    is_told = choices.rank_by or choices.tasks or "score" in choices.columns
    if is_told or choices.rule not in (None, "recorded") or draft.has_references:
        return
    columns = {t: t.usual("score") or t.column(*LAST_NAMES["score"], "rating") for t in draft.tables}
    found = {table: column for table, column in columns.items() if column and table.sample}
    if not found or any(text.strip().lower() not in NOTHING for t in found for text in t.texts(found[t])):
        return
    table, column = next(iter(found.items()))
    taken = [table.usual(ours) for ours in USUAL_NAMES if ours != "score"]
    others = (name for name in table.columns if name not in taken and not is_fact(name))
    fixes = [f'To rank by {name}, add: --column "score={name}"' for name in others if table.numbers(name)]
    if fixes or not table.usual("output"):
        fix = "\n  ".join(("Fill it in, or export the table again.", *fixes[:6]))
        raise table.error(f"the column {column} is empty.", fix)


def name_plain_values(draft: Draft) -> None:
    """{"q1": "yes"} holds references, scores or answers. Any other object of settings has that form too."""
    plain = [table for table in draft.tables if table.columns == [KEY, VALUE]]
    ids = Counter(name for table in draft.tables if plain for name in {*table.texts(table.usual("test"))})
    others = [table for table in draft.tables if table not in plain]
    tasks = {name for t in others for name in (*t.columns, *t.texts(t.column(*TASK_NAMES, "task")))}
    for table in plain:
        if not tasks.isdisjoint(groups_in(table)) and not any(t.usual("output") for t in others):
            continue
        if table.folder and len(draft.tables) > 1 and all(ids[name] < 2 for name in table.cells(KEY)):
            continue
        if REFERENCES.intersection(words(table.name)):
            ours = "expected"
        elif all(isinstance(cell, bool) for cell in table.cells(VALUE)):
            ours = "score"
        elif draft.has_references or not table.numbers(VALUE):
            ours = "output"
        else:
            continue
        table.rewrite(({KEY: row[KEY], ours: row.get(VALUE, "")}, source) for row, source in table.rows())


def split_model_columns(draft: Draft) -> None:
    """For a table with a row for each test or task, and a column for each model."""
    for table in draft.tables:
        if not (models := _model_columns(table, draft)):
            continue
        are_figures = all(map(table.numbers, models)) and not draft.has_references
        ours = "score" if are_figures else "output"
        draft.has_nameless_scores |= are_figures
        # Without its models, the column of the tasks must be known by its name.
        named = table.column("test", *USUAL_NAMES["test"], "task", *TASK_NAMES, *METRIC_NAMES)
        if are_figures and not named and (totals := totals_in(table, draft.tables)):
            table.rename({totals.task: "benchmark"})
        table.rewrite(
            ({name: row[name] for name in row if name not in models} | {"model": model, ours: cell}, source)
            for row, source in table.rows()
            for model in models
            if (cell := row.get(model, "")) != "" or not are_figures
        )
        draft.note(f"Columns read as the {ours}s of one model each: {{}}.", models)


def _model_columns(table: Given, draft: Draft) -> list[str]:
    choices, task = draft.choices, table.column("task", "test", *TASK_NAMES)
    if choices.models:
        about = [task, "", table.column("answer"), *map(table.usual, ("test", "prompt", "expected"))]
        return [name for name in matching(table.columns, choices.models) if name not in about]
    if any(table.usual(ours) or ours in choices.columns for ours in ("model", "output", "score")):
        return []
    answers = [name for name in table.columns if len(said := words(name)) > 1 and said[-1] in _ANSWERING]
    if table.usual("prompt") or draft.has_references or not all(map(table.numbers, answers)):
        return answers if len(answers) > 1 and _STAGES.isdisjoint(words(" ".join(answers))) else []
    totals = totals_in(table, draft.tables)
    if not totals or totals.model is not None:
        return []
    models = [name for name in totals.figures if not set(words(name)) <= FACTS | AVERAGES]
    if table.column(*METRIC_NAMES):  # the rows name the figures, as in OpenCompass's summary
        return [] if table.column(VALUE, "result") else models
    is_wide = len(models) > 1 and len(draft.tables) == 1 and not table.column(choices.rank_by)
    if totals.task == table.usual("test") != table.column("test") and not name_models(models):
        return []  # beside the ids of single tests, they may be several scores of one model
    return models if is_wide and not FIGURES & stems(" ".join(models)) else []


def add_ids(draft: Draft) -> None:
    """Rows without an id meet by their prompts."""
    asked = {table: _question_columns(table) for table in draft.tables}
    if not any(asked[table] and not table.usual("test") for table in draft.tables):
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
        if (column := table.usual("test"))
        for row, _ in rows
        if column in row
    }
    for table, rows in tables:
        if not table.usual("test"):
            about = [table.usual("model"), table.usual("repeat"), table.column("date")]
            seen: Counter[str] = Counter()
            for row, _ in rows:
                row["test"] = known.get(name := derived(table, row), name)
                seen[run := as_text([name, *(row.get(column or "\0") for column in about)])] += 1
                row |= {"repeat": str(seen[run])} if seen[run] > 1 and not about[1] else {}
            table.rewrite(rows)
            if again := seen.total() - len(seen):
                draft.report += [f"Rows of {table.name} that answer a prompt again, as repeats: {again:,}."]
    draft.report.append("Rows without an id got one from their prompt.")


def _question_columns(table: Given) -> list[str]:
    parts = (table.column(*names) for names in PARTS.values())
    return list(dict.fromkeys(filter(None, (table.usual("prompt"), *parts))))


def join_marks(draft: Draft) -> None:
    """Files with the same answers and other marks, such as strict and loose, are one model's measures."""
    same = defaultdict(list)
    for table in () if draft.choices.paths else draft.tables:
        if outputs := table.texts(table.usual("output")):
            same[tuple(outputs), tuple(table.texts(table.usual("model")))].append(table)
    column = None
    for first, *others in same.values():
        differing = [
            name
            for name in first.columns
            if any(first.cells(name) != other.cells(name) for other in others)
            if set(first.numbers(name) or [2]) <= {0, 1} or name == first.usual("score")
        ]
        if len(differing) == 1:
            column, is_score = differing[0], differing[0] == first.usual("score")
            _join([first, *others], column, draft)
    if column is None:
        return
    if (chosen := key_of(draft.choices.rank_by or "")) not in draft.settings["measures"]:
        readings = {f"To rank by {name}": f"--rank-by {name}" for name in draft.settings["measures"]}
        readings["If each file is a model's"] = f"--paths '{{model}}{full_suffix(draft.tables[-1].path)}'"
        raise question(draft.tables[0].place, "the same answers have several scores.", readings)
    is_merit = is_score or more_is_better([column]) or more_is_better([chosen])
    shown = direction(chosen) or direction(column) or ("higher" if is_merit else None)
    rank_by(draft, chosen, shown, draft.tables[0])


def _join(tables: Sequence[Given], column: str, draft: Draft) -> None:
    names = [re.findall(r"[^\W_]+", "/".join(parts)) for parts in path_parts(tables)]
    common = set(names[0]).intersection(*names)
    keys = [key_of(" ".join(word for word in name if word not in common) or column) for name in names]
    rows, output = tables[0].rows(), tables[0].usual("output") or ""
    for key, table in zip(keys, tables, strict=True):
        marks = table.rows()
        if [row.get(output) for row, _ in marks] != [row.get(output) for row, _ in rows]:
            what = f"this file begins with the answers of {tables[0].path}, but goes on with others."
            raise table.error(what, "Give both the same answers in the same order.")
        for (row, _), (own, _) in zip(rows, marks, strict=True):
            row.pop(column, None)
            row |= {key: own[column]} if column in own else {}
        declare(draft, key, key, table.cells(column), ranks=True)
        draft.tables.remove(table)
    stem = "_".join(word for word in names[0] if word in common) or tables[0].path.resolve().parent.name
    draft.tables.append(replace(tables[0], records=rows, name=stem + full_suffix(tables[0].path)))
    draft.choices.columns.pop("score", None)
    draft.note(f"Files with the same answers gave {column} as the measures {{}}.", keys)
