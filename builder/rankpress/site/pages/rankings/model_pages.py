"""A page for each model in a build: its figures, its neighbours in the ranking, and all its answers."""

from collections import defaultdict
from typing import NamedTuple

from rankpress.ranking.figures import NEIGHBOURS, Entry
from rankpress.ranking.metrics import needed_coverage
from rankpress.site.context import BuildPage, Section, slug
from rankpress.site.pages.votes import model_votes
from rankpress.site.widgets.answers_table import answers_table, missing_table
from rankpress.site.widgets.confusion import confusion_matrix
from rankpress.site.widgets.fact_columns import byline


class _Against(NamedTuple):
    model: str
    difference: float
    wins: int
    losses: int
    separable: bool


def _write_all(page: BuildPage) -> None:
    build = page.build
    ranking = build.ranking
    against: dict[str, list[_Against]] = defaultdict(list)
    for pair in ranking.pairs:
        if ranking.positions[pair.second] - ranking.positions[pair.first] <= NEIGHBOURS:
            against[pair.first].append(
                _Against(pair.second, pair.difference, pair.wins, pair.losses, pair.separable)
            )
            against[pair.second].append(
                _Against(pair.first, -pair.difference, pair.losses, pair.wins, pair.separable)
            )
    categories: dict[str, dict[str, Entry]] = defaultdict(dict)
    for category, entries in ranking.categories.items():
        for entry in entries:
            categories[entry.model][category] = entry
    for entry in ranking.entries:
        own, name = page.below(f"models/{slug(entry.model)}/"), page.name_of(entry.model)
        own.write(
            "model.html",
            name,
            page.words.gettext("The scores of {model}, and each of its answers with the reason.", model=name),
            needed_coverage=needed_coverage(page.build.part("settings")),
            entry=entry,
            figure=page.figure,
            byline=byline(page.site, entry.model),
            info=build.snapshot.settings.info(entry.model),
            profile=ranking.profiles[entry.model],
            unchecked=page.caveats.unchecked,
            categories=categories[entry.model],
            confusion=confusion_matrix(own, entry.model),
            against=against[entry.model],
            votes=model_votes(own, entry.model),
            table=answers_table(own, entry.model),
            missing=entry.missing and missing_table(own, entry.model),
        )


SECTION = Section(build=_write_all)
