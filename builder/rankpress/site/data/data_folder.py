"""site/<board>/data/: the tests, results and answers of its builds, redacted and in chunks."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

from rankpress.model.board import is_address
from rankpress.record.build import Build
from rankpress.record.format2 import RESULTS, RUNS
from rankpress.runtime.cache import Cache
from rankpress.runtime.progress import tracked
from rankpress.site.data import inputs
from rankpress.site.data.hashed_files import Chunk, HashedFiles
from rankpress.site.data.inputs import Input, key_of
from rankpress.site.data.privacy import Privacy
from rankpress.site.data.result_rows import (
    Explainer,
    FigureInputs,
    RunFigures,
    figure_inputs,
    result_lines,
)
from rankpress.site.data.results_file import results_parquet
from rankpress.site.data.text_rows import answer_lines, detail_rows, question_rows
from rankpress.site.i18n.wording import Wording

T = TypeVar("T")
Inputs = TypeVarTuple("Inputs")

DATA = "data"
RESULTS_FILE = "results.parquet"  # in the folder of its build, so that its address lasts
# Before compression. A test's page loads one chunk of answers and one of results for each model.
_ANSWER_BYTES = 160_000
_CHUNK_BYTES = 400_000


def _counted(parts: Sequence[Path], kind: str) -> Iterable[Path]:
    """A large model shows its own progress."""
    return tracked(parts, f"Writing a model's {kind}") if len(parts) > 1 else parts


class DataFolder(HashedFiles):
    def __init__(
        self,
        folder: Path,
        scratch: Path,
        privacy: Privacy,
        words: Wording,
        cache: Cache,
    ) -> None:
        super().__init__(folder, cache, str(words.locale))
        self.scratch, self.privacy, self.words = scratch, privacy, words
        self.explainer = Explainer(words, privacy)

    def cached(self, make: Callable[["DataFolder", *Inputs], T], *given: *Inputs) -> T:
        """`make(self, *given)`, once for all builds and later commands. The call itself is the key."""
        return self._cached(key_of(make, given, self.privacy), lambda: make(self, *given))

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

    def parquet(self, build: Build, /, **constants: object) -> str | None:
        """Every result of a build in one file, if it has any. Each keyword adds a column of one text."""
        texts = {name: None if value is None else str(value) for name, value in constants.items()}
        return self.cached(_parquet, build, texts) if build.manifest.models else None


def _tests(data: DataFolder, tests: Input[Any]) -> list[Chunk]:
    shown = map(data.privacy.redact, tests.load().values())
    return data.put_sorted(question_rows(shown, data.words), "tests", "id")


def _details(data: DataFolder, tests: Input[Any], objects: Input[Callable[[str], Path]]) -> list[Chunk]:
    shown = map(data.privacy.redact, tests.load().values())
    return data.put_sorted(detail_rows(shown, partial(data.picture, objects.load())), "tests", "test")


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
    lines = answer_lines(parts, hidden, data.privacy, partial(data.picture, objects.load()))
    return data.put_lines(lines, "answers", _ANSWER_BYTES)


def _parquet(data: DataFolder, build: Build, constants: dict[str, str | None]) -> str:
    file = results_parquet(build, data.privacy, constants, data.scratch / f"{build.board}.parquet")
    data.put_named(f"../{build.number}/{RESULTS_FILE}", file, "downloads")
    return RESULTS_FILE
