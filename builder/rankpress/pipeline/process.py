"""Settings for a process that exists only to run rankpress."""

import atexit
import gc
import os


def prepare_process() -> None:
    """Call it before numpy is imported."""
    # Rows hold no cycles, so looking for some after every 700 new objects only costs time.
    gc.set_threshold(1_000_000, 20, 20)
    atexit.register(gc.freeze)  # spares the search for cycles when the process ends
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads of numpy would rule out forking
