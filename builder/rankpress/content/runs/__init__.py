"""A board's runs: validated row by row, and handed out one model at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter
from pathlib import Path

from rankpress.content.run_fields import COLUMNS
from rankpress.content.runs.repeats import counting_runs
from rankpress.content.runs.runs_file import Reader, RunsFile, Share, StoredRow
from rankpress.content.runs.scores import ScoreNeeds
from rankpress.content.tables import Table
from rankpress.model.board import ALL_TESTS, NUMERIC_FIELDS, Run, RunSource, Settings, TestRange
from rankpress.model.digests import digest
from rankpress.model.problems import Place, Problem, Source, collecting, stop_at
from rankpress.runtime.cache import Cache

_BATCH_TESTS = 10_000
_SLOT = attrgetter("test", "repeat")


@dataclass
class Spool(RunSource):
    """One model's runs, on the disk until they are loaded."""

    model: str
    needs: ScoreNeeds
    parts: list[tuple[RunsFile, Share]] = field(default_factory=list)

    def add(self, file: RunsFile, share: Share) -> None:
        self.parts.append((file, share))
        self.count += share.count
        self.chars += share.chars

    def load(self, tests: TestRange = ALL_TESTS) -> list[Run]:
        """Those that count."""
        rows = [row for file, share in self.parts for row in file.rows(self.model, share, tests)]
        runs = [tuple.__new__(Run, fields) for fields, _, _, _ in rows]
        has_reruns = len(set(map(_SLOT, runs))) < len(runs)
        are_answers = all(answered for _, _, _, answered in rows) and all(run.score is None for run in runs)
        self.superseded = 0
        if are_answers and not (has_reruns or self.needs.scales):
            return sorted(runs, key=_SLOT)
        origins = dict(zip(map(id, runs), rows, strict=True))  # by identity, since two runs can be equal
        runs.sort(key=_key if has_reruns else _SLOT)
        if has_reruns:
            stop_at(self._duplicates(runs, origins))
            runs = list(counting_runs(runs))
            self.superseded = len(rows) - len(runs)
        return self._checked(runs, origins)

    def _duplicates(self, runs: list[Run], origins: Mapping[int, StoredRow]) -> Iterator[Problem]:
        for first, run in pairwise(runs):
            if _key(first) == _key(run):
                what = f"{self.model} already has a run on test {run.test} at {_place(origins[id(first)])}."
                fix = "Remove one of them, or tell them apart by repeat or date."
                yield Problem(_place(origins[id(run)]), what, fix)

    def _checked(self, runs: list[Run], origins: Mapping[int, StoredRow]) -> list[Run]:
        checked, problems = [], []
        for run in runs:
            *_, answered = row = origins[id(run)]
            kept, fault = self.needs.checked(run, answered)
            if fault:
                problems.append(Problem(_place(row), *fault))
            checked.append(kept)
        stop_at(_first_of_each_kind(problems))
        return checked


def read_runs(
    tables: Iterable[Table],
    settings: Settings,
    tests: Collection[str],
    needs: ScoreNeeds,
    problems: list[Problem],
    *,
    scratch: Path,
    cache: Cache,
) -> dict[str, Spool]:
    """By model."""
    names = sorted(tests)
    measured = settings.model_dump(mode="json", include={"measures", "reported", "rank_by"})
    layout = digest(
        [settings.columns.model_dump(), settings.model_from_file, settings.pictures, measured, names]
    )
    bounds = names[_BATCH_TESTS::_BATCH_TESTS]
    reader = Reader(settings, cache, Cache(scratch / "runs", must_keep=True), layout, bounds)
    spools: dict[str, Spool] = {}
    for table in tables:
        with collecting(problems):
            file = RunsFile(table, reader)
            for model, share in file.shares(tests, problems).items():
                spools.setdefault(model, Spool(model, needs)).add(file, share)
    if cache.folder:
        rules = digest(repr((sorted(needs.scales.items()), sorted(needs.without_answer))))
        for spool in spools.values():
            spool.identity = digest([rules, [file.key for file, _ in spool.parts]])
    return dict(sorted(spools.items()))


def files_of(spools: Iterable[Spool]) -> list[RunsFile]:
    return list({id(file): file for spool in spools for file, _ in spool.parts}.values())


def measure_problems(settings: Settings, source: Source, spools: Iterable[Spool]) -> Iterator[Problem]:
    read = {column for file in files_of(spools) for column in file.columns}
    for name in settings.measures:
        place = source.at("measures", name)
        if name in COLUMNS and name not in NUMERIC_FIELDS:
            fix = "Give the measure another name, and name its column under columns.runs."
            yield Problem(place, f"{name} has another meaning in runs.", fix)
        elif read and name not in read:
            fix = f"Add it, or name your column as in: columns: {{runs: {{{name}: YOURS}}}}"
            yield Problem(
                place, f"no file of runs has a column {settings.columns.runs.get(name, name)}.", fix
            )


def unheeded_marks(spools: Iterable[Spool], public: Collection[str]) -> Iterator[Problem]:
    """Runs that say they are private, on tests that would be published."""
    fix = (
        "Set private: true on the test. To take only this answer off the site, "
        "list it in withheld.yml and remove the mark."
    )
    problems = [
        Problem(place, f"this run is marked private, but test {test} is not.", fix)
        for spool in spools
        for _, share in spool.parts
        for test, place in share.marked_private.items()
        if test in public
    ]
    return _first_of_each_kind(problems)


def _key(run: Run) -> tuple[str, str, int]:
    return run.test, run.date or "", run.repeat


def _place(row: StoredRow) -> Place:
    _, file, line, _ = row
    return Place(file, line)


def _first_of_each_kind(problems: list[Problem]) -> Iterator[Problem]:
    """A missing column is the same problem in every row of its file."""
    kinds = defaultdict(list)
    for problem in sorted(problems):
        kinds[problem.place.file, problem.fix].append(problem)
    for first, *others in kinds.values():
        more = f" This file has {len(others):,} more like it." if others else ""
        yield first._replace(what=first.what + more)
