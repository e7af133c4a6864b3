"""A model's confusion matrix, counted from its published answers, to which each cell leads."""

from collections import Counter

from markupsafe import Markup

from rankpress.site.context import BuildPage
from rankpress.site.data.result_rows import NONE_READ
from rankpress.site.widgets.build_index import coverage_chunks, tests_in

_MOST_CLASSES = 100


def confusion_matrix(page: BuildPage, model: str) -> Markup | None:
    build, data, classes = page.build, page.board.data, page.build.part("settings").classes
    if not 0 < len(classes) <= _MOST_CLASSES:
        return None
    chunks = data.results(build, model)

    def count() -> tuple[Counter[tuple[str, str]], int]:
        counted = tests_in(build, "scored")
        rows = [row for row in data.all_rows(chunks) if row["test"] in counted]
        cells = Counter((row["right_class"], row["read_class"]) for row in rows if "right_class" in row)
        return cells, sum("hidden" in row for row in rows)

    cells, hidden = data.cached(["confusion", chunks, coverage_chunks(page)], count)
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
