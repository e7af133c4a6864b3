"""One import from start to end, and what the owner is told about it."""

import json
from collections.abc import Iterator
from pathlib import Path

from rankpress.content.board_folder import name_problems
from rankpress.content.decoding.text_files import refusal
from rankpress.content.importers import importer_of
from rankpress.content.importers.entries import Findings, Options, read_logs
from rankpress.content.importers.logs import Importer
from rankpress.content.importers.merging import Merged, merge
from rankpress.content.importers.staging import Staging
from rankpress.model.layout import BOARDS
from rankpress.model.problems import stop_at
from rankpress.runtime.progress import tracked


def import_logs(kind: str, path: Path, board: str, options: Options, scratch: Path) -> list[str]:
    """`kind` is one of FORMATS. Returns the lines of the report."""
    stop_at(name_problems(board))
    folder = BOARDS / board
    importer, findings, staging = importer_of(kind), Findings(), Staging(folder, scratch, kind)
    is_new = not (folder / "board.yml").exists()
    entries = tracked(read_logs(importer, path, options, findings), "Importing answers")
    merged = merge(entries, folder, staging, findings.variants)
    if is_new:
        _check_scale(path, options, findings)
    files = staging.commit(_new_board(board, importer, options, findings))
    lines = [f"Added {_some(merged.tests, 'test')} and {_some(merged.runs.total(), 'run')} to {board}."]
    lines += [f"  {model}: {_some(count, 'run')}" for model, count in sorted(merged.runs.items())]
    lines += [f"Wrote {file}" for file in files]
    if files:
        rule = "recorded" if is_new and findings.score_range else merged.rule
        lines += _scoring(rule, folder, importer, findings)
    lines += _remarks(merged, findings)
    return lines + [f"Left out: {what} ({count:,})." for what, count in findings.left_out.items()]


def _check_scale(path: Path, options: Options, findings: Findings) -> None:
    low, high = options.scale or (0, 1)
    least, most = findings.score_range or (low, high)
    if least < low or most > high:
        what = f"the scores go from {least:g} to {most:g}, outside the scale of {low:g} to {high:g}."
        raise refusal(path, 0, what, "Give their scale, as in --scale 1 10, or take another with --score.")


def _new_board(name: str, importer: Importer, options: Options, findings: Findings) -> dict[str, str]:
    """With the tool's scores, the first build gives the tool's own figures."""
    title = f"title: {json.dumps(name, ensure_ascii=False)}\n"
    if findings.score_range is None:
        return {"board.yml": title}
    low, high = options.scale or (0, 1)
    rule = (
        f"description: Each run's score is the one that {importer.tool} gave it.\nformat: free\n"
        f"checks:\n  - type: recorded\n    source: {importer.tool}\n    scale: [{low:g}, {high:g}]\n"
    )
    figures = findings.rank_by - {"effective"}
    rank_by = f"rank_by: {figures.pop()}\n" if figures and len(findings.rank_by) == 1 else ""
    return {"rules/recorded.yml": rule, "board.yml": f"{title}rule: recorded\n{rank_by}"}


def _scoring(rule: str | None, folder: Path, importer: Importer, findings: Findings) -> Iterator[str]:
    if findings.score_range:
        taken = [name for name, is_taken in findings.score_names.items() if is_taken]
        others = [name for name in findings.score_names if name not in taken]
        choice = f" With --score, an import takes another: {'; '.join(others[:8])}." if others else ""
        yield f"Kept {importer.tool}'s score {'; '.join(taken)}.{choice}"
    if rule == "recorded":
        yield f"The board ranks by recorded scores. For a rule of your own, edit {folder / 'board.yml'}."
    elif not rule:
        yield f"Nothing is scored without a rule. Add one to {folder / 'board.yml'}, such as rule: answer."


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _remarks(merged: Merged, findings: Findings) -> Iterator[str]:
    remarks = [
        (merged.known, "Runs that are not new: {}."),
        (
            merged.rescored,
            "Of those, runs whose score on the board is not the log's: {}. To take the log's, delete their"
            " files and import again.",
        ),
        (
            merged.failed,
            "Runs that ended in an error: {}. They score 0 here, even where a tool omits them.",
        ),
        (merged.retries, "Retries, which replace a failed run: {}."),
        (
            merged.unscored if findings.score_range else 0,
            "Answers that the tool did not score, as when its scorer crashed: {}. Under the rule recorded"
            " they stay out of the score and lower the coverage. Other rules score them as usual.",
        ),
        (
            merged.relettered,
            "Runs with the options in another order than the test: {}. Their output has the test's letters,"
            " and their messages the reply as it was.",
        ),
        (
            merged.other_dates,
            "Runs on a test that their model also ran at another time: {}. The newest count.",
        ),
        (
            merged.superseded,
            "Runs that do not count, being undated or older than one that the board has: {}. If they are"
            " the newer, delete the new files and import with a later --date.",
        ),
        (
            merged.further_repeats,
            "Runs that became further repeats, since no date tells them from earlier ones: {}. If that is"
            " wrong, delete the new files and import with --date (newer answers) or --task (other tests).",
        ),
        (merged.set_apart, "Tests whose id stood for another question, and that got an id with ~: {}."),
        (
            len(merged.own_expected),
            "Your tests that expect something other than the log does, and are kept: {}.",
        ),
        (merged.own_runs, "Left out: runs with the model, test, repeat and date of one of yours ({})."),
    ]
    yield from (remark.format(f"{count:,}") for count, remark in remarks if count)
    if variants := sorted(findings.variants.renamed & merged.runs.keys()):
        yield (
            f"Named after their settings, since their model also ran with others: {'; '.join(variants)}."
            " To choose a name, import with --model."
        )
    yield from findings.remarks
