"""`judge` and `review`."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from rankpress.cli.output import echo, tell
from rankpress.cli.show_commands import Board
from rankpress.model.problems import Problem, stop_at

if TYPE_CHECKING:
    from rankpress.evaluation.evaluator import Inputs
    from rankpress.judge.sampling import Drawn


def judge(
    board: Annotated[str | None, typer.Argument(help="Default: every board that has a judge.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=0, help="Make at most this many calls for a board.")
    ] = None,
    batch: Annotated[
        bool, typer.Option("--batch", help="Use Message Batches: half the price, slower.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show what is missing and its estimated cost.")
    ] = False,
    pair: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="Ask which of two models' answers are better."),
    ] = None,
    if_key: Annotated[
        bool,
        typer.Option(
            "--if-key", help="Skip a judge whose key is not set, or that needs none and does not run."
        ),
    ] = False,
) -> None:
    """Fetch the missing verdicts, and try unusable ones again. The only command that uses the network."""
    from rankpress.content.board_folder import board_folder, chosen_boards, read_settings
    from rankpress.judge.backend import key_variable, lacks_key
    from rankpress.judge.session import Options, judge_board
    from rankpress.record.transaction import locked

    if pair and (board is None or pair[0] == pair[1]):
        raise typer.BadParameter("--pair takes a board and two different models.")
    for name in chosen_boards(board):
        problems: list[Problem] = []
        settings = read_settings(board_folder(name), problems)[0].judge
        stop_at(problems)
        if settings is None and board is None:
            continue
        if settings and if_key and lacks_key(settings):
            echo(f"{name}: skipped, since {key_variable(settings)} is not set.")
            continue
        with locked("judge", lambda: tell("Waiting for another judge on this site to finish.")) as scratch:
            judge_board(
                name, Options(limit, batch, dry_run, pair or (), if_key), scratch, echo, _progress_bar
            )


@contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Judging", total=total)
        yield lambda count: bar.advance(task, count)


@contextmanager
def board_inputs(board: str, pairs: bool = False) -> "Iterator[Inputs]":
    from rankpress.evaluation.freezing import freeze_board

    with TemporaryDirectory(prefix="rankpress-") as scratch:
        yield freeze_board(board, (), Path(scratch), pairs)


def review(
    board: Board,
    by: Annotated[
        str | None,
        typer.Option(help="Who reviews. Readers see it on labels, but not on votes. Default: you are asked."),
    ] = None,
    kind: Annotated[
        Literal["person", "model"], typer.Option(help="Whether a person or a model gives them.")
    ] = "person",
    method: Annotated[
        Literal["random", "risk", "disagreement"], typer.Option(help="How the answers are drawn.")
    ] = "random",
    size: Annotated[int, typer.Option(min=1, help="How many answers to draw.")] = 40,
    seed: Annotated[int | None, typer.Option(min=0, help="Default: a new one, which is recorded.")] = None,
    all_rules: Annotated[bool, typer.Option("--all", help="Also draw answers that no judge grades.")] = False,
    pairs: Annotated[
        bool, typer.Option("--pairs", help="Vote on pairs of answers. The default where votes rank.")
    ] = False,
    sheet: Annotated[
        Path | None, typer.Option(help="Write a CSV file to fill in, instead of asking.")
    ] = None,
) -> None:
    """Draw answers to label, or pairs of them to vote on, without showing any model or verdict."""
    from rankpress.judge.sampling import draw

    if sheet and (sheet.exists() or not sheet.parent.is_dir() or sheet.suffix.lower() != ".csv"):
        raise typer.BadParameter("--sheet takes the name of a new .csv file, in a folder that exists.")
    by = str(typer.prompt("Who gives the labels")) if by is None else by
    if not by[:1].isalnum():
        raise typer.BadParameter("--by takes a name that starts with a letter or a digit.")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    about = {"by": by, "kind": kind, "sample": method, "seed": seed}
    with board_inputs(board) as inputs:
        settings = inputs.snapshot.settings
        if not (pairs or (settings.ranks_by_votes and not all_rules)):
            _review_answers(inputs, draw(inputs, method, size, seed, all_rules), about, sheet)
        elif method != "random":
            raise typer.BadParameter("pairs are drawn at random.", param_hint="--method")
        else:
            _review_pairs(inputs, size, about, sheet)


def _review_answers(
    inputs: "Inputs", sample: "Sequence[Drawn]", about: dict[str, Any], sheet: Path | None
) -> None:
    from rankpress.judge.labelling import save_labels, task_of, write_sheet
    from rankpress.model.judging import Label

    echo(f"Drew {len(sample)} answers without a label (method {about['sample']}, seed {about['seed']}).")
    rows = [(each.id, *task_of(inputs.snapshot.tests[each.test]), each.text, "", "") for each in sample]
    if sample and sheet:
        write_sheet(sheet, ("answer_id", "task", "reference", "answer_text", "correct", "note"), rows, about)
        echo(
            f"Write yes or no under correct, then run: rankpress import labels {sheet} --board {inputs.board}"
        )
    elif sample:
        name, labels = f"review-{about['sample']}-{about['seed']}-{secrets.token_hex(2)}", []
        shown = [
            (each.test, *row[1:3], f"Answer:\n{each.text}") for each, row in zip(sample, rows, strict=True)
        ]
        for at, reply in _replies(shown, "Is the answer right? [y]es, [n]o", "yn"):
            labels.append(Label(**sample[at].fields, correct=reply == "y", **about))
            path = save_labels(inputs.board, name, labels)
        echo(f"\nSaved {len(labels)} labels in {path}." if labels else "\nNo label was given.")


def _review_pairs(inputs: "Inputs", size: int, about: dict[str, Any], sheet: Path | None) -> None:
    from rankpress.judge.labelling import save_rows, task_of, write_sheet
    from rankpress.judge.pair_review import draw_pairs
    from rankpress.model.layout import BOARDS

    sample, voter = draw_pairs(inputs, size, about["seed"]), {name: about[name] for name in ("by", "kind")}
    echo(f"Drew {len(sample)} pairs of answers without a vote (seed {about['seed']}).")
    rows = [
        (each.id, *task_of(inputs.snapshot.tests[each.vote.test]), *each.texts, "", "") for each in sample
    ]
    if sample and sheet:
        columns = "pair_id", "task", "reference", "answer_a", "answer_b", "winner", "reason"
        write_sheet(sheet, columns, rows, voter)
        echo(
            f"Write a, b or tie under winner, then run: rankpress import votes {sheet} --board {inputs.board}"
        )
    elif sample:
        name, votes = f"review-{about['seed']}-{secrets.token_hex(2)}", []
        shown = [
            (each.vote.test, *row[1:3], "Answer A:\n{}\n\nAnswer B:\n{}".format(*each.texts))
            for each, row in zip(sample, rows, strict=True)
        ]
        for at, reply in _replies(shown, "Which is better? [a], [b], [t]ie", "atb"):
            votes.append(sample[at].row("atb".index(reply) / 2, **voter))
            path = save_rows(BOARDS / inputs.board / "votes", name, votes)
        echo(f"\nSaved {len(votes)} votes in {path}." if votes else "\nNo vote was given.")


def _replies(items: Sequence[Sequence[str]], question: str, keys: str) -> Iterator[tuple[int, str]]:
    """Each item is a test's id and the texts to show. Gives its position and key, if not skipped."""
    for at, (test, *texts) in enumerate(items):
        echo(f"\n── {at + 1} of {len(items)}: {test} ──\n" + "\n\n".join(filter(None, texts)) + "\n")
        reply = ""
        while reply not in (*keys, "s", "q"):
            try:
                reply = input(f"{question}, [s]kip, [q]uit: ").strip().lower()[:1]
            except EOFError:
                reply = "q"
        if reply == "q":
            return
        if reply != "s":
            yield at, reply
