"""The views of `rankpress query` as notes get them: of one build, and with only what the site publishes."""

from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic_core import to_json

from rankpress.model.board import Run, Test
from rankpress.model.judging import Label, Verdict
from rankpress.model.results import Result
from rankpress.model.votes import Vote
from rankpress.record.build import Build
from rankpress.record.format2 import by_name
from rankpress.record.result_codec import steps_from, steps_json, verdicts_in
from rankpress.record.sql_views import BuildViews
from rankpress.site.context import BuildPage
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.privacy import PUBLIC_FIELDS, Privacy
from rankpress.site.data.results_file import ResultsQuery

_PUBLIC = {"board", "build", "model", *PUBLIC_FIELDS[Run], *PUBLIC_FIELDS[Result]}
_EXPLANATION = "steps", "verdicts", "reason"
# Most answers share their explanation with others. Those with verdicts do not.
_EXPLAINED_BY = "steps", "verdicts", "coalesce(content::VARCHAR, '')"
_WHOLE_RESULTS = "SELECT *, NULL::VARCHAR AS hidden FROM results ORDER BY model, test, repeat"


def published_view(page: BuildPage, view: str, is_latest: bool, path: Path) -> None:
    """Writes it as Parquet. Its rows have a fixed order, so that a query always gives the same."""
    path.write_bytes(
        page.board.data.cached(_view, page.build, view, view == "builds" and is_latest, large=True)
    )


def _view(data: DataFolder, build: Build, view: str, is_latest: bool) -> bytes:
    with TemporaryDirectory(prefix="rankpress-") as folder:
        _PublishedViews(build, data.privacy, is_latest).write(view, path := Path(folder, "view.parquet"))
        return path.read_bytes()


class _PublishedViews(BuildViews):
    def __init__(self, build: Build, privacy: Privacy, is_latest: bool) -> None:
        super().__init__([build], [build] if is_latest else [])
        self._published, self._privacy = privacy.of(build), privacy

    def _test(self, test: Test) -> Test:
        return self._published.test(test.id)

    def _verdict(self, verdict: Verdict, model: str | None) -> Verdict:
        return self._published.redact(verdict, *([model] if model else verdict.pair or ()))

    def _label(self, label: Label) -> Label:
        return self._published.redact(label)

    def _vote(self, vote: Vote) -> Vote:
        if self._published.hidden(*vote.pair):
            vote = vote._replace(reason="", reason_b="", length_a=None, length_b=None)
        text = self._published.text
        return vote._replace(by="", reason=text(vote.reason), reason_b=text(vote.reason_b))

    def write(self, view: str, path: Path) -> None:
        rows = self.query(f"FROM {view}")
        if view != "results" or not self._builds[0].manifest.models:
            (rows if view == "rankings" else rows.order("ALL")).write_parquet(str(path))
        elif self._privacy:
            self._write_results(dict(zip(rows.columns, map(str, rows.types), strict=True)), path)
        else:
            self.query(_WHOLE_RESULTS).write_parquet(str(path))

    def _write_results(self, types: dict[str, str], path: Path) -> None:
        """An answer is shown whole or not at all. Every other text may lose a part."""
        privacy = self._privacy
        query = ResultsQuery(self._db, "results", self._builds[0], privacy)
        stored = query.of_shown(f"{', '.join(_EXPLAINED_BY)}, min([model, test])")
        explained = query.lookup(_EXPLAINED_BY, [(*row[:3], *self._explanation(*row)) for row in stored], 3)
        values = {name: f'"{name}"' for name in types} | dict(zip(_EXPLANATION, explained, strict=True))
        for name, kind in types.items():
            if kind == "VARCHAR" and name not in {*_PUBLIC, *_EXPLANATION, "output"}:
                # In a conversation, a short reply is secret by the question before it.
                redact = privacy.secrets.conversation if name == "messages" else privacy.text
                values[name] = query.redacted(values[name], redact)
            if name not in _PUBLIC:
                values[name] = query.unless_hidden(values[name])
        query.write(values | {"status": query.status, "hidden": query.hidden}, path)

    def _explanation(
        self, steps: str, verdicts: str, content: str, answer: list[str]
    ) -> tuple[str, str, str]:
        """`answer` is the model and the test of one that has it."""
        (model, test), stored = answer, [] if verdicts == "[]" else verdicts_in(verdicts)
        score = float(content) if content else None
        whole = Result(test, 1, "ok", "scored", score, steps=steps_from(steps, stored))
        result, shown = self._published.redact(whole, model), [self._verdict(each, model) for each in stored]
        return (
            steps if result == whole else steps_json(result.steps, shown),
            verdicts if shown == stored else to_json(by_name(shown)).decode(),
            result.reason(),
        )
