"""One import from start to end, and what the owner is told about it."""

import json
from collections.abc import Iterator
from pathlib import Path

from rankpress.content.board_folder import name_problems
from rankpress.content.decoding.text_files import refusal
from rankpress.content.importers import importer_of
from rankpress.content.importers.entries import Logs, Options
from rankpress.content.importers.merging import Merger, Tally
from rankpress.content.importers.staging import Staging
from rankpress.model.layout import BOARDS
from rankpress.model.problems import stop_at
from rankpress.runtime.progress import tracked


def import_logs(kind: str, path: Path, board: str, options: Options, scratch: Path) -> Iterator[str]:
    """`kind` is one of FORMATS. Gives the lines of the report."""
    stop_at(name_problems(board))
    folder = BOARDS / board
    logs, staging = Logs(importer_of(kind), path, options), Staging(folder, scratch, kind)
    merger = Merger(folder, staging, logs.variants)
    merger.merge(tracked(logs.entries(), "Importing answers"))
    is_new = not (folder / "board.yml").exists()
    files = staging.commit(_new_board(board, logs) if is_new else {})
    yield f"Added {_some(merger.new_tests, 'test')} and {_some(merger.new_runs.total(), 'run')} to {board}."
    yield from (f"  {model}: {_some(count, 'run')}" for model, count in sorted(merger.new_runs.items()))
    yield from (f"Wrote {file}" for file in files)
    if files:
        yield from _scoring("recorded" if is_new and logs.score_range else merger.rule, folder, logs)
    for tally in Tally:
        if merger.tally[tally] and (tally != Tally.UNSCORED or logs.score_range):
            yield tally.value.format(f"{merger.tally[tally]:,}")
    if variants := sorted(logs.variants.renamed & merger.new_runs.keys()):
        yield (
            f"Named after their settings, since their model also ran with others: {'; '.join(variants)}."
            " To choose a name, import with --model."
        )
    yield from logs.remarks
    yield from (f"Left out: {what} ({count:,})." for what, count in logs.left_out.items())


def _new_board(name: str, logs: Logs) -> dict[str, str]:
    """With the tool's scores, the first build gives the tool's own figures."""
    title = f"title: {json.dumps(name, ensure_ascii=False)}\n"
    if logs.score_range is None:
        return {"board.yml": title}
    (least, most), (low, high), tool = logs.score_range, logs.options.scale or (0, 1), logs.importer.tool
    if least < low or most > high:
        what = f"the scores go from {least:g} to {most:g}, outside the scale of {low:g} to {high:g}."
        fix = "Give their scale, as in --scale 1 10, or take another with --score."
        raise refusal(logs.path, 0, what, fix)
    rule = (
        f"description: Each run's score is the one that {tool} gave it.\nformat: free\n"
        f"checks:\n  - type: recorded\n    source: {tool}\n    scale: [{low:g}, {high:g}]\n"
    )
    figure, *others = logs.rank_by
    rank_by = "" if others or figure == "effective" else f"rank_by: {figure}\n"
    return {"rules/recorded.yml": rule, "board.yml": f"{title}rule: recorded\n{rank_by}"}


def _scoring(rule: str | None, folder: Path, logs: Logs) -> Iterator[str]:
    if logs.score_range:
        taken = [name for name, is_taken in logs.score_names.items() if is_taken]
        others = [name for name in logs.score_names if name not in taken]
        choice = f" With --score, an import takes another: {'; '.join(others[:8])}." if others else ""
        yield f"Kept {logs.importer.tool}'s score {'; '.join(taken)}.{choice}"
    if rule == "recorded":
        yield f"The board ranks by recorded scores. For a rule of your own, edit {folder / 'board.yml'}."
    elif not rule:
        yield f"Nothing is scored without a rule. Add one to {folder / 'board.yml'}, such as rule: answer."


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
