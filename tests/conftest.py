import os

import pytest

from tests.support import Site


@pytest.fixture(autouse=True)
def _no_real_judge(monkeypatch):
    """No test may find a developer's key or server in the environment."""
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "OPENAI_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Site(tmp_path)


@pytest.fixture
def server(monkeypatch, _no_real_judge):
    from tests.judge.server import KEY, JudgeServer

    monkeypatch.setenv("JUDGE_KEY", KEY)
    with JudgeServer() as started:
        yield started
        started.shutdown()
