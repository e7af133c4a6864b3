"""One run of `judge` on one board."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rankpress.content.verdict_files import open_tickets, read_verdicts
from rankpress.evaluation.freezing import freeze_board
from rankpress.judge.backend import FatalError, UnreachableError, key_variable, lacks_key
from rankpress.judge.fetching import Fetcher, Ledger, connect
from rankpress.judge.planning import Work, missing_on_pair, missing_verdicts, narrowed
from rankpress.model.board import Test
from rankpress.model.judging import Judge, Shown, Ticket
from rankpress.model.layout import BOARDS
from rankpress.model.messages import because
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.model.snapshot import Snapshot
from rankpress.record.history import open_history
from rankpress.scoring.compiled import checks_of
from rankpress.verdicts.prompt import grading_request
from rankpress.verdicts.replies import Reply

# No server has a reason to refuse a request about this. Its verdict is not kept.
_PROBE = Test(id="probe", prompt="What is 2 + 2?", expected=("4",))


@dataclass
class Session:
    board: str
    tell: Callable[[str], None]
    limit: int | None  # of the calls that are left
    batch: bool
    dry_run: bool
    if_key: bool  # skip a judge whose key is not set, or that needs none and does not run

    @property
    def _folder(self) -> Path:
        return BOARDS / self.board / "verdicts"

    def judge(self, scratch: Path, pair: Sequence[str] | None) -> None:
        inputs = freeze_board(self.board, open_history(self.board), scratch, pairs=bool(pair))
        snapshot, seen = inputs.snapshot, set[str]()
        checks = (check for rule in snapshot.rules.values() for check in checks_of(rule))
        # An answer that passes a judge's gate needs verdicts that nobody could ask for before.
        has_rounds = not pair and any(check.type == "judge" and check.gate for check in checks)
        try:
            if (judge := snapshot.settings.judge) is None:
                raise FatalError("the board has no judge.", "Add one, as in: judge: {model: NAME}")
            if self.batch and not self._in_batches(judge):
                raise FatalError("only the anthropic back end takes batches.", "Leave out --batch.")
            missing = missing_on_pair(inputs, judge, pair) if pair else missing_verdicts(inputs, judge)
            while self._round(snapshot, missing) and has_rounds:
                seen.update(request.key for each in missing for request in each.requests)
                inputs = replace(inputs, verdicts=read_verdicts(self._folder, []))
                missing = list(narrowed(missing_verdicts(inputs, judge), seen))
                if not any(each.requests for each in missing):
                    break
        except FatalError as error:
            place = Place(str(BOARDS / self.board / "board.yml"))
            raise ContentError(Problem(place, str(error), error.fix)) from None

    def _in_batches(self, judge: Judge) -> bool:
        return self.batch and judge.backend == "anthropic"

    def _round(self, snapshot: Snapshot, missing: Sequence[Work]) -> bool:
        """Returns whether there was anything to ask or to wait for."""
        for path, ticket in open_tickets(self._folder).items():
            if not (ticket.batch or self.dry_run):  # an earlier run could not tell whether it was accepted
                from rankpress.judge.batches import confirm

                if not confirm(_sender(ticket, missing), path, ticket):
                    path.unlink()
        out = {request.key for ticket in open_tickets(self._folder).values() for request in ticket.requests}
        work = [each for each in narrowed(missing, out, self.limit) if each.requests]
        count, calls = (sum(len(each.requests) for each in plan) for plan in (missing, work))
        verdicts = "1 verdict is" if count == 1 else f"{count} verdicts are"
        self.tell(f"{self.board}: {verdicts} missing." + (f" Out in a batch: {len(out)}." if out else ""))
        for each in work:
            self.tell(each.estimate(self._in_batches(each.judge)))
        if self.dry_run or not (work or out):
            return False
        self.limit = self.limit and self.limit - calls
        ledger = Ledger(self._folder)
        try:
            for each in work:
                self._send(snapshot, each, ledger)
            self._collect_batches(missing, ledger)
        finally:
            self._report(ledger, count)
        return True

    def _send(self, snapshot: Snapshot, work: Work, ledger: Ledger) -> None:
        judge = work.judge
        if self.if_key and lacks_key(judge):
            self.tell(f"{judge.title}: skipped, since {key_variable(judge)} is not set.")
            return
        # A request that is too long becomes a judge error without a call. It is never cut.
        too_long = Reply(failure=because("verdict.too_long", limit=judge.max_input_chars))
        long = {each.key for each in work.requests if len(each.system + each.user) > judge.max_input_chars}
        ledger.enter(judge.model, [(each, too_long) for each in work.requests if each.key in long])
        requests = [each for each in work.requests if each.key not in long]
        probe = grading_request(snapshot, judge, _PROBE, min(snapshot.rubrics), Shown("4"))
        if self._in_batches(judge):
            from rankpress.judge.batches import submit

            submit(judge, requests, self._folder, probe)
            return
        try:
            with connect(judge) as backend:
                Fetcher(backend, requests, ledger, probe).fetch(self.tell)
        except UnreachableError as error:
            if not self.if_key or key_variable(judge):
                raise
            self.tell(f"{judge.title}: skipped, since {error}")

    def _collect_batches(self, work: Sequence[Work], ledger: Ledger) -> None:
        current = {request.key: request for each in work for request in each.requests}
        failed = []
        for path, ticket in open_tickets(self._folder).items():
            from rankpress.judge.batches import collect

            if not collect(_sender(ticket, work), path, ticket, current, ledger, self.tell):
                failed.append(ticket.batch)
        if failed:
            what = f"every request in batch {', '.join(failed)} failed or expired."
            raise FatalError(what, "Check the settings under judge, and run judge again.")

    def _report(self, ledger: Ledger, missing: int) -> None:
        if counts := ledger.counts:
            stored = "{usable} usable, {anomaly} anomalies, {judge_error} judge errors".format_map(counts)
            self.tell(f"Stored: {stored}. Not asked for yet: {max(missing - counts.total(), 0)}.")
        for reason, count in ledger.reasons.most_common(5):
            self.tell(f"  {count} × {reason}")


def _sender(ticket: Ticket, work: Sequence[Work]) -> Judge:
    """The board's judge may have changed while the batch was out."""
    senders = [each.judge for each in work if each.judge.backend == "anthropic"]
    same = [judge for judge in senders if judge.model == ticket.judge]
    return next(iter(same or senders), None) or Judge(model=ticket.judge)
