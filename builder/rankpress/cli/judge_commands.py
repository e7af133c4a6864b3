"""`judge` and `review`."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from typer import Argument, BadParameter, Option, prompt

from rankpress.cli.output import echo, tell
from rankpress.cli.show_commands import Board
from rankpress.model.layout import BOARDS
from rankpress.model.problems import Problem, stop_at

if TYPE_CHECKING:
    from rankpress.evaluation.evaluator import Inputs
    from rankpress.judge.sampling import Drawn


class _Form(NamedTuple):
    """What a review asks about each drawn item."""

    noun: str
    headings: tuple[str, ...]  # of its answers
    question: str
    replies: Mapping[str, dict[str, Any]]  # by the key that is typed
    columns: tuple[str, ...]  # of a sheet. The last two are to be filled in
    instruction: str


_LABEL = _Form(
    "label",
    ("Answer",),
    "Is the answer right? [y]es, [n]o",
    {"y": {"correct": True}, "n": {"correct": False}},
    ("answer_id", "task", "reference", "answer_text", "correct", "note"),
    "Write yes or no under correct",
)
_VOTE = _Form(
    "vote",
    ("Answer A", "Answer B"),
    "Which is better? [a], [b], [t]ie",
    {"a": {"winner": "model_a"}, "b": {"winner": "model_b"}, "t": {"winner": "tie"}},
    ("pair_id", "task", "reference", "answer_a", "answer_b", "winner", "reason"),
    "Write a, b or tie under winner",
)


def judge(
    board: Annotated[str | None, Argument(help="Default: every board that has a judge.")] = None,
    limit: Annotated[int | None, Option(min=0, help="Make at most this many calls for a board.")] = None,
    batch: Annotated[bool, Option("--batch", help="Use Message Batches: half the price, slower.")] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only show what is missing and its estimated cost.")
    ] = False,
    pair: Annotated[
        tuple[str, str] | None,
        Option(metavar="A B", help="Ask which of two models' answers are better."),
    ] = None,
    if_key: Annotated[
        bool,
        Option("--if-key", help="Skip a judge whose key is not set, or that needs none and does not run."),
    ] = False,
) -> None:
    """Fetch the missing verdicts, and try unusable ones again. The only command that uses the network."""
    from rankpress.content.board_folder import chosen_boards, read_settings
    from rankpress.judge.backend import key_variable, lacks_key
    from rankpress.judge.session import Session
    from rankpress.record.transaction import locked

    if pair and (board is None or pair[0] == pair[1]):
        raise BadParameter("--pair takes a board and two different models.")
    for name in chosen_boards(board):
        problems: list[Problem] = []
        settings = read_settings(BOARDS / name, problems)[0].judge
        stop_at(problems)
        if settings is None and board is None:
            continue
        if settings and if_key and lacks_key(settings):
            echo(f"{name}: skipped, since {key_variable(settings)} is not set.")
            continue
        with locked("judge", lambda: tell("Waiting for another judge on this site to finish.")) as scratch:
            Session(name, echo, limit, batch, dry_run, if_key).judge(scratch, pair)


@contextmanager
def board_inputs(board: str, pairs: bool = False) -> "Iterator[Inputs]":
    from rankpress.content.board_folder import chosen_boards
    from rankpress.evaluation.freezing import freeze_board

    chosen_boards(board)  # says so if there is none of that name
    with TemporaryDirectory(prefix="rankpress-") as scratch:
        yield freeze_board(board, (), Path(scratch), pairs)


def review(
    board: Board,
    by: Annotated[
        str | None,
        Option(help="Who reviews. Readers see it on labels, but not on votes. Default: you are asked."),
    ] = None,
    kind: Annotated[
        Literal["person", "model"], Option(help="Whether a person or a model gives them.")
    ] = "person",
    method: Annotated[
        Literal["random", "risk", "disagreement"], Option(help="How the answers are drawn.")
    ] = "random",
    size: Annotated[int, Option(min=1, help="How many answers to draw.")] = 40,
    seed: Annotated[int | None, Option(min=0, help="Default: a new one, which is recorded.")] = None,
    all_rules: Annotated[bool, Option("--all", help="Also draw answers that no judge grades.")] = False,
    pairs: Annotated[
        bool, Option("--pairs", help="Vote on pairs of answers. The default where votes rank.")
    ] = False,
    sheet: Annotated[Path | None, Option(help="Write a CSV file to fill in, instead of asking.")] = None,
) -> None:
    """Draw answers to label, or pairs of them to vote on, without showing any model or verdict."""
    from rankpress.judge.labelling import save_rows, task_of, write_sheet
    from rankpress.judge.pair_review import draw_pairs
    from rankpress.judge.sampling import draw

    if sheet and (sheet.exists() or not sheet.parent.is_dir() or sheet.suffix.lower() != ".csv"):
        raise BadParameter("--sheet takes the name of a new .csv file, in a folder that exists.")
    by = str(prompt("Who gives the labels")) if by is None else by
    if not by[:1].isalnum():
        raise BadParameter("--by takes a name that starts with a letter or a digit.")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    with board_inputs(board) as inputs:
        if not (pairs or (inputs.snapshot.settings.ranks_by_votes and not all_rules)):
            form, sample = _LABEL, draw(inputs, method, size, seed, all_rules)
            name, about = f"review-{method}-{seed}", {"by": by, "kind": kind, "sample": method, "seed": seed}
            echo(f"Drew {len(sample)} answers without a label (method {method}, seed {seed}).")
        elif method == "random":
            form, sample = _VOTE, draw_pairs(inputs, size, seed)
            name, about = f"review-{seed}", {"by": by, "kind" if sheet else "by_kind": kind}
            echo(f"Drew {len(sample)} pairs of answers without a vote (seed {seed}).")
        else:
            raise BadParameter("pairs are drawn at random.", param_hint="--method")
    items = [(each, task_of(inputs.snapshot.tests[each.fields["test"]])) for each in sample]
    if items and sheet:
        write_sheet(sheet, form.columns, [(it.id, *task, *it.texts, "", "") for it, task in items], about)
        echo(f"{form.instruction}, then run: rankpress import {form.noun}s {sheet} --board {board}")
    elif items:
        rows, mark = [], secrets.token_hex(2)
        for row in _replies(items, form):
            rows.append(row | about)
            path = save_rows(BOARDS / board / f"{form.noun}s", f"{name}-{mark}", rows)
        echo(f"\nSaved {len(rows)} {form.noun}s in {path}." if rows else f"\nNo {form.noun} was given.")


def _replies(items: "Sequence[tuple[Drawn, Sequence[str]]]", form: _Form) -> Iterator[dict[str, Any]]:
    """Shows each item under its task. Gives the label or vote, unless the item is skipped."""
    for at, (item, task) in enumerate(items, 1):
        answers = map("{}:\n{}".format, form.headings, item.texts)
        echo(f"\n── {at} of {len(items)}: {item.fields['test']} ──")
        echo("\n\n".join([*filter(None, task), *answers]) + "\n")
        reply = ""
        while reply not in (*form.replies, "s", "q"):
            try:
                reply = input(f"{form.question}, [s]kip, [q]uit: ").strip().lower()[:1]
            except EOFError:
                reply = "q"
        if reply == "q":
            return
        if reply != "s":
            yield item.fields | form.replies[reply]
