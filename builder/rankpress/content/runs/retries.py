"""Which runs count when a model has run a test more than once."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from operator import attrgetter

from rankpress.model.board import Run
from rankpress.model.conversations import has_reply, is_normal_end

_ONE_SITTING = timedelta(hours=6)


def has_failed(run: Run) -> bool:
    """Whether the run ended without a usable answer. A wrong answer is not a failure."""
    answered = run.output.strip() or has_reply(run.messages) or run.score is not None or run.measures
    return not (answered and run.status == "ok" and is_normal_end(run.done_reason))


def counting_runs(runs: Sequence[Run]) -> Iterator[Run]:
    """Takes runs sorted by test and date, and gives those that count, sorted by test and repeat.

    A newer run replaces the older one of the same repeat. If that one had failed, this is a retry and the
    other repeats stay. If not, the test was run again from the start, and the older repeats go too.
    """
    for _, of_test in groupby(runs, attrgetter("test")):
        kept: dict[int, Run] = {}
        retried: set[int] = set()
        for run in of_test:
            if (replaced := kept.get(run.repeat)) and has_failed(replaced):
                retried.add(run.repeat)
            elif replaced:
                kept = {
                    repeat: other
                    for repeat, other in kept.items()
                    if _belongs_to_rerun(other, run, replaced, repeat in retried)
                }
                retried = set()
            kept[run.repeat] = run
        yield from map(kept.__getitem__, sorted(kept))


def _belongs_to_rerun(other: Run, rerun: Run, replaced: Run, is_retry: bool) -> bool:
    """The repeats of one rerun end at different times, so some of them come before the one that shows it."""
    since_old, until_new = _time(other) - _time(replaced), _time(rerun) - _time(other)
    is_new = since_old > (timedelta() if is_retry else _ONE_SITTING)
    return not until_new or (is_new and until_new < _ONE_SITTING)


def _time(run: Run) -> datetime:
    return datetime.fromisoformat(run.date) if run.date else datetime.min
