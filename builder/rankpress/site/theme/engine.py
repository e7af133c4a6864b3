"""Turns the staged files into the theme's pages, or takes those from the cache."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import yaml

from rankpress.model.digests import digest_bytes
from rankpress.model.problems import Problem
from rankpress.runtime.cache import Cache
from rankpress.site.theme import mkdocs_engine, zensical_engine
from rankpress.site.theme.config import Config

Files = Mapping[str, bytes]  # by relative path

_UNUSED = (".js.map", ".css.map", "sitemap.xml", "sitemap.xml.gz")


class Built(NamedTuple):
    files: Files
    warnings: list[Problem]


def check_settings(config: Config, staged: Files, folder: Path, cache: Cache) -> None:
    """Raise what the engine finds wrong with mkdocs.yml."""

    def run() -> bool:
        trial = zensical_engine.build if config.engine == "zensical" else mkdocs_engine.load
        trial(config, _written(staged, folder))
        return True

    _usable(cache, config).once(("theme settings", _key(config, staged)), run)


def build(config: Config, staged: Files, folder: Path, cache: Cache) -> Built:
    def run() -> Built:
        engine = zensical_engine if config.engine == "zensical" else mkdocs_engine
        warnings = engine.build(config, _written(staged, folder))
        site = folder / "site"
        paths = (
            path for path in sorted(site.rglob("*")) if path.is_file() and not path.name.endswith(_UNUSED)
        )
        return Built({path.relative_to(site).as_posix(): path.read_bytes() for path in paths}, warnings)

    return _usable(cache, config).once(("theme pages", _key(config, staged)), run)


def _usable(cache: Cache, config: Config) -> Cache:
    return Cache() if config.reads_other_files else cache


def _key(config: Config, staged: Files) -> object:
    """The settings count as written, for the lines in warnings, and with their variables filled in."""
    return config.text, yaml.dump(config.written), {name: digest_bytes(data) for name, data in staged.items()}


def _written(staged: Files, folder: Path) -> Path:
    (folder / "docs").mkdir(parents=True)
    for name, data in staged.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder
