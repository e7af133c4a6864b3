"""A model's verdicts as published rows, made once for all the builds that share them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rankpress.model.judging import Verdict
from rankpress.model.messages import because
from rankpress.record.build import Build
from rankpress.record.format2 import RESULTS
from rankpress.record.result_codec import VerdictRow, by_run
from rankpress.site.context import BuildPage
from rankpress.site.data import inputs
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.hashed_files import Chunk, Row, filled
from rankpress.site.data.inputs import Input
from rankpress.site.data.privacy import Hidden
from rankpress.site.widgets.long_table import PAGE_ROWS

Counts = Counter[tuple[str, object]]

_COUNTED_BY_VALUE = "status", "fault", "label", "judge"
_COUNTED_IF_FILLED = "split", "imported", "turn", "quote", "found", "missing", "raw"


class Part(NamedTuple):
    first: Sequence[tuple[int, Row]]  # one page, each row with its position among all rows
    counts: Counts  # of rows, by field and value; for some fields the value is True for "filled"


class ModelVerdicts(NamedTuple):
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
        uncounted = build.once(("uncounted", files.results), lambda: _uncounted(build, model))
        hidden = inputs.hidden_of(page.published, model)
        return data.cached(_publish, inputs.verdicts(build, model), uncounted, _repeats(build), hidden)

    return data.once(("verdicts", build.number, model), make)


def _uncounted(build: Build, model: str) -> list[tuple[str, int, str]]:
    """The runs whose verdicts do not count, with their status. A change to another rule leaves them alone."""
    rows = RESULTS.read(build.results_paths(model), "test", "repeat", "outcome", "effective")
    return [
        (test, repeat, outcome if outcome == "untrusted" else "unscored" if score is None else "refused")
        for test, repeat, outcome, score in rows
        if outcome != "scored"
    ]


def fresh_marks(page: BuildPage) -> dict[str, str]:
    """For each model and each of its rows: 1 if the build before did not use that verdict, else 0."""
    own = {model: each for model in page.build.manifest.models if (each := model_verdicts(page, model))}
    known: set[str] = set()
    kept = {}
    if own and page.build.number > 1:
        before = page.at(page.board.builds[page.build.number - 2])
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


def verdict_row(data: DataFolder, verdict: Verdict, hidden: Hidden | None) -> Row:
    """Redacted, and without its empty fields."""
    verdict = data.privacy.verdict(verdict, hidden)
    # An anomaly can have any number as its score, such as 95. Its reason then gives that number.
    is_share = verdict.score is not None and 0 <= verdict.score <= 1
    fields = {
        "fault": verdict.fault,
        "label": None if verdict.fault == "judge_error" else verdict.label,
        "reason": data.explainer.terms["hidden"][hidden] if hidden else _reason(data, verdict),
        "quote": verdict.quote,
        "found": verdict.found,
        "missing": verdict.missing,
        "raw": verdict.raw,
        "judge": verdict.judge,
        "date": verdict.date[:10],
        "imported": verdict.imported,
    }
    row: Row = {"test": verdict.test} | filled(fields)
    return row | {"score": verdict.score} if is_share else row


def _reason(data: DataFolder, verdict: Verdict) -> str:
    """Why the verdict is unusable, if it is, and then the judge's own words."""
    error = verdict.error
    if verdict.fault == "anomaly" and not error:
        label = data.explainer.terms["label"].get(verdict.label, verdict.label)
        error = because("judge.anomaly", label=label, score=f"{verdict.score:g}")
    elif error and error.id == "verdict.unfinished":
        error = because(error.id, reason=error.args["reason"].replace("_", " "))
    return f"{data.words.worded(error)} {verdict.reason}".strip() if error else verdict.reason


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


def _publish(
    data: DataFolder,
    stored: Input[list[VerdictRow]],
    uncounted: list[tuple[str, int, str]],
    repeats: Mapping[str, int],
    hiding: Input[tuple[frozenset[str], dict[str, str]]],
) -> ModelVerdicts:
    rows: list[Row] = []
    identities: list[str] = []
    statuses = {(test, repeat): status for test, repeat, status in uncounted}
    private, withheld = hiding.load()
    for (test, repeat), verdicts in by_run(stored.load()).items():
        hidden: Hidden | None = "private" if test in private else "withheld" if test in withheld else None
        # A rule may have several judge checks, and on a critical test each has several verdicts.
        size = repeats.get(test, 1)
        identities += map(_identity, verdicts)
        for at in range(0, len(verdicts), size):
            rows += _rows(data, verdicts[at : at + size], repeat, statuses.get((test, repeat)), hidden)
    usable = [(at, row) for at, row in enumerate(rows) if "fault" not in row]
    faulty = [(at, row) for at, row in enumerate(rows) if "fault" in row]
    chunks = data.put_sorted(rows, "verdicts", "test")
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
    data: DataFolder, verdicts: Sequence[Verdict], repeat: int, uncounted: str | None, hidden: Hidden | None
) -> Iterator[Row]:
    """`status` is a key of "verdict" in terms.py."""
    labels = {verdict.label for verdict in verdicts if not verdict.fault}
    for turn, verdict in enumerate(verdicts, 1):
        if uncounted:
            status = uncounted
        elif verdict.fault:
            status = "replaced" if labels else "settled"
        else:
            status = "counted"
        row = verdict_row(data, verdict, hidden) | {"repeat": repeat, "status": status}
        if len(verdicts) > 1:
            row["turn"] = f"{turn}/{len(verdicts)}"
        if len(labels) > 1:
            row["split"] = "split"
        yield row
