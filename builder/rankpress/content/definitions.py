"""Rules, rubrics and the judge's prompts: the board's own, and the ready-made ones that they override."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic

from rankpress.content.decoding.yaml_files import read_yaml
from rankpress.model.judging import Prompt
from rankpress.model.problems import Place, Problem, Source, collecting
from rankpress.model.schema import M, validate

READY = Path(__file__).parent / "ready"


@dataclass(frozen=True)
class Definitions(Generic[M]):
    paths: Mapping[str, Path]  # every name that can be used, whether or not its file is valid
    own: Mapping[str, tuple[M, Source]]
    kind: type[M]

    def get(self, name: str) -> tuple[M, Source] | None:
        is_ready = name in self.paths and self.paths[name].is_relative_to(READY)
        return _read_ready(self.kind, self.paths[name]) if is_ready else self.own.get(name)


def read_definitions(folder: Path, kind: type[M], problems: list[Problem]) -> Definitions[M]:
    paths: dict[str, Path] = {}
    own = {}
    for path in sorted(folder.glob("[!.]*")):
        if path.suffix.lower() not in (".yml", ".yaml"):
            continue
        if paths.setdefault(path.stem, path) != path:
            what = f"{paths[path.stem].name} has the same name."
            problems.append(Problem(Place(str(path)), what, "Keep one of them."))
        with collecting(problems):
            own[path.stem] = read_definition(kind, path)
    return Definitions(ready_paths(folder.name) | paths, own, kind)


def read_definition(kind: type[M], path: Path) -> tuple[M, Source]:
    data, source = read_yaml(path)
    return validate(kind, data or {}, source), source


_read_ready: Callable[..., tuple[Any, Source]] = cache(read_definition)  # once for all boards


@cache
def ready_paths(folder: str) -> dict[str, Path]:
    return {path.stem: path for path in (READY / folder).glob("*.yml")}


@cache
def builtin_prompt(version: int) -> Prompt:
    """A released version never changes."""
    return read_definition(Prompt, READY / "prompts" / f"{version}.yml")[0]
