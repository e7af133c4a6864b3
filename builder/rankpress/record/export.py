"""A build's ranking as JSON data, for `show --json` and for download. It holds no prompt and no answer."""

from collections import Counter
from typing import Any, get_args

from rankpress.model.facts import Catalog
from rankpress.model.measures import Figure
from rankpress.model.rules import Basis
from rankpress.ranking.metrics import named_metrics
from rankpress.record.build import Build, suite_of


def _ranking_json(build: Build) -> dict[str, Any]:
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


def described_ranking(build: Build, catalog: Catalog) -> dict[str, Any]:
    """With `facts` in each entry. A suite's entries also have `boards` and `lacks`."""
    data = _ranking_json(build)
    for entry in data["ranking"]:
        entry["facts"] = catalog.of(entry["model"]).known()
        if name := given_name(build, catalog, entry["model"]):
            entry["facts"] |= {"name": name}
    if build.is_suite:
        suite = suite_of(build)
        data["boards"] = {pin.board: {"build": pin.build, "weight": pin.weight} for pin in suite.pins}
        for entry in data["ranking"]:
            entry["boards"] = suite.scores[entry["model"]]
            entry["lacks"] = [pin.board for pin in suite.lacking(entry["model"])]
    return data


def given_name(build: Build, catalog: Catalog, model: str) -> str:
    """Empty if the model has none. A board's own name for it wins; a suite only keeps its boards' names."""
    info = build.part("settings").models.get(model)
    own, general = info.name if info else "", catalog.of(model).name
    return (general or own) if build.is_suite else (own or general)
