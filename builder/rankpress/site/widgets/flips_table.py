"""The answers whose score changed, with the old and the new reason."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter

from markupsafe import Markup

from rankpress.model.changes import CAUSES
from rankpress.record.build import Build
from rankpress.record.format2 import RESULTS
from rankpress.record.result_codec import by_run
from rankpress.site.context import BuildPage
from rankpress.site.data.data_folder import DataFolder
from rankpress.site.data.hashed_files import Chunk, Row
from rankpress.site.widgets.long_table import Column, published_table


def flips_table(page: BuildPage) -> Markup | None:
    """Of the page's build against the one before."""
    build = page.build
    total, chunks = published_flips(page)
    if not total:
        return None
    names = {entry.model: page.name_of(entry.model) for entry in build.ranking.entries}
    columns = flip_columns(page, names, build.changes.effects)
    caption = page.words.gettext("Answers whose score changed")
    return published_table(page, "flips", caption, columns, chunks, total)


def flip_columns(page: BuildPage, names: Mapping[str, str], causes: Iterable[str]) -> list[Column]:
    _, board = page.words.gettext, page.board_url()
    directions = {"up": _("Score rose"), "down": _("Score fell")}
    offered = [cause for cause in CAUSES if cause in set(causes)]
    return [
        Column("model", _("Model"), labels=names, filter=list(names)),
        Column("test", _("Test"), link=board + "{to}/test/?id={test}"),
        Column("before", _("Before"), "score", link=board + "{from}/answer/?model={model}&test={test}"),
        Column("old_reason", _("Old reason"), "reason"),
        Column("after", _("After"), "score", link=board + "{to}/answer/?model={model}&test={test}"),
        Column("new_reason", _("New reason"), "reason"),
        Column("cause", _("Cause"), labels=page.site.terms["cause"], filter=offered),
        Column("direction", _("Direction"), "hidden", directions, filter=list(directions)),
        Column("from", "", "hidden"),
        Column("to", "", "hidden"),
    ]


def published_flips(page: BuildPage) -> tuple[int, Sequence[Chunk]]:
    """How many the page's build has recorded, and their rows, by model and test."""
    if page.build.number == 1:
        return 0, ()
    return page.board.data.cached(_publish, page.board.builds[page.build.number - 2], page.build)


def _publish(data: DataFolder, earlier: Build, build: Build) -> tuple[int, Sequence[Chunk]]:
    rows = list(_rows(data, earlier, build))
    return len(rows), data.put_sorted(rows, "tables", "test")


def _rows(data: DataFolder, earlier: Build, build: Build) -> Iterator[Row]:
    for model, grouped in groupby(build.flips(), attrgetter("model")):
        flips = list(grouped)
        old, new = (_reasons(data, end, model, {flip.test for flip in flips}) for end in (earlier, build))
        for flip in flips:
            yield {
                "model": model,
                "test": flip.test,
                "before": flip.before,
                "old_reason": old[flip.test],
                "after": flip.after,
                "new_reason": new[flip.test],
                "cause": list(dict.fromkeys(filter(None, flip.causes.split(",")))),
                "direction": "up" if flip.after > flip.before else "down",
                "from": earlier.number,
                "to": build.number,
            }


def _reasons(data: DataFolder, build: Build, model: str, tests: set[str]) -> dict[str, str]:
    """The different reasons of an answer's repeats, one after the other."""
    terms, explainer = data.explainer.terms, data.explainer
    hidden = data.privacy.of(build).hidden_of(model)
    found: dict[str, dict[str, None]] = defaultdict(dict)
    verdicts = by_run(row for row in build.verdict_rows(model) if row.test in tests)
    rows = RESULTS.read(build.results_paths(model), "test", "repeat", "steps", "effective")
    for test, repeat, steps, score in rows:
        if test in hidden:
            found[test][terms["hidden"][hidden[test]]] = None
        elif test in tests:
            found[test][explainer.reason(steps, score, verdicts.get((test, repeat), ()))] = None
    return {test: " ".join(found[test]) or terms["outcome"]["missing"] for test in tests}
