"""One model's results reduced to a few numbers for each test, which is all that a ranking needs."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from rankpress.model.board import Run
from rankpress.model.judging import Price
from rankpress.model.results import Result
from rankpress.model.snapshot import Snapshot
from rankpress.ranking.figures import EFFECTIVE
from rankpress.ranking.graders.rule_fit import Opinions, Rejections, opinions_of, rejections_of
from rankpress.ranking.metrics import metric, named_metrics
from rankpress.ranking.metrics.metric_types import Answers, Measured
from rankpress.ranking.statistics import Floats, Ints


class Tally(NamedTuple):
    """Each array has one value for each test of the snapshot: the mean over the repeats, or NaN."""

    runs: Ints
    effective: Floats
    content: Floats
    failed: Floats
    followed: Floats
    cost: Floats
    latency: Floats
    measured: dict[str, Measured]  # the effective score, and each of the board's metrics
    opinions: Opinions
    rejections: dict[str, Rejections]  # by rule
    outcomes: dict[str, int]
    statuses: dict[str, int]


def tally_of(snapshot: Snapshot, model: str, runs: Sequence[Run], results: Sequence[Result]) -> Tally:
    """A pure function. `results` has one for each run, in the same order."""
    answers, price = Answers.of(snapshot, runs, results), snapshot.settings.info(model).price
    by_test = answers.means
    return Tally(
        runs=answers.per_test(),
        effective=by_test(answers.effective),
        content=by_test([result.content for result in results]),
        failed=by_test([result.status != "ok" for result in results]),
        followed=by_test([result.followed_format for result in results]),
        cost=by_test([cost_of(run, price) for run in runs]),
        latency=by_test([run.latency_s for run in runs]),
        measured={
            name: metric(name, snapshot.settings).measure(answers)
            for name in (EFFECTIVE, *named_metrics(snapshot.settings))
        },
        opinions=opinions_of(snapshot, runs, results),
        rejections=rejections_of(snapshot, runs, results),
        outcomes=dict(sorted(Counter(result.outcome for result in results).items())),
        statuses=dict(sorted(Counter(result.status for result in results).items())),
    )


def joined(parts: Sequence[Tally]) -> Tally:
    """From the tallies of consecutive ranges of tests."""
    if len(parts) == 1:
        return parts[0]
    whole: Tally = merged(parts)
    earlier_runs = accumulate((int(part.runs.sum()) for part in parts), initial=0)
    runs = [part.opinions.runs + count for part, count in zip(parts, earlier_runs, strict=False)]
    return whole._replace(opinions=whole.opinions._replace(runs=np.concatenate(runs)))


def merged(parts: Sequence[Any]) -> Any:
    """Arrays go end to end and counts add up, in whichever tuples and dicts they are."""
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    if isinstance(parts[0], tuple):
        return type(parts[0])(*map(merged, zip(*parts, strict=True)))
    if isinstance(parts[0], dict):
        keys = sorted({key for part in parts for key in part})
        return {key: merged([part[key] for part in parts if key in part]) for key in keys}
    return sum(parts)


def cost_of(run: Run, price: Price | None) -> float | None:
    if run.cost is None and price and run.input_tokens is not None and run.output_tokens is not None:
        return price.of(run.input_tokens, run.output_tokens)
    return run.cost
