"""Runs Zensical, the successor of Material for MkDocs, on a staged project."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml

from rankpress.model.layout import CONFIG, CONTENT
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.site.theme.config import Config
from rankpress.site.theme.staging import url_of

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
# Such as "Warning: page does not exist", with "[ index.md:2:5 ]" in the next line.
_WARNING = re.compile(r"^Warning: (?P<what>.*)\n.*?\[ (?P<page>.+):\d+:\d+ \]", re.MULTILINE)


def build(config: Config, stage: Path) -> list[Problem]:
    """Writes `stage`/site. Returns warnings, such as a link to a page that does not exist."""
    if find_spec("zensical") is None:
        fix = "Run: pip install zensical. Add it to .github/requirements.txt too."
        raise ContentError(Problem(config.place("extra.engine"), "Zensical is not installed.", fix))
    settings = stage / CONFIG
    settings.write_text(yaml.dump(_merged(config, yaml.safe_load(settings.read_bytes()))), encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-m", "zensical", "build", "-f", str(settings.absolute())]
    # On a busy machine it can finish before it has seen all pages: github.com/zensical/zensical/issues/726
    home, missing = stage / "site" / "index.html", None
    for again in [[], ["--clean"], ["--clean"]]:
        done = subprocess.run([*command, *again], capture_output=True, encoding="utf-8", errors="replace")
        before, missing = missing, _unwritten(stage)
        # Pages that are missing twice have been left out by the owner's settings.
        if done.returncode or not missing or (missing == before and home.is_file()):
            break
    said = _COLOURS.sub("", done.stdout + done.stderr)
    if done.returncode or not home.is_file():
        last = said.strip().rpartition("\n")[2] if done.returncode else "it wrote no home page."
        fix = "Correct it as the manual of Zensical says."
        raise ContentError(Problem(Place(str(CONFIG)), f"Zensical failed: {last}", fix))
    return [
        Problem(
            Place(str(CONTENT / found["page"])), f"a link is broken: {found['what']}.", "Correct the link."
        )
        for found in _WARNING.finditer(said)
    ]


def _unwritten(stage: Path) -> list[str]:
    pages = (path.relative_to(stage / "docs").as_posix() for path in (stage / "docs").rglob("*.md"))
    return sorted(page for page in pages if not (stage / "site" / url_of(page) / "index.html").is_file())


def _merged(config: Config, ours: dict[str, Any]) -> dict[str, Any]:
    """In one file, since Zensical starts relative paths at the staged one."""
    theme = {"variant": "classic", **config.theme, **ours["theme"]}
    if folder := theme.get("custom_dir"):
        theme["custom_dir"] = str(Path(folder).absolute())
    if (named := config.written.get("markdown_extensions")) is not None:  # else its default has them all
        listed = [{name: options} for name, options in named.items()] if isinstance(named, dict) else named
        ours = ours | {"markdown_extensions": [*listed, *config.missing_extensions]}
    return {
        key: value for key, value in {**config.written, **ours, "theme": theme}.items() if key != "INHERIT"
    }
