"""The record as SQL views, for the owner: they show private tests too. docs/python.md lists the columns."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
from pydantic_core import to_json

from rankpress.model.board import Test
from rankpress.model.facets import numbers_of
from rankpress.model.judging import Label, Verdict
from rankpress.model.layout import BUILDS, SEAL
from rankpress.model.problems import ContentError, Place, Problem
from rankpress.model.results import reasons_of
from rankpress.model.votes import Vote
from rankpress.ranking import columns
from rankpress.record.build import Build
from rankpress.record.format2 import COVERAGE, RESULTS, RUNS, VERDICTS
from rankpress.record.history import open_history, recorded_boards
from rankpress.record.parquet_files import OFFLINE, Table, literally
from rankpress.record.result_codec import steps_from, verdicts_in
from rankpress.record.store import Store

Types = Mapping[str, str]  # each column's type in DuckDB
_TEXT, _TEXTS, _COUNT, _NUMBER, _FLAG = "VARCHAR", "VARCHAR[]", "BIGINT", "DOUBLE", "BOOLEAN"
_BUILD = {"board": _TEXT, "build": _COUNT}
_BUILDS = _BUILD | {
    **dict.fromkeys(("title", "rank_by"), _TEXT),
    "date": "TIMESTAMP",
    "latest": _FLAG,
    **dict.fromkeys(("format", "revision", "models", "tests"), _COUNT),
}
_TESTS = {
    **dict.fromkeys(("id", "prompt", "messages", "description", "rule", "rubric", "group"), _TEXT),
    **dict.fromkeys(("category", "expected", "expected_all", "hints", "must", "must_not"), _TEXTS),
    **{"values": "MAP(VARCHAR, VARCHAR)", "weight": _NUMBER, "critical": _FLAG, "private": _FLAG},
    "facets": "MAP(VARCHAR, VARCHAR)",
}
_VERDICTS = {
    **dict.fromkeys(("key", "test", "judge", "date", "label", "reason", "quote", "fault", "error"), _TEXT),
    **{"score": _NUMBER, "found": _TEXTS, "missing": _TEXTS, "input_tokens": _COUNT, "output_tokens": _COUNT},
}
_LABELS = {"test": _TEXT, "output": _TEXT, "correct": _FLAG, "kind": _TEXT, "sample": _TEXT, "planted": _FLAG}
_VOTES = {
    **dict.fromkeys(("test", "model_a", "model_b", "by", "by_kind", "judge", "date"), _TEXT),
    **dict.fromkeys(("reason", "reason_b", "remark"), _TEXT),
    **{"preference": _NUMBER, "length_a": _COUNT, "length_b": _COUNT, "counted": _FLAG, "count": _COUNT},
}

# One branch for each build, so that a filter on board and build leaves the other builds' files unread.
_RESULTS_OF_BUILD = """
    SELECT getvariable('board{n}') AS board, {number}::BIGINT AS build, results.*,
           coalesce(verdicts.verdicts, '[]') AS verdicts,
           reason(results.steps, coalesce(results.content, 0), coalesce(verdicts.verdicts, '[]')) AS reason,
           runs.* EXCLUDE (model, test, repeat, status)
    FROM ({results}) AS results
    LEFT JOIN ({runs}) AS runs USING (model, test, repeat)
    LEFT JOIN ({verdicts}) AS verdicts USING (model, test, repeat)
"""
_PACKED_ROWS = """
    SELECT getvariable('{name}_models')[place + 1] AS model, * EXCLUDE (place),
           getvariable('{name}_positions')[place + 1] AS position
    FROM ({rows})
"""
_NEWEST_ROWS = """
    SELECT * EXCLUDE (position) FROM ({rows}) AS stored WHERE NOT EXISTS (
        FROM ({later}) AS later
        WHERE (later.model, later.test, later.repeat) = (stored.model, stored.test, stored.repeat)
          AND later.position > stored.position)
"""
_NO_VERDICTS = "SELECT '' AS model, '' AS test, 0 AS repeat, '' AS verdicts WHERE false"
_TESTS_OF_BUILD = """
    SELECT getvariable('board{n}') AS board, {number}::BIGINT AS build, id AS test, state, mean,
           stored.* EXCLUDE (object)
    FROM (FROM stored_tests WHERE object = getvariable('tests{n}')) AS stored
    JOIN (SELECT test AS id, state, mean FROM ({coverage})) USING (id)
"""
_FACETS = """
    SELECT entry.key, list(DISTINCT entry.value)
    FROM (SELECT unnest(map_entries(facets)) AS entry FROM stored_tests) GROUP BY ALL ORDER BY ALL
"""
_VOTES_VIEW = """
    SELECT stored.* EXCLUDE (count, "by", by_kind, judge, test), nullif(test, '') AS test,
           nullif(judge, '') AS judge, nullif("by", '') AS "by", if(judge = '', by_kind, 'model') AS by_kind,
           ['model_a', 'tie', 'model_b'][2 + sign(preference - 0.5)] AS winner
    FROM stored_votes AS stored, unnest(range(count))
"""
_VERDICTS_VIEW = """
    SELECT board, build, model, stored.* EXCLUDE (object)
    FROM verdict_objects JOIN stored_verdicts AS stored USING (object)
"""


VIEWS = ("builds", "rankings", "tests", "results", "verdicts", "labels", "votes")  # each has a `_make_NAME`


class _PackFile(NamedTuple):
    model: str
    position: int  # of its pack, among those of the model
    path: Path


class BuildViews:
    """Each view is made when a query first names it."""

    def __init__(self, builds: Sequence[Build], latest: Collection[Build]) -> None:
        self._builds, self._latest = builds, latest
        self._db = duckdb.connect(config=OFFLINE)
        for n, build in enumerate(self._builds):
            self._set(f"board{n}", build.board)
        self._to_make = {name: getattr(self, f"_make_{name}") for name in VIEWS}

    def query(self, sql: str, params: Sequence[object] | None = None) -> duckdb.DuckDBPyRelation:
        for name in self._to_make.keys() & set(re.findall(r"\w+", sql.lower())):
            self._to_make.pop(name)()
        return self._db.sql(sql, params=params)

    def _test(self, test: Test) -> Test:
        """As it is shown. The views of notes override this and its like."""
        return test

    def _verdict(self, verdict: Verdict, model: str | None) -> Verdict:
        return verdict

    def _label(self, label: Label) -> Label:
        return label

    def _vote(self, vote: Vote) -> Vote:
        return vote

    def _make_builds(self) -> None:
        rows = (
            _named(build)
            | {"title": build.part("settings").title, "rank_by": build.part("settings").rank_by}
            | {"date": build.manifest.date, "latest": build in self._latest}
            | {"format": build.manifest.format, "revision": build.manifest.revision}
            | {"models": len(build.ranking.entries), "tests": sum(build.ranking.tests.values())}
            for build in self._builds
        )
        self._table("builds", _BUILDS, rows)

    def _make_rankings(self) -> None:
        rows = [
            _named(build)
            | {"model": entry.model, "rank": entry.rank, "score": entry.score}
            | columns.row(entry)
            for build in self._builds
            for entry in build.ranking.entries
        ]
        types = _BUILD | {"model": _TEXT, "rank": _COUNT, "score": _NUMBER}
        for name in dict.fromkeys(name for row in rows for name in row if name not in types):
            values = {type(row.get(name)) for row in rows} - {type(None)}
            types[name] = _COUNT if values == {int} else _NUMBER
        self._table("rankings", types, rows)

    def _make_tests(self) -> None:
        distinct = {build.manifest.snapshot["tests"]: build for build in self._builds}
        rows = (
            {"object": name, **self._test(test)._asdict()}
            for name, build in distinct.items()
            for test in build.part("tests").values()
        )
        self._table("stored_tests", {"object": _TEXT} | _TESTS, rows)
        branches = []
        for n, build in enumerate(self._builds):
            self._set(f"tests{n}", build.manifest.snapshot["tests"])
            coverage = COVERAGE.select(files=self._files(f"coverage{n}", [build.folder / "coverage.parquet"]))
            branches.append(_TESTS_OF_BUILD.format(n=n, number=build.number, coverage=coverage))
        self._view("tests", [f"SELECT *{''.join(self._facet_columns())} FROM ({_union(branches)})"])

    def _facet_columns(self) -> Iterator[str]:
        """A column for each facet whose name is free. It holds numbers if all its values are numbers."""
        taken = {*_BUILD, *_TESTS, "test", "state", "mean"}
        for at, (facet, values) in enumerate(self._db.sql(_FACETS).fetchall()):
            if facet.lower() not in taken:
                taken.add(facet.lower())
                self._set(f"facet{at}", facet)
                is_whole = all(value.lstrip("-").isdecimal() for value in values)
                kind = _TEXT if numbers_of(values) is None else _COUNT if is_whole else _NUMBER
                name = facet.replace('"', '""')
                yield f""", facets[getvariable('facet{at}')]::{kind} AS "{name}" """

    def _make_results(self) -> None:
        branches = []
        for n, build in enumerate(self._builds):
            if not (models := build.manifest.models):
                continue
            results = [_PackFile(model, 0, path) for model in models for path in build.results_paths(model)]
            runs = [file for m in models for file in _pack_files(m, build.store, models[m].packs)]
            verdicts = [file for m in models for file in _pack_files(m, *build.verdict_packs(m))]
            branch = _RESULTS_OF_BUILD.format(
                n=n,
                number=build.number,
                results=self._newest_rows(RESULTS, f"results{n}", results),
                runs=self._newest_rows(RUNS, f"runs{n}", runs),
                verdicts=self._newest_rows(VERDICTS, f"verdicts{n}", verdicts) if verdicts else _NO_VERDICTS,
            )
            branches.append(branch)
        self._db.create_function("reason", _reason, [_TEXT, _NUMBER, _TEXT], _TEXT)
        self._view("results", branches or ["SELECT NULL AS board, NULL AS build WHERE false"])

    def _newest_rows(self, table: Table, name: str, files: Sequence[_PackFile]) -> str:
        """A query of the rows that no later pack of their model replaces."""
        rows = self._packed_rows(table, name, files)
        if later := [file for file in files if file.position]:
            return _NEWEST_ROWS.format(rows=rows, later=self._packed_rows(table, f"later_{name}", later))
        return f"SELECT * EXCLUDE (position) FROM ({rows})"

    def _packed_rows(self, table: Table, name: str, files: Sequence[_PackFile]) -> str:
        models, positions, paths = zip(*files, strict=True)
        self._set(f"{name}_models", models)
        self._set(f"{name}_positions", positions)
        rows = table.select(*table.columns, "place", files=self._files(name, paths))
        return _PACKED_ROWS.format(name=name, rows=rows)

    def _make_verdicts(self) -> None:
        """What builds share is read once, but for each model: two may be redacted differently."""
        objects, stored = [], {}
        for build in self._builds:
            models = {model: files.verdicts for model, files in build.manifest.models.items()}
            for model, name in [(None, build.manifest.snapshot["verdicts"]), *models.items()]:
                if name:
                    objects.append(_named(build) | {"model": model, "object": f"{name} {model}"})
                    stored[f"{name} {model}"] = build, model
        rows = (
            {"object": name, **verdict._asdict(), "error": verdict.error and verdict.error.worded()}
            for name, (build, model) in stored.items()
            for verdict in (self._verdict(each, model) for each in build.verdicts(model).values())
        )
        self._table("stored_verdicts", {"object": _TEXT} | _VERDICTS, rows)
        self._table("verdict_objects", _BUILD | {"model": _TEXT, "object": _TEXT}, objects)
        self._view("verdicts", [_VERDICTS_VIEW])

    def _make_labels(self) -> None:
        rows = (
            _named(build) | dict(self._label(each)) for build in self._builds for each in build.part("labels")
        )
        self._table("labels", _BUILD | _LABELS, rows)

    def _make_votes(self) -> None:
        rows = (
            _named(build)
            | self._vote(vote)._asdict()
            | {"counted": vote in build.poll.counted, "count": count}
            for build in self._builds
            for vote, count in build.votes.items()
        )
        self._table("stored_votes", _BUILD | _VOTES, rows)
        self._view("votes", [_VOTES_VIEW])

    def _table(self, name: str, types: Types, rows: Iterable[Mapping[str, Any]]) -> None:
        query = f"CREATE TABLE {name} AS SELECT unnest(row) FROM (SELECT unnest(from_json(?, ?)) AS row)"
        self._db.execute(query, [to_json(list(rows)).decode(), to_json([types]).decode()])

    def _view(self, name: str, branches: Sequence[str]) -> None:
        self._db.execute(f"CREATE VIEW {name} AS {_union(branches)}")

    def _files(self, variable: str, paths: Iterable[Path]) -> str:
        """A view takes no parameters, so users' paths reach it as a variable."""
        self._set(variable, list(map(literally, paths)))
        return f"getvariable('{variable}')"

    def _set(self, variable: str, value: object) -> None:
        self._db.execute(f"SET VARIABLE {variable} = ?", [value])


class Views(BuildViews):
    """Of all that a site has recorded."""

    def __init__(self, root: Path) -> None:
        self._root, self._seals = root, _seals(root)
        histories = [history for board in recorded_boards(root) if (history := open_history(board, root))]
        if not histories:
            raise ContentError(Problem(Place(str(BUILDS)), "there is no build here.", "Run: rankpress build"))
        super().__init__([build for each in histories for build in each], [each[-1] for each in histories])

    def is_current(self) -> bool:
        return self._seals == _seals(self._root)


def _union(branches: Sequence[str]) -> str:
    """In halves, since DuckDB limits the depth of a query."""
    if len(branches) == 1:
        return branches[0]
    half = len(branches) // 2
    return f"({_union(branches[:half])}) UNION ALL ({_union(branches[half:])})"


def _seals(root: Path) -> list[bytes]:
    return [path.read_bytes() for path in sorted((root / BUILDS).glob(f"*/*/{SEAL}"))]


def _named(build: Build) -> dict[str, Any]:
    return {"board": build.board, "build": build.number}


def _pack_files(model: str, store: Store, packs: Sequence[str]) -> list[_PackFile]:
    return [_PackFile(model, at, path) for at, pack in enumerate(packs) for path in store.paths(pack)]


@lru_cache(maxsize=1 << 16)
def _reason(steps: str, content: float, verdicts: str) -> str:
    return " ".join(each.worded() for each in reasons_of(steps_from(steps, verdicts_in(verdicts)), content))
