"""What `show --json` and the downloads add to a ranking: facts about its models, and a suite's boards."""

from typing import Any

from rankpress.model.facts import Catalog
from rankpress.record.build import Build, suite_of
from rankpress.record.export import ranking_json


def described_ranking(build: Build, catalog: Catalog) -> dict[str, Any]:
    """`ranking_json`, with `facts` in each entry. A suite's entries also have `boards` and `lacks`."""
    data = ranking_json(build)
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
