"""A build's ranking as JSON data, for `show --json` and for download. It holds no prompt and no answer."""

from collections import Counter
from typing import Any, get_args

from rankpress.model.measures import Figure
from rankpress.model.rules import Basis
from rankpress.ranking.metrics import named_metrics
from rankpress.record.build import Build


def ranking_json(build: Build) -> dict[str, Any]:
    ranking = build.ranking.model_dump(mode="json", exclude={"pairs", "tied"})
    judges = build.calibration.judges
    names = dict.fromkeys([build.ranking.rank_by, *named_metrics(build.part("settings"))])
    return {
        "board": build.board,
        "build": build.number,
        "date": build.manifest.date,
        "rank_by": ranking["rank_by"],
        "figures": {name: _described(build.figure_of(name)) for name in names},
        "reported": build.part("settings").reported,
        "tests": ranking["tests"],
        "basis": tests_by_basis(build),
        "ranking": [entry | ranking["profiles"][entry["model"]] for entry in ranking["entries"]],
        "categories": ranking["categories"],
        "judge": judges[0].model_dump(mode="json", exclude={"disagreements"})
        | {"trusted": build.calibration.trusted}
        if judges
        else None,
    }


def _described(figure: Figure) -> dict[str, Any]:
    return {
        "title": figure.title.worded(),
        "unit": figure.unit,
        "better": figure.better,
        "scale": figure.scale and list(figure.scale),
        "shown_scale": figure.shown_scale and list(figure.shown_scale),
    }


def tests_by_basis(build: Build) -> dict[str, int]:
    """How many of the counted tests are scored by a rule, by a judge, and by a record from elsewhere."""
    snapshot = build.snapshot
    rows = zip(snapshot.in_order, build.coverage(), strict=True)
    counts = dict.fromkeys(get_args(Basis), 0)
    for rule, count in Counter(test.rule for test, row in rows if row.state == "scored").items():
        counts[snapshot.rules[rule].basis if rule else "recorded"] += count
    return counts
