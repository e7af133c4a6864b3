"""Reading a build: its manifest, its frozen snapshot and its figures."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
from pydantic_core import from_json

from rankpress.model.board import Test
from rankpress.model.changes import Changes, Flip
from rankpress.model.digests import file_digest
from rankpress.model.facets import in_order
from rankpress.model.judging import Verdict
from rankpress.model.measures import Figure
from rankpress.model.results import Result
from rankpress.model.snapshot import Snapshot
from rankpress.model.suites import Pin, Suite
from rankpress.model.votes import Votes
from rankpress.ranking.averaging import means_by
from rankpress.ranking.figures import Covered, Ranking
from rankpress.ranking.graders.calibration import Calibration
from rankpress.ranking.metrics import figure_of
from rankpress.ranking.statistics import Floats, Mask
from rankpress.ranking.votes.poll import Poll
from rankpress.ranking.votes.report import VoteReport, report_on
from rankpress.record import format2, result_codec
from rankpress.record.format2 import MANIFEST, Manifest, ModelFiles
from rankpress.record.packs import VERDICT_PACKS, StoredRuns, from_preferences, load_votes
from rankpress.record.store import NOWHERE, Store

T = TypeVar("T")

SUITE_PART = "suite"


@dataclass(eq=False)
class Build:
    """A recorded build, or a draft that waits in a temporary folder. Parts are read when first asked for."""

    board: str
    folder: Path
    manifest: Manifest
    store: Store
    shared: dict[Hashable, Any]  # what has been read, for all builds of the board

    is_converted: ClassVar[bool] = False  # from an older format, so a new build can use none of its objects

    @property
    def number(self) -> int:
        return self.manifest.number

    @property
    def is_suite(self) -> bool:
        return SUITE_PART in self.manifest.snapshot

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot(**{part: self.part(part) for part in format2.SNAPSHOT_PARTS})

    @cached_property
    def ranking(self) -> Ranking:
        stored = self.figures("ranking")
        categories = {name: stored["categories"][name] for name in in_order(stored["categories"])}
        return Ranking.model_validate(stored | {"categories": categories})

    @cached_property
    def figure(self) -> Figure:
        """The one that ranks: what `score`, its interval and its causes are values of."""
        return self.figure_of(self.ranking.rank_by)

    def figure_of(self, name: str) -> Figure:
        return figure_of(name, self.part("settings"), self.ranking)

    @cached_property
    def changes(self) -> Changes:
        return Changes.model_validate(self.figures("changes"))

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.model_validate(self.document("calibration"))

    @cached_property
    def votes(self) -> Votes:
        """All, counted or not."""
        if "preferences" in self.manifest.snapshot:
            return from_preferences(self.document("preferences"))
        return self.once(("votes", self.manifest.votes), lambda: load_votes(self.store, self.manifest.votes))

    @cached_property
    def vote_report(self) -> VoteReport:
        """Builds before scoring revision 3 have the judge's votes, but no report on them."""
        if "vote_report" in self.manifest.snapshot:
            return VoteReport.model_validate(self.document("vote_report"))
        if not self.votes:
            return VoteReport()
        on_pairs = (verdict for verdict in self.verdicts(None).values() if verdict.pair)
        return report_on(self.snapshot, Votes(), self.votes, on_pairs)

    @cached_property
    def poll(self) -> Poll:
        return Poll(self.snapshot, self.votes, self.vote_report.untrusted)

    def coverage(self) -> Sequence[Covered]:
        """In the order of the snapshot's tests."""
        paths = [self.folder / "coverage.parquet"]
        return self.once(self._coverage_key, lambda: format2.read_rows(format2.COVERAGE, Covered, paths))

    @property
    def _coverage_key(self) -> Hashable:
        return "coverage", self.manifest.files[f"{self.number}/coverage.parquet"]

    def flips(self) -> list[Flip]:
        return format2.read_rows(format2.FLIPS, Flip, [self.folder / "flips.parquet"])

    def runs(self, model: str) -> StoredRuns:
        files = self.manifest.models[model]
        return StoredRuns(self.store, files.packs, count=files.count, chars=files.chars)

    def results_paths(self, model: str) -> list[Path]:
        """For `format2.RESULTS`."""
        return self.store.paths(self.files(model).results)

    def results(self, model: str) -> list[Result]:
        return result_codec.read_results(
            self.results_paths(model), result_codec.by_run(self.verdict_rows(model))
        )

    def scores(self, model: str) -> tuple[Floats, Mask]:
        """For each test the model's effective score or NaN, and whether it ran the test."""
        positions, paths = self.snapshot.positions, self.store.paths(self.manifest.models[model].results)
        rows = format2.RESULTS.read(paths, "test", "effective")
        index = np.array([positions[test] for test, _ in rows], dtype=np.intp)
        scores = means_by(index, np.array([score for _, score in rows], dtype=float), len(positions))
        return scores, np.bincount(index, minlength=len(positions)) > 0

    def verdicts(self, model: str | None) -> dict[str, Verdict]:
        """Those on a model's answers; for None, those on labelled answers and on pairs."""
        if model is None:
            return format2.verdicts_from(self.document("verdicts"))
        stored = (result_codec.verdicts_in(row.verdicts) for row in self.verdict_rows(model))
        return {verdict.key: verdict for verdicts in stored for verdict in verdicts}

    def verdict_rows(self, model: str) -> list[result_codec.VerdictRow]:
        return VERDICT_PACKS.load(*self.verdict_packs(model))

    def part(self, part: str) -> Any:
        """One part of the snapshot."""
        key = part, self.manifest.snapshot[part]
        return self.once(key, lambda: format2.snapshot_part(part, self.document(part), self.store))

    def share_tests(self, snapshot: Snapshot) -> None:
        """Spares every build of the board that has these same tests from reading them."""
        self.shared.setdefault(("tests", format2.put_tests(NOWHERE, snapshot)), snapshot.tests)

    def remember(self, snapshot: Snapshot, coverage: Sequence[Covered], votes: Votes) -> None:
        """Spares a new build from reading what it has just written."""
        self.share_tests(snapshot)
        self.shared.setdefault(self._coverage_key, coverage)
        self.shared["votes", self.manifest.votes] = votes

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self.shared:
            self.shared[key] = make()
        made: T = self.shared[key]
        return made

    # An older format overrides what follows, to give the same as format 2 does.

    def files(self, model: str) -> ModelFiles:
        """With hashes that can be compared with those of a new build."""
        return self.manifest.models[model]

    def verdict_packs(self, model: str) -> tuple[Store, Sequence[str]]:
        return self.store, self.manifest.models[model].verdict_packs

    def figures(self, name: str) -> Any:
        """ranking.json or changes.json, as data."""
        document = from_json((self.folder / f"{name}.json").read_bytes())
        return document | {"categories": self.document("categories")} if name == "ranking" else document

    def document(self, part: str) -> Any:
        """One of the objects that the manifest lists under `snapshot`, as data."""
        return format2.read_document(self.store, self.manifest.snapshot[part])


def private_tests(builds: Sequence[Build]) -> set[str]:
    """A test is private in all builds if the newest build that holds it says so."""
    newest: dict[str, Test] = {}
    for build in builds:
        newest |= build.part("tests")
    return {name for name, test in newest.items() if test.private}


def suite_of(build: Build) -> Suite:
    key = SUITE_PART, build.manifest.snapshot[SUITE_PART]
    return build.once(key, lambda: Suite.model_validate(build.document(SUITE_PART)))


def manifest_digest(build: Build) -> str:
    """It covers every byte of the build."""
    return build.once(("manifest digest", build), lambda: file_digest(build.folder / MANIFEST))


def pinned_build(pin: Pin, builds: Sequence[Build]) -> Build | None:
    """Among the builds of the pin's board. None if it is gone, or if another build has its number."""
    if pin.build <= len(builds) and manifest_digest(build := builds[pin.build - 1]) == pin.digest:
        return build
    return None
