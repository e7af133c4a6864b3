"""The command line: parses, calls, prints. A command imports what it needs, so that --help is quick."""

import gc
import os
import sys
from typing import Annotated

import typer

from rankpress import __version__
from rankpress.cli import building, importing, judging, noting, serving, showing, starting
from rankpress.cli.output import print_problems
from rankpress.model.problems import ContentError, Place, Problem

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)

app.command("init")(starting.init)
app.command("build")(building.build)
app.command("check")(building.check)
app.command("serve")(serving.serve)
app.command("show")(showing.show)
app.command("diff")(showing.diff)
app.command("verify")(building.verify)
app.command("import")(importing.import_command)
app.command("judge")(judging.judge)
app.command("review")(judging.review)
app.command("note")(noting.note)
app.command("schemas")(starting.schemas)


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
    # Rows hold no cycles, so looking for some after every 700 new objects only costs time.
    gc.set_threshold(200_000, 20, 20)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads of numpy would rule out forking
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="rankpress")
    except ContentError as error:
        print_problems(error.problems)
        sys.exit(1)
    except MemoryError:
        mend = "Give it more. It holds one model's answers at a time, about five times over."
        print_problems([Problem(Place("rankpress"), "the memory ran out.", mend)])
        sys.exit(1)
    except OSError as error:
        mend = "Check the free space and the permissions, then run the command again."
        print_problems(
            [Problem(Place(str(error.filename or "rankpress")), f"{error.strerror or error}.", mend)]
        )
        sys.exit(1)
