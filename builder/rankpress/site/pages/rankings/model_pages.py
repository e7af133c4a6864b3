"""A page for each model in a build: its figures, its neighbours in the ranking, and all its answers."""

from collections import Counter, defaultdict
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from rankpress.ranking.figures import NEIGHBOURS, Entry
from rankpress.ranking.metrics import needed_coverage
from rankpress.site.context import BuildPage, Section, slug
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.hashed_files import Chunk
from rankpress.site.data.result_rows import NONE_READ
from rankpress.site.pages.votes import model_votes
from rankpress.site.widgets.answers_table import answers_table, missing_table
from rankpress.site.widgets.build_index import coverage_chunks
from rankpress.site.widgets.fact_columns import byline

_MOST_CLASSES = 100


def confusion_matrix(page: BuildPage, model: str) -> Markup | None:
    build, data, classes = page.build, page.board.data, page.build.part("settings").classes
    if not 0 < len(classes) <= _MOST_CLASSES:
        return None
    cells, hidden = data.cached(_count, data.results(build, model), coverage_chunks(page))
    if not cells:
        return None
    tests = build.ranking.tests
    return page.render(
        "confusion.html",
        cells=cells,
        hidden=hidden,
        totals=Counter(right for right, _ in cells.elements()),
        classes=classes,
        columns=[*classes, *{NONE_READ}.intersection(read for _, read in cells)],
        only_counted="&answers.state=scored" if tests["scored"] < sum(tests.values()) else "",
    )


def _count(
    data: DataFolder, results: list[Chunk], coverage: list[Chunk]
) -> tuple[Counter[tuple[str, str]], int]:
    """The cells, and the number of hidden answers."""
    counted = data.once(
        ("counted", *coverage),
        lambda: {row["test"] for row in data.all_rows(coverage) if row["state"] == "scored"},
    )
    rows = [row for row in data.all_rows(results) if row["test"] in counted]
    cells = Counter((row["right_class"], row["read_class"]) for row in rows if "right_class" in row)
    return cells, sum("hidden" in row for row in rows)


class _Against(NamedTuple):
    """Worded, for a row of the table."""

    name: str
    in_url: str
    difference: str
    wins: str
    losses: str
    result: str  # ahead, behind or tied


def _neighbours(page: BuildPage) -> dict[str, list[_Against]]:
    ranking, figure, number = page.build.ranking, page.figure, page.words.number
    named = {entry.model: (page.name_of(entry.model), quote(entry.model)) for entry in ranking.entries}

    found = defaultdict(list)
    for pair in ranking.pairs:
        if ranking.positions[pair.second] - ranking.positions[pair.first] <= NEIGHBOURS:
            for model, other, difference, wins, losses in (
                (pair.first, pair.second, pair.difference, pair.wins, pair.losses),
                (pair.second, pair.first, -pair.difference, pair.losses, pair.wins),
            ):
                is_ahead = difference * figure.meaning.sign > 0
                result = "tied" if not pair.separable else "ahead" if is_ahead else "behind"
                row = _Against(*named[other], figure.change(difference), number(wins), number(losses), result)
                found[model].append(row)
    return found


def _write_all(page: BuildPage) -> None:
    build = page.build
    ranking, against = build.ranking, _neighbours(page)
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
