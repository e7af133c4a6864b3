"""Runs validators in a second process, since no signal handler can stop work inside a library.

The process is started on first use and serves all rules. The kernel ends it at the limit of CPU time,
and the next answer gets a new one.
"""

import atexit
import os
import pickle
import signal
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from rankpress.content.contained_process import ContainedProcess, ProcessEndedError, requests, serve
from rankpress.model.messages import because
from rankpress.scoring import limits
from rankpress.scoring.checks.base import Answer, Context, RuleError, no_judge
from rankpress.scoring.limits import PastLimitError

T = TypeVar("T")
Risk = Callable[[Answer], bool] | None  # which answers could make a validator run away. None means all

_running: dict[int, ContainedProcess] = {}  # by the id of the process that started it, which a fork changes
_unused: list[bytes] = []  # recipes whose functions the second process may drop
_lock = threading.Lock()
_latest = Answer("", "")  # in the second process, so that the checks of a rule share its parse


def contained(
    compile_: Callable[[Context], Callable[..., T]], context: Context, risky: Risk = None
) -> Callable[..., T]:
    """A function of an answer that runs under the limits of time and memory.

    Answers that are not `risky` are spared the trip to the other process, with the same result.
    """
    there = Contained(partial(_sharing_parses, compile_, replace(context, ask_judge=no_judge)))
    if risky is None:
        there.compile()
        return lambda answer, *more: there(answer.text, answer.whole, answer.prompt, *more)
    here = compile_(context)
    return lambda answer, *more: (
        there(answer.text, answer.whole, answer.prompt, *more) if risky(answer) else here(answer, *more)
    )


def _sharing_parses(compile_: Callable[[Context], Callable[..., T]], context: Context) -> Callable[..., T]:
    run = compile_(context)

    def call(text: str, whole: str, prompt: str, *more: Any) -> T:
        global _latest
        if (_latest.text, _latest.whole, _latest.prompt) != (text, whole, prompt):
            _latest = Answer(text, whole, prompt=prompt)
        return run(_latest, *more)

    return call


class Contained:
    """The function that `recipe` makes, called in the second process. All values must pickle."""

    def __init__(self, recipe: Callable[[], Callable[..., Any]]) -> None:
        self._recipe = pickle.dumps(recipe)
        weakref.finalize(self, _unused.append, self._recipe)

    def compile(self) -> None:
        """Raise the recipe's RuleError now, and not with the first answer."""
        try:
            _ask(self._recipe, None)
        except ProcessEndedError:
            raise RuleError(
                "the validator's process ended while it compiled this check.",
                f"Check the schema, and that {limits.VALIDATOR_GIGABYTES} GB of memory are free.",
            ) from None

    def __call__(self, *arguments: Any) -> Any:
        # A second try in a new process, so that what earlier answers left behind cannot cost this one.
        for _ in range(2):
            try:
                return _ask(self._recipe, arguments)
            except ProcessEndedError as error:
                if sys.platform != "win32" and error.code == -signal.SIGPROF:
                    raise PastLimitError(because("limit.cpu", seconds=limits.VALIDATOR_SECONDS)) from None
            # A process that dies before it has seen an answer must not be scored as the answer's fault.
            self.compile()
        raise PastLimitError(because("limit.memory", size=limits.VALIDATOR_GIGABYTES))


def _ask(recipe: bytes, arguments: tuple[Any, ...] | None) -> Any:
    """Without arguments the function is only made."""
    with _lock:
        if os.getpid() not in _running:
            _running[os.getpid()] = ContainedProcess(__file__)
        unused = [_unused.pop() for _ in range(len(_unused))]
        try:
            reply = _running[os.getpid()].ask((recipe, arguments, limits.VALIDATOR_SECONDS, unused))
        except BaseException:
            _stop()
            raise
    if isinstance(reply, Exception):
        raise reply
    return reply


@atexit.register
def _stop() -> None:
    if process := _running.pop(os.getpid(), None):
        process.stop()


def _replies() -> Iterator[Any]:
    """In the second process: the result of each request, or its error."""
    functions: dict[bytes, Callable[..., Any]] = {}
    for recipe, arguments, seconds, unused in requests():
        for each in unused:
            functions.pop(each, None)
        try:
            if recipe not in functions:
                functions[recipe] = pickle.loads(recipe)()
            reply = None if arguments is None else _timed(functions[recipe], arguments, seconds)
        except (RuleError, PastLimitError) as error:
            reply = error
        except MemoryError:
            raise
        except RecursionError:
            reply = PastLimitError(because("limit.validator_depth"))
        except Exception as error:
            what = f"the validator crashed with {type(error).__name__}: {error}"
            reply = RuleError(what, "Fix or simplify the schema or expression that it names.")
        yield reply


def _timed(function: Callable[..., T], arguments: tuple[Any, ...], seconds: float) -> T:
    if sys.platform == "win32":  # Windows has no CPU timer
        return function(*arguments)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return function(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    serve(_replies(), limits.VALIDATOR_GIGABYTES << 30)
