"""What a function may be given whose result is kept: values that are their own key, and stored objects.

A stored object stands for itself by its hash and is read only when it is needed. Its hash and its reader
are paired here and nowhere else, so builds that have the same object share what is made of it.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from rankpress.model.board import Run
from rankpress.model.digests import digest_bytes, file_digest
from rankpress.model.judging import Verdict
from rankpress.model.results import Result
from rankpress.model.snapshot import Snapshot
from rankpress.model.votes import Vote
from rankpress.ranking.figures import Covered
from rankpress.record.build import Build, manifest_digest
from rankpress.record.format2 import SNAPSHOT_PARTS
from rankpress.record.packs import pack_rows
from rankpress.record.result_codec import VerdictRow
from rankpress.site.data.hashed_files import HashedFiles
from rankpress.site.data.privacy import Privacy, Published

T = TypeVar("T", covariant=True)


@dataclass(frozen=True)
class Input(Generic[T]):
    key: Any  # JSON data that changes whenever the value does
    load: Callable[[], T]


def key_of(make: Callable[..., object], inputs: Sequence[object], privacy: Privacy) -> str:
    """Of a call. It refuses a function that could see more than its arguments, and an unknown input."""
    if not make.__qualname__.isidentifier():
        raise TypeError(f"{make.__qualname__} must be a function at the top of its module")

    return digest_bytes(_as_json([make.__module__, make.__qualname__, inputs, privacy], privacy).encode())


def _as_json(inputs: object, privacy: Privacy) -> str:
    def named(value: Any) -> object:
        match value:
            case Input():
                return {"input": value.key}
            case Build():
                return [value.board, manifest_digest(value), privacy.of(value).key]
            case Privacy():
                return value.key
            case frozenset():
                return sorted(value)
            case HashedFiles():  # all that it gives has a key of its own
                return None
            case object(privacy=Privacy() as own) if is_dataclass(value):  # a board, with every field
                return _as_json([getattr(value, each.name) for each in fields(value)], own)
        raise TypeError(f"there is no key for {type(value).__name__}")

    return json.dumps(inputs, default=named)


def part(build: Build, name: str) -> Input[Any]:
    return Input(build.manifest.snapshot[name], partial(build.part, name))


def snapshot(build: Build) -> Input[Snapshot]:
    return Input([build.manifest.snapshot[name] for name in SNAPSHOT_PARTS], lambda: build.snapshot)


def coverage(build: Build) -> Input[Sequence[Covered]]:
    return Input(file_digest(build.folder / "coverage.parquet"), build.coverage)


def objects(build: Build) -> Input[Callable[[str], Path]]:
    """Gives an object's file. It needs no key, since the object's name is its hash."""
    return Input(None, lambda: build.store.path)


def pack_files(build: Build, pack: str) -> Input[list[Path]]:
    return Input(pack, partial(build.store.paths, pack))


def runs(build: Build, model: str) -> Input[Sequence[Run]]:
    return Input(build.manifest.models[model].runs, lambda: build.runs(model).load())


def result_files(build: Build, model: str) -> Input[list[Path]]:
    return Input(build.manifest.models[model].results, partial(build.results_paths, model))


def results(build: Build, model: str) -> Input[list[Result]]:
    files = build.manifest.models[model]
    return Input([files.results, files.verdicts], partial(build.results, model))


def verdicts(build: Build, model: str) -> Input[list[VerdictRow]]:
    return Input(build.files(model).verdicts, partial(build.verdict_rows, model))


def other_verdicts(build: Build) -> Input[dict[str, Verdict]]:
    """On labelled answers and on pairs."""
    return Input(build.manifest.snapshot["verdicts"], partial(build.verdicts, None))


def votes(build: Build) -> list[Input[Iterable[tuple[Vote, int]]]]:
    """One for each pack."""
    if not build.manifest.votes:
        return [Input(build.manifest.snapshot["preferences"], lambda: build.votes.items())]
    return [Input(pack, partial(pack_rows, build.store, pack)) for pack in build.manifest.votes]


def hidden(published: Published) -> Input[Callable[..., Any]]:
    """`Published.hidden`."""
    return Input(published.key, lambda: published.hidden)


def hidden_of(published: Published, model: str) -> Input[tuple[frozenset[str], dict[str, str]]]:
    """The private tests, and why others of the model's answers are withheld."""
    key = published.key and [published.key, model]
    return Input(key, lambda: (published.private, published.withheld_of(model)))
