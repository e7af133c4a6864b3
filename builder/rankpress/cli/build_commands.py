"""`build`, `check`, `verify`, `serve` and `note`: making and checking the site."""

import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TYPE_CHECKING, Annotated, NoReturn

from typer import Argument, BadParameter, Option

from rankpress.cli.output import NOTE, echo, one_line, percent, print_problems, table, tell
from rankpress.cli.show_commands import AsMarkdown, Board
from rankpress.model.layout import SITE
from rankpress.model.problems import ContentError, Place, Problem, stop_at

if TYPE_CHECKING:
    from rankpress.model.results import Result
    from rankpress.pipeline.preview import Preview

_LOOK_EVERY_S = 0.1


def build(
    no_cache: Annotated[
        bool, Option("--no-cache", help="Score and render everything again. The result is the same.")
    ] = False,
    reuse_numbers: Annotated[
        bool, Option("--reuse-numbers", help="Allow the numbers of deleted builds that were never published.")
    ] = False,
) -> None:
    """Score every board, record a new build where something differs, and render site/."""
    from rankpress.pipeline.up_to_date import publish_if_changed

    waiting = "Waiting for another build of this site to finish."
    report = publish_if_changed(lambda: tell(waiting), not no_cache, reuse_numbers)
    print_problems(report.notes, NOTE)
    print_problems(report.warnings, "warning: ")
    for board in report.boards:
        echo(str(board))
    echo(f"The site is in {SITE}/. To look at it, run: rankpress serve")


def check(
    board: Annotated[str | None, Argument(help="Report on this board only.", show_default=False)] = None,
    rule: Annotated[
        str | None, Option(help="Try this rule on its examples and on the board's answers.")
    ] = None,
    on: Annotated[
        list[str] | None, Option(help="With --rule: a test or category to try it on. Can be repeated.")
    ] = None,
    limit: Annotated[int, Option(min=0, help="With --rule: how many answers to list; 0 for all.")] = 200,
    markdown: AsMarkdown = False,
    public: Annotated[
        bool, Option("--public", help="The repository is public: fail if it holds private tests.")
    ] = False,
) -> None:
    """Report every problem, then what a build would change. Records and renders nothing."""
    from rankpress.content.board_folder import chosen_boards

    names = chosen_boards(board) if board is not None or rule else []
    if on and rule is None:
        raise BadParameter("--on goes with --rule.")
    with TemporaryDirectory(prefix="rankpress-") as scratch:
        if rule is None:
            _check_site(Path(scratch), board, markdown, public)
        elif len(names) == 1:
            _check_rule(Path(scratch), names[0], rule, on or [], limit)
        else:
            raise BadParameter("name the board that the rule belongs to.")


def _check_site(scratch: Path, board: str | None, markdown: bool, public: bool) -> None:
    from rankpress.cli.draft_report import draft_text
    from rankpress.cli.reports import landings_text
    from rankpress.pipeline.publishing import check_content, missing_verdicts, model_notes

    drafts, warnings = check_content(scratch, public)
    print_problems(warnings, "warning: ")
    print_problems(model_notes(drafts), NOTE)
    if board is None and (landed := landings_text(drafts, markdown)):
        echo(landed)
    for draft in (draft for draft in drafts if board in (None, draft.board)):
        print_problems([*draft.notes, *draft.news, *missing_verdicts([draft])], NOTE)
        echo(draft_text(draft, markdown))


def _check_rule(scratch: Path, board: str, rule: str, on: list[str], limit: int) -> None:
    from rankpress.evaluation.rule_trial import try_rule

    trial = try_rule(board, rule, on, limit, scratch)
    examples = [
        (
            each.position + 1,
            "ok" if each.passed else "FAILS",
            percent(each.example.score),
            *_scored(each.example.output or "", each.result),
        )
        for each in trial.examples
    ]
    echo(table(("Example>", "", "Wanted>", "Score>", "Output", "Reason"), examples) + "\n")
    answers = [
        (run.test, model, *_scored(result.extracted or run.output, result))
        for model, run, result in trial.answers
    ]
    if answers:
        echo(table(("Test", "Model", "Score>", "Answer", "Reason"), answers) + "\n")
        echo(f"Answers: {', '.join(f'{count} {kind}' for kind, count in sorted(trial.counts.items()))}.")
    elif not trial.problems:
        echo("No answer is scored by this rule. Try it on some with: --on TEST_OR_CATEGORY")
    if 0 < len(answers) < trial.counts.total():
        echo(f"The first {limit} are listed. For all of them, add: --limit 0")
    print_problems(trial.notes, NOTE)
    stop_at(trial.problems)


def _scored(text: str, result: "Result") -> tuple[str, str, str]:
    return percent(result.effective), one_line(text, 40), result.reason()


def verify(
    hashes_only: Annotated[
        bool, Option("--hashes-only", help="Do not score again, and so run no Python rule.")
    ] = False,
) -> None:
    """Check every byte under builds/, then score each build again from its own snapshot."""
    from rankpress.pipeline.verification import verify_site

    for verified in verify_site(hashes_only):
        echo(str(verified))


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Preview the site while you edit. Unrecorded changes show as a draft, and nothing is written."""
    from rankpress.pipeline.preview import HOST, Preview

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the scratch folder goes too
    with suppress(KeyboardInterrupt), TemporaryDirectory(prefix="rankpress-") as scratch:
        try:
            preview = Preview(port, Path(scratch))
        except OSError as error:
            fix = "Choose another port with --port, or any free one with --port 0."
            raise ContentError(Problem(Place(f"{HOST}:{port}"), f"{error.strerror}.", fix)) from None
        with preview:
            _follow(preview)


def _follow(preview: "Preview") -> NoReturn:
    """Builds in the main thread, where the time limits of rules work."""
    from rankpress.pipeline.preview import fingerprint

    server, seen = Thread(target=preview.serve_forever, daemon=True), None
    while True:
        if (now := fingerprint()) != seen:
            seen, state = now, preview.rebuild()
            print_problems(state.notes, NOTE)
            print_problems(state.problems)
            if state.problems:
                tell("The preview updates as soon as these problems are fixed.")
            if server.is_alive():
                news = "Still serving" if state.problems else "Updated"
                echo(f"{time.strftime('%X')} {news} {preview.url}")
            else:
                server.start()
                echo(f"Serving {preview.url} (stop with Ctrl+C)")
            sys.stdout.flush()
        time.sleep(_LOOK_EVERY_S)


def note(board: Board) -> None:
    """Draft a research note in content/notes/ from the latest build's changelog."""
    from rankpress.record.history import open_build, open_history
    from rankpress.site.notes.first_version import draft_note

    builds = open_history(board)
    latest = open_build(board, builds, None)
    echo(f"Drafted {draft_note(builds).as_posix()}, pinned to build {latest.number}.")
    echo("Edit it, and look at it with: rankpress serve")
