"""Turns the staged files into the theme's pages, or takes those from the cache, and puts them in the site."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

import yaml

from rankpress.model.digests import digest_bytes
from rankpress.model.problems import Problem
from rankpress.runtime.cache import Cache
from rankpress.site.context import Page, Site
from rankpress.site.notes.links import with_relative_links
from rankpress.site.theme import mkdocs_engine, zensical_engine
from rankpress.site.theme.config import Config
from rankpress.site.theme.shell import Shell
from rankpress.site.theme.staging import Staged

T = TypeVar("T")
Files = Mapping[str, bytes]  # by relative path

_UNUSED = (".js.map", ".css.map", "sitemap.xml", "sitemap.xml.gz")
_EMBED = re.compile(r'<p><span data-embed="(\d+)"></span>\s*</p>|<span data-embed="(\d+)"></span>')


class Built(NamedTuple):
    files: Files
    warnings: list[Problem]


def check_settings(config: Config, staged: Files, folder: Path, cache: Cache) -> None:
    """Raise what the engine finds wrong with mkdocs.yml."""
    trial = zensical_engine.build if config.engine == "zensical" else mkdocs_engine.load
    _once("theme settings", config, staged, cache, lambda: bool(trial(config, _written(staged, folder))))


def build(config: Config, staged: Files, folder: Path, cache: Cache) -> Built:
    def run() -> Built:
        engine = zensical_engine if config.engine == "zensical" else mkdocs_engine
        warnings, site = engine.build(config, _written(staged, folder)), folder / "site"
        paths = (path for path in sorted(site.rglob("*")) if not path.name.endswith(_UNUSED))
        files = {path.relative_to(site).as_posix(): path.read_bytes() for path in paths if path.is_file()}
        return Built(files, warnings)

    return _once("theme pages", config, staged, cache, run)


def _once(step: str, config: Config, staged: Files, cache: Cache, run: Callable[[], T]) -> T:
    """The settings count as written, for the lines in warnings, and with their variables filled in."""
    key = config.text, yaml.dump(config.written), {name: digest_bytes(data) for name, data in staged.items()}
    return run() if config.reads_other_files else cache.once((step, key), run)


def _written(staged: Files, folder: Path) -> Path:
    (folder / "docs").mkdir(parents=True)
    for name, data in staged.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def write_built(site: Site, staged: Staged, files: Mapping[str, bytes]) -> None:
    shells = {f"{folder}/index.html": (name, folder) for name, folder in staged.shells.items()}
    pages = {f"{path}index.html": Page(site, path) for path in staged.pages}
    for name, data in files.items():
        if name in shells:
            board, folder = shells[name]
            site.shells[board] = Shell.of(_theme_page(data), folder)
        elif page := pages.get(name):
            before, start, article = _theme_page(data).partition("<article")
            site.write(name, _with_embeds(page, before + start + with_relative_links(page, article)))
            site.sitemap.append(page.path)
        elif name == "404.html":
            body = Page(site, "").part("parts.html", "not_found", root=urlsplit(site.config.url).path or "/")
            site.write(name, _theme_page(data).replace("<h1>404 - Not found</h1>", body))
        else:
            (site.target / name).parent.mkdir(parents=True, exist_ok=True)
            (site.target / name).write_bytes(data)


def _theme_page(data: bytes) -> str:
    # With this attribute the theme's script asks GitHub for the repository's stars.
    html = data.decode().replace(' data-md-component="source"', "")
    # The theme leaves its search dialog without a name for screen readers.
    return re.sub(r'(role="dialog")(.*?)( aria-label="[^"]*")', r"\1\3\2\3", html, count=1, flags=re.DOTALL)


def _with_embeds(page: Page, html: str) -> str:
    embeds = {str(number): embed for number, embed in enumerate(page.site.embeds)}
    html = html.replace("</head>", f"{page.head()}</head>", 1)
    return _EMBED.sub(lambda match: embeds.get(match[1] or match[2], match[0]), html)
