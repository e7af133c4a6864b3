"""`import`: another tool's logs, reference labels, or verdicts that were recorded elsewhere."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from rankpress.cli.output import echo


def import_command(
    kind: Annotated[str, typer.Argument(metavar="FORMAT", help="labels or verdicts.", show_default=False)],
    path: Annotated[Path, typer.Argument(exists=True, help="The file to read.", show_default=False)],
    board: Annotated[str, typer.Option(help="The board to add it to.", show_default=False)],
    model: Annotated[
        str | None, typer.Option(help="Whose answers they are, if the file does not say.")
    ] = None,
    by: Annotated[str | None, typer.Option(help="labels: who gave them, if the file does not say.")] = None,
    labeller: Annotated[
        Literal["person", "model"] | None, typer.Option("--kind", help="labels: what gave them.")
    ] = None,
    judge: Annotated[
        str | None, typer.Option(help="verdicts: the judge's model, if the file does not say.")
    ] = None,
) -> None:
    """Add another tool's logs, reference labels or recorded verdicts to a board."""
    if kind == "labels":
        from rankpress.judge.labelling import import_labels

        echo(import_labels(board, path, model, by, labeller))
    elif kind == "verdicts":
        from rankpress.judge.importing import import_verdicts

        echo(import_verdicts(board, path, model, judge))
