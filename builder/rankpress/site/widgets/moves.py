"""How each model moved between two builds, and why: as a table and as a chart."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from rankpress.changelog.spans import Units
from rankpress.model.changes import METHOD_CAUSES, Cause, ModelChange
from rankpress.record.build import Build
from rankpress.site.context import BuildPage, Page
from rankpress.site.widgets.charts import colour, pattern

# Each cause has a colour and a pattern, for readers who cannot tell the colours apart.
_LOOKS: dict[Cause, tuple[int, str]] = {
    "tests": (2, "\\"),
    "coverage": (6, "."),
    "rule": (1, "/"),
    "reference": (3, "x"),
    "judge": (4, "+"),
    "method": (3, "/"),
    "engine": (5, "-"),
    "mixed": (7, "|"),
    "answers": (0, ""),
    "votes": (2, ""),
}


class Side(NamedTuple):
    title: str
    causes: Sequence[Cause]


def method_changed(build: Build) -> bool:
    """Against the build before. Other software counts only if it gave other scores."""
    changes = build.changes
    tests = (
        changes.tests_added,
        changes.tests_removed,
        changes.tests_replaced,
        changes.gained_quorum,
        changes.lost_quorum,
    )
    scoring = changes.reweighted, changes.gained_rule, changes.lost_rule, changes.references
    effects = changes.effects.keys() - {"answers", "votes"}
    return any((*tests, *scoring, changes.definitions, changes.settings, changes.judge, effects))


def awaits_verdicts(build: Build, model: str) -> bool:
    """Only in a draft. The model's score leaves out those answers, so a change of it means nothing yet."""
    profile = build.ranking.profiles.get(model)
    return bool(profile and profile.outcomes.get("pending"))


def ranks_are_open(build: Build) -> bool:
    """While any model awaits verdicts, the others gain places that they may not keep."""
    return any(awaits_verdicts(build, model) for model in build.ranking.profiles)


def _sides(page: Page, found: Collection[Cause]) -> list[Side]:
    """Those that have any of these causes, each with its own."""
    _ = page.words.gettext
    sides: dict[str, Sequence[Cause]] = {
        _("Method"): METHOD_CAUSES,
        _("Not separable"): ["mixed"],
        _("Result"): ["answers", "votes"],
    }
    return [Side(title, own) for title, causes in sides.items() if (own := [c for c in causes if c in found])]


def moves_table(page: BuildPage, earlier: Build, moves: Sequence[ModelChange]) -> Markup:
    """From `earlier` to the page's build. static/changes/compare.js draws the same table for any two."""
    units = Units.between(page.board.builds, earlier, page.build)
    causes = {move.model: units.causes(move) for move in moves}
    return page.render(
        "moves.html",
        units=units,
        causes=causes,
        pending={move.model for move in moves if awaits_verdicts(page.build, move.model)},
        earlier=page.of(page.board, earlier),
        moves=moves,
        sides=_sides(page, {cause for own in causes.values() for cause in own}),
    )


def causes_chart(page: BuildPage, earlier: Build, moves: Sequence[ModelChange]) -> Markup | None:
    """static/changes/causes.js draws it, here and for any two builds."""
    units = Units.between(page.board.builds, earlier, page.build)
    moved = [
        {"name": page.name_of(move.model), "causes": own} for move in moves if (own := units.causes(move))
    ]
    if not (moved and units.of_causes):
        return None
    figure = page.site.worded(units.of_causes)
    name = page.board.data.put(
        {"moves": moved, "look": causes_look(page), "figure": figure.for_scripts()}, "charts"
    )
    return page.part("change_parts.html", "causes_chart", url=page.data_url(name), count=len(moved))


def causes_look(page: Page) -> dict[str, Any]:
    """For static/changes/causes.js: the panels, and each cause's bars without their data."""
    markers = {cause: {"color": colour(n), "pattern": pattern(shape)} for cause, (n, shape) in _LOOKS.items()}
    return {
        "sides": _sides(page, _LOOKS),
        "markers": markers,
        "separators": page.words.decimal + page.words.group,
    }
