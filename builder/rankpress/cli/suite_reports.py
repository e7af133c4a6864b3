"""What only a suite has, as text, Markdown and JSON: its boards, and each board's part in a change."""

from collections.abc import Iterator, Sequence
from typing import Any

from rankpress.cli.output import markdown_text, percent, signed, table
from rankpress.model.measures import SCORE
from rankpress.pipeline.draft import Draft
from rankpress.record.build import Build, suite_of
from rankpress.suites.contributions import contributions_between, rounded_amounts

_SCALE = "Each board counts from 0 at its worst value to 100 at its best."


def boards_text(build: Build) -> str:
    suite = suite_of(build)
    rows = [
        (entry.model, *(percent(suite.scores[entry.model].get(pin.board)) for pin in suite.pins))
        for entry in build.ranking.entries
    ]
    pins = "; ".join(f"{pin.board}, build {pin.build}, weight {pin.weight:g}" for pin in suite.pins)
    return f"{table(('Model', *(f'{pin.board}>' for pin in suite.pins)), rows)}\n\n{_SCALE}\nBoards: {pins}."


def contributions_json(builds: Sequence[Build], a: Build, b: Build) -> dict[str, list[dict[str, Any]]]:
    found = contributions_between(builds, a, b)
    return {model: [each.written() for each in parts] for model, parts in found.items()}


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
            span = (
                f" (range {' to '.join(map(str, dict.fromkeys(entry.rank_range)))})"
                if entry.rank_range
                else ""
            )
            place = f"rank {entry.rank} of {ranked}{span}, with {percent(entry.score)}"
        else:
            place = f"no rank, since it lacks {', '.join(pin.board for pin in suite.lacking(entry.model))}"
        yield f"In the suite {build.board}, {entry.model} has {place}."
