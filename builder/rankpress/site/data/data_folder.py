"""site/<board>/data/: the tests, results and answers of its builds, redacted and in chunks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

from pydantic_core import from_json, to_json

from rankpress.model.board import Run, Test, is_address
from rankpress.model.conversations import messages_of
from rankpress.model.facets import Level, levels_of
from rankpress.record.build import Build
from rankpress.record.format2 import RESULTS, RUNS
from rankpress.record.parquet_files import Values
from rankpress.runtime.cache import Cache
from rankpress.runtime.progress import tracked
from rankpress.scoring.cleaning import answer_span, may_have_markers
from rankpress.site.data import inputs
from rankpress.site.data.hashed_files import Chunk, HashedFiles, Row, filled
from rankpress.site.data.inputs import Input, key_of
from rankpress.site.data.privacy import PUBLIC_FIELDS, Privacy
from rankpress.site.data.result_rows import Explainer, FigureInputs, RunFigures, figure_inputs, result_lines
from rankpress.site.i18n.wording import Wording

T = TypeVar("T")
Inputs = TypeVarTuple("Inputs")

DATA = "data"
# Before compression. A test's page loads one chunk of answers and one of results for each model.
_ANSWER_BYTES = 160_000
_CHUNK_BYTES = 400_000
_ALWAYS = "test", "repeat", "status"  # in a run's row
_LEFT_OUT = "messages", "prompt", "expected", "images"  # of a test's row


def _counted(parts: Sequence[Path], kind: str) -> Iterable[Path]:
    """A large model shows its own progress."""
    return tracked(parts, f"Writing a model's {kind}") if len(parts) > 1 else parts


class DataFolder(HashedFiles):
    def __init__(self, folder: Path, scratch: Path, privacy: Privacy, words: Wording, cache: Cache) -> None:
        super().__init__(folder, cache, str(words.locale))
        self.scratch, self.privacy, self.words = scratch, privacy, words
        self.explainer = Explainer(words, privacy)

    def cached(self, make: Callable[["DataFolder", *Inputs], T], *given: *Inputs, large: bool = False) -> T:
        """`make(self, *given)`, once for all builds and later commands. The call itself is the key.

        A `large` value is kept by itself, so that it is neither read nor written with the others.
        """
        return self._cached(key_of(make, given, self.privacy), lambda: make(self, *given), large)

    def prepare(self, builds: Sequence[Build]) -> None:
        """Write the bulk of the data before any page asks for it, so that it can show its progress."""
        models = {(model, files): build for build in builds for model, files in build.manifest.models.items()}
        for (model, _), build in tracked(models.items(), "Writing data files"):
            self.results(build, model)
            self.answers(build, model)

    def tests(self, build: Build) -> list[Chunk]:
        return self.cached(_tests, inputs.part(build, "tests"))

    def details(self, build: Build) -> list[Chunk]:
        """The tests' messages and pictures, which no table needs."""
        return self.cached(_details, inputs.part(build, "tests"), inputs.objects(build))

    def picture(self, path_of: Callable[[str], Path], name: str) -> str:
        """Publishes it, and gives its file's name or its address. Empty if it is not to be shown."""
        if not name or name in self.privacy.secret_pictures:
            return ""
        if is_address(name):
            return name
        path = path_of(name)
        return self.once(("picture", name), lambda: self.put_file(path.read_bytes(), path.suffix, "pictures"))

    def results(self, build: Build, model: str) -> list[Chunk]:
        return self._results(build, model)[0]

    def has_repeats(self, build: Build, model: str) -> bool:
        return self._results(build, model)[1]

    def _results(self, build: Build, model: str) -> tuple[list[Chunk], bool]:
        def make() -> tuple[list[Chunk], bool]:
            files, hidden = inputs.result_files(build, model), inputs.hidden_of(self.privacy.of(build), model)
            return self.cached(_results, files, hidden, figure_inputs(build, model))

        return self.once(("results", build, model), make)

    def answers(self, build: Build, model: str) -> list[list[Chunk]]:
        """One list for each pack. A later pack's row replaces an earlier one of the same test and repeat."""
        published, objects = self.privacy.of(build), inputs.objects(build)
        return [
            self.cached(_answers, inputs.pack_files(build, pack), published.hidden_in(model, pack), objects)
            for pack in build.manifest.models[model].packs
        ]


def _tests(data: DataFolder, stored: Input[Any]) -> list[Chunk]:
    """`prompt` and `expected` are the texts for a table's cells."""
    tests, private = (
        list(map(data.privacy.redact, stored.load().values())),
        data.explainer.terms["hidden"]["private"],
    )
    levels = levels_of(test.facets for test in tests if test.facets)

    def row(test: Test) -> Row:
        cells = {
            "prompt": private if test.private else test.prompt or test.description,
            "asked": bool(test.prompt),
            "expected": " | ".join(test.expected),
            "references": len(test.expected) > 1 and test.expected,
        }
        for facet, value in test.facets.items():  # by which a table of answers is filtered
            cells[f"facets.{facet}"] = levels[facet].get(value, Level(value, None)).name
        return {name: value for name, value in test.written().items() if name not in _LEFT_OUT} | filled(
            cells
        )

    return data.put_sorted(map(row, tests), "tests", "id")


def _details(data: DataFolder, tests: Input[Any], objects: Input[Callable[[str], Path]]) -> list[Chunk]:
    rows = (
        {"test": test.id}
        | filled(
            {
                "turns": _turns(test.messages),
                "images": [data.picture(objects.load(), each) for each in test.images],
            }
        )
        for test in map(data.privacy.redact, tests.load().values())
        if test.messages or test.images
    )
    return data.put_sorted(rows, "tests", "test")


def _results(
    data: DataFolder,
    files: Input[list[Path]],
    hidden: Input[tuple[frozenset[str], dict[str, str]]],
    more: FigureInputs | None,
) -> tuple[list[Chunk], bool]:
    chunks, repeats, figures = [], set[int](), more and RunFigures(more)
    for path in _counted(files.load(), "results"):
        values = RESULTS.read_values(path)
        lines = result_lines(values, data.explainer, *hidden.load())
        chunks += data.put_lines(figures.added_to(lines) if figures else lines, "results", _CHUNK_BYTES)
        repeats.update(values["repeat"])
    return chunks, bool(repeats - {1})


def _answers(
    data: DataFolder, files: Input[list[Path]], hidden: frozenset[str], objects: Input[Callable[[str], Path]]
) -> list[Chunk]:
    parts = map(RUNS.read_values, _counted(files.load(), "answers"))
    lines = (line for values in parts for line in _answer_lines(data, values, hidden, objects.load()))
    return data.put_lines(lines, "answers", _ANSWER_BYTES)


def _answer_lines(
    data: DataFolder, values: Values, hidden: frozenset[str], path_of: Callable[[str], Path]
) -> Iterator[tuple[str, bytes]]:
    """Each with its test. `before` and `after` are the parts of the output that were not scored."""
    if data.privacy.statuses:
        values = {**values, "status": list(map(data.privacy.status, values["status"]))}
    public = (name for name in RUNS.columns if name in PUBLIC_FIELDS[Run])
    names = [name for name in public if name in _ALWAYS or values[name].count(None) < len(values[name])]
    rows = map(dict, map(zip, repeat(names), zip(*map(values.__getitem__, names), strict=True)))
    texts = values["test"], values["output"], values["messages"], values["images"]
    for row, test, output, messages, images in zip(rows, *texts, strict=True):
        if test not in hidden:
            row["output"] = output
            if may_have_markers(output):
                start, end = answer_span(output)
                if (output[:start] + output[end:]).strip():
                    row |= {"before": output[:start], "output": output[start:end], "after": output[end:]}
            if messages:
                row["turns"] = _turns(shown := data.privacy.secrets.conversation(messages), output)
                if shown != messages:
                    row["cut"] = True  # places in these turns have moved
            if images:
                row["images"] = [data.picture(path_of, each) for each in from_json(images)]
        yield test, to_json(row)


def _turns(stored: str, output: str | None = None) -> list[Row]:
    """The turn whose text is `output` has `scored` in its place, since the run's row holds that text."""
    turns = []
    tools: dict[str, str] = {}  # by the id of the call
    for message in messages_of(stored):
        calls = message.get("tool_calls", ())
        tools |= {call["id"]: call["function"]["name"] for call in calls if "id" in call}
        turn = {
            "role": message["role"],
            "name": message.get("name") or tools.get(message.get("tool_call_id", "")),
            "reasoning": message.get("reasoning_content"),
            "text": message["content"],
            "calls": [call["function"] for call in calls],
        }
        turns.append(filled(turn))
    last: Row = next((turn for turn in reversed(turns) if turn["role"] == "assistant"), {})
    if output and last.get("text") == output:
        last["scored"] = bool(last.pop("text"))
    return turns
