"""`init` and `schemas`."""

import os
import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from rankpress.cli.output import echo, tell
from rankpress.model.layout import BOARDS
from rankpress.model.problems import stop_at, suggest

if TYPE_CHECKING:
    from rankpress.content.new_board import Choices

SCHEMAS = Path("schemas")


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False, show_default=False)],
    # A shell expands `--from runs/*.csv` to several words, of which only the first belongs to the option.
    more_tables: Annotated[
        list[Path] | None, typer.Argument(exists=True, hidden=True, metavar="PATH")
    ] = None,
    tables: Annotated[
        list[Path] | None,
        typer.Option(
            "--from",
            metavar="PATH",
            exists=True,
            help="Your answers or scores instead of samples: a table with one answer a row "
            "(model, test, prompt, expected, output or score), several files, or a folder.",
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="OURS=YOURS", help="With --from: your name for a column. Can be repeated."),
    ] = None,
    rule: Annotated[
        str | None,
        typer.Option(
            help="With --from: a ready-made rule, such as number, math or recorded, or none. "
            "Default: answer, or what fits your files better."
        ),
    ] = None,
    scale: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LOW HIGH", help="With --from: the scale of the scores. Default: 0 1."),
    ] = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="With --from: one more figure, such as pass@4. Can be repeated."),
    ] = None,
    rank_by: Annotated[
        str | None, typer.Option(help="With --from: the metric or column that ranks. Default: effective.")
    ] = None,
    reported: Annotated[
        bool | None,
        typer.Option(
            "--reported/--no-reported",
            help="With --from: whether each score is a total over many answers. Default: inferred.",
        ),
    ] = None,
    tasks: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN",
            help="With --from: the columns or rows that are tasks, as in '* WER', or that are not: '!mmlu'.",
        ),
    ] = None,
    models: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN", help="With --from: columns that are one model's each, such as '*_pred'."
        ),
    ] = None,
    paths: Annotated[
        str | None,
        typer.Option(metavar="PATTERN", help="With --from: what paths say, such as '{model}/{category}/*'."),
    ] = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="With --from: one more column of numbers to show, with its keys if needed: "
            "'cost: {unit: $, better: lower}'. Can be repeated.",
        ),
    ] = None,
    better: Annotated[
        Literal["higher", "lower"] | None,
        typer.Option(help="With --from: which way the figure that ranks is better."),
    ] = None,
    unit: Annotated[str | None, typer.Option(help="With --from: the unit of the figure that ranks.")] = None,
    update: Annotated[
        bool,
        typer.Option(
            "--update", help="With --from: replace the tests and runs of a board of reported totals."
        ),
    ] = False,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="With --from: any setting of board.yml, such as count=all or models.m1.name=Bot. "
            "Can be repeated.",
        ),
    ] = None,
    pictures: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            exists=True,
            file_okay=False,
            help="With --from: publish the tests' pictures, which are in this folder.",
        ),
    ] = None,
    board: Annotated[
        str | None,
        typer.Option(help="With --from: the board's name and title. Default: that of the file or folder."),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(
            help="Where the workflows get rankpress: an https or git+https URL, or wheel for a copy in the "
            "site. Default: the public git URL that it was installed from, else wheel."
        ),
    ] = None,
) -> None:
    """Make a site that builds at once, with its GitHub workflows. Only --update overwrites any file."""
    from rankpress.content.installing import REQUIREMENTS, is_usable_source
    from rankpress.content.new_board import Choices, board_from_tables
    from rankpress.content.starting import (
        SAMPLE,
        inside,
        new_board,
        sample_board,
        site_files,
        updated_board,
        write_missing,
    )
    from rankpress.scoring.editor_schemas import schema_files

    if source is not None and not is_usable_source(source):
        raise typer.BadParameter("--source takes wheel, or an https or git+https URL without a login.")
    choices = Choices(
        rule,
        _renamed(column or []),
        scale,
        metric or (),
        rank_by,
        _settings(settings or []),
        reported=reported,
        tasks=tasks or (),
        models=models or (),
        paths=paths,
        measures=dict(map(_measure, measure or ())),
        better=better,
        unit=unit,
        pictures=pictures,
    )
    if tables:
        tables = [*tables, *(more_tables or ())]
        title = board or _title(tables)
        name = _board_name(board, title)
        _check_choices(choices)
        made = board_from_tables(title, tables, choices)
        _check_metrics(made.settings)
        files = (
            updated_board(folder, name, made.files, tables) if update else new_board(folder, name, made.files)
        )
        report = made.report
        about = f"Its board is in {BOARDS / name}."
    elif more_tables:
        raise typer.BadParameter("init takes one folder. Your own files go after --from.")
    elif update or board or choices != Choices():
        raise typer.BadParameter("all options but --source go with --from.")
    else:
        files, report = sample_board(folder), []
        about = f"The answers in {BOARDS / SAMPLE} are made up." if files else "Its boards are as they were."
    files |= site_files(folder, source) | inside(SCHEMAS, schema_files())
    for kept in write_missing(folder, files):
        tell(f"note: kept your own {folder / kept}.")
    if b"rankpress @" in files.get(REQUIREMENTS, b""):
        tell(f"note: the workflows need the URL in {REQUIREMENTS} to be public. Else use --source wheel.")
    for line in report:
        echo(line)
    echo(f"The site is ready. {about} Next:\n")
    if not folder.samefile("."):
        echo(f"  cd {shlex.quote(str(folder))}")
    echo("  rankpress serve    # look at it")
    echo("  rankpress build    # record it")


def _title(tables: list[Path]) -> str:
    """The name of the only file, or of the folder that holds them all."""
    from rankpress.content.runs.rows import model_of_file

    common = Path(os.path.commonpath([table.absolute() for table in tables]))
    if common.is_dir() and common.resolve().name == "runs":
        common = common.resolve().parent
    return (common.resolve().name or "board") if common.is_dir() else model_of_file(common)


def _check_choices(choices: "Choices") -> None:
    from rankpress.content.definitions import READY

    rules = [*(path.stem for path in (READY / "rules").glob("*.yml")), "none"]
    if choices.rule and choices.rule not in rules:
        raise typer.BadParameter(
            f"there is no rule {choices.rule}. {suggest(choices.rule, rules)}", param_hint="--rule"
        )
    check_scale(choices.scale)
    if choices.scale and choices.rule not in (None, "recorded"):
        raise typer.BadParameter(
            "it is the scale of recorded scores, and not for this rule.", param_hint="--scale"
        )


def _check_metrics(settings: dict[str, Any]) -> None:
    from rankpress.ranking.metrics import metric

    for name in settings.get("metrics", ()):
        try:
            metric(name)
        except KeyError:
            what = (
                f"there is no metric {name}. Use a column, pass@K, pass^K, majority, macro-f1, bleu or chrf."
            )
            raise typer.BadParameter(what) from None


def check_scale(scale: tuple[float, float] | None) -> None:
    if scale and not 0 < scale[1] - scale[0] < float("inf"):
        raise typer.BadParameter("give the lowest score first, as in: --scale 1 10", param_hint="--scale")


def _board_name(given: str | None, title: str) -> str:
    from rankpress.content.board_folder import name_problems

    if given is None:
        name = "-".join(re.findall(r"\w+", title.lower())) or "board"
        return f"{name}-board" if name_problems(name) else name
    stop_at(name_problems(name := "-".join(given.split())))
    return name


def _renamed(columns: list[str]) -> dict[str, str]:
    pairs = [column.partition("=") for column in columns]
    if not all(ours and theirs for ours, _, theirs in pairs):
        raise typer.BadParameter("--column takes our name, then yours, as in: --column output=answer")
    return {ours: theirs for ours, _, theirs in pairs}


def _measure(written: str) -> tuple[str, dict[str, Any]]:
    from rankpress.content.decoding.yaml_files import parse_yaml
    from rankpress.content.new_board.vocabulary import key_of

    column, brace, keys = written.partition("{")
    return key_of(column), parse_yaml(brace + keys, "--measure")[0] if brace else {}


def _settings(written: list[str]) -> dict[str, Any]:
    """A value in brackets or braces is YAML, and a key with dots lies inside another."""
    from rankpress.content.decoding.yaml_files import parse_yaml

    settings: dict[str, Any] = {}
    for key, _, value in (each.partition("=") for each in written):
        *outer, last = key.split(".")
        inner = settings
        for name in outer:
            inner = inner.setdefault(name, {}) if isinstance(inner, dict) else inner
        if not (last and value and isinstance(inner, dict)):
            raise typer.BadParameter("--set takes a key and its value, as in: --set count=all")
        inner[last] = parse_yaml(value, "--set")[0] if value[0] in "[{" else value
    return settings


def schemas(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", file_okay=False, help="The folder to write them into.")
    ] = SCHEMAS,
) -> None:
    """Write the JSON Schemas of the YAML files in content/, as after an upgrade of rankpress."""
    from rankpress.scoring.editor_schemas import schema_files

    folder.mkdir(parents=True, exist_ok=True)
    for name, data in schema_files().items():
        (folder / name).write_bytes(data)
        echo(f"Wrote {folder / name}.")
