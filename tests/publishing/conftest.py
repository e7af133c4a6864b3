import os
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _plain_shell(monkeypatch):
    """git without the developer's settings, and the rankpress under test first on the path."""
    for name in [name for name in os.environ if name.startswith(("GIT_", "GITHUB_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Owner")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "owner@example.org")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
