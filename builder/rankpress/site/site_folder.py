"""The site that is in site/ now. A new one takes over the folders of boards that have not changed."""

import shutil
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from rankpress.model.layout import SITE
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.runtime.cache import Cache, Stamps, statuses
from rankpress.site.context import Board, Site

# GitHub Pages takes 1 GB. Deploys are reported to time out from about 700 MB or 50,000 files.
MOST_BYTES = 600_000_000
MOST_FILES = 40_000


class Folder(NamedTuple):
    """What the rest of the site needs to know of a board's folder."""

    sitemap: list[str]
    files: int
    sizes: dict[str, int]  # bytes, by kind


class SiteFolder:
    def __init__(self, cache: Cache) -> None:
        """Refuses a foreign site/. Every version writes its scripts to assets/rankpress-HASH/."""
        ours = SITE.is_dir() and (any(SITE.glob("assets/rankpress-*/main.js")) or not any(SITE.iterdir()))
        if SITE.exists() and not ours:
            what = "rankpress did not write this, and a build would replace it."
            fix = "Rename or delete it, or keep the leaderboard in a folder of its own: rankpress init DIR"
            raise ContentError(Problem(Place(str(SITE)), what, fix))
        self._cache, self.kept = cache, list[str]()
        self.stamps = Stamps()  # of the boards' folders
        self.written: dict[str, tuple[object, Folder]] = {}  # the other boards, each with its key

    def keep(self, board: str, key: object) -> Folder | None:
        """If the board's folder was written under this key, and is untouched."""
        known: tuple[str, Folder] | None = self._cache.get(["folder", key])
        if known is None or known[0] != self.stamps[SITE / board]:
            self.stamps.pop(SITE / board, None)
            return None
        self.kept.append(board)
        pages_cache(self._cache, board).spare()
        return known[1]

    def replace_by(self, new: Path, spare: Path) -> None:
        """The old site goes to `spare`. At no moment is there a site/ that lacks a part."""
        for name in self.kept:
            shutil.rmtree(new / name, ignore_errors=True)
        if SITE.exists():
            SITE.rename(spare)
        for name in self.kept:
            (spare / name).rename(new / name)
        new.rename(SITE)
        # First, since old and new data files are links to each other, and removing one counts as a change.
        shutil.rmtree(spare, ignore_errors=True)
        for name, (key, folder) in self.written.items() if self._cache.folder else ():
            self._cache.put(["folder", key], (self.stamps[SITE / name], folder))


def pages_cache(cache: Cache, board: str) -> Cache:
    return cache.part(f"pages-{board}")


def written_folder(site: Site, board: Board, sitemap: list[str]) -> Folder:
    files, data = dict(statuses(site.target / board.name)), board.data.sizes
    pages = sum(status.st_size for status in files.values()) - sum(data.values())
    return Folder(sitemap, len(files), {"pages": pages, **data})


def size_warnings(site: Site, folders: dict[str, Folder]) -> list[Problem]:
    """Warns while there is still time, before a site outgrows GitHub Pages."""
    rest, others = "theme and Markdown pages", [p for p in site.target.iterdir() if p.name not in folders]
    found = [status for path in others for _, status in statuses(path)]
    found += [path.stat() for path in others if path.is_file()]
    sizes, files = Counter({rest: sum(each.st_size for each in found)}), Counter({rest: len(found)})
    for name, folder in folders.items():
        sizes.update({f"{kind} of {name}": size for kind, size in sorted(folder.sizes.items())})
        files[f"board {name}"] = folder.files
    if sizes.total() < MOST_BYTES and files.total() < MOST_FILES:
        return []
    largest = ", ".join(f"{part} {size / 1e6:,.1f} MB" for part, size in sizes.most_common(4))
    (fullest, count), *_ = files.most_common(1)
    what = (
        f"with {sizes.total() / 1e6:,.0f} MB in {files.total():,} files the site nears the limits of GitHub "
        f"Pages (1 GB, and deploys fail from about 50,000 files). Largest parts: {largest}. "
        f"Most files: {fullest}, {count:,}."
    )
    fix = "Move a board to a site of its own, record builds less often, or use a host without these limits."
    return [Problem(Place(str(SITE)), what, fix)]
