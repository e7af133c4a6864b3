"""Asking git for builds that are gone."""

import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from rankpress.model.layout import BUILDS, SEAL
from rankpress.model.problems import Place, Problem

_SEALS = f":(glob){BUILDS.as_posix()}/*/*/{SEAL}"


def _git(*arguments: str) -> list[str]:
    """The lines that it prints. None without git, outside a repository, or if it fails."""
    try:
        done = subprocess.run(["git", "-c", "core.quotePath=false", *arguments], capture_output=True)
    except OSError:
        return []
    return [] if done.returncode else done.stdout.decode(errors="replace").splitlines()


def lost_builds(latest: Mapping[str, int]) -> Iterator[Problem]:
    """Builds that the branch has held, and whose numbers a new build would take.

    `latest` has the number of the last recorded build of each board, or 0.
    """
    newest: dict[str, tuple[int, str]] = {}
    for seal, commit in _held() if _git("rev-parse", "--verify", "--quiet", "HEAD") else ():
        _, board, number, _ = PurePosixPath(seal).parts
        if board in latest and number.isdecimal() and int(number) > newest.get(board, (latest[board],))[0]:
            newest[board] = int(number), commit
    for board, (last, commit) in sorted(newest.items()):
        what = (
            f"build {last} is in git but no longer here. A published number is never used for other figures."
        )
        if commit == "@{upstream}":
            fix = "Get it with git pull. If you have reset the branch to drop it, undo that."
        else:
            fix = (
                f"Restore it with: git checkout {commit} -- {(BUILDS / board).as_posix()} "
                f"{(BUILDS / '.gitattributes').as_posix()}\n"
                "  The next build then records your present content. To withdraw one, write an erratum.\n"
                "  Only if nobody has ever seen it, run: rankpress build --reuse-numbers"
            )
        yield Problem(Place(str(BUILDS / board / str(last))), what, fix)


def _held() -> Iterator[tuple[str, str]]:
    """Each build's seal, with a commit that holds it."""
    for commit in ("HEAD", "@{upstream}"):
        for path in _git("ls-tree", "-r", "--name-only", commit, "--", BUILDS.as_posix()):
            if path.endswith(f"/{SEAL}") and len(PurePosixPath(path).parts) == 4:
                yield path, commit
        if commit == "HEAD":
            yield from _deleted()


def _deleted() -> Iterator[tuple[str, str]]:
    """A merge shows no deletions here, so dropping one's own unpublished builds in a merge is allowed."""
    options = "--full-history", "--no-renames", "--diff-filter=D", "--relative", "--name-only", "--format=:%p"
    parent = ""
    for line in filter(None, _git("log", *options, "--", _SEALS)):
        if line.startswith(":"):
            parent = line[1:]
        else:
            yield line, parent


def is_tracked(path: Path) -> bool:
    return bool(_git("ls-files", "--", path.as_posix()))
