"""`import`: another tool's logs, reference labels, or verdicts that were recorded elsewhere."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from rankpress.cli.init_commands import check_scale
from rankpress.cli.judge_commands import board_inputs
from rankpress.cli.output import NOTE, echo, print_problems, tell
from rankpress.content.importers import FORMATS, format_named
from rankpress.model.problems import suggest

_OPTIONS = {  # what can be imported, and the options that have a meaning for it
    **dict.fromkeys(FORMATS, ("--task", "--date", "--model OLD=NEW", "--score", "--scale")),
    "labels": ("--by", "--kind"),
    "verdicts": ("--judge", "--scale"),
    "votes": ("--by", "--kind"),
}


def import_command(
    kind: Annotated[
        str, Argument(metavar="FORMAT", help=f"One of {', '.join(_OPTIONS)}.", show_default=False)
    ],
    path: Annotated[
        Path, Argument(exists=True, help="The file to read, or a folder of logs.", show_default=False)
    ],
    board: Annotated[
        str, Option(help="The board to add it to. Logs create it if it is missing.", show_default=False)
    ],
    models: Annotated[
        list[str] | None,
        Option("--model", help="Whose answers they are. For logs also OLD=NEW, once for each model."),
    ] = None,
    task: Annotated[str | None, Option(help="logs: the task, which starts the id of each test.")] = None,
    date: Annotated[str | None, Option(help="logs: the date of the runs, such as 2027-01-31.")] = None,
    score: Annotated[
        str | None, Option(help="logs: which of the tool's scores to keep. Default: its main one.")
    ] = None,
    scale: Annotated[
        tuple[float, float] | None,
        Option(metavar="LOW HIGH", help="logs, verdicts: the scale of the scores, such as 1 10."),
    ] = None,
    by: Annotated[str | None, Option(help="labels, votes: who gave them, if the file does not say.")] = None,
    labeller: Annotated[
        Literal["person", "model"] | None, Option("--kind", help="labels, votes: what gave them.")
    ] = None,
    judge: Annotated[
        str | None, Option(help="verdicts: the judge's model, if the file does not say.")
    ] = None,
) -> None:
    """Add another tool's logs, reference labels, recorded verdicts or a sheet of votes to a board."""
    model, renamed = _models(models or [])
    given: dict[str, object] = {"--task": task, "--date": date, "--model OLD=NEW": renamed}
    given |= {"--by": by, "--kind": labeller, "--judge": judge, "--score": score, "--scale": scale}
    check_scale(scale)
    if (name := kind if kind in _OPTIONS else format_named(kind)) is None:
        raise BadParameter(f"there is no format {kind}. {suggest(kind, _OPTIONS)}", param_hint="FORMAT")
    if name not in FORMATS and path.is_dir():
        raise BadParameter(f"{name} come from one file.", param_hint="PATH")
    for option, value in given.items():
        if value and option not in _OPTIONS[name]:
            raise BadParameter(f"it has no meaning for {name}.", param_hint=option)
    if name in FORMATS:
        from rankpress.content.importers.entries import Options
        from rankpress.content.importers.import_logs import import_logs
        from rankpress.record.transaction import locked

        options = Options(model, renamed, task, date and _date(date), score, scale)
        with locked("import", lambda: tell("Waiting for another import to finish.")) as scratch:
            echo("\n".join(import_logs(name, path, board, options, scratch)))
        return
    from rankpress.judge.labelling import import_labels
    from rankpress.judge.pair_review import import_sheet
    from rankpress.judge.recorded_verdicts import import_verdicts

    with board_inputs(board, pairs=name == "verdicts") as inputs:
        if name == "labels":
            echo(import_labels(inputs, path, model, by, labeller))
        elif name == "votes":
            echo(import_sheet(inputs, path, by, labeller))
        else:
            report, notes = import_verdicts(inputs, path, model, judge, scale)
            echo(report)
            print_problems(notes, NOTE)


def _models(written: list[str]) -> tuple[str | None, dict[str, str]]:
    """The model of every run, and new names by the old ones."""
    pairs = [each.rpartition("=") for each in written]
    plain = [new for _, sign, new in pairs if not sign]
    if len(plain) > 1 or not all(new.strip() for _, _, new in pairs):
        raise BadParameter("give one NAME, or OLD=NEW for each model.", param_hint="--model")
    return next(iter(plain), None), {old: new for old, sign, new in pairs if sign}


def _date(written: str) -> str:
    from rankpress.content.decoding.dates import read_past_moment

    try:
        return read_past_moment(written)
    except ValueError:
        fix = "give a date that is not in the future, year first, as in 2026-01-31."
        raise BadParameter(fix, param_hint="--date") from None
