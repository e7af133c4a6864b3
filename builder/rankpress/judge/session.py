"""One run of `judge` on one board."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from pathlib import Path

from rankpress.content.verdict_files import VerdictLog, open_tickets, read_verdicts
from rankpress.evaluation.evaluator import Inputs
from rankpress.evaluation.freezing import freeze_board
from rankpress.judge.backend import FatalError, UnreachableError, key_variable, lacks_key
from rankpress.judge.fetching import Fetcher, Ledger, connect, within_limit
from rankpress.judge.planning import Work, estimate, limited, missing_on_pair, missing_verdicts, probe
from rankpress.model.judging import Judge, Ticket
from rankpress.model.layout import BOARDS
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.record.history import open_history
from rankpress.scoring.compiled import checks_of

Progress = Callable[[int], AbstractContextManager[Callable[[int], None]]]  # from a total to its advance


@dataclass(frozen=True)
class Options:
    limit: int | None = None
    batch: bool = False
    dry_run: bool = False
    pair: Sequence[str] = ()
    if_key: bool = False  # skip a judge whose key is not set, or that needs none and does not run


def judge_board(
    board: str, options: Options, scratch: Path, tell: Callable[[str], None], progress: Progress
) -> None:
    inputs = freeze_board(board, open_history(board), scratch, pairs=bool(options.pair))
    place = Place(str(BOARDS / board / "board.yml"))
    if (settings := inputs.snapshot.settings.judge) is None:
        raise ContentError(Problem(place, "the board has no judge.", "Add one, as in: judge: {model: NAME}"))
    if options.batch and settings.backend != "anthropic":
        raise ContentError(Problem(place, "only the anthropic back end takes batches.", "Leave out --batch."))
    try:
        if options.pair:
            _round(inputs, missing_on_pair(inputs, settings, options.pair), options, tell, progress)
            return
        missing, seen = missing_verdicts(inputs, settings), set[str]()
        # An answer that passes a judge's gate needs verdicts that nobody could ask for before.
        while (calls := _round(inputs, missing, options, tell, progress)) is not None and _judges_gate(
            inputs
        ):
            seen.update(request.key for each in missing for request in each.requests)
            inputs = replace(inputs, verdicts=read_verdicts(_cache(board), []))
            missing = _without(missing_verdicts(inputs, settings), seen)
            options = replace(options, limit=options.limit and options.limit - calls)
            if not any(each.requests for each in missing):
                break
    except FatalError as error:
        raise ContentError(Problem(place, error.what, error.fix)) from None


def _cache(board: str) -> Path:
    return BOARDS / board / "verdicts"


def _judges_gate(inputs: Inputs) -> bool:
    checks = (check for rule in inputs.snapshot.rules.values() for check in checks_of(rule))
    return any(check.type == "judge" and check.gate for check in checks)


def _without(work: Sequence[Work], keys: set[str]) -> list[Work]:
    return [Work(judge, [each for each in requests if each.key not in keys]) for judge, requests in work]


def _round(
    inputs: Inputs, missing: Sequence[Work], options: Options, tell: Callable[[str], None], progress: Progress
) -> int | None:
    """Returns the number of new calls, or None if there was nothing to ask or to wait for."""
    folder = _cache(inputs.board)
    if not options.dry_run:
        _confirm_batches(folder, missing)
    out = {request.key for ticket in open_tickets(folder).values() for request in ticket.requests}
    work = [each for each in limited(_without(missing, out), options.limit) if each.requests]

    count, calls = (sum(len(each.requests) for each in plan) for plan in (missing, work))
    verdicts = "1 verdict is" if count == 1 else f"{count} verdicts are"
    tell(f"{inputs.board}: {verdicts} missing." + (f" Out in a batch: {len(out)}." if out else ""))
    for each in work:
        tell(_cost(each, options.batch and each.judge.backend == "anthropic"))
    if options.dry_run or not (work or out):
        return None
    with progress(calls + len(out)) as advance:
        ledger = Ledger(VerdictLog(folder), advance)
        try:
            for each in work:
                _send(inputs, each, options, ledger, tell)
            _collect_batches(folder, missing, ledger, tell)
        finally:
            _report(ledger, count, tell)
    return calls


def _send(inputs: Inputs, work: Work, options: Options, ledger: Ledger, tell: Callable[[str], None]) -> None:
    judge = work.judge
    if options.if_key and lacks_key(judge):
        tell(f"{judge.title}: skipped, since {key_variable(judge)} is not set.")
        return
    requests = within_limit(judge, work.requests, ledger)
    if options.batch and judge.backend == "anthropic":
        from rankpress.judge.batches import submit

        submit(judge, requests, _cache(inputs.board), probe(inputs.snapshot, judge))
        return
    try:
        with closing(connect(judge)) as backend:
            Fetcher(backend, judge, ledger, probe(inputs.snapshot, judge)).fetch(requests, tell)
    except UnreachableError as error:
        if not options.if_key or key_variable(judge):
            raise
        tell(f"{judge.title}: skipped, since {error.what}")


def _confirm_batches(folder: Path, work: Sequence[Work]) -> None:
    for path, ticket in open_tickets(folder).items():
        if not ticket.batch:
            from rankpress.judge.batches import confirm_or_drop

            confirm_or_drop(_sender(ticket, work), path, ticket)


def _collect_batches(folder: Path, work: Sequence[Work], ledger: Ledger, tell: Callable[[str], None]) -> None:
    current = {request.key: request for each in work for request in each.requests}
    failed = []
    for path, ticket in open_tickets(folder).items():
        from rankpress.judge.batches import collect

        if not collect(_sender(ticket, work), path, ticket, current, ledger, tell):
            failed.append(ticket.batch)
    if failed:
        what = f"every request in batch {', '.join(failed)} failed or expired."
        raise FatalError(what, "Check the settings under judge, and run judge again.")


def _sender(ticket: Ticket, work: Sequence[Work]) -> Judge:
    """The board's judge may have changed while the batch was out."""
    senders = [each.judge for each in work if each.judge.backend == "anthropic"]
    same = [judge for judge in senders if judge.model == ticket.judge]
    return next(iter(same or senders), None) or Judge(model=ticket.judge)


def _cost(work: Work, batch: bool) -> str:
    guess = estimate(work, batch)
    cost = (
        "Set price under judge to see the cost."
        if guess.cost is None
        else f"That should cost about {guess.cost:.2f}."
    )
    calls = "1 call" if len(work.requests) == 1 else f"{len(work.requests)} calls"
    return (
        f"{calls} to {work.judge.title}: about {guess.input_tokens:,} tokens in "
        f"and {guess.output_tokens:,} out. {cost}"
    )


def _report(ledger: Ledger, missing: int, tell: Callable[[str], None]) -> None:
    if not (counts := ledger.counts):
        return
    tell(
        f"Stored: {counts['usable']} usable, {counts['anomaly']} anomalies, "
        f"{counts['judge_error']} judge errors. Not asked for yet: {max(missing - counts.total(), 0)}."
    )
    for reason, count in ledger.reasons.most_common(5):
        tell(f"  {count} × {reason}")
