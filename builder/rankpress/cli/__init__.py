"""The command line: parses, calls, prints. A command imports what it needs, so that --help is quick."""

import sys
from typing import Annotated

import typer

from rankpress import __version__
from rankpress.cli import build_commands, import_command, init_commands, judge_commands, show_commands
from rankpress.cli.output import print_problems
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.pipeline.process import prepare_process
from rankpress.runtime.progress import clear_progress, show_progress

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)

app.command("init")(init_commands.init)
app.command("build")(build_commands.build)
app.command("check")(build_commands.check)
app.command("serve")(build_commands.serve)
app.command("show")(show_commands.show)
app.command("diff")(show_commands.diff)
app.command("query")(show_commands.query)
app.command("verify")(build_commands.verify)
app.command("import")(import_command.import_command)
app.command("judge")(judge_commands.judge)
app.command("review")(judge_commands.review)
app.command("note")(build_commands.note)
app.command("schemas")(init_commands.schemas)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"rankpress {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Turn recorded model answers into a versioned leaderboard site. Run it in the site's root."""


def main() -> None:
    """Exits with 0 on success, 1 for a problem in the content or the record, 2 for a wrong call."""
    prepare_process()
    show_progress()
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="rankpress")
    except (ContentError, MemoryError, OSError) as error:
        print_problems(error.problems if isinstance(error, ContentError) else [_of_the_machine(error)])
        sys.exit(1)
    finally:
        clear_progress()


def _of_the_machine(error: MemoryError | OSError) -> Problem:
    if isinstance(error, MemoryError):
        fix = "Close other programs, or use a machine with more memory."
        return Problem(Place("rankpress"), "the memory ran out.", fix)
    place = Place(str(error.filename2 or error.filename or "rankpress"))
    fix = "Check the free space and the permissions, then run the command again."
    return Problem(place, f"{error.strerror or error}.", fix)
