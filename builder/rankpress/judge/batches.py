"""Message Batches. A ticket in verdicts/ remembers each batch that is out, so that none is paid twice."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from rankpress.content.verdict_files import open_tickets
from rankpress.judge.anthropic import AnthropicBackend
from rankpress.judge.backend import CallError, FatalError, ServerError
from rankpress.judge.fetching import Ledger
from rankpress.model.digests import digest
from rankpress.model.judging import Judge, Request, Ticket
from rankpress.model.messages import Message
from rankpress.verdicts.replies import Reply

_MAX_REQUESTS = 100_000
_MAX_BYTES = 70_000_000  # the API takes 256 MB, but the ticket holds the answers and must fit into git
_LOOK_AGAIN = "Run judge --batch again. It looks for this batch once more before it sends another."


def submit(judge: Judge, requests: Sequence[Request], folder: Path, probe: Request) -> None:
    """The ticket is written first, since the server may accept a batch and fail to say so."""
    folder.mkdir(exist_ok=True)
    with AnthropicBackend(judge) as backend:
        if judge.thinking and requests:
            with suppress(CallError):
                backend.ask(probe)  # shows how this model thinks, which a batch would tell too late
        for part in _parts(requests):
            path = folder / f"{digest([each.key for each in part])[:12]}.batch"
            bare = tuple(each._replace(system="", user="") for each in part)
            _write(path, ticket := Ticket(batch="", judge=judge.model, requests=bare))
            try:
                _write(path, ticket.model_copy(update={"batch": backend.submit(part)}))
            except FatalError:
                path.unlink()
                raise
            except CallError as error:
                if _was_rejected(error.failure):
                    path.unlink()
                    refused = FatalError(f"the batch was refused. {error}", "Try again later.")
                    raise error.unless_alone or refused from None
                if not confirm(judge, path, ticket):
                    raise FatalError(f"the server did not confirm the batch. {error}", _LOOK_AGAIN) from None


def collect(
    judge: Judge,
    path: Path,
    ticket: Ticket,
    current: Mapping[str, Request],
    ledger: Ledger,
    tell: Callable[[str], None],
) -> bool:
    """Wait for a batch and keep its verdicts, also those that the board no longer needs.

    Returns whether the judge answered any of its requests.
    """
    asked = {request.key: current.get(request.key, request) for request in ticket.requests}
    pause = 0.0
    try:
        with AnthropicBackend(judge) as backend:
            while not backend.has_ended(ticket.batch):
                if not pause:
                    tell(f"Waiting for batch {ticket.batch}. You can stop now: the next judge picks it up.")
                time.sleep(pause := min(2 * pause or 0.5, 60))
            ended = {key: reply for key, reply in backend.replies(ticket.batch) if reply and key in asked}
    except ServerError as error:
        fix = f"{error.fix} Run judge again later, or delete {path} to give the batch up.".strip()
        raise FatalError(f"batch {ticket.batch} could not be fetched: {error}", fix) from None
    replies = [(asked[key], outcome) for key, outcome in ended.items() if isinstance(outcome, Reply)]
    errors = [(asked[key], outcome) for key, outcome in ended.items() if isinstance(outcome, CallError)]
    # An error is about its own request only if the judge answered others.
    replies += [
        (request, Reply(failure=error.failure, batch=True))
        for request, error in errors
        if replies or error.failure.id == "verdict.filtered"
    ]
    ledger.enter(ticket.judge, replies)
    path.unlink()
    if len(ended) < len(asked):
        tell(f"Requests in batch {ticket.batch} that expired or were canceled: {len(asked) - len(ended)}.")
    for outcome in ended.values():
        if isinstance(outcome, FatalError):
            raise outcome
    if errors and not replies:
        tell(str(errors[0][1]))
    return bool(replies)


def _was_rejected(failure: Message) -> bool:
    """After any other failure, the server may have accepted the batch."""
    is_busy = failure.args.get("status") in ("429", "529")
    return is_busy or failure.id in ("verdict.rejected", "verdict.filtered")


def confirm(judge: Judge, path: Path, ticket: Ticket) -> bool:
    """Look for the ticket's batch on the server. Until a batch has ended, only its size can be compared."""
    keys = {request.key for request in ticket.requests}
    taken = {each.batch for each in open_tickets(path.parent).values()}
    with AnthropicBackend(judge) as backend:
        try:
            for batch in (batch for batch in backend.recent_batches(len(keys)) if batch not in taken):
                if not backend.has_ended(batch) or dict(backend.replies(batch)).keys() == keys:
                    _write(path, ticket.model_copy(update={"batch": batch}))
                    return True
        except ServerError as error:
            what = "it is not known whether the server accepted a batch, and its batches cannot be listed"
            fix = f"Run judge again later, or delete {path} to send the batch again."
            raise FatalError(f"{what}: {error}", fix) from None
    return False


def _write(path: Path, ticket: Ticket) -> None:
    partial = path.with_name(f".{path.stem}")
    partial.write_text(ticket.model_dump_json(), encoding="utf-8")
    partial.replace(path)


def _parts(requests: Sequence[Request]) -> Iterator[list[Request]]:
    part: list[Request] = []
    size = 0
    for request in requests:
        own = len(ascii(request.system + request.user)) * 3 // 2 + 1000  # at most, as JSON
        if part and (len(part) == _MAX_REQUESTS or size + own > _MAX_BYTES):
            yield part
            part, size = [], 0
        part.append(request)
        size += own
    if part:
        yield part
