"""Rules, rubrics and the judge's prompts: the board's own, and the ready-made ones that they override."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Generic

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
        if name not in self.own and name in self.paths and self.paths[name].is_relative_to(READY):
            return _read(self.kind, self.paths[name])
        return self.own.get(name)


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
            own[path.stem] = _read(kind, path)
    ready = {path.stem: path for path in (READY / folder.name).glob("*.yml")}
    return Definitions(ready | paths, own, kind)


def _read(kind: type[M], path: Path) -> tuple[M, Source]:
    data, source = read_yaml(path)
    return validate(kind, data or {}, source), source


@cache
def builtin_prompt(version: int) -> Prompt:
    """A released version never changes."""
    return validate(Prompt, *read_yaml(READY / "prompts" / f"{version}.yml"))
