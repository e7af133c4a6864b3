"""A slow command shows its progress in a terminal, and nowhere else."""

import os
from io import StringIO
from itertools import count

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


def test_a_long_step_says_how_much_time_is_left(monkeypatch, capsys):
    clock = count(step=120)
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    monkeypatch.setattr(progress, "_line", progress._Line(os.getpid()))
    assert list(progress.tracked("abcd", "Judging")) == list("abcd")
    lines = capsys.readouterr().err.split("\r\x1b[K")
    assert lines[1:3] == ["Judging: 0 of 4", "Judging: 1 of 4, about 12 min left"]
    assert lines[-1] == "Judging: 4 of 4"
