"""What some boards add to a published result: its run's measures, and its right and its read class."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import from_json, to_json

from rankpress.model.board import Run, Settings
from rankpress.ranking.metrics.classes import NO_CLASS, classifier
from rankpress.record.build import Build

NONE_READ = "(no class)"


def figures_key(build: Build, model: str) -> list[Any]:
    """All that `RunFigures` reads beside the results. Empty if it adds nothing."""
    settings = build.part("settings")
    key = [build.manifest.snapshot["tests"], settings.classes] if settings.classes else []
    if settings.measures or settings.reported:
        key += [build.manifest.models[model].runs, list(settings.measures), settings.reported]
    return key


def values_of(run: Run, settings: Settings) -> dict[str, float | None]:
    """By the name of their column in tables and downloads."""
    values = {f"measures.{name}": run.value(name) for name in settings.measures}
    return values | ({"n": run.n, "standard_error": run.standard_error} if settings.reported else {})


class RunFigures:
    def __init__(self, build: Build, model: str) -> None:
        self._build, self._settings = build, build.part("settings")
        runs = build.runs(model).load() if self._settings.measures or self._settings.reported else ()
        self._values = {(run.test, run.repeat): values_of(run, self._settings) for run in runs}
        self._classify = classifier(self._settings.classes)

    def added_to(self, lines: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
        tests, names = self._build.part("tests"), (*self._settings.classes, NONE_READ)
        for test, line in lines:
            row = from_json(line)
            row |= self._values.get((test, row["repeat"]), {})
            if self._settings.reported and row["result"] in ("right", "partial", "wrong", "measured"):
                row["result"] = "reported"
            if self._settings.classes and "hidden" not in row:
                right, read = self._classify(tests[test].expected, row.get("extracted"))
                if right != NO_CLASS and tests[test].rule:
                    row |= {"right_class": names[right], "read_class": names[read]}
            yield test, to_json(row)
