"""Asking for verdicts, a bounded number at a time. Each is on disk before the next call starts."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path

from rankpress.content.verdict_files import VerdictLog
from rankpress.judge.backend import Backend, CallError, FatalError
from rankpress.model.judging import Judge, Request, Verdict
from rankpress.runtime.progress import tracked
from rankpress.verdicts.replies import Reply, read_reply

_FAILURES_IN_A_ROW = 10
_STOPPING = "Stopping. The open calls are paid for, so they are awaited. Press Ctrl-C again to drop them."


class Ledger:
    """Turns replies into stored verdicts, and counts them."""

    def __init__(self, folder: Path) -> None:
        self._log, self._lock = VerdictLog(folder), threading.Lock()
        self.counts, self.reasons = Counter[str](), Counter[str]()  # the reasons of unusable verdicts

    def enter(self, judge: str, replies: Sequence[tuple[Request, Reply]], detail: str = "") -> list[Verdict]:
        verdicts = [read_reply(request, judge, reply) for request, reply in replies]
        with self._lock:
            self._log.add(*verdicts)
            self.counts.update(verdict.fault or "usable" for verdict in verdicts)
            self.reasons.update(f"{each.error.worded()} {detail}".strip() for each in verdicts if each.error)
        return verdicts


def connect(judge: Judge) -> Backend:
    """Each SDK takes over a second to import."""
    if judge.backend == "anthropic":
        from rankpress.judge.anthropic import AnthropicBackend

        return AnthropicBackend(judge)
    from rankpress.judge.openai import OpenAiBackend

    return OpenAiBackend(judge)


class Fetcher:
    """`probe` is a harmless request. It tells whether failures are due to the answers or to the server."""

    def __init__(self, backend: Backend, requests: Sequence[Request], ledger: Ledger, probe: Request) -> None:
        self._backend, self._requests, self._ledger, self._probe = backend, requests, ledger, probe
        self._stop: BaseException | None = None
        self._started = self._failed_calls = self._errors_in_a_row = 0

    def fetch(self, tell: Callable[[str], None]) -> None:
        # The threads of this pool are daemons, so that a second Ctrl-C ends the program while a server hangs.
        with ThreadPool(self._backend.judge.concurrency) as pool:
            calls = pool.imap_unordered(self._unless_stopped, self._requests)
            try:
                list(tracked(calls, "Judging", len(self._requests)))
            except KeyboardInterrupt as interrupt:
                self._stop = interrupt
                with suppress(OSError):  # Ctrl-C also ends a program that reads the output, such as tee
                    tell(_STOPPING)
                list(calls)
        if self._stop:
            raise self._stop

    def _unless_stopped(self, request: Request) -> None:
        try:
            if not self._stop:
                self._started += 1
                self._ask(request)
        except Exception as error:
            self._stop = self._stop or error

    def _ask(self, request: Request) -> None:
        failed = None
        try:
            reply = self._backend.ask(request)
        except CallError as error:
            if error.unless_alone and not self._server_works():
                raise error.unless_alone from None
            reply, failed = Reply(failure=error.failure), error
        detail = failed.detail if failed else ""
        [verdict] = self._ledger.enter(self._backend.judge.model, [(request, reply)], detail)
        if verdict.fault != "judge_error" or verdict.error is None:
            self._errors_in_a_row = 0
            return
        self._errors_in_a_row += 1
        self._failed_calls += failed is not None
        nothing_else = self._failed_calls == len(self._requests) > 1
        more_to_come = self._started < len(self._requests) and not self._stop
        if nothing_else or (more_to_come and self._errors_in_a_row >= _FAILURES_IN_A_ROW):
            count, self._errors_in_a_row = self._errors_in_a_row, 0
            if not self._server_works():
                what = f"{count} calls in a row failed. {verdict.error.worded()} {detail}".strip()
                raise FatalError(what, "Check the settings under judge, or try again later.")

    def _server_works(self) -> bool:
        try:
            return read_reply(self._probe, "", self._backend.ask(self._probe)).fault != "judge_error"
        except CallError:
            return False
