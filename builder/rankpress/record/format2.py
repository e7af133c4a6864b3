"""The codec of format 2: between the types in memory and what is stored. docs/builds.md describes it.

Everything is stored by name and without its defaults. So a default must never change once it is released.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel
from pydantic_core import from_json, to_json
from xxhash import xxh3_128_intdigest

from rankpress.model.board import ALL_TESTS, Settings, Test, TestRange
from rankpress.model.digests import canonical, digest_bytes
from rankpress.model.judging import Label, Rubric, Verdict
from rankpress.model.rules import Definition, Rule
from rankpress.model.schema import Frozen, adapter
from rankpress.model.snapshot import Carried, Snapshot
from rankpress.record.parquet_files import Column, Table, Values
from rankpress.record.store import NOWHERE, Store, name_of

FORMAT = 2
MANIFEST = "build.json"
OBJECTS = "objects"
R = TypeVar("R")

_TEXT, _COUNT, _NUMBER, _FLAG = map(Column, ("VARCHAR", "BIGINT", "DOUBLE", "BOOLEAN"))
_REPEAT, _STATUS = Column("BIGINT", 1), Column("VARCHAR", "ok")

RUNS = Table(
    {
        "test": _TEXT,
        "repeat": _REPEAT,
        "output": Column("VARCHAR", ""),
        "status": _STATUS,
        "done_reason": _TEXT,
        "date": _TEXT,
        "latency_s": _NUMBER,
        "input_tokens": _COUNT,
        "output_tokens": _COUNT,
        "cost": _NUMBER,
        "score": _NUMBER,
        "messages": _TEXT,
        "images": _TEXT,
        "measures": _TEXT,
        "n": _COUNT,
        "standard_error": _NUMBER,
    }
)
RESULTS = Table(
    {
        "test": _TEXT,
        "repeat": _REPEAT,
        "status": _STATUS,
        "outcome": Column("VARCHAR", "scored"),
        "content": _NUMBER,
        "effective": _NUMBER,
        "followed_format": _FLAG,
        "match": _TEXT,
        "extracted": _TEXT,
        "steps": Column("VARCHAR", "[]"),  # JSON: [{check, state, score, gate, reason, args, verdict}, ...]
        "read_start": _COUNT,
        "read_end": _COUNT,
        "quoted": _TEXT,  # JSON: [[start, end, turn, call], ...]
    }
)
# Apart from the results, so that a change to another check of the rule does not store them again.
VERDICTS = Table({"test": _TEXT, "repeat": _REPEAT, "verdicts": Column("VARCHAR", "[]")})
# The part of a result that is a score. The rest explains it.
SCORE_COLUMNS = "test", "repeat", "status", "outcome", "content", "effective", "followed_format"
COVERAGE = Table(
    {"test": _TEXT, "state": _TEXT, "quorum": _FLAG, "models": _COUNT, "mean": _NUMBER, "doubt": _TEXT}
)
FLIPS = Table({"model": _TEXT, "test": _TEXT, "before": _NUMBER, "after": _NUMBER, "causes": _TEXT})
_BATCH_TESTS = 50_000
SNAPSHOT_PARTS = "settings", "tests", "rules", "rubrics", "prompts", "labels", "carried"


class ModelFiles(Frozen):
    runs: str  # the hash of its runs, however they are packed
    count: int
    chars: int
    packs: tuple[str, ...]
    results: str  # one row for each run, in the same order
    scores: str  # the hash of the results without their reasons
    verdicts: str | None = None  # the hash of those that its results rest on, however they are packed
    verdict_packs: tuple[str, ...] = ()
    slices: int = 1  # a large model is scored in this many ranges of tests
    superseded: int = 0  # runs in the content that newer ones have replaced


class Manifest(Frozen):
    format: int
    number: int
    date: str
    revision: int = 1  # of the scoring: see scoring/revision.py
    versions: dict[str, str]
    previous: str | None  # the byte hash of the manifest before this one
    input: str
    snapshot: dict[str, str]  # part to object
    models: dict[str, ModelFiles]
    votes: tuple[str, ...] = ()  # their packs
    files: dict[str, str]  # every object and file that the build uses, with its byte hash


def seal_of(manifest: bytes) -> bytes:
    """In the format of sha256sum."""
    return f"{digest_bytes(manifest)}  {MANIFEST}\n".encode()


def values_of(kind: Any, rows: Sequence[Any]) -> Values:
    """The columns of some named tuples of one kind."""
    columns = zip(*rows, strict=True) if rows else [()] * len(kind._fields)
    return dict(zip(kind._fields, columns, strict=True))


def rows_of(kind: type[R], values: Values) -> list[R]:
    """The opposite of `values_of`."""
    named: Any = kind
    return list(map(partial(tuple.__new__, named), zip(*map(values.__getitem__, named._fields), strict=True)))


def row_sum(rows: Iterable[Any]) -> int:
    """A hash that adds up: that of some rows is the same however they are cut into slices."""
    return sum(map(xxh3_128_intdigest, map(to_json, rows)))


def score_sum(results: Values) -> int:
    return row_sum(zip(*(results[column] for column in SCORE_COLUMNS), strict=True))


def sum_digest(sums: Iterable[int]) -> str:
    """From the `row_sum` of each slice."""
    return f"{sum(sums) % 2**128:032x}"


def read_rows(table: Table, kind: type[R], paths: Sequence[Path], tests: TestRange = ALL_TESTS) -> list[R]:
    """`kind` is a named tuple whose fields are columns of the table."""
    named: Any = kind
    return rows_of(kind, table.read_columns(paths, *named._fields, tests=tests))


def by_name(value: Any) -> Any:
    """As JSON data, with every model and named tuple as an object without its defaults."""
    if type(value) in (str, int, float, bool):
        return value
    if isinstance(value, BaseModel):
        return {
            field.alias or name: by_name(getattr(value, name))
            for name, field in type(value).model_fields.items()
            if not field.exclude and getattr(value, name) != field.get_default(call_default_factory=True)
        }
    if hasattr(value, "_field_defaults"):
        defaults = value._field_defaults
        return {n: by_name(v) for n, v in value._asdict().items() if n not in defaults or v != defaults[n]}
    if isinstance(value, Mapping):
        return {str(key): by_name(each) for key, each in value.items()}
    return list(map(by_name, value)) if isinstance(value, list | tuple) else value


def put_document(store: Store, document: Any) -> str:
    return store.put(canonical(document), ".json")


def read_document(store: Store, name: str) -> Any:
    return from_json(store.get(name))


def verdicts_from(document: Any) -> dict[str, Verdict]:
    return {verdict.key: verdict for verdict in adapter(list[Verdict]).validate_python(document)}


def snapshot_documents(snapshot: Snapshot, name_file: Callable[[bytes], str]) -> dict[str, Any]:
    """Each part but the tests. A file that a rule uses stands there by the name that `name_file` gives it."""
    return {
        "settings": snapshot.settings.written(),
        "rules": {
            name: {
                "definition": rule.definition.written(),
                "files": {path: name_file(data) for path, data in rule.files.items()},
            }
            for name, rule in snapshot.rules.items()
        },
        "rubrics": {name: rubric.written() for name, rubric in snapshot.rubrics.items()},
        "prompts": dict(snapshot.prompts),
        "labels": [label.written() for label in snapshot.labels],
        "carried": by_name(snapshot.carried),
    }


def put_snapshot(store: Store, snapshot: Snapshot) -> tuple[dict[str, str], set[str]]:
    """The object of each part, and the objects of the rules' files and of the pictures."""
    documents = snapshot_documents(snapshot, store.put)
    files = {name for rule in documents["rules"].values() for name in rule["files"].values()}
    for name, picture in snapshot.pictures.items():
        files.add(_put_picture(store, name, picture))
    parts = {part: put_document(store, document) for part, document in documents.items()}
    return parts | {"tests": put_tests(store, snapshot)}, files


def _put_picture(store: Store, name: str, picture: Path | bytes) -> str:
    """As it is, since it is compressed already."""
    if store is NOWHERE or store.path(name).exists():
        return name
    data = picture if isinstance(picture, bytes) else picture.read_bytes()
    return store.put_part(name_of(data, suffix=Path(name).suffix), lambda: data)


def put_tests(store: Store, snapshot: Snapshot) -> str:
    """Without defaults, and in batches, since all of a large board's JSON would take much memory."""
    name = snapshot.stored_names.get("tests")
    if not (name and (store is NOWHERE or store.path(name).exists())):
        name = snapshot.stored_names["tests"] = store.put_pieces(_tests_json(snapshot.in_order), ".json")
    return name


def _tests_json(tests: Sequence[Test]) -> Iterator[bytes]:
    for start in range(0, len(tests) or 1, _BATCH_TESTS):
        items = to_json(map(Test.written, tests[start : start + _BATCH_TESTS]))[1:-1]
        yield b"%b%b%b" % (b"," if start else b"[", items, b"" if start + _BATCH_TESTS < len(tests) else b"]")


def snapshot_part(part: str, document: Any, store: Store) -> Any:
    match part:
        case "settings":
            return Settings.model_validate(document)
        case "tests":
            return {test.id: test for test in adapter(tuple[Test, ...]).validate_python(document)}
        case "rules":
            return {
                name: Rule(
                    name,
                    Definition.model_validate(rule["definition"]),
                    {path: store.get(stored) for path, stored in rule["files"].items()},
                )
                for name, rule in document.items()
            }
        case "rubrics":
            return {name: Rubric.model_validate(rubric) for name, rubric in document.items()}
        case "labels":
            return tuple(map(Label.model_validate, document))
        case "carried":
            return Carried.model_validate(document)
    return document
