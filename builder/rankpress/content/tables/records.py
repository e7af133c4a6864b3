"""JSON and YAML, in which every row names its own columns."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from rankpress.content.decoding.json_files import AS_TYPED, JsonKind, json_values, too_deep
from rankpress.content.decoding.json_text import Unquoted
from rankpress.content.decoding.text_files import MAX_DEPTH, MAX_ROW, refusal, well_formed
from rankpress.content.decoding.yaml_files import read_yaml
from rankpress.content.tables.headers import (
    ANSWER,
    OBJECTS,
    Header,
    Row,
    Shape,
    find_columns,
    folded,
    gather_parts,
    is_column,
    missing_columns,
    read_header,
)
from rankpress.model.problems import Place, Problem, Source

MAX_JSON_BYTES = 256_000_000
KEY, VALUE = "id", "value"  # the columns of an object's keys and plain values, where all are read as written
_SAME_FAULTS = 20  # a name that is wrong in every row is not listed for every row
_LISTED = 10_001


def json_rows(path: Path, shape: Shape) -> Iterator[Row | Problem]:
    file = str(path)
    kind = JsonKind(AS_TYPED, MAX_JSON_BYTES, MAX_ROW, partial(_wrapped, file, shape), partial(_keyed, shape))
    return record_rows(file, json_values(path, kind), shape, typed=False)


def yaml_rows(path: Path, shape: Shape) -> Iterator[Row | Problem]:
    data, source = read_yaml(path, mark_unquoted=True)
    if (key := _wrapped(source.file, shape, data, 1)) is not None:
        data, source = data[key], source.inside(key)
    if isinstance(data, list):
        records = [(record, source.inside(position)) for position, record in enumerate(data)]
    elif row_of := _keyed(shape, data):
        records = [(row_of(name, value), source.inside(name)) for name, value in data.items()]
    else:
        records = [(data, source)]
    answer = shape.written(ANSWER)
    for record, where in records:
        if isinstance(record, dict) and (*where.prefix, answer) in where.lines:
            record.setdefault(answer, None)  # a key without a value is dropped, but this one is an answer
    return record_rows(source.file, records, shape, typed=True)


def _wrapped(file: str, shape: Shape, data: Any, line: int) -> str | None:
    """The key of the rows in a file such as {"version": 1, "tests": [...]}."""
    if not isinstance(data, dict):
        return None
    lists = [key for key, value in data.items() if isinstance(value, list) and not is_column(key, shape)]
    keys = [key for key in lists if data[key] and _required_in(data[key][0], shape)]
    if not keys and len(lists) == 1 and not _required_in(data, shape):
        keys = [key for key in lists if all(isinstance(item, dict) for item in data[key][:1])]
    if not keys or (_required_in(data, shape) == len(shape.required) > 1):
        return None
    if len(keys) > 1:
        raise refusal(file, line, f"both {keys[0]} and {keys[1]} hold rows.", "Give each its own file.")
    passed_over = ("description",) if shape.strict else ("description", "prompt", "expected")
    # To pass over `private: true` or `model: x` here would change what the rows mean.
    if beside := [key for key in data if key not in passed_over and is_column(key, shape)]:
        what = f"{beside[0]} is outside the list {keys[0]}, where it is not read."
        raise refusal(file, line, what, "Write it in each row, or remove it.")
    return str(keys[0])


def _keyed(shape: Shape, data: Any) -> Callable[[str, Any], Any] | None:
    """For a file such as {"q1": {"output": "4"}}, or {"q1": "4"}, which has its rows under their ids."""
    if not (isinstance(data, dict) and data) or any(is_column(key, shape) for key in data):
        return None
    if shape.as_written:
        key, only = KEY, VALUE
    else:
        key = shape.written("test" if "test" in shape.known else shape.known[0])
        only = shape.written(ANSWER if ANSWER in shape.known else "expected")
    if all(isinstance(value, dict) for value in data.values()):
        return lambda name, row: row if folded(key) in map(folded, row) else {key: name} | row
    is_flat = not any(isinstance(value, dict) for value in data.values())
    return (lambda name, value: {key: name, only: value}) if is_flat and len(data) > 1 else None


def _required_in(record: Any, shape: Shape) -> int:
    columns = find_columns(list(record), shape) if isinstance(record, dict) else []
    return len(shape.required) - len(shape.missing({column.name for column in columns}))


def record_rows(
    file: str, records: Iterable[tuple[Any, Source | int] | Problem], shape: Shape, *, typed: bool
) -> Iterator[Row | Problem]:
    header_of = lru_cache(maxsize=1024)(partial(read_header, shape=shape, typed=typed))
    faults: Counter[str] = Counter()
    lacking: dict[str, list[Place]] = defaultdict(list)
    never = set(shape.required)
    keys: tuple[str, ...] = ()
    for found in records:
        if isinstance(found, Problem):
            yield found
            continue
        record, where = found
        source = Source(file, where) if isinstance(where, int) else where
        if not record or not isinstance(record, dict):
            if record:
                fix = f"Write each row with keys and values, such as {shape.written(shape.known[0])}."
                yield Problem(source.at(), f"{record!r:.40} is not a row.", fix)
            continue
        header = header_of(keys := tuple(record))
        for key, what, fix in header.faults:
            faults[what] += 1
            if (typed and shape.strict) or faults[what] <= _SAME_FAULTS:
                yield Problem(source.at(key), well_formed(what), fix)
        try:
            row = record_row(header, list(record.values()))
        except RecursionError:
            yield too_deep(source.at())
            continue
        if never:
            never.intersection_update(header.missing)
        if header.missing and (missing := [name for name in header.missing if not shape.may_lack(row, name)]):
            for name in missing:
                if len(lacking[name]) < _LISTED:
                    lacking[name].append(source.at())
            continue
        yield row, source
    if absent := [name for name in lacking if name in never]:
        yield missing_columns(lacking[absent[0]][0], absent, map(well_formed, keys), shape)
    for name in sorted(lacking.keys() - never):
        fix = f"Add {shape.written(name)}" + (', with "" for an empty answer.' if name == ANSWER else ".")
        yield from (Problem(place, f"this row has no {shape.written(name)}.", fix) for place in lacking[name])


def record_row(header: Header, values: Sequence[Any]) -> dict[str, Any]:
    """Null is an empty cell. Raises RecursionError past the limit of depth."""
    row = {
        name: value if type(value) is str and value.isascii() else _cell(name, value, header.as_written)
        for position, name in header.whole
        if (value := values[position]) is not None or name == ANSWER
    }
    if header.parts:
        columns = (part._replace(part=_plain(part.part, 1, False)) for part in header.parts)
        parts = ((part, values[part.position]) for part in columns)
        gather_parts(row, ((part, _cell(part.name, value)) for part, value in parts if value is not None))
    return row


def _cell(name: str, value: Any, as_json: bool = False) -> Any:
    if type(value) is Unquoted:
        return str(value)
    return "" if value is None else _plain(value, 1, name in OBJECTS or as_json)


def _plain(value: Any, depth: int, as_json: bool) -> Any:
    """`as_json`: the value may become JSON text again, so its numbers and nulls stay what they are."""
    if isinstance(value, str):
        return value if as_json and type(value) is Unquoted else well_formed(str(value))
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, list):
        return [_plain(item, depth + 1, as_json) for item in value]
    if isinstance(value, dict):
        kept = ((key, item) for key, item in value.items() if as_json or item is not None)
        return {well_formed(key): _plain(item, depth + 1, as_json) for key, item in kept}
    return value
