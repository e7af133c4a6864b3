"""Reading a build: its manifest, its frozen snapshot and its figures. docs/builds.md gives the format."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from rankpress.builds.averaging import means_by
from rankpress.builds.calibration import Calibration
from rankpress.builds.changes import Changes, Flip
from rankpress.builds.figures import Covered, Preference, Ranking
from rankpress.builds.packs import StoredRuns
from rankpress.builds.statistics import Floats, Mask
from rankpress.builds.store import Store, read_table
from rankpress.model.board import Settings, Test
from rankpress.model.judging import Label, Rubric, Verdict
from rankpress.model.messages import Message
from rankpress.model.results import Result, Step
from rankpress.model.rules import Definition, Rule
from rankpress.model.schema import Frozen
from rankpress.model.snapshot import Snapshot

FORMAT = 1
MANIFEST = "build.json"
SEAL = "build.sha256"


class ModelFiles(Frozen):
    runs: str  # the hash of its runs, however they are packed
    count: int
    chars: int
    packs: tuple[str, ...]
    results: str  # one row for each run, in the same order
    scores: str  # the hash of the results without their reasons
    verdicts: str | None


class Manifest(Frozen):
    format: int
    number: int
    date: str
    versions: dict[str, str]
    previous: str | None  # the byte hash of the manifest before this one
    input: str
    snapshot: dict[str, str]  # part to object
    models: dict[str, ModelFiles]
    files: dict[str, str]  # every object and file that the build uses, with its byte hash


class Build:
    """A recorded build, or a draft that waits in a temporary folder. Parts are read when first asked for."""

    def __init__(
        self, board: str, folder: Path, manifest: Manifest, store: Store, shared: dict[str, Any]
    ) -> None:
        """`shared` holds parsed objects by name, for all builds of a board."""
        self.board, self.folder, self.manifest, self.store, self.shared = (
            board,
            folder,
            manifest,
            store,
            shared,
        )
        self.number = manifest.number

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot(*map(self.part, ("settings", "tests", "rules", "rubrics", "prompts", "labels")))

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking.model_validate_json((self.folder / "ranking.json").read_bytes())

    @cached_property
    def changes(self) -> Changes:
        return Changes.model_validate_json((self.folder / "changes.json").read_bytes())

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.model_validate(self.store.document(self.manifest.snapshot["calibration"]))

    @cached_property
    def preferences(self) -> tuple[Preference, ...]:
        return tuple(
            map(Preference.model_validate, self.store.document(self.manifest.snapshot["preferences"]))
        )

    def coverage(self) -> list[Covered]:
        """In the order of the snapshot's tests."""
        return list(map(Covered._make, read_table(self.folder / "coverage.parquet")))

    def flips(self) -> list[Flip]:
        return list(map(Flip._make, read_table(self.folder / "flips.parquet")))

    def runs(self, model: str) -> StoredRuns:
        files = self.manifest.models[model]
        return StoredRuns(self.store, files.packs, files.count, files.chars)

    def results_path(self, model: str) -> Path:
        return self.store.path(self.manifest.models[model].results)

    def results(self, model: str) -> list[Result]:
        return list(map(result_from, read_table(self.results_path(model))))

    def scores(self, model: str) -> tuple[Floats, Mask]:
        """For each test the model's effective score or NaN, and whether it ran the test."""
        positions = self.snapshot.positions
        rows = read_table(self.results_path(model), "test", "effective")
        index = np.array([positions[test] for test, _ in rows], dtype=np.intp)
        scores = means_by(index, np.array([score for _, score in rows], dtype=float), len(positions))
        return scores, np.bincount(index, minlength=len(positions)) > 0

    def verdicts(self, model: str | None) -> dict[str, Verdict]:
        """Those on a model's answers; for None, those on labelled answers and on pairs."""
        name = self.manifest.snapshot["verdicts"] if model is None else self.manifest.models[model].verdicts
        if name is None:
            return {}
        if "verdicts" not in self.shared:
            self.shared["verdicts"] = TypeAdapter(list[Verdict])
        return {
            verdict.key: verdict for verdict in self.shared["verdicts"].validate_json(self.store.file(name))
        }

    def part(self, part: str) -> Any:
        """One part of the snapshot."""
        key = f"{part} {self.manifest.snapshot[part]}"
        if key not in self.shared:
            self.shared[key] = _parsed(part, self.store.document(self.manifest.snapshot[part]), self.store)
        return self.shared[key]


def private_tests(builds: Sequence[Build]) -> set[str]:
    """A test is private in all builds if the newest build that holds it says so."""
    newest: dict[str, Test] = {}
    for build in builds:
        newest |= build.snapshot.tests
    return {name for name, test in newest.items() if test.private}


def result_from(row: tuple[Any, ...]) -> Result:
    steps = tuple(Step._make((*step[:4], step[4] and Message(*step[4]))) for step in json.loads(row[9]))
    return Result._make((*row[:9], steps, (), tuple(json.loads(row[10]))))


def result_row(result: Result) -> tuple[Any, ...]:
    return (*result[:10], result.verdicts)


def put_snapshot(store: Store, snapshot: Snapshot) -> tuple[dict[str, str], set[str]]:
    """The object of each part, and the objects of the rules' files."""
    files = {
        name: {path: store.put_file(data) for path, data in rule.files.items()}
        for name, rule in snapshot.rules.items()
    }
    parts = {
        "settings": snapshot.settings.written(),
        "tests": [test.written() for test in snapshot.in_order],
        "rules": {name: [rule.definition.written(), files[name]] for name, rule in snapshot.rules.items()},
        "rubrics": {name: rubric.written() for name, rubric in snapshot.rubrics.items()},
        "prompts": dict(snapshot.prompts),
        "labels": [label.written() for label in snapshot.labels],
    }
    objects = {name for of_rule in files.values() for name in of_rule.values()}
    return {part: store.put_document(document) for part, document in parts.items()}, objects


def _parsed(part: str, document: Any, store: Store) -> Any:
    match part:
        case "settings":
            return Settings.model_validate(document)
        case "tests":
            return {test["id"]: Test.model_validate(test) for test in document}
        case "rules":
            return {
                name: Rule(
                    name, Definition.model_validate(written), {p: store.file(o) for p, o in files.items()}
                )
                for name, (written, files) in document.items()
            }
        case "rubrics":
            return {name: Rubric.model_validate(rubric) for name, rubric in document.items()}
        case "labels":
            return tuple(map(Label.model_validate, document))
    return document
