"""The owner's own function, run from the frozen copy of its files."""

import os
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from decimal import Decimal
from importlib.util import module_from_spec, spec_from_file_location
from numbers import Real
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Annotated, Any, NoReturn, cast

import numpy as np
from pydantic import AfterValidator, Field

from rankpress.model.board import Test
from rankpress.model.messages import because
from rankpress.model.schema import Texts
from rankpress.scoring.checks.base import Answer, Check, Checker, Context, Finding, RuleError, Stage
from rankpress.scoring.limits import PYTHON_SECONDS, Overrun, cpu_limit


def _file_and_name(function: str) -> str:
    file, _, name = function.rpartition(":")
    if not (file.endswith(".py") and name.isidentifier()):
        raise ValueError(f"{function} does not name a function.\nWrite it as FILE.py:NAME.")
    return function


class PythonCheck(Check):
    stage = Stage.CODE
    heavy = True

    function: Annotated[str, AfterValidator(_file_and_name)]
    """FILE.py:NAME, called as NAME(answer, test). It returns a score, or a score and a reason."""
    listed: Texts = Field(default=(), alias="files")
    """The modules and data files that it needs."""

    def files(self, folder: Path) -> tuple[str, ...]:
        return (self.function.rpartition(":")[0], *self.listed)

    def prepare(self, context: Context) -> Checker:
        file, _, name = self.function.rpartition(":")
        for module in map(Path, self.listed):
            is_beside = module.suffix == ".py" and module.parent == Path(file).parent and str(module) != file
            if is_beside and (module.stem in sys.stdlib_module_names or module.stem in sys.modules):
                what = f"import {module.stem} would load the library of that name, and not {module}."
                raise RuleError(what, "Rename the file.", "files")
        copy = _FrozenCopy(context.folder, file, self.files(context.folder))
        with copy.entered():
            function = getattr(copy.load(), name, None)
        if not callable(function):
            raise RuleError(f"{file} has no function {name}.", "Define it, or correct the name.", "function")

        def check(answer: Answer, test: Test) -> Finding:
            # A copy, so that a function which changes its values cannot change the next model's score.
            own = test._replace(values=dict(test.values))
            with copy.entered():
                returned = function(answer.text, own)
            return self._finding(returned)

        return check

    def _finding(self, returned: Any) -> Finding:
        score, reason = returned if isinstance(returned, tuple) and len(returned) == 2 else (returned, None)
        score = score.item() if isinstance(score, np.generic) else score
        if not isinstance(score, Real | Decimal) or score != score or not 0 <= cast(float, score) <= 1:
            raise RuleError(
                f"{self.function} returned {returned!r:.80}.",
                "Return a score from 0 to 1, or such a score and a reason.",
                "function",
            )
        if reason:
            message = because("python.reason", reason=str(reason).encode(errors="replace").decode())
        else:
            message = because("python.score", function=self.function, score=f"{float(score):g}")
        return Finding(float(score), message, match="exact" if float(score) == 1 else "partial")


_exit_at_once = os._exit
_scoring: set[tuple[int, int]] = set()  # the process and the thread that is inside a rule's code


def _exit(status: int) -> NoReturn:
    """os._exit(0) would end the build unfinished, with the exit code of success.

    A process that the rule has forked, to run an answer's code in, may still end itself.
    """
    if (os.getpid(), threading.get_ident()) in _scoring:
        raise SystemExit(f"os._exit({status})")
    _exit_at_once(status)


class _FrozenCopy:
    """Makes the rule's files the working folder and importable, unseen by other rules and versions."""

    def __init__(self, folder: Path, main: str, files: tuple[str, ...]) -> None:
        self._folder, self._main = folder, folder / main
        self._path = [str(self._main.parent), str(folder)]
        self._names = {part.removesuffix(".py") for file in files for part in PurePosixPath(file).parts}
        self._modules: dict[str, ModuleType] = {}

    def load(self) -> ModuleType:
        spec: Any = spec_from_file_location("rankpress_rule", self._main)
        module = sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    @contextmanager
    def entered(self) -> Iterator[None]:
        path, sys.path = sys.path, self._path + sys.path
        sys.modules.update(self._modules)
        loaded = len(sys.modules)
        _scoring.add(here := (os.getpid(), threading.get_ident()))
        os._exit = _exit
        try:
            with chdir(self._folder), redirect_stdout(sys.stderr), cpu_limit(PYTHON_SECONDS):
                yield
        except Overrun:
            raise RuleError(
                f"{self._main.name} ran past the limit of {PYTHON_SECONDS} CPU seconds.",
                "Make it faster, or let it give up on such answers.",
                "function",
            ) from None
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise self._crash(error) from None
        finally:
            sys.path, os._exit = path, _exit_at_once
            _scoring.discard(here)
            if len(sys.modules) != loaded:
                self._modules = {
                    name: module for name, module in sys.modules.items() if self._owns(name, module)
                }
            for name in self._modules:
                sys.modules.pop(name, None)

    def _owns(self, name: str, module: ModuleType) -> bool:
        if name != "rankpress_rule" and name.partition(".")[0] not in self._names:
            return False
        file = getattr(module, "__file__", None)
        return file is None or Path(file).is_relative_to(self._folder)

    def _crash(self, error: BaseException) -> RuleError:
        where = self._main.name
        for frame in traceback.extract_tb(error.__traceback__):
            if Path(frame.filename).is_relative_to(self._folder):
                where = f"{Path(frame.filename).relative_to(self._folder)}:{frame.lineno}"
        unlisted = isinstance(error, ImportError | FileNotFoundError)
        return RuleError(
            f"{where} raised {type(error).__name__}: {error!s:.200}.".replace(f"{self._folder}/", ""),
            "List every file that it needs under files." if unlisted else "Make it score every answer.",
            "function",
        )
