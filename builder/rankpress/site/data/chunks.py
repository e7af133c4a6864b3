"""site/<board>/data/: the tests, results and answers of its builds, redacted and in chunks."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from rankpress.model.board import is_address
from rankpress.record.build import Build
from rankpress.record.format2 import RESULTS, RUNS
from rankpress.runtime.cache import Cache
from rankpress.runtime.progress import tracked
from rankpress.site.data.hashed_files import Chunk, HashedFiles
from rankpress.site.data.privacy import Privacy
from rankpress.site.data.result_rows import Explainer, RunFigures, figures_key, result_lines
from rankpress.site.data.results_file import results_parquet
from rankpress.site.data.text_rows import answer_lines, detail_rows, question_rows
from rankpress.site.i18n.wording import Wording

T = TypeVar("T")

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
        self._scratch, self._privacy, self._words = scratch, privacy, words
        self.explainer = Explainer(words, privacy)

    def cached(self, key: Any, make: Callable[[], T]) -> T:
        """Like `once`, but later commands reuse the value and its files too. `key` is JSON data."""
        return self._cached([key, self._privacy.key], make)

    def prepare(self, builds: Sequence[Build]) -> None:
        """Write the bulk of the data before any page asks for it, so that it can show its progress."""
        models = {(model, files): build for build in builds for model, files in build.manifest.models.items()}
        for (model, _), build in tracked(models.items(), "Writing data files"):
            self.results(build, model)
            self.answers(build, model)

    def tests(self, build: Build) -> list[Chunk]:
        tests = map(self._privacy.redact, build.snapshot.in_order)
        key = ["tests", build.manifest.snapshot["tests"]]
        return self.cached(key, lambda: self.put_sorted(question_rows(tests, self._words), "tests", "id"))

    def details(self, build: Build) -> list[Chunk]:
        """The tests' messages and pictures, which no table needs."""
        tests = map(self._privacy.redact, build.snapshot.in_order)
        key = ["details", build.manifest.snapshot["tests"]]
        rows = detail_rows(tests, partial(self.picture, build))
        return self.cached(key, lambda: self.put_sorted(rows, "tests", "test"))

    def picture(self, build: Build, name: str) -> str:
        """Publishes it, and gives its file's name or its address. Empty if it is not to be shown."""
        if not name or name in self._privacy.secret_pictures:
            return ""
        if is_address(name):
            return name
        path = build.store.path(name)
        return self.once(("picture", name), lambda: self.put_file(path.read_bytes(), path.suffix, "pictures"))

    def results(self, build: Build, model: str) -> list[Chunk]:
        return self._results(build, model)[0]

    def has_repeats(self, build: Build, model: str) -> bool:
        return self._results(build, model)[1]

    def _results(self, build: Build, model: str) -> tuple[list[Chunk], bool]:
        published, more = self._privacy.of(build), figures_key(build, model)

        def make() -> tuple[list[Chunk], bool]:
            chunks, repeats, figures = [], set[int](), more and RunFigures(build, model)
            for path in _counted(build.results_paths(model), "results"):
                values = RESULTS.read_values(path)
                lines = result_lines(values, self.explainer, published.private, published.withheld_of(model))
                chunks += self._chunks(figures.added_to(lines) if figures else lines, "results", _CHUNK_BYTES)
                repeats.update(values["repeat"])
            return chunks, bool(repeats - {1})

        name = build.manifest.models[model].results
        return self.cached(["results", name, published.key, published.key and model, *more], make)

    def answers(self, build: Build, model: str) -> list[list[Chunk]]:
        """One list for each pack. A later pack's row replaces an earlier one of the same test and repeat."""
        return [self._pack(build, model, pack) for pack in build.manifest.models[model].packs]

    def _pack(self, build: Build, model: str, pack: str) -> list[Chunk]:
        hidden = self._privacy.of(build).hidden_in(model, pack)
        parts = (RUNS.read_values(path) for path in _counted(build.store.paths(pack), "answers"))
        lines = answer_lines(parts, hidden, self._privacy, partial(self.picture, build))
        return self.cached(
            ["answers", pack, sorted(hidden)], lambda: self._chunks(lines, "answers", _ANSWER_BYTES)
        )

    def parquet(self, build: Build, /, **constants: object) -> str | None:
        """Every result of a build in one file, if it has any. Each keyword adds a column of one text."""
        texts = {name: None if value is None else str(value) for name, value in constants.items()}

        def make() -> str:
            data = results_parquet(build, self._privacy, texts, self._scratch / f"{build.board}.parquet")
            self.put_named(f"../{build.number}/{RESULTS_FILE}", data, "downloads")
            return RESULTS_FILE

        results = [
            (model, files.results, *figures_key(build, model))
            for model, files in build.manifest.models.items()
        ]
        parts = [build.manifest.snapshot[part] for part in ("tests", "rules")]
        key = ["parquet", build.number, results, parts, list(texts.items()), self._privacy.of(build).key]
        return self.cached(key, make) if results else None
