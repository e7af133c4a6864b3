"""A site, its boards and their builds."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rankpress.content.model_facts import read_catalog
from rankpress.model.layout import BUILDS, CONTENT
from rankpress.model.problems import ContentError, Place, Problem, suggest
from rankpress.pipeline.outcomes import BuildReport, Verified
from rankpress.ranking.figures import Entry
from rankpress.record import build as recorded
from rankpress.record.export import described_ranking
from rankpress.record.history import open_build, open_history, recorded_boards
from rankpress.site.caveats import Caveats, caveats_of

if TYPE_CHECKING:
    import duckdb

    from rankpress.record.sql_views import Views

_RESULT_FIELDS = (
    *("test", "repeat", "status", "outcome", "content", "effective"),
    *("followed_format", "match", "extracted"),
)


@dataclass(frozen=True)
class Build:
    """One recorded build. It never changes."""

    board: str
    number: int
    date: str
    _site: Path = field(repr=False)
    record: recorded.Build = field(repr=False)  # not a stable interface

    @property
    def ranking(self) -> tuple[Entry, ...]:
        """Best first, then the unranked. Scores are fractions from 0 to 1."""
        return self.record.ranking.entries

    @property
    def categories(self) -> Mapping[str, tuple[Entry, ...]]:
        return self.record.ranking.categories

    @cached_property
    def caveats(self) -> Caveats:
        """Not a stable interface: `as_json` has the same."""
        return caveats_of(self.record, partial(open_history, root=self._site), root=self._site)

    def as_json(self) -> dict[str, Any]:
        """What `rankpress show --json` prints."""
        return self.caveats.added_to(described_ranking(self.record, read_catalog(self._site)))

    def results(self, model: str | None = None) -> Iterator[dict[str, Any]]:
        """What `rankpress show --runs --json` prints: one for each run, private tests included."""
        if model is not None and model not in (models := self.record.manifest.models):
            what = f"build {self.number} has no runs of {model}."
            raise ContentError(Problem(Place(self.board), what, suggest(model, models)))
        for name in self.record.manifest.models if model is None else [model]:
            measures = self.record.part("settings").measures
            runs = self.record.runs(name).load() if measures else []
            for at, result in enumerate(self.record.results(name)):
                fields = {each: getattr(result, each) for each in _RESULT_FIELDS}
                if measures:
                    fields["measures"] = {measure: runs[at].value(measure) for measure in measures}
                yield {"model": name, **fields, "reason": result.reason()}


@dataclass(frozen=True)
class Board:
    """A board or a suite, with the builds that it had when it was opened."""

    name: str
    _site: Path = field(repr=False)
    _history: Sequence[recorded.Build] = field(repr=False)

    @property
    def builds(self) -> list[Build]:
        return [self.build(each.number) for each in self._history]

    def build(self, number: int | None = None) -> Build:
        """Without a number: the latest."""
        found = open_build(self.name, self._history, number, self._site)
        return Build(self.name, found.number, found.manifest.date, self._site, found)


class Site:
    """The folder that holds content/ and builds/. Bad content or a damaged record raises ContentError."""

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        self.path = Path(path).expanduser().resolve()
        if not ((self.path / CONTENT).is_dir() or (self.path / BUILDS).is_dir()):
            fix = "Use the folder that holds content/, or make a site with: rankpress init DIR"
            raise ContentError(Problem(Place(str(path)), "there is no site here.", fix))
        self._views: Views | None = None

    def __repr__(self) -> str:
        return f"Site({str(self.path)!r})"

    @property
    def boards(self) -> list[str]:
        """The names of the boards and suites that have a build."""
        return recorded_boards(self.path)

    def board(self, name: str) -> Board:
        history = open_history(name, self.path) if name in self.boards else []
        open_build(name, history, None, self.path)
        return Board(name, self.path, history)

    def build(self, *, reuse: bool = True) -> BuildReport:
        """As `rankpress build`."""
        from rankpress.api.child import run_in
        from rankpress.pipeline.up_to_date import publish_if_changed

        return run_in(self.path, publish_if_changed, reuse=reuse)

    def verify(self, *, hashes_only: bool = False) -> list[Verified]:
        """As `rankpress verify`."""
        from rankpress.api.child import run_in

        return run_in(self.path, _verified, hashes_only=hashes_only)

    def sql(self, query: str, params: Sequence[object] | None = None) -> "duckdb.DuckDBPyRelation":
        """Over the views builds, rankings, tests, results and verdicts. `params` fill each ? in the query."""
        from rankpress.record.sql_views import Views

        if self._views is None or not self._views.is_current():
            self._views = Views(self.path)
        return self._views.query(query, params)


def _verified(hashes_only: bool) -> list[Verified]:
    from rankpress.pipeline.verification import verify_site

    return list(verify_site(hashes_only))
