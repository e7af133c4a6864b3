"""rankpress turns recorded model answers into a versioned, static leaderboard site.

docs/python.md describes the names below. They are imported on first use, so that `--help` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rankpress.api.one_answer import Score, score
    from rankpress.api.sites import Board, Build, Site
    from rankpress.model.problems import ContentError

__version__ = "0.3.0"
__all__ = ["Board", "Build", "ContentError", "Score", "Site", "score"]

_MODULES = {
    "api.one_answer": ("Score", "score"),
    "api.sites": ("Board", "Build", "Site"),
    "model.problems": ("ContentError",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
