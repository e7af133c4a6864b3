"""Writing the files of a new build into a folder that is not yet part of the record."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from rankpress.model.changes import Changes, Flip
from rankpress.model.digests import digest, file_digest
from rankpress.model.judging import Verdict
from rankpress.model.layout import BUILDS, SEAL
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.model.snapshot import Snapshot
from rankpress.model.votes import Votes
from rankpress.ranking.figures import Covered, Ranking
from rankpress.ranking.graders.calibration import Calibration
from rankpress.record import format2
from rankpress.record.build import Build
from rankpress.record.format2 import FORMAT, MANIFEST, OBJECTS, Manifest, ModelFiles, seal_of
from rankpress.record.packs import put_votes
from rankpress.record.store import Store
from rankpress.scoring.revision import REVISION


@dataclass(frozen=True)
class Contents:
    """Everything that a build holds. The objects of `models` are in the store already."""

    snapshot: Snapshot
    ranking: Ranking
    versions: Mapping[str, str]
    changes: Changes = field(default_factory=Changes)
    flips: Sequence[Flip] = ()
    coverage: Sequence[Covered] = ()
    models: Mapping[str, ModelFiles] = field(default_factory=dict)
    calibration: Calibration = field(default_factory=Calibration)
    votes: Votes = field(default_factory=Votes)
    verdicts: Sequence[Verdict] = ()  # on labelled answers and on pairs, sorted by key
    documents: Mapping[str, Any] = field(default_factory=dict)  # further parts, for `Build.document`


def draft_store(board: str, scratch: Path) -> Store:
    """The board's objects. New ones wait in `scratch`, which must outlive the draft."""
    (scratch / OBJECTS).mkdir(parents=True)
    return Store(BUILDS / board / OBJECTS, scratch / OBJECTS)


def write_build(
    board: str, history: Sequence[Build], contents: Contents, store: Store, folder: Path
) -> Build:
    number = history[-1].number + 1 if history else 1
    ranking = format2.by_name(contents.ranking)
    parts, rule_files = format2.put_snapshot(store, contents.snapshot)
    further = {"verdicts": contents.verdicts, **contents.documents}
    parts |= {name: format2.put_document(store, format2.by_name(each)) for name, each in further.items()}
    packs = history[-1].manifest.votes if history else ()
    packs = put_votes(store, contents.votes, history[-1].votes if packs else Votes(), packs)
    fingerprint = digest(
        [parts, {model: [f.runs, f.verdicts] for model, f in contents.models.items()}, *packs]
    )
    documents = {
        # No other build has this object, so it stays behind as evidence if the build's folder is deleted.
        "marker": {"build": number, "input": fingerprint},
        "categories": ranking.pop("categories", {}),
        "calibration": format2.by_name(contents.calibration),
    }
    parts |= {name: format2.put_document(store, document) for name, document in documents.items()}

    folder.mkdir()
    (folder / "ranking.json").write_bytes(to_json(ranking))
    (folder / "changes.json").write_bytes(to_json(format2.by_name(contents.changes)))
    format2.COVERAGE.write(folder / "coverage.parquet", format2.values_of(Covered, contents.coverage))
    format2.FLIPS.write(folder / "flips.parquet", format2.values_of(Flip, contents.flips))

    objects = {*parts.values(), *rule_files, *packs}
    for files in contents.models.values():
        objects.update((*files.packs, files.results, *files.verdict_packs))
    objects.update([part for name in objects for part in store.parts(name)])
    known = history[-1].manifest.files if history else {}  # checked when the history was opened
    manifest = Manifest(
        format=FORMAT,
        number=number,
        date=f"{build_date():%Y-%m-%dT%H:%M:%SZ}",
        revision=REVISION,
        versions=dict(contents.versions),
        previous=file_digest(history[-1].folder / MANIFEST) if history else None,
        input=fingerprint,
        snapshot=parts,
        models=dict(contents.models),
        votes=packs,
        files={f"{number}/{path.name}": file_digest(path) for path in sorted(folder.iterdir())}
        | {
            f"{OBJECTS}/{name}": known.get(f"{OBJECTS}/{name}") or file_digest(store.path(name))
            for name in sorted(objects)
        },
    )
    data = manifest.model_dump_json(indent=1, exclude_defaults=True).encode() + b"\n"
    (folder / MANIFEST).write_bytes(data)
    (folder / SEAL).write_bytes(seal_of(data))
    build = Build(board, folder, manifest, store, history[-1].shared if history else {})
    build.remember(contents.snapshot, contents.coverage, contents.votes)
    return build


def build_date() -> datetime:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError):
        fix = "Set it to a whole number of seconds since 1970, or unset it."
        raise ContentError(
            Problem(Place("SOURCE_DATE_EPOCH"), f"{epoch} is not a valid time.", fix)
        ) from None
