"""A build of format 1, read as if it had format 2."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic_core import from_json

from rankpress.model.board import Run
from rankpress.model.results import Step
from rankpress.model.snapshot import Carried
from rankpress.record import format2, result_codec
from rankpress.record.build import Build
from rankpress.record.format1 import old_figures, old_verdicts
from rankpress.record.format1.old_rows import message
from rankpress.record.manifest import ModelFiles
from rankpress.record.packs import VERDICT_PACKS
from rankpress.record.store import Store


class Format1Build(Build):
    def results_paths(self, model: str) -> list[Path]:
        name = self.manifest.models[model].results
        return self._converted.paths(self.once(("results", name), lambda: self._results(name))[0])

    def files(self, model: str) -> ModelFiles:
        old = self.manifest.models[model]
        results, scores = self.once(("results", old.results), lambda: self._results(old.results))

        def runs() -> str:
            return format2.RUNS.digest(format2.values_of(Run, self.runs(model).load()))

        def verdicts() -> str:
            return format2.sum_digest([format2.row_sum(self.verdict_rows(model))])

        return old.model_copy(
            update={
                "runs": self.once(("runs", old.runs), runs),
                "results": results,
                "scores": scores,
                "verdicts": old.verdicts and self.once(("verdict hash", old.verdicts, old.results), verdicts),
            }
        )

    def verdict_packs(self, model: str) -> tuple[Store, Sequence[str]]:
        """Its results named their verdicts by key."""
        old = self.manifest.models[model]

        def convert(name: str) -> str:
            verdicts = format2.verdicts_from(self._stored("verdicts", name))
            stored = format2.VERDICTS.read(self.store.paths(old.results))
            keys = ((test, repeat, from_json(own)) for test, repeat, own in stored)
            parts = VERDICT_PACKS.put(self._converted, result_codec.verdict_rows(keys, verdicts))
            return self._converted.joined(parts)

        key = "verdicts", old.verdicts, old.results
        return self._converted, [self.once(key, partial(convert, old.verdicts))] if old.verdicts else []

    def part(self, part: str) -> Any:
        if part == "carried":
            # Format 1 took nothing from history to decide what counts, so its own tests stand in.
            counted = tuple(row.test for row in self.coverage() if row.quorum and row.state != "no_rule")
            return Carried(counted=counted, distrusted=old_verdicts.distrusted(self.document("calibration")))
        if part == "prompts":
            return old_verdicts.prompts(self.document(part), self.part("settings"))
        return super().part(part)

    def figures(self, name: str) -> Any:
        document = from_json((self.folder / f"{name}.json").read_bytes())
        return old_figures.ranking(document) if name == "ranking" else old_figures.changes(document)

    def _stored(self, kind: str, name: str) -> Any:
        document = super()._stored(kind, name)
        match kind:
            case "rules":
                return {
                    name: {"definition": rule, "files": files} for name, (rule, files) in document.items()
                }
            case "verdicts":
                return list(map(old_verdicts.verdict, document))
            case "calibration":
                return old_verdicts.calibration(document)
            case "preferences":
                return list(map(old_verdicts.preference, document))
        return document

    @cached_property
    def _converted(self) -> Store:
        return replace(self.store, staged=Path(_folder().name))

    def _results(self, name: str) -> tuple[str, str]:
        """The converted object, and the hash of its scores."""
        rows = format2.RESULTS.read(self.store.paths(name))
        values = {column: [row[at] for row in rows] for at, column in enumerate(format2.RESULTS.columns)}
        values["steps"] = list(map(cache(_steps), values["steps"]))
        scores = format2.row_sum(zip(*(values[column] for column in format2.SCORE_COLUMNS), strict=True))
        return format2.RESULTS.put(self._converted, values), format2.sum_digest([scores])


@cache
def _folder() -> "TemporaryDirectory[str]":
    """Converted objects stay until the process ends."""
    return TemporaryDirectory(prefix="rankpress-")


def _steps(stored: str) -> str:
    return result_codec.steps_json(
        [
            Step(check=check, state=state, score=score, gate=gate, reason=reason and message(reason))
            for check, state, score, gate, reason in from_json(stored)
        ]
    )
