"""Spares `build` its work where the site is up to date. It is quick to import, unlike publishing.py."""

import os
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path
from time import time
from typing import NamedTuple

from rankpress.model.digests import hashing_files_once
from rankpress.model.layout import BUILDS, CONFIG, CONTENT, SITE, WORK
from rankpress.pipeline.outcomes import BuildReport
from rankpress.record.git import is_tracked
from rankpress.runtime.cache import Cache, Stamps, tree_digest

CACHE = WORK / "cache"
# With these, mkdocs.yml can bring in files from anywhere.
_READS_OTHER_FILES = ("INHERIT", "custom_dir", "hooks", "plugins", "snippets", "!!python", "!relative")


class _Done(NamedTuple):
    outputs: dict[Path, str]
    report: BuildReport


@hashing_files_once()
def publish_if_changed(
    waiting: Callable[[], None] = lambda: None, reuse: bool = True, reuse_numbers: bool = False
) -> BuildReport:
    """`waiting` is called if another build holds the lock."""
    cache, started = site_cache() if reuse else Cache(), time()
    sources = _sources() if reuse else None
    last: _Done | None = cache.get(["site", sources]) if sources else None
    if last and last.outputs == _outputs(Stamps()):
        return last.report

    from rankpress.content.withheld import withheld_files
    from rankpress.pipeline.publishing import publish

    # Others may read a workflow's cache, so what was kept before an answer was withheld has to go.
    if (files := withheld_files()) and not cache.get(key := ["withheld", tree_digest(files.values())]):
        site_cache().prune(inf)
        cache.put(key, True)

    def finished(again: BuildReport, stamps: Stamps) -> None:
        if sources and sources == _sources():  # unless somebody has edited a file meanwhile
            cache.put(["site", sources], _Done(_outputs(stamps), again))
        cache.prune(started - 2)  # some file systems round times

    return publish(cache, waiting, finished, reuse_numbers)


def site_cache(writable: bool = True) -> Cache:
    """A cache that came with the repository is somebody else's word on the scores, and is not used."""
    return Cache() if CACHE.exists() and is_tracked(WORK) else Cache(CACHE.absolute(), writable)


def _outputs(stamps: Stamps) -> dict[Path, str]:
    return {path: stamps[path] for top in (BUILDS, SITE) for path in top.glob("*")}


def _sources() -> list[object] | None:
    """All that the owner gives to a build. None if that cannot be told."""
    config = ""
    with suppress(OSError):
        config = CONFIG.read_text(encoding="utf-8", errors="replace")
    if any(word in config for word in _READS_OTHER_FILES):
        return None
    variables = {name: value for name, value in os.environ.items() if name in f"SOURCE_DATE_EPOCH {config}"}
    return [config, variables, tree_digest([CONTENT])]
