"""Killed, out of disk or run twice at once: no record is half-written and no verdict is lost."""

import itertools
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.judge.server import by_the_word_good
from tests.support import ROOT

RANKPRESS = [sys.executable, "-m", "rankpress"]
DYING = [sys.executable, str(Path(__file__).with_name("dying.py"))]


@pytest.fixture
def changed(site, monkeypatch):
    """A site with one build, and content for a second."""
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1800000000")
    site.board(tests=[{"id": "t", "expected": "1"}], runs={"a": {"t": "1"}}, rule="number")
    site.run("build")
    site.board(runs={"a": {"t": "1"}, "b": {"t": "2"}})
    return site


@pytest.mark.parametrize(("pattern", "stride"), [(r"^(builds|site$)", 1), (r"\.rankpress", 150)])
def test_a_build_that_is_killed_anywhere_leaves_whole_records(changed, tmp_path_factory, pattern, stride):
    start = shutil.copytree(changed.root, tmp_path_factory.mktemp("start") / "site")
    first = changed.files("builds")
    changed.run("build")
    finished = changed.files("builds", "site")
    for point in itertools.count(2, stride):
        for folder in ("builds", "site"):
            shutil.rmtree(changed.root / folder)
            shutil.copytree(start / folder, changed.root / folder)
        if (
            code := subprocess.run([*DYING, str(point), pattern, "build"], capture_output=True).returncode
        ) == 0:
            break
        assert code == -signal.SIGKILL
        assert changed.files("builds").items() >= first.items()
        changed.run("verify", "--hashes-only")
        changed.run("build")
        assert changed.files("builds", "site") == finished
    assert point > 2 * stride


def test_what_a_killed_build_left_is_not_taken_into_another(changed):
    subprocess.run([*DYING, "1", "unfinished/ranking", "build"], capture_output=True)
    assert (changed.root / "builds/b/.unfinished").exists()
    changed.board(runs={"a": {"t": "1"}, "c": {"t": "3"}})
    changed.run("build")
    assert list(changed.ranking()) == ["a", "c"]
    changed.run("verify")


@pytest.mark.parametrize("spare_kb", [0, 16, 60, 300, 3000])
def test_a_full_disk_changes_nothing(changed, tmp_path_factory, spare_kb):
    if (
        not shutil.which("unshare")
        or subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode
    ):
        pytest.skip("a small disk of the test's own needs Linux and its mount namespaces")
    script = """
        set -e
        mount -t tmpfs -o size=64m small "$1" && cp -a . "$1" && start=$PWD && cd "$1"
        head -c "$2"k /dev/zero > spare && (cat /dev/zero > ballast 2> /dev/null || true) && rm spare
        if "$3" -m rankpress build; then exit 7; fi
        diff -r builds "$start/builds" && diff -r site "$start/site"
        rm ballast && "$3" -m rankpress build && "$3" -m rankpress verify
    """
    arguments = tmp_path_factory.mktemp("disk"), spare_kb, sys.executable
    done = subprocess.run(
        ["unshare", "-rm", "bash", "-c", script, "-", *map(str, arguments)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "No space left on device" in done.stderr
    assert "Traceback" not in done.stderr
    assert "b 2: intact" in done.stdout


def test_two_builds_at_once_record_one(changed):
    both = [subprocess.Popen([*RANKPRESS, "build"], stdout=subprocess.PIPE, text=True) for _ in range(2)]
    reports = sorted(process.communicate()[0].partition(".")[0] for process in both)
    assert reports == ["b: nothing differs from build 2", "b: recorded build 2"]
    changed.run("verify")


def judged_board(site, server, backend):
    runs = {f"m{at}": {"t": f"good {at}"} for at in range(24)}
    site.board(tests=[{"id": "t"}], runs=runs, rule="judge", judge=server.settings(backend, concurrency=3))


def test_a_killed_judge_pays_again_only_for_the_calls_in_flight(site, server):
    judged_board(site, server, "openai")
    calls = itertools.count(1)

    def decide(body):
        if next(calls) in (1, 9, 20):
            running.kill()
        return by_the_word_good(body)

    server.decide = decide
    for _ in range(3):
        running = subprocess.Popen([*RANKPRESS, "judge", "b"], stdout=subprocess.DEVNULL)
        assert running.wait() == -signal.SIGKILL
    site.run("judge", "b")
    assert len(server.calls) <= 24 + 3 * 3
    site.record()
    assert [row["effective"] for row in site.results().values()] == [1] * 24


def test_a_judge_that_is_killed_while_its_batch_is_out_picks_it_up(site, server):
    judged_board(site, server, "anthropic")
    server.batches_end.clear()
    command = [sys.executable, "-u", "-m", "rankpress", "judge", "b", "--batch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        assert any("Waiting for batch" in line for line in running.stdout)
        running.kill()
    threading.Timer(0.1, server.batches_end.set).start()
    killed = subprocess.run([*DYING, "1", r"\.batch$", "judge", "b"], capture_output=True)
    assert killed.returncode == -signal.SIGKILL  # with the verdicts stored, and the ticket still there
    site.run("judge", "b", "--batch")
    assert (len(server.batches), server.calls) == (1, [])
    site.record()
    assert [row["effective"] for row in site.results().values()] == [1] * 24


def test_an_import_that_is_killed_anywhere_is_finished_by_the_next(site):
    arguments = "import", "promptfoo", str(ROOT / "tests/content/logs/promptfoo"), "--board", "b"
    site.run(*arguments)
    site.record()
    for point in itertools.count(1):
        shutil.rmtree(site.root / "content")
        code = subprocess.run([*DYING, str(point), "^content", *arguments], capture_output=True).returncode
        if code == 0:
            break
        assert code == -signal.SIGKILL
        site.run(*arguments)
        assert "nothing differs from build 1" in site.run("check").out
    assert point > 4


def test_a_judge_that_cannot_write_stops_and_keeps_what_it_has(site, server):
    judged_board(site, server, "openai")
    capped = ["bash", "-c", 'ulimit -f 2 && exec "$@"', "-", *RANKPRESS, "judge", "b"]
    stopped = subprocess.run(capped, capture_output=True, text=True)
    assert (stopped.returncode, "Traceback" in stopped.stderr) == (1, False)
    assert 3 < len(server.calls) < 24
    site.run("judge", "b")
    assert len(server.calls) <= 24 + 3
    site.record()
