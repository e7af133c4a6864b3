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

_PUBLIC = {"board", "build", "model", *PUBLIC_FIELDS[Run], *PUBLIC_FIELDS[Result]}
_EXPLANATION = {"steps": "VARCHAR", "verdicts": "VARCHAR", "reason": "VARCHAR"}
_SHOWN = "(SELECT * FROM results ANTI JOIN hidden USING (model, test))"
# Most answers share their explanation with others. Those with verdicts do not.
_STORED_EXPLANATIONS = f"""
    SELECT steps, verdicts, content, min([model, test]) FROM {_SHOWN} GROUP BY ALL
"""
_WHOLE_RESULTS = "SELECT *, NULL::VARCHAR AS hidden FROM results ORDER BY model, test, repeat"
_RESULTS = """
    SELECT {columns}, hidden FROM results LEFT JOIN hidden USING (model, test)
    LEFT JOIN explanations ON (results.steps, results.verdicts, coalesce(results.content, -1))
                            = (stored_steps, stored_verdicts, coalesce(stored_content, -1))
    ORDER BY model, test, repeat
"""


def published_view(page: BuildPage, view: str, is_latest: bool, path: Path) -> None:
    """Writes it as Parquet. Its rows have a fixed order, so that a query always gives the same."""
    path.write_bytes(page.board.data.cached(_view, page.build, view, view == "builds" and is_latest))


def _view(data: DataFolder, build: Build, view: str, is_latest: bool) -> bytes:
    with TemporaryDirectory(prefix="rankpress-") as folder:
        _PublishedViews(build, data.privacy, is_latest).write(view, path := Path(folder, "view.parquet"))
        return path.read_bytes()


def _distinct(column: str) -> str:
    """SQL for the texts of a column of results that may be shown."""
    rows = "results" if column in _PUBLIC else _SHOWN
    return f'SELECT DISTINCT "{column}" FROM {rows} WHERE "{column}" IS NOT NULL'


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
        if view == "results" and self._builds[0].manifest.models:
            types = dict(zip(rows.columns, map(str, rows.types), strict=True))
            rows = self.query(self._results(types) if self._privacy else _WHOLE_RESULTS)
        elif view != "rankings":
            rows = rows.order("ALL")
        rows.write_parquet(str(path))

    def _results(self, types: dict[str, str]) -> str:
        """An answer is shown whole or not at all. Every other text may lose a part."""
        hidden = (
            {"model": model, "test": test, "hidden": why}
            for model in self._builds[0].manifest.models
            for test, why in self._published.hidden_of(model).items()
        )
        self._table("hidden", dict.fromkeys(("model", "test", "hidden"), "VARCHAR"), hidden)
        stored = {"stored_steps": "VARCHAR", "stored_verdicts": "VARCHAR", "stored_content": "DOUBLE"}
        explanations = (self._explanation(*row) for row in self._db.sql(_STORED_EXPLANATIONS).fetchall())
        self._table("explanations", stored | _EXPLANATION, explanations)
        # As the pages redact them. In a conversation, a short reply is secret by the question before it.
        ways = {"status": self._privacy.status, "messages": self._privacy.secrets.conversation}
        others = types.keys() - _PUBLIC - _EXPLANATION.keys() - {"output"}
        texts = {name: self._privacy.text for name in others if types[name] == "VARCHAR"} | ways
        cut = (
            {"name": name, "text": text, "shown": shown}
            for name, redact in texts.items()
            for (text,) in self._db.sql(_distinct(name)).fetchall()
            if (shown := redact(text)) != text
        )
        self._table("cut_texts", dict.fromkeys(("name", "text", "shown"), "VARCHAR"), cut)

        def selected(name: str) -> str:
            value = f'{"explanations" if name in _EXPLANATION else "results"}."{name}"'
            if name in texts:
                shown = f"SELECT shown FROM cut_texts WHERE name = '{name}' AND text = {value}"
                value = f"coalesce(({shown}), {value})"
            if name not in _PUBLIC:
                value = f"if(hidden IS NULL, {value}, NULL)"
            return f'{value} AS "{name}"'

        return _RESULTS.format(columns=", ".join(map(selected, types)))

    def _explanation(
        self, steps: str, verdicts: str, content: float | None, answer: list[str]
    ) -> dict[str, object]:
        """`answer` is the model and the test of one that has it."""
        (model, test), stored = answer, [] if verdicts == "[]" else verdicts_in(verdicts)
        whole = Result(test, 1, "ok", "scored", content, steps=steps_from(steps, stored))
        result, shown = self._published.redact(whole, model), [self._verdict(each, model) for each in stored]
        return {
            "stored_steps": steps,
            "stored_verdicts": verdicts,
            "stored_content": content,
            "steps": steps if result == whole else steps_json(result.steps, shown),
            "verdicts": verdicts if shown == stored else to_json(by_name(shown)).decode(),
            "reason": result.reason(),
        }
