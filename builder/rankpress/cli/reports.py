"""Rankings and comparisons as text, Markdown and JSON. None of them holds a prompt or an answer."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from rankpress.changelog.spans import Units, compare, flips, steps_between
from rankpress.changelog.summary import summary
from rankpress.cli.output import heading, markdown_text, number, percent, signed, table
from rankpress.model.changes import CAUSES, ModelChange
from rankpress.model.measures import EFFECTIVE, SCORE
from rankpress.model.votes import UNPLACED
from rankpress.pipeline.draft import Draft
from rankpress.ranking.columns import Column, shown
from rankpress.ranking.figures import Entry
from rankpress.record.build import Build, suite_of
from rankpress.record.export import tests_by_basis
from rankpress.site.caveats import Caveats, caveats_of
from rankpress.suites.contributions import contributions_between, rounded_amounts

_STATES = {
    "scored": "scored",
    "no_rule": "without a rule",
    "not_counted": "not counted yet",
    "untrusted": "untrusted",
}
_SCALE = "Each board counts from 0 at its worst value to 100 at its best."


def ranking_text(build: Build, markdown: bool = False, caveats: Caveats | None = None) -> str:
    ranking, figure = build.ranking, build.figure
    columns = shown("terminal", ranking.entries, ranking.rank_by, build.figure_of)
    if build.is_suite:
        columns = [column for column in columns if column.key == "coverage"]
    rows: list[tuple[object, ...]] = [
        (
            entry.rank or "-",
            _rank_range(entry, "-"),
            entry.model,
            number(figure, entry.score),
            " to ".join(number(figure, end) for end in entry.interval or ()),
            *(_cell(column, entry) for column in columns),
        )
        for entry in ranking.entries
    ]
    score = "Effective" if figure == SCORE and not build.is_suite else heading(figure)
    head: Sequence[str] = "Rank>", "Range>", "Model", f"{score}>", "95% interval>", *map(_heading, columns)
    if ranking.entries and ranking.entries[0].rank:  # reported totals may have no ranges and no intervals
        kept = [at for at in range(len(head)) if any(row[at] for row in rows)]
        head, rows = [head[at] for at in kept], [tuple(row[at] for at in kept) for row in rows]
    counts = ", ".join(f"{count} {_STATES[state]}" for state, count in ranking.tests.items() if count)
    caveats = caveats or caveats_of(build, lambda _: ())
    notes = [
        *([f"Tests: {counts or 'none'}."] if counts or not ranking.votes else []),
        *_basis(build),
        *(f"{e.model} is unranked. {UNPLACED[e.unplaced].worded()}" for e in ranking.entries if e.unplaced),
        *_caveats(caveats),
    ]
    # In Markdown, single line breaks would join the notes into one paragraph.
    lines = "  \n".join(map(markdown_text, notes)) if markdown else "\n".join(notes)
    return f"{table(head, rows, markdown)}\n\n{lines}"


def _rank_range(entry: Entry, between: str) -> str:
    return between.join(map(str, dict.fromkeys(entry.rank_range or ())))


def _heading(column: Column) -> str:
    if column.figure.name != EFFECTIVE:
        return f"{heading(column.figure)}>"
    return f"{column.heading.worded() if column.heading else column.key}>"


def _cell(column: Column, entry: Entry) -> str:
    value = column.of(entry)
    if column.kind == "score":
        return number(column.figure, value)
    return percent(value) if value is None or column.kind == "percent" else f"{value:.6g}"


def _basis(build: Build) -> Iterator[str]:
    sources = dict.fromkeys(rule.source for rule in build.snapshot.rules.values() if rule.source)
    words = {
        "rule": "by a rule",
        "judge": "by a judge",
        "recorded": f"recorded by {', '.join(sources)}" if sources else "recorded elsewhere",
    }
    if build.snapshot.settings.ranks_by_votes:
        control = ", controlled for length" if build.snapshot.settings.control else ""
        yield f"Votes that count: {build.ranking.votes:,}{control}."
    elif build.snapshot.settings.reported:
        return  # the warnings say so
    elif parts := [f"{count} {words[basis]}" for basis, count in tests_by_basis(build).items() if count]:
        yield f"Scores: {', '.join(parts)}."


def _caveats(caveats: Caveats) -> Iterator[str]:
    build = caveats.build
    for each in caveats.judges:
        judge = f"Judge on {each.build.board}" if build.is_suite else "Judge"
        distrust = f", untrusted on {', '.join(each.untrusted)}" if each.untrusted else ""
        yield f"{judge}: {each.name}, {each.state.replace('_', ' ')}{distrust}."
    if labels := caveats.labels():
        yield f"Warnings: {'; '.join(label.worded() for label in labels)}."
    for entry in build.ranking.entries:
        if entry.bounds:
            low, high = (number(build.figure, end) for end in entry.bounds)
            yield f"{entry.model}: {low} to {high}, with its answers that lack a score at 0 or at 1."


def comparison_json(builds: Sequence[Build], a: Build, b: Build) -> dict[str, Any]:
    models = [change.model_dump(mode="json") for change in compare(builds, a, b)]
    if builds[-1].is_suite:
        parts = contributions_between(builds, a, b)
        for row in models:
            row["contributions"] = [each.written() for each in parts.get(row["model"], ())]
    return {
        "board": a.board,
        "from": a.number,
        "to": b.number,
        "rank_by": [a.ranking.rank_by, b.ranking.rank_by],
        "models": models,
        "flips": [
            flip._asdict() | {"causes": flip.causes.split(",") if flip.causes else []}
            for flip in flips(builds, a, b)
        ],
        "steps": [
            {
                "build": step.number,
                "summary": _summary(step),
                "definitions": [
                    change.model_dump(mode="json", exclude={"notes"}) for change in step.changes.definitions
                ],
            }
            for step in steps_between(builds, a, b)
        ],
    }


def _summary(build: Build) -> list[str]:
    return [sentence.worded() for sentence in summary(build)]


def comparison_text(
    builds: Sequence[Build], a: Build, b: Build, markdown: bool = False, most: int | None = None
) -> str:
    """With `most`, only so many models are listed: those that came or went, then the largest moves."""
    every, units = compare(builds, a, b), Units.between(builds, a, b)
    listed = {change.model for change in sorted(every, key=_size_of_move, reverse=True)[:most]}
    changes = [change for change in every if change.model in listed]
    amounts = list(map(units.causes, changes))
    causes = [cause for cause in CAUSES if any(cause in own for own in amounts)]
    rows = [
        (
            change.model,
            f"{change.rank_before or '-'} → {change.rank_after or '-'}",
            number(units.before, change.before),
            number(units.after, change.after),
            signed(units.after, units.change(change)),
            *(signed(units.of_causes or SCORE, own[cause]) if cause in own else "" for cause in causes),
        )
        for change, own in zip(changes, amounts, strict=True)
    ]
    ends = [
        f"{end}>" if units.before == units.after == SCORE else f"{end}: {heading(figure)}>"
        for end, figure in (("Before", units.before), ("After", units.after))
    ]
    head = "Model", "Rank>", *ends, "Change>", *(f"{cause}>" for cause in causes)
    steps = [f"Build {step.number}: {' '.join(_summary(step))}" for step in steps_between(builds, a, b)]
    blocks = [*map(markdown_text if markdown else str, steps), table(head, rows, markdown)]
    if len(changes) < len(every):
        blocks.append(f"Models that moved less and are not listed: {len(every) - len(changes)}.")
    return "\n\n".join(blocks)


def _size_of_move(change: ModelChange) -> float:
    if change.before is None or change.after is None:
        return 0 if change.before == change.after else inf
    return abs(change.after - change.before)


def boards_text(build: Build) -> str:
    suite = suite_of(build)
    rows = [
        (entry.model, *(percent(suite.scores[entry.model].get(pin.board)) for pin in suite.pins))
        for entry in build.ranking.entries
    ]
    pins = "; ".join(f"{pin.board}, build {pin.build}, weight {pin.weight:g}" for pin in suite.pins)
    return f"{table(('Model', *(f'{pin.board}>' for pin in suite.pins)), rows)}\n\n{_SCALE}\nBoards: {pins}."


def contributions_text(builds: Sequence[Build], a: Build, b: Build, markdown: bool = False) -> str:
    """Empty if no score moved."""
    rows = [
        (
            model,
            signed(SCORE, amount),
            each.board or "(boards and weights)",
            f"rule {each.rule}, version {each.version}" if each.rule else each.cause,
        )
        for model, parts in contributions_between(builds, a, b).items()
        for each, amount in zip(parts, rounded_amounts(parts), strict=True)
    ]
    return table(("Model", "Points>", "Board", "Cause"), rows, markdown) if rows else ""


def landings_text(drafts: Sequence[Draft], markdown: bool = False) -> str:
    """Where the models that a change adds to a board land in each suite. Empty if it adds none."""
    newcomers = [(d.board, model) for d in drafts if d.build for model in d.build.changes.models_added]
    lines = [line for d in drafts if d.build and d.build.is_suite for line in _landings(d.build, newcomers)]
    return "".join(f"- {markdown_text(line) if markdown else line}\n" for line in lines)


def _landings(build: Build, newcomers: Sequence[tuple[str, str]]) -> Iterator[str]:
    """`newcomers` has pairs of a board and an id in its runs."""
    suite = suite_of(build)
    ranked = sum(bool(entry.rank) for entry in build.ranking.entries)
    pinned = [(board, own_id) for board, own_id in newcomers if any(p.board == board for p in suite.pins)]
    for entry in build.ranking.entries:
        if not any(suite.id_on(board, entry.model) == own_id for board, own_id in pinned):
            continue
        if entry.rank:
            span = f" (range {_rank_range(entry, ' to ')})" if entry.rank_range else ""
            place = f"rank {entry.rank} of {ranked}{span}, with {percent(entry.score)}"
        else:
            place = f"no rank, since it lacks {', '.join(pin.board for pin in suite.lacking(entry.model))}"
        yield f"In the suite {build.board}, {entry.model} has {place}."
