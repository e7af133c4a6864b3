"""Kills rankpress just before its Nth change to a matching path: dying.py N PATTERN ARGUMENTS..."""

import os
import re
import signal
import sys

from rankpress.cli import main

left, pattern = int(sys.argv.pop(1)), re.compile(sys.argv.pop(1))


def watch(event, arguments):
    global left
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event in ("os.rename", "os.mkdir", "os.remove", "os.rmdir"):
        paths = arguments[:2] if event == "os.rename" else arguments[:1]
        if any(pattern.search(str(path)) for path in paths) and (left := left - 1) == 0:
            os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    sys.addaudithook(watch)
    main()
