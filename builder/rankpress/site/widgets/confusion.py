"""A model's confusion matrix, counted from its published answers, to which each cell leads."""

from collections import Counter

from markupsafe import Markup

from rankpress.site.context import BuildPage
from rankpress.site.data.chunks import DataFolder
from rankpress.site.data.hashed_files import Chunk
from rankpress.site.data.result_rows import NONE_READ
from rankpress.site.widgets.build_index import coverage_chunks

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
