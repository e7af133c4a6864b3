"""A model's verdicts as published rows, made once for all the builds that share them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rankpress.model.digests import digest
from rankpress.model.judging import Verdict
from rankpress.model.messages import because
from rankpress.record.build import Build
from rankpress.record.format2 import RESULTS
from rankpress.record.result_codec import by_run
from rankpress.site.context import BuildPage
from rankpress.site.data.hashed_files import Chunk, Row
from rankpress.site.data.privacy import Hidden
from rankpress.site.widgets.long_table import PAGE_ROWS

Counts = Counter[tuple[str, object]]

_COUNTED_BY_VALUE = "status", "fault", "label", "judge"
_COUNTED_IF_FILLED = "split", "imported", "turn", "quote", "found", "missing", "raw"


class _Asked(NamedTuple):
    outcome: str
    has_score: bool


class Part(NamedTuple):
    first: Sequence[tuple[int, Row]]  # one page, each row with its position among all rows
    counts: Counts  # of rows, by field and value; for some fields the value is True for "filled"


@dataclass(frozen=True)
class ModelVerdicts:
    chunks: list[Chunk]
    identities: list[str]  # for each row
    usable: Part
    faulty: Part
    rationales: dict[tuple[str, int], str]  # by test and repeat, for one page of answers


def model_verdicts(page: BuildPage, model: str) -> ModelVerdicts | None:
    """None if the judge saw none of the model's answers."""
    build, data = page.build, page.board.data
    files = build.manifest.models[model]
    if files.verdicts is None:
        return None

    def make() -> ModelVerdicts:
        # A change to another rule gives the model new results, but leaves this part of them as it was.
        rows = RESULTS.read(build.results_paths(model), "test", "repeat", "outcome", "effective")
        asked = {(test, repeat): _Asked(outcome, score is not None) for test, repeat, outcome, score in rows}
        unusual = [each for each in asked.items() if each[1].outcome != "scored"]
        key = ["verdicts", model, build.files(model).verdicts, digest(unusual), _repeats(build)]
        return page.cached(key, lambda: _publish(page, model, asked))

    return data.once(("verdicts", model, files.verdicts, files.results, page.published.key), make)


def fresh_marks(page: BuildPage) -> dict[str, str]:
    """For each model and each of its rows: 1 if the build before did not use that verdict, else 0."""
    own = {model: each for model in page.build.manifest.models if (each := model_verdicts(page, model))}
    known: set[str] = set()
    kept = {}
    if own and page.build.number > 1:
        before = page.of(page.board, page.board.builds[page.build.number - 2])
        kept = {model: model_verdicts(before, model) for model in before.build.manifest.models}
        if any(each is not kept.get(model) for model, each in own.items()):
            known.update(map(_identity, before.build.verdicts(None).values()))
            known.update(*(each.identities for each in kept.values() if each))
    return {
        model: "0" * len(each.identities)
        if each is kept.get(model)
        else "".join("0" if identity in known else "1" for identity in each.identities)
        for model, each in own.items()
    }


def with_rationales(page: BuildPage, model: str, results: Sequence[Row]) -> list[Row]:
    """The first page of a model's results, with the judge's words added to their reasons.

    Results leave those words out, so that a change to another rule does not publish them all again.
    """
    judged = model_verdicts(page, model) if any("rationale" in row for row in results) else None
    said = judged.rationales if judged else {}
    return [
        row | {"reason": f"{row['reason']} {said[row['test'], row['repeat']]}"} if "rationale" in row else row
        for row in results
    ]


def verdict_row(page: BuildPage, verdict: Verdict, hidden: Hidden | None) -> Row:
    """Of a redacted verdict, without its empty fields."""
    # An anomaly can have any number as its score, such as 95. Its reason then gives that number.
    is_share = verdict.score is not None and 0 <= verdict.score <= 1
    fields = {
        "fault": verdict.fault,
        "label": None if verdict.fault == "judge_error" else verdict.label,
        "reason": page.site.terms["hidden"][hidden] if hidden else _reason(page, verdict),
        "quote": verdict.quote,
        "found": verdict.found,
        "missing": verdict.missing,
        "raw": verdict.raw,
        "judge": verdict.judge,
        "date": verdict.date[:10],
        "imported": verdict.imported,
    }
    row: Row = {"test": verdict.test} | {name: value for name, value in fields.items() if value}
    return row | {"score": verdict.score} if is_share else row


def _reason(page: BuildPage, verdict: Verdict) -> str:
    """Why the verdict is unusable, if it is, and then the judge's own words."""
    error = verdict.error
    if verdict.fault == "anomaly" and not error:
        label = page.site.terms["label"].get(verdict.label, verdict.label)
        error = because("judge.anomaly", label=label, score=f"{verdict.score:g}")
    elif error and error.id == "verdict.unfinished":
        error = because(error.id, reason=error.args["reason"].replace("_", " "))
    return f"{page.words.worded(error)} {verdict.reason}".strip() if error else verdict.reason


def _identity(verdict: Verdict) -> str:
    """An unusable verdict is tried again under the same key."""
    return verdict.key + verdict.date


def _repeats(build: Build) -> dict[str, int]:
    """How often the judge is asked about an answer to each critical test."""

    def make() -> dict[str, int]:
        judge, tests = build.snapshot.settings.judge, build.snapshot.in_order
        return {test.id: judge.critical_repeats for test in tests if test.critical} if judge else {}

    parts = build.manifest.snapshot
    return build.once(("critical", parts["tests"], parts["settings"]), make)


def _publish(page: BuildPage, model: str, asked: Mapping[tuple[str, int], _Asked]) -> ModelVerdicts:
    rows: list[Row] = []
    identities: list[str] = []
    repeats = _repeats(page.build)
    for run, verdicts in by_run(page.build.verdict_rows(model)).items():
        # A rule may have several judge checks, and on a critical test each has several verdicts.
        size = repeats.get(run[0], 1)
        identities += map(_identity, verdicts)
        for at in range(0, len(verdicts), size):
            rows += _rows(page, model, *run, asked[run], verdicts[at : at + size])
    usable = [(at, row) for at, row in enumerate(rows) if "fault" not in row]
    faulty = [(at, row) for at, row in enumerate(rows) if "fault" in row]
    chunks = page.board.data.put_sorted(rows, "verdicts", "test")
    rationales: dict[tuple[str, int], str] = {}
    for _, row in usable:
        if len(rationales) < PAGE_ROWS:
            rationales.setdefault((row["test"], row["repeat"]), row.get("reason", ""))
    return ModelVerdicts(chunks, identities, _part(usable), _part(faulty), rationales)


def _part(numbered: Sequence[tuple[int, Row]]) -> Part:
    rows = [row for _, row in numbered]
    counts = Counts({("rows", True): len(rows), ("repeat", True): sum(row["repeat"] != 1 for row in rows)})
    for field in _COUNTED_BY_VALUE:
        counts.update((field, row[field]) for row in rows if field in row)
    for field in _COUNTED_IF_FILLED:
        counts[field, True] = sum(field in row for row in rows)
    return Part(numbered[:PAGE_ROWS], counts)


def _rows(
    page: BuildPage, model: str, test: str, repeat: int, result: _Asked, verdicts: Sequence[Verdict]
) -> Iterator[Row]:
    """`status` is a key of "verdict" in terms.py."""
    privacy = page.published
    labels = {verdict.label for verdict in verdicts if not verdict.fault}
    hidden = privacy.hidden(test, model)
    for turn, verdict in enumerate(verdicts, 1):
        if result.outcome == "untrusted":
            status = "untrusted"
        elif result.outcome != "scored":
            status = "refused" if result.has_score else "unscored"
        elif verdict.fault:
            status = "replaced" if labels else "settled"
        else:
            status = "counted"
        row = verdict_row(page, privacy.redact(verdict, model), hidden)
        row |= {"repeat": repeat, "status": status}
        if len(verdicts) > 1:
            row["turn"] = f"{turn}/{len(verdicts)}"
        if len(labels) > 1:
            row["split"] = "split"
        yield row
