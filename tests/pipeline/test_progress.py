"""A slow command shows its progress in a terminal, and nowhere else."""

from io import StringIO

import pytest

from rankpress.runtime import progress


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_for_terminals(site, monkeypatch, terminal):
    class Stream(StringIO):
        def isatty(self):
            return terminal

    monkeypatch.setattr("tests.support.StringIO", Stream)
    monkeypatch.setattr(progress, "_line", progress._Line())
    for wait in ("_QUIET_SECONDS", "_EVERY_SECONDS"):
        monkeypatch.setattr(progress, wait, 0)
    site.board(tests=[{"id": "t", "expected": "1"}], runs={"a": {"t": "1"}, "b": {"t": "2"}}, rule="number")
    shown = site.record().err
    assert ("Scoring b: 1 of 2" in shown) == terminal
    assert shown.rpartition("\r\x1b[K")[2] == ""
