"""Where things are in a site's repository. Commands run in its root."""

import re
from pathlib import Path

CONFIG = Path("mkdocs.yml")
CONTENT = Path("content")
BOARDS = CONTENT / "boards"
MODELS = CONTENT / "models.yml"  # or a table of that name
SUITES = CONTENT / "suites"
ERRATA = CONTENT / "errata"
BUILDS = Path("builds")
SEAL = "build.sha256"  # in the folder of each build
SITE = Path("site")
WORK = Path(".rankpress")  # the lock, and what a running command has not finished yet

# Addresses at the site's root that no board can have.
RESERVED = {
    *("assets", "search", "notes", "templates", "feed.xml", "sitemap.xml"),
    *("index.html", "index.md", "404.html", "cname", "robots.txt"),
}


def suits_windows(name: str) -> bool:
    """It makes no file or folder with the name of a device, whatever the suffix, and drops a final dot."""
    return not re.fullmatch(r"(?is)(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?:\..*)?|.*\.", name)
