"""Reading a schema and what it includes, from the rules folder and nowhere else."""

import json
import posixpath
import re
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import quote, unquote

from rankpress.scoring.checks.base import RuleError

# Libraries resolve references against this address, so that none learns where the files really are.
_ROOT = "rule:///rules/"
_ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|[/\\]")


class Files:
    """Remembers what was read, which is what a snapshot has to freeze."""

    def __init__(self, folder: Path, option: str = "schema") -> None:
        self._folder, self._option = folder, option
        self.used: dict[str, bytes] = {}

    def locate(self, reference: str, source: str = "") -> str:
        """The name of the file that `source` refers to, or that the rule names."""
        if reference.startswith(_ROOT):
            name = unquote(reference.removeprefix(_ROOT))
        elif _ABSOLUTE.match(reference):
            name = "../"
        else:
            name = posixpath.join(posixpath.dirname(source), unquote(reference) if source else reference)
        name = posixpath.normpath(name)
        if name.split("/")[0] in ("..", "") or not self._inside(name):
            shown = reference.replace("rule:///", "../")
            raise self.fault(
                f"{source or 'the check'} refers to {shown}, which is outside the rules folder.",
                "Nothing is fetched. Put a copy into the rules folder and refer to it by a relative path.",
            )
        return name

    def _inside(self, name: str) -> bool:
        return "\0" not in name and (self._folder / name).resolve().is_relative_to(self._folder.resolve())

    def read(self, name: str) -> bytes:
        if name not in self.used:
            if not (self._folder / name).is_file():
                fix = "Put it into the rules folder, or correct the name."
                raise self.fault(f"{name} does not exist.", fix)
            self.used[name] = (self._folder / name).read_bytes()
        return self.used[name]

    def read_json(self, name: str) -> Any:
        def refuse(constant: str) -> NoReturn:
            raise ValueError(constant)  # NaN or Infinity

        try:
            return json.loads(self.read(name), parse_constant=refuse)
        except (ValueError, RecursionError) as error:
            raise self.broken(name, "valid JSON", error) from None

    def fault(self, what: str, fix: str) -> RuleError:
        folder = self._folder.resolve()
        what = what.replace(f"{folder.as_uri()}/", "").replace(f"{folder}/", "").replace(_ROOT, "")
        return RuleError(what, fix, self._option)

    def broken(self, name: str, kind: str, detail: object) -> RuleError:
        said = " ".join(str(detail).split()).rstrip(".")
        return self.fault(f"{name} is not {kind}: {said[:600]}.", "Fix the file.")


def address(name: str) -> str:
    return _ROOT + quote(name)
