"""Follows docs/tutorial.md with the installed rankpress. It needs no shell, so it runs on Windows too."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

DOCS = Path(__file__).parent.parent / "docs"
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def blocks(page: str) -> list[tuple[str, str, str]]:
    """Each with its language, the file that it is the content of, and its text."""
    return BLOCK.findall((DOCS / page).read_text(encoding="utf-8"))


def follow(folder: Path, remote: Path, pushed: Callable[[], None]) -> Path:
    """Gives the site's folder. `remote` is an empty bare repository, and `pushed` stands for the workflow."""
    printed = ""
    for language, file, text in blocks("tutorial.md")[1:]:  # the first one installs rankpress
        if language == "diff":
            old, new = (line[1:] for line in text.splitlines())
            before = (folder / file).read_text(encoding="utf-8")
            (folder / file).write_text(before.replace(old, new), encoding="utf-8")
        elif file:
            (folder / file).parent.mkdir(exist_ok=True)
            (folder / file).write_text(text, encoding="utf-8")
        elif language == "text":
            expect(text, printed)
        else:
            printed = ""
            for line in text.splitlines():
                command = [str(remote) if word == "REPOSITORY_URL" else word for word in shlex.split(line)]
                if command[0] == "cd":
                    folder /= command[1]
                elif command[:2] == ["rankpress", "serve"]:
                    expect("sample-a", served(command, folder, "quiz/"))
                else:
                    printed += run(folder, *command)
                if command[:2] == ["git", "push"]:
                    pushed()
    return folder


def run(folder: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        sys.exit(f"{shlex.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def served(command: list[str], folder: Path, page: str) -> str:
    with subprocess.Popen([*command, "--port", "0"], cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            with build_opener(ProxyHandler({})).open(address + page, timeout=60) as reply:
                return reply.read().decode()
        finally:
            server.terminate()


def expect(text: str, printed: str) -> None:
    if text not in printed:
        sys.exit(f"The tutorial says:\n{text}\nBut rankpress gave:\n{printed}")


def main() -> None:
    for role in ("AUTHOR", "COMMITTER"):
        os.environ |= {f"GIT_{role}_NAME": "Tutorial", f"GIT_{role}_EMAIL": "tutorial@example.org"}
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        top = Path(name)
        run(top, "git", "init", "--bare", "--initial-branch=main", "remote.git")
        run(top, "git", "clone", "remote.git", "runner")

        def record() -> None:
            for command in ("git pull origin main", "rankpress build", "git add builds"):
                run(top / "runner", *command.split())
            run(top / "runner", "git", "commit", "--allow-empty", "--message", "Record the build")
            run(top / "runner", "git", "push", "origin", "HEAD:main")

        print(run(follow(top, top / "remote.git", record), "rankpress", "verify"))


if __name__ == "__main__":
    main()
