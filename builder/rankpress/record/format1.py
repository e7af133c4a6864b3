"""A build of format 1, read as if it had format 2. It stored rows by position, and reasons as sentences."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic_core import from_json

from rankpress.content.definitions import builtin_prompt
from rankpress.model.board import Run
from rankpress.model.judge_errors import error_in
from rankpress.model.judging import BUILT_IN
from rankpress.model.messages import Message
from rankpress.model.results import Step
from rankpress.model.snapshot import Carried
from rankpress.ranking.figures import is_kept, runs_of
from rankpress.record import format2, result_codec
from rankpress.record.build import Build
from rankpress.record.format2 import ModelFiles
from rankpress.record.packs import VERDICT_PACKS
from rankpress.record.store import Store

_PAIR = "first second tests difference wins losses p separable"
_VERDICT = (
    "key test judge date label score reason found missing fault raw input_tokens output_tokens batch "
    "imported pair"
)


class Format1Build(Build):
    is_converted = True

    def results_paths(self, model: str) -> list[Path]:
        return self._converted.paths(self._results(model)[0])

    def files(self, model: str) -> ModelFiles:
        old = self.manifest.models[model]

        def runs() -> str:
            return format2.RUNS.digest(format2.values_of(Run, self.runs(model).load()))

        def convert() -> dict[str, str | None]:
            results, scores = self._results(model)
            verdicts = old.verdicts and format2.sum_digest([format2.row_sum(self.verdict_rows(model))])
            return {"results": results, "scores": scores, "verdicts": verdicts}

        converted = self.once(("files", old.results, old.verdicts), convert)
        return old.model_copy(update=converted | {"runs": self.once(("runs", old.runs), runs)})

    def verdict_packs(self, model: str) -> tuple[Store, Sequence[str]]:
        """Its results named their verdicts by key."""
        old = self.manifest.models[model]

        def convert(name: str) -> str:
            verdicts = format2.verdicts_from(list(map(_verdict, format2.read_document(self.store, name))))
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
            failed = self.document("calibration").get("after_failure")
            return Carried(counted=counted, distrusted=("*",) if failed else ())
        if part == "prompts" and self.part("settings").judge:
            return super().part(part) | {BUILT_IN: builtin_prompt(1).frozen}  # it was not stored
        return super().part(part)

    def figures(self, name: str) -> Any:
        document = from_json((self.folder / f"{name}.json").read_bytes())
        return _ranking(document) if name == "ranking" else _changes(document)

    def document(self, part: str) -> Any:
        document = super().document(part)
        match part:
            case "rules":
                return {
                    name: {"definition": rule, "files": files} for name, (rule, files) in document.items()
                }
            case "verdicts":
                return list(map(_verdict, document))
            case "calibration":
                return _calibration(document)
            case "preferences":
                return list(map(_preference, document))
        return document

    @cached_property
    def _converted(self) -> Store:
        return replace(self.store, staged=Path(_folder().name))

    def _results(self, model: str) -> tuple[str, str]:
        """The converted object, and the hash of its scores."""
        name = self.manifest.models[model].results

        def convert() -> tuple[str, str]:
            values = format2.RESULTS.read_columns(self.store.paths(name))
            values["steps"] = list(map(cache(_steps), values["steps"]))
            scores = format2.sum_digest([format2.score_sum(values)])
            return format2.RESULTS.put(self._converted, values), scores

        return self.once(("results", name), convert)


@cache
def _folder() -> "TemporaryDirectory[str]":
    """Converted objects stay until the process ends."""
    return TemporaryDirectory(prefix="rankpress-")


def _steps(stored: str) -> str:
    return result_codec.steps_json(
        [
            Step(check=check, state=state, score=score, gate=gate, reason=reason and _message(reason))
            for check, state, score, gate, reason in from_json(stored)
        ]
    )


def _ranking(document: dict[str, Any]) -> dict[str, Any]:
    pairs = [_named(_PAIR, pair) for pair in document["pairs"]]
    places = {entry["model"]: place for place, entry in enumerate(document["entries"]) if entry["rank"]}
    tied: dict[str, list[int]] = {model: [] for model in places}
    for pair in pairs:
        if not (pair["separable"] and pair["difference"] > 0):
            tied[pair["first"]].append(places[pair["second"]])
    for entry in chain(document["entries"], *document["categories"].values()):
        entry["score"] = entry["effective"]
    return document | {
        "pairs": [pair for pair in pairs if is_kept(places[pair["first"]], places[pair["second"]])],
        "tied": [runs_of(sorted(below)) for below in tied.values()],
    }


def _changes(document: dict[str, Any]) -> dict[str, Any]:
    answers = {model: _named("added replaced removed", row) for model, row in document["answers"].items()}
    kept = {key: value for key, value in document.items() if key != "asides"}
    return kept | {"answers": answers, "other": document.get("asides", ())}


def _verdict(row: Sequence[Any]) -> dict[str, Any]:
    fields = _named(_VERDICT, row)
    error = error_in(fields["reason"]) if fields["fault"] == "judge_error" else None
    return fields | {"reason": "", "error": error} if error else fields


def _calibration(document: dict[str, Any]) -> dict[str, Any]:
    return document | {
        "judges": list(map(_report, document.get("judges", ()))),
        "rules": list(map(_report, document.get("rules", ()))),
        "samples": [_named("by kind method seed labels", row) for row in document.get("samples", ())],
        "by_length": [_named("shortest longest answers score", row) for row in document.get("by_length", ())],
    }


def _preference(document: dict[str, Any]) -> dict[str, Any]:
    return document | {
        "duels": [_duel(_named("test winner order_flip reasons", row)) for row in document["duels"]]
    }


def _duel(duel: dict[str, Any]) -> dict[str, Any]:
    if duel["winner"] != "error":
        return duel
    errors = list(map(error_in, duel["reasons"]))
    reasons = ["" if error else reason for reason, error in zip(duel["reasons"], errors, strict=True)]
    return duel | {"reasons": reasons, "errors": errors}


def _report(report: dict[str, Any]) -> dict[str, Any]:
    disagreements = [
        each
        | {
            "verdict": each.get("verdict") and _verdict(each["verdict"]),
            "reasons": list(map(_message, each.get("reasons", ()))),
        }
        for each in report["disagreements"]
    ]
    return report | {"disagreements": disagreements}


def _named(fields: str, row: Sequence[Any]) -> dict[str, Any]:
    """`fields` are the names of the positions, with spaces between them."""
    return dict(zip(fields.split(), row, strict=True))


def _message(stored: Sequence[Any]) -> Message:
    """A sentence from before the release has no id, and is shown as it is."""
    sentence, args = stored
    return Message(_ids().get(sentence, sentence), args)


@cache
def _ids() -> dict[str, str]:
    ids: dict[str, str] = json.loads(Path(__file__).with_name("format1_reasons.json").read_bytes())
    return ids
