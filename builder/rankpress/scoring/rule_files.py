"""A rule that stands alone: its checks validated, its files read in, and the libraries that it needs."""

import ast
import json
import posixpath
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path, PurePosixPath
from typing import Any

from rankpress.model.digests import canonical
from rankpress.model.problems import ContentError, Place, Problem, Source, collecting, stop_at, suggest
from rankpress.model.rules import Definition, Example, Rule
from rankpress.model.schema import validate
from rankpress.scoring.checks import KINDS, check_class
from rankpress.scoring.checks.base import Check, RuleError
from rankpress.scoring.compiled import checks_of

MAX_FILE_BYTES = 50_000_000
_installed = cache(packages_distributions)
_DYNAMIC_IMPORTS = ("import_module", "__import__")


def freeze_rule(name: str, definition: Definition, source: Source, folder: Path) -> Rule:
    """`folder` is the board's rules folder, to which all file names are relative."""
    problems: list[Problem] = []
    checks, examples, files = [], [], {}
    for position, options in enumerate(definition.checks):
        written = source.inside("checks", position)
        with collecting(problems):
            check = _validated(options, written)
            # In the record's order of keys, so that a build and its verification run the same rule.
            checks.append(json.loads(canonical(check.written())))
            try:
                for file in check.files(folder):
                    files[posixpath.normpath(file)] = _read(folder, file, written.at())
            except RuleError as error:
                problems.append(Problem(written.at(error.option or "type"), error.what, error.fix))
    for position, example in enumerate(definition.examples):
        with collecting(problems):
            examples.append(_with_output(example, folder, source.at("examples", position, "file")))
    stop_at(problems)
    settled = definition.model_copy(update={"checks": tuple(checks), "examples": tuple(examples)})
    return Rule(name, settled, dict(sorted(files.items())))


def _validated(options: dict[str, Any], source: Source) -> Check:
    kind = str(options.get("type", ""))
    if kind not in KINDS:
        what = f"{kind} is not a type of check." if kind else "the check has no type."
        raise ContentError(Problem(source.at("type"), what, suggest(kind, KINDS)))
    return validate(check_class(kind), options, source)


def _with_output(example: Example, folder: Path, place: Place) -> Example:
    if example.file is None:
        return example
    try:
        output = _read(folder, example.file, place).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ContentError(Problem(place, f"{example.file} is not UTF-8.", "Save it as UTF-8.")) from None
    return example.model_copy(update={"output": output, "file": None})


def _read(folder: Path, name: str, place: Place) -> bytes:
    relative = posixpath.normpath(name)
    path = folder / relative
    if relative.startswith(("/", "../")) or not path.resolve().is_relative_to(folder.resolve()):
        raise ContentError(Problem(place, f"{name} is outside the rules folder.", f"Move it into {folder}."))
    if not path.is_file():
        raise ContentError(Problem(place, f"{name} does not exist.", f"Put it into {folder}."))
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ContentError(Problem(place, f"{name} is past the limit of 50 MB.", "Use a smaller file."))
    data = path.read_bytes()
    # Git may check text out with either line ending, and that must not look like a new rule.
    return data if b"\0" in data else data.replace(b"\r\n", b"\n")


def libraries_of(rule: Rule) -> set[str]:
    """Names of installed distributions."""
    names = {name for check in checks_of(rule) for name in check.libraries()}
    if any(extract.pattern is not None for extract in rule.definition.extracts):
        names.add("regex")
    sources = [data for path, data in rule.files.items() if path.endswith(".py")]
    own = {part.removesuffix(".py") for path in rule.files for part in PurePosixPath(path).parts}
    imported = {module.partition(".")[0] for source in sources for module in _imports(source)}
    for module in imported - own - {"rankpress", *sys.stdlib_module_names}:
        names.update(_installed().get(module, ()))
    return names


def _imports(source: bytes) -> Iterator[str]:
    """Also those inside functions, which no example may have reached."""
    with suppress(SyntaxError, ValueError):  # reported when the rule is loaded
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Import(names=modules):
                    yield from (module.name for module in modules)
                case ast.ImportFrom(module=str(module), level=0):
                    yield module
                case ast.Call(
                    func=ast.Name(name) | ast.Attribute(attr=name), args=[ast.Constant(str(module)), *_]
                ):
                    if name in _DYNAMIC_IMPORTS:
                        yield module
