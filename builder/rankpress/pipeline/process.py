"""Settings for a process that exists only to run rankpress."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from contextlib import suppress


def run_and_leave(main: Callable[[], object]) -> None:
    """After a success, ends the process without freeing its modules and rows one by one."""
    succeeded = False

    @atexit.register  # before all other handlers, so that it runs after them
    def leave() -> None:
        if succeeded:
            with suppress(OSError):  # Python then ends as usual, and reports it
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(0)

    try:
        main()
    except SystemExit as stop:
        succeeded = not stop.code
        raise


def prepare_process() -> None:
    """Call it before numpy is imported."""
    # Rows hold no cycles, so looking for some after every 700 new objects only costs time.
    gc.set_threshold(1_000_000, 20, 20)
    atexit.register(gc.freeze)  # spares the search for cycles when the process ends
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads of numpy would rule out forking
