"""A board's next build, complete but still in a temporary folder."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from rankpress import __version__
from rankpress.builds.advice import advice, disclosures
from rankpress.builds.attribution import attribute
from rankpress.builds.changes import Changes
from rankpress.builds.evaluation import Evaluation, evaluate, follows_failure
from rankpress.builds.freezing import freeze_board
from rankpress.builds.history import OBJECTS, file_digest, open_history, seal_of
from rankpress.builds.record import FORMAT, MANIFEST, SEAL, Build, Manifest, put_snapshot
from rankpress.builds.store import COVERAGE, FLIPS, Store, write_table
from rankpress.model.digests import canonical, digest
from rankpress.model.layout import BUILDS
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.model.snapshot import Snapshot
from rankpress.scoring.compiled import checks_of


@dataclass(frozen=True)
class Draft:
    board: str
    history: list[Build]
    build: Build | None  # None: no input and no score differs from the latest build
    pending: int  # verdicts that are missing
    notes: list[Problem]

    @property
    def builds(self) -> list[Build]:
        return [*self.history, self.build] if self.build else self.history


def draft_board(board: str, scratch: Path) -> Draft:
    """`scratch` is a folder of the draft's own, which must outlive it."""
    history = open_history(board)
    (scratch / OBJECTS).mkdir(parents=True)
    store = Store(BUILDS / board / OBJECTS, scratch / OBJECTS)
    inputs = freeze_board(board, history, scratch)
    now = evaluate(inputs, history, store, follows_failure(history))
    parts, rule_files = put_snapshot(store, now.snapshot)
    parts["verdicts"] = store.put_document(now.verdicts)
    models = {model: scored.files for model, scored in now.models.items()}
    fingerprint = digest([parts, {model: [files.runs, files.verdicts] for model, files in models.items()}])
    build = None
    if not (history and history[-1].manifest.input == fingerprint and _same_scores(history[-1], now)):
        build = _write(board, history, now, fingerprint, parts, rule_files, store, scratch / "build")
    pending = len({key for scored in now.models.values() for key in scored.pending})
    latest = build or history[-1]
    return Draft(
        board, history, build, pending, [*inputs.notes, *advice(latest), *disclosures(history, latest)]
    )


def _same_scores(build: Build, now: Evaluation) -> bool:
    return all(
        files.scores == now.models[model].files.scores for model, files in build.manifest.models.items()
    )


def engine_versions(snapshot: Snapshot) -> dict[str, str]:
    libraries = {
        name for rule in snapshot.rules.values() for check in checks_of(rule) for name in check.libraries()
    }
    return {"rankpress": __version__} | {name: version(name) for name in sorted(libraries)}


def build_date() -> datetime:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError):
        mend = "Set it to a whole number of seconds since 1970, or unset it."
        raise ContentError(Problem(Place("SOURCE_DATE_EPOCH"), f"{epoch} is no time.", mend)) from None


def _write(
    board: str,
    history: Sequence[Build],
    now: Evaluation,
    fingerprint: str,
    parts: Mapping[str, str],
    rule_files: set[str],
    store: Store,
    folder: Path,
) -> Build:
    versions, number = engine_versions(now.snapshot), len(history) + 1
    changes, flips = attribute(history[-1], now, versions) if history else (Changes(), [])
    folder.mkdir()
    (folder / "ranking.json").write_bytes(now.ranking.model_dump_json().encode())
    (folder / "changes.json").write_bytes(changes.model_dump_json().encode())
    write_table(folder / "coverage.parquet", COVERAGE, canonical(now.coverage))
    write_table(folder / "flips.parquet", FLIPS, canonical(flips))
    parts = {
        **parts,
        # No other build has this object, so it stays behind as evidence if the build's folder is deleted.
        "marker": store.put_document({"build": number, "input": fingerprint}),
        "calibration": store.put_document(now.calibration.written()),
        "preferences": store.put_document([each.written() for each in now.preferences]),
    }
    models = {model: scored.files for model, scored in now.models.items()}
    objects = {*parts.values(), *rule_files}
    for files in models.values():
        objects.update(filter(None, (*files.packs, files.results, files.verdicts)))
    manifest = Manifest(
        format=FORMAT,
        number=number,
        date=f"{build_date():%Y-%m-%dT%H:%M:%SZ}",
        versions=versions,
        previous=file_digest(history[-1].folder / MANIFEST) if history else None,
        input=fingerprint,
        snapshot=parts,
        models=models,
        files={f"{number}/{path.name}": file_digest(path) for path in sorted(folder.iterdir())}
        | {f"{OBJECTS}/{name}": file_digest(store.path(name)) for name in sorted(objects)},
    )
    data = manifest.model_dump_json(indent=1).encode() + b"\n"
    (folder / MANIFEST).write_bytes(data)
    (folder / SEAL).write_bytes(seal_of(data))
    return Build(board, folder, manifest, store, history[-1].shared if history else {})
