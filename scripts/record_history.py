"""Record the example's builds again, each from the content of its own commit.

    python scripts/record_history.py

Only for as long as the record's format is unreleased: afterwards a build never changes. Build N is the last
commit with the trailer `Example-Build: N`, and takes that commit's date.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent


def git(*arguments: str) -> bytes:
    return subprocess.check_output(["git", *arguments], cwd=ROOT)


def main() -> None:
    log = git("log", "--reverse", "--format=%H %ct %(trailers:key=Example-Build,valueonly,separator=%x20)")
    commits = {
        int(words[2]): words[:2] for line in log.decode().splitlines() if len(words := line.split()) == 3
    }
    with TemporaryDirectory() as site:
        for _, (commit, date) in sorted(commits.items()):
            shutil.rmtree(Path(site, "content"), ignore_errors=True)
            subprocess.run(
                ["tar", "-x"], input=git("archive", commit, "content/boards"), cwd=site, check=True
            )
            environment = {**os.environ, "SOURCE_DATE_EPOCH": date}
            subprocess.run(
                [sys.executable, "-m", "rankpress", "build"], cwd=site, env=environment, check=True
            )
        shutil.rmtree(ROOT / "builds", ignore_errors=True)
        shutil.copytree(Path(site, "builds"), ROOT / "builds")


if __name__ == "__main__":
    main()
