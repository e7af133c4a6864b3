"""The step that makes tests, runs and a rule from tables of answers or of their scores."""

import csv
import gzip
from collections.abc import Collection, Sequence
from io import StringIO
from math import ceil, floor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rankpress.content.decoding.text_files import format_suffix
from rankpress.content.new_board.draft import Draft, Given, as_jsonl, as_yaml, question
from rankpress.content.new_board.prompts import PARTS
from rankpress.content.new_board.references import classes_of, default_rule, has_prose, spell_lists
from rankpress.content.new_board.sources import Sources, find_sources
from rankpress.content.new_board.splitting import Gathered, gather_tests, tests_file
from rankpress.content.run_fields import COLUMNS
from rankpress.content.runs import read_runs
from rankpress.content.runs.rows import COPIED, model_of_file, runs_shape
from rankpress.content.runs.scores import Scale, ScoreNeeds
from rankpress.content.tables import Table
from rankpress.content.tables.headers import UNREAD
from rankpress.content.tests import NO_RULE
from rankpress.model.board import Settings
from rankpress.model.problems import Problem, Source, collecting, stop_at
from rankpress.model.schema import validate
from rankpress.runtime.cache import Cache

_WITHOUT_REFERENCE = (NO_RULE, "recorded", "judge")
# Under a corpus score, each answer gets the score that is closest to it.
_CHRF_RULE = """\
description: How many character sequences the answer shares with the closest reference (sentence chrF).
format: free
checks:
  - {type: overlap, metric: chrf}
examples:
  - {output: The train is late., expected: The train is late., score: 1}
  - {output: The train is here., expected: The train is late., score: 0.63}
  - {output: Why?, expected: Yes., score: 0}
"""
_JSON_RULE = """\
description: The answer's JSON has the same keys and values as the reference, in any order of keys.
checks:
  - {type: json, values: {expected: $}}
examples:
  - {output: '{"b": 2, "a": 1}', expected: '{"a": 1, "b": 2}', score: 1}
  - {output: '{"a": 1, "b": 3}', expected: '{"a": 1, "b": 2}', score: 0}
  - {output: '{"a": 1,', expected: '{"a": 1, "b": 2}', score: 0}
"""
_OWN_RULES = {"chrf": _CHRF_RULE, "json": _JSON_RULE}


def add_answers(draft: Draft) -> None:
    """The board keeps the names of the runs' columns, so that the next table can be put beside these."""
    if not draft.tables and draft.files:
        return
    choices, settings, sources = draft.choices, draft.settings, find_sources(draft)
    gathered = gather_tests(sources, settings)
    tests = list(gathered.tests.values())
    if given := choices.rule or settings.get("rule") or (choices.scale and "recorded"):
        rule, reason = given, ""
    elif settings.get("rank_by") in settings.get("measures", ()):
        rule, reason = NO_RULE, ""
    else:
        rule, reason = default_rule(gathered)
    is_told = any(name.startswith("expected_") for name in (*sources.columns, *gathered.columns))
    spell_lists(gathered, rule, None if is_told else sources.columns.get("expected", "expected"))
    if rule not in _WITHOUT_REFERENCE:
        _set_aside_unscorable(tests, sources.answers[0])
    if rule == "recorded" and not choices.scale:
        _ask_for_scale(gathered.scores, sources.columns.get("score", "score"))
    _add_settings(draft, rule, sources, gathered)
    layout = validate(Settings, settings, Source("--set", 0))
    for table in sources.answers:
        if table.name in gathered.rewritten and format_suffix(table.path) in (".yml", ".yaml"):
            table.rewrite(table.rows())  # its other keys are dropped, typos or not
    _check_runs(sources.answers, layout, tests, choices.scale or (0, 1))
    draft.files |= tests_file(tests) | _runs_files(sources.answers, gathered.rewritten, layout)
    if own_rule := _OWN_RULES.get(settings["rule"]):
        draft.files[f"rules/{settings['rule']}.yml"] = own_rule.encode()
    if choices.scale:
        recorded = {"format": "free", "checks": [{"type": "recorded", "scale": list(choices.scale)}]}
        draft.files["rules/recorded.yml"] = as_yaml(recorded).encode()
    _report(draft, sources, gathered, reason)


def _set_aside_unscorable(tests: list[dict[str, Any]], table: Given) -> None:
    unscorable = [test for test in tests if not any(map(test.get, ("expected", "expected_all", "rule")))]
    if len(unscorable) == len(tests):
        fix = (
            "Name its column, as in: --column expected=reference. For scores that were computed elsewhere, "
            "name theirs: --column score=passed. To score later, add: --rule none"
        )
        raise table.error("no test has an expected answer.", fix)
    for test in unscorable:
        test["rule"] = NO_RULE


def _ask_for_scale(scores: dict[float, Source], column: str) -> None:
    low, high = min(scores, default=0), max(scores, default=1)
    if low < 0 or high > 1:
        top = next((usual for usual in (1, 2, 3, 4, 5, 10, 100) if high <= usual), ceil(high))
        bottoms = (1, 0) if low >= 1 and top <= 10 else (min(0, floor(low)),)
        readings = {f"If their scale is {each} to {top}": f"--scale {each} {top}" for each in bottoms}
        readings |= {"For another": "--scale LOW HIGH", "If they have no bounds": f'--rank-by "{column}"'}
        what = f"the scores run from {low:g} to {high:g}, which is outside the default scale of 0 to 1."
        raise question(scores[low if low < 0 else high].at("score"), what, readings)


def _add_settings(draft: Draft, rule: str, sources: Sources, gathered: Gathered) -> None:
    choices, settings = draft.choices, draft.settings
    metrics, rank_by = list(choices.metrics), choices.rank_by
    if rule == "overlap" and not (metrics or rank_by) and has_prose(gathered):
        metrics, rank_by = ["chrf", "bleu"], "chrf"  # a mean of sentence scores can reverse a corpus ranking
    if rule == "overlap" and not choices.rule and (rank_by or settings.get("rank_by")) in ("chrf", "bleu"):
        rule = "chrf"
    if rank_by not in (None, "effective", settings.get("rank_by"), *metrics):
        metrics.append(str(rank_by))
    known = (*COLUMNS, *COPIED, *settings.get("measures", ()))
    of_runs = {ours: theirs for ours, theirs in sources.columns.items() if ours in known}
    for ours in COPIED:  # a name has one meaning in a file of runs
        if list(of_runs.values()).count(of_runs.get(ours, "")) > 1 and of_runs[ours] != UNREAD:
            del of_runs[ours]
    columns = settings.get("columns", {})
    found = {
        "rule": rule,
        "metrics": metrics,
        "rank_by": rank_by,
        "model_from_file": sources.model_from_file,
        "columns": of_runs and columns | {"runs": of_runs | columns.get("runs", {})},
    }
    settings |= {key: value for key, value in found.items() if value}
    is_closed = rule in ("answer", "choice") and "classes" not in settings
    if is_closed and (classes := classes_of(list(gathered.tests.values()))):
        metrics = [*settings.get("metrics", ()), "macro-f1"]
        settings |= {"classes": classes, "metrics": list(dict.fromkeys(metrics))}
        draft.note("Each answer is read as one of the classes {}.", classes)


def _check_runs(tables: list[Given], settings: Settings, tests: list[dict[str, Any]], scale: Scale) -> None:
    """Now, so that the new site builds."""
    rules = {test["id"]: test.get("rule") or settings.rule for test in tests}
    needs = ScoreNeeds(
        {name: scale for name, rule in rules.items() if rule == "recorded"},
        frozenset(name for name, rule in rules.items() if rule in ("recorded", NO_RULE)),
    )
    problems: list[Problem] = []
    with TemporaryDirectory(prefix="rankpress-") as scratch:
        runs = read_runs(tables, settings, rules, needs, problems, scratch=Path(scratch), cache=Cache())
        for spool in runs.values():
            with collecting(problems):
                spool.load()
    stop_at(problems)


def _report(draft: Draft, sources: Sources, gathered: Gathered, reason: str) -> None:
    lines, settings, rule = draft.report, draft.settings, draft.settings["rule"]
    lines += [f"Read the column {theirs} as {ours}." for ours, theirs in sources.guessed.items()]
    columns = gathered.columns
    draft.note("Columns read into the prompt: {}.", (name for name in columns if columns[name] in PARTS))
    unread = (name for name in columns if not columns[name])
    draft.note("Columns not read: {}. To read one, name it with --column OURS=YOURS.", unread)
    lines += [f"Left out {table.path}: it was not taken for tests or answers." for table in sources.left_out]
    if sources.model_from_file:
        lines.append("Runs that name no model belong to the model that their file is named after.")
    if gathered.rewritten and any(column in COPIED for _, column in gathered.sources):
        lines.append("Prompts and references are in tests/, and runs/ has only the answers.")
    is_measured, because = rule == NO_RULE and "measures" in settings, reason and f", because {reason}"
    lines.append(f"Tests: {len(gathered.tests):,}." + ("" if is_measured else f" Rule: {rule}{because}."))
    if "rank_by" in settings:
        lines.append(f"It ranks by {settings['rank_by']}.")
    if reason:
        also = ", and remove rank_by" if "rank_by" in settings else ""
        lines.append(f"For another rule, give init --rule NAME. Or change rule in board.yml{also}.")
    if rule == "judge":
        lines.append("Before you build, name a judge in board.yml, as in: judge: {model: NAME}")
    if gathered.has_scores and rule != "recorded" and not is_measured:
        lines.append("To rank by the scores in your files instead, set rule: recorded in board.yml.")


def _runs_files(answers: Sequence[Table], rewritten: Collection[str], settings: Settings) -> dict[str, bytes]:
    """Those in `rewritten` lose their references, since editing a copy would do nothing."""
    copied = (table for table in answers if table.name not in rewritten and table.records is None)
    files = {table.name: table.path.read_bytes() for table in copied}
    for table in [table for table in answers if table.name not in files]:
        suffix, data = _only_runs(table, settings)
        stem = model_of_file(Path(table.name))
        while stem + suffix in files:
            stem = f"runs-{stem}"
        files[stem + suffix] = data
    return {f"runs/{name}": data for name, data in files.items()}


def _only_runs(table: Table, settings: Settings) -> tuple[str, bytes]:
    shape, path = runs_shape(settings), Path(table.name)
    read = [row for row, _ in table.read(shape, [])]
    rows = [{shape.written(name): cell for name, cell in row.items() if name not in COPIED} for row in read]
    has_objects = any(isinstance(cell, dict | list) for row in read for cell in row.values())
    if format_suffix(path) in (".csv", ".tsv", ".txt") and not has_objects:
        names = list(dict.fromkeys(name for row in rows for name in row))
        writer = csv.DictWriter(text := StringIO(), names, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        suffix, data = ".csv", text.getvalue().encode()
    else:
        suffix, data = ".jsonl", as_jsonl(rows)
    if path.suffix.lower() in (".gz", ".parquet"):  # unpacked, it may be too large for GitHub
        return f"{suffix}.gz", gzip.compress(data, compresslevel=6, mtime=0)
    return suffix, data
