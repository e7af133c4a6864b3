"""`verify`: checks every byte of the record, then scores each build again from its own snapshot."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from rankpress.evaluation.evaluator import Evaluation, Inputs, evaluate
from rankpress.evaluation.reuse import engine_versions
from rankpress.model.digests import rounded
from rankpress.model.layout import BUILDS
from rankpress.model.problems import ContentError, Place, Problem, Source, collecting, stop_at
from rankpress.pipeline.outcomes import Verified
from rankpress.pipeline.suite_verification import verify_suite
from rankpress.record.build import Build
from rankpress.record.format2 import MANIFEST, RESULTS, SCORE_COLUMNS, by_name
from rankpress.record.history import open_history, recorded_boards
from rankpress.scoring.revision import REVISION

_SHOWN = 3


@dataclass(frozen=True)
class _Differences:
    results: list[str]
    figures: list[str]

    def __str__(self) -> str:
        found = [*self.results, *self.figures]
        more = [f"and {len(found) - _SHOWN} more"] if len(found) > _SHOWN else []
        return "; ".join([*found[:_SHOWN], *more])


def verify_site(hashes_only: bool = False) -> Iterator[Verified]:
    """Gives each build that passes, and raises the problems of the others at the end."""
    problems: list[Problem] = []
    if not (boards := recorded_boards()):
        problems.append(Problem(Place(str(BUILDS)), "there is no build here.", "Run: rankpress build"))
    histories = cache(open_history)
    for board in boards:
        with collecting(problems):
            for build in histories(board):
                with collecting(problems):
                    if build.is_suite:
                        yield verify_suite(build, histories, hashes_only)
                    else:
                        yield Verified(board, build.number, "intact.") if hashes_only else _verified(build)
    stop_at(problems)


def _verified(build: Build) -> Verified:
    engine = ", ".join(_engine_changes(build))
    try:
        found = _differences(build, score_again(build))
    except ContentError as error:
        if not engine:
            raise
        fault = error.problems[0].what
        return Verified(build.board, build.number, f"intact. Since then {engine}, and now {fault}")
    same = not (found.results or found.figures)
    if not (same or engine):
        what = f"the hashes hold, but the same engine gives other results: {found}."
        fix = "Either a Python rule is not deterministic, or the record was rewritten with its hashes."
        raise ContentError(Problem(Place(str(build.folder / MANIFEST)), what, fix))
    text = "intact." if found.results else "intact, same scores."
    if engine:
        total = sum(files.count for files in build.manifest.models.values())
        text += f" Since then {engine}, which would change {len(found.results):,} of {total:,} results."
    if found.figures:
        text += f" Today {', '.join(found.figures[:_SHOWN])}."
    return Verified(build.board, build.number, text, len(found.results))


def _engine_changes(build: Build) -> Iterator[str]:
    """rankpress's own version is no excuse: a release that changes a score has a new revision."""
    if build.manifest.revision != REVISION:
        yield f"scoring revision {build.manifest.revision} has become {REVISION}"
    recorded = build.manifest.versions
    for name, version in engine_versions(build.snapshot).items():
        if name != "rankpress" and recorded.get(name, version) != version:
            yield f"{name} {recorded[name]} has become {version}"


def score_again(build: Build) -> Evaluation:
    """Without history, store or cache, so that no recorded result can stand in for a new one."""
    models = build.manifest.models
    verdicts = {key: verdict for model in (None, *models) for key, verdict in build.verdicts(model).items()}
    sources = dict.fromkeys(build.snapshot.rules, Source(str(build.folder / MANIFEST), 0))
    runs = {model: build.runs(model) for model in models}
    votes = Counter({vote: count for vote, count in build.votes.items() if not vote.judge})
    return evaluate(
        Inputs(build.board, build.snapshot, runs, verdicts, sources, slices=build.slices, votes=votes)
    )


def _differences(build: Build, now: Evaluation) -> _Differences:
    results = []
    for model, scored in now.models.items():
        recorded = RESULTS.read(build.store.paths(build.manifest.models[model].results), *SCORE_COLUMNS)
        if len(recorded) != len(scored.score_rows):
            results.append(f"{model} has {len(recorded)} results for {len(scored.score_rows)} runs")
        results += (_change(model, a, b) for a, b in zip(recorded, scored.score_rows, strict=False) if a != b)
    old, new = rounded(by_name(build.ranking)), rounded(by_name(now.ranking))
    old_entries, new_entries = ({entry["model"]: entry for entry in each["entries"]} for each in (old, new))
    if build.manifest.revision != REVISION:
        # Intervals and the like are computed in other ways now, and would differ in every old build.
        old_entries, new_entries = (
            {entry.model: rounded([entry.rank, entry.effective]) for entry in ranking.entries}
            for ranking in (build.ranking, now.ranking)
        )
        old = new
    models = [
        model for model in old_entries | new_entries if old_entries.get(model) != new_entries.get(model)
    ]
    figures = [f"{model} has other figures in the ranking" for model in models]
    if not figures and any(new.get(key) != value for key, value in old.items()):
        figures.append("the categories, comparisons or counts of the ranking differ")
    if build.manifest.revision == REVISION and rounded(build.coverage()) != rounded(now.coverage):
        figures.append("the tests have other figures in the coverage table")
    if build.manifest.revision == REVISION and (
        build.votes != now.voting.poll.votes
        or rounded(by_name(build.vote_report)) != rounded(by_name(now.voting.report))
    ):
        figures.append("the judge's votes or their check differ")
    return _Differences(results, figures)


def _change(model: str, old: Sequence[Any], new: Sequence[Any]) -> str:
    was, now = (dict(zip(SCORE_COLUMNS, row, strict=True)) for row in (old, new))
    return (
        f"{model} on test {was['test']} was {was['outcome']} {was['effective']} "
        f"and is {now['outcome']} {now['effective']}"
    )
