"""`init` and `schemas`."""

import shlex
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Option

from rankpress.cli.output import echo, tell
from rankpress.model.layout import BOARDS
from rankpress.model.problems import suggest

SCHEMAS = Path("schemas")

Several = list[str] | None  # of an option that can be repeated


def init(
    folder: Annotated[Path, Argument(metavar="DIR", file_okay=False, show_default=False)],
    # A shell expands `--from runs/*.csv` to several words, of which only the first belongs to the option.
    more_tables: Annotated[list[Path] | None, Argument(exists=True, hidden=True, metavar="PATH")] = None,
    tables: Annotated[
        list[Path] | None,
        Option(
            "--from",
            metavar="PATH",
            exists=True,
            help="Your answers or scores instead of samples: a table with one answer a row "
            "(model, test, prompt, expected, output or score), several files, or a folder.",
        ),
    ] = None,
    column: Annotated[
        Several, Option(metavar="OURS=YOURS", help="Your name for a column. Can be repeated.")
    ] = None,
    rule: Annotated[
        str | None,
        Option(
            help="A ready-made rule, such as number, math or recorded, or none. "
            "Default: answer, or what fits your files better."
        ),
    ] = None,
    scale: Annotated[
        tuple[float, float] | None, Option(metavar="LOW HIGH", help="The scale of the scores. Default: 0 1.")
    ] = None,
    metric: Annotated[
        Several, Option(metavar="NAME", help="One more figure, such as pass@4. Can be repeated.")
    ] = None,
    rank_by: Annotated[
        str | None, Option(help="The metric or column that ranks. Default: effective.")
    ] = None,
    reported: Annotated[
        bool | None, Option(help="Whether each score is a total over many answers. Default: inferred.")
    ] = None,
    tasks: Annotated[
        Several,
        Option(
            metavar="PATTERN",
            help="The columns or rows that are tasks, as in '* WER', or that are not: '!mmlu'.",
        ),
    ] = None,
    models: Annotated[
        Several, Option(metavar="PATTERN", help="Columns that are one model's each, such as '*_pred'.")
    ] = None,
    paths: Annotated[
        str | None, Option(metavar="PATTERN", help="What paths say, such as '{model}/{category}/*'.")
    ] = None,
    measure: Annotated[
        Several,
        Option(
            metavar="COLUMN",
            help="One more column of numbers to show, with its keys if needed: "
            "'cost: {unit: $, better: lower}'. Can be repeated.",
        ),
    ] = None,
    better: Annotated[
        Literal["higher", "lower"] | None, Option(help="Which way the figure that ranks is better.")
    ] = None,
    unit: Annotated[str | None, Option(help="The unit of the figure that ranks.")] = None,
    update: Annotated[
        bool, Option("--update", help="Replace the tests and runs of a board of reported totals.")
    ] = False,
    settings: Annotated[
        Several,
        Option(
            "--set",
            metavar="KEY=VALUE",
            help="Any setting of board.yml, such as count=all or models.m1.name=Bot. Can be repeated.",
        ),
    ] = None,
    pictures: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            exists=True,
            file_okay=False,
            help="Publish the tests' pictures, which are in this folder.",
        ),
    ] = None,
    board: Annotated[
        str | None, Option(help="The board's name and title. Default: that of the file or folder.")
    ] = None,
    source: Annotated[
        str | None,
        Option(
            help="Where the workflows get rankpress: an https or git+https URL, or wheel for a copy in the "
            "site. Default: the public git URL that it was installed from, else wheel."
        ),
    ] = None,
) -> None:
    """Make a site that builds at once, with its GitHub workflows. Only --update overwrites any file.

    All options but --source go with --from.
    """
    from rankpress.content import starting
    from rankpress.content.installing import REQUIREMENTS, is_usable_source
    from rankpress.content.new_board import Choices, board_from_tables
    from rankpress.scoring.editor_schemas import schema_files

    if source is not None and not is_usable_source(source):
        raise BadParameter("--source takes wheel, or an https or git+https URL without a login.")
    choices = Choices(
        rule=rule,
        columns=_renamed(column or []),
        scale=scale,
        metrics=metric or (),
        rank_by=rank_by,
        settings=_settings(settings or []),
        reported=reported,
        tasks=tasks or (),
        models=models or (),
        paths=paths,
        measures=dict(map(_measure, measure or ())),
        better=better,
        unit=unit,
        pictures=pictures,
    )
    if more_tables and not tables:
        raise BadParameter("init takes one folder. Your own files go after --from.")
    if not tables and (update or board or choices != Choices()):
        raise BadParameter("all options but --source go with --from.")
    files = starting.site_files(folder, source) | starting.inside(SCHEMAS, schema_files())
    if tables:
        tables += more_tables or ()
        name, title = starting.name_and_title(board, tables)
        _check_rule(rule, scale)
        made = board_from_tables(title, tables, choices)
        _check_metrics(made.settings)
        if update:
            starting.update_board(folder, name, made.files, tables)
        else:
            files |= starting.new_board(folder, name, made.files)
        report, about = made.report, f"Its board is in {BOARDS / name}."
    elif sample := starting.sample_board(folder):
        files |= sample
        report, about = [], f"The answers in {BOARDS / starting.SAMPLE} are made up."
    else:
        report, about = [], "Its boards are as they were."
    for kept in starting.write_missing(folder, files):
        tell(f"note: kept your own {folder / kept}.")
    if b"rankpress @" in files.get(REQUIREMENTS, b""):
        tell(f"note: the workflows need the URL in {REQUIREMENTS} to be public. Else use --source wheel.")
    echo("\n".join((*report, f"The site is ready. {about} Next:\n")))
    if not folder.samefile("."):
        echo(f"  cd {shlex.quote(str(folder))}")
    echo("  rankpress serve    # look at it")
    echo("  rankpress build    # record it")


def _check_rule(rule: str | None, scale: tuple[float, float] | None) -> None:
    from rankpress.content.definitions import ready_paths

    rules = [*ready_paths("rules"), "none"]
    if rule and rule not in rules:
        raise BadParameter(f"there is no rule {rule}. {suggest(rule, rules)}", param_hint="--rule")
    check_scale(scale)
    if scale and rule not in (None, "recorded"):
        raise BadParameter("it is the scale of recorded scores, and not for this rule.", param_hint="--scale")


def _check_metrics(settings: dict[str, Any]) -> None:
    from rankpress.ranking.metrics import metric

    for name in settings.get("metrics", ()):
        try:
            metric(name)
        except KeyError:
            fix = "Use a column, pass@K, pass^K, majority, macro-f1, bleu or chrf."
            raise BadParameter(f"there is no metric {name}. {fix}") from None


def check_scale(scale: tuple[float, float] | None) -> None:
    if scale and not 0 < scale[1] - scale[0] < float("inf"):
        raise BadParameter("give the lowest score first, as in: --scale 1 10", param_hint="--scale")


def _renamed(columns: list[str]) -> dict[str, str]:
    pairs = [column.partition("=") for column in columns]
    if not all(ours and theirs for ours, _, theirs in pairs):
        raise BadParameter("--column takes our name, then yours, as in: --column output=answer")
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
            raise BadParameter("--set takes a key and its value, as in: --set count=all")
        inner[last] = parse_yaml(value, "--set")[0] if value[0] in "[{" else value
    return settings


def schemas(
    folder: Annotated[
        Path, Argument(metavar="[DIR]", file_okay=False, help="The folder to write them into.")
    ] = SCHEMAS,
) -> None:
    """Write the JSON Schemas of the YAML files in content/, as after an upgrade of rankpress."""
    from rankpress.scoring.editor_schemas import schema_files

    folder.mkdir(parents=True, exist_ok=True)
    for name, data in schema_files().items():
        (folder / name).write_bytes(data)
        echo(f"Wrote {folder / name}.")
