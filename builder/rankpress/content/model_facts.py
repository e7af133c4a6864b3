"""content/models.yml, or a table in its place: facts about models, for the whole site."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from rankpress.content.decoding.cells import FixableError, flag_text, name_text, read_number, tidy
from rankpress.content.decoding.yaml_files import read_yaml
from rankpress.content.tables import Shape, read_file
from rankpress.model.facts import SIZE_UNITS, Catalog, Fact, ModelFacts, are_versions
from rankpress.model.layout import BOARDS, MODELS
from rankpress.model.problems import ContentError, Place, Problem, Source, closest, collecting, stop_at
from rankpress.model.schema import validate

_YAML = (".yml", ".yaml")
_TABLES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet")
_SHAPE = Shape(
    known=("id", "model", *ModelFacts.model_fields),
    required=(),
    renamed={"organization": "organisation", "license": "licence", "released": "release date"},
    lists=("aliases",),
    mappings=("facts",),
    rest="facts",
)
_SPELLINGS = dict.fromkeys(("aliases", "organization", "license"), name_text) | {"open_weights": flag_text}
_NUMBER = re.compile(
    r"(?P<digits>-?(?!0\d)\d[\d.,'’\u00a0\u202f ]{0,18}?(?:[eE][-+]?\d\d?)?) ?(?P<unit>[kKMBbT]?)"
)
_ENDS_IN_ZERO = re.compile(r"-?\d+\.\d+0")  # 1.10 is a version or a price, and both are shown as typed
_POINTED = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
_TWO_POINTS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3}){2,}")
_THOUSANDS = re.compile(r".*,000|.*,\d{3}[,.].*")
_DECIMAL_COMMA = re.compile(r"0,\d+|.*,(?!\d{3}$)\d+")


def read_catalog(root: Path = Path()) -> Catalog:
    """Empty for a site without such a file. Raises all problems at once."""
    names = {f"{MODELS.stem}{suffix}" for suffix in (*_YAML, *_TABLES)}
    paths = sorted(path for path in (root / MODELS.parent).glob("*") if path.name.lower() in names)
    if len(paths) > 1:
        what = f"{paths[0].name} holds the facts about models already."
        raise ContentError(Problem(Place(str(paths[1])), what, "Keep one of the two files."))
    problems: list[Problem] = []
    models: dict[str, ModelFacts] = {}
    sources: dict[str, Source] = {}
    for model, written, source in _entries(paths[0], problems) if paths else ():
        if model in sources:
            what = f"{model} is already described at {sources[model].at()}."
            problems.append(Problem(source.at(), what, "Give each model one entry."))
            continue
        sources[model] = source
        with collecting(problems):
            models[model] = validate(ModelFacts, tidy(written, _SPELLINGS), source)
    for name in dict.fromkeys(name for each in models.values() for name in each.facts):
        column = {model: each.facts[name] for model, each in models.items() if name in each.facts}
        for model, value in column.items() if not are_versions(name, column.values()) else ():
            try:
                models[model].facts[name] = _as_number(value, column.values())
            except FixableError as error:
                place = sources[model].at("facts", name)
                problems.append(Problem(place, f"{name} cannot be {value!r}.", str(error)))
    stop_at([*problems, *_claimed_twice(models, sources)])
    return Catalog(models, sources)


def _as_number(value: Fact, column: Collection[Fact]) -> Fact:
    """Read as in the runs, and with a size such as 128k. Other values may explain the comma of 32,768."""

    def column_has(pattern: re.Pattern[str]) -> bool:
        return any(pattern.fullmatch(str(each)) for each in column)

    if _POINTED.fullmatch(text := str(value)) and column_has(_TWO_POINTS):
        return int(text.replace(".", ""))
    if not (found := _NUMBER.fullmatch(text)) or _ENDS_IN_ZERO.fullmatch(text):
        return value
    try:
        number = read_number(found["digits"])
    except FixableError:
        if (decimals := column_has(_DECIMAL_COMMA)) == column_has(_THOUSANDS):
            raise
        number = float(found["digits"].replace(",", "." if decimals else ""))
    except ValueError:
        return value
    number = round(number * SIZE_UNITS.get(found["unit"].upper(), 1), 12)
    if abs(number) >= 1e15:  # an id, whose last digits a number would lose
        return value
    return int(number) if number.is_integer() and not re.fullmatch(r"-?\d+\.0", text) else number


def _entries(path: Path, problems: list[Problem]) -> Iterator[tuple[str, dict[str, Any], Source]]:
    data, source = read_yaml(path) if path.suffix.lower() in _YAML else ([], Source(str(path)))
    if isinstance(data, list):
        for row, where in read_file(path, _SHAPE, problems):
            with collecting(problems):
                yield _from_row(dict(row), where)
    elif isinstance(data, dict):
        for model, written in data.items():
            if isinstance(written, dict):
                yield name_text(model), written, source.inside(model)
            else:
                fix = "Write its facts on the lines below, indented, such as name: Support bot 3."
                problems.append(Problem(source.at(model), f"{model} needs keys and values.", fix))
    elif data is not None:
        fix = "Write each model's id with a colon, and its facts indented below it."
        problems.append(Problem(source.at(), "this file lists no models.", fix))


def _from_row(row: dict[str, Any], source: Source) -> tuple[str, dict[str, Any], Source]:
    """The column `model` is the id, unless there is a column `id` too."""
    model = name_text(str(row.pop("id" if "id" in row else "model", "")))
    if not model:
        fix = "Put the id that the runs use in a column named id or model."
        raise ContentError(Problem(source.at(), "this row names no model.", fix))
    if "model" in row and isinstance(own := row.get("facts", {}), dict):
        row["facts"] = {"model": row.pop("model"), **own}
    if isinstance(aliases := row.get("aliases"), str):
        row["aliases"] = [alias for alias in re.split(r"[,;|\n]", aliases) if alias.strip()]
    return model, row, source


def _claimed_twice(models: Mapping[str, ModelFacts], sources: Mapping[str, Source]) -> Iterator[Problem]:
    owners = {model: model for model in sources}
    for model, facts in models.items():
        for position, alias in enumerate(facts.aliases):
            if (owner := owners.setdefault(alias, model)) != model:
                what = f"both {model} and {owner} ({sources[owner].at()}) claim the id {alias}."
                fix = "An id belongs to one model. Remove it from one, or merge the two entries."
                yield Problem(sources[model].at("aliases", position), what, fix)


def look_alike_ids(catalog: Catalog, boards: Mapping[str, Collection[str]]) -> Iterator[Problem]:
    """Ids that seem to name one model, but count as two. `boards` gives the ids in each board's runs."""
    boards_of: dict[str, set[str]] = defaultdict(set)
    for board, models in boards.items():
        for model in models:
            boards_of[catalog.main_id(model)].add(board)
    first: dict[tuple[str, ...], str] = {}
    for model in sorted(boards_of, key=lambda model: (model not in catalog.models, len(model), model)):
        other = first.setdefault(_essence(model), model)
        # Two models on one board, or with an entry each, are meant to differ.
        if other != model and boards_of[model].isdisjoint(boards_of[other]) and model not in catalog.models:
            board, other_board = min(boards_of[model]), min(boards_of[other])
            what = f"{model} here and {other} in {other_board} look like one model, but count as two."
            fix = f"If they are one, give {other} the line aliases: [{model}] in {MODELS}."
            yield Problem(Place(str(BOARDS / board / "runs")), what, fix)
    undescribed = {_essence(model): model for model in boards_of if model not in catalog.models}
    for model in sorted(catalog.models.keys() - boards_of.keys()):
        if near := undescribed.get(_essence(model)) or closest(model, undescribed.values(), 0.9):
            what = f"no board has runs of {model}, so these facts show nowhere."
            yield Problem(catalog.sources[model].at(), what, f"Did you mean {near}?")


def _essence(model: str) -> tuple[str, ...]:
    """The same for openai/GPT-4o, gpt_4o and gpt4o:latest."""
    name = model.casefold().rpartition("/")[2].removesuffix(":latest")
    return tuple(re.findall(r"[^\W\d_]+|\d+", name)) or (model,)
